package recorder

import (
	"slices"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner/recipe"
)

// A replay stops at a refusal and at an objection. This file keeps those that the recorded run got past from stopping it.

// wasMended reports whether the site turned a press down, and took the same form later. The recipe needs only the second press.
func (r *recorder) wasMended(call nodes.CallRecord) bool {
	isTurnedDown := func(change executor.Change) bool {
		return change.Ending == executor.Refused || len(call.Objections) > 0
	}
	i := slices.IndexFunc(call.Changes, isTurnedDown)
	if i < 0 || call.Deed != executor.Pressed || call.Tool == "browser_type" {
		return false
	}
	isLater := false
	for _, other := range r.calls() {
		for _, change := range other.Changes {
			if isLater && change.Ending == executor.Accepted && change.IsSameForm(call.Changes[i]) && (call.Changes[i].Ending == executor.Refused || len(other.Objections) == 0) {
				return true
			}
		}
		isLater = isLater || slices.Contains(other.Changes, call.Changes[i])
	}
	return false
}

// alertChecks returns a check for what the page said after the run's last deed, if the recipe would have no other.
// A replay then passes on that very alert, such as "Signed in", and on no other.
func (r *recorder) alertChecks(call nodes.CallRecord) []step {
	if len(call.Objections) == 0 || len(r.Memo.PageQuotes) > 0 {
		return nil
	}
	deeds := slices.DeleteFunc(r.calls(), func(c nodes.CallRecord) bool { return c.Deed != executor.Pressed && c.Deed != executor.Filled })
	text := r.values.Check(call.Objections[0])
	if text == "" || len(deeds) == 0 || !slices.Equal(deeds[len(deeds)-1].Objections, call.Objections) {
		return nil
	}
	return []step{{Step: recipe.Step{Check: &executor.Condition{Text: text}}}}
}

func (r *recorder) calls() (calls []nodes.CallRecord) {
	for _, entry := range r.Ledger {
		calls = append(calls, entry.Calls...)
	}
	return calls
}
