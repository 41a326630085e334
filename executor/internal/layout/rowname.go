package layout

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/graphrun/graphrun/executor/internal/numeral"
	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/internal/words"
)

// IsNamedBy reports whether a piece says which record a row is, and does not merely stand in it.
//
// A table's row is named by its header, or else by its first cell of words. The cells before that one, such
// as an id, name it too. A card has no columns, so any of its texts may be its name, but for a value that
// comes after the card's first words and has a label, such as "Manager: Ann".
func (r *Row) IsNamedBy(p Piece) bool {
	if !r.isInColumns() {
		isOtherValue := p.label != "" && !nameLabel.MatchString(p.label) && IsWords(p.Text)
		return !isOtherValue || !r.hasWordsBefore(p)
	}
	own := p.Cell.Node.Closest(func(a *tree.Node) bool { return a.Parent == r.Scope })
	header := slices.IndexFunc(r.Scope.Children, func(c *tree.Node) bool { return c.Role == "rowheader" && isCellOfWords(c) })
	place := slices.Index(r.Scope.Children, own)
	if place < 0 || own.Role == "rowheader" {
		return true
	}
	if header >= 0 {
		return place < header && !isCellOfWords(own)
	}
	return !slices.ContainsFunc(r.Scope.Children[:place], func(earlier *tree.Node) bool {
		// Of two ids of one form, the second is that of another record, such as a parent.
		isSameKindOfID := len(earlier.Text()) == len(own.Text()) && numeral.Form(earlier.Text()) == numeral.Form(own.Text())
		return isSameKindOfID || isCellOfWords(earlier)
	})
}

var nameLabel = regexp.MustCompile(`(?i)^((full |user ?)?name|title|subject)$`)

// OnlyMentions reports whether a card has some words in the midst of a later text, as "Managed by Ann" has "Ann".
func (r *Row) OnlyMentions(p Piece, text string) bool {
	return !r.isInColumns() && !strings.HasPrefix(words.Fold(p.Text), words.Fold(text)) && r.hasWordsBefore(p)
}

// hasWordsBefore reports whether a card has been named before a piece. A heading always names its card, and a dialog is about all that it says.
func (r *Row) hasWordsBefore(p Piece) bool {
	if p.Cell.Node.Closest(IsHeading) != nil || InDialog(r.Node) && (r.Lone || r.Scope.IsDialog()) {
		return false
	}
	first := r.FirstWords()
	return first.Text != "" && first.place < p.place
}

// FirstWords returns the first piece of a row that is words and is no label. Its text is empty if there is none.
func (r *Row) FirstWords() Piece {
	for _, p := range r.Pieces() {
		if !p.labels && IsWords(p.Text) && !p.Cell.IsIcon() {
			return p
		}
	}
	return Piece{}
}

// isInColumns reports whether a row is a table's, or is one of plain boxes below a line of as many headings.
func (r *Row) isInColumns() bool {
	if r.Scope.Role == "row" {
		return true
	}
	if r.Scope.Role != "generic" || r.Run != 0 || r.Lone {
		return false
	}
	head, width := r.Scope.Parent.Children[0], len(r.WithoutButtons().Cells)
	isNoColumnHeading := func(n *tree.Node) bool { return n.IsControl() || IsHeading(n) || numeral.Digits.MatchString(n.Name) }
	extra := len(CellsOf(nil, head)) - width // the column of the buttons may have a heading too
	return width > 1 && (extra == 0 || extra == 1) && !slices.ContainsFunc(head.Subtree(), isNoColumnHeading)
}

var (
	// id is a text such as 1042, #17 or ORD-17.
	id = regexp.MustCompile(`^[^\s\p{Han}]*\d\S*$`)
	// login is a text with digits that is a name all the same, such as user17 or ann2@example.org.
	login = regexp.MustCompile(`^\pL\p{Ll}{2,}[\pL._]*\d+$|@`)
)

// IsWords reports whether a text has letters, and is no id.
func IsWords(text string) bool {
	return strings.ContainsFunc(text, unicode.IsLetter) && (!id.MatchString(text) || login.MatchString(text))
}

// isCellOfWords is false for a cell with only an id, a picture, a tick box or commands.
func isCellOfWords(tableCell *tree.Node) bool {
	hasWords := slices.ContainsFunc(CellsOf(nil, tableCell), func(c Cell) bool { return IsWords(c.Text) && !c.IsIcon() })
	return hasWords && !HoldsOnlyCommands(tableCell)
}

// HoldsOnlyCommands reports whether a table's cell has no text but that of controls, and either has no heading or is the same in each row.
func HoldsOnlyCommands(tableCell *tree.Node) bool {
	if slices.ContainsFunc(CellsOf(nil, tableCell), func(c Cell) bool { return c.Control() == nil && !c.IsIcon() }) {
		return false
	}
	own, heading := tableCell.Parent, strings.ToLower(HeadingOver(tableCell))
	others := filter(own.Parent.Children, func(r *tree.Node) bool { return r != own && len(r.Children) == len(own.Children) && !isHeadingRow(r) })
	switch {
	case slices.ContainsFunc(own.Parent.Children, isHeadingRow) && (heading == "" || strings.HasPrefix(heading, "action")):
		return true
	case len(others) == 0, heading != "" && slices.ContainsFunc(tableCell.Subtree(), LeadsAway):
		return false // it may well be a name that all the rows share
	}
	place, text := slices.Index(own.Children, tableCell), tableCell.Text()
	return !slices.ContainsFunc(others, func(r *tree.Node) bool { return r.Children[place].Text() != text })
}

// IsIcon reports whether a text is not shown, and only names a picture or a tick box.
func (c Cell) IsIcon() bool {
	isGuess := c.Node.Guessed && !c.Node.IsField() || strings.HasPrefix(c.Text, "icon:")
	return isGuess || c.Node.Is("img", "checkbox", "radio", "switch")
}
