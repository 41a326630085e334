package agent_test

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/agent/agenttest"
	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/internal/cause"
	. "github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

const listPad = `<label>Note <input></label><button onclick="did('note ' + $('input').value); $('p').textContent = 'Noted ' + ++window.n">Add</button><p></p><script>n = 0</script>`

// confirmClicks asks the same question before every click, and remembers nothing itself.
func confirmClicks(ctx context.Context, s nodes.State) (nodes.State, error) {
	task, ok := s.Task()
	if !ok || len(task.Calls) == 0 || task.Calls[0].Tool != "browser_click" {
		return s, nil
	}
	yes, err := graph.Ask[bool](ctx, "confirm", "Go ahead?")
	if err == nil && !yes {
		err = nodes.Refuse("the clerk said no")
	}
	return s, err
}

func (r *trial) reply(to agent.Result, reply nodes.Reply) agent.Result {
	r.t.Helper()
	require.NotNil(r.t, to.Question, "%s: %s", to.Status, to.Reason)
	result, err := agent.Resume(r.t.Context(), r.config, to.RunID, agent.Continuation{Reply: &reply})
	require.NoError(r.t, err)
	return result
}

func TestANodesYesHoldsForItsTaskInTheNewBrowserAndForNoOther(t *testing.T) {
	r := newTrial(t, listPad, func(p Prompt) any {
		if strings.Contains(p.User, "the clerk said no") {
			return GiveUp("failed", "Only one was allowed.")
		}
		add := Act(Click(p.Ref(`button "Add"`)))
		if strings.Contains(p.User, "Noted 1") {
			return Plan(add)
		}
		return Plan(Act(Type(p.Ref(`textbox "Note"`), "milk")), add)
	})
	r.config.Extend = func(b *builder) { b.InsertBefore(nodes.ToolExecution, "confirm", confirmClicks) }
	result := r.run()
	assert.Equal(t, planner.NeedsHumanReview, result.Status)
	assert.Equal(t, &nodes.Question{Kind: nodes.Approve, Text: "Go ahead?", Key: "confirm", URL: r.site.URL + "/"}, result.Question)
	assert.Len(t, result.History, 1, "the click is not done")
	stored, err := agent.Load(t.Context(), r.config, result.RunID)
	require.NoError(t, err)
	assert.Equal(t, result.Question, stored.Question)
	again, err := agent.Resume(t.Context(), r.config, result.RunID, agent.Continuation{})
	require.NoError(t, err)
	assert.Equal(t, result.Question, again.Question)
	_, err = agent.Resume(t.Context(), r.config, result.RunID, agent.Continuation{Reply: &nodes.Reply{Text: "perhaps"}})
	assert.Equal(t, cause.NeedsYesOrNo, cause.Of(err).Kind)
	assert.Empty(t, r.site.Did())

	result = r.reply(result, nodes.Reply{Yes: true})
	assert.Equal(t, []string{"note milk"}, r.site.Did(), "the second click waits for its own yes")
	result = r.reply(result, nodes.Reply{})
	assert.Equal(t, "Only one was allowed.", result.Reason)
	assert.Equal(t, []string{"note milk"}, r.site.Did())
}

func TestANodeAsksOnceForEachItemOfAReplaysLoop(t *testing.T) {
	r := newTrial(t, listPad, nil)
	r.config.Planner.Model = nil
	r.goal = agent.Goal{Recipe: parsedRecipe(t, fmt.Sprintf(`{version: 3, goal: Note, url: '%s', steps: [{for_each: '["tea", "rum"]', steps: [
		{tool: browser_type, target: label "Note", args: {text: '{{item}}'}}, {tool: browser_click, target: button "Add"}, {check: {text: Noted}}]}]}`, r.site.URL))}
	r.config.Extend = func(b *builder) { b.InsertAfter(nodes.Action, "confirm", confirmClicks) }
	result := r.reply(r.reply(r.run(), nodes.Reply{Yes: true}), nodes.Reply{Text: "no"})
	assert.Equal(t, []string{"note tea"}, r.site.Did())
	assert.Equal(t, []string{"passed", "failed"}, statuses(result))
	assert.Equal(t, planner.Failed, result.Status)
}

func TestARunThatNodesHaveParkedGoesOnAfterNodesAreAddedButNotWithoutItsOwn(t *testing.T) {
	r := newTrial(t, listPad, func(p Prompt) any {
		what := regexp.MustCompile(`Note (\w+)\.`).FindStringSubmatch(p.User)[1]
		return Pass("Noted.", "Noted 1", Act(Type(p.Ref(`textbox "Note"`), what), Click(p.Ref(`button "Add"`))))
	})
	first := func(b *builder) {
		b.InsertAfter(graph.Start, "which", func(ctx context.Context, s nodes.State) (nodes.State, error) {
			what, err := graph.Ask[string](ctx, "which", "What shall I note?")
			s.Goal += " Note " + what + "."
			return s, err
		})
	}
	r.config.Extend = first
	result := r.run()
	assert.Equal(t, "the agent asks: What shall I note?", result.Reason)

	r.config.Extend = nil
	_, err := agent.Resume(t.Context(), r.config, result.RunID, agent.Continuation{Reply: &nodes.Reply{Text: "milk"}})
	require.ErrorIs(t, err, graph.ErrGraphChanged)
	require.ErrorContains(t, err, `stopped at the node "which"`)

	r.config.Extend = func(b *builder) {
		first(b)
		b.InsertBefore(graph.End, "rate", func(ctx context.Context, s nodes.State) (nodes.State, error) {
			stars, err := graph.Ask[int](ctx, "stars", "How many stars?")
			s.Values = map[string]any{"stars": stars}
			return s, err
		})
	}
	result = r.reply(result, nodes.Reply{Text: "milk"})
	assert.Equal(t, planner.NeedsHumanReview, result.Status)
	result = r.reply(result, nodes.Reply{Text: "4"})
	assert.Equal(t, planner.Passed, result.Status)
	assert.Equal(t, 4, result.Values["stars"])
	assert.Equal(t, []string{"note milk"}, r.site.Did())
}

