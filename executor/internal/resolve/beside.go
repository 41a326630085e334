package resolve

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/layout"
	"github.com/graphrun/graphrun/executor/internal/numeral"
	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/internal/words"
)

// Beside finds the words of a written target, and returns them with the value that they label:
// the rest of their line, the next cell or element, their row, or their section.
// A value has no name of its own, so it can be found again only in this way.
// Unless rowColumn is empty, the words must stand in that column of their row.
func Beside(q Query, column, rowColumn string, now *tree.Snapshot) (*tree.Node, string, error) {
	t := q.Target
	bare := func(text string) string { return strings.TrimRight(words.Fold(text), ":：") }
	fits := func(n *tree.Node) bool {
		switch t.Role {
		case "row":
			return n.Closest((*tree.Node).IsRow) != nil && layout.SameColumn(rowColumn, layout.ColumnOf(n))
		case "heading":
			return n.Closest(layout.IsHeading) != nil
		}
		return true
	}
	var exact, opening []*tree.Node
	for n, text := range now.Root().Texts() {
		switch {
		case text != n.Name || !fits(n):
		case bare(text) == bare(t.Name), t.Role == "heading" && bare(headingCount.ReplaceAllString(text, "")) == bare(t.Name):
			exact = append(exact, n)
		case len(text) > len(t.Name) && strings.EqualFold(text[:len(t.Name)], t.Name) && strings.ContainsAny(string([]rune(text[len(t.Name):])[0]), " :："):
			opening = append(opening, n)
		}
	}
	if len(exact) == 0 {
		exact = fieldsWithDecoratedLabel(q, now, opening)
	}
	found := exact
	if len(found) == 0 {
		found = opening
	}
	s := newSearch(q, now)
	s.candidates = found
	if _, err := s.take(byRow); errors.Is(err, ErrAbsent) {
		return nil, "", fmt.Errorf("%s %w", t, err)
	} else if err != nil {
		return nil, "", s.explain(err)
	}
	found = s.candidates
	if fields := filter(found, (*tree.Node).IsField); len(fields) > 0 {
		found = fields // a field's label is on the page twice
	}
	found = likeliestLabels(found, t)
	if len(found) > 1 {
		return nil, "", fmt.Errorf("%s %w: there are %d; name its row and column instead", t, ErrAmbiguous, len(found))
	}
	n := found[0]
	if group := n.Closest(isGroup); group != nil && t.Role == "label" && len(exact) > 0 && s.isName(group.Name) {
		n = cmp.Or(fieldLabelledBy(group), n)
	}
	if t.Role == "row" || column != "" {
		text, err := TextOf(n.Closest(func(a *tree.Node) bool { return a.IsRow() || a.Parent == nil }), column)
		if rest, led := strings.CutPrefix(text, n.Name[:min(len(n.Name), len(t.Name))]); led && column == "" {
			text = strings.TrimLeft(rest, " :：–—-")
		}
		return n, text, err
	}
	if len(exact) == 0 {
		return n, strings.TrimLeft(n.Name[len(t.Name):], " :："), nil
	}
	if value := valueAfter(n, t.Role == "heading"); value != "" || n.IsField() || t.Role == "heading" || isMarkedLabel(n) {
		return n, value, nil
	}
	return nil, "", fmt.Errorf("nothing follows %s", t)
}

var headingCount = regexp.MustCompile(`\s*\(\d+\)$`)

// likeliestLabels leaves out the tabs, links and menus that only share a label's words.
func likeliestLabels(found []*tree.Node, t Target) []*tree.Node {
	if t.Role == "row" || t.Role == "cell" {
		return found
	}
	isPlain := func(n *tree.Node) bool {
		return !layout.InNavigation(n) && (n.IsField() || n.Closest((*tree.Node).IsControl) == nil)
	}
	if marked := filter(found, isMarkedLabel); len(marked) > 0 && t.Role != "heading" {
		isRival := func(n *tree.Node) bool {
			return isPlain(n) && n.Closest(func(a *tree.Node) bool { return a.Is("heading", "columnheader") }) == nil
		}
		return filter(found, func(n *tree.Node) bool { return isMarkedLabel(n) || isRival(n) && !endsInColon(t.Name) })
	}
	if plain := filter(found, isPlain); len(plain) > 0 {
		return plain
	}
	return found
}

