package executor

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/resolve"
	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/internal/words"
)

// A pager is the way from one page of a list to the next. Its zero value is none.
type pager struct {
	scrolls bool
	finds   bool           // it takes whatever reads as a way on
	named   resolve.Target // the control, if it has one name on every page
	first   int            // the number on the control that leads to the second page, if the pages are numbered
}

// The words that "next" takes beside a target.
const (
	byScrolling = "scroll"
	byFinding   = "auto"
)

func (c *callRun) pagerOf(next target) (pager, error) {
	named := next.Target
	switch {
	case !next.given():
		return pager{}, nil
	case named == resolve.Target{Role: byScrolling}:
		return pager{scrolls: true}, nil
	case named == resolve.Target{Role: byFinding}:
		return pager{finds: true}, nil
	case next.identity != nil:
		named = resolve.Target{Role: next.identity.Role, Name: next.identity.Name}
	case named.Ref != "":
		// Only its name counts, since the numbers around a pager change with every filter.
		meant := c.meantBy(named.Ref)
		if meant == nil {
			return pager{}, unknownRef(named.Ref)
		}
		named = resolve.Target{Role: meant.Role, Name: meant.Label()}
	}
	number, _ := strconv.Atoi(strings.TrimSpace(numberedPage.ReplaceAllString(named.Name, "$1")))
	return pager{named: named, first: number}, nil
}

func (p pager) String() string {
	switch {
	case p.scrolls:
		return byScrolling
	case p.finds:
		return byFinding
	}
	return p.named.String()
}

var (
	numberedPage = regexp.MustCompile(`(?i)^(?:(?:go to )?page )?(\d+)$`)
	digits       = regexp.MustCompile(`\d+`)
	addedCount   = regexp.MustCompile(`\s*[(（][^()]*\d[^()]*[)）]$`)
	nextPage     = regexp.MustCompile(`(?i)^\W*((go to )?next( page)?|(load|show) more|older|weiter|nächste( seite)?|далее|следующая( страница)?|вперёд|下一页|加载更多)\W*$|^[›»>]$`)
	previousPage = regexp.MustCompile(`(?i)^\W*(go to )?(previous|first) page\W*$`)
	saysPage     = regexp.MustCompile(`(?i)page|more|seite|страница|页|更多`)
	pageNumber   = regexp.MustCompile(`(?i)[?&/]page[=/](\d+)`)
)

// withoutCount takes a count in brackets off a name such as "Load more (6 left)".
func withoutCount(name string) string { return addedCount.ReplaceAllString(name, "") }

// control returns what leads on after so many pages, or nil on the last one. Where the named control is
// missing, any other way on is taken, so that a wrong name cannot make a list look shorter than it is.
func (p pager) control(now *tree.Snapshot, turns int) (*tree.Node, error) {
	found := p.withName(now, turns)
	if usable := slices.DeleteFunc(slices.Clone(found), isSpent); len(usable) > 0 {
		return oneOf(usable)
	}
	others := waysOn(now)
	if second := secondPage(now); turns == 1 && len(found)+len(others) == 0 && second != nil {
		return nil, fmt.Errorf(`%s may lead to more of it: give that as "next"`, resolve.Identify(second))
	}
	if len(found) > 0 || len(others) == 0 {
		return nil, nil
	}
	// A button that only says "Next" may be a form's.
	sure := slices.DeleteFunc(slices.Clone(others), func(n *tree.Node) bool {
		return n.Role != "link" && !saysPage.MatchString(n.Label()) && n.Closest(func(a *tree.Node) bool { return a.Is("navigation", "list") }) == nil
	})
	if len(sure) == 0 {
		return nil, fmt.Errorf(`%s may lead to more of it: give that as "next"`, resolve.Identify(others[0]))
	}
	return oneOf(sure)
}

