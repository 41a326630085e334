package sqlstore_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/graph/sqlstore"
)

func ExampleOpen() {
	dir, _ := os.MkdirTemp("", "runs")
	defer os.RemoveAll(dir)
	ctx := context.Background()
	store, err := sqlstore.Open(ctx, filepath.Join(dir, "runs.db")) // or postgres://user@host/database
	if err != nil {
		panic(err)
	}
	defer store.Close()

	b := graph.New[int]()
	b.AddNode("double", func(_ context.Context, n int) (int, error) { return 2 * n, nil })
	b.AddEdge(graph.Start, "double")
	b.AddEdge("double", graph.End)
	g, _ := b.Compile()
	fmt.Println(g.Run(ctx, 21, graph.WithStore(store, "first")))
	fmt.Println(store.Runs(ctx))
	// Output:
	// 42 <nil>
	// [first] <nil>
}
