package executor

import (
	"context"
	"time"

	"github.com/graphrun/graphrun/executor/internal/listing"
	"github.com/graphrun/graphrun/executor/internal/paging"
	"github.com/graphrun/graphrun/executor/internal/protocol"
	"github.com/graphrun/graphrun/executor/internal/resolve"
	"github.com/graphrun/graphrun/executor/internal/tree"
)

// pagingOptions turns the arguments that read_list and read_table share into the options of a read.
func (c *callRun) pagingOptions(next target, most int, beside *keyword) (paging.Options, error) {
	control := next.Target
	switch {
	case next.identity != nil:
		control = resolve.Target{Role: next.identity.Role, Name: next.identity.Name}
	case next.Ref != "":
		// Only its name counts, since the numbers around a pager change with every filter.
		meant := c.refs.element(next.Ref)
		if meant == nil {
			return paging.Options{}, unknownRef(next.Ref)
		}
		control = resolve.Target{Role: meant.Role, Name: meant.Label()}
	}
	return paging.Options{Pager: paging.PagerOf(control), Max: most, Usual: (*listing.Usual)(beside), CanReload: c.justOpened}, nil
}

// readPages returns a list's items. If they are not all of them, the outcome says so.
func (c *callRun) readPages(ctx context.Context, reader paging.Reader, options paging.Options) ([]listing.Item, error) {
	read, err := paging.Read(ctx, pagingTab{c}, reader, options)
	if read == nil {
		return nil, err
	}
	c.items.keepPage(c.status.URL, c.snapshots.latest)

	const sayAPartIsWanted = `If a part is enough, give "max" or "next": "none"`
	o := &c.outcome
	o.Partial = read.Partial
	o.add(Informational, "read %d rows", len(read.Items))
	switch {
	case read.Stopped != nil:
		o.Stopped = read.Stopped.Error()
		o.add(Informational, "the list was not read to its end: %v", read.Stopped)
	case read.GoesOn != nil && !options.WantsAPart():
		o.add(ListGoesOn, `the list goes on, since %v. To read all of it, give "next": "auto", or the pager's target. %s`, read.GoesOn, sayAPartIsWanted)
	}
	if read.BeganLate && !options.WantsAPart() {
		o.add(ListBeganLate, "the read began on a later page, and left out the earlier ones. To read all of it, open its first page. %s", sayAPartIsWanted)
	}

	// A recorder needs to know how to find the pager on another day, and what usually stands beside the list.
	o.Lasting = map[string]any{}
	if options.Pager != (paging.Pager{}) {
		o.Lasting["next"] = options.Pager.String()
	}
	if read.LeftOut {
		o.Lasting["sparse"] = true
	}
	if options.Usual == nil && read.Usual != nil {
		o.Lasting["beside"] = string(*read.Usual)
	}
	return read.Items, err
}

// A pagingTab is the [paging.Tab] of one call.
type pagingTab struct{ c *callRun }

func (t pagingTab) Status() protocol.Status  { return t.c.status }
func (t pagingTab) Snapshot() *tree.Snapshot { return t.c.snapshots.latest }
func (t pagingTab) Document() string         { return t.c.snapshots.document() }
func (t pagingTab) Unanswered() bool         { return t.c.unanswered }

func (t pagingTab) Send(ctx context.Context, order protocol.Order) (protocol.Reply, error) {
	return t.c.send(ctx, order)
}

func (t pagingTab) Look(ctx context.Context, wait time.Duration) error { return t.c.look(ctx, wait) }

func (t pagingTab) Open(ctx context.Context, args protocol.NavigateArgs) error {
	return t.turn(ctx, navigation(args))
}

func (t pagingTab) Press(ctx context.Context, control *tree.Node) error {
	s := clickOn(control)
	s.unseen = true
	return t.turn(ctx, s)
}

// turn performs a step that only moves through the list, so its control is no target of the call.
func (t pagingTab) turn(ctx context.Context, s step) error {
	defer t.c.outcome.keepTargets(len(t.c.outcome.Targets))
	t.c.unanswered = false
	return t.c.perform(ctx, s)
}
