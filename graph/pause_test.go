package graph_test

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/graph"
)

func addOne(_ context.Context, n int) (int, error) { return n + 1, nil }

func ExampleWithBreakBefore() {
	g, store, ctx := line(addOne, addOne), new(graph.MemoryStore), context.Background()
	fmt.Println(g.Run(ctx, 0, graph.WithStore(store, "sum"), graph.WithBreakBefore("step2")))

	// While the run is paused, its state can be changed.
	fmt.Println(g.Resume(ctx, store, "sum", graph.WithUpdate(func(n int) int { return 10 * n })))
	// Output:
	// 1 node "step2": paused
	// 11 <nil>
}

func ExampleWithPause() {
	var wanted atomic.Bool // which any goroutine may set
	g := line(func(_ context.Context, n int) (int, error) {
		wanted.Store(true)
		return n + 1, nil
	}, addOne)
	store, ctx := new(graph.MemoryStore), context.Background()
	_, err := g.Run(ctx, 0, graph.WithStore(store, "sum"), graph.WithPause(wanted.Load))
	fmt.Println(errors.Is(err, graph.ErrPaused))
	fmt.Println(g.Resume(ctx, store, "sum"))
	// Output:
	// true
	// 2 <nil>
}

func ExampleSleepUntil() {
	g := line(func(ctx context.Context, n int) (int, error) {
		return n, graph.SleepUntil(ctx, "new year", time.Date(2100, 1, 1, 0, 0, 0, 0, time.UTC))
	})
	_, err := g.Run(context.Background(), 0, graph.WithStore(new(graph.MemoryStore), "wait"))
	if asleep, ok := errors.AsType[*graph.Interrupt](err); ok {
		fmt.Println("resume it on", asleep.WakeTime().Format(time.DateOnly))
	}
	// Output: resume it on 2100-01-01
}

func TestARunStopsOnceAtEachBreak(t *testing.T) {
	g, store := line(addOne, addOne, addOne), new(graph.MemoryStore)
	breaks := []graph.RunOption{graph.WithBreakBefore("step1", "step2"), graph.WithBreakAfter("step1", "step3")}
	var stops []int
	n, err := g.Run(t.Context(), 0, append(breaks, graph.WithStore(store, "run"))...)
	for errors.Is(err, graph.ErrPaused) {
		stops = append(stops, n)
		n, err = g.Resume(t.Context(), store, "run", breaks...)
	}
	require.NoError(t, err)
	assert.Equal(t, []int{0, 1, 3}, stops)

	_, err = g.Run(t.Context(), 0, graph.WithBreakAfter("stpe1"))
	assert.ErrorContains(t, err, `no node "stpe1"`)
}

func TestAPauseWithinBranchesRepeatsAndCancelsNoEffect(t *testing.T) {
	var effects atomic.Int32
	var wanted atomic.Bool
	twoEffects := func(ctx context.Context, _ int) (int, error) {
		for range 2 {
			if err := graph.PausePoint(ctx); err != nil {
				return 0, err
			}
			_, err := graph.Once(ctx, "effect", func(ctx context.Context) (int, error) {
				wanted.Store(true)
				return int(effects.Add(1)), ctx.Err()
			})
			if err != nil {
				return 0, err
			}
		}
		return 1, nil
	}
	branches := []graph.Branch[int, int]{{Name: "a", Run: twoEffects}, {Name: "b", Run: twoEffects}}
	g, store := line(graph.FanOut(0, branches, func(_ int, done []int) int { return done[0] + done[1] })), new(graph.MemoryStore)

	_, err := g.Run(t.Context(), 0, graph.WithStore(store, "run"), graph.WithPause(wanted.Load))
	require.ErrorIs(t, err, graph.ErrPaused)
	n, err := g.Resume(t.Context(), store, "run")
	require.NoError(t, err)
	assert.Equal(t, 2, n)
	assert.EqualValues(t, 4, effects.Load())
}

func TestASleepKeepsItsFirstTimeAndCanBeEndedEarly(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := line(func(ctx context.Context, n int) (int, error) {
			return n + 1, graph.SleepUntil(ctx, "hour", time.Now().Add(time.Hour))
		})
		store, due := new(graph.MemoryStore), time.Now().Add(time.Hour)
		for _, run := range []string{"waits", "woken"} {
			_, _ = g.Run(t.Context(), 0, graph.WithStore(store, run))
		}
		time.Sleep(59 * time.Minute)
		_, err := g.Resume(t.Context(), store, "waits")
		asleep, ok := errors.AsType[*graph.Interrupt](err)
		require.True(t, ok, err)
		assert.True(t, due.Equal(asleep.WakeTime()))
		_, err = g.Resume(t.Context(), store, "woken", graph.WithAnswer("", true))
		require.NoError(t, err)

		time.Sleep(time.Minute)
		_, err = g.Resume(t.Context(), store, "waits")
		require.NoError(t, err)

		_, err = g.Run(t.Context(), 0) // with no store
		require.NoError(t, err)
		assert.Equal(t, time.Hour, time.Since(due))
	})
}
