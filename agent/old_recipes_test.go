package agent_test

import (
	"io"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner/recipe"
)

const notePage = `<label>Note <input id=note></label>
	<button onclick="fetch('/keep', {method: 'POST', body: note.value}).then(() => said.textContent = 'Kept {{a.b}} for Ann Lee')">Keep {{it is}}</button>
	<p id=said></p><dl><dt>Seats</dt><dd>5</dd><dt>Desks</dt><dd>7</dd></dl>`

// keptNotes returns what the page of notes sends.
func (r *trial) keptNotes() <-chan string {
	notes := make(chan string, 2)
	r.site.HandleFunc("/keep", func(_ http.ResponseWriter, request *http.Request) {
		note, _ := io.ReadAll(request.Body)
		notes <- string(note)
	})
	r.config.Planner.Model, r.config.Approval.Mode = nil, nodes.Auto
	return notes
}

func TestARecipeOfVersionOneHasNoExpressionsAndOnlyTitlesForItsReads(t *testing.T) {
	r := newTrial(t, notePage, nil)
	notes := r.keptNotes()
	r.goal.Vars = map[string]string{"middle-name": ""}
	r.goal.Recipe = parse(t, `
version: 1
goal: Keep a note
vars: {first name: Ann, middle-name: Jo, item: tea}
steps:
  - {tool: browser_type, target: {role: textbox, name: Note}, args: {text: '{{first name}} {{item}} {{ item }} {{1 + 1}} {{!item}} {{read:1}}'}}
  - {tool: browser_click, target: {role: button, name: 'Keep {{it is}}'}}
  - {tool: read_text, args: {target: label "Seats"}, as: 'For {{first name}}'}
  - {tool: read_text, args: {target: label "Desks"}, as: item}
checks: ['Kept {{a.b}} for {{first name}} {{middle-name}} Lee']
`)
	result := r.pass()
	assert.Equal(t, "Ann tea {{ item }} {{1 + 1}} {{!item}} {{read:1}}", <-notes)
	assert.Contains(t, result.Answer, "- For Ann: 5\n- item: 7")
	assert.JSONEq(t, `["5", "7"]`, string(result.Data))
}

func TestARecipeOfVersionOneThatAGoProgramBuiltIsConvertedToo(t *testing.T) {
	r := newTrial(t, notePage, nil)
	notes := r.keptNotes()
	r.config.Browser.Secrets = executor.Secrets{{Name: "KEY", Value: "s3cret"}}
	r.goal.Recipe = &recipe.Recipe{Version: 1, Goal: "Keep a note", Checks: []string{"Kept"}, Steps: []recipe.Step{
		{Tool: "browser_type", Args: map[string]any{"target": `textbox "Note"`, "text": "{{KEY}} {{today}} {{unknown}}"}},
		{Tool: "browser_click", Target: &executor.Identity{Role: "button", Name: "Keep {{it is}}"}},
	}}
	stored, err := agent.Load(t.Context(), r.config, r.pass().RunID)
	require.NoError(t, err)
	assert.Equal(t, "s3cret {{today}} {{unknown}}", <-notes)
	assert.Equal(t, recipe.FormatVersion, stored.Goal.Recipe.Version)
}
