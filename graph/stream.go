package graph

import (
	"context"
	"errors"
	"iter"
)

// An EventKind says what an [Event] reports. Later releases may add kinds, so
// pass over those that you do not know.
type EventKind string

// The kinds of [Event].
const (
	NodeStarted  EventKind = "node_started"
	NodeFinished EventKind = "node_finished"
	RunFinished  EventKind = "run_finished"
)

// An Event is one thing that happened in a run.
type Event[S any] struct {
	Kind  EventKind
	Path  []string // the node's name, after those of the nodes that hold it; empty for RunFinished
	Step  int      // the node's place in the run, from 1; 0 for RunFinished
	State S        // the payload: the state at that moment
}

// Stream is [Graph.Run] as a sequence of events. The last is a RunFinished,
// with the state and error that Run would return. Nodes run as the loop asks
// for events, so leaving the loop stops the run.
func (g *Graph[S]) Stream(ctx context.Context, state S, options ...RunOption) iter.Seq2[Event[S], error] {
	return func(yield func(Event[S], error) bool) {
		final, err := g.run(ctx, state, options, func(e Event[S]) bool { return yield(e, nil) })
		if !errors.Is(err, errStopped) {
			yield(Event[S]{Kind: RunFinished, State: final}, err)
		}
	}
}
