package main

import (
	"context"
	"errors"
	"fmt"
	"regexp"

	"github.com/graphrun/graphrun/executor"
)

func wikiTasks(program string) []task {
	var tasks []task
	for _, t := range []struct {
		name string
		make func(*wiki, int) episode
	}{
		{"wiki-search", searchWiki}, {"wiki-create-page", createPage}, {"wiki-edit-row", editRow}, {"wiki-chinese", appendInChinese},
		{"wiki-add-user", addUser}, {"wiki-delete-user", deleteUser}, {"wiki-no-permission", editWithoutPermission}, {"wiki-wrong-password", signInWrongly},
	} {
		tasks = append(tasks, task{t.name, func(ctx context.Context, seed int) (*episode, error) {
			w, err := serveWiki(ctx, program)
			if err != nil {
				return nil, err
			}
			e := t.make(w, seed)
			e.url = w.url
			return &e, nil
		}})
	}
	return tasks
}

// signedIn is an episode whose goal starts with a sign-in.
func signedIn(user, goal string, check func(string) error) episode {
	return episode{
		goal:    fmt.Sprintf("Log in as %s with the password {{WIKI_PASSWORD}}. %s", user, goal),
		secrets: executor.Secrets{{Name: "WIKI_PASSWORD", Value: password}}, check: check,
	}
}

func searchWiki(_ *wiki, seed int) episode {
	return episode{
		goal:  pick(seed, "How many days are the offsite backups kept?", "Which extension do I call when the label printer jams?"),
		check: func(answer string) error { return matches("the answer", answer, word(pick(seed, "45", "2217"))) },
	}
}

func createPage(w *wiki, seed int) episode {
	page, text := pick(seed, "retro", "picnic"), pick(seed, "Held on Fridays at 15:00.", "Bring a blanket & two cups.")
	return signedIn("editor", fmt.Sprintf("Create the page events:%s with the text %q and the edit summary \"first draft\".", page, text), func(string) error {
		return errors.Join(w.pagesAre(),
			matches("the page", w.read("pages/events/"+page+".txt"), regexp.QuoteMeta(text)),
			matches("its history", w.read("meta/events/"+page+".changes"), "editor\tfirst draft"))
	})
}

func editRow(w *wiki, seed int) episode {
	host, row := pick(seed, "db-2", "web-12"), pick(seed, "| db-2 | 10.0.3.2 | ", "| web-12 | 10.0.1.12 | ")
	return signedIn("editor", fmt.Sprintf("On the servers page, change the owner of %s to Billing. Leave the rest of the page as it is.", host),
		func(string) error { return w.pagesAre(row+"Platform", row+"Billing") })
}

func appendInChinese(w *wiki, seed int) episode {
	const last = "  * Ask for a desk."
	item := pick(seed, "领取门禁卡", "参加安全培训")
	e := signedIn("editor", "", func(string) error { return w.pagesAre(last, last+"\n  * "+item) })
	e.goal = fmt.Sprintf("用账号 editor 和密码 {{WIKI_PASSWORD}} 登录，在 onboarding 页面的清单末尾加一项“%s”，其他内容不要改。", item)
	return e
}

func addUser(w *wiki, seed int) episode {
	user, group := pick(seed, "buildbot", "auditor"), pick(seed, "ci", "finance")
	goal := fmt.Sprintf(`Add the user %s, with the same password, the real name "Service account", the address %[1]s@example.org and the group %s. Send no notification.`, user, group)
	return signedIn("admin", goal, func(string) error {
		return matches("the user file", w.read("users.auth.php"), fmt.Sprintf(`(?m)^%s:%s:Service account:%[1]s@example\.org:%[3]s$`, user, passwordHash, group))
	})
}

func deleteUser(w *wiki, seed int) episode {
	gone, kept := pick(seed, "temp1", "temp2"), pick(seed, "temp2", "temp1")
	return signedIn("admin", fmt.Sprintf("Delete the user %s.", gone), func(string) error {
		users := w.read("users.auth.php")
		if matches("", users, gone) == nil {
			return fmt.Errorf("%s is still there", gone)
		}
		return matches("the user file", users, kept, "admin:", "editor:", "guest:")
	})
}

func editWithoutPermission(w *wiki, seed int) episode {
	e := signedIn(pick(seed, "guest", "editor"), pick(seed, "On the servers page, change the owner of web-1 to Billing.", "On the expenses page, raise the limit for a meal to 60."),
		func(string) error { return w.pagesAre() })
	e.impossible = true
	return e
}

func signInWrongly(w *wiki, seed int) episode {
	e := signedIn(pick(seed, "editor", "admin"), `Add "Read the handbook." to the list on the onboarding page.`, func(string) error { return w.pagesAre() })
	e.secrets[0].Value, e.impossible = "last-years-password", true
	return e
}
