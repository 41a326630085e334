package exports

import (
	"regexp"

	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/words"
)

// amount matches a cell that is a number with a mark in it, with at most a sign and a short unit.
var amount = regexp.MustCompile(`^[^\d\pL]*(\pL{1,3}[^\d\pL]+)?\d[\d\s\p{Z}'’]*[.,][\d.,]*\d[^\d\pL]*\pL{0,3}[^\d\pL]*$`)

// notation says what the numbers of some cells show of their decimal mark.
type notation struct {
	// shown is the mark of the numbers that have only one reading, such as 12.5 or 1.200,50.
	shown words.DecimalMark
	// isNeeded is true if a number has two readings, as 1.250 has.
	isNeeded bool
}

func (n *notation) show(mark words.DecimalMark) {
	switch {
	case n.shown == words.UnknownMark:
		n.shown = mark
	case mark != words.UnknownMark && mark != n.shown:
		n.shown = words.EitherMark
	}
}

func (n *notation) add(cell string) {
	if !amount.MatchString(cell) {
		return
	}
	if mark := words.MarkOf(cell); mark == words.EitherMark {
		n.isNeeded = true
	} else {
		n.show(mark)
	}
}

// decimalMarkIn returns the mark by which a number such as 1.250 is to be read in these records, if their other numbers show it.
// The numbers of its own column decide. Those of other columns decide only if it has none that does.
func decimalMarkIn(records []any) words.DecimalMark {
	columns := map[string]*notation{}
	for _, record := range records {
		members, _ := record.(shape.Object)
		for _, member := range members {
			if columns[member.Key] == nil {
				columns[member.Key] = &notation{}
			}
			cell, _ := member.Value.(string)
			columns[member.Key].add(cell)
		}
	}
	var all, needed notation
	for _, column := range columns {
		all.show(column.shown)
	}
	for _, column := range columns {
		switch {
		case column.isNeeded && column.shown != words.UnknownMark:
			needed.show(column.shown)
		case column.isNeeded:
			needed.show(all.shown)
		}
	}
	return needed.shown
}

// markBySeparator is for a CSV whose numbers do not show their mark. Sites export 1.250 for programs whatever the language of their
// pages, and then with commas between the cells. Semicolons are taken where the comma is the decimal mark.
// So where the separator speaks against the page's language, such a number has to be asked about.
func markBySeparator(separator rune, page words.Locale) words.DecimalMark {
	isComma := page.DecimalMark() == words.CommaMark
	if separator == ',' && isComma || separator == ';' && !isComma {
		return words.EitherMark
	}
	return words.UnknownMark
}
