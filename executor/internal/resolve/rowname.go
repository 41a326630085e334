package resolve

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/internal/words"
)

// isNamedBy reports whether a piece says which record a row is, and does not merely stand in it.
//
// A table's row is named by its header, or else by its first cell of words. The cells before that one, such
// as an id, name it too. A card has no columns, so any of its texts may be its name, but for a value that
// comes after the card's first words and has a label, such as "Manager: Ann".
func (r *row) isNamedBy(p piece) bool {
	if !r.isInColumns() {
		isOtherValue := p.label != "" && !nameLabel.MatchString(p.label) && isWords(p.Text)
		return !isOtherValue || !r.hasWordsBefore(p)
	}
	own := p.cell.node.Closest(func(a *tree.Node) bool { return a.Parent == r.scope })
	header := slices.IndexFunc(r.scope.Children, func(c *tree.Node) bool { return c.Role == "rowheader" && isCellOfWords(c) })
	place := slices.Index(r.scope.Children, own)
	if place < 0 || own.Role == "rowheader" {
		return true
	}
	if header >= 0 {
		return place < header && !isCellOfWords(own)
	}
	return !slices.ContainsFunc(r.scope.Children[:place], isCellOfWords)
}

var nameLabel = regexp.MustCompile(`(?i)^((full |user ?)?name|title|subject)$`)

// onlyMentions reports whether a card has some words in the midst of a later text, as "Managed by Ann" has "Ann".
func (r *row) onlyMentions(p piece, text string) bool {
	return !r.isInColumns() && !strings.HasPrefix(words.Fold(p.Text), words.Fold(text)) && r.hasWordsBefore(p)
}

// hasWordsBefore reports whether a card has been named before a piece. A heading always names its card, and a dialog is about all that it says.
func (r *row) hasWordsBefore(p piece) bool {
	if p.cell.node.Closest(isHeading) != nil || inDialog(r.node) && (r.lone || r.scope.IsDialog()) {
		return false
	}
	first := r.firstWords()
	return first.Text != "" && first.place < p.place
}

// firstWords returns the first piece of a row that is words and is no label. Its text is empty if there is none.
func (r *row) firstWords() piece {
	for _, p := range r.pieces() {
		if !p.labels && isWords(p.Text) && !p.cell.isIcon() {
			return p
		}
	}
	return piece{}
}

// isInColumns reports whether a row is a table's, or is one of plain boxes below a line of as many headings.
func (r *row) isInColumns() bool {
	if r.scope.Role == "row" {
		return true
	}
	if r.scope.Role != "generic" || r.run != 0 || r.lone {
		return false
	}
	head, width := r.scope.Parent.Children[0], len(r.withoutButtons().cells)
	isPlainWords := func(n *tree.Node) bool { return !n.IsControl() && !isHeading(n) && !digits.MatchString(n.Name) }
	extra := len(textsIn(head)) - width // the column of the buttons may have a heading too
	return width > 1 && (extra == 0 || extra == 1) && all(head.Subtree(), isPlainWords)
}

// id is a text such as 1042, #17 or ORD-17.
var id = regexp.MustCompile(`^[^\s\p{Han}]*\d\S*$`)

func isWords(text string) bool {
	return strings.ContainsFunc(text, unicode.IsLetter) && !id.MatchString(text)
}

// isCellOfWords is false for a cell with only an id, a picture, a tick box or commands.
func isCellOfWords(tableCell *tree.Node) bool {
	hasWords := slices.ContainsFunc(cellsOf(nil, tableCell), func(c cell) bool { return isWords(c.text) && !c.isIcon() })
	return hasWords && !holdsOnlyCommands(tableCell)
}

// holdsOnlyCommands reports whether a table's cell has no text but that of controls, and either has no heading or is the same in each row.
func holdsOnlyCommands(tableCell *tree.Node) bool {
	if slices.ContainsFunc(cellsOf(nil, tableCell), func(c cell) bool { return c.control() == nil && !c.isIcon() }) {
		return false
	}
	own, heading := tableCell.Parent, strings.ToLower(headingOver(tableCell))
	others := filter(own.Parent.Children, func(r *tree.Node) bool { return r != own && len(r.Children) == len(own.Children) && !isHeadingRow(r) })
	switch {
	case slices.ContainsFunc(own.Parent.Children, isHeadingRow) && (heading == "" || strings.HasPrefix(heading, "action")):
		return true
	case len(others) == 0, heading != "" && slices.ContainsFunc(tableCell.Subtree(), leadsAway):
		return false // it may well be a name that all the rows share
	}
	place, text := slices.Index(own.Children, tableCell), tableCell.Text()
	return all(others, func(r *tree.Node) bool { return r.Children[place].Text() == text })
}

// isIcon reports whether a text is not shown, and only names a picture or a tick box.
func (c cell) isIcon() bool {
	isGuess := c.node.Guessed && !c.node.IsField() || strings.HasPrefix(c.text, "icon:")
	return isGuess || c.node.Is("img", "checkbox", "radio", "switch")
}
