package nodes

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/planner"
)

// checkWait is how long a check waits for its condition.
const checkWait = 10 * time.Second

// toolExecution runs the task's calls with no model between them, then does its type's own work.
func (r *run) toolExecution(ctx context.Context, s State) (State, error) {
	if s.Current.Error != "" || len(s.Tasks) == 0 {
		return s, nil
	}
	task, started := s.Tasks[0], time.Now()
	read, err := r.runCalls(ctx, &s, task)
	switch {
	case err != nil:
	case task.Type == planner.Retrieval && (!read || len(task.Links) > 0):
		err = r.retrieve(ctx, &s, task)
	case task.Type == planner.Check:
		err = r.check(ctx, &s, task)
	}
	s.Current.Milliseconds += time.Since(started).Milliseconds()
	if errors.Is(err, executor.ErrLost) {
		return s, err
	}
	if err != nil {
		s.Current.Error = err.Error()
	}
	return s, nil
}

// runCalls stops at the first call that fails, and reports whether the last one read data.
func (r *run) runCalls(ctx context.Context, s *State, task planner.Task) (read bool, err error) {
	for s.NextCall < len(task.Calls) && err == nil {
		call, started := task.Calls[s.NextCall], time.Now()
		var outcome executor.Outcome
		outcome, err = r.Browser.Do(ctx, call, r.Gate)
		record := CallRecord{
			Call: call, Targets: outcome.Targets, Reresolved: outcome.Reresolved, Effects: outcome.Effects,
			URL: outcome.URL, Milliseconds: time.Since(started).Milliseconds(),
		}
		if err != nil {
			record.Error = err.Error()
		}
		if call.Tool == "search" {
			if s.Memo.Blocked = ""; errors.Is(err, executor.ErrBlocked) {
				s.Memo.Blocked = record.Error
			}
		}
		if read = outcome.Data != nil; read {
			s.Extracted = gather(s.Extracted, Extracted{
				Task: task.Description, URL: outcome.URL, Data: outcome.Data, Partial: outcome.Partial, Exact: true,
			}, outcome.Targets)
		}
		s.Current.Calls = appended(s.Current.Calls, record)
		s.NextCall++
		r.OnProgress(Progress{Kind: CallEnded, Step: s.Step, Text: record.text(), Outcome: record.outcome(), Failed: err != nil, Elapsed: time.Since(started)})
	}
	return read, err
}

func (r *run) check(ctx context.Context, s *State, task planner.Task) error {
	if task.Expect != (executor.Condition{}) {
		return r.Browser.Await(ctx, task.Expect, checkWait)
	}
	view, err := r.Browser.View(ctx, executor.ViewOptions{Budget: r.budget(*s).view, Goal: task.Description, Aside: true})
	if err != nil {
		return err
	}
	verdict, usage, err := r.Planner.Judge(ctx, planner.JudgeRequest{Goal: s.Goal, Claim: task.Description, View: view})
	s.Usage.Add(usage)
	s.Current.Usage.Add(usage)
	if err == nil && !verdict.Holds {
		err = fmt.Errorf("it does not hold: %s", verdict.Reason)
	}
	return err
}
