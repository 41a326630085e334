package recipe_test

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/planner/recipe"
)

const addTicket = `version: 3
goal: Add the ticket {{title}}
url: https://example.org/new
vars: {title: '', kind: Bug, idle: x}
secrets: [KEY]
steps:
  - {tool: browser_type, target: label "Title", args: {text: '{{kind}}: {{title}} {{KEY}}'}}
  - {tool: browser_click, target: button "Add", did: {sends: [POST /new]}}
  - {tool: read_text, args: {target: label "Number"}, as: id}
`

// withSteps returns a recipe whose first step is at line 5.
func withSteps(steps string) string {
	return "version: 3\ngoal: Copy\nchecks: [Done]\nsteps:\n" + steps + "\n"
}

func parseAmong(files map[string]string, text string) (*recipe.Recipe, error) {
	read := func(path string) ([]byte, error) {
		if text, exists := files[path]; exists {
			return []byte(text), nil
		}
		return nil, fs.ErrNotExist
	}
	return recipe.Reader{ReadFile: read, FindsSlips: true}.Parse("main.yaml", []byte(text))
}

func TestAMistakeInAUseIsReportedAtItsLine(t *testing.T) {
	files := map[string]string{
		"add.yaml":     addTicket,
		"parts/a.yaml": withSteps("- use: ../main.yaml"),
		"broken.yaml":  withSteps("- {tool: browser_clik}"),
		"loops.yaml":   withSteps("- {for_each: '[1]', steps: [{for_each: '[1]', steps: [{for_each: '[1]', check: {text: a}}]}]}"),
		"wide.yaml":    withSteps(strings.Repeat("- use: long.yaml\n", 30)),
		"long.yaml":    withSteps(strings.Repeat("- check: {text: a}\n", 40)),
	}
	for n := range 6 {
		files[fmt.Sprint(n, ".yaml")] = withSteps(fmt.Sprintf("- use: %d.yaml", n+1))
	}
	for steps, want := range map[string]string{
		"- use: add.yaml": `line 5: step 1: add.yaml has no value of its own for "title"`,
		"- use: add.yaml\n  with:\n    title: a\n    knd: b":                      `line 8: step 1: add.yaml has no variable "knd"; did you mean kind?`,
		"- use: add.yaml\n  with: {title: a, idle: b}":                            `line 6: step 1: no step of add.yaml uses "idle"`,
		"- use: add.yaml\n  with: {title: '{{nobody}}'}":                          `line 6: {{nobody}} is not among its vars`,
		"- use: add.yaml\n  with: {title: '{{item.Name}}'}":                       `line 6: step 1:`,
		"- use: add.yaml\n  args: {title: a}":                                     `line 5: step 1: the variables of a recipe that is used go under with`,
		"- check: {text: a}\n  with: {title: a}":                                  `line 6: step 1: only a step with use can have with`,
		"- use: gone.yaml":                                                        `line 5: there is no file gone.yaml`,
		"- use: main.yaml":                                                        `line 5: these recipes go round in a circle: main.yaml, then main.yaml`,
		"- use: parts/a.yaml":                                                     `parts/a.yaml, line 5: these recipes go round in a circle`,
		"- use: broken.yaml":                                                      `broken.yaml, line 5: step 1: there is no tool "browser_clik"`,
		"- use: 0.yaml":                                                           `3.yaml, line 5: recipes can stand 5 files deep at most`,
		"- use: wide.yaml\n- use: wide.yaml":                                      `line 6: step 2: the recipes that are used have over 2000 steps`,
		"- for_each: '[1]'\n  steps:\n  - for_each: '[1]'\n    use: loops.yaml":   `loops can stand 4 deep at most`,
		"- use: add.yaml\n  with: {title: a}\n- check: {expr: id == '1'}":         `line 7: step 2:`,
		"- use: add.yaml\n  with: {title: a}\n- check: {text: '{{title}} is in'}": `line 7: {{title}} is not among`,
		"- {for_each: 'today in [1]', check: {text: a}}":                          `line 5: step 1: the name "today" is taken`,
	} {
		_, err := parseAmong(files, withSteps(steps))
		assert.ErrorContains(t, err, want, steps)
	}
}

func TestARecipeThatUsesAnotherIsSummedUpAndWrittenAsItWas(t *testing.T) {
	text := withSteps("- for_each: 'n in [1, 2]'\n  use: add.yaml\n  with: {title: 'Order {{n}}'}\n- {use: add.yaml, with: {title: 7}, as: last}") + "answer: '{{last_id}}'"
	r, err := parseAmong(map[string]string{"add.yaml": addTicket}, text)
	require.NoError(t, err)
	assert.Equal(t, []string{"KEY"}, r.Secrets, "a replay asks for it before the first call")
	assert.Contains(t, strings.Join(r.Summary(), "\n"), "POST /new (step 2, in add.yaml, from step 1, for each of n in [1, 2])")

	written, err := r.YAML()
	require.NoError(t, err)
	assert.NotContains(t, string(written), "browser_type")
	again, err := r.Reread(written)
	require.NoError(t, err)
	assert.Equal(t, r.Steps, again.Steps)

	_, err = recipe.Parse([]byte(text))
	assert.ErrorContains(t, err, "this recipe must be one file")
}
