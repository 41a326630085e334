package graph

import (
	"context"
	"errors"
	"fmt"
)

var (
	// ErrUnknownOutcome means that an effect was begun and its end never stored: it
	// may or may not have happened. Find out, or [Ask]; to do it again, use another key.
	ErrUnknownOutcome = errors.New("it was begun, and whether it happened is unknown")
	// ErrNotDone says, wrapped in an effect's error, that the effect surely did not
	// happen, so that a later try may run it again.
	ErrNotDone = errors.New("not done")
)

type outcome[T any] struct {
	Ended bool    `json:"ended"`
	Value T       `json:"value,omitzero"`
	Error *string `json:"error,omitempty"`
}

// Once runs an effect at most once in this step of a stored run, however often
// the node is retried or resumed. Its intent is stored before it runs and its
// outcome after. A later try gets that outcome, with an error as its text alone,
// or [ErrUnknownOutcome] if the process died or the context ended in between.
// The nth Once with one key in a node is the nth effect. With no store, Once only runs it.
func Once[T any](ctx context.Context, key string, effect func(context.Context) (T, error)) (T, error) {
	s := scopeOf(ctx).claim(ctx, "once", key)
	address := s.address()
	var stored outcome[T]
	switch found, err := s.journal.recall(address, &stored); {
	case err != nil:
		return stored.Value, err
	case found && !stored.Ended:
		return stored.Value, fmt.Errorf("the effect %q: %w", key, ErrUnknownOutcome)
	case found && stored.Error != nil:
		return stored.Value, errors.New(*stored.Error)
	case found:
		return stored.Value, nil
	case ctx.Err() != nil:
		return stored.Value, ctx.Err()
	}
	if err := s.journal.remember(ctx, address, stored); err != nil {
		return stored.Value, err
	}
	value, err := effect(s)
	var end any = outcome[T]{Ended: true, Value: value}
	switch {
	case errors.Is(err, ErrPaused):
		return value, fmt.Errorf("the effect %q paused; pause before Once", key)
	case isWaiting(err):
		return value, fmt.Errorf("the effect %q asked a question; ask before Once", key)
	case errors.Is(err, ErrNotDone):
		end = nil
	case err != nil && (ctx.Err() != nil || errors.Is(err, ErrUnknownOutcome)):
		return value, err
	case err != nil:
		end = outcome[T]{Ended: true, Value: value, Error: new(err.Error())}
	}
	if failed := s.journal.remember(ctx, address, end); failed != nil {
		return value, failed
	}
	return value, err
}
