package nodes

import (
	"cmp"
	"context"
	"fmt"
	"hash/fnv"
	"slices"
	"time"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/nodes/internal/immutable"
	"github.com/graphrun/graphrun/nodes/internal/ledger"
	"github.com/graphrun/graphrun/nodes/internal/program"
	"github.com/graphrun/graphrun/planner"
)

// report files the task in the ledger. A failed task drops the rest of its plan, or in a loop, of its item.
func (r *run) report(ctx context.Context, s *State) error {
	if len(s.Tasks) == 0 {
		return nil
	}
	if s.Memo.Stage == ready {
		s.failUnrun(cmp.Or(s.whyNotRun(), errPassedOver))
	}
	s.Memo.Stage = planned
	entry, isRefused := s.Current, s.Tasks[0].Refusal != ""
	r.refusedOnResume = r.refusedOnResume || r.Resumed && isRefused && !s.inLoop()
	isHeld := s.stopsDryRunAt(&entry)
	if entry.Error != "" && !isHeld {
		entry.NotRun = s.notRun()
		s.Tasks = s.Tasks[:1]
	}
	switch {
	case entry.Error == "" || isHeld:
	case !s.inLoop():
		s.Finish = nil
	case s.Memo.SignIns.Ended != nil && !s.Memo.SignIns.Ended.IsFinal: // the item goes on after the sign-in
	case s.Question == nil && (!r.Resumed || isRefused): // an item that is parked, or has lost its browser, is resumed and has not failed
		s.frame().Fail(entry)
	}
	s.Ledger, s.Tasks, s.Current = append(s.Ledger, entry), s.Tasks[1:], Entry{}
	if !s.inLoop() {
		if item, isDone := program.ItemDoneByHand(s.Items[s.Memo.Program.FirstItem:], s.Ledger); isDone {
			s.Items = immutable.Append(s.Items, item)
		}
	}
	r.progress(Progress{
		Kind: TaskFinished, Text: entry.Description, Outcome: entry.Error, Failed: entry.Error != "", Cause: entry.Cause,
		Elapsed: time.Duration(entry.Milliseconds) * time.Millisecond,
	})
	if isHeld {
		r.stopAtHeld(ctx, s)
		return nil
	}

	if !s.park(ctx) && s.Status == "" && len(s.Tasks) == 0 && s.Finish == nil && !s.inLoop() && s.Memo.SignIns.Ended == nil {
		r.noticeRepeats(ctx, s)
	}
	return nil
}

// reportPassedOver files what is left of a plan when a custom edge has led to Think, so that nobody takes it for done.
func (r *run) reportPassedOver(ctx context.Context, s *State) error {
	for s.Step > 0 && len(s.Tasks) > 0 && s.Status == "" {
		if s.Memo.Stage == planned {
			s.Memo.Stage = ready
		}
		if err := r.report(ctx, s); err != nil {
			return err
		}
	}
	s.Memo.Stage, s.Current = planned, Entry{}
	return nil
}

// notRun names the calls and tasks that are left of the plan.
func (s *State) notRun() (names []string) {
	for _, call := range s.Tasks[0].Calls[min(len(s.Current.Calls), len(s.Tasks[0].Calls)):] {
		names = append(names, CallRecord{Call: call}.String())
	}
	for _, task := range s.Tasks[1:] {
		names = append(names, fmt.Sprintf("the task %q", task.Description))
	}
	return names
}

const (
	remembered   = 12 // plans
	warnedRepeat = 2
	lastRepeat   = 5
)

// noticeRepeats counts the plans in a row that were tried before on the same page,
// which finds one action repeated as well as several in turn.
func (r *run) noticeRepeats(ctx context.Context, s *State) {
	digest := digestOfPlan(s)
	s.Memo.Repeats++
	if !slices.Contains(s.Memo.RecentPlans, digest) {
		s.Memo.Repeats = 0
		s.Memo.RecentPlans = immutable.Append(s.Memo.RecentPlans[max(0, len(s.Memo.RecentPlans)-remembered):], digest)
	}
	switch {
	case s.Memo.Repeats >= lastRepeat:
		last := s.Ledger[len(s.Ledger)-1]
		stuck := fmt.Errorf("stuck in a loop: the model kept repeating itself with no progress, last with %s", ledger.Line(last))
		s.end(ctx, planner.Failed, last.Cause.Wrap(stuck))
	case s.Memo.Repeats >= warnedRepeat:
		const warning = "You are in a loop: you have repeated this with no progress. Do something different, or finish; otherwise the run will be stopped."
		s.Notices = immutable.Append(s.Notices, warning)
		r.progress(Progress{Kind: Warned, Text: "the model is repeating itself"})
	}
}

// digestOfPlan sums up the last plan: what it did, and on which page.
func digestOfPlan(s *State) string {
	hash := fnv.New64a()
	idle := true
	for _, entry := range slices.Backward(s.history()) {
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
		fmt.Fprint(hash, s.Memo.ViewDigest)
	}
	return fmt.Sprintf("%x", hash.Sum64())
}
