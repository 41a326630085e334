package layout

import (
	"slices"

	"github.com/graphrun/graphrun/executor/internal/tree"
)

// ColumnHeadings returns the headings of a table's own columns. Those of a table in one of its cells are left out.
func ColumnHeadings(table *tree.Node) []string {
	var headings []string
	for _, n := range table.Subtree() {
		if n.Role == "columnheader" && n.Label() != "" && TableOf(n) == table {
			headings = append(headings, n.Label())
		}
	}
	return headings
}

// TitleOf returns the heading or the line of text that stands right before a table, or nil.
// Many pages write such a title in bold, and give it no role.
func TitleOf(table *tree.Node) *tree.Node {
	for n := table; n.Parent != nil && !n.Is("cell", "gridcell") && !n.IsDialog(); n = n.Parent {
		siblings := n.Parent.Children
		for _, before := range slices.Backward(siblings[:slices.Index(siblings, n)]) {
			switch {
			case slices.ContainsFunc(before.Subtree(), (*tree.Node).IsTable):
				return nil
			case before.Size > 0:
				return lastLineOf(before)
			}
		}
	}
	return nil
}

// lastLineOf returns the last of the lines that a box holds, or the box itself if it is one line.
func lastLineOf(box *tree.Node) *tree.Node {
	isLine := func(n *tree.Node) bool { return n.Size > 0 && n.Is("heading", "paragraph", "generic") }
	for _, child := range slices.Backward(box.Children) {
		if isLine(child) && !box.Is("heading", "paragraph") {
			return lastLineOf(child)
		}
	}
	return box
}
