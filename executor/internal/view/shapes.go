package view

import (
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/internal/words"
)

// What a node is to a reader, which decides how it is written.

// fitsLine reports whether n is short, and holds no series or form of its own.
func fitsLine(n *tree.Node, limit int) bool {
	const maxNodes, maxFields = 120, 4
	if n.Size > limit || n.End-n.Index > maxNodes {
		return false
	}
	fields := 0
	for _, d := range n.Subtree()[1:] {
		if d.IsField() {
			fields++
		}
		if d.IsTable() || d.IsDialog() || d.Is("iframe", "group") && d.Size > 0 || d.Role == "list" && n.Role != "row" {
			return false
		}
	}
	return fields <= maxFields || n.Role == "row"
}

// isCard reports whether n is a wrapper best read as one line: it has a control
// and text, and stands beside another that ends in the same control.
func isCard(n *tree.Node) bool {
	if n.Role != "generic" || !fitsLine(n, maxCard) {
		return false
	}
	if !slices.ContainsFunc(n.Subtree()[1:], (*tree.Node).IsControl) {
		return n.Actionable() || !isProse(n) && !slices.ContainsFunc(n.Subtree(), func(d *tree.Node) bool { return d.Role == "heading" || d.Depth > n.Depth+2 })
	}
	own := lastControl(n)
	twin := func(other *tree.Node) bool {
		return other != nil && other.Parent == n.Parent && other.Size <= maxCard && lastControl(other) == own
	}
	nodes := n.Snapshot.Nodes
	previous := nodes[n.Index-1].Closest(func(a *tree.Node) bool { return a.Depth <= n.Depth })
	return twin(previous) || n.End < len(nodes) && twin(nodes[n.End])
}

// isProse reports whether n holds paragraphs alone, whose breaks a reader needs.
func isProse(n *tree.Node) bool {
	return len(n.Children) > 1 && !slices.ContainsFunc(n.Children, func(c *tree.Node) bool { return c.Role != "paragraph" })
}

func lastControl(n *tree.Node) string {
	for _, d := range slices.Backward(n.Subtree()[1:]) {
		if d.IsControl() && d.Ref != "" {
			return d.Role + " " + d.Label()
		}
	}
	return ""
}

func hasField(n *tree.Node) bool {
	return slices.ContainsFunc(n.Subtree(), func(d *tree.Node) bool { return d.IsControl() && d.Role != "link" })
}

// says reports whether label holds all of n's text, and n holds no control.
func says(n *tree.Node, label string) bool {
	return n.Size <= len(label) && strings.Contains(words.Fold(label), words.Fold(n.Text())) &&
		!slices.ContainsFunc(n.Subtree()[1:], (*tree.Node).IsControl)
}

// isLayout reports whether n is a table's only row, there to set paragraphs side by side.
func isLayout(n *tree.Node) bool {
	return n.Role == "row" && len(n.Parent.Children) == 1 && (n.Parent.Role != "rowgroup" || len(n.Parent.Parent.Children) == 1) &&
		slices.ContainsFunc(n.Subtree(), func(d *tree.Node) bool { return d.Is("paragraph", "heading", "list", "table") })
}

func isPermalink(n *tree.Node) bool {
	return n.Role == "link" && n.Size <= len("¶") && n.Label() == "¶"
}

func isBlankRow(n *tree.Node) bool {
	return n.Role == "row" && n.Size == 0 && !slices.ContainsFunc(n.Subtree(), (*tree.Node).IsControl)
}

func countRows(table *tree.Node) int {
	count := 0
	for _, d := range table.Subtree() {
		if d.Role == "row" && !isBlankRow(d) && (len(d.Children) == 0 || d.Children[len(d.Children)-1].Role != "columnheader") {
			count++
		}
	}
	return count
}

// isLabel reports whether n is mere text that the box or field next to it has as its name.
func isLabel(n *tree.Node) bool {
	if isWords := n.Role == "generic" && len(n.Children) == 1 && n.Children[0].Role == "text" && !n.Pointer && len(n.States) == 0; isWords {
		return labelsNeighbour(n, n.Children[0].Name)
	}
	return n.Role == "text" && labelsNeighbour(n, n.Name)
}

func labelsNeighbour(n *tree.Node, text string) bool {
	named := func(other *tree.Node) bool {
		return other.Name == text && (other.IsField() || other.Is("checkbox", "radio", "switch")) && other.Depth >= n.Depth-1
	}
	nodes := n.Snapshot.Nodes
	return named(nodes[n.Index-1]) || n.End < len(nodes) && named(nodes[n.End])
}

// wrapsControl reports whether n only passes its clicks to the one control in it.
func wrapsControl(n *tree.Node) bool {
	return !n.IsControl() && len(n.Children) == 1 && n.Children[0].IsControl() && n.Children[0].Actionable() && n.Children[0].Label() == n.Label()
}

// layersOf returns the modal of a document and what lies above it, but not those of the frames in it.
func layersOf(document *tree.Node) (layers []*tree.Node) {
	nodes := document.Snapshot.Nodes
	for i := document.Index + 1; i < document.End; i++ {
		if nodes[i].Layer {
			layers = append(layers, nodes[i])
		}
		if nodes[i].Layer || nodes[i].Role == "iframe" {
			i = nodes[i].End - 1
		}
	}
	return layers
}
