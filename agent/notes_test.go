package agent_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/graphrun/graphrun/internal/testkit/modeltest"
)

func TestNotesLastUntilTheyAreReplacedAndFoldingKeepsACallThatDidNothing(t *testing.T) {
	r := newTrial(t, `<button>Add</button><button onclick="this.nextSibling.textContent++">Count</button><p>0</p>`, func(p Prompt) any {
		plan := Plan(Act(Click(p.Ref(`button "Count"`))))
		switch p.N {
		case 0:
			plan = Plan(Act(Click(p.Ref(`button "Add"`))))
			plan["notes"] = "The code is K-9."
		case 3:
			plan["notes"] = "Nearly there."
		case 5:
			return GiveUp("failed", "Enough.")
		}
		return plan
	})
	r.run()
	for n, prompt := range r.model.Prompts("plan")[1:] {
		assert.Contains(t, prompt.User, fmt.Sprint("Your notes:\n", map[bool]string{true: "The code is K-9.", false: "Nearly there."}[n < 3]))
	}
	assert.Contains(t, r.lastPlan(), `plan 1, action "Act": done; browser_click button "Add" → nothing changed`)
}
