package graph_test

import (
	"context"
	"errors"
	"fmt"

	"github.com/graphrun/graphrun/graph"
)

// A node's second try gets the child of its first.
func ExampleChildOf() {
	var ids []string
	b := graph.New[int]()
	b.AddNode("flaky", func(ctx context.Context, n int) (int, error) {
		child, err := graph.ChildOf(ctx)
		if ids = append(ids, child.ID); len(ids) == 1 {
			return n, errors.New("try again")
		}
		return n, err
	}, graph.WithRetry(graph.Retry{Tries: 2}))
	b.AddEdge(graph.Start, "flaky")
	b.AddEdge("flaky", graph.End)
	g, _ := b.Compile()

	_, err := g.Run(context.Background(), 0)
	fmt.Println(ids[0] == ids[1], err)
	// Output: true <nil>
}
