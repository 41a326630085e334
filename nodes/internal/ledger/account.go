package ledger

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/planner"
)

// Account says what a run that passed has done: what it read, how the items of its loops went, and which changes
// the site accepted. It is the answer of a replay whose recipe gives none.
func Account(read []Extracted, items []Item, changes []executor.Change) string {
	var lines []string
	for _, e := range read {
		lines = append(lines, fmt.Sprintf("- %s: %s", cmp.Or(e.Name, e.Origin.Title, e.Task), inBrief(shape.Decode(e.Data))))
	}
	lines = slices.Concat(lines, linesOfLoops(items), linesOfChanges(changes))
	return cmp.Or(strings.Join(lines, "\n"), "The recipe's steps ran, and its checks hold.")
}

func inBrief(value any) string {
	switch v := value.(type) {
	case []any:
		return Counted(len(v), "item")
	case shape.Object:
		var parts []string
		for _, m := range v {
			parts = append(parts, m.Key+": "+inBrief(m.Value))
		}
		return strings.Join(parts, "; ")
	}
	return fmt.Sprint(value)
}

func linesOfLoops(items []Item) (lines []string) {
	for len(items) > 0 {
		first, counts := items[0], map[planner.Status]int{}
		for len(items) > 0 && items[0].Memo.Loop == first.Memo.Loop {
			counts[items[0].Status]++
			items = items[1:]
		}
		lines = append(lines, fmt.Sprintf("- Went through %s: %d done, %d skipped", first.List, counts[planner.Passed], counts[Skipped]))
	}
	return lines
}

// linesOfChanges names no record, since a request may name its record by a value that was typed.
func linesOfChanges(changes []executor.Change) (lines []string) {
	var operations []string
	counts := map[string]int{}
	for _, change := range changes {
		if !change.IsDone() {
			continue
		}
		if counts[change.Operation] == 0 {
			operations = append(operations, change.Operation)
		}
		counts[change.Operation]++
	}
	for _, operation := range operations {
		lines = append(lines, fmt.Sprintf("- The site accepted %s: %s", Counted(counts[operation], "change"), operation))
	}
	return lines
}

// Counted writes a number with its noun: "1 item", or "2 items".
func Counted(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}
