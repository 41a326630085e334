package ledger

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/words"
	"github.com/graphrun/graphrun/planner"
)

// History writes the ledger for a prompt: the last two plans call by call, and older tasks folded to
// a line each. Where that is too long it drops the oldest lines, and of those the routine ones first.
func History(ledger []Entry, budget int) string {
	lines := make([]string, len(ledger))
	size := 0
	for i, entry := range ledger {
		lines[i] = Line(entry)
		isLast := i == len(ledger)-1
		if full := entry.String(); entry.Step >= ledger[len(ledger)-1].Step-1 && (len(full) < budget*2/3 || isLast) {
			lines[i] = keepEnds(full, budget*2/3)
		}
		size += len(lines[i]) + 1
	}
	dropped := 0
	for _, drops := range []func(Entry) bool{
		func(e Entry) bool { return e.isRoutine() && e.Step < ledger[len(ledger)-1].Step-1 },
		func(Entry) bool { return true },
	} {
		for i := 0; i < len(ledger)-1 && size > budget; i++ {
			if lines[i] != "" && drops(ledger[i]) {
				size, lines[i] = size-len(lines[i])-1, ""
				dropped++
			}
		}
	}
	lines = slices.DeleteFunc(lines, func(line string) bool { return line == "" })
	if dropped > 0 {
		lines = slices.Insert(lines, 0, fmt.Sprintf("(%d earlier tasks are not shown)", dropped))
	}
	return strings.Join(lines, "\n")
}

func (e Entry) isRoutine() bool {
	return e.Error == "" && e.Type != EndOfGoal && len(e.Notes) == 0 && !slices.ContainsFunc(e.Calls, CallRecord.isNotable)
}

// isNotable reports whether a call did nothing, or sent something that failed. A model would otherwise take it for done.
func (c CallRecord) isNotable() bool {
	didNothing := executor.Outcome{Effects: c.Effects, Activity: c.Activity}.ShowedNothing()
	return c.Error == "" && (didNothing || slices.ContainsFunc(c.Changes, func(change executor.Change) bool { return change.Ending != executor.Accepted }))
}

// Line folds a task to one line.
func Line(e Entry) string {
	text := fmt.Sprintf("plan %d, %s %q: %s", e.Step, e.Type, words.Cut(e.Description, 400), outcomeOf(words.Cut(e.Error, 160), e.Cause, e.ending()))
	for _, call := range e.Calls {
		if call.isNotable() {
			text += fmt.Sprintf("; %s → %s", words.Cut(call.String(), 100), words.Cut(Outcome(call), 160))
		}
	}
	for _, note := range e.Notes { // or a link would be read again
		text += "; " + words.Cut(note, 160)
	}
	return words.Cut(text, 900)
}

func (e Entry) ending() string {
	if e.ConditionMet != nil && !*e.ConditionMet {
		return "skipped, since its condition was false"
	}
	return "done"
}

// outcomeOf says that something failed, that it waits, or else how it went.
func outcomeOf(failure string, why cause.Cause, otherwise string) string {
	switch {
	case why.Kind == cause.WaitsForPerson, why.Kind == cause.DryRun:
		return "not done: " + failure
	case failure != "":
		return "FAILED: " + failure
	}
	return otherwise
}

// String writes the task with each of its calls.
func (e Entry) String() string {
	text := fmt.Sprintf("plan %d, %s %q: ", e.Step, e.Type, words.Cut(e.Description, 600))
	switch {
	case e.Error != "" && e.Cause.Kind != cause.WaitsForPerson && len(e.Calls) > 0 && e.Calls[len(e.Calls)-1].Error == e.Error:
		text += "FAILED"
	default:
		text += outcomeOf(words.Cut(e.Error, 500), e.Cause, e.ending())
	}
	for _, call := range e.Calls {
		text += "\n   " + call.String() + " → " + words.Cut(Outcome(call), 900)
	}
	for _, note := range e.Notes {
		text += "\n   " + words.Cut(note, 500)
	}
	if len(e.NotRun) > 0 {
		text += "\n   not run: " + words.Cut(strings.Join(e.NotRun, "; "), 400)
	}
	return text
}

// Past returns the entries as a planner that is no model reads them.
func Past(ledger []Entry) []planner.Past {
	past := make([]planner.Past, len(ledger))
	for i, e := range ledger {
		past[i] = planner.Past{Description: e.Description, Error: e.Error, Undone: e.Undone, Origin: e.Origin, Place: cmp.Or(e.Place, e.Origin.Step), ConditionMet: e.ConditionMet, Otherwise: e.Otherwise}
		past[i].Lasting = e.Error == "" && slices.ContainsFunc(e.Calls, func(c CallRecord) bool { return c.Approval != "" || c.Reopenable })
	}
	return past
}

// Retrieved returns the data as a planner that is no model reads it.
func Retrieved(all []Extracted) []planner.Retrieved {
	retrieved := make([]planner.Retrieved, len(all))
	for i, e := range all {
		retrieved[i] = planner.Retrieved{Task: e.Task, Name: e.Name, Data: e.Data, Evidence: e.Evidence, Origin: e.Origin, Language: e.Language, IsPart: Lack(e) != nil}
	}
	return retrieved
}

// String writes the call with the elements that it hit in place of their refs.
func (c CallRecord) String() string {
	parts := []string{c.Tool}
	for _, target := range c.Targets {
		parts = append(parts, target.String())
	}
	for _, name := range slices.Sorted(maps.Keys(c.Args)) {
		aims := slices.Contains(executor.TraitsOf(c.Tool).Targets, name)
		if name != "element" && (!aims || len(c.Targets) == 0) {
			parts = append(parts, name+"="+words.Cut(string(shape.Encode(c.Args[name])), 200))
		}
	}
	return words.Cut(strings.Join(parts, " "), 600)
}

// CallLine writes a call, its approval and its outcome.
func CallLine(c CallRecord) string {
	text := words.Cut(c.String(), 200)
	if c.Approval != "" {
		text += fmt.Sprintf(" (%s)", c.Approval)
	}
	return text + " → " + words.Cut(Outcome(c), 400)
}

// Outcome says what came of a call.
func Outcome(c CallRecord) string {
	if c.Error == "" {
		return executor.Outcome{Effects: c.Effects, Activity: c.Activity}.String()
	}
	return strings.TrimSuffix(outcomeOf(c.Error, c.Cause, "")+"; "+c.Activity.String(), "; ")
}

// keepEnds shortens text in its middle.
func keepEnds(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	const gap = " [cut] "
	return words.Cut(text, max(0, limit*2/3-len(gap)-len("…"))) + gap + strings.ToValidUTF8(text[len(text)-limit/3:], "")
}
