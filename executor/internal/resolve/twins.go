package resolve

import (
	"fmt"
	"slices"

	"github.com/graphrun/graphrun/executor/internal/layout"
	"github.com/graphrun/graphrun/executor/internal/tree"
)

// One record may have several elements of one name: a "×" on each of its chips, or three buttons that all read "Ab".
// An identity tells those apart by the words beside one, by one of its options, or by its place. Its context
// then names the record around them all.

// exactlyIfGiven is [exactly], or nil for an empty text.
func exactlyIfGiven(text string) func(string) bool {
	if text == "" {
		return nil
	}
	return exactly(text)
}

func standsBesideItsWords(s *search, n *tree.Node) bool {
	if s.isBeside == nil {
		return true
	}
	neighbour, has := neighbourIn(s.rowOf(n))
	return has && s.isBeside(neighbour.Text)
}

// ownWords returns the cells of a row but for those of its fields and commands.
func ownWords(r *layout.Row) []layout.Cell {
	return filter(r.WithoutButtons().Cells, func(c layout.Cell) bool { return !isOfField(c) })
}

func isOfField(c layout.Cell) bool {
	return c.Node.Closest(func(a *tree.Node) bool { return a.IsField() || a.Role == "listbox" }) != nil
}

// neighbourIn returns the text of a row that stands nearest to its element: in the smallest box with it, and by choice before it.
func neighbourIn(r *layout.Row) (_ layout.Cell, has bool) {
	cells := ownWords(r)
	for box := r.Node.Parent; box != nil && len(cells) > 0; box = box.Parent {
		inBox := filter(cells, func(c layout.Cell) bool { return box.Holds(c.Node) })
		before := filter(inBox, func(c layout.Cell) bool { return c.Node.Index < r.Node.Index })
		switch {
		case len(before) > 0:
			return before[len(before)-1], true
		case len(inBox) > 0:
			return inBox[0], true
		}
	}
	return layout.Cell{}, false
}

func hasItsOption(s *search, n *tree.Node) bool {
	return s.isOption == nil || slices.ContainsFunc(optionsOf(n), s.isOption)
}

func optionsOf(n *tree.Node) (options []string) {
	for _, option := range n.Subtree()[1:] {
		if option.Role == "option" && option.Label() != "" {
			options = append(options, option.Label())
		}
	}
	return options
}

func isAtItsPlace(s *search, n *tree.Node) bool {
	if s.Identity.Place == "" {
		return true
	}
	return s.Identity.Place == placeAmong(s.candidates, n) && (areTwins(s.candidates) || s.isBlankFieldOfLines(n, s.candidates))
}

// isBlankFieldOfLines reports whether n is an empty field of a form whose lines have nothing but fields and
// their labels, as those of a new invoice do. Such a line is no record yet, so only its place can name it.
func (s *search) isBlankFieldOfLines(n *tree.Node, peers []*tree.Node) bool {
	return n.IsField() && n.Value == "" && len(peers) > 1 && all(peers, func(peer *tree.Node) bool {
		line := s.rowOf(peer)
		return all(ownWords(line), func(c layout.Cell) bool {
			return slices.ContainsFunc(line.Scope.Subtree(), func(field *tree.Node) bool { return field.IsField() && reads(c.Text, field.Name) })
		})
	})
}

func placeAmong(twins []*tree.Node, n *tree.Node) string {
	return fmt.Sprintf("%d of %d", slices.Index(twins, n)+1, len(twins))
}

// areTwins reports whether controls stand in one toolbar, or side by side with nothing between them.
// Rows of records never pass, even if they read the same: tomorrow's second row is another record.
func areTwins(nodes []*tree.Node) bool {
	row := nodes[0].Closest((*tree.Node).IsRow)
	for i, n := range nodes {
		isEntry := n.IsRow() || n.Role == "option" || layout.LeadsAway(n)
		if !n.Actionable() || isEntry || n.Closest((*tree.Node).IsRow) != row {
			return false
		}
		if i > 0 && !areAdjacent(nodes[i-1], n) {
			return false
		}
	}
	return len(nodes) > 1
}

