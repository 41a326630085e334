package nodes

import (
	"slices"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/nodes/internal/approval"
	"github.com/graphrun/graphrun/planner"
)

// markUndone returns the ledger with the calls marked that a new browser has lost. That browser
// opens the last safe address, so what was typed or opened there since is gone, and what was sent stays done.
func markUndone(ledger []Entry, memo Memo) []Entry {
	ledger = slices.Clone(ledger)
	walk := undoing{form: memo.Asked, retrying: memo.Retrying}
	for i := len(ledger) - 1; i >= memo.Loop.From && !walk.arrived && ledger[i].Type != goalEntry; i-- {
		entry := &ledger[i]
		if entry.Type == planner.Group && entry.Held == nil {
			break // a loop that has ended stays done
		}
		entry.Calls = slices.Clone(entry.Calls)
		undone := entry.Type == planner.Check && !walk.spent || len(entry.Calls) > 0
		for j := len(entry.Calls) - 1; j >= 0; j-- {
			call := &entry.Calls[j]
			call.Undone = call.Undone || walk.undoes(*call)
			undone = undone && call.Undone
		}
		entry.Undone = entry.Undone || undone
	}
	return ledger
}

// An undoing walks back through the calls, from the last one to the page that can be opened again.
type undoing struct {
	form     []executor.Field // as the call that waited for a person had it
	retrying bool             // the last thing that was sent is to be tried again

	hasLater bool // a later call has been seen
	inDialog bool // a later call needs a dialog, whose opener has not been seen yet
	spent    bool // a later call has sent what these ones prepared
	arrived  bool
}

func (u *undoing) undoes(call CallRecord) bool {
	if u.arrived || call.Reopenable {
		u.arrived = true
		return false
	}
	failed := call.Error != ""
	commits := !failed && (approval.Decision(call.Approval).IsYes() || call.Deed == executor.Pressed && len(call.Changes) > 0)
	if commits && u.retrying {
		commits, u.retrying = false, false
	}
	// A later call needs the answer to a harmless form, and only that form leads there.
	if call.Posted && call.Approval == "" && u.hasLater && !u.spent {
		commits = false
	}
	u.hasLater = true

	switch {
	case call.InDialog && !commits && !u.spent:
		u.inDialog = true
		return !failed
	case failed || call.Read:
		return false
	case u.inDialog:
		u.inDialog = call.Deed != executor.Pressed || call.InDialog
		return true
	case commits:
		u.spent = true
		return false
	}
	return !u.spent || call.Deed == executor.Filled && slices.ContainsFunc(call.Targets, u.isStillFilled)
}

func (u *undoing) isStillFilled(target executor.Identity) bool {
	return slices.ContainsFunc(u.form, func(field executor.Field) bool { return field.Name == target.Name && field.Value != "" })
}
