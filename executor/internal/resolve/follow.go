package resolve

import (
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/age"
	"github.com/graphrun/graphrun/executor/internal/layout"
	"github.com/graphrun/graphrun/executor/internal/numeral"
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

func touchesIn(r *layout.Row, touches []Touch) []Touch {
	return filter(touches, func(t Touch) bool { return t.Node != nil && r.Holds(t.Node) })
}

// hasChangedList reports whether the rows that are gone or changed are just those that were touched.
func (s *search) hasChangedList(touches []Touch) bool {
	changed := missingFrom(layout.Series(s.after), layout.Series(s.before), nil)
	untouched := func(r *layout.Row) bool { return len(touchesIn(r, touches)) == 0 }
	return !s.own.Lone && len(changed) > 0 && !slices.ContainsFunc(changed, untouched)
}

// wasChangedByOwnCall finds the row in the meant one's place, if every row is either unchanged or changed by its own touch.
func wasChangedByOwnCall(s *search, n *tree.Node) bool {
	touches := s.explained.touches
	if len(touches) == 0 || len(s.before) != len(s.after) || s.after[slices.Index(s.before, s.own)].Node != n {
		return false
	}
	isRedrawn := s.isRedrawn()
	return slices.EqualFunc(s.before, s.after, func(was, is *layout.Row) bool { return s.became(was, is, touchesIn(was, touches), isRedrawn) })
}

func (s *search) became(was, is *layout.Row, own []Touch, isRedrawn bool) bool {
	switch {
	case was.Lone:
		return len(own) > 0 && (was.Node.Ref == is.Node.Ref || isRedrawn && s.keptItsNames(is)) && s.keptItsCard(is, own)
	case was.Section != is.Section && s.compare(was.Section, is.Section) != nil:
		return false
	case !s.agesAllow(was, is, len(own) > 0):
		return false
	case was.Key(nil) == is.Key(nil):
		// A row that was pressed and redrawn may have given way to one that reads the same.
		return was.Node.Ref == is.Node.Ref || isRedrawn && (len(own) == 0 || onlyTyped(own))
	case len(own) == 0 || was.Run != 0 && !onlyTyped(own):
		return false
	}
	// The row is the same one while its title stands, or its title is what was typed.
	title := titleOf(was, was, own)
	return title == titleOf(is, was, own) && (onlyTyped(own) || title != "" && keptItsKeys(was, is))
}

// agesAllow reports whether a row may have become another, as far as their ages say. A call may reset
// the age of its own row. If a twin has an age that this row now shows, the rows may have moved.
func (s *search) agesAllow(was, is *layout.Row, wasTouched bool) bool {
	before, after := was.Ages(), is.Ages()
	if len(before) != len(after) || slices.Equal(before, after) {
		return true
	}
	hasMoved := slices.ContainsFunc(s.before, func(twin *layout.Row) bool { return slices.Equal(twin.Ages(), after) && twin.Key(nil) == is.Key(nil) })
	wasReset := wasTouched && slices.EqualFunc(before, after, func(a, b age.Age) bool { return b.Total <= a.Total })
	return !hasMoved && (wasReset || s.hasAged(was.Texts(), is.Texts()))
}

// titleOf returns the row's first text that is not a button or a field that was typed in.
// The touches were made in the row was. A field that has been redrawn since is known by its place and its name.
func titleOf(r, was *layout.Row, touches []Touch) string {
	for _, c := range r.Cells {
		typed := slices.ContainsFunc(touches, func(t Touch) bool {
			isInItsPlace := c.Node.Index-r.Scope.Index == t.Node.Index-was.Scope.Index && c.Node.Role == t.Node.Role && c.Node.Name == t.Node.Name
			return t.Typed && (t.Node.Ref == c.Node.Ref || isInItsPlace)
		})
		if !typed && !c.IsButton() {
			return c.Text
		}
	}
	return ""
}

// keptItsKeys guards against a row that was deleted and replaced by one with the same title.
// A click may change a row's amounts, and one piece of its words, but not its address or a number that names it.
func keptItsKeys(r, next *layout.Row) bool {
	was, is := r.WithoutButtons(), next.WithoutButtons()
	var amounts layout.Slots
	for _, n := range was.Numbers() {
		if !was.IsKey(n) {
			amounts = append(amounts, n.Slot)
		}
	}
	later := strings.Split(is.Key(amounts), "\n")
	changes := filter(strings.Split(was.Key(amounts), "\n"), func(text string) bool { return !slices.Contains(later, text) })
	return was.RecordAddress() == is.RecordAddress() && (len(changes) == 0 || len(changes) == 1 && !numeral.Digits.MatchString(changes[0]))
}

// keptItsNames reports whether a lone element's redrawn card still has each text that names something by a number, such as "Invoice 17".
func (s *search) keptItsNames(next *layout.Row) bool {
	names := filter(s.anchors(), func(c layout.Cell) bool { return slices.ContainsFunc(numeral.In(c.Text), numeral.Number.Names) })
	return layout.InDialog(next.Node) == layout.InDialog(s.own.Node) && s.findAll(names, s.own.CardNow(next.Node)) == nil
}

// keptItsCard lets a lone element's card answer a call: with a message after
// the element, or with another number where the same element is used again.
func (s *search) keptItsCard(next *layout.Row, own []Touch) bool {
	if onlyTyped(own) {
		return true
	}
	card := s.own.CardNow(next.Node)
	ahead := filter(s.anchors(), func(c layout.Cell) bool { return c.Node.Index < s.own.Node.Index })
	if !slices.ContainsFunc(own, func(t Touch) bool { return t.Node == s.own.Node }) {
		return s.findAll(ahead, card) == nil
	}
	forms := map[string]bool{}
	for _, text := range card.Texts() {
		forms[numeral.Form(text)] = true
	}
	return !slices.ContainsFunc(ahead, func(c layout.Cell) bool { return !forms[numeral.Form(c.Text)] })
}
