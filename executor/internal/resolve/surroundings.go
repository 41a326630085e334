package resolve

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/age"
	"github.com/graphrun/graphrun/executor/internal/tree"
)

// Two records may have rows that read the same. What tells them apart stands around
// the rows: the page's address, the headings above them, and the text that leads up to them.

func isAtSameAddress(s *search, n *tree.Node) bool {
	if s.explained.typed {
		return true // a filter often writes itself into the address
	}
	was := s.own.node
	isSamePage := strings.TrimSuffix(was.Snapshot.URL, "#") == strings.TrimSuffix(s.now.URL, "#")
	return isSamePage && (frameOf(was) == "" || n.DocumentURL() == was.DocumentURL())
}

// inSameSection reports whether a row stands under the meant one's heading.
func (s *search) inSameSection(r *row) bool {
	if r.section == s.own.section || s.compare(s.own.section, r.section) == nil {
		return true
	}
	return inDialog(r.node) == inDialog(s.own.node) && showsTheSame(s.own.scope.Section, r.scope.Section)
}

// showsTheSame reports whether a heading is the very node that it was, and shows the same words. Its name may
// differ all the same, since that takes in the tooltips of the controls in it, which a page may fill in late.
func showsTheSame(was, is *tree.Node) bool {
	if was == nil || is == nil || !isHeading(was) || was.Ref != is.Ref {
		return false
	}
	return slices.ContainsFunc(was.Subtree(), (*tree.Node).IsControl) && was.Text() == is.Text()
}

func hasSameSurroundings(s *search, n *tree.Node) bool { return s.compareSurroundings(n) == nil }

func hasSameSurroundingsButForNumbers(s *search, n *tree.Node) bool {
	return errors.Is(s.compareSurroundings(n), ErrNumbers)
}

func (s *search) compareSurroundings(found *tree.Node) error {
	for _, heading := range headingsOver(s.own.anchor()) {
		if showsTheSame(heading, s.now.ByRef(heading.Ref)) {
			continue
		}
		isLike := func(n *tree.Node) bool { return n.Role == heading.Role && n.Level == heading.Level }
		var labels []string
		for _, n := range filter(s.now.Nodes, isLike) {
			labels = append(labels, n.Label())
		}
		if err := s.findAmong(heading.Label(), labels); err != nil {
			return err
		}
	}
	lead := s.lead()
	if s.own.lone { // a form's hints come and go, so before its card only a record's number counts
		lead = filter(lead, func(c cell) bool { return slices.ContainsFunc(numbersIn(c.text), number.mayBeKey) })
	}
	if len(lead) == 0 {
		return nil
	}
	var ahead []string
	for n, text := range s.now.Root().Texts() {
		if n.Index >= found.Index {
			break
		}
		ahead = append(ahead, text)
	}
	for _, c := range lead {
		excused := (s.explained.listChanged || s.answersATouch(c)) && !slices.ContainsFunc(numbersIn(c.text), number.names)
		if err := s.findAmong(c.text, ahead); err != nil && !excused {
			return err
		}
	}
	return nil
}

// answersATouch reports whether a text belongs to a small card of its own, in which one of our calls has just acted.
// It is then that card's count, or its message.
func (s *search) answersATouch(c cell) bool {
	return slices.ContainsFunc(s.explained.touches, func(t Touch) bool {
		if t.Node == nil {
			return false
		}
		card := cardOf(t.Node)
		isCountOrMessage := c.node.Index > t.Node.Index || slices.ContainsFunc(numbersIn(c.text), number.isMeasure)
		return card.Holds(c.node) && !card.Holds(s.own.node) && isCountOrMessage
	})
}

// anchor returns the node whose headings count. A card's own heading is part of its row.
func (r *row) anchor() *tree.Node {
	if r.lone || r.run != 0 {
		return r.node
	}
	return r.scope
}

