package executor

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/resolve"
	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/executor/internal/view"
	"github.com/graphrun/graphrun/internal/words"
)

// Announce tells the browser of the calls that Do will be given next. It is
// optional: it lets a later call's element be followed through what the earlier
// ones change in its own row, and a field be checked once it is left.
func (b *Browser) Announce(calls []Call) { b.batch = calls }

// Do is the one door to the browser. It finds the call's elements again, asks
// the gate unless that is nil, acts, and waits for the effects. The outcome is
// valid even beside an error. Only [ErrLost] and the context's errors leave the
// browser unusable; any other is an observation to plan on.
func (b *Browser) Do(ctx context.Context, call Call, gate Gate) (Outcome, error) {
	if len(b.batch) > 0 && reflect.DeepEqual(b.batch[0], call) {
		b.batch = b.batch[1:]
	}
	if i := slices.IndexFunc(b.config.Tools, func(t Tool) bool { return t.Name == call.Tool }); i >= 0 {
		return (&passage{Browser: b, call: call, gate: gate}).custom(ctx, b.config.Tools[i])
	}
	run, known := tools[call.Tool]
	if !known || !b.config.offers(call.Tool) {
		return Outcome{}, fmt.Errorf("there is no tool %q", call.Tool)
	}
	args, err := call.arguments()
	if err != nil {
		return Outcome{}, err
	}
	if dialog := b.status.Dialog; dialog != nil && call.Tool != "browser_handle_dialog" && call.Tool != "browser_tabs" {
		return Outcome{}, fmt.Errorf("the %s dialog %s is open: answer it with browser_handle_dialog", dialog.Type, view.Quote(dialog.Message))
	}
	p := &passage{Browser: b, call: call, args: args, gate: gate}
	before := b.status
	b.current = call
	err = run(p, ctx)
	// A call by identity was written for another day's page, which may not have had this notice.
	if args.Target.identity != nil && err != nil && strings.Contains(err.Error(), "it is covered by") && p.dismiss(ctx) == nil {
		p.outcome.Targets, p.args.Target.node = nil, nil
		err = run(p, ctx)
	}
	if call.Optional && errors.Is(err, resolve.ErrGone) {
		p.outcome.add(Informational, "passed over, since it is not there")
		err = nil
	}
	if stopped := p.report(before); stopped != nil && !errors.Is(err, ErrLost) {
		err = stopped
	}
	return p.outcome, err
}

// A passage is one call on its way through the door.
type passage struct {
	*Browser
	call    Call
	args    arguments
	gate    Gate
	outcome Outcome

	ran, changed, unanswered bool
}

// perform runs an op that aims at no element.
func (p *passage) perform(ctx context.Context, op string, args object) (result, error) {
	if err := p.admit(ctx); err != nil {
		return result{}, err
	}
	return p.settled(ctx, op, args)
}

// performWithin runs an op within the call's target, or on the whole page if it has none.
func (p *passage) performWithin(ctx context.Context, op string, args object) (result, error) {
	if !p.args.Target.given() {
		return p.perform(ctx, op, args)
	}
	matches, err := p.locate(ctx, []*target{&p.args.Target})
	if err == nil {
		err = p.admit(ctx, matches...)
	}
	if err != nil {
		return result{}, err
	}
	args["ref"] = matches[0].Node.Ref
	return p.settled(ctx, op, args)
}

// settled runs an op that changes something, and notes how the page came to rest.
func (p *passage) settled(ctx context.Context, op string, args object) (result, error) {
	before := p.calm
	r, err := p.op(ctx, op, args)
	if !r.Stale {
		p.unanswered = p.unanswered || r.Unanswered
		p.changed = p.changed || r.Versions != nil && !slices.Equal(r.Versions, before)
		p.ran, p.acted = true, true
	}
	return r, err
}

// maxTries bounds the tries on a page that changes between every look and call.
const maxTries = 8

