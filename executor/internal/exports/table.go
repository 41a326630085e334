package exports

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/tabular"
	"github.com/graphrun/graphrun/internal/words"
)

// sample is how many rows are looked at to find the separator and the headings.
const sample = 50

// statedSeparator is a first line by which a file tells Excel its separator.
var statedSeparator = regexp.MustCompile(`(?i)^"?sep=([,;|\t])"? *\n`)

// rowsOf returns the rows of a CSV text. Its separator is the one that divides the headings, and most rows alike.
// Headings that none divides are those of one column, whose cells may hold any of them, as 1,50 does.
func rowsOf(text string, prefersTabs bool) (_ []tabular.Row, separator rune) {
	if stated := statedSeparator.FindStringSubmatch(text); stated != nil {
		separator = rune(stated[1][0])
		return tabular.Rows(text[len(stated[0])-1:], separator, 0), separator // the line stays as an empty one
	}
	const none = '\x1f'
	best, bestScore := rune(none), []int{0}
	for _, separator := range tabular.Separators {
		rows := tabular.Rows(text, separator, sample)
		start := headingsIn(rows)
		if start < 0 || len(rows[start].Cells) < 2 {
			continue
		}
		width, alike := len(rows[start].Cells), 0
		for _, row := range rows[start:] {
			if len(row.Cells) >= width && row.Width() <= width {
				alike++
			}
		}
		if separator == '\t' && prefersTabs {
			alike = sample + 1
		}
		// Among equals a later separator wins, since a text has commas more often than the others.
		if score := []int{alike, width}; slices.Compare(score, bestScore) >= 0 {
			best, bestScore = separator, score
		}
	}
	return tabular.Rows(text, best, 0), best
}

// headingsIn returns the index of the row of headings, or -1. It passes over two kinds of title: lines with one
// cell above a table of three or more columns, and lines that an empty line sets apart from a wider table.
func headingsIn(rows []tabular.Row) int {
	rows = rows[:min(len(rows), sample)]
	first := slices.IndexFunc(rows, func(row tabular.Row) bool { return row.Width() > 0 })
	if first < 0 {
		return -1
	}
	widest, areSingle := 0, true
	for i, row := range rows[first:] {
		isSetApart := i > 0 && rows[first+i-1].Width() == 0
		if isWider := i > 0 && filled(row) > widest; isWider && (isSetApart || areSingle && filled(row) >= 3) && looksLikeHeadings(row) {
			return first + i
		}
		// The empty cells of a title are padding. Those of a row with several texts are columns.
		if widest = max(widest, filled(row)); filled(row) > 1 {
			widest, areSingle = max(widest, row.Width()), false
		}
	}
	return first
}

func filled(row tabular.Row) (count int) {
	for _, cell := range row.Cells {
		if strings.TrimSpace(cell) != "" {
			count++
		}
	}
	return count
}

var letter = regexp.MustCompile(`\pL`)

// looksLikeHeadings is false for a row such as 1,234,567, which is one number under one heading.
func looksLikeHeadings(row tabular.Row) bool {
	return slices.ContainsFunc(row.Cells, letter.MatchString)
}

// keptAsText is how an export keeps Excel from dropping the zeros of 007.
var keptAsText = regexp.MustCompile(`^="([^"]*)"$`)

// inSheet is the separator of rows that come from a workbook.
const inSheet = 0

// tableOf keys the rows by their headings. In a sheet a cell beyond the headings is in a column that has none.
// In a CSV it means that a separator was not quoted, so the row's other cells may be in the wrong columns.
func tableOf(file File, rows []tabular.Row, separator rune) (Content, error) {
	start := headingsIn(rows)
	if i := slices.IndexFunc(rows, func(row tabular.Row) bool { return row.Err != nil }); i >= 0 {
		return Content{}, fmt.Errorf("line %d: %w", rows[i].Line, rows[i].Err)
	}
	if start < 0 {
		return Content{}, errors.New("it has no headings")
	}
	width := rows[start].Width()
	for _, row := range rows[start:] {
		if separator != inSheet && row.Width() > len(rows[start].Cells) {
			return Content{}, fmt.Errorf("line %d has %d cells under %d headings", row.Line, row.Width(), len(rows[start].Cells))
		}
		width = max(width, row.Width())
	}
	if width*(len(rows)-start) > tabular.MostCells || width > 16_384 {
		return Content{}, fmt.Errorf("it is over the limit of %d cells, or of 16384 columns", tabular.MostCells)
	}
	headings := make([]string, width)
	for i, heading := range rows[start].Cells[:rows[start].Width()] {
		headings[i] = words.OneLine(heading)
	}

	content, records := Content{Columns: tabular.Keys([][]string{headings}, width)}, []any{}
	for _, row := range rows[start+1:] {
		repeatsHeadings := width > 1 && slices.Equal(row.Cells, rows[start].Cells) // as a report does on each of its pages
		if row.Width() == 0 || repeatsHeadings {
			continue
		}
		record := make(shape.Object, width)
		for i, key := range content.Columns {
			record[i] = shape.Member{Key: key, Value: valueOf(row, i)}
		}
		records = append(records, record)
	}
	if slices.ContainsFunc(rows[:start], func(row tabular.Row) bool { return row.Width() > 0 }) {
		content.Notes = append(content.Notes, fmt.Sprintf("the lines above the headings in line %d are left out", rows[start].Line))
	}
	if slices.ContainsFunc(rows, func(row tabular.Row) bool { return row.IsHidden && row.Width() > 0 }) {
		content.Notes = append(content.Notes, "its hidden rows are among these")
	}
	content.Mark = decimalMarkIn(records)
	locale := words.LocaleOf(words.WithMark(file.Language, content.Mark), file.Locale)
	if separator == inSheet {
		locale = words.LocaleOf(words.WithMark("", words.PointMark), "") // as its numbers are stored
	}
	if content.Mark == words.UnknownMark {
		content.Mark = markBySeparator(separator, locale)
	}
	var err error
	content.Value, err = content.withoutFoot(records, file.Foot, locale)
	return content, err
}

func valueOf(row tabular.Row, column int) any {
	switch {
	case column >= len(row.Cells):
		return ""
	case row.IsNumber != nil && row.IsNumber[column]:
		return json.Number(row.Cells[column])
	case strings.HasPrefix(row.Cells[column], `="`):
		return keptAsText.ReplaceAllString(row.Cells[column], "$1")
	}
	return strings.TrimSpace(row.Cells[column])
}
