package resolve

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/graphrun/graphrun/executor/internal/age"
	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/internal/cells"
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

// urlField is the field in which read_list gives the address of an item's link. A table's record has none.
const urlField = "url"

// A comparison holds one row against the records of a loop's list.
type comparison struct {
	row *row
	// columns are the row's cells, by the name of the field that was read from each.
	columns     map[string]*tree.Node
	isFromTable bool
	// isOnPageRead says that the page is the very one on which the list was read, so that its namesakes are all known.
	isOnPageRead bool
	elapsed      time.Duration
	// moving are the pieces of the row that have a number which is proven to move, with a wildcard in its place.
	moving []cell
}

func (s *search) compareAt(r *row, item *Item) comparison {
	_, hasLink := item.Fields[urlField]
	c := comparison{row: r, columns: map[string]*tree.Node{}, isFromTable: !hasLink, elapsed: s.now.Taken.Sub(item.Read)}
	// The site may have added a word to the query, but a number there may be that of another page.
	c.isOnPageRead = weburl.IsAt(s.now.URL, item.Address) && slices.Equal(digits.FindAllString(s.now.URL, -1), digits.FindAllString(item.Address, -1))
	for i, tableCell := range r.scope.Children {
		heading := headingOver(tableCell)
		for key := range item.Fields {
			isUnder := heading != "" && words.Fold(heading) == words.Fold(key) || heading == "" && key == fmt.Sprint("column ", i+1)
			if isUnder && r.scope.Role == "row" {
				c.columns[key] = tableCell
			}
		}
	}
	if own := s.rows[r.node]; own != nil {
		var peers []*row
		for _, n := range filter(s.candidates, func(n *tree.Node) bool { return nameOf(n) == nameOf(r.node) }) {
			peers = append(peers, s.rowOf(n))
		}
		for _, at := range s.overlooked(own, peers, peers) {
			text := replaceNumbers(template.Literal(age.Hide(own.cells[at.cell].text)), template.AnyNumber, func(n number) bool { return n.ordinal == at.ordinal })
			for _, part := range cells.Split(text) {
				c.moving = append(c.moving, cell{own.cells[at.cell].node, part})
			}
		}
	}
	return c
}

// firstDifference returns the name of a field that counts, and that the row speaks against. It returns "" if there is none.
func (c comparison) firstDifference(record Record, counts func(key string) bool) string {
	for _, key := range slices.Sorted(maps.Keys(record)) {
		if counts(key) && c.agreement(key, record[key]) == differs {
			return key
		}
	}
	return ""
}

func anyField(string) bool { return true }

// showsAll reports whether the row shows a whole record. One field alone might stand anywhere.
func (c comparison) showsAll(record Record) bool {
	shown := 0
	for key, value := range record {
		switch agrees := c.agreement(key, value); {
		case agrees == differs, agrees == allows && c.isFromTable && c.columns[key] == nil && value != "":
			return false
		case agrees == shows && value != "":
			shown++
		}
	}
	return shown > 1
}

// prefers reports whether the row shows something that tells one record from another, and no less of the first.
func (c comparison) prefers(own, other Record) bool {
	ahead, behind := 0, 0
	for key, value := range own {
		if value == other[key] {
			continue
		}
		if lead := c.agreement(key, value) - c.agreement(key, other[key]); lead > 0 {
			ahead++
		} else if lead < 0 {
			behind++
		}
	}
	return ahead > 0 && ahead >= behind
}

func (c comparison) differsInNumbers(value string) bool {
	return digits.MatchString(value) && strings.Contains(formOf(plain(strings.Join(c.row.texts(), " "))), formOf(plain(value)))
}

func (c comparison) agreement(key, value string) agreement {
	if key == urlField && !c.isFromTable {
		return c.agreementOfLinks(value)
	}
	tableCell, texts := c.columns[key], c.row.cells
	value = strings.NewReplacer("~~", "", "^", "").Replace(value) // how read_table marks struck and raised text
	agrees := max(c.agreementOfRow(key, value), c.agreementOfRow(key, age.Hide(value)))
	if tableCell != nil {
		agrees, texts = c.agreementOfCell(tableCell, age.Hide(value)), cellsOf(nil, tableCell)
	}
	isMoving := func(m cell) bool {
		return (tableCell == nil && m.text != template.AnyNumber || tableCell != nil && tableCell.Holds(m.node)) && exactly(m.text)(value)
	}
	if agrees == differs && slices.ContainsFunc(c.moving, isMoving) {
		return allows
	}
	for _, was := range age.In(value) {
		agrees = min(agrees, c.agreementOfAge(was, age.In((&row{cells: texts}).texts()...)))
	}
	return agrees
}

