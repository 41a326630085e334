package tabular

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A Row is one row of a file.
type Row struct {
	// Line is the number by which an editor or a spreadsheet shows the row's start.
	Line  int
	Cells []string
	// IsNumber says which cells are numbers with a decimal point, whatever the locale. Only a workbook knows that.
	IsNumber []bool
	// Err says why the row could not be read.
	Err error
}

// Width returns the number of cells up to the last one that is not empty.
func (r Row) Width() int {
	for i, cell := range slices.Backward(r.Cells) {
		if strings.TrimSpace(cell) != "" {
			return i + 1
		}
	}
	return 0
}

// Rows returns the rows of a CSV text, the empty ones too. With a most above 0, it returns no more than that.
func Rows(text string, separator rune, most int) (rows []Row) {
	for s := (scanner{rest: text, separator: separator}); s.rest != "" && (most == 0 || len(rows) < most); {
		row := Row{Line: s.line + 1}
		row.Cells, row.Err = s.next()
		rows = append(rows, row)
	}
	return rows
}

// ReadWorkbook returns the rows of one sheet of an Excel file, and a note if it has left other sheets unread.
// It is nil unless the program imports executor/excel, since the library behind it is large.
var ReadWorkbook func(data []byte, sheet string) (rows []Row, note string, err error)

// Keys returns a name of its own for each column, from one or more rows of headings.
// A column with no heading is "column 3", and the second "Name" is "Name 2".
func Keys(headings [][]string, width int) []string {
	keys, isTaken := make([]string, width), map[string]bool{}
	for i := range keys {
		var parts []string
		for _, level := range headings {
			if level[i] != "" {
				parts = append(parts, level[i])
			}
		}
		name := cmp.Or(strings.Join(slices.Compact(parts), " "), fmt.Sprintf("column %d", i+1))
		key := name
		for n := 2; isTaken[key]; n++ {
			key = fmt.Sprintf("%s %d", name, n)
		}
		keys[i], isTaken[key] = key, true
	}
	return keys
}
