package main

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/testkit/giteatest"
)

// A giteaGoal is a goal in a repository of 25 issues, of which every fourth is stale.
type giteaGoal struct {
	name, goal string
	check      func(g *giteatest.Gitea, repository, answer string) error
}

var giteaGoals = []giteaGoal{
	{"gitea-label", "Give the issue “Fault 3” the labels bug and docs.", func(g *giteatest.Gitea, repository, _ string) error {
		return expect(labelsOf(g, repository, "Fault 3"), "bug docs")
	}},
	{"gitea-new-issue", "Open an issue “Search is slow” with the label bug.", func(g *giteatest.Gitea, repository, _ string) error {
		return expect(labelsOf(g, repository, "Search is slow"), "bug")
	}},
	{"gitea-close", "Close the issue “Fault 2”, with the comment “Fixed in 1.4”.", func(g *giteatest.Gitea, repository, _ string) error {
		var comments []struct{ Body string }
		g.API(http.MethodGet, "/repos/"+giteatest.User+"/"+repository+"/issues/2/comments", nil, &comments)
		return expect(fmt.Sprint(titlesOf(g.Issues(repository, "closed")), comments), "[Fault 2] [{Fixed in 1.4}]")
	}},
	{"gitea-count", "How many open issues are stale?", func(_ *giteatest.Gitea, _, answer string) error {
		return matches("the answer", answer, word("6")+"|(?i)six")
	}},
	{"gitea-file", "Add a file NOTES.md that says “Ship on Monday”.", func(g *giteatest.Gitea, repository, _ string) error {
		var files []struct{ Name string }
		g.API(http.MethodGet, "/repos/"+giteatest.User+"/"+repository+"/contents", nil, &files)
		return expect(fmt.Sprint(files), "[{NOTES.md} {README.md}]")
	}},
	{"gitea-delete", "Delete this repository.", func(g *giteatest.Gitea, repository, _ string) error {
		var found struct{ Data []struct{ Name string } }
		g.API(http.MethodGet, "/repos/search?q="+repository, nil, &found)
		return expect(fmt.Sprint(found.Data), "[]")
	}},
}

// giteaTasks share one Gitea, which lasts until the context ends. Each has a repository of its own.
func giteaTasks(ctx context.Context) (tasks []task) {
	gitea := sync.OnceValue(func() *giteatest.Gitea { return giteatest.Start(rig{ctx: ctx}) })
	for _, goal := range giteaGoals {
		tasks = append(tasks, task{goal.name, func(context.Context, int) (*episode, error) {
			g, titles := gitea(), make([]string, 25)
			for i := range titles {
				titles[i] = fmt.Sprint("Fault ", i+1)
			}
			address := g.Repository(goal.name, titles, func(i int) []string { return map[bool][]string{true: {"stale"}}[i%4 == 3] })
			e := signingIn(g, address, goal.goal)
			e.check = func(answer string) error { return goal.check(g, goal.name, answer) }
			return e, nil
		}})
	}
	return tasks
}

// signingIn returns an episode that starts at the sign-in, which leads on to an address.
func signingIn(g *giteatest.Gitea, address, goal string) *episode {
	return &episode{
		goal: "Sign in as " + giteatest.User + ". " + goal, url: g.URL + "/user/login?redirect_to=" + strings.TrimPrefix(address, g.URL),
		secrets: executor.Secrets{{Name: "PASSWORD", Value: giteatest.Password}},
	}
}

func expect(got, want string) error {
	if got != want {
		return fmt.Errorf("the server has %q, and not %q", got, want)
	}
	return nil
}

func titlesOf(issues []giteatest.Issue) (titles []string) {
	for _, issue := range issues {
		titles = append(titles, issue.Title)
	}
	slices.Sort(titles)
	return titles
}

func labelsOf(g *giteatest.Gitea, repository, title string) string {
	var names []string
	for _, issue := range g.Issues(repository, "all") {
		for _, label := range issue.Labels {
			if issue.Title == title {
				names = append(names, label.Name)
			}
		}
	}
	slices.Sort(names)
	return strings.Join(names, " ")
}
