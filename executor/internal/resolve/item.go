package resolve

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/agreement"
	"github.com/graphrun/graphrun/executor/internal/layout"
	"github.com/graphrun/graphrun/executor/internal/tree"
)

// A verdict says what a candidate's row is to the item. Its zero value leaves the row to the later rules.
type verdict struct {
	isOwn bool
	// isInList says that it is a row of the item's list, and no other place that shows the item.
	isInList bool
	// why is set for a row that is not the item's, and inNumbers says that only numbers differ.
	why       string
	inNumbers bool
}

func isInItemsRow(s *search, n *tree.Node) bool { return s.verdictOn(n).isOwn }

func isInItemsRowButForNumbers(s *search, n *tree.Node) bool { return s.verdictOn(n).inNumbers }

func isInNamesakesRow(s *search, n *tree.Node) bool { return s.verdictOn(n).why != "" }

func (s *search) verdictOn(n *tree.Node) verdict {
	if _, isKnown := s.verdicts[n]; !isKnown && s.Target.Item != nil {
		s.verdicts[n] = s.judge(n, s.Target.Item)
	}
	return s.verdicts[n]
}

// judge decides whether the row of n is the item's.
func (s *search) judge(n *tree.Node, item *agreement.Item) verdict {
	isLone := s.rowOf(n).Lone
	if !isLone && !hasWordsInRow(s, n) {
		return verdict{}
	}
	keys := s.fieldsInTarget(n, item)
	if len(keys) == 0 {
		return verdict{}
	}
	c := s.recordAround(n, item)
	if isLone && !s.hasWords(c.Row) {
		return verdict{}
	}

	// In any table, the words must stand under the heading that they were read from, if it has that heading.
	columns := filter(keys, func(key string) bool { return c.Columns[key] != nil })
	isInColumn := slices.ContainsFunc(columns, func(key string) bool { return phraseOf(item.Fields[key])(c.Columns[key].Text()) })
	if len(s.words) > 0 && len(columns) > 0 && !isInColumn {
		return verdict{why: fmt.Sprintf("that row has %q in another column than %q", item.Fields[columns[0]], columns[0])}
	}

	namesakes := namesakesOf(item, keys, c.Row.FirstWords().Text)
	showsRecordOfList := c.ShowsAll(item.Fields) || slices.ContainsFunc(namesakes, c.ShowsAll)
	was := s.earlierRowOf(c, item)
	isInList := was != nil && was.isBuiltLike(c.Row) || s.isItemsList(c, item, keys[0])
	// Several links may all lead to one address, and a later rule sees to that.
	isOneOfLinks := len(s.words) == 0 && layout.LeadsAway(n) && len(s.candidates) > 1
	switch {
	case !showsRecordOfList && (!isInList || item.IsOneOfSeveral):
		return verdict{isOwn: isInColumn}
	case (item.IsOneOfSeveral || item.HasTwin()) && isOneOfLinks:
		return verdict{}
	case item.IsOneOfSeveral || item.HasTwin():
		return verdict{why: "the list has several such items. Loop over records with a field that tells them apart"}
	}
	if why, inNumbers := c.Difference(); why != "" {
		return verdict{why: why, inNumbers: inNumbers}
	}
	if !all(namesakes, func(other agreement.Record) bool { return c.Prefers(item.Fields, other) }) {
		return verdict{why: "that row fits another item of the list as well, or better"}
	}
	if why := whyMayBeNamesake(c, was, item); why != "" && isInList {
		return verdict{why: why}
	}
	// Without a heading, the words are known to be in their own column only on the page that was read.
	return verdict{isOwn: isInColumn || c.IsOnPageRead || hasWordsInRowsName(s, n), isInList: isInList && !c.Row.Lone}
}

// namesakesOf returns the other records that a row could be. In the target's fields they have the item's texts, or the row's name.
func namesakesOf(item *agreement.Item, keys []string, rowName string) []agreement.Record {
	return filter(item.List, func(other agreement.Record) bool {
		isAlike := func(key string) bool { return other[key] == item.Fields[key] || rowName != "" && other[key] == rowName }
		return all(keys, isAlike) && !maps.Equal(other, item.Fields)
	})
}

