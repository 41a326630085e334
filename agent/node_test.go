package agent_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/agent/agenttest"
	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

var (
	clubGoal   = agent.Goal{Text: "Do it", URL: "https://club.test/"}
	joinClub   = agenttest.Pass("Joined.", "Welcome aboard", agenttest.Act(agenttest.Click(`button "Join"`)))
	lookAtClub = agenttest.Pass("Joined.", "Welcome aboard", agenttest.Act(agenttest.Call("browser_navigate", "url", "https://club.test/join")))
	quitClub   = agenttest.Pass("Deleted.", "Your account is gone", agenttest.Act(agenttest.Click(`button "Delete account"`)))
)

func club(replies ...agenttest.Object) (*agenttest.Site, agent.Config) {
	site := agenttest.NewSite(agenttest.Pages{
		"/":            `<form method="post" action="/join"><button>Join</button></form><form method="post" action="/delete"><button>Delete account</button></form>`,
		"/join":        `<p>Welcome aboard</p>`,
		"POST /join":   `<p>Welcome aboard</p>`,
		"POST /delete": `<p>Your account is gone</p>`,
	})
	var config agent.Config
	config.Planner.Model, config.Browser.InMemory = agenttest.NewModel(replies...), site
	return site, config
}

// outerGraph visits the agent's node so many times. Its state has the ID of each run that has passed.
func outerGraph(t *testing.T, config agent.Config, visits int, options ...graph.NodeOption) *graph.Graph[[]string] {
	b := graph.New[[]string]()
	b.AddNode("browse", agent.Node(config, func([]string) agent.Goal { return clubGoal }, func(ids []string, r agent.Result) ([]string, error) {
		if r.Status != planner.Passed {
			return ids, errors.New(r.Reason)
		}
		return append(ids, r.RunID), nil
	}), options...)
	b.AddEdge(graph.Start, "browse")
	b.AddConditionalEdges("browse", func(ids []string) string { return fmt.Sprint(len(ids) < visits) }, map[string]string{"true": "browse", "false": graph.End})
	g, err := b.Compile()
	require.NoError(t, err)
	return g
}

func innerQuestion(t *testing.T, err error) (question nodes.Question) {
	interrupt, ok := errors.AsType[*graph.Interrupt](err)
	require.True(t, ok, "%v", err)
	require.NoError(t, json.Unmarshal(interrupt.Questions[0].Value, &question))
	return question
}

func TestEachVisitOfTheAgentsNodeIsARunWhoseEventsAreInTheOuterStream(t *testing.T) {
	site, config := club(joinClub, joinClub)
	config.Extend = func(b *graph.Builder[nodes.State]) {
		b.InsertBefore(nodes.Think, "hello", func(ctx context.Context, s nodes.State) (nodes.State, error) {
			graph.Emit(ctx, "hi")
			return s, nil
		})
	}
	var seen, ids []string
	for event, err := range outerGraph(t, config, 2).Stream(t.Context(), nil) {
		require.NoError(t, err)
		seen, ids = append(seen, fmt.Sprintf("%s %s %T", event.Kind, strings.Join(event.Path, "/"), event.Value)), event.State
	}
	assert.Subset(t, seen, []string{"node_started browse/think <nil>", "custom browse/hello string", "custom browse nodes.Progress"})
	require.Len(t, ids, 2)
	assert.NotEqual(t, ids[0], ids[1])
	assert.Len(t, site.Sent(), 2)
}

func TestEachInnerQuestionParksTheOuterGraphAndNeedsItsOwnAnswer(t *testing.T) {
	site, config := club(quitClub, quitClub)
	config.Extend = func(b *graph.Builder[nodes.State]) {
		b.InsertAfter(graph.Start, "permit", func(ctx context.Context, s nodes.State) (nodes.State, error) {
			_, err := graph.Ask[bool](ctx, "begin", "May I begin?")
			return s, err
		})
	}
	store := new(graph.MemoryStore)
	resume := func(options ...graph.RunOption) error {
		_, err := outerGraph(t, config, 1).Resume(t.Context(), store, "outer", options...)
		return err
	}
	yes := graph.WithAnswer("", nodes.Reply{Yes: true})

	_, err := outerGraph(t, config, 1).Run(t.Context(), nil, graph.WithStore(store, "outer"))
	assert.Equal(t, "May I begin?", innerQuestion(t, err).Text)
	assert.Contains(t, innerQuestion(t, resume(yes)).Element, "Delete account")
	assert.Contains(t, innerQuestion(t, resume()).Element, "Delete account", "the first yes is spent")

	err = resume(graph.WithAnswer("", nodes.Reply{Text: "perhaps"}))
	require.ErrorContains(t, err, "a yes or a no")
	assert.Contains(t, innerQuestion(t, err).Element, "Delete account")
	assert.Empty(t, site.Sent())

	require.NoError(t, resume(yes))
	assert.Len(t, site.Sent(), 1)
}

func TestAnOuterNodeThatStartsAgainRepeatsNoChange(t *testing.T) {
	// The run fails once, just after the site has accepted its change.
	failingOnce := func() (*agenttest.Site, agent.Config) {
		site, config := club(joinClub, lookAtClub)
		hasFailed := false
		config.Extend = func(b *graph.Builder[nodes.State]) {
			b.InsertAfter(nodes.Report, "flaky", func(_ context.Context, s nodes.State) (nodes.State, error) {
				if len(site.Sent()) > 0 && !hasFailed {
					hasFailed = true
					return s, errors.New("the audit log is down")
				}
				return s, nil
			})
		}
		return site, config
	}
	t.Run("retried with no store", func(t *testing.T) {
		site, config := failingOnce()
		_, err := outerGraph(t, config, 1, graph.WithRetry(graph.Retry{Tries: 2})).Run(t.Context(), nil)
		require.NoError(t, err)
		assert.Len(t, site.Sent(), 1)
	})
	t.Run("resumed", func(t *testing.T) {
		site, config := failingOnce()
		store := new(graph.MemoryStore)
		_, err := outerGraph(t, config, 1).Run(t.Context(), nil, graph.WithStore(store, "outer"))
		require.ErrorContains(t, err, "the audit log is down")

		unfinished, err := agent.Unfinished(t.Context(), agent.Config{Store: store})
		require.NoError(t, err)
		assert.Empty(t, unfinished, "only the outer graph goes on with a node's run")

		_, err = outerGraph(t, config, 1).Resume(t.Context(), store, "outer")
		require.NoError(t, err)
		assert.Len(t, site.Sent(), 1)
	})
	t.Run("paused", func(t *testing.T) {
		site, config := club(joinClub, lookAtClub)
		config.StateDir = t.TempDir()
		store := new(graph.MemoryStore)
		ids, err := outerGraph(t, config, 1).Run(t.Context(), nil, graph.WithStore(store, "outer"), graph.WithPause(func() bool { return len(site.Sent()) > 0 }))
		require.ErrorIs(t, err, graph.ErrPaused)
		assert.Empty(t, ids)

		_, err = outerGraph(t, config, 1).Resume(t.Context(), store, "outer")
		require.NoError(t, err)
		assert.Len(t, site.Sent(), 1)
	})
}
