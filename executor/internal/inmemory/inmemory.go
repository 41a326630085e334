// Package inmemory stands in for the driver and its browser. It carries out the orders of the protocol
// on plain HTML pages, which it gets from an [http.Handler]. The package agenttest is its public face.
//
// It has one tab, and neither scripts nor layout. Whatever would need those ends the browser with an error.
package inmemory

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"net/http"

	"github.com/graphrun/graphrun/executor/internal/protocol"
	"github.com/graphrun/graphrun/executor/internal/server"
	"github.com/graphrun/graphrun/executor/internal/traffic"
)

// Config says what a browser opens, and how it is guarded.
type Config struct {
	// Site answers the requests to every host.
	Site http.Handler
	// Allows reports whether an address is within the fence.
	Allows func(address string) bool
	// ReadOnly has every change held for a decision, even if the order asks for none.
	ReadOnly bool
	// Storage is a Playwright storage state to start with, or nil.
	Storage json.RawMessage
}

// A Browser is one tab with its history and its cookies. It is not safe for concurrent use.
type Browser struct {
	config  Config
	cookies *cookies
	page    *page
	history []string
	// lastID is the latest number that a document or a request was given.
	lastID int
	turn   turn
	// broken is set once the browser was asked for what it cannot do. Every later order fails with it.
	broken error
}

// A turn is the order in hand. It runs as a coroutine, so that it can wait for the decision on a request.
type turn struct {
	ctx      context.Context // of the latest exchange
	holding  protocol.Holding
	verdicts map[int]bool
	reply    protocol.Reply
	hold     func(traffic.Request) bool
	proceed  func() (held traffic.Request, isHeld bool)
	stop     func()
}

// Open returns a browser with one blank tab.
func Open(config Config) (*Browser, error) {
	b := &Browser{config: config}
	var err error
	if b.cookies, err = restoreCookies(config.Storage); err != nil {
		return nil, err
	}
	b.page, err = b.parse(blank, "")
	return b, err
}

// Close drops the order that waits for a decision, if there is one.
func (b *Browser) Close() {
	if b.turn.stop != nil {
		b.turn.stop()
	}
}

// Exchange takes an order, and returns its reply as JSON, as the driver does.
func (b *Browser) Exchange(ctx context.Context, order protocol.Order) ([]byte, error) {
	if b.broken != nil {
		return nil, b.broken
	}
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	if resume, ok := order.Args.(*protocol.ResumeArgs); ok {
		b.turn.verdicts = resume.Verdicts
	} else {
		b.Close()
		b.turn = turn{}
		b.turn.proceed, b.turn.stop = iter.Pull(func(hold func(traffic.Request) bool) {
			b.turn.hold = hold
			b.carryOut(order)
		})
	}
	b.turn.ctx, b.turn.holding = ctx, order.Holding
	held, isHeld := b.turn.proceed()
	switch {
	case b.broken != nil:
		return nil, b.broken
	case isHeld:
		return json.Marshal(protocol.Reply{Held: []traffic.Request{held}})
	}
	return json.Marshal(b.turn.reply)
}

func (b *Browser) carryOut(order protocol.Order) {
	reply := &b.turn.reply
	if order.SeeBefore {
		reply.Before = b.page.sight()
	}
	reply.FirstRequest = b.lastID + 1
	result, err := b.do(order)
	switch {
	case errors.Is(err, errors.ErrUnsupported):
		b.broken = err
	case err != nil:
		reply.Failure = &protocol.Failure{Kind: protocol.OtherFailure, Message: err.Error()}
	default:
		reply.Result = result
	}
	if order.SeeAfter {
		reply.After = b.page.sight()
	}
	reply.Settled.Versions = b.page.versions()

	status := b.page.status
	status.Events, status.Tabs = reply.Status.Events, []protocol.OpenTab{{URL: status.URL, Current: true}}
	reply.Status = status
}

func (b *Browser) emit(kind protocol.EventKind, text string) {
	status := &b.turn.reply.Status
	status.Events = append(status.Events, protocol.BrowserEvent{Kind: kind, Text: text})
}

func (b *Browser) nextID() int {
	b.lastID++
	return b.lastID
}

// An UnsupportedError names something that only a real browser can do. It is [errors.ErrUnsupported].
// It also counts as a lost browser, so that it ends the run and no model plans around it.
type UnsupportedError string

// Cannot returns an [UnsupportedError].
func Cannot(format string, args ...any) error { return UnsupportedError(fmt.Sprintf(format, args...)) }

func (e UnsupportedError) Error() string {
	return "the browser in memory cannot " + string(e) + ": leave that out of the test, or use a real browser"
}

func (UnsupportedError) Unwrap() []error { return []error{errors.ErrUnsupported, server.ErrLost} }
