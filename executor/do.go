package executor

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/graphrun/graphrun/executor/internal/protocol"
	"github.com/graphrun/graphrun/executor/internal/resolve"
	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/executor/internal/view"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/internal/weburl"
)

// Every call goes this way:
//
//	Do → the tool → perform (resolve → fence → approve → act) → observe
//
// A tool that aims at one element goes through performUncovered, which closes a notice and performs again.
// The driver settles the page within act, and all that it says is redacted on its way in (driver.go).
// The journal and the ledger are the caller's: see nodes/call.go.

// Announce tells the browser of the calls that Do will be given next. It is
// optional: it lets a later call's element be followed through what the earlier
// ones change in its own row, and a field be checked once it is left.
func (b *Browser) Announce(calls []Call) { b.refs.calls = append([]Call{{}}, calls...) }

// Do makes a call. It finds the call's elements again, asks the gate unless
// that is nil, acts, and waits for the effects. The outcome is valid even beside an
// error. Only [ErrLost] and the context's errors leave the browser unusable; any other is an observation to plan on.
func (b *Browser) Do(ctx context.Context, call Call, gate Gate) (Outcome, error) {
	next := b.refs.calls[min(1, len(b.refs.calls)):]
	place := slices.IndexFunc(next, func(announced Call) bool { return reflect.DeepEqual(announced, call) })
	next = next[place+1:] // a call that was not announced leaves the batch as it is
	b.refs.calls = append([]Call{call}, next...)
	tool := b.config.toolNamed(call.Tool)
	if tool == nil {
		return Outcome{}, fmt.Errorf("there is no tool %q", call.Tool)
	}
	if dialog := b.status.Dialog; dialog != nil && !tool.withDialog {
		return Outcome{}, fmt.Errorf("the %s dialog %s is open: answer it with browser_handle_dialog", dialog.Type, view.Quote(dialog.Message))
	}

	c := &callRun{Browser: b, call: call, gate: gate, next: next}
	before, last := b.status, b.observer.sight
	err := tool.run(ctx, c)
	for c.wasHandedBack(err) {
		if err = c.lookAfterPerson(ctx, last); err == nil && !b.status.PersonSent {
			*c = callRun{Browser: b, call: call, gate: gate}
			err = tool.run(ctx, c)
		}
	}
	b.sites.Begun = b.sites.Begun || call.Tool == "search" || c.outcome.Data != nil
	if call.Optional && (errors.Is(err, resolve.ErrGone) || errors.Is(err, resolve.ErrAbsent)) {
		c.outcome.add(Informational, "passed over, since it is not there")
		err = nil
	}
	if stopped := c.observe(before, last); stopped != nil && !errors.Is(err, ErrLost) {
		err = stopped
	}
	if err == nil && c.changed && len(c.outcome.Effects) == 0 {
		err = c.observeStates(ctx)
	}
	c.outcome.after = b.snapshots.latest
	return c.outcome, err
}

// A callRun is one call on its way.
type callRun struct {
	*Browser
	call    Call
	gate    Gate
	next    []Call
	outcome Outcome

	ran, changed, unanswered bool
	from                     *tree.Snapshot // in which its element was found
	before                   Sight          // the page just before its latest step
}

// A step is one thing that a tool asks for. Most tools have one.
type step struct {
	// order is for the driver. It is the zero value if the tool only needs its targets and the gate's leave.
	order   protocol.Order
	targets []*target
	deed    Deed

	opens  string    // the address that the step goes to
	url    *string   // the field of the order's arguments that gets that address, if it has one
	text   *argument // what the step types, which may hold secrets
	press  *press    // the click or key by which it may set a control off
	hit    Identity  // what it sets off, where the page need not be asked
	picks  []string  // the items that it picks from the menu which that control opens
	unseen bool      // what it changes on the page is no news, so the page is not read before and after
}

// An argument is a text for the driver that is completed only once it is known which page gets it.
type argument struct {
	written string  // with the placeholders of its secrets
	field   *string // of the order's arguments
}

// mostTries bounds the tries on a page that changes between every look and call.
const mostTries = 20

