package agent_test

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tmc/langchaingo/llms"

	"github.com/graphrun/graphrun/agent"
	. "github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/planner"
)

// panicsOnSecondCall is a model with a bug.
type panicsOnSecondCall struct {
	llms.Model
	called bool
}

func (m *panicsOnSecondCall) GenerateContent(ctx context.Context, messages []llms.MessageContent, options ...llms.CallOption) (*llms.ContentResponse, error) {
	if m.called {
		panic("a bug in the model's client")
	}
	m.called = true
	return m.Model.GenerateContent(ctx, messages, options...)
}

func TestAPanicInARetrievalsGoroutineFailsTheRunAndNotTheProcess(t *testing.T) {
	r := newTrial(t, "<p>Some words</p>", func(Prompt) any { return Plan(Read()) })
	r.config.Planner.Model = &panicsOnSecondCall{Model: r.config.Planner.Model}
	result, err := agent.Run(t.Context(), r.config, r.goal)
	require.ErrorContains(t, err, "a bug in the model's client")
	assert.Equal(t, planner.Failed, result.Status)
}

func TestAStartThatFailsLeavesNothingInTheStore(t *testing.T) {
	r := newTrial(t, "Hello", func(Prompt) any {
		return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "wrong key", http.StatusUnauthorized) })
	})
	r.goal.RunID = "first"
	_, err := agent.Run(t.Context(), r.config, r.goal)
	require.ErrorIs(t, err, agent.ErrNotStarted)

	runs, err := agent.List(t.Context(), r.config)
	require.NoError(t, err)
	assert.Empty(t, runs)
	_, err = os.Stat(filepath.Join(r.config.StateDir, "runs", "first"))
	assert.ErrorIs(t, err, os.ErrNotExist)

	r.script(func(Prompt) any { return Pass("Done.", "Hello") })
	assert.Equal(t, "first", r.pass().RunID)
}