func areAdjacent(first, next *tree.Node) bool {
	if first.End > next.Index {
		return false
	}
	toolbar := first.Closest(func(a *tree.Node) bool { return a.Role == "toolbar" })
	isWrapperOrLine := func(n *tree.Node) bool { return n.Holds(next) || n.Role == "separator" }
	return toolbar != nil && toolbar.Holds(next) || all(first.Snapshot.Nodes[first.End:next.Index], isWrapperOrLine)
}

// meansRecordAround reports whether an identity's context is that of the record around n, and not of n's own part of it.
func (s *search) meansRecordAround(n *tree.Node) bool {
	if s.source != recipe {
		return false
	}
	id, own := s.Identity, s.rowOf(n)
	isBareCell := id.Column != "" && len(ownWords(own)) == 0 && (own.Run != 0 || !own.Scope.IsRow())
	return id.Beside+id.Option+id.Place != "" || isBareCell
}

// recordRow returns the row or card in which n may have peers, or nil. That is the nearest one with words which belong to no peer.
func (s *search) recordRow(n *tree.Node) *layout.Row {
	if record, isKnown := s.records[n]; isKnown {
		return record
	}
	for _, isRecord := range []func(box, n *tree.Node) bool{isOneOfRecords, isBuiltLikeItsNeighbour} {
		for box := n.Parent; s.records[n] == nil && box.Parent != nil && !box.IsDialog(); box = box.Parent {
			if isRecord(box, n) && s.hasWordsOfNoPeer(box, n) {
				s.records[n] = &layout.Row{Node: n, Scope: box, Cells: layout.CellsOf(n, box)}
			}
		}
	}
	return s.records[n]
}

func peersIn(box, n *tree.Node) []*tree.Node {
	name := layout.NameOf(n)
	return filter(box.Subtree(), func(other *tree.Node) bool { return other.Role == n.Role && layout.NameOf(other) == name })
}

// isOneOfRecords reports whether a box is a row, or a plain box next to another that has an element like n.
func isOneOfRecords(box, n *tree.Node) bool {
	if box.IsRow() {
		return !layout.IsLayout(box)
	}
	return slices.ContainsFunc(plainNeighbours(box), func(other *tree.Node) bool { return len(peersIn(other, n)) > 0 })
}

func isBuiltLikeItsNeighbour(box, _ *tree.Node) bool {
	return slices.ContainsFunc(plainNeighbours(box), func(other *tree.Node) bool { return other.Children[0].Role == box.Children[0].Role })
}

// plainNeighbours returns the plain boxes just before and after a plain box.
func plainNeighbours(box *tree.Node) []*tree.Node {
	if box.Role != "generic" {
		return nil
	}
	siblings := box.Parent.Children
	place, _ := slices.BinarySearchFunc(siblings, box.Index, func(n *tree.Node, index int) int { return n.Index - index })
	return filter(siblings[max(0, place-1):min(len(siblings), place+2)], func(other *tree.Node) bool {
		return other != box && other.Role == "generic" && len(other.Children) > 0
	})
}

func (s *search) hasWordsOfNoPeer(box, n *tree.Node) bool {
	neighbours := s.neighboursOfPeers(box, n)
	cells := ownWords(&layout.Row{Cells: layout.CellsOf(n, box)})
	return slices.ContainsFunc(cells, func(c layout.Cell) bool { return !neighbours[c.Node] })
}

// neighboursOfPeers returns the nodes of a box whose words belong to n or to one of its peers, as a chip's do to its "×".
// A table's cell never belongs to an element in another cell, and no words belong to one of several twins, or to a select.
func (s *search) neighboursOfPeers(box, n *tree.Node) map[*tree.Node]bool {
	neighbours := map[*tree.Node]bool{}
	peers := peersIn(box, n)
	for i, peer := range peers {
		isTwin := i > 0 && areTwins(peers[i-1:i+1]) || i+1 < len(peers) && areTwins(peers[i:i+2])
		neighbour, has := neighbourIn(s.rowOf(peer))
		if has && !isTwin && len(optionsOf(peer)) == 0 && layout.ColumnOf(neighbour.Node) == layout.ColumnOf(peer) {
			neighbours[neighbour.Node] = true
		}
	}
	return neighbours
}
