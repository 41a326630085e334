package recipe_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/graphrun/graphrun/planner/recipe"
)

func TestAMistakeInAProgramIsFoundBeforeItRunsAndGivenItsLine(t *testing.T) {
	const start = "version: 2\ngoal: Go\nsecrets: [KEY]\nsteps:\n  - {tool: read_list, as: rows, args: {fields: [{name: title, example: A}]}}\n"
	for step, want := range map[string]string{
		`{check: {expr: len(rows) >}}`:                          "line 6",
		`{check: {expr: len(row) > 0}}`:                         "row",
		`{check: {expr: KEY == "a"}}`:                           "secret",
		`{for_each: rows, check: {expr: item.titel == "a"}}`:    "titel",
		`{tool: browser_navigate, args: {url: '{{item.url}}'}}`: "item",
		strings.Repeat(`{for_each: rows, steps: [`, 5) + `{check: {text: A}}` + strings.Repeat(`]}`, 5): "4 deep",
		`{tool: browser_click, target: button "A", otherwise: failed}`:                                  "only a check",
		`{check: {text: A}, otherwise: passed}`:                                                         "otherwise",
		`{for_each: rows, steps: [{check: {text: A}}], else: [{tool: a}]}`:                              "needs a when",
	} {
		_, err := recipe.Parse([]byte(start + "  - " + step))
		assert.ErrorContains(t, err, "line 6", step)
		assert.ErrorContains(t, err, want, step)
	}
}
