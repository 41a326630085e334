package graph

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/looplab/fsm"
)

// A Graph is a compiled [Builder]. It never changes, and is safe for
// concurrent runs.
type Graph[S any] struct {
	order       []string // Start, then the nodes as they were added
	nodes       map[string]*node[S]
	exits       map[string]*exit[S]
	transitions []fsm.EventDesc
}

// Compile checks the graph. The error joins every defect, each naming its node.
// Later changes to the Builder do not reach the returned Graph.
func (b *Builder[S]) Compile() (*Graph[S], error) {
	g := &Graph[S]{order: []string{Start}, nodes: map[string]*node[S]{}, exits: map[string]*exit[S]{}}
	for _, n := range b.nodes {
		g.order = append(g.order, n.name)
		g.nodes[n.name] = n
	}
	defects := slices.Clone(b.defects)
	for _, e := range b.exits {
		defects = append(defects, g.addExit(e)...)
	}
	defects = append(defects, g.checkPaths()...)
	if len(defects) > 0 {
		return nil, fmt.Errorf("invalid graph:\n%w", errors.Join(defects...))
	}
	return g, nil
}

func (g *Graph[S]) addExit(e *exit[S]) (defects []error) {
	if e.from != Start && g.nodes[e.from] == nil {
		return []error{fmt.Errorf("node %q: an edge leaves it, but it was never added", e.from)}
	}
	if g.exits[e.from] != nil {
		return []error{fmt.Errorf("node %q: more than one way out; use a single AddConditionalEdges", e.from)}
	}
	g.exits[e.from] = &exit[S]{from: e.from, route: e.route, targets: maps.Clone(e.targets)}
	for _, label := range e.labels() {
		to := e.targets[label]
		if to != End && g.nodes[to] == nil {
			defects = append(defects, fmt.Errorf("node %q: its edge leads to %q, which is not a node", e.from, to))
		}
		g.transitions = append(g.transitions, fsm.EventDesc{Name: label, Src: []string{e.from}, Dst: to})
	}
	return defects
}

// checkPaths finds the nodes that no run can reach, and those that none can leave.
func (g *Graph[S]) checkPaths() (defects []error) {
	next, previous := map[string][]string{}, map[string][]string{}
	for _, t := range g.transitions {
		from := t.Src[0]
		next[from] = append(next[from], t.Dst)
		previous[t.Dst] = append(previous[t.Dst], from)
	}
	reached, ending := reachable(Start, next), reachable(End, previous)
	for _, name := range g.order {
		switch {
		case g.exits[name] == nil:
			defects = append(defects, fmt.Errorf("node %q: no edge leaves it", name))
		case !ending[name] && name != Start:
			defects = append(defects, fmt.Errorf("node %q: no path leads from it to End", name))
		}
		if !reached[name] {
			defects = append(defects, fmt.Errorf("node %q: no path leads to it from Start", name))
		}
	}
	return defects
}

func reachable(from string, edges map[string][]string) map[string]bool {
	seen := map[string]bool{from: true}
	for queue := []string{from}; len(queue) > 0; queue = queue[1:] {
		for _, to := range edges[queue[0]] {
			if !seen[to] {
				seen[to] = true
				queue = append(queue, to)
			}
		}
	}
	return seen
}
