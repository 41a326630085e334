package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/internal/recording"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

// This file has what takes the place of the model, the person, the custom tools and the clock while a recipe is proven.

// recordedTools returns the custom tools as a proof has them. Each returns what it returned to the run for the same arguments.
func recordedTools(standIn *recording.StandIn, results []recording.Result, tools []executor.Tool) []executor.Tool {
	tools = slices.Clone(tools)
	for _, result := range results {
		if result.Tool != "" && !slices.ContainsFunc(tools, func(tool executor.Tool) bool { return tool.Name == result.Tool }) {
			tools = append(tools, executor.Tool{Name: result.Tool, Schema: json.RawMessage(`{"type":"object"}`)})
		}
	}
	for i, tool := range tools {
		tools[i].Run = func(_ context.Context, args json.RawMessage) (json.RawMessage, error) {
			output, isKnown := standIn.Result(recording.Result{Tool: tool.Name, Input: string(args)}, func(string) bool { return true })
			if !isKnown {
				return nil, errNotRecorded
			}
			return json.RawMessage(output), nil
		}
	}
	return tools
}

var errNotRecorded = errors.New("the recording has no answer to this")

// inPersonsPlace answers the replay's questions. Nothing can come of a yes, and the verdict judges what the replay then sends.
func inPersonsPlace(standIn *recording.StandIn) func(context.Context, nodes.Question) (nodes.Reply, error) {
	return func(_ context.Context, question nodes.Question) (nodes.Reply, error) {
		if question.Kind == nodes.Tell {
			standIn.Lack(fmt.Sprintf("a person's answer to %q", question.Text))
			return nodes.Reply{}, errNotRecorded
		}
		return nodes.Reply{Yes: true}, nil
	}
}

// A recordedPlanner is a recipe's planner that has no model, and gets the extractions from the recording.
type recordedPlanner struct {
	planner.Planner
	standIn *recording.StandIn
}

func (p recordedPlanner) Extract(_ context.Context, request planner.ExtractRequest) (planner.Extraction, planner.Usage, error) {
	read := func(output string) (extraction planner.Extraction, err error) {
		if err = json.Unmarshal([]byte(output), &extraction); string(extraction.Data) == "null" {
			extraction.Data = nil
		}
		if err == nil && request.Verify != nil {
			err = request.Verify(&extraction)
		}
		return extraction, err
	}
	output, isKnown := p.standIn.Result(recording.Result{Input: request.View.URL, Task: request.Task}, func(output string) bool {
		_, err := read(output)
		return err == nil
	})
	if !isKnown {
		return planner.Extraction{}, planner.Usage{}, errNotRecorded
	}
	extraction, err := read(output)
	return extraction, planner.Usage{}, err
}

// Judge serves a check that has no condition for code to test.
func (p recordedPlanner) Judge(_ context.Context, request planner.JudgeRequest) (planner.Verdict, planner.Usage, error) {
	p.standIn.Lack("a model's judgement of " + request.View.URL)
	return planner.Verdict{}, planner.Usage{}, errNotRecorded
}

// proving is what a runner has in a proof.
type proving struct {
	runner   *runner
	today    string
	lastPage string
	// job is what the run found in its job's memory, and items are those of its loops.
	job   jobAsFound
	items []nodes.Item
}

// extend gives the replay the run's day, and keeps the page that it ends on.
func (p *proving) extend(b *graph.Builder[nodes.State]) {
	b.InsertAfter(graph.Start, "set_today", func(_ context.Context, s nodes.State) (nodes.State, error) {
		s.Memo.Today = p.today
		return s, nil
	})
	b.InsertBefore(graph.End, "last_page", func(ctx context.Context, s nodes.State) (nodes.State, error) {
		const budget = 20_000                                                                                        // bytes
		view, _ := p.runner.nodes.Browser.View(ctx, executor.ViewOptions{Budget: budget, Goal: s.Goal, Aside: true}) // the verdict does not depend on it
		p.lastPage = view.String()
		return s, nil
	})
}
