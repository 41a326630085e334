package graph

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"

	"github.com/looplab/fsm"
)

// Run takes state from Start to End. When it fails, it returns the state that
// the last finished node left, and a [*NodeError] that wraps the cause: the
// node's error or panic, [ErrStepLimit], or the context's error.
func (g *Graph[S]) Run(ctx context.Context, state S, options ...RunOption) (S, error) {
	return g.run(ctx, state, options, nil)
}

// errStopped ends a run whose stream nobody reads any more.
var errStopped = errors.New("stream stopped")

// run tells emit, unless it is nil, of each event, and stops if it returns false.
func (g *Graph[S]) run(ctx context.Context, state S, options []RunOption, emit func(Event[S]) bool) (S, error) {
	settings := runOptions{stepLimit: defaultStepLimit}
	for _, option := range options {
		option(&settings)
	}
	machine := fsm.NewFSM(Start, g.transitions, nil)
	for step := 1; ; step++ {
		name, err := g.move(machine, state)
		switch {
		case err != nil || name == End:
			return state, err
		case ctx.Err() != nil:
			return state, &NodeError{Node: name, Err: ctx.Err()}
		case step > settings.stepLimit:
			return state, &NodeError{Node: name, Err: fmt.Errorf("%w (%d)", ErrStepLimit, settings.stepLimit)}
		}
		if emit != nil && !emit(Event[S]{Kind: NodeStarted, Path: []string{name}, Step: step, State: state}) {
			return state, errStopped
		}
		next, err := g.nodes[name].call(ctx, state)
		if err != nil {
			return state, err
		}
		state = next
		if emit != nil && !emit(Event[S]{Kind: NodeFinished, Path: []string{name}, Step: step, State: state}) {
			return state, errStopped
		}
	}
}

// move asks the current node's route for a label and offers it to the machine
// as an event. It returns the node that the machine is at afterwards.
func (g *Graph[S]) move(machine *fsm.FSM, state S) (_ string, err error) {
	from := machine.Current()
	defer catch(from, &err)
	exit, label := g.exits[from], ""
	if exit.route != nil {
		label = exit.route(state)
	}
	// Not the run's context: a cancelled one would jam the machine for good.
	if refusal := machine.Event(context.Background(), label); refusal != nil {
		if _, selfLoop := errors.AsType[fsm.NoTransitionError](refusal); !selfLoop {
			return "", &NodeError{Node: from, Err: fmt.Errorf("its route returned %q, which is none of %q", label, exit.labels())}
		}
	}
	return machine.Current(), nil
}

func (n *node[S]) call(ctx context.Context, state S) (_ S, err error) {
	defer catch(n.name, &err)
	if n.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, n.timeout)
		defer cancel()
	}
	if state, err = n.run(ctx, state); err != nil {
		return state, &NodeError{Node: n.name, Err: err}
	}
	return state, nil
}

// catch, when deferred, turns a panic into an error that names the node.
func catch(node string, err *error) {
	if value := recover(); value != nil {
		*err = &NodeError{Node: node, Err: fmt.Errorf("panic: %v", value), Stack: debug.Stack()}
	}
}
