package recorder

import (
	"slices"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/operation"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

// isOfItem reports whether an entry belongs to one item of a model's loop.
func isOfItem(entry nodes.Entry) bool {
	return entry.Frame != 0 || entry.Place > 0 && entry.Origin.Step == 0
}

// itemsBefore returns the entries of the items of the loop whose own entry is at an index.
func itemsBefore(ledger []nodes.Entry, index int) []nodes.Entry {
	first := index
	for first > 0 && isOfItem(ledger[first-1]) {
		first--
	}
	return ledger[first:index]
}

// acceptedIn returns the changes of a call that the site has accepted.
func acceptedIn(call nodes.CallRecord) []executor.Change {
	return slices.DeleteFunc(slices.Clone(call.Changes), func(c executor.Change) bool { return !c.IsDone() })
}

// hasWorked reports whether a task did what it was for. A guard that fails is the program at work.
func hasWorked(entry nodes.Entry) bool {
	return entry.Error == "" || entry.Otherwise != "" || len(operationsOf([]nodes.Entry{entry})) > 0
}

// operationsOf returns those of the accepted changes of the entries, each once.
func operationsOf(entries []nodes.Entry) (operations []string) {
	for _, entry := range entries {
		for _, call := range entry.Calls {
			for _, change := range acceptedIn(call) {
				operations, _ = withOperation(operations, change.Operation, call.URL)
			}
		}
	}
	return operations
}

// withOperation adds an operation that was sent from a page, or merges it with one that is the same. It returns its index too.
func withOperation(operations []string, next, page string) ([]string, int) {
	i := slices.IndexFunc(operations, func(known string) bool { return operation.Same(known, next, page) })
	if i < 0 {
		return append(operations, next), len(operations)
	}
	operations[i] = operation.Merge(operations[i], next)
	return operations, i
}

func covers(all, some []string) bool {
	return !slices.ContainsFunc(some, func(op string) bool {
		return !slices.ContainsFunc(all, func(known string) bool { return operation.Same(known, op, "") })
	})
}

// A pastLoop is a loop that a model ran.
type pastLoop struct {
	// first is the index in the ledger of its first item's entries, and own that of its own entry.
	first, own int
	hasFailed  bool
	// operations are those by which its items changed something.
	operations []string
}

// withoutFailedLoops marks the loops that a recipe does not need as undone.
//
// Suppose a loop closes three tickets and fails on a wrong check. If the model then runs a better loop that closes the others,
// that one stands for both, and for what was done by hand between them. If its second loop only looks, the first one is the work.
func withoutFailedLoops(ledger []nodes.Entry) []nodes.Entry {
	var loops []pastLoop
	for i, entry := range ledger {
		if entry.Written != nil && entry.Written.ForEach != "" {
			items := itemsBefore(ledger, i)
			loops = append(loops, pastLoop{first: i - len(items), own: i, hasFailed: entry.Error != "", operations: operationsOf(items)})
		}
	}
	ledger = slices.Clone(ledger)
	for i, loop := range loops {
		if !loop.hasFailed {
			continue
		}
		later := loops[i+1:]
		better := slices.IndexFunc(later, func(other pastLoop) bool {
			return covers(other.operations, operationsOf(ledger[loop.first:other.first]))
		})
		switch {
		case better >= 0:
			undoAllButReads(ledger[loop.own:later[better].first])
		case len(loop.operations) == 0:
			ledger[loop.own].Undone = true
		case len(later) > 0 && len(later[0].operations) == 0 && !readsFields(*ledger[later[0].own].Written):
			ledger[later[0].own].Undone = true
		}
	}
	return ledger
}

func readsFields(loop planner.Task) bool {
	return slices.ContainsFunc(loop.Steps, func(task planner.Task) bool { return task.As != "" })
}

// undoAllButReads keeps the reads that have a name, since a later step may use them. It keeps the way to them too.
func undoAllButReads(entries []nodes.Entry) {
	isNamedRead := func(e nodes.Entry) bool { return e.Error == "" && e.Written != nil && e.Written.As != "" }
	hasRead := slices.ContainsFunc(entries, isNamedRead)
	for i := range entries {
		entry := &entries[i]
		if isNamedRead(*entry) || isOfItem(*entry) {
			continue
		}
		entry.Undone, entry.Calls = true, slices.Clone(entry.Calls)
		for j, call := range entry.Calls {
			entry.Calls[j].Undone = call.Undone || !hasRead || !onlyMoves(call)
		}
	}
}
