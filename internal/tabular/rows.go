package tabular

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// MostCells is the limit of a sheet, and of a table that is read as records.
const MostCells = 2_000_000

// A Row is one row of a file.
type Row struct {
	// Line is the number by which an editor or a spreadsheet shows the row's start.
	Line  int
	Cells []string
	// IsNumber says which cells are numbers with a decimal point, whatever the locale. Only a workbook knows that.
	IsNumber []bool
	// IsHidden says that a workbook does not show the row, as when a filter is set.
	IsHidden bool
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

// Value returns a cell as a text, or as a [json.Number] if it is known to be one.
func (r Row) Value(column int) any {
	if column < len(r.IsNumber) && r.IsNumber[column] {
		return json.Number(r.Cells[column])
	}
	return r.Cells[column]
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

// IsArchive reports whether a file is a ZIP archive, as a workbook is.
func IsArchive(data []byte) bool { return bytes.HasPrefix(data, []byte("PK\x03\x04")) }

// IsOldOffice reports whether a file is one such as .xls, or a workbook with a password, which is wrapped in that format.
func IsOldOffice(data []byte) bool { return bytes.HasPrefix(data, []byte("\xD0\xCF\x11\xE0")) }
