package agent

import (
	"fmt"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/graph"
)

// The agents that a custom node runs side by side are all kept in the store of that node's run.
func TestRunsSideBySideCanShareTheStoreOfARun(t *testing.T) {
	store, err := Config{}.openStore(t.Context())
	require.NoError(t, err)
	var branches sync.WaitGroup
	for branch := range 8 {
		branches.Go(func() {
			for i := range 3000 {
				run := fmt.Sprint(branch, "-", i)
				assert.NoError(t, store.Save(t.Context(), graph.Checkpoint{Format: graph.FormatVersion, Run: run, Revision: 1, State: []byte(`{"logged":0}`)}))
				_, err := store.Latest(t.Context(), run)
				assert.NoError(t, err)
			}
		})
	}
	branches.Wait()
}
