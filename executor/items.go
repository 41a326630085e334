package executor

import (
	"slices"

	"github.com/graphrun/graphrun/executor/internal/agreement"
	"github.com/graphrun/graphrun/executor/internal/tree"
)

// itemRows remembers where the items of a loop were seen, since their fields may be too few to tell a row from a namesake's.
type itemRows struct {
	// pages are those of the latest lists that were read.
	pages []pageOfList
	// entered has the identifiers that calls have given to the site, such as a user's new e-mail address.
	entered agreement.Entered
}

// A pageOfList is the page as it was last seen while a list was read, with the address at which the read ended.
type pageOfList struct {
	address  string
	snapshot *tree.Snapshot
}

// keepPage keeps the page of a list that has just been read.
func (r *itemRows) keepPage(address string, snapshot *tree.Snapshot) {
	const mostKept = 8
	r.pages = append(r.pages[max(0, len(r.pages)+1-mostKept):], pageOfList{address, snapshot})
}

// complete adds to an item all that is remembered of it. The item may be nil.
func (r *itemRows) complete(item *Item) *Item {
	if item == nil {
		return nil
	}
	item.Entered = r.entered
	for _, page := range slices.Backward(r.pages) {
		if item.Page == nil && item.Address == page.address {
			item.Page = page.snapshot
		}
	}
	return item
}