// withName returns the controls with the pager's name. A count in it, as in "Show 20 more", may differ.
func (p pager) withName(now *tree.Snapshot, turns int) []*tree.Node {
	if p.named.Role == "" {
		return nil
	}
	form := func(name string) string { return words.Fold(digits.ReplaceAllString(withoutCount(name), "0")) }
	number := strconv.Itoa(p.first + turns - 1)
	found := slices.DeleteFunc(slices.Clone(now.Nodes), func(n *tree.Node) bool {
		isControl := n.Role == p.named.Role || n.Actionable() && !n.IsField()
		return n.Ref == "" || !isControl || form(n.Label()) != form(p.named.Name) || p.first > 0 && digits.FindString(n.Label()) != number
	})
	if p.first > 0 { // a row may have a link with the same number
		return slices.DeleteFunc(found, func(n *tree.Node) bool { return !standsAmongNumbers(n) })
	}
	if own := slices.DeleteFunc(slices.Clone(found), func(n *tree.Node) bool { return n.Role != p.named.Role }); len(own) > 0 {
		return own
	}
	return found
}

func standsAmongNumbers(n *tree.Node) bool {
	before, _ := strconv.Atoi(digits.FindString(n.Label()))
	near := n.Snapshot.Nodes[max(0, n.Index-4):n.Index]
	inTable := n.Closest(func(a *tree.Node) bool { return a.Role == "row" && len(a.Children) > 1 && a.Size > 60 }) != nil
	return !inTable && slices.ContainsFunc(near, func(other *tree.Node) bool {
		return other.Size < 40 && slices.Contains(digits.FindAllString(other.Name, -1), strconv.Itoa(before-1))
	})
}

func isSpent(n *tree.Node) bool {
	return n.Closest(func(a *tree.Node) bool { return a.Has("disabled") }) != nil || !n.Actionable()
}

// oneOf allows a pager above the list and one below it. More controls than that belong to the items.
func oneOf(controls []*tree.Node) (*tree.Node, error) {
	last := controls[len(controls)-1]
	leadsElsewhere := func(n *tree.Node) bool { return n.URL == "" || n.URL != last.URL }
	if len(controls) > 2 && slices.ContainsFunc(controls, leadsElsewhere) {
		return nil, fmt.Errorf("%d controls are like %s, so none can be taken for the pager", len(controls), resolve.Identify(last))
	}
	return last, nil
}

// waysOn returns the links to the page after this one, or failing those, the controls that say "next".
func waysOn(s *tree.Snapshot) []*tree.Node {
	var worded, numbered []*tree.Node
	for _, n := range s.Nodes {
		switch {
		case !n.Is("link", "button") || n.Ref == "" || isSpent(n):
		case pageOf(n.URL) == pageOf(s.URL)+1 && n.Size < 24:
			numbered = append(numbered, n)
		case nextPage.MatchString(withoutCount(n.Label())) && pageOf(n.URL) <= pageOf(s.URL)+1:
			worded = append(worded, n)
		}
	}
	if len(numbered) > 0 {
		return numbered
	}
	return worded
}

// secondPage returns the button "2" of a list of numbered pages, or nil. Such buttons have no address to go by.
func secondPage(s *tree.Snapshot) *tree.Node {
	for _, n := range s.Nodes {
		if n.Role != "button" || n.Label() != "2" || isSpent(n) {
			continue
		}
		inList := n.Closest(func(a *tree.Node) bool { return a.Is("navigation", "list") }) != nil
		if inList && standsAmongNumbers(n) {
			return n
		}
	}
	return nil
}

func hasNextPage(s *tree.Snapshot) bool { return len(waysOn(s)) > 0 || secondPage(s) != nil }

func hasPreviousPage(s *tree.Snapshot) bool {
	return slices.ContainsFunc(s.Nodes, func(n *tree.Node) bool { return !isSpent(n) && previousPage.MatchString(n.Label()) })
}

func pageOf(address string) int {
	number := 1
	if m := pageNumber.FindStringSubmatch(address); m != nil {
		number, _ = strconv.Atoi(m[1])
	}
	return number
}
