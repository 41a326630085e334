package graph

import (
	"errors"
	"fmt"
)

// ErrStepLimit ends a run that would pass its limit. See [WithStepLimit].
var ErrStepLimit = errors.New("step limit reached")

// The reasons for which a stored run is refused.
var (
	// ErrNotFound means that the store has no such run or step.
	ErrNotFound = errors.New("not found in the store")
	// ErrConflict means that another writer has the run, or that a new run's ID is taken.
	ErrConflict = errors.New("the run has been written by someone else")
	// ErrGraphChanged means that the run was stored by a graph with other nodes or edges. See [WithChangedGraph].
	ErrGraphChanged = errors.New("the graph has changed since the run was stored")
)

// A NodeError says at which node a run failed.
type NodeError struct {
	Node  string
	Err   error
	Stack []byte // set if the node or its route panicked
}

func (e *NodeError) Error() string { return fmt.Sprintf("node %q: %v", e.Node, e.Err) }

func (e *NodeError) Unwrap() error { return e.Err }
