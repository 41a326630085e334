package resolve

import (
	"slices"

	"github.com/graphrun/graphrun/executor/internal/layout"
	"github.com/graphrun/graphrun/executor/internal/tree"
)

// Pages redraw a list in three ways. Some keep each node with its record, some reuse the nodes by their
// places, and some throw them all away. Only the first way makes a node's ref say anything about its record.

// isRedrawn reports whether the page has thrown away the element and all of its peers.
func (s *search) isRedrawn() bool {
	return all(s.before, func(r *layout.Row) bool { return s.now.ByRef(r.Node.Ref) == nil })
}

// hasPressedATwin reports whether one of our calls has pressed something in a row that reads like the meant one.
// If the list reads as it did all the same, that row may have gone, and another like it may have come up at the end.
func (s *search) hasPressedATwin() bool {
	if len(s.own.WithoutButtons().Cells) == 0 || areTwins(nodesOf(s.alike(asItIs).twins)) {
		return false // these are controls side by side, and no records
	}
	return slices.ContainsFunc(s.Watch.Pressed, func(pressed *tree.Node) bool {
		return slices.ContainsFunc(layout.RowsLike(s.own.Node, pressed.Snapshot), func(r *layout.Row) bool {
			return r.Holds(pressed) && r.Key(s.masked) == s.own.Key(s.masked)
		})
	})
}

func nodesOf(rows []*layout.Row) []*tree.Node {
	nodes := make([]*tree.Node, len(rows))
	for i, r := range rows {
		nodes[i] = r.Node
	}
	return nodes
}

// isTwinOnItsOwnNode trusts a twin's ref in a list that has changed, if that change shows that the page keeps each
// node with its record. The nodes that are left must read as they did and keep their order, and the twin must have moved.
func isTwinOnItsOwnNode(s *search, n *tree.Node) bool {
	if n.Ref != s.own.Node.Ref || s.own.Run != 0 || !s.alike(asItIs).has(n) {
		return false
	}
	listOf := func(rows []*layout.Row, of *layout.Row) []*layout.Row {
		return filter(rows, func(r *layout.Row) bool { return r.Scope.Parent == of.Scope.Parent && r.Section == of.Section })
	}
	before, after := listOf(s.before, s.own), listOf(s.after, s.rows[n])
	stayed := filter(before, func(r *layout.Row) bool { return s.now.ByRef(r.Node.Ref) != nil })
	known := filter(after, func(r *layout.Row) bool { return s.own.Node.Snapshot.ByRef(r.Node.Ref) != nil })
	return slices.Index(before, s.own) != slices.Index(after, s.rows[n]) && slices.EqualFunc(stayed, known, func(was, is *layout.Row) bool {
		return was.Node.Ref == is.Node.Ref && slices.Equal(was.Texts(), is.Texts())
	})
}
