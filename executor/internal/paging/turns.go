package paging

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/graphrun/graphrun/executor/internal/listing"
	"github.com/graphrun/graphrun/executor/internal/protocol"
	"github.com/graphrun/graphrun/executor/internal/resolve"
)

// This file moves a list on, one turn at a time, until the page shows its end.

// A turn is one try to make a list show more.
type turn struct {
	// scrolled is true if it scrolled, and moved if that brought another part of the page into sight.
	scrolled, moved bool
	// patience is how long more items are waited for on a page that gives no sign of loading them.
	patience time.Duration
}

// readOn reads one page after another, until the list ends or there are enough items.
func (p *traversal) readOn(ctx context.Context) error {
	for turns := 1; ; turns++ {
		switch {
		case !p.Pager.turns() || p.Max > 0 && p.pages.Len() >= p.Max:
			return p.lookForMore(ctx)
		case p.shown.partial:
			return errTooLong
		case p.pages.Len() >= mostItems || turns >= mostPages:
			return fmt.Errorf("it goes on past the limit of %d items or %d pages", mostItems, mostPages)
		}
		made, err := p.turn(ctx)
		if err != nil {
			return err
		}
		if made == nil {
			return p.checkEnd(ctx)
		}
		if more, err := p.awaitMore(ctx, *made); err != nil || !more {
			return err
		}
	}
}

// lookForMore finds out whether a list goes on that is not to be read any further.
func (p *traversal) lookForMore(ctx context.Context) error {
	if p.pages.MeetTotal() {
		return nil
	}
	if err := p.tab.Look(ctx, 0); err != nil {
		return err
	}
	way, err := p.wayOn(ctx)
	unclear, isUnclear := errors.AsType[unclearPager](err)
	switch {
	case isUnclear:
		p.goesOn = fmt.Errorf("%s may lead to more of it", unclear.control)
	case err != nil:
		return err
	case way.control != nil:
		p.goesOn = fmt.Errorf("the page has %s", resolve.Identify(way.control))
	case way.address != "":
		p.goesOn = errors.New("the page names a next one")
	case p.shown.partial:
		p.goesOn = errTooLong
	case p.Pager.scrolls:
		p.goesOn = errGrows
	case p.shown.around.MayGrow && p.Max == 0 && !p.Pager.none && p.pages.Shortfall() == nil:
		return p.tryScrolling(ctx)
	}
	return nil
}

var (
	errGrows   = errors.New("scrolling shows more of it")
	errTooLong = errors.New("it is too long to be scrolled through in time")
)

// tryScrolling finds out whether a list with no pager is an endless one. It keeps none of the items that this brings.
func (p *traversal) tryScrolling(ctx context.Context) error {
	pages := p.pages
	made, err := p.scroll(ctx, 0)
	if err == nil && made != nil {
		made.moved = false
		_, err = p.awaitMore(ctx, *made)
	}
	if len(p.pages) > len(pages) {
		p.pages, p.goesOn = pages, errGrows
	}
	if err == nil && made != nil {
		err = p.scrollBack(ctx)
	}
	return err
}

// turn scrolls, or takes the pager's way on. It returns nil if there is none.
func (p *traversal) turn(ctx context.Context) (*turn, error) {
	if p.Pager.scrolls {
		return p.scroll(ctx, redrawWait)
	}
	if err := p.tab.Look(ctx, 0); err != nil {
		return nil, err
	}
	way, err := p.wayOn(ctx)
	_, isUnclear := errors.AsType[unclearPager](err)
	switch {
	case isUnclear && p.pages.MeetTotal():
		return nil, nil
	case err != nil:
		return nil, err
	case way == wayOn{} && p.isEndless:
		return p.scroll(ctx, redrawWait)
	case way == wayOn{} && p.shown.around.MayGrow && !p.pages.MeetTotal() && !p.pagesHaveTurned():
		return p.scroll(ctx, 0)
	case way == wayOn{}:
		return nil, nil
	}
	if err := p.beforeTurn(ctx); err != nil {
		return nil, err
	}
	if way.control == nil {
		err = p.goTo(ctx, way.address)
	} else if err = p.tab.Press(ctx, way.control); err == nil && p.tab.Status().Status >= http.StatusBadRequest {
		_, err = protocol.WaitOutPage.Run(ctx, p.tab.Send, protocol.None{})
	}
	p.unanswered = p.tab.Unanswered()
	// The page may come by a way that the driver cannot follow.
	return &turn{patience: listWait}, err
}

// pagesHaveTurned reports whether a page has taken the place of the first. Such a list has a pager, and is no endless one.
func (p *traversal) pagesHaveTurned() bool { return p.tab.Status().URL != p.start.URL }

// scroll goes past the list's last item. With no patience it returns nil if the page took no notice of that.
func (p *traversal) scroll(ctx context.Context, patience time.Duration) (*turn, error) {
	if err := p.beforeTurn(ctx); err != nil {
		return nil, err
	}
	r, err := protocol.ScrollPast.Run(ctx, p.tab.Send, p.reader.scrollArgs())
	if err != nil || patience == 0 && !r.Noticed && !p.shown.around.Loading {
		return nil, err
	}
	return &turn{scrolled: true, moved: r.Moved, patience: patience}, nil
}

