package graph_test

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/graph/storetest"
)

func TestMemoryStore(t *testing.T) {
	storetest.Run(t, func(*testing.T) graph.Store { return new(graph.MemoryStore) })
}

func TestTheEngineLinksNothingButTheStateMachine(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", "-f", "{{if not .Standard}}{{.ImportPath}}{{end}}", ".").Output()
	require.NoError(t, err)
	assert.Equal(t, []string{"github.com/looplab/fsm", "github.com/graphrun/graphrun/graph"}, strings.Fields(string(out)))
}

// only is a graph of one node.
func only(t *testing.T, run graph.NodeFunc[string], options ...graph.NodeOption) *graph.Graph[string] {
	b := graph.New[string]()
	b.AddNode("only", run, options...)
	b.AddEdge(graph.Start, "only")
	b.AddEdge("only", graph.End)
	return compile(t, b)
}

func questions(t *testing.T, err error) []graph.Question {
	t.Helper()
	interrupt, ok := errors.AsType[*graph.Interrupt](err)
	require.True(t, ok, "not parked: %v", err)
	return interrupt.Questions
}

func TestEachAnswerInALoopReachesItsOwnQuestion(t *testing.T) {
	var effects atomic.Int32
	store := new(graph.MemoryStore)
	g := compile(t, loop(2, func(ctx context.Context, s string) (string, error) {
		for i := range 2 {
			if _, err := graph.Once(ctx, "mail", func(context.Context) (int32, error) { return effects.Add(1), nil }); err != nil {
				return s, err
			}
			answer, err := graph.Ask[string](ctx, "word", i)
			if err != nil {
				return s, err
			}
			s += answer
		}
		return s, nil
	}))
	final, err := g.Run(t.Context(), "", graph.WithStore(store, "r"))
	first := questions(t, err)[0]
	assert.Equal(t, []string{"b"}, first.Path)

	_, err = g.Resume(t.Context(), store, "r", graph.WithAnswer(first.ID, 7))
	assert.Equal(t, first, questions(t, err)[0], "an answer of the wrong type leaves the question open")
	for _, word := range []string{"1", "2"} {
		final, err = g.Resume(t.Context(), store, "r", graph.WithAnswer("", word))
	}
	require.NoError(t, err)
	assert.Equal(t, "a12", final)
	assert.EqualValues(t, 2, effects.Load())
	_, err = g.Resume(t.Context(), store, "r", graph.WithAnswer(first.ID, "late"))
	require.ErrorContains(t, err, "fits none of its 0 open questions")
}

func TestBranchesThatAskAtOnceGetTheirOwnAnswersAndFinishedOnesAreKept(t *testing.T) {
	var worked atomic.Int32
	ask := only(t, func(ctx context.Context, item string) (string, error) {
		if item == "free" {
			worked.Add(1)
			return item, nil
		}
		return graph.Ask[string](ctx, "price", item)
	})
	same := func(s string) string { return s }
	g := only(t, graph.Map(0, strings.Fields, graph.Subgraph(ask, same, func(_, sub string) string { return sub }),
		func(_ string, results []string) string { return strings.Join(results, " ") }))
	store := new(graph.MemoryStore)

	_, err := g.Run(t.Context(), "tea free jam", graph.WithStore(store, "r"))
	open := questions(t, err)
	require.Len(t, open, 2)
	assert.Equal(t, []string{"only", "2", "only"}, open[1].Path)
	assert.JSONEq(t, `"jam"`, string(open[1].Value))
	_, err = g.Resume(t.Context(), store, "r", graph.WithAnswer("", "which?"))
	require.ErrorContains(t, err, "give the ID of one")

	_, err = g.Resume(t.Context(), store, "r", graph.WithAnswer(open[1].ID, "3"))
	assert.Equal(t, open[:1], questions(t, err))
	final, err := g.Resume(t.Context(), store, "r", graph.WithAnswer(open[0].ID, "2"))
	require.NoError(t, err)
	assert.Equal(t, "2 free 3", final)
	assert.EqualValues(t, 1, worked.Load())
}

