package executor

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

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
func (b *Browser) Announce(calls []Call) { b.batch = calls }

// Do makes a call. It finds the call's elements again, asks the gate unless
// that is nil, acts, and waits for the effects. The outcome is valid even beside an
// error. Only [ErrLost] and the context's errors leave the browser unusable; any other is an observation to plan on.
func (b *Browser) Do(ctx context.Context, call Call, gate Gate) (Outcome, error) {
	place := slices.IndexFunc(b.batch, func(announced Call) bool { return reflect.DeepEqual(announced, call) })
	b.batch = b.batch[place+1:] // a call that was not announced leaves the batch as it is
	tool := b.config.toolNamed(call.Tool)
	if tool == nil {
		return Outcome{}, fmt.Errorf("there is no tool %q", call.Tool)
	}
	if dialog := b.status.Dialog; dialog != nil && !tool.withDialog {
		return Outcome{}, fmt.Errorf("the %s dialog %s is open: answer it with browser_handle_dialog", dialog.Type, view.Quote(dialog.Message))
	}

	c := &callRun{Browser: b, call: call, gate: gate}
	before, last := b.status, b.sight
	b.current = call
	err := tool.run(ctx, c)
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
	return c.outcome, err
}

// A callRun is one call on its way.
type callRun struct {
	*Browser
	call    Call
	gate    Gate
	outcome Outcome

	ran, changed, unanswered bool
	from                     *tree.Snapshot // in which its element was found
}

// A step is one thing that a tool asks for. Most tools have one.
type step struct {
	op      string // of the driver; empty if the tool only needs its targets and the gate's leave
	args    object
	targets []*target
	deed    Deed

	opens  string    // the address that the step goes to
	text   *argument // what the step types, which may hold secrets
	press  *press    // the click or key by which it may set a control off
	hit    Identity  // what it sets off, where the page need not be asked
	picks  []string  // the items that it picks from the menu which that control opens
	unseen bool      // what it changes on the page is no news, so the page is not read before and after
}

// An argument is a text for the driver that is completed only once it is known which page gets it.
type argument struct{ name, text string }

// mostTries bounds the tries on a page that changes between every look and call.
const mostTries = 20

// perform takes a step through the stages. It looks again for as long as the page has moved on in between.
func (c *callRun) perform(ctx context.Context, s step) (result, error) {
	if err := c.finishPending(ctx, s); err != nil {
		return result{}, err
	}
	judged := false
	for try := range mostTries {
		matches, err := c.resolve(ctx, s.targets)
		if err != nil {
			return result{}, err
		}
		args, secret, err := c.fence(ctx, s, matches)
		if err != nil {
			return result{}, err
		}
		if !judged {
			judged, err = c.approve(ctx, s, matches)
		}
		if err != nil {
			return result{}, err
		}
		if judged {
			r, err := c.act(ctx, s, order{Op: s.op, Args: args, secret: secret}, matches, try > 0)
			if !r.Stale {
				c.notePassword(s, r)
				return r, err
			}
		}
		c.outdated = true
	}
	return result{}, errors.New("the page keeps redrawing the element, so it cannot be hit safely")
}

// fence keeps the step to the allowed hosts, and each secret to its own. It returns
// the driver's arguments with the secrets revealed, and the name of a secret that is typed.
func (c *callRun) fence(ctx context.Context, s step, matches []resolve.Match) (args object, secret string, err error) {
	args = object{}
	maps.Copy(args, s.args)
	if s.opens != "" && !c.allows(s.opens) {
		return nil, "", fenced(s.opens)
	}
	if err := c.watchSecrets(ctx, s, matches); err != nil {
		return nil, "", err
	}
	if s.opens != "" {
		args["url"], err = c.config.Secrets.reveal(s.opens, s.opens, weburl.Escape)
	}
	if s.text != nil {
		page := c.status.URL
		if len(matches) > 0 {
			page = matches[0].Node.DocumentURL()
		}
		args[s.text.name], err = c.config.Secrets.reveal(s.text.text, page, template.Verbatim)
		secret = c.config.Secrets.firstIn(s.text.text)
	}
	return args, secret, err
}

// act has the driver carry the step out, and notes how the page came to rest.
func (c *callRun) act(ctx context.Context, s step, o order, matches []resolve.Match, lenient bool) (result, error) {
	var node *tree.Node
	if len(matches) > 0 {
		node = matches[0].Node
		c.from = node.Snapshot
		maps.Copy(o.Args, c.aimAt(matches, lenient))
		o.Args["secret"] = o.secret != ""
	}
	if s.op == "" || c.refusal != nil { // what an earlier call set off has been refused meanwhile
		return result{node: node}, c.refusal
	}
	o.SeeAfter = s.deed != "" || s.op == opAct && !s.unseen
	o.SeeBefore = o.SeeAfter && c.status.Dialog == nil
	o.isDeed, o.beginsDeed = s.deed != "", s.deed != "" && !c.ran
	c.noteGiven(s, node)

	calm := c.calm
	r, err := c.send(ctx, o)
	r.node, r.args = node, o.Args
	if r.Stale {
		return r, err
	}
	c.ran, c.acted = true, true
	c.unanswered = c.unanswered || r.Unanswered
	c.changed = c.changed || r.Versions != nil && !slices.Equal(r.Versions, calm)
	if err == nil && s.deed != "" {
		c.noteDeed(s.deed, r.before)
	}
	if s.op != opScroll {
		c.touch(node, s.deed == Filled)
	}
	if r.Snapshot != nil && err == nil {
		err = c.accept(r.Snapshot)
	}
	if err == nil {
		err = c.awaitFrames(ctx)
	}
	if err != nil && s.op == opAct && !errors.Is(err, ErrLost) && ctx.Err() == nil {
		err = fmt.Errorf("%s: %w", resolve.Identify(node), err)
	}
	return r, err
}

// aimAt tells the driver of the elements, and of what must stay as it is until they are hit. A second match is where a drag ends.
func (c *callRun) aimAt(matches []resolve.Match, lenient bool) object {
	scopes := []string{}
	for _, vouching := range matches[0].Vouching {
		if scope := vouching.Closest(func(n *tree.Node) bool { return n.Ref != "" }); scope != nil {
			scopes = append(scopes, scope.Ref)
		}
	}
	return object{
		"ref": matches[0].Node.Ref, "toRef": matches[len(matches)-1].Node.Ref,
		"versions": c.versions, "lenient": lenient, "scopeRefs": scopes, "numbersTick": matches[0].Ticks,
		"lookAfter": len(c.batch) > 0 && len(targetsOf(c.batch[0])) > 0,
	}
}
