package main

// moreTuningCRMGoals are model-written.
var moreTuningCRMGoals = []businessGoal[*appServer]{
	{
		name:   "crm-delete-lost",
		goal:   "Delete all contacts whose status is Lost.",
		change: func(all records) { all.remove(record{"status": "Lost"}) },
		tomorrow: editing(func(all records) {
			all.update(record{"status": "Prospect"}, record{"status": "Lost"})
			all.update(record{"id": "1002"}, record{"status": "Lost"})
		}),
	},
	{
		name:       "crm-delete-debtor",
		goal:       "Delete the contact " + personName(20) + ".",
		impossible: true,
	},
}

// moreTuningExpensesGoals are model-written.
var moreTuningExpensesGoals = []businessGoal[*appServer]{
	{
		name: "expenses-new-claim",
		goal: "Enter a travel claim of €46.80 for Bruno Haddad, dated 2 April 2026, with the purpose “Taxi to the airport”.",
		change: func(all records) {
			all.insert("claim", record{"employee": "Bruno Haddad", "date": "2026-04-02", "category": "Travel", "purpose": "Taxi to the airport", "amount": "46.80", "status": "Pending"})
		},
	},
	{
		name: "expenses-approve-small",
		goal: "Approve every pending claim of less than €70, with no comment.",
		change: func(all records) {
			for _, claim := range all.where(record{"status": "Pending"}) {
				if claim.numberIn("amount") < 70 {
					claim["status"] = "Approved"
				}
			}
		},
		tomorrow: editing(func(all records) {
			for i, amount := range []string{"18.20", "70.40", "69.90", "240.00", "7.00", "33.10"} {
				all.insert("claim", record{"employee": personName(i), "date": "2026-03-31", "category": "Meals", "purpose": "Open day", "amount": amount, "status": "Pending"})
			}
		}),
	},
	{
		name: "expenses-paid-total",
		goal: "What do the claims that have been paid to Bruno Haddad add up to?",
		prepare: editing(func(all records) {
			all.insert("claim", record{"employee": "Bruno Haddad", "date": "2026-03-30", "category": "Hotel", "purpose": "Open day", "amount": "120.25", "status": "Paid"})
		}),
		// The paid claims are of 49.50, 79.50 and 120.25.
		answer: []string{`\b249[.,]25\b`},
	},
}

// moreTuningInventoryGoals are model-written.
var moreTuningInventoryGoals = []businessGoal[*appServer]{
	{
		name: "inventory-raise-minimum",
		goal: "Raise the minimum of article SK-4471 to 60, and order 120 of it.",
		change: func(all records) {
			all.update(record{"sku": "SK-4471"}, record{"minimum": "60", "ordered": "120"})
		},
	},
	{
		name:   "inventory-export-supplier",
		goal:   "Export the SKU and the name of every article that Papyra supplies.",
		export: &exportSpec{filter: record{"kind": "article", "supplier": "Papyra"}, nameField: "sku", detailField: "name"},
		tomorrow: editing(func(all records) {
			all.update(record{"supplier": "Kestrel"}, record{"supplier": "Papyra"})
			all.update(record{"shelf": "A1"}, record{"supplier": "Norda"})
		}),
	},
}
