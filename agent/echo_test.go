package agent_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/planner"
	"github.com/graphrun/graphrun/planner/recipe"
)

// addForm sends a name, which the site answers with 200, and then runs a script.
func addForm(script string) string {
	return fmt.Sprintf(`<input aria-label=Name id=n><button onclick="const who = n.value; did(who).then(() => { %s })">Add</button>
		<div id=out></div><ul id=team><li>Ann (admin)</ul>`, script)
}

func TestACheckForATypedValueIsNotMetByASentenceThatOnlyRepeatsIt(t *testing.T) {
	saved, err := recipe.Parse([]byte(`{version: 1, goal: Add Bob, checks: [Bob], steps: [
		{tool: browser_type, target: {role: textbox, name: Name}, args: {text: Bob}},
		{tool: browser_click, target: {role: button, name: Add}}]}`))
	require.NoError(t, err)
	r := newTrial(t, "", nil)
	change := r.changing("")
	saved.URL = r.goal.URL
	for script, wantInReason := range map[string]string{
		`out.textContent = 'Could not add ' + who`:                      `"Could not add Bob"`,
		`out.textContent = who + ' gibt es schon'; out.role = 'alert'`:  `"Bob gibt es schon"`,
		`out.textContent = 'Added ' + who; n.value = ''`:                "",
		`out.textContent = 'Added ' + who; out.style.color = 'green'`:   "",
		`out.textContent = who`:                                         "",
		`team.innerHTML += '<li>' + who + ' (member)'`:                  "",
		`out.innerHTML = '<h2>About ' + who + '</h2>'`:                  "",
		`out.textContent = 'Added ' + who; team.innerHTML += '<li>Bob'`: "",
	} {
		change(addForm(script))
		result := r.replay(saved, nil)
		assert.Equal(t, wantInReason == "", result.Status == planner.Passed, script+result.Reason)
		assert.Contains(t, result.Reason, wantInReason, script)
	}
}

func TestARecipeChecksForTheWholeMessageWhereTheModelQuotedOnlyWhatItHadTyped(t *testing.T) {
	r := newTrial(t, "", insisting("Bob", Type(`label "Name"`, "Bob"), Click("button")))
	r.goal.Text, r.goal.Vars = "Add {{who}}", map[string]string{"who": "Bob"}
	change := r.changing(addForm(`out.textContent = 'Added ' + who`))
	saved, text := r.record()
	result := r.replay(saved, map[string]string{"who": "Cy"})
	assert.Equal(t, planner.Passed, result.Status, result.Reason+text)

	change(addForm(`out.textContent = 'Could not add ' + who; n.value = ''`))
	assert.Equal(t, planner.Failed, r.replay(saved, map[string]string{"who": "Di"}).Status, text)
}
