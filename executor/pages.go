package executor

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/graphrun/graphrun/executor/internal/resolve"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/shape"
)

// The limits of one read.
const (
	mostItems = 50_000
	mostPages = 2_000
)

// A pageReader reads the part of a list or a table that the page has now.
type pageReader interface {
	readPage(ctx context.Context, goesOn bool) (page, error)
	scrollArgs() object
}

type page struct {
	items   []item
	grown   bool // the items are only those that were added since the last read
	partial bool
	unread  int // how many more items the page says that there are
}

type item struct {
	record    shape.Object
	url, text string // by these it is known if it is seen again
}

// A paging is one read on its way through a list's pages.
type paging struct {
	*callRun
	reader pageReader
	pager  pager
	items  []item
	urls   map[string]bool // of the items, unless two on one page share theirs
	pages  map[string]bool // each page's items as one text, since a pager may wrap around
}

// readPages returns each item once. If it stops short of the end, the outcome says so.
func (c *callRun) readPages(ctx context.Context, reader pageReader, next target, most int) ([]item, error) {
	first, err := reader.readPage(ctx, false)
	if err != nil {
		return nil, err
	}
	p := &paging{callRun: c, reader: reader, urls: map[string]bool{}, pages: map[string]bool{}}
	if p.pager, err = c.pagerOf(next); err != nil {
		return nil, err
	}
	p.add(first)
	c.outcome.Partial = first.partial
	beganLate := hasPreviousPage(c.now)
	if p.pager != (pager{}) && beganLate {
		c.outcome.add(Informational, "it began on a later page, and left out the earlier ones")
	}

	start, aimed := c.status, len(c.outcome.Targets)
	err = p.readOn(ctx, most)
	c.outcome.Targets, c.outcome.Sightings = c.outcome.Targets[:aimed], c.outcome.Sightings[:aimed]
	if errors.Is(err, ErrLost) || ctx.Err() != nil || cause.Of(err).IsRefusal() || cause.Of(err).Kind == cause.WaitsForPerson {
		return nil, err
	}
	stated := len(first.items) + first.unread
	if !p.pager.scrolls && len(p.items) < stated {
		c.outcome.Partial = true
		if err == nil && p.pager != (pager{}) && most == 0 && !beganLate {
			err = fmt.Errorf("the page says that it has %d rows", stated)
		}
	}
	if most > 0 && len(p.items) > most {
		p.items, c.outcome.Partial = p.items[:most], true
	}
	p.tell(err, most)
	return p.items, p.returnTo(ctx, start)
}

// readOn reads one page after another, until the list ends or there are enough items.
func (p *paging) readOn(ctx context.Context, most int) error {
	if p.pager == (pager{}) {
		p.outcome.Partial = p.outcome.Partial || hasNextPage(p.now)
		return nil
	}
	for turns := 1; ; turns++ {
		switch {
		case most > 0 && len(p.items) >= most:
			err := p.look(ctx, 0)
			control, _ := p.pager.control(p.now, turns)
			p.outcome.Partial = p.outcome.Partial || control != nil || p.pager.scrolls
			return err
		case len(p.items) >= mostItems || turns >= mostPages:
			return fmt.Errorf("it goes on past the limit of %d items or %d pages", mostItems, mostPages)
		}
		if more, err := p.readNext(ctx, turns); err != nil || !more {
			return err
		}
	}
}