func TestAChangedGraphIsRefusedUnlessTheCallerMigrates(t *testing.T) {
	store := new(graph.MemoryStore)
	_, err := compile(t, loop(4, write("b"))).Run(t.Context(), "", graph.WithStore(store, "r"), graph.WithStepLimit(1))
	require.ErrorIs(t, err, graph.ErrStepLimit)

	changed := only(t, write("!"))
	_, err = changed.Resume(t.Context(), store, "r")
	require.ErrorIs(t, err, graph.ErrGraphChanged)
	_, err = changed.Resume(t.Context(), store, "r", graph.WithChangedGraph())
	require.ErrorContains(t, err, `no node "b"`)
	final, err := changed.Resume(t.Context(), store, "r", graph.WithChangedGraph(), graph.WithNext("only"), graph.WithUpdate(strings.ToUpper))
	require.NoError(t, err)
	assert.Equal(t, "A!", final)

	_, err = changed.Run(t.Context(), "", graph.WithStore(store, "r"))
	require.ErrorIs(t, err, graph.ErrConflict)
	_, err = changed.Resume(t.Context(), store, "other")
	require.ErrorIs(t, err, graph.ErrNotFound)
	require.NoError(t, store.Save(t.Context(), graph.Checkpoint{Run: "new", Revision: 1, Format: graph.FormatVersion + 1}))
	_, err = changed.Resume(t.Context(), store, "new")
	require.ErrorContains(t, err, "upgrade")
}

func TestOfTwoProcessesOnOneRunOnlyTheLaterGetsToItsEffect(t *testing.T) {
	store, effects := new(graph.MemoryStore), 0
	var g *graph.Graph[string]
	var overtaken bool
	g = only(t, func(ctx context.Context, _ string) (string, error) {
		if !overtaken {
			overtaken = true
			_, err := g.Resume(t.Context(), store, "r")
			require.NoError(t, err)
		}
		return graph.Once(ctx, "pay", func(context.Context) (string, error) { effects++; return "paid", nil })
	}, graph.WithRetry(graph.Retry{Tries: 3}))
	_, err := g.Run(t.Context(), "", graph.WithStore(store, "r"))
	require.ErrorIs(t, err, graph.ErrConflict)
	assert.Equal(t, 1, effects)
}

func TestAnEffectRunsAgainOnlyIfItSurelyDidNotHappen(t *testing.T) {
	for name, c := range map[string]struct {
		failure func(cancel func()) error
		runs    int
		err     string
	}{
		"it failed":       {func(func()) error { return errors.New("declined") }, 1, "declined"},
		"it was cut off":  {func(cancel func()) error { cancel(); return context.Canceled }, 1, "unknown"},
		"it panicked":     {func(func()) error { panic("boom") }, 1, "unknown"},
		"it was not done": {func(func()) error { return fmt.Errorf("no connection: %w", graph.ErrNotDone) }, 2, "no connection"},
	} {
		t.Run(name, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			store, runs := new(graph.MemoryStore), 0
			g := only(t, func(ctx context.Context, _ string) (string, error) {
				return graph.Once(ctx, "pay", func(context.Context) (string, error) { runs++; return "", c.failure(cancel) })
			})
			_, err := g.Run(ctx, "", graph.WithStore(store, "r"))
			require.Error(t, err)
			_, err = g.Resume(t.Context(), store, "r")
			require.ErrorContains(t, err, c.err)
			assert.Equal(t, c.runs, runs)
		})
	}
}

func TestAForkGoesItsOwnWayFromAnyStep(t *testing.T) {
	store, g := new(graph.MemoryStore), compile(t, loop(4, write("b")))
	_, err := g.Run(t.Context(), "", graph.WithStore(store, "r"))
	require.NoError(t, err)
	require.NoError(t, graph.Fork(t.Context(), store, "r", 1, "fork"))
	forked, err := g.Resume(t.Context(), store, "fork", graph.WithUpdate(strings.ToUpper))
	require.NoError(t, err)
	original, err := g.Resume(t.Context(), store, "r")
	require.NoError(t, err)
	assert.Equal(t, []string{"abbb", "Abbb"}, []string{original, forked})
	require.ErrorIs(t, graph.Fork(t.Context(), store, "r", 9, "late"), graph.ErrNotFound)
}

