package resolve

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/age"
	"github.com/graphrun/graphrun/executor/internal/layout"
	"github.com/graphrun/graphrun/executor/internal/numeral"
	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/internal/sight"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/internal/words"
)

// An Identity describes an element with no ref, so that it outlives the browser.
type Identity struct {
	Role    string
	Name    string
	Frame   string
	Section string
	Context []string
	Columns []string
	Column  string
	Opened  bool
}

// mostWords bounds an identity where a row is a whole region of the page.
const mostWords = 24

// Identify describes n.
func Identify(n *tree.Node) Identity { return identityOf(newSearch(Query{Node: n}, n.Snapshot).own) }

func identityOf(r *layout.Row) Identity {
	id := Identity{Role: r.Node.Role, Name: r.Node.Label(), Frame: layout.FrameOf(r.Node), Section: r.Section}
	if r.Lone {
		id.Section = layout.SectionOf(r.Node)
	} else if !layout.IsContainer(r.Node) {
		id.Context = r.WithoutButtons().Texts()
		id.Context = id.Context[:min(len(id.Context), mostWords)]
	}
	return id
}

func (id Identity) String() string {
	text := fmt.Sprintf("%s %q", id.Role, words.Cut(id.Name, 80))
	if len(id.Context) > 0 {
		text += fmt.Sprintf(" in %q", words.Cut(strings.Join(id.Context, " | "), 80))
	}
	return text
}

// Describe returns what a recorder needs to know of n, beyond its identity.
func Describe(n *tree.Node) sight.Element {
	s := newSearch(Query{Node: n}, n.Snapshot)
	id := identityOf(s.own)
	element := sight.Element{URL: n.Snapshot.URL, Name: countedName(n), Section: s.countedSection(id.Section), Column: layout.ColumnOf(n)}
	element.OneOfSections = hasSiblings(s.own.Anchor().Section)
	if len(id.Context) > 0 {
		element.Leads = !slices.ContainsFunc(s.own.Cells, func(c layout.Cell) bool { return c.Node.Index < n.Index })
		element.Words = s.own.Words()
		element.Words = element.Words[:min(len(element.Words), mostWords)]
	}

	// The rivals are those that the table's first step would leave for a recipe with this role and name.
	lookup := newSearch(Query{Identity: &Identity{
		Role: id.Role, Name: cmp.Or(element.Name, template.Literal(id.Name)), Frame: id.Frame, Section: cmp.Or(element.Section, template.Literal(id.Section)),
	}}, n.Snapshot)
	if _, err := lookup.take(byName); err != nil {
		return element
	}
	for _, other := range lookup.candidates {
		if other == n || layout.LeadsAway(n) && other.URL == n.URL {
			continue
		}
		r := lookup.rowOf(other)
		rival := sight.Rival{Words: shared(element.Words, r.Words()), Section: isInSectionAndColumn(lookup, other), Dialog: layout.InDialog(other)}
		rival.OtherColumn = element.Column != "" && layout.ColumnOf(r.Node) != "" && !layout.SameColumn(element.Column, layout.ColumnOf(r.Node))
		if !slices.Contains(element.Rivals, rival) {
			element.Rivals = append(element.Rivals, rival)
		}
	}
	return element
}

// hasSiblings reports whether a section is one of several like it, among which an item may move.
func hasSiblings(section *tree.Node) bool {
	return section != nil && (section.IsBand() || section.Role == "heading" && slices.ContainsFunc(section.Snapshot.Nodes, func(n *tree.Node) bool {
		return n != section && n.Role == "heading" && n.Level == section.Level && n.Depth == section.Depth
	}))
}

// Around returns the texts that say what an element with no row acts on, with their ages and clocks hidden.
func Around(n *tree.Node) []string {
	s := newSearch(Query{Node: n}, n.Snapshot)
	if !s.own.Lone || layout.InDialog(n) {
		return nil
	}
	var texts []string
	for _, c := range slices.Concat(s.lead(), s.anchors()) {
		text := words.Cut(numeral.Replace(age.Hide(c.Text), "#", func(n numeral.Number) bool { return numeral.Clock.MatchString(n.Value) }), 200)
		if c.Describes() && !layout.InNavigation(c.Node) && !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	return texts
}

// shared returns a bit for each of own that others has in the same column.
func shared(own, others []sight.Word) (bits uint32) {
	for i, word := range own {
		same := func(other sight.Word) bool {
			return bareLabel(other.Text) == bareLabel(word.Text) && layout.SameColumn(word.Column, other.Column)
		}
		if slices.ContainsFunc(others, same) {
			bits |= 1 << i
		}
	}
	return bits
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

// countedSection returns the section with {{#}} for a number that equals the count of its rows, or "".
func (s *search) countedSection(section string) string {
	for _, n := range numeral.In(section) {
		if !n.Names() && s.countsRows(n, n) {
			return template.Literal(strings.TrimSuffix(section, n.Value+n.After)) + template.AnyNumber + template.Literal(n.After)
		}
	}
	return ""
}
