package resolve

import (
	"errors"
	"slices"

	"github.com/graphrun/graphrun/executor/internal/layout"
	"github.com/graphrun/graphrun/executor/internal/numeral"
	"github.com/graphrun/graphrun/executor/internal/tree"
)

// smallCard is the most pieces of text that a card of one record is taken to have.
const smallCard = 8

// hasSameCard finds an element that had no peers. Its card tells what it acts on, and must still stand.
func hasSameCard(s *search, n *tree.Node) bool { return s.compareCards(n) == nil }

func hasSameCardButForNumbers(s *search, n *tree.Node) bool {
	return errors.Is(s.compareCards(n), ErrNumbers)
}

func (s *search) compareCards(n *tree.Node) error {
	if layout.InDialog(n) != layout.InDialog(s.own.Node) {
		return ErrElsewhere
	}
	return s.findAll(s.anchors(), s.own.CardNow(n))
}

func isUnderSameHeading(s *search, n *tree.Node) bool {
	return layout.SectionOf(n) == layout.SectionOf(s.own.Node)
}

// findAll looks for each anchor among a card's texts.
func (s *search) findAll(anchors []layout.Cell, card *tree.Node) error {
	texts := textsIn(card)
	for _, anchor := range anchors {
		if err := s.findAmong(anchor.Text, texts); err != nil {
			return err
		}
	}
	return nil
}

// anchors returns the cells that must still be in a lone element's card. Of a small card, that is all.
// Of a form or a larger card, it is the first text, those that name something by a number, and the first value.
func (s *search) anchors() []layout.Cell {
	r := s.own
	if layout.IsContainer(r.Node) && r.Scope.Parent == nil {
		return nil
	}
	cells := filter(r.Cells, layout.Cell.Describes)
	isForm := slices.ContainsFunc(r.Scope.Subtree(), (*tree.Node).IsField)
	if len(cells) <= smallCard && !isForm {
		return cells
	}
	leadsUp := func(c layout.Cell) bool {
		return c.Node.Index < r.Node.Index && c.Node.Closest((*tree.Node).IsRow) == nil
	}
	var anchors []layout.Cell
	for i, c := range cells {
		if leadsUp(c) && (i == 0 || slices.ContainsFunc(numeral.In(c.Text), numeral.Number.Names)) {
			anchors = append(anchors, c)
		}
	}
	if i := slices.IndexFunc(r.Cells, func(c layout.Cell) bool { return c.Node.Role == "textbox" && s.isRecordsValue(c) }); i >= 0 && leadsUp(r.Cells[i]) {
		anchors = append(anchors, r.Cells[i])
	}
	return anchors
}
