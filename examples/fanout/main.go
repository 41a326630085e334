// Fanout asks three suppliers side by side, two at a time, and joins their prices in order:
//
//	go run ./examples/fanout
package main

import (
	"context"
	"fmt"
	"log"

	"github.com/graphrun/graphrun/graph"
)

type tender struct {
	Suppliers []string
	Prices    []int
}

func quote(ctx context.Context, supplier string) (int, error) {
	graph.Emit(ctx, "asking "+supplier)
	return 10 * len(supplier), nil
}

func main() {
	b := graph.New[tender]()
	b.AddNode("quotes", graph.Map(2, func(t tender) []string { return t.Suppliers }, quote, func(t tender, prices []int) tender {
		t.Prices = prices
		return t
	}))
	b.AddEdge(graph.Start, "quotes")
	b.AddEdge("quotes", graph.End)
	g, err := b.Compile()
	if err != nil {
		log.Fatal(err)
	}
	for event, err := range g.Stream(context.Background(), tender{Suppliers: []string{"north", "far east", "sud"}}) {
		switch {
		case err != nil:
			log.Fatal(err)
		case event.Kind == graph.Custom:
			fmt.Println(event.Value)
		case event.Kind == graph.RunFinished:
			fmt.Println("prices:", event.State.Prices)
		}
	}
}
