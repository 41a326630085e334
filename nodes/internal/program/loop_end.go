package program

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/jobkey"
	"github.com/graphrun/graphrun/nodes/internal/approval"
	"github.com/graphrun/graphrun/nodes/internal/ledger"
	"github.com/graphrun/graphrun/planner"
)

// This file ends an item and a loop, and says how each has gone. loop.go begins them.

// An EndedItem is an item with its place in its list.
type EndedItem struct {
	ledger.Item
	Number, Of int
	// Within names the items of the loops around it, as in ", in Alpha". It is "" if there are none.
	Within string
	// Once has its key, if it has one, and Record what its job is to remember under that.
	Once   Once
	Record jobkey.Record
}

// EndItem closes the frame of the item in hand, and adds that item to the frame around its loop.
// The verdict says why the item's work does not count. It is nil if the site has accepted and confirmed that work.
func (m *Machine) EndItem(verdict error) (EndedItem, error) {
	list, err := m.list()
	if err != nil {
		return EndedItem{}, err
	}
	loop := m.Loop()
	frame := loop.Frame
	if choices, isLimited := m.choicesWithin(m.Loops); isLimited && verdict == nil {
		verdict = checkReached(choices, &frame)
	}
	if frame.Difference != "" && frame.Failure != nil {
		frame.Failure = &Failure{Error: frame.Difference, Otherwise: planner.NeedsHumanReview}
	}
	loop.Frame = Frame{}
	around := m.Frame()

	awaitsDialog := loop.InDialog && frame.Failure == nil && frame.Once.Key == "" // a key is claimed only within its loop
	wasCutShort := frame.Failure != nil && frame.Failure.Cause.Kind == cause.Steered
	if verdict != nil && (frame.Failure == nil || wasCutShort) {
		frame.Failure, wasCutShort = &Failure{Error: verdict.Error(), Cause: cause.Of(verdict)}, false
		if unsent, isUnsent := errors.AsType[*Unsent](verdict); isUnsent {
			frame.Failure.Origin = unsent.Origin
		}
	}
	frame.Approvals.DropUnconfirmed()
	entries := m.Ledger[frame.FirstEntry:]
	item := frame.outcome(m.itemOf(list), entries)
	item.Memo.AwaitsDialog = awaitsDialog
	if frame.Failure != nil || len(m.Loops) > 1 { // an inner item is met again if its outer one is not done
		item.Memo.Sent = frame.Approvals.MayHaveTakenEffect(around.Approvals)
	}
	if wasCutShort && m.Interruption == Steered {
		item.Status, item.Memo.Waived = ledger.NotRun, true
	}

	var record jobkey.Record
	if frame.Once.Key != "" {
		item, record = m.Job.settle(frame, item, entries)
	}
	hasFailedWithin := slices.ContainsFunc(item.Items, ledger.IsOpen) // the picture is then that of the inner item
	if m.KeepsPictures && frame.Failure != nil && ledger.IsOpen(item) && !hasFailedWithin && m.Pictures < mostPictures {
		m.Pictures++
		item.Picture = m.Pictures
	}
	m.countForLimit(&item, frame.own(entries), list.earlier[item.Memo.Key])
	around.FollowsHeld = around.FollowsHeld || frame.IsHeld || frame.FollowsHeld
	loop.count(item, frame.Failure)
	if len(m.Loops) == 1 && len(frame.Approvals.Done)+len(frame.Approvals.Sent) > 0 {
		loop.Sent = approval.Memory{} // the items are alike, so the last one's calls stand for all
	}
	loop.Sent.AddSent(frame.Approvals)
	around.Approvals.AfterItem(frame.Approvals)
	around.Proof.AfterItem(frame.Proof)
	*m.itemsOfFrame() = append(*m.itemsOfFrame(), item)
	m.Settled = len(m.Ledger)
	loop.Index++
	return EndedItem{Item: item, Number: loop.Index, Of: len(list.items), Within: m.within(), Once: frame.Once, Record: record}, nil
}

// outcome completes the record of a frame's item.
func (f Frame) outcome(item ledger.Item, entries []ledger.Entry) ledger.Item {
	item.Item, item.Items, item.Changes = f.Item, f.Items, inOrder(f.Changes, f.Items)
	item.Memo.Frame, item.Memo.Loops, item.Memo.OnlyPrepared = f.Number, f.loopNames(), onlyPrepared(item, entries)
	for _, call := range ledger.Calls(f.own(entries)) {
		item.Calls = append(item.Calls, ledger.CallLine(call))
	}
	switch {
	case f.Failure != nil:
		item.Status, item.Reason = cmp.Or(f.Failure.Otherwise, planner.Failed), f.Failure.Error
		item.Memo.Cause, item.Memo.Step = f.Failure.Cause, f.Failure.Origin.Step
	case slices.ContainsFunc(f.Items, ledger.IsLeft):
		item.Status, item.Reason = ledger.NotRun, f.Items[slices.IndexFunc(f.Items, ledger.IsLeft)].Reason
	case f.IsHeld || f.FollowsHeld:
		item.Status = ledger.Held
	case slices.ContainsFunc(entries, func(e ledger.Entry) bool { return e.Type != planner.Group && ledger.IsWork(e) }):
		item.Status = planner.Passed
	default:
		item.Status = ledger.Skipped
	}
	return item
}

