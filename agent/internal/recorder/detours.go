package recorder

import (
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/cells"
	"github.com/graphrun/graphrun/internal/lexicon"
	"github.com/graphrun/graphrun/internal/words"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

// A place is a call that worked outside any loop, with where it stands in the ledger.
type place struct {
	nodes.CallRecord
	entry, index int
}

func placesIn(ledger []nodes.Entry) (places []place) {
	for i, entry := range ledger {
		for j, call := range entry.Calls {
			if !isOfItem(entry) && call.Error == "" && !call.Undone {
				places = append(places, place{call, i, j})
			}
		}
	}
	return places
}

// withoutDetours marks as undone the calls that a run has itself undone: a dialog that it opened and declined, and a
// change that it took back, such as a star that it set and removed.
func withoutDetours(goal string, ledger []nodes.Entry) []nodes.Entry {
	ledger = slices.Clone(ledger)
	undo := func(p place) {
		entry := &ledger[p.entry]
		entry.Calls = slices.Clone(entry.Calls)
		entry.Calls[p.index].Undone = true
	}
	all := slices.Clone(ledger)
	for _, pair := range mistakes(goal, ledger) {
		undo(pair[0])
		undo(pair[1])
		undoChecks(ledger, pair[0].entry)
		undoChecks(ledger, pair[1].entry)
		if restoresForm(all, pair[0], pair[1]) {
			for _, p := range slices.Concat(formOf(all, pair[0]), formOf(all, pair[1])) {
				undo(p)
			}
		}
	}
	places := placesIn(ledger)
	for first := 0; first < len(places); first++ {
		length := detourAt(places[first:], ledger)
		for _, p := range places[first : first+length] {
			undo(p)
		}
		if length > 0 {
			for entry := places[first].entry; entry < places[first+length-1].entry; entry++ {
				undoChecks(ledger, entry)
			}
			first += length - 1
		}
	}
	return ledger
}

// undoChecks marks the checks that follow an entry which has no call left, since they were about what it did.
func undoChecks(ledger []nodes.Entry, index int) {
	if calls := ledger[index].Calls; len(calls) == 0 || !calls[len(calls)-1].Undone {
		return
	}
	for i := index; i < len(ledger) && (i == index || len(ledger[i].Calls) == 0 && ledger[i].Type == planner.Check); i++ {
		ledger[i].Undone = ledger[i].Undone || ledger[i].Type == planner.Check && ledger[i].Expect.Expr == ""
	}
}

// detourAt returns how many of the first calls lead back to the page as it was, with nothing sent or read. It is 0 if they do not.
func detourAt(places []place, ledger []nodes.Entry) int {
	first := places[0]
	if first.PageBefore == 0 || !hasEffect(first.CallRecord) {
		return 0
	}
	for i, p := range places {
		hasOtherWork := slices.ContainsFunc(ledger[first.entry:p.entry], func(e nodes.Entry) bool { return isOfItem(e) || e.Notes != nil })
		if hasOtherWork || p.Read || len(acceptedIn(p.CallRecord)) > 0 || hasKind(p.CallRecord, executor.Downloaded) {
			return 0
		}
		// A choice in a menu may leave the page as it was and still be needed, so the last call must be one that backs out.
		backsOut := declines(p.CallRecord) || i == 1 && isSameControl(first.CallRecord, p.CallRecord) && hasEffect(p.CallRecord)
		if i > 0 && p.PageAfter == first.PageBefore && backsOut {
			return i + 1
		}
	}
	return 0
}

func hasKind(call nodes.CallRecord, kind executor.EffectKind) bool {
	return slices.ContainsFunc(call.Effects, func(e executor.Effect) bool { return e.Kind == kind })
}

func hasEffect(call nodes.CallRecord) bool {
	return call.PageAfter != call.PageBefore || isSwitch(call)
}

// isSwitch reports whether a call has switched a state, as that of a checkbox or a star.
func isSwitch(call nodes.CallRecord) bool {
	return call.Checked != nil && !call.WasSo || hasKind(call, executor.StateChanged)
}

func declines(call nodes.CallRecord) bool {
	if call.Tool == "browser_press_key" {
		return call.Args["key"] == "Escape"
	}
	isClosingMark := len(call.Targets) == 1 && call.InDialog && !letters.MatchString(call.Targets[0].Name)
	return call.Interaction == executor.Dismissed || isClosingMark || len(call.Targets) == 1 && lexicon.Cancels(call.Targets[0].Name)
}

// isSameControl also takes "Unstar" for the control that was "Star".
func isSameControl(a, b nodes.CallRecord) bool {
	if len(a.Targets) != 1 || len(b.Targets) != 1 {
		return false
	}
	x, y := a.Targets[0], b.Targets[0]
	return x.Role == y.Role && rowOf(x) == rowOf(y) && strings.HasSuffix(words.Fold(y.Name), words.Fold(x.Name))
}

func rowOf(target executor.Identity) string {
	if len(target.Context) == 0 {
		return ""
	}
	return cells.Split(target.Context[0])[0]
}

// mistakes returns the pairs of calls of which the second took back the change of the first, although the goal asked for neither.
func mistakes(goal string, ledger []nodes.Entry) (pairs [][2]place) {
	changing := slices.DeleteFunc(placesIn(ledger), func(p place) bool { return len(acceptedIn(p.CallRecord)) == 0 })
	for i := 0; i < len(changing); i++ {
		j := i + 1 + slices.IndexFunc(changing[i+1:], func(later place) bool {
			return takesBack(goal, changing[i].CallRecord, later.CallRecord) || restoresForm(ledger, changing[i], later)
		})
		if j > i {
			pairs = append(pairs, [2]place{changing[i], changing[j]})
			changing = slices.Delete(slices.Delete(changing, j, j+1), i, i+1)
			i--
		}
	}
	// To stop a server and start it again is a job of its own, so there must be other work.
	hasOtherWork := len(changing) > 0 || slices.ContainsFunc(ledger, func(e nodes.Entry) bool { return e.Type == planner.Retrieval || isOfItem(e) })
	if !hasOtherWork {
		return nil
	}
	return pairs
}

func takesBack(goal string, first, second nodes.CallRecord) bool {
	if len(first.Targets) != 1 || acceptedIn(first)[0].Target != acceptedIn(second)[0].Target {
		return false
	}
	control := first.Targets[0]
	namesRecord := rowOf(control) == "" || isNamedIn(goal, rowOf(control))
	restoresPage := first.PageBefore != 0 && second.PageAfter == first.PageBefore && hasEffect(first) && hasEffect(second)
	if !isSameControl(first, second) {
		isUndo := len(second.Targets) == 1 && words.Fold(second.Targets[0].Name) == "undo"
		return restoresPage && first.PageAfter != first.PageBefore && (isUndo || !namesRecord)
	}
	switchesBack := isSwitch(first) && isSwitch(second) || words.Fold(second.Targets[0].Name) != words.Fold(control.Name)
	isAskedFor := namesRecord && isNamedIn(goal, control.Name)
	return (restoresPage || switchesBack) && !isAskedFor
}

// formOf returns the calls that filled in the form which a press sent. It begins with the link that opened that form, if the press led back to where that link is.
func formOf(ledger []nodes.Entry, press place) []place {
	places := placesIn(ledger[:press.entry+1])
	end := slices.IndexFunc(places, func(p place) bool { return p.entry == press.entry && p.index == press.index })
	first := end
	for first > 0 && places[first-1].Interaction == executor.Filled && len(places[first-1].Changes) == 0 {
		first--
	}
	if first > 0 && first < end && onlyMoves(places[first-1].CallRecord) && places[first-1].From == press.URL {
		first--
	}
	return places[first:end]
}

// restoresForm reports whether the second press saved a form as it was before the first one's values were typed, with no other work between them.
func restoresForm(ledger []nodes.Entry, first, second place) bool {
	form := formOf(ledger, first)
	i := slices.IndexFunc(form, func(p place) bool { return p.Interaction == executor.Filled })
	if i < 0 || form[i].PageBefore == 0 || !acceptedIn(first.CallRecord)[0].IsSameForm(acceptedIn(second.CallRecord)[0]) {
		return false
	}
	between := nodes.Calls(ledger[first.entry : second.entry+1])
	isWork := func(call nodes.CallRecord) bool {
		return len(acceptedIn(call)) > 0 || hasKind(call, executor.Downloaded)
	}
	hasOtherWork := len(slices.DeleteFunc(between, func(call nodes.CallRecord) bool { return !isWork(call) })) > 2
	return !hasOtherWork && first.PageBefore != form[i].PageBefore && second.PageBefore == form[i].PageBefore
}

// TurnedDown returns the IDs of the changes that the site answered with an objection, and that the run then sent again with success.
// Many sites refuse a form with HTTP 200, so such a change counts as accepted although it did nothing.
func TurnedDown(ledger []nodes.Entry) map[string]bool {
	turnedDown, calls := map[string]bool{}, nodes.Calls(ledger)
	for _, call := range calls {
		if len(call.Objections) > 0 && wasMended(call, calls) {
			for _, change := range call.Changes {
				turnedDown[change.Key.ID] = true
			}
		}
	}
	return turnedDown
}

// Undone returns the IDs of the changes that a run made by mistake, and of those that took them back. A recipe leaves both out.
func Undone(goal string, ledger []nodes.Entry) map[string]bool {
	undone := map[string]bool{}
	for _, pair := range mistakes(goal, ledger) {
		for _, change := range slices.Concat(acceptedIn(pair[0].CallRecord), acceptedIn(pair[1].CallRecord)) {
			undone[change.Key.ID] = true
		}
	}
	return undone
}
