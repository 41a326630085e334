package paging

import (
	"context"
	"errors"

	"github.com/graphrun/graphrun/executor/internal/listing"
	"github.com/graphrun/graphrun/executor/internal/protocol"
)

// This file tells equal rows from a list that has moved while it was read, by reading it again.

// mostPasses is how often a list that moves is read again before the read gives up.
const mostPasses = 3

// readSteadily reads on from the first page. Where a total has moved or a row has come twice, it
// reads the earlier pages again. If they have changed, so has the list, and it begins anew.
// A deleted row leaves no such sign in a list with no total, so there it looks back unprompted.
func (p *traversal) readSteadily(ctx context.Context) error {
	err := p.readOn(ctx)
	for pass := 1; err == nil; pass++ {
		if len(p.pages.ToReread()) == 0 {
			if movedUp, err := p.hasMovedUp(ctx); !movedUp {
				return err
			}
		}
		if pass > mostPasses {
			return errMoved
		}
		var heldStill bool
		if heldStill, err = p.readAgain(ctx); heldStill {
			break
		}
	}
	return err
}

var errMoved = errors.New("it kept changing while it was read, so items may be missing or doubled")

// readAgain reports whether the list is as it was read. If it is not, the pages are those of a new pass.
func (p *traversal) readAgain(ctx context.Context) (heldStill bool, err error) {
	earlier := p.pages
	defer func() {
		if err != nil {
			p.pages = earlier
		}
	}()
	mayLoseFilter := false
	switch {
	case p.pagesHaveAddresses():
		if len(p.pages.ToReread()) > 0 {
			if heldStill, err = p.repeatsAreReal(ctx); heldStill || err != nil {
				return heldStill, err
			}
		}
		err = p.goTo(ctx, p.start.URL)
	case p.CanReload && !p.start.Posted:
		err = p.reload(ctx)
	default:
		var wentBack bool
		if wentBack, err = p.turnBack(ctx); err == nil && !wentBack {
			if p.totalStands() {
				return true, nil
			}
			if p.start.Posted {
				return false, errors.New("a row came twice or its total changed, and the answer to a form cannot be opened again to learn why")
			}
			mayLoseFilter, err = true, p.reload(ctx)
		}
	}
	if err == nil {
		err = p.begin(ctx)
	}
	if err == nil {
		err = p.readOn(ctx)
	}
	heldStill = err == nil && listing.Equal(earlier.Items(), p.pages.Items())
	if err == nil && mayLoseFilter && !heldStill {
		err = errors.New("a row came twice, and the list was another after a reload: open it by an address that holds its filters")
	}
	return heldStill, err
}

// hasMovedUp reports whether a row has moved up onto a page that had been read already, and so was skipped.
// It looks at a few pages if they have addresses, and else at the first. It ends on the first, where a read ends anyway.
func (p *traversal) hasMovedUp(ctx context.Context) (bool, error) {
	// To open a list again that has only grown would take away the rows that the next steps may need.
	hasGrown := p.isEndless || p.shown.grown || len(p.shown.items) > len(p.pages[len(p.pages)-1].Items)
	if len(p.pages) < 2 || p.goesOn != nil || p.totalStands() || hasGrown {
		return false, nil //nolint:nilerr // goesOn is a finding about the list, and no failure
	}
	indexes, open := p.pages.Samples(), func(index int) error { return p.goTo(ctx, p.pages[index].Address) }
	if !p.pagesHaveAddresses() {
		trouble, err := p.trouble(ctx)
		isPagedByTheSite := p.tab.Document() != p.firstDocument || trouble.Answers > p.atFirst.Answers
		if err != nil || !isPagedByTheSite || !p.CanReload || p.start.Posted {
			return false, err
		}
		indexes, open = []int{0}, func(int) error { return p.reload(ctx) }
	}
	for _, index := range indexes {
		again := *p
		if err := open(index); err != nil {
			return false, err
		}
		if err := again.begin(ctx); err != nil {
			return false, err
		}
		if p.pages.MovedUp(index, again.shown.items) {
			return true, nil
		}
	}
	return false, nil
}

// totalStands reports whether the list has had one total throughout, and has met it. That must do where no page can be read again.
func (p *traversal) totalStands() bool {
	return p.pages.MeetTotal() && p.pages[0].Count.Total == p.pages[len(p.pages)-1].Count.Total
}

// pagesHaveAddresses reports whether each page can be opened again. A script that only
// rewrites the address may keep a filter elsewhere, which a call has set and a reload would lose.
func (p *traversal) pagesHaveAddresses() bool {
	if !p.CanReload && p.tab.Document() == p.firstDocument {
		return false
	}
	addresses := map[string]bool{}
	for _, page := range p.pages {
		addresses[page.Address] = true
	}
	return len(addresses) == len(p.pages) && !p.tab.Status().Posted && !p.start.Posted
}

// repeatsAreReal reports whether the pages around a repeated row or a moved total are still as they were read.
func (p *traversal) repeatsAreReal(ctx context.Context) (bool, error) {
	for _, index := range p.pages.ToReread() {
		again := *p
		if err := p.goTo(ctx, p.pages[index].Address); err != nil {
			return false, err
		}
		if err := again.begin(ctx); err != nil || !listing.Equal(again.shown.items, p.pages[index].Items) {
			return false, err
		}
	}
	return true, nil
}

// reload opens the first page anew. To open an address with a fragment again would leave the document as it is.
func (p *traversal) reload(ctx context.Context) error {
	return p.tab.Open(ctx, protocol.NavigateArgs{URL: p.start.URL, Anew: true})
}

// turnBack presses the pager's way back until the first page shows. It reports whether the pager has one.
func (p *traversal) turnBack(ctx context.Context) (bool, error) {
	for turns := range len(p.pages) - 1 {
		if err := p.tab.Look(ctx, 0); err != nil {
			return false, err
		}
		ways, err := p.own(ctx, controlsNamed(p.tab.Snapshot(), wayBack))
		if err != nil || len(ways) == 0 {
			return turns > 0, err
		}
		if err := p.tab.Press(ctx, ways[len(ways)-1]); err != nil {
			return false, err
		}
	}
	return true, nil
}
