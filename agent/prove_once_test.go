package agent_test

import (
	"context"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/graph"
	. "github.com/graphrun/graphrun/internal/testkit/modeltest"
)

// A recordingCounter is a store that counts how often a recording is read.
type recordingCounter struct {
	graph.Store
	reads atomic.Int32
}

func (s *recordingCounter) History(ctx context.Context, run string) ([]graph.Checkpoint, error) {
	if strings.HasSuffix(run, "/recording") {
		s.reads.Add(1)
	}
	return s.Store.History(ctx, run)
}

func TestTheRecordingIsReadOnceForAllTheVersionsOfARecipe(t *testing.T) {
	r := newTrial(t, `<p>The code is QX-48213</p><button onclick="did('it'); this.textContent = 'It is done'">Go</button>`, func(p Prompt) any {
		if p.Kind == "recipe" { // no step of the draft reads the code
			return Object{"flaw": "", "recipe": "version: 3\ngoal: Do the job\nsteps:" + clickStep("button", "Go") + checkStep("It is done")}
		}
		return Pass("The code is QX-48213.", "It is done", Act(Click(`button "Go"`)))
	})
	store := &recordingCounter{Store: new(graph.MemoryStore)}
	r.config.Store = store
	runID := r.pass().RunID
	store.reads.Store(0)

	compiled, err := agent.Compile(t.Context(), r.config, runID)
	require.NoError(t, err)
	assert.Equal(t, agent.Proven, compiled.Verdict, compiled.Reason)
	require.NotEmpty(t, r.model.Prompts("recipe"), "there is more than one version")
	assert.EqualValues(t, 1, store.reads.Load())
}