// readNext moves on once, and reports whether there may be more after that.
func (p *paging) readNext(ctx context.Context, turns int) (more bool, _ error) {
	failedLoads := p.status.FailedLoads
	moved, err := p.turn(ctx, turns)
	if err != nil || !moved && !p.pager.scrolls {
		return false, err
	}
	wait := namedWait // for a page that comes by a way that the driver cannot follow
	if p.pager.scrolls {
		wait = refWait
	}
	for deadline := time.Now().Add(wait); ; {
		if p.status.Status >= http.StatusBadRequest {
			return false, fmt.Errorf("%s answered with HTTP %d", p.status.URL, p.status.Status)
		}
		read, err := p.reader.readPage(ctx, true)
		if err != nil {
			return false, err
		}
		p.outcome.Partial = p.outcome.Partial && !p.pager.scrolls || read.partial && !p.pager.scrolls
		switch {
		case p.add(read):
			return true, nil
		case p.status.FailedLoads > failedLoads || slices.ContainsFunc(p.change.Requests, Request.Failed):
			return false, errors.New("the request for more of it failed")
		case p.pager.scrolls && moved:
			return true, nil
		case time.Now().After(deadline) && p.unanswered:
			return false, errors.New("the request for more of it was not answered")
		case time.Now().After(deadline):
			return false, nil
		}
		if err := p.look(ctx, pollWait); err != nil {
			return false, err
		}
	}
}

// turn scrolls, or presses the pager's control. It reports whether there was a way on.
func (p *paging) turn(ctx context.Context, turns int) (bool, error) {
	p.unanswered = false
	if p.pager.scrolls {
		r, err := p.op(ctx, opScrollPast, p.reader.scrollArgs())
		p.unanswered = r.Unanswered
		return r.Moved, err
	}
	if err := p.look(ctx, 0); err != nil {
		return false, err
	}
	control, err := p.pager.control(p.now, turns)
	if control == nil {
		return false, err
	}
	aim := &target{node: control, Target: resolve.Target{Ref: control.Ref}}
	_, err = p.perform(ctx, step{op: opAct, args: object{"action": "click"}, targets: []*target{aim}, press: &press{}, unseen: true})
	return true, err
}

// add keeps the items that earlier pages did not have, and reports whether there were any.
func (p *paging) add(read page) bool {
	var whole strings.Builder
	own := map[string]bool{}
	for _, found := range read.items {
		whole.WriteString(found.text)
		if found.url == "" || own[found.url] {
			p.urls = nil
		}
		own[found.url] = true
	}
	fresh := read.items
	switch {
	case read.grown:
	case p.pages[whole.String()]:
		return false
	case p.urls != nil:
		fresh = slices.DeleteFunc(fresh, func(found item) bool { return p.urls[found.url] })
	default:
		fresh = fresh[overlap(p.items, fresh):]
	}
	p.pages[whole.String()] = true
	if p.urls != nil {
		maps.Copy(p.urls, own)
	}
	p.items = append(p.items, fresh...)
	return len(fresh) > 0
}

// overlap returns how many of a page's first items are the last of the earlier ones. Only such
// a whole overlap counts, since a list may well hold one row twice.
func overlap(earlier, next []item) int {
	for length := min(len(earlier), len(next)); length > 0; length-- {
		if slices.EqualFunc(earlier[len(earlier)-length:], next[:length], func(a, b item) bool { return a.text == b.text }) {
			return length
		}
	}
	return 0
}

// tell puts into the outcome how far the read got, and how to find the pager on another day.
func (p *paging) tell(stopped error, most int) {
	o := &p.outcome
	o.Lasting = object{}
	if p.pager != (pager{}) {
		o.Lasting["next"] = p.pager.String()
	}
	o.add(Informational, "read %d rows", len(p.items))
	switch {
	case stopped != nil:
		o.Partial, o.Stopped = true, stopped.Error()
		o.add(Informational, "the list was not read to its end: %v", stopped)
	case o.Partial && most == 0:
		o.add(Informational, `the list goes on: to read all of it, give "next"`)
	}
}

// returnTo opens the list's first page again, so that what follows does not depend on how many pages there were.
func (p *paging) returnTo(ctx context.Context, start status) error {
	if p.status.URL == start.URL || start.Posted {
		return nil
	}
	_, err := p.perform(ctx, step{op: opNavigate, opens: start.URL})
	return err
}
