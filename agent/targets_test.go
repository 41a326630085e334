package agent_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/agent"
	. "github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

// drawn fills a row's format with each record's fields, which are divided by "|".
func drawn(around, row string, records ...string) string {
	var rows strings.Builder
	for _, record := range records {
		var fields []any
		for field := range strings.SplitSeq(record, "|") {
			fields = append(fields, field)
		}
		fmt.Fprintf(&rows, row, fields...)
	}
	return fmt.Sprintf(around, rows.String())
}

func TestASavedTargetFindsItsRecordTomorrowOrNothing(t *testing.T) {
	const (
		script = `<p role=status id=out></p><script>const done = (what) => { did(what); out.textContent = 'All done' }</script>`
		table  = `<table><tr><th>Name<th>Detail<th>%s</table>`
		plain  = `<tr><td>%[1]s<td>%[2]s<td><button onclick="done('%[1]s')">Go</button>`
		chip   = `<span style="border: 1px solid; padding: 4px; display: inline-block">%[1]s <button onclick="done('%[2]s%[1]s')">×</button></span> `
		fonts  = `<button onclick="done('%[1]s')" style="font-family: %[1]s">Ab</button>`
		choice = `<select onchange="done('%[1]s ' + value)"><option>All<option>%[2]s<option>%[3]s</select>`
	)
	votes := func(records ...string) string {
		return drawn("<ul>%s</ul>", `<li><b style="display: block">%[2]s</b><div>%[1]s</div><button onclick="parentNode.firstChild.textContent++; done('%[1]s')">Go</button>`, records...)
	}
	likes := func(records ...string) string {
		return drawn("<div>%s</div>", `<div><h3>%[1]s</h3><button onclick="textContent = 'Like (' + (%[2]s + 1) + ')'; done('%[1]s')">Like (%[2]s)</button></div>`, records...)
	}
	states := func(records ...string) string {
		return drawn(table, `<tr><td>%[1]s<td>%[2]s<td><button onclick="parentNode.previousSibling.textContent = 'Paused'; done('%[1]s')">Go</button>`, records...)
	}
	cards := func(names ...string) string {
		return drawn("<h1>Team</h1><div>%s</div>", `<div><p>%[1]s</p><button onclick="done('%[1]s')">Go</button></div>`, names...)
	}
	tagged := func(name string, tags ...string) string {
		return "<tr><td>" + name + "<td>" + drawn("%s", strings.ReplaceAll(chip, "%[2]s", name+" "), tags...) + "<td>"
	}
	chips := func(tags ...string) string {
		return drawn("<div>%s</div>", strings.ReplaceAll(chip, "%[2]s", ""), tags...)
	}

	for name, c := range map[string]struct {
		element, picks string
		place          int // of the element among those like it
		// Tomorrow's page has the record, and the other one lacks it.
		today, tomorrow, other string
		did                    string
	}{
		"a count that the click raises": {
			element: `button "Go"`, did: "Tea", today: votes("Tea|3", "Jam|9"), tomorrow: votes("Jam|3", "Tea|4"), other: votes("Jam|3"),
		},
		"a count in the button": {
			element: `button "Like (3)"`, did: "Tea", today: likes("Tea|3", "Jam|9"), tomorrow: likes("Jam|3", "Tea|4"), other: likes("Jam|3"),
		},
		"a status that the click changes": {
			element: `button "Go"`, did: "Ann", today: states("Ann|Active", "Bob|Active"), tomorrow: states("Bob|Active", "Ann|Paused"), other: states("Bob|Active"),
		},
		"an age, a date and a price in the only row": {
			element: `button "Go"`, did: "Tea", today: drawn(table, plain, "Tea|2 days ago · 2027-03-05 · $3.10"),
			tomorrow: drawn(table, plain, "Jam|now", "Tea|3 days ago · 2027-03-06 · $4.00"), other: drawn(table, plain, "Jam|2 days ago · 2027-03-05 · $3.10"),
		},
		"the only card": {element: `button "Go"`, did: "Ann", today: cards("Ann"), tomorrow: cards("Bob", "Ann"), other: cards("Bob")},
		"three buttons of one name": {
			element: `button "Ab"`, place: 1, did: "cursive", today: drawn("<div>Font %s</div>", fonts, "serif", "cursive", "monospace"),
			tomorrow: drawn("<p>New</p><div>Font %s</div>", fonts, "serif", "cursive", "monospace"), other: drawn("<div>Font %s</div>", fonts, "serif", "monospace"),
		},
		"selects with no names": {
			element: `combobox`, place: 1, picks: "Red", did: "colour Red", today: drawn("<div>%s</div>", choice, "size|S|M", "colour|Blue|Red"),
			tomorrow: drawn("<div>%s</div>", choice, "colour|Blue|Red", "cloth|Silk|Wool", "size|S|M"), other: drawn("<div>%s</div>", choice, "size|S|M", "wine|White|Red"),
		},
		"chips": {element: `button "×"`, place: 1, did: "docs", today: chips("bug", "docs"), tomorrow: chips("docs", "ui", "bug"), other: chips("ui")},
		"chips in rows": {
			element: `button "×"`, place: 1, did: "Ann docs", today: fmt.Sprintf(table, tagged("Ann", "bug", "docs")+tagged("Bob", "ui")),
			tomorrow: fmt.Sprintf(table, tagged("Bob", "docs", "ui")+tagged("Ann", "docs")), other: fmt.Sprintf(table, tagged("Bob", "bug", "docs")+tagged("Ann", "ui")),
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newTrial(t, "", func(p Prompt) any {
				ref := sitetest.Refs(p.Page(), c.element)[c.place]
				if c.picks != "" {
					return Pass("Done.", "All done", Act(Call("browser_select_option", "target", ref, "values", []string{c.picks})))
				}
				return Pass("Done.", "All done", Act(Click(ref)))
			})
			r.config.Approval.Mode = nodes.Auto
			change := r.changing(c.today + script)
			saved, text := r.record()

			change(c.tomorrow + script)
			result := r.replay(saved, nil)
			require.Equal(t, planner.Passed, result.Status, "%s\n%s", result.Reason, text)
			for _, call := range result.History[0].Calls {
				assert.Empty(t, call.Sightings, "a replay writes no targets")
			}
			change(c.other + script)
			assert.Equal(t, planner.Failed, r.replay(saved, nil).Status, text)
			assert.Equal(t, []string{c.did, c.did}, r.site.Did(), text)
		})
	}
}

