//go:build server

package main

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
)

func TestInTheServerARunsLifeIsLivedThroughTheScreens(t *testing.T) {
	u, site := newUser(t), memberSite(t)
	site.HandleFunc("GET /bill", func(w http.ResponseWriter, _ *http.Request) {
		sitetest.Write(w, `<form method=post style="font: 24px sans-serif">
			<select name=account aria-label=Account style="position: fixed; top: 0; left: 0; width: 400px; height: 100px; font: inherit"
				onchange="new Image().src = '/saw?' + this.value"><option>Giro<option>Savings<option>Card</select>
			<button style="position: fixed; top: 120px; left: 0; width: 400px; height: 100px; font: inherit">Pay now</button></form>
			<script>onmousemove = e => { if (e.clientY > 300) new Image().src = '/saw?mouse' }</script>`)
	})
	site.HandleFunc("POST /bill", func(w http.ResponseWriter, r *http.Request) {
		site.Record("paid from " + r.FormValue("account"))
		if r.FormValue("slow") != "" {
			<-r.Context().Done()
		}
		sitetest.Write(w, "All done")
	})
	site.HandleFunc("GET /thing", func(w http.ResponseWriter, _ *http.Request) {
		sitetest.Write(w, `<button onclick="fetch('/thing', {method: 'DELETE'}).then(() => this.after('All done'), () => {})">Next</button>`)
	})
	site.HandleFunc("DELETE /thing", func(http.ResponseWriter, *http.Request) { site.Record("deleted") })
	site.HandleFunc("POST /gone", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusGone) })
	site.HandleFunc("GET /saw", func(_ http.ResponseWriter, r *http.Request) { site.Record("saw " + r.URL.RawQuery) })
	site.HandleFunc("GET /record", func(w http.ResponseWriter, _ *http.Request) {
		assert.NoError(t, json.NewEncoder(w).Encode(append([]string{}, site.Did()...)))
	})
	u.model(func(p modeltest.Prompt) any {
		if strings.Contains(p.Page(), "Sign in") {
			return modeltest.GiveUp("needs_human_review", "Somebody must sign in.")
		}
		return modeltest.Pass("Paid.", "All done", modeltest.Act(modeltest.Click(p.Ref(`button "Pay now"`))))
	})

	first := u.serve()
	first.call(201, "PUT /v1/recipes/press", pressing)
	site.HandleFunc("POST /kill", func(http.ResponseWriter, *http.Request) { first.kill() })
	site.HandleFunc("POST /start", func(http.ResponseWriter, *http.Request) { u.serve("--http", strings.TrimPrefix(first.url, "http://")) })
	first.visit("life.js", site.URL)

	sent := slices.DeleteFunc(site.Did(), func(did string) bool { return strings.HasPrefix(did, "saw ") })
	assert.Equal(t, []string{"signed in", "greeted", "paid from Card", "deleted", "paid from Giro"}, sent)
}
