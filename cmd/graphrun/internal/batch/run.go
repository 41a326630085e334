package batch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/advice"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/pool"
	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/internal/safely"
	"github.com/graphrun/graphrun/planner"
	"github.com/graphrun/graphrun/planner/provider"
)

// A Batch runs tasks, each in a run of its own.
type Batch struct {
	Config  agent.Config
	Results *Results
	Workers int
	// Retry goes on with a run that has failed, where otherwise its result is taken.
	Retry bool
	// Drain lets the tasks in hand finish when the context ends.
	Drain bool
	// Remote, if set, runs or resumes a goal somewhere else.
	Remote func(ctx context.Context, goal agent.Goal, resume bool) (agent.Result, error)
	// OnResult hears of each task, one at a time. Earlier says that an earlier batch did it.
	OnResult func(task Task, result agent.Result, earlier bool)

	mu     sync.Mutex
	cameBy map[string]bool // the runs of the tasks that a followed file has had so far
}

// ErrSignedOut halts a batch, since every further task would fail too.
var ErrSignedOut = errors.New("the batch has halted")

// Run works until the tasks or the context end, or until something fails that
// would fail every task. Whatever has no result then is left for the next batch.
func (b *Batch) Run(ctx context.Context, tasks <-chan Task) error {
	stopped := ctx
	b.cameBy = map[string]bool{}
	taking, halt := context.WithCancelCause(ctx)
	defer halt(nil)
	if b.Drain {
		ctx = context.WithoutCancel(ctx)
	}
	var group errgroup.Group
	var turn sync.Mutex
	browsers := pool.New(b.Config.Browser, b.Workers)
	defer browsers.Close()
	for range b.Workers {
		group.Go(func() error {
			w := worker{Batch: b, turn: &turn, browsers: browsers}
			err := safely.Call(func() error { return w.take(ctx, taking, tasks) })
			if err != nil {
				halt(err)
			}
			return err
		})
	}
	err := group.Wait()
	return cmp.Or(stopped.Err(), err)
}

// take works on one task after another, until they end or the batch stops taking them.
func (w *worker) take(ctx, taking context.Context, tasks <-chan Task) error {
	for {
		select {
		case <-taking.Done():
			return nil
		case task, ok := <-tasks:
			if !ok || taking.Err() != nil {
				return nil //nolint:nilerr // whoever stopped the batch has the error
			}
			if err := w.work(ctx, task); err != nil {
				return err
			}
		}
	}
}

// A worker does one task at a time. Each gets cookies of its own, in a browser that is kept warm.
type worker struct {
	*Batch
	turn     *sync.Mutex
	browsers *pool.Pool
}

func (w *worker) report(task Task, result agent.Result, earlier bool) {
	w.turn.Lock()
	defer w.turn.Unlock()
	w.OnResult(task, result, earlier)
}

func (w *worker) work(ctx context.Context, task Task) (err error) {
	if task.Goal.RunID == "" && task.Err == nil {
		if task, err = w.prepareAlone(ctx, task); err != nil {
			return err
		}
	}
	if task.Err != nil {
		w.report(task, agent.Result{Status: planner.Failed, Reason: task.Err.Error()}, false)
		return nil //nolint:nilerr // a bad line stops no other
	}
	if task.same != nil && w.Results.keeps(task.same.Status) {
		w.report(task, agent.Result{Status: task.same.Status}, true)
		return nil
	}
	started := time.Now()
	var result agent.Result
	err = safely.Call(func() (err error) {
		result, err = w.run(ctx, task)
		return err
	})
	if panicked, ok := errors.AsType[*safely.Panic](err); ok && result.Status == "" {
		result = agent.Result{RunID: task.Goal.RunID, Status: planner.Failed, Reason: panicked.Error()}
	}
	result = advice.Result(result)
	_, refused := errors.AsType[*provider.Error](err)
	switch {
	case ctx.Err() != nil && err != nil:
		return ctx.Err()
	case result.SignedOut:
		return fmt.Errorf("%w: %s", ErrSignedOut, result.Reason)
	case err != nil && result.Status == "", errors.Is(err, agent.ErrNotStarted) && (refused || errors.Is(err, provider.ErrNoModel)):
		return err
	}
	if err := w.Results.add(lineOf(task, result, w.Config.Browser.Secrets, time.Since(started))); err != nil {
		return fmt.Errorf("write the result: %w", err)
	}
	w.report(task, result, false)
	return nil
}

// run takes up a run that a killed batch has left, so that nothing is done twice.
func (w *worker) run(ctx context.Context, task Task) (agent.Result, error) {
	if err := w.Results.begin(attemptAt(task, w.Config.Browser.Secrets)); err != nil {
		return agent.Result{}, err
	}
	goal := task.Goal
	stored, err := agent.Load(ctx, w.Config, goal.RunID)
	resume := err == nil
	switch {
	case err != nil && !errors.Is(err, graph.ErrNotFound):
		return agent.Result{}, err
	case stored.Status != "" && !stored.SignedOut && (!w.Retry || stored.Status == planner.Passed):
		return stored.Result, nil
	case stored.Status == planner.Failed && digest(stored.Goal.Recipe) != digest(goal.Recipe):
		// The recipe has been mended, so the run starts anew.
		task.Goal.RunID, task.Goal.Retries = "batch-"+digest(goal.RunID, goal.Recipe), goal.RunID
		return w.run(ctx, task)
	case w.Remote != nil:
		return w.Remote(ctx, goal, resume)
	}
	browser, giveBack, err := w.browsers.Borrow(ctx)
	if err != nil {
		return agent.Result{}, err
	}
	defer giveBack()
	config := w.Config
	config.Browser.Within = browser
	if resume {
		return agent.Resume(ctx, config, goal.RunID, agent.Continuation{})
	}
	return agent.Run(ctx, config, goal)
}
