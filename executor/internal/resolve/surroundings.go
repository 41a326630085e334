package resolve

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/age"
	"github.com/graphrun/graphrun/executor/internal/layout"
	"github.com/graphrun/graphrun/executor/internal/numeral"
	"github.com/graphrun/graphrun/executor/internal/tree"
)

// Two records may have rows that read the same. What tells them apart stands around
// the rows: the page's address, the headings above them, and the text that leads up to them.

func isAtSameAddress(s *search, n *tree.Node) bool {
	if s.explained.typed {
		return true // a filter often writes itself into the address
	}
	was := s.own.Node
	isSamePage := strings.TrimSuffix(was.Snapshot.URL, "#") == strings.TrimSuffix(s.now.URL, "#")
	return isSamePage && (layout.FrameOf(was) == "" || n.DocumentURL() == was.DocumentURL())
}

// inSameSection reports whether a row stands under the meant one's heading.
func (s *search) inSameSection(r *layout.Row) bool {
	if r.Section == s.own.Section || s.compare(s.own.Section, r.Section) == nil {
		return true
	}
	return layout.InDialog(r.Node) == layout.InDialog(s.own.Node) && showsTheSame(s.own.Scope.Section, r.Scope.Section)
}

// showsTheSame reports whether a heading is the very node that it was, and shows the same words. Its name may
// differ all the same, since that takes in the tooltips of the controls in it, which a page may fill in late.
func showsTheSame(was, is *tree.Node) bool {
	if was == nil || is == nil || !layout.IsHeading(was) || was.Ref != is.Ref {
		return false
	}
	return slices.ContainsFunc(was.Subtree(), (*tree.Node).IsControl) && was.Text() == is.Text()
}

func hasSameSurroundings(s *search, n *tree.Node) bool { return s.compareSurroundings(n) == nil }

func hasSameSurroundingsButForNumbers(s *search, n *tree.Node) bool {
	return errors.Is(s.compareSurroundings(n), ErrNumbers)
}

func (s *search) compareSurroundings(found *tree.Node) error {
	for _, heading := range layout.HeadingsOver(s.own.Anchor()) {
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
	if s.own.Lone { // a form's hints come and go, so before its card only a record's number counts
		lead = filter(lead, func(c layout.Cell) bool { return slices.ContainsFunc(numeral.In(c.Text), numeral.Number.MayBeKey) })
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
		excused := (s.explained.listChanged || s.answersATouch(c)) && !slices.ContainsFunc(numeral.In(c.Text), numeral.Number.Names)
		if err := s.findAmong(c.Text, ahead); err != nil && !excused {
			return err
		}
	}
	return nil
}

// answersATouch reports whether a text belongs to a small card of its own, in which one of our calls has just acted.
// It is then that card's count, or its message.
func (s *search) answersATouch(c layout.Cell) bool {
	return slices.ContainsFunc(s.explained.touches, func(t Touch) bool {
		if t.Node == nil {
			return false
		}
		card := layout.CardOf(t.Node)
		isCountOrMessage := c.Node.Index > t.Node.Index || slices.ContainsFunc(numeral.In(c.Text), numeral.Number.IsMeasure)
		return card.Holds(c.Node) && !card.Holds(s.own.Node) && isCountOrMessage
	})
}

// longestLead is how many texts before a list are taken to say whose list it is.
const longestLead = 6

// lead returns the texts between the list's heading and its first row.
func (s *search) lead() []layout.Cell {
	first := s.own.FirstOfList(s.before)
	from := 0
	chain := layout.HeadingsOver(s.own.Anchor())
	if i := slices.IndexFunc(chain, func(n *tree.Node) bool { return n.Role == "heading" }); i >= 0 {
		from = chain[i].End
	}
	var lead []layout.Cell
	for n, text := range s.own.Node.Snapshot.Root().Texts() {
		if n.Index >= first {
			break
		}
		c := layout.Cell{Node: n, Text: text}
		aside := func(a *tree.Node) bool { return a.Role == "heading" || a.Role == "columnheader" }
		if n.Index >= from && (c.Describes() || s.isRecordsValue(c)) && !layout.InNavigation(n) && n.Closest(aside) == nil && layout.InDialog(n) == layout.InDialog(s.own.Node) {
			lead = append(lead, c)
		}
	}
	return lead[max(0, len(lead)-longestLead):]
}

// isRecordsValue reports whether a cell is a field's value that came with the page.
func (s *search) isRecordsValue(c layout.Cell) bool {
	return c.Node.Is("textbox", "combobox") && c.Text == c.Node.Value && !slices.Contains(s.Watch.TypedIn, c.Node.Ref)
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
	if numeral.Form(was) != numeral.Form(is) {
		return ErrElsewhere
	}
	earlier, later := numeral.In(was), numeral.In(is)
	if len(earlier) != len(later) {
		return ErrElsewhere
	}
	for i, n := range earlier {
		switch {
		case n.Value == later[i].Value:
		case n.Names():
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
func (s *search) countsRows(was, is numeral.Number) bool {
	if s.own.Lone {
		return false
	}
	counts := func(n numeral.Number, rows []*layout.Row) bool {
		inSection := filter(rows, func(r *layout.Row) bool { return numeral.Form(r.Section) == numeral.Form(s.own.Section) })
		return n.Value == strconv.Itoa(len(layout.Series(rows))) || n.Value == strconv.Itoa(len(inSection))
	}
	return counts(was, s.before) && counts(is, s.after)
}

// wasSeenToTick reports whether every text of this form changed that number during the watch.
// A bare number may be the key of a record that rolls, unless it is alone and races.
func (s *search) wasSeenToTick(text string, n numeral.Number) bool {
	if s.Watch.From == nil {
		return false
	}
	form := numeral.Form(text)
	valuesIn := func(snapshot *tree.Snapshot) (values []string) {
		for _, other := range snapshot.Root().Texts() {
			if numbers := numeral.In(other); n.Ordinal < len(numbers) && numeral.Form(other) == form {
				values = append(values, numbers[n.Ordinal].Value)
			}
		}
		return values
	}
	was, is := valuesIn(s.Watch.From), valuesIn(s.Watch.To)
	allMoved := len(was) > 0 && slices.EqualFunc(was, is, func(a, b string) bool { return a != b })
	races := s.Watch.Just != nil && len(was) == 1 && !slices.Equal(valuesIn(s.Watch.Just), was)
	return allMoved && (n.IsMeasure() || races)
}
