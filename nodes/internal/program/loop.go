package program

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/graphrun/graphrun/internal/cause"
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
