package agent_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/graphrun/graphrun/internal/testkit/modeltest"
)

func TestAReplayTellsWhatItDidInPlainWordsAndKeepsTheNamesOfItsValues(t *testing.T) {
	r := newTrial(t, `<table><tr><th>Name<th>State<tr><td>Ann<td>old<tr><td>Bo<td>new</table>`+notePage, nil)
	notes := r.keptNotes()
	r.goal.Recipe = parse(t, `
version: 3
goal: Note the old ones
steps:
  - {tool: read_table, target: table, as: people}
  - {tool: read_text, target: label "Seats", description: Seats left}
  - for_each: people
    when: item.State == "old"
    steps:
      - {description: 'Note down {{item.Name}}', tool: browser_type, target: textbox "Note", args: {text: '{{item.Name}}'}}
      - {tool: browser_click, target: {role: button, name: 'Keep {{*}}'}}
      - check: {text: 'for {{item.Name}}'}
`)
	result := r.pass()
	assert.Equal(t, "Ann", <-notes)
	assert.Equal(t, "- people: 2 items\n- Seats left: 5\n- Went through people: 1 done, 1 skipped\n- The site accepted 1 change: POST /keep", result.Answer)
	assert.JSONEq(t, `{"people": [{"Name": "Ann", "State": "old"}, {"Name": "Bo", "State": "new"}], "Seats left": "5"}`, string(result.Data))
	var described []string
	for _, entry := range result.History {
		described = append(described, entry.Description)
	}
	assert.Subset(t, described, []string{"Read the table as people (step 1)", "Note down Ann (step 4)", `Check that the page shows "for Ann" (step 6)`})
}

func TestASavedTablePassesWithItsColumnsOnADayWithNoTable(t *testing.T) {
	r := newTrial(t, "", func(p Prompt) any {
		if p.N == 0 {
			return Plan(Retrieve(Call("read_table", "target", p.Ref("table"))))
		}
		return Pass("Here they are.", "Printer")
	})
	change := r.changing(`<main><h1>Issues</h1><table><tr><th>Subject<th>State<tr><td>Printer<td>New<tr><td>Lamp<td>Open</table></main>`)
	saved, text := r.record()

	change(`<main><h1>Issues</h1><p>No data to display</p></main>`)
	result := r.replay(saved, nil)
	require.EqualValues(t, "passed", result.Status, "%s\n%s", result.Reason, text)
	assert.JSONEq(t, "[]", string(result.Data))
	assert.Equal(t, []string{"Subject", "State"}, result.Extracted[0].Columns)
}
