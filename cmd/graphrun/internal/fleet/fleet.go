// Package fleet spreads runs over workers, through Temporal.
//
// Temporal only decides who works on a run, and holds its pauses. The record of
// progress is the run's checkpoints in the shared store, whose revision shuts out
// a worker that was given up for dead. So Temporal's history holds the goal and
// the answers, and no result, cookie or secret.
package fleet

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/contrib/envconfig"
	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/safely"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

const (
	queue            = "graphrun"
	heartbeatTimeout = 10 * time.Second
)

// An Order asks for one stretch of a run: from its start or a pause, to its end or the next pause.
type Order struct {
	Goal   agent.Goal
	Resume bool
	Next   agent.Continuation
	// Since is when the run was last stored as the order was given. An activity that
	// is tried again finds it changed, and so does not give one yes to a second question.
	Since time.Time
	// Answers says that the run was parked then, and ID tells this order from any other.
	Answers bool
	ID      string
}

// A stretch is how an order ended.
type stretch struct {
	Since      time.Time // of its order
	Order      string    // its order's ID
	Ended      bool
	Parked     bool
	Paused     bool // on a wish
	Failure    string
	Cause      nodes.Cause
	NotStarted bool
}

// serves reports whether the stretch is the order's own, or that of another answer to the same question which got through first.
func (s stretch) serves(order Order) bool {
	return s.Order == order.ID || s.Since.Equal(order.Since) && !s.NotStarted
}

// run is the workflow. While it waits for a signal, no worker holds anything of the run.
func run(ctx workflow.Context, order Order) error {
	var last stretch
	if err := workflow.SetQueryHandler(ctx, "stretch", func() (stretch, error) { return last, nil }); err != nil {
		return err
	}
	ctx = workflow.WithActivityOptions(ctx, workflow.ActivityOptions{
		StartToCloseTimeout: 7 * 24 * time.Hour, HeartbeatTimeout: heartbeatTimeout, RetryPolicy: &temporal.RetryPolicy{MaximumAttempts: 10},
	})
	for {
		last = stretch{}
		if err := workflow.ExecuteActivity(ctx, "stretch", order).Get(ctx, &last); err != nil {
			last.Failure = err.Error()
		}
		last.Since, last.Order, last.Ended = order.Since, order.ID, true
		if !last.Parked {
			return nil
		}
		// An order that started the workflow also came as a signal, and has been carried out.
		for order.ID == last.Order {
			workflow.GetSignalChannel(ctx, "answer").Receive(ctx, &order)
			if order.ID == "" {
				break // an earlier release sent it
			}
		}
	}
}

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

// Do submits an order, or joins the one in progress, and follows it to its end or its pause.
func (f *Fleet) Do(ctx context.Context, config agent.Config, order Order) (agent.Result, error) {
	id := "graphrun/" + order.Goal.RunID
	stored, err := agent.Load(ctx, config, order.Goal.RunID)
	switch {
	case err == nil && !order.Resume:
		return agent.Result{}, fmt.Errorf("%w: the run %q exists: resume it, or choose another --run-id", agent.ErrNotStarted, order.Goal.RunID)
	case err != nil && (order.Resume || !errors.Is(err, graph.ErrNotFound)):
		return agent.Result{}, fmt.Errorf("%w: %w", agent.ErrNotStarted, err)
	}
	order.ID, order.Since, order.Answers = rand.Text(), stored.Updated, stored.Question != nil
	last, err := f.follow(ctx, id, order)
	stored, _ = agent.Load(context.WithoutCancel(ctx), config, order.Goal.RunID)
	stored.RunID = order.Goal.RunID
	if err == nil && last.Paused {
		err = graph.ErrPaused
	}
	if err == nil && last.Failure != "" {
		if err = last.Cause.Wrap(errors.New(last.Failure)); last.NotStarted {
			err = fmt.Errorf("%w on the worker: %w", agent.ErrNotStarted, err)
		}
	}
	if err != nil {
		stored.Status, stored.Reason, stored.Cause = planner.Failed, err.Error(), cause.Of(err)
	}
	return stored.Result, err
}

