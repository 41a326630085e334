package recipe_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/graphrun/graphrun/planner/recipe"
)

func TestAOnceThatCannotWorkIsAMistakeAtItsLine(t *testing.T) {
	const start = "version: 3\ngoal: Copy\nsteps:\n- {tool: read_table, args: {target: table}, as: orders}\n"
	const press = `tool: browser_click, target: {role: button, name: Copy}}` + "\n"
	for steps, want := range map[string]string{
		`- {for_each: orders, once: item.Number, ` + press:   "",
		`- {for_each: o in orders, once: o.Number, ` + press: "",
		`- {once: item.Number, ` + press:                     "line 5: .*belongs beside a for_each",
		`- {for_each: orders, once: today, ` + press:         "line 5: .*the same for every item",
		`- {for_each: orders, once: order.Number, ` + press:  "line 5: .*once: ",
	} {
		_, err := recipe.Parse([]byte(start + steps))
		if want == "" {
			assert.NoError(t, err, steps)
		} else {
			assert.Regexp(t, want, err, steps)
		}
	}
}
