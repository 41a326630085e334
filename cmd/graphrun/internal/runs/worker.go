package runs

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/advice"
	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/safely"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

// A Worker carries out jobs. [Local] does so on this machine, and the package fleet on others.
type Worker interface {
	// Work takes a run from where it stands to its end, its next question or a long pause.
	Work(ctx context.Context, job Job) Outcome
	// Discard drops any work on a cancelled run that would outlast the call of Work.
	Discard(ctx context.Context, runID string) error
}

// A Job asks a worker to take a run further. A run that is not yet stored starts, and one that was cut off goes on.
// One that has ended or is parked stays so, unless Next is set. So a job can safely be given again after a crash.
type Job struct {
	// Goal names the run by its RunID. The rest of it is needed only by a run that is not yet stored.
	Goal agent.Goal `json:"goal"`
	// Next is what a run that has ended or is parked goes on with.
	Next *agent.Continuation `json:"next,omitempty"`
	// Checkpoint, if set, is the time of the checkpoint that Next is meant for. A run that has been stored
	// since then has had its Next, so one yes never answers a second question.
	Checkpoint time.Time `json:"checkpoint,omitzero"`

	Config agent.Config `json:"-"`
	// Commands, if set, pause and steer the run while the job lasts. Config must then have a Control.
	Commands *Mailbox `json:"-"`
}

// Continuation returns what a stored run is resumed with. It returns false if the job has nothing to do.
func (j Job) Continuation(stored agent.Stored) (agent.Continuation, bool) {
	isWhereItWas := j.Checkpoint.IsZero() || j.Checkpoint.Equal(stored.Updated)
	if j.Next != nil && isWhereItWas && (!j.Next.Withdraw || stored.Question != nil) {
		return *j.Next, true
	}
	wasCutOff := stored.Status == ""
	return agent.Continuation{}, wasCutOff
}

// An Outcome is how a job has ended.
type Outcome struct {
	// Result has the status failed if Err is set.
	agent.Result
	// Err is as [agent.Run] returns it, or an [ErrUnavailable].
	Err error
	// Checkpoint is when the run was stored as ended or parked. It is zero for a run that passed or was cut off.
	Checkpoint time.Time
}

// ErrUnavailable wraps a failure of the store or of the pool of browsers, which would fail any other job too.
var ErrUnavailable = errors.New("the worker is unavailable")

// Unavailable marks an error as an [ErrUnavailable], and keeps its message.
func Unavailable(err error) error { return unavailable{err} }

type unavailable struct{ error }

func (u unavailable) Unwrap() []error { return []error{u.error, ErrUnavailable} }

// IsPaused reports whether the run was paused, and has given up its browser.
func (o Outcome) IsPaused() bool { return errors.Is(o.Err, graph.ErrPaused) }

// Failing returns the outcome of a job that an error has ended, with what the run had gathered.
func (o Outcome) Failing(err error) Outcome {
	o.Err, o.Status, o.Reason, o.Cause = err, planner.Failed, advice.Error(err), cause.Of(err)
	return o
}

// OutcomeOf returns that of a run as it is stored.
func OutcomeOf(stored agent.Stored) Outcome {
	outcome := Outcome{Result: advice.Result(stored.Result)}
	if stored.Status != "" && stored.Status != planner.Passed {
		outcome.Checkpoint = stored.Updated
	}
	return outcome
}

// Local is the [Worker] that uses a browser of this machine.
type Local struct {
	// Browsers, if set, lends each run a warm browser. Otherwise each run opens its own.
	Browsers *executor.Pool
}

// Work is part of [Worker]. This is the one place where a run is loaded, and then started or resumed.
func (l Local) Work(ctx context.Context, job Job) (outcome Outcome) {
	err := safely.Call(func() (err error) {
		outcome, err = l.work(ctx, job)
		return err
	})
	if err != nil {
		outcome = Outcome{Result: EmptyResult(job.Goal.RunID)}.Failing(err)
	}
	return outcome
}

func (l Local) work(ctx context.Context, job Job) (Outcome, error) {
	config, id := job.Config, job.Goal.RunID
	stored, err := agent.Load(ctx, config, id)
	isNew := errors.Is(err, graph.ErrNotFound)
	if err != nil && !isNew {
		return Outcome{}, Unavailable(err)
	}
	next, goesOn := job.Continuation(stored)
	if !goesOn {
		return OutcomeOf(stored), nil
	}

	if l.Browsers != nil {
		browser, giveBack, err := l.Browsers.Borrow(ctx)
		if err != nil {
			return Outcome{}, Unavailable(err)
		}
		defer giveBack()
		config.Browser.Within = browser
	}
	if job.Commands != nil {
		job.Commands.Follow(obey(config.Control, len(stored.Steering)))
	}

	var outcome Outcome
	if hasGoal := job.Goal.Text != "" || job.Goal.Recipe != nil; isNew && hasGoal {
		outcome.Result, outcome.Err = agent.Run(ctx, config, job.Goal)
	} else {
		outcome.Result, outcome.Err = agent.Resume(ctx, config, id, next)
	}
	outcome.Result = advice.Result(outcome.Result)
	if outcome.Status != planner.Passed {
		stored, _ = agent.Load(context.WithoutCancel(ctx), config, id) // a run that could not start is not stored
		outcome.Checkpoint = OutcomeOf(stored).Checkpoint
	}
	return outcome, nil
}

// Discard is part of [Worker]. Nothing of a local run outlasts its job.
func (Local) Discard(context.Context, string) error { return nil }

// EmptyResult returns that of a run which has gathered nothing. It has empty lists, where JSON would otherwise have null.
func EmptyResult(runID string) agent.Result {
	return agent.Result{
		RunID: runID, Data: json.RawMessage("{}"), Verified: []string{}, Extracted: []nodes.Extracted{},
		Changes: []executor.Change{}, Downloads: []string{}, History: []nodes.Entry{},
	}
}