// perform takes a step through the stages. It looks again for as long as the page has moved on in between.
func (c *callRun) perform(ctx context.Context, s step) error {
	if err := c.finishPending(ctx, s); err != nil {
		return err
	}
	judged := false
	for try := range mostTries {
		matches, err := c.resolve(ctx, s.targets)
		if err != nil {
			return err
		}
		if err := c.fence(ctx, s, matches); err != nil {
			return err
		}
		if !judged {
			if judged, err = c.approve(ctx, s, matches); err != nil {
				return err
			}
		}
		if judged {
			if isStale, err := c.act(ctx, s, matches, try > 0); !isStale {
				c.notePassword(s)
				return err
			}
		}
		c.snapshots.outdated = true
	}
	return errors.New("the page keeps redrawing the element, so it cannot be hit safely")
}

// fence keeps the step to the allowed hosts, and each secret to its own. It then puts the secrets' values into the order.
func (c *callRun) fence(ctx context.Context, s step, matches []resolve.Match) error {
	if s.opens != "" && !c.allows(s.opens) {
		return fenced(s.opens)
	}
	if err := c.watchSecrets(ctx, s, matches); err != nil {
		return err
	}
	if s.opens != "" {
		revealed, err := c.config.Secrets.reveal(s.opens, s.opens, weburl.Escape)
		if s.url != nil {
			*s.url = revealed
		}
		return err
	}
	if s.text == nil {
		return nil
	}
	page := c.status.URL
	if len(matches) > 0 {
		page = matches[0].Node.DocumentURL()
	}
	revealed, err := c.config.Secrets.reveal(s.text.written, page, template.Verbatim)
	*s.text.field = revealed
	return err
}

// act has the driver carry the step out, and notes how the page came to rest.
// If the page has moved on since the elements were found, nothing is done, and isStale is true.
func (c *callRun) act(ctx context.Context, s step, matches []resolve.Match, lenient bool) (isStale bool, _ error) {
	turn := &driverTurn{Order: s.order, isDeed: s.deed != "", beginsDeed: s.deed != "" && !c.ran}
	if s.text != nil {
		turn.secret = c.config.Secrets.firstIn(s.text.written)
	}
	var node *tree.Node
	if len(matches) > 0 {
		node = matches[0].Node
		c.from = node.Snapshot
		turn.AimAt(c.aimAt(matches, lenient, turn.secret != ""))
	}
	if turn.Op == "" || c.holds.refusal != nil { // what an earlier call set off has been refused meanwhile
		return false, c.holds.refusal
	}
	onElement := turn.ActResult()
	turn.SeeAfter = s.deed != "" || onElement != nil && !s.unseen
	turn.SeeBefore = turn.SeeAfter && c.status.Dialog == nil
	c.noteGiven(s, node)

	settledAt := c.snapshots.settledAt
	reply, err := c.carryOut(ctx, turn)
	if onElement != nil && onElement.Stale {
		return true, err
	}
	c.ran, c.snapshots.acted, c.before = true, true, turn.before
	c.unanswered = c.unanswered || reply.Settled.Unanswered
	c.changed = c.changed || reply.Settled.Versions != nil && !slices.Equal(reply.Settled.Versions, settledAt)
	if err == nil && s.deed != "" {
		c.noteDeed(s.deed, turn.before)
	}
	if turn.Op != protocol.Scroll.Name {
		c.justOpened = false
		c.refs.touch(node, s.deed == Filled)
	}
	if err == nil && onElement != nil && onElement.Snapshot != nil {
		err = c.accept(onElement.Snapshot)
	}
	if err == nil {
		err = c.awaitFrames(ctx)
	}
	if err != nil && onElement != nil && !errors.Is(err, ErrLost) && ctx.Err() == nil {
		err = fmt.Errorf("%s: %w", resolve.Identify(node), err)
	}
	return false, err
}

// aimAt tells the driver of the elements, and of what must stay as it is until they are hit. A second match is where a drag ends.
func (c *callRun) aimAt(matches []resolve.Match, lenient, typesSecret bool) protocol.Aim {
	aim := protocol.Aim{
		Ref: matches[0].Node.Ref, ToRef: matches[len(matches)-1].Node.Ref,
		Versions: c.snapshots.versions, Lenient: lenient, NumbersTick: matches[0].Ticks, Secret: typesSecret,
		LookAfter: len(c.next) > 0 && len(targetsOf(c.next[0])) > 0 || c.isModelsClick(),
	}
	for _, vouching := range matches[0].Vouching {
		if scope := vouching.Closest(func(n *tree.Node) bool { return n.Ref != "" }); scope != nil {
			aim.ScopeRefs = append(aim.ScopeRefs, scope.Ref)
		}
	}
	return aim
}
