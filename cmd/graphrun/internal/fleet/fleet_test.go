package fleet

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/converter"
)

// noWorkerYet is a Temporal whose first query fails, as it does while no worker is up.
type noWorkerYet struct {
	client.Client
	queries int
	signals []Order
}

func (c *noWorkerYet) SignalWithStartWorkflow(_ context.Context, _, _ string, signal any, _ client.StartWorkflowOptions, _ any, _ ...any) (client.WorkflowRun, error) {
	c.signals = append(c.signals, signal.(Order))
	return nil, nil
}

func (c *noWorkerYet) QueryWorkflow(context.Context, string, string, string, ...any) (converter.EncodedValue, error) {
	if c.queries++; c.queries == 1 {
		return nil, errors.New("no poller seen")
	}
	payloads, err := converter.GetDefaultDataConverter().ToPayloads(stretch{Order: c.signals[0].ID, Ended: true})
	return client.NewValue(payloads), err
}

func TestAnAnswerIsHandedOverOnceEvenIfAQueryFails(t *testing.T) {
	temporal := &noWorkerYet{}
	answer := Order{ID: "yes", Answers: true}
	last, err := (&Fleet{temporal}).follow(t.Context(), "graphrun/run", answer)
	require.NoError(t, err)
	assert.True(t, last.Ended)
	assert.Equal(t, []Order{answer}, temporal.signals)
}
