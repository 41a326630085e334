package resolve

import (
	"regexp"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/layout"
	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/internal/cells"
	"github.com/graphrun/graphrun/internal/sight"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/internal/words"
)

// A word is one of the texts by which a target says which row it means: "Ann" in button "Edit" in "Ann".
type word struct {
	text string
	// column is where the word must stand. Any column will do if it is empty.
	column string
	// is tests a whole text of a row, and parts tests the pieces that the word would be divided into.
	is    func(string) bool
	parts []func(string) bool
	// isWithin tests for the word as a part of a longer text.
	isWithin func(string) bool
	// opening has the letters and digits of its first piece, up to any wildcard.
	opening string
}

func newWord(text, column string, testFor func(string) func(string) bool) word {
	w := word{text: text, column: column, is: testFor(text), isWithin: phraseOf(text)}
	for _, part := range cells.Split(text) {
		if w.parts = append(w.parts, testFor(part)); len(w.parts) == 1 {
			literal, _, _ := strings.Cut(part, "{{")
			w.opening = words.Bare(literal)
		}
	}
	return w
}

func (t Target) words() []word {
	if t.In == "" {
		return nil
	}
	testFor := func(want string) func(string) bool {
		if t.Exact {
			return exactly(template.Literal(want))
		}
		return func(text string) bool { return reads(text, want) }
	}
	var found []word
	for text := range strings.SplitSeq(t.In, " | ") {
		found = append(found, newWord(text, "", testFor))
	}
	return found
}

func (id Identity) words() []word {
	found := make([]word, len(id.Context))
	for i, text := range id.Context {
		column := ""
		if i < len(id.Columns) {
			column = id.Columns[i]
		}
		found[i] = newWord(text, column, exactly)
	}
	return found
}

// placesIn returns the pieces of a row at which the word begins.
func (w word) placesIn(pieces []layout.Piece) []layout.Piece {
	var places []layout.Piece
	for i, p := range pieces {
		run := pieces[i:min(i+len(w.parts), len(pieces))]
		isRun := len(run) > 0 && slices.EqualFunc(w.parts, run, func(is func(string) bool, p layout.Piece) bool { return is(p.Text) })
		isWhole := w.column == "" && p.Opens && w.is(p.Cell.Text)
		if isWhole || isRun && layout.SameColumn(w.column, p.Column) {
			places = append(places, p)
		}
	}
	return places
}

// rowsAround returns the rows in which the words for n may stand. An element's peers may be in the
// same row of a table, so that its own row is only a part of that. A written target may mean the whole.
func (s *search) rowsAround(n *tree.Node) []*layout.Row {
	if s.meansRecordAround(n) {
		return filter([]*layout.Row{s.recordRow(n)}, func(r *layout.Row) bool { return r != nil })
	}
	own, around := s.rowOf(n), layout.RowAround(n)
	switch {
	case !n.IsTable():
	case around == nil:
		own = wordsOfTable(own)
	case s.source != recipe && len(s.words) == 1 && s.hasHeading(s.words[0].is):
		return nil // the words mean that heading, and not a row that happens to have them
	}
	if s.source != recipe && around == nil && own.Lone {
		outsideTables := filter(own.Cells, func(c layout.Cell) bool { return layout.RowAround(c.Node) == nil })
		return []*layout.Row{{Node: n, Scope: own.Scope, Lone: true, Cells: outsideTables}}
	}
	if s.source == recipe || around == nil || layout.IsLayout(around) {
		return []*layout.Row{own}
	}
	whole := &layout.Row{Node: n, Scope: around, Cells: layout.CellsOf(nil, around)}
	if own.Scope == around || own.Lone {
		return []*layout.Row{whole}
	}
	return []*layout.Row{own, whole}
}

// mayHaveWords quickly rules out most rows of a long list, before they are divided into pieces.
func (s *search) mayHaveWords(n *tree.Node) bool {
	if s.meansRecordAround(n) {
		return true
	}
	texts := s.rowOf(n).Texts()
	if around := layout.RowAround(n); around != nil {
		texts = append(texts, around.Text())
	}
	letters := words.Bare(strings.Join(texts, ""))
	return all(s.words, func(w word) bool { return strings.Contains(letters, w.opening) })
}

func needsNoWords(s *search, _ *tree.Node) bool { return len(s.words) == 0 }

// hasWordsInRow reports whether each word is a whole text of n's row, or a whole piece of one.
func hasWordsInRow(s *search, n *tree.Node) bool {
	return s.mayHaveWords(n) && slices.ContainsFunc(s.rowsAround(n), s.hasWords)
}

func (s *search) hasWords(r *layout.Row) bool {
	pieces := r.Pieces()
	return all(s.words, func(w word) bool { return len(w.placesIn(pieces)) > 0 })
}

