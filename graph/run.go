package graph

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/looplab/fsm"
)

// Run takes state from Start to End. When it fails, it returns the state that
// the last finished node left, and a [*NodeError] that wraps the cause: the
// node's error or panic, an [*Interrupt], [ErrPaused], [ErrStepLimit], or the context's error.
func (g *Graph[S]) Run(ctx context.Context, state S, options ...RunOption) (S, error) {
	return g.start(ctx, state, newExecution(options))
}

// An execution is what all nodes of one run share, however deep they lie.
type execution struct {
	*runOptions
	journal *journal                                             // nil with no store
	emit    func(kind EventKind, at *scope, value any) (ok bool) // nil with no stream

	children unstoredChildren // used with no store
}

// newExecution returns the execution of a run that has no stream of its own.
func newExecution(options []RunOption) *execution {
	x := &execution{runOptions: optionsOf(options)}
	if x.parent != nil && x.parent.emit != nil {
		x.emit = x.parent.forward
	}
	return x
}

// A position is a run between two steps.
type position[S any] struct {
	State S      `json:"state"`
	Step  int    `json:"step"` // how many have finished
	Next  string `json:"next"`
}

func (g *Graph[S]) start(ctx context.Context, state S, x *execution) (S, error) {
	if x.answers != nil || x.update != nil || x.next != "" {
		return state, errors.New("WithAnswer, WithUpdate and WithNext are options of Resume, not of Run")
	}
	if err := g.checkBreaks(x.runOptions); err != nil {
		return state, err
	}
	if x.store != nil {
		x.journal = &journal{store: x.store, checkpoint: Checkpoint{Run: x.run, Fingerprint: g.fingerprint}}
	}
	return g.walk(ctx, x, nil, position[S]{State: state, Next: Start}, saver[S](ctx, x))
}

// saver returns what stores the positions of the outermost graph, or nil.
func saver[S any](ctx context.Context, x *execution) func(position[S]) error {
	if x.journal == nil {
		return nil
	}
	return func(p position[S]) error {
		data, err := encodeState(x.runOptions, p.State)
		if err != nil {
			return fmt.Errorf("the state cannot be stored as JSON: %w", err)
		}
		return x.journal.advance(ctx, p.Step, p.Next, data)
	}
}

// errStopped ends a run whose stream nobody reads any more.
var errStopped = errors.New("stream stopped")

// walk runs nodes from a position to End. Within is the scope of the node that holds this graph, if any.
func (g *Graph[S]) walk(ctx context.Context, x *execution, within *scope, at position[S], save func(position[S]) error) (S, error) {
	machine := fsm.NewFSM(at.Next, g.transitions, nil)
	for first := at.Step; at.Next != End; {
		name, rescued := at.Next, false
		if name != Start {
			if ctx.Err() != nil {
				return at.State, &NodeError{Node: name, Err: ctx.Err()}
			}
			if x.wantsPause() {
				return at.State, &NodeError{Node: name, Err: ErrPaused}
			}
			if at.Step-first >= x.stepLimit {
				return at.State, &NodeError{Node: name, Err: fmt.Errorf("%w (%d)", ErrStepLimit, x.stepLimit)}
			}
			var err error
			enter := func(name string) *scope {
				return &scope{Context: ctx, execution: x, parent: within, name: name, step: at.Step + 1}
			}
			at.State, rescued, err = g.visit(name, enter, at.State)
			if err != nil {
				return at.State, x.park(ctx, within, err)
			}
			at.Step++
		}
		var err error
		if at.Next, err = g.move(machine, at.State, rescued); err != nil {
			return at.State, err
		}
		if save != nil {
			if err := save(at); err != nil {
				return at.State, &NodeError{Node: name, Err: err}
			}
		}
		// Only now, so that a reader who stops here does not lose the step.
		if x.emit != nil && name != Start && !x.emit(NodeFinished, &scope{parent: within, name: name, step: at.Step}, at.State) {
			return at.State, errStopped
		}
		if within == nil && x.breaksBetween(name, at.Next) {
			return at.State, &NodeError{Node: at.Next, Err: ErrPaused}
		}
	}
	return at.State, nil
}

// visit runs a node, and again after each detour that its failure leads to.
func (g *Graph[S]) visit(name string, enter func(node string) *scope, state S) (S, bool, error) {
	for detours := 0; ; detours++ {
		s := enter(name)
		next, rescued, err := g.nodes[name].visit(s, state)
		i := slices.IndexFunc(g.detours, func(d detour[S]) bool { return err != nil && s.mayRecover(err) && d.when(err) })
		if i < 0 {
			return next, rescued, err
		}
		if detours == s.stepLimit {
			return state, false, &NodeError{Node: name, Err: fmt.Errorf("%w (%d)", ErrStepLimit, s.stepLimit)}
		}
		s = enter(g.detours[i].name)
		if state, _, err = g.detours[i].visit(s, state); err != nil {
			return state, false, err
		}
		if s.emit != nil && !s.emit(NodeFinished, s, state) {
			return state, false, errStopped
		}
	}
}

// move asks the current node's route for a label and offers it to the machine
// as an event. It returns the node that the machine is at afterwards.
func (g *Graph[S]) move(machine *fsm.FSM, state S, rescued bool) (_ string, err error) {
	from := machine.Current()
	defer catch(from, &err)
	exit, label := g.exits[from], ""
	if rescued {
		label = errorLabel
	} else if exit.route != nil {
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
