package graph

import (
	"context"
	"maps"
	"slices"
	"sync"
)

// A MemoryStore is a [Rememberer] for tests and for runs that need not outlive the
// process. Its zero value is ready to use.
type MemoryStore struct {
	mu   sync.Mutex
	runs map[string][]Checkpoint
	// spaces has the memories by their space and key.
	spaces map[string]map[string]Memory
}

// Save implements [Store].
func (m *MemoryStore) Save(_ context.Context, c Checkpoint) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.save(c)
}

func (m *MemoryStore) save(c Checkpoint) error {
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

// Claim implements [Rememberer].
func (m *MemoryStore) Claim(_ context.Context, c Checkpoint, memory Memory) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if _, isTaken := m.spaces[memory.Space][memory.Key]; isTaken {
		return ErrClaimed
	}
	err := m.save(c)
	if err == nil {
		m.remember(memory)
	}
	return err
}

// Remember implements [Rememberer].
func (m *MemoryStore) Remember(_ context.Context, memories ...Memory) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, memory := range memories {
		m.remember(memory)
	}
	return nil
}

func (m *MemoryStore) remember(memory Memory) {
	if m.spaces == nil {
		m.spaces = map[string]map[string]Memory{}
	}
	if m.spaces[memory.Space] == nil {
		m.spaces[memory.Space] = map[string]Memory{}
	}
	m.spaces[memory.Space][memory.Key] = memory.clone()
}

// Recall implements [Rememberer].
func (m *MemoryStore) Recall(_ context.Context, space, key string) (Memory, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	memory, found := m.spaces[space][key]
	if !found {
		return Memory{}, ErrNotFound
	}
	return memory.clone(), nil
}

// Memories implements [Rememberer].
func (m *MemoryStore) Memories(_ context.Context, space string) ([]Memory, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	var memories []Memory
	for _, key := range slices.Sorted(maps.Keys(m.spaces[space])) {
		memories = append(memories, m.spaces[space][key].clone())
	}
	return memories, nil
}

// Spaces implements [Rememberer].
func (m *MemoryStore) Spaces(context.Context) ([]string, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Sorted(maps.Keys(m.spaces)), nil
}

// Forget implements [Rememberer].
func (m *MemoryStore) Forget(_ context.Context, space string, keys ...string) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, key := range keys {
		delete(m.spaces[space], key)
	}
	if len(m.spaces[space]) == 0 {
		delete(m.spaces, space)
	}
	return nil
}

func (m Memory) clone() Memory {
	m.Value = slices.Clone(m.Value)
	return m
}
