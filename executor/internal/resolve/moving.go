package resolve

import (
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/age"
	"github.com/graphrun/graphrun/executor/internal/layout"
	"github.com/graphrun/graphrun/executor/internal/numeral"
	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/internal/generalise"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/internal/weburl"
	"github.com/graphrun/graphrun/internal/words"
)

// A target must not hold what moves by itself, or by the very call that it is written for.
// This file finds those parts of a row, a name and a heading, and puts wildcards in their place.

func withoutAges(pattern string) string {
	return template.Outside(pattern, func(text string) string { return age.Replace(text, template.AnyText) })
}

// countAndUnit is a number with the word that it counts, whose plural comes and goes: "1 vote" or "2 votes".
var countAndUnit = regexp.MustCompile(`(^|[\s(])(?:\d[\d.,]* (\p{Ll}{3,})s|1 (\p{Ll}{3,}))([\s),]|$)`)

func withoutCounts(pattern string) string {
	return template.Outside(pattern, func(text string) string {
		return countAndUnit.ReplaceAllString(text, "${1}"+template.AnyNumber+" ${2}${3}"+template.AnyText+"${4}")
	})
}

// lastingForm is the form in which two texts are equal if they differ only in their ages and counts.
func lastingForm(text string) string { return withoutCounts(withoutAges(text)) }

var pluralUnit = regexp.MustCompile(`^ \p{Ll}{2,}s\b`)

// endsInCount reports whether a plural follows a number, as in "Tea 3 votes".
func endsInCount(n numeral.Number) bool {
	return (n.Ahead == "" || strings.ContainsAny(n.Ahead[len(n.Ahead)-1:], " (")) && pluralUnit.MatchString(n.After)
}

// rowAfterCall finds the element's row on the page that the call left. A row that was removed, or gave way
// to the next record, must not pass for one that changed. So its first words and its keys must still stand.
func (d *describer) rowAfterCall() *layout.Row {
	before := d.node.Snapshot
	if d.After == nil || d.After == before || weburl.Path(d.After.URL) != weburl.Path(before.URL) {
		return nil
	}
	pieces := d.piecesOfRecord()
	if len(pieces) == 0 && d.row.Lone && isBuiltLikeItsNeighbour(d.row.Scope, d.node) {
		pieces = d.row.Words() // one of several cards, which its heading names
	}
	i := slices.IndexFunc(pieces, func(p layout.Piece) bool {
		isStatus := statusHeading.MatchString(p.Column) && !nameHeading.MatchString(p.Column)
		return layout.IsWords(p.Text) && !p.IsLabel() && !p.Cell.IsIcon() && !isStatus && !generalise.IsCount(p.Text) && !generalise.IsAge(p.Text)
	})
	if i < 0 {
		return nil
	}
	was, is := d.rowsNamed(pieces[i], before), d.rowsNamed(pieces[i], d.After)
	changed := missingFrom(was, is, nil)
	if len(was) == 1 && len(is) == 1 {
		changed = is
	}
	if len(was) != len(is) || len(changed) != 1 {
		return nil
	}
	keptItsKey := func(p layout.Piece) bool {
		isKey := layout.KeyHeading.MatchString(p.Column) || len(keysOf(p.Text)) > 0
		return !isKey || hasPiece(changed[0], p.Text, lastingForm)
	}
	if !all(pieces, keptItsKey) {
		return nil
	}
	return changed[0]
}

// rowsNamed returns the rows of a page that are built like the element's, and have these first words.
func (d *describer) rowsNamed(name layout.Piece, page *tree.Snapshot) (rows []*layout.Row) {
	if d.row.Run != 0 {
		return filter(layout.RowsLike(d.node, page), func(r *layout.Row) bool { return hasPiece(r, name.Text, lastingForm) })
	}
	opening, _, _ := strings.Cut(lastingForm(name.Text), "{{")
	for n, text := range page.Root().Texts() {
		if n.Depth != name.Cell.Node.Depth || !strings.Contains(text, opening) {
			continue
		}
		scope := n.Closest(func(a *tree.Node) bool { return a.Depth == d.row.Scope.Depth })
		row := &layout.Row{Node: n, Scope: scope, Cells: layout.CellsOf(nil, scope)}
		isNew := len(rows) == 0 || rows[len(rows)-1].Scope != scope
		if isNew && scope.Role == d.row.Scope.Role && hasPiece(&layout.Row{Cells: []layout.Cell{{Node: n, Text: text}}}, name.Text, lastingForm) {
			rows = append(rows, row)
		}
	}
	return rows
}

// hasPiece reports whether a row has a piece that has the same form as a text.
func hasPiece(r *layout.Row, text string, form func(string) string) bool {
	want := form(text)
	return slices.ContainsFunc(r.Cells, func(c layout.Cell) bool {
		return slices.ContainsFunc(c.Pieces(), func(p layout.Piece) bool { return form(p.Text) == want })
	})
}

