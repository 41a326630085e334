package exports

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/tabular"
	"github.com/graphrun/graphrun/internal/words"
)

// withoutFoot leaves out a last row of totals, with which a column's sum would be twice what it is.
//
// A file does not mark such a row as a page does. One that is called a total and adds up a column is one. So is one that adds up
// a column and has no name at all. A row with only one of those signs, and nothing else that a record has, must be decided by the caller.
func (c *Content) withoutFoot(records []any, wantsFoot *bool, locale words.Locale) ([]any, error) {
	end := len(records) - 1
	for end > 0 && isRemark(records[end].(shape.Object)) {
		end--
	}
	if end < 1 || wantsFoot != nil && *wantsFoot {
		return records, nil
	}
	body, last := records[:end], records[end].(shape.Object)
	var labels []string
	addsUp, leavesBlank := false, false
	for column := range last {
		cell, above := textIn(last, column), columnOf(body, column)
		switch {
		case cell == "":
			leavesBlank = leavesBlank || !slices.Contains(above, "")
		case isSumOf(cell, above, locale):
			addsUp = true
		case letter.MatchString(cell) && !amount.MatchString(cell):
			labels = append(labels, cell)
		}
	}
	isCalledTotal := len(labels) > 0 && tabular.BeginsWithTotal(labels[0])
	isOnlyCalledTotal := isCalledTotal && tabular.IsTotal(labels[0])
	isNamedAsFoot := len(labels) == 1 && (isOnlyCalledTotal || isCalledTotal && leavesBlank) // "Total Gas Ltd" may be a customer
	hasNoName := len(labels) == 0 && textIn(last, 0) == "" && leavesBlank
	isFoot := addsUp && (isNamedAsFoot || hasNoName)
	looksLikeFoot := isCalledTotal || leavesBlank && len(body) > 1
	mayBeFoot := len(labels) <= 1 && (isOnlyCalledTotal || addsUp && looksLikeFoot)

	row := words.Cut(string(shape.Encode(last)), 300)
	switch {
	case isFoot, mayBeFoot && wantsFoot != nil:
		c.Notes = append(c.Notes, "its last row has totals, and is not among the rows: "+row)
		return body, nil
	case mayBeFoot:
		return nil, fmt.Errorf(`its last row may have totals: %s. Give "foot": true to read it as a record, or false to leave it out`, row)
	}
	return records, nil
}

// isRemark reports whether a row is a line of text such as "Exported on Monday", which may stand below the totals.
func isRemark(record shape.Object) bool {
	first := textIn(record, 0)
	hasMore := slices.ContainsFunc(record[1:], func(m shape.Member) bool { return m.Value != "" })
	return len(record) > 1 && !hasMore && letter.MatchString(first) && !tabular.IsTotal(first)
}

func textIn(record shape.Object, column int) string { return fmt.Sprint(record[column].Value) }

func columnOf(records []any, column int) []string {
	cells := make([]string, len(records))
	for i, record := range records {
		cells[i] = textIn(record.(shape.Object), column)
	}
	return cells
}

// isSumOf allows for numbers that were rounded after they had been added up.
func isSumOf(total string, cells []string, locale words.Locale) bool {
	wanted, err := locale.Number(total)
	if err != nil {
		return false
	}
	rest, _ := wanted.Float64() // it has just been read as a number
	isZero, count := rest == 0, 0.0
	for _, cell := range cells {
		if number, err := locale.Number(cell); err == nil {
			value, _ := number.Float64()
			rest, count = rest-value, count+1
		}
	}
	rounding := 1e-6
	if _, decimals, hasDecimals := strings.Cut(string(wanted), "."); hasDecimals {
		rounding += math.Sqrt(count) * math.Pow10(-len(decimals))
	}
	return !isZero && count > 0 && math.Abs(rest) <= rounding
}
