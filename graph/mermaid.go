package graph

import (
	"fmt"
	"strings"
)

// Mermaid draws the graph as a Mermaid flowchart. Conditional edges are dotted.
func (g *Graph[S]) Mermaid() string {
	var out strings.Builder
	out.WriteString("flowchart TD\n    start([Start])\n")
	// Names go in labels alone: Mermaid reserves words such as "end".
	ids := map[string]string{Start: "start", End: "finish"}
	escape := strings.NewReplacer(`"`, "#quot;", "\n", " ").Replace
	for i, name := range g.order[1:] {
		ids[name] = fmt.Sprintf("n%d", i+1)
		fmt.Fprintf(&out, "    %s[\"%s\"]\n", ids[name], escape(name))
	}
	out.WriteString("    finish([End])\n")
	for _, from := range g.order {
		exit := g.exits[from]
		for _, label := range exit.labels() {
			arrow := "-->"
			if label != "" {
				arrow = `-.->|"` + escape(label) + `"|`
			}
			fmt.Fprintf(&out, "    %s %s %s\n", ids[from], arrow, ids[exit.targets[label]])
		}
		if n := g.nodes[from]; n != nil && n.rescue != nil {
			fmt.Fprintf(&out, "    %s -.->|error| %s\n", ids[from], ids[n.rescue.to])
		}
	}
	for i, d := range g.detours {
		fmt.Fprintf(&out, "    any%d([any node]) <-.->|error| d%[1]d[\"%s\"]\n", i+1, escape(d.name))
	}
	return out.String()
}
