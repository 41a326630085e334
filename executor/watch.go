package executor

import (
	"context"
	"errors"
	"time"

	"github.com/graphrun/graphrun/executor/internal/protocol"
)

// A Gesture is something that a person did in the browser, as the call that does the same.
type Gesture struct {
	Call
	Outcome
}

// Watch returns what a person does in the browser, until the context ends or the last tab is closed. It calls
// started once nothing can be missed. What is typed into a password field becomes a secret:
// the one with that value, or else a new one, which [Browser.Secrets] then names. The sight is that of the last page.
func (b *Browser) Watch(ctx context.Context, started func()) ([]Gesture, Sight, error) {
	const wait = 300 * time.Millisecond
	w := &watcher{browser: b}
	for isFirst := true; ; isFirst = false {
		isLast := ctx.Err() != nil
		order := protocol.AwaitGesture.Order(&protocol.AwaitGestureArgs{Wait: wait.Milliseconds()}, nil)
		reply, err := b.sendAndSee(context.WithoutCancel(ctx), order)
		if isFirst && err != nil {
			return nil, Sight{}, err
		}
		if isFirst {
			started()
		}
		b.status.Events = nil
		w.hear(reply.Gestures, b.observer.takeActivity().Changes)
		if isLast || errors.Is(err, ErrLost) || len(b.status.Tabs) == 0 { // to close the window is one way to end
			calls := w.calls()
			b.redactor.CleanAgain(&b.observer.sight) // of the passwords that are known only now
			return calls, b.observer.sight, nil      //nolint:nilerr // a closed window is no failure
		}
	}
}

// A watcher gathers what a person does while they are watched.
type watcher struct {
	browser *Browser
	heard   []heardGesture
}

// hear adds the gestures of one reply. The changes that came with them are the latest gesture's.
func (w *watcher) hear(gestures []protocol.Gesture, changes []Change) {
	for _, gesture := range gestures {
		w.heard = append(w.heard, heardGesture{Gesture: gesture})
	}
	if len(w.heard) > 0 {
		last := &w.heard[len(w.heard)-1]
		last.changes = append(last.changes, changes...)
	}
}

// A heardGesture is a gesture as it comes from the page, with the changes that were sent after it.
type heardGesture struct {
	protocol.Gesture
	changes []Change
}
