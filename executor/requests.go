package executor

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/weburl"
	"github.com/graphrun/graphrun/internal/words"
)

// A Request is something other than a GET that a call made a page send, by a form, fetch or XHR.
// A GET is one only while it is held for a [RequestGate].
type Request struct {
	Method    string `json:"method"`
	URL       string `json:"url"`
	Status    int    `json:"status,omitempty"`
	Failure   string `json:"failure,omitempty"`    // why it got no answer
	Stopped   bool   `json:"stopped,omitempty"`    // a guard kept it from leaving
	OtherSite bool   `json:"other_site,omitempty"` // it went to another site than the page's
}

// Failed reports whether the request ended in an error, of the site or of the network.
func (r Request) Failed() bool { return r.Status >= http.StatusBadRequest || r.Failure != "" }

// Route returns the method, the origin and the path, which are the same for a second try.
func (r Request) Route() string { return r.Method + " " + weburl.Origin(r.URL) + weburl.Path(r.URL) }

func (r Request) String() string {
	text := words.Cut(r.Route(), 200)
	switch {
	case r.Failure != "":
		return text + " failed: " + r.Failure
	case r.Status != 0:
		return fmt.Sprintf("%s got HTTP %d", text, r.Status)
	}
	return text
}

// A RequestGate decides whether a request may leave: it does unless the gate returns an error.
// Where a form says that it means another method, as with _method=delete, the request has that method.
type RequestGate func(context.Context, Request) error

// GateRequests has the gate asked, from now on, about each request that looks risky by its method or its path, and
// with everyWrite also about any other that is no GET. A refusal fails the call. A nil gate ends the asking.
func (b *Browser) GateRequests(gate RequestGate, everyWrite bool) {
	b.requestGate = gate
	switch {
	case gate == nil:
		b.holding = ""
	case everyWrite:
		b.holding = holdWrites
	default:
		b.holding = holdSuspects
	}
}

// Which requests the driver holds.
const (
	holdSuspects = "suspects"
	holdWrites   = "writes"
)

// A write is a request as the driver tells of it.
type write struct {
	Method        string `redact:"no"`
	URL, Page     string
	Status        int
	Failure       string
	Load, Repeats bool // it comes from the page's loading, or from an interval, and not from a call
	Retries       bool // an earlier request with the same address and body has failed

	// These are set while it is held.
	ID          int
	Meant, Kind string `redact:"no"`
}

func (w write) request() Request {
	ours := w.Page == "" || weburl.SameSite(w.URL, w.Page) || !strings.HasPrefix(w.Page, "http")
	return Request{Method: w.Method, URL: words.Cut(w.URL, 600), Status: w.Status, Failure: w.Failure, OtherSite: !ours}
}

func (w write) isBackground() bool { return w.Load || w.Repeats || w.Kind == "beacon" }

func (w write) isRead() bool {
	return slices.Contains([]string{http.MethodGet, http.MethodHead, http.MethodOptions}, w.Method)
}

// noteEnded records what calls have sent. The page's own requests matter only where they are a second try that worked.
func (b *Browser) noteEnded(ended []write) {
	for _, w := range ended {
		r := w.request()
		if w.isBackground() && (r.Failed() || !w.Retries) {
			continue
		}
		b.change.Requests = append(b.change.Requests, r)
	}
}

// decide returns, by each held request's ID, whether it may leave.
func (b *Browser) decide(ctx context.Context, held []write) map[int]bool {
	verdicts := map[int]bool{}
	for _, w := range held {
		err := b.mayLeave(ctx, w)
		verdicts[w.ID] = err == nil
		if err == nil || w.isBackground() && cause.Of(err).Kind == cause.ReadOnly {
			continue
		}
		b.refusal = cmp.Or(b.refusal, err)
		if !w.isRead() {
			stopped := w.request()
			stopped.Stopped, stopped.Failure = true, "it was not sent"
			b.change.Requests = append(b.change.Requests, stopped)
		}
	}
	return verdicts
}

func (b *Browser) mayLeave(ctx context.Context, w write) error {
	r := w.request()
	if b.config.ReadOnly && !w.isRead() && !b.writable.MatchAddress(w.URL) {
		return cause.ReadOnly.About(weburl.Path(w.URL)).Wrap(fmt.Errorf("refused, since the browser is read-only: it would have sent %s", r))
	}
	if b.requestGate == nil || w.Kind == "beacon" || w.Load && w.Repeats && w.Meant != http.MethodDelete {
		return nil
	}
	r.Method = w.Meant
	return b.requestGate(ctx, r)
}

func (b *Browser) takeRefusal() error {
	refusal := b.refusal
	b.refusal = nil
	return refusal
}
