package executor

import (
	"context"
	"errors"
	"fmt"
	"time"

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
	c.items.entered = c.items.entered.With(fmt.Sprint(c.call.Args))
	if c.snapshots.latest == nil || c.snapshots.outdated {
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
		case c.refs.viewed == nil || c.refs.viewed.ByRef(t.Ref) == nil:
			return nil, unknownRef(t.Ref)
		}
	}
	var matches []resolve.Match
	err := c.retry(ctx, wait, c.orUnderMouse(ctx, targets, c.orInVirtualList(ctx, targets, func() (err error) {
		matches, err = c.matchAll(targets)
		return err
	})))
	return matches, err
}

// retry looks at the page again until a search succeeds, or the wait is over. Meanwhile it watches for numbers that tick.
func (c *callRun) retry(ctx context.Context, wait time.Duration, search func() error) error {
	var looks []time.Time
	isAtRest := false
	for start := time.Now(); ; {
		err := search()
		if errors.Is(err, errUnreachable) && !c.call.Optional {
			wait = namedWait // a spinner may lie over it
		}
		deadline := start.Add(wait)
		if err == nil || isAtRest || time.Now().After(deadline) || errors.Is(err, resolve.ErrAmbiguous) && !c.snapshots.acted {
			return err
		}
		if isAtRest = c.options.FailsAtRest && c.isAtRest(ctx); isAtRest {
			c.snapshots.outdated = true // one last look, which does not wait for a change
		}
		from := c.snapshots.latest
		start = start.Add(-c.skipAhead(ctx))
		looks = append(looks, time.Now())
		if err := c.look(ctx, min(pollWait, time.Until(deadline))); err != nil {
			return err
		}
		if errors.Is(err, resolve.ErrNumbers) {
			c.refs.watch.Just = nil
			if len(looks) > 1 && time.Since(looks[len(looks)-2]) < raceTime {
				c.refs.watch.Just = c.refs.watch.From
			}
			c.refs.watch.From, c.refs.watch.To = from, c.snapshots.latest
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
			c.options.Item.Found = t.node
		}
	}
	return matches, nil
}

// find puts a target to the matcher. An identity holds only on the page that it was written for.
func (c *callRun) find(t *target, exact bool) (resolve.Match, error) {
	query := c.queryFor(t, exact)
	switch {
	case t.node != nil:
	case t.identity != nil:
		if err := c.checkOpened(t.identity.Opened); err != nil {
			return resolve.Match{}, fmt.Errorf("%s %w", t.identity, err)
		}
		query.Identity = (*resolve.Identity)(t.identity)
	case t.Ref != "":
		query.Node = c.refs.element(t.Ref)
	}
	return resolve.Find(query, c.snapshots.latest)
}

// queryFor returns the query for a written target, with all that is known of the loop's item.
func (c *callRun) queryFor(t *target, exact bool) resolve.Query {
	query := resolve.Query{Node: t.node, Target: t.Target, Watch: c.refs.watch}
	query.Target.Exact, query.Target.Item = exact, c.items.complete(c.options.Item)
	return query
}

// checkOpened fails if the site has led on from the address that was opened to another record. Where it is not
// strict, only another value in the query counts, since a released recipe may rely on a redirect.
func (c *callRun) checkOpened(strict bool) error {
	strayed := strict && !weburl.IsAt(c.snapshots.latest.URL, c.opened) || c.justOpened && weburl.Contradicts(c.snapshots.latest.URL, c.opened)
	if !strayed || c.opened == "" {
		return nil
	}
	return fmt.Errorf("%w: %s was opened, and the page is %s", resolve.ErrElsewhere, c.opened, c.snapshots.latest.URL)
}

// foresee returns the element that a later call's target would find now, or nil if the page does not have it yet.
func (c *callRun) foresee(t target) *tree.Node {
	switch {
	case t.Ref != "":
		return c.refs.element(t.Ref)
	case c.snapshots.latest == nil:
		return nil
	}
	match, _ := c.find(&t, false) // that call reports why it finds nothing
	return match.Node
}
