package tree

import (
	"encoding/json"
	"fmt"
	"strings"
	"time"
)

// maxDepth is deeper than a browser nests what it parses; it bounds recursion.
const maxDepth = 600

// Parse reads a JSON array of nodes in document order, each with its depth from 0.
func Parse(url, title string, data []byte) (*Snapshot, error) {
	var nodes []Node
	if err := json.Unmarshal(data, &nodes); err != nil {
		return nil, fmt.Errorf("read the snapshot: %w", err)
	}
	return Build(url, title, nodes)
}

// Build links nodes, given as to [Parse], into a snapshot.
func Build(url, title string, nodes []Node) (*Snapshot, error) {
	s := &Snapshot{URL: url, Title: title, Taken: time.Now(), Nodes: make([]*Node, 1, len(nodes)+1), byRef: make(map[string]*Node, len(nodes))}
	s.Nodes[0] = &Node{Depth: -1, Role: "root", Snapshot: s}
	for i := range nodes {
		n, parent := &nodes[i], s.Nodes[i]
		if n.Depth < 0 || n.Depth > parent.Depth+1 || n.Depth > maxDepth {
			return nil, fmt.Errorf("read the snapshot: node %d cannot be at depth %d", i, n.Depth)
		}
		for parent.Depth >= n.Depth {
			parent = parent.Parent
		}
		n.Snapshot, n.Parent, n.Index = s, parent, i+1
		parent.Children = append(parent.Children, n)
		s.Nodes = append(s.Nodes, n)
		if n.Ref != "" {
			s.byRef[n.Ref] = n
		}
	}
	measure(s.Root())
	assignSections(s.Root(), nil)
	return s, nil
}

func measure(n *Node) {
	n.End = n.Index + 1
	var chosen []string
	for _, child := range n.Children {
		measure(child)
		n.End = child.End
		n.Size += child.Size
	}
	if n.Role == "combobox" && n.Value == "" {
		for _, option := range n.Subtree() {
			if option.Has("selected") {
				chosen = append(chosen, option.Name)
			}
		}
		n.Value = strings.Join(chosen, ", ")
	}
	n.childrenSpeak = n.Size > 0
	if n.Size == 0 || n.IsField() {
		n.Size = len(n.Name) + len(n.Value)
	}
}

// assignSections gives each node the last heading before it among its own and
// its ancestors' siblings, or else the named container around it.
func assignSections(n, section *Node) {
	n.Section = section
	if n.Name != "" && (n.IsDialog() || n.IsTable() || n.Is("region", "group", "form", "tabpanel", "list", "navigation")) {
		section = n
	}
	outer := section
	for i, child := range n.Children {
		isBand := child.IsBand()
		if isBand {
			section = outer
		}
		assignSections(child, section)
		if child.Role == "heading" || isBand {
			section = child
		} else if i == 0 && len(n.Children) > 1 {
			// A title bar heads what follows it; the first of a row of cards does not.
			if h, next := titleOf(child), titleOf(n.Children[1]); h != nil && (next == nil || next.Level != h.Level) {
				section = h
			}
		}
	}
}

// titleOf returns the heading at the top of a plain wrapper, or nil.
func titleOf(n *Node) *Node {
	if !n.Is("generic", "banner", "sectionheader") {
		return nil
	}
	for _, d := range n.Subtree()[:min(n.End-n.Index, 8)] {
		if d.Role == "heading" {
			return d
		}
	}
	return nil
}
