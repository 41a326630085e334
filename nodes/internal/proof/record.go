// Package proof weighs a claim of success against what the browser sent and showed.
//
// A run passes on positive evidence. Each change that it made must have been accepted (changes.go). Something that it
// points to must be news: the site showed, removed or switched it after the run's last action (news.go). And no objection
// of the page may stand unanswered (objections.go).
//
// A [Record] and a [Window] follow a run's calls. [Weigh] judges a model's quotes by them, and [Confirm] a replay's checks.
// Both are pure functions of their [Facts].
package proof

import (
	"cmp"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/sight"
	"github.com/graphrun/graphrun/internal/words"
)

// A Record is what proof keeps of a run's calls. It is part of the run's stored state.
// Its lists are replaced and never changed in place, since earlier states share them.
type Record struct {
	// Failed are the changes that were not accepted, and have not been made good since.
	Failed []executor.Change `json:"failed,omitempty"`
	// Told has the IDs of those that a model has been shown.
	Told []string `json:"told,omitempty"`
	// Objections are the new ones that nothing has answered yet.
	Objections []Objection `json:"objections,omitempty"`
	// Typed are the values that the run has typed, as keys.
	Typed []string `json:"typed,omitempty"`
	// Last is the action that news must come after, or nil if the run has only looked.
	Last *Action `json:"last,omitempty"`
}

// An Action is the last change that a run made, or its last press if that sent nothing, with what has come since.
type Action struct {
	// Control is the name of what was pressed or filled, and URL the address of its page.
	Control string `json:"control,omitempty"`
	URL     string `json:"url,omitempty"`
	// Sent says that it sent a change, and Accepted that the site has accepted one.
	Sent     bool `json:"sent,omitempty"`
	Accepted bool `json:"accepted,omitempty"`
	// Filled says that it set a value, and pressed nothing.
	Filled bool `json:"filled,omitempty"`
	// Draft says that it only set a value in a form that has yet to be sent, and SendsDraft that it came after such an action.
	Draft      bool `json:"draft,omitempty"`
	SendsDraft bool `json:"sends_draft,omitempty"`
	// Unsent names a field that was filled afterwards, to no effect so far.
	Unsent string `json:"unsent,omitempty"`
	// Closed says that it belongs to a loop's item which has ended.
	Closed bool `json:"closed,omitempty"`

	// Before stands in for the page just before it, once the browser has been restarted.
	Before Fingerprints `json:"before,omitempty"`
	// Appeared and Gone are some of the lines that have come and gone since.
	Appeared []string `json:"appeared,omitempty"`
	Gone     []string `json:"gone,omitempty"`
	// Objected says that the page has objected since, even if that has been answered.
	Objected bool `json:"objected,omitempty"`
	// Download is the message of a file that has arrived since.
	Download string `json:"download,omitempty"`
	// Retrieved are the indexes of the run's retrievals that have been made since.
	Retrieved []int `json:"retrieved,omitempty"`
	// Checks are those that have held since, and Confirmed is the one of them that was met by news.
	Checks    []executor.Condition `json:"checks,omitempty"`
	Confirmed executor.Condition   `json:"confirmed,omitzero"`
}

// A Window is all that the page has shown since the last action. It is too large to store, so a restart empties it.
type Window struct {
	// Before is the page just before the action.
	Before *sight.Sight
	// BeforeDraft is the page before the fields were filled that the action has sent, if it came right after that.
	BeforeDraft *sight.Sight
	News        sight.News
	// Result is the page as the action left it, before the run went on to anything else.
	Result *sight.Sight
	// Switched has the outcome's words for the states that the action has switched, such as "now checked".
	Switched []string
	// movedOn says that the run has gone on, so that Result stays as it is.
	movedOn bool
}

const (
	longestTyped = 80
	mostKept     = 40 // lines, or typed values
)

