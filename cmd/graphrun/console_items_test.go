//go:build server

package main

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/graphrun/graphrun/internal/testkit/sitetest"
)

const ticketsScript = `<script>document.querySelector('table').onclick = async ({target}) => {
	const reply = await fetch('/close', {method: 'POST', body: new URLSearchParams({ticket: target.value, note: note.value})});
	document.querySelector('h1').textContent = target.value + (reply.ok ? ' is closed' : ' is locked');
}</script>`

func TestInTheServerADryRunIsMadeRealAndItsFailedItemsAreTriedAgainAlone(t *testing.T) {
	var hasNewTicket, isUnlocked atomic.Bool
	site := sitetest.New(t, nil)
	site.HandleFunc("GET /new-ticket", func(http.ResponseWriter, *http.Request) { hasNewTicket.Store(true) })
	site.HandleFunc("GET /unlock", func(http.ResponseWriter, *http.Request) { isUnlocked.Store(true) })
	site.HandleFunc("GET /tickets", func(w http.ResponseWriter, _ *http.Request) {
		stale := []string{"Printer jams", "VPN drops", "Mail bounces"}
		if hasNewTicket.Load() {
			stale = slices.Insert(stale, 0, "Screen flickers")
		}
		page := `<h1>Tickets</h1><label>Note <input id=note></label><table><tr><th>Title<th>State<th>Action`
		for _, title := range stale {
			if !strings.Contains(strings.Join(site.Did(), "\n"), title) {
				page += fmt.Sprintf(`<tr><td>%s<td>stale<td><button value="%[1]s">Close</button>`, title)
			}
		}
		for i := 4; i <= 60; i++ {
			page += fmt.Sprintf(`<tr><td>Question %d<td>fresh<td>`, i)
		}
		sitetest.Write(w, page+"</table>"+ticketsScript)
	})
	site.HandleFunc("POST /close", func(w http.ResponseWriter, r *http.Request) {
		if ticket := r.FormValue("ticket"); ticket == "Printer jams" || isUnlocked.Load() {
			site.Record(ticket + ": " + r.FormValue("note"))
		} else {
			w.WriteHeader(http.StatusConflict)
		}
	})
	newUser(t).serve("--approval", "auto").visit("items.js", site.URL)

	assert.Equal(t, []string{
		"Printer jams: Closed by Sales",
		"VPN drops: Solved by Sales", "Mail bounces: Solved by Sales",
		"Screen flickers: Solved by Sales",
	}, site.Did())
}
