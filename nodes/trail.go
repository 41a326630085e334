package nodes

import (
	"context"
	"fmt"
	"slices"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/nodes/internal/approval"
	"github.com/graphrun/graphrun/planner"
)

// longestTrail bounds the memory of a trail, since each of its calls keeps the page that it was made on.
const longestTrail = 1000

// A Trail has the calls that a [Session] has made in one browser. Its zero value is empty.
//
// A run writes its ledger as it goes, since it knows its goal and its variables from the start. A session
// learns them only when a recipe is asked for, so its ledger is written then, by the same code.
type Trail struct {
	steps     []trailStep
	secrets   executor.SecretMemory
	files     int // counts the downloads that its steps have
	isTooLong bool
}

type trailStep struct {
	call    executor.Call
	outcome executor.Outcome
	err     error
	gate    *approval.Gate
	// files are the downloads that arrived with it.
	files []executor.Download
	// late is what the page did between this call and a request for a recipe, and settled is what it showed then.
	late    []executor.Activity
	settled executor.Sight
}

func (t *Trail) add(browser *executor.Browser, step trailStep, secrets executor.SecretMemory) {
	if t.isTooLong = t.isTooLong || len(t.steps) == longestTrail; t.isTooLong {
		t.steps = nil
		return
	}
	t.steps, t.secrets = append(t.steps, step), secrets
	t.addFiles(browser)
}

func (t *Trail) addFiles(browser *executor.Browser) {
	all, last := browser.DownloadedFiles(), &t.steps[len(t.steps)-1]
	last.files, t.files = append(last.files, all[min(t.files, len(all)):]...), len(all)
}

// Settle waits for what the last call has set off, and returns the number of calls so far.
func (t *Trail) Settle(ctx context.Context, browser *executor.Browser) (calls int, _ error) {
	if t.isTooLong {
		return 0, fmt.Errorf("this browser has made more than %d calls, which is too many for a recipe: close it, and do the job in a new one", longestTrail)
	}
	if len(t.steps) == 0 {
		return 0, nil
	}
	seen, err := browser.Observe(ctx, answerWait)
	last := &t.steps[len(t.steps)-1]
	last.late, last.settled = append(last.late, seen.Activity), seen.Sight
	t.addFiles(browser)
	last.gate.Heard(seen.Changes)
	if !fatal(ctx, err) {
		err = nil // a late change was refused, as its ending says
	}
	return len(t.steps), err
}

// State returns the state of a run that had this goal and these variables, made the calls from one index up to another, and passed.
// Its URL is the address of the page that the first of them was made on. Whether the site bears that pass out is for a proof to say.
func (t *Trail) State(ctx context.Context, browser *executor.Browser, from, to int, goal string, vars map[string]string) (State, error) {
	s := State{Goal: goal, Status: planner.Passed}
	r := &run{Config: &Config{Browser: browser, Vars: vars}, node: ctx, state: &s}
	for _, earlier := range t.steps[:from] {
		r.gate = earlier.decided()
		r.noteAddress(&s, earlier.outcome)
	}
	s.URL, s.Memo.Secrets = s.Memo.Address, t.secrets
	for _, step := range t.steps[from:to] {
		if err := r.fileStep(ctx, &s, step); err != nil {
			return s, err
		}
	}
	s.Data = r.machine(&s).Exportable(planner.Passed)
	return s, nil
}

// decided returns a gate that has only the step's decision. The step's own may still be asked about a late request.
func (step trailStep) decided() *approval.Gate {
	return &approval.Gate{Decision: step.gate.Decision, InDialog: step.gate.InDialog}
}

// fileStep adds a call to the ledger, as a plan of one task.
func (r *run) fileStep(ctx context.Context, s *State, step trailStep) error {
	task := planner.Task{Type: planner.Action, Calls: []executor.Call{step.call}}
	if executor.TraitsOf(step.call.Tool).Reads {
		task.Type = planner.Retrieval
	}
	s.Step++
	s.Tasks, s.Current, r.gate = []planner.Task{task}, Entry{Step: s.Step, Type: task.Type}, step.decided()
	made, failure := r.noteCall(ctx, s, step.call, step.outcome, step.err)
	if err := r.file(s, made, task); err != nil {
		return err
	}
	if failure != nil {
		s.Current.Error, s.Current.Cause = failure.Error(), cause.Of(failure)
	}
	for _, activity := range step.late {
		s.Memo.Program.FileChanges(activity.Changes, s.Items)
	}
	s.addFiles(step.files)
	s.Ledger, s.Tasks, s.Current = append(s.Ledger, s.Current), nil, Entry{}
	return nil
}

// Sights returns the page before the last of the calls up to an index that touched the site, and the page when that part was settled.
func (t *Trail) Sights(to int) (before, last executor.Sight) {
	for _, step := range slices.Backward(t.steps[:to]) {
		if step.outcome.Before.Lines != nil {
			return step.outcome.Before, t.steps[to-1].settled
		}
	}
	return before, last
}
