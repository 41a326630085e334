package graph

import (
	"context"
	"fmt"
	"maps"
	"slices"
)

// Start and End are where every run begins and ends. They run no code.
const (
	Start = "__start__"
	End   = "__end__"
)

// A NodeFunc does one step: it takes the state and returns the next one.
type NodeFunc[S any] func(context.Context, S) (S, error)

// A Middleware wraps each try of each node. It is called once a node, by Compile.
type Middleware[S any] func(node string, next NodeFunc[S]) NodeFunc[S]

// A Builder collects nodes and edges over the state S. Its methods never fail:
// mistakes are kept for [Builder.Compile] to report together.
type Builder[S any] struct {
	nodes      []*node[S]
	exits      []*exit[S]
	rescues    []*rescue[S]
	detours    []detour[S]
	middleware []Middleware[S]
	defects    []error
}

type node[S any] struct {
	name string
	run  NodeFunc[S]
	nodeOptions
	rescue *rescue[S] // set by Compile
}

// A rescue is an error edge.
type rescue[S any] struct {
	from, to string
	note     func(S, error) S
}

// A detour is a node that any other may leave for, and that leads back to where it was left.
type detour[S any] struct {
	node[S]
	when func(error) bool
}

// errorLabel is the machine's event for an error edge. No route returns it by chance.
const errorLabel = "\x00error"

// An exit is every way out of one node. A plain edge has no route, and one
// target under the empty label.
type exit[S any] struct {
	from    string
	route   func(S) string
	targets map[string]string
}

func (e *exit[S]) labels() []string { return slices.Sorted(maps.Keys(e.targets)) }

// New returns an empty Builder.
func New[S any]() *Builder[S] { return &Builder[S]{} }

// AddNode adds a node under a name of its own.
func (b *Builder[S]) AddNode(name string, run NodeFunc[S], options ...NodeOption) {
	switch {
	case name == "" || name == Start || name == End:
		b.defect("node %q: the name is reserved; choose another", name)
		return
	case b.has(name):
		b.defect("node %q: added twice", name)
		return
	case run == nil:
		b.defect("node %q: its function is nil", name)
	}
	n := &node[S]{name: name, run: run}
	for _, option := range options {
		option(&n.nodeOptions)
	}
	b.nodes = append(b.nodes, n)
}

// AddEdge makes to always follow from.
func (b *Builder[S]) AddEdge(from, to string) {
	b.exits = append(b.exits, &exit[S]{from: from, targets: map[string]string{"": to}})
}

// AddConditionalEdges lets route choose what follows from. It returns a label,
// which targets maps to a node; any other label fails the run.
func (b *Builder[S]) AddConditionalEdges(from string, route func(S) string, targets map[string]string) {
	if route == nil {
		b.defect("node %q: its route is nil", from)
	}
	if len(targets) == 0 {
		b.defect("node %q: its conditional edges have no targets", from)
	}
	b.exits = append(b.exits, &exit[S]{from: from, route: route, targets: maps.Clone(targets)})
}

// AddErrorEdge makes to follow when from has failed all its tries. Note, unless
// nil, writes the error into the state that from was given. An interrupt, a
// cancelled run and a store's failure do not take the edge.
func (b *Builder[S]) AddErrorEdge(from, to string, note func(S, error) S) {
	b.rescues = append(b.rescues, &rescue[S]{from, to, note})
}

// AddDetour adds a node that mends a failure of any other. When a node fails with an error that when
// accepts, and has no error edge, the detour runs. Then the failed node runs again, and finds what it
// has remembered with [Once]. A detour's own error ends the run. Stored runs go on if a detour is added or removed.
func (b *Builder[S]) AddDetour(name string, when func(error) bool, run NodeFunc[S]) {
	if name == "" || when == nil || run == nil {
		b.defect("detour %q: it needs a name, a condition and a function", name)
	}
	b.detours = append(b.detours, detour[S]{node[S]{name: name, run: run}, when})
}

// RemoveEdges removes the edges that leave a node so far, but for its error edge, so that it can be given others.
func (b *Builder[S]) RemoveEdges(from string) {
	b.exits = slices.DeleteFunc(b.exits, func(e *exit[S]) bool { return e.from == from })
}

// Use puts middleware around every node. The first is the outermost.
func (b *Builder[S]) Use(middleware ...Middleware[S]) {
	b.middleware = append(b.middleware, middleware...)
}

// InsertAfter adds a node that runs after anchor and takes over the outgoing
// edges that anchor has so far.
func (b *Builder[S]) InsertAfter(anchor, name string, run NodeFunc[S], options ...NodeOption) {
	if anchor != Start && !b.has(anchor) {
		b.defect("node %q: cannot follow %q, which is not a node", name, anchor)
		return
	}
	b.AddNode(name, run, options...)
	for _, e := range b.exits {
		if e.from == anchor {
			e.from = name
		}
	}
	b.AddEdge(anchor, name)
}

// InsertBefore adds a node that runs before anchor and takes over the incoming
// edges that anchor has so far.
func (b *Builder[S]) InsertBefore(anchor, name string, run NodeFunc[S], options ...NodeOption) {
	if anchor != End && !b.has(anchor) {
		b.defect("node %q: cannot precede %q, which is not a node", name, anchor)
		return
	}
	b.AddNode(name, run, options...)
	for _, e := range b.exits {
		for label, to := range e.targets {
			if to == anchor {
				e.targets[label] = name
			}
		}
	}
	for _, r := range b.rescues {
		if r.to == anchor {
			r.to = name
		}
	}
	b.AddEdge(name, anchor)
}

func (b *Builder[S]) has(name string) bool {
	return slices.ContainsFunc(b.nodes, func(n *node[S]) bool { return n.name == name })
}

func (b *Builder[S]) defect(format string, args ...any) {
	b.defects = append(b.defects, fmt.Errorf(format, args...))
}
