package resolve

import (
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/age"
	"github.com/graphrun/graphrun/executor/internal/agreement"
	"github.com/graphrun/graphrun/executor/internal/layout"
	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/internal/weburl"
)

// An item's fields cannot always tell its row from a namesake's. The list may have been read with the names alone, or
// the loop may have changed the other fields. So a row is also held against the item's row as it was seen earlier.

// An earlierRow is the item's row in an older snapshot.
type earlierRow struct {
	agreement.Comparison
	// others are the other rows of its list.
	others []*layout.Row
}

// earlierRowOf returns the row in which the item was last found, or else its row on the page that was
// read. It returns nil if there is no such row or more than one, or if the item's fields say all that c's row does.
func (s *search) earlierRowOf(c agreement.Comparison, item *agreement.Item) *earlierRow {
	n, page := c.Row.Node, item.Page
	if item.Found != nil {
		page = item.Found.Snapshot
	}
	if isWhollyKnown := c.HasSameColumns() && !c.Lacks(); page == nil || isWhollyKnown {
		return nil
	}
	bare, query := *item, s.Query
	bare.Page, bare.Found, bare.MayDiffer = nil, nil, false
	query.Target.Item, query.Watch = &bare, Watch{}
	then, own := newSearch(query, page), []*tree.Node{item.Found}
	if item.Found == nil {
		then.candidates = filter(page.Nodes, func(like *tree.Node) bool { return like.Role == n.Role && layout.NameOf(like) == layout.NameOf(n) })
		own = filter(then.candidates, func(like *tree.Node) bool { return isInItemsRow(then, like) })
	}
	var rows []agreement.Comparison
	for _, element := range own {
		rows = append(rows, then.recordAround(element, &bare))
	}
	if rows = filter(rows, func(r agreement.Comparison) bool { return !slices.ContainsFunc(rows, r.ShowsLessThan) }); len(rows) != 1 {
		return nil
	}
	return &earlierRow{rows[0], otherRowsOfList(rows[0].Row.Node)}
}

// otherRowsOfList returns the rows of n's list, but for its own.
func otherRowsOfList(n *tree.Node) []*layout.Row {
	return filter(layout.Series(layout.RowsLike(n, n.Snapshot)), func(r *layout.Row) bool { return !r.Holds(n) })
}

// isBuiltLike reports whether a row is made of the same parts as the earlier one, in the same part of the site, as at /users and /users/expired.
func (was *earlierRow) isBuiltLike(r *layout.Row) bool {
	partOfSite := func(n *tree.Node) string {
		first, _, _ := strings.Cut(strings.TrimPrefix(weburl.Path(n.Snapshot.URL), "/"), "/")
		return weburl.Origin(n.Snapshot.URL) + "/" + first
	}
	if r.Lone || r.Scope.Role != was.Row.Scope.Role || partOfSite(r.Node) != partOfSite(was.Row.Node) {
		return false
	}
	if r.Scope.Role == "row" {
		return slices.EqualFunc(was.Row.Scope.Children, r.Scope.Children, func(a, b *tree.Node) bool { return layout.HeadingOver(a) == layout.HeadingOver(b) })
	}
	return slices.EqualFunc(was.Row.Cells, r.Cells, func(a, b layout.Cell) bool { return a.Node.Role == b.Node.Role && (!a.IsButton() || a.Text == b.Text) })
}

// readsLike reports whether a row has the words and numbers of the earlier one, and the ages that it would now have.
func (was *earlierRow) readsLike(r *layout.Row) bool {
	if r.Lone || was.Row.Lone { // a card with no neighbour does not show where it ends
		return strings.Contains(lettersOf(&layout.Row{Scope: r.Node.Snapshot.Root()}), lettersOf(was.Row))
	}
	elapsed := r.Node.Snapshot.Taken.Sub(was.Row.Node.Snapshot.Taken)
	hasAged := slices.EqualFunc(was.Row.Ages(), r.Ages(), func(a, b age.Age) bool { return a.IsLikelyToBecome(b, elapsed) })
	return hasAged && lettersOf(r) == lettersOf(was.Row)
}

// lettersOf returns what a row says, without its buttons and ages, and however its texts are divided.
func lettersOf(r *layout.Row) string {
	if r.Run == 0 {
		r = &layout.Row{Cells: layout.CellsOf(nil, r.Scope)}
	}
	return strings.ReplaceAll(age.Hide(strings.Join(r.WithoutButtons().Texts(), " ")), " ", "")
}

// whyMayBeNamesake says why a row that the item's fields allow may be a namesake's all the same, or returns "". A row that is
// no longer as it was must show a key of the item, or else stand where the item stood and be no other row of that list.
func whyMayBeNamesake(c agreement.Comparison, was *earlierRow, item *agreement.Item) string {
	page, address, texts := item.Page, item.Address, agreement.TextsOf(item.Fields)
	isAsItWas := !c.Lacks()
	if was != nil {
		page, texts = was.Row.Node.Snapshot, was.Row.Texts()
		address, isAsItWas = page.URL, was.readsLike(c.Row)
	}
	now := c.Row.Node.Snapshot
	switch {
	case isAsItWas || c.ShowsKey():
		return ""
	case c.HasOtherIdentifier(texts):
		return "that row has another id or e-mail address than the item's row had"
	case was != nil && slices.ContainsFunc(was.others, func(r *layout.Row) bool { return lettersOf(r) == lettersOf(c.Row) }):
		return "that row stood beside the item's row earlier"
	case was != nil && !item.MayDiffer && c.ShowsLessThan(was.Comparison):
		return "that row has a longer text in place of a field of the item"
	case !weburl.IsAt(now.URL, address) && !weburl.IsAt(now.URL, item.Address) || page != nil && standsAmongStrangers(c.Row, page, item):
		return "that row differs from the item's and is on another page, so it may be a namesake's. Read a link or an id with the list"
	}
	return ""
}

// standsAmongStrangers reports whether most of the other rows of a list were neither read nor on an earlier page.
// That is how a list shows that it was turned to another page, where its address does not say so.
func standsAmongStrangers(r *layout.Row, page *tree.Snapshot, item *agreement.Item) bool {
	known := strings.Join(append(textsIn(page.Root()), agreement.TextsOf(item.List...)...), " | ")
	others := otherRowsOfList(r.Node)
	const mostAsked = 20 // so that a long list is not searched for each of its rows
	others = others[:min(len(others), mostAsked)]
	strangers := filter(others, func(other *layout.Row) bool {
		name := other.FirstWords().Text
		return name != "" && !phraseOf(name)(known)
	})
	return 2*len(strangers) > len(others)
}
