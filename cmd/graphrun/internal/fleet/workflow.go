package fleet

import (
	"context"
	"errors"
	"fmt"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/runs"
	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/nodes"
)

const (
	taskQueue    = "graphrun"
	workflowName = "job"
	activityName = "work"

	// heartbeatTimeout is the silence after which Temporal gives a job to another worker.
	heartbeatTimeout = 10 * time.Second
	// heartbeatInterval leaves room for two heartbeats to be lost. The SDK's own, at 80% of the timeout, leaves room for none.
	heartbeatInterval = 3 * time.Second
)

// A request is the input of a workflow.
type request struct {
	ID string `json:"id"`
	runs.Job
}

// A report is the output of a workflow. It has only what the store cannot tell.
type report struct {
	RequestID  string      `json:"request_id"`
	Paused     bool        `json:"paused,omitempty"`
	NotStarted bool        `json:"not_started,omitempty"`
	Failure    string      `json:"failure,omitempty"`
	Cause      nodes.Cause `json:"cause,omitzero"`
}

func (r report) err() error {
	switch failure := r.Cause.Wrap(errors.New(r.Failure)); {
	case r.Paused:
		return graph.ErrPaused
	case r.NotStarted:
		return fmt.Errorf("%w on the worker: %w", agent.ErrNotStarted, failure)
	case r.Failure != "":
		return failure
	}
	return nil
}

func runWorkflow(ctx workflow.Context, r request) (ended report, err error) {
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout: 7 * 24 * time.Hour, HeartbeatTimeout: heartbeatTimeout, RetryPolicy: &temporal.RetryPolicy{MaximumAttempts: 10},
	})
	err = workflow.ExecuteActivity(ctx, activityName, r.Job).Get(ctx, &ended)
	ended.RequestID = r.ID
	return ended, err
}

// A ConfigFunc makes the config of a run, with this machine's keys and secrets.
type ConfigFunc func(context.Context, agent.Goal) (agent.Config, error)

// Serve carries out the jobs that others submit, at most slots at a time, until the context ends.
func (f *Fleet) Serve(ctx context.Context, slots int, configFor ConfigFunc) error {
	w := worker.New(f.client, taskQueue, worker.Options{
		MaxConcurrentActivityExecutionSize: slots, WorkerStopTimeout: heartbeatTimeout, MaxHeartbeatThrottleInterval: heartbeatInterval,
	})
	w.RegisterWorkflowWithOptions(runWorkflow, workflow.RegisterOptions{Name: workflowName})
	w.RegisterActivityWithOptions(configFor.runActivity, activity.RegisterOptions{Name: activityName})
	if err := w.Start(); err != nil {
		return err
	}
	<-ctx.Done()
	w.Stop()
	return nil
}

// runActivity does a job on this machine. An error has Temporal give the job to another worker.
func (configFor ConfigFunc) runActivity(ctx context.Context, job runs.Job) (_ report, err error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go everySecond(ctx, func() { activity.RecordHeartbeat(ctx) })

	job.Config, err = configFor(ctx, job.Goal)
	if err != nil {
		return report{NotStarted: true, Failure: err.Error(), Cause: cause.Of(err)}, nil //nolint:nilerr // another try would fail too
	}
	outcome := runs.Local{}.Work(ctx, followingCommands(ctx, job))
	switch err := outcome.Err; {
	case ctx.Err() != nil, errors.Is(err, graph.ErrConflict), errors.Is(err, runs.ErrUnavailable):
		return report{}, errors.Join(ctx.Err(), err)
	case err != nil:
		return report{Paused: outcome.IsPaused(), NotStarted: errors.Is(err, agent.ErrNotStarted), Failure: outcome.Reason, Cause: outcome.Cause}, nil
	}
	return report{}, nil
}

func everySecond(ctx context.Context, do func()) {
	for ; ctx.Err() == nil; time.Sleep(time.Second) {
		do()
	}
}
