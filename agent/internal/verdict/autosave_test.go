package verdict

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/recording"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

// filling returns a passed run with one entry, which fills in these fields.
func filling(names ...string) nodes.State {
	var calls []nodes.CallRecord
	for _, name := range names {
		calls = append(calls, nodes.CallRecord{Interaction: executor.Filled, Targets: []executor.Identity{{Role: "textbox", Name: name}}})
	}
	return nodes.State{Status: planner.Passed, Ledger: []nodes.Entry{{Calls: calls}}}
}

func TestASupersededAutosaveIsExcusedOnlyIfTheReplayFilledInItsFieldAsOften(t *testing.T) {
	run := filling("Amount", "Amount", "Note")
	run.Ledger[0].Calls = append(run.Ledger[0].Calls, nodes.CallRecord{Interaction: executor.Pressed})
	sent(&run,
		executor.Change{Ending: executor.Accepted, Key: executor.ChangeKey{ID: "auto", Entry: 1}},
		executor.Change{Ending: executor.Accepted, Key: executor.ChangeKey{ID: "pressed", Entry: 1, Call: 3}},
	)
	assert.Equal(t, map[string]bool{"auto": true}, Autosaves(run))

	outcome := recording.Outcome{Made: []recording.Change{{ID: "pressed"}}, Superseded: []recording.Change{{ID: "auto", Operation: "PUT /order"}}}
	verdict, reason := Reach(Facts{Run: run, Replay: filling("Amount", "Amount", "Note"), Outcome: outcome})
	assert.Equal(t, Proven, verdict, reason)
	verdict, reason = Reach(Facts{Run: run, Replay: filling("Amount", "Note"), Outcome: outcome})
	assert.Equal(t, Disproven, verdict)
	assert.Equal(t, "It did not send PUT /order, which the run did.", reason)
}
