package agent_test

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/agent/agenttest"
	"github.com/graphrun/graphrun/executor"
)

func TestAsAToolOnlyARunThatDidItsWorkGivesItsAnswer(t *testing.T) {
	pressJoin := agenttest.Plan(agenttest.Act(agenttest.Click(`button "Join"`)))
	for name, test := range map[string]struct {
		replies []agenttest.Object
		input   string
		dryRun  bool
		want    string
	}{
		"passed":   {[]agenttest.Object{joinClub}, "Join", false, `^Joined\.$`},
		"failed":   {[]agenttest.Object{pressJoin, agenttest.GiveUp("failed", "It is full.")}, "Join", false, `(?s)^NOT DONE: .*already sent.*POST .*/join`},
		"parked":   {[]agenttest.Object{quitClub}, "Quit", false, `(?s)^NOT DONE: .*waits for a person.*Delete account`},
		"dry run":  {[]agenttest.Object{quitClub}, "Quit", true, `^NOT DONE: this was a dry run, so nothing was changed$`},
		"no input": {nil, " ", false, `^NOT DONE: the input is empty`},
	} {
		t.Run(name, func(t *testing.T) {
			_, config := club(test.replies...)
			text, err := agent.AsTool("club", "", config, agent.Goal{URL: clubGoal.URL, DryRun: test.dryRun}).Call(t.Context(), test.input)
			require.NoError(t, err)
			assert.Regexp(t, test.want, text)
		})
	}
	_, err := agent.AsTool("club", "", agent.Config{}, agent.Goal{}).Call(t.Context(), "Join")
	require.ErrorIs(t, err, agent.ErrNotStarted)
}

// A shoutingTool is a langchaingo tool that keeps its inputs.
type shoutingTool struct {
	name   string
	inputs []string
}

func (s *shoutingTool) Name() string      { return s.name }
func (*shoutingTool) Description() string { return "repeats its input in capitals" }

func (s *shoutingTool) Call(_ context.Context, input string) (string, error) {
	s.inputs = append(s.inputs, input)
	return strings.ToUpper(input), nil
}

func TestALangChainToolIsGuardedLikeAnyOther(t *testing.T) {
	for name, test := range map[string]struct {
		name, calledAs                   string
		dryRun, readOnly, isCalled, asks bool
	}{
		"harmless":               {name: "Loud Echo", calledAs: "Loud_Echo", isCalled: true},
		"a risky name":           {name: "Send Mail", calledAs: "Send_Mail", asks: true},
		"a risky name of an app": {name: "Gmail: Send Email", calledAs: "Gmail_Send_Email", asks: true},
		"a dry run":              {name: "echo", calledAs: "echo", dryRun: true},
		"read-only in a dry run": {name: "echo", calledAs: "echo", dryRun: true, readOnly: true, isCalled: true},
	} {
		t.Run(name, func(t *testing.T) {
			theirs := &shoutingTool{name: test.name}
			tool := agent.LangChainTool(theirs)
			tool.ReadOnly = test.readOnly
			_, config := club(agenttest.Plan(agenttest.Retrieve(agenttest.Call(test.calledAs, "input", "good morning"))), agenttest.Pass("Said.", "GOOD MORNING"))
			config.Browser.Tools = []executor.Tool{tool}

			result, err := agent.Run(t.Context(), config, agent.Goal{Text: "Greet", URL: clubGoal.URL, DryRun: test.dryRun})
			require.NoError(t, err)
			assert.Equal(t, test.isCalled, len(theirs.inputs) == 1)
			assert.Equal(t, test.isCalled, strings.Contains(string(result.Data), "GOOD MORNING"), result.Answer)
			assert.Equal(t, test.asks, result.Question != nil)
		})
	}
}