// aim does one action to an element, looking again for as long as the page has
// moved on in between. A second target is where a drag ends.
func (p *passage) aim(ctx context.Context, action string, args object, targets ...*target) (result, *tree.Node, error) {
	admitted, typed := false, args["text"]
	for try := range maxTries {
		matches, err := p.locate(ctx, targets)
		if err == nil && !admitted {
			admitted, err = p.admitAction(ctx, action, matches)
		}
		if text, ok := typed.(string); ok && err == nil {
			args["text"], err = p.config.Secrets.reveal(text, frameURL(matches[0].Node), func(value string) string { return value })
			args["secret"] = args["text"] != p.config.Secrets.Plain(text)
		}
		if err != nil {
			return result{}, nil, err
		}
		if !admitted {
			p.outdated = true
			continue
		}
		node := matches[0].Node
		args["action"], args["versions"], args["lenient"] = action, p.versions, try > 0
		args["lookAfter"] = p.nextAims()
		args["ref"], args["toRef"] = node.Ref, matches[len(matches)-1].Node.Ref
		if scope := matches[0].Scope.Closest(func(n *tree.Node) bool { return n.Ref != "" }); scope != nil {
			args["scopeRef"] = scope.Ref
		}
		r, err := p.settled(ctx, "act", args)
		if err != nil && !errors.Is(err, ErrLost) && ctx.Err() == nil {
			err = fmt.Errorf("%s: %w", resolve.Identify(node), err)
		}
		if !r.Stale {
			p.touches = append(p.touches, resolve.Touch{Node: node, Typed: action == "type" || action == "select" || action == "press"})
			if r.Snapshot != nil {
				err = p.accept(r.Snapshot)
			}
			return r, node, err
		}
		p.outdated = true
	}
	return result{}, nil, errors.New("the page keeps redrawing the element, so it cannot be hit safely")
}

// nextAims reports whether the next call is known to need a snapshot.
func (p *passage) nextAims() bool {
	if len(p.batch) == 0 {
		return false
	}
	args, _ := p.batch[0].arguments()
	return slices.ContainsFunc(args.targets(), func(t target) bool { return t.given() })
}

// frameURL returns the address of the document that n is in, or "" if that is not known.
func frameURL(n *tree.Node) string {
	if frame := n.Closest(func(a *tree.Node) bool { return a.Role == "iframe" }); frame != nil {
		return frame.URL
	}
	return n.Snapshot.URL
}

// report turns what the driver saw into the outcome's effects, and returns the fence's refusal, if any.
func (p *passage) report(before status) (stopped error) {
	o, now := &p.outcome, p.status
	o.URL, o.Posted, o.Direct = now.URL, now.Posted, !now.Redirected && now.URL != before.URL
	switched := false
	for _, event := range now.Events {
		switch event.Kind {
		case "tab":
			switched = true
			o.add(TabChanged, "a new tab opened and is now the current one: %s", now.URL)
		case "closed":
			switched = true
			o.add(TabChanged, "the tab closed; the current one is %s", now.URL)
		case "download":
			o.add(Downloaded, "downloaded %s", event.Text)
		case "fenced":
			stopped = fenced(event.Text)
		case "fencedFrame":
			o.add(Informational, "a frame was not loaded: %v", fenced(event.Text))
		case "note":
			o.add(Informational, "%s", event.Text)
		}
	}
	p.status.Events = nil
	switch {
	case switched:
	case now.URL != before.URL && p.ran:
		o.add(Navigated, "now at %s%s", words.Cut(now.URL, 300), httpNote(now.Status))
	case p.changed && len(o.Effects) == 0:
		o.add(PageChanged, "the page changed")
	}
	if now.Dialog != nil {
		o.add(DialogOpened, "a %s dialog opened: %s", now.Dialog.Type, view.Quote(words.Cut(now.Dialog.Message, 500)))
	}
	if now.Chooser && !before.Chooser {
		o.add(DialogOpened, "a file chooser opened")
	}
	if p.unanswered {
		o.add(Unanswered, "a request is still unanswered")
	}
	return stopped
}

func httpNote(status int) string {
	if status < 400 {
		return ""
	}
	return fmt.Sprintf(" (HTTP %d)", status)
}
