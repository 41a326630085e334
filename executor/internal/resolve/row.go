package resolve

import (
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/tree"
)

// A row is an element with the text that sets it apart from its peers: the
// elements of the same role and name.
type row struct {
	node    *tree.Node
	scope   *tree.Node
	cells   []cell
	section string
	lone    bool // it has no peer and stands in no row, so cells holds its card's text
	titled  bool // its first cell is a button that says what the row is, not what can be done to it
	run     int  // where rows have no wrapper: 1 if the text follows the element, -1 if it precedes

	divided []piece // kept by pieces
}

type cell struct {
	node *tree.Node
	text string
}

func (r *row) match() Match {
	match := Match{Node: r.node, Vouching: []*tree.Node{r.scope}}
	if heading := r.anchor().Section; heading != nil && heading.Role == "heading" {
		match.Vouching = append(match.Vouching, heading)
	}
	return match
}

// recordAddress returns where the row's first text links to, which is most often its record's own page.
func (r *row) recordAddress() string {
	if len(r.cells) == 0 {
		return ""
	}
	if link := r.cells[0].control(); link != nil && leadsAway(link) {
		return link.URL
	}
	return ""
}

// rowsLike returns a row for each of like's peers in s, in document order.
func rowsLike(like *tree.Node, s *tree.Snapshot) []*row {
	name, frame := nameOf(like), frameOf(like)
	peers := filter(s.Nodes, func(n *tree.Node) bool { return n.Role == like.Role && nameOf(n) == name && frameOf(n) == frame })
	rows := make([]*row, len(peers))
	for i, n := range peers {
		crowded := func(a *tree.Node) bool {
			return i > 0 && a.Holds(peers[i-1]) || i+1 < len(peers) && a.Holds(peers[i+1])
		}
		r := &row{node: n, scope: n}
		for !r.bounded() && r.scope.Parent != nil && !crowded(r.scope.Parent) {
			r.scope = r.scope.Parent
		}
		if r.lone = len(peers) == 1 && !r.scope.IsRow(); r.lone {
			r.scope = cardOf(n)
		}
		r.cells, r.section = cellsOf(n, r.scope), sectionOf(r.scope)
		rows[i] = r
	}
	takeRuns(rows)
	markTitles(rows)
	return rows
}

// markTitles finds the rows that begin with a button whose words most other rows do not share.
func markTitles(rows []*row) {
	led := filter(rows, func(r *row) bool {
		if r.lone || r.run != 0 || len(r.cells) == 0 {
			return false
		}
		first := r.cells[0]
		return first.isButton() && first.node.Index < r.node.Index && !first.control().Guessed
	})
	counts := map[string]int{}
	for _, r := range led {
		counts[r.cells[0].text]++
	}
	for _, r := range led {
		count := counts[r.cells[0].text]
		r.titled = count == 1 || count*2 <= len(rows)
	}
}

// bounded reports whether the scope has reached the edge of a row or dialog.
// An item of a row's own menu says nothing, so the row around it counts.
func (r *row) bounded() bool {
	if r.scope.IsDialog() {
		return true
	}
	if !r.scope.IsRow() {
		return false
	}
	return r.scope == r.node || slices.ContainsFunc(cellsOf(r.node, r.scope), func(c cell) bool { return !c.isCommand() })
}

// cellsOf returns the text in scope, but for that of the control n itself. With a nil n it returns all.
func cellsOf(n, scope *tree.Node) []cell {
	var cells []cell
	for d, text := range scope.Texts() {
		if n == nil || !n.Holds(d) || isContainer(n) {
			cells = append(cells, cell{d, text})
		}
	}
	return cells
}

func (c cell) control() *tree.Node {
	for n, depth := c.node, 0; n != nil && depth < 3; n, depth = n.Parent, depth+1 {
		if n.IsControl() {
			return n
		}
	}
	return nil
}

func (c cell) isButton() bool {
	control := c.control()
	return control != nil && control.Is("button", "menuitem")
}

// isCommand reports whether the cell is a button, or a link that is an item of a menu.
func (c cell) isCommand() bool {
	control := c.control()
	return c.isButton() || control != nil && control.Role == "link" && control.Parent.Role == "listitem" && len(control.Parent.Children) == 1
}

