package graph_test

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/graphrun/graphrun/graph"
)

// line compiles nodes that run one after another.
func line[S any](nodes ...graph.NodeFunc[S]) *graph.Graph[S] {
	b, last := graph.New[S](), graph.Start
	for i, run := range nodes {
		name := fmt.Sprint("step", i+1)
		b.AddNode(name, run)
		b.AddEdge(last, name)
		last = name
	}
	b.AddEdge(last, graph.End)
	g, _ := b.Compile()
	return g
}

func ExampleAsk() {
	g := line(func(ctx context.Context, price int) (int, error) {
		discount, err := graph.Ask[int](ctx, "discount", "How much off?")
		return price - discount, err
	})
	ctx, store := context.Background(), new(graph.MemoryStore)

	_, err := g.Run(ctx, 100, graph.WithStore(store, "order-1"))
	interrupt, _ := errors.AsType[*graph.Interrupt](err)
	question := interrupt.Questions[0]
	fmt.Println(string(question.Value))
	fmt.Println(g.Resume(ctx, store, "order-1", graph.WithAnswer(question.ID, 15)))
	// Output:
	// "How much off?"
	// 85 <nil>
}

func ExampleOnce() {
	printerWorks := false
	g := line(func(ctx context.Context, _ string) (string, error) {
		receipt, err := graph.Once(ctx, "charge", func(context.Context) (string, error) {
			fmt.Println("charging")
			return "receipt 7", nil
		})
		if err == nil && !printerWorks {
			err = errors.New("out of paper")
		}
		return receipt, err
	})
	ctx, store := context.Background(), new(graph.MemoryStore)

	_, err := g.Run(ctx, "", graph.WithStore(store, "order-1"))
	fmt.Println(err)
	printerWorks = true
	fmt.Println(g.Resume(ctx, store, "order-1"))
	// Output:
	// charging
	// node "step1": out of paper
	// receipt 7 <nil>
}

func ExampleMap() {
	shout := func(_ context.Context, word string) (string, error) { return strings.ToUpper(word), nil }
	join := func(_ string, words []string) string { return strings.Join(words, "-") }
	fmt.Println(line(graph.Map(2, strings.Fields, shout, join)).Run(context.Background(), "one two three"))
	// Output: ONE-TWO-THREE <nil>
}

func ExampleSubgraph() {
	double := line(func(_ context.Context, n int) (int, error) { return 2 * n, nil })
	stretch := graph.Subgraph(double, func(s string) int { return len(s) }, strings.Repeat)
	fmt.Println(line(stretch).Run(context.Background(), "ab"))
	// Output: abababab <nil>
}

func ExampleFork() {
	add := func(_ context.Context, n int) (int, error) { return n + 1, nil }
	ctx, store, g := context.Background(), new(graph.MemoryStore), line(add, add)
	fmt.Println(g.Run(ctx, 0, graph.WithStore(store, "first")))

	_ = graph.Fork(ctx, store, "first", 1, "what-if")
	fmt.Println(g.Resume(ctx, store, "what-if", graph.WithUpdate(func(n int) int { return 10 * n })))
	// Output:
	// 2 <nil>
	// 11 <nil>
}

func ExampleBuilder_AddDetour() {
	errOffline, online := errors.New("offline"), false
	b := graph.New[string]()
	b.AddNode("fetch", func(context.Context, string) (string, error) {
		if !online {
			return "", errOffline
		}
		return "fetched", nil
	})
	b.AddEdge(graph.Start, "fetch")
	b.AddEdge("fetch", graph.End)
	b.AddDetour("reconnect", func(err error) bool { return errors.Is(err, errOffline) }, func(_ context.Context, s string) (string, error) {
		fmt.Println("reconnecting")
		online = true
		return s, nil
	})
	g, _ := b.Compile()
	fmt.Println(g.Run(context.Background(), ""))
	// Output:
	// reconnecting
	// fetched <nil>
}

func ExampleBuilder_RemoveEdges() {
	b := graph.New[int]()
	b.AddNode("double", func(_ context.Context, n int) (int, error) { return 2 * n, nil })
	b.AddEdge(graph.Start, "double")
	b.AddEdge("double", graph.End)

	b.RemoveEdges("double")
	b.AddConditionalEdges("double", func(n int) string { return fmt.Sprint(n < 10) }, map[string]string{"true": "double", "false": graph.End})
	g, _ := b.Compile()
	fmt.Println(g.Run(context.Background(), 1))
	// Output: 16 <nil>
}
