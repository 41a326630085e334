package layout

import (
	"math"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/internal/sight"
)

// FrameOf names the frame that n is in. It returns "" in the top document.
func FrameOf(n *tree.Node) string {
	frame := n.Closest(func(a *tree.Node) bool { return a.Role == "iframe" })
	if frame == nil {
		return ""
	}
	return strings.TrimSpace("frame " + frame.Name)
}

// SectionOf returns the heading above a box, after the word "dialog" if the box is in one.
func SectionOf(scope *tree.Node) string {
	heading := ""
	if scope.Section != nil {
		heading = scope.Section.Label()
	}
	return sight.Section(InDialog(scope), heading)
}

// HeadingsOver returns the headings and named containers that n falls under, from the nearest.
func HeadingsOver(n *tree.Node) []*tree.Node {
	var chain []*tree.Node
	level := math.MaxInt
	for section := n.Section; section != nil; section = section.Section {
		if section.Role == "heading" {
			if section.Level >= level {
				continue // it heads an earlier part
			}
			level = section.Level
		}
		chain = append(chain, section)
	}
	return chain
}

// IsHeading reports whether n is a heading.
func IsHeading(n *tree.Node) bool { return n.Role == "heading" }

// InDialog reports whether n is in a dialog.
func InDialog(n *tree.Node) bool { return n.Closest((*tree.Node).IsDialog) != nil }

// InNavigation reports whether n is in a part that all of a site's pages have.
func InNavigation(n *tree.Node) bool {
	return n.Closest(func(a *tree.Node) bool { return a.Is("navigation", "banner", "contentinfo") }) != nil
}

// LeadsAway reports whether n is a link whose address, not a script, says what it does.
func LeadsAway(n *tree.Node) bool {
	page, _, _ := strings.Cut(n.Snapshot.URL, "#")
	return strings.HasPrefix(n.URL, "http") && !strings.HasSuffix(n.URL, "#") && !strings.HasSuffix(n.URL, "#!") && n.URL != page
}

// CardOf returns the nearest container that says something about n.
func CardOf(n *tree.Node) *tree.Node {
	return n.Closest(func(a *tree.Node) bool {
		if a.Parent == nil {
			return true
		}
		for d, text := range a.Texts() {
			if !n.Holds(d) && (Cell{Node: d, Text: text}).Describes() {
				return true
			}
		}
		return false
	})
}

// CardNow returns the card of n, a later form of r's element. Text that has merely
// unfolded nearer to the very same element does not take it out of the card that it had.
func (r *Row) CardNow(n *tree.Node) *tree.Node {
	card, old := CardOf(n), n.Snapshot.ByRef(r.Scope.Ref)
	if n.Ref == r.Node.Ref && old != nil && old.Holds(card) && n.Closest((*tree.Node).IsRow) == nil && !InDialog(n) {
		return old
	}
	return card
}

// Describes is false for text that changes in the ordinary use of a form.
func (c Cell) Describes() bool {
	if control := c.Control(); control != nil && control.Role != "link" {
		return false
	}
	return c.Node.Closest(func(a *tree.Node) bool { return a.Is("status", "alert", "log", "timer", "progressbar") }) == nil
}

// Anchor returns the node whose headings count. A card's own heading is part of its row.
func (r *Row) Anchor() *tree.Node {
	if r.Lone || r.Run != 0 {
		return r.Node
	}
	return r.Scope
}

// FirstOfList returns the index at which the list of r begins.
func (r *Row) FirstOfList(peers []*Row) int {
	if r.Scope.IsRow() {
		return r.Scope.Parent.Index + 1
	}
	first := peers[0]
	if first.Run != 0 && len(first.Cells) > 0 {
		return min(first.Node.Index, first.Cells[0].Node.Index)
	}
	return first.Scope.Index
}
