//go:build server

package main

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/graphrun/graphrun/internal/testkit/sitetest"
)

func TestInTheServerAJobIsMadeRunAndMendedInTheConsole(t *testing.T) {
	bank := sitetest.New(t, map[string]string{"/invoices": `<table><tr><th>Name<th>Sum<tr><td>Ann<td>4<tr><td>Bob<td>7</table>`})
	bank.HandleFunc("GET /pay", func(w http.ResponseWriter, _ *http.Request) {
		sitetest.Write(w, `<h1>Invoice</h1><form method=post><button>Pay</button></form>`)
	})
	bank.HandleFunc("POST /pay", func(w http.ResponseWriter, r *http.Request) {
		bank.Record(r.FormValue("to"))
		if strings.HasPrefix(r.FormValue("to"), "Bob") { // his payment goes through, and is left in doubt
			http.Error(w, "The bank is in trouble", http.StatusInternalServerError)
			return
		}
		sitetest.Write(w, `<h1>Payment sent</h1>`)
	})
	bank.HandleFunc("GET /paid", func(w http.ResponseWriter, _ *http.Request) {
		assert.NoError(t, json.NewEncoder(w).Encode(bank.Did()))
	})
	newUser(t).serve("--approval", "auto").visit("jobs.js", bank.URL)
}
