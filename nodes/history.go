package nodes

import (
	"cmp"
	"encoding/json"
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

// history writes the ledger for a prompt: the last two plans call by call, and older tasks folded to
// a line each. Where that is too long it drops the oldest lines, and of those the routine ones first.
func history(ledger []Entry, budget int) string {
	lines := make([]string, len(ledger))
	size := 0
	for i, entry := range ledger {
		lines[i] = entry.line()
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
	return e.Error == "" && e.Type != goalEntry && len(e.Notes) == 0 && !slices.ContainsFunc(e.Calls, CallRecord.isNotable)
}

// isNotable reports whether a call did nothing, or sent something that failed. A model would otherwise take it for done.
func (c CallRecord) isNotable() bool {
	didNothing := len(c.Effects)+len(c.Appeared)+len(c.Gone) == 0
	return c.Error == "" && (didNothing || slices.ContainsFunc(c.Changes, func(change executor.Change) bool { return change.Ending != executor.Accepted }))
}

// line folds a task.
func (e Entry) line() string {
	text := fmt.Sprintf("plan %d, %s %q: %s", e.Step, e.Type, words.Cut(e.Description, 400), outcomeOf(words.Cut(e.Error, 160), e.Cause, e.ending()))
	for _, call := range e.Calls {
		if call.isNotable() {
			text += fmt.Sprintf("; %s → %s", words.Cut(call.String(), 100), words.Cut(call.outcome(), 160))
		}
	}
	for _, note := range e.Notes { // or a link would be read again
		text += "; " + words.Cut(note, 160)
	}
	return words.Cut(text, 900)
}

func (e Entry) ending() string {
	if e.Held != nil && !*e.Held {
		return "skipped, since its condition was false"
	}
	return "done"
}

// outcomeOf says that something failed, that it waits, or else how it went.
func outcomeOf(failure string, why Cause, otherwise string) string {
	switch {
	case why.Kind == cause.WaitsForPerson:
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
		text += "\n   " + call.String() + " → " + words.Cut(call.outcome(), 900)
	}
	for _, note := range e.Notes {
		text += "\n   " + words.Cut(note, 500)
	}
	if len(e.NotRun) > 0 {
		text += "\n   not run: " + words.Cut(strings.Join(e.NotRun, "; "), 400)
	}
	return text
}

func pastOf(ledger []Entry) []planner.Past {
	past := make([]planner.Past, len(ledger))
	for i, e := range ledger {
		past[i] = planner.Past{Description: e.Description, Error: e.Error, Undone: e.Undone, Origin: e.Origin, Place: cmp.Or(e.Place, e.Origin.Step), Held: e.Held, Otherwise: e.Otherwise}
		past[i].Lasting = e.Error == "" && slices.ContainsFunc(e.Calls, func(c CallRecord) bool { return c.Approval != "" || c.Reopenable })
	}
	return past
}

func retrievedOf(all []Extracted) []planner.Retrieved {
	retrieved := make([]planner.Retrieved, len(all))
	for i, e := range all {
		retrieved[i] = planner.Retrieved{Task: e.Task, Name: e.Name, Data: e.Data, Evidence: e.Evidence, Origin: e.Origin, Language: e.Language}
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

// line writes the call, its approval and its outcome.
func (c CallRecord) line() string {
	text := words.Cut(c.String(), 200)
	if c.Approval != "" {
		text += fmt.Sprintf(" (%s)", c.Approval)
	}
	return text + " → " + words.Cut(c.outcome(), 400)
}

func (c CallRecord) outcome() string {
	if c.Error == "" {
		return executor.Outcome{Effects: c.Effects, Activity: c.Activity}.String()
	}
	return strings.TrimSuffix(outcomeOf(c.Error, c.Cause, "")+"; "+c.Activity.String(), "; ")
}

// preview shows what was retrieved. Small data is whole; large data shares what is left.
func preview(all []Extracted, budget int) string {
	const least = 200 // bytes for one entry
	var lines []string
	if hidden := len(all) - max(1, budget/least); hidden > 0 {
		lines, all = []string{fmt.Sprintf("(%d earlier retrievals are not shown; they are in the result)", hidden)}, all[hidden:]
	}
	texts := make([]string, len(all))
	for i, e := range all {
		texts[i] = e.preview()
	}
	share := budget
	for i, text := range slices.SortedFunc(slices.Values(texts), func(a, b string) int { return len(a) - len(b) }) {
		if share = budget / (len(texts) - i); len(text) > share {
			break
		}
		budget -= len(text)
	}
	for _, text := range texts {
		lines = append(lines, keepEnds(text, share))
	}
	return strings.Join(lines, "\n")
}

func (e Extracted) preview() string {
	text := fmt.Sprintf("- %q from %s", words.Cut(e.Task, 80), words.Cut(e.URL, 400))
	if e.Name != "" {
		text += " as " + e.Name
	}
	if items := itemsOf(shape.Decode(e.Data)); items != nil {
		text += fmt.Sprintf(", %d items", len(items))
	}
	if e.Partial {
		text += map[bool]string{true: ", partial (the page was too long to read whole)", false: ", partial (there is a next page)"}[e.Cut]
	}
	if text += ": " + asRows(e.Data); len(e.Evidence) > 0 {
		text += "\n  quotes: " + string(shape.Encode(e.Evidence[:min(len(e.Evidence), 3)]))
	}
	return text
}

// asRows writes a longer list of like records with its fields' names only once.
func asRows(data json.RawMessage) string {
	const least = 6
	records, _ := shape.Decode(data).([]any)
	if len(records) < least {
		return string(data)
	}
	var fields []string
	rows := make([][]any, len(records))
	for i, record := range records {
		object, _ := record.(shape.Object)
		var names []string
		for _, member := range object {
			names, rows[i] = append(names, member.Key), append(rows[i], member.Value)
		}
		if len(names) == 0 || i > 0 && !slices.Equal(names, fields) {
			return string(data)
		}
		fields = names
	}
	return fmt.Sprintf("with the fields %s, whose values are %s", shape.Encode(fields), shape.Encode(rows))
}

// keepEnds shortens text in its middle.
func keepEnds(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	const gap = " [cut] "
	return words.Cut(text, max(0, limit*2/3-len(gap)-len("…"))) + gap + strings.ToValidUTF8(text[len(text)-limit/3:], "")
}
