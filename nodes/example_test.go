package nodes_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

// A node of your own can end a run, here before it has asked a model or touched a browser.
func ExampleNew() {
	b := nodes.New(nodes.Config{})
	b.InsertBefore(nodes.Think, "policy", func(_ context.Context, s nodes.State) (nodes.State, error) {
		if strings.Contains(s.Goal, "payroll") {
			s.Status, s.Reason = planner.Failed, "payroll is off limits"
		}
		return s, nil
	})
	g, err := b.Compile()
	if err != nil {
		log.Fatal(err)
	}
	final, err := g.Run(context.Background(), nodes.State{Goal: "Export the payroll"})
	fmt.Println(final.Status, final.Reason, err)
	// Output: failed payroll is off limits <nil>
}