// hasWordsInRowsName also asks that one of the words is the row's name, or is in the column that the target gives for it.
func hasWordsInRowsName(s *search, n *tree.Node) bool {
	return s.mayHaveWords(n) && slices.ContainsFunc(s.rowsAround(n), func(r *layout.Row) bool {
		return s.hasWords(r) && slices.ContainsFunc(s.words, func(w word) bool {
			return w.column != "" || slices.ContainsFunc(w.placesIn(r.Pieces()), r.IsNamedBy)
		})
	})
}

// hasWordsWithinRow lets a model give "Ann" for "Ann Lee", or run several cells together.
func hasWordsWithinRow(s *search, n *tree.Node) bool {
	return s.mayHaveWords(n) && slices.ContainsFunc(s.rowsAround(n), s.hasWordsWithin)
}

func (s *search) hasWordsWithin(r *layout.Row) bool {
	line := strings.Join(r.Texts(), " ")
	return all(s.words, func(w word) bool { return w.isWithin(line) })
}

func hasWordsWithinRowsName(s *search, n *tree.Node) bool {
	return s.mayHaveWords(n) && slices.ContainsFunc(s.rowsAround(n), func(r *layout.Row) bool {
		return s.hasWordsWithin(r) && slices.ContainsFunc(r.Pieces(), func(p layout.Piece) bool {
			overlaps := func(w word) bool { return w.isWithin(p.Text) && !r.OnlyMentions(p, w.text) || phraseOf(p.Text)(w.text) }
			return slices.ContainsFunc(s.words, overlaps) && r.IsNamedBy(p)
		})
	})
}

// hasWordsInTableOfItsCard finds the one button below a table of details. A control in the words' own row comes first.
func hasWordsInTableOfItsCard(s *search, n *tree.Node) bool {
	card := s.rowOf(n)
	if n.IsTable() {
		card = wordsOfTable(card)
	}
	return card.Lone && (s.hasWords(card) || s.source == loose && s.hasWordsWithin(card))
}

// hasWordsInDialogOrHeading finds an element by the dialog that it is in, or by a heading above it.
func hasWordsInDialogOrHeading(s *search, n *tree.Node) bool {
	isIn := phraseOf(strings.ReplaceAll(s.Target.In, " | ", " "))
	box, hasOwnWords := n.Closest((*tree.Node).IsDialog), len(s.rowOf(n).Cells) > 0
	isHeading := func(text string) bool {
		return len(s.words) == 1 && len(s.words[0].placesIn(layout.Cell{Text: text}.Pieces())) > 0
	}
	if s.source == loose {
		box, isHeading = n.Parent.Closest(func(a *tree.Node) bool { return a.IsDialog() || a.IsRow() }), isIn
	}
	if box != nil && (!hasOwnWords || s.source == loose && box.IsDialog()) && isIn(box.Name+" "+box.Text()) {
		return true
	}
	return slices.ContainsFunc(layout.HeadingsOver(n), func(heading *tree.Node) bool { return isHeading(heading.Label()) })
}

// isNamedByWholeTexts prefers the row in which each word is a whole text: "Ann" is not "Ann (retired)".
func isNamedByWholeTexts(s *search, n *tree.Node) bool {
	isWhole := func(r *layout.Row) bool {
		return all(s.words, func(w word) bool { return slices.ContainsFunc(r.Texts(), w.is) })
	}
	return len(s.candidates) > 1 && len(s.words) > 0 && hasWordsInRowsName(s, n) && isWhole(s.rowsAround(n)[0])
}

var bareMark = regexp.MustCompile(`(^|[\s(])#($|[\s)%\p{Han}])`)

// sectionTest returns a test of whether a heading is the identity's.
func (id Identity) sectionTest() func(string) bool {
	_, title := sight.CutSection(id.Section)
	// Recipes of the first release have a bare # for a count, and leave a count in brackets out.
	is := exactly(template.Outside(title, func(part string) string { return bareMark.ReplaceAllString(part, "${1}"+template.AnyNumber+"${2}") }))
	return func(heading string) bool { return is(heading) || is(badge.ReplaceAllString(heading, "")) }
}

func isInSectionAndColumn(s *search, n *tree.Node) bool {
	needsDialog, title := sight.CutSection(s.Identity.Section)
	isInOtherColumn := s.Identity.Column != "" && layout.ColumnOf(n) != "" && !layout.SameColumn(s.Identity.Column, layout.ColumnOf(n))
	switch {
	case isInOtherColumn:
		return false
	case needsDialog && !layout.InDialog(n): // a person or a variable may have given the heading "dialog options" just as it is
		return slices.ContainsFunc(layout.HeadingsOver(n), func(heading *tree.Node) bool { return heading.Label() == s.Identity.Section })
	}
	return title == "" || slices.ContainsFunc(layout.HeadingsOver(n), func(heading *tree.Node) bool { return s.isSection(heading.Label()) })
}