// own returns those of the entries that are the frame's, and not of a loop within it.
func (f Frame) own(entries []ledger.Entry) []ledger.Entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e ledger.Entry) bool { return e.Frame != f.Number })
}

func (l *Loop) count(item ledger.Item, failure *Failure) {
	if item.Status == ledger.Skipped {
		return
	}
	l.Tried++
	l.FailedInARow++
	l.SignedOut = failure != nil && failure.Cause.Kind == cause.SignedOut
	if isExpected := failure == nil || failure.Otherwise != ""; isExpected { // a check with otherwise is meant to fail for some items
		l.FailedInARow = 0
	}
}

// endLoop files the innermost loop as one entry. If an item is not done, the tasks after the loop are dropped.
func (m *Machine) endLoop(list *list) ledger.Entry {
	loop, missing := *m.Loop(), m.missingItems(list)
	m.Loops = slices.Clip(m.Loops[:len(m.Loops)-1])
	around := m.Frame()
	around.Approvals.AddSent(loop.Sent)

	items := ofLoop(slices.Clone(around.Items), loop)
	if !m.InLoop() {
		items = ofLoop(m.Outcomes(), loop)
		m.addFields(loop.Task.ForEach, list, items)
	} else {
		m.addFieldsWithin(loop.Task.ForEach, items)
	}
	*m.itemsOfFrame() = append(*m.itemsOfFrame(), missing...)
	items = append(items, missing...)
	entry := summary(m.entryFor(loop.Task), items)
	m.Ledger, m.Tasks = append(m.Ledger, entry), loop.Rest
	if slices.ContainsFunc(items, ledger.IsLeft) && !m.hasChoicesAhead() { // the tasks after the loop may take it that every item is done
		m.Tasks, m.LimitLeftTasks = nil, m.LimitLeftTasks || len(loop.Rest) > 0
	}
	if entry.Error != "" {
		m.Tasks = nil
	}
	if entry.Error != "" && m.InLoop() {
		around.Fail(entry)
	}
	return entry
}

// summary completes a loop's entry.
func summary(entry ledger.Entry, items []ledger.Item) ledger.Entry {
	counts := map[planner.Status]int{}
	var open []ledger.Item
	for _, item := range items {
		counts[item.Status]++
		if ledger.IsOpen(item) {
			open = append(open, item)
		}
		if item.Memo.Step > 0 && !slices.Contains(entry.FailedAt, item.Memo.Step) {
			entry.FailedAt = append(entry.FailedAt, item.Memo.Step)
		}
	}
	entry.Notes = []string{fmt.Sprintf("%d items: %d done, %d skipped, %d not done", len(items), counts[planner.Passed], counts[ledger.Skipped], len(open))}
	if held := counts[ledger.Held]; held > 0 {
		entry.Notes[0] += fmt.Sprintf(", %d held by the dry run", held)
	}
	if left := len(slices.DeleteFunc(slices.Clone(items), func(item ledger.Item) bool { return !ledger.IsLeft(item) })); left > 0 {
		entry.Notes[0] += fmt.Sprintf(", %d left for another run", left)
	}
	if len(open) == 0 {
		return entry
	}
	// The loop's cause is that an item is in doubt only if nothing else is wrong, since a model may mend the rest.
	if other := slices.IndexFunc(open, func(item ledger.Item) bool { return !waitsForPerson(item) }); other > 0 {
		open[0], open[other] = open[other], open[0]
	}
	entry.Error, entry.Cause = ledger.NotDone(open).Error(), cmp.Or(open[0].Memo.Cause, cause.Cause{Kind: cause.ItemsFailed})
	if !slices.ContainsFunc(open, blocksRun) {
		entry.Cause = cause.Cause{Kind: cause.Steered}
	}
	if counts[planner.NeedsHumanReview] == len(open) {
		entry.Otherwise = planner.NeedsHumanReview
	}
	return entry
}

func blocksRun(item ledger.Item) bool { return ledger.IsOpen(item) && !item.Memo.Waived }

// CheckItems keeps a run from passing on a part of its work.
func (m *Machine) CheckItems() error {
	if open := slices.DeleteFunc(m.Outcomes(), func(item ledger.Item) bool { return !blocksRun(item) }); len(open) > 0 {
		return ledger.NotDone(open)
	}
	if m.Selection != nil {
		return checkReached(m.Selection.Choices, &m.Run)
	}
	return nil
}
