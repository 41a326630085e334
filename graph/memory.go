package graph

import (
	"context"
	"maps"
	"slices"
	"sync"
)

// A MemoryStore is a [Store] for tests and for runs that need not outlive the
// process. Its zero value is ready to use.
type MemoryStore struct {
	mu   sync.Mutex
	runs map[string][]Checkpoint
}

// Save implements [Store].
func (m *MemoryStore) Save(_ context.Context, c Checkpoint) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	history, revision := m.runs[c.Run], 0
	if n := len(history); n > 0 {
		if revision = history[n-1].Revision; history[n-1].Step == c.Step {
			history = history[:n-1]
		}
	}
	if c.Revision != revision+1 {
		return ErrConflict
	}
	if m.runs == nil {
		m.runs = map[string][]Checkpoint{}
	}
	m.runs[c.Run] = append(history, c.clone())
	return nil
}

// Latest implements [Store].
func (m *MemoryStore) Latest(_ context.Context, run string) (Checkpoint, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	history := m.runs[run]
	if history == nil {
		return Checkpoint{}, ErrNotFound
	}
	return history[len(history)-1].clone(), nil
}

// History implements [Store].
func (m *MemoryStore) History(_ context.Context, run string) ([]Checkpoint, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	var history []Checkpoint
	for _, c := range m.runs[run] {
		history = append(history, c.clone())
	}
	if history == nil {
		return nil, ErrNotFound
	}
	return history, nil
}

// Runs implements [Store].
func (m *MemoryStore) Runs(context.Context) ([]string, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Sorted(maps.Keys(m.runs)), nil
}

// Prune implements [Store].
func (m *MemoryStore) Prune(_ context.Context, run string, keep int) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if history := m.runs[run]; keep <= 0 {
		delete(m.runs, run)
	} else if len(history) > keep {
		m.runs[run] = slices.Clone(history[len(history)-keep:])
	}
	return nil
}

func (c Checkpoint) clone() Checkpoint {
	c.State, c.Journal, c.Questions = slices.Clone(c.State), slices.Clone(c.Journal), slices.Clone(c.Questions)
	return c
}
