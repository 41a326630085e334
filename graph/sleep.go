package graph

import (
	"context"
	"encoding/json"
	"time"
)

// SleepUntil returns nil once the time has come. Until then it returns an [*Interrupt], which the node must return
// so that the run parks and holds no process. Resume it at the interrupt's [Interrupt.WakeTime], or wake it
// sooner with [WithAnswer]. The time of the first try counts, so a node may pass time.Now().Add(time.Hour).
// A run with no store cannot park, and waits here.
func SleepUntil(ctx context.Context, key string, until time.Time) error {
	s := scopeOf(ctx).claim(ctx, "sleep", key)
	if s.journal == nil {
		select {
		case <-time.After(time.Until(until)):
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	found, err := s.journal.recall(s.address()+"/until", &until)
	if !found {
		err = s.journal.remember(ctx, s.address()+"/until", until)
	}
	woken, _ := s.journal.recall(s.address(), new(json.RawMessage)) // any answer will do
	if err != nil || woken || !time.Now().Before(until) {
		return err
	}
	return &Interrupt{[]Question{{ID: s.address(), Key: key, Path: s.path(), Value: json.RawMessage("null"), Until: until}}}
}

// WakeTime returns when the first of the run's sleeps ends, or the zero time if it only waits for answers.
func (i *Interrupt) WakeTime() time.Time {
	var first time.Time
	for _, q := range i.Questions {
		if !q.Until.IsZero() && (first.IsZero() || q.Until.Before(first)) {
			first = q.Until
		}
	}
	return first
}
