package executor

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/graphrun/graphrun/executor/internal/protocol"
	"github.com/graphrun/graphrun/executor/internal/server"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/lexicon"
	"github.com/graphrun/graphrun/internal/words"
)

// The driver runs in the Playwright MCP server, the page script in every frame, and the worker script in every worker.
// All are bundled from the modules in scripts/, by `make scripts`.
var (
	//go:embed scripts/bundle/driver.js
	driverScript string
	//go:embed scripts/bundle/page.js
	pageScript string
	//go:embed scripts/bundle/worker.js
	workerScript string
)

func (b *Browser) installDriver(ctx context.Context, options server.Options) error {
	config, err := b.driverConfig(options)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, opTimeout, errors.New("it did not start in time"))
	defer cancel()
	_, err = b.server.Run(ctx, fmt.Sprintf("async (blank) => {\n%s\nreturn driver.start(blank, %s);\n}", driverScript, config))
	if err == nil || ctx.Err() != nil {
		return err
	}
	why := b.redactor.Redact(server.LaunchCause(err.Error()))
	switch c := b.config; {
	case c.ProfileDir != "" && server.IsProfileInUse(err):
		return cause.ProfileInUse.Wrap(fmt.Errorf("the profile %s is in use by another browser: close that one", c.ProfileDir))
	case server.IsBadCertificate(err):
		return cause.BadCertificate.Wrap(fmt.Errorf("cannot open the client certificate %s, whose password may be wrong: %s", c.ClientCertificate.File, words.Cut(why, 300)))
	case c.CDPURL != "":
		return cause.CannotAttach.Wrap(fmt.Errorf("cannot attach to %s: %s", c.CDPURL, words.Cut(why, 300)))
	}
	return cause.BrowserFailed.Wrap(fmt.Errorf("the browser did not start: %s", words.Cut(why, 1000)))
}

// driverConfig returns what the driver is started with, as JSON.
func (b *Browser) driverConfig(browser server.Options) ([]byte, error) {
	c := b.config
	options, err := browser.Context()
	if err != nil {
		return nil, err
	}
	taken := []string{savedFolder}
	entries, _ := os.ReadDir(c.DownloadDir) // the folder is made when it is first needed
	for _, entry := range entries {
		taken = append(taken, entry.Name())
	}
	fence := ""
	if b.allowed != nil {
		fence = b.allowed.String()
	}
	sockets := protocol.SocketPolicy{Words: lexicon.PathWords(), All: c.ReadOnly, Strict: c.DryRun}
	if c.ReadOnly {
		sockets.Words = slices.Concat(lexicon.PathWords(), lexicon.WritingWords(), []string{"mutation"})
	}
	config := protocol.Config{
		ID: b.id, Guest: c.MCPURL+c.CDPURL != "", Attached: c.CDPURL != "", Nested: c.Within != nil, Options: options,
		Fence: fence, ReadOnly: c.ReadOnly, WriteWords: lexicon.PathWords(), LinkWords: lexicon.LinkWords(), Sockets: sockets,
		DownloadDir: c.DownloadDir, Taken: taken, BlockMedia: c.BlockMedia, LocalNetwork: b.localNetwork.allowed,
		Storage: b.redactor.Unstow(c.Storage), PageScript: pageScript, WorkerScript: workerScript,
	}
	return json.Marshal(b.withRecording(config))
}

// A driverTurn is one order on its way, with what Go must remember until the reply comes.
type driverTurn struct {
	protocol.Order
	// secret is the name of a secret that the order types, if it does.
	secret string
	// interacts is true if the order types or presses something, and isFirstInteraction if it is the first of its call to do so.
	interacts, isFirstInteraction bool
	// before is set by the reply. It is the page just before the op.
	before Sight
}

// send is the [protocol.Sender] for an order that is no step of a call.
func (b *Browser) send(ctx context.Context, order protocol.Order) (protocol.Reply, error) {
	return b.carryOut(ctx, &driverTurn{Order: order})
}

// sendAndSee is send for an order after which the page must be read for news.
func (b *Browser) sendAndSee(ctx context.Context, order protocol.Order) (protocol.Reply, error) {
	order.SeeAfter = true
	return b.send(ctx, order)
}

// carryOut takes an order to its end, and decides on the requests that are held on the way.
func (b *Browser) carryOut(ctx context.Context, turn *driverTurn) (protocol.Reply, error) {
	reply, err := b.exchange(ctx, turn.Order, turn)
	for err == nil && len(reply.Held) > 0 {
		resume := protocol.Resume.Order(&protocol.ResumeArgs{Verdicts: b.holds.decide(ctx, reply.Held, &b.observer)}, nil)
		reply, err = b.exchange(ctx, resume, turn)
	}
	if err != nil {
		if ctx.Err() != nil && turn.interacts {
			b.noteCutOff(ctx)
		}
		return protocol.Reply{}, err
	}

	b.observer.note(turn, reply, b.status.URL, b.snapshots.latest)
	reply.Status.Events = append(b.status.Events, reply.Status.Events...)
	b.sites.moved(b.status.URL, reply.Status.URL)
	b.status = reply.Status
	b.stored.hear(turn.Op, reply.Status.Stored)
	if versions := reply.Settled.Versions; versions != nil {
		b.snapshots.settled(versions)
	}
	if reply.Failure != nil {
		return reply, withCause(reply.Failure)
	}
	return reply, nil
}

// noteCutOff files what an order had sent when its context ended, so that an interrupted run still lists those changes.
func (b *Browser) noteCutOff(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
	defer cancel()
	sent, _ := protocol.ScreenRequests.Run(ctx, b.Screen().send, protocol.None{}) // the browser may be gone too
	reply := protocol.Reply{Requests: sent.Requests}
	b.redactor.Clean(&reply)
	for _, request := range reply.Requests {
		if !slices.ContainsFunc(b.observer.activity.Changes, func(c Change) bool { return c.Ending == Held && c.Key.ID == b.observer.requests.changeID(request) }) {
			b.observer.requests.hear(request, &b.observer.activity)
		}
	}
}

// opTimeout is longer than any op's own bounds together, so past it the browser hangs.
const opTimeout = 2 * time.Minute

// exchange is the one way to the driver and back. An order travels as data, never as code. A reply is redacted whole.
func (b *Browser) exchange(ctx context.Context, order protocol.Order, turn *driverTurn) (protocol.Reply, error) {
	order.Holding = b.holds.holding()
	data, err := json.Marshal(order)
	if err != nil {
		return protocol.Reply{}, err
	}
	b.noteCodes(data)
	ctx, cancel := context.WithTimeoutCause(ctx, opTimeout, fmt.Errorf("%w: it has not answered for %v", ErrLost, opTimeout))
	defer cancel()
	raw, err := b.deliver(ctx, order, data)
	if err != nil {
		if clean := b.redactor.Redact(err.Error()); clean != err.Error() {
			err = fmt.Errorf("%w: %s", ErrLost, clean)
		}
		return protocol.Reply{}, err
	}
	reply, err := turn.ReadReply(raw)
	if err != nil {
		return protocol.Reply{}, err
	}
	raw = b.record(&reply, raw)
	for _, event := range reply.Status.Events {
		if event.Kind == protocol.DownloadSaved {
			b.noteDownload(event)
		}
	}
	if turn.secret != "" {
		b.redactor.Typed(turn.secret, turn.FieldValue())
	}
	b.redactor.Clean(&reply)
	b.sites.noteTokens(data, raw, turn.HasSnapshot(), reply.Credentials)
	return reply, nil
}
