package graph

import (
	"context"
	"crypto/rand"
	"strings"
	"sync"
)

// A Child is a run that a node starts, and that has checkpoints of its own. [Subgraph] is simpler, and suits any
// graph that needs no more than its state. A Child suits one that is run by other code, as graphrun's agent is.
type Child struct {
	// ID is the same each time that the node is retried or resumed. Another visit of the node gets another.
	ID string
	// Store is the store of the node's run. If that run has none, it is one in memory that lasts as long as the run.
	Store Store
	// Events makes the child's Run or Resume send its events to the stream of the node's run, under the node's path.
	// They come without the child's state.
	Events RunOption
}

// unstoredChildren are the children of a run that has no store. A node of such a run can still be retried.
type unstoredChildren struct {
	ids   sync.Map // by address
	store MemoryStore
}

// ChildOf returns the [Child] of the node that is running. The nth call in a node gets the nth child.
func ChildOf(ctx context.Context) (Child, error) {
	s := scopeOf(ctx).claim(ctx, "child", "")
	child := Child{ID: strings.ToLower(rand.Text()), Events: func(o *runOptions) { o.parent = s }}
	if s.journal == nil {
		id, _ := s.children.ids.LoadOrStore(s.address(), child.ID)
		child.ID, child.Store = id.(string), &s.children.store
		return child, nil
	}
	child.Store = s.journal.store
	found, err := s.journal.recall(s.address(), &child.ID)
	if !found {
		err = s.journal.remember(ctx, s.address(), child.ID)
	}
	return child, err
}

// forward sends an event of a child to the stream that s has. A reader who leaves stops the child through its context.
func (s *scope) forward(kind EventKind, at *scope, value any) bool {
	if kind != Custom {
		value = nil
	}
	s.emit(kind, at.under(s), value)
	return true
}

// under returns a scope with the path that s would have within another.
func (s *scope) under(outer *scope) *scope {
	if s == nil {
		return outer
	}
	return &scope{parent: s.parent.under(outer), name: s.name, step: s.step}
}
