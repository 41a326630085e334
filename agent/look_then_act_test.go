package agent_test

import (
	"fmt"
	"net/http"
	"strconv"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
	"github.com/graphrun/graphrun/planner"
)

const offerTable = `<table><tr><th>Name<th>Shop<tr><td><a href=/offers/0>Lamp</a><td>North<tr><td><a href=/offers/1>Desk</a><td>South<tr><td><a href=/offers/2>Sofa</a><td>West</table>`

func TestALoopLooksAtEachPageAndActsOnOne(t *testing.T) {
	open := Call("browser_navigate", "url", "{{item.url}}")
	r := newTrial(t, offerTable, func(p Prompt) any {
		if p.N > 0 {
			return GiveUp("failed", "The first plan failed.")
		}
		return Pass("Chosen.", "Chosen",
			with(Retrieve(Call("read_list", "fields", []Object{{"name": "name", "example": "Lamp"}})), "as", "offers"),
			with(Retrieve(open, Call("read_text", "target", `label "Price"`)), "for_each", "offers", "as", "price"),
			with(Retrieve(Call("read_list", "fields", []Object{{"name": "text", "example": "Too dim"}})), "for_each", "offers", "as", "complaints"),
			with(Retrieve(Call("read_state", "target", `text "Sold out"`)), "for_each", "offers", "as", "gone"),
			with(Act(open, Click(`button "Choose"`)), "for_each", `take(sortBy(filter(offers, len(.complaints) == 0 && !.gone.there), number(.price)), 1)`))
	})
	const complaints = `<h2>Complaints</h2><ul class=complaints><li>%s<li>Late</ul>`
	days := [][]string{{fmt.Sprintf(complaints, "Too dim"), "<p>Sold out", ""}, {"", fmt.Sprintf(complaints, "Wobbly"), ""}}
	var day atomic.Int32
	r.site.HandleFunc("GET /offers/{n}", func(w http.ResponseWriter, request *http.Request) {
		n, _ := strconv.Atoi(request.PathValue("n"))
		sitetest.Write(w, fmt.Sprintf(`<h1>Offer</h1><dl><dt>Price<dd>$%d</dl>%s<p role=status id=s></p>
			<button onclick="did('choose %d'); s.innerText = 'Chosen'">Choose</button>`, 8+n, days[day.Load()][n], n))
	})
	r.goal.Text = "Choose the cheapest offer that has no complaints"
	saved, text := r.record()
	assert.Equal(t, []string{"choose 2"}, r.site.Did())
	assert.Len(t, r.model.Prompts("plan"), 1)
	assert.Contains(t, text, "sparse: true")

	day.Store(1)
	result := r.replay(saved, nil)
	assert.Equal(t, planner.Passed, result.Status, result.Reason+text)
	assert.Equal(t, []string{"choose 2", "choose 0"}, r.site.Did())
}

func TestALoopStopsAtTheItemThatOpensADialog(t *testing.T) {
	for name, ask := range map[string]string{"a modal": "d.showModal()", "a drawn one": "o.hidden = false", "a confirm": "confirm('Still in use')"} {
		t.Run(name, func(t *testing.T) {
			row := func(who, script string) string {
				return `<tr><td>` + who + `<td><button onclick="` + script + `">Archive</button>`
			}
			archive := func(who string) string { return row(who, "did('"+who+"'); s.innerText = 'Archived "+who+"'") }
			html := `<table><tr><th>Name<th>Action` + archive("Ann") + row("Bob", ask) + archive("Cy") + archive("Di") + `</table><p role=status id=s></p>
				<dialog id=d>Still in use <button>Go on</button></dialog>
				<div id=o hidden style="position:fixed;inset:0;background:#0008"><div style="margin:30vh auto;width:300px;background:white">Still in use <button>Go on</button></div></div>`
			r := newTrial(t, html, func(p Prompt) any {
				if p.N > 0 {
					return GiveUp("failed", "Bob is in use.")
				}
				return Plan(with(Retrieve(Call("read_table", "target", "table")), "as", "people"), with(Act(Click(`button "Archive" in "{{item.Name}}"`)), "for_each", "people"))
			})
			result := r.run()
			assert.Equal(t, []string{"passed", "failed", "not_run", "not_run"}, statuses(result))
			assert.Contains(t, r.lastPlan(), "a dialog opened that no step answers")
			assert.Equal(t, []string{"Ann"}, r.site.Did())
		})
	}
}
