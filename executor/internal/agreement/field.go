package agreement

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/age"
	"github.com/graphrun/graphrun/executor/internal/layout"
	"github.com/graphrun/graphrun/executor/internal/numeral"
	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/internal/weburl"
	"github.com/graphrun/graphrun/internal/words"
)

// An agreement says how far a row bears out one field of a record.
type agreement int

const (
	differs agreement = iota
	// allows means that the row neither shows the field nor speaks against it.
	allows
	shows
)

// agreement compares one field with its own column, or with all of the row if it has no such column.
func (c Comparison) agreement(key, value string) agreement {
	if key == urlField && !c.isFromTable {
		return c.agreementOfLinks(value)
	}
	tableCell, texts := c.Columns[key], c.Row.Cells
	value = strings.NewReplacer("~~", "", "^", "").Replace(value) // how read_table marks struck and raised text
	agrees := max(c.agreementOfRow(key, value), c.agreementOfRow(key, age.Hide(value)))
	if tableCell != nil {
		agrees, texts = c.agreementOfCell(tableCell, age.Hide(value)), layout.CellsOf(nil, tableCell)
	}
	isMoving := func(m layout.Cell) bool {
		isInItsPlace := tableCell != nil && tableCell.Holds(m.Node) || tableCell == nil && m.Text != template.AnyNumber
		return isInItsPlace && template.Compile(m.Text).Exactly()(value)
	}
	if agrees == differs && (slices.ContainsFunc(c.moving, isMoving) || c.hasMovedUp(key, value)) {
		return allows
	}
	for _, was := range age.In(value) {
		agrees = min(agrees, c.agreementOfAge(was, (&layout.Row{Cells: texts}).Ages()))
	}
	return agrees
}

// hasMovedUp reports whether a column counted the list's rows 1, 2, 3, and this row now has a lower number than the record had.
func (c Comparison) hasMovedUp(key, value string) bool {
	placeIn := func(text string) int {
		place, _ := strconv.Atoi(plain(text)) // any other text is 0
		return place
	}
	for i, record := range c.item.List {
		if placeIn(record[key]) != i+1 {
			return false
		}
	}
	return c.Columns[key] != nil && placeIn(c.Columns[key].Text()) > 0 && placeIn(c.Columns[key].Text()) < placeIn(value)
}

func (c Comparison) agreementOfAge(was age.Age, ages []age.Age) agreement {
	switch {
	case slices.ContainsFunc(ages, func(is age.Age) bool { return was.IsLikelyToBecome(is, c.elapsed) }):
		return shows
	case len(ages) == 0, c.IsOnPageRead && slices.ContainsFunc(ages, func(is age.Age) bool { return was.CanBecome(is, c.elapsed) }):
		return allows // in a long loop some item's age does turn
	}
	return differs
}

// agreementOfLinks looks for the item's address. A link to another record of the same kind speaks against it.
func (c Comparison) agreementOfLinks(address string) agreement {
	agrees := allows
	for _, link := range c.Row.Scope.Subtree() {
		if address == "" || !layout.LeadsAway(link) || c.Row.Run != 0 && !c.Row.Holds(link) {
			continue
		}
		own, other := weburl.Path(address), weburl.Path(link.URL)
		switch {
		case link.URL == address:
			return shows
		case own == other && numeral.Digits.MatchString(own): // the query may only say where the link stood
			return allows
		case IsSameKind(address, link.URL):
			agrees = differs
		}
	}
	return agrees
}

// IsSameKind reports whether two addresses differ only in the last part of their paths, as /users/7 and /users/8 do.
func IsSameKind(a, b string) bool {
	return path.Dir(numeral.Form(weburl.Path(a))) == path.Dir(numeral.Form(weburl.Path(b)))
}

// agreementOfRow looks for a text anywhere in the row.
func (c Comparison) agreementOfRow(key, value string) agreement {
	if value == "" {
		return allows
	}
	agrees, line := shows, ""
	for _, text := range c.Row.Texts() {
		line += age.Hide(text) + " "
	}
	line = age.Hide(line) // an age may be spread over several texts
	for text := range strings.SplitSeq(value, "\n") {
		isText := func(other string) bool { return words.Fold(age.Hide(other)) == words.Fold(text) }
		isPiece := func(p layout.Piece) bool { return isText(p.Text) || isText(p.Cell.Text) }
		// A table may have scrolled the column away, and a column with no heading or of tick boxes has no words to show.
		mayBeUnseen := c.isFromTable && (len(c.Columns) > 0 || strings.HasPrefix(key, "column ") || text == "true" || text == "false")
		switch {
		case slices.ContainsFunc(c.Row.Pieces(), isPiece):
		case template.Compile(template.Literal(text)).In(line) || mayBeUnseen:
			agrees = allows
		default:
			return differs
		}
	}
	return agrees
}

// agreementOfCell compares a text with a table's cell. The cell also has the names of icons and controls, which were not read.
func (c Comparison) agreementOfCell(tableCell *tree.Node, value string) agreement {
	var whole []string
	rest, fits := plain(value), true
	for _, part := range layout.CellsOf(nil, tableCell) {
		text := age.Hide(part.Text)
		if part.Node.Is("checkbox", "radio", "switch") {
			text = strconv.FormatBool(part.Node.Has("checked"))
		}
		whole = append(whole, text)
		var isNext bool
		rest, isNext = strings.CutPrefix(rest, plain(text))
		fits = fits && (isNext || part.Control() != nil && part.Text != part.Node.Value || part.IsIcon())
	}
	isEdited := tableCell.Holds(c.Row.Node) && c.Row.Node.IsField()
	switch text := strings.Join(whole, " "); {
	case words.Fold(text) == words.Fold(value):
		return shows
	case fits && (rest == "" || rest == "true" || rest == "false"), isEdited, layout.HoldsOnlyCommands(tableCell):
		return allows
	case c.IsOnPageRead && len(plain(text)) < len(plain(value)) && (text == "" || template.Compile(template.Literal(text)).In(value)):
		return allows // words that only a screen reader gets were read, and are in no snapshot
	}
	return differs
}

var wordOrNumber = regexp.MustCompile(`[\pL\pM]+|-?\d+(?:[.,:]\d+)*`)

// plain returns a text's words and numbers, without the signs that a style sheet may have put between them.
func plain(text string) string {
	return strings.Join(wordOrNumber.FindAllString(strings.ToLower(text), -1), "")
}
