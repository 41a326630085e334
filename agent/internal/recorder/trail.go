package recorder

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/weburl"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
	"github.com/graphrun/graphrun/planner/recipe"
)

// A step is a recipe's step, with what the recorder knows of it.
type step struct {
	recipe.Step
	call    nodes.CallRecord // that it was made of, if there is one
	isAdded bool             // the run did not make it
	page    string           // the address of the page that it aimed at
	opens   string           // the address that it opened, if the site showed just that
	warning string
	pins    []string // the texts of the page's data that its target has
}

// trail returns the steps of the calls that counted: not those that failed, or that a restart undid.
func (r *recorder) trail() []step {
	var t trail
	for i, entry := range r.Ledger {
		written := cmp.Or(entry.Written, &planner.Task{})
		switch {
		case isOfItem(entry): // the loop has an entry of its own
		case written.ForEach != "" && !entry.Undone:
			t.add(nodes.CallRecord{}, []step{{Step: r.loop(*written, itemsBefore(r.Ledger, i))}})
		case written.When != "" && entry.Error == "":
			t.add(nodes.CallRecord{}, r.conditional(entry))
		default:
			r.addTask(&t, entry)
		}
	}
	return t.steps
}

func (r *recorder) addTask(t *trail, entry nodes.Entry) {
	for i, call := range entry.Calls {
		hasWorked := call.Error == "" || len(acceptedIn(call)) > 0
		if !hasWorked || call.Undone || len(call.Changes) > 0 && wasMended(call, nodes.Calls(r.Ledger)) {
			continue
		}
		steps := r.stepsOf(entry, r.asWritten(entry, i))
		if last := len(steps) - 1; last >= 0 {
			steps[last].Did = r.didOf([]execution{{call: call}})
		}
		t.add(call, steps)
	}
	if own, ok := r.ownWork(entry); ok {
		t.add(nodes.CallRecord{}, []step{{Step: own}})
	}
}

// A trail is the steps so far. It forgets a walk that only led back to where it began.
type trail struct {
	steps []step
	walk  []stop // the pages since the last step that did more than move
	page  uint32 // the digest of the page after the last step
}

type stop struct {
	url   string
	page  uint32 // its digest, or 0 if that is not known
	steps int
}

func (t *trail) add(call nodes.CallRecord, steps []step) {
	if len(steps) == 0 {
		return
	}
	for i := range steps {
		steps[i].call = call
	}
	if t.walk == nil && call.From != "" {
		t.walk = []stop{{call.From, cmp.Or(call.PageBefore, t.page), len(t.steps)}}
	}
	if n := len(t.steps); n > 0 && retypes(t.steps[n-1], steps[0]) {
		t.steps = t.steps[:n-1]
	}
	t.steps, t.page = append(t.steps, steps...), call.PageAfter

	if !onlyMoves(call) {
		t.walk = nil
		return
	}
	// A link may switch the company or the language, so the page must also read as it did.
	isBack := func(s stop) bool {
		return s.url == call.URL && (s.page == call.PageAfter || s.page == 0 || call.PageAfter == 0)
	}
	if i := slices.IndexFunc(t.walk, isBack); i >= 0 {
		t.steps, t.walk = t.steps[:t.walk[i].steps], t.walk[:i]
	}
	t.walk = append(t.walk, stop{call.URL, call.PageAfter, len(t.steps)})
}

func staysOnPage(call nodes.CallRecord) bool {
	return !slices.ContainsFunc(call.Effects, func(e executor.Effect) bool { return e.Kind != executor.PageChanged && e.Kind != executor.StateChanged })
}

func onlyMoves(call nodes.CallRecord) bool {
	follows := len(call.Targets) == 1 && call.Targets[0].Role == "link" || executor.TraitsOf(call.Tool).Moves
	arrived := len(call.Effects) == 1 && call.Effects[0].Kind == executor.Navigated && !call.Redirected
	return follows && arrived && call.Approval == "" && len(call.Changes) == 0
}

func retypes(first, second step) bool {
	oldText, _ := second.Args["oldText"].(string)
	return first.Tool == "browser_type" && second.Tool == first.Tool && first.Args["submit"] != true && oldText == "" &&
		first.warning == "" && reflect.DeepEqual(first.Target, second.Target)
}

// markOpened ties a step to the address that the recipe itself has opened, if that is where the step
// was made. Where the address names no record, that is done only for the first step.
func (r *recorder) markOpened(start string, steps []step) {
	opened, isFirst := start, true
	for i := range steps {
		s := &steps[i]
		if len(executor.TraitsOf(s.Tool).Addresses) > 0 || s.Tool == "search" {
			opened, isFirst = s.opens, true
			continue
		}
		isThere := s.page != "" && weburl.IsAt(s.page, opened)
		namesRecord := weburl.NamesRecord(opened) || r.values.HasVariable(r.values.Start(opened))
		switch {
		case !isThere:
		case s.Target != nil && !s.Optional:
			s.Target.Opened = namesRecord || isFirst && len(weburl.Path(opened)) > len("/")
			isFirst = false
		case s.Target == nil && namesRecord && executor.TraitsOf(s.Tool).Reads:
			s.Args["opened"] = true
		}
	}
}

// wasMended reports whether the site turned a press down, and took the same form later. The recipe needs only the second press.
func wasMended(call nodes.CallRecord, all []nodes.CallRecord) bool {
	isTurnedDown := func(change executor.Change) bool {
		return change.Ending == executor.Refused || len(call.Objections) > 0
	}
	i := slices.IndexFunc(call.Changes, isTurnedDown)
	if i < 0 || call.Interaction != executor.Pressed || call.Tool == "browser_type" {
		return false
	}
	isLater := false
	for _, other := range all {
		for _, change := range other.Changes {
			if isLater && change.Ending == executor.Accepted && change.IsSameForm(call.Changes[i]) && (call.Changes[i].Ending == executor.Refused || len(other.Objections) == 0) {
				return true
			}
		}
		isLater = isLater || slices.ContainsFunc(other.Changes, func(c executor.Change) bool { return reflect.DeepEqual(c, call.Changes[i]) })
	}
	return false
}
