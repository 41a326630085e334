package graph

import (
	"errors"
	"fmt"
)

// ErrStepLimit ends a run that would pass its limit. See [WithStepLimit].
var ErrStepLimit = errors.New("step limit reached")

// A NodeError says at which node a run failed.
type NodeError struct {
	Node  string
	Err   error
	Stack []byte // set if the node or its route panicked
}

func (e *NodeError) Error() string { return fmt.Sprintf("node %q: %v", e.Node, e.Err) }

func (e *NodeError) Unwrap() error { return e.Err }
