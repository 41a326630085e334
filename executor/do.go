package executor

import (
	"context"
	"errors"
	"fmt"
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
//	Do → the tool → perform (finishPending → resolve → fence → approve → act) → observe
//
// The driver waits for the page to rest within act, and all that it says is redacted on its way in (driver.go).
// The journal and the ledger are the caller's: see nodes/call.go.

// Do makes a call. It finds the call's elements again, asks the gates, acts, and waits for the effects.
// The outcome is valid even beside an error. Only [ErrLost] and the context's errors leave the
// browser unusable. Any other error is something to plan on.
func (b *Browser) Do(ctx context.Context, call Call, options *CallOptions) (Outcome, error) {
	tool := b.config.toolNamed(call.Tool)
	if tool == nil {
		return Outcome{}, fmt.Errorf("there is no tool %q", call.Tool)
	}
	if dialog := b.status.Dialog; dialog != nil && !tool.withDialog {
		return Outcome{}, fmt.Errorf("the %s dialog %s is open: answer it with browser_handle_dialog", dialog.Type, view.Quote(dialog.Message))
	}

	c := b.begin(call, options)
	before, last, undone := b.status, b.observer.sight, b.observer.undone
	c.learnAhead(ctx)
	err := c.runSaving(ctx, tool)
	for c.wasHandedBack(err) {
		if err = c.lookAfterPerson(ctx, last); err == nil && !b.status.PersonSent {
			c = b.begin(call, options)
			err = c.runSaving(ctx, tool)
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
	if err == nil {
		c.addRemarks(undone)
	}
	c.outcome.after = b.snapshots.latest
	return c.outcome, err
}

// A callRun is one call on its way.
type callRun struct {
	*Browser
	call    Call
	options CallOptions
	outcome Outcome

	// ran is true once the driver has carried out a step of the call, and changed once a step has changed a document.
	ran, changed bool
	// unanswered is true if a request was still open when the wait for a step's effects ended.
	unanswered bool
	// from is the snapshot in which the latest step's element was found, and before is the page just before that step.
	from   *tree.Snapshot
	before Sight
	// fileLanguage is set by a call that reads a file, whose data is not in the language of the current page.
	fileLanguage *string
}

func (b *Browser) begin(call Call, options *CallOptions) *callRun {
	c := &callRun{Browser: b, call: call}
	if options != nil {
		c.options = *options
	}
	b.refs.calls = append([]Call{call}, c.options.Next...)
	// What earlier calls have left pending is put to this call's gate. If it has none, theirs stays until that work is done.
	if c.options.ChangeGate != nil {
		b.holds.gate = c.options.ChangeGate
	}
	return c
}

// A step is one thing that a tool asks for. Most tools have one.
type step struct {
	// order is for the driver. It is the zero value if the tool only needs its targets found and the gate asked.
	order   protocol.Order
	targets []*target
	// interaction says how the step touches the site. It is empty if the step only looks or moves.
	interaction Interaction

	// opens is the address that the step goes to. url is the field of the order that gets it, once its secrets are put in.
	opens string
	url   *string
	// text is what the step types, which may hold secrets too.
	text *argument

	// press is the click or key by which the step may set a control off. The page is asked which control that is.
	press *press
	// hit is that control, where the page need not be asked.
	hit Identity
	// picks are the items that the step picks from the menu which that control opens.
	picks []string
	// unseen is true if what the step changes on the page is no news, so that the page is not read before and after.
	unseen bool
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
	c.holds.gate = c.options.ChangeGate
	if c.holds.dry != nil {
		c.holds.dry.beginStep(s, &c.options)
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
			if err := c.putSecrets(ctx, s, matches); err != nil {
				return err
			}
			if isStale, err := c.act(ctx, s, matches, try > 0); !isStale {
				c.notePassword(s)
				return err
			}
		}
		c.snapshots.outdated = true
	}
	return errors.New("the page keeps redrawing the element, so it cannot be hit safely")
}

// fence keeps the step to the allowed hosts, and each secret to its own.
func (c *callRun) fence(ctx context.Context, s step, matches []resolve.Match) error {
	if s.opens != "" && !c.allows(s.opens) {
		return fenced(s.opens)
	}
	if err := c.watchSecrets(ctx, s, matches); err != nil {
		return err
	}
	text, address := c.secretsOf(s, matches)
	_, err := c.config.Secrets.reveal(text, address, template.Verbatim)
	return err
}

// secretsOf returns the text of a step that may hold secrets, and the address that they would go to.
func (c *callRun) secretsOf(s step, matches []resolve.Match) (text, address string) {
	switch {
	case s.opens != "" || s.text == nil:
		return s.opens, s.opens
	case len(matches) > 0:
		return s.text.written, matches[0].Node.DocumentURL()
	}
	return s.text.written, c.status.URL
}

// putSecrets puts the secrets' values into the order. That comes last, since a one-time code would run out while a person is asked.
func (c *callRun) putSecrets(ctx context.Context, s step, matches []resolve.Match) (err error) {
	text, address := c.secretsOf(s, matches)
	if err := c.awaitFreshCodes(ctx, text, address); err != nil {
		return err
	}
	switch {
	case s.opens != "" && s.url != nil:
		*s.url, err = c.config.Secrets.reveal(text, address, weburl.Escape)
	case s.opens == "" && s.text != nil:
		*s.text.field, err = c.config.Secrets.reveal(text, address, template.Verbatim)
	}
	return err
}

// act has the driver carry the step out, and notes how the page came to rest.
// If the page has moved on since the elements were found, nothing is done, and isStale is true.
func (c *callRun) act(ctx context.Context, s step, matches []resolve.Match, lenient bool) (isStale bool, _ error) {
	turn := &driverTurn{Order: s.order, interacts: s.interaction != "", isFirstInteraction: s.interaction != "" && !c.ran}
	if s.text != nil {
		turn.secret = c.config.Secrets.firstIn(s.text.written)
	}
	var node *tree.Node
	if len(matches) > 0 {
		node = matches[0].Node
		c.from = node.Snapshot
		c.outcome.AtSignIn = c.outcome.AtSignIn || s.interaction != "" && c.showsSignInForm()
		turn.AimAt(c.aimAt(matches, lenient, turn.secret != ""))
	}
	if turn.Op == "" || c.holds.refusal != nil { // what an earlier call set off has been refused meanwhile
		return false, c.holds.refusal
	}
	if s.interaction == Pressed {
		c.pressedOn = c.from
	}
	onElement := turn.ActResult()
	turn.SeeAfter = s.interaction != "" || onElement != nil && !s.unseen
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
	if err == nil && s.interaction != "" {
		c.noteInteraction(s.interaction, turn.before)
	}
	if turn.Op != protocol.Scroll.Name {
		c.justOpened = false
		c.refs.touch(node, s.interaction == Filled)
	}
	if err == nil && onElement != nil && onElement.Snapshot != nil {
		err = c.accept(ctx, onElement.Snapshot)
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
		LookAfter: len(c.options.Next) > 0 && len(targetsOf(c.options.Next[0])) > 0 || c.isModelsClick(),
	}
	for _, identifying := range matches[0].Identifying {
		if scope := identifying.Closest(func(n *tree.Node) bool { return n.Ref != "" }); scope != nil {
			aim.ScopeRefs = append(aim.ScopeRefs, scope.Ref)
		}
	}
	return aim
}
