package graph

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// ErrPaused stops a run at a break, or because [WithPause] has asked for it. The run has not failed:
// [Graph.Resume] goes on with it, and [WithUpdate] changes its state first.
var ErrPaused = errors.New("paused")

// WithPause lets a run be paused from outside. The run calls wanted before each node and at each
// [PausePoint], maybe from several goroutines, and stops with [ErrPaused] if that returns true.
func WithPause(wanted func() bool) RunOption {
	return func(o *runOptions) { o.pauseWanted = wanted }
}

// WithBreakBefore pauses the run each time that it is about to run one of these nodes
// of the outermost graph. Resume does not break again before the node that it goes on at.
func WithBreakBefore(nodes ...string) RunOption {
	return func(o *runOptions) { o.breakBefore = append(o.breakBefore, nodes...) }
}

// WithBreakAfter pauses the run each time that one of these nodes of the outermost graph has finished.
func WithBreakAfter(nodes ...string) RunOption {
	return func(o *runOptions) { o.breakAfter = append(o.breakAfter, nodes...) }
}

// PausePoint lets a long node pause between two of its effects. It returns [ErrPaused] if a pause is
// wanted, and the node must return that. After Resume the node starts again, and [Once] repeats nothing.
func PausePoint(ctx context.Context) error {
	if scopeOf(ctx).wantsPause() {
		return ErrPaused
	}
	return nil
}

func (o *runOptions) wantsPause() bool { return o.pauseWanted != nil && o.pauseWanted() }

// checkBreaks finds a misspelt name, at which the run would never stop.
func (g *Graph[S]) checkBreaks(o *runOptions) error {
	for _, name := range slices.Concat(o.breakBefore, o.breakAfter) {
		if g.nodes[name] == nil {
			return fmt.Errorf("there is no node %q to break at", name)
		}
	}
	return nil
}

// breaksBetween reports whether there is a break on the way from one node to the next.
func (o *runOptions) breaksBetween(from, next string) bool {
	return slices.Contains(o.breakAfter, from) || slices.Contains(o.breakBefore, next)
}

// isWaiting reports whether an error only says that the run is to go on later.
func isWaiting(err error) bool {
	_, asks := errors.AsType[*Interrupt](err)
	return asks || errors.Is(err, ErrPaused)
}
