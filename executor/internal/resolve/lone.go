package resolve

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/tree"
)

var errElsewhere = errors.New("is gone: the one of that name now belongs to something else")

// smallCard is the most pieces of text that a card of one record is taken to have.
const smallCard = 8

// againAlone finds an element that had no peers. What it acts on is told by the
// page's address, its heading and its card; all of them must still stand.
func againAlone(own *row, after []*row, watch Watch) (*row, error) {
	now := after[0].node.Snapshot
	if !samePlace(own.node, now) {
		return nil, errElsewhere
	}
	anchors := own.anchors()
	matching := func(mask func(string) string) []*row {
		return filter(after, func(r *row) bool {
			return inDialog(r.node) == inDialog(own.node) && shows(own.cardNow(r.node), anchors, mask)
		})
	}
	found := matching(watch.mask(anchors))
	if len(found) == 0 && len(matching(maskAll)) > 0 {
		return nil, ErrNumbers
	}
	if len(found) > 1 {
		found = filter(found, func(r *row) bool { return sectionOf(r.node) == sectionOf(own.node) })
	}
	switch len(found) {
	case 0:
		return nil, errElsewhere
	case 1:
		return found[0], nil
	}
	return nil, ErrAmbiguous
}

// mask returns a reading of texts without their counts, and without the numbers
// in the anchors that the watch saw move.
func (w Watch) mask(anchors []cell) func(string) string {
	ticking := map[string]slots{}
	for _, anchor := range anchors {
		form := maskAll(anchor.text)
		was, is := textsLike(form, w.From), textsLike(form, w.To)
		if len(was.cells) == 1 && len(is.cells) == 1 {
			ticking[form] = slices.Collect(maps.Keys(moved(was, []*row{was}, []*row{is})))
		}
	}
	return func(text string) string {
		masked := ticking[maskAll(text)]
		return maskCounts(maskNumbers(text, func(n number) bool { return slices.Contains(masked, slot{0, n.ordinal}) }))
	}
}

func textsLike(form string, s *tree.Snapshot) *row {
	found := &row{}
	if s != nil {
		for n, text := range s.Root().Texts() {
			if maskAll(text) == form {
				found.cells = append(found.cells, cell{n, text})
			}
		}
	}
	return found
}

func samePlace(n *tree.Node, now *tree.Snapshot) bool {
	if n.Closest(func(a *tree.Node) bool { return a.Is("navigation", "search") }) != nil {
		return true // these serve the whole site
	}
	was, _, _ := strings.Cut(strings.Split(n.Snapshot.URL, "#")[0], "?")
	is, _, _ := strings.Cut(strings.Split(now.URL, "#")[0], "?")
	if was != is {
		return false
	}
	for section := n.Section; section != nil; section = section.Section {
		want := maskCounts(section.Label())
		if !slices.ContainsFunc(now.Nodes, func(h *tree.Node) bool { return h.Role == section.Role && maskCounts(h.Label()) == want }) {
			return false
		}
		if section.Role == "heading" {
			break
		}
	}
	return true
}

func inDialog(n *tree.Node) bool { return n.Closest((*tree.Node).IsDialog) != nil }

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

// anchors returns the cells that must still be in a lone element's card: all of
// a small card of one record, and the first of anything larger.
func (r *row) anchors() []cell {
	cells := filter(r.cells, cell.describes)
	if len(cells) == 0 || isContainer(r.node) && r.scope.Parent == nil {
		return nil
	}
	isForm := slices.ContainsFunc(r.scope.Subtree(), (*tree.Node).IsField)
	if len(cells) <= smallCard && !isForm {
		return cells
	}
	return filter(cells[:1], func(c cell) bool { return c.node.Index < r.node.Index && c.node.Closest((*tree.Node).IsRow) == nil })
}

// shows reports whether each anchor is among card's texts, as read through mask.
func shows(card *tree.Node, anchors []cell, mask func(string) string) bool {
	missing := map[string]bool{}
	for _, c := range anchors {
		missing[mask(c.text)] = true
	}
	for _, text := range card.Texts() {
		if len(missing) == 0 {
			break
		}
		delete(missing, mask(text))
	}
	return len(missing) == 0
}
