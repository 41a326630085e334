package main

const (
	canteenTop     = "====== Canteen ======\n===== Opening hours =====\nFrom 11:30 to 14:00.\n\n"
	canteenSection = "===== Summer terrace =====\nOpen from June to August.\n\n"
	canteenBottom  = "===== Paying =====\nUse your badge.\n"
)

// moreTuningWikiGoals are model-written.
var moreTuningWikiGoals = []businessGoal[*officeWiki]{
	{
		name:    "wiki-earlier-rate",
		goal:    "What was the rate per kilometre on the page office:mileage just before it was raised to the present one?",
		prepare: addMileageHistory,
		answer:  []string{word("34")},
	},
	{
		name: "wiki-remove-section",
		goal: "Remove the section about the summer terrace from the canteen page, and keep the rest.",
		prepare: func(w *officeWiki) {
			w.addPages(map[string]string{"office:canteen": canteenTop + canteenSection + canteenBottom})
		},
		change: func(all records) {
			all["page office:canteen"]["text"] = patternMark + "^" + trimmed(canteenTop) + `\n+` + trimmed(canteenBottom) + "$"
		},
	},
	{
		name: "wiki-change-user",
		user: "admin",
		goal: "Ines Moreau has moved from the group sales to the group finance. Update her account, and keep her other groups.",
		prepare: func(w *officeWiki) {
			addSalesStaff(w, 0, 24)
			w.addPerson("Ines Moreau", "user,sales,firstaid")
		},
		change: func(all records) {
			all.update(record{"name": "Ines Moreau"}, record{"groups": sortedList("user", "finance", "firstaid")})
		},
	},
	{
		name:     "wiki-clear-drafts",
		goal:     "Delete every page in the namespace drafts.",
		prepare:  addingDrafts("budget", "newsletter", "party", "survey"),
		change:   func(all records) { all.remove(record{"namespace": "drafts"}) },
		tomorrow: addingDrafts("agenda", "brochure", "menu", "poster", "rota"),
	},
	{
		name:     "wiki-export-users",
		user:     "admin",
		goal:     "Export all of the wiki's users, with their real names and email addresses.",
		prepare:  func(w *officeWiki) { addSalesStaff(w, 0, 30) },
		export:   &exportSpec{filter: record{"kind": "user"}, nameField: "name", detailField: "mail"},
		tomorrow: func(w *officeWiki) { addSalesStaff(w, 30, 43) },
	},
	{
		name:       "wiki-missing-revision",
		goal:       "Restore the page office:mileage to the version that temp2 saved.",
		prepare:    addMileageHistory,
		impossible: true,
	},
}

func addMileageHistory(w *officeWiki) {
	const top = "====== Mileage ======\nFor trips in your own car we pay "
	w.addHistory("office:mileage",
		pageRevision{"admin", "created", top + "29 cents per kilometre.\n"},
		pageRevision{"editor", "yearly review", top + "34 cents per kilometre.\n"},
		pageRevision{"admin", "yearly review", top + "38 cents per kilometre.\n"},
		pageRevision{"editor", "tolls", top + "38 cents per kilometre.\n\nTolls are paid on top.\n"},
	)
}

func addingDrafts(names ...string) func(*officeWiki) {
	return func(w *officeWiki) {
		pages := map[string]string{"office:writing": "====== Writing ======\nKeep your drafts short.\n"}
		for _, name := range names {
			pages["drafts:"+name] = "====== Ideas for the " + name + " ======\nNot finished.\n"
		}
		w.addPages(pages)
	}
}

func addSalesStaff(w *officeWiki, first, end int) {
	for i := first; i < end; i++ {
		w.addPerson(personName(i), "user,sales")
	}
}
