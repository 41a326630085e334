package recipe_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/planner/recipe"
)

func parse(t *testing.T, text string) *recipe.Recipe {
	t.Helper()
	r, err := recipe.Parse([]byte(text))
	require.NoError(t, err)
	return r
}

func TestAnOlderRecipeIsReadAsItsEqualOfToday(t *testing.T) {
	const start = "\ngoal: Go\nvars: {who: Ann, first name: Bo}\nsecrets: [KEY]\n"
	for name, c := range map[string]struct{ version, old, today string }{
		"braces that were text stay text": {
			"1", `steps: [{tool: browser_type, target: {role: textbox, name: '{{a.b}}'}, args: {text: '{{ who }} {{1 + 1}} {{!who}} {{who}}'}}]` + "\nchecks: ['{{x y}} saved']",
			`steps: [{tool: browser_type, target: {role: textbox, name: '{{!a.b}}'}, args: {text: '{{! who }} {{!1 + 1}} {{!!who}} {{who}}'}}]` + "\nchecks: ['{{!x y}} saved']",
		},
		"variables, secrets and wildcards keep their meaning": {
			"1", `checks: ['{{who}} {{first name}} {{KEY}} {{!KEY}} {{#}} {{!*}}']`, `checks: ['{{who}} {{first name}} {{KEY}} {{!KEY}} {{#}} {{!*}}']`,
		},
		"as was a title": {
			"1", `steps: [{tool: read_text, target: label "A", as: who}, {retrieve: Prices, as: today}]` + "\ndata: ['{{read:1}}', '{{a b}}']",
			`steps: [{tool: read_text, target: label "A", description: who}, {retrieve: Prices}]` + "\ndata: ['{{read:1}}', '{{!a b}}']",
		},
		"version 1 with a loop is meant as version 2": {
			"1", `steps: [{tool: read_table, target: table, as: rows}, {for_each: rows, check: {text: '{{item.a}}'}}]`,
			`steps: [{tool: read_table, target: table, as: rows}, {for_each: rows, check: {text: '{{item.a}}'}}]`,
		},
		"several reads were joined": {
			"2", `steps: [{tool: read_text, target: label "A", as: a}, {tool: read_text, target: label "B", as: b}]`,
			`steps: [{tool: read_text, target: label "A", as: a}, {tool: read_text, target: label "B", as: b}]` + "\ndata: '{{read:all}}'",
		},
	} {
		t.Run(name, func(t *testing.T) {
			upgraded := parse(t, "version: "+c.version+start+c.old)
			assert.Equal(t, parse(t, "version: 3"+start+c.today), upgraded)
			written, err := upgraded.YAML()
			require.NoError(t, err)
			assert.Equal(t, upgraded, parse(t, string(written)))
		})
	}
}

func TestUpgradingLeavesARecipeOfAGoProgramAsItIs(t *testing.T) {
	built := &recipe.Recipe{Goal: "Go", Steps: []recipe.Step{{Tool: "browser_type", Args: map[string]any{"text": "{{GIVEN}} {{other}}"}}}}
	assert.Equal(t, "{{GIVEN}} {{!other}}", built.Upgraded("GIVEN").Steps[0].Args["text"])
	assert.Equal(t, "{{GIVEN}} {{other}}", built.Steps[0].Args["text"])
	assert.Zero(t, built.Version)
}

func TestAStepThatSaysWhatItSendsOrGetsNeedsNoCheck(t *testing.T) {
	for did, isValid := range map[string]bool{`{sends: [POST /close]}`: true, `{file: true}`: true, `{message: Closed, alerts: [Beta]}`: false} {
		_, err := recipe.Parse([]byte(`{version: 3, goal: Go, steps: [{tool: browser_click, target: button "Go", did: ` + did + `}]}`))
		assert.Equal(t, isValid, err == nil, "%s: %v", did, err)
	}
}
