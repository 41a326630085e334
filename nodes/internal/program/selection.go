package program

import (
	"encoding/json"
	"errors"
	"slices"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/nodes/internal/approval"
	"github.com/graphrun/graphrun/nodes/internal/ledger"
	"github.com/graphrun/graphrun/planner"
)

// This file makes a selection of the items of a run that has ended. selected.go holds the next run to it.

// A Selection limits a run to the work that an earlier run has left: the items that a dry run has shown, or those that a real run has not done.
type Selection struct {
	Choices
	// FromDryRun says that a person has seen a dry run of this work, so a loop which that never came to has no item to work on.
	FromDryRun bool `json:"from_dry_run,omitempty"`
	// Sent is what the earlier runs may have done outside their loops' items. Only a person lets it be done again.
	Sent []approval.Attempt `json:"sent,omitempty"`
}

// Choices are what a selection knows of the loops in one frame.
type Choices struct {
	// Loops has the names of the loops that were begun, also of those with an empty list.
	Loops []string `json:"loops,omitempty"`
	Items []Choice `json:"items,omitempty"`
}

// A Choice is an item of an earlier run.
type Choice struct {
	// Loop is the name of its loop. Key is the one that a once gave it, and Values the digest of the values that it was listed with.
	Loop   string `json:"loop"`
	Key    string `json:"key,omitempty"`
	Values string `json:"values"`
	// Item also has the fields that the loop's body has read.
	Item json.RawMessage `json:"item"`
	Need Need            `json:"need"`
	// WasShown says that a dry run has shown these values, so the item is worked on only if it still has them.
	WasShown bool `json:"was_shown,omitempty"`
	// Sent are its calls that may have taken effect.
	Sent   []approval.Attempt `json:"sent,omitempty"`
	Within Choices            `json:"within,omitzero"`
}

// A Need says what is left to do for a [Choice].
type Need string

const (
	// due means that its work is to be done.
	due Need = "due"
	// prepared means that it has passed, but only in a browser that is gone: it ticked a row, say, for a press after its loop.
	prepared Need = "prepared"
	// done means that it must not be worked on again.
	done Need = "done"
	// unwanted means that it was no part of the earlier run's work.
	unwanted Need = "unwanted"
)

// Remaining returns the selection for a run that follows this one. The items are this run's, and before is the selection that it had itself, if any.
func (m *Memory) Remaining(items []ledger.Item, isDry bool, before *Selection) (*Selection, error) {
	if before == nil {
		before = new(Selection)
	}
	items = ledger.Latest(items[m.FirstItem:])
	if slices.ContainsFunc(items, func(item ledger.Item) bool { return item.Memo.Values == "" }) {
		return nil, errors.New("an earlier release has stored it, without what tells its items apart")
	}
	earlier := before.Choices
	if m.InLoop() && m.Loops[0].Frame.Choice > 0 { // the run was cut off, and nobody knows how far the item in hand had got
		earlier.Items = slices.Clone(earlier.Items)
		earlier.Items[m.Loops[0].Frame.Choice-1].Need = unwanted
	}
	next := &Selection{Choices: choicesOf(items, m.Run.loopNames(), earlier, isDry), FromDryRun: isDry || before.FromDryRun}
	if !isDry {
		next.Sent = slices.Concat(m.Run.Approvals.Uncertain, unseenByChanges(m.Run.Approvals.Done), doubtsOf(inOrder(m.Run.Changes, nil), approval.Attempt{}))
	}
	return next, nil
}

// choicesOf makes a choice of each item of a frame. The frame's earlier choices that it never came to stay as they were.
func choicesOf(items []ledger.Item, loops []string, earlier Choices, isDry bool) Choices {
	next := Choices{Loops: slices.Compact(slices.Sorted(slices.Values(slices.Concat(loops, earlier.Loops))))}
	wasMet := map[int]bool{}
	for _, item := range items {
		var before Choice
		if number := item.Memo.Choice; number > 0 {
			before, wasMet[number] = earlier.Items[number-1], true
		}
		next.Items = append(next.Items, choiceOf(item, before, isDry))
	}
	for i, choice := range earlier.Items {
		if !wasMet[i+1] {
			next.Items = append(next.Items, choice)
		}
	}
	return next
}

func choiceOf(item ledger.Item, before Choice, isDry bool) Choice {
	if item.Status == ledger.Skipped && (before.Need == done || before.Need == prepared) {
		return before
	}
	choice := Choice{
		Loop: item.Memo.LoopName, Key: item.Key, Values: item.Memo.Values, Item: item.Item, Need: unwanted, WasShown: isDry,
		Within: choicesOf(item.Items, item.Memo.Loops, before.Within, isDry),
	}
	hasDueItems := slices.ContainsFunc(choice.Within.Items, func(inner Choice) bool { return inner.Need == due })
	switch {
	case isDry && (item.Status == ledger.Held || hasDueItems):
		choice.Need = due
	case item.Status == planner.Passed && (isDry || item.Memo.OnlyPrepared):
		choice.Need = prepared
	case item.Status == planner.Passed:
		choice.Need = done
	case !isDry && ledger.IsOpen(item):
		choice.Need, choice.Sent = due, sentBy(item)
	}
	if before.WasShown && choice.Need != done { // each further try is held to the dry run too
		choice.Values, choice.Item, choice.WasShown = before.Values, before.Item, true
	}
	return choice
}

// sentBy returns what an item may have done, apart from the items within it.
// Its changes count besides its calls, since a mended recipe may send the same by another button.
func sentBy(item ledger.Item) []approval.Attempt {
	calls := item.Memo.Sent
	if len(item.Items) > 0 { // those of the inner items are among them
		calls = unseenByChanges(calls)
	}
	var lastCall approval.Attempt // a yes to this call then covers its change
	if len(calls) > 0 {
		lastCall = approval.Attempt{Origin: calls[len(calls)-1].Origin, Hit: calls[len(calls)-1].Hit}
	}
	isInner := map[string]bool{}
	for _, change := range inOrder(nil, item.Items) {
		isInner[change.Key.ID] = true
	}
	own := slices.DeleteFunc(slices.Clone(item.Changes), func(c executor.Change) bool { return isInner[c.Key.ID] })
	return slices.Concat(calls, doubtsOf(own, lastCall))
}

// doubtsOf returns an attempt for each change that the site may have taken, by which the gate asks before the same is sent again.
func doubtsOf(changes []executor.Change, call approval.Attempt) (doubts []approval.Attempt) {
	for _, change := range changes {
		if LeavesMark(change) && !change.IsDownload() {
			call.Form = change.Key.Form
			doubts = append(doubts, call)
		}
	}
	return doubts
}

// unseenByChanges returns the attempts that no change of their frame stands for: a risky link, a custom tool, or a doubt from an earlier run.
func unseenByChanges(attempts []approval.Attempt) []approval.Attempt {
	return slices.DeleteFunc(slices.Clone(attempts), func(a approval.Attempt) bool {
		return a.Form == "" && a.Hit.Role != "link" && a.Hit.Role != "tool"
	})
}

// onlyPrepared reports whether all that an item did was to tick or fill something in, which the site has not heard of.
func onlyPrepared(item ledger.Item, entries []ledger.Entry) bool {
	calls := ledger.Calls(entries)
	hasFilled := slices.ContainsFunc(calls, func(call ledger.CallRecord) bool { return call.Checked != nil || call.Interaction == executor.Filled })
	return hasFilled && !slices.ContainsFunc(calls, CallLeavesMark) && !slices.ContainsFunc(item.Changes, LeavesMark)
}
