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

// A loop stops after this many items in a row have failed. A model's loop in which none has worked yet stops sooner.
const (
	mostFailures        = 10
	mostInitialFailures = 3
)

// mostPictures is the number of a run's failed items that get a picture.
const mostPictures = 1000

// A Loop is a for_each that is running.
type Loop struct {
	// Task is the loop as it was written, and Rest has the tasks that come after it.
	Task planner.Task   `json:"task"`
	Rest []planner.Task `json:"rest,omitempty"`
	// Number is in the memo of each of its items. A loop that Mends an earlier one has that one's number, and runs only its open items.
	Number int  `json:"number"`
	Mends  bool `json:"mends,omitempty"`

	// Name is the one by which another run knows the loop.
	Name string `json:"name,omitempty"`

	// KeyPrefix begins the keys that its once gives, if its job has several lists.
	KeyPrefix string `json:"key_prefix,omitempty"`

	// Index is that of the item in hand, or between two items, that of the next one.
	Index int `json:"index"`
	// Frame is that of the item in hand. Between two items it is zero.
	Frame Frame `json:"frame,omitzero"`

	// FramesBefore counts the frames that had been opened when the loop began. Those of its items have higher numbers.
	FramesBefore int `json:"frames_before,omitempty"`

	// Tried counts the items that were not skipped, and FailedInARow the last ones of those that failed.
	Tried        int `json:"tried,omitempty"`
	FailedInARow int `json:"streak,omitempty"`
	// SignedOut says that an item has failed since its site's session had ended, so that the next ones would fail too.
	SignedOut bool `json:"signed_out,omitempty"`
	// InDialog says that an item has left a dialog open, which would lie over the next ones.
	InDialog bool `json:"in_dialog,omitempty"`
	// Answer is a person's yes or no to many items at once.
	Answer BulkAnswer `json:"cover,omitzero"`
	// Sent has the calls of its items that the frame around the loop must not repeat unasked.
	Sent approval.Memory `json:"lately,omitzero"`
}

func (l *Loop) hasItem() bool { return l.Frame.Item != nil }

// Outcomes returns each item of the current goal's loops once, as it last ended.
func (m *Machine) Outcomes() []ledger.Item { return ledger.Latest(m.Items[m.FirstItem:]) }

func ofLoop(items []ledger.Item, loop Loop) []ledger.Item {
	return slices.DeleteFunc(items, func(item ledger.Item) bool { return item.Memo.Loop != loop.Number })
}

// itemsOfFrame returns the list to which the innermost frame's loops add their items.
func (m *Machine) itemsOfFrame() *[]ledger.Item {
	if frame := m.Frame(); frame != &m.Run {
		return &frame.Items
	}
	return &m.Items
}

// beginLoop starts the loop that the tasks begin with.
func (m *Machine) beginLoop() error {
	// The list may be the wrong one if the page has objected to what came before it, such as a filter.
	for _, objection := range m.Frame().Proof.Objections {
		if !objection.IsAlert {
			return cause.PageObjected.Wrap(objection)
		}
	}
	tasks := planner.Grouped(m.Tasks)
	loop := Loop{Task: tasks[0].WithItemNamed(m.Scope(tasks[0]).Names), Rest: tasks[1:], Number: len(*m.itemsOfFrame()) + 1, FramesBefore: m.FramesOpened}
	if !m.InLoop() {
		for _, item := range m.Outcomes() {
			if ledger.IsOpen(item) && item.List == loop.Task.ForEach {
				loop.Number, loop.Name, loop.Mends = item.Memo.Loop, item.Memo.LoopName, true
			}
		}
	}
	if loop.Name == "" {
		loop.Name = m.Frame().nameLoop(loop.Task)
	}
	earlierOnces, err := m.giveKeys(&loop)
	if err != nil {
		return err
	}
	list, err := m.readList(loop, len(m.Loops))
	if err != nil {
		return err
	}
	if loop.Mends {
		m.Run.Approvals.Uncertain = nil // each failed item has stored its own uncertain calls
	}
	m.Loops, m.Tasks = append(m.Loops, loop), nil
	return m.rekey(list, earlierOnces)
}

