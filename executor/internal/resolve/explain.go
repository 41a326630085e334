package resolve

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/internal/words"
)

// explain says what was looked for, and for a written target also what the page has in its place.
func (s *search) explain(err error) error {
	var sought fmt.Stringer = s.Target
	switch {
	case s.source&ref != 0:
		sought = identityOf(s.own)
	case s.source == recipe:
		sought = s.Identity
	}
	hint := ""
	switch {
	case s.verdicts[s.candidates[0]].why != "":
		hint = ": " + s.verdicts[s.candidates[0]].why
	case s.source&written == 0:
	case errors.Is(err, ErrAmbiguous):
		hint = fmt.Sprintf(": there are %d, so use a ref of %s", len(s.candidates), listOf(s.candidates))
		if ways := waysToNameTables(filter(s.candidates, (*tree.Node).IsTable)); ways != "" {
			hint = fmt.Sprintf(": there are %d, so %s", len(s.candidates), ways)
		}
	case len(s.candidates) < len(s.now.Nodes):
		hint = "; there is " + listOf(s.candidates)
	default:
		hint = suggestions(s.Target, s.now)
	}
	return fmt.Errorf("%s %w%s", sought, err, hint)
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
