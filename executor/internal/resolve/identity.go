package resolve

import (
	"fmt"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/tree"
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
	text := fmt.Sprintf("%s %q", id.Role, tree.Cut(id.Name, 80))
	if len(id.Context) > 0 {
		text += fmt.Sprintf(" in %q", tree.Cut(strings.Join(id.Context, " | "), 80))
	}
	return text
}

// Lookup finds the one element that has id's role, name and frame, and whatever
// else id gives: its section, and each piece of its context.
func Lookup(id Identity, now *tree.Snapshot) (Match, error) {
	var found []*row
	if i := slices.IndexFunc(now.Nodes, func(n *tree.Node) bool {
		return n.Role == id.Role && frameOf(n) == id.Frame && badge.ReplaceAllString(n.Label(), "") == badge.ReplaceAllString(id.Name, "")
	}); i >= 0 {
		found = filter(rowsLike(now.Nodes[i], now), func(r *row) bool {
			texts := r.texts()
			return (id.Section == "" || id.Section == r.section || id.Section == sectionOf(r.node)) &&
				(!isContainer(r.node) || r.node.Label() == id.Name) &&
				!slices.ContainsFunc(id.Context, func(text string) bool { return !slices.Contains(texts, text) })
		})
	}
	switch len(found) {
	case 0:
		return Match{}, fmt.Errorf("%s %w", id, ErrGone)
	case 1:
		return found[0].match(), nil
	}
	return Match{}, fmt.Errorf("%s %w", id, ErrAmbiguous)
}