func TestAChipIsChosenByVariablesAndItsTargetOutlivesAnUpdate(t *testing.T) {
	r := newTrial(t, "", func(p Prompt) any { return Pass("Done.", "All done", Act(Click(p.Ref(`button "×"`, "Ann")))) })
	const chip = `<span style="display: inline-block">%[2]s <button onclick="did('%[1]s %[2]s'); out.textContent = 'All done'">×</button></span> `
	r.changing("<table><tr><th>Name<th>Tags<tr><td>Ann<td>" + drawn("%s", chip, "Ann|bug") + "<tr><td>Bob<td>" + drawn("%s", chip, "Bob|bug", "Bob|docs") + "</table><p id=out>")
	r.config.Approval.Mode = nodes.Auto
	r.goal.Text, r.goal.Vars = "Take {{tag}} from {{who}}", map[string]string{"tag": "bug", "who": "Ann"}
	saved, text := r.record()

	result := r.replay(saved, map[string]string{"tag": "docs", "who": "Bob"})
	require.Equal(t, planner.Passed, result.Status, "%s\n%s", result.Reason, text)
	assert.Equal(t, []string{"Ann bug", "Bob docs"}, r.site.Did())

	stored, err := agent.Load(t.Context(), r.config, result.RunID)
	require.NoError(t, err)
	updated, _, err := agent.Record(stored)
	require.NoError(t, err)
	assert.Equal(t, saved.Steps[0].Target, updated.Steps[0].Target)
}