// isMarkedLabel reports whether a text says itself that it labels a value.
func isMarkedLabel(n *tree.Node) bool {
	return endsInColon(n.Name) || n.Closest(func(a *tree.Node) bool { return a.Role == "term" }) != nil
}

func endsInColon(text string) bool {
	return strings.HasSuffix(text, ":") || strings.HasSuffix(text, "：")
}

// endsValue reports whether n begins the next section, or is the next label.
func endsValue(n, label *tree.Node, level int, section bool) bool {
	for first := range n.Texts() {
		if heading := first.Closest(layout.IsHeading); heading != nil && heading.Level <= level {
			return true
		}
		return !section && isMarkedLabel(label) && isMarkedLabel(first) && strings.Trim(first.Name, ":：") != "" && first.Parent.Role != "definition"
	}
	return false
}

func valueAfter(label *tree.Node, section bool) string {
	if label.IsField() {
		return label.Value
	}
	// A column's heading labels the cell below it, where there is only one row.
	if head := label.Closest(func(a *tree.Node) bool { return a.Role == "columnheader" }); head != nil {
		if rows := filter(layout.TableOf(head).Subtree(), func(n *tree.Node) bool { return n.Role == "row" }); len(rows) == 2 && rows[0] == head.Parent {
			if text, err := TextOf(rows[1], head.Label()); err == nil && !slices.ContainsFunc(rows[0].Children, func(c *tree.Node) bool { return c.Role == "cell" }) {
				return text
			}
		}
	}
	level := 0
	if heading := label.Closest(layout.IsHeading); heading != nil {
		level = heading.Level
	}
	for n := label; n.Parent != nil; n = n.Parent {
		var texts []string
		for _, next := range n.Parent.Children[slices.Index(n.Parent.Children, n)+1:] {
			if endsValue(next, label, level, section) || !section && len(texts) > 0 {
				return strings.Join(texts, "\n")
			}
			if text := strings.TrimLeft(valueOf(next), " :：¶"); text != "" {
				texts = append(texts, text)
			}
		}
		if len(texts) > 0 || n.Parent.IsRow() {
			return strings.Join(texts, "\n")
		}
	}
	return ""
}

// TextOf returns what n says, or with a column, what its row says there.
func TextOf(n *tree.Node, column string) (string, error) {
	if column == "" {
		return valueOf(n), nil
	}
	row := n.Closest(func(a *tree.Node) bool { return a.Role == "row" })
	if row == nil {
		return "", fmt.Errorf("there is no column %q: the target is not in a table's row", column)
	}
	var headings []string
	for _, cell := range row.Children {
		heading := layout.HeadingOver(cell)
		if words.Fold(heading) == words.Fold(column) {
			return valueOf(cell), nil
		}
		headings = append(headings, heading)
	}
	return "", fmt.Errorf("the row has no column %q among %q", column, headings)
}

func valueOf(n *tree.Node) string {
	if n.IsField() {
		return n.Value
	}
	return n.Text()
}

// SameTable returns the one table in now with the name and headings of meant,
// if it was the only such table before too, and otherwise nil.
func SameTable(meant *tree.Node, now *tree.Snapshot) *tree.Node {
	headings := func(table *tree.Node) []string {
		names := []string{numeral.Form(badge.ReplaceAllString(table.Name, ""))}
		for _, n := range table.Subtree() {
			if n.Role == "columnheader" {
				names = append(names, n.Label())
			}
		}
		return names
	}
	want := headings(meant)
	same := func(n *tree.Node) bool { return n.IsTable() && slices.Equal(headings(n), want) }
	if found := filter(now.Nodes, same); len(found) == 1 && len(filter(meant.Snapshot.Nodes, same)) == 1 {
		return found[0]
	}
	return nil
}
