package agent_test

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/agent"
	. "github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
	"github.com/graphrun/graphrun/planner/recipe"
)

// changing serves a page that the test can replace.
func (r *trial) changing(html string) func(string) {
	var page atomic.Value
	page.Store(html)
	r.site.HandleFunc("/page", func(w http.ResponseWriter, _ *http.Request) { sitetest.Write(w, page.Load().(string)) })
	r.goal.URL = r.site.URL + "/page"
	return func(html string) { page.Store(html) }
}

// record runs the trial, and returns its recipe as it comes back from its file.
func (r *trial) record() (*recipe.Recipe, string) {
	r.t.Helper()
	r.goal.Recording = true
	stored, err := agent.Load(r.t.Context(), r.config, r.pass().RunID)
	require.NoError(r.t, err)
	recorded, _, err := agent.Record(stored)
	require.NoError(r.t, err)
	text, err := recorded.YAML()
	require.NoError(r.t, err)
	parsed, err := recipe.Parse([]byte("\uFEFF" + strings.ReplaceAll(string(text), "\n", "\r\n")))
	require.NoError(r.t, err, string(text))
	return parsed, string(text)
}

func (r *trial) replay(saved *recipe.Recipe, vars map[string]string) agent.Result {
	r.t.Helper()
	config := r.config
	config.Planner.Model = nil
	result, err := agent.Run(r.t.Context(), config, agent.Goal{Recipe: saved, Vars: vars})
	require.NoError(r.t, err)
	return result
}

func TestAReplayReadsTodaysPriceOfAnyItem(t *testing.T) {
	r := newTrial(t, "", func(p Prompt) any {
		switch p.N {
		case 0:
			return Plan(Act(Click(p.Ref(`link "Help"`)), Call("browser_navigate_back"), Click("e999")))
		case 1:
			return Plan(Retrieve(Call("read_text", "target", `row "Tea"`, "column", "Price")))
		}
		return Object{"finish": Object{"status": "passed", "answer": "Tea costs $3.10.", "evidence": []string{"Tea $3.10 in stock"}, "data": Object{"item": "Tea", "price": 3.1}}}
	})
	const table = `<a href=/>Help</a><table><tr><th>Item<th>Price<th>Stock<tr><td>Tea<td>%s<td>%s<tr><td>Jam<td>$1,200.50<td>in stock</table>`
	change := r.changing(fmt.Sprintf(table, "$3.10", "in stock"))
	r.goal.Text, r.goal.Vars = "Price of {{item}}?", map[string]string{"item": "Tea"}
	saved, text := r.record()
	assert.Equal(t, `version: 3
goal: Price of {{item}}?
url: `+r.goal.URL+`
vars:
  item: Tea
steps:
  - description: Read
    tool: read_text
    args: {column: Price, rowColumn: 1 Item, target: 'row "{{item}}"'}
data:
  item: '{{item}}'
  price: '{{number:1}}'
`, text)

	change(fmt.Sprintf(table, "$4.25", "sold out"))
	result := r.replay(saved, nil)
	assert.Equal(t, "- Read: $4.25", result.Answer, result.Reason)
	assert.JSONEq(t, `{"item":"Tea","price":4.25}`, string(result.Data))
	assert.JSONEq(t, `{"item":"Jam","price":1200.5}`, string(r.replay(saved, map[string]string{"item": "Jam"}).Data))
}

