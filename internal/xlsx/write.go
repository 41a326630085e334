package xlsx

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"
)

// Write returns a workbook with one sheet. The columns that isNumber marks have numbers. Every other cell is a text, and never a formula.
func Write(headings []string, rows [][]string, isNumber []bool) ([]byte, error) {
	if len(rows) >= excelize.TotalRows || len(headings) > excelize.MaxColumns {
		return nil, fmt.Errorf("a sheet has no room for %d rows of %d columns: write a .csv", len(rows), len(headings))
	}
	file := excelize.NewFile()
	defer file.Close()
	w := writer{File: file, sheet: file.GetSheetName(0)}
	// With the format for text, a cell stays a text when a person edits it.
	const textFormat = 49
	text := w.style(&excelize.Style{NumFmt: textFormat})
	heading := w.style(&excelize.Style{NumFmt: textFormat, Font: &excelize.Font{Bold: true}})

	widths := make([]int, len(headings))
	for i, row := range slices.Concat([][]string{headings}, rows) {
		for column, value := range row {
			cell, _ := excelize.CoordinatesToCellName(column+1, i+1) // it is within the limits
			switch {
			case value == "":
			case i == 0:
				w.putText(cell, value, heading)
			case column < len(isNumber) && isNumber[column] && fitsANumber(value):
				w.note(w.SetCellDefault(w.sheet, cell, value))
			default:
				w.putText(cell, value, text)
			}
			widths[column] = max(widths[column], utf8.RuneCountInString(value))
		}
	}
	w.layOut(widths)
	if w.err != nil {
		return nil, w.err
	}
	written, err := file.WriteToBuffer()
	if err != nil {
		return nil, err
	}
	return written.Bytes(), nil
}

// A writer keeps its first error.
type writer struct {
	*excelize.File
	sheet string
	err   error
}

func (w *writer) note(err error) {
	if w.err == nil {
		w.err = err
	}
}

func (w *writer) style(style *excelize.Style) int {
	id, err := w.NewStyle(style)
	w.note(err)
	return id
}

// cutMark ends a text that is longer than a cell can be.
const cutMark = "… [cut: a cell of Excel holds no more]"

// escapeLike matches what Excel would read as the code of a character, as it reads _x0041_ as A.
var escapeLike = regexp.MustCompile(`_(x[0-9A-Fa-f]{4})`)

func (w *writer) putText(cell, text string, style int) {
	text = escapeLike.ReplaceAllString(text, "_x005F_$1")
	if units := utf16.Encode([]rune(text)); len(units) > excelize.TotalCellChars {
		text = string(utf16.Decode(units[:excelize.TotalCellChars-len(cutMark)])) + cutMark
	}
	w.note(w.SetCellStr(w.sheet, cell, text))
	w.note(w.SetCellStyle(w.sheet, cell, cell, style))
}

// layOut makes the columns as wide as their texts, within reason, and keeps the headings in view.
func (w *writer) layOut(widths []int) {
	const narrowest, widest, margin = 8, 60, 2
	for i, width := range widths {
		column, _ := excelize.ColumnNumberToName(i + 1) // it is within the limit
		w.note(w.SetColWidth(w.sheet, column, column, float64(min(max(width, narrowest), widest)+margin)))
	}
	w.note(w.SetPanes(w.sheet, &excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}))
}

// fitsANumber is false for a long ID, which Excel would show as 4.41235E+11.
func fitsANumber(text string) bool {
	const mostDigitsShown = 11
	_, err := strconv.ParseFloat(text, 64)
	whole, _, _ := strings.Cut(strings.TrimPrefix(text, "-"), ".")
	return err == nil && len(whole) <= mostDigitsShown
}