func TestWhereverANodeAsksItAsksOnceAndItsAnswerIsObeyed(t *testing.T) {
	t.Parallel()
	replayed := parsedRecipe(t, `{version: 3, goal: Join, url: 'https://club.test/', steps: [{tool: browser_click, target: link "Form"},
		{tool: browser_type, target: label "Name", args: {text: Ann}}, {tool: browser_click, target: button "Join"}, {check: {text: Welcome}}]}`)
	confirm := func(ctx context.Context, s nodes.State) (nodes.State, error) {
		if task, _ := s.Task(); !strings.Contains(fmt.Sprint(task.Calls), "Join") {
			return s, nil
		}
		yes, err := graph.Ask[bool](ctx, "join", "Join?")
		if err == nil && !yes {
			err = nodes.Refuse("no")
		}
		return s, err
	}
	for place, extend := range map[string]func(*builder){
		"before Action":        func(b *builder) { b.InsertBefore(nodes.Action, "confirm", confirm) },
		"after Action":         func(b *builder) { b.InsertAfter(nodes.Action, "confirm", confirm) },
		"before ToolExecution": func(b *builder) { b.InsertBefore(nodes.ToolExecution, "confirm", confirm) },
		"after Report":         func(b *builder) { b.InsertAfter(nodes.Report, "confirm", confirm) },
	} {
		for _, test := range []struct{ isReplay, yes bool }{{false, false}, {false, true}, {true, false}, {true, true}} {
			name := fmt.Sprintf("%s %+v", place, test)
			site := agenttest.NewSite(agenttest.Pages{
				"/":          `<a href="/form">Form</a>`,
				"/form":      `<form method="post" action="/join"><label>Name <input name="name"></label><button>Join</button></form>`,
				"POST /join": `<p>Welcome</p>`,
			})
			r := &trial{t: t, config: agent.Config{Extend: extend, Store: new(graph.MemoryStore)}, goal: agent.Goal{Recipe: replayed}}
			r.config.Browser.InMemory = site
			if !test.isReplay {
				join := Pass("Joined.", "Welcome", Act(Type(`textbox "Name"`, "Ann")), Act(Click(`button "Join"`)))
				r.config.Planner.Model = agenttest.NewModel(Plan(Act(Click(`link "Form"`))), join, join, GiveUp("failed", "No."))
				r.goal = agent.Goal{Text: "Join", URL: "https://club.test/"}
			}
			result := r.reply(r.run(), nodes.Reply{Yes: test.yes})
			assert.Nil(t, result.Question, name)
			assert.Equal(t, test.yes, result.Status == planner.Passed, "%s: %s", name, result.Reason)
			if !test.yes {
				assert.Empty(t, site.Sent(), name)
			} else if assert.Len(t, site.Sent(), 1, name) {
				assert.Equal(t, "Ann", site.Sent()[0].Form.Get("name"), name)
			}
		}
	}
}

func TestANodeAddedWhileARunWaitsForApprovalGuardsThatRun(t *testing.T) {
	t.Parallel()
	site := agenttest.NewSite(agenttest.Pages{"/": `<form method="post" action="/delete"><button>Delete</button></form>`})
	plan := Plan(Act(Click(`button "Delete"`)))
	r := &trial{t: t, config: agent.Config{Store: new(graph.MemoryStore)}, goal: agent.Goal{Text: "Delete it", URL: "https://club.test/"}}
	r.config.Browser.InMemory, r.config.Planner.Model = site, agenttest.NewModel(plan, plan, GiveUp("failed", "It is frozen."))
	parked := r.run()

	r.config.Extend = func(b *builder) {
		b.InsertBefore(nodes.ToolExecution, "freeze", func(_ context.Context, s nodes.State) (nodes.State, error) { return s, nodes.Refuse("frozen") })
	}
	result := r.reply(parked, nodes.Reply{Yes: true})
	assert.Equal(t, cause.Refused, result.Cause.Kind)
	assert.Empty(t, site.Sent())
}

func TestANodesAnswerOutlastsAWaitForApprovalAndALateReplyStartsNothing(t *testing.T) {
	t.Parallel()
	site := agenttest.NewSite(agenttest.Pages{"/": `<form method="post" action="/delete"><button>Delete</button></form>`, "POST /delete": `<p>It is gone</p>`})
	plan := Pass("Deleted.", "It is gone", Act(Click(`button "Delete"`)))
	r := &trial{t: t, config: agent.Config{Store: new(graph.MemoryStore)}, goal: agent.Goal{Text: "Delete it", URL: "https://club.test/"}}
	r.config.Browser.InMemory, r.config.Planner.Model = site, agenttest.NewModel(plan, plan, plan, plan)
	r.config.Extend = func(b *builder) { b.InsertBefore(nodes.ToolExecution, "confirm", confirmClicks) }

	byNode := r.run()
	byApproval := r.reply(byNode, nodes.Reply{Yes: true})
	assert.Empty(t, site.Sent())
	result := r.reply(byApproval, nodes.Reply{Yes: true})
	require.Equal(t, planner.Passed, result.Status, "%s %+v", result.Reason, result.History)

	_, err := agent.Resume(t.Context(), r.config, result.RunID, agent.Continuation{Reply: &nodes.Reply{Text: "go ahead"}})
	require.ErrorIs(t, err, agent.ErrNotStarted)
	assert.Len(t, site.Sent(), 1)
}