// headingsOver returns the headings and named containers that n falls under, from the nearest.
func headingsOver(n *tree.Node) []*tree.Node {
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

// longestLead is how many texts before a list are taken to say whose list it is.
const longestLead = 6

// lead returns the texts between the list's heading and its first row.
func (s *search) lead() []cell {
	first := s.own.firstOfList(s.before)
	from := 0
	chain := headingsOver(s.own.anchor())
	if i := slices.IndexFunc(chain, func(n *tree.Node) bool { return n.Role == "heading" }); i >= 0 {
		from = chain[i].End
	}
	var lead []cell
	for n, text := range s.own.node.Snapshot.Root().Texts() {
		if n.Index >= first {
			break
		}
		c := cell{n, text}
		aside := func(a *tree.Node) bool { return a.Role == "heading" || a.Role == "columnheader" }
		if n.Index >= from && (c.describes() || s.isRecordsValue(c)) && !inNavigation(n) && n.Closest(aside) == nil && inDialog(n) == inDialog(s.own.node) {
			lead = append(lead, c)
		}
	}
	return lead[max(0, len(lead)-longestLead):]
}

// firstOfList returns the index at which the list of r begins.
func (r *row) firstOfList(peers []*row) int {
	if r.scope.IsRow() {
		return r.scope.Parent.Index + 1
	}
	first := peers[0]
	if first.run != 0 && len(first.cells) > 0 {
		return min(first.node.Index, first.cells[0].node.Index)
	}
	return first.scope.Index
}

// isRecordsValue reports whether a cell is a field's value that came with the page.
func (s *search) isRecordsValue(c cell) bool {
	return c.node.Is("textbox", "combobox") && c.text == c.node.Value && !slices.Contains(s.Watch.TypedIn, c.node.Ref)
}

// findAmong looks for a text that must still stand. It returns [ErrNumbers] if a watch might yet find it.
func (s *search) findAmong(text string, texts []string) error {
	if slices.Contains(texts, text) {
		return nil
	}
	err := ErrElsewhere
	for _, other := range texts {
		switch differs := s.compare(text, other); {
		case differs == nil:
			return nil
		case errors.Is(differs, ErrNumbers):
			err = differs
		}
	}
	return err
}

// compare returns nil if a text outside the row is the same but for numbers that are proven to move.
func (s *search) compare(was, is string) error {
	if age.Hide(was) != was && s.hasAged([]string{was}, []string{is}) {
		was, is = age.Hide(was), age.Hide(is)
	}
	if formOf(was) != formOf(is) {
		return ErrElsewhere
	}
	earlier, later := numbersIn(was), numbersIn(is)
	if len(earlier) != len(later) {
		return ErrElsewhere
	}
	for i, n := range earlier {
		switch {
		case n.value == later[i].value:
		case n.names():
			return ErrElsewhere
		case s.explained.typed || s.explained.listChanged || s.countsRows(n, later[i]):
		case s.wasSeenToTick(was, n):
			s.ticks = true
		default:
			return ErrNumbers
		}
	}
	return nil
}

// countsRows reports whether a number equals the count of the list's rows, or of its section's, both times.
func (s *search) countsRows(was, is number) bool {
	if s.own.lone {
		return false
	}
	counts := func(n number, rows []*row) bool {
		inSection := filter(rows, func(r *row) bool { return formOf(r.section) == formOf(s.own.section) })
		return n.value == strconv.Itoa(len(series(rows))) || n.value == strconv.Itoa(len(inSection))
	}
	return counts(was, s.before) && counts(is, s.after)
}

// wasSeenToTick reports whether every text of this form changed that number during the watch.
// A bare number may be the key of a record that rolls, unless it is alone and races.
func (s *search) wasSeenToTick(text string, n number) bool {
	if s.Watch.From == nil {
		return false
	}
	form := formOf(text)
	valuesIn := func(snapshot *tree.Snapshot) (values []string) {
		for _, other := range snapshot.Root().Texts() {
			if numbers := numbersIn(other); n.ordinal < len(numbers) && formOf(other) == form {
				values = append(values, numbers[n.ordinal].value)
			}
		}
		return values
	}
	was, is := valuesIn(s.Watch.From), valuesIn(s.Watch.To)
	allMoved := len(was) > 0 && slices.EqualFunc(was, is, func(a, b string) bool { return a != b })
	races := s.Watch.Just != nil && len(was) == 1 && !slices.Equal(valuesIn(s.Watch.Just), was)
	return allMoved && (n.isMeasure() || races)
}

func inDialog(n *tree.Node) bool { return n.Closest((*tree.Node).IsDialog) != nil }

func inNavigation(n *tree.Node) bool {
	return n.Closest(func(a *tree.Node) bool { return a.Is("navigation", "banner", "contentinfo") }) != nil
}
