package program

import (
	"maps"
	"slices"

	"github.com/graphrun/graphrun/nodes/internal/ledger"
	"github.com/graphrun/graphrun/planner"
)

// mostShown is the number of items that one question shows, and so that one yes covers.
const mostShown = 100

// A BulkAnswer is a person's answer for many items of a loop at once.
type BulkAnswer struct {
	// Until is the index of the first item that the yes does not cover.
	Until int `json:"until,omitempty"`
	// Refused says that the answer was no, which stops the loop.
	Refused bool `json:"refused,omitempty"`
	// Reasons has, for each step that has asked, why it did. A step that asks for another reason needs a new yes.
	Reasons map[int]string `json:"reasons,omitempty"`
	// Offered is what Until becomes on a yes to the open question. It is 0 if that question is about one item.
	Offered int `json:"offered,omitempty"`
}

// An Offer has the items and the steps that one yes is to cover.
type Offer struct{ Items, Steps []string }

// Covers reports whether an earlier yes covers the item in hand, whose step at a place wants approval for a reason.
// If not, the offer says what else the question should be about. It is empty for the last item, and outside a loop.
func (m *Machine) Covers(place int, reason string) (bool, Offer) {
	if !m.InLoop() || !m.Loop().hasItem() {
		return false, Offer{}
	}
	loop := m.Loop()
	answer := &loop.Answer
	earlier, hasAsked := answer.Reasons[place]
	answer.Reasons = maps.Collect(maps.All(answer.Reasons))
	answer.Reasons[place] = reason
	if loop.Index < answer.Until && (!hasAsked || earlier == reason) {
		return true, Offer{}
	}

	answer.Until, answer.Offered = 0, 0
	list, err := m.list()
	if err != nil {
		return false, Offer{} // the loop fails for that at its next item
	}
	items, next := []string{ledger.Label(loop.Frame.Item) + m.within()}, loop.Index+1
	for ; next < len(list.items) && len(items) < mostShown; next++ {
		leftOutAs, _ := m.leftOut(list, next)
		if list.earlier[list.keys[next]].Status != planner.Passed && leftOutAs == "" && m.wouldRun(list, next) {
			items = append(items, ledger.Label(list.items[next])+m.within())
		}
	}
	if len(items) == 1 {
		return false, Offer{}
	}
	answer.Offered = next
	return false, Offer{Items: items, Steps: stepsIn(loop.Task.Steps, "")}
}

// Answer takes a person's yes or no to a question for approval.
func (m *Memory) Answer(yes bool) {
	if !m.InLoop() {
		return
	}
	answer := &m.Loop().Answer
	if answer.Offered > 0 {
		answer.Until, answer.Refused, answer.Offered = answer.Offered, !yes, 0
	}
	if !yes {
		answer.Until = 0
	}
}

// stepsIn writes a body's calls as they were written, each under its conditions.
func stepsIn(tasks []planner.Task, indent string) (lines []string) {
	for _, task := range tasks {
		inner := indent
		if task.When != "" {
			lines, inner = append(lines, indent+"when "+task.When+":"), indent+"  "
		}
		for _, call := range task.Calls {
			lines = append(lines, inner+ledger.CallRecord{Call: call}.String())
		}
		lines = append(lines, stepsIn(task.Steps, inner)...)
		if len(task.Else) > 0 {
			lines = slices.Concat(lines, []string{indent + "else:"}, stepsIn(task.Else, inner))
		}
	}
	return lines
}
