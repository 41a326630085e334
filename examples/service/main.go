// Service works on many goals at once in one browser. It reads them from its input, one JSON object a line:
//
//	echo '{"run_id": "order-17", "text": "Order the lamp", "url": "https://shop.example.org"}' |
//		OPENAI_API_KEY=… go run ./examples/service state
//
// If it is stopped, it goes on with the unfinished runs when it next starts. docs/in-your-service.md explains it.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log"
	"os"
	"os/signal"
	"syscall"

	"golang.org/x/sync/errgroup"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/planner"
	"github.com/graphrun/graphrun/planner/provider"
)

func serve(ctx context.Context, config agent.Config, goals <-chan agent.Goal, out *log.Logger) {
	config.Pool = executor.NewPool(executor.PoolConfig{Browser: config.Browser})
	defer config.Pool.Close()

	var runs errgroup.Group
	runs.SetLimit(4)
	start := func(run func() (agent.Result, error)) {
		runs.Go(func() error {
			result, err := run()
			out.Println(result.RunID, describe(result, err))
			return nil
		})
	}

	unfinished, err := agent.Unfinished(ctx, config)
	if err != nil {
		out.Println("some runs cannot be recovered:", err)
	}
	for _, id := range unfinished {
		start(func() (agent.Result, error) { return agent.Resume(ctx, config, id, agent.Continuation{}) })
	}
	for goal := range goals {
		start(func() (agent.Result, error) { return agent.Run(ctx, config, goal) })
	}
	_ = runs.Wait() // each run has told of its own error
}

func describe(result agent.Result, err error) string {
	switch {
	case errors.Is(err, agent.ErrNotStarted):
		return err.Error()
	case err != nil:
		return "was cut off: " + err.Error()
	case result.Question != nil:
		return "waits: " + result.Question.String()
	case result.Status != planner.Passed:
		return "did not pass: " + result.Reason
	}
	return "passed: " + result.Answer
}

// readGoals stops at the input's end, or at the first thing that is no goal.
func readGoals(input io.Reader) <-chan agent.Goal {
	goals := make(chan agent.Goal)
	go func() {
		defer close(goals)
		for decoder := json.NewDecoder(input); decoder.More(); {
			var goal agent.Goal
			if err := decoder.Decode(&goal); err != nil {
				log.Println("the input has something that is no goal:", err)
				return
			}
			goals <- goal
		}
	}()
	return goals
}

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: service STATE_DIR < GOALS")
	}
	model, err := provider.New(provider.Config{Name: os.Getenv("GRAPHRUN_MODEL"), Getenv: os.Getenv})
	if err != nil {
		log.Fatal(err)
	}
	config := agent.Config{StateDir: os.Args[1]}
	config.Planner.Model = model

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	input, feed := io.Pipe() // unlike the standard input, a pipe can be closed while it is being read
	context.AfterFunc(ctx, func() { _ = feed.Close() })
	go func() {
		_, err := io.Copy(feed, os.Stdin)
		feed.CloseWithError(err)
	}()
	serve(ctx, config, readGoals(input), log.New(os.Stdout, "", 0))
}
