package resolve

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/internal/cells"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/internal/words"
)

// ErrAbsent means that nothing has the role and name, at least not yet.
var ErrAbsent = errors.New("is not on the page")

// Named finds the one element that a target names. The role "text" stands for whatever shows
// those words, and "label" for the control that they label.
func Named(t Target, now *tree.Snapshot) (Match, error) {
	var named []*tree.Node
	switch t.Role {
	case "text":
		named = showing(t.Name, now)
	case "label":
		named = labelled(t.Name, now)
	default:
		named = withRole(t, now)
	}
	named = filter(named, func(n *tree.Node) bool { return n.Ref != "" })
	found := onTop(standingIn(t.In, t.Exact, named), now)
	switch {
	case len(found) == 0 && len(named) > 0:
		return Match{}, fmt.Errorf("%s %w; there is %s", t, ErrAbsent, listOf(named))
	case len(found) == 0:
		return Match{}, fmt.Errorf("%s %w%s", t, ErrAbsent, suggestions(t, now))
	case len(found) > 1 && (!leadsAway(found[0]) || slices.ContainsFunc(found, func(n *tree.Node) bool { return n.URL != found[0].URL })):
		return Match{}, fmt.Errorf("%s %w: there are %d, so use a ref of %s", t, ErrAmbiguous, len(found), listOf(found))
	}
	return Again(found[0], now, Watch{})
}

// firstFitting returns the nodes that pass the first test which any of them passes.
func firstFitting(nodes []*tree.Node, tests ...func(*tree.Node) bool) []*tree.Node {
	for _, test := range tests {
		if found := filter(nodes, test); len(found) > 0 {
			return found
		}
	}
	return nil
}

// reads reports whether a text is the wanted one in any case and spacing. A history line cuts a long text with "…".
func reads(text, want string) bool {
	start, isCut := strings.CutSuffix(want, "…")
	dotted := func(s string) string { return strings.ReplaceAll(bareLabel(s), "…", "...") }
	return dotted(text) == dotted(want) || isCut && strings.HasPrefix(words.Fold(text), words.Fold(start))
}

// accessKey is the shortcut at the end of a name, as in "Edit [e]".
var accessKey = regexp.MustCompile(`\s\[\pL\]$`)

func withRole(t Target, now *tree.Snapshot) []*tree.Node {
	ofRole := filter(now.Nodes, func(n *tree.Node) bool {
		return n.Role == t.Role || t.Role == "textbox" && n.Role == "searchbox" || t.Role == "table" && n.IsTable() || t.Role == "cell" && n.Role == "gridcell"
	})
	// A suggestion adds to the words that were typed: "Lisbon, Portugal".
	opens := regexp.MustCompile(`(?i)^` + regexp.QuoteMeta(t.Name) + `\s*[,(（，·–—-]`)
	return firstFitting(ofRole,
		func(n *tree.Node) bool { return t.Unnamed && t.In == "" && n.Label() == "" },
		func(n *tree.Node) bool { return t.Name == "" || n.Label() == t.Name },
		func(n *tree.Node) bool {
			return reads(n.Label(), t.Name) || reads(badge.ReplaceAllString(n.Label(), ""), t.Name) || reads(accessKey.ReplaceAllString(n.Label(), ""), t.Name)
		},
		func(n *tree.Node) bool { return reads(n.Beside, t.Name) || reads(n.Hint, t.Name) },
		func(n *tree.Node) bool { return t.Role == "option" && opens.MatchString(n.Label()) },
		// The view names a row, a card or a dialog by one of its texts.
		func(n *tree.Node) bool {
			return n.Name == "" && (n.Actionable() || n.IsRow() || n.IsDialog()) && hasText(n, t.Name, reads)
		},
	)
}

func hasText(n *tree.Node, want string, fits func(text, want string) bool) bool {
	for _, text := range n.Texts() {
		if fits(text, want) {
			return true
		}
	}
	return false
}

// showing returns the innermost elements that show these words and no others.
func showing(want string, now *tree.Snapshot) []*tree.Node {
	found := filter(now.Nodes, func(n *tree.Node) bool {
		return n.Role == "combobox" && (reads(n.Value, want) || n.Value == "" && n.Hint == "" && reads(n.Name, want)) ||
			n.Role != "text" && !n.IsField() && !n.Guessed && n.Size < 4*len(want)+80 && reads(n.Text(), want)
	})
	if slices.ContainsFunc(found, (*tree.Node).Actionable) { // a label is not what it labels
		found = filter(found, func(n *tree.Node) bool { return n.Closest((*tree.Node).Actionable) != nil || !labelsField(n, now) })
	}
	found = filter(found, func(n *tree.Node) bool {
		return !slices.ContainsFunc(found, func(other *tree.Node) bool { return other != n && n.Holds(other) })
	})
	return firstFitting(found, func(n *tree.Node) bool { return n.Text() == want }, func(*tree.Node) bool { return true })
}

func labelsField(n *tree.Node, now *tree.Snapshot) bool {
	return slices.ContainsFunc(now.Nodes, func(field *tree.Node) bool { return field.IsField() && reads(field.Name, n.Text()) })
}

