package nodes

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/planner"
)

func TestARestartUndoesWhatWasPreparedAndKeepsWhatWasSent(t *testing.T) {
	post := executor.Activity{Changes: []executor.Change{{Method: "POST", Ending: executor.Accepted}}}
	calls := map[string]CallRecord{
		"open":    {Reopenable: true},
		"type":    {Deed: executor.Filled},
		"unfold":  {Deed: executor.Pressed},
		"send":    {Deed: executor.Pressed, Activity: post},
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
		for _, call := range markUndone([]Entry{entry}, Memo{})[0].Calls {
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
		var s State
		require.NoError(t, s.keep(Extracted{URL: "https://shop.test/items", Data: json.RawMessage(`[{"n":1},{"n":2}]`)}, nil))
		require.NoError(t, s.keep(Extracted{URL: "https://shop.test" + test.address, Data: json.RawMessage(test.page)}, nil))
		assert.JSONEq(t, test.want, string(s.Extracted[0].Data), test)
	}
}

func TestAReplyMustFitItsQuestion(t *testing.T) {
	for name, test := range map[string]struct {
		kind  QuestionKind
		reply Reply
		fits  bool
	}{
		"a yes to a call":    {Approve, Reply{Yes: true}, true},
		"a no to a call":     {Approve, Reply{}, true},
		"words to a call":    {Approve, Reply{Text: "maybe"}, false},
		"words to the model": {Tell, Reply{Text: "teal"}, true},
		"a yes to the model": {Tell, Reply{Yes: true}, false},
	} {
		s, err := State{Status: planner.NeedsHumanReview, Question: &Question{Kind: test.kind}}.Answered(test.reply)
		require.Equal(t, test.fits, err == nil, name)
		assert.Equal(t, test.fits, s.Question == nil, name)
	}
}

func TestAPlanThatKeepsRepeatingIsWarnedOfAndThenEndsTheRun(t *testing.T) {
	s := &State{}
	r := &run{Config: &Config{}, state: s}
	var warnedAt int
	for s.Status == "" {
		s.Step++
		s.Tasks, s.Current = []planner.Task{{Type: planner.Action}}, Entry{Step: s.Step, Type: planner.Action}
		require.NoError(t, r.report(t.Context(), s))
		if warnedAt == 0 && len(s.Notices) > 0 {
			warnedAt = s.Step
		}
	}
	assert.Equal(t, []int{3, 6}, []int{warnedAt, s.Step})
	assert.Contains(t, s.Reason, "stuck in a loop")
}
