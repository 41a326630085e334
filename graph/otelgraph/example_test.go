package otelgraph_test

import (
	"context"
	"fmt"

	"go.opentelemetry.io/otel/sdk/trace"
	"go.opentelemetry.io/otel/sdk/trace/tracetest"

	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/graph/otelgraph"
)

func ExampleMiddleware() {
	spans := tracetest.NewSpanRecorder()
	b := graph.New[int]()
	b.AddNode("double", func(_ context.Context, n int) (int, error) { return 2 * n, nil })
	b.AddEdge(graph.Start, "double")
	b.AddEdge("double", graph.End)
	b.Use(otelgraph.Middleware[int](trace.NewTracerProvider(trace.WithSpanProcessor(spans))))
	g, _ := b.Compile()
	_, _ = g.Run(context.Background(), 1)
	fmt.Println(spans.Ended()[0].Name())
	// Output: double
}
