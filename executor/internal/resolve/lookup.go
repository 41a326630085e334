package resolve

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/internal/cells"
	"github.com/graphrun/graphrun/internal/sight"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/internal/words"
)

// kin are the roles that a redesign swaps for one another.
var kin = [][]string{{"button", "link", "menuitem"}, {"textbox", "searchbox", "combobox", "spinbutton"}, {"checkbox", "switch"}, {"table", "grid"}}

// Lookup finds the one element that has id's name and role, or failing that a kindred role,
// and whatever else id gives. A number is overlooked only where id has a wildcard for it.
func Lookup(id Identity, now *tree.Snapshot) (Match, error) {
	surrounds := id.surrounds()
	found := filter(candidates(id, now), func(r *row) bool { return surrounds(r.node) })
	for i, text := range id.Context {
		column := ""
		if i < len(id.Columns) {
			column = id.Columns[i]
		}
		found = holding(found, text, column)
	}
	if len(found) > 1 {
		found = preferWhole(found, id.Context)
	}
	switch {
	case len(found) == 0:
		return Match{}, fmt.Errorf("%s %w", id, ErrGone)
	case slices.ContainsFunc(found[1:], func(r *row) bool { return !leadsAway(r.node) || r.node.URL != found[0].node.URL }):
		return Match{}, fmt.Errorf("%s %w", id, ErrAmbiguous)
	}
	return found[0].match(), nil
}

// candidates returns the rows of the elements with id's role, name and frame.
func candidates(id Identity, now *tree.Snapshot) []*row {
	named := exactly(id.Name)
	fits := func(n *tree.Node) bool { return (id.Frame == "" || frameOf(n) == id.Frame) && named(n.Label()) }
	nodes := filter(now.Nodes, func(n *tree.Node) bool { return n.Role == id.Role && fits(n) })
	if i := slices.IndexFunc(kin, func(roles []string) bool { return slices.Contains(roles, id.Role) }); len(nodes) == 0 && i >= 0 {
		nodes = filter(now.Nodes, func(n *tree.Node) bool { return n.Is(kin[i]...) && fits(n) })
	}
	if len(nodes) == 0 {
		// A recipe may be older than the guess that now names an element, and than the role that its shape gives it.
		nodes = filter(now.Nodes, func(n *tree.Node) bool {
			wasPlain := (id.Role == "generic" || id.Role == "button") && (n.Pointer || n.Is("button", "switch", "checkbox", "radio"))
			return (id.Frame == "" || frameOf(n) == id.Frame) && (n.Guessed && n.Role == id.Role && named(n.Hint) || wasPlain && (n.Guessed && named(n.Hint) || id.Role == "generic" && fits(n)))
		})
	}
	rowOf := rowsOf(nodes)
	rows := make([]*row, len(nodes))
	for i, n := range nodes {
		rows[i] = rowOf[n]
	}
	return rows
}

// rowsOf returns each node's row. The nodes may have several names, and each name has its own peers.
func rowsOf(nodes []*tree.Node) map[*tree.Node]*row {
	rows := map[*tree.Node]*row{}
	for _, n := range nodes {
		if rows[n] == nil {
			for _, peer := range rowsLike(n, n.Snapshot) {
				rows[peer.node] = peer
			}
		}
	}
	return rows
}

// exactly returns a test for a text with wildcards. A label's colon or asterisk makes no difference.
func exactly(text string) func(string) bool {
	matches := template.Compile(trimLabel(text)).Exactly()
	return func(other string) bool { return matches(trimLabel(other)) }
}

// trimLabel also drops the characters of an icon font, which an older recipe may have in a name.
func trimLabel(text string) string {
	return strings.TrimFunc(strings.TrimRight(text, " :*："), func(r rune) bool { return r == ' ' || unicode.Is(unicode.Co, r) })
}

func bareLabel(text string) string { return words.Fold(trimLabel(text)) }

// surrounds returns a test of whether an element is in id's section and column.
func (id Identity) surrounds() func(*tree.Node) bool {
	title, needsDialog := strings.CutPrefix(id.Section, "dialog")
	title = strings.TrimSpace(title)
	// Recipes of the first release have a bare # for a count, and leave a count in brackets out.
	titled := exactly(template.Outside(title, func(part string) string { return bareMark.ReplaceAllString(part, "${1}"+template.AnyNumber+"${2}") }))
	heads := func(section *tree.Node) bool {
		return titled(section.Label()) || titled(badge.ReplaceAllString(section.Label(), ""))
	}
	return func(n *tree.Node) bool {
		if needsDialog && !inDialog(n) || id.Column != "" && columnOf(n) != "" && !sameColumn(id.Column, columnOf(n)) {
			return false
		}
		return title == "" || slices.ContainsFunc(headingsOver(n), heads)
	}
}

var bareMark = regexp.MustCompile(`(^|[\s(])#($|[\s)%\p{Han}])`)

// holding returns the rows that have a text in a column.
func holding(rows []*row, text, column string) []*row {
	var pieces []func(string) bool
	for _, piece := range cells.Split(text) {
		pieces = append(pieces, exactly(piece))
	}
	isWhole := exactly(text)
	return filter(rows, func(r *row) bool {
		if column == "" && slices.ContainsFunc(r.texts(), isWhole) {
			return true
		}
		all := r.words()
		for i := range len(all) - len(pieces) + 1 {
			run := all[i : i+len(pieces)]
			fits := slices.EqualFunc(pieces, run, func(matches func(string) bool, word sight.Word) bool { return matches(word.Text) })
			if fits && len(run) > 0 && sameColumn(column, run[0].Column) {
				return true
			}
		}
		return false
	})
}

// preferWhole returns the rows in which each text is a whole cell, if there are any: "Ann" is not "Ann (retired)".
func preferWhole(rows []*row, texts []string) []*row {
	whole := rows
	for _, text := range texts {
		isWhole := exactly(text)
		whole = filter(whole, func(r *row) bool { return slices.ContainsFunc(r.texts(), isWhole) })
	}
	if len(whole) == 0 {
		return rows
	}
	return whole
}
