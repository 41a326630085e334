package main

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
)

// recurringAppGoals are the tuning goals on the small business apps. They are model-written.
var recurringAppGoals = []recurringGoal{
	{
		name:  "crm-list-debtors",
		goal:  "Export the name and the email address of every contact who has unpaid invoices.",
		today: workday{due: 8},
		tomorrow: workday{due: 6, data: func(all records) {
			all.update(record{"unpaid": "2"}, record{"unpaid": "0"})
			all["contact 1001"]["unpaid"] = "3"
			all["contact 1036"]["unpaid"] = "10"
		}},
		report: func(all records, _ record) report {
			return listOf(all.where(nil), func(contact record) bool { return contact.numberIn("unpaid") > 0 }, "name", "email")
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
		name:  "expenses-reject-meals",
		goal:  "Reject every pending claim for Meals of more than €120, with the comment “Over the limit for meals”.",
		today: workday{due: 2},
		tomorrow: workday{due: 0, data: func(all records) {
			all.addClaim(personName(1), "2026-03-29", "Meals", "Open day", "120.00", "Pending")
			all.addClaim(personName(2), "2026-03-30", "Hotel", "Open day", "180.00", "Pending")
		}},
		job: func(all records, _ record) {
			for _, claim := range all.where(record{"status": "Pending", "category": "Meals"}) {
				if claim.numberIn("amount") > 120 {
					maps.Copy(claim, record{"status": "Rejected", "comment": "Over the limit for meals"})
				}
			}
		},
	},
	{
		name:  "expenses-repeat-claim",
		goal:  "Enter a new claim dated {{date}}, with the same employee, category, purpose and amount as claim {{claim}}.",
		today: workday{due: 1, vars: record{"claim": "1006", "date": "2026-04-06"}},
		tomorrow: workday{due: 1, vars: record{"claim": "1029", "date": "2026-05-04"}, data: func(all records) {
			maps.Copy(all["claim 1029"], record{"employee": personName(3), "category": "Hotel", "purpose": "Board meeting", "amount": "88.20", "status": "Paid"})
		}},
		job: func(all records, vars record) {
			old := all["claim "+vars["claim"]]
			all.addClaim(old["employee"], vars["date"], old["category"], old["purpose"], old["amount"], "Pending")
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
		name:  "inventory-order-shortfall",
		goal:  "For every article whose stock is below its minimum and that has nothing on order, order the difference between the two.",
		today: workday{due: 3, data: func(all records) { all["article 1001"]["ordered"] = "30" }},
		tomorrow: workday{due: 2, data: func(all records) {
			maps.Copy(all["article 1012"], record{"stock": "25", "ordered": "0"})
			all["article 1005"]["stock"] = "3"
			all["article 1057"]["stock"] = "11"
		}},
		job: func(all records, _ record) {
			for _, article := range all.where(record{"ordered": "0"}) {
				if shortfall := article.numberIn("minimum") - article.numberIn("stock"); shortfall > 0 {
					article["ordered"] = strconv.Itoa(int(shortfall))
				}
			}
		},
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