func TestAReplayCopesWithABannerAndATickedBox(t *testing.T) {
	const banner = `<div style="position:fixed;inset:0;background:#fff">We use cookies. <button onclick="this.parentNode.remove()">Accept</button></div>`
	const form = `<form method=post action=/submit><label><input type=checkbox name=news %s>News</label><button>Save</button></form>`
	for name, bannerFirst := range map[string]bool{"the banner has gone": true, "a banner has come": false} {
		t.Run(name, func(t *testing.T) {
			r := newTrial(t, "", func(p Prompt) any {
				calls := []Object{Click(`checkbox "News"`), Click(`button "Save"`)}
				if bannerFirst {
					calls = append([]Object{Click(p.Ref(`button "Accept"`))}, calls...)
				}
				return Pass("Saved.", "Thank you", Act(calls...))
			})
			over := map[bool]string{true: banner}
			change := r.changing(fmt.Sprintf(form, "") + over[bannerFirst])
			saved, _ := r.record()
			change(fmt.Sprintf(form, "checked") + over[!bannerFirst])
			result := r.replay(saved, nil)
			assert.Equal(t, planner.Passed, result.Status, result.Reason)
			assert.Equal(t, []string{"news=on", "news=on"}, r.site.Did())
		})
	}
}

// members draws a list of people in one of many layouts and wordings; seed 0 is the one that is recorded.
func members(seed uint64, failing bool) string {
	r := rand.New(rand.NewPCG(seed, 7))
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))*int(min(seed, 1))] }
	layout := strings.Split(pick("<table>%s</table>;<tr><td>%s<td>%s<td>%s", "<ul>%s</ul>;<li>%s – %s %s", "<div>%s</div>;<div><h3>%s</h3><p>%s</p>%s</div>", "<table>%s</table>;<tr><td>%[3]s<td>%[2]s<td>%[1]s"), ";")
	control := pick(`<button onclick="%s">%s</button>`, `<a href=# onclick="%s">%s</a>`)
	word, role, names := pick("Suspend", "Suspend", "SUSPEND", "Suspend", "Pause access"), pick("Member", "Editor"), []string{"Ann", "Bob", "Bobby", "Cy"}
	r.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
	rows := ""
	for _, name := range names {
		rows += fmt.Sprintf(layout[1], name, role, fmt.Sprintf(control, fmt.Sprintf("did('%s: ' + why.value); out.textContent = %t ? 'Error' : '%[1]s is suspended, ticket %[3]d'", name, failing, 100+seed), word))
	}
	return fmt.Sprintf(`<h1>%s</h1><label>%s <input id=why></label><p role=status id=out></p>`+layout[0], pick("Members", "Your team"), pick("Reason", "Reason:", "Reason *"), rows)
}

func TestReplaysOnChangedLayoutsGoThroughOrAreHealedAndNeverErr(t *testing.T) {
	r := newTrial(t, "", func(p Prompt) any {
		who := all(`Suspend (\w+) for`, p.User)[0]
		if strings.Contains(p.Page(), who+" is suspended") {
			return Pass("Done.", who+" is suspended")
		}
		for _, line := range strings.Split(p.Page(), "\n") {
			if refs := all(`\[ref=(\w+)\]`, line); len(all(`\b(`+who+`)\b`, line)) > 0 && len(refs) > 0 && !strings.Contains(line, "textbox") {
				return Pass("Done.", who+" is suspended", Act(Type(p.Ref(`textbox "Reason`), "leave of "+who), Click(refs[0])))
			}
		}
		return GiveUp("failed", "Not there.")
	})
	change := r.changing(members(0, false))
	r.goal.Text, r.goal.Vars = "Suspend {{who}} for leave", map[string]string{"who": "Ann"}
	saved, text := r.record()
	assert.Contains(t, text, "target: {role: button, name: Suspend, context: ['{{who}}'], columns: [")

	const seeds = 24
	alone := 0
	for seed := range uint64(seeds) {
		change(members(seed+1, false))
		before := len(r.site.Did())
		result, err := agent.Run(t.Context(), r.config, agent.Goal{Recipe: saved, Vars: map[string]string{"who": "Bob"}})
		require.NoError(t, err)
		require.Equal(t, planner.Passed, result.Status, "seed %d: %s", seed+1, result.Reason)
		require.Equal(t, []string{"Bob: leave of Bob"}, r.site.Did()[before:])
		if result.Usage.ModelCalls == 0 {
			alone++
		}
	}
	t.Logf("of %d changed pages, %d replayed with no model and %d were healed", seeds, alone, seeds-alone)
	assert.Greater(t, alone, seeds/2)

	change(members(0, false))
	assert.Regexp(t, `^Click the button "Suspend" in "Bo" \(step 2\) failed`, r.replay(saved, map[string]string{"who": "Bo"}).Reason)
	_, err := agent.Run(t.Context(), r.config, agent.Goal{Recipe: saved, Vars: map[string]string{"who": ""}})
	assert.ErrorIs(t, err, agent.ErrNotStarted)
	change(members(0, true))
	assert.Contains(t, r.replay(saved, nil).Reason, `does not show "Ann is suspended, ticket`)
}

