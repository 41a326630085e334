// Guarded runs a goal under a policy and three nodes of its own. One vetoes, one enriches, and one asks a person:
//
//	OPENAI_API_KEY=… go run ./examples/guarded "Order the lamp" https://shop.example.org
//
// Its tests need no model and no browser. docs/nodes.md explains both.
package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"log"
	"net/url"
	"os"
	"path"
	"strings"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner/provider"
)

func keepOutOfAdmin(_ context.Context, call executor.Resolved) error {
	address, err := url.Parse(call.Opens)
	if err != nil || strings.HasPrefix(path.Clean(address.Path), "/admin") {
		return errors.New("the admin pages are off limits")
	}
	return nil
}

func limitReading(_ context.Context, s nodes.State) (nodes.State, error) {
	if task, ok := s.Task(); ok && len(task.Links) > 3 {
		return s, nodes.Refuse("read at most 3 pages at once")
	}
	return s, nil
}

func addHouseRules(_ context.Context, s nodes.State) (nodes.State, error) {
	s.Notices = append(s.Notices, "Choose standard delivery, unless the goal says otherwise.")
	return s, nil
}

func confirmOrders(ctx context.Context, s nodes.State) (nodes.State, error) {
	task, _ := s.Task()
	for _, call := range task.Calls {
		target := fmt.Sprint(call.Args["target"])
		if call.Tool != "browser_click" || !strings.Contains(target, "Order") {
			continue
		}
		yes, err := graph.Ask[bool](ctx, "order", "May I press "+target+"?")
		if err != nil {
			return s, err // the run parks here until there is an answer
		}
		if !yes {
			return s, nodes.Refuse("the buyer said no")
		}
	}
	return s, nil
}

func newConfig() agent.Config {
	return agent.Config{
		Store:  new(graph.MemoryStore), // or StateDir, to outlive the process
		Policy: keepOutOfAdmin,
		Extend: func(b *graph.Builder[nodes.State]) {
			b.InsertBefore(nodes.Think, "house_rules", addHouseRules)
			b.InsertBefore(nodes.ToolExecution, "limit_reading", limitReading)
			b.InsertBefore(nodes.ToolExecution, "confirm_orders", confirmOrders)
		},
	}
}

// runAsking takes a goal to its end, and has ask answer each question on the way.
func runAsking(ctx context.Context, config agent.Config, goal agent.Goal, ask func(nodes.Question) nodes.Reply) (agent.Result, error) {
	result, err := agent.Run(ctx, config, goal)
	for err == nil && result.Question != nil {
		reply := ask(*result.Question)
		result, err = agent.Resume(ctx, config, result.RunID, agent.Continuation{Reply: &reply})
	}
	return result, err
}

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: guarded GOAL URL")
	}
	model, err := provider.New(provider.Config{Name: os.Getenv("GRAPHRUN_MODEL"), Getenv: os.Getenv})
	if err != nil {
		log.Fatal(err)
	}
	config := newConfig()
	config.Planner.Model = model

	input := bufio.NewScanner(os.Stdin)
	result, err := runAsking(context.Background(), config, agent.Goal{Text: os.Args[1], URL: os.Args[2]}, func(q nodes.Question) nodes.Reply {
		fmt.Println(q)
		input.Scan()
		if q.Kind == nodes.Tell {
			return nodes.Reply{Text: input.Text()}
		}
		return nodes.Reply{Yes: input.Text() == "yes"}
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Status, result.Answer)
}
