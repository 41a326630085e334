// Customnode adds a node that writes an audit line after each task:
//
//	OPENAI_API_KEY=… go run ./examples/customnode "Read the headline" https://example.org
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner/provider"
)

func audit(_ context.Context, s nodes.State) (nodes.State, error) {
	task := s.Ledger[len(s.Ledger)-1]
	fmt.Printf("audit: %s %q\n", task.Type, task.Description)
	return s, nil
}

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: customnode GOAL URL")
	}
	model, err := provider.New(provider.Config{Name: os.Getenv("GRAPHRUN_MODEL"), Getenv: os.Getenv})
	if err != nil {
		log.Fatal(err)
	}
	config := agent.Config{Extend: func(b *graph.Builder[nodes.State]) { b.InsertAfter(nodes.Report, "audit", audit) }}
	config.Planner.Model = model

	result, err := agent.Run(context.Background(), config, agent.Goal{Text: os.Args[1], URL: os.Args[2]})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Status, result.Answer)
}
