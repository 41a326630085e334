// Workflow has the agent as one node of a graph with a state of its own:
//
//	OPENAI_API_KEY=… go run ./examples/workflow https://shop.example.org 17
//
// It cancels an order on the site, asks you before the press, and then writes to the customer.
package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
	"github.com/graphrun/graphrun/planner/provider"
)

type ticket struct{ Shop, Order, Outcome, Letter string }

func newGraph(config agent.Config) (*graph.Graph[ticket], error) {
	goal := func(t ticket) agent.Goal {
		return agent.Goal{Text: "Cancel order {{order}}", URL: t.Shop, Vars: map[string]string{"order": t.Order}}
	}
	join := func(t ticket, result agent.Result) (ticket, error) {
		if result.Status != planner.Passed {
			return t, errors.New(result.Reason)
		}
		t.Outcome = result.Answer
		return t, nil
	}
	b := graph.New[ticket]()
	b.AddNode("cancel", agent.Node(config, goal, join))
	b.AddNode("write", writeLetter)
	b.AddEdge(graph.Start, "cancel")
	b.AddEdge("cancel", "write")
	b.AddEdge("write", graph.End)
	return b.Compile()
}

func writeLetter(_ context.Context, t ticket) (ticket, error) {
	t.Letter = "Dear customer: " + t.Outcome
	return t, nil
}

func handle(ctx context.Context, g *graph.Graph[ticket], t ticket, ask func(nodes.Question) nodes.Reply) (ticket, error) {
	store := new(graph.MemoryStore) // or sqlstore's, to outlive the process
	t, err := g.Run(ctx, t, graph.WithStore(store, "ticket-1"))
	for {
		parked, ok := errors.AsType[*graph.Interrupt](err)
		if !ok {
			return t, err
		}
		var question nodes.Question
		if err := json.Unmarshal(parked.Questions[0].Value, &question); err != nil {
			return t, err
		}
		t, err = g.Resume(ctx, store, "ticket-1", graph.WithAnswer(parked.Questions[0].ID, ask(question)))
	}
}

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: workflow URL ORDER")
	}
	model, err := provider.New(provider.Config{Name: os.Getenv("GRAPHRUN_MODEL"), Getenv: os.Getenv})
	if err != nil {
		log.Fatal(err)
	}
	g, err := newGraph(agent.Config{Planner: planner.Config{Model: model}})
	if err != nil {
		log.Fatal(err)
	}
	input := bufio.NewScanner(os.Stdin)
	done, err := handle(context.Background(), g, ticket{Shop: os.Args[1], Order: os.Args[2]}, func(q nodes.Question) nodes.Reply {
		fmt.Println(q)
		if !input.Scan() {
			log.Fatal("there is no answer")
		}
		if q.Kind == nodes.Tell {
			return nodes.Reply{Text: input.Text()}
		}
		return nodes.Reply{Yes: input.Text() == "yes"}
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(done.Letter)
}
