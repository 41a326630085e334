// Package agreement compares a row of a page with a record that was read from a list, field by field.
package agreement

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/graphrun/graphrun/executor/internal/age"
	"github.com/graphrun/graphrun/executor/internal/layout"
	"github.com/graphrun/graphrun/executor/internal/numeral"
	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/internal/cells"
	"github.com/graphrun/graphrun/internal/template"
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
	// IsOneOfSeveral says that the loop has only a part of a record, which other records share, as map(users, .Name) may give.
	IsOneOfSeveral bool

	// Page is the page as it was when the list was read, and Found is the element that was last found
	// in the item's row. The browser fills them in. Either is nil if this browser has not seen it.
	Page  *tree.Snapshot
	Found *tree.Node
	// Entered is filled in by the browser too.
	Entered Entered
}

// urlField is the field in which read_list gives the address of an item's link. A table's record has none.
const urlField = "url"

// A Comparison holds one row against the records of a loop's list.
type Comparison struct {
	Row  *layout.Row
	item *Item
	// Columns are the row's cells, by the name of the field that was read from each.
	Columns     map[string]*tree.Node
	isFromTable bool
	// IsOnPageRead says that the page is the very one on which the list was read, so that its namesakes are all known.
	IsOnPageRead bool
	elapsed      time.Duration
	// moving are the pieces of the row that have a number which is proven to move, with a wildcard in its place.
	moving []layout.Cell
}

// Compare prepares to hold a row against an item and its list. Moving has the slots of the numbers in own
// that are proven to move. Own is the row as its element's peers divide the page, and may be nil.
func Compare(r *layout.Row, item *Item, own *layout.Row, moving layout.Slots) Comparison {
	now := r.Node.Snapshot
	_, hasLink := item.Fields[urlField]
	c := Comparison{Row: r, item: item, Columns: map[string]*tree.Node{}, isFromTable: !hasLink, elapsed: now.Taken.Sub(item.Read)}
	// The site may have added a word to the query, but a number there may be that of another page.
	c.IsOnPageRead = weburl.IsAt(now.URL, item.Address) && slices.Equal(numeral.Digits.FindAllString(now.URL, -1), numeral.Digits.FindAllString(item.Address, -1))
	for i, tableCell := range r.Scope.Children {
		heading := layout.HeadingOver(tableCell)
		for key := range item.Fields {
			isUnder := heading != "" && words.Fold(heading) == words.Fold(key) || heading == "" && key == fmt.Sprint("column ", i+1)
			if isUnder && r.Scope.Role == "row" {
				c.Columns[key] = tableCell
			}
		}
	}
	for _, at := range moving {
		text := template.Literal(age.Hide(own.Cells[at.Cell].Text))
		text = numeral.Replace(text, template.AnyNumber, func(n numeral.Number) bool { return n.Ordinal == at.Ordinal })
		for _, part := range cells.Split(text) {
			c.moving = append(c.moving, layout.Cell{Node: own.Cells[at.Cell].Node, Text: part})
		}
	}
	return c
}

// Lacks reports whether the row speaks against any field of the item.
func (c Comparison) Lacks() bool {
	for key, value := range c.item.Fields {
		if c.agreement(key, value) == differs {
			return true
		}
	}
	return false
}

// Difference says in which field the row speaks against the item, or returns "". Where the item may
// differ, only its link and its ids count. InNumbers says that the row has that field with other numbers.
func (c Comparison) Difference() (why string, inNumbers bool) {
	for _, key := range slices.Sorted(maps.Keys(c.item.Fields)) {
		value := c.item.Fields[key]
		if c.item.MayDiffer && !isKey(key) || c.agreement(key, value) != differs {
			continue
		}
		line := strings.Join(c.Row.Texts(), " | ")
		inNumbers = numeral.Digits.MatchString(value) && strings.Contains(numeral.Form(plain(line)), numeral.Form(plain(value)))
		return fmt.Sprintf("the item's %s is %q, and the row reads %q", key, words.Cut(value, 80), words.Cut(line, 160)), inNumbers
	}
	return "", false
}

// ShowsAll reports whether the row shows a whole record. One field alone might stand anywhere.
func (c Comparison) ShowsAll(record Record) bool {
	shown := 0
	for key, value := range record {
		switch agrees := c.agreement(key, value); {
		case agrees == differs, agrees == allows && c.isFromTable && c.Columns[key] == nil && value != "":
			return false
		case agrees == shows && value != "":
			shown++
		}
	}
	return shown > 1
}

// ShowsLessThan reports whether a field was a whole text of an earlier row, and is only a part of one here, as "paid" is of "not paid".
func (c Comparison) ShowsLessThan(earlier Comparison) bool {
	for key, value := range c.item.Fields {
		if earlier.agreementOfRow(key, value) == shows && c.agreementOfRow(key, value) == allows && !c.isFromTable {
			return true
		}
	}
	return false
}

// Prefers reports whether the row shows something that tells one record from another, and no less of the first.
func (c Comparison) Prefers(own, other Record) bool {
	ahead, behind := 0, 0
	for key, value := range own {
		if value == other[key] {
			continue
		}
		if lead := c.agreement(key, value) - c.agreement(key, other[key]); lead > 0 {
			ahead++
		} else if lead < 0 {
			behind++
		}
	}
	return ahead > 0 && ahead >= behind
}

// HasSameColumns reports whether the row is one of a table on the list's site that has just the item's columns.
func (c Comparison) HasSameColumns() bool {
	isSameSite := weburl.Origin(c.Row.Node.Snapshot.URL) == weburl.Origin(c.item.Address)
	return isSameSite && len(c.Columns) == len(c.Row.Scope.Children) && len(c.Columns) == len(c.item.Fields)
}

// IsOnListsPages reports whether the row is on a page of the list, and is not plainly something else there.
func (c Comparison) IsOnListsPages() bool {
	address := c.Row.Node.Snapshot.URL
	width, fields := len(c.Row.Scope.Children), len(c.item.Fields)
	// A grid may have scrolled some columns away, and headings of several levels fit no field. Any other table is another list.
	isOtherTable := c.isFromTable && c.Row.Scope.Role == "row" && len(c.Columns) < min(width, fields) && width != fields
	isAboutItem := address == c.item.Fields[urlField] || layout.InDialog(c.Row.Node)
	return listAddress(address) == listAddress(c.item.Address) && !isOtherTable && !isAboutItem
}

// paging is what may differ in the addresses of one list's pages: a query, a fragment that is no route, and a page's number.
var paging = regexp.MustCompile(`\?[^#]*|#[^/!].*|#$|/(?:page|p)[/-]?\d+`)

// listAddress returns what the addresses of all the pages of a list have in common.
func listAddress(address string) string {
	return strings.TrimSuffix(paging.ReplaceAllString(address, ""), "/")
}
