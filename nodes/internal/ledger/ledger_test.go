package ledger

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/planner"
)

func TestARestartUndoesWhatWasPreparedAndKeepsWhatWasSent(t *testing.T) {
	post := executor.Activity{Changes: []executor.Change{{Method: "POST", Ending: executor.Accepted}}}
	calls := map[string]CallRecord{
		"open":    {Reopenable: true},
		"type":    {Interaction: executor.Filled},
		"unfold":  {Interaction: executor.Pressed},
		"send":    {Interaction: executor.Pressed, Activity: post},
		"parked":  {Error: "it waits for a person"},
		"confirm": {Error: "it waits for a person", InDialog: true},
	}
	for made, want := range map[string]string{
		"type open type parked":      "- - undone -",
		"open type send type parked": "- - - undone -",
		"open unfold confirm":        "- undone -",
		"open send unfold confirm":   "- - undone -",
	} {
		var entry Entry
		for name := range strings.FieldsSeq(made) {
			entry.Calls = append(entry.Calls, calls[name])
		}
		var marks []string
		for _, call := range MarkUndone([]Entry{entry}, Restart{})[0].Calls {
			marks = append(marks, map[bool]string{true: "undone", false: "-"}[call.Undone])
		}
		assert.Equal(t, want, strings.Join(marks, " "), made)
	}
}

func TestThePagesOfAListAddUpAndKeepEqualRowsAtABreak(t *testing.T) {
	for _, test := range []struct{ address, page, want string }{
		{"/items?page=2", `[{"n":3}]`, `[{"n":1},{"n":2},{"n":3}]`},
		{"/items?page=2", `[{"n":2},{"n":3}]`, `[{"n":1},{"n":2},{"n":2},{"n":3}]`},
		{"/items", `[{"n":1},{"n":2},{"n":3}]`, `[{"n":1},{"n":2},{"n":3}]`},
		{"/items?page=2", `[{"n":1},{"n":3}]`, `[{"n":1},{"n":2},{"n":1},{"n":3}]`},
		{"/items?colour=red", `[{"n":3}]`, `[{"n":1},{"n":2}]`},
	} {
		all, _ := Gather(nil, Extracted{URL: "https://shop.test/items", Data: json.RawMessage(`[{"n":1},{"n":2}]`)}, nil)
		all, _ = Gather(all, Extracted{URL: "https://shop.test" + test.address, Data: json.RawMessage(test.page)}, nil)
		assert.JSONEq(t, test.want, string(all[0].Data), test)
	}
}

func TestARestartRepeatsAGuardAndKeepsAConfirmationThatWasSeen(t *testing.T) {
	saved, guard := executor.Condition{Text: "Saved"}, executor.Condition{Text: "Ann"}
	send := CallRecord{Interaction: executor.Pressed, Activity: executor.Activity{Changes: []executor.Change{{Ending: executor.Accepted}}}}
	entries := []Entry{{Calls: []CallRecord{send}}, {Type: planner.Check, Expect: saved}, {Type: planner.Check, Expect: guard}}
	marked := MarkUndone(entries, Restart{Confirmed: saved})
	assert.Equal(t, []bool{false, false, true}, []bool{marked[0].Undone, marked[1].Undone, marked[2].Undone})
}

func TestTheDigestHasTheFirstAndTheLastItemThatWorkedOfEachLoop(t *testing.T) {
	work := func(frame int) Entry { return Entry{Type: planner.Action, Frame: frame} }
	skip := func(frame int) Entry { return Entry{Type: planner.Group, Frame: frame, ConditionMet: new(false)} }
	entries := []Entry{work(0), skip(1), skip(2), work(2), work(3), work(4), work(4), skip(5), work(0), work(6), work(7), work(8)}
	assert.Equal(t, []int{0, 3, 5, 6, 8, 9, 11}, slices.Sorted(maps.Keys(maps.Collect(Digest(entries)))))
}
