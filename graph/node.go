package graph

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime/debug"
	"time"
)

// visit runs a node with all its tries. It returns the state as it was if the
// node failed, unless the failure takes an error edge.
func (n *node[S]) visit(s *scope, state S) (_ S, rescued bool, err error) {
	if s.emit != nil && !s.emit(NodeStarted, s, state) {
		return state, false, errStopped
	}
	next, err := n.try(s, state)
	for try, delay := 1, n.retry.Delay; err != nil && try < n.retry.Tries && s.mayRecover(err) && n.retry.allows(err); try++ {
		delay = min(delay, cmp.Or(n.retry.MaxDelay, time.Minute))
		select {
		case <-time.After(delay - rand.N(delay/4+1)):
		case <-s.Done():
			return state, false, &NodeError{Node: n.name, Err: errors.Join(s.Err(), errors.Unwrap(err))}
		}
		delay *= 2
		// A new scope counts keys afresh, so this try finds what the last one remembered.
		next, err = n.try(&scope{Context: s.Context, execution: s.execution, parent: s.parent, name: s.name, step: s.step}, state)
	}
	switch {
	case err == nil:
		return next, false, nil
	case n.rescue == nil || !s.mayRecover(err):
		return state, false, err
	}
	if next, err = n.rescue.apply(state, errors.Unwrap(err)); err != nil {
		return state, false, err
	}
	return next, true, nil
}

func (n *node[S]) try(s *scope, state S) (_ S, err error) {
	defer catch(n.name, &err)
	var ctx context.Context = s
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

// mayRecover is false for what stops the run as a whole, and is no failure of the node.
func (s *scope) mayRecover(err error) bool {
	return !isWaiting(err) && s.Err() == nil && !errors.Is(err, errStopped) && !errors.Is(err, ErrGraphChanged) && s.journal.fault() == nil
}

func (r Retry) allows(err error) bool {
	failure, _ := errors.AsType[*NodeError](err)
	if r.If != nil {
		return r.If(failure.Err)
	}
	return failure.Stack == nil && !errors.Is(err, ErrUnknownOutcome)
}

func (r *rescue[S]) apply(state S, cause error) (_ S, err error) {
	defer catch(r.from, &err)
	if r.note != nil {
		state = r.note(state, cause)
	}
	return state, nil
}

// catch, when deferred, turns a panic into an error that names the node.
func catch(node string, err *error) {
	if value := recover(); value != nil {
		*err = &NodeError{Node: node, Err: fmt.Errorf("panic: %v", value), Stack: debug.Stack()}
	}
}
