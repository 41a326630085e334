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
	"github.com/graphrun/graphrun/cmd/graphrun/internal/runs"
	"github.com/graphrun/graphrun/internal/runid"
	"github.com/graphrun/graphrun/internal/safely"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
	"github.com/graphrun/graphrun/planner/provider"
	"github.com/graphrun/graphrun/planner/recipe"
)

// A Batch runs tasks, each in a run of its own.
type Batch struct {
	Config  agent.Config
	Results *Results
	Worker  runs.Worker
	// Workers is how many tasks the Worker is given at a time.
	Workers int
	// Retry goes on with a run that has failed, where otherwise its result is taken.
	Retry bool
	// Drain lets the tasks in hand finish when the context ends.
	Drain bool
	// Limit, unless it is 0, is the most tasks that are run. Those that an earlier batch did, and bad lines, do not count.
	Limit int
	// OnResult hears of each task, one at a time. Earlier says that an earlier batch did it.
	OnResult func(task Task, result agent.Result, earlier bool)

	reporting sync.Mutex // held while OnResult is called

	choosing sync.Mutex
	begun    int // counts the tasks that were chosen to be run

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
	for range b.Workers {
		group.Go(func() error {
			err := safely.Call(func() error { return b.take(ctx, taking, tasks) })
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
func (b *Batch) take(ctx, taking context.Context, tasks <-chan Task) error {
	for {
		task, ok, err := b.next(ctx, taking, tasks)
		if err == nil && ok {
			err = b.work(ctx, task)
		}
		if err != nil || !ok {
			return err
		}
	}
}

// next returns the next task that is to be run, and reports those before it that are not.
// One worker chooses at a time, so that a limit takes the first tasks of the file.
func (b *Batch) next(ctx, taking context.Context, tasks <-chan Task) (task Task, ok bool, err error) {
	b.choosing.Lock()
	defer b.choosing.Unlock()
	for {
		select {
		case <-taking.Done():
			return task, false, nil
		case task, ok = <-tasks:
		}
		if !ok || taking.Err() != nil {
			return task, false, nil //nolint:nilerr // whoever stopped the batch has the error
		}
		if task.Goal.RunID == "" && task.Err == nil {
			if task, err = b.prepareAlone(ctx, task); err != nil {
				return task, false, err
			}
		}
		switch {
		case task.Err != nil: // a bad line stops no other
			b.report(task, agent.Result{Status: planner.Failed, Reason: task.Err.Error()}, false)
		case task.same != nil && b.Results.keeps(task.same.Status):
			b.report(task, agent.Result{Status: task.same.Status}, true)
		case b.Limit > 0 && b.begun == b.Limit:
			b.report(task, agent.Result{Status: nodes.NotRun, Reason: nodes.LimitReached}, false)
		default:
			b.begun++
			return task, true, nil
		}
	}
}

func (b *Batch) report(task Task, result agent.Result, earlier bool) {
	b.reporting.Lock()
	defer b.reporting.Unlock()
	b.OnResult(task, result, earlier)
}

func (b *Batch) work(ctx context.Context, task Task) error {
	started := time.Now()
	outcome, err := b.run(ctx, task)
	if err != nil {
		return err
	}
	result, err := outcome.Result, outcome.Err
	_, refused := errors.AsType[*provider.Error](err)
	hasNoModel := errors.Is(err, agent.ErrNotStarted) && (refused || errors.Is(err, provider.ErrNoModel))
	switch {
	case ctx.Err() != nil && err != nil:
		return ctx.Err()
	case result.SignedOut:
		return fmt.Errorf("%w: %s", ErrSignedOut, result.Reason)
	case hasNoModel, errors.Is(err, runs.ErrUnavailable):
		return err
	}
	line := lineOf(task, result, b.Config.Browser.Secrets, time.Since(started))
	if task.Goal.DryRun {
		b.Results.addTried(line)
	} else if err := b.Results.add(line); err != nil {
		return fmt.Errorf("write the result: %w", err)
	}
	b.report(task, result, false)
	return nil
}

// run makes a job of a task. The worker takes up a run that a killed batch has left, so nothing is done twice.
func (b *Batch) run(ctx context.Context, task Task) (runs.Outcome, error) {
	if task.Goal.DryRun { // it must neither take up a real run, nor be taken for one later
		task.Goal.RunID = runid.New()
		return b.Worker.Work(ctx, runs.Job{Goal: task.Goal, Config: b.Config}), nil
	}
	if err := b.Results.begin(attemptAt(task, b.Config.Browser.Secrets)); err != nil {
		return runs.Outcome{}, err
	}
	job := runs.Job{Goal: task.Goal, Config: b.Config}
	earlier, _ := agent.Load(ctx, b.Config, job.Goal.RunID) // if the store fails, the worker says so
	if triesAgain := earlier.SignedOut || b.Retry && earlier.Status != planner.Passed; triesAgain {
		job.Next = &agent.Continuation{}
	}
	if job.Next != nil && earlier.Status == planner.Failed && textOf(earlier.Goal.Recipe) != textOf(job.Goal.Recipe) {
		// The recipe has been mended, so the task gets a new run.
		task.Goal.RunID, task.Goal.Retries = "batch-"+digest(job.Goal.RunID, job.Goal.Recipe), job.Goal.RunID
		return b.run(ctx, task)
	}
	return b.Worker.Work(ctx, job), nil
}

// textOf returns a digest of what a recipe says, whatever its file is called.
func textOf(r *recipe.Recipe) string {
	if r == nil {
		return ""
	}
	unnamed := *r
	unnamed.Name = ""
	return digest(unnamed)
}
