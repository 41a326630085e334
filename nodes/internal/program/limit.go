package program

import (
	"slices"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/nodes/internal/ledger"
	"github.com/graphrun/graphrun/planner"
)

// A run's limit is one count for all of its loops. Once it is reached, each further item is left, and so are the tasks after its loop.

// isBeyondLimit reports whether an item must be left. One that has counted before, and has failed, may be tried again.
func (m *Machine) isBeyondLimit(earlier ledger.Item) bool {
	return m.Limit > 0 && m.Counted >= m.Limit && !earlier.Memo.Counted && !m.isWithinOnce()
}

// isWithinOnce reports whether a loop around the innermost one has a once. Its item then counts as one, since a job cannot remember half of it.
func (m *Machine) isWithinOnce() bool {
	return slices.ContainsFunc(m.Loops[:len(m.Loops)-1], func(loop Loop) bool { return loop.Task.Once != "" })
}

// countForLimit adds an item that has just ended to the count, if it is one that counts. The entries are the item's own.
//
// An item that has acted counts, unless an item within it has counted already. One that has only opened pages and read them counts too,
// unless a condition has then passed its work over, its own loop had nothing to do, or it was only read for a later loop.
func (m *Machine) countForLimit(item *ledger.Item, entries []ledger.Entry, earlier ledger.Item) {
	item.Memo.Counted = earlier.Memo.Counted || slices.ContainsFunc(item.Items, func(inner ledger.Item) bool { return inner.Memo.Counted })
	if m.Limit == 0 || item.Memo.Counted || item.Status == ledger.Skipped || m.isWithinOnce() {
		return
	}
	hasActed := slices.ContainsFunc(item.Changes, func(c executor.Change) bool { return !c.Lookup }) || slices.ContainsFunc(ledger.Calls(entries), acts)
	wasPassedOver := slices.ContainsFunc(entries, func(e ledger.Entry) bool { return e.ConditionMet != nil && !*e.ConditionMet && e.Error == "" })
	body := m.Loop().Task.Steps
	feedsLaterLoop := slices.ContainsFunc(m.Loops, func(loop Loop) bool { return hasLoop(loop.Rest) })
	onlyPrepared := feedsLaterLoop || hasLoop(body) || wasPassedOver && mayCommit(body)
	if hasActed || !onlyPrepared || item.Status == planner.Failed {
		item.Memo.Counted = true
		m.Counted++
	}
}

// acts reports whether a call did more than read or lead to another page. To tick a row is work, although only a later press sends it.
func acts(call ledger.CallRecord) bool {
	return call.Approval != "" || call.Checked != nil || executor.TraitsOf(call.Tool).Custom
}

func hasLoop(tasks []planner.Task) (found bool) {
	walk(tasks, func(task planner.Task) { found = found || task.ForEach != "" })
	return found
}

// mayCommit reports whether a call among the tasks can set something off.
func mayCommit(tasks []planner.Task) (found bool) {
	walk(tasks, func(task planner.Task) {
		found = found || slices.ContainsFunc(task.Calls, func(call executor.Call) bool { return executor.TraitsOf(call.Tool).Commits })
	})
	return found
}
