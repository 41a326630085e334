package notice

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/internal/words"
	"github.com/graphrun/graphrun/planner"
)

// mostLines is the number of runs that a digest names.
const mostLines = 10

// A Digest gathers the runs of a batch for one notice. Its zero value is empty, and it is safe for concurrent use.
type Digest struct {
	mu     sync.Mutex
	counts map[planner.Status]int
	due    int
	lines  map[planner.Status][]string
}

// Add counts the run of a task, and names it if it is worth a notice.
func (d *Digest) Add(task string, result agent.Result) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.counts == nil {
		d.counts, d.lines = map[planner.Status]int{}, map[planner.Status][]string{}
	}
	d.counts[result.Status]++
	if !IsDue(result) {
		return
	}
	if d.due++; len(d.lines[result.Status]) < mostLines {
		line := fmt.Sprintf("- %s, %s: %s", words.Cut(task, 40), strings.ToLower(outcomes[result.Status]), words.Cut(DetailsOf(result), 160))
		if result.RunID != "" {
			line += " (run " + result.RunID + ")"
		}
		d.lines[result.Status] = append(d.lines[result.Status], words.OneLine(line))
	}
}

// Take returns the notice of the runs so far, with no job and no link yet, and whether it is worth sending. It empties the digest.
func (d *Digest) Take() (n Notice, isDue bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	var lines []string
	for _, status := range []planner.Status{planner.Passed, planner.NeedsHumanReview, planner.Failed} { // the worst comes out first
		if d.lines[status] != nil {
			n.Status, lines = status, slices.Concat(d.lines[status], lines)
		}
	}
	if d.due > mostLines {
		lines = append(lines[:mostLines], fmt.Sprintf("- and %d more", d.due-mostLines))
	}
	counts := fmt.Sprintf("%d passed, %d failed, %d need a person", d.counts[planner.Passed], d.counts[planner.Failed], d.counts[planner.NeedsHumanReview])
	n.Details, isDue = strings.Join(slices.Insert(lines, 0, counts), "\n"), d.due > 0
	d.counts, d.lines, d.due = nil, nil, 0
	return n, isDue
}
