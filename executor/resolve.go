package executor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/graphrun/graphrun/executor/internal/protocol"
	"github.com/graphrun/graphrun/executor/internal/resolve"
	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/internal/weburl"
)

const (
	// namedWait is how long an element that was not there yet is awaited.
	namedWait = 5 * time.Second
	// refWait lets a list finish redrawing, and a counter tick once more.
	refWait = 1200 * time.Millisecond
	// raceTime is a time within which a page does not show three records in turn.
	raceTime = 700 * time.Millisecond
	// pollWait bounds a wait for a change, since styles can show things with none.
	pollWait = 400 * time.Millisecond
)

// resolve finds all the targets in one snapshot, the newest.
func (c *callRun) resolve(ctx context.Context, targets []*target) ([]resolve.Match, error) {
	if len(targets) == 0 {
		return nil, nil
	}
	c.entered = c.entered.With(fmt.Sprint(c.call.Args))
	if c.now == nil || c.outdated {
		if err := c.look(ctx, 0); err != nil {
			return nil, err
		}
	}
	wait := refWait
	for _, t := range targets {
		switch {
		case !t.given():
			return nil, fmt.Errorf("%s needs a target", c.call.Tool)
		case t.node != nil || c.call.Optional:
		case t.Ref == "":
			wait = namedWait
		case c.seen == nil || c.seen.ByRef(t.Ref) == nil:
			return nil, unknownRef(t.Ref)
		}
	}
	var matches []resolve.Match
	err := c.retry(ctx, wait, func() (err error) {
		matches, err = c.matchAll(targets)
		return err
	})
	return matches, err
}

// retry looks at the page again until a search succeeds, or the wait is over. Meanwhile it watches for numbers that tick.
func (c *callRun) retry(ctx context.Context, wait time.Duration, search func() error) error {
	var looks []time.Time
	for start := time.Now(); ; {
		err := search()
		if errors.Is(err, errUnreachable) && !c.call.Optional {
			wait = namedWait // a spinner may lie over it
		}
		deadline := start.Add(wait)
		if err == nil || time.Now().After(deadline) || errors.Is(err, resolve.ErrAmbiguous) && !c.acted {
			return err
		}
		from := c.now
		start = start.Add(-c.skipAhead(ctx))
		looks = append(looks, time.Now())
		if err := c.look(ctx, min(pollWait, time.Until(deadline))); err != nil {
			return err
		}
		if errors.Is(err, resolve.ErrNumbers) {
			c.watch.Just = nil
			if len(looks) > 1 && time.Since(looks[len(looks)-2]) < raceTime {
				c.watch.Just = c.watch.From
			}
			c.watch.From, c.watch.To = from, c.now
		}
	}
}

var errUnreachable = errors.New("cannot be reached now: it is hidden or takes no clicks")

func unknownRef(ref string) error {
	return fmt.Errorf("%s is not a ref in the last view; use one that is shown", ref)
}

func (c *callRun) matchAll(targets []*target) ([]resolve.Match, error) {
	matches := make([]resolve.Match, len(targets))
	for i, t := range targets {
		var err error
		matches[i], err = c.find(t, c.call.Exact)
		if err == nil && matches[i].Node.Ref == "" {
			err = fmt.Errorf("%s %w", resolve.Identify(matches[i].Node), errUnreachable)
		}
		if err != nil {
			return nil, err
		}
	}
	for i, t := range targets {
		// A second try aims at the node that the first has found, and must not forget how that was found.
		t.node, t.byOtherCell = matches[i].Node, t.byOtherCell || matches[i].ByOtherCell
		c.outcome.Reresolved = c.outcome.Reresolved || t.Ref != "" && t.Ref != t.node.Ref
		if matches[i].InItemsRow {
			c.item.Found = t.node
		}
	}
	return matches, nil
}

// find puts a target to the matcher. An identity holds only on the page that it was written for.
func (b *Browser) find(t *target, exact bool) (resolve.Match, error) {
	query := b.queryFor(t, exact)
	switch {
	case t.node != nil:
	case t.identity != nil:
		if err := b.checkOpened(t.identity.Opened); err != nil {
			return resolve.Match{}, fmt.Errorf("%s %w", t.identity, err)
		}
		query.Identity = (*resolve.Identity)(t.identity)
	case t.Ref != "":
		query.Node = b.meantBy(t.Ref)
	}
	return resolve.Find(query, b.now)
}

