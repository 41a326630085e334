package resolve

import (
	"slices"

	"github.com/graphrun/graphrun/executor/internal/tree"
)

// A Touch is an element that a call acted on.
type Touch struct {
	Node  *tree.Node
	Typed bool // the call gave it a value, as opposed to clicking it
}

// Follow carries n over the changes that our own calls made in place: a value
// typed into its row, a count raised beside it. Without it, [Again] would take
// them for another row. It returns nil if anything else changed.
func Follow(n *tree.Node, touches []Touch, now *tree.Snapshot) *tree.Node {
	before, after := rowsLike(n, n.Snapshot), rowsLike(n, now)
	if len(before) != len(after) {
		return nil
	}
	var followed *tree.Node
	for i, was := range before {
		if !was.became(after[i], touches) {
			return nil
		}
		if was.node == n {
			followed = after[i].node
		}
	}
	return followed
}

func (r *row) became(next *row, touches []Touch) bool {
	own := filter(touches, func(t Touch) bool { return r.scope.Holds(t.Node) })
	onlyTyped := len(own) > 0 && !slices.ContainsFunc(own, func(t Touch) bool { return !t.Typed })
	switch {
	case r.lone:
		return len(own) > 0 && r.node.Ref == next.node.Ref && r.keptItsPlace(next, own, onlyTyped)
	case r.section != next.section:
		return false
	case r.key(nil) == next.key(nil):
		return true
	case len(own) == 0 || r.run != 0 && !onlyTyped:
		return false
	}
	// The row is the same one while its title stands, or its title is what was typed.
	was, is := r.title(own), next.title(own)
	return was == is && (was != "" || onlyTyped) && (onlyTyped || r.sameKeys(next))
}

// title returns the row's first text that is not a button or a field that was typed in.
func (r *row) title(touches []Touch) string {
	for _, c := range r.cells {
		typed := slices.ContainsFunc(touches, func(t Touch) bool { return t.Typed && t.Node.Ref == c.node.Ref })
		if !typed && !c.isButton() {
			return c.text
		}
	}
	return ""
}

// sameKeys guards against a row that was deleted and replaced by one with the
// same title: a click may change one piece of a row's words, not more.
func (r *row) sameKeys(next *row) bool {
	changes := filter(r.withoutButtons().cells, func(c cell) bool { return !shows(next.scope, []cell{c}, maskAll) })
	return len(changes) == 0 || len(changes) == 1 && !digits.MatchString(changes[0].text)
}

// keptItsPlace lets a lone element's card answer a call: with a message after
// the element, or with another number where the same element is used again.
func (r *row) keptItsPlace(next *row, own []Touch, onlyTyped bool) bool {
	if !samePlace(r.node, next.node.Snapshot) {
		return false
	}
	mask := maskCounts
	if slices.ContainsFunc(own, func(t Touch) bool { return t.Node == r.node }) {
		mask = maskAll
	}
	ahead := filter(r.anchors(), func(c cell) bool { return c.node.Index < r.node.Index })
	return onlyTyped || shows(next.scope, ahead[:min(len(ahead), 2)], mask)
}
