package resolve

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/layout"
	"github.com/graphrun/graphrun/executor/internal/numeral"
	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/internal/cells"
	"github.com/graphrun/graphrun/internal/generalise"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/internal/words"
)

// A term is a text of a row, with what is known of its worth as the name of a record.
type term struct {
	layout.Piece
	// pattern and column are how a target writes it.
	pattern, column string
	kind            termKind

	// isInName says that it is the row's first words, or a lasting text before those.
	isInName bool
	// isID says that it is a key which no other record has, such as QU-0028.
	isID bool
	// hasChanged says that the call changed it, or read it.
	hasChanged        bool
	isInGoal, isPrice bool
}

type termKind int

const (
	// plain is any text that seems to last.
	plain termKind = iota
	// variable has the value of a variable in it.
	variable
	// key has a number that names something, or is an e-mail address.
	key
	// value may change while the record stays the same, but may also tell two records apart: a price, a date or a status.
	value
	// label is one of the application's own texts: a field's name, a command or an icon.
	label
	// moving changes by itself or by this very call: an age, a count or the row's place in its list.
	moving
)

// termsOfRow divides the row's text. It does so after the variables are put in, since one value may span several pieces.
func (d *describer) termsOfRow() []*term {
	var terms []*term
	pieces, hasName := d.piecesOfRecord(), false
	for len(pieces) > 0 && len(terms) < mostWords {
		cell := pieces[0].Cell
		for _, pattern := range cells.Split(d.values.Shown(cell.Text)) {
			if len(pieces) == 0 || pieces[0].Cell != cell {
				break
			}
			t := &term{Piece: pieces[0], pattern: withoutAges(pattern), column: d.columnOf(pieces[0])}
			span := len(cells.Split(template.Fill(pattern, d.Vars, template.Verbatim)))
			pieces = pieces[min(len(pieces), max(1, span)):]
			d.classify(t, terms, hasName)
			hasName = hasName || t.isInName && t.isWholeName()
			terms = append(terms, t)
		}
		pieces = slices.DeleteFunc(pieces, func(p layout.Piece) bool { return p.Cell == cell })
	}
	return terms
}

// isWholeName reports whether a term can be all of a row's name. An id or a date needs the words that follow it.
func (t *term) isWholeName() bool {
	return t.kind != value && layout.IsWords(t.Text) && !template.HasWildcard(t.pattern) && !generalise.HasDate(t.Text)
}

// piecesOfRecord returns the pieces that may say which record the element belongs to.
func (d *describer) piecesOfRecord() []layout.Piece {
	pieces := d.row.Words()
	switch {
	case layout.IsContainer(d.node) && !d.node.IsRow():
		return nil // its name is all its text
	case d.isNested:
		neighbours := d.page.neighboursOfPeers(d.row.Scope, d.node)
		return filter(pieces, func(p layout.Piece) bool { return !neighbours[p.Cell.Node] })
	case len(d.twins()) > 1:
		return nil // the words next to the group say nothing of one twin
	case !d.row.Lone:
		return pieces
	}
	isForm := slices.ContainsFunc(d.row.Scope.Subtree(), (*tree.Node).IsField)
	if !d.Presses || isForm || len(d.row.Cells) > smallCard || layout.InDialog(d.node) || layout.InNavigation(d.node) {
		return nil
	}
	// A list with one card today looks like no list at all. The card's short texts before the element may name its record.
	pieces = filter(pieces, func(p layout.Piece) bool {
		n := p.Cell.Node
		isNamed := d.isInGoal(p.Text) || d.values.HasVariable(d.values.Text(p.Cell.Text))
		isUnderHeading := n.Section == d.node.Section && n.Closest(layout.IsHeading) == nil
		return p.Cell.Describes() && isUnderHeading && !layout.InNavigation(n) && (isNamed || n.Index < d.node.Index && !isSentence(p.Cell.Text))
	})
	hasName := slices.ContainsFunc(pieces, func(p layout.Piece) bool {
		return !p.IsLabel() && (layout.IsWords(p.Text) || len(d.keysIn(p.Text)) > 0 || d.isInGoal(p.Text) || d.values.HasVariable(d.values.Text(p.Text)))
	})
	if !hasName {
		return nil
	}
	return pieces
}

