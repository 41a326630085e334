package layout

import (
	"regexp"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/age"
	"github.com/graphrun/graphrun/executor/internal/numeral"
	"github.com/graphrun/graphrun/internal/cells"
)

// Slots are the places of several numbers.
type Slots []numeral.Slot

// EverySlot stands for all the numbers of a row.
var EverySlot = Slots{{Cell: -1, Ordinal: -1}}

// KeyHeading is the heading of a column of keys.
var KeyHeading = regexp.MustCompile(`(?i)\b(?:id|no|nr|number|nummer|ref|key|code|sku)\b|номер|号`)

// Numbers returns the row's numbers, but for those of its ages.
func (r *Row) Numbers() []numeral.Number {
	var found []numeral.Number
	for i, c := range r.Cells {
		for _, n := range numeral.In(age.Hide(c.Text)) {
			n.Cell = i
			found = append(found, n)
		}
	}
	return found
}

// Key returns the row's text with its ages, and the numbers in masked, hidden.
func (r *Row) Key(masked Slots) string {
	var b strings.Builder
	all := slices.Equal(masked, EverySlot)
	for i, c := range r.Cells {
		text := age.Hide(c.Text)
		if len(masked) > 0 { // most rows are spared the patterns
			text = numeral.Replace(text, "#", func(n numeral.Number) bool {
				return all || slices.Contains(masked, numeral.Slot{Cell: i, Ordinal: n.Ordinal})
			})
		}
		b.WriteString(text + "\n")
	}
	if !all {
		b.WriteString(r.RecordAddress())
	}
	return b.String()
}

// IsKey reports whether the page says that a number of the row is a name.
func (r *Row) IsKey(n numeral.Number) bool {
	return n.Names() || KeyHeading.MatchString(HeadingOver(r.Cells[n.Cell].Node))
}

// IsTitle reports whether a number is in the piece that leads a row of several.
func (r *Row) IsTitle(n numeral.Number) bool {
	upToIt := filter(cells.Pieces(strings.TrimSuffix(n.Ahead, "(")+n.Value), func(p cells.Piece) bool { return !p.Labels })
	return n.Cell == 0 && len(upToIt) == 1 && len(r.Words()) > len(cells.Split(n.Ahead+n.Value))
}

// ValueAt returns the number in a slot, or "".
func (r *Row) ValueAt(at numeral.Slot) string {
	if at.Cell < len(r.Cells) {
		if numbers := numeral.In(age.Hide(r.Cells[at.Cell].Text)); at.Ordinal < len(numbers) {
			return numbers[at.Ordinal].Value
		}
	}
	return ""
}

// TextBefore returns the row's key up to the number in a slot.
func (r *Row) TextBefore(at numeral.Slot, masked Slots) string {
	lines := strings.Split(r.Key(append(slices.Clip(masked), at)), "\n")
	if at.Cell >= len(lines) {
		return ""
	}
	own, _, _ := strings.Cut(strings.TrimPrefix(lines[at.Cell], "#"), "#")
	return strings.Join(lines[:at.Cell], "\n") + own
}
