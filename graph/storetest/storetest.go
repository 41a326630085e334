// Package storetest tests that a [graph.Store] behaves as the engine needs.
//
//	func TestMyStore(t *testing.T) {
//		storetest.Run(t, func(t *testing.T) graph.Store { return newEmptyStore(t) })
//	}
package storetest

import (
	"encoding/json"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/graph"
)

// Run runs the suite. Open returns an empty store for each test. A [graph.Rememberer] gets the tests of its memory too.
func Run(t *testing.T, open func(*testing.T) graph.Store) {
	for name, test := range map[string]func(*testing.T, graph.Store){
		"a checkpoint comes back whole":         roundTrip,
		"a step keeps only its last revision":   history,
		"a write out of turn is a conflict":     conflicts,
		"of writers side by side only one wins": race,
		"pruning keeps the latest":              prune,

		"memories come back whole and outlast runs": withMemory(memories),
		"a claim stores both its parts or neither":  withMemory(claims),
		"of claims side by side only one wins":      withMemory(claimRace),
	} {
		t.Run(name, func(t *testing.T) { test(t, open(t)) })
	}
}

func checkpoint(run string, step, revision int) graph.Checkpoint {
	return graph.Checkpoint{Format: graph.FormatVersion, Run: run, Step: step, Revision: revision, Next: "a", State: json.RawMessage(`{}`)}
}

func save(t *testing.T, store graph.Store, run string, steps ...int) {
	for i, step := range steps {
		require.NoError(t, store.Save(t.Context(), checkpoint(run, step, i+1)))
	}
}

func revisions(t *testing.T, store graph.Store, run string) []int {
	checkpoints, err := store.History(t.Context(), run)
	require.NoError(t, err)
	var found []int
	for _, c := range checkpoints {
		found = append(found, c.Revision)
	}
	return found
}

func roundTrip(t *testing.T, store graph.Store) {
	want := checkpoint("it's 运行/1", 7, 1)
	want.Fingerprint, want.Time = "f00d", time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)
	want.State, want.Journal = json.RawMessage(`{"z":"\u0000é","a":12345678901234567890}`), json.RawMessage(`{"k":true}`)
	want.Questions = []graph.Question{{ID: "1:a/ask:ok", Key: "ok", Path: []string{"a"}, Value: json.RawMessage(`"Go?"`)}}
	_, err := store.Latest(t.Context(), want.Run)
	require.ErrorIs(t, err, graph.ErrNotFound)

	require.NoError(t, store.Save(t.Context(), want))
	got, err := store.Latest(t.Context(), want.Run)
	require.NoError(t, err)
	assert.Equal(t, want, got)

	clear(got.State)
	got, err = store.Latest(t.Context(), want.Run)
	require.NoError(t, err)
	assert.Equal(t, want, got, "what a caller does to a checkpoint must not reach the store")
}

func history(t *testing.T, store graph.Store) {
	save(t, store, "b", 0, 1, 1, 2, 10)
	save(t, store, "B", 0)
	save(t, store, "a", 0)
	assert.Equal(t, []int{1, 3, 4, 5}, revisions(t, store, "b"))
	latest, err := store.Latest(t.Context(), "b")
	require.NoError(t, err)
	assert.Equal(t, 10, latest.Step)
	runs, err := store.Runs(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []string{"B", "a", "b"}, runs)
}

func conflicts(t *testing.T, store graph.Store) {
	require.ErrorIs(t, store.Save(t.Context(), checkpoint("r", 0, 2)), graph.ErrConflict)
	save(t, store, "r", 0, 1)
	for _, revision := range []int{1, 2, 4} {
		require.ErrorIs(t, store.Save(t.Context(), checkpoint("r", 1, revision)), graph.ErrConflict)
	}
	assert.Equal(t, []int{1, 2}, revisions(t, store, "r"))
}

func race(t *testing.T, store graph.Store) {
	for revision := 1; revision <= 10; revision++ {
		var winners atomic.Int32
		var group sync.WaitGroup
		for range 8 {
			group.Go(func() {
				if err := store.Save(t.Context(), checkpoint("r", revision, revision)); !errors.Is(err, graph.ErrConflict) {
					assert.NoError(t, err)
					winners.Add(1)
				}
			})
		}
		group.Wait()
		require.EqualValues(t, 1, winners.Load())
	}
}

func prune(t *testing.T, store graph.Store) {
	save(t, store, "r", 0, 1, 2, 3)
	save(t, store, "other", 0, 1)
	require.NoError(t, store.Prune(t.Context(), "r", 2))
	require.NoError(t, store.Save(t.Context(), checkpoint("r", 4, 5)))
	assert.Equal(t, []int{3, 4, 5}, revisions(t, store, "r"))

	require.NoError(t, store.Prune(t.Context(), "r", 0))
	require.NoError(t, store.Prune(t.Context(), "never stored", 0))
	_, err := store.History(t.Context(), "r")
	require.ErrorIs(t, err, graph.ErrNotFound)
	assert.Equal(t, []int{1, 2}, revisions(t, store, "other"))
	save(t, store, "r", 0) // its ID is free again
}
