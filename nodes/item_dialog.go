package nodes

import (
	"context"
	"fmt"
	"slices"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/loopbody"
	"github.com/graphrun/graphrun/nodes/internal/ledger"
	"github.com/graphrun/graphrun/planner"
)

// stopAtDialog stops the loop if its item has opened a dialog that no step has dealt with, and returns why that item is not done.
// The dialog may ask whether to go on, and it would lie over the next items.
func (r *run) stopAtDialog(ctx context.Context, s *State) error {
	frame, loop := s.frame(), s.Memo.Program.Loop()
	entries := s.Ledger[frame.FirstEntry:]
	calls := ledger.Calls(entries)
	isPress := func(call CallRecord) bool { return call.Interaction == executor.Pressed }
	if r.Resumed || r.isDry() || !slices.ContainsFunc(calls, isPress) {
		return nil
	}
	last, hasFailed := calls[len(calls)-1], frame.Failure != nil
	body := callsOf(loopbody.Of(loop.Task))
	// A body that begins by opening a page leaves a dialog behind, so that matters only if the dialog has held the work up.
	isLeftBehind := len(body) > 0 && body[0].Tool == "browser_navigate" && (hasFailed || slices.ContainsFunc(last.Changes, executor.Change.IsDone))
	isForeseen := !hasFailed && (!isPress(last) || endsInCheck(entries))
	isHarmless := isLeftBehind || isForeseen
	if isHarmless && !slices.ContainsFunc(calls, openedNativeDialog) {
		return nil
	}
	text, isNative := r.Browser.NewDialog(ctx)
	if !isNative && (text == "" || isHarmless) {
		return nil
	}
	loop.InDialog = true
	return fmt.Errorf("a dialog opened that no step answers: %q. Close it, and give the loop a step for it", text)
}

func openedNativeDialog(call CallRecord) bool {
	return slices.ContainsFunc(call.Effects, func(e executor.Effect) bool { return e.Kind == executor.DialogOpened })
}

// endsInCheck reports whether the page has been checked or read since the last call.
func endsInCheck(entries []Entry) bool {
	for _, entry := range slices.Backward(entries) {
		if len(entry.Calls) > 0 {
			break
		}
		if (entry.Type == planner.Check || entry.Type == planner.Retrieval) && ledger.IsWork(entry) {
			return true
		}
	}
	return false
}
