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
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/words"
	"github.com/graphrun/graphrun/nodes/internal/immutable"
	"github.com/graphrun/graphrun/nodes/internal/ledger"
	"github.com/graphrun/graphrun/nodes/internal/program"
	"github.com/graphrun/graphrun/planner"
)

// checkWait is how long a check waits for its condition.
const checkWait = 10 * time.Second

// toolExecution runs the task's calls with no model between them, then does its type's own work.
func (r *run) toolExecution(ctx context.Context, s *State) error {
	if len(s.Tasks) == 0 {
		return nil
	}
	s.Memo.Stage = executed
	if why := s.whyNotRun(); why != nil {
		s.failUnrun(why)
	}
	if s.Current.Error != "" {
		return nil
	}
	task, started := s.Tasks[0], time.Now()
	before := beforeTask{address: s.Memo.Address, extracted: s.Extracted, frame: *s.frame()}
	read, err := r.runCalls(ctx, s, task)
	if isUnwatched := program.IsReplayed(task) || s.inLoop(); err == nil && isUnwatched && !r.Resumed {
		err = r.stopAtRefusal(ctx, s)
	}
	if err == nil && task.Did != nil && len(s.Current.Calls) > 0 {
		err = r.checkAgainstDid(ctx, s, task, before.address)
	}
	switch {
	case err != nil:
	case task.Type == planner.Action && len(task.Calls) > 0: // it is done, even if a restart has only recalled its calls
	case r.Resumed:
		err = errRestarted
	case s.isInterrupted() && !read:
		err = errDropped
	case task.Type == planner.Retrieval && (!read || len(task.Links) > 0):
		err = r.retrieve(ctx, s, task)
	case task.Type == planner.Check:
		err = r.check(ctx, s, task)
	}
	s.addFiles(r.Browser.DownloadedFiles()) // one may have come while a check waited
	err = r.noticeSignOut(ctx, s, before, err)
	err = r.judgeDryTask(ctx, s, task, err)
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
	for len(s.Current.Calls) < len(task.Calls) && err == nil {
		var made madeCall
		made, err = r.journaledCall(ctx, s, task)
		record := made.Record
		if record.Tool == "" {
			break
		}
		err = cmp.Or(err, r.file(s, made, task))
		s.addFiles(made.Files)
		read = made.Data != nil
		if !made.isNew && !r.Resumed { // it was told of before the pause
			continue
		}
		r.progress(Progress{
			Kind: CallFinished, Text: record.String(), Outcome: ledger.Outcome(record), Failed: err != nil, Cause: record.Cause,
			Elapsed: time.Duration(record.Milliseconds) * time.Millisecond,
		})
	}
	return read, err
}

// file writes a call's results into the state.
func (r *run) file(s *State, made madeCall, task planner.Task) error {
	s.Current.Calls, s.Question = immutable.Append(s.Current.Calls, made.Record), made.Question
	s.Memo.takeCall(made.Memo)
	r.bindGate()
	if made.Data == nil {
		return nil
	}
	target, _ := made.Record.Args["target"].(string)
	column, _ := made.Record.Args["column"].(string)
	read := Extracted{
		Name: task.As, Task: task.Description, Origin: task.Origin, Exact: true, Label: strings.TrimSpace(target + " " + column),
		URL: made.Record.URL, Language: made.Language, Data: made.Data, Partial: made.Partial, Stopped: made.Stopped,
	}
	if string(made.Data) == "[]" {
		read.Columns = made.Columns
	}
	if slices.ContainsFunc(task.Calls[len(s.Current.Calls):], func(c executor.Call) bool { return executor.TraitsOf(c.Tool).Reads }) {
		read.Name = "" // only the task's last read gets its name
	}
	return r.keep(s, ledger.WithLacks(read, made.Record.Effects), made.Record.Targets)
}

func (r *run) keep(s *State, read Extracted, table []executor.Identity) error {
	r.hasReadNothing = shape.IsEmpty(shape.Decode(read.Data))
	m := r.machine(s)
	defer r.takeBack(s, m)
	return m.Keep(read, table)
}

func (r *run) check(ctx context.Context, s *State, task planner.Task) (err error) {
	onPage := task.Expect
	onPage.Expr = ""
	switch {
	case task.Expect == executor.Condition{}:
		err = r.judge(ctx, s, task.Description)
	case onPage != executor.Condition{}:
		await := r.Browser.AwaitUntilRest
		if s.isReplaying() {
			await = r.Browser.Await
		}
		if err = await(ctx, onPage, checkWait); err == nil {
			s.frame().Proof.Checked(onPage, r.lastFacts(s))
		}
	}
	isBroken := false // the expression could not be evaluated, which is no answer to the guard
	if err == nil && task.Expect.Expr != "" {
		var isFalse bool
		if isFalse, err = r.machine(s).CheckExpression(task); isFalse {
			s.Current.ConditionMet = new(false)
		}
		isBroken = !isFalse
	}
	if err != nil && !isBroken {
		s.Current.Otherwise = task.Otherwise
	}
	return err
}

// isReplaying reports whether the task in hand is a recipe's, so that no model waits to hear how it went.
func (s *State) isReplaying() bool {
	return len(s.Tasks) > 0 && program.IsReplayed(s.Tasks[0]) || s.inLoop() && program.IsReplayed(s.Memo.Program.Loop().Task)
}

// judge asks the model whether the page, and what the run has done, bear out a claim.
func (r *run) judge(ctx context.Context, s *State, claim string) error {
	budget := r.budget(s)
	view, err := r.Browser.View(ctx, executor.ViewOptions{Budget: budget.view, Goal: claim, Aside: true})
	if err != nil {
		return err
	}
	verdict, usage, err := r.Planner.Judge(ctx, planner.JudgeRequest{
		Goal: s.Goal, Claim: words.Cut(claim, 2000), View: view, History: ledger.History(s.history(), budget.history), Data: ledger.Preview(s.Extracted, budget.data),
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
