package graph

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/looplab/fsm"
)

// A Graph is a compiled [Builder]. It never changes, and is safe for
// concurrent runs.
type Graph[S any] struct {
	order       []string // Start, then the nodes as they were added
	nodes       map[string]*node[S]
	exits       map[string]*exit[S]
	detours     []detour[S]
	transitions []fsm.EventDesc
	fingerprint string
}

// Compile checks the graph. The error joins every defect, each naming its node.
// Later changes to the Builder do not reach the returned Graph.
func (b *Builder[S]) Compile() (*Graph[S], error) {
	g := &Graph[S]{order: []string{Start}, nodes: map[string]*node[S]{}, exits: map[string]*exit[S]{}}
	for _, n := range b.nodes {
		g.order = append(g.order, n.name)
		g.nodes[n.name] = new(b.wrapped(*n))
	}
	for _, d := range b.detours {
		g.detours = append(g.detours, detour[S]{b.wrapped(d.node), d.when})
	}
	defects := slices.Clone(b.defects)
	for _, e := range b.exits {
		defects = append(defects, g.addExit(e)...)
	}
	for _, r := range b.rescues {
		if err := g.addRescue(*r); err != nil {
			defects = append(defects, err)
		}
	}
	defects = append(defects, g.checkPaths()...)
	if len(defects) > 0 {
		return nil, fmt.Errorf("invalid graph:\n%w", errors.Join(defects...))
	}
	g.fingerprint = fingerprint(g.transitions)
	return g, nil
}

func (b *Builder[S]) wrapped(n node[S]) node[S] {
	for _, wrap := range slices.Backward(b.middleware) {
		n.run = wrap(n.name, n.run)
	}
	return n
}

// Fingerprint is what a [Checkpoint] of this graph carries. It is the same for two graphs with the same edges.
func (g *Graph[S]) Fingerprint() string { return g.fingerprint }

// fingerprint covers the edges, and so the names of all nodes, but not their order or code.
func fingerprint(transitions []fsm.EventDesc) string {
	edges := make([]string, len(transitions))
	for i, t := range transitions {
		edges[i] = fmt.Sprintf("%q %q %q", t.Src[0], t.Name, t.Dst)
	}
	slices.Sort(edges)
	sum := sha256.Sum256([]byte(strings.Join(edges, "\n")))
	return hex.EncodeToString(sum[:8])
}

func (g *Graph[S]) addRescue(r rescue[S]) error {
	switch from := g.nodes[r.from]; {
	case from == nil:
		return fmt.Errorf("node %q: an error edge leaves it, but it was never added", r.from)
	case from.rescue != nil:
		return fmt.Errorf("node %q: more than one error edge", r.from)
	case r.to != End && g.nodes[r.to] == nil:
		return fmt.Errorf("node %q: its error edge leads to %q, which is not a node", r.from, r.to)
	default:
		from.rescue = &r
	}
	g.transitions = append(g.transitions, fsm.EventDesc{Name: errorLabel, Src: []string{r.from}, Dst: r.to})
	return nil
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
