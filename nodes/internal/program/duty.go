package program

import (
	"fmt"
	"slices"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/operation"
	"github.com/graphrun/graphrun/nodes/internal/ledger"
	"github.com/graphrun/graphrun/planner"
)

// This file holds a recipe's step to what it did when it was recorded.

// A Duty is what a step that has run must have sent. It is kept until the frame is judged, since a page may send a change seconds later.
type Duty struct {
	// Entry is the number of the step's entry in the ledger, from 1.
	Entry int `json:"entry"`
	// Description and Origin name the step, and Page is the address of the page that it ran on.
	Description string         `json:"description"`
	Origin      planner.Origin `json:"origin"`
	Page        string         `json:"page"`
	// Sends are the operations that it must send, and MaySend the others that it is known to.
	Sends   []string `json:"sends,omitempty"`
	MaySend []string `json:"may_send,omitempty"`
	// OnlyFills says that the step set a value. A page that saves itself may send that with the values of later steps.
	OnlyFills bool `json:"only_fills,omitempty"`
}

// DutyOf returns what a task must send, if its entry will have a number and it runs on a page. The task has a Did.
func DutyOf(task planner.Task, entry int, page string) Duty {
	return Duty{Entry: entry, Description: task.Description, Origin: task.Origin, Page: page, Sends: task.Did.Sends, MaySend: task.Did.MaySend}
}

// Knows reports whether the step sent such a change when it was recorded.
func (d Duty) Knows(change executor.Change) bool {
	return slices.ContainsFunc(slices.Concat(d.Sends, d.MaySend), func(recorded string) bool { return operation.Same(recorded, change.Operation, d.Page) })
}

// unsent returns the first of the step's operations that is not among a frame's changes, or "".
func (d Duty) unsent(changes []Change) string {
	for _, recorded := range d.Sends {
		isSent := slices.ContainsFunc(changes, func(c Change) bool {
			isOwn := c.Change.Key.Entry == d.Entry || d.OnlyFills && c.Change.Key.Entry > d.Entry
			return isOwn && operation.Same(recorded, c.Change.Operation, d.Page)
		})
		if !isSent {
			return recorded
		}
	}
	return ""
}

// An Unsent is the failure of a step that did not make its change.
type Unsent struct {
	Duty
	Operation string
}

func (u Unsent) Error() string {
	return fmt.Sprintf("it did not send %s, as it did when it was recorded", u.Operation)
}

// Unsent returns the first of the frame's duties that has not been met so far, or nil.
func (f *Frame) Unsent() *Unsent {
	for _, duty := range f.Duties {
		if op := duty.unsent(f.Changes); op != "" {
			return &Unsent{duty, op}
		}
	}
	return nil
}

// HasNothingToSend reports whether the last call of the entries left all as it was, so that the page had no reason to send a change.
// That is so if it set what was set already, or if it pressed Save after other calls had done only that.
func HasNothingToSend(entries []ledger.Entry) bool {
	wasSo := false
	isLast := true
	for _, entry := range slices.Backward(entries) {
		for _, call := range slices.Backward(entry.Calls) {
			switch {
			case call.WasSo && isLast:
				return true
			case call.WasSo:
				wasSo = true
			case call.Interaction == executor.Filled:
				return false
			case !isLast && (len(call.Changes) > 0 || call.From != ""): // the form began after this call
				return wasSo
			}
			isLast = false
		}
	}
	return wasSo
}
