// Package layout says how a snapshot is laid out around an element: which row or card it stands in, how
// that row divides into columns, what the row is called, and which headings are above it. It decides nothing
// about which element is meant. That is the job of package resolve.
package layout

import (
	"slices"

	"github.com/graphrun/graphrun/executor/internal/age"
	"github.com/graphrun/graphrun/executor/internal/numeral"
	"github.com/graphrun/graphrun/executor/internal/tree"
)

// A Row is an element with the text that sets it apart from its peers: the
// elements of the same role and name.
type Row struct {
	Node *tree.Node
	// Scope is the widest box around the element that holds none of its peers.
	Scope *tree.Node
	// Cells are the texts in that box, and Section is the heading that it stands under.
	Cells   []Cell
	Section string
	// Lone says that the element has no peer and stands in no row. Its scope is then its card.
	Lone bool
	// Run is set where rows have no box of their own. It is 1 if the text follows the element, and -1 if it precedes.
	Run int

	titled  bool    // its first cell is a button that says what the row is, not what can be done to it
	divided []Piece // what Pieces has worked out
}

// A Cell is one text of a row, with the node that shows it.
type Cell struct {
	Node *tree.Node
	Text string
}

// RecordAddress returns where the row's first text links to, which is most often its record's own page.
func (r *Row) RecordAddress() string {
	if len(r.Cells) == 0 {
		return ""
	}
	if link := r.Cells[0].Control(); link != nil && LeadsAway(link) {
		return link.URL
	}
	return ""
}

// RowsLike returns a row for each of like's peers in s, in document order.
func RowsLike(like *tree.Node, s *tree.Snapshot) []*Row {
	name, frame := NameOf(like), FrameOf(like)
	peers := filter(s.Nodes, func(n *tree.Node) bool { return n.Role == like.Role && NameOf(n) == name && FrameOf(n) == frame })
	rows := make([]*Row, len(peers))
	for i, n := range peers {
		crowded := func(a *tree.Node) bool {
			return i > 0 && a.Holds(peers[i-1]) || i+1 < len(peers) && a.Holds(peers[i+1])
		}
		r := &Row{Node: n, Scope: n}
		for !r.bounded() && r.Scope.Parent != nil && !crowded(r.Scope.Parent) {
			r.Scope = r.Scope.Parent
		}
		if r.Lone = len(peers) == 1 && !r.Scope.IsRow(); r.Lone {
			r.Scope = CardOf(n)
		}
		r.Cells, r.Section = CellsOf(n, r.Scope), SectionOf(r.Scope)
		rows[i] = r
	}
	takeRuns(rows)
	markTitles(rows)
	return rows
}

// RowOfItself returns what [RowsLike] gives for an element that is a row, without a search for its peers.
func RowOfItself(n *tree.Node) *Row {
	return &Row{Node: n, Scope: n, Cells: CellsOf(n, n), Section: SectionOf(n)}
}

// markTitles finds the rows that begin with a button whose words most other rows do not share.
func markTitles(rows []*Row) {
	led := filter(rows, func(r *Row) bool {
		if r.Lone || r.Run != 0 || len(r.Cells) == 0 {
			return false
		}
		first := r.Cells[0]
		return first.IsButton() && first.Node.Index < r.Node.Index && !first.Control().Guessed
	})
	counts := map[string]int{}
	for _, r := range led {
		counts[r.Cells[0].Text]++
	}
	for _, r := range led {
		count := counts[r.Cells[0].Text]
		r.titled = count == 1 || count*2 <= len(rows)
	}
}

// bounded reports whether the scope has reached the edge of a row or dialog.
// An item of a row's own menu says nothing, so the row around it counts.
func (r *Row) bounded() bool {
	if r.Scope.IsDialog() {
		return true
	}
	if !r.Scope.IsRow() {
		return false
	}
	return r.Scope == r.Node || slices.ContainsFunc(CellsOf(r.Node, r.Scope), func(c Cell) bool { return !c.isCommand() })
}

// CellsOf returns the text in scope, but for that of the control n itself. With a nil n it returns all.
func CellsOf(n, scope *tree.Node) []Cell {
	var cells []Cell
	for d, text := range scope.Texts() {
		if n == nil || !n.Holds(d) || IsContainer(n) {
			cells = append(cells, Cell{Node: d, Text: text})
		}
	}
	return cells
}

// Control returns the control that the text belongs to, or nil.
func (c Cell) Control() *tree.Node {
	for n, depth := c.Node, 0; n != nil && depth < 3; n, depth = n.Parent, depth+1 {
		if n.IsControl() {
			return n
		}
	}
	return nil
}

// IsButton reports whether the text is that of a button or of a menu's item.
func (c Cell) IsButton() bool {
	control := c.Control()
	return control != nil && control.Is("button", "menuitem")
}

// isCommand reports whether the cell is a button, or a link that is an item of a menu.
func (c Cell) isCommand() bool {
	control := c.Control()
	return c.IsButton() || control != nil && control.Role == "link" && control.Parent.Role == "listitem" && len(control.Parent.Children) == 1
}

