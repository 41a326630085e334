package ledger

import (
	"slices"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/planner"
)

// A Restart says where a run stood when it got a new browser.
type Restart struct {
	// From is the index of the first entry that can be undone, which in a loop is the first of the item in hand.
	From int
	// Form is that of the question which the run had parked on.
	Form []executor.Field
	// Retries says that the run had failed, so that the last thing it sent is to be tried again.
	Retries bool
	// Confirmed is the check that the page has met with news of the last change, if there is one.
	Confirmed executor.Condition
}

// MarkUndone returns the ledger with the calls marked that a new browser has lost. That browser
// opens the last safe address, so what was typed or opened there since is gone, and what was sent stays done.
func MarkUndone(entries []Entry, restart Restart) []Entry {
	entries = slices.Clone(entries)
	walk := undoing{form: restart.Form, retrying: restart.Retries}
	for i := len(entries) - 1; i >= restart.From && !walk.arrived && entries[i].Type != EndOfGoal; i-- {
		entry := &entries[i]
		if isEndedLoop := entry.Type == planner.Group && entry.ConditionMet == nil; isEndedLoop {
			break
		}
		// A check is made again, unless it has seen a confirmation such as "Saved", which the new page will not show.
		sawConfirmation := !restart.Retries && entry.Expect == restart.Confirmed && entry.Expect != executor.Condition{}
		undone := entry.Type == planner.Check && !walk.spent && !sawConfirmation || len(entry.Calls) > 0
		entry.Calls = slices.Clone(entry.Calls)
		for j := len(entry.Calls) - 1; j >= 0; j-- {
			call := &entry.Calls[j]
			call.Undone = call.Undone || walk.undoes(*call, entry.Origin.Step > 0)
			undone = undone && call.Undone
		}
		entry.Undone = entry.Undone || undone
	}
	return entries
}

// An undoing walks back through the calls, from the last one to the page that can be opened again.
type undoing struct {
	form     []executor.Field // as the call that waited for a person had it
	retrying bool             // the last thing that was sent is to be tried again

	hasLater   bool // a later call has been seen
	actedLater bool // one of them does more than read
	inDialog   bool // a later call needs a dialog, whose opener has not been seen yet
	spent      bool // a later call has sent what these ones prepared
	arrived    bool
}

func (u *undoing) undoes(call CallRecord, isReplayed bool) bool {
	if u.arrived || call.Reopenable {
		u.arrived = true
		return false
	}
	failed := call.Error != ""
	commits := !failed && (call.Approval.IsYes() || call.Interaction == executor.Pressed && len(call.Changes) > 0)
	if commits && u.retrying {
		commits, u.retrying = false, false
	}
	// A later call needs the answer to a harmless form, and only that form leads there. If the answer was only read,
	// the form was the work itself, unless it was a search. To send it again would make a twin.
	isSearch := !slices.ContainsFunc(call.Changes, func(c executor.Change) bool { return !c.Lookup })
	if call.Posted && call.Approval == "" && !u.spent && (u.actedLater || u.hasLater && isSearch) {
		commits = false
	}
	// A file outlasts its browser, so a model will not get it again. A recipe does, since its next step may need the same filters.
	gotFile := slices.ContainsFunc(call.Effects, func(e executor.Effect) bool { return e.Kind == executor.Downloaded })
	commits = commits || gotFile && !failed && !isReplayed
	u.hasLater, u.actedLater = true, u.actedLater || !call.Read

	switch {
	case call.InDialog && !commits && !u.spent:
		u.inDialog = true
		return !failed
	case failed || call.Read:
		return false
	case u.inDialog:
		u.inDialog = call.Interaction != executor.Pressed || call.InDialog
		return true
	case commits:
		u.spent = true
		return false
	}
	return !u.spent || call.Interaction == executor.Filled && slices.ContainsFunc(call.Targets, u.isStillFilled)
}

func (u *undoing) isStillFilled(target executor.Identity) bool {
	return slices.ContainsFunc(u.form, func(field executor.Field) bool { return field.Name == target.Name && field.Value != "" })
}

// MarkAllUndone returns the ledger with every entry from an index on marked as undone.
func MarkAllUndone(entries []Entry, from int) []Entry {
	entries = slices.Clone(entries)
	for i := from; i < len(entries); i++ {
		entries[i] = entries[i].WithAllUndone()
	}
	return entries
}

// WithAllUndone returns the entry as one that has to be done again, and whose pages are none to go back to.
func (e Entry) WithAllUndone() Entry {
	e.Undone, e.Calls = true, slices.Clone(e.Calls)
	for i := range e.Calls {
		e.Calls[i].Undone, e.Calls[i].Reopenable = true, false
	}
	return e
}
