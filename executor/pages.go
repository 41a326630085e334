package executor

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/graphrun/graphrun/executor/internal/listing"
	"github.com/graphrun/graphrun/executor/internal/protocol"
	"github.com/graphrun/graphrun/internal/cause"
)

// The limits of one read.
const (
	mostItems = 50_000
	mostPages = 2_000
	// loadWait is how long a list is waited for while its page shows that it is loading.
	loadWait = 10 * time.Second
)

// A read of a list has one of these effects if it gives only a part although all was wanted. The effect's text says the way out.
const (
	ListGoesOn    EffectKind = "goes_on"    // the list has more items after those that were read
	ListBeganLate EffectKind = "began_late" // the list has more items before them
)

const sayAPartIsWanted = `If a part is enough, give "max" or "next": "none"`

// A pageReader reads the part of a list or a table that the page has now.
type pageReader interface {
	readPage(ctx context.Context, goesOn bool) (page, error)
	scrollArgs() protocol.ScrollPastArgs
}

// A page is a list as the browser shows it at one moment.
type page struct {
	items  []listing.Item
	around listing.Around
	// grown is true if the items are only those that were added since the last read.
	grown bool
	// partial is true if a virtual list was too long to be scrolled through in time.
	partial bool
	// size is the number of items by the list's ARIA count, or 0.
	size int
	// replaced is true if the list has no items, and its own box is gone or holds something else.
	replaced bool
	// missing is true if the page has neither the list nor the place where it stood.
	missing bool
}

// listArgs are the arguments that read_list and read_table share.
type listArgs struct {
	next  target
	most  int
	usual *keyword
}

// A paging is one read on its way through a list's pages.
type paging struct {
	*callRun
	listArgs
	reader pageReader
	pager  pager
	// start is how the browser stood on the first page, and canReload whether no call had acted on that page.
	start     protocol.Status
	canReload bool
	// firstDocument names the document of the first page.
	firstDocument string

	pages listing.Pages
	shown page // the page that was read last
	// goesOn is why the list is known to have more than was read, or nil.
	goesOn error
	// isEndless is true once scrolling has brought more items.
	isEndless bool
	// atFirst is how the document stood before its first turn. It is nil until then.
	atFirst *listing.Moment
}

// readPages returns a list's items. If they are not all of them, the outcome says so.
func (c *callRun) readPages(ctx context.Context, reader pageReader, args listArgs) (_ []listing.Item, err error) {
	p := &paging{callRun: c, listArgs: args, reader: reader, canReload: c.justOpened}
	if err := p.begin(ctx); err != nil {
		return nil, err
	}
	if p.pager, err = c.pagerOf(args.next); err != nil {
		return nil, err
	}
	first := p.shown
	p.start, p.firstDocument = c.status, c.document()
	beganLate, err := p.beginsLate(ctx)
	if err != nil {
		return nil, err
	}

	aimed := len(c.outcome.Targets)
	stopped := p.readSteadily(ctx)
	c.outcome.Targets, c.outcome.aimed = c.outcome.Targets[:aimed], c.outcome.aimed[:aimed]
	if p.atFirst != nil {
		_, err = protocol.WaitOutReads.Run(ctx, p.send, protocol.WaitOutReadsArgs{Wanted: false})
	}
	if errors.Is(stopped, ErrLost) || ctx.Err() != nil || cause.Of(stopped).IsRefusal() || cause.Of(stopped).Kind == cause.WaitsForPerson {
		return nil, stopped
	}
	if err != nil {
		return nil, err
	}
	items := p.pages.Joined()
	if args.most > 0 && len(items) > args.most {
		items, c.outcome.Partial = items[:args.most], true
	}
	c.outcome.add(Informational, "read %d rows", len(items))
	p.tell(stopped, beganLate)
	p.keepForReplay(first)
	return items, p.returnToStart(ctx)
}

// begin reads the first page. A list with no items is waited for, and must then be shown to be empty.
func (p *paging) begin(ctx context.Context) error {
	for started := time.Now(); ; {
		read, err := p.readFromTop(ctx)
		if err != nil {
			return err
		}
		wait, doubt := loadWait, listing.ErrBusy
		switch {
		case read.missing:
			wait, doubt = namedWait, errNoList
		case len(read.items) == 0:
			if wait, doubt, err = p.weighEmpty(ctx, read); err != nil {
				return err
			}
		case !read.around.Busy:
			wait, doubt = 0, nil
		}
		if time.Since(started) >= wait {
			p.pages, p.goesOn = nil, nil
			p.add(read, read.items)
			return listError(doubt)
		}
		if err := p.look(ctx, pollWait); err != nil {
			return err
		}
	}
}

func (p *paging) readFromTop(ctx context.Context) (page, error) {
	read, err := p.readShown(ctx, false)
	if err != nil || !read.around.Scrolled {
		return read, err
	}
	if err := p.scrollBack(ctx); err != nil {
		return page{}, err
	}
	return p.readShown(ctx, false)
}

