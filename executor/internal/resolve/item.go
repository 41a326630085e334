package resolve

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/internal/weburl"
	"github.com/graphrun/graphrun/internal/words"
)

// A Record has the texts that were read from one row, by the names of their columns or fields.
// The texts of a field that repeats are joined by line ends.
type Record = map[string]string

// An Item is the record that a loop has in hand.
//
// Suppose that it is the expired Bob Ray of page 2, and page 1 is shown, with an active Bob Ray. The target
// button "Lock" in "Bob Ray" fits that row. So in the list that the item was read from, the rest of the item must
// agree with the row too. In any other list only the target's words count, since the same heading may mean something else there.
type Item struct {
	Fields Record
	// List has all the records that were read with the item, whether or not the loop works on them.
	List []Record
	// Address is that of the page on which they were read, and Read is a time before they were.
	Address string
	Read    time.Time
	// MayDiffer says that the row need not show the fields as they were read: the loop has changed the record, or a model worded them.
	MayDiffer bool
}

// A verdict says what a candidate's row is to the item. Its zero value leaves the row to the later rules.
type verdict struct {
	isOwn bool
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

func (s *search) judge(n *tree.Node, item *Item) verdict {
	if len(s.words) > 0 && !hasWordsInRow(s, n) && !s.rowOf(n).lone {
		return verdict{}
	}
	keys := s.fieldsInTarget(n, item)
	if len(keys) == 0 {
		return verdict{}
	}
	c := s.recordAround(n, item)
	if !s.hasWords(c.row) {
		return verdict{}
	}
	columns := filter(keys, func(key string) bool { return c.columns[key] != nil })
	isInColumn := slices.ContainsFunc(columns, func(key string) bool { return phraseOf(item.Fields[key])(c.columns[key].Text()) })
	if len(s.words) > 0 && len(columns) > 0 && !isInColumn {
		return verdict{why: fmt.Sprintf("that row has %q in another column than %q", item.Fields[columns[0]], columns[0])}
	}

	// A namesake has the target's words too, or has in their field the words that this row begins with.
	name := c.row.firstWords().Text
	namesakes := filter(item.List, func(other Record) bool {
		isAlike := func(key string) bool { return other[key] == item.Fields[key] || name != "" && other[key] == name }
		return all(keys, isAlike) && !maps.Equal(other, item.Fields)
	})
	if !c.showsAll(item.Fields) && !slices.ContainsFunc(namesakes, c.showsAll) && !s.isItemsList(c, item, keys[0]) {
		return verdict{isOwn: isInColumn}
	}
	mustAgree := func(key string) bool { return !item.MayDiffer || key == urlField || keyHeading.MatchString(key) }
	if key := c.firstDifference(item.Fields, mustAgree); key != "" {
		value, line := item.Fields[key], strings.Join(c.row.texts(), " | ")
		why := fmt.Sprintf("the item's %s is %q, and the row reads %q", key, words.Cut(value, 80), words.Cut(line, 160))
		return verdict{why: why, inNumbers: c.differsInNumbers(value)}
	}
	if !all(namesakes, func(other Record) bool { return c.prefers(item.Fields, other) }) {
		return verdict{why: "that row fits another item of the list as well, or better"}
	}
	// Without a heading, the words are known to be in their own column only on the page that was read.
	return verdict{isOwn: isInColumn || c.isOnPageRead || hasWordsInRowsName(s, n)}
}

// fieldsInTarget returns the fields of the item whose texts the target has after its "in", or else as its name.
func (s *search) fieldsInTarget(n *tree.Node, item *Item) []string {
	fields := filter(slices.Sorted(maps.Keys(item.Fields)), func(key string) bool { return item.Fields[key] != "" })
	if len(s.words) == 0 {
		return filter(fields, func(key string) bool { return reads(n.Label(), item.Fields[key]) })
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
func (s *search) recordAround(n *tree.Node, item *Item) comparison {
	own := s.rowOf(n)
	if own.run != 0 {
		return s.compareAt(own, item)
	}
	scope := own.scope
	if around := rowAround(n); around != nil && !isLayout(around) {
		scope = around
	}
	for ; ; scope = scope.Parent {
		c := s.compareAt(&row{node: n, scope: scope, cells: cellsOf(nil, scope), lone: own.lone}, item)
		if c.firstDifference(item.Fields, anyField) == "" || endsCard(scope, n, len(item.Fields)) {
			return c
		}
	}
}

// endsCard reports whether all that lies around scope is no longer the card of n: it has
// a row, a control like n for another record, or more text than a card with these fields would have.
func endsCard(scope, n *tree.Node, fields int) bool {
	outer := scope.Parent
	if scope.IsRow() || scope.IsDialog() || outer == nil || outer.Parent == nil || len(textsIn(outer)) > len(textsIn(scope))+fields+smallCard {
		return true
	}
	return slices.ContainsFunc(outer.Subtree(), func(other *tree.Node) bool {
		isOtherRecord := !leadsAway(n) || other.URL != n.URL && isSameKind(other.URL, n.URL)
		isLikeN := other.Role == n.Role && other.Depth == n.Depth && other.Parent != n.Parent && isOtherRecord
		return !scope.Holds(other) && (isLikeN || other.IsRow())
	})
}

// isItemsList reports whether a row stands in the list that the item was read from, on any of its pages.
func (s *search) isItemsList(c comparison, item *Item, key string) bool {
	cells, fields, columns := len(c.row.scope.Children), len(item.Fields), len(c.columns)
	if columns == cells && columns == fields { // a table of just these columns
		return weburl.Origin(s.now.URL) == weburl.Origin(item.Address)
	}
	// A grid may have scrolled some columns away, and headings of several levels fit no field. Any other table is another list.
	isOtherTable := c.isFromTable && c.row.scope.Role == "row" && columns < min(cells, fields) && cells != fields
	isAboutItem := s.now.URL == item.Fields[urlField] || inDialog(c.row.node)
	isOneChoice := len(s.words) == 0 && c.row.node.Role != "link" && !c.row.scope.IsRow() // such as option "{{item.state}}"
	if listAddress(s.now.URL) != listAddress(item.Address) || isOtherTable || isAboutItem || isOneChoice {
		return false
	}
	// The page may have two lists. If it shows the item in a row of another kind, then that is its list.
	for n, text := range s.now.Root().Texts() {
		if c.row.scope.Holds(n) || !strings.Contains(text, item.Fields[key]) {
			continue
		}
		scope := cmp.Or(n.Closest((*tree.Node).IsRow), cardOf(n))
		other := &row{node: n, scope: scope, cells: cellsOf(nil, scope)}
		isOtherKind := scope.Role != c.row.scope.Role || other.firstWords().Text != c.row.firstWords().Text || tableOf(n) != tableOf(c.row.node)
		if isOtherKind && !scope.Holds(c.row.node) && s.compareAt(other, item).showsAll(item.Fields) {
			return false
		}
	}
	return true
}

// paging is what may differ in the addresses of one list's pages: a query, a fragment that is no route, and a page's number.
var paging = regexp.MustCompile(`\?[^#]*|#[^/!].*|#$|/(?:page|p)[/-]?\d+`)

func listAddress(address string) string {
	return strings.TrimSuffix(paging.ReplaceAllString(address, ""), "/")
}
