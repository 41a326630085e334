// Replay runs a recipe with a node of its own, which prints each call that was made. It needs no model:
//
//	go run ./examples/replay stock.yaml https://example.org
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner/recipe"
)

// audit runs after Report, so the last entry of the ledger is the task that has just ended.
func audit(_ context.Context, s nodes.State) (nodes.State, error) {
	for _, call := range s.Ledger[len(s.Ledger)-1].Calls {
		fmt.Println("audit:", call.Tool)
	}
	return s, nil
}

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: replay RECIPE URL")
	}
	text, err := os.ReadFile(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	steps, err := recipe.Parse(text)
	if err != nil {
		log.Fatal(err)
	}

	config := agent.Config{Extend: func(b *graph.Builder[nodes.State]) { b.InsertAfter(nodes.Report, "audit", audit) }}
	result, err := agent.Run(context.Background(), config, agent.Goal{Recipe: steps, URL: os.Args[2]})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Status, result.Answer)
}
