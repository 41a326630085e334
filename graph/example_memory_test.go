package graph_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/graphrun/graphrun/graph"
)

// Each invoice is sent by one run only. A run that is resumed still holds the keys that it had claimed.
func ExampleClaim() {
	printerWorks := false
	g := line(func(ctx context.Context, invoice string) (string, error) {
		isOurs, err := graph.Claim(ctx, "invoices", invoice, "taken")
		if err != nil || !isOurs {
			return "skipped", err
		}
		if !printerWorks {
			return invoice, errors.New("out of paper")
		}
		return graph.Once(ctx, "send", func(context.Context) (string, error) { return "sent", nil })
	})
	ctx, store := context.Background(), new(graph.MemoryStore)

	_, err := g.Run(ctx, "invoice 7", graph.WithStore(store, "monday"))
	fmt.Println(err)
	printerWorks = true
	fmt.Println(g.Run(ctx, "invoice 7", graph.WithStore(store, "tuesday")))
	fmt.Println(g.Resume(ctx, store, "monday"))
	// Output:
	// node "step1": out of paper
	// skipped <nil>
	// sent <nil>
}

func ExampleRemember() {
	g := line(func(ctx context.Context, price int) (int, error) {
		before, _, err := graph.Recall[int](ctx, "prices", "tea")
		if err != nil {
			return 0, err
		}
		return price - before, graph.Remember(ctx, "prices", "tea", price)
	})
	ctx, store := context.Background(), new(graph.MemoryStore)
	fmt.Println(g.Run(ctx, 10, graph.WithStore(store, "monday")))
	fmt.Println(g.Run(ctx, 12, graph.WithStore(store, "tuesday")))
	// Output:
	// 10 <nil>
	// 2 <nil>
}

// A question that the caller can answer itself does not park the run.
func ExampleInterceptAsk() {
	ctx := graph.InterceptAsk(context.Background(), func(key string, _, answer json.RawMessage) json.RawMessage {
		if key == "colour" {
			return json.RawMessage(`"teal"`)
		}
		return answer
	})
	fmt.Println(graph.Ask[string](ctx, "colour", "Which colour?"))
	// Output: teal <nil>
}