// follow hands an order over, and waits for the end of its stretch.
func (f *Fleet) follow(ctx context.Context, id string, order Order) (last stretch, err error) {
	options := client.StartWorkflowOptions{ID: id, TaskQueue: queue, WorkflowIDConflictPolicy: enums.WORKFLOW_ID_CONFLICT_POLICY_USE_EXISTING}
	// The store says whether the run waits, so the answer does not hang on a query, which fails while no worker is up.
	if order.Answers {
		_, err = f.client.SignalWithStartWorkflow(ctx, id, "answer", order, options, "run", order)
	} else {
		_, err = f.client.ExecuteWorkflow(ctx, options, "run", order)
	}
	for err == nil && (!last.Ended || order.Answers && !last.serves(order)) {
		select {
		case <-ctx.Done():
			err = ctx.Err()
		case <-time.After(300 * time.Millisecond):
			last, _ = f.state(ctx, id)
		}
	}
	return last, err
}

func (f *Fleet) state(ctx context.Context, id string) (last stretch, err error) {
	ctx, cancel := context.WithTimeout(ctx, 2*heartbeatTimeout)
	defer cancel()
	answer, err := f.client.QueryWorkflow(ctx, id, "", "stretch")
	if err == nil {
		err = answer.Get(&last)
	}
	return last, err
}

// Work takes orders, at most slots at a time, until the context ends. ConfigFor
// makes a run's config, with this machine's keys and secrets.
func (f *Fleet) Work(ctx context.Context, slots int, configFor func(context.Context, agent.Goal) (agent.Config, error)) error {
	w := worker.New(f.client, queue, worker.Options{MaxConcurrentActivityExecutionSize: slots, WorkerStopTimeout: heartbeatTimeout})
	w.RegisterWorkflowWithOptions(run, workflow.RegisterOptions{Name: "run"})
	w.RegisterActivityWithOptions(func(ctx context.Context, order Order) (stretch, error) {
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		go func() {
			defer stop() // with no heartbeat, the run is another worker's
			_ = safely.Call(func() error {
				for ; ctx.Err() == nil; time.Sleep(time.Second) {
					activity.RecordHeartbeat(ctx)
				}
				return nil
			})
		}()
		config, err := configFor(ctx, order.Goal)
		if err != nil {
			return stretch{Failure: err.Error(), Cause: cause.Of(err), NotStarted: true, Parked: order.Resume}, nil //nolint:nilerr // another try would fail too
		}
		return work(ctx, config, order)
	}, activity.RegisterOptions{Name: "stretch"})
	if err := w.Start(); err != nil {
		return err
	}
	<-ctx.Done()
	w.Stop()
	return nil
}

func work(ctx context.Context, config agent.Config, order Order) (stretch, error) {
	stored, err := agent.Load(ctx, config, order.Goal.RunID)
	result := stored.Result
	config = followingWishes(ctx, config, order.Goal.RunID, len(stored.Steering))
	switch {
	case errors.Is(err, graph.ErrNotFound):
		result, err = agent.Run(ctx, config, order.Goal)
	case err != nil:
		return stretch{}, err
	case stored.Updated.Equal(order.Since):
		result, err = agent.Resume(ctx, config, stored.RunID, order.Next)
	case stored.Status == "": // an earlier try was cut off
		result, err = agent.Resume(ctx, config, stored.RunID, agent.Continuation{})
	}
	if ctx.Err() != nil || errors.Is(err, graph.ErrConflict) {
		return stretch{}, errors.Join(ctx.Err(), graph.ErrConflict) // for another worker to go on
	}
	if errors.Is(err, graph.ErrPaused) {
		return stretch{Paused: true}, nil
	}
	ended := stretch{Parked: result.Question != nil}
	if err != nil {
		ended.Failure, ended.Cause, ended.NotStarted = result.Reason, result.Cause, errors.Is(err, agent.ErrNotStarted)
		ended.Parked = ended.NotStarted && stored.Question != nil
	}
	return ended, nil
}
