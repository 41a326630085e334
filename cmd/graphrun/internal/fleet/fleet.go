// Package fleet is the [runs.Worker] that spreads jobs over other machines, through Temporal.
//
// Each job is one workflow, which ends when the run ends, parks or pauses. Temporal only decides who works on the job.
// The record of progress is the run's checkpoints in the shared store, whose revision shuts out a worker that was
// given up for dead. So Temporal's history holds the goal and the answers, and no result, cookie or secret.
package fleet

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/contrib/envconfig"
	"go.temporal.io/sdk/log"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/runs"
	"github.com/graphrun/graphrun/graph"
)

// A Fleet is a connection to Temporal.
type Fleet struct{ client client.Client }

// Dial connects to Temporal. The namespace, TLS and the API key come from Temporal's usual variables and its file of profiles.
func Dial(ctx context.Context, address string, variables envconfig.EnvLookup) (*Fleet, error) {
	options, err := envconfig.LoadClientOptions(envconfig.LoadClientOptionsRequest{EnvLookup: variables})
	if err != nil {
		return nil, fmt.Errorf("the TEMPORAL_ variables: %w", err)
	}
	options.HostPort, options.Logger = address, log.NewStructuredLogger(slog.New(slog.DiscardHandler))
	c, err := client.DialContext(ctx, options)
	if err != nil {
		return nil, fmt.Errorf("no Temporal answers at %s (%w): check --temporal, as in localhost:7233, and TEMPORAL_NAMESPACE, TEMPORAL_API_KEY and TEMPORAL_TLS", address, err)
	}
	return &Fleet{c}, nil
}

// Close ends the connection. Runs go on.
func (f *Fleet) Close() { f.client.Close() }

func workflowID(runID string) string { return "graphrun/job/" + runID }

// Work is part of [runs.Worker]. If the context ends, the job goes on without anyone waiting for it.
func (f *Fleet) Work(ctx context.Context, job runs.Job) runs.Outcome {
	err := f.work(ctx, job)
	outcome := runs.Outcome{Result: runs.EmptyResult(job.Goal.RunID)}
	stored, loadErr := agent.Load(context.WithoutCancel(ctx), job.Config, job.Goal.RunID)
	if loadErr == nil {
		outcome = runs.OutcomeOf(stored)
	} else if err == nil {
		err = loadErr
	}
	if err != nil {
		return outcome.Failing(err)
	}
	return outcome
}

func (f *Fleet) work(ctx context.Context, job runs.Job) error {
	stored, err := agent.Load(ctx, job.Config, job.Goal.RunID)
	if err != nil && !errors.Is(err, graph.ErrNotFound) {
		return runs.Unavailable(err)
	}
	if _, goesOn := job.Continuation(stored); !goesOn {
		return nil
	}
	// Temporal gives the job to another worker if the first one dies, so Next must be tied to the checkpoint that it is for.
	if err != nil {
		job.Next = nil
	} else if job.Checkpoint.IsZero() {
		job.Checkpoint = stored.Updated
	}

	if job.Commands != nil {
		stop := forwardCommands(ctx, job)
		defer stop()
	}
	return f.submit(ctx, request{ID: rand.Text(), Job: job})
}

// submit starts a job's workflow, or joins the one that the run has, and waits for its end with a long poll.
func (f *Fleet) submit(ctx context.Context, r request) error {
	options := client.StartWorkflowOptions{
		ID: workflowID(r.Goal.RunID), TaskQueue: taskQueue, WorkflowIDConflictPolicy: enums.WORKFLOW_ID_CONFLICT_POLICY_USE_EXISTING,
	}
	for {
		var ended report
		workflow, err := f.client.ExecuteWorkflow(ctx, options, workflowName, r)
		if err == nil {
			err = workflow.Get(ctx, &ended)
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			return fmt.Errorf("the job's workflow: %w", err)
		}
		// An answer that comes just as the run parks joins the workflow of the job before. It needs one of its own.
		if ended.RequestID == r.ID || r.Next == nil {
			return ended.err()
		}
	}
}

// Discard is part of [runs.Worker]. It ends the run's workflow, even while no worker is up.
func (f *Fleet) Discard(ctx context.Context, runID string) error {
	err := f.client.TerminateWorkflow(ctx, workflowID(runID), "", "the run was cancelled")
	if _, isOver := errors.AsType[*serviceerror.NotFound](err); isOver {
		return nil
	}
	return err
}