// beforeTurn notes how the page stands before its first turn, and has the driver wait out a 429 or a 503 from then on.
func (p *traversal) beforeTurn(ctx context.Context) error {
	p.unanswered = false
	if p.atFirst != nil {
		return nil
	}
	trouble, err := p.trouble(ctx)
	if err == nil {
		p.atFirst = &listing.Moment{Around: p.shown.around, Trouble: trouble}
		_, err = protocol.WaitOutReads.Run(ctx, p.tab.Send, protocol.WaitOutReadsArgs{Wanted: true})
	}
	return err
}

// readShown reads the list as it is now, unless its document came with an error.
func (p *traversal) readShown(ctx context.Context, goesOn bool) (page, error) {
	if p.tab.Status().Status >= http.StatusBadRequest {
		return page{}, fmt.Errorf("%s answered with HTTP %d", p.tab.Status().URL, p.tab.Status().Status)
	}
	return p.reader.readPage(ctx, p.tab, goesOn)
}

// awaitMore waits for what a turn brings, and reports whether the list may go on after that.
func (p *traversal) awaitMore(ctx context.Context, made turn) (more bool, _ error) {
	if p.pages.MeetTotal() {
		made.patience = 0
	}
	started := time.Now()
	quietUntil, loadingUntil := started.Add(made.patience), started.Add(loadWait)
	for {
		read, err := p.readShown(ctx, true)
		if err != nil {
			return false, err
		}
		if fresh := p.freshIn(read, made); len(fresh) > 0 && (!read.around.Busy || read.grown) {
			p.add(read, fresh)
			p.isEndless = made.scrolled
			return true, nil
		}
		if made.scrolled && made.moved {
			return true, nil
		}
		trouble, err := p.trouble(ctx)
		if err != nil {
			return false, err
		}
		if trouble.ResumesIn > 0 {
			loadingUntil = time.Now().Add(time.Duration(trouble.ResumesIn)*time.Millisecond + loadWait)
		}
		isDue := made.scrolled && read.around.DueIn > 0
		isAnswering := trouble.Unanswered && (p.unanswered || !p.atFirst.Unanswered)
		isLoading := !p.pages.MeetTotal() && (read.around.Busy || read.around.Loading || isAnswering || trouble.ResumesIn > 0)
		failure := p.brokeOff(read, trouble)
		switch {
		case (isLoading || isDue && !p.pages.MeetTotal()) && time.Now().Before(loadingUntil):
			quietUntil = latest(quietUntil, time.Now().Add(pollWait)) // what has loaded takes a moment to be drawn
		case failure != nil:
			return false, failure
		case isLoading:
			return false, listing.ErrBusy
		case time.Now().After(quietUntil) || len(read.items) == 0 && !read.missing && p.emptyAfter(read, trouble).SaysSo():
			return false, p.checkNothingCame(read, trouble)
		}
		if err := p.tab.Look(ctx, pollWait); err != nil {
			return false, err
		}
	}
}

func latest(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// freshIn returns the items that a page adds to the list.
func (p *traversal) freshIn(read page, made turn) []listing.Item {
	if read.grown {
		return read.items
	}
	if len(read.items) > p.pages.Len() && listing.Extends(p.pages.Items(), read.items) {
		return read.items[p.pages.Len():]
	}
	isAsBefore := len(read.items) == p.pages.Len() && len(p.pages) > 1 && listing.Extends(p.pages.Items()[:len(read.items)-1], read.items)
	switch {
	case isAsBefore || p.wasShown(read):
		return nil
	case made.scrolled: // two windows on one list do overlap
		return read.items[listing.Overlap(p.pages.Items(), read.items):]
	}
	return read.items
}

// brokeOff returns what has gone wrong on the page since its first turn.
func (p *traversal) brokeOff(read page, trouble listing.Trouble) error {
	if p.pages.MeetTotal() {
		return nil
	}
	return listing.BrokeOff(*p.atFirst, listing.Moment{Around: read.around, Trouble: trouble})
}

func (p *traversal) emptyAfter(read page, trouble listing.Trouble) listing.EmptyList {
	usual := listing.UsualOf(p.shown.around)
	return listing.EmptyList{Around: read.around, Trouble: trouble, Replaced: read.replaced, Usual: &usual}
}

// checkNothingCame returns nil if a turn that brought no items has shown the list's end.
func (p *traversal) checkNothingCame(read page, trouble listing.Trouble) error {
	switch {
	case p.pages.MeetTotal():
		return nil
	case read.missing:
		return errNoList
	case len(read.items) == 0:
		return p.emptyAfter(read, trouble).Problem()
	case trouble.ScriptErrors > p.atFirst.ScriptErrors && !p.pagesHaveTurned():
		return errors.New("a script of the page failed while it was asked for more")
	}
	return nil
}

// checkEnd returns nil if a list that offers no way on has shown its end. A pager also goes away when its request fails.
func (p *traversal) checkEnd(ctx context.Context) error {
	if p.atFirst == nil || p.pages.MeetTotal() || p.pagesHaveTurned() && !p.shown.grown {
		return nil
	}
	trouble, err := p.trouble(ctx)
	if err != nil {
		return err
	}
	return p.brokeOff(p.shown, trouble)
}
