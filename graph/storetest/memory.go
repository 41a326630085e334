package storetest

import (
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/graph"
)

// withMemory skips a test for a store that keeps no memory across runs.
func withMemory(test func(*testing.T, graph.Rememberer)) func(*testing.T, graph.Store) {
	return func(t *testing.T, store graph.Store) {
		rememberer, remembers := store.(graph.Rememberer)
		if !remembers {
			t.Skip("the store is not a graph.Rememberer")
		}
		test(t, rememberer)
	}
}

func memory(space, key, value string) graph.Memory {
	return graph.Memory{Space: space, Key: key, Value: json.RawMessage(value), Run: "r", Time: time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)}
}

func memories(t *testing.T, store graph.Rememberer) {
	ctx := t.Context()
	first, second, other := memory("a", "B", `1`), memory("a", "it's 运行", `{"n":12345678901234567890}`), memory("Z", "B", `2`)
	require.NoError(t, store.Remember(ctx, second, memory("a", "B", `"replaced"`), other))
	require.NoError(t, store.Remember(ctx, first))
	save(t, store, "r", 0)
	require.NoError(t, store.Prune(ctx, "r", 0))

	got, err := store.Recall(ctx, "Z", "B")
	require.NoError(t, err)
	assert.Equal(t, other, got)
	all, err := store.Memories(ctx, "a")
	require.NoError(t, err)
	assert.Equal(t, []graph.Memory{first, second}, all)
	spaces, err := store.Spaces(ctx)
	require.NoError(t, err)
	assert.Equal(t, []string{"Z", "a"}, spaces)

	require.NoError(t, store.Forget(ctx, "Z", "B", "never stored"))
	_, err = store.Recall(ctx, "Z", "B")
	require.ErrorIs(t, err, graph.ErrNotFound)
	spaces, err = store.Spaces(ctx)
	require.NoError(t, err)
	assert.Equal(t, []string{"a"}, spaces)
}

func claims(t *testing.T, store graph.Rememberer) {
	ctx, key := t.Context(), memory("a", "key", `1`)
	require.ErrorIs(t, store.Claim(ctx, checkpoint("r", 0, 2), key), graph.ErrConflict)
	_, err := store.Recall(ctx, "a", "key")
	require.ErrorIs(t, err, graph.ErrNotFound, "a claim whose checkpoint is refused takes no key")

	require.NoError(t, store.Claim(ctx, checkpoint("r", 0, 1), key))
	require.ErrorIs(t, store.Claim(ctx, checkpoint("r", 1, 2), memory("a", "key", `2`)), graph.ErrClaimed)
	assert.Equal(t, []int{1}, revisions(t, store, "r"), "a claim whose key is taken saves no checkpoint")
	got, err := store.Recall(ctx, "a", "key")
	require.NoError(t, err)
	assert.Equal(t, key, got)
}

func claimRace(t *testing.T, store graph.Rememberer) {
	for key := range 10 {
		var winners atomic.Int32
		var group sync.WaitGroup
		for run := range 8 {
			group.Go(func() {
				err := store.Claim(t.Context(), checkpoint(fmt.Sprint(key, "-", run), 0, 1), memory("a", fmt.Sprint(key), `1`))
				if !errors.Is(err, graph.ErrClaimed) {
					assert.NoError(t, err)
					winners.Add(1)
				}
			})
		}
		group.Wait()
		require.EqualValues(t, 1, winners.Load())
	}
}
