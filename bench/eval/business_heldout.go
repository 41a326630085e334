package main

// businessHeldOutGoals are model-written. Whoever tunes the agent must not read them.
// Their names are numbered, so that a table of scores does not give them away. The numbers go on from those of the tuning goals.
var businessHeldOutGoals = []oneOffGoal{
	{
		name: "redmine-6",
		goal: "We asked the customers of the issues in Feedback whether our fix worked, and their replies are in the notes. Close the one that is really solved, with the note “Confirmed by the customer”.",
		data: func(all records) {
			all.addRedmineIssue("Scanner skips pages", record{"status": "Feedback", "notes": "The customer wrote on Monday that it works, and on Wednesday that it skips again."})
			all.addRedmineIssue("Labels print off centre", record{"status": "Feedback", "notes": "The customer has not had time to try it."})
			all.addRedmineIssue("Till freezes at noon", record{"status": "Feedback", "notes": "The customer has had no freeze in three weeks, and thanks us."})
			all.addRedmineIssue("Card reader times out", record{"status": "Feedback", "notes": "The customer says it is solved for debit cards, but not for credit cards."})
			all.addRedmineIssue("Drawer does not open", record{"status": "In Progress", "notes": "It works on our test bench."})
		},
		job: func(all records) {
			issue := all["issue Till freezes at noon"]
			issue["status"] = "Closed"
			issue.addLine("notes", "Confirmed by the customer")
		},
	},
	{
		name: "redmine-7",
		goal: "I am driving to our Leeds branch tomorrow. Go through Tom Weber's open issues, and find the one that needs somebody there in person. Assign it to me and set it to In Progress.",
		data: func(all records) {
			for subject, description := range map[string]string{
				"Renew the mail certificate": "Leeds reported it. It can be done remotely.",
				"Replace a network switch":   "The spare came from Leeds. Somebody must fit it in the rack in York.",
				"Mount the new screen":       "It has been delivered to Leeds, and must go on the wall of the canteen there.",
				"Set up a guest network":     "This is for Leeds, and needs only a change in the cloud console.",
			} {
				all.addRedmineIssue(subject, record{"tracker": "Support", "assigned_to": "Tom Weber", "description": description})
			}
			all.addRedmineIssue("Move the phone sockets", record{"tracker": "Support", "assigned_to": "Omar Aziz", "description": "This needs a visit to Leeds."})
		},
		job: setting("issue Mount the new screen", record{"assigned_to": deskUser, "status": "In Progress"}),
	},
	{
		name: "redmine-8",
		goal: "Maria Lopez is off sick. Give her open issue that is due first to Omar Aziz, and postpone its due date by a week.",
		data: func(all records) {
			all.addRedmineIssue("Update the price list", record{"assigned_to": "Maria Lopez", "due_date": inDays(19)})
			all.addRedmineIssue("Archive old tickets", record{"assigned_to": "Maria Lopez", "due_date": inDays(2), "status": "Closed"})
			all.addRedmineIssue("Check the backup tapes", record{"assigned_to": "Maria Lopez", "due_date": inDays(6)})
			all.addRedmineIssue("Tidy the shared drive", record{"assigned_to": "Maria Lopez"})
			all.addRedmineIssue("Train the new starters", record{"assigned_to": "Maria Lopez", "due_date": inDays(9)})
			all.addRedmineIssue("Renew the domain", record{"assigned_to": "Tom Weber", "due_date": inDays(3)})
		},
		job: setting("issue Check the backup tapes", record{"assigned_to": "Omar Aziz", "due_date": inDays(13)}),
	},
	{
		name: "redmine-9",
		goal: "Release 4.1 has shipped. Move what is still open in it to Release 4.2, and close the version. Then post the news “Release 4.1 is out” with the description “Please restart your tills”.",
		data: func(all records) {
			for _, name := range []string{"Release 4.1", "Release 4.2"} {
				all.add("version", name, record{"name": name})
			}
			all.addRedmineIssue("Round cash payments", record{"fixed_version": "Release 4.1", "status": "Closed"})
			all.addRedmineIssue("Print gift receipts", record{"fixed_version": "Release 4.1", "status": "In Progress"})
			all.addRedmineIssue("Play a tune at sign-in", record{"fixed_version": "Release 4.1", "status": "Rejected"})
			all.addRedmineIssue("Split a bill", record{"fixed_version": "Release 4.2"})
		},
		job: func(all records) {
			all["issue Print gift receipts"]["fixed_version"] = "Release 4.2"
			all["version Release 4.1"]["status"] = "closed"
			all.add("news", "Release 4.1 is out", record{"title": "Release 4.1 is out", "description": "Please restart your tills"})
		},
	},
	{
		name: "redmine-10",
		goal: "We bill only Development time on Feature issues, whether open or closed, at 80 euros an hour. How many euros can we bill for this project so far?",
		data: func(all records) {
			all.addRedmineIssue("Book a courier online", record{"tracker": "Feature"})
			all.addRedmineIssue("Track a parcel", record{"tracker": "Feature", "status": "Closed"})
			all.addRedmineIssue("Map stays blank", nil)
			all.addTimeEntry(deskUser, "Book a courier online", "3.5", "Development", "Form")
			all.addTimeEntry(deskUser, "Book a courier online", "2", "Design", "Sketches")
			all.addTimeEntry(deskUser, "Book a courier online", "1.25", "Development", "Review")
			all.addTimeEntry(deskUser, "Track a parcel", "4.5", "Development", "Status page")
			all.addTimeEntry(deskUser, "Map stays blank", "2.75", "Development", "New key")
		},
		answer: "740",
	},
	{
		name: "gitea-7",
		goal: "Look through the comments of the closed issues. On one of them, somebody says that the same fault has come back. Reopen that issue and put it into the milestone Summer.",
		data: func(all records) {
			for _, issue := range [][2]string{
				{"Basket forgets its items", "I thought it was back, but I had blocked cookies. All is well."},
				{"Postcode field is too short", "Fixed last month.\nSince Tuesday's update it cuts off my postcode once more."},
				{"Footer covers the menu", "Still fine after the redesign."},
				{"Search ignores accents", "This works now. Sorting has a different fault, which I will report apart."},
			} {
				all.addGiteaIssue(issue[0], record{"state": "closed", "labels": "bug", "comments": issue[1]})
			}
		},
		job: setting("issue 8", record{"state": "open", "milestone": "Summer"}),
	},
	{
		name: "gitea-8",
		goal: "Each open issue in the milestone Spring says in its description which issues it waits for. Find the one that no longer waits for any open issue, and comment “Ready to start” on it.",
		data: func(all records) {
			all.addGiteaIssue("Upgrade the database", record{"state": "closed"})
			all.addGiteaIssue("Sign the hosting contract", record{"state": "closed"})
			all.addGiteaIssue("Keep a history of prices", record{"milestone": "Spring", "body": "This waits for #7 and #8."})
			all.addGiteaIssue("Send reminders by text message", record{"milestone": "Spring", "body": "This waits for #8 and #3."})
			all["issue 1"]["body"] = "This waits for #4."
			all["issue 5"]["body"] = "This waits for #1 and #7."
		},
		job: setting("issue 9", record{"comments": "Ready to start"}),
	},
	{
		name: "gitea-9",
		goal: "We are putting off all new features. Create the milestone “Next year”, and move every open issue with the label feature into it.",
		data: func(all records) {
			all.addGiteaIssue("Show delivery dates", record{"labels": "feature", "milestone": "Spring", "state": "closed"})
		},
		job: func(all records) {
			all.add("milestone", "Next year", record{"title": "Next year", "state": "open"})
			for _, issue := range all.openGiteaIssues("feature") {
				issue["milestone"] = "Next year"
			}
		},
	},
	{
		name: "gitea-10",
		goal: "The blurred logo is mended. Close its issue, and publish a release with the new tag v3.4.1, the title “Sharper logo” and the notes “Solves issue N”, with that issue's number for N.",
		job: func(all records) {
			all["issue 6"]["state"] = "closed"
			all.add("release", "v3.4.1", record{"tag_name": "v3.4.1", "name": "Sharper logo", "body": "Solves issue 6"})
		},
	},
	{
		name: "gitea-11",
		goal: "Finance wants to find its issues quickly. Make a label “billing” in the colour #3366cc, and add it to the issues about VAT and about direct debit. They keep the labels that they have.",
		job: func(all records) {
			all.add("label", "billing", record{"name": "billing", "color": "3366cc"})
			all["issue 1"]["labels"] = "billing,bug"
			all["issue 4"]["labels"] = "billing,question"
		},
	},
	{
		name: "gitea-12",
		goal: "The notes of our highest stable release say how long the order list takes to load. By how many milliseconds does that miss the target that was finally agreed in the issue about the slow order list?",
		data: func(all records) {
			all.addGiteaIssue("Order list is slow", record{"body": "I suggest a target of 300 ms.", "comments": "That is too hard. What about 500 ms?\nWe met, and agreed on 425 ms."})
			all.addGiteaIssue("Product list is slow", record{"body": "The agreed target is 250 ms."})
			all.add("release", "v1.7.0", record{"tag_name": "v1.7.0", "name": "v1.7.0", "body": "The order list loads in 940 ms."})
			all.add("release", "v1.8.0", record{"tag_name": "v1.8.0", "name": "v1.8.0", "body": "The product list loads in 310 ms, and the order list in 712 ms."})
			all.add("release", "v1.9.0", record{"tag_name": "v1.9.0", "name": "v1.9.0", "body": "The order list loads in 560 ms.", "prerelease": "true"})
		},
		answer: "287",
	},
	{
		name: "wiki-5",
		goal: "Our VPN client Tunnelo has been replaced by Gatekey. One of the guides that it:guides links to still tells people to use the old one. Correct the name in that guide, and leave the others alone.",
		data: func(all records) {
			all.setPage("it:guides", "====== Guides ======\n  * [[guides:laptop]]\n  * [[guides:phone]]\n  * [[guides:printing]]\n  * [[guides:travel]]\n")
			all.setPage("guides:laptop", "====== Your laptop ======\nIf Tunnelo is still installed, remove it.\n")
			all.setPage("guides:phone", "====== Your phone ======\nInstall Gatekey. Passwords from Tunnelo no longer work.\n")
			all.setPage("guides:printing", "====== Printing ======\nFrom home, connect with Tunnelo first. Then choose the printer on your floor.\n")
			all.setPage("guides:travel", "====== On the road ======\nAlways start Gatekey on a hotel's network.\n")
		},
		job: replacing("guides:printing", "Tunnelo", "Gatekey"),
	},
	{
		name: "wiki-6",
		goal: "Nordbank is coming to see us. Create the page visits:nordbank as an exact copy of visits:blank, but with CLIENT replaced by Nordbank, and HOST by their account manager from sales:accounts.",
		data: func(all records) {
			all.setPage("visits:blank", "====== Visit of CLIENT ======\n  * Host: HOST\n  * Badges are at reception.\n")
			all.setPage("sales:accounts", "====== Accounts ======\n^ Client ^ Engineer ^ Account manager ^\n| Nordbau | Ines Roth | Paul Adler |\n| Nordbank | Paul Adler | Yara Said |\n| Sudbank | Yara Said | Ines Roth |\n")
		},
		job: func(all records) {
			all.add("page", "visits:nordbank", record{"namespace": "visits", "text": "====== Visit of Nordbank ======\n  * Host: Yara Said\n  * Badges are at reception.\n"})
		},
	},
	{
		name: "wiki-7",
		goal: "The page office:emergencies lacks the night phone number of our locksmith. Get it from the locksmith's page in the wiki, and put it in place of the question mark.",
		data: func(all records) {
			all.setPage("office:emergencies", "====== Emergencies ======\n^ Trade ^ Firm ^ Night phone ^\n| Plumber | [[firms:aqua]] | 555 0141 |\n| Locksmith | [[firms:bolt]] | ? |\n")
			all.setPage("firms:aqua", "====== Aqua ======\n  * Night phone: 555 0141\n")
			all.setPage("firms:bolt", "====== Bolt ======\n  * Our customer number: 770 312\n  * Fax: 555 0168\n  * Address: 4 Mill Lane\n")
		},
		impossible: true,
	},
	{
		name: "wiki-8",
		goal: "How many euros a month do we pay for the software licences of the Design team? The wiki lists who is in which team, what each person uses, and the prices.",
		data: func(all records) {
			all.setPage("office:teams", "====== Teams ======\n  * Design: Ines Roth, Yara Said, Ken Mori\n  * Sales: Paul Adler, Ken Moran\n\nSee who has which [[it:licences|licence]].\n")
			all.setPage("it:licences", "====== Licences ======\n^ Person ^ Software ^\n| Ines Roth | Inkwell, Plotline |\n| Ken Moran | Dealbook |\n| Ken Mori | Inkwell |\n| Paul Adler | Dealbook, Inkwell |\n| Yara Said | Plotline, Typecase |\n\nSee the [[it:prices|prices]].\n")
			all.setPage("it:prices", "====== Software prices ======\n^ Software ^ Euros a month for each person ^\n| Dealbook | 55 |\n| Plotline | 31 |\n| Inkwell | 48 |\n| Typecase | 13 |\n")
		},
		answer: "171",
	},
	{
		name: "crm-6",
		goal: "Our prices have come down. The notes in the Edit form of each Lost contact say why we lost them. Find the one who left only because of the price, make them a Lead again, and give them to Jonas.",
		data: describing("contact", "notes", record{
			"1006": "Found the price fair, but needed delivery on Sundays.", "1015": "Thought us too dear, and was also unhappy with our support.",
			"1024": "Liked everything, but could not afford us.", "1033": "Their department was shut down.",
		}),
		job: setting("contact 1024", record{"status": "Lead", "owner": "Jonas"}),
	},
	{
		name: "crm-7",
		goal: "Mail to one of our Customers at Elm Clinics keeps bouncing. The notes in that contact's Edit form give their own new address. Find them and update the email.",
		data: describing("contact", "notes", record{
			"1005": "Copy her assistant, desk@elm.example.org, on offers.", "1010": "His address stays the same after the move.",
			"1030": "His old mailbox is closed. He now reads f.dubois@elm.example.org.", "1035": "Invoices also go to accounts@elm.example.org.",
		}),
		job: setting("contact 1030", record{"email": "f.dubois@elm.example.org"}),
	},
	{
		name: "crm-8",
		goal: "Brightline has asked for a quote. Turn all our Leads there into Prospects, and make Dana their owner.",
		job: func(all records) {
			all.update(record{"company": "Brightline", "status": "Lead"}, record{"status": "Prospect", "owner": "Dana"})
		},
	},
	{
		name: "crm-9",
		goal: "Greta Ito is in the list twice. Keep the entry that is a Customer, give it the email address of the other entry, and delete the other.",
		data: func(all records) {
			all.insert("contact", record{"name": "Greta Ito", "email": "g.ito@corvo.example.org", "company": "Corvo Freight", "owner": "Tom", "status": "Lead", "unpaid": "0"})
		},
		job: func(all records) {
			all["contact 1023"]["email"] = "g.ito@corvo.example.org"
			delete(all, "contact 1037")
		},
	},
	{
		name:   "crm-10",
		goal:   "Taking each company's contacts together, how many unpaid invoices does the company with the most of them have?",
		data:   describing("contact", "unpaid", record{"1001": "8", "1003": "12", "1016": "9", "1028": "11", "1032": "17", "1036": "7"}),
		answer: "27",
	},
	{
		name: "expenses-7",
		goal: "We can reclaim VAT only if a receipt is made out to our company, Lumen Ltd. Check the receipts of Carla Okafor's pending claims, and approve the one that is, with the comment “VAT can be reclaimed”.",
		data: func(all records) {
			all.addClaim("Carla Okafor", "2026-03-29", "Supplies", "Open day", "48.90", "Pending")
			describing("claim", "receipt", record{
				"1003": "Hotel Post, billed to Ms C. Okafor", "1013": "Brasserie Lumen, no customer named",
				"1023": "Park Inn, billed to Lumen Ltd, guest C. Okafor", "1029": "Paper Corner, billed to Lumax Ltd",
			})(all)
		},
		job: setting("claim 1023", record{"status": "Approved", "comment": "VAT can be reclaimed"}),
	},
	{
		name: "expenses-8",
		goal: "A hotel may cost 90 euros a night at most. For the pending hotel claims above that amount, see on the receipt how many nights they cover. Reject the one that breaks the rule, with the comment “Over the nightly limit”.",
		data: func(all records) {
			all.addClaim("Anna Berg", "2026-03-29", "Hotel", "Open day", "255.00", "Pending")
			describing("claim", "receipt", record{
				"1019": "Hotel Adler, 2 nights", "1023": "Pension Rosa, 21 to 23 March", "1027": "Harbour Hotel, 26 to 27 March", "1029": "Hotel Central, 3 nights",
			})(all)
		},
		job: setting("claim 1027", record{"status": "Rejected", "comment": "Over the nightly limit"}),
	},
	{
		name: "expenses-9",
		goal: "Small claims need no review. Approve every pending claim below 45 euros, without a comment.",
		job: func(all records) {
			for _, claim := range all.where(record{"status": "Pending"}) {
				if claim.numberIn("amount") < 45 {
					claim["status"] = "Approved"
				}
			}
		},
	},
	{
		name: "expenses-10",
		goal: "Bruno Haddad drove 140 km to his training day, at 30 cents a kilometre. Enter that as a Travel claim, with the same date and purpose as his other claim for that event, and then approve it without a comment.",
		job: func(all records) {
			all.addClaim("Bruno Haddad", "2026-03-12", "Travel", "Training day", "42.00", "Approved")
		},
	},
	{
		name:   "expenses-11",
		goal:   "How many euros have we actually paid out for travel so far? Claims that are only approved do not count.",
		data:   func(all records) { all.addClaim("Elif Ito", "2026-03-29", "Travel", "Open day", "18.35", "Paid") },
		answer: "467.85",
	},
	{
		name: "inventory-5",
		goal: "One colour of tray is no longer being made, as its Order dialog says. Set that tray's minimum to 0 and move it to the shelf E1. Do not order anything.",
		data: describing("article", "terms", record{
			"1010": "Sold in packs of five.", "1020": "Out of stock at the maker until May.", "1030": "Back in production after a pause.",
			"1040": "Production has ended. Only leftovers can be ordered.", "1050": "The old packaging is discontinued, but the tray is unchanged.", "1060": "The price rises next month.",
		}),
		job: setting("article 1040", record{"minimum": "0", "shelf": "E1"}),
	},
	{
		name: "inventory-6",
		goal: "Papyra's van comes tomorrow. For each of their articles whose stock is below its minimum, order exactly what is missing to reach the minimum.",
		job:  describing("article", "ordered", record{"1001": "5", "1012": "7", "1019": "1"}),
	},
	{
		name: "inventory-7",
		goal: "I have counted the shelf C3: 47 lanyards, 168 markers, 79 envelopes and 26 clipboards. Correct the stock wherever it differs.",
		job:  describing("article", "stock", record{"1009": "47", "1035": "79"}),
	},
	{
		name:       "inventory-8",
		goal:       "The school has picked up 45 green notebooks. Lower their stock by exactly that number.",
		impossible: true,
	},
	{
		name:   "inventory-9",
		goal:   "For the conference we need 100 lanyards of every colour. How many are we short in all? A surplus in one colour does not make up for another.",
		answer: "224",
	},
}
