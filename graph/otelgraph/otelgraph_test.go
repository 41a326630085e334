package otelgraph_test

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"

	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/graph/otelgraph"
)

func TestEachTryIsASpanAndOnlyAFailureIsAnError(t *testing.T) {
	recorder, tries := tracetest.NewSpanRecorder(), 0
	b := graph.New[int]()
	b.Use(otelgraph.Middleware[int](trace.NewTracerProvider(trace.WithSpanProcessor(recorder))))
	b.AddNode("flaky", func(ctx context.Context, _ int) (int, error) {
		if tries++; tries == 1 {
			return 0, errors.New("not yet")
		}
		return graph.Ask[int](ctx, "n", "How many?")
	}, graph.WithRetry(graph.Retry{Tries: 3}))
	b.AddEdge(graph.Start, "flaky")
	b.AddEdge("flaky", graph.End)
	g, err := b.Compile()
	require.NoError(t, err)
	_, err = g.Run(t.Context(), 0)
	require.ErrorContains(t, err, "waiting for an answer")

	spans := recorder.Ended()
	require.Len(t, spans, 2)
	assert.Equal(t, "flaky", spans[0].Name())
	assert.Equal(t, []codes.Code{codes.Error, codes.Unset}, []codes.Code{spans[0].Status().Code, spans[1].Status().Code})
}
