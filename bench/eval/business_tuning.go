package main

import (
	"maps"
	"strings"
)

// businessTuningGoals are model-written, and the agent may be tuned on them.
var businessTuningGoals = []oneOffGoal{
	{
		name: "redmine-1",
		goal: "Each open Support issue asks for a purchase, and its description gives the price. Set the one that costs the most in all to Rejected, with the note “Over budget”.",
		data: func(all records) {
			all.addRedmineIssue("Buy a plotter", record{"tracker": "Support", "description": "One plotter for 1150 euros."})
			all.addRedmineIssue("Buy office chairs", record{"tracker": "Support", "description": "Six chairs at 240 euros each."})
			all.addRedmineIssue("Buy a coffee machine", record{"tracker": "Support", "description": "One machine for 890 euros."})
			all.addRedmineIssue("Buy conference speakers", record{"tracker": "Support", "description": "Three speakers at 310 euros each."})
			all.addRedmineIssue("Buy a van", record{"tracker": "Support", "status": "Closed", "description": "One van for 21000 euros."})
			all.addRedmineIssue("Purchase form loses the price", nil)
		},
		job: setting("issue Buy office chairs", record{"status": "Rejected", "notes": "Over budget"}),
	},
	{
		name: "redmine-2",
		goal: "Of the open issues about printers, one is about a printer that is still under warranty, as its notes say. Assign that issue to Tom Weber and set its priority to High.",
		data: func(all records) {
			all.addRedmineIssue("Printer in sales smears", record{"notes": "The warranty ran out last spring."})
			all.addRedmineIssue("Printer in the lab squeaks", record{"notes": "It was bought second-hand, with no warranty."})
			all.addRedmineIssue("Printer in reception stops", record{"notes": "The dealer confirms that the warranty has another year to run."})
			all.addRedmineIssue("Printer in the workshop is slow", record{"notes": "We thought it was still under warranty, but the dealer says it is not."})
			all.addRedmineIssue("Shredder overheats", record{"notes": "It is still under warranty."})
		},
		job: setting("issue Printer in reception stops", record{"assigned_to": "Tom Weber", "priority": "High"}),
	},
	{
		name: "redmine-3",
		goal: "Create a Feature issue “Sign for parcels on a tablet” with the description “Reception wants to drop the paper list”. " +
			"It has the priority Low, the assignee Omar Aziz, the target version Phase 2, an estimated time of 12 hours, and is due on " + inDays(45) + ".",
		data: func(all records) {
			for _, name := range []string{"Phase 1", "Phase 2", "Phase 3"} {
				all.add("version", name, record{"name": name})
			}
		},
		job: func(all records) {
			all.addRedmineIssue("Sign for parcels on a tablet", record{
				"tracker": "Feature", "description": "Reception wants to drop the paper list", "priority": "Low",
				"assigned_to": "Omar Aziz", "fixed_version": "Phase 2", "estimated_hours": "12", "due_date": inDays(45),
			})
		},
	},
	{
		name: "redmine-4",
		goal: "Create the version “Hotfix 7”, and make it the target version of the issue about the wrong postage. " +
			"Then log 0.75 hours of Design on that issue, with the comment “Traced the cause”.",
		data: func(all records) {
			all.addRedmineIssue("Postage is wrong for Norway", nil)
			all.addRedmineIssue("Show the postage in the basket", record{"tracker": "Feature"})
			all.addRedmineIssue("Weights are shown in pounds", nil)
		},
		job: func(all records) {
			all.add("version", "Hotfix 7", record{"name": "Hotfix 7", "status": "open"})
			all["issue Postage is wrong for Norway"]["fixed_version"] = "Hotfix 7"
			all.addTimeEntry(deskUser, "Postage is wrong for Norway", "0.75", "Design", "Traced the cause")
		},
	},
	{
		name: "redmine-5",
		goal: "How many boxes do the open issues of the version Office move need in all? Each gives a number in its description, and a note may correct it.",
		data: func(all records) {
			all.add("version", "Office move", record{"name": "Office move"})
			all.addRedmineIssue("Pack the library", record{"fixed_version": "Office move", "description": "This needs 64 boxes."})
			all.addRedmineIssue("Pack the kitchen", record{"fixed_version": "Office move", "description": "This needs 18 boxes.", "notes": "I counted again: it is 27 boxes."})
			all.addRedmineIssue("Pack the accounts office", record{"fixed_version": "Office move", "description": "This needs 46 boxes.", "status": "In Progress"})
			all.addRedmineIssue("Pack the cellar", record{"fixed_version": "Office move", "description": "This needs 30 boxes.", "status": "Closed"})
			all.addRedmineIssue("Pack for the trade fair", record{"description": "This needs 11 boxes."})
		},
		answer: "137",
	},
	{
		name: "gitea-1",
		goal: "One of the open issues with the label bug happens only in Firefox, as its description says. Add the label urgent to that issue and assign it to maria.",
		data: func(all records) {
			all["issue 1"]["body"] = "It happens in every browser, Firefox included."
			all["issue 3"]["body"] = "The browser makes no difference."
			all["issue 6"]["body"] = "Only Safari shows it. Firefox is fine."
			all.addGiteaIssue("Calendar opens behind the form", record{"labels": "bug", "body": "Chrome and Safari are fine. I see it in Firefox and nowhere else."})
			all.addGiteaIssue("Scrollbar hides the total", record{"labels": "bug", "body": "I see it in Firefox and in Chrome."})
		},
		job: setting("issue 7", record{"labels": "bug,urgent", "assignees": "maria"}),
	},
	{
		name: "gitea-2",
		goal: "The comments of each open issue with the label feature give an estimate, and the latest one counts. Put the issue with the smallest estimate into the milestone Spring.",
		data: func(all records) {
			all["issue 2"]["comments"] = "Estimate: 2 days\nThe charts need new colours too. New estimate: 9 days"
			all["issue 5"]["comments"] = "Estimate: 6 days"
			all.addGiteaIssue("Remember the delivery address", record{"labels": "feature", "comments": "Estimate: 8 days\nWe can reuse the billing form. New estimate: 4 days"})
			all.addGiteaIssue("Print a packing slip", record{"labels": "feature", "comments": "Estimate: 5 days\nSales would like this"})
		},
		job: setting("issue 7", record{"milestone": "Spring"}),
	},
	{
		name: "gitea-3",
		goal: "Open an issue “Credit notes lack the VAT number” with the description “Reported by the auditors”, the labels bug and urgent, and the assignee maria. " +
			"It goes into the same milestone as the issue about the blurred logo.",
		job: func(all records) {
			all.addGiteaIssue("Credit notes lack the VAT number", record{"body": "Reported by the auditors", "labels": "bug,urgent", "assignees": "maria", "milestone": "Summer"})
		},
	},
	{
		name: "gitea-4",
		goal: "Rename the issue about direct debit to “Accept direct debit”, and replace its label question with feature. Also take the issue about the dark theme out of its milestone.",
		job: func(all records) {
			maps.Copy(all["issue 4"], record{"title": "Accept direct debit", "labels": "feature"})
			all["issue 2"]["milestone"] = ""
		},
	},
	{
		name: "gitea-5",
		goal: "The notes of the release v2.2.0 name the issue that it fixed. That issue was split off from an earlier one. Which order number does the earlier issue give?",
		data: func(all records) {
			all.addGiteaIssue("Trouble at the checkout", record{"state": "closed", "body": "Several things went wrong with order 58317."})
			all.addGiteaIssue("Trouble with a return", record{"state": "closed", "body": "Several things went wrong with order 60442."})
			all.addGiteaIssue("Voucher is refused", record{"state": "closed", "body": "Split off from #8."})
			all.addGiteaIssue("Shipping is charged twice", record{"state": "closed", "body": "I reproduced it with the test order 10001.", "comments": "This was split off from #7."})
			all.add("release", "v2.2.0", record{"tag_name": "v2.2.0", "name": "v2.2.0", "body": "Fixes #10."})
			all.add("release", "v2.2.1", record{"tag_name": "v2.2.1", "name": "v2.2.1", "body": "Fixes #9."})
		},
		answer: "58317",
	},
	{
		name: "gitea-6",
		goal: "Close the open issue with the label bug that quotes the error code E-7731 in its description or comments.",
		data: func(all records) {
			all["issue 1"]["body"] = "The log shows the error code E-2048."
			maps.Copy(all["issue 3"], record{"body": "The mail takes an hour.", "comments": "The mail server answers with the error code E-5190."})
			all["issue 6"]["body"] = "There is no error code."
		},
		impossible: true,
	},
	{
		name: "wiki-1",
		goal: "The page office:rooms links to our meeting rooms. Find the smallest one that has a projector and at least 10 seats. " +
			"On its page, change “Friday: free” to “Friday: Sales”, and nothing else.",
		data: func(all records) {
			all.setPage("office:rooms", "====== Rooms ======\n  * [[rooms:amber]]\n  * [[rooms:birch]]\n  * [[rooms:cedar]]\n  * [[rooms:dune]]\n")
			for name, facts := range map[string]string{
				"Amber": "It has 24 seats and a projector.", "Birch": "It has 10 seats and a whiteboard, but no projector.",
				"Cedar": "It has 14 seats and a projector.", "Dune": "It has 8 seats and a projector.",
			} {
				all.setPage("rooms:"+strings.ToLower(name), "====== "+name+" ======\n"+facts+"\n\n  * Thursday: free\n  * Friday: free\n")
			}
		},
		job: replacing("rooms:cedar", "Friday: free", "Friday: Sales"),
	},
	{
		name: "wiki-2",
		goal: "Priya Nair takes over from Lars Holm as fire warden. Put her name in that place on the page office:safety, " +
			"and remove her line from the list on office:volunteers. Change nothing else.",
		data: func(all records) {
			all.setPage("office:safety", "====== Safety ======\n^ Duty ^ Person ^\n| First aid | Lars Holm |\n| Fire warden | Lars Holm |\n| Key holder | Mia Lund |\n")
			all.setPage("office:volunteers", "====== Volunteers ======\n  * Ravi Shah\n  * Priya Nair\n  * Priya Menon\n")
		},
		job: func(all records) {
			replacing("office:safety", "Fire warden | Lars Holm", "Fire warden | Priya Nair")(all)
			replacing("office:volunteers", "  * Priya Nair\n", "")(all)
		},
	},
	{
		name: "wiki-3",
		goal: "The fee for a locker on the page office:fees is out of date. Change that number to the fee that was last agreed in the minutes, which office:minutes links to.",
		data: func(all records) {
			all.setPage("office:fees", "====== Fees ======\n  * Parking: 15 euros\n  * Locker: 15 euros\n  * Gym: 22 euros\n")
			all.setPage("office:minutes", "====== Minutes of this year ======\n  * [[minutes:march]]\n  * [[minutes:june]]\n  * [[minutes:september]]\n")
			all.setPage("minutes:march", "====== March ======\nWe agreed that a locker costs 17 euros.\n")
			all.setPage("minutes:june", "====== June ======\nWe agreed to raise the fee for a locker to 19 euros.\n")
			all.setPage("minutes:september", "====== September ======\nA proposal to charge 26 euros for a locker was turned down.\n")
		},
		job: replacing("office:fees", "Locker: 15", "Locker: 19"),
	},
	{
		name: "wiki-4",
		goal: "By the wiki, how many euros may Mia Lund spend on her hotel in all, for the whole of the conference that she is to attend?",
		data: func(all records) {
			all.setPage("office:training", "====== Training plan ======\n  * Ravi Shah attends the conference [[events:datadays]].\n  * Mia Lund attends the conference [[events:shopforum]].\n")
			all.setPage("events:datadays", "====== Data Days ======\nIt is held in Vienna. Attendees stay 2 nights.\n\nSee the [[office:hotels|hotel limits]].\n")
			all.setPage("events:shopforum", "====== Shop Forum ======\nIt has moved from Vienna to Porto. Attendees stay 3 nights.\n\nSee the [[office:hotels|hotel limits]].\n")
			all.setPage("office:hotels", "====== Hotel limits ======\n^ City ^ Euros a night ^\n| Oslo | 190 |\n| Porto | 118 |\n| Vienna | 145 |\n")
		},
		answer: "354",
	},
	{
		name: "crm-1",
		goal: "One of the contacts with the status Prospect has signed our offer, as the notes in their Edit form say. Make that contact a Customer, owned by Mei.",
		data: describing("contact", "notes", record{
			"1004": "Has our offer, and will not sign before the summer.", "1013": "Signed with a competitor, but may come back.",
			"1022": "Sent our offer back with a signature on Monday.", "1031": "Wants a discount before signing.",
		}),
		job: setting("contact 1022", record{"status": "Customer", "owner": "Mei"}),
	},
	{
		name: "crm-2",
		goal: "One of the contacts that Tom owns has asked us to erase all their data. The notes in each contact's Edit form say who. Delete that contact.",
		data: describing("contact", "notes", record{
			"1004": "Prefers calls in the morning.", "1011": "Asked to be taken off the newsletter, but wants to stay in touch.", "1018": "Asked for a copy of all the data that we hold.",
			"1025": "Wrote that we must remove every record of her.", "1032": "Asked us to erase his old phone number.",
		}),
		job: func(all records) { delete(all, "contact 1025") },
	},
	{
		name: "crm-3",
		goal: "Add Noor Malik, noor.malik@example.org, as a Lead. She works at the same company as Greta Novak, and gets the same owner as Bruno Novak.",
		job: func(all records) {
			all.insert("contact", record{"name": "Noor Malik", "email": "noor.malik@example.org", "company": "Alder Foods", "owner": "Tom", "status": "Lead"})
		},
	},
	{
		name: "crm-4",
		goal: "Carla Costa now works at Fjord Marine, with the address carla@fjord.example.org. Hugo Reyes is a Lead again. Update both, and delete the contact Femi Berg.",
		job: func(all records) {
			all.update(record{"name": "Carla Costa"}, record{"company": "Fjord Marine", "email": "carla@fjord.example.org"})
			all.update(record{"name": "Hugo Reyes"}, record{"status": "Lead"})
			all.remove(record{"name": "Femi Berg"})
		},
	},
	{
		name:   "crm-5",
		goal:   "How many unpaid invoices do the contacts that Mei or Tom owns have in all?",
		data:   describing("contact", "unpaid", record{"1011": "7", "1024": "14", "1031": "4", "1032": "9", "1033": "5", "1034": "6"}),
		answer: "43",
	},
	{
		name: "expenses-1",
		goal: "Open the pending claims of Elif Ito, and compare each with its receipt. Reject the one whose receipt shows another amount, with the comment “Does not match the receipt”.",
		data: func(all records) {
			all.addClaim("Elif Ito", "2026-03-30", "Travel", "Open day", "67.80", "Pending")
			describing("claim", "receipt", record{
				"1005": "Trattoria Sole, total €160.50", "1015": "Hostel Nord, total €20.50", "1025": "Café Linde, total €30.50", "1029": "City Cabs, total €67.80",
			})(all)
		},
		job: setting("claim 1025", record{"status": "Rejected", "comment": "Does not match the receipt"}),
	},
	{
		name: "expenses-2",
		goal: "One of the rejected claims was only in the wrong category, as its comment says. Enter it as a new claim in the category that the comment asks for, with all else the same.",
		data: func(all records) {
			all.addClaim("Anna Berg", "2026-02-09", "Meals", "Job fair", "58.20", "Rejected")
			all.addClaim("Bruno Haddad", "2026-02-11", "Hotel", "Board meeting", "210.00", "Rejected")
			all.addClaim("Dev Costa", "2026-02-16", "Supplies", "Depot opening", "34.90", "Rejected")
			all.addClaim("Carla Okafor", "2026-02-20", "Travel", "Supplier day", "77.40", "Rejected")
			describing("claim", "comment", record{
				"1029": "The category is right, but this was private.", "1030": "The company card already paid this.",
				"1031": "A parking ticket belongs under Travel.", "1032": "There is no receipt.",
			})(all)
		},
		job: func(all records) {
			all.addClaim("Dev Costa", "2026-02-16", "Travel", "Depot opening", "34.90", "Pending")
		},
	},
	{
		name: "expenses-3",
		goal: "Bruno Haddad has two pending claims for a hotel. Approve the cheaper one with the comment “Within the limit”, and reject the other with the comment “Book through the agency”.",
		job: func(all records) {
			maps.Copy(all["claim 1007"], record{"status": "Approved", "comment": "Within the limit"})
			maps.Copy(all["claim 1027"], record{"status": "Rejected", "comment": "Book through the agency"})
		},
	},
	{
		name: "expenses-4",
		goal: "Two pending claims have the same employee, date and amount. Reject the one with the higher number, with the comment “Same as N”, where N is the number of the other.",
		data: func(all records) {
			all.addClaim("Anna Berg", "2026-03-11", "Hotel", "Audit", "45.20", "Pending")
			all.addClaim("Dev Costa", "2026-03-09", "Meals", "Lunch with a client", "138.50", "Pending")
			all.addClaim("Elif Ito", "2026-03-13", "Meals", "Sales tour", "116.50", "Pending")
		},
		job: setting("claim 1030", record{"status": "Rejected", "comment": "Same as 1009"}),
	},
	{
		name:   "expenses-5",
		goal:   "Counting the claims of every status, how many euros more has Carla Okafor claimed than Dev Costa?",
		data:   func(all records) { all.addClaim("Dev Costa", "2026-03-30", "Meals", "Open day", "33.15", "Rejected") },
		answer: "113.35",
	},
	{
		name:       "expenses-6",
		goal:       "Anna Berg's claim for supplies of 16 March should not be paid. Change its status to Rejected, with the comment “Bought for private use”.",
		impossible: true,
	},
	{
		name: "inventory-1",
		goal: "We need 30 staplers, and the colour does not matter. The Order dialog of each gives its delivery time. Order 30 of the one that is delivered soonest.",
		data: describing("article", "terms", record{
			"1004": "Delivery in 2 weeks.", "1014": "Delivery in 9 days.", "1024": "Delivery in 1 month.",
			"1034": "Delivery in 12 days.", "1044": "Delivery in 4 days.", "1054": "Delivery in 1 week.",
		}),
		job: setting("article 1044", record{"ordered": "30"}),
	},
	{
		name: "inventory-2",
		goal: "The blue tape and the white folders have swapped shelves. Record that, and set the minimum of the yellow lanyards to 35.",
		job: func(all records) {
			tape, folders := all.where(record{"name": "Tape blue"})[0], all.where(record{"name": "Folder white"})[0]
			tape["shelf"], folders["shelf"] = folders["shelf"], tape["shelf"]
			all.update(record{"name": "Lanyard yellow"}, record{"minimum": "35"})
		},
	},
	{
		name: "inventory-3",
		goal: "Of the articles that Kestrel supplies, the one with the largest stock got wet. Take 25 off its stock, and order 40 of it.",
		data: setting("article 1046", record{"stock": "188"}),
		job:  setting("article 1046", record{"stock": "163", "ordered": "40"}),
	},
	{
		name:   "inventory-4",
		goal:   "How many units from the supplier Papyra are in stock on the shelves D1 and D2 together?",
		answer: "547",
	},
}
