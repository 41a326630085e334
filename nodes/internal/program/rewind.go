package program

import (
	"slices"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/nodes/internal/approval"
	"github.com/graphrun/graphrun/nodes/internal/ledger"
	"github.com/graphrun/graphrun/planner"
)

// Rewind undoes the work of the innermost frame that was lost when a site's session ended, and returns the address to go on at.
// The last safe address is the last one that can be opened again without doing anything twice.
//
// A frame that has left no mark on a site starts again from its beginning, since the old session may have held a part of its
// work, such as the first page of a wizard. Any other frame goes on at the last safe address, and keeps all that it has sent.
func (m *Machine) Rewind(lastSafe string, restart ledger.Restart) (address string) {
	frame := m.Frame()
	if frame.Failure != nil {
		return lastSafe
	}
	if m.canStartOver() {
		m.Ledger = ledger.MarkAllUndone(m.Ledger, frame.FirstEntry)
		frame.Proof, frame.Duties = frame.Proof.ForItem(), nil
		if frame == &m.Run {
			m.Extracted = slices.DeleteFunc(slices.Clone(m.Extracted), func(e ledger.Extracted) bool { return e.Origin.Step > 0 })
		}
		return frame.Address
	}

	// A change that left late is not in the record of its call, so the ledger alone does not show that this call must stay done.
	for _, c := range frame.Changes {
		if LeavesMark(c.Change) {
			restart.From = max(restart.From, c.Change.Key.Entry)
		}
	}
	m.Ledger = ledger.MarkUndone(m.Ledger, restart)
	isRedone := func(entry int) bool { return entry > 0 && entry <= len(m.Ledger) && m.Ledger[entry-1].Undone }
	frame.Duties = slices.DeleteFunc(slices.Clone(frame.Duties), func(d Duty) bool { return isRedone(d.Entry) })
	frame.Proof.Failed = slices.DeleteFunc(slices.Clone(frame.Proof.Failed), func(failed executor.Change) bool {
		return slices.ContainsFunc(frame.Changes, func(c Change) bool { return c.Change.Key.ID == failed.Key.ID && isRedone(c.Change.Key.Entry) })
	})
	return lastSafe
}

// canStartOver is false outside a loop for a model's tasks, since a model plans anew and does not do them again.
func (m *Machine) canStartOver() bool {
	frame := m.Frame()
	if frame.Address == "" || slices.ContainsFunc(frame.Changes, func(c Change) bool { return LeavesMark(c.Change) }) {
		return false
	}
	return !slices.ContainsFunc(m.Ledger[frame.FirstEntry:], func(e ledger.Entry) bool {
		isOfLoop := e.Frame != frame.Number || e.Type == planner.Group && e.ConditionMet == nil
		isModels := frame == &m.Run && e.Origin.Step == 0
		return isOfLoop || isModels || !e.Undone && slices.ContainsFunc(e.Calls, CallLeavesMark)
	})
}

// LeavesMark reports whether a site may have done something for a change.
func LeavesMark(change executor.Change) bool {
	return !change.Lookup && approval.MayHaveTakenEffect(change)
}

// CallLeavesMark reports whether a call must not be made a second time. A tool of the user's own may do its work with no request.
func CallLeavesMark(call ledger.CallRecord) bool {
	gotFile := slices.ContainsFunc(call.Effects, func(e executor.Effect) bool { return e.Kind == executor.Downloaded })
	workedUnseen := call.Approval.IsYes() && call.Error == "" && len(call.Changes) == 0 && call.From == ""
	return gotFile || workedUnseen || slices.ContainsFunc(call.Changes, LeavesMark)
}
