package agent_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/agent/agenttest"
	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/graph"
	. "github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

const (
	joinForm  = `<a href="/">Help</a><form method="post"><label>Name <input name="name"></label><button>Join</button></form>`
	joinSteps = `{tool: browser_navigate, args: {url: 'https://club.test/'}}, {tool: browser_type, target: label "Name", args: {text: '%s'}},
		{tool: browser_click, target: button "Join"}, {check: {text: Welcome}}`
)

// A clubTrial is a run in memory, on a site where every page has a form to join.
type clubTrial struct {
	*trial
	club *agenttest.Site
}

// newClubTrial replays the steps of a recipe, or with none, has a model give the replies.
func newClubTrial(t *testing.T, steps string, replies ...Object) clubTrial {
	r := clubTrial{
		trial: &trial{t: t, config: agent.Config{Store: new(graph.MemoryStore)}, goal: agent.Goal{Text: "Join", URL: "https://club.test/"}},
		club: agenttest.NewSite(agenttest.Pages{
			"/": joinForm, "/golf": joinForm, "/forbidden": joinForm, "POST /": "<p>Welcome</p>" + joinForm, "POST /golf": "<p>Welcome</p>",
		}),
	}
	r.config.Browser.InMemory = r.club
	if steps == "" {
		r.config.Planner.Model = agenttest.NewModel(replies...)
	} else {
		r.goal = agent.Goal{Recipe: parsedRecipe(t, `{version: 3, goal: Join, url: 'https://club.test/', steps: [`+steps+`]}`)}
	}
	return r
}

func (r clubTrial) joined() (names []string) {
	for _, sent := range r.club.Sent() {
		names = append(names, sent.Form.Get("name"))
	}
	return names
}

func joining(name string) []Object {
	return []Object{Act(Type(`textbox "Name"`, name)), Act(Click(`button "Join"`))}
}

// onceAtJoin returns a node that does its work the first time that the press of Join is the first task, and remembers that.
func onceAtJoin(work func(context.Context, *nodes.State) error) graph.NodeFunc[nodes.State] {
	return func(ctx context.Context, s nodes.State) (_ nodes.State, err error) {
		if s.Values == nil && len(s.Tasks) > 0 && strings.Contains(fmt.Sprint(s.Tasks[0].Calls), "Join") {
			s.Values = map[string]any{"seen": true}
			err = work(ctx, &s)
		}
		return s, err
	}
}

func TestANoIsObeyedThoughItsNodeAsksOnlyOnce(t *testing.T) {
	t.Parallel()
	node := onceAtJoin(func(ctx context.Context, _ *nodes.State) error {
		if yes, err := graph.Ask[bool](ctx, "join", "Join?"); err != nil || yes {
			return err
		}
		return nodes.Refuse("the clerk said no")
	})
	for _, place := range []string{nodes.Action, nodes.ToolExecution} {
		refuse := func(r clubTrial) agent.Result {
			r.config.Extend = func(b *builder) { b.InsertBefore(place, "confirm", node) }
			return r.reply(r.run(), nodes.Reply{})
		}
		r := newClubTrial(t, fmt.Sprintf(joinSteps, "Ann"))
		assert.Contains(t, refuse(r).Reason, "the clerk said no", place)
		assert.Empty(t, r.joined(), place)

		r = newClubTrial(t, `{for_each: '["Ann", "Bob"]', steps: [`+fmt.Sprintf(joinSteps, "{{item}}")+`]}`)
		assert.Equal(t, []string{"failed", "passed"}, statuses(refuse(r)), place)
		assert.Equal(t, []string{"Bob"}, r.joined(), place)

		r = newClubTrial(t, "", Plan(joining("Ann")...), GiveUp("failed", "No."))
		refuse(r)
		assert.Contains(t, r.config.Planner.Model.(*agenttest.Model).Prompts()[1], "the clerk said no", place)
	}
}

func TestANodesYesDoesNotHoldOnAnotherPageOrForOtherValues(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		again  []Object
		joined []string
	}{
		"the same":     {joining("Ann"), []string{"Ann"}},
		"other values": {joining("Bob"), nil},
		"another page": {append([]Object{Act(Call("browser_navigate", "url", "/golf"))}, joining("Ann")...), nil},
	} {
		r := newClubTrial(t, "", Plan(joining("Ann")...), Pass("Joined.", "Welcome", test.again...))
		r.config.Extend = func(b *builder) { b.InsertBefore(nodes.ToolExecution, "confirm", confirmClicks) }
		result := r.reply(r.run(), nodes.Reply{Yes: true})
		assert.Equal(t, test.joined, r.joined(), name)
		assert.Equal(t, test.joined == nil, result.Question != nil, name)
	}
}

