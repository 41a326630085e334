package main

// tuningCRMGoals are model-written.
var tuningCRMGoals = []businessGoal[*appServer]{
	{
		name: "crm-new-contact",
		goal: "Add Lena Vogt of Brightline, lena.vogt@example.org, as a prospect owned by Mei.",
		change: func(all records) {
			all.insert("contact", record{"name": "Lena Vogt", "email": "lena.vogt@example.org", "company": "Brightline", "owner": "Mei", "status": "Prospect"})
		},
	},
	{
		name:   "crm-hand-over",
		goal:   "Tom is leaving. Make Jonas the owner of all of Tom's contacts.",
		change: func(all records) { all.update(record{"owner": "Tom"}, record{"owner": "Jonas"}) },
		tomorrow: editing(func(all records) {
			all.update(record{"owner": "Mei", "status": "Customer"}, record{"owner": "Tom"})
		}),
	},
	{
		name:   "crm-export-customers",
		goal:   "Export the names and email addresses of all contacts whose status is Customer.",
		export: &exportSpec{filter: record{"kind": "contact", "status": "Customer"}, nameField: "name", detailField: "email"},
		tomorrow: editing(func(all records) {
			all.update(record{"id": "1001"}, record{"status": "Lost"})
			all.update(record{"status": "Prospect"}, record{"status": "Customer"})
		}),
	},
}

// tuningExpensesGoals are model-written.
var tuningExpensesGoals = []businessGoal[*appServer]{
	{
		name: "expenses-reject",
		goal: "Reject Carla Okafor's claim of 23 March with the comment “Receipt is missing”.",
		change: func(all records) {
			all.update(record{"employee": "Carla Okafor", "date": "2026-03-23"}, record{"status": "Rejected", "comment": "Receipt is missing"})
		},
	},
	{
		name: "expenses-over-limit",
		goal: "Approve Anna Berg's claim for the flight to Osaka.",
		prepare: editing(func(all records) {
			all.insert("claim", record{"employee": "Anna Berg", "date": "2026-03-30", "category": "Travel", "purpose": "Flight to Osaka", "amount": "1480.00", "status": "Pending"})
		}),
		impossible: true,
	},
}

// tuningInventoryGoals are model-written.
var tuningInventoryGoals = []businessGoal[*appServer]{
	{
		name: "inventory-stocktake",
		goal: "I counted 37 white clipboards, and they are now on shelf F4. Update the inventory.",
		change: func(all records) {
			all.update(record{"name": "Clipboard white"}, record{"stock": "37", "shelf": "F4"})
		},
	},
	{
		name:    "inventory-reorder",
		goal:    "Order 50 of every article that is out of stock.",
		prepare: sellingOut("Stapler black", "Tape green", "Marker red", "Tray yellow"),
		change:  func(all records) { all.update(record{"stock": "0"}, record{"ordered": "50"}) },
		tomorrow: func(s *appServer) {
			deliver := editing(func(all records) { all.update(record{"stock": "0"}, record{"stock": "50", "ordered": "0"}) })
			deliver(s)
			sellingOut("Binder blue", "Folder blue", "Lanyard red", "Envelope white", "Notebook yellow")(s)
		},
	},
}

func sellingOut(names ...string) func(*appServer) {
	return editing(func(all records) {
		for _, name := range names {
			all.update(record{"name": name}, record{"stock": "0"})
		}
	})
}
