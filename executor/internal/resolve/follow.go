package resolve

import (
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/age"
	"github.com/graphrun/graphrun/executor/internal/tree"
)

// A Touch is what one of our own calls did.
type Touch struct {
	Node  *tree.Node // nil if it aimed at no element
	Typed bool       // it gave the element a value, and pressed nothing
}

// An explanation says which differences around a row our own calls account for.
type explanation struct {
	touches     []Touch
	typed       bool // they only gave values, which may filter a list and rewrite the address
	listChanged bool // they changed or removed a row of this list, which its totals and messages follow
}

// Follow carries n over the changes that our own calls made: a value typed into its row, a count
// raised beside it, a total lowered above it. Without it, [Again] would take them for another record.
// It returns nil if anything else changed.
func Follow(n *tree.Node, touches []Touch, now *tree.Snapshot, watch Watch) *tree.Node {
	s := newSearch(Query{Node: n, Watch: watch}, now)
	s.explained = explanation{touches: touches, typed: onlyTyped(touches), listChanged: s.hasChangedList(touches)}
	match, _ := s.run() // the call that aims at n says why it is not found
	return match.Node
}

func onlyTyped(touches []Touch) bool {
	return len(touches) > 0 && !slices.ContainsFunc(touches, func(t Touch) bool { return !t.Typed })
}

func (r *row) touchedBy(touches []Touch) []Touch {
	return filter(touches, func(t Touch) bool { return t.Node != nil && r.holds(t.Node) })
}

// holds reports whether n is in the row. Rows with no wrapper share one scope, so there only the element itself counts.
func (r *row) holds(n *tree.Node) bool {
	if r.run != 0 {
		return n == r.node || slices.ContainsFunc(r.cells, func(c cell) bool { return c.node == n })
	}
	return r.scope.Holds(n)
}

// hasChangedList reports whether the rows that are gone or changed are just those that were touched.
func (s *search) hasChangedList(touches []Touch) bool {
	changed := missingFrom(series(s.after), series(s.before), nil)
	untouched := func(r *row) bool { return len(r.touchedBy(touches)) == 0 }
	return !s.own.lone && len(changed) > 0 && !slices.ContainsFunc(changed, untouched)
}

// wasChangedByOwnCall finds the row in the meant one's place, if every row is either unchanged or changed by its own touch.
func wasChangedByOwnCall(s *search, n *tree.Node) bool {
	touches := s.explained.touches
	if len(touches) == 0 || len(s.before) != len(s.after) || s.after[slices.Index(s.before, s.own)].node != n {
		return false
	}
	return slices.EqualFunc(s.before, s.after, func(was, is *row) bool { return s.became(was, is, was.touchedBy(touches)) })
}

func (s *search) became(was, is *row, own []Touch) bool {
	switch {
	case was.lone:
		return len(own) > 0 && was.node.Ref == is.node.Ref && s.keptItsCard(is, own)
	case was.section != is.section && s.compare(was.section, is.section) != nil:
		return false
	case !s.agesAllow(was, is, len(own) > 0):
		return false
	case was.key(nil) == is.key(nil):
		return was.node.Ref == is.node.Ref
	case len(own) == 0 || was.run != 0 && !onlyTyped(own):
		return false
	}
	// The row is the same one while its title stands, or its title is what was typed.
	title := was.title(own)
	return title == is.title(own) && (onlyTyped(own) || title != "" && was.keptItsKeys(is))
}

// agesAllow reports whether a row may have become another, as far as their ages say. A call may reset
// the age of its own row. If a twin has an age that this row now shows, the rows may have moved.
func (s *search) agesAllow(was, is *row, wasTouched bool) bool {
	before, after := was.ages(), is.ages()
	if len(before) != len(after) || slices.Equal(before, after) {
		return true
	}
	hasMoved := slices.ContainsFunc(s.before, func(twin *row) bool { return slices.Equal(twin.ages(), after) && twin.key(nil) == is.key(nil) })
	wasReset := wasTouched && slices.EqualFunc(before, after, func(a, b age.Age) bool { return b.Total <= a.Total })
	return !hasMoved && (wasReset || s.hasAged(was.texts(), is.texts()))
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

// keptItsKeys guards against a row that was deleted and replaced by one with the same title.
// A click may change a row's amounts, and one piece of its words, but not its address or a number that names it.
func (r *row) keptItsKeys(next *row) bool {
	was, is := r.withoutButtons(), next.withoutButtons()
	var amounts slots
	for _, n := range was.numbers() {
		if !was.isKey(n) {
			amounts = append(amounts, n.slot)
		}
	}
	later := strings.Split(is.key(amounts), "\n")
	changes := filter(strings.Split(was.key(amounts), "\n"), func(text string) bool { return !slices.Contains(later, text) })
	return was.recordAddress() == is.recordAddress() && (len(changes) == 0 || len(changes) == 1 && !digits.MatchString(changes[0]))
}

// keptItsCard lets a lone element's card answer a call: with a message after
// the element, or with another number where the same element is used again.
func (s *search) keptItsCard(next *row, own []Touch) bool {
	if onlyTyped(own) {
		return true
	}
	card := s.own.cardNow(next.node)
	ahead := filter(s.anchors(), func(c cell) bool { return c.node.Index < s.own.node.Index })
	if !slices.ContainsFunc(own, func(t Touch) bool { return t.Node == s.own.node }) {
		return s.findAll(ahead, card) == nil
	}
	forms := map[string]bool{}
	for _, text := range card.Texts() {
		forms[formOf(text)] = true
	}
	return !slices.ContainsFunc(ahead, func(c cell) bool { return !forms[formOf(c.text)] })
}
