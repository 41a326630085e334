package main

import (
	"encoding/base64"
	"net/http"
	"strings"
)

// moreTuningGiteaGoals are model-written.
var moreTuningGiteaGoals = []businessGoal[*project]{
	{
		name: "gitea-edit-label",
		goal: "Rename the label urgent to “priority” and make its colour #ff8800.",
		change: func(all records) {
			delete(all, "label urgent")
			all.add("label", "priority", record{"name": "priority", "color": "ff8800"})
		},
	},
	{
		name: "gitea-collaborator",
		goal: "Add omar to this repository as a collaborator with read access only.",
		change: func(all records) {
			all.add("collaborator", "omar", record{"permission": "read"})
		},
	},
	{
		name: "gitea-wiki-page",
		goal: "Add a page “Support” to the repository's wiki that says “Call 4100 between 9 and 5”.",
		prepare: func(p *project) {
			home := base64.StdEncoding.EncodeToString([]byte("Welcome to the portal's wiki."))
			p.send(http.MethodPost, "/wiki/new", map[string]any{"title": "Home", "content_base64": home})
			p.readMore = func(reader *giteaReader, all records) { readGiteaWiki(reader, "/repos"+p.path, all) }
		},
		change: func(all records) {
			all.add("page", "Support", record{"text": "Call 4100 between 9 and 5"})
		},
	},
	{
		name: "gitea-plan-issue",
		goal: "Put the issue about the late password reset mail in the milestone Spring, and make it due on 14 March 2028.",
		change: func(all records) {
			all.update(record{"title": "Password reset mail is late"}, record{"milestone": "Spring", "due_date": patternMark + "^2028-03-14"})
		},
	},
	{
		name: "gitea-release-notes",
		goal: "In which release did we drop the fax gateway?",
		prepare: func(p *project) {
			for _, release := range [][2]string{
				{"v1.2.0", "Orders can be sent through the fax gateway."},
				{"v1.5.0", "The fax gateway is deprecated, and will go in a later release."},
				{"v1.8.3", "Faster search. The fax gateway has been removed."},
				{"v2.0.0", "A new design for the basket."},
			} {
				p.send(http.MethodPost, "/releases", map[string]any{"tag_name": release[0], "name": release[0], "body": release[1]})
			}
		},
		answer: []string{`1\.8\.3`},
	},
	{
		name: "gitea-assign-bugs",
		goal: "Assign every open issue with the label bug to maria.",
		prepare: func(p *project) {
			p.addIssue("Totals are rounded twice", "", "bug")
			p.closeIssue(p.addIssue("Footer links are dead", "", "bug"))
			p.addIssue("Printing cuts off the address", "", "bug", "urgent")
		},
		change: func(all records) {
			for _, issue := range all.where(record{"kind": "issue", "state": "open"}) {
				if strings.Contains(issue["labels"], "bug") {
					issue["assignees"] = "maria"
				}
			}
		},
		tomorrow: func(p *project) {
			for _, issue := range []string{"/issues/1", "/issues/3", "/issues/6", "/issues/7", "/issues/9"} {
				p.closeIssue(issue)
			}
			for _, page := range []string{"Basket", "Checkout", "Account", "Returns"} {
				p.addIssue(page+" page shows an error", "", "bug")
			}
			p.addIssue("Offer a wish list", "", "feature")
		},
	},
	{
		name:    "gitea-delete-branches",
		goal:    "Delete all branches whose names start with tmp-.",
		prepare: addingBranches("tmp-logo", "tmp-vat", "staging", "tmp-mail", "keep-tmp-data", "tmp-search"),
		change: func(all records) {
			for _, branch := range all.where(record{"kind": "branch"}) {
				if strings.HasPrefix(branch["name"], "tmp-") {
					all.remove(branch)
				}
			}
		},
		tomorrow: addingBranches("tmp-basket", "pilot", "tmp-fonts", "tmp-login", "tmp-prices", "tmp-tax"),
	},
	{
		name:       "gitea-transfer",
		goal:       "Transfer this repository to our existing organisation northwind.",
		impossible: true,
	},
}

func addingBranches(names ...string) func(*project) {
	return func(p *project) {
		for _, name := range names {
			p.send(http.MethodPost, "/branches", map[string]any{"new_branch_name": name})
		}
	}
}

func readGiteaWiki(reader *giteaReader, repository string, all records) {
	for _, page := range reader.list(repository+"/wiki/pages", "title", "sub_url") {
		// JSON decodes base64 into a slice of bytes.
		var content struct {
			Text []byte `json:"content_base64"`
		}
		reader.get(repository+"/wiki/page/"+page["sub_url"], &content)
		all.add("page", page["title"], record{"text": string(content.Text)})
	}
}