// fieldsInTarget returns the fields of the item whose texts the target has after its "in", or else as its name.
func (s *search) fieldsInTarget(n *tree.Node, item *agreement.Item) []string {
	fields := filter(slices.Sorted(maps.Keys(item.Fields)), func(key string) bool { return item.Fields[key] != "" })
	if len(s.words) == 0 {
		return filter(fields, func(key string) bool {
			return reads(n.Label(), item.Fields[key]) || reads(s.Target.Name, item.Fields[key])
		})
	}
	whole := filter(fields, func(key string) bool {
		return slices.ContainsFunc(s.words, func(w word) bool { return w.is(item.Fields[key]) })
	})
	if len(whole) > 0 {
		return whole
	}
	return filter(fields, func(key string) bool { // as in "{{item.First}} {{item.Last}}"
		return slices.ContainsFunc(s.words, func(w word) bool { return phraseOf(item.Fields[key])(w.text) })
	})
}

// recordAround returns all of the row or card that n is in. An element with no peer has no neighbour to show where
// its card ends, so the card is widened while it lacks a field of the item, and until it would take in another card.
func (s *search) recordAround(n *tree.Node, item *agreement.Item) agreement.Comparison {
	own := s.rowOf(n)
	if own.Run != 0 {
		return s.compareAt(own, item)
	}
	scope := own.Scope
	if around := layout.RowAround(n); around != nil && !layout.IsLayout(around) {
		scope = around
	}
	for ; ; scope = scope.Parent {
		c := s.compareAt(&layout.Row{Node: n, Scope: scope, Cells: layout.CellsOf(nil, scope), Lone: own.Lone}, item)
		if !c.Lacks() || endsCard(scope, n, len(item.Fields)) {
			return c
		}
	}
}

// compareAt holds a row against the item, with what the watch knows of its numbers.
func (s *search) compareAt(r *layout.Row, item *agreement.Item) agreement.Comparison {
	own := s.rows[r.Node]
	if own == nil {
		return agreement.Compare(r, item, nil, nil)
	}
	var peers []*layout.Row
	for _, n := range filter(s.candidates, func(n *tree.Node) bool { return layout.NameOf(n) == layout.NameOf(r.Node) }) {
		peers = append(peers, s.rowOf(n))
	}
	return agreement.Compare(r, item, own, s.overlooked(own, peers, peers))
}

// endsCard reports whether the box around scope is more than the card of n. It is if it has a row, a box that is built
// like scope, a control like n for another record, or more text than a card with so many fields would have.
func endsCard(scope, n *tree.Node, fields int) bool {
	outer := scope.Parent
	if scope.IsRow() || scope.IsDialog() || outer == nil || outer.Parent == nil {
		return true
	}
	parts := filter(scope.Children, func(part *tree.Node) bool { return part != n })
	isOtherCard := func(other *tree.Node) bool {
		isBuiltAlike := other.Parent == outer && len(parts) > 1 && slices.EqualFunc(parts, other.Children, func(a, b *tree.Node) bool { return a.Role == b.Role })
		isOtherRecord := !layout.LeadsAway(n) || other.URL != n.URL && agreement.IsSameKind(other.URL, n.URL)
		isLikeN := other.Role == n.Role && other.Depth == n.Depth && other.Parent != n.Parent && isOtherRecord
		return !scope.Holds(other) && (other.IsRow() || isBuiltAlike || isLikeN)
	}
	return len(textsIn(outer)) > len(textsIn(scope))+fields+smallCard || slices.ContainsFunc(outer.Subtree(), isOtherCard)
}

// isItemsList reports whether a row stands in the list that the item was read from, on any of its pages.
func (s *search) isItemsList(c agreement.Comparison, item *agreement.Item, key string) bool {
	if c.HasSameColumns() {
		return true
	}
	isOneChoice := len(s.words) == 0 && c.Row.Node.Role != "link" && !c.Row.Scope.IsRow() // such as option "{{item.state}}"
	if isOneChoice || !c.IsOnListsPages() {
		return false
	}
	// The page may have two lists. If it shows the item in a row of another kind, then that is its list.
	for n, text := range s.now.Root().Texts() {
		if c.Row.Scope.Holds(n) || !strings.Contains(text, item.Fields[key]) {
			continue
		}
		scope := cmp.Or(n.Closest((*tree.Node).IsRow), layout.CardOf(n))
		other := &layout.Row{Node: n, Scope: scope, Cells: layout.CellsOf(nil, scope)}
		isOtherKind := scope.Role != c.Row.Scope.Role || other.FirstWords().Text != c.Row.FirstWords().Text || layout.TableOf(n) != layout.TableOf(c.Row.Node)
		if isOtherKind && !scope.Holds(c.Row.Node) && s.compareAt(other, item).ShowsAll(item.Fields) {
			return false
		}
	}
	return true
}