var sentenceEnd = regexp.MustCompile(`[.!?…。！？]$`)

func isSentence(text string) bool {
	return sentenceEnd.MatchString(text) && strings.Contains(text, " ")
}

// columnOf returns a piece's column. The card of a lone element may take in headings or a whole page, so there a place says nothing.
func (d *describer) columnOf(p layout.Piece) string {
	scope := d.row.Scope
	if d.row.Lone && (scope.Parent == nil || slices.ContainsFunc(scope.Subtree(), layout.IsHeading)) {
		return p.Label()
	}
	return p.Column
}

var (
	statusHeading  = regexp.MustCompile(`(?i)\b(status|state|updated|modified|last|статус)\b|状态`)
	measureHeading = regexp.MustCompile(`(?i)\b(count|qty|quantity|stock|total|amount|sum|price|balance|score|size|\pL+[^su]s)\b`)
	nameHeading    = regexp.MustCompile(`(?i)name`)
	bareNumber     = regexp.MustCompile(`^[^\pL\pN#№]*\d[\d.,\s]*[kKM]?[^\pL\pN]*$`)
	idForm         = regexp.MustCompile(`^[#№]\s?\d+$|^\pL+[-_/]?\d[\w-]*$`)
)

// classify gives a term its kind. The earlier terms are those before it in its row.
func (d *describer) classify(t *term, earlier []*term, isAfterName bool) {
	heading := layout.HeadingOver(t.Cell.Node) + " " + t.Label()
	isUnderKey := layout.KeyHeading.MatchString(heading) && numeral.Digits.MatchString(t.Text)
	isStatus := statusHeading.MatchString(heading) && !nameHeading.MatchString(heading)
	// A whole number with no such heading may well be a key.
	isMeasure := bareNumber.MatchString(t.Text) && !isUnderKey && (measureHeading.MatchString(heading) || strings.ContainsAny(t.Text, ".,kKM"))
	isAge := generalise.IsAge(t.Text) && !template.HasWildcard(t.pattern) || words.Bare(template.Replace(t.pattern, dropWildcard)) == ""
	repeatsVariable := slices.ContainsFunc(earlier, func(other *term) bool {
		return other.kind == variable && slices.Equal(template.Names(other.pattern), template.Names(t.pattern))
	})
	t.isInGoal, t.isPrice = d.isInGoal(t.Text), generalise.IsPrice(t.Text)
	d.noteChange(t)

	switch {
	case t.hasChanged:
		t.kind = moving
	case isOfField(t.Cell) && t.Cell.Text == t.Cell.Node.Value: // an earlier step may have typed it
		t.kind, t.isInGoal = value, false
		if !isAfterName && d.values.HasVariable(t.pattern) && len(ownWords(d.row)) == 0 {
			t.kind = variable
		}
		return
	case d.values.HasVariable(t.pattern) && !repeatsVariable:
		t.kind = variable
	case t.IsLabel() || isOfField(t.Cell) || t.Cell.IsIcon() || d.isCommand(t, isAfterName):
		t.kind = label
	case isAge, len(earlier) == 0 && d.isPlaceInList(t) && !isUnderKey:
		t.kind = moving
	case generalise.IsCount(t.Text) && !t.isInGoal && !isUnderKey:
		t.kind = moving
	case isStatus && !isUnderKey, isMeasure && !t.isInGoal:
		t.kind = value
		return
	case t.isPrice || generalise.HasDate(t.Text) || repeatsVariable:
		t.kind = value
	case isUnderKey || len(d.keysIn(t.Text)) > 0:
		t.kind, t.isID = key, isUnderKey || idForm.MatchString(t.Text)
	}
	isTitle := t.Cell.Node.Closest(func(a *tree.Node) bool { return a.Is("heading", "rowheader") }) != nil && t.Opens
	t.isInName = (!isAfterName || isTitle) && t.kind != label && t.kind != moving
}