// takeRuns serves layouts with no wrapper around each row: an element that has
// no text of its own takes that of the siblings beside it.
func takeRuns(rows []*Row) {
	bare := func(r *Row) bool {
		return !r.Lone && !r.Scope.IsRow() && r.Scope.Parent != nil && len(r.WithoutButtons().Cells) == 0
	}
	for len(rows) > 0 {
		n := 1
		for n < len(rows) && bare(rows[0]) && bare(rows[n]) && rows[n].Scope.Parent == rows[0].Scope.Parent {
			n++
		}
		if bare(rows[0]) {
			shareOut(rows[:n])
		}
		rows = rows[n:]
	}
}

// shareOut gives each of a parent's bare rows as many cells as the poorest can have.
func shareOut(rows []*Row) {
	parent := rows[0].Scope.Parent
	gaps := make([][]Cell, len(rows)+1)
	i := 0
	for d, text := range parent.Texts() {
		for i < len(rows) && d.Index >= rows[i].Scope.End {
			i++
		}
		if c := (Cell{Node: d, Text: text}); !c.IsButton() && (i == len(rows) || !rows[i].Scope.Holds(d)) {
			gaps[i] = append(gaps[i], c)
		}
	}
	lead := gaps[0]
	unled := len(lead) == 0 || rows[0].Node.Section != nil && rows[0].Node.Section.Holds(lead[len(lead)-1].Node)
	run, shares := -1, gaps[:len(rows)]
	if len(gaps[len(rows)]) > 0 && (unled || rows[0].Node.Is("checkbox", "radio")) {
		run, shares = 1, gaps[1:]
	}
	count := max(1, len(slices.MinFunc(shares, func(a, b []Cell) int { return len(a) - len(b) })))
	for i, r := range rows {
		r.Scope, r.Run, r.Cells = parent, run, nearest(shares[i], count, run)
	}
}

func nearest(cells []Cell, count, run int) []Cell {
	count = min(count, len(cells))
	if run > 0 {
		return cells[:count]
	}
	return cells[len(cells)-count:]
}

// NarrowedTo returns r with a scope no wider than like's.
func (r *Row) NarrowedTo(like *Row) *Row {
	narrow := *r
	narrow.divided = nil
	if like.Run != 0 {
		side := filter(r.WithoutButtons().Cells, func(c Cell) bool { return (c.Node.Index-r.Node.Index)*like.Run > 0 })
		narrow.Cells = nearest(side, len(like.Cells), like.Run)
		return &narrow
	}
	if r.Scope.IsRow() {
		return r
	}
	for narrow.Scope, narrow.Cells = r.Node, nil; narrow.Scope.Parent != nil; narrow.Scope = narrow.Scope.Parent {
		if narrow.Cells = CellsOf(r.Node, narrow.Scope); len(narrow.Cells) >= len(like.Cells) {
			break
		}
	}
	return &narrow
}

// WithoutButtons returns the row without its commands. A button that is its title stays.
func (r *Row) WithoutButtons() *Row {
	plain := *r
	plain.divided = nil
	plain.Cells = filter(r.Cells, func(c Cell) bool { return !c.IsButton() || r.titled && c == r.Cells[0] })
	return &plain
}

// ButtonsAgree reports whether one row has all the buttons of the other.
func ButtonsAgree(a, b *Row) bool {
	if len(a.Cells) > len(b.Cells) {
		a, b = b, a
	}
	return !slices.ContainsFunc(a.Cells, func(c Cell) bool { return c.IsButton() && !slices.Contains(b.Texts(), c.Text) })
}

// Texts returns the text of each cell.
func (r *Row) Texts() []string {
	texts := make([]string, len(r.Cells))
	for i, c := range r.Cells {
		texts[i] = c.Text
	}
	return texts
}

// IsContainer reports whether n is known by the text in it rather than by a name.
func IsContainer(n *tree.Node) bool {
	return n.IsRow() || n.Is("generic", "cell", "gridcell", "paragraph")
}

// NameOf returns the name that n shares with its peers. Containers that differ only in numbers are peers.
func NameOf(n *tree.Node) string {
	if IsContainer(n) {
		return numeral.Form(n.Label())
	}
	return n.Label()
}

// Holds reports whether n is in the row. Rows with no wrapper share one scope, so there only the element itself counts.
func (r *Row) Holds(n *tree.Node) bool {
	if r.Run != 0 {
		return n == r.Node || slices.ContainsFunc(r.Cells, func(c Cell) bool { return c.Node == n })
	}
	return r.Scope.Holds(n)
}

// Ages returns the ages that the row shows.
func (r *Row) Ages() []age.Age { return age.In(r.Texts()...) }

// Series returns rows, or for an element whose name is its row's alone, that row's siblings.
func Series(rows []*Row) []*Row {
	if len(rows) != 1 || !rows[0].Scope.IsRow() {
		return rows
	}
	var siblings []*Row
	for _, s := range rows[0].Scope.Parent.Children {
		if isHeadingRow(s) {
			continue
		}
		peer := s.Subtree()[min(rows[0].Node.Index-rows[0].Scope.Index, s.End-s.Index-1)]
		siblings = append(siblings, &Row{Node: peer, Scope: s, Cells: CellsOf(peer, s)})
	}
	return siblings
}

func filter[T any](values []T, keep func(T) bool) []T {
	var kept []T
	for _, v := range values {
		if keep(v) {
			kept = append(kept, v)
		}
	}
	return kept
}
