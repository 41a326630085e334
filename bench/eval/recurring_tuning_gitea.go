package main

import "slices"

// recurringGiteaGoals are the tuning goals on Gitea. They are model-written.
var recurringGiteaGoals = []recurringGoal{
	{
		name: "gitea-close-questions",
		goal: "Close every open issue that has the label question, with the comment “Please ask in the forum”.",
		today: workday{due: 2, data: func(all records) {
			all.addGiteaIssue("Is there a student price?", record{"labels": "question"})
			all.addGiteaIssue("Do you ship to Norway?", record{"labels": "question", "state": "closed"})
		}},
		tomorrow: workday{due: 3, data: func(all records) {
			all.addGiteaIssue("How do I change my address?", record{"labels": "question"})
			all.addGiteaIssue("Security question is not saved", record{"labels": "bug"})
			all.addGiteaIssue("Where is my parcel?", record{"labels": "question,urgent"})
			all.addGiteaIssue("Can two people share an account?", record{"labels": "question", "milestone": "Summer"})
		}},
		job: func(all records, _ record) {
			for _, issue := range all.openGiteaIssues("question") {
				issue["state"] = "closed"
				issue.addLine("comments", "Please ask in the forum")
			}
		},
	},
	{
		name: "gitea-label-untriaged",
		goal: "Give the label triage to every open issue that has no label.",
		today: workday{due: 2, data: func(all records) {
			all.add("label", "triage", record{"name": "triage"})
			all.addGiteaIssue("Something is wrong with my order", nil)
			all.addGiteaIssue("Test, please ignore", record{"state": "closed"})
			all.addGiteaIssue("The page is slow today", nil)
		}},
		tomorrow: workday{due: 0, data: func(all records) {
			all["issue 7"]["labels"] = "bug"
			all.addGiteaIssue("Remember my last address", record{"labels": "feature"})
		}},
		job: func(all records, _ record) {
			all.update(record{"kind": "issue", "state": "open", "labels": ""}, record{"labels": "triage"})
		},
	},
	{
		name: "gitea-close-milestones",
		goal: "Close every open milestone that has no open issues left.",
		today: workday{due: 1, data: func(all records) {
			all.add("milestone", "Winter", record{"title": "Winter", "state": "open"})
			all.addGiteaIssue("Add a cookie notice", record{"milestone": "Winter", "state": "closed"})
		}},
		tomorrow: workday{due: 2, data: func(all records) {
			all.update(record{"kind": "issue", "milestone": "Spring"}, record{"state": "closed"})
			all.add("milestone", "Hotfix", record{"title": "Hotfix", "state": "open"})
			all.add("milestone", "Autumn", record{"title": "Autumn", "state": "open"})
			all.addGiteaIssue("Payments fail on Mondays", record{"milestone": "Hotfix", "state": "closed"})
			all.addGiteaIssue("Rework the billing pages", record{"milestone": "Autumn"})
		}},
		job: func(all records, _ record) {
			for _, milestone := range all.where(record{"kind": "milestone"}) {
				if len(all.where(record{"milestone": milestone["title"], "state": "open"})) == 0 {
					milestone["state"] = "closed"
				}
			}
		},
	},
	{
		name:  "gitea-assign-oldest",
		goal:  "Assign the oldest open issue that has the label bug and no assignee to maria.",
		today: workday{due: 1, data: func(all records) { all["issue 1"]["assignees"] = "tester" }},
		tomorrow: workday{due: 1, data: func(all records) {
			all["issue 1"]["state"] = "closed"
			all["issue 6"]["assignees"] = "tester"
			all.addGiteaIssue("Vouchers expire a day early", record{"labels": "bug"})
			all.addGiteaIssue("Back button empties the basket", record{"labels": "bug"})
		}},
		job: func(all records, _ record) {
			unassigned := slices.DeleteFunc(all.openGiteaIssues("bug"), func(issue record) bool { return issue["assignees"] != "" })
			unassigned[0]["assignees"] = "maria"
		},
	},
	{
		name:  "gitea-list-milestone",
		goal:  "Export the number and the title of every open issue in the milestone {{milestone}}.",
		today: workday{due: 2, vars: record{"milestone": "Spring"}},
		tomorrow: workday{due: 4, vars: record{"milestone": "Summer"}, data: func(all records) {
			all["issue 2"]["state"] = "closed"
			all["issue 3"]["milestone"] = "Summer"
			all.addGiteaIssue("Let customers rate an order", record{"milestone": "Summer", "labels": "feature"})
			all.addGiteaIssue("Prices lack a currency sign", record{"milestone": "Summer"})
		}},
		report: func(all records, vars record) report {
			isPlanned := func(issue record) bool { return issue.has(record{"state": "open", "milestone": vars["milestone"]}) }
			return listOf(all.where(record{"kind": "issue"}), isPlanned, "title", "number")
		},
	},
	{
		name: "gitea-deploy-release",
		goal: "Open an issue titled “Deploy TAG”, where TAG is the tag of the newest release that is not a pre-release.",
		today: workday{due: 1, data: func(all records) {
			for _, tag := range []string{"v1.3.0", "v1.4.2"} {
				all.add("release", tag, record{"tag_name": tag, "name": tag})
			}
		}},
		tomorrow: workday{due: 1, data: func(all records) {
			all.add("release", "v1.5.1", record{"tag_name": "v1.5.1", "name": "v1.5.1"})
			all.add("release", "v2.0.0-rc1", record{"tag_name": "v2.0.0-rc1", "name": "v2.0.0-rc1", "prerelease": "true"})
		}},
		job: func(all records, _ record) {
			stable := all.where(record{"kind": "release", "prerelease": ""})
			all.addGiteaIssue("Deploy "+stable[len(stable)-1]["tag_name"], nil)
		},
	},
}
