package nodes

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/words"
	"github.com/graphrun/graphrun/planner"
)

// checkWait is how long a check waits for its condition.
const checkWait = 10 * time.Second

// toolExecution runs the task's calls with no model between them, then does its type's own work.
func (r *run) toolExecution(ctx context.Context, s *State) error {
	if s.Current.Error != "" || len(s.Tasks) == 0 {
		return nil
	}
	task, started := s.Tasks[0], time.Now()
	read, err := r.runCalls(ctx, s, task)
	if isUnwatched := isReplayed(task) || s.Memo.Loop.isActive(); err == nil && isUnwatched && !r.Resumed {
		err = r.stopAtRefusal(ctx, s)
	}
	switch {
	case err != nil:
	case task.Type == planner.Action && len(task.Calls) > 0: // it is done, even if a restart has only recalled its calls
	case r.Resumed:
		err = errRestarted
	case s.Dropped && !read:
		err = errDropped
	case task.Type == planner.Retrieval && (!read || len(task.Links) > 0):
		err = r.retrieve(ctx, s, task)
	case task.Type == planner.Check:
		err = r.check(ctx, s, task)
	}
	s.Current.Milliseconds += time.Since(started).Milliseconds()
	if !fatal(ctx, err) {
		if err != nil {
			s.Current.Error, s.Current.Cause = err.Error(), cause.Of(err)
		}
		if err = r.afterCall(ctx); ctx.Err() != nil {
			return nil //nolint:nilerr // the task has ended as it has, and must not be tried again for this
		}
	}
	if err != nil && ctx.Err() != nil { // the engine stops before the next node, with what this one has gathered
		s.Current.Error, err = "interrupted", nil
	}
	return err
}

func (r *run) afterCall(ctx context.Context) error {
	if r.Resumed || r.AfterCall == nil { // in a new browser no page is open yet
		return nil
	}
	if err := r.AfterCall(ctx); err != nil {
		return fault{err}
	}
	return nil
}

// runCalls stops at the first call that fails, and reports whether the last one read data.
func (r *run) runCalls(ctx context.Context, s *State, task planner.Task) (read bool, err error) {
	for s.NextCall < len(task.Calls) && err == nil {
		var made madeCall
		made, err = r.journaledCall(ctx, s, task)
		record := made.Record
		if record.Tool == "" {
			break
		}
		s.NextCall++
		err = cmp.Or(err, s.file(made, task))
		s.Downloads, read = r.downloads(s), made.Data != nil
		if !made.isNew && !r.Resumed { // it was told of before the pause
			continue
		}
		r.progress(Progress{
			Kind: CallFinished, Text: record.String(), Outcome: record.outcome(), Failed: err != nil, Cause: record.Cause,
			Elapsed: time.Duration(record.Milliseconds) * time.Millisecond,
		})
	}
	return read, err
}

// file writes a call's results into the state.
func (s *State) file(made madeCall, task planner.Task) error {
	s.Current.Calls = appended(s.Current.Calls, made.Record)
	s.Memo, s.Question = made.Memo, made.Question
	if made.Data != nil {
		target, _ := made.Record.Args["target"].(string)
		column, _ := made.Record.Args["column"].(string)
		name := task.As
		if slices.ContainsFunc(task.Calls[s.NextCall:], func(c executor.Call) bool { return executor.TraitsOf(c.Tool).Reads }) {
			name = "" // it is the last read's
		}
		s.noteFieldLanguage(name, made.Language)
		return s.keep(Extracted{
			Name: name, Stopped: made.Stopped, Language: made.Language,
			Task: task.Description, Origin: task.Origin, URL: made.Record.URL, Data: made.Data, Partial: made.Partial, Exact: true, Label: strings.TrimSpace(target + " " + column),
		}.withLacks(made.Record.Effects), made.Record.Targets)
	}
	return nil
}

func (r *run) check(ctx context.Context, s *State, task planner.Task) (err error) {
	onPage := task.Expect
	onPage.Expr = ""
	switch {
	case task.Expect == executor.Condition{}:
		err = r.judge(ctx, s, task.Description)
	case onPage != executor.Condition{}:
		if err = r.Browser.Await(ctx, onPage, checkWait); err == nil {
			s.Memo.Proof.Checked(onPage, r.lastFacts(s))
		}
	}
	isBroken := false // the expression could not be evaluated, which is no answer to the guard
	if err == nil && task.Expect.Expr != "" {
		err = r.checkExpression(s, task)
		isBroken = s.Current.Held == nil
	}
	if err != nil && !isBroken {
		s.Current.Otherwise = task.Otherwise
	}
	return err
}

// judge asks the model whether the page, and what the run has done, bear out a claim.
func (r *run) judge(ctx context.Context, s *State, claim string) error {
	budget := r.budget(s)
	view, err := r.Browser.View(ctx, executor.ViewOptions{Budget: budget.view, Goal: claim, Aside: true})
	if err != nil {
		return err
	}
	verdict, usage, err := r.Planner.Judge(ctx, planner.JudgeRequest{
		Goal: s.Goal, Claim: words.Cut(claim, 2000), View: view, History: history(s.Ledger, budget.history), Data: preview(s.Extracted, budget.data),
	})
	s.Usage.Add(usage)
	if len(s.Tasks) > 0 {
		s.Current.Usage.Add(usage)
	}
	if err == nil && !verdict.Holds {
		err = fmt.Errorf("the judge found that it does not hold: %s", verdict.Reason)
	}
	return err
}
