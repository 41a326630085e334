package main

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"strings"
)

func (g recurringGoal) app() string { return appOf(g.name) }

// appOf returns the app that a goal's name starts with.
func appOf(name string) string {
	app, _, _ := strings.Cut(name, "-")
	return app
}

// recurringStarter returns what makes the site of an episode. Redmine and Gitea start when they are first needed, and last until the context ends.
func recurringStarter(ctx context.Context, wikiProgram string) func(ctx context.Context, app string) (editableSite, error) {
	startDesk, startProject, startWiki := deskStarter(ctx), projectStarter(ctx), officeWikiStarter(wikiProgram)
	return func(ctx context.Context, app string) (editableSite, error) {
		switch app {
		case "redmine":
			return startDesk()
		case "gitea":
			p, err := startProject(ctx)
			if err == nil {
				p.readMore = p.readComments
			}
			return p, err
		case "wiki":
			return startWiki(ctx)
		case "crm":
			return crmApp.start(ctx)
		case "expenses":
			return expensesApp.start(ctx)
		case "inventory":
			return inventoryApp.start(ctx)
		}
		return nil, fmt.Errorf("there is no app %q", app)
	}
}

func (s *appServer) save(key string, _, after record) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if after == nil {
		delete(s.data, key)
	} else {
		s.data[key] = after
	}
	return nil
}

// save writes or deletes a page. The pages' files are the wiki's database.
func (w *officeWiki) save(key string, _, after record) error {
	id, isPage := strings.CutPrefix(key, "page ")
	if !isPage {
		return fmt.Errorf("cannot save %s in the wiki", key)
	}
	if after == nil {
		w.note(os.Remove(filepath.Join(w.dir, "pages", strings.ReplaceAll(id, ":", "/")+".txt")))
		w.index()
	} else {
		w.addPages(map[string]string{id: after["text"]})
	}
	return w.err
}

// readComments gives each issue the texts of its comments, one on a line, in place of their number.
func (p *project) readComments(reader *giteaReader, all records) {
	all.update(record{"kind": "issue"}, record{"comments": ""})
	for _, comment := range reader.list("/repos"+p.path+"/issues/comments", "issue_url", "body") {
		if issue := all["issue "+path.Base(comment["issue_url"])]; issue != nil {
			issue.addLine("comments", comment["body"])
		}
	}
}

func (p *project) save(key string, before, after record) error {
	switch {
	case after["kind"] == "issue":
		p.saveIssue(before, after)
	case after["kind"] == "milestone":
		if before == nil {
			p.addMilestone(after["title"])
		}
		p.send(http.MethodPatch, fmt.Sprint("/milestones/", p.milestones[after["title"]]), map[string]any{"state": after["state"]})
	case after["kind"] == "label" && before == nil:
		p.addLabel(after["name"])
	case after["kind"] == "release" && before == nil:
		p.create("/releases", map[string]any{"tag_name": after["tag_name"], "name": after["name"], "body": after["body"], "prerelease": after["prerelease"] != ""})
	default:
		return fmt.Errorf("cannot save %s in Gitea", key)
	}
	return nil
}

func (p *project) saveIssue(before, after record) {
	if before == nil {
		p.addIssue(after["title"], "")
	}
	issue := "/issues/" + after["number"]
	p.send(http.MethodPatch, issue, map[string]any{
		"title": after["title"], "body": after["body"], "state": after["state"],
		"milestone": p.milestones[after["milestone"]], "assignees": after.namesIn("assignees"),
	})
	if after["labels"] != before["labels"] {
		p.send(http.MethodPut, issue+"/labels", map[string]any{"labels": after.namesIn("labels")})
	}
	for comment := range strings.Lines(addedLines(before["comments"], after["comments"])) {
		p.send(http.MethodPost, issue+"/comments", map[string]any{"body": strings.TrimSpace(comment)})
	}
}
