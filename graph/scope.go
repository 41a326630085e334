package graph

import (
	"context"
	"net/url"
	"strconv"
	"sync"
)

// A scope is the context of one try of a node, or of one branch. It gives
// everything that is remembered an address that is the same when the node runs again.
type scope struct {
	context.Context
	*execution
	parent *scope
	name   string // in an event's path; empty for a scope that only extends the address
	step   int
	part   string // of the address, where that is not the step and name

	mu   sync.Mutex
	uses map[string]int
}

type scopeKey struct{}

func (s *scope) Value(key any) any {
	if key == (scopeKey{}) {
		return s
	}
	return s.Context.Value(key)
}

// scopeOf returns the scope that ctx is in. Outside a run, that is one which remembers nothing.
func scopeOf(ctx context.Context) *scope {
	if s, ok := ctx.Value(scopeKey{}).(*scope); ok {
		return s
	}
	return &scope{Context: ctx, execution: &execution{runOptions: optionsOf(nil)}}
}

func (s *scope) address() string {
	part := s.part
	if part == "" {
		part = strconv.Itoa(s.step) + ":" + url.PathEscape(s.name)
	}
	if s.parent == nil {
		return part
	}
	return s.parent.address() + "/" + part
}

// claim returns a scope for the next use of key in s: a loop may use one key often.
func (s *scope) claim(ctx context.Context, kind, key string) *scope {
	part := kind + ":" + url.PathEscape(key)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.uses == nil {
		s.uses = map[string]int{}
	}
	if s.uses[part]++; s.uses[part] > 1 {
		part += "#" + strconv.Itoa(s.uses[part])
	}
	return &scope{Context: ctx, execution: s.execution, parent: s, step: s.step, part: part}
}

func (s *scope) path() []string {
	var path []string
	if s.parent != nil {
		path = s.parent.path()
	}
	if s.name != "" {
		path = append(path, s.name)
	}
	return path
}
