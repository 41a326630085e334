package program

import (
	"slices"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/nodes/internal/ledger"
	"github.com/graphrun/graphrun/planner"
)

// ItemDoneByHand returns the item at which a loop has stopped for a dialog, as passed, if the run has since confirmed that dialog.
//
// Suppose each step for Ann has worked, and Archive has opened "Are you sure?". The model presses Yes, and the site accepts that.
// Ann is then archived, so a better loop must go on with the next item, and not try her again.
func ItemDoneByHand(items []ledger.Item, entries []ledger.Entry) (_ ledger.Item, isDone bool) {
	awaitsDialog := func(item ledger.Item) bool { return item.Memo.AwaitsDialog }
	if slices.ContainsFunc(items, awaitsDialog) { // few runs have one, and Latest copies every item
		items = ledger.Latest(items)
	}
	i := slices.IndexFunc(items, awaitsDialog)
	if i < 0 {
		return ledger.Item{}, false
	}
	item := items[i]
	for place, entry := range slices.Backward(entries) {
		if entry.Frame == item.Memo.Frame {
			isDone = confirmsDialog(ledger.Calls(entries[place+1:]))
			break
		}
	}
	// Its changes are in the record of its first try, and the confirmation is among the run's own.
	item.Status, item.Reason, item.Changes = planner.Passed, "", nil
	item.Memo = ledger.ItemMemo{Loop: item.Memo.Loop, Key: item.Memo.Key, Frame: item.Memo.Frame, LoopName: item.Memo.LoopName, Values: item.Memo.Values}
	return item, isDone
}

// confirmsDialog reports whether the first press among the calls is made in a dialog, and has its change accepted.
func confirmsDialog(calls []ledger.CallRecord) bool {
	for _, call := range calls {
		isAnswer := call.InDialog || call.Tool == "browser_handle_dialog"
		switch {
		case call.Error == "" && isAnswer && len(call.Objections) == 0:
			if call.Interaction != executor.Filled {
				return slices.ContainsFunc(call.Changes, executor.Change.IsDone)
			}
		case call.From != "", call.Interaction == executor.Pressed, call.Interaction == executor.Dismissed:
			return false
		}
	}
	return false
}
