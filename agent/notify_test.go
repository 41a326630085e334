package agent_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/agent"
	. "github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/planner"
	"github.com/graphrun/graphrun/planner/recipe"
)

const orderTable = `<table><tr><th>Number<th>Buyer<tr><td>7<td>Ann<tr><td>8<td>Bob</table>`

func notifyingRecipe(t *testing.T, address, notify, moreSteps string) *recipe.Recipe {
	parsed, err := recipe.Parse([]byte("version: 3\ngoal: Watch the orders\nurl: " + address + "\nnotify: " + notify +
		"\nsteps:\n" + moreSteps + "- {tool: read_table, args: {target: table}, as: orders}"))
	require.NoError(t, err)
	return parsed
}

func TestAResultSaysWhetherItsRecipesNotifyWasTrue(t *testing.T) {
	r := newTrial(t, orderTable, nil)
	for notify, want := range map[string]bool{`len(diff([], orders, "Number").added) == 2`: true, `len(orders) > 2`: false} {
		result := r.replay(notifyingRecipe(t, r.goal.URL, notify, ""), nil)
		require.Equal(t, planner.Passed, result.Status, result.Reason)
		assert.Equal(t, want, result.Notify, notify)

		stored, err := agent.Load(t.Context(), r.config, result.RunID)
		require.NoError(t, err)
		assert.Equal(t, want, stored.Notify, notify)
	}
}

func TestAProofDisprovesANotifyThatCannotBeDecided(t *testing.T) {
	r := newTrial(t, orderTable, nil)
	r.goal.Recipe, r.goal.Recording = notifyingRecipe(t, r.goal.URL, "true", ""), true
	runID := r.pass().RunID
	for notify, want := range map[string]agent.Verdict{
		`len(diff([], orders, "Number").added) > 0`: agent.Proven,
		`len(diff([], orders, "Id").added) > 0`:     agent.Disproven,
		`len(orders)`:                               agent.Disproven,
	} {
		proof, err := agent.Prove(t.Context(), r.config, runID, notifyingRecipe(t, r.goal.URL, notify, ""))
		require.NoError(t, err)
		assert.Equal(t, want, proof.Verdict, "%s: %s", notify, proof.Reason)
		if want == agent.Disproven {
			assert.Contains(t, proof.Reason, "its notify cannot be decided")
		}
	}
}

func TestARunThatAModelFinishedWithoutTheDataNotifies(t *testing.T) {
	r := newTrial(t, orderTable+"<p>Two orders today", func(Prompt) any { return Pass("Two.", "Two orders today") })
	r.goal.Recipe = notifyingRecipe(t, r.goal.URL, "len(orders) > 5", "- check: {expr: 1 > 2}\n")
	assert.True(t, r.pass().Notify)
}