func TestAReplayIsGuardedAndGoesOnAfterItsApproval(t *testing.T) {
	r, shop := shopping(t)
	r.config.Approval.Mode, r.goal.Vars = nodes.Auto, map[string]string{"item": "TEA"} // which the model types in lower case
	saved, _ := r.record()

	r.config.Approval.Mode = nodes.Ask
	parked := r.replay(saved, map[string]string{"item": "jam"})
	require.NotNil(t, parked.Question, parked.Reason)
	r.goal.RunID, r.config.Planner.Model = parked.RunID, nil
	result := r.resume(yes)
	assert.Equal(t, planner.Passed, result.Status, result.Reason)
	assert.Equal(t, []string{"tea", "jam"}, shop.Did())
}

func TestARecipeKeepsTheModelsFlagAndEqualReadsApart(t *testing.T) {
	r := newTrial(t, "", func(p Prompt) any {
		if p.N > 0 {
			return Object{"finish": Object{"status": "passed", "evidence": []string{"Under way"}, "data": Object{"open": 0, "closed": 0}}}
		}
		flagged := Act(Click(p.Ref(`button "Proceed"`)), Call("browser_wait_for", "text", "Under way"))
		flagged["risky"] = true
		return Plan(flagged, Retrieve(Call("read_text", "target", `label "Open"`), Call("read_text", "target", `label "Closed"`)))
	})
	const page = `<p>Open: %d</p><p>Closed: %d</p><button onclick="did('went'); this.after('Under way')">Proceed</button>`
	change := r.changing(fmt.Sprintf(page, 0, 0))
	r.config.Approval.Mode = nodes.Auto
	saved, _ := r.record()
	change(fmt.Sprintf(page, 1, 2))
	assert.JSONEq(t, `{"open":1,"closed":2}`, string(r.replay(saved, nil).Data))
	r.config.Approval.Mode = nodes.Deny
	assert.Contains(t, r.replay(saved, nil).Reason, "denies every risky call")
	assert.Len(t, r.site.Did(), 2)
}

func TestEditsKeysAndDragsAreReplayedAsTheyWereMade(t *testing.T) {
	r := newTrial(t, `<textarea id=a aria-label=Text>red fox</textarea><input id=n aria-label=Count type=number value=0>
<div id=grip class=grip style="cursor: move; width: 20px; height: 20px"></div>
<button onclick="did([a.value, a.selectionStart, n.value, moved].join()); this.after('Saved')">Save</button>
<script>let from, moved; grip.onmousedown = (e) => from = e.x; onmouseup = (e) => moved ??= e.x - from</script>`, func(p Prompt) any {
		text := p.Ref(`textbox "Text"`)
		return Pass("Done.", "Saved", Act(
			Call("browser_type", "target", text, "oldText", "red", "text", "grey"), Call("browser_type", "target", text, "oldText", "fox", "text", "owl"),
			Call("browser_press_key", "target", p.Ref(`spinbutton "Count"`), "key", "ArrowUp", "times", 3),
			Call("browser_drag", "startTarget", p.Ref(`button "icon: grip"`), "byX", 40),
			Call("select_text", "target", text, "text", "owl"), Click(p.Ref(`button "Save"`))))
	})
	saved, text := r.record()
	assert.NotRegexp(t, `target: f?\d*e\d`, text)
	assert.EqualValues(t, "passed", r.replay(saved, nil).Status)
	assert.Equal(t, []string{"grey owl,5,3,40", "grey owl,5,3,40"}, r.site.Did())
}