// Call adds a call's outcome, and reports whether that call is now the last action. Risky says that it needed a yes.
func (r *Record) Call(w *Window, outcome executor.Outcome, risky bool) (isLast bool) {
	r.Hear(w, outcome.Late)
	for _, value := range outcome.Typed {
		r.Typed = latest(r.Typed, keyOf(value))
	}
	goesOn := outcome.Interaction != "" || outcome.Has(executor.Navigated)
	if goesOn {
		r.dropFailedFetches()
	}
	if risky && slices.ContainsFunc(r.Failed, func(c executor.Change) bool { return c.Ending == executor.Unknown }) {
		r.noteFailedAsTold() // only a person lets such a change be sent again
	}
	if isLast = r.isSupersededBy(outcome, risky); isLast {
		r.begin(w, outcome)
	} else if goesOn {
		w.movedOn = true
		r.update(func(d *Action) { d.Unsent = unsentAfter(outcome, d.Unsent) })
	}
	r.hear(w, outcome.Activity, !outcome.Has(executor.Navigated) || outcome.Posted)
	for _, effect := range outcome.Effects {
		switch {
		case effect.Kind == executor.Downloaded:
			r.update(func(d *Action) { d.Download = effect.Text })
			r.dropFailed(executor.Change.IsDownload)
		case isLast && isSwitch(effect, outcome, *r.Last):
			w.Switched = append(w.Switched, effect.Text)
		}
	}
	return isLast
}

// isSwitch reports whether an effect tells of a state that the call has switched, such as "now checked".
func isSwitch(effect executor.Effect, outcome executor.Outcome, last Action) bool {
	isBox := effect.Kind == executor.ValueSet && outcome.Checked != nil && !last.Draft
	return isBox || effect.Kind == executor.StateChanged && (last.Accepted || !last.Sent && !last.SendsDraft)
}

// isSupersededBy reports whether a call does something new, so that what came before it is no evidence any more.
//
// After a change, a call that sends nothing mostly tidies up: it closes a dialog, or clears a filter. It is a new action only
// if it looks like a try at another change that did not get through.
func (r *Record) isSupersededBy(o executor.Outcome, risky bool) bool {
	switch {
	case o.Interaction != executor.Filled && o.Interaction != executor.Pressed:
		return false
	case r.Last == nil || r.Last.Closed || slices.ContainsFunc(o.Changes, isWrite):
		return true
	case o.Interaction == executor.Filled:
		return !r.Last.Sent && !onlyFilters(o)
	case !r.Last.Sent:
		return true
	}
	isSecondTry := controlOf(o) == r.Last.Control || r.Last.Unsent != "" && !showsOtherData(o)
	return risky || o.ShowedNothing() || isSecondTry || len(o.News.Objections) > 0
}

func isWrite(change executor.Change) bool { return !change.Lookup }

// onlyFilters reports whether a call did no more than fill or clear a search box.
func onlyFilters(o executor.Outcome) bool {
	isCleared := slices.Equal(o.Typed, []string{""}) && len(o.Appeared) > 0
	return isCleared || len(o.Targets) > 0 && o.Targets[0].Role == "searchbox"
}

// showsOtherData reports whether a call was answered as a filter or a search is.
func showsOtherData(o executor.Outcome) bool {
	return o.Has(executor.Navigated) || len(o.Gone) > 0 || len(o.Changes) > 0
}

// unsentAfter returns the field that holds a value which nothing has made use of, once a call that only tidied up has been made.
func unsentAfter(o executor.Outcome, before string) string {
	hasValue := slices.ContainsFunc(o.Typed, func(value string) bool { return value != "" })
	switch {
	case showsOtherData(o) || onlyFilters(o):
		return ""
	case o.Interaction == executor.Filled && (hasValue || isDrafting(o) && len(o.Typed) == 0):
		return controlOf(o)
	case o.Interaction == executor.Filled && controlOf(o) == before: // it has been cleared
		return ""
	}
	return before
}

func isDrafting(o executor.Outcome) bool {
	return len(o.News.Sights) > 0 && o.News.Sights[len(o.News.Sights)-1].Drafting
}

func controlOf(o executor.Outcome) string {
	if len(o.Targets) == 0 {
		return ""
	}
	last := o.Targets[len(o.Targets)-1]
	return executor.Identity{Role: last.Role, Name: last.Name}.String()
}

