package resolve

import (
	"fmt"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/age"
	"github.com/graphrun/graphrun/executor/internal/layout"
	"github.com/graphrun/graphrun/executor/internal/numeral"
	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/internal/words"
)

// An Identity describes an element with no ref, so that it outlives the browser. The executor's public type explains its fields.
type Identity struct {
	Role    string   `json:"role"`
	Name    string   `json:"name"`
	Frame   string   `json:"frame,omitempty"`
	Section string   `json:"section,omitempty"`
	Context []string `json:"context,omitempty"`
	Columns []string `json:"columns,omitempty"`
	Column  string   `json:"column,omitempty"`
	Beside  string   `json:"beside,omitempty"`
	Option  string   `json:"option,omitempty"`
	Place   string   `json:"place,omitempty"`
	Opened  bool     `json:"opened,omitempty"`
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
	if id.Place != "" {
		text += " (" + id.Place + ")"
	}
	if id.Option != "" {
		text += fmt.Sprintf(" with the option %q", words.Cut(id.Option, 80))
	}
	if id.Column != "" && slices.Contains([]string{"table", "grid", "treegrid"}, id.Role) {
		text += fmt.Sprintf(" with the column %q", words.Cut(id.Column, 80))
	}
	if id.Beside != "" {
		text += fmt.Sprintf(" beside %q", words.Cut(id.Beside, 80))
	}
	if len(id.Context) > 0 {
		text += fmt.Sprintf(" in %q", words.Cut(strings.Join(id.Context, " | "), 80))
	}
	return text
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
