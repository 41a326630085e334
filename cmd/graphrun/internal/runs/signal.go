package runs

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"
)

// retryTime is how long to wait after the store has failed.
const retryTime = 2 * time.Second

// A Signal wakes one goroutine. Any number of sends that it has not yet seen count as one.
type Signal chan struct{}

// NewSignal returns one that has not been sent.
func NewSignal() Signal { return make(Signal, 1) }

// Send never blocks.
func (s Signal) Send() {
	select {
	case s <- struct{}{}:
	default:
	}
}

// Repeat does a task now, after each Send, and at the time that the task returns, until the context ends.
// It also does it each minute, since a timer stands still while a machine sleeps. A task that fails is soon tried again.
func (s Signal) Repeat(ctx context.Context, log *slog.Logger, task func() (next time.Time, err error)) {
	for ctx.Err() == nil {
		wait := time.Minute
		next, err := task()
		if err != nil && ctx.Err() == nil {
			log.Warn("the store has failed, and is tried again: " + err.Error())
			wait = retryTime
		} else if !next.IsZero() {
			wait = min(wait, time.Until(next))
		}
		select {
		case <-ctx.Done():
		case <-s:
		case <-time.After(wait):
		}
	}
}

// Watchers are the goroutines that wait for runs to change. The zero value has none.
type Watchers struct {
	mu    sync.Mutex
	byRun map[string][]Signal
}

// Watch returns a channel that receives after each change to a run, until stop is called.
func (w *Watchers) Watch(id string) (changed <-chan struct{}, stop func()) {
	mine := NewSignal()
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.byRun == nil {
		w.byRun = map[string][]Signal{}
	}
	w.byRun[id] = append(w.byRun[id], mine)

	return mine, func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.byRun[id] = slices.DeleteFunc(w.byRun[id], func(other Signal) bool { return other == mine })
		if len(w.byRun[id]) == 0 {
			delete(w.byRun, id)
		}
	}
}

// Wake tells those who watch a run that it has changed.
func (w *Watchers) Wake(id string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, watcher := range w.byRun[id] {
		watcher.Send()
	}
}