// begin makes a call the last action.
func (r *Record) begin(w *Window, o executor.Outcome) {
	action := Action{Control: controlOf(o), URL: o.Before.URL, Before: FingerprintsOf(o.Before.Lines)}
	action.Filled = o.Interaction == executor.Filled
	action.Draft = action.Filled && isDrafting(o)
	action.SendsDraft = r.Last != nil && (r.Last.Draft || r.Last.Unsent != "")
	next := Window{Before: &o.Before}
	if r.Last != nil && r.Last.Filled && !r.Last.Sent {
		next.BeforeDraft = cmp.Or(w.BeforeDraft, w.Before)
	}
	r.Last, *w = &action, next
	r.Objections = slices.DeleteFunc(slices.Clone(r.Objections), func(o Objection) bool { return !o.ToChange })
	for i := range r.Objections {
		r.Objections[i].Final = true
	}
}

// Hear adds what the page has sent and shown while no call was being made.
func (r *Record) Hear(w *Window, activity executor.Activity) {
	// A page that has saved one field by itself sends the next one late too. A late answer to an earlier change sends nothing.
	isNewSave := func(change executor.Change) bool {
		return isWrite(change) && !slices.ContainsFunc(r.Failed, func(open executor.Change) bool { return open.Key.ID == change.Key.ID })
	}
	if r.Last != nil && r.Last.Filled && slices.ContainsFunc(activity.Changes, isNewSave) {
		r.update(func(d *Action) { d.Unsent = "" })
	}
	r.hear(w, activity, true)
}

func (r *Record) hear(w *Window, activity executor.Activity, stayed bool) {
	for _, change := range activity.Changes {
		r.hearChange(change)
	}
	if r.Last == nil {
		return
	}
	news := activity.News
	isWithdrawn := func(line string) bool { return slices.Contains(news.Withdrawn, line) }
	r.update(func(d *Action) {
		d.Sent = d.Sent || slices.ContainsFunc(activity.Changes, isWrite)
		d.Accepted = d.Accepted || slices.ContainsFunc(activity.Changes, func(c executor.Change) bool { return isWrite(c) && c.Ending == executor.Accepted })
		d.Draft = d.Draft && !d.Sent
		d.Appeared = slices.DeleteFunc(latest(slices.Clone(d.Appeared), activity.Appeared...), isWithdrawn)
		d.Gone = latest(d.Gone, activity.Gone...)
		d.Objected = d.Objected || len(news.Objections) > 0
		if d.Confirmed.Text != "" && sight.Of(news.Withdrawn...).Shows(d.Confirmed.Text) {
			d.Confirmed = executor.Condition{}
		}
	})
	r.hearObjections(news, r.Last.Sent && stayed && !w.movedOn)
	if w.News = w.News.Then(news); !w.movedOn && len(news.Sights) > 0 {
		w.Result = &news.Sights[len(news.Sights)-1]
	}
}

// Retrieval notes that the run's retrieval at an index has just been made, or added to.
func (r *Record) Retrieval(index int) {
	r.update(func(d *Action) { d.Retrieved = latest(d.Retrieved, index) })
}

// ForItem returns the record that an item of a loop starts with, in which nothing that came before counts for it or against it.
// The last action stays, closed, since the finish may quote what came of it.
func (r Record) ForItem() Record {
	r.Failed, r.Objections = nil, slices.DeleteFunc(slices.Clone(r.Objections), func(o Objection) bool { return !o.IsAlert })
	r.update(func(d *Action) { d.Closed = true })
	return r
}

// AfterItem takes over what the page has shown for an item. The item's failed changes stay its own.
func (r *Record) AfterItem(item Record) {
	item = item.ForItem()
	r.Objections, r.Typed, r.Last = item.Objections, item.Typed, item.Last
}

func (r *Record) update(change func(*Action)) {
	if r.Last != nil {
		last := *r.Last
		change(&last)
		r.Last = &last
	}
}

func (r Record) wasTyped(value string) bool { return slices.Contains(r.Typed, keyOf(value)) }

func keyOf(value string) string { return words.Cut(words.Bare(value), longestTyped) }

func latest[T any](list []T, items ...T) []T {
	all := append(slices.Clip(list), items...)
	return all[max(0, len(all)-mostKept):]
}

func cellsOf(line string) []string { return strings.Split(line, " | ") }
