package listing

import (
	"slices"
	"strings"
)

// ReadsLikeARecord reports whether a row of a table's foot may be a record, and no summary of the body's rows.
// A summary has one label and some numbers, or leaves a column blank that each record fills. With no records, its numbers are zero.
func ReadsLikeARecord(row []string, body [][]string) bool {
	labels, leavesBlank := 0, false
	for column, text := range row {
		isSpanned := column > 0 && text == row[column-1] && letters.MatchString(text)
		isOptional := slices.ContainsFunc(body, func(record []string) bool { return record[column] == "" })
		switch {
		case isSpanned, text == "" && !isOptional:
			leavesBlank = true
		case letters.MatchString(text) && !digit.MatchString(text):
			labels++
		}
	}
	if len(body) > 0 {
		return labels > 1 && !leavesBlank
	}
	all := strings.Join(row, "")
	isZero := digit.MatchString(all) && !strings.ContainsAny(all, "123456789")
	return labels > 1 || !isZero && !leavesBlank
}
