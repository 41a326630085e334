package executor

import (
	"cmp"
	"context"
	"fmt"
	"net/http"

	"github.com/graphrun/graphrun/executor/internal/protocol"
	"github.com/graphrun/graphrun/executor/internal/traffic"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/weburl"
)

// A ChangeGate decides on the changes that a page is about to send. Each waits in the browser meanwhile.
type ChangeGate interface {
	// Change lets a change leave, unless it returns an error. That error fails the call.
	Change(context.Context, Change) error
	// WantsAll reports whether it must see every change just now. Otherwise it may be shown only those that look risky.
	WantsAll() bool
}

// GateChanges has the gate asked from now on. A nil gate ends the asking.
func (b *Browser) GateChanges(gate ChangeGate) { b.changeGate = gate }

// holding tells the driver which requests to hold.
func (b *Browser) holding() protocol.Holding {
	switch {
	case b.changeGate == nil:
		return protocol.HoldNone
	case b.holdsAll || b.changeGate.WantsAll():
		return protocol.HoldWrites
	}
	return protocol.HoldSuspects
}

// decide returns, by each held request's ID, whether it may leave.
func (b *Browser) decide(ctx context.Context, held []traffic.Request) map[int]bool {
	verdicts := map[int]bool{}
	for _, r := range held {
		known, change := b.requests.describe(r)
		change.Ending, change.Failure = Held, "was not sent"
		err := b.mayLeave(ctx, r, known.Kind, change)
		verdicts[r.ID] = err == nil

		// What a page sends by itself is stopped in silence, since no call depends on it.
		isIncidental := r.IsBackground() || r.Via == traffic.Beacon && known.Kind == traffic.Unrelated
		if err != nil && (!isIncidental || cause.Of(err).Kind != cause.ReadOnly) {
			b.refusal = cmp.Or(b.refusal, err)
			b.activity.Changes = withChange(b.activity.Changes, change)
		}
		known.open = known.open && err == nil
	}
	return verdicts
}

func (b *Browser) mayLeave(ctx context.Context, r traffic.Request, kind traffic.Kind, change Change) error {
	isUnsafeMethod := !r.HasSafeMethod() && r.Via != traffic.Socket
	if b.config.ReadOnly && (kind == traffic.Write || isUnsafeMethod) && !b.writable.MatchRequest(change.URL, change.Name) {
		return cause.ReadOnly.About(weburl.Path(r.URL)).Wrap(fmt.Errorf("refused, since the browser is read-only: it would have sent %s", change.Request()))
	}
	isHeartbeat := r.Load && r.Repeats && change.Method != http.MethodDelete
	if b.changeGate == nil || kind != traffic.Write && kind != traffic.Lookup || isHeartbeat {
		return nil
	}
	return b.changeGate.Change(ctx, change)
}

func (b *Browser) takeRefusal() error {
	refusal := b.refusal
	b.refusal = nil
	return refusal
}
