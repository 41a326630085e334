package agent

import (
	"context"
	"errors"
	"fmt"

	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/nodes"
)

// An outerNode is what a run knows of the node that it is the work of.
type outerNode struct {
	events     graph.RunOption
	wantsPause func() bool
}

// Node returns the agent as a node for a graph of your own. It runs the goal that it makes of the state,
// and gives join the result, also one that did not pass. An error of [Run]'s or of join's fails the node.
//
// Each visit of the node is one run. A node that is retried or resumed goes on with that run, as [Resume] does, and so repeats
// no change. The run is kept in the graph's store, unless the config has a Store or a StateDir. A goal's RunID is only the start of its ID.
//
// The run's question parks the graph, with a [nodes.Question] as its value. Answer it with a [nodes.Reply].
// The graph's stream gets the events of the agent's nodes, and each [nodes.Progress] as a custom event.
func Node[S any](config Config, goal func(S) Goal, join func(S, Result) (S, error)) graph.NodeFunc[S] {
	if goal == nil || join == nil {
		return nil // which Compile reports
	}
	return func(ctx context.Context, state S) (S, error) {
		result, err := runAsNode(ctx, config, goal(state))
		if err != nil {
			return state, err
		}
		return join(state, result)
	}
}

func runAsNode(ctx context.Context, config Config, goal Goal) (Result, error) {
	child, err := graph.ChildOf(ctx)
	if err != nil {
		return Result{}, err
	}
	if goal.RunID != "" {
		goal.RunID += "-"
	}
	goal.RunID += child.ID
	config = config.asChild(ctx, child)
	inner := graph.InterceptAsk(ctx, nil) // the outer graph's middleware is to see each question only once

	var result Result
	switch _, err = Load(ctx, config, goal.RunID); {
	case errors.Is(err, graph.ErrNotFound):
		result, err = Run(inner, config, goal)
	case err == nil:
		result, err = Resume(inner, config.withPasswordOf(goal), goal.RunID, Continuation{})
	}

	var refusal error // of the last answer
	for err == nil && result.Question != nil {
		reply, unanswered := askOuterGraph(ctx, config, result)
		if unanswered != nil {
			return result, errors.Join(refusal, unanswered)
		}
		next, failed := Resume(inner, config.withPasswordOf(goal), goal.RunID, Continuation{Reply: &reply})
		if kind := cause.Of(failed).Kind; kind == cause.NeedsAnswer || kind == cause.NeedsYesOrNo {
			refusal = failed // and the question is asked again
			continue
		}
		result, err, refusal = next, failed, nil
	}
	return result, err
}

// asChild returns the config with the store and the stream of the outer graph.
func (c Config) asChild(ctx context.Context, child graph.Child) Config {
	if c.Store == nil && c.StateDir == "" {
		c.Store = child.Store
	}
	c.outer = &outerNode{events: child.Events, wantsPause: func() bool { return graph.PausePoint(ctx) != nil }}
	onProgress := c.OnProgress
	c.OnProgress = func(p nodes.Progress) {
		if onProgress != nil {
			onProgress(p)
		}
		graph.Emit(ctx, p)
	}
	return c
}

// withPasswordOf adds the secret that [Run] makes of a password in the goal's address.
func (c Config) withPasswordOf(goal Goal) Config {
	_, c.Browser.Secrets = goal.withoutPassword(c.Browser.Secrets)
	return c
}

// askOuterGraph passes a parked run's question on. The key names the checkpoint at which the run waits.
// Otherwise a node that starts again would give the answer to its first question to the one that is open now.
func askOuterGraph(ctx context.Context, config Config, parked Result) (nodes.Reply, error) {
	store, err := config.openStore(ctx)
	if err != nil {
		return nodes.Reply{}, err
	}
	defer store.close() //nolint:errcheck // nothing was written
	checkpoint, err := store.Store.Latest(ctx, parked.RunID)
	if err != nil {
		return nodes.Reply{}, err
	}
	return graph.Ask[nodes.Reply](ctx, fmt.Sprintf("%s-%d", parked.RunID, checkpoint.Revision), parked.Question)
}
