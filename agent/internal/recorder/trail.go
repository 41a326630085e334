package recorder

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/lexicon"
	"github.com/graphrun/graphrun/internal/weburl"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
	"github.com/graphrun/graphrun/planner/recipe"
)

// A step is a recipe's step, with what the recorder knows of it.
type step struct {
	recipe.Step
	page    string // the address of the page that it aimed at
	opens   string // the address that it opened, if the site showed just that
	warning string
}

// trail returns the steps of the calls that counted: not those that failed, or that a restart undid.
func (r *recorder) trail() []step {
	var t trail
	for _, entry := range r.Ledger {
		written := cmp.Or(entry.Written, &planner.Task{})
		switch {
		case entry.Place > 0 && entry.Origin.Step == 0: // it is one item's, and the loop has an entry of its own
		case written.ForEach != "" && entry.Error == "":
			t.add(nodes.CallRecord{}, []step{{Step: r.loop(*written)}})
		case written.When != "" && entry.Error == "":
			t.add(nodes.CallRecord{}, r.conditional(entry))
		default:
			r.addTask(&t, entry)
		}
	}
	r.markOpened(t.steps)
	return t.steps
}

func (r *recorder) addTask(t *trail, entry nodes.Entry) {
	for i, call := range entry.Calls {
		if call.Error == "" && !call.Undone && !r.wasMended(call) {
			t.add(call, slices.Concat(r.stepsOf(entry, r.asWritten(entry, i)), r.alertChecks(call)))
		}
	}
	if own, ok := r.ownWork(entry); ok {
		t.add(nodes.CallRecord{}, []step{{Step: own}})
	}
}

// A trail is the steps so far. It forgets a walk that only led back to where it began, and a dialog that was only looked at.
type trail struct {
	steps []step
	walk  []stop           // the pages since the last step that did more than move
	last  nodes.CallRecord // of the last step
}

type stop struct {
	url   string
	steps int
}

func (t *trail) add(call nodes.CallRecord, steps []step) {
	if len(steps) == 0 {
		return
	}
	last := t.last
	t.last = call
	if closesUnused(last, call) {
		t.steps, t.last = t.steps[:len(t.steps)-1], nodes.CallRecord{}
		return
	}
	if t.walk == nil && call.From != "" {
		t.walk = []stop{{call.From, len(t.steps)}}
	}
	if n := len(t.steps); n > 0 && retypes(t.steps[n-1], steps[0]) {
		t.steps = t.steps[:n-1]
	}
	t.steps = append(t.steps, steps...)

	if !onlyMoves(call) {
		t.walk = nil
		return
	}
	if i := slices.IndexFunc(t.walk, func(s stop) bool { return s.url == call.URL }); i >= 0 {
		t.steps, t.walk = t.steps[:t.walk[i].steps], t.walk[:i]
	}
	t.walk = append(t.walk, stop{call.URL, len(t.steps)})
}

// closesUnused reports whether the second click only declined the dialog that the first one opened.
func closesUnused(first, second nodes.CallRecord) bool {
	isQuietClick := func(call nodes.CallRecord) bool {
		return call.Tool == "browser_click" && len(call.Targets) == 1 && len(call.Changes) == 0 && staysOnPage(call)
	}
	if !isQuietClick(first) || !isQuietClick(second) {
		return false
	}
	inDialog := func(call nodes.CallRecord) bool { return strings.HasPrefix(call.Targets[0].Section, "dialog") }
	undoes := len(second.Gone) > 0 && slices.Contains(first.Appeared, second.Gone[0]) && len(first.Gone)+len(second.Appeared) == 0
	return undoes && !inDialog(first) && inDialog(second) && lexicon.Declines(second.Targets[0].Name)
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
func (r *recorder) markOpened(steps []step) {
	opened, isFirst := r.start, true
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
