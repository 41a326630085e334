package batch

import (
	"context"
	"errors"
	"fmt"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/planner"
	"github.com/graphrun/graphrun/planner/recipe"
)

// An Attempt is what the server keeps of a row that it has started, to know the row in a later file.
type Attempt struct {
	attempt
	// IsOpen says that the run has not ended, and HasFailed that it has ended and not passed. The server sets them as it reads the attempt.
	IsOpen, HasFailed bool `json:"-"`
}

// Attempt describes a run for the row. Retries is the run whose requests that one repeats only on a yes.
func (r Row) Attempt(of *recipe.Recipe, runID, retries string) Attempt {
	task := r.task(of)
	task.Goal.RunID, task.Goal.Retries = runID, retries
	return Attempt{attempt: attemptAt(task, nil)}
}

func (r Row) task(of *recipe.Recipe) Task {
	task := Task{Line: r.Line, ID: r.ID, hasID: r.HasID, Goal: agent.Goal{Recipe: of, URL: r.URL, Vars: r.Vars}}
	if r.Problem != "" {
		task.Err = errors.New(r.Problem)
	}
	return task
}

// A Decision says what becomes of a row. With no field set, the row is new and gets a run.
type Decision struct {
	// Earlier is the run that this very row has had. The row gets no other.
	Earlier string
	// Retries is an earlier run. The row's new run asks before it sends what that one has sent.
	Retries string
	// Problem says why the row can neither be run nor be taken as done.
	Problem string
}

// Runs reports whether the row gets a new run.
func (d Decision) Runs() bool { return d.Earlier == "" && d.Problem == "" }

// Decide is [Batch.Prepare] for the server's rows. The history has the earliest attempt first.
// With retry, a row whose run has ended and not passed gets a new one.
func Decide(ctx context.Context, config agent.Config, of *recipe.Recipe, rows []Row, history []Attempt, retry bool) ([]Decision, error) {
	tasks := make([]Task, len(rows))
	for i, row := range rows {
		tasks[i] = row.task(of)
	}
	attempts, isOpen := make([]attempt, len(history)), map[string]bool{}
	for i, a := range history {
		attempts[i], isOpen[a.RunID] = a.attempt, a.IsOpen
		attempts[i].Status = planner.Passed // a run that is still open, or was deleted, must be taken to do its work
		if a.HasFailed {
			attempts[i].Status = planner.Failed
		}
	}
	recognise(tasks, attempts, "")

	decisions, b := make([]Decision, len(rows)), Batch{Config: config}
	for i := range tasks {
		t := &tasks[i]
		if retry && t.same != nil && t.same.Status != planner.Passed {
			t.same, t.mends = nil, t.same
		}
		switch {
		case t.same != nil:
			decisions[i].Earlier = t.same.RunID
		case t.mends != nil && isOpen[t.mends.RunID]:
			t.Err = fmt.Errorf("it may send the same as the run %s, which has not ended: wait for that run, or cancel it", t.mends.RunID)
		case t.mends != nil:
			if err := b.follow(ctx, t); err != nil {
				return nil, err
			}
			decisions[i].Retries = t.Goal.Retries
		}
		if t.Err != nil {
			decisions[i].Problem = inConsole(t.Err)
		}
	}
	return decisions, nil
}
