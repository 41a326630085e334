// Package paging reads a list or a table through all of its pages.
//
// [Read] takes the first page, and then makes one turn after another (turns.go). A turn presses the control that leads on
// (pager.go), or scrolls. If a row repeats or the total moves, earlier pages are read again (reread.go).
// What a counter says, and whether a list is empty, is decided by the pure functions of package listing.
package paging

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/graphrun/graphrun/executor/internal/listing"
	"github.com/graphrun/graphrun/executor/internal/protocol"
	"github.com/graphrun/graphrun/executor/internal/server"
	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/internal/cause"
)

// The limits of one read.
const (
	mostItems = 50_000
	mostPages = 2_000
	// loadWait is how long a list is waited for while its page shows that it is loading.
	loadWait = 10 * time.Second
	// listWait is how long a list is waited for that is not there yet.
	listWait = 5 * time.Second
	// redrawWait is how long a page that gives no sign of loading may take to draw more items.
	redrawWait = 1200 * time.Millisecond
	// pollWait bounds one wait for the page to change.
	pollWait = 400 * time.Millisecond
)

// A Tab is the browser's current tab, as one call uses it. What it opens and presses passes that call's gate.
type Tab interface {
	Send(context.Context, protocol.Order) (protocol.Reply, error)
	Status() protocol.Status
	// Look takes a new snapshot, after waiting up to wait for the page to change. Snapshot returns the latest.
	Look(ctx context.Context, wait time.Duration) error
	Snapshot() *tree.Snapshot
	// Document names the top document. It differs each time that a page is loaded.
	Document() string

	Open(context.Context, protocol.NavigateArgs) error
	Press(ctx context.Context, control *tree.Node) error
	// Unanswered reports whether a request of the last Open or Press was still open when the wait for it ended.
	Unanswered() bool
}

// A Reader reads the part of a list that the page has now. It is a [List] or a [Table].
type Reader interface {
	readPage(ctx context.Context, tab Tab, goesOn bool) (page, error)
	scrollArgs() protocol.ScrollPastArgs
}

// Options say how much of a list to read.
type Options struct {
	Pager Pager
	// Max is the most items that are wanted, or 0 for all of them.
	Max int
	// Usual is what stood beside the list when a recipe was recorded. It is nil for a first read.
	Usual *listing.Usual
	// CanReload is true if no call has acted on the page, so that to open it again loses no filter.
	CanReload bool
	// MayBeLeftOut is true if a page with no items need not say so, as that of an issue with no comments does not.
	MayBeLeftOut bool
}

// WantsAPart reports whether the call has said that it does not need the whole list.
func (o Options) WantsAPart() bool { return o.Max > 0 || o.Pager.none }

