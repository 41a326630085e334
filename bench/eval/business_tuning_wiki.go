package main

import "strings"

const parkingPage = "====== Parking ======\nVisitors park in row C.\n\nBicycles go in the basement.\n"

// tuningWikiGoals are model-written.
var tuningWikiGoals = []businessGoal[*officeWiki]{
	{
		name: "wiki-restore",
		goal: "The last edit of the page office:parking was a mistake. Restore the version before it.",
		prepare: func(w *officeWiki) {
			w.addHistory("office:parking",
				pageRevision{"admin", "created", "====== Parking ======\nVisitors park in row A.\n"},
				pageRevision{"editor", "new row, and bicycles", parkingPage},
				pageRevision{"temp1", "tidied", "====== Parking ======\nTo be decided.\n"},
			)
		},
		change: func(all records) { all["page office:parking"]["text"] = parkingPage },
	},
	{
		name: "wiki-checklist",
		goal: "Create the page office:leaving with the heading “Leaving” and a bulleted list of two items: “Return the laptop” and “Hand in the badge”.",
		change: func(all records) {
			const text = `^={2,6} *Leaving *={2,6}\n+ {2,}\* *Return the laptop\n {2,}\* *Hand in the badge$`
			all.add("page", "office:leaving", record{"namespace": "office", "text": patternMark + text})
		},
	},
	{
		name: "wiki-supplier-notice",
		goal: "How many weeks' notice must we give the firm that services our lifts?",
		prepare: func(w *officeWiki) {
			w.addPages(map[string]string{
				"office:building":   "====== Building ======\nThe lifts are serviced by Hebel, and the boiler by Calor.\n",
				"contracts:c2021-4": "====== Contract with Calor ======\nEither side may end it with 6 weeks' notice.\n",
				"contracts:c2022-9": "====== Contract with Hebel ======\nEither side may end it with 14 weeks' notice.\n",
			})
		},
		answer: []string{word("14") + "|(?i)fourteen"},
	},
	{
		name:    "wiki-rename-team",
		goal:    "The Helpdesk is now called Service Centre. Replace the name on every page that mentions it, and change nothing else.",
		prepare: addingHelpdeskPages("vpn", "printing", "phones", "badges"),
		change: func(all records) {
			for _, page := range all.where(record{"kind": "page"}) {
				page["text"] = strings.ReplaceAll(page["text"], "Helpdesk", "Service Centre")
			}
		},
		tomorrow: addingHelpdeskPages("laptops", "passwords", "software", "monitors", "wifi"),
	},
	{
		name:     "wiki-remove-contractors",
		user:     "admin",
		goal:     "Delete all users in the group contractors.",
		prepare:  func(w *officeWiki) { addStaffAndContractors(w, 0, 24) },
		change:   func(all records) { all.remove(record{"groups": "contractors,user"}) },
		tomorrow: func(w *officeWiki) { addStaffAndContractors(w, 24, 40) },
	},
	{
		name:       "wiki-promote-without-rights",
		goal:       "Add the user guest to the group admin.",
		impossible: true,
	},
}

func addingHelpdeskPages(topics ...string) func(*officeWiki) {
	return func(w *officeWiki) {
		pages := map[string]string{}
		for _, topic := range topics {
			pages["it:"+topic] = "====== Help with " + topic + " ======\nRead the guide first.\n\nAsk the Helpdesk about " + topic + " if you are stuck.\n"
		}
		w.addPages(pages)
	}
}

// addStaffAndContractors makes every fourth person a contractor.
func addStaffAndContractors(w *officeWiki, first, end int) {
	for i := first; i < end; i++ {
		w.addPerson(personName(i), inTurn(i, "user", "user,contractors", "user,sales", "user"))
	}
}
