package recipe_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/planner/recipe"
)

const sample = `version: 1
goal: Set the code
vars:
  code: 007
steps:
  - tool: browser_type
    target: {role: textbox, name: Code}
    args: {text: '{{code}}', submit: true}
  - tool: browser_select_option
    target: {role: combobox, name: Year}
    args: {values: [2026]}
checks: [Saved]
`

func TestTextStaysAsItWasTyped(t *testing.T) {
	r, err := recipe.Parse([]byte(sample))
	require.NoError(t, err)
	assert.Equal(t, "007", r.Vars["code"])
	assert.Equal(t, []any{"2026"}, r.Steps[1].Args["values"])
	text, err := r.YAML()
	require.NoError(t, err)
	again, err := recipe.Parse(text)
	require.NoError(t, err)
	assert.Equal(t, r, again)
}

func TestAMistakeIsReportedWithItsLine(t *testing.T) {
	for want, change := range map[string][2]string{
		`line 1: the version is "4"`:            {"version: 1", "version: 4"},
		`line 7: "targt" is no key here`:        {"target: {role: textbox", "targt: {role: textbox"},
		`line 6: step 1: there is no tool`:      {"browser_type", "browser_tpye"},
		`line 6: step 1: wrong arguments`:       {"text: '{{code}}', ", ""},
		`line 10: step 2: its target needs a`:   {"role: combobox, ", ""},
		`line 8: {{cod}} is not among its vars`: {"{{code}}", "{{cod}}"},
		`line 8: put text that starts with {{`:  {"'{{code}}'", "{{code}}"},
		`line 12: a list must be here`:          {"[Saved]", "Saved"},
		`line 1: it has no checks`:              {"checks: [Saved]", ""},
		`line 4: indent with plain spaces`:      {"  code", "\tcode"},
		`line 12: "goal" is given twice`:        {"checks", "goal: x\nchecks"},
	} {
		_, err := recipe.Parse([]byte(strings.Replace(sample, change[0], change[1], 1)))
		assert.ErrorContains(t, err, want)
	}
}
