package executor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/graphrun/graphrun/executor/internal/resolve"
	"github.com/graphrun/graphrun/executor/internal/tree"
)

const (
	// namedWait is how long an element that was not there yet is awaited.
	namedWait = 5 * time.Second
	// refWait lets a list finish redrawing, and a counter tick once more.
	refWait = 1200 * time.Millisecond
	// pollWait bounds a wait for a change, since styles can show things with none.
	pollWait = 400 * time.Millisecond
)

// locate finds all the targets in one snapshot, the newest.
func (p *passage) locate(ctx context.Context, targets []*target) ([]resolve.Match, error) {
	if p.now == nil || p.outdated {
		if err := p.look(ctx, 0); err != nil {
			return nil, err
		}
	}
	wait := refWait
	for _, t := range targets {
		switch {
		case !t.given():
			return nil, fmt.Errorf("%s needs a target", p.call.Tool)
		case t.node != nil || p.call.Optional:
		case t.Ref == "":
			wait = namedWait
		case p.seen == nil || p.seen.ByRef(t.Ref) == nil:
			return nil, fmt.Errorf("%s is not a ref in the last view; use one that is shown", t.Ref)
		}
	}
	for deadline := time.Now().Add(wait); ; {
		matches, err := p.matchAll(targets)
		if err == nil || time.Now().After(deadline) || errors.Is(err, resolve.ErrAmbiguous) && !p.acted {
			return matches, err
		}
		from := p.now
		if err := p.look(ctx, min(pollWait, time.Until(deadline))); err != nil {
			return nil, err
		}
		if errors.Is(err, resolve.ErrNumbers) {
			p.watch = resolve.Watch{From: from, To: p.now}
		}
	}
}

func (p *passage) matchAll(targets []*target) ([]resolve.Match, error) {
	matches := make([]resolve.Match, len(targets))
	for i, t := range targets {
		var err error
		switch {
		case t.node != nil:
			matches[i], err = resolve.Again(t.node, p.now, p.watch)
		case t.identity != nil:
			matches[i], err = resolve.Lookup(resolve.Identity(*t.identity), p.now)
		case t.Ref == "":
			matches[i], err = resolve.Named(t.Target, p.now)
		default:
			matches[i], err = resolve.Again(p.meantBy(t.Ref), p.now, p.watch)
		}
		if err == nil && matches[i].Node.Ref == "" {
			err = fmt.Errorf("%s cannot be reached now: it is hidden or takes no clicks", resolve.Identify(matches[i].Node))
		}
		if err != nil {
			return nil, err
		}
	}
	for i, t := range targets {
		t.node = matches[i].Node
		p.outcome.Reresolved = p.outcome.Reresolved || t.Ref != "" && t.Ref != t.node.Ref
	}
	return matches, nil
}

func (b *Browser) meantBy(ref string) *tree.Node {
	if followed := b.meant[ref]; followed != nil || b.seen == nil {
		return followed
	}
	return b.seen.ByRef(ref)
}

// look takes a new snapshot, after waiting up to wait for the page to change.
func (b *Browser) look(ctx context.Context, wait time.Duration) error {
	args := object{}
	if !b.outdated && !b.acted && b.now != nil {
		args = object{"versions": b.versions, "wait": wait.Milliseconds(), "always": wait > 0}
	}
	r, err := b.op(ctx, "look", args)
	if dialog := b.status.Dialog; dialog != nil && err == nil {
		return fmt.Errorf("%w: %s", errDialog, dialog.Message)
	}
	if err != nil || r.Snapshot == nil {
		return err
	}
	return b.accept(r.Snapshot)
}

var errDialog = errors.New("a dialog opened")

func (b *Browser) accept(raw *rawSnapshot) error {
	next, err := raw.build()
	if err != nil {
		return err
	}
	b.follow(next)
	b.password = raw.Password
	b.now, b.versions, b.calm = next, raw.Versions, raw.Versions
	b.outdated, b.acted, b.touches = false, false, nil
	return nil
}

// follow carries the batch's elements over what our own calls changed in place.
func (b *Browser) follow(next *tree.Snapshot) {
	if len(b.touches) == 0 {
		return
	}
	var refs []string
	for _, call := range slices.Concat([]Call{b.current}, b.batch) {
		args, _ := call.arguments()
		for _, t := range args.targets() {
			if t.Ref != "" && !slices.Contains(refs, t.Ref) && b.meantBy(t.Ref) != nil {
				refs = append(refs, t.Ref)
			}
		}
	}
	for _, ref := range refs {
		if before, err := resolve.Again(b.meantBy(ref), b.now, b.watch); err == nil {
			if followed := resolve.Follow(before.Node, b.touches, next); followed != nil {
				b.meant[ref] = followed
			}
		}
	}
}
