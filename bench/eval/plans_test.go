package main

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/agent"
	. "github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
	"github.com/graphrun/graphrun/nodes"
)

// The counting reads the agent's own words, so this test takes them from real runs.
func TestEachPlanThatEndsBadlyIsCountedWithItsReason(t *testing.T) {
	site := sitetest.New(t, map[string]string{"/": `<h1>Opening hours</h1><p>We open at nine.</p>`})
	look := Act(Call("browser_navigate", "url", site.URL+"/"))
	right, unbacked := Pass("At nine.", "We open at nine."), Pass("At ten.", "We open at ten.")
	cases := []struct {
		name    string
		replies []any
		want    []string
	}{
		{"clean", []any{Plan(look), right}, nil},
		{"mended", []any{Plan(Act(Click("e999"))), "no JSON", Pass("At ten.", "We open at ten.", look), right}, []string{"1 failed call", "2 rejected reply", "2 refused finish"}},
		{"stubborn", []any{unbacked, unbacked, unbacked}, []string{"1 refused finish", "2 refused finish", "3 refused finish"}},
		{"garbled", []any{"no", "JSON", "at all"}, []string{"1 rejected reply", "1 rejected reply", "1 rejected reply"}},
	}
	var scores []score
	for _, c := range cases {
		asked := 0
		s := sittingOf(t, func(Prompt) any {
			asked++
			return c.replies[min(asked, len(c.replies))-1]
		})
		_, err := s.scores(t.Context(), []task{{c.name, func(context.Context, int) (*episode, error) {
			return &episode{goal: "When do they open?", url: site.URL + "/", check: func(string) error { return nil }}, nil
		}}})
		require.NoError(t, err)
		kept, err := loadScore(filepath.Join(s.dir, c.name))
		require.NoError(t, err)
		var got []string
		for _, failure := range kept.Claim.Plans.Failures {
			got = append(got, fmt.Sprint(failure.Step, " ", failure.Kind))
			assert.NotEmpty(t, failure.Reason, c.name)
		}
		assert.Equal(t, c.want, got, c.name)
		assert.Equal(t, asked, kept.Claim.Plans.Total, c.name)
		scores = append(scores, *kept)
	}
	var table strings.Builder
	printPlans(&table, scores)
	assert.Regexp(t, `mended +3 of 4 \(75%\) +1 +0 +1 +1\n`, table.String())
	assert.Regexp(t, `all +9 of 12 \(75%\) +1 +0 +4 +4\n`, table.String())
}

func TestAPlanIsCountedOnceHoweverMuchOfItFails(t *testing.T) {
	result := agent.Result{Steps: 3, History: []nodes.Entry{{Step: 1, Error: "the first item failed"}, {Step: 1, Error: "the second too"}, {Step: 2}, {Step: 3}}}
	events := []nodes.Progress{
		{Step: 1, Kind: nodes.Warned, Text: "finish rejected: two items failed"},
		{Step: 2, Kind: nodes.TaskFinished, Failed: true, Outcome: "an item that the history leaves out"},
		{Step: 3, Kind: nodes.Warned, Text: "the model is repeating itself"},
	}
	want := &planCount{Total: 3, Failures: []planFailure{{1, failedTask, "the first item failed"}, {2, failedTask, "an item that the history leaves out"}}}
	assert.Equal(t, want, countPlans(result, events, nil))
}

func TestAnAgentWithoutPlansGetsNoTableOfThem(t *testing.T) {
	var table strings.Builder
	printPlans(&table, []score{{Task: "search"}})
	assert.Empty(t, table.String())
}
