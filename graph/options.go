package graph

import "time"

const defaultStepLimit = 1000

// A NodeOption changes how one node runs.
type NodeOption func(*nodeOptions)

type nodeOptions struct {
	timeout time.Duration
}

// WithTimeout cancels the node's context after d, each time the node runs.
func WithTimeout(d time.Duration) NodeOption {
	return func(o *nodeOptions) { o.timeout = d }
}

// A RunOption changes one run.
type RunOption func(*runOptions)

type runOptions struct {
	stepLimit int
}

// WithStepLimit fails the run with [ErrStepLimit] rather than run more than n
// nodes. The default is 1,000.
func WithStepLimit(n int) RunOption {
	return func(o *runOptions) { o.stepLimit = n }
}
