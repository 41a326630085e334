package nodes

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/planner"
)

// A madeCall is all that one call adds to the state. The engine stores it as the
// call's outcome, so a resumed run learns what happened without doing it again.
type madeCall struct {
	Record   CallRecord      `json:"record"`
	Data     json.RawMessage `json:"data,omitempty"`
	Partial  bool            `json:"partial,omitempty"`
	Memo     Memo            `json:"memo"`
	Question *Question       `json:"question,omitempty"`
}

var errRestarted = errors.New("the browser was restarted before this")

// makeOnce makes the task's next call, or after a crash finds out what became of
// it. A call that was never begun has no record.
func (r *run) makeOnce(ctx context.Context, s *State, task planner.Task) (madeCall, error) {
	k := &keeper{run: r, node: ctx, state: s, index: s.NextCall, flagged: task.Risky && s.NextCall == lastCommitting(task.Calls)}
	call := task.Calls[s.NextCall]
	var failure error
	made, err := graph.Once(ctx, fmt.Sprint("call ", k.index), func(ctx context.Context) (made madeCall, _ error) {
		if r.Resumed {
			return made, fmt.Errorf("%w: %w", errRestarted, graph.ErrNotDone)
		}
		if made, failure = k.make(ctx, call); fatal(ctx, failure) {
			return made, fmt.Errorf("%w: %w", failure, graph.ErrUnknownOutcome)
		}
		return made, nil
	})
	switch {
	case errors.Is(err, errRestarted):
		return madeCall{}, errRestarted
	case errors.Is(err, graph.ErrUnknownOutcome):
		return k.cutOff(call), cmp.Or(failure, errCutOff)
	case err != nil:
		return madeCall{}, fault{err}
	case made.Record.Error != "":
		return made, errors.New(made.Record.Error)
	}
	return made, nil
}

var passive = strings.Fields(`browser_wait_for read_text read_table find scroll select_text search ask_user
	browser_handle_dialog browser_tabs browser_hover browser_navigate browser_navigate_back`)

// lastCommitting returns the index of the last call that can set something off.
func lastCommitting(calls []executor.Call) int {
	for i, call := range slices.Backward(calls) {
		if !slices.Contains(passive, call.Tool) || i == 0 {
			return i
		}
	}
	return -1
}

func (k *keeper) make(ctx context.Context, call executor.Call) (madeCall, error) {
	started, s, from := time.Now(), k.state, k.state.Memo.Address
	var outcome executor.Outcome
	var err error
	if call.Tool == askUser.Name {
		outcome, err = k.askUser(ctx, call)
	} else {
		outcome, err = k.Browser.Do(ctx, call, k.gate)
	}
	has := func(kind executor.EffectKind) bool {
		return slices.ContainsFunc(outcome.Effects, func(e executor.Effect) bool { return e.Kind == kind })
	}
	switch {
	case k.approval == "" || k.begun == nil || fatal(ctx, err):
	// A click that failed was not made, unless it is what followed that failed.
	case has(executor.Unanswered), err != nil && (errors.Is(err, executor.ErrFenced) || call.Tool != "browser_click" || has(executor.Navigated)):
		s.Memo.Doubts = appended(s.Memo.Doubts, *k.begun)
	case err == nil:
		s.Memo.Done = appended(s.Memo.Done, *k.begun)
	}
	if call.Tool == "search" {
		if s.Memo.Blocked = ""; errors.Is(err, executor.ErrBlocked) {
			s.Memo.Blocked = err.Error()
		}
	}
	// To open the answer to a form or to a risky link again might do its work again.
	if outcome.URL != "" && !outcome.Posted && (k.approval == "" || !outcome.Direct) && outcome.URL != k.unsafeAddress {
		s.Memo.Address = outcome.URL
	} else if outcome.URL != "" {
		k.unsafeAddress = outcome.URL
	}
	if err == nil && k.begun != nil && (has(executor.Navigated) || k.approval != "") {
		err = k.afterCall(ctx)
	}
	record := CallRecord{
		Call: call, Targets: outcome.Targets, Reresolved: outcome.Reresolved, Effects: outcome.Effects, Approval: k.approval,
		URL: outcome.URL, Milliseconds: time.Since(started).Milliseconds(),
	}
	if has(executor.Navigated) {
		record.From, record.Redirected, record.Reopenable = from, !outcome.Direct, s.Memo.Address == outcome.URL
	}
	if err != nil {
		record.Error = err.Error()
	}
	return madeCall{Record: record, Data: outcome.Data, Partial: outcome.Partial, Memo: s.Memo, Question: s.Question}, err
}

var errCutOff = errors.New("it was cut off, and whether it took effect is unknown: look for its result before you try again")

// cutOff records a call whose end was never seen. If the gate had let it set
// something off, that is in doubt from now on.
func (k *keeper) cutOff(call executor.Call) madeCall {
	made := madeCall{Record: CallRecord{Call: call, Error: errCutOff.Error()}, Memo: k.state.Memo}
	begun := k.begun
	if k.Resumed {
		if stored, err := graph.Once(k.node, k.attemptKey(), func(context.Context) (*attempt, error) { return nil, graph.ErrNotDone }); err == nil {
			begun = stored
		}
	}
	if begun != nil {
		made.Record.Targets = []executor.Identity{begun.Hit}
		made.Memo.Grants = slices.DeleteFunc(slices.Clone(made.Memo.Grants), func(key string) bool { return key == begun.Grant })
		made.Memo.Doubts = appended(made.Memo.Doubts, *begun)
	}
	return made
}
