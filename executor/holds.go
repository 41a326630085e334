package executor

import (
	"cmp"
	"context"
	"fmt"
	"net/http"

	"github.com/graphrun/graphrun/executor/internal/protocol"
	"github.com/graphrun/graphrun/executor/internal/traffic"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/patterns"
	"github.com/graphrun/graphrun/internal/weburl"
)

// A ChangeGate decides on the changes that a page is about to send. Each waits in the browser meanwhile.
type ChangeGate interface {
	// Change lets a change leave, unless it returns an error. That error fails the call.
	Change(context.Context, Change) error
	// WantsAll reports whether it must see every change just now. Otherwise it may be shown only those that look risky.
	WantsAll() bool
}

// holds decides on the requests that the driver keeps in the browser.
type holds struct {
	// readOnly lets no change leave, except to an address that writable matches.
	readOnly bool
	writable patterns.List
	// dry is set in a dry run, which is read-only too.
	dry *dryRun

	// gate is that of the latest call.
	gate ChangeGate
	// all is true while the call in hand has every change put to the gate, and not only those that look risky.
	all bool
	// refusal is why a request was stopped. It stays until a call or an observation has reported it.
	refusal error
}

// holding tells the driver which requests to hold.
func (h *holds) holding() protocol.Holding {
	switch {
	case h.dry != nil && h.dry.holdsReads():
		return protocol.HoldReads
	case h.gate == nil:
		return protocol.HoldNone
	case h.all || h.gate.WantsAll():
		return protocol.HoldWrites
	}
	return protocol.HoldSuspects
}

// decide returns, by each held request's ID, whether it may leave. It tells the observer of those that may not.
func (h *holds) decide(ctx context.Context, held []traffic.Request, o *observer) map[int]bool {
	verdicts := map[int]bool{}
	for _, r := range held {
		known, change := o.requests.describe(r)
		change.Ending, change.Failure = Held, "was not sent"
		if h.dry != nil {
			verdicts[r.ID] = h.decideInDryRun(r, known, change, o)
			known.open = known.open && verdicts[r.ID]
			continue
		}
		err := h.mayLeave(ctx, r, known.Kind, change)
		verdicts[r.ID] = err == nil

		// What a page sends by itself is stopped in silence, since no call depends on it.
		isIncidental := r.IsBackground() || r.Via == traffic.Beacon && known.Kind == traffic.Unrelated
		if err != nil && (!isIncidental || cause.Of(err).Kind != cause.ReadOnly) {
			h.refusal = cmp.Or(h.refusal, err)
			o.activity.Changes = withChange(o.activity.Changes, change)
		}
		known.open = known.open && err == nil
	}
	return verdicts
}

func (h *holds) mayLeave(ctx context.Context, r traffic.Request, kind traffic.Kind, change Change) error {
	isUnsafeMethod := !r.HasSafeMethod() && r.Via != traffic.Socket
	if h.readOnly && (kind == traffic.Write || isUnsafeMethod) && !h.writable.MatchRequest(change.URL, change.Name) {
		return cause.ReadOnly.About(weburl.Path(r.URL)).Wrap(fmt.Errorf("refused, since the browser is read-only: it would have sent %s", change.Request()))
	}
	isHeartbeat := r.Load && r.Repeats && change.Method != http.MethodDelete
	if h.gate == nil || kind != traffic.Write && kind != traffic.Lookup || isHeartbeat {
		return nil
	}
	return h.gate.Change(ctx, change)
}

func (h *holds) takeRefusal() error {
	refusal := h.refusal
	h.refusal = nil
	return refusal
}
