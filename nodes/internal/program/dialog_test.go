package program

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/nodes/internal/ledger"
	"github.com/graphrun/graphrun/planner"
)

func TestAnItemThatStoppedAtADialogIsDoneOnlyIfThatDialogIsConfirmed(t *testing.T) {
	press := func(inDialog bool, endings ...executor.Ending) ledger.CallRecord {
		call := ledger.CallRecord{Interaction: executor.Pressed, InDialog: inDialog}
		for _, ending := range endings {
			call.Changes = append(call.Changes, executor.Change{Ending: ending})
		}
		return call
	}
	confirm, cancel := press(true, executor.Accepted), press(true)
	type calls = []ledger.CallRecord
	for name, c := range map[string]struct {
		after calls
		want  bool
	}{
		"confirmed":                           {calls{confirm}, true},
		"filled in and confirmed":             {calls{{Interaction: executor.Filled, InDialog: true}, confirm}, true},
		"not answered yet":                    {nil, false},
		"refused":                             {calls{press(true, executor.Refused)}, false},
		"cancelled, and another is confirmed": {calls{cancel, press(false), confirm}, false},
		"left, and another is confirmed":      {calls{{From: "https://example.org/cards"}, confirm}, false},
		"a change outside the dialog":         {calls{press(false, executor.Accepted)}, false},
	} {
		entries := []ledger.Entry{{Frame: 2, Calls: calls{press(false)}}, {Calls: c.after}}
		stopped := ledger.Item{Status: planner.Failed, Memo: ledger.ItemMemo{Loop: 1, Key: "Ann", Frame: 2, AwaitsDialog: true}}
		done, isDone := ItemDoneByHand([]ledger.Item{stopped}, entries)
		assert.Equal(t, c.want, isDone, name)

		_, isDoneAgain := ItemDoneByHand([]ledger.Item{stopped, done}, entries)
		assert.False(t, isDoneAgain, name)
	}
}
