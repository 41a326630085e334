package resolve

import (
	"errors"
	"slices"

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
	if inDialog(n) != inDialog(s.own.node) {
		return ErrElsewhere
	}
	return s.findAll(s.anchors(), s.own.cardNow(n))
}

func isUnderSameHeading(s *search, n *tree.Node) bool { return sectionOf(n) == sectionOf(s.own.node) }

// findAll looks for each anchor among a card's texts.
func (s *search) findAll(anchors []cell, card *tree.Node) error {
	texts := textsIn(card)
	for _, anchor := range anchors {
		if err := s.findAmong(anchor.text, texts); err != nil {
			return err
		}
	}
	return nil
}

// cardOf returns the nearest container that says something about n.
func cardOf(n *tree.Node) *tree.Node {
	return n.Closest(func(a *tree.Node) bool {
		if a.Parent == nil {
			return true
		}
		for d, text := range a.Texts() {
			if !n.Holds(d) && (cell{d, text}).describes() {
				return true
			}
		}
		return false
	})
}

// cardNow returns the card of n, a later form of r's element. Text that has merely
// unfolded nearer to the very same element does not take it out of the card that it had.
func (r *row) cardNow(n *tree.Node) *tree.Node {
	card, old := cardOf(n), n.Snapshot.ByRef(r.scope.Ref)
	if n.Ref == r.node.Ref && old != nil && old.Holds(card) && n.Closest((*tree.Node).IsRow) == nil && !inDialog(n) {
		return old
	}
	return card
}

// describes is false for text that changes in the ordinary use of a form.
func (c cell) describes() bool {
	if control := c.control(); control != nil && control.Role != "link" {
		return false
	}
	return c.node.Closest(func(a *tree.Node) bool { return a.Is("status", "alert", "log", "timer", "progressbar") }) == nil
}

// anchors returns the cells that must still be in a lone element's card. Of a small card, that is all.
// Of a form or a larger card, it is the first text, those that name something by a number, and the first value.
func (s *search) anchors() []cell {
	r := s.own
	if isContainer(r.node) && r.scope.Parent == nil {
		return nil
	}
	cells := filter(r.cells, cell.describes)
	isForm := slices.ContainsFunc(r.scope.Subtree(), (*tree.Node).IsField)
	if len(cells) <= smallCard && !isForm {
		return cells
	}
	leadsUp := func(c cell) bool { return c.node.Index < r.node.Index && c.node.Closest((*tree.Node).IsRow) == nil }
	var anchors []cell
	for i, c := range cells {
		if leadsUp(c) && (i == 0 || slices.ContainsFunc(numbersIn(c.text), number.names)) {
			anchors = append(anchors, c)
		}
	}
	if i := slices.IndexFunc(r.cells, func(c cell) bool { return c.node.Role == "textbox" && s.isRecordsValue(c) }); i >= 0 && leadsUp(r.cells[i]) {
		anchors = append(anchors, r.cells[i])
	}
	return anchors
}
