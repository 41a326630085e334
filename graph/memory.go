package graph

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"time"
)

var (
	// ErrNoMemory means that the run has no store, or one that is not a [Rememberer].
	ErrNoMemory = errors.New("the run's store keeps no memory across runs: use one that implements graph.Rememberer, such as sqlstore's")
	// ErrClaimed is what a [Rememberer] answers to a claim of a key that it has already.
	ErrClaimed = errors.New("the key has been claimed already")
)

// A Memory is one value that outlives the run which stored it. All the runs of a store share their memories.
type Memory struct {
	// Space names a set of keys, such as "invoices sent". The same key in another space is another memory.
	Space string          `json:"space"`
	Key   string          `json:"key"`
	Value json.RawMessage `json:"value"`
	// Run is the run that stored the value, and Time says when.
	Run  string    `json:"run,omitempty"`
	Time time.Time `json:"time"`
}

// A Rememberer is a [Store] that also keeps memories. Pruning runs never removes one.
type Rememberer interface {
	Store
	// Claim saves c as Save does and adds m, both or neither. It fails with [ErrClaimed] if m's key is there already.
	Claim(ctx context.Context, c Checkpoint, m Memory) error
	// Remember stores all the memories or none, each in place of any with the same space and key.
	Remember(ctx context.Context, memories ...Memory) error
	// Recall returns one memory, or [ErrNotFound].
	Recall(ctx context.Context, space, key string) (Memory, error)
	// Memories returns those of a space, sorted by the bytes of their keys.
	Memories(ctx context.Context, space string) ([]Memory, error)
	// Spaces returns the spaces that have a memory, sorted by their bytes.
	Spaces(ctx context.Context) ([]string, error)
	// Forget removes these keys from a space. A key that is not there is no error.
	Forget(ctx context.Context, space string, keys ...string) error
}

// Claim stores a value under a key that no run has taken yet, and reports whether it did. Of runs that claim
// one key at the same time, only one gets true. The claim is stored in one transaction with an entry in this step's
// journal, so a node that is retried or resumed gets true again. Put the effect itself into [Once].
func Claim(ctx context.Context, space, key string, value any) (bool, error) {
	s := scopeOf(ctx)
	store, m, err := s.memory(space, key, value)
	if err != nil {
		return false, err
	}
	var isOurs bool
	if found, err := s.journal.recall(s.claimAddress(space, key), &isOurs); found {
		return isOurs, err
	}
	err = s.journal.claim(ctx, s.claimAddress(space, key), func(ctx context.Context, c Checkpoint) error { return store.Claim(ctx, c, m) })
	if errors.Is(err, ErrClaimed) {
		return false, nil
	}
	return err == nil, err
}

// Remember stores a value for later runs, in place of any that the key has.
func Remember(ctx context.Context, space, key string, value any) error {
	store, m, err := scopeOf(ctx).memory(space, key, value)
	if err != nil {
		return err
	}
	ctx, cancel := writeContext(ctx)
	defer cancel()
	return store.Remember(ctx, m)
}

// Recall returns what any run has stored under a key, and reports whether there is something.
func Recall[T any](ctx context.Context, space, key string) (value T, found bool, _ error) {
	store, _, err := scopeOf(ctx).memory(space, key, nil)
	if err != nil {
		return value, false, err
	}
	m, err := store.Recall(ctx, space, key)
	if errors.Is(err, ErrNotFound) {
		return value, false, nil
	}
	if err == nil {
		err = json.Unmarshal(m.Value, &value)
	}
	if err != nil {
		return value, false, fmt.Errorf("recall %q of %q: %w", key, space, err)
	}
	return value, true, nil
}

// Forget removes a key, so that it can be claimed again.
func Forget(ctx context.Context, space, key string) error {
	s := scopeOf(ctx)
	store, _, err := s.memory(space, key, nil)
	if err != nil {
		return err
	}
	// The journal goes first. A crash in between then leaves a key that nobody holds, and never one that two runs hold.
	if err := s.journal.remember(ctx, s.claimAddress(space, key), nil); err != nil {
		return err
	}
	ctx, cancel := writeContext(ctx)
	defer cancel()
	return store.Forget(ctx, space, key)
}

// memory returns the run's store, and a value as that store keeps it.
func (s *scope) memory(space, key string, value any) (Rememberer, Memory, error) {
	if s.journal == nil {
		return nil, Memory{}, ErrNoMemory
	}
	store, remembers := s.journal.store.(Rememberer)
	if !remembers {
		return nil, Memory{}, ErrNoMemory
	}
	data, err := json.Marshal(value)
	if err != nil {
		return nil, Memory{}, fmt.Errorf("the value for %q of %q cannot be stored as JSON: %w", key, space, err)
	}
	return store, Memory{Space: space, Key: key, Value: data, Run: s.journal.run(), Time: time.Now().UTC()}, nil
}

func (s *scope) claimAddress(space, key string) string {
	return s.address() + "/claim:" + url.QueryEscape(space) + ":" + url.QueryEscape(key)
}