func TestATaskThatANodeAddsRunsOnceAndTheReplayPassesWithNoModel(t *testing.T) {
	t.Parallel()
	hover := planner.Task{Type: planner.Action, Description: "Look for help", Calls: []executor.Call{{Tool: "browser_hover", Args: map[string]any{"target": `link "Help"`}}}}
	for _, place := range []string{nodes.Action, nodes.ToolExecution, nodes.Report} {
		for index := range 3 {
			name := fmt.Sprintf("before %s, at %d", place, index)
			r := newClubTrial(t, fmt.Sprintf(joinSteps, "Ann"))
			r.config.Extend = func(b *builder) {
				b.InsertBefore(place, "add", onceAtJoin(func(_ context.Context, s *nodes.State) error {
					s.Tasks = slices.Insert(s.Tasks, index, hover)
					return nil
				}))
			}
			result := r.run()
			assert.Equal(t, planner.Passed, result.Status, "%s: %s", name, result.Reason)
			assert.Equal(t, []string{"Ann"}, r.joined(), name)
			assert.Equal(t, 1, strings.Count(fmt.Sprint(nodes.Calls(result.History)), "browser_hover"), name)
		}
	}
}

func TestANodeMayReplaceAPlanByAShorterOne(t *testing.T) {
	t.Parallel()
	r := newClubTrial(t, "", Plan(joining("Ann")...), Pass("The golf page is open.", "Join"))
	r.config.Extend = func(b *builder) {
		b.InsertAfter(nodes.Think, "replace", func(_ context.Context, s nodes.State) (nodes.State, error) {
			if s.Step == 1 {
				s.Tasks = []planner.Task{{Type: planner.Action, Calls: []executor.Call{{Tool: "browser_navigate", Args: map[string]any{"url": "/golf"}}}}}
			}
			return s, nil
		})
	}
	r.run()
	assert.Contains(t, r.club.Opened(), "https://club.test/golf")
	assert.Empty(t, r.joined())
}

func TestARetrievalFailsIfThePolicyHasRefusedOneOfItsLinks(t *testing.T) {
	t.Parallel()
	read := Read("https://club.test/golf", "https://club.test/forbidden")
	read["as"] = "pages"
	r := newClubTrial(t, "", Pass("I have read both.", "Join", read), Extraction("a form", "Join"), GiveUp("failed", "One is off limits."))
	r.config.Policy = keepOut
	assert.Equal(t, "One is off limits.", r.run().Reason)
	assert.NotContains(t, r.club.Opened(), "https://club.test/forbidden")
}

func TestThePolicySeesAQuestionOfTheModel(t *testing.T) {
	t.Parallel()
	r := newClubTrial(t, "", Plan(Act(Call("ask_user", "question", "What is your PIN?"))), GiveUp("failed", "I may not ask."))
	r.config.Policy = func(_ context.Context, call executor.Resolved) error {
		if call.Tool == "ask_user" {
			return errors.New("nobody is there")
		}
		return nil
	}
	assert.Equal(t, "I may not ask.", r.run().Reason)
}

func TestThePolicyHasTheCallersContextInASignIn(t *testing.T) {
	t.Parallel()
	type tenantKey struct{}
	r := newClubTrial(t, "")
	r.goal = agent.Goal{Recipe: parsedRecipe(t, `{version: 3, goal: Look, url: 'https://club.test/golf', steps: [{check: {text: Join}}],
		sign_in: [{url: 'https://club.test/', steps: [{tool: browser_click, target: link "Help"}]}]}`)}
	tenants := map[string]any{}
	r.config.Policy = func(ctx context.Context, call executor.Resolved) error {
		tenants[call.Tool] = ctx.Value(tenantKey{})
		return nil
	}
	_, err := agent.Run(context.WithValue(t.Context(), tenantKey{}, "acme"), r.config, r.goal)
	require.NoError(t, err)
	assert.Equal(t, "acme", tenants["browser_click"])
}

func TestATaskThatANodePutsBeforeTheOneInHandIsFilledInAndThatOneIsNotFilledTwice(t *testing.T) {
	t.Parallel()
	r := newClubTrial(t, `{for_each: '["{" + "{1 + 1}" + "}"]', steps: [`+fmt.Sprintf(joinSteps, "{{item}}")+`]}`)
	r.config.Extend = func(b *builder) {
		b.InsertBefore(nodes.ToolExecution, "add", func(_ context.Context, s nodes.State) (nodes.State, error) {
			if task, _ := s.Task(); s.Values == nil && len(task.Calls) > 0 && task.Calls[0].Tool == "browser_type" {
				open := executor.Call{Tool: "browser_navigate", Args: map[string]any{"url": "https://club.test/?n={{len(item)}}"}}
				s.Tasks = slices.Insert(s.Tasks, 0, planner.Task{Type: planner.Action, Calls: []executor.Call{open}})
				s.Values = map[string]any{"seen": true}
			}
			return s, nil
		})
	}
	result := r.run()
	assert.Contains(t, r.club.Opened(), "https://club.test/?n=9")
	assert.Equal(t, []string{"{{1 + 1}}"}, r.joined(), result.Reason)
}

func TestTheModelIsToldIfThePolicyKeepsAResumedRunFromItsPage(t *testing.T) {
	t.Parallel()
	r := newClubTrial(t, "", Plan(joining("Ann")...), GiveUp("failed", "It is closed."))
	r.goal.URL = "https://club.test/forbidden"
	r.config.Extend = func(b *builder) { b.InsertBefore(nodes.ToolExecution, "confirm", confirmClicks) }
	parked := r.run()
	r.config.Policy = keepOut
	r.reply(parked, nodes.Reply{Yes: true})
	assert.Len(t, r.club.Opened(), 1)
	assert.Contains(t, r.config.Planner.Model.(*agenttest.Model).Prompts()[1], "the policy refused this: off limits")
}
