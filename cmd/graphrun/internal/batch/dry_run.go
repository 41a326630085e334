package batch

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/cmd/graphrun/internal/report"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/words"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

// readResults is [OpenResults] for a dry run. It learns which tasks a real batch would skip, and changes no file.
func readResults(path, stateDir string, how Opening) (*Results, error) {
	r := &Results{retry: how.Retry}
	if path == "" || how.Fresh {
		return r, nil
	}
	path, _, err := journalOf(path, how)
	if err != nil {
		return nil, err
	}
	old, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return r, nil
	}
	notes := notesOf(path, stateDir)
	if epoch, _ := os.ReadFile(notes); err == nil && len(epoch) > 0 {
		r.epoch, err = string(epoch), r.log.read(notes+".attempts")
	}
	if err != nil {
		return nil, err
	}
	if _, err := r.sift(old); err != nil {
		return nil, fmt.Errorf("%s is not a file of results (%w): pass another --out", path, err)
	}
	return r, nil
}

func (r *Results) addTried(l Line) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.tried = append(r.tried, l)
}

// PrintTried writes what the tasks of a dry run would send, in the order of their file: as one table, or as JSON Lines.
func (r *Results) PrintTried(w io.Writer, asJSON bool) error {
	slices.SortFunc(r.tried, func(a, b Line) int { return cmp.Compare(a.Row, b.Row) })
	var text strings.Builder
	if asJSON {
		for _, l := range r.tried {
			fmt.Fprintf(&text, "%s\n", shape.Encode(l))
		}
	} else {
		text.WriteString(triedText(r.tried))
	}
	_, err := io.WriteString(w, text.String())
	return err
}

func triedText(lines []Line) string {
	var held []nodes.HeldChange
	var untried, unchanged, failed []string
	for _, l := range lines {
		dryRun := cmp.Or(l.DryRun, &nodes.DryRun{}) // a task that could not start has none
		for _, change := range dryRun.WouldSend {
			change.Item = strings.TrimSuffix(l.label()+" › "+change.Item, " › ")
			held = append(held, change)
		}
		for _, step := range dryRun.Untried {
			if !slices.Contains(untried, step) {
				untried = append(untried, step)
			}
		}
		if l.Status != planner.Passed {
			failed = append(failed, l.label()+": "+l.Reason)
		} else if len(dryRun.WouldSend) == 0 {
			unchanged = append(unchanged, l.label())
		}
	}
	parts := []string{report.HeldText(held), report.UntriedText(untried), report.List("Nothing would be sent for:", unchanged), report.List("These did not pass:", failed)}
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" })
	if len(parts) == 0 {
		return ""
	}
	return strings.Join(parts, "\n\n") + "\n"
}

// label names a task for a person, by its line and its values.
func (l Line) label() string {
	var values []string
	if !madeUpID.MatchString(l.ID) {
		values = append(values, l.ID)
	}
	for _, name := range slices.Sorted(maps.Keys(l.Vars)) {
		values = append(values, words.Cut(l.Vars[name], 40))
	}
	return strings.TrimSuffix(fmt.Sprintf("line %d: %s", l.Row, strings.Join(values, " | ")), ": ")
}
