package executor_test

import (
	"maps"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/internal/testkit/sitetest"
)

const issuesTable = `<form><div class=scroll><table class=list><thead><tr><th>Subject<th>State<tbody>
	<tr><td>Printer<td>New<tr><td>Lamp<td>Open</table></div></form>`

// trackerPage has boxes that only their ids tell apart, and a search form far above the list.
func trackerPage(heading, content string) string {
	menu := sitetest.Repeat(30, func(int) string { return `<a href=/x>Menu</a> ` })
	return `<div><div id=top><div><form><input aria-label=Search></form></div>` + menu + `</div>
		<div id=main><div id=content><h2>` + heading + `</h2><form><label>Filter <input></label></form>` + content + `</div></div></div>`
}

func TestASavedListIsEmptyOnADayWithNoTableOnlyIfThePageSaysSo(t *testing.T) {
	const none = `<p>No data to display</p>`
	const later = `<script>setTimeout(() => $('p').outerHTML = '<form><div class=scroll><table class=list><tr><th>Subject<th>State<tr><td>Desk<td>New</table></div></form>', 2500)</script>`
	for name, c := range map[string]struct {
		html, failure string
		rows          int
		onlyTable     bool
	}{
		"a message":           {html: trackerPage("Issues", none)},
		"a table of filters":  {html: trackerPage("Issues", `<form><table><tr><td>State<td>open<tr><td>Owner<td>me</table></form>`+none), onlyTable: true},
		"only that table":     {html: trackerPage("Issues", `<form><table><tr><td>State<td>open<tr><td>Owner<td>me</table></form>`), failure: "list", onlyTable: true},
		"no word":             {html: trackerPage("Issues", ""), failure: "does not say that it is empty"},
		"an objection":        {html: trackerPage("Issues", `<p class=error style="color: red">Bad filter</p>`+none), failure: "Bad filter"},
		"a failed load":       {html: trackerPage("Issues", none+`<script>fetch('/missing')</script>`), failure: "HTTP 404"},
		"a refusal":           {html: trackerPage("Issues", `<p>You have no permission</p>`), failure: "no permission"},
		"a sign-in":           {html: trackerPage("Issues", none+`<input type=password>`), failure: "does not have the list"},
		"a table that's late": {html: trackerPage("Issues", none+later), rows: 1, onlyTable: true},
		"another's page":      {html: trackerPage("Risks", none), failure: "no longer on the page", onlyTable: true},
		"a table that moved":  {html: trackerPage("Issues", none+`<h2>All</h2>`+issuesTable), failure: "no longer on the page", onlyTable: true},
	} {
		t.Run(name, func(t *testing.T) {
			s := open(t, trackerPage("Issues", issuesTable), "/later", c.html)
			saved := map[string]args{"read_table": {"target": args{"role": "table", "section": "Issues"}}}
			maps.Copy(saved["read_table"], s.must(call("read_table", saved["read_table"])).Lasting)
			if !c.onlyTable {
				list, err := s.readList(nil, "Subject", "Printer", "State", "New")
				require.NoError(t, err)
				saved["read_list"] = list.Lasting
			}
			for tool, lasting := range saved {
				outcome, err := s.visit("/later").Do(t.Context(), call(tool, lasting), nil)
				if c.failure != "" {
					assert.ErrorContains(t, err, c.failure, tool)
				} else if assert.NoError(t, err, tool) {
					assert.Len(t, s.rows(outcome), c.rows, tool)
					assert.Equal(t, []string{"Subject", "State"}, outcome.Columns[:2], tool)
				}
			}
		})
	}
}

func TestOfTwoTablesTheOneThatIsLeftOutIsEmptyAndTheOtherIsNot(t *testing.T) {
	page := func(open, closed string) string {
		return `<main><section><h2>Open</h2>` + open + `</section><section><h2>Closed</h2>` + closed + `</section></main>`
	}
	s := open(t, page(issuesTable, issuesTable), "/empty", page("<p>No issues</p>", issuesTable), "/broken", page("", "<p>No issues</p>"))
	saved := args{"target": args{"role": "table", "section": "Open"}}
	maps.Copy(saved, s.must(call("read_table", saved)).Lasting)

	assert.JSONEq(t, "[]", string(s.visit("/empty").must(call("read_table", saved)).Data))
	_, err := s.visit("/broken").Do(t.Context(), call("read_table", saved), nil)
	assert.ErrorContains(t, err, "does not say that it is empty")
}

func TestATableThatIsKnownByTheWordsAroundItIsEmptyOnlyWhereThoseStand(t *testing.T) {
	page := func(who, content string) string {
		return `<main><div class=card><b>` + who + `</b><div>` + content + `</div></div></main>`
	}
	s := open(t, page("Ann", issuesTable), "/ann", page("Ann", "<p>No issues</p>"), "/other", page("Ann Lee", "<p>No issues</p>"))
	saved := s.must(call("read_table", nil)).Lasting
	saved["target"] = args{"role": "table", "context": []string{"Ann"}}

	assert.JSONEq(t, "[]", string(s.visit("/ann").must(call("read_table", saved)).Data))
	_, err := s.visit("/other").Do(t.Context(), call("read_table", saved), nil)
	assert.ErrorContains(t, err, "no longer on the page")
}