// A Result has a list's items, and says why they are not all of them if they are not.
type Result struct {
	Items []listing.Item
	// Partial is true unless the items are known to be the whole list.
	Partial bool
	// Stopped says why the pager could not be followed to the end.
	Stopped error
	// GoesOn says what shows that the list has more items after these.
	GoesOn error
	// BeganLate is true if the list has more items before these.
	BeganLate bool
	// LeftOut is true if the page has no items, and does not say so.
	LeftOut bool
	// Usual is what stood beside the first page. It is nil if that page had no items.
	Usual *listing.Usual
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

// A traversal is one read on its way through a list's pages.
type traversal struct {
	Options
	tab    Tab
	reader Reader
	// start is how the browser stood on the first page.
	start protocol.Status
	// firstDocument names the document of the first page.
	firstDocument string

	pages listing.Pages
	shown page // the page that was read last
	// goesOn is why the list is known to have more than was read, or nil.
	goesOn error
	// isLeftOut is true if the first page has no items, and does not say so.
	isLeftOut bool
	// isEndless is true once scrolling has brought more items.
	isEndless bool
	// atFirst is how the document stood before its first turn. It is nil until then.
	atFirst *listing.Moment
	// unanswered is true if a request of the latest turn was still open when the wait for it ended.
	unanswered bool
}

// Read returns a list's items, and ends on the list's first page. If only that last move fails, the result is valid beside the error.
func Read(ctx context.Context, tab Tab, reader Reader, options Options) (*Result, error) {
	p := &traversal{Options: options, tab: tab, reader: reader}
	if err := p.begin(ctx); err != nil {
		return nil, err
	}
	first := p.shown
	if p.isLeftOut && len(first.items) == 0 {
		return &Result{LeftOut: true}, nil
	}
	p.start, p.firstDocument = tab.Status(), tab.Document()
	beganLate, err := p.beginsLate(ctx)
	if err != nil {
		return nil, err
	}

	stopped := p.readSteadily(ctx)
	if p.atFirst != nil {
		_, err = protocol.WaitOutReads.Run(ctx, tab.Send, protocol.WaitOutReadsArgs{Wanted: false})
	}
	wasNotAllowed := cause.Of(stopped).IsRefusal() || cause.Of(stopped).Kind == cause.WaitsForPerson
	if errors.Is(stopped, server.ErrLost) || ctx.Err() != nil || wasNotAllowed {
		return nil, cmp.Or(stopped, ctx.Err())
	}
	if err != nil {
		return nil, err
	}
	result := p.result(stopped, beganLate)
	if len(first.items) > 0 {
		result.Usual = new(listing.UsualOf(first.around))
	}
	return result, p.returnToStart(ctx)
}

// begin reads the first page. A list with no items is waited for, and must then be shown to be empty.
func (p *traversal) begin(ctx context.Context) error {
	for started := time.Now(); ; {
		read, err := p.readFromTop(ctx)
		if err != nil {
			return err
		}
		wait, problem := loadWait, listing.ErrBusy
		switch {
		case p.MayBeLeftOut && len(read.items) == 0:
			if wait, problem, err = p.weighLack(ctx, read); err != nil {
				return err
			}
		case read.missing:
			wait, problem = listWait, errNoList
		case len(read.items) == 0:
			if wait, problem, err = p.weighEmpty(ctx, read); err != nil {
				return err
			}
		case !read.around.Busy:
			wait, problem = 0, nil
		}
		if time.Since(started) >= wait {
			p.pages, p.goesOn = nil, nil
			p.add(read, read.items)
			return listError(problem)
		}
		if err := p.tab.Look(ctx, pollWait); err != nil {
			return err
		}
	}
}

func (p *traversal) readFromTop(ctx context.Context) (page, error) {
	read, err := p.readShown(ctx, false)
	if err != nil || !read.around.Scrolled {
		return read, err
	}
	if err := p.scrollBack(ctx); err != nil {
		return page{}, err
	}
	return p.readShown(ctx, false)
}

func (p *traversal) scrollBack(ctx context.Context) error {
	_, err := protocol.Scroll.Run(ctx, p.tab.Send, protocol.ScrollArgs{Direction: protocol.Top, ByScreen: true})
	return err
}

var errNoList = errors.New("the page does not have the list, and does not say that it is empty")

func listError(problem error) error {
	if problem == nil || errors.Is(problem, errNoList) {
		return problem
	}
	return fmt.Errorf("the list cannot be read: %w", problem)
}

// weighEmpty returns how long a list with no items may yet be filled, and why it cannot be taken for empty as it stands.
func (p *traversal) weighEmpty(ctx context.Context, read page) (wait time.Duration, problem, err error) {
	trouble, err := p.trouble(ctx)
	empty := listing.EmptyList{Around: read.around, Trouble: trouble, Replaced: read.replaced, Usual: p.Usual}
	problem = empty.Problem()
	switch {
	case errors.Is(problem, listing.ErrBusy) || trouble.Unanswered:
		wait = loadWait
	case problem != nil && read.replaced && len(trouble.FailedReads)+len(trouble.Objections) == 0:
		wait = listWait
	default:
		wait = redrawWait
	}
	return wait, problem, err
}

func (p *traversal) trouble(ctx context.Context) (listing.Trouble, error) {
	return protocol.ListTrouble.Run(ctx, p.tab.Send, protocol.None{})
}

// add keeps the items that a page has added to the list.
func (p *traversal) add(read page, fresh []listing.Item) {
	count := listing.CountIn(read.around.Lines, len(read.items), p.pages.Len()+len(fresh))
	if count.Total+count.AtLeast == 0 {
		isPaged := len(p.pages) > 0 && !read.grown || p.tab.Snapshot() != nil && HasNextPage(p.tab.Snapshot())
		if total, text := p.pages.TotalBesidePager(read.around.Lines, len(read.items), isPaged); total > 0 {
			count.Total, count.Text = total, text
		}
	}
	if count.Total == 0 && read.size > 0 {
		count.Total, count.Text = read.size, fmt.Sprintf("%d rows", read.size)
	}
	p.shown = read
	p.pages = append(p.pages, listing.Page{Items: fresh, Count: count, Address: p.tab.Status().URL})
}

func (p *traversal) goTo(ctx context.Context, address string) error {
	return p.tab.Open(ctx, protocol.NavigateArgs{URL: address})
}

// result joins the pages, and holds them against the list's own total.
func (p *traversal) result(stopped error, beganLate bool) *Result {
	shortfall := p.pages.Shortfall()
	if hasEnough := p.Max > 0 && p.pages.Len() >= p.Max; stopped == nil && p.Pager.turns() && !hasEnough {
		stopped = shortfall
	}
	result := &Result{Items: p.pages.Joined(), Stopped: stopped, GoesOn: cmp.Or(p.goesOn, shortfall), BeganLate: beganLate}
	result.Partial = stopped != nil || result.GoesOn != nil || beganLate
	if p.Max > 0 && len(result.Items) > p.Max {
		result.Items, result.Partial = result.Items[:p.Max], true
	}
	return result
}

// returnToStart opens the list's first page again, so that what follows does not depend on how many pages there were.
func (p *traversal) returnToStart(ctx context.Context) error {
	if p.tab.Status().URL == p.start.URL || p.start.Posted {
		return nil
	}
	return p.goTo(ctx, p.start.URL)
}

// wasShown reports whether a page's items are those of an earlier page, as they are when a pager stays put or wraps around.
// Two pages of equal rows are told apart by their counters.
func (p *traversal) wasShown(read page) bool {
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