// labelled returns the controls that have these words as their label.
func labelled(want string, now *tree.Snapshot) []*tree.Node {
	takesValue := func(n *tree.Node) bool {
		return n.IsField() || n.Is("checkbox", "radio", "switch", "listbox", "radiogroup") || n.Has("upload")
	}
	found := firstFitting(now.Nodes,
		func(n *tree.Node) bool { return takesValue(n) && (reads(n.Name, want) || reads(n.Beside, want)) },
		func(n *tree.Node) bool { return n.Actionable() && reads(n.Beside, want) },
		func(n *tree.Node) bool { return n.Is("group", "button") && reads(n.Name, want) },
	)
	if len(found) > 0 {
		return found
	}
	const furthest = 8 // nodes from a label to its control
	for _, label := range filter(now.Nodes, func(n *tree.Node) bool { return n.Role == "text" && reads(n.Name, want) }) {
		after := now.Nodes[label.End:min(label.End+furthest, len(now.Nodes))]
		next := slices.IndexFunc(after, func(n *tree.Node) bool { return n.Actionable() || takesValue(n) || n.Role == "text" })
		if next >= 0 && after[next].Role != "text" {
			found = append(found, after[next])
		}
	}
	return found
}

// standingIn returns the nodes whose row or card has these words, or else their heading or dialog.
func standingIn(in string, exact bool, nodes []*tree.Node) []*tree.Node {
	if in == "" {
		return nodes
	}
	rows := rowsOf(nodes)
	pieces := strings.Split(in, " | ")
	phrase := template.Compile(template.Literal(strings.ReplaceAll(in, " | ", " ")))
	hasAll := func(n *tree.Node, has func(text, piece string) bool) bool {
		return !slices.ContainsFunc(pieces, func(piece string) bool {
			return !slices.ContainsFunc(rows[n].texts(), func(text string) bool { return has(text, piece) })
		})
	}
	fits := reads
	if exact {
		fits = isText
	}
	// An element's peers may be the other cells of its row, and then it has no row of its own.
	isInTableRow := func(n *tree.Node) bool {
		row := rowAround(n)
		if row == nil || slices.ContainsFunc(pieces, func(piece string) bool { return !hasText(row, piece, fits) }) {
			return false
		}
		return !slices.ContainsFunc(row.Subtree(), (*tree.Node).IsTable) // or it is the page's layout
	}
	if exact {
		return firstFitting(nodes,
			func(n *tree.Node) bool { return hasAll(n, isText) },
			isInTableRow,
			func(n *tree.Node) bool {
				dialog := n.Closest((*tree.Node).IsDialog)
				return dialog != nil && len(rows[n].cells) == 0 && phrase.In(dialog.Name+" "+dialog.Text()) ||
					slices.ContainsFunc(headingsOver(n), func(heading *tree.Node) bool { return isText(heading.Label(), in) })
			},
		)
	}
	return firstFitting(nodes,
		isInTableRow,
		func(n *tree.Node) bool { return hasAll(n, reads) },
		func(n *tree.Node) bool { return phrase.In(strings.Join(rows[n].texts(), " ")) },
		func(n *tree.Node) bool {
			return hasAll(n, func(text, piece string) bool { return template.Compile(template.Literal(piece)).In(text) })
		},
		func(n *tree.Node) bool {
			around := n.Parent.Closest(func(a *tree.Node) bool { return a.IsDialog() || a.IsRow() })
			return around != nil && (around.IsDialog() || len(rows[n].cells) == 0) && phrase.In(around.Name+" "+around.Text()) ||
				slices.ContainsFunc(headingsOver(n), func(heading *tree.Node) bool { return phrase.In(heading.Label()) })
		},
	)
}

// isText reports whether a text, or one of the parts that a row's cell is made of, is the wanted one.
func isText(text, want string) bool {
	parts, wanted := cells.Split(text), cells.Split(want)
	for i := range len(parts) - len(wanted) + 1 {
		if len(wanted) > 0 && slices.EqualFunc(parts[i:i+len(wanted)], wanted, func(a, b string) bool { return bareLabel(a) == bareLabel(b) }) {
			return true
		}
	}
	return false
}

// onTop prefers what is in a modal or a dialog to what lies behind it.
func onTop(nodes []*tree.Node, now *tree.Snapshot) []*tree.Node {
	dialog := now.Dialog()
	return firstFitting(nodes,
		func(n *tree.Node) bool {
			return n.Closest(func(a *tree.Node) bool { return a.Layer || a == dialog }) != nil
		},
		func(*tree.Node) bool { return true },
	)
}

const mostListed = 5

// listOf names elements, each with its ref.
func listOf(nodes []*tree.Node) string {
	var names []string
	for _, n := range nodes[:min(len(nodes), mostListed)] {
		names = append(names, fmt.Sprintf("%s (%s)", Identify(n), n.Ref))
	}
	return strings.Join(names, ", ")
}

// suggestions names the controls whose names are most like the target's.
func suggestions(t Target, now *tree.Snapshot) string {
	want := words.Fold(t.Name)
	distances := map[*tree.Node]int{}
	near := filter(now.Nodes, func(n *tree.Node) bool {
		if !n.Actionable() || want == "" {
			return false
		}
		name := words.Fold(words.Cut(n.Label(), 80))
		distances[n] = levenshtein.ComputeDistance(name, want)
		isLike := name != "" && (strings.Contains(name, want) || strings.Contains(want, name) || 2*distances[n] <= len(want))
		if !isLike {
			distances[n] += len(want)
		}
		return isLike || n.Role == t.Role
	})
	if len(near) == 0 {
		return ""
	}
	slices.SortStableFunc(near, func(a, b *tree.Node) int { return distances[a] - distances[b] })
	return "; the nearest: " + listOf(near[:min(len(near), 3)])
}
