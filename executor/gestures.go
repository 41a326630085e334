package executor

import (
	"context"
	"errors"
	"reflect"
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
	b.heard = nil
	for isFirst := true; ; isFirst = false {
		isLast := ctx.Err() != nil
		_, err := protocol.AwaitGesture.Run(context.WithoutCancel(ctx), b.sendAndSee, protocol.AwaitGestureArgs{Wait: wait.Milliseconds()})
		if isFirst && err != nil {
			return nil, Sight{}, err
		}
		if isFirst {
			started()
		}
		b.status.Events = nil
		if changes := b.takeActivity().Changes; len(b.heard) > 0 {
			last := &b.heard[len(b.heard)-1]
			last.changes = append(last.changes, changes...)
		}
		if isLast || errors.Is(err, ErrLost) || len(b.status.Tabs) == 0 { // to close the window is one way to end
			calls := b.callsOf(b.heard)
			b.redactor.cleanValue(reflect.ValueOf(&b.sight), b.redactor.redact) // of the passwords that are known only now
			return calls, b.sight, nil                                          //nolint:nilerr // a closed window is no failure
		}
	}
}

// A heardGesture is a gesture as it comes from the page, with the changes that were sent after it.
type heardGesture struct {
	protocol.Gesture
	changes []Change
}
