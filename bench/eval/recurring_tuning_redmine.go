package main

import (
	"maps"
	"strconv"
	"strings"
)

// recurringRedmineGoals are the tuning goals on Redmine. They are model-written.
var recurringRedmineGoals = []recurringGoal{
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
		name: "redmine-hand-over",
		goal: "{{leaver}} is going on leave. Reassign all of their open issues to {{deputy}}.",
		today: workday{due: 2, vars: record{"leaver": "Tom Weber", "deputy": "Maria Lopez"}, data: func(all records) {
			all.addRedmineIssue("Renew the mail certificate", record{"assigned_to": "Tom Weber", "tracker": "Support"})
			all.addRedmineIssue("Payroll export is empty", record{"assigned_to": "Tom Weber", "status": "In Progress"})
			all.addRedmineIssue("Door code was changed", record{"assigned_to": "Tom Weber", "status": "Closed"})
			all.addRedmineIssue("Phones echo", record{"assigned_to": "Omar Aziz"})
			all.addRedmineIssue("Order spare keyboards", nil)
		}},
		tomorrow: workday{due: 3, vars: record{"leaver": "Omar Aziz", "deputy": "Tom Weber"}, data: func(all records) {
			all.addRedmineIssue("Calendar invites arrive twice", record{"assigned_to": "Omar Aziz", "status": "Feedback"})
			all.addRedmineIssue("Add a kiosk in reception", record{"assigned_to": "Omar Aziz", "tracker": "Feature"})
			all.addRedmineIssue("Paint the server room", record{"assigned_to": "Omar Aziz", "status": "Rejected"})
		}},
		job: func(all records, vars record) {
			for _, issue := range all.openRedmineIssues(record{"assigned_to": vars["leaver"]}) {
				issue["assigned_to"] = vars["deputy"]
			}
		},
	},
	{
		name: "redmine-escalate-overdue",
		goal: "Set the priority of every open issue that is past its due date to Urgent.",
		today: workday{due: 2, data: func(all records) {
			all.addRedmineIssue("Test the fire alarm", record{"due_date": inDays(-4)})
			all.addRedmineIssue("Return the leased copier", record{"due_date": inDays(-12), "priority": "Low", "status": "In Progress"})
			all.addRedmineIssue("Count the laptops", record{"due_date": inDays(6)})
			all.addRedmineIssue("Pay the domain fee", record{"due_date": inDays(-20), "status": "Closed"})
			all.addRedmineIssue("Tidy the cable store", nil)
		}},
		tomorrow: workday{due: 0, data: func(all records) {
			all["issue Test the fire alarm"]["status"] = "Closed"
			maps.Copy(all["issue Return the leased copier"], record{"due_date": inDays(14), "priority": "Normal"})
			all.addRedmineIssue("Book the lift inspection", record{"due_date": inDays(3)})
		}},
		job: func(all records, _ record) {
			for _, issue := range all.openRedmineIssues(nil) {
				if issue["due_date"] != "" && issue["due_date"] < inDays(0) {
					issue["priority"] = "Urgent"
				}
			}
		},
	},
	{
		name: "redmine-list-bugs",
		goal: "Export the subject and the assignee of every open issue of the tracker Bug.",
		today: workday{due: 3, data: func(all records) {
			all.addRedmineIssue("Basket forgets its items", record{"assigned_to": "Maria Lopez"})
			all.addRedmineIssue("Receipts show no date", record{"assigned_to": "Omar Aziz", "status": "In Progress"})
			all.addRedmineIssue("Postcodes are refused", record{"assigned_to": "Tom Weber"})
			all.addRedmineIssue("Footer is cut off", record{"assigned_to": "Tom Weber", "status": "Closed"})
			all.addRedmineIssue("Offer gift cards", record{"assigned_to": "Omar Aziz", "tracker": "Feature"})
		}},
		tomorrow: workday{due: 11, data: func(all records) {
			all["issue Basket forgets its items"]["status"] = "Closed"
			all["issue Postcodes are refused"]["assigned_to"] = "Maria Lopez"
			for i, page := range strings.Fields("Account Billing Contact Delivery Help Offers Returns Search Wishlist") {
				all.addRedmineIssue(page+" page times out", record{"assigned_to": inTurn(i, redmineColleagues...)})
			}
		}},
		report: func(all records, _ record) report {
			isOpenBug := func(issue record) bool { return issue["tracker"] == "Bug" && isOpenInRedmine(issue) }
			return listOf(all.where(record{"kind": "issue"}), isOpenBug, "subject", "assigned_to")
		},
	},
	{
		name: "redmine-hours-spent",
		goal: "How many hours has {{person}} logged on this project in all?",
		today: workday{due: 1, vars: record{"person": "Maria Lopez"}, data: func(all records) {
			all.addRedmineIssue("Rework the price list", nil)
			all.addTimeEntry("Maria Lopez", "Rework the price list", "3.5", "Design", "First sketch")
			all.addTimeEntry("Maria Lopez", "Rework the price list", "4.25", "Development", "New columns")
			all.addTimeEntry("Omar Aziz", "Rework the price list", "2", "Development", "Import")
		}},
		tomorrow: workday{due: 1, vars: record{"person": "Omar Aziz"}, data: func(all records) {
			all.addRedmineIssue("Speed up the catalogue", nil)
			all.addTimeEntry("Omar Aziz", "Speed up the catalogue", "6.5", "Development", "Caching")
			all.addTimeEntry("Omar Aziz", "Speed up the catalogue", "2.75", "Design", "Smaller pictures")
			all.addTimeEntry("Tom Weber", "Speed up the catalogue", "1.5", "Development", "Measuring")
		}},
		report: func(all records, vars record) report {
			return sumOf(all.where(record{"kind": "time entry", "user": vars["person"]}), "hours")
		},
	},
	{
		name: "redmine-order-toner",
		goal: "The project's wiki gives the order code of the toner. Create a Support issue with the subject “Order toner CODE”, with that code in place of CODE.",
		today: workday{due: 1, data: func(all records) {
			all.setPage("Wiki", "h1. Supplies\n\n|_. Item |_. Order code |\n| Paper | PA-2210 |\n| Toner | TN-4471 |\n| Staples | ST-0935 |")
			all.addRedmineIssue("Copier makes streaks", nil)
		}},
		tomorrow: workday{due: 1, data: func(all records) {
			all.setPage("Wiki", "h1. Supplies\n\n|_. Item |_. Order code |\n| Envelopes | EN-1180 |\n| Paper | PA-2210 |\n| Staples | ST-0935 |\n| Toner | TX-9026 |")
			all["issue Order toner TN-4471"]["status"] = "Closed"
		}},
		job: func(all records, _ record) {
			_, rest, _ := strings.Cut(all["page Wiki"]["text"], "| Toner |")
			all.addRedmineIssue("Order toner "+strings.Fields(rest)[0], record{"tracker": "Support"})
		},
	},
	{
		name: "redmine-roll-sprint",
		goal: "Move the open issues of the version {{old}} to the version {{next}}. Then close the version {{old}}.",
		today: workday{due: 3, vars: record{"old": "Sprint 14", "next": "Sprint 15"}, data: func(all records) {
			for _, name := range []string{"Sprint 14", "Sprint 15", "Sprint 16"} {
				all.add("version", name, record{"name": name})
			}
			all.addRedmineIssue("Show delivery dates", record{"fixed_version": "Sprint 14", "tracker": "Feature"})
			all.addRedmineIssue("Discounts are applied twice", record{"fixed_version": "Sprint 14", "status": "In Progress"})
			all.addRedmineIssue("Fix the logo", record{"fixed_version": "Sprint 14", "status": "Closed"})
			all.addRedmineIssue("Translate the help pages", record{"fixed_version": "Sprint 15"})
			all.addRedmineIssue("Try a new font", nil)
		}},
		tomorrow: workday{due: 4, vars: record{"old": "Sprint 15", "next": "Sprint 16"}, data: func(all records) {
			all["issue Show delivery dates"]["status"] = "Closed"
			all.addRedmineIssue("Refunds round down", record{"fixed_version": "Sprint 15"})
		}},
		job: func(all records, vars record) {
			for _, issue := range all.openRedmineIssues(record{"fixed_version": vars["old"]}) {
				issue["fixed_version"] = vars["next"]
			}
			all["version "+vars["old"]]["status"] = "closed"
		},
	},
}