// beginItem opens a frame for the next item that is to run. It reports whether there is one.
func (m *Machine) beginItem(list *list) (bool, error) {
	loop, around := m.Loop(), m.Frame()
	for ; loop.Index < len(list.items); loop.Index++ {
		earlier := list.earlier[list.keys[loop.Index]]
		if earlier.Status == planner.Passed || earlier.Status == ledger.Held {
			continue
		}
		once, passedOver, err := m.admit(list, earlier)
		if err != nil {
			return false, err
		}
		choice, number := m.choiceAt(list, loop.Index)
		if status, reason := m.leftOut(list, loop.Index); status != "" && (passedOver == nil || passedOver.Status != ledger.Skipped) {
			passedOver = new(m.itemOf(list))
			passedOver.Status, passedOver.Reason, passedOver.Key = status, reason, cmp.Or(once.Key, choice.Key)
		}
		if passedOver != nil {
			passedOver.Memo.Sent = choice.Sent
			if choice.Need == done {
				passedOver.Item = withEarlierFields(passedOver.Item, choice)
			}
			*m.itemsOfFrame() = append(*m.itemsOfFrame(), *passedOver)
			continue
		}
		if once.Key != "" && !once.Claimed { // an earlier try has sent nothing, or a person wants it made again
			earlier.Memo.Sent = nil
		}
		if isFreedByJob := once.Key != "" && once.Key == choice.Key; !isFreedByJob {
			earlier.Memo.Sent = slices.Concat(earlier.Memo.Sent, choice.Sent)
		}
		why := m.whyStop(loop)
		if why == "" && m.isBeyondLimit(earlier) {
			why = ledger.LimitReached
		}
		if why == "" {
			m.FramesOpened++
			loop.Frame = Frame{
				Number: m.FramesOpened, FirstEntry: len(m.Ledger), Item: list.items[loop.Index], Once: once, Choice: number,
				Approvals: around.Approvals.ForItem(earlier.Memo.Sent), Proof: around.Proof.ForItem(),
			}
			m.Tasks, m.Settled = list.body, len(m.Ledger)
			return true, nil
		}
		item := m.itemOf(list)
		item.Status, item.Memo.Sent, item.Key = ledger.Skipped, earlier.Memo.Sent, once.Key
		if m.wouldRun(list, loop.Index) {
			item.Status, item.Reason, item.Memo.Waived = ledger.NotRun, why, m.Interruption == Steered
		}
		*m.itemsOfFrame() = append(*m.itemsOfFrame(), item)
	}
	return false, nil
}

// itemOf begins the record of the item at the innermost loop's index.
func (m *Machine) itemOf(list *list) ledger.Item {
	l := m.Loop()
	memo := ledger.ItemMemo{Loop: l.Number, Key: list.keys[l.Index], LoopName: l.Name, Values: list.values[l.Index]}
	_, memo.Choice = m.choiceAt(list, l.Index)
	return ledger.Item{List: l.Task.ForEach, Item: list.items[l.Index], Memo: memo}
}

// whyStop returns why no further item is tried, or "".
func (m *Machine) whyStop(loop *Loop) string {
	isUntested := !IsReplayed(loop.Task) && loop.FailedInARow == loop.Tried
	switch {
	case m.Interruption != "":
		return "a person stepped in"
	case loop.SignedOut:
		return "the session had ended"
	case loop.InDialog:
		return "a dialog was open"
	case loop.Answer.Refused:
		return "a person refused the loop"
	case loop.FailedInARow >= mostFailures, isUntested && loop.FailedInARow >= mostInitialFailures:
		return fmt.Sprintf("the %d items before it had failed", loop.FailedInARow)
	}
	return ""
}

// wouldRun is false for an item of the innermost loop that the conditions are sure to skip.
func (m *Machine) wouldRun(list *list, index int) bool {
	loops := slices.Clone(m.Loops)
	loops[len(loops)-1].Frame.Item = list.items[index]
	return slices.ContainsFunc(list.body, func(task planner.Task) bool {
		if task.When == "" || len(task.Else) > 0 {
			return true
		}
		isMet, err := m.scopeIn(loops, task).Holds(task.When)
		return isMet || err != nil
	})
}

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

// ResumeItem gives the item in hand the tasks that it has not done yet, or that a restart has undone.
func (m *Machine) ResumeItem(inNewBrowser bool) error {
	list, err := m.list()
	if err != nil {
		return err
	}
	if outermost := &m.Loops[0]; inNewBrowser && !IsReplayed(outermost.Task) {
		outermost.Rest = nil // its refs were another browser's
	}
	if frame := m.Loop().Frame; frame.Item != nil && frame.Failure == nil && !frame.IsHeld {
		m.Tasks = planner.Remaining(list.body, ledger.Past(frame.own(m.Ledger[frame.FirstEntry:])))
	}
	return nil
}
