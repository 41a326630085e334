package nodes

import (
	"context"
	"fmt"
	"hash/fnv"
	"slices"
	"time"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/planner"
)

// report files the task in the ledger. A failed task drops the rest of its plan.
func (r *run) report(ctx context.Context, s State) (State, error) {
	if len(s.Tasks) == 0 {
		return s, nil
	}
	entry := s.Current
	if entry.Error != "" {
		for _, call := range s.Tasks[0].Calls[s.NextCall:] {
			entry.NotRun = append(entry.NotRun, CallRecord{Call: call}.String())
		}
		for _, task := range s.Tasks[1:] {
			entry.NotRun = append(entry.NotRun, fmt.Sprintf("the task %q", task.Description))
		}
		s.Tasks, s.Finish = s.Tasks[:1], nil
	}
	s.Ledger, s.Tasks, s.Current, s.NextCall = appended(s.Ledger, entry), s.Tasks[1:], Entry{}, 0
	r.OnProgress(Progress{
		Kind: TaskFinished, Step: s.Step, Text: entry.Description, Outcome: entry.Error,
		Failed: entry.Error != "", Elapsed: time.Duration(entry.Milliseconds) * time.Millisecond,
	})
	if q := s.Question; q != nil {
		return s.end(ctx, planner.NeedsHumanReview, "%s", q), nil
	}
	if len(s.Tasks) == 0 && s.Finish == nil {
		return r.noticeLoop(ctx, s), nil
	}
	return s, nil
}

const (
	remembered   = 12 // plans
	warnedRepeat = 2
	lastRepeat   = 5
)

// noticeLoop counts the plans in a row that were tried before on the same page,
// which finds one action repeated as well as several in turn.
func (r *run) noticeLoop(ctx context.Context, s State) State {
	mark := markOf(s)
	if s.Memo.Repeats++; !slices.Contains(s.Memo.Marks, mark) {
		s.Memo.Repeats = 0
		s.Memo.Marks = appended(s.Memo.Marks[max(0, len(s.Memo.Marks)-remembered):], mark)
	}
	switch {
	case s.Memo.Repeats >= lastRepeat:
		last := s.Ledger[len(s.Ledger)-1]
		return s.end(ctx, planner.Failed, "stuck in a loop: the model kept repeating itself with no progress, last with %s", last.line())
	case s.Memo.Repeats >= warnedRepeat:
		const warning = "You are in a loop: you have repeated this with no progress. Do something different, or finish; otherwise the run will be stopped."
		s.Notices = appended(s.Notices, warning)
		r.OnProgress(Progress{Kind: Warned, Step: s.Step, Text: "the model is repeating itself"})
	}
	return s
}

// markOf sums up the last plan: what it did, and on which page.
func markOf(s State) string {
	hash := fnv.New64a()
	idle := true
	for _, entry := range slices.Backward(s.Ledger) {
		if entry.Step != s.Step {
			break
		}
		fmt.Fprint(hash, entry.Type, entry.Notes)
		idle = idle && (entry.Type == planner.Action || entry.Error != "")
		for _, call := range entry.Calls {
			fmt.Fprint(hash, call.String())
			idle = idle && call.Tool != "scroll" && !slices.ContainsFunc(call.Effects, func(e executor.Effect) bool { return e.Kind != executor.Unanswered })
		}
	}
	// A clock on the page must not make a plan that did nothing look new.
	if !idle {
		fmt.Fprint(hash, s.Memo.Fingerprint)
	}
	return fmt.Sprintf("%x", hash.Sum64())
}
