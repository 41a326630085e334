package graph

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"
	"sync"
	"time"
)

// A journal writes a run's checkpoints. Its entries are what the step in progress
// has to remember. A nil journal remembers nothing.
type journal struct {
	mu         sync.Mutex
	store      Store
	checkpoint Checkpoint
	entries    map[string]json.RawMessage
	failed     error // once a write has failed, nothing more may happen
}

// advance stores the position after a step.
func (j *journal) advance(ctx context.Context, step int, next string, data json.RawMessage) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.checkpoint.Step, j.checkpoint.Next, j.checkpoint.State, j.checkpoint.Questions, j.entries = step, next, data, nil, nil
	return j.write(ctx)
}

// recall reads the entry at address into value, and reports whether there is one.
func (j *journal) recall(address string, value any) (bool, error) {
	if j == nil {
		return false, nil
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	data, found := j.entries[address]
	if !found {
		return false, nil
	}
	if err := json.Unmarshal(data, value); err != nil {
		return true, fmt.Errorf("what was stored for %s does not fit its type: %w", address, err)
	}
	return true, nil
}

// remember stores value at address, in place of all that lies below it. A nil value erases the entry.
func (j *journal) remember(ctx context.Context, address string, value any) error {
	if j == nil {
		return nil
	}
	data, err := json.Marshal(value)
	if err != nil {
		return fmt.Errorf("the result of %s cannot be stored as JSON: %w", address, err)
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	maps.DeleteFunc(j.entries, func(key string, _ json.RawMessage) bool { return key == address || strings.HasPrefix(key, address+"/") })
	if value != nil {
		j.set(address, data)
	}
	return j.write(ctx)
}

func (j *journal) set(address string, data json.RawMessage) {
	if j.entries == nil {
		j.entries = map[string]json.RawMessage{}
	}
	j.entries[address] = data
}

// claim adds an entry at address, and has save store it together with a key. If that key is taken, nothing has changed.
func (j *journal) claim(ctx context.Context, address string, save func(context.Context, Checkpoint) error) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	before := j.checkpoint
	j.set(address, json.RawMessage("true"))
	err := j.writeBy(ctx, save)
	if err != nil {
		delete(j.entries, address)
	}
	if errors.Is(err, ErrClaimed) {
		j.checkpoint, j.failed = before, nil
	}
	return err
}

func (j *journal) run() string {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.checkpoint.Run
}

// park stores the questions that the run waits on.
func (j *journal) park(ctx context.Context, questions []Question) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.checkpoint.Questions = questions
	return j.write(ctx)
}

// writeContext bounds a write, which a cancelled run must still finish.
func writeContext(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
}

func (j *journal) write(ctx context.Context) error { return j.writeBy(ctx, j.store.Save) }

func (j *journal) writeBy(ctx context.Context, save func(context.Context, Checkpoint) error) (err error) {
	if j.failed != nil {
		return j.failed
	}
	c := &j.checkpoint
	c.Format, c.Revision, c.Time, c.Journal = FormatVersion, c.Revision+1, time.Now().UTC(), nil
	if len(j.entries) > 0 {
		c.Journal, err = json.Marshal(j.entries)
	}
	if err == nil {
		ctx, cancel := writeContext(ctx)
		defer cancel()
		err = save(ctx, *c)
	}
	switch {
	case errors.Is(err, ErrConflict) && c.Revision == 1:
		j.failed = fmt.Errorf("run %q exists already, so resume it or choose another ID: %w", c.Run, err)
	case err != nil:
		j.failed = fmt.Errorf("store run %q: %w", c.Run, err)
	}
	return j.failed
}

func (j *journal) fault() error {
	if j == nil {
		return nil
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.failed
}
