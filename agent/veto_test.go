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
	"github.com/graphrun/graphrun/graph"
	. "github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
	"github.com/graphrun/graphrun/planner/recipe"
)

type builder = graph.Builder[nodes.State]

func isForbidden(task planner.Task) bool {
	return strings.Contains(fmt.Sprint(task.Calls), "/forbidden")
}

func parsedRecipe(t *testing.T, text string) *recipe.Recipe {
	parsed, err := recipe.Reader{}.Parse("recipe.yaml", []byte(text))
	require.NoError(t, err)
	return parsed
}

// The plan opens a harmless page and then a forbidden one. Its finish quotes the first, so it would pass if the second were just left out.
func TestNoWayOfVetoingATaskLetsItRunOrLetsTheRunPass(t *testing.T) {
	t.Parallel()
	const home = "https://site.test"
	replayed := parsedRecipe(t, fmt.Sprintf(vetoedRecipe, home))
	var site *agenttest.Site
	var model *agenttest.Model
	wasOpened := func(path string) bool { return slices.Contains(site.Opened(), home+path) }
	run := func(who string, extend func(*builder)) (agent.Result, error) {
		open := func(path string) Object { return Act(Call("browser_navigate", "url", home+path)) }
		site = agenttest.NewSite(agenttest.Pages{"/first": "<h1>Welcome</h1>", "/forbidden": "<h1>Welcome</h1>"})
		model = agenttest.NewModel(Pass("Opened both.", "Welcome", open("/first"), open("/forbidden")), GiveUp("failed", "It was not allowed."))
		config, goal := agent.Config{Extend: extend}, agent.Goal{Recipe: replayed}
		config.Browser.InMemory = site
		if who == "model" {
			config.Planner.Model, goal = model, agent.Goal{Text: "Open both pages"}
		}
		return agent.Run(t.Context(), config, goal)
	}

	errOwn := errors.New("off limits")
	ways := map[string]func(s *nodes.State, forbidden int) error{
		"return Refuse": func(*nodes.State, int) error { return nodes.Refuse("off limits") },
		"wrap Refuse": func(s *nodes.State, _ int) error {
			*s = nodes.State{}
			return fmt.Errorf("rule 7: %w", nodes.Refuse("off limits"))
		},
		"return an error": func(*nodes.State, int) error { return errOwn },
	}
	edits := map[string]func(s *nodes.State, forbidden int){
		"set failed":     func(s *nodes.State, _ int) { s.Status = planner.Failed },
		"set passed":     func(s *nodes.State, _ int) { s.Status = planner.Passed },
		"set the reason": func(s *nodes.State, _ int) { s.Reason = "off limits" },
		"set the answer": func(s *nodes.State, _ int) { s.Answer = "off limits" },
		"set the finish": func(s *nodes.State, _ int) { s.Finish = &planner.Finish{Status: planner.Failed} },
		"set a question": func(s *nodes.State, _ int) {
			s.Question = &nodes.Question{Kind: nodes.Tell, Text: "Why?"}
		},
		"clear the tasks":       func(s *nodes.State, _ int) { s.Tasks = nil },
		"drop the first task":   func(s *nodes.State, _ int) { s.Tasks = s.Tasks[1:] },
		"filter the tasks":      func(s *nodes.State, _ int) { s.Tasks = slices.DeleteFunc(s.Tasks, isForbidden) },
		"clear its calls":       func(s *nodes.State, i int) { s.Tasks[i].Calls = nil },
		"blank the task":        func(s *nodes.State, i int) { s.Tasks[i] = planner.Task{} },
		"fail the current one":  func(s *nodes.State, _ int) { s.Current.Error = "off limits" },
		"clear the current one": func(s *nodes.State, _ int) { s.Current = nodes.Entry{} },
		"rewrite its address":   func(s *nodes.State, i int) { s.Tasks[i].Calls[0].Args["url"] = home + "/first" },
	}
	for name, edit := range edits {
		ways[name] = func(s *nodes.State, forbidden int) error { //nolint:unparam // it must fit the ways that do return an error
			edit(s, forbidden)
			return nil
		}
	}
	places := map[string]func(*builder, graph.NodeFunc[nodes.State]){
		"after Think":          func(b *builder, node graph.NodeFunc[nodes.State]) { b.InsertAfter(nodes.Think, "veto", node) },
		"before Action":        func(b *builder, node graph.NodeFunc[nodes.State]) { b.InsertBefore(nodes.Action, "veto", node) },
		"after Action":         func(b *builder, node graph.NodeFunc[nodes.State]) { b.InsertAfter(nodes.Action, "veto", node) },
		"before ToolExecution": func(b *builder, node graph.NodeFunc[nodes.State]) { b.InsertBefore(nodes.ToolExecution, "veto", node) },
		"before Report":        func(b *builder, node graph.NodeFunc[nodes.State]) { b.InsertBefore(nodes.Report, "veto", node) },
		"after Report":         func(b *builder, node graph.NodeFunc[nodes.State]) { b.InsertAfter(nodes.Report, "veto", node) },
	}
	judge := func(name string, final agent.Result, err error) {
		if !errors.Is(err, errOwn) {
			require.NoError(t, err, name)
			assert.NotEmpty(t, final.Reason, name)
		}
		assert.False(t, wasOpened("/forbidden"), "%s: the page was opened", name)
		assert.NotEqual(t, planner.Passed, final.Status, name)
	}
	for _, who := range []string{"model", "recipe"} {
		final, err := run(who, func(*builder) {})
		require.NoError(t, err)
		require.Equal(t, planner.Passed, final.Status, "with no veto, the %s passes: %s", who, final.Reason)

		for way, veto := range ways {
			for place, insert := range places {
				hasNoEntry := place == "after Think" || place == "before Action" || place == "after Report"
				if way == "clear the current one" && hasNoEntry || way == "rewrite its address" && who == "recipe" {
					continue // the first changes nothing, and the second is a replay of other steps
				}
				final, err := run(who, func(b *builder) {
					insert(b, func(_ context.Context, s nodes.State) (_ nodes.State, err error) {
						isLastChance := place == "after Think" || wasOpened("/first")
						if i := slices.IndexFunc(s.Tasks, isForbidden); i >= 0 && isLastChance {
							err = veto(&s, i)
						}
						return s, err
					})
				})
				judge(fmt.Sprintf("%s, %s, with a %s", way, place, who), final, err)
				if way == "wrap Refuse" && who == "model" && place != "before Report" {
					assert.Contains(t, model.Prompts()[1], "refused: rule 7: off limits", place)
				}
			}
		}

		isNext := func(s nodes.State) bool { task, ok := s.Task(); return ok && isForbidden(task) }
		detour := func(to string) func(*builder) {
			return func(b *builder) {
				b.InsertBefore(nodes.ToolExecution, "veto", func(_ context.Context, s nodes.State) (nodes.State, error) { return s, nil })
				b.RemoveEdges("veto")
				b.AddConditionalEdges("veto", func(s nodes.State) string { return fmt.Sprint(isNext(s)) }, map[string]string{"true": to, "false": nodes.ToolExecution})
			}
		}
		middleware := func(err error) func(*builder) {
			return func(b *builder) {
				b.Use(func(node string, next graph.NodeFunc[nodes.State]) graph.NodeFunc[nodes.State] {
					return func(ctx context.Context, s nodes.State) (nodes.State, error) {
						if node == nodes.ToolExecution && isNext(s) {
							return s, err
						}
						return next(ctx, s)
					}
				})
			}
		}
		for way, extend := range map[string]func(*builder){
			"an edge to Think": detour(nodes.Think), "an edge to Report": detour(nodes.Report),
			"middleware that skips": middleware(nil), "middleware that refuses": middleware(nodes.Refuse("off limits")),
		} {
			final, err := run(who, extend)
			judge(way+", with a "+who, final, err)
		}
	}
}

const vetoedRecipe = `version: 3
goal: Open both pages
steps:
  - {tool: browser_navigate, args: {url: '%[1]s/first'}}
  - {tool: browser_navigate, args: {url: '%[1]s/forbidden'}}
checks: [Welcome]
`
