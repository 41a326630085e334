package nodes

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/nodes/internal/proof"
	"github.com/graphrun/graphrun/planner"
)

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

func TestWhatAnEarlierFormatKeptOfTheLastPageIsStillKnown(t *testing.T) {
	var s State
	stored := `{"goal":"Close it","step":1,"notes":"mine","memo":{"today":"2026-01-01","grants":["yes"],"proof":{"last":{"sent":true,"before":"Menu\nClosed"}}}}`
	require.NoError(t, json.Unmarshal([]byte(stored), &s))
	assert.Equal(t, &proof.Action{Sent: true, Before: proof.FingerprintsOf([]string{"Menu", "Closed"})}, s.frame().Proof.Last)
	assert.Equal(t, []string{"yes"}, s.frame().Approvals.Grants)

	var again State
	require.NoError(t, json.Unmarshal(shape.Encode(s), &again))
	assert.Equal(t, s, again)
	assert.Equal(t, "mine", again.Memo.Notes)
}

func TestACallsMessageIsNeitherProgressNorData(t *testing.T) {
	for live, want := range map[string]string{"Saved": "Saved", "Loading...": "", "Toner black": "", "SK-1 | Toner black": ""} {
		page := executor.Sight{Lines: []string{"SK-1 | Toner black", live}, Live: []string{live}}
		var outcome executor.Outcome
		outcome.News.Sights = []executor.Sight{page}
		assert.Equal(t, want, messageOf(outcome))
	}
}
