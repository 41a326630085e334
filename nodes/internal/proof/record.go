// Package proof weighs a claim of success against what the browser sent and showed.
//
// A [Record] follows a run's calls. [Weigh] is then a pure function of that record, the page and the quotes.
package proof

import (
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/patterns"
	"github.com/graphrun/graphrun/internal/words"
)

// A Record is what proof keeps of a run's calls. It is part of the run's stored state.
// Its lists are replaced and never changed in place, since earlier states share them.
type Record struct {
	// Failed are the requests that failed and have not succeeded since.
	Failed []executor.Request `json:"failed,omitempty"`
	// Typed are the values that the run has typed, as keys.
	Typed []string `json:"typed,omitempty"`
	// Last is the deed that news must come after, or nil if the run has only looked.
	Last *Deed `json:"last,omitempty"`
}

// A Deed is the last thing that a run did to a site, and what has come since.
type Deed struct {
	Sent bool `json:"sent,omitempty"`
	// Before is the start of what the page showed just before. All of it is known only until the browser is restarted.
	Before   string   `json:"before,omitempty"`
	Appeared []string `json:"appeared,omitempty"`
	Gone     []string `json:"gone,omitempty"`
	// Retrieved are the indexes of the run's retrievals that have been made since.
	Retrieved []int `json:"retrieved,omitempty"`
}

const (
	longestBefore = 4 << 10
	longestTyped  = 80
	mostKept      = 40 // lines, or typed values
)

// Call adds a call's outcome, and reports whether that call is now the last deed.
func (r *Record) Call(outcome executor.Outcome, risky bool) bool {
	for _, value := range outcome.Typed {
		r.Typed = latest(r.Typed, keyOf(value))
	}
	isLast := r.supersedes(outcome, risky)
	if isLast {
		before := strings.Join(slices.Concat(outcome.Before.Values, outcome.Before.Lines), "\n")
		r.Last = &Deed{Sent: len(outcome.Requests) > 0, Before: words.Cut(before, longestBefore)}
	}
	r.Change(outcome.Change)
	return isLast
}

// supersedes is false for a press that only shows something else after a request, such as a tab or a dialog's Close.
// The request's confirmation is then still news. A press that had no effect at all may be a second try that failed.
func (r *Record) supersedes(outcome executor.Outcome, risky bool) bool {
	switch outcome.Deed {
	case executor.Filled:
		return true
	case executor.Pressed:
		hadEffect := len(outcome.Effects) > 0
		return r.Last == nil || !r.Last.Sent || risky || len(outcome.Requests) > 0 || !hadEffect
	}
	return false
}

// Change adds what the page has sent and shown.
func (r *Record) Change(change executor.Change) {
	for _, request := range change.Requests {
		if request.OtherSite && !request.Stopped {
			continue
		}
		r.Failed = slices.DeleteFunc(slices.Clone(r.Failed), func(earlier executor.Request) bool { return earlier.Route() == request.Route() })
		if request.Failed() {
			r.Failed = append(r.Failed, request)
		}
	}
	r.update(func(d *Deed) {
		d.Appeared = latest(d.Appeared, change.Appeared...)
		d.Gone = latest(d.Gone, change.Gone...)
	})
}

// Retrieval notes that the run's retrieval at an index has just been made, or added to.
func (r *Record) Retrieval(index int) {
	r.update(func(d *Deed) { d.Retrieved = latest(d.Retrieved, index) })
}

func (r *Record) update(change func(*Deed)) {
	if r.Last != nil {
		last := *r.Last
		change(&last)
		r.Last = &last
	}
}

// Blocking returns the failed requests that keep a run from passing.
func (r Record) Blocking(safe patterns.List) []executor.Request {
	return slices.DeleteFunc(slices.Clone(r.Failed), func(request executor.Request) bool { return safe.MatchAddress(request.URL) })
}

func (r Record) wasTyped(value string) bool { return slices.Contains(r.Typed, keyOf(value)) }

func keyOf(value string) string { return words.Cut(words.Bare(value), longestTyped) }

func latest[T any](list []T, items ...T) []T {
	all := append(slices.Clip(list), items...)
	return all[max(0, len(all)-mostKept):]
}
