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
		name: "redmine-deadlines",
		goal: "Set the due date to {{date}} on every open issue that has the priority High and no due date yet.",
		today: workday{due: 2, vars: record{"date": inDays(7)}, data: func(all records) {
			all.addRedmineIssue("Card terminal restarts", record{"priority": "High"})
			all.addRedmineIssue("Renew the fleet insurance", record{"priority": "High", "tracker": "Support", "due_date": inDays(21)})
			all.addRedmineIssue("Payslips name the wrong month", record{"priority": "High", "status": "In Progress", "assigned_to": "Omar Aziz"})
			all.addRedmineIssue("Heating runs at night", record{"priority": "High", "status": "Closed"})
			all.addRedmineIssue("High shelves need a ladder", record{"tracker": "Support"})
		}},
		tomorrow: workday{due: 4, vars: record{"date": inDays(8)}, data: func(all records) {
			all["issue High shelves need a ladder"]["priority"] = "High"
			all.addRedmineIssue("Gate stays open", record{"priority": "High", "status": "Feedback"})
			all.addRedmineIssue("Bank file is refused", record{"priority": "High"})
			all.addRedmineIssue("Water the plants in August", record{"priority": "Low", "tracker": "Support"})
			all.addRedmineIssue("Add a second approver", record{"priority": "High", "tracker": "Feature"})
		}},
		job: func(all records, vars record) {
			for _, issue := range all.openRedmineIssues(record{"priority": "High", "due_date": ""}) {
				issue["due_date"] = vars["date"]
			}
		},
	},
	{
		name: "redmine-intake",
		goal: "Find every issue that has the status New and no description. Set each to Feedback, with the note “Please describe the problem”.",
		today: workday{due: 2, data: func(all records) {
			all.addRedmineIssue("Laptop is broken", nil)
			all.addRedmineIssue("Franking machine is offline", record{"description": "It has shown error 12 since Monday."})
			all.addRedmineIssue("Mail does not work", record{"tracker": "Support"})
			all.addRedmineIssue("Swap the router", record{"status": "In Progress", "assigned_to": "Tom Weber"})
		}},
		tomorrow: workday{due: 0, data: func(all records) {
			maps.Copy(all["issue Laptop is broken"], record{"status": "New", "description": "The left hinge has snapped."})
			all.addRedmineIssue("Desk phone is dead", record{"description": "Room 2.04 has no dial tone."})
			all.addRedmineIssue("Never mind", record{"status": "Rejected"})
		}},
		job: func(all records, _ record) {
			for _, issue := range all.openRedmineIssues(record{"status": "New", "description": ""}) {
				issue["status"] = "Feedback"
				issue.addLine("notes", "Please describe the problem")
			}
		},
	},
	{
		name: "redmine-dispatch",
		goal: "Assign the issue “{{subject}}” to whichever of Maria Lopez, Omar Aziz and Tom Weber has the fewest open issues.",
		today: workday{due: 1, vars: record{"subject": "Set up the new meeting room"}, data: func(all records) {
			for i, floor := range strings.Fields("first second third fourth") {
				all.addRedmineIssue("Check the sockets on the "+floor+" floor", record{"assigned_to": inTurn(i, "Maria Lopez", "Tom Weber")})
			}
			all.addRedmineIssue("Update the phone list", record{"assigned_to": "Omar Aziz"})
			all.addRedmineIssue("Recycle old monitors", record{"assigned_to": "Omar Aziz", "status": "Closed"})
			all.addRedmineIssue("Reset the alarm panel", record{"assigned_to": "Omar Aziz", "status": "Closed"})
			all.addRedmineIssue("Set up the new meeting room", record{"tracker": "Support"})
		}},
		tomorrow: workday{due: 1, vars: record{"subject": "Prepare laptops for the trainees"}, data: func(all records) {
			all["issue Check the sockets on the second floor"]["status"] = "Closed"
			all.addRedmineIssue("Prepare laptops for the trainees", record{"tracker": "Support"})
			all.addRedmineIssue("Fridge hums", record{"assigned_to": "Maria Lopez"})
		}},
		job: func(all records, vars record) {
			load := func(name string) int { return len(all.openRedmineIssues(record{"assigned_to": name})) }
			byLoad := func(a, b string) int { return cmp.Compare(load(a), load(b)) }
			all["issue "+vars["subject"]]["assigned_to"] = slices.MinFunc(redmineColleagues, byLoad)
		},
	},
	{
		name: "redmine-billing",
		goal: "Close the issue “{{subject}}” with the note “Hours to bill: N”, where N is the total time spent on that issue, as a number with two decimals.",
		today: workday{due: 1, vars: record{"subject": "Install the till at Brightline"}, data: func(all records) {
			all.addRedmineIssue("Install the till at Brightline", record{"tracker": "Support", "status": "Resolved"})
			all.addRedmineIssue("Migrate the mail of Elm Clinics", record{"tracker": "Support", "status": "In Progress"})
			all.addTimeEntry("Maria Lopez", "Install the till at Brightline", "2.5", "Development", "Cabling")
			all.addTimeEntry("Tom Weber", "Install the till at Brightline", "3.25", "Development", "Test sales")
			all.addTimeEntry("Omar Aziz", "Migrate the mail of Elm Clinics", "4", "Design", "Planning")
		}},
		tomorrow: workday{due: 1, vars: record{"subject": "Migrate the mail of Elm Clinics"}, data: func(all records) {
			all["issue Migrate the mail of Elm Clinics"]["status"] = "Resolved"
			all.addTimeEntry("Omar Aziz", "Migrate the mail of Elm Clinics", "6.75", "Development", "Copying mailboxes")
			all.addTimeEntry("Tom Weber", "Migrate the mail of Elm Clinics", "1.5", "Development", "Setting up phones")
		}},
		job: func(all records, vars record) {
			total := sumOf(all.where(record{"kind": "time entry", "issue": vars["subject"]}), "hours").rows[0][0]
			issue := all["issue "+vars["subject"]]
			issue["status"] = "Closed"
			issue.addLine("notes", "Hours to bill: "+total)
		},
	},
	{
		name: "redmine-timesheet",
		goal: "Export the comment and the hours of every time entry in this project whose activity is Design.",
		today: workday{due: 2, data: func(all records) {
			all.addRedmineIssue("New brochure", record{"tracker": "Feature"})
			all.addTimeEntry("Maria Lopez", "New brochure", "1.25", "Design", "Cover sketch")
			all.addTimeEntry("Omar Aziz", "New brochure", "3.75", "Development", "Print script")
			all.addTimeEntry("Tom Weber", "New brochure", "2.75", "Design", "Colour samples")
		}},
		tomorrow: workday{due: 5, data: func(all records) {
			all.addRedmineIssue("New web shop", record{"tracker": "Feature"})
			for i, part := range strings.Fields("Basket Checkout Footer Gallery Header Login Menu Receipt Voucher") {
				hours, activity := inTurn(i, "0.75", "4.25", "5.75", "6.25"), inTurn(i, "Design", "Development", "Development")
				all.addTimeEntry(inTurn(i/2, redmineColleagues...), "New web shop", hours, activity, part+" draft")
			}
		}},
		report: func(all records, _ record) report {
			isDesign := func(entry record) bool { return entry["activity"] == "Design" }
			return listOf(all.where(record{"kind": "time entry"}), isDesign, "comments", "hours")
		},
	},
	{
		name: "redmine-worklist",
		goal: "Download Redmine's CSV export of the open issues that are assigned to {{person}}. The file must have their subjects, and no other issues.",
		today: workday{due: 2, vars: record{"person": "Maria Lopez"}, data: func(all records) {
			all.addRedmineIssue("Audit the key cabinet", record{"assigned_to": "Maria Lopez", "tracker": "Support"})
			all.addRedmineIssue("Timesheets lose Fridays", record{"assigned_to": "Maria Lopez", "status": "In Progress"})
			all.addRedmineIssue("Order name badges", record{"assigned_to": "Maria Lopez", "status": "Closed"})
			all.addRedmineIssue("Intranet search is empty", record{"assigned_to": "Tom Weber"})
			all.addRedmineIssue("Bicycle shed is dark", nil)
		}},
		tomorrow: workday{due: 3, vars: record{"person": "Tom Weber"}, data: func(all records) {
			all["issue Bicycle shed is dark"]["assigned_to"] = "Tom Weber"
			all.addRedmineIssue("Book rooms from the phone", record{"assigned_to": "Tom Weber", "tracker": "Feature"})
			all.addRedmineIssue("Buy a second shredder", record{"assigned_to": "Tom Weber", "status": "Rejected"})
			all.addRedmineIssue("Blinds are stuck", record{"assigned_to": "Omar Aziz"})
		}},
		report: func(all records, vars record) report {
			isTheirs := func(issue record) bool { return issue["assigned_to"] == vars["person"] && isOpenInRedmine(issue) }
			return listOf(all.where(record{"kind": "issue"}), isTheirs, "subject").downloaded()
		},
	},
	{
		name: "gitea-planning",
		goal: "Put every open issue that has the label urgent and no milestone into the milestone {{milestone}}.",
		today: workday{due: 2, vars: record{"milestone": "Spring"}, data: func(all records) {
			all["issue 3"]["labels"] = "bug,urgent"
			all["issue 6"]["labels"] = "bug,urgent"
			all.addGiteaIssue("Certificate runs out on Friday", record{"labels": "urgent"})
			all.addGiteaIssue("Shop was down at night", record{"labels": "urgent", "state": "closed"})
		}},
		tomorrow: workday{due: 3, vars: record{"milestone": "Summer"}, data: func(all records) {
			all["issue 4"]["labels"] = "question,urgent"
			all.addGiteaIssue("Cards are charged twice", record{"labels": "bug,urgent"})
			all.addGiteaIssue("Mark an order as urgent", record{"labels": "feature"})
			all.addGiteaIssue("Legal notice is out of date", record{"labels": "urgent"})
		}},
		job: func(all records, vars record) {
			for _, issue := range all.openGiteaIssues("urgent") {
				issue["milestone"] = cmp.Or(issue["milestone"], vars["milestone"])
			}
		},
	},
	{
		name: "gitea-follow-up",
		goal: "Reopen every closed issue whose last comment is “Still broken”. Do not add a comment.",
		today: workday{due: 2, data: func(all records) {
			maps.Copy(all["issue 1"], record{"state": "closed", "comments": "Fixed in the last release\nStill broken"})
			maps.Copy(all["issue 3"], record{"state": "closed", "comments": "Still broken\nWorks now"})
			all["issue 4"]["state"] = "closed"
			maps.Copy(all["issue 6"], record{"state": "closed", "comments": "Still broken"})
		}},
		tomorrow: workday{due: 0, data: func(all records) {
			all["issue 1"]["state"] = "closed"
			all["issue 1"].addLine("comments", "Fixed for good")
			all.addGiteaIssue("Coupons are ignored", record{"labels": "bug", "state": "closed", "comments": "Works now"})
		}},
		job: func(all records, _ record) {
			for _, issue := range all.where(record{"kind": "issue", "state": "closed"}) {
				if strings.HasSuffix(issue["comments"], "Still broken") {
					issue["state"] = "open"
				}
			}
		},
	},
	{
		name: "gitea-roadmap",
		goal: "Of the open issues that have the label feature, take the one with the most comments. Give it the label shortlist as well.",
		today: workday{due: 1, data: func(all records) {
			all.add("label", "shortlist", record{"name": "shortlist"})
			all["issue 1"]["comments"] = "Same here\nAlso in Austria\nAlso on credit notes\nAny news?"
			all["issue 2"]["comments"] = "Yes, please"
			all["issue 5"]["comments"] = "We need this\nSo do we\nWith the VAT, please"
			all.addGiteaIssue("Save a basket for later", record{"labels": "feature", "comments": "Good idea\nI would use it"})
		}},
		tomorrow: workday{due: 1, data: func(all records) {
			all["issue 5"]["state"] = "closed"
			all["issue 5"].addLine("comments", "Work has begun\nThis is live now")
			all["issue 2"].addLine("comments", "My eyes would thank you\nOn phones too\nAnd in the mails")
			all.addGiteaIssue("Track a parcel on a map", record{"labels": "feature", "comments": "Nice to have"})
		}},
		job: func(all records, _ record) {
			comments := func(issue record) int { return len(slices.Collect(strings.Lines(issue["comments"]))) }
			chosen := slices.MaxFunc(all.openGiteaIssues("feature"), func(a, b record) int { return cmp.Compare(comments(a), comments(b)) })
			chosen["labels"] = sortedList(append(chosen.namesIn("labels"), "shortlist")...)
		},
	},
	{
		name: "gitea-tidy",
		goal: "The issue “{{copy}}” repeats the issue “{{original}}”. Close the first of these with the comment “Duplicate of #N”, where N is the number of the second.",
		today: workday{due: 1, vars: record{"copy": "No mail after I reset my password", "original": "Password reset mail is late"}, data: func(all records) {
			all.addGiteaIssue("No mail after I reset my password", nil)
			all.addGiteaIssue("Sorting by price is reversed", record{"labels": "bug"})
		}},
		tomorrow: workday{due: 1, vars: record{"copy": "Dearest items come first", "original": "Sorting by price is reversed"}, data: func(all records) {
			all.addGiteaIssue("Dearest items come first", nil)
			all.addGiteaIssue("Sorting by name ignores capitals", record{"labels": "bug"})
		}},
		job: func(all records, vars record) {
			duplicate, original := all.where(record{"title": vars["copy"]})[0], all.where(record{"title": vars["original"]})[0]
			duplicate["state"] = "closed"
			duplicate.addLine("comments", "Duplicate of #"+original["number"])
		},
	},
	{
		name: "gitea-status",
		goal: "Which milestone has the most open issues? Answer with its name, and name no other milestone.",
		today: workday{due: 1, data: func(all records) {
			all["issue 3"]["milestone"] = "Summer"
			all.addGiteaIssue("Shorten the order form", record{"milestone": "Spring", "state": "closed"})
			all.addGiteaIssue("Drop the fax field", record{"milestone": "Spring", "state": "closed"})
		}},
		tomorrow: workday{due: 1, data: func(all records) {
			all["issue 3"]["state"] = "closed"
			all.add("milestone", "Relaunch", record{"title": "Relaunch", "state": "open"})
			for _, title := range []string{"Draw new icons", "Rewrite the welcome mail", "Redirect old addresses"} {
				all.addGiteaIssue(title, record{"milestone": "Relaunch"})
			}
		}},
		report: func(all records, _ record) report {
			var names []string
			for _, milestone := range all.where(record{"kind": "milestone"}) {
				names = append(names, milestone["title"])
			}
			open := func(name string) int { return len(all.where(record{"milestone": name, "state": "open"})) }
			slices.SortFunc(names, func(a, b string) int { return cmp.Compare(open(b), open(a)) })
			return fact(names[0], names[1:]...)
		},
	},
	{
		name:  "wiki-maintenance",
		goal:  "Create the page changes:{{ticket}} with only the text “Restart ADDRESS”, where ADDRESS is the address that the page it:servers gives for the host {{host}}.",
		today: workday{due: 1, vars: record{"ticket": "c2041", "host": "cache-4"}},
		tomorrow: workday{due: 1, vars: record{"ticket": "c2057", "host": "web-1"}, data: func(all records) {
			page := all["page it:servers"]
			page["text"] = strings.Replace(page["text"], "| web-1 | 10.0.1.1 | Platform |\n", "", 1)
			page["text"] = strings.Replace(page["text"], "| cache-1 |", "| web-1 | 10.0.1.15 | Platform |\n| cache-1 |", 1)
		}},
		job: func(all records, vars record) {
			_, row, _ := strings.Cut(all["page it:servers"]["text"], "| "+vars["host"]+" |")
			all.add("page", "changes:"+vars["ticket"], record{"namespace": "changes", "text": "Restart " + strings.Fields(row)[0]})
		},
	},
	{
		name: "wiki-contracts",
		goal: "The page office:contracts links to a page for each contract. Export the supplier and the end date of every contract whose page says “Renewal: automatic”.",
		today: workday{due: 2, data: func(all records) {
			all.addContract("cleaning", "Sparkle Services", "2028-03-31", "automatic")
			all.addContract("coffee", "Bean Brothers", "2028-06-30", "by agreement")
			all.addContract("phones", "Telvia", "2028-09-15", "automatic")
		}},
		tomorrow: workday{due: 3, data: func(all records) {
			all.addContract("cleaning", "Sparkle Services", "2028-03-31", "by agreement")
			all.addContract("copiers", "Delta Print", "2029-01-31", "automatic")
			all.addContract("phones", "Telvia", "2029-09-15", "automatic")
			all.addContract("security", "Nightwatch", "2028-11-30", "by agreement")
			all.addContract("water", "Clearwell", "2028-12-20", "automatic")
		}},
		report: func(all records, _ record) report {
			terms := regexp.MustCompile(`Supplier: (.+)\n.*End date: (.+)\n.*Renewal: (.+)`)
			var contracts []record
			for _, page := range all.where(record{"namespace": "contracts"}) {
				found := terms.FindStringSubmatch(page["text"])
				contracts = append(contracts, record{"supplier": found[1], "end": found[2], "renewal": found[3]})
			}
			return listOf(contracts, func(contract record) bool { return contract["renewal"] == "automatic" }, "supplier", "end")
		},
	},
	{
		name:  "crm-collections",
		goal:  "Make Tom the owner of every contact who has two or more unpaid invoices.",
		today: workday{due: 3, data: func(all records) { all["contact 1012"]["owner"] = "Tom" }},
		tomorrow: workday{due: 2, data: func(all records) {
			maps.Copy(all["contact 1003"], record{"unpaid": "0", "owner": "Mei"})
			all["contact 1008"]["unpaid"] = "3"
			all["contact 1035"]["unpaid"] = "11"
		}},
		job: func(all records, _ record) {
			for _, contact := range all.where(nil) {
				if contact.numberIn("unpaid") >= 2 {
					contact["owner"] = "Tom"
				}
			}
		},
	},
	{
		name: "expenses-queue",
		goal: "Of the pending claims of {{employee}}, approve the one with the earliest date, with the comment “Receipt checked”.",
		today: workday{due: 1, vars: record{"employee": personName(1)}, data: func(all records) {
			all["claim 1017"]["date"] = "2026-02-24"
		}},
		tomorrow: workday{due: 1, vars: record{"employee": personName(3)}, data: func(all records) {
			all.addClaim(personName(3), "2026-02-03", "Hotel", "Job fair", "96.00", "Paid")
			all.addClaim(personName(3), "2026-02-17", "Travel", "Job fair", "41.30", "Pending")
			all.addClaim(personName(3), "2026-03-30", "Meals", "Job fair", "18.90", "Pending")
			all.addClaim(personName(0), "2026-01-20", "Supplies", "Job fair", "27.10", "Pending")
		}},
		job: func(all records, vars record) {
			oldest := withLowest("date", all.where(record{"employee": vars["employee"], "status": "Pending"}))
			maps.Copy(oldest, record{"status": "Approved", "comment": "Receipt checked"})
		},
	},
	{
		name:  "inventory-shelves",
		goal:  "Move every article that is on the shelf {{from}} and has fewer than 100 in stock to the shelf {{to}}.",
		today: workday{due: 3, vars: record{"from": "B1", "to": "F1"}},
		tomorrow: workday{due: 1, vars: record{"from": "C2", "to": "F2"}, data: func(all records) {
			all["article 1034"]["stock"] = "100"
			all["article 1047"]["stock"] = "8"
			all["article 1060"]["stock"] = "130"
		}},
		job: func(all records, vars record) {
			for _, article := range all.where(record{"shelf": vars["from"]}) {
				if article.numberIn("stock") < 100 {
					article["shelf"] = vars["to"]
				}
			}
		},
	},
}

// addContract adds or replaces a contract's page in DokuWiki, and sees that office:contracts links to it.
func (all records) addContract(name, supplier, end, renewal string) {
	if all["page office:contracts"] == nil {
		all.setPage("office:contracts", "====== Contracts ======\n")
	}
	id := "contracts:" + name
	if all["page "+id] == nil {
		all["page office:contracts"]["text"] += "  * [[" + id + "]]\n"
	}
	all.setPage(id, "====== Contract for "+name+" ======\n  * Supplier: "+supplier+"\n  * End date: "+end+"\n  * Renewal: "+renewal+"\n")
}