func (c comparison) agreementOfAge(was age.Age, ages []age.Age) agreement {
	switch {
	case slices.ContainsFunc(ages, func(is age.Age) bool { return was.IsLikelyToBecome(is, c.elapsed) }):
		return shows
	case len(ages) == 0, c.isOnPageRead && slices.ContainsFunc(ages, func(is age.Age) bool { return was.CanBecome(is, c.elapsed) }):
		return allows // in a long loop some item's age does turn
	}
	return differs
}

// agreementOfLinks looks for the item's address. A link to another record of the same kind speaks against it.
func (c comparison) agreementOfLinks(address string) agreement {
	agrees := allows
	for _, link := range c.row.scope.Subtree() {
		if address == "" || !leadsAway(link) || c.row.run != 0 && !c.row.holds(link) {
			continue
		}
		own, other := weburl.Path(address), weburl.Path(link.URL)
		switch {
		case link.URL == address:
			return shows
		case own == other && digits.MatchString(own): // the query may only say where the link stood
			return allows
		case isSameKind(address, link.URL):
			agrees = differs
		}
	}
	return agrees
}

// isSameKind reports whether two addresses differ only in the last part of their paths, as /users/7 and /users/8 do.
func isSameKind(a, b string) bool {
	return path.Dir(formOf(weburl.Path(a))) == path.Dir(formOf(weburl.Path(b)))
}

// agreementOfRow looks for a text anywhere in the row.
func (c comparison) agreementOfRow(key, value string) agreement {
	if value == "" {
		return allows
	}
	agrees, line := shows, ""
	for _, text := range c.row.texts() {
		line += age.Hide(text) + " "
	}
	line = age.Hide(line) // an age may be spread over several texts
	for text := range strings.SplitSeq(value, "\n") {
		isText := func(other string) bool { return words.Fold(age.Hide(other)) == words.Fold(text) }
		isPiece := func(p piece) bool { return isText(p.Text) || isText(p.cell.text) }
		// A table may have scrolled the column away, and a column with no heading or of tick boxes has no words to show.
		mayBeUnseen := c.isFromTable && (len(c.columns) > 0 || strings.HasPrefix(key, "column ") || text == "true" || text == "false")
		switch {
		case slices.ContainsFunc(c.row.pieces(), isPiece):
		case phraseOf(text)(line) || mayBeUnseen:
			agrees = allows
		default:
			return differs
		}
	}
	return agrees
}

// agreementOfCell compares a text with a table's cell. The cell also has the names of icons and controls, which were not read.
func (c comparison) agreementOfCell(tableCell *tree.Node, value string) agreement {
	var whole []string
	rest, fits := plain(value), true
	for _, part := range cellsOf(nil, tableCell) {
		text := age.Hide(part.text)
		if part.node.Is("checkbox", "radio", "switch") {
			text = strconv.FormatBool(part.node.Has("checked"))
		}
		whole = append(whole, text)
		var isNext bool
		rest, isNext = strings.CutPrefix(rest, plain(text))
		fits = fits && (isNext || part.control() != nil && part.text != part.node.Value || part.isIcon())
	}
	isEdited := tableCell.Holds(c.row.node) && c.row.node.IsField()
	switch text := strings.Join(whole, " "); {
	case words.Fold(text) == words.Fold(value):
		return shows
	case fits && (rest == "" || rest == "true" || rest == "false"), isEdited, holdsOnlyCommands(tableCell):
		return allows
	case c.isOnPageRead && len(plain(text)) < len(plain(value)) && (text == "" || phraseOf(text)(value)):
		return allows // words that only a screen reader gets were read, and are in no snapshot
	}
	return differs
}

var wordOrNumber = regexp.MustCompile(`[\pL\pM]+|-?\d+(?:[.,:]\d+)*`)

// plain returns a text's words and numbers, without the signs that a style sheet may have put between them.
func plain(text string) string {
	return strings.Join(wordOrNumber.FindAllString(strings.ToLower(text), -1), "")
}