func dropWildcard(p template.Placeholder) string {
	if p.Kind == template.Wildcard {
		return ""
	}
	return p.String()
}

// isCommand reports whether a term is a link such as "Edit", which each row of the list has.
func (d *describer) isCommand(t *term, isAfterName bool) bool {
	if t.Cell.Control() == nil {
		return false
	}
	if d.row.Scope.Role == "row" {
		return layout.HoldsOnlyCommands(t.Cell.Node.Closest(func(a *tree.Node) bool { return a.Parent == d.row.Scope })) && isAfterName
	}
	rows := layout.Series(d.page.before)
	return isAfterName && len(rows) > 1 && all(rows, func(r *layout.Row) bool { return slices.Contains(r.Texts(), t.Cell.Text) })
}

// isPlaceInList reports whether a term is a number that runs 1, 2, 3 down the list.
func (d *describer) isPlaceInList(t *term) bool {
	rows := layout.Series(d.page.before)
	return bareNumber.MatchString(t.Text) && !t.isInGoal && len(rows) > 1 && numbersRows(rows)
}

var (
	email = regexp.MustCompile(`\S+@\S+\.\pL+`)
	// keyStart is the word that goes with a key's number, and keyEnd is the rest of the key.
	keyStart = regexp.MustCompile(`[^\s(]+\s?$`)
	keyEnd   = regexp.MustCompile(`^[\w-]*`)
	// ordinal is a word whose number counts the application's own parts.
	ordinal = regexp.MustCompile(`(?i)^(step|page|heading|level|h)\s?$`)
)

// keysOf returns the parts of a text that name a record, such as "Invoice 17" or "QU-0028".
func keysOf(text string) []string {
	keys := email.FindAllString(text, -1)
	if generalise.HasDate(text) {
		text = ""
	}
	for _, n := range numeral.In(email.ReplaceAllString(text, "")) {
		if start := keyStart.FindString(n.Ahead); n.Names() && !ordinal.MatchString(start) && !endsInCount(n) {
			keys = append(keys, start+n.Value+keyEnd.FindString(n.After))
		}
	}
	return keys
}

// keysIn is [keysOf] without the variables' values.
func (d *describer) keysIn(text string) []string {
	return filter(keysOf(text), func(key string) bool {
		isPartOfValue := func(value string) bool { return phraseOf(key)(value) }
		return !d.values.HasVariable(d.values.Text(key)) && !slices.ContainsFunc(slices.Collect(maps.Values(d.Vars)), isPartOfValue)
	})
}

// pinsOf returns what a pattern holds of a text of the page's data.
func (d *describer) pinsOf(text, pattern string) []string {
	switch {
	case d.values.HasVariable(pattern):
		return d.keysIn(template.Replace(pattern, func(template.Placeholder) string { return "…" }))
	case template.HasWildcard(pattern):
		return filter(d.keysIn(text), func(key string) bool { return strings.Contains(pattern, key) })
	}
	return []string{text}
}

// pinsOfName returns what the element's own name holds of the page's data: a key, or all of a link that is the title of one of several rows.
func (d *describer) pinsOfName(name string) []string {
	if name == template.AnyText {
		return nil
	}
	first := d.row.FirstWords()
	leads := first.Text == "" || first.Cell.Node.Index > d.node.Index
	isListed := !d.row.Lone && len(d.page.before) == 1 && len(layout.Series(d.page.before)) > 1 && !layout.InNavigation(d.node)
	if isListed && (d.node.Role == "link" && leads || d.node.IsRow()) {
		return d.pinsOf(d.node.Label(), name)
	}
	return d.keysIn(template.Replace(name, func(template.Placeholder) string { return "…" }))
}
