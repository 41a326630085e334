package listing

import (
	"fmt"
	"slices"

	"github.com/graphrun/graphrun/internal/shape"
)

// An Item is one record of a list.
type Item struct {
	Record shape.Object
	// URL is the address of the item's own link, if it has one.
	URL string
	// Text is all that the item shows. Two items with the same text are equal, although they may be two records.
	Text string
}

// A Page is the part of a list that one turn of its pager has added.
type Page struct {
	Items []Item
	Count Count
	// Address is the page's own, as the browser showed it.
	Address string
}

// Pages are a list's pages, in the order in which they were read.
type Pages []Page

// Equal reports whether two runs of items read the same.
func Equal(a, b []Item) bool {
	return slices.EqualFunc(a, b, func(x, y Item) bool { return x.Text == y.Text })
}

// Overlap returns how many of the first items of next are equal to the last of earlier.
func Overlap(earlier, next []Item) int {
	for length := min(len(earlier), len(next)); length > 0; length-- {
		if Equal(earlier[len(earlier)-length:], next[:length]) {
			return length
		}
	}
	return 0
}

// Extends reports whether a page shows the earlier items again with more below them, as it does after "Load more".
// A few of them may have changed meanwhile, as an age does.
func Extends(earlier, page []Item) bool {
	if len(page) <= len(earlier) {
		return false
	}
	same := 0
	for i, item := range earlier {
		if item.Text == page[i].Text {
			same++
		}
	}
	return same > len(earlier)/2
}

// Items returns every item that was read, equal ones too.
func (pages Pages) Items() []Item {
	var items []Item
	for _, page := range pages {
		items = append(items, page.Items...)
	}
	return items
}

// Len returns how many items were read.
func (pages Pages) Len() (count int) {
	for _, page := range pages {
		count += len(page.Items)
	}
	return count
}

// ToReread returns the indexes of the pages that must be read again, to learn whether the list moved while it was read.
// Those are the pages after which the total changed, and the pages with a row that a later page repeats.
func (pages Pages) ToReread() []int {
	var reread []int
	// In a list that has equal rows within its pages, a repeat means something only right at a break.
	twinsAreUsual := pages.haveTwins()
	pageOf := map[string]int{}
	for i, page := range pages {
		if i > 0 && (pages.totalMovedAt(i) || Overlap(pages[i-1].Items, page.Items) > 0) {
			reread = append(reread, i-1)
		}
		for _, item := range page.Items {
			if earlier, isRepeat := pageOf[item.Text]; !isRepeat {
				pageOf[item.Text] = i
			} else if !twinsAreUsual {
				reread = append(reread, earlier)
			}
		}
	}
	slices.Sort(reread)
	return slices.Compact(reread)
}

// mostSamples bounds what it costs to look back over a list that has given no sign of moving.
const mostSamples = 3

// Samples returns the indexes of a few evenly spaced pages, which end with the first. A row that is deleted shows on any page from
// its own up to the one that was being read just then. So the last page shows none that matters, and three will do for a list of four.
func (pages Pages) Samples() (indexes []int) {
	for i := mostSamples - 1; i >= 0; i-- {
		indexes = append(indexes, i*(len(pages)-1)/mostSamples)
	}
	return slices.Compact(indexes)
}

// MovedUp reports whether the page at an index, which now has these items, has drawn a row up from a later page. It then ends
// with a row that it did not have, and nor did a page before it. If it ends with one of those, the rows have only moved down.
func (pages Pages) MovedUp(index int, now []Item) bool {
	earlier, length := pages[:index+1].Items(), len(pages[index].Items)
	if len(now) < length || length == 0 {
		return len(now) != length
	}
	last := now[length-1]
	if slices.ContainsFunc(earlier, func(item Item) bool { return item.Text == last.Text }) {
		return false
	}
	// A row may have changed, as an age does. It is still the same if it keeps half of the values that set it apart.
	was, others := earlier[len(earlier)-1], earlier[:len(earlier)-1]
	kept, lost := 0, 0
	for column := range len(was.Record) + 1 {
		value := valueAt(was, column)
		hasItToo := func(other Item) bool { return valueAt(other, column) == value }
		switch {
		case value == "" || slices.ContainsFunc(others, hasItToo):
		case valueAt(last, column) == value:
			kept++
		default:
			lost++
		}
	}
	return lost > kept
}