func TestAFailingNodeIsRetriedWithBackoffAndThenTakesItsErrorEdge(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var tries []time.Duration
		started := time.Now()
		b := graph.New[string]()
		b.AddNode("slow", func(ctx context.Context, _ string) (string, error) {
			tries = append(tries, time.Since(started))
			<-ctx.Done()
			return "spoiled", ctx.Err()
		}, graph.WithTimeout(time.Second), graph.WithRetry(graph.Retry{Tries: 3, Delay: time.Minute, MaxDelay: time.Hour}))
		b.AddNode("rescue", write("!"))
		b.AddEdge(graph.Start, "slow")
		b.AddEdge("slow", graph.End)
		b.AddErrorEdge("slow", "rescue", func(s string, err error) string { return s + err.Error() })
		b.AddEdge("rescue", graph.End)
		final, err := compile(t, b).Run(t.Context(), "> ")
		require.NoError(t, err)
		assert.Equal(t, "> context deadline exceeded!", final)
		require.Len(t, tries, 3)
		assert.InDelta(t, 53.5, tries[1].Seconds(), 7.5)
		assert.InDelta(t, 106, (tries[2] - tries[1]).Seconds(), 15)
	})
}

func TestFanOutKeepsItsLimitAndOrderAndAFailureCancelsTheRest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var branches []graph.Branch[string, string]
		for i, name := range []string{"x", "y", "z", "w"} {
			branches = append(branches, graph.Branch[string, string]{Name: name, Run: func(ctx context.Context, s string) (string, error) {
				if s == name {
					panic("boom")
				}
				select {
				case <-time.After(time.Duration(4-i) * time.Second):
					return name, nil
				case <-ctx.Done():
					return "", ctx.Err()
				}
			}})
		}
		g, started := only(t, graph.FanOut(2, branches, func(_ string, names []string) string { return strings.Join(names, "") })), time.Now()
		final, err := g.Run(t.Context(), "")
		require.NoError(t, err)
		assert.Equal(t, "xyzw", final)
		assert.Equal(t, 5*time.Second, time.Since(started), "two at a time, on a fake clock")

		_, err = g.Run(t.Context(), "y")
		require.EqualError(t, err, `node "only": node "y": panic: boom`)
		assert.Equal(t, 5*time.Second, time.Since(started))
	})
}

func TestAStreamShowsWhatHappensInsideBranchesAndSubgraphs(t *testing.T) {
	b := graph.New[int]()
	b.AddNode("double", func(ctx context.Context, n int) (int, error) {
		graph.Emit(ctx, "halfway")
		return 2 * n, nil
	})
	b.AddEdge(graph.Start, "double")
	b.AddEdge("double", graph.End)
	inner, err := b.Compile()
	require.NoError(t, err)
	count := graph.Subgraph(inner, func(s string) int { return len(s) }, func(_ string, n int) string { return fmt.Sprint(n) })
	g := only(t, graph.Map(1, strings.Fields, count, func(_ string, counts []string) string { return strings.Join(counts, "+") }))

	var seen []string
	for e, err := range g.Stream(t.Context(), "abc") {
		require.NoError(t, err)
		seen = append(seen, fmt.Sprint(e.Kind, " ", strings.Join(e.Path, "/"), " ", e.State, " ", e.Value))
	}
	assert.Equal(t, []string{
		"node_started only abc <nil>", "node_started only/0/double abc 3", "custom only/0/double abc halfway",
		"node_finished only/0/double abc 6", "node_finished only 6 <nil>", "run_finished  6 <nil>",
	}, seen)
	for e, err := range g.Stream(t.Context(), "a b c") {
		require.NoError(t, err)
		if e.Kind == graph.Custom {
			break // TestMain sees to it that no branch is left running
		}
	}
}
