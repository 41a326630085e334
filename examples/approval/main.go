// Approval is a graph with no model that parks for a yes, and goes on in another process:
//
//	go run ./examples/approval refunds.db       # asks, and exits
//	go run ./examples/approval refunds.db yes   # pays, once
package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/graph/sqlstore"
)

type refund struct {
	Amount   int
	Approved bool
	Receipt  string
}

func review(ctx context.Context, r refund) (_ refund, err error) {
	r.Approved, err = graph.Ask[bool](ctx, "approve", fmt.Sprintf("Refund $%d?", r.Amount))
	return r, err
}

func pay(ctx context.Context, r refund) (_ refund, err error) {
	r.Receipt, err = graph.Once(ctx, "pay", func(context.Context) (string, error) {
		fmt.Println("paying", r.Amount)
		return "R-1", nil
	})
	return r, err
}

func run(ctx context.Context, database string, answers []string) error {
	b := graph.New[refund]()
	b.AddNode("review", review)
	b.AddNode("pay", pay)
	b.AddEdge(graph.Start, "review")
	b.AddConditionalEdges("review", func(r refund) string { return fmt.Sprint(r.Approved) }, map[string]string{"true": "pay", "false": graph.End})
	b.AddEdge("pay", graph.End)
	g, err := b.Compile()
	if err != nil {
		return err
	}
	store, err := sqlstore.Open(ctx, database)
	if err != nil {
		return err
	}
	defer store.Close()

	var final refund
	if len(answers) == 0 {
		final, err = g.Run(ctx, refund{Amount: 120}, graph.WithStore(store, "refund-1"))
	} else {
		final, err = g.Resume(ctx, store, "refund-1", graph.WithAnswer("", answers[0] == "yes"))
	}
	if interrupt, parked := errors.AsType[*graph.Interrupt](err); parked {
		fmt.Println("parked:", string(interrupt.Questions[0].Value))
		return nil
	}
	if err == nil {
		fmt.Printf("%+v\n", final)
	}
	return err
}

func main() {
	if len(os.Args) < 2 {
		log.Fatal("usage: approval DATABASE [yes|no]")
	}
	if err := run(context.Background(), os.Args[1], os.Args[2:]); err != nil {
		log.Fatal(err)
	}
}
