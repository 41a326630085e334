package fleet

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/client"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/runs"
	"github.com/graphrun/graphrun/graph"
)

// fakeTemporal starts workflows and waits for them. Any other call, such as a query, panics.
type fakeTemporal struct {
	client.Client
	client.WorkflowRun
	busyWith string // the request of a workflow that the next one joins
	failure  error
	requests []request
}

func (f *fakeTemporal) ExecuteWorkflow(_ context.Context, _ client.StartWorkflowOptions, _ any, args ...any) (client.WorkflowRun, error) {
	if f.busyWith == "" {
		f.requests = append(f.requests, args[0].(request))
		f.busyWith = args[0].(request).ID
	}
	return f, nil
}

func (f *fakeTemporal) Get(_ context.Context, ended any) error {
	*ended.(*report), f.busyWith = report{RequestID: f.busyWith}, ""
	return f.failure
}

func TestAnAnswerIsHandedOverOnceEvenIfTheLastWorkflowIsStillEnding(t *testing.T) {
	answer := request{ID: "yes", Job: runs.Job{Next: &agent.Continuation{}}}
	for _, busyWith := range []string{"", "the job before"} {
		temporal := &fakeTemporal{busyWith: busyWith}
		require.NoError(t, (&Fleet{temporal}).submit(t.Context(), answer))
		assert.Equal(t, []request{answer}, temporal.requests)
	}
}

func TestAJobThatIsGivenAgainJoinsItsWorkflow(t *testing.T) {
	temporal := &fakeTemporal{busyWith: "the same job"}
	require.NoError(t, (&Fleet{temporal}).submit(t.Context(), request{ID: "again"}))
	assert.Empty(t, temporal.requests)
}

func TestAnErrorOfTemporalsFailsTheJob(t *testing.T) {
	job := runs.Job{Goal: agent.Goal{RunID: "run"}, Config: agent.Config{Store: new(graph.MemoryStore)}}
	outcome := (&Fleet{&fakeTemporal{failure: errors.New("it was terminated")}}).Work(t.Context(), job)
	assert.Contains(t, outcome.Reason, "it was terminated")
	assert.EqualValues(t, "failed", outcome.Status)
}

type flakyStore struct {
	graph.MemoryStore
	failures atomic.Int32 // how many of the next writes fail
}

func (s *flakyStore) Save(ctx context.Context, c graph.Checkpoint) error {
	if s.failures.Add(-1) >= 0 {
		return errors.New("the connection was reset")
	}
	return s.MemoryStore.Save(ctx, c)
}

func TestAFailedWriteOfCommandsIsTriedAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := new(flakyStore)
		written := func() string {
			c, err := store.Latest(t.Context(), commandsKey("run"))
			require.NoError(t, err)
			return string(c.State)
		}
		job := runs.Job{Goal: agent.Goal{RunID: "run"}, Config: agent.Config{Store: store}, Commands: new(runs.Mailbox)}

		store.failures.Store(2)
		defer forwardCommands(t.Context(), job)()
		assert.JSONEq(t, `{}`, written())

		store.failures.Store(2)
		job.Commands.Put(runs.Commands{Pause: true})
		time.Sleep(10 * time.Second)
		assert.JSONEq(t, `{"pause": true}`, written())
	})
}
