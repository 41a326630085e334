package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/graphrun/graphrun/internal/weburl"
)

// wrap breaks a text into lines of at most width columns, where Unicode allows a break. A Chinese character takes two columns.
// An address is never split: one that is too long has a line to itself. A width of 0 or less breaks nothing.
func wrap(text string, width int) (lines []string) {
	if width <= 0 {
		return strings.Split(text, "\n")
	}
	for paragraph := range strings.SplitSeq(text, "\n") {
		line := ""
		for _, piece := range unbreakablePieces(paragraph) {
			if line != "" && uniseg.StringWidth(line+strings.TrimRight(piece, " ")) > width {
				lines, line = append(lines, strings.TrimRight(line, " ")), ""
			}
			line += piece
		}
		lines = append(lines, strings.TrimRight(line, " "))
	}
	return lines
}

func unbreakablePieces(text string) (pieces []string) {
	addresses := weburl.Spans(text)
	start, state := 0, -1
	for rest := text; rest != ""; {
		_, rest, _, state = uniseg.FirstLineSegmentInString(rest, state)
		end := len(text) - len(rest)
		if !slices.ContainsFunc(addresses, func(span [2]int) bool { return span[0] < end && end < span[1] }) {
			pieces, start = append(pieces, text[start:end]), end
		}
	}
	return pieces
}

// hanging puts a lead before the first line, and as many spaces before the others.
func hanging(lead string, lines []string) (indented []string) {
	for _, line := range lines {
		indented = append(indented, strings.TrimRight(lead+line, " "))
		lead = strings.Repeat(" ", uniseg.StringWidth(lead))
	}
	return indented
}

func padded(text string, width int) string {
	return text + strings.Repeat(" ", max(0, width-uniseg.StringWidth(text)))
}

const columnGap = "  "

// text writes a section under its name.
func (s section) text(width int) string {
	t := Table{Columns: allVisible(s.Columns)}
	for _, row := range s.Rows {
		t.Rows = append(t.Rows, allVisible(row))
	}
	switch {
	case !s.isList:
		return strings.Join(t.asRecords(width), "\n")
	case len(t.Rows) == 0:
		return visible(cmp.Or(s.name, "The list")) + ": no items"
	case s.name == "" || slices.Equal(s.Columns, []string{s.name}):
		return strings.Join(t.asColumns(width), "\n")
	}
	return visible(s.name) + ":\n" + strings.Join(t.asColumns(width), "\n")
}

func allVisible(texts []string) (shown []string) {
	for _, text := range texts {
		shown = append(shown, visible(text))
	}
	return shown
}

// asColumns aligns a table under its headings. One that is wider than the screen is written record by record.
func (t Table) asColumns(width int) (lines []string) {
	widths, rules := make([]int, len(t.Columns)), make([]string, len(t.Columns))
	for i, name := range t.Columns {
		widths[i] = uniseg.StringWidth(name)
		for _, row := range t.Rows {
			widths[i] = max(widths[i], uniseg.StringWidth(row[i]))
		}
		rules[i] = strings.Repeat("-", widths[i])
	}
	if width > 0 && len(strings.Join(rules, columnGap)) > width {
		return t.asRecords(width)
	}
	for _, row := range slices.Concat([][]string{t.Columns, rules}, t.Rows) {
		line := ""
		for i, cell := range row {
			line += padded(cell, widths[i]) + columnGap
		}
		lines = append(lines, strings.TrimRight(line, " "))
	}
	return lines
}

// asRecords gives each value a line after its name, and leaves an empty line between two rows.
func (t Table) asRecords(width int) (lines []string) {
	widest := 0
	for _, name := range t.Columns {
		widest = max(widest, uniseg.StringWidth(name+": "))
	}
	if width > 0 {
		widest = min(widest, width/2)
	}
	for _, row := range t.Rows {
		if lines != nil {
			lines = append(lines, "")
		}
		for i, cell := range row {
			lead := padded(t.Columns[i]+": ", widest)
			lines = append(lines, hanging(lead, wrap(cell, width-uniseg.StringWidth(lead)))...)
		}
	}
	return lines
}
