package view

import (
	"fmt"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/internal/words"
)

const (
	maxBehind     = 10 // elements on one line about the page behind a modal
	maxBehindName = 50 // bytes
)

// behind returns a few lines that name what a modal hides, so that a model can plan its next calls there.
// They have no refs, since nothing there can be used yet.
func behind(document *tree.Node) (lines []string) {
	kinds := []func(*tree.Node) bool{
		func(n *tree.Node) bool { return n.Is("heading", "columnheader") },
		func(n *tree.Node) bool { return n.IsField() || n.Is("checkbox", "radio", "switch") },
		func(n *tree.Node) bool { return n.Is("button", "tab") },
		func(n *tree.Node) bool { return n.Is("link") },
	}
	for _, isOfKind := range kinds {
		names := namesBehind(document, isOfKind)
		if more := len(names) - maxBehind; more > 0 {
			names = append(names[:maxBehind], fmt.Sprintf("and %d more", more))
		}
		if len(names) > 0 {
			lines = append(lines, "[behind it: "+strings.Join(names, ", ")+"]")
		}
	}
	return lines
}

// namesBehind writes each element of a kind once, as a target. Those of menus and footers come last.
func namesBehind(document *tree.Node, isOfKind func(*tree.Node) bool) []string {
	var content, furniture []string
	seen := map[string]bool{}
	for i := document.Index + 1; i < document.End; i++ {
		n := document.Snapshot.Nodes[i]
		if n.Layer {
			i = n.End - 1
			continue
		}
		if !isOfKind(n) || n.Label() == "" {
			continue
		}
		name := n.Role + " " + Quote(words.Cut(n.Label(), maxBehindName))
		switch {
		case seen[name]:
		case n.Closest(func(a *tree.Node) bool { return a.Is("navigation", "banner", "contentinfo") }) != nil:
			furniture = append(furniture, name)
		default:
			content = append(content, name)
		}
		seen[name] = true
	}
	return slices.Concat(content, furniture)
}
