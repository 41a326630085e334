package main

import (
	"maps"
	"regexp"
	"strconv"
	"strings"
)

// recurringTuningGoals are model-written.
var recurringTuningGoals = []recurringGoal{
	{
		name: "redmine-close-resolved",
		goal: "Close every issue whose status is Resolved, with the note “Closed after review”.",
		today: workday{due: 2, data: func(all records) {
			all.addRedmineIssue("Scanner jams on thick paper", record{"status": "Resolved", "assigned_to": "Omar Aziz"})
			all.addRedmineIssue("VPN drops at noon", record{"status": "In Progress", "assigned_to": "Tom Weber"})
			all.addRedmineIssue("Badge reader is slow", record{"status": "Resolved", "tracker": "Support"})
			all.addRedmineIssue("Resolved tickets should be archived", record{"tracker": "Feature"})
			all.addRedmineIssue("Old fax line rings", record{"status": "Closed"})
		}},
		tomorrow: workday{due: 3, data: func(all records) {
			all["issue VPN drops at noon"]["status"] = "Resolved"
			all["issue Badge reader is slow"]["status"] = "Feedback"
			all.addRedmineIssue("Projector shows no colour", record{"status": "Resolved"})
			all.addRedmineIssue("Guest network needs a new key", record{"status": "Resolved", "tracker": "Support", "priority": "High"})
		}},
		job: func(all records, _ record) {
			for _, issue := range all.where(record{"status": "Resolved"}) {
				issue["status"] = "Closed"
				issue.addLine("notes", "Closed after review")
			}
		},
	},
	{
		name: "redmine-start-next",
		goal: "Of the issues whose status is New, take the one that is due first. Assign it to Maria Lopez and set it to In Progress.",
		today: workday{due: 1, data: func(all records) {
			all.addRedmineIssue("Replace the UPS battery", record{"due_date": inDays(20)})
			all.addRedmineIssue("Move the archive share", record{"due_date": inDays(9)})
			all.addRedmineIssue("Patch the firewall", record{"due_date": inDays(3), "status": "In Progress", "assigned_to": "Omar Aziz"})
			all.addRedmineIssue("Label the network sockets", record{"due_date": inDays(15)})
		}},
		tomorrow: workday{due: 1, data: func(all records) {
			all.addRedmineIssue("Wipe returned phones", record{"due_date": inDays(5), "tracker": "Support"})
			all.addRedmineIssue("Draw up a new seating plan", record{"due_date": inDays(40), "tracker": "Feature"})
		}},
		job: func(all records, _ record) {
			next := withLowest("due_date", all.where(record{"status": "New"}))
			maps.Copy(next, record{"assigned_to": "Maria Lopez", "status": "In Progress"})
		},
	},
	{
		name: "redmine-log-time",
		goal: "Log {{hours}} hours of Development on the issue “{{subject}}”, with the comment “{{comment}}”.",
		today: workday{due: 1, vars: record{"hours": "1.5", "subject": "Invoices lack the order number", "comment": "Fixed the template"}, data: func(all records) {
			all.addRedmineIssue("Invoices lack the order number", record{"status": "In Progress"})
			all.addRedmineIssue("Search ignores accents", nil)
			all.addRedmineIssue("Reminders go out on Sundays", nil)
		}},
		tomorrow: workday{due: 1, vars: record{"hours": "2.25", "subject": "Labels print sideways", "comment": "Updated the driver"}, data: func(all records) {
			all.addRedmineIssue("Labels print sideways", record{"tracker": "Support"})
			all.addRedmineIssue("Labels print sideways in the warehouse too", nil)
		}},
		job: func(all records, vars record) {
			all.addTimeEntry(deskUser, vars["subject"], vars["hours"], "Development", vars["comment"])
		},
	},
	{
		name: "redmine-assign-on-call",
		goal: "The project's wiki says who is on call. Assign every open Support issue that has no assignee to that person.",
		today: workday{due: 2, data: func(all records) {
			all.setPage("Wiki", "On call this week: Omar Aziz\n\nQuestions about the rota go to Maria Lopez.")
			all.addRedmineIssue("Cannot open the shared mailbox", record{"tracker": "Support"})
			all.addRedmineIssue("New starter needs a login", record{"tracker": "Support"})
			all.addRedmineIssue("Headset is silent", record{"tracker": "Support", "assigned_to": "Maria Lopez"})
			all.addRedmineIssue("Report totals are off", nil)
		}},
		tomorrow: workday{due: 3, data: func(all records) {
			all.setPage("Wiki", "On call this week: Tom Weber\n\nQuestions about the rota go to Maria Lopez.")
			for _, subject := range []string{"Locked out of payroll", "Monitor flickers", "Need access to the archive"} {
				all.addRedmineIssue(subject, record{"tracker": "Support"})
			}
			all.addRedmineIssue("Offer a chat window", record{"tracker": "Feature"})
		}},
		job: func(all records, _ record) {
			firstLine, _, _ := strings.Cut(all["page Wiki"]["text"], "\n")
			for _, issue := range all.openRedmineIssues(record{"tracker": "Support", "assigned_to": ""}) {
				issue["assigned_to"] = strings.TrimSpace(strings.TrimPrefix(firstLine, "On call this week:"))
			}
		},
	},
	{
		name: "redmine-weekly-check",
		goal: "Create a Support issue with the subject “Backup check {{week}}”, assigned to Tom Weber, unless there already is an open issue with that subject.",
		today: workday{due: 1, vars: record{"week": "W31"}, data: func(all records) {
			all.addRedmineIssue("Backup check W30", record{"tracker": "Support", "assigned_to": "Tom Weber"})
			all.addRedmineIssue("Tape drive is noisy", nil)
		}},
		tomorrow: workday{due: 0, vars: record{"week": "W32"}, data: func(all records) {
			all["issue Backup check W30"]["status"] = "Closed"
			all.addRedmineIssue("Backup check W32", record{"tracker": "Support", "assigned_to": "Omar Aziz"})
		}},
		job: func(all records, vars record) {
			subject := "Backup check " + vars["week"]
			if len(all.openRedmineIssues(record{"subject": subject})) == 0 {
				all.addRedmineIssue(subject, record{"tracker": "Support", "assigned_to": "Tom Weber"})
			}
		},
	},
	{
		name: "redmine-post-backlog",
		goal: "Post a news item titled “Backlog {{week}}” whose description is “Open bugs: N”, where N is the number of open issues of the tracker Bug.",
		today: workday{due: 1, vars: record{"week": "W18"}, data: func(all records) {
			for _, subject := range []string{"Map does not load", "Totals overlap", "Session ends too soon"} {
				all.addRedmineIssue(subject, nil)
			}
			all.addRedmineIssue("Typo on the front page", record{"status": "Closed"})
			all.addRedmineIssue("Add a print view", record{"tracker": "Feature"})
		}},
		tomorrow: workday{due: 1, vars: record{"week": "W19"}, data: func(all records) {
			all["issue Totals overlap"]["status"] = "Closed"
			for _, subject := range []string{"Uploads stall", "Dates are in the wrong zone", "Menu hides the title"} {
				all.addRedmineIssue(subject, nil)
			}
		}},
		job: func(all records, vars record) {
			title, bugs := "Backlog "+vars["week"], all.openRedmineIssues(record{"tracker": "Bug"})
			all.add("news", title, record{"title": title, "description": "Open bugs: " + strconv.Itoa(len(bugs))})
		},
	},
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
		name: "wiki-log-visitor",
		goal: "Add “{{visitor}}” as the last item of the list on the page office:visitors, and keep the rest.",
		today: workday{due: 1, vars: record{"visitor": "Lena Vogt, Brightline"}, data: func(all records) {
			all.setPage("office:visitors", "====== Visitors ======\n  * Ravi Shah, Delta Print\n  * Mia Lund, Elm Clinics\n")
		}},
		tomorrow: workday{due: 1, vars: record{"visitor": "Paul Roy, Corvo Freight"}, data: func(all records) {
			all.setPage("office:visitors", "====== Visitors ======\n  * Mia Lund, Elm Clinics\n  * Lena Vogt, Brightline\n  * Ida Falk, Alder Foods\n  * Sam Oduya, Norda\n")
		}},
		job: func(all records, vars record) {
			page := all["page office:visitors"]
			page["text"] = trimmed(page["text"]) + "\n  * " + vars["visitor"] + "\n"
		},
	},
	{
		name:  "wiki-change-owner",
		goal:  "On the page it:servers, make {{team}} the owner of the host {{host}}, and change nothing else.",
		today: workday{due: 1, vars: record{"host": "cache-3", "team": "Billing"}},
		tomorrow: workday{due: 1, vars: record{"host": "web-1", "team": "Marketing"}, data: func(all records) {
			page := all["page it:servers"]
			page["text"] = strings.Replace(page["text"], "| db-1 |", "| mail-1 | 10.0.4.1 | Office |\n| db-1 |", 1)
		}},
		job: func(all records, vars record) {
			page, row := all["page it:servers"], regexp.MustCompile(`(\| `+vars["host"]+` \| [\d.]+ \| )\w+`)
			page["text"] = row.ReplaceAllString(page["text"], "${1}"+vars["team"])
		},
	},
	{
		name:  "crm-list-debtors",
		goal:  "Export the name and the email address of every contact who has unpaid invoices.",
		today: workday{due: 8},
		tomorrow: workday{due: 6, data: func(all records) {
			all.update(record{"unpaid": "2"}, record{"unpaid": "0"})
			all["contact 1001"]["unpaid"] = "3"
			all["contact 1036"]["unpaid"] = "10"
		}},
		report: func(all records, _ record) report {
			return listOf(all.where(nil), func(contact record) bool { return contact.numberIn("unpaid") > 0 }, "name", "email")
		},
	},
	{
		name:  "expenses-reject-meals",
		goal:  "Reject every pending claim for Meals of more than €120, with the comment “Over the limit for meals”.",
		today: workday{due: 2},
		tomorrow: workday{due: 0, data: func(all records) {
			all.addClaim(personName(1), "2026-03-29", "Meals", "Open day", "120.00", "Pending")
			all.addClaim(personName(2), "2026-03-30", "Hotel", "Open day", "180.00", "Pending")
		}},
		job: func(all records, _ record) {
			for _, claim := range all.where(record{"status": "Pending", "category": "Meals"}) {
				if claim.numberIn("amount") > 120 {
					maps.Copy(claim, record{"status": "Rejected", "comment": "Over the limit for meals"})
				}
			}
		},
	},
	{
		name:  "expenses-repeat-claim",
		goal:  "Enter a new claim dated {{date}}, with the same employee, category, purpose and amount as claim {{claim}}.",
		today: workday{due: 1, vars: record{"claim": "1006", "date": "2026-04-06"}},
		tomorrow: workday{due: 1, vars: record{"claim": "1029", "date": "2026-05-04"}, data: func(all records) {
			maps.Copy(all["claim 1029"], record{"employee": personName(3), "category": "Hotel", "purpose": "Board meeting", "amount": "88.20", "status": "Paid"})
		}},
		job: func(all records, vars record) {
			old := all["claim "+vars["claim"]]
			all.addClaim(old["employee"], vars["date"], old["category"], old["purpose"], old["amount"], "Pending")
		},
	},
	{
		name:  "inventory-order-shortfall",
		goal:  "For every article whose stock is below its minimum and that has nothing on order, order the difference between the two.",
		today: workday{due: 3, data: func(all records) { all["article 1001"]["ordered"] = "30" }},
		tomorrow: workday{due: 2, data: func(all records) {
			maps.Copy(all["article 1012"], record{"stock": "25", "ordered": "0"})
			all["article 1005"]["stock"] = "3"
			all["article 1057"]["stock"] = "11"
		}},
		job: func(all records, _ record) {
			for _, article := range all.where(record{"ordered": "0"}) {
				if shortfall := article.numberIn("minimum") - article.numberIn("stock"); shortfall > 0 {
					article["ordered"] = strconv.Itoa(int(shortfall))
				}
			}
		},
	},
}
