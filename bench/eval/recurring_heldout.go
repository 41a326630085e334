package main

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// recurringHeldOutGoals are model-written. Whoever tunes the agent must not read them.
var recurringHeldOutGoals = []recurringGoal{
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
	{
		name:  "wiki-whom-to-call",
		goal:  "By the page office:equipment, which extension do I call if the {{device}} fails?",
		today: workday{due: 1, vars: record{"device": "Label printer"}},
		tomorrow: workday{due: 1, vars: record{"device": "Projector"}, data: func(all records) {
			all.setPage("office:equipment", "====== Equipment ======\n^ Device ^ Room ^ If it fails, call extension ^\n"+
				"| Coffee machine | 0.02 | 2305 |\n| Laser printer | 1.04 | 2210 |\n| Label printer | 0.12 | 2217 |\n| Projector | 2.03 | 2348 |\n| Shredder | 1.04 | 2271 |\n")
		}},
		report: func(all records, vars record) report {
			var right string
			var wrong []string
			for _, row := range regexp.MustCompile(`\| ([\w ]+) \| [\d.]+ \| (\d+) \|`).FindAllStringSubmatch(all["page office:equipment"]["text"], -1) {
				if row[1] == vars["device"] {
					right = row[2]
				} else {
					wrong = append(wrong, row[2])
				}
			}
			return fact(right, wrong...)
		},
	},
	{
		name: "wiki-delete-expired",
		goal: "Delete every page in the namespace notices that says “Status: expired”.",
		today: workday{due: 2, data: func(all records) {
			all.setPage("notices:lift", "====== Lift repair ======\nStatus: expired\n")
			all.setPage("notices:parking", "====== Parking permits ======\nStatus: current\n")
			all.setPage("notices:water", "====== Water is off ======\nStatus: expired\n")
			all.setPage("office:licence", "====== Radio licence ======\nStatus: expired\n")
		}},
		tomorrow: workday{due: 3, data: func(all records) {
			all.setPage("notices:drill", "====== Fire drill ======\nStatus: expired\n")
			all.setPage("notices:lift", "====== Second lift repair ======\nStatus: current\n")
			all.setPage("notices:parking", "====== Parking permits ======\nStatus: expired\n")
			all.setPage("notices:windows", "====== Window cleaning ======\nStatus: expired\n")
		}},
		job: func(all records, _ record) {
			maps.DeleteFunc(all, func(_ string, page record) bool {
				return page["namespace"] == "notices" && strings.Contains(page["text"], "Status: expired")
			})
		},
	},
	{
		name:  "crm-promote-leads",
		goal:  "Change the status of every lead at the company {{company}} to Prospect.",
		today: workday{due: 2, vars: record{"company": "Brightline"}},
		tomorrow: workday{due: 3, vars: record{"company": "Elm Clinics"}, data: func(all records) {
			all.insert("contact", record{"name": "Ida Falk", "email": mailOf("Ida Falk"), "company": "Elm Clinics", "owner": "Mei", "status": "Lead", "unpaid": "0"})
			all.insert("contact", record{"name": "Paul Roy", "email": mailOf("Paul Roy"), "company": "Brightline", "owner": "Tom", "status": "Lead", "unpaid": "0"})
		}},
		job: func(all records, vars record) {
			all.update(record{"company": vars["company"], "status": "Lead"}, record{"status": "Prospect"})
		},
	},
	{
		name:  "expenses-approve-cheapest",
		goal:  "Approve the pending claim with the lowest amount, with no comment.",
		today: workday{due: 1},
		tomorrow: workday{due: 1, data: func(all records) {
			all.addClaim(personName(2), "2026-03-29", "Supplies", "Open day", "9.80", "Pending")
			all.addClaim(personName(3), "2026-03-30", "Meals", "Open day", "4.20", "Paid")
			all.addClaim(personName(4), "2026-03-30", "Hotel", "Open day", "105.00", "Pending")
		}},
		job: func(all records, _ record) {
			byAmount := func(a, b record) int { return cmp.Compare(a.numberIn("amount"), b.numberIn("amount")) }
			slices.MinFunc(all.where(record{"status": "Pending"}), byAmount)["status"] = "Approved"
		},
	},
	{
		name: "expenses-approved-total",
		goal: "What do the claims with the status Approved add up to?",
		today: workday{due: 1, data: func(all records) {
			all.addClaim(personName(0), "2026-03-29", "Meals", "Open day", "20.25", "Approved")
		}},
		tomorrow: workday{due: 1, data: func(all records) {
			all.update(record{"status": "Approved"}, record{"status": "Paid"})
			for i, amount := range []string{"31.40", "118.00", "7.95", "64.12"} {
				all.addClaim(personName(i), "2026-03-30", "Travel", "Site survey", amount, "Approved")
			}
		}},
		report: func(all records, _ record) report { return sumOf(all.where(record{"status": "Approved"}), "amount") },
	},
	{
		name:  "inventory-record-count",
		goal:  "Set the stock of the article {{sku}} to {{count}}.",
		today: workday{due: 1, vars: record{"sku": "SK-4149", "count": "42"}},
		tomorrow: workday{due: 1, vars: record{"sku": "SK-4900", "count": "17"}, data: func(all records) {
			all.insert("article", record{"sku": "SK-4900", "name": "Ruler clear", "supplier": "Norda", "stock": "80", "minimum": "10", "shelf": "E1", "ordered": "0"})
		}},
		job: func(all records, vars record) {
			all.update(record{"sku": vars["sku"]}, record{"stock": vars["count"]})
		},
	},
}