// valueAt returns an item's value in a column. Its address follows the last column.
func valueAt(item Item, column int) string {
	if column >= len(item.Record) {
		return item.URL
	}
	return fmt.Sprint(item.Record[column].Value)
}

func (pages Pages) totalMovedAt(i int) bool {
	before, after := pages[i-1].Count.Total, pages[i].Count.Total
	return before > 0 && after > 0 && before != after
}

// haveTwins reports whether any one page has two equal items.
func (pages Pages) haveTwins() bool {
	return slices.ContainsFunc(pages, func(page Page) bool { return hasTwins(page.Items) })
}

func hasTwins(items []Item) bool {
	texts := map[string]bool{}
	for _, item := range items {
		texts[item.Text] = true
	}
	return len(texts) < len(items)
}

// Total returns how many items the list has from its first page that was read, by the last counter that says so, or 0.
func (pages Pages) Total() (total int, text string) {
	for _, page := range slices.Backward(pages) {
		if page.Count.Total > 0 {
			return page.Count.Total - max(0, pages[0].Count.From-1), page.Count.Text
		}
	}
	return 0, ""
}

// MeetTotal reports whether the page states an exact total, and that many items have been read.
func (pages Pages) MeetTotal() bool {
	total, _ := pages.Total()
	return total > 0 && pages.Len() >= total && len(pages.Joined()) >= total
}

// Joined returns the items of a list that has held still. Equal rows are all kept, unless the pager itself shows
// some rows twice: by pages that overlap, or by rows that are pinned to the top of each page. An exact total decides
// whether it does. Without one, it must do so at every break, in a list that has no equal rows otherwise.
func (pages Pages) Joined() []Item {
	all := pages.Items()
	total, _ := pages.Total()
	if len(pages) < 2 || total >= len(all) {
		return all
	}
	for _, repeats := range []func(earlier, next []Item) int{Overlap, pinned} {
		once, lengths := slices.Clone(pages[0].Items), map[int]bool{}
		for i, page := range pages[1:] {
			length := repeats(pages[i].Items, page.Items)
			once, lengths[length] = append(once, page.Items[length:]...), true
		}
		dropped := len(all) - len(once)
		// One equal row at each break may be chance, unless it has an address of its own and there are several breaks.
		isBeyondChance := !lengths[1] || len(pages) > 2 && haveOwnAddresses(once)
		isTheRule := dropped > 0 && len(lengths) == 1 && isBeyondChance && !hasTwins(once)
		if len(once) == total || total == 0 && isTheRule {
			return once
		}
	}
	return all
}

// pinned returns how many items stand at the top of both pages.
func pinned(earlier, next []Item) int {
	count := 0
	for count < min(len(earlier), len(next)) && earlier[count].Text == next[count].Text {
		count++
	}
	return count
}

func haveOwnAddresses(items []Item) bool {
	addresses := map[string]bool{"": true}
	for _, item := range items {
		addresses[item.URL] = true
	}
	return len(addresses) == len(items)+1
}

// Shortfall returns how the items fall short of what the list's counter says, or nil if they do not.
// A list may have more rows than its counter says, such as details or subtotals, as long as none of them is a repeat.
func (pages Pages) Shortfall() error {
	items := pages.Joined()
	total, text := pages.Total()
	last := pages[len(pages)-1].Count
	switch {
	case len(items) < total, total > 0 && len(items) > total && hasTwins(items) && !pages.haveTwins():
		return fmt.Errorf("%d items were read, and the page says %q", len(items), text)
	case total == 0 && len(items)+max(0, pages[0].Count.From-1) < last.AtLeast && len(pages) == 1, last.Page < last.Pages:
		return fmt.Errorf("the page says %q", last.Text)
	}
	return nil
}

// BeginLate reports whether the counter says that the first page that was read is not the list's first.
func (pages Pages) BeginLate() bool { return pages[0].Count.From > 1 || pages[0].Count.Page > 1 }
