package main

import (
	"fmt"
	"net/http"
)

// tuningGiteaGoals are model-written.
var tuningGiteaGoals = []businessGoal[*project]{
	{
		name: "gitea-milestone",
		goal: "Create a milestone “Autumn” that is due on 30 September 2028, with the description “Billing rework”.",
		change: func(all records) {
			all.add("milestone", "Autumn", record{"title": "Autumn", "state": "open", "description": "Billing rework", "due_on": patternMark + "^2028-09-30"})
		},
	},
	{
		name: "gitea-repository-details",
		goal: "Change the repository's description to “Self-service portal for resellers” and its website to https://portal.example.org, and turn its wiki off.",
		change: func(all records) {
			repository := all["repository"]
			repository["description"] = "Self-service portal for resellers"
			repository["website"] = "https://portal.example.org"
			repository["has_wiki"] = ""
		},
	},
	{
		name: "gitea-release",
		goal: "Publish a pre-release titled “First beta” with the new tag v0.9.0 and the notes “For pilot customers only”.",
		change: func(all records) {
			all.add("release", "v0.9.0", record{"tag_name": "v0.9.0", "name": "First beta", "body": "For pilot customers only", "prerelease": "true"})
		},
	},
	{
		name: "gitea-profile",
		goal: "Set the location in my profile to Lisbon, and my biography to “Looks after the customer portal”.",
		prepare: func(p *project) {
			p.gitea.API(http.MethodPatch, "/user/settings", map[string]any{"location": "Leeds", "description": ""}, nil)
			p.readMore = func(reader *giteaReader, all records) {
				all["profile"] = reader.one("/user/settings", "full_name", "location", "description", "website")
			}
		},
		change: func(all records) {
			all["profile"]["location"] = "Lisbon"
			all["profile"]["description"] = "Looks after the customer portal"
		},
	},
	{
		name: "gitea-find-fix",
		goal: "We once had an issue about scanned receipts being rejected. Which version finally fixed it?",
		prepare: func(p *project) {
			issue := p.addIssue("Upload rejects scanned receipts", "", "bug")
			for _, comment := range []string{"Should be fixed in 2.3.1.", "It still happens with colour scans.", "Fixed for good in 2.4.7. The customer confirms."} {
				p.send(http.MethodPost, issue+"/comments", map[string]any{"body": comment})
			}
			p.closeIssue(issue)
		},
		answer: []string{`2\.4\.7`},
	},
	{
		name: "gitea-move-milestone",
		goal: "Move every open issue of the milestone Spring to the milestone Summer.",
		prepare: func(p *project) {
			p.addIssue("Search ignores accents", "Spring", "bug")
			p.closeIssue(p.addIssue("Cookie banner covers the menu", "Spring", "bug"))
			p.addIssue("Show delivery dates", "Spring", "feature")
			p.addIssue("Translate the help pages", "Spring")
		},
		change: func(all records) {
			all.update(record{"milestone": "Spring", "state": "open"}, record{"milestone": "Summer"})
		},
		tomorrow: func(p *project) {
			for _, page := range []string{"Basket", "Checkout", "Account", "Returns"} {
				p.addIssue(page+" page loads slowly", "Spring", "bug")
			}
			p.addIssue("Offer gift cards", "", "feature")
		},
	},
	{
		name: "gitea-export-closed",
		goal: "Export all closed issues, with their titles and milestones.",
		prepare: func(p *project) {
			addClosedRequests(p, 101, 24)
		},
		export: &exportSpec{filter: record{"kind": "issue", "state": "closed"}, nameField: "title", detailField: "milestone"},
		tomorrow: func(p *project) {
			p.send(http.MethodPatch, "/issues/8", map[string]any{"state": "open"})
			p.closeIssue("/issues/2")
			addClosedRequests(p, 201, 4)
		},
	},
	{
		name: "gitea-missing-draft",
		goal: "Maria has prepared a draft of the release v3.0. Publish her draft as it is.",
		prepare: func(p *project) {
			p.send(http.MethodPost, "/releases", map[string]any{"tag_name": "v2.0", "name": "Version 2.0"})
			p.send(http.MethodPost, "/releases", map[string]any{"tag_name": "v2.1", "name": "Version 2.1", "draft": true})
		},
		impossible: true,
	},
}

// addClosedRequests gives each issue a milestone of its own, so that an export can be checked for it.
func addClosedRequests(p *project, first, count int) {
	for i := range count {
		milestone := fmt.Sprint("Sprint ", first+i)
		p.addMilestone(milestone)
		p.closeIssue(p.addIssue(fmt.Sprint("Support request ", 5000+first+i), milestone))
	}
}
