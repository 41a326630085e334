package graph

import (
	"encoding/json"
	"fmt"
	"time"
)

const defaultStepLimit = 1000

// A NodeOption changes how one node runs.
type NodeOption func(*nodeOptions)

type nodeOptions struct {
	timeout time.Duration
	retry   Retry
}

// WithTimeout cancels the node's context after d, on each try.
func WithTimeout(d time.Duration) NodeOption {
	return func(o *nodeOptions) { o.timeout = d }
}

// Retry says how a node that fails is tried again.
type Retry struct {
	// Tries counts the first one too.
	Tries int
	// Delay is the wait before the second try. It doubles each time, less up to
	// a quarter at random. By default there is none.
	Delay time.Duration
	// MaxDelay bounds the wait. The default is a minute.
	MaxDelay time.Duration
	// If chooses the errors that are worth another try. By default all are, but
	// for a panic and [ErrUnknownOutcome].
	If func(error) bool
}

// WithRetry runs the node again, on the state that it was given, when it fails.
func WithRetry(retry Retry) NodeOption {
	return func(o *nodeOptions) { o.retry = retry }
}

// A RunOption changes one run.
type RunOption func(*runOptions)

type runOptions struct {
	parent       *scope // of the node whose [Child] the run is, or nil
	stepLimit    int
	store        Store
	run          string
	answers      []answer
	changedGraph bool
	update       any // a func(S) S
	next         string
	encode       any // a func(S) ([]byte, error)

	pauseWanted             func() bool
	breakBefore, breakAfter []string
}

type answer struct {
	id    string
	value any
}

func optionsOf(options []RunOption) *runOptions {
	settings := &runOptions{stepLimit: defaultStepLimit}
	for _, option := range options {
		option(settings)
	}
	return settings
}

// WithStepLimit fails the run with [ErrStepLimit] rather than run more than n
// nodes of one graph in one call. The default is 1,000.
func WithStepLimit(n int) RunOption {
	return func(o *runOptions) { o.stepLimit = n }
}

// WithStore keeps a [Checkpoint] of every step, under a run ID that must be new.
// The state must then survive JSON.
func WithStore(store Store, run string) RunOption {
	return func(o *runOptions) { o.store, o.run = store, run }
}

// WithEncoder writes the state for each checkpoint, in place of [json.Marshal]. It suits a state with
// large parts that seldom change: the encoder can store those once, and the store put them back.
func WithEncoder[S any](encode func(S) ([]byte, error)) RunOption {
	return func(o *runOptions) { o.encode = encode }
}

func encodeState[S any](o *runOptions, state S) ([]byte, error) {
	if o.encode == nil {
		return json.Marshal(state)
	}
	encode, ok := o.encode.(func(S) ([]byte, error))
	if !ok {
		return nil, fmt.Errorf("WithEncoder was given a %T, and the state is a %T", o.encode, state)
	}
	return encode(state)
}

// WithAnswer makes Resume answer the [Question] of that ID, or with "" the only one.
func WithAnswer(id string, value any) RunOption {
	return func(o *runOptions) { o.answers = append(o.answers, answer{id, value}) }
}

// WithChangedGraph lets Resume go on although nodes or edges have changed. Use
// [WithUpdate] and [WithNext] to migrate the run.
func WithChangedGraph() RunOption {
	return func(o *runOptions) { o.changedGraph = true }
}

// WithUpdate makes Resume change the stored state first.
func WithUpdate[S any](update func(S) S) RunOption {
	return func(o *runOptions) { o.update = update }
}

// WithNext makes Resume go on at that node, even if the run had ended. What the
// step in progress had remembered is dropped.
func WithNext(node string) RunOption {
	return func(o *runOptions) { o.next = node }
}