// queryFor returns the query for a written target, with all that is known of the loop's item.
func (b *Browser) queryFor(t *target, exact bool) resolve.Query {
	if item := b.item; item != nil {
		item.Entered = b.entered
		for _, page := range slices.Backward(b.listPages) {
			if item.Page == nil && item.Address == page.address {
				item.Page = page.snapshot
			}
		}
	}
	query := resolve.Query{Node: t.node, Target: t.Target, Watch: b.watch}
	query.Target.Exact, query.Target.Item = exact, b.item
	return query
}

// A pageOfList is the page as it was last seen while a list was read, with the address at which the read ended.
type pageOfList struct {
	address  string
	snapshot *tree.Snapshot
}

// keepPageOfList keeps the page, since it shows more of a loop's items than the fields that were read.
func (b *Browser) keepPageOfList() {
	const mostKept = 8
	b.listPages = append(b.listPages[max(0, len(b.listPages)+1-mostKept):], pageOfList{b.status.URL, b.now})
}

// checkOpened fails if the site has led on from the address that was opened to another record. Where it is not
// strict, only another value in the query counts, since a released recipe may rely on a redirect.
func (b *Browser) checkOpened(strict bool) error {
	strayed := strict && !weburl.IsAt(b.now.URL, b.opened) || b.justOpened && weburl.Contradicts(b.now.URL, b.opened)
	if !strayed || b.opened == "" {
		return nil
	}
	return fmt.Errorf("%w: %s was opened, and the page is %s", resolve.ErrElsewhere, b.opened, b.now.URL)
}

// touch notes what a call has just done, so that the batch's other elements can be followed through it.
func (b *Browser) touch(node *tree.Node, typed bool) {
	b.justOpened = false
	b.touches = append(b.touches, resolve.Touch{Node: node, Typed: typed})
	if typed && node != nil {
		b.watch.TypedIn = append(b.watch.TypedIn, node.Ref)
	}
}

func (b *Browser) meantBy(ref string) *tree.Node {
	if followed := b.meant[ref]; followed != nil || b.seen == nil {
		return followed
	}
	return b.seen.ByRef(ref)
}

// foresee returns the element that a later call's target would find now, or nil if the page does not have it yet.
func (b *Browser) foresee(t target) *tree.Node {
	switch {
	case t.Ref != "":
		return b.meantBy(t.Ref)
	case b.now == nil:
		return nil
	}
	match, _ := b.find(&t, false) // that call reports why it finds nothing
	return match.Node
}

// look takes a new snapshot, after waiting up to wait for the page to change.
func (b *Browser) look(ctx context.Context, wait time.Duration) error {
	var args protocol.LookArgs
	if !b.outdated && !b.acted && b.now != nil {
		args = protocol.LookArgs{Versions: b.versions, Wait: wait.Milliseconds()}
	}
	r, err := protocol.Look.Run(ctx, b.send, args)
	if dialog := b.status.Dialog; dialog != nil && err == nil {
		return fmt.Errorf("%w: %s", errDialog, dialog.Message)
	}
	if err != nil || r.Snapshot == nil {
		return err
	}
	return b.accept(r.Snapshot)
}

var errDialog = errors.New("a dialog opened")

func (b *Browser) accept(raw *protocol.Snapshot) error {
	if raw.PDF != nil {
		b.showPDF(raw)
	}
	next, err := raw.Tree()
	if err != nil {
		return err
	}
	b.follow(next)
	b.password, b.language = raw.Password, languageTag(raw.Language)
	b.now, b.versions, b.settledAt = next, raw.Versions, raw.Versions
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
		for _, t := range targetsOf(call) {
			if t.Ref != "" && !slices.Contains(refs, t.Ref) && b.meantBy(t.Ref) != nil {
				refs = append(refs, t.Ref)
			}
		}
	}
	for _, ref := range refs {
		if before, err := resolve.Again(b.meantBy(ref), b.now, b.watch); err == nil {
			if followed := resolve.Follow(before.Node, b.touches, next, b.watch); followed != nil {
				b.meant[ref] = followed
			}
		}
	}
}
