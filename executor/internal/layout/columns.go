package layout

import (
	"regexp"
	"slices"
	"strconv"

	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/internal/cells"
	"github.com/graphrun/graphrun/internal/words"
)

// A column says where a word stands in its row: "2" for the second piece, "2.3" for the third piece
// of a table's second cell, and "2 Manager" where a heading or a label goes with it.

// A Piece is a part of a row's text that a table would give a cell of its own.
type Piece struct {
	Text, Column string
	Cell         Cell
	// place counts the row's pieces, and Opens says that this is the first one of its text.
	place int
	Opens bool
	// label is the piece before it, if that ends in a colon or is a term. For such a piece, labels is true.
	label  string
	labels bool
}

// Pieces divides the row's text. The names of its buttons come last, and have no column.
func (r *Row) Pieces() []Piece {
	if r.divided != nil {
		return r.divided
	}
	var lastCell *tree.Node
	inCell, label, texts := 0, "", r.WithoutButtons().Cells
	for _, c := range texts {
		tableCell := cellAround(c.Node, r.Scope)
		if tableCell != lastCell {
			lastCell, inCell, label = tableCell, 0, ""
		}
		for _, p := range c.Pieces() {
			inCell++
			place, heading := strconv.Itoa(len(r.divided)+1), ""
			if tableCell != nil {
				place, heading = placeOf(tableCell, inCell), HeadingOver(tableCell)
			}
			p.place, p.label, p.Column = len(r.divided), label, words.OneLine(place+" "+heading+" "+label)
			r.divided, label = append(r.divided, p), ""
			if p.labels || c.Node.Closest(func(a *tree.Node) bool { return a.Role == "term" }) != nil {
				r.divided[p.place].labels, label = true, p.Text
			}
		}
	}
	for _, c := range filter(r.Cells, func(c Cell) bool { return c.IsButton() && !slices.Contains(texts, c) }) {
		r.divided = append(r.divided, c.Pieces()...)
	}
	return r.divided
}

// Pieces divides one text. Its pieces have no column.
func (c Cell) Pieces() []Piece {
	var pieces []Piece
	for i, p := range cells.Pieces(c.Text) {
		pieces = append(pieces, Piece{Text: p.Text, Cell: c, Opens: i == 0, labels: p.Labels})
	}
	return pieces
}

// Words returns the pieces that have a column.
func (r *Row) Words() []Piece {
	return filter(r.Pieces(), func(p Piece) bool { return p.Column != "" })
}

// IsLabel reports whether a piece only labels the next one, as "Manager:" does.
func (p Piece) IsLabel() bool { return p.labels }

// Label returns the piece that labels p, or "".
func (p Piece) Label() string { return p.label }

// cellAround returns the cell of a table's row that n is in, or nil.
func cellAround(n, row *tree.Node) *tree.Node {
	if row == nil || row.Role != "row" {
		return nil
	}
	return n.Closest(func(a *tree.Node) bool { return a.Parent == row })
}

func placeOf(cell *tree.Node, piece int) string {
	place := strconv.Itoa(slices.Index(cell.Parent.Children, cell) + 1)
	if piece > 1 {
		place += "." + strconv.Itoa(piece)
	}
	return place
}

// RowAround returns the table's row that n is in, or nil.
func RowAround(n *tree.Node) *tree.Node {
	return n.Closest(func(a *tree.Node) bool { return a.Role == "row" })
}

// IsLayout reports whether a table's row lays out the page, and is no record.
func IsLayout(row *tree.Node) bool { return slices.ContainsFunc(row.Subtree(), (*tree.Node).IsTable) }

// ColumnOf returns the column of an element in a table's row, or "".
func ColumnOf(n *tree.Node) string {
	cell := cellAround(n, RowAround(n))
	if cell == nil {
		return ""
	}
	return words.OneLine(placeOf(cell, 1) + " " + HeadingOver(cell))
}

func isHeadingRow(n *tree.Node) bool {
	return n.Role == "row" && slices.ContainsFunc(n.Children, func(c *tree.Node) bool { return c.Role == "columnheader" })
}

// HeadingOver returns the heading of the column that n is in, or "".
func HeadingOver(n *tree.Node) string {
	row := RowAround(n)
	cell := cellAround(n, row)
	if cell == nil {
		return ""
	}
	const headingsWithin = 400 // nodes from a table's start, so that a long table is not searched for each row
	nodes := TableOf(row).Subtree()
	for _, head := range nodes[:min(len(nodes), headingsWithin)] {
		// With spanning cells the places do not line up, and a guess could be another column.
		if isHeadingRow(head) && len(head.Children) == len(row.Children) {
			return head.Children[slices.Index(row.Children, cell)].Label()
		}
	}
	return ""
}

var columnForm = regexp.MustCompile(`^(?:(\d+)(\.\d+)?(?: |$))?(.*)$`)

// SameColumn compares labels where both columns have one, so that a table's columns may move. Otherwise it compares places.
// An empty want fits any column.
func SameColumn(want, have string) bool {
	w, h := columnForm.FindStringSubmatch(want), columnForm.FindStringSubmatch(have)
	if want == "" || w == nil || h == nil {
		return want == ""
	}
	const place, piece, label = 1, 2, 3
	if words.Bare(w[label]) != "" && words.Bare(h[label]) != "" {
		return words.Bare(w[label]) == words.Bare(h[label]) && (w[piece] == h[piece] || w[place] == "")
	}
	return w[place] == h[place] && w[piece] == h[piece] && w[place] != ""
}

// TableOf returns the table that n is in, or else the root.
func TableOf(n *tree.Node) *tree.Node {
	return n.Closest(func(a *tree.Node) bool { return a.IsTable() || a.Parent == nil })
}