// noteChange marks a term that the call has read or changed. If only a count in it has changed, the rest of it stays of use.
func (d *describer) noteChange(t *term) {
	switch {
	case d.Read != "" && t.Text == d.Read:
		t.hasChanged = true
	case d.later == nil || hasPiece(d.later, t.Text, age.Hide):
	case !generalise.IsCount(t.Text) && hasPiece(d.later, t.Text, lastingForm):
		t.pattern = withoutCounts(t.pattern)
	default:
		t.hasChanged = true
	}
}

// names returns the ways to write the element's name, from the one that is likeliest to last. The last one is the name as it is shown.
func (d *describer) names() []string {
	n := d.node
	shown := d.values.Shown(n.Label())
	lasting := withoutAges(shown)
	if counted := countedName(n); counted != "" {
		lasting = d.values.Text(counted)
	}
	switch {
	case n.IsRow() && len(d.terms) > 1:
		lasting = template.AnyText // its context names it
	case d.hasRaisedOwnCount():
		lasting = template.Outside(withoutCounts(lasting), func(text string) string { return numeral.Digits.ReplaceAllString(text, template.AnyNumber) })
	case d.Read != "" && n.Label() != d.Read:
		lasting = generalise.Run{Read: []string{d.Read}}.WithoutRead(lasting, template.AnyText)
	}
	if lasting == template.AnyText && !n.IsRow() {
		return []string{shown} // a name that is nothing but a wildcard would fit any element
	}
	return slices.Compact([]string{lasting, shown})
}

// applause is a button whose number counts those who pressed it.
var applause = regexp.MustCompile(`(?i)\b(like|(up|down)?vote|star|follow|watch|clap)|[♥❤👍▲★]`)

// hasRaisedOwnCount reports whether the call changed a number in the element's own name, as in "Like (3)". If "Wake (12)"
// becomes "Wake (13)", that may be the next record. So the element's row must have stayed, or its name must say that it counts.
func (d *describer) hasRaisedOwnCount() bool {
	name := d.node.Label()
	if d.After == nil || !numeral.Digits.MatchString(name) || slices.ContainsFunc(keysOf(name), idForm.MatchString) {
		return false
	}
	form := func(text string) string { return numeral.Form(withoutCounts(text)) }
	isRenamed := func(n *tree.Node) bool {
		return n != nil && n.Role == d.node.Role && n.Label() != name && form(n.Label()) == form(name)
	}
	if d.later != nil && d.later.Run == 0 {
		return slices.ContainsFunc(d.later.Scope.Subtree(), isRenamed)
	}
	return applause.MatchString(name) && slices.ContainsFunc(d.After.Nodes, isRenamed)
}

var trailing = regexp.MustCompile(`^(\D+?[\s(（]+)(\d+)([)）]?)$`)

// countedName returns n's name with {{#}} for a number at its end that there is reason to think a count, or "".
// The reason is that n is a tab, or a link whose address says the rest of its name and has no such number.
func countedName(n *tree.Node) string {
	parts := trailing.FindStringSubmatch(n.Label())
	if parts == nil {
		return ""
	}
	label, value, bracket := parts[1], parts[2], parts[3]
	alike := filter(n.Snapshot.Nodes, func(other *tree.Node) bool {
		return other.Role == n.Role && (other == n || other.URL != n.URL || n.URL == "") && numeral.Form(other.Label()) == numeral.Form(n.Label())
	})
	address, err := url.Parse(n.URL)
	isCount := n.Role == "tab" && bracket != ""
	if err == nil && strings.HasPrefix(n.URL, "http") && !strings.Contains(address.RequestURI()+address.Fragment, value) {
		saysLabel := words.Bare(path.Base(address.Path)) == words.Bare(label)
		isCount = isCount || saysLabel || bracket != "" && layout.LeadsAway(n) && layout.InNavigation(n)
	}
	if !isCount || len(alike) > 1 {
		return ""
	}
	return template.Literal(label) + template.AnyNumber + bracket
}

// patternOfHeading writes a heading with wildcards for its ages, for a count with its plural, and for a number that equals the count of its rows.
func (d *describer) patternOfHeading(heading string) string {
	for _, n := range numeral.In(heading) {
		switch {
		case endsInCount(n) && !n.Names():
			return lastingForm(d.values.Shown(heading))
		case !n.Names() && d.page.countsRows(n, n):
			return d.values.Shown(strings.TrimSuffix(heading, n.Value+n.After)) + template.AnyNumber + d.values.Shown(n.After)
		}
	}
	return withoutAges(d.values.Shown(heading))
}