func TestAReplayIsNotTiedToCountsBesideATitleOrToADialogThatWasOnlyLookedAt(t *testing.T) {
	r := newTrial(t, "", func(p Prompt) any {
		if p.N == 0 {
			return Plan(Act(Click(`button "Order"`), Click(`button "Cancel"`), Click(`link "Spring"`)))
		}
		return Pass("Done.", "Filtered", Act(Type(p.Ref(`textbox ""`), "Ann"), Click(`button "Filter"`)))
	})
	const page = `<ul><li><a href=#spring>Spring</a> <span>%d Open</span><li><a href=#summer>Summer</a> <span>2 Open</span></ul>%s
<dialog id=ask><p>How many?</p><button onclick="ask.close()">Cancel</button></dialog>
<table><tr><th>Name<th>Id<th>Group<tr><td><input id=who><td><input><td><input></table><button onclick="did(location.hash + who.value); out.textContent = 'Filtered'">Filter</button><p id=out></p>`
	change := r.changing(fmt.Sprintf(page, 5, `<button onclick="ask.showModal()">Order</button>`))
	r.goal.Text, r.config.Approval.Mode = "Filter Spring by Ann", nodes.Auto
	saved, text := r.record()

	change(fmt.Sprintf(page, 7, ""))
	result := r.replay(saved, nil)
	assert.Equal(t, planner.Passed, result.Status, result.Reason, text)
	assert.Equal(t, []string{"#springAnn", "#springAnn"}, r.site.Did())
}

func TestAReplayReadsATableWhateverItsCountSays(t *testing.T) {
	r := newTrial(t, "", func(p Prompt) any {
		if p.N == 0 {
			return Plan(Retrieve(Call("read_table", "target", sitetest.Refs(p.Page(), "table")[0])))
		}
		return Pass("Read.", "Ann")
	})
	const page = `<h2>Users</h2><div><p>Showing %d users.</p><table><tr><th>Name<th>Group<tr><td>Ann<td>staff%s</table></div>
<h2>Groups</h2><div><p>Each has its own rights.</p><table><tr><th>Group<th>Rights<tr><td>staff<td>all</table></div>`
	change := r.changing(fmt.Sprintf(page, 1, ""))
	saved, text := r.record()
	change(fmt.Sprintf(page, 2, "<tr><td>Bob<td>guests"))
	assert.Contains(t, string(r.replay(saved, nil).Data), "Bob", text)
}

func TestATableWhosePagerPostsIsNotTiedToItsCountEither(t *testing.T) {
	r := newTrial(t, "", func(p Prompt) any {
		if p.N == 0 {
			return Plan(Retrieve(Call("read_table", "target", sitetest.Refs(p.Page(), "table")[0], "next", `button "Next"`)))
		}
		return Pass("Read.", "Zoe")
	})
	const page = `<h2>Users</h2><div><p>There are %d users.</p><table><tr><th>Name<th>Group<tr><td>%s<td>staff</table>%s</div>
<h2>Groups</h2><div><p>Each has its own rights.</p><table><tr><th>Group<th>Rights<tr><td>staff<td>all</table></div>`
	const pager = `<form method=post action=/more><button>Next</button></form>`
	r.site.HandleFunc("POST /more", func(w http.ResponseWriter, _ *http.Request) { sitetest.Write(w, fmt.Sprintf(page, 2, "Zoe", "")) })
	change := r.changing(fmt.Sprintf(page, 2, "Ann", pager))
	saved, text := r.record()
	change(fmt.Sprintf(page, 1, "Bob", ""))
	assert.Contains(t, string(r.replay(saved, nil).Data), "Bob", text)
}
