package graph

import (
	"context"
	"iter"
	"sync"
)

// An EventKind says what an [Event] reports. Later releases may add kinds, so
// pass over those that you do not know.
type EventKind string

// The kinds of [Event].
const (
	NodeStarted  EventKind = "node_started"
	NodeFinished EventKind = "node_finished"
	Custom       EventKind = "custom" // from [Emit]
	RunFinished  EventKind = "run_finished"
)

// An Event is one thing that happened in a run.
type Event[S any] struct {
	Kind  EventKind
	Path  []string // the node's name, after those of the nodes and branches that hold it; empty for RunFinished
	Step  int      // the node's place in its graph's run, from 1; 0 for RunFinished
	State S        // the outermost graph's state at that moment
	Value any      // what was emitted, or for a node of a subgraph, that graph's state
}

// Emit sends a [Custom] event from a node to the run's stream, if it has one.
func Emit(ctx context.Context, value any) {
	if s := scopeOf(ctx); s.emit != nil {
		s.emit(Custom, s, value)
	}
}

// Stream is [Graph.Run] as a sequence of events. The last is a RunFinished,
// with the state and error that Run would return. A node waits until its event
// has been handled, and leaving the loop stops the run.
func (g *Graph[S]) Stream(ctx context.Context, state S, options ...RunOption) iter.Seq2[Event[S], error] {
	return stream(ctx, options, func(ctx context.Context, x *execution) (S, error) { return g.start(ctx, state, x) })
}

// ResumeStream is [Graph.Resume] as a sequence of events.
func (g *Graph[S]) ResumeStream(ctx context.Context, store Store, run string, options ...RunOption) iter.Seq2[Event[S], error] {
	return stream(ctx, options, func(ctx context.Context, x *execution) (S, error) { return g.resume(ctx, store, run, x) })
}

// stream runs the graph in a goroutine, so that the reader's loop stays on its
// own even when branches emit from others.
func stream[S any](ctx context.Context, options []RunOption, run func(context.Context, *execution) (S, error)) iter.Seq2[Event[S], error] {
	return func(yield func(Event[S], error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		events, handled, stopped, ended := make(chan Event[S]), make(chan struct{}), make(chan struct{}), make(chan struct{})
		defer func() {
			cancel()
			close(stopped)
			<-ended
		}()
		var turn sync.Mutex
		var state, final S
		var err error
		emit := func(kind EventKind, at *scope, value any) bool {
			turn.Lock()
			defer turn.Unlock()
			if kind != Custom && at.parent == nil {
				state, _ = value.(S)
				value = nil
			}
			select {
			case events <- Event[S]{Kind: kind, Path: at.path(), Step: at.step, State: state, Value: value}:
			case <-stopped:
				return false
			}
			select {
			case <-handled:
				return true
			case <-stopped:
				return false
			}
		}
		go func() {
			defer close(ended)
			final, err = run(ctx, &execution{runOptions: optionsOf(options), emit: emit})
		}()
		for {
			select {
			case event := <-events:
				if !yield(event, nil) {
					return
				}
				handled <- struct{}{}
			case <-ended:
				yield(Event[S]{Kind: RunFinished, State: final}, err)
				return
			}
		}
	}
}