func (p *paging) scrollBack(ctx context.Context) error {
	_, err := protocol.Scroll.Run(ctx, p.send, protocol.ScrollArgs{Direction: protocol.Top, ByScreen: true})
	return err
}

var errNoList = errors.New("the page does not have the list, and does not say that it is empty")

func listError(doubt error) error {
	if doubt == nil || errors.Is(doubt, errNoList) {
		return doubt
	}
	return fmt.Errorf("the list cannot be read: %w", doubt)
}

// weighEmpty returns how long a list with no items may yet be filled, and why it cannot be taken for empty as it stands.
func (p *paging) weighEmpty(ctx context.Context, read page) (wait time.Duration, doubt, err error) {
	trouble, err := p.trouble(ctx)
	empty := listing.EmptyList{Around: read.around, Trouble: trouble, Replaced: read.replaced, Usual: (*listing.Usual)(p.usual)}
	doubt = empty.Doubt()
	switch {
	case errors.Is(doubt, listing.ErrBusy) || trouble.Unanswered:
		wait = loadWait
	case doubt != nil && read.replaced && len(trouble.FailedReads)+len(trouble.Objections) == 0:
		wait = namedWait
	default:
		wait = refWait
	}
	return wait, doubt, err
}

func (p *paging) trouble(ctx context.Context) (listing.Trouble, error) {
	return protocol.ListTrouble.Run(ctx, p.send, protocol.None{})
}

// add keeps the items that a page has added to the list.
func (p *paging) add(read page, fresh []listing.Item) {
	count := listing.CountIn(read.around.Lines, len(read.items), p.pages.Len()+len(fresh))
	if count.Total+count.AtLeast == 0 {
		isPaged := len(p.pages) > 0 && !read.grown || p.now != nil && hasNextPage(p.now)
		if total, text := p.pages.TotalBesidePager(read.around.Lines, len(read.items), isPaged); total > 0 {
			count.Total, count.Text = total, text
		}
	}
	if count.Total == 0 && read.size > 0 {
		count.Total, count.Text = read.size, fmt.Sprintf("%d rows", read.size)
	}
	p.shown = read
	p.pages = append(p.pages, listing.Page{Items: fresh, Count: count, Address: p.status.URL})
}

func (p *paging) goTo(ctx context.Context, address string) error {
	return p.perform(ctx, navigation(protocol.NavigateArgs{URL: address}))
}

// tell puts into the outcome why the items are not the whole list, if they are not.
func (p *paging) tell(stopped error, beganLate bool) {
	o := &p.outcome
	partIsWanted := p.most > 0 || p.pager.none
	shortfall := p.pages.Shortfall()
	if hasEnough := p.most > 0 && p.pages.Len() >= p.most; stopped == nil && p.pager.turns() && !hasEnough {
		stopped = shortfall
	}
	if p.goesOn == nil {
		p.goesOn = shortfall
	}
	o.Partial = o.Partial || stopped != nil || p.goesOn != nil || beganLate
	switch {
	case stopped != nil:
		o.Stopped = stopped.Error()
		o.add(Informational, "the list was not read to its end: %v", stopped)
	case p.goesOn != nil && !partIsWanted:
		o.add(ListGoesOn, `the list goes on, since %v. To read all of it, give "next": "auto", or the pager's target. %s`, p.goesOn, sayAPartIsWanted)
	}
	if beganLate && !partIsWanted {
		o.add(ListBeganLate, "the read began on a later page, and left out the earlier ones. To read all of it, open its first page. %s", sayAPartIsWanted)
	}
}

// keepForReplay tells a recorder how to find the pager on another day, and what usually stands beside the list.
func (p *paging) keepForReplay(first page) {
	p.outcome.Lasting = map[string]any{}
	if p.pager != (pager{}) {
		p.outcome.Lasting["next"] = p.pager.String()
	}
	if p.usual == nil && len(first.items) > 0 {
		p.outcome.Lasting["beside"] = string(listing.UsualOf(first.around))
	}
}

// returnToStart opens the list's first page again, so that what follows does not depend on how many pages there were.
func (p *paging) returnToStart(ctx context.Context) error {
	if p.status.URL == p.start.URL || p.start.Posted {
		return nil
	}
	return p.goTo(ctx, p.start.URL)
}

// wasShown reports whether a page's items are those of an earlier page, as they are when a pager stays put or wraps around.
// Two pages of equal rows are told apart by their counters.
func (p *paging) wasShown(read page) bool {
	count := listing.CountIn(read.around.Lines, len(read.items), 0)
	last := p.pages[len(p.pages)-1].Count
	if hasAdvanced := count.From > last.From && last.From > 0 || count.Page > last.Page && last.Page > 0; hasAdvanced {
		// A counter may run ahead of its rows, so they must be rows that can be equal.
		isUniform := !slices.ContainsFunc(read.items, func(item listing.Item) bool { return item.Text != read.items[0].Text })
		if isUniform && len(read.items) > 1 {
			return false
		}
	}
	return listing.Equal(read.items, p.shown.items) || slices.ContainsFunc(p.pages, func(page listing.Page) bool { return listing.Equal(read.items, page.Items) })
}
