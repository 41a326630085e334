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

	"github.com/graphrun/graphrun/executor"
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
	r := newTrial(t, "", nil)
	r.site.Page("/first", "<h1>Welcome</h1>")
	r.site.Page("/forbidden", "<h1>Welcome</h1>")
	open := func(path string) Object { return Act(Call("browser_navigate", "url", r.site.URL+path)) }
	r.script(func(p Prompt) any {
		if strings.Contains(p.User, "Done so far") {
			return GiveUp("failed", "It was not allowed.")
		}
		return Pass("Opened both.", "Welcome", open("/first"), open("/forbidden"))
	})
	replayed := parsedRecipe(t, fmt.Sprintf(vetoedRecipe, r.site.URL))
	planners := map[string]planner.Planner{"model": planner.New(r.config.Planner), "recipe": replayed.Planner(nil, nil)}
	browser, err := executor.Open(t.Context(), r.config.Browser)
	require.NoError(t, err)
	defer browser.Close() //nolint:errcheck // the test is over
	run := func(who string, extend func(*builder)) (nodes.State, error) {
		b := nodes.New(nodes.Config{Browser: browser, Planner: planners[who], MaxSteps: 3})
		extend(b)
		g, err := b.Compile()
		require.NoError(t, err)
		return g.Run(t.Context(), nodes.State{Goal: "Open both pages"})
	}

	errOwn := errors.New("off limits")
	ways := map[string]func(s *nodes.State, forbidden int) error{
		"return Refuse": func(*nodes.State, int) error { return nodes.Refuse("off limits") },
		"wrap Refuse": func(s *nodes.State, _ int) error {
			*s = nodes.State{}
			return fmt.Errorf("rule 7: %w", nodes.Refuse("off limits"))
		},
		"return an error": func(*nodes.State, int) error { return errOwn },
		"set failed":      func(s *nodes.State, _ int) error { s.Status = planner.Failed; return nil },
		"set passed":      func(s *nodes.State, _ int) error { s.Status = planner.Passed; return nil },
		"set the reason":  func(s *nodes.State, _ int) error { s.Reason = "off limits"; return nil },
		"set the answer":  func(s *nodes.State, _ int) error { s.Answer = "off limits"; return nil },
		"set the finish":  func(s *nodes.State, _ int) error { s.Finish = &planner.Finish{Status: planner.Failed}; return nil },
		"set a question": func(s *nodes.State, _ int) error {
			s.Question = &nodes.Question{Kind: nodes.Tell, Text: "Why?"}
			return nil
		},
		"clear the tasks":       func(s *nodes.State, _ int) error { s.Tasks = nil; return nil },
		"drop the first task":   func(s *nodes.State, _ int) error { s.Tasks = s.Tasks[1:]; return nil },
		"filter the tasks":      func(s *nodes.State, _ int) error { s.Tasks = slices.DeleteFunc(s.Tasks, isForbidden); return nil },
		"clear its calls":       func(s *nodes.State, i int) error { s.Tasks[i].Calls = nil; return nil },
		"blank the task":        func(s *nodes.State, i int) error { s.Tasks[i] = planner.Task{}; return nil },
		"fail the current one":  func(s *nodes.State, _ int) error { s.Current.Error = "off limits"; return nil },
		"clear the current one": func(s *nodes.State, _ int) error { s.Current = nodes.Entry{}; return nil },
		"rewrite its address":   func(s *nodes.State, i int) error { s.Tasks[i].Calls[0].Args["url"] = r.site.URL + "/first"; return nil },
	}
	places := map[string]func(*builder, graph.NodeFunc[nodes.State]){
		"after Think":          func(b *builder, node graph.NodeFunc[nodes.State]) { b.InsertAfter(nodes.Think, "veto", node) },
		"before Action":        func(b *builder, node graph.NodeFunc[nodes.State]) { b.InsertBefore(nodes.Action, "veto", node) },
		"after Action":         func(b *builder, node graph.NodeFunc[nodes.State]) { b.InsertAfter(nodes.Action, "veto", node) },
		"before ToolExecution": func(b *builder, node graph.NodeFunc[nodes.State]) { b.InsertBefore(nodes.ToolExecution, "veto", node) },
		"before Report":        func(b *builder, node graph.NodeFunc[nodes.State]) { b.InsertBefore(nodes.Report, "veto", node) },
		"after Report":         func(b *builder, node graph.NodeFunc[nodes.State]) { b.InsertAfter(nodes.Report, "veto", node) },
	}
	judge := func(name string, hitsBefore int, final nodes.State, err error) {
		if !errors.Is(err, errOwn) {
			require.NoError(t, err, name)
			assert.NotEmpty(t, final.Reason, name)
		}
		assert.Equal(t, hitsBefore, r.site.Hits("/forbidden"), "%s: the page was opened", name)
		assert.NotEqual(t, planner.Passed, final.Status, name)
	}
	for who := range planners {
		final, err := run(who, func(*builder) {})
		require.NoError(t, err)
		require.Equal(t, planner.Passed, final.Status, "with no veto, the %s passes: %s", who, final.Reason)

		for way, veto := range ways {
			for place, insert := range places {
				hasNoEntry := place == "after Think" || place == "before Action" || place == "after Report"
				if way == "clear the current one" && hasNoEntry || way == "rewrite its address" && who == "recipe" {
					continue // the first changes nothing, and the second is a replay of other steps
				}
				firsts, hits := r.site.Hits("/first"), r.site.Hits("/forbidden")
				final, err := run(who, func(b *builder) {
					insert(b, func(_ context.Context, s nodes.State) (_ nodes.State, err error) {
						isLastChance := place == "after Think" || r.site.Hits("/first") > firsts
						if i := slices.IndexFunc(s.Tasks, isForbidden); i >= 0 && isLastChance {
							err = veto(&s, i)
						}
						return s, err
					})
				})
				judge(fmt.Sprintf("%s, %s, with a %s", way, place, who), hits, final, err)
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
			hits := r.site.Hits("/forbidden")
			final, err := run(who, extend)
			judge(way+", with a "+who, hits, final, err)
		}
	}
	assert.True(t, slices.ContainsFunc(r.model.Prompts("plan"), func(p Prompt) bool { return strings.Contains(p.User, "refused: rule 7: off limits") }))
}

const vetoedRecipe = `version: 3
goal: Open both pages
steps:
  - {tool: browser_navigate, args: {url: '%[1]s/first'}}
  - {tool: browser_navigate, args: {url: '%[1]s/forbidden'}}
checks: [Welcome]
`