// takeRuns serves layouts with no wrapper around each row: an element that has
// no text of its own takes that of the siblings beside it.
func takeRuns(rows []*row) {
	bare := func(r *row) bool {
		return !r.lone && !r.scope.IsRow() && r.scope.Parent != nil && len(r.withoutButtons().cells) == 0
	}
	for len(rows) > 0 {
		n := 1
		for n < len(rows) && bare(rows[0]) && bare(rows[n]) && rows[n].scope.Parent == rows[0].scope.Parent {
			n++
		}
		if bare(rows[0]) {
			shareOut(rows[:n])
		}
		rows = rows[n:]
	}
}

// shareOut gives each of a parent's bare rows as many cells as the poorest can have.
func shareOut(rows []*row) {
	parent := rows[0].scope.Parent
	gaps := make([][]cell, len(rows)+1)
	i := 0
	for d, text := range parent.Texts() {
		for i < len(rows) && d.Index >= rows[i].scope.End {
			i++
		}
		if c := (cell{d, text}); !c.isButton() && (i == len(rows) || !rows[i].scope.Holds(d)) {
			gaps[i] = append(gaps[i], c)
		}
	}
	lead := gaps[0]
	unled := len(lead) == 0 || rows[0].node.Section != nil && rows[0].node.Section.Holds(lead[len(lead)-1].node)
	run, shares := -1, gaps[:len(rows)]
	if len(gaps[len(rows)]) > 0 && (unled || rows[0].node.Is("checkbox", "radio")) {
		run, shares = 1, gaps[1:]
	}
	count := max(1, len(slices.MinFunc(shares, func(a, b []cell) int { return len(a) - len(b) })))
	for i, r := range rows {
		r.scope, r.run, r.cells = parent, run, nearest(shares[i], count, run)
	}
}

func nearest(cells []cell, count, run int) []cell {
	count = min(count, len(cells))
	if run > 0 {
		return cells[:count]
	}
	return cells[len(cells)-count:]
}

// narrowedTo returns r with a scope no wider than like's.
func (r *row) narrowedTo(like *row) *row {
	narrow := *r
	narrow.divided = nil
	if like.run != 0 {
		side := filter(r.withoutButtons().cells, func(c cell) bool { return (c.node.Index-r.node.Index)*like.run > 0 })
		narrow.cells = nearest(side, len(like.cells), like.run)
		return &narrow
	}
	if r.scope.IsRow() {
		return r
	}
	for narrow.scope, narrow.cells = r.node, nil; narrow.scope.Parent != nil; narrow.scope = narrow.scope.Parent {
		if narrow.cells = cellsOf(r.node, narrow.scope); len(narrow.cells) >= len(like.cells) {
			break
		}
	}
	return &narrow
}

// withoutButtons returns the row without its commands. A button that is its title stays.
func (r *row) withoutButtons() *row {
	plain := *r
	plain.divided = nil
	plain.cells = filter(r.cells, func(c cell) bool { return !c.isButton() || r.titled && c == r.cells[0] })
	return &plain
}

// buttonsAgree reports whether one row has all the buttons of the other.
func buttonsAgree(a, b *row) bool {
	if len(a.cells) > len(b.cells) {
		a, b = b, a
	}
	return !slices.ContainsFunc(a.cells, func(c cell) bool { return c.isButton() && !slices.Contains(b.texts(), c.text) })
}

func (r *row) texts() []string {
	texts := make([]string, len(r.cells))
	for i, c := range r.cells {
		texts[i] = c.text
	}
	return texts
}

// isContainer reports whether n is known by the text in it rather than by a name.
func isContainer(n *tree.Node) bool {
	return n.IsRow() || n.Is("generic", "cell", "gridcell", "paragraph")
}

func nameOf(n *tree.Node) string {
	if isContainer(n) {
		return formOf(n.Label())
	}
	return n.Label()
}

func frameOf(n *tree.Node) string {
	frame := n.Closest(func(a *tree.Node) bool { return a.Role == "iframe" })
	if frame == nil {
		return ""
	}
	return strings.TrimSpace("frame " + frame.Name)
}

func sectionOf(scope *tree.Node) string {
	section := ""
	if scope.Closest((*tree.Node).IsDialog) != nil {
		section = "dialog "
	}
	if scope.Section != nil {
		section += scope.Section.Label()
	}
	return strings.TrimSpace(section)
}

// leadsAway reports whether n is a link whose address, not a script, says what it does.
func leadsAway(n *tree.Node) bool {
	page, _, _ := strings.Cut(n.Snapshot.URL, "#")
	return strings.HasPrefix(n.URL, "http") && !strings.HasSuffix(n.URL, "#") && !strings.HasSuffix(n.URL, "#!") && n.URL != page
}
