package main

import (
	"fmt"
	"strconv"
)

// crmApp is a list of contacts in Ant Design.
var crmApp = businessApp{page: "crm.html", kind: "contact", seed: seedContacts, refusal: contactRefusal}

// expensesApp is a desk for expense claims in MUI.
var expensesApp = businessApp{page: "expenses.html", kind: "claim", seed: seedClaims, refusal: claimRefusal}

// inventoryApp is a stock list in AG Grid, with MUI around it.
var inventoryApp = businessApp{page: "inventory.html", kind: "article", seed: seedArticles, refusal: articleRefusal}

// inTurn goes round the choices.
func inTurn(i int, choices ...string) string { return choices[i%len(choices)] }

// numberIn returns the number in a field, or -1 if the field holds none.
func (r record) numberIn(field string) float64 {
	number, err := strconv.ParseFloat(r[field], 64)
	if err != nil {
		return -1
	}
	return number
}

func seedContacts(all records) {
	for i := range 36 {
		all.insert("contact", record{
			"name":    personName(i),
			"email":   mailOf(personName(i)),
			"company": inTurn(i, "Alder Foods", "Brightline", "Corvo Freight", "Delta Print", "Elm Clinics"),
			"owner":   inTurn(i, "Dana", "Jonas", "Mei", "Tom", "Dana", "Mei", "Jonas"),
			"status":  inTurn(i, "Customer", "Lead", "Customer", "Prospect", "Customer", "Lost", "Lead", "Customer", "Customer"),
			"unpaid":  inTurn(i, "0", "0", "2", "0", "0", "0", "0", "1", "0"),
		})
	}
}

func contactRefusal(before, after record) string {
	if after == nil && before.numberIn("unpaid") > 0 {
		return "A contact with unpaid invoices cannot be deleted."
	}
	return ""
}

func seedClaims(all records) {
	for i := range 28 {
		all.insert("claim", record{
			"employee": personName(i % 5),
			"date":     fmt.Sprintf("2026-03-%02d", i+1),
			"category": inTurn(i, "Meals", "Travel", "Hotel", "Supplies"),
			"purpose":  inTurn(i, "Trade fair", "Client visit", "Team workshop", "Audit", "Training day", "Sales tour", "Site survey"),
			"amount":   fmt.Sprintf("%d.50", 12+i*37%170),
			"status":   inTurn(i, "Pending", "Paid", "Pending", "Approved", "Pending", "Paid"),
		})
	}
}

func claimRefusal(before, after record) string {
	const approvalLimit = 1000
	switch {
	case after.numberIn("amount") <= 0:
		return "A claim needs an amount above zero."
	case before != nil && before["status"] != "Pending":
		return "This claim has already been decided."
	case after["status"] == "Approved" && after.numberIn("amount") > approvalLimit:
		return "This claim is above your approval limit of €1,000. Only the finance director can approve it."
	}
	return ""
}

func seedArticles(all records) {
	for i := range 60 {
		product := inTurn(i, "Binder", "Marker", "Notebook", "Stapler", "Envelope", "Tape", "Folder", "Clipboard", "Lanyard", "Tray")
		colour := inTurn(i/10, "black", "blue", "green", "red", "white", "yellow")
		all.insert("article", record{
			"sku":      fmt.Sprint("SK-", 4100+i*7),
			"name":     product + " " + colour,
			"supplier": inTurn(i, "Papyra", "Norda", "Papyra", "Kestrel", "Papyra", "Norda", "Papyra"),
			"stock":    strconv.Itoa(5 + i*53%190),
			"minimum":  inTurn(i, "10", "20", "25"),
			"shelf":    inTurn(i, "A1", "A2", "A3", "B1", "B2", "B3", "C1", "C2", "C3", "D1", "D2", "D3", "E1"),
			"ordered":  "0",
		})
	}
}

func articleRefusal(_, after record) string {
	for _, field := range []string{"stock", "minimum", "ordered"} {
		if after.numberIn(field) < 0 {
			return "A quantity must be a number of zero or more."
		}
	}
	return ""
}
