// Package otelgraph traces a graph's nodes with OpenTelemetry.
//
//	b.Use(otelgraph.Middleware[State](otel.GetTracerProvider()))
package otelgraph

import (
	"context"
	"errors"

	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/codes"
	"go.opentelemetry.io/otel/trace"

	"github.com/graphrun/graphrun/graph"
)

// Middleware makes a span, named after the node, of each try of each node. A run
// that parks is no error: its span has the attribute graph.interrupted.
func Middleware[S any](provider trace.TracerProvider) graph.Middleware[S] {
	tracer := provider.Tracer("github.com/graphrun/graphrun/graph")
	return func(node string, next graph.NodeFunc[S]) graph.NodeFunc[S] {
		return func(ctx context.Context, state S) (S, error) {
			ctx, span := tracer.Start(ctx, node, trace.WithAttributes(attribute.String("graph.node", node)))
			defer span.End()
			state, err := next(ctx, state)
			if _, parked := errors.AsType[*graph.Interrupt](err); parked {
				span.SetAttributes(attribute.Bool("graph.interrupted", true))
			} else if err != nil {
				span.RecordError(err)
				span.SetStatus(codes.Error, err.Error())
			}
			return state, err
		}
	}
}
