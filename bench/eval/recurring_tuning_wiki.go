package main

import (
	"maps"
	"regexp"
	"strings"
)

// recurringWikiGoals are the tuning goals on DokuWiki. They are model-written.
var recurringWikiGoals = []recurringGoal{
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
}
