package resolve

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/internal/cells"
	"github.com/graphrun/graphrun/internal/words"
)

// An Identity describes an element with no ref, so that it outlives the browser.
type Identity struct {
	Role    string
	Name    string
	Frame   string
	Section string
	Context []string
}

// maxContext bounds an identity where a row is a whole region of the page.
const maxContext = 24

// Identify describes n.
func Identify(n *tree.Node) Identity {
	rows := rowsLike(n, n.Snapshot)
	return rows[slices.IndexFunc(rows, func(r *row) bool { return r.node == n })].identity()
}

func (r *row) identity() Identity {
	id := Identity{Role: r.node.Role, Name: r.node.Label(), Frame: frameOf(r.node), Section: r.section}
	if r.lone {
		id.Section = sectionOf(r.node)
	} else if !isContainer(r.node) {
		id.Context = r.withoutButtons().texts()
		id.Context = id.Context[:min(len(id.Context), maxContext)]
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

// Pattern returns a regular expression for text in the form of [words.Fold], where
// {{#}} stands for any number and {{*}} for any text.
func Pattern(text string) string {
	return strings.NewReplacer(`\{\{#\}\}`, `\d[\d.,:]*`, `\{\{\*\}\}`, `.*`).Replace(regexp.QuoteMeta(words.Fold(text)))
}

func whole(text string) func(string) bool {
	bare := func(s string) string { return strings.TrimRight(badge.ReplaceAllString(s, ""), " :*：") }
	pattern := regexp.MustCompile("^" + Pattern(bare(text)) + "$")
	return func(other string) bool { return pattern.MatchString(words.Fold(bare(other))) }
}

// kin are the roles that a redesign swaps for one another.
var kin = [][]string{{"button", "link", "menuitem"}, {"textbox", "searchbox", "combobox", "spinbutton"}, {"checkbox", "switch"}, {"table", "grid"}}

// Lookup finds the one element that has id's name and role, or failing that a
// kindred role, and whatever else id gives: its frame, its section, and each piece of its context.
func Lookup(id Identity, now *tree.Snapshot) (Match, error) {
	named := whole(id.Name)
	candidates := filter(now.Nodes, func(n *tree.Node) bool { return n.Role == id.Role && named(n.Label()) })
	if i := slices.IndexFunc(kin, func(roles []string) bool { return slices.Contains(roles, id.Role) }); len(candidates) == 0 && i >= 0 {
		candidates = filter(now.Nodes, func(n *tree.Node) bool { return n.Is(kin[i]...) && named(n.Label()) })
	}
	var rows []*row
	for len(candidates) > 0 {
		peers := rowsLike(candidates[0], now)
		covered := map[*tree.Node]bool{}
		for _, r := range peers {
			covered[r.node] = true
		}
		rows = append(rows, filter(peers, func(r *row) bool { return named(r.node.Label()) && id.isAround(r.node) })...)
		candidates = filter(candidates, func(n *tree.Node) bool { return !covered[n] })
	}
	found := filter(rows, holding(id.Context, (*row).texts))
	if blank := func(text string) bool { return len(cells.Split([]string{text})) == 0 }; len(found) == 0 && !slices.ContainsFunc(id.Context, blank) {
		found = filter(rows, holding(cells.Split(id.Context), func(r *row) []string { return cells.Split(r.texts()) }))
	}
	switch {
	case len(found) == 0:
		return Match{}, fmt.Errorf("%s %w", id, ErrGone)
	case len(found) > 1 && (!leadsAway(found[0].node) || slices.ContainsFunc(found, func(r *row) bool { return r.node.URL != found[0].node.URL })):
		return Match{}, fmt.Errorf("%s %w", id, ErrAmbiguous)
	}
	return found[0].match(), nil
}

func (id Identity) isAround(n *tree.Node) bool {
	title, inside := strings.CutPrefix(id.Section, "dialog")
	if id.Frame != "" && frameOf(n) != id.Frame || inside && !inDialog(n) {
		return false
	}
	titled := whole(maskCounts(strings.TrimSpace(title)))
	for section := n.Section; title != "" && section != nil; section = section.Section {
		if titled(maskCounts(section.Label())) {
			return true
		}
		if section.Level > 0 && section.Section != nil && section.Section.Level >= section.Level {
			break // what comes before is the heading of another part
		}
	}
	return title == ""
}

func holding(wanted []string, textsOf func(*row) []string) func(*row) bool {
	tests := make([]func(string) bool, len(wanted))
	for i, text := range wanted {
		tests[i] = whole(text)
	}
	return func(r *row) bool {
		texts := textsOf(r)
		return !slices.ContainsFunc(tests, func(test func(string) bool) bool { return !slices.ContainsFunc(texts, test) })
	}
}
