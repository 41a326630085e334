package recorder

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/cells"
	"github.com/graphrun/graphrun/internal/generalise"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner/recipe"
)

// withLateChanges returns the ledger with each change in the call that set it off, as that change last ended.
func withLateChanges(ledger []nodes.Entry, changes []executor.Change) []nodes.Entry {
	ledger = slices.Clone(ledger)
	for _, change := range changes {
		key := change.Key
		if key.Entry < 1 || key.Entry > len(ledger) || key.Call >= len(ledger[key.Entry-1].Calls) {
			continue
		}
		entry := &ledger[key.Entry-1]
		entry.Calls = slices.Clone(entry.Calls)
		call := &entry.Calls[key.Call]
		call.Changes = slices.DeleteFunc(slices.Clone(call.Changes), func(c executor.Change) bool { return c.Key.ID == key.ID })
		call.Changes = append(call.Changes, change)
	}
	return ledger
}

// An execution is one time that a step was run.
type execution struct {
	call nodes.CallRecord
	// item is the loop's item that it was run for, if there was one.
	item json.RawMessage
}

// Learn returns a recipe in which each step says what it did in a replay, and each list where it stood.
// A step that sends what the first run had to ask for is marked as risky, whatever its target is called.
func Learn(written *recipe.Recipe, first, replay Run) *recipe.Recipe {
	replay.Ledger = withLateChanges(replay.Ledger, replay.Changes)
	r := newRecorder(replay)
	byStep := map[int][]nodes.Entry{}
	for _, entry := range r.Ledger {
		if entry.Origin.Used == 0 { // a used recipe stays as its own file has it
			byStep[entry.Origin.Step] = append(byStep[entry.Origin.Step], entry)
		}
	}
	var asked nodes.Entry
	for _, entry := range withLateChanges(first.Ledger, first.Changes) {
		for _, call := range entry.Calls {
			if entry.Risky && call.Approval != "" {
				asked.Calls = append(asked.Calls, call)
			}
		}
	}
	risky := operationsOf([]nodes.Entry{asked})

	number := 0
	var learnAll func([]recipe.Step) []recipe.Step
	learnAll = func(steps []recipe.Step) []recipe.Step {
		steps = slices.Clone(steps)
		for i := range steps {
			number++
			step, tried := &steps[i], byStep[number]
			r.learn(step, tried)
			step.Risky = step.Risky || slices.ContainsFunc(operationsOf(tried), func(op string) bool { return covers(risky, []string{op}) })
			step.Steps = learnAll(step.Steps)
			step.Else = learnAll(step.Else)
		}
		return steps
	}
	learnt := *written
	learnt.Steps = learnAll(written.Steps)
	return &learnt
}

// learn completes a step that was written down by the entries of the times that it was tried.
func (r *recorder) learn(step *recipe.Step, tried []nodes.Entry) {
	if r.itemsByFrame == nil {
		r.itemsByFrame = map[int]json.RawMessage{}
		r.noteItems(r.Items)
	}
	var executions []execution
	for _, entry := range tried {
		if len(entry.Calls) == 1 && hasWorked(entry) && !entry.Undone {
			executions = append(executions, execution{entry.Calls[0], r.itemsByFrame[entry.Frame]})
		}
	}
	if step.Tool == "" || len(executions) == 0 {
		return
	}
	step.Did = r.didOf(executions)
	if lasting := executions[0].call.Lasting; len(lasting) > 0 && executions[0].call.Read {
		step.Args = maps.Collect(maps.All(step.Args))
		maps.Copy(step.Args, lasting)
		for _, later := range executions[1:] { // one page may lack the list, and another show what stands beside it
			for name, value := range later.call.Lasting {
				if _, has := step.Args[name]; !has && (name == "sparse" || name == "beside") {
					step.Args[name] = value
				}
			}
		}
		maps.DeleteFunc(step.Args, func(_ string, value any) bool { return value == nil })
	}
}

func (r *recorder) noteItems(items []nodes.Item) {
	for _, item := range items {
		if item.Memo.Frame != 0 {
			r.itemsByFrame[item.Memo.Frame] = item.Item
		}
		r.noteItems(item.Items)
	}
}

// didOf returns what a step did each time that it was run. It is nil for a step that pressed nothing and had no result.
func (r *recorder) didOf(executions []execution) *recipe.Did {
	var operations []string
	times, counted, files, presses := map[int]int{}, 0, 0, 0
	for _, e := range executions {
		if e.call.WasSo || e.call.Read { // what a read sends only turns its pages
			continue
		}
		counted++
		sent := map[int]bool{}
		for _, change := range acceptedIn(e.call) {
			var i int
			operations, i = withOperation(operations, change.Operation, cmp.Or(e.call.From, e.call.URL))
			sent[i] = true
		}
		for i := range sent {
			times[i]++
		}
		if hasKind(e.call, executor.Downloaded) {
			files++
		}
		if e.call.Interaction == executor.Pressed {
			presses++
		}
	}

	did := &recipe.Did{File: counted > 0 && files == counted}
	for i, op := range operations {
		if times[i] == counted && !executions[0].call.Optional {
			did.Sends = append(did.Sends, op)
		} else {
			did.MaySend = append(did.MaySend, op)
		}
	}
	const mostCompared = 20
	executions = executions[:min(len(executions), mostCompared)]
	if len(did.Sends) > 0 {
		did.Message = r.messageOf(executions)
	}
	for _, e := range executions {
		for _, alert := range e.call.Objections {
			if pattern := r.patternOf(alert, e); pattern != "" && pattern != did.Message && !slices.Contains(did.Alerts, pattern) {
				did.Alerts = append(did.Alerts, pattern)
			}
		}
	}
	if presses == 0 && len(operations) == 0 && !did.File && did.Alerts == nil {
		return nil
	}
	return did
}

// messageOf returns the pattern of the message that answered each execution, or "" if they have no such message in common.
func (r *recorder) messageOf(executions []execution) string {
	first := executions[0]
	pattern := r.patternOf(first.call.Message, first)
	isCounter := slices.ContainsFunc(first.call.Gone, func(line string) bool {
		return digits.ReplaceAllString(line, "") == digits.ReplaceAllString(first.call.Message, "")
	})
	differs := slices.ContainsFunc(executions, func(e execution) bool { return !e.call.WasSo && r.patternOf(e.call.Message, e) != pattern })
	if isCounter || isCount(first.call.Message) || differs {
		return ""
	}
	return pattern
}

// patternOf returns a message with the variables in it, and with wildcards for its numbers and for the words of the record that it is about.
func (r *recorder) patternOf(message string, e execution) string {
	particular := generalise.Run{Vars: r.Vars}
	note := func(text string) string {
		if len(text) > 1 && letters.MatchString(text) && !particular.HasVariable(particular.Text(text)) {
			particular.Read = append(particular.Read, text)
		}
		return text
	}
	shape.Rewrite([]any{shape.Decode(e.item), e.call.Args["text"]}, note)
	for _, target := range e.call.Targets {
		for _, cell := range cells.Split(strings.Join(target.Context, " | ")) {
			note(cell)
		}
	}
	for _, text := range slices.Concat(r.values.Read, r.typed()) {
		note(text)
	}
	slices.SortFunc(particular.Read, func(a, b string) int { return len(b) - len(a) })
	return particular.Pattern(message)
}

// typed returns the texts that the run has typed outside its loops.
func (r *recorder) typed() (texts []string) {
	for _, p := range placesIn(r.Ledger) {
		if text, isText := p.Args["text"].(string); isText && p.Interaction == executor.Filled {
			texts = append(texts, text)
		}
	}
	return texts
}
