package executor

import (
	"context"
	"errors"
	"reflect"
	"time"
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
		_, err := b.send(context.WithoutCancel(ctx), order{Op: opAwaitGesture, Args: object{"wait": wait.Milliseconds()}, SeeAfter: true})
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

// A gesture is a [Gesture] as it comes from the page. The other side is scripts/shared/protocol.ts.
type gesture struct {
	Kind             string   `redact:"no"`
	Refs, ToRefs     []string `redact:"no"`
	Values           []string
	Secret, Accepted bool
	Page             *struct {
		URL, Title string
		Nodes      string `redact:"no"` // JSON, which is redacted once it is parsed
		Sight      Sight
	}

	changes []Change
}
