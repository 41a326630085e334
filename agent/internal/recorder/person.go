package recorder

import (
	"errors"
	"fmt"
	"slices"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/generalise"
	"github.com/graphrun/graphrun/internal/lexicon"
	"github.com/graphrun/graphrun/internal/sight"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
	"github.com/graphrun/graphrun/planner/recipe"
)

// LedgerOf returns what a person did as the ledger of a run.
func LedgerOf(gestures []executor.Gesture, goal string, vars map[string]string) (ledger []nodes.Entry) {
	for _, g := range gestures {
		call := nodes.CallRecord{Call: g.Call, Targets: g.Targets, URL: g.URL, Activity: g.Activity, Checked: g.Checked}
		if len(g.Targets) > 0 && lexicon.OnButton(g.Targets[0].Name) != "" {
			call.Approval = nodes.Approved // so its target is kept as strictly as any risky one
		}
		call.Sightings = g.Sightings(goal, vars, call.Approval != "")
		ledger = append(ledger, nodes.Entry{Type: planner.Action, Calls: []nodes.CallRecord{call}})
	}
	return ledger
}

// RecordGestures is [Record] for a run whose ledger is what a person did, and the page that they left open.
func RecordGestures(run Run, gestures []executor.Gesture, last executor.Sight) (Draft, error) {
	if len(gestures) == 0 {
		return Draft{}, errors.New("nothing was done in the window, so there is no recipe to save")
	}
	var before executor.Sight
	var warnings []string
	for _, g := range gestures {
		if g.Tool == "browser_file_upload" {
			warnings = append(warnings, fmt.Sprintf("a replay must be given the files %s", g.Args["paths"]))
		}
		if g.Before.Lines != nil {
			before = g.Before
		}
	}
	if len(run.Expect) == 0 {
		run.PageQuotes = signOfSuccess(run, before, last)
	}
	draft, err := Record(run)
	draft.Warnings, draft.Suspects = append(draft.Warnings, warnings...), nil // a person means the records that they press
	return draft, err
}

// RecordCalls is [Record] for a run whose calls a program has made one by one, and that has quoted no evidence. If no step
// of the draft sends, gets or reads anything, it checks for what the last page newly showed. The run is returned with that quote.
func RecordCalls(run Run, before, last executor.Sight) (Run, Draft, error) {
	draft, err := Record(run)
	isHeld := func(s recipe.Step) bool {
		return executor.TraitsOf(s.Tool).Reads || s.Did != nil && (len(s.Did.Sends) > 0 || s.Did.File)
	}
	if err == nil && !slices.ContainsFunc(draft.AllSteps(), isHeld) {
		run.PageQuotes = signOfSuccess(run, before, last)
		draft, err = Record(run)
	}
	return run, draft, err
}

// signOfSuccess returns the line of the last page that says best that the last gesture worked: what the page
// announced, or else a new line with a variable, or else the first new one.
func signOfSuccess(run Run, before, last executor.Sight) []string {
	const longest = 120 // bytes
	values := generalise.Run{Vars: run.Vars}
	fresh := last.Beyond(before)
	withVariable := slices.DeleteFunc(slices.Clone(fresh), func(line string) bool { return !values.HasVariable(values.Text(line)) })
	lines := slices.Concat(sight.Of(last.Live...).Beyond(before), withVariable, fresh, last.Live)
	for _, line := range lines {
		if len(line) <= longest && values.Check(line) != "" {
			return []string{line}
		}
	}
	return nil
}
