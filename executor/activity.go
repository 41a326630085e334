package executor

import (
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/view"
	"github.com/graphrun/graphrun/internal/sight"
)

// An Activity is what a page sent and showed over a stretch of time.
type Activity struct {
	// Changes are in the order in which they were sent. One that was reported earlier is here again if its ending is new.
	Changes []Change `json:"requests,omitempty"`
	// Appeared and Gone are a few of the lines that came and went. Appeared also has those that have vanished again.
	Appeared []string `json:"appeared,omitempty"`
	Gone     []string `json:"gone,omitempty"`
	// Objections are a few of the new messages that are styled as errors, or that are alerts with no style.
	Objections []string `json:"objections,omitempty"`
	// News is all that the page showed, for the proof of a pass. It is not stored.
	News News `json:"-"`

	reads []Change // the requests for data that a call set off
}

// News is what a page has shown over a stretch of time. Its form is not public.
type News = sight.News

// String names the changes that did not work, and the lines that came and went.
func (a Activity) String() string {
	var texts []string
	for _, change := range a.Changes {
		if change.Ending == Refused || change.Ending == Unknown {
			texts = append(texts, change.String())
		}
	}
	for _, part := range []struct {
		label string
		lines []string
	}{{"appeared", a.Appeared}, {"gone", a.Gone}} {
		var quoted []string
		for _, line := range part.lines {
			quoted = append(quoted, view.Quote(line))
		}
		if quoted != nil {
			texts = append(texts, part.label+": "+strings.Join(quoted, ", "))
		}
	}
	return strings.Join(texts, "; ")
}

const (
	mostAppeared = 6 // lines in an outcome
	mostGone     = 3
	longestLine  = 160
)

// onlyFailedRead returns a request for data if all of them failed, and nothing else was sent.
// A press that set off no more than that did not work, whatever its method was.
func (a Activity) onlyFailedRead() (_ Change, ok bool) {
	if len(a.Changes) > 0 || len(a.reads) == 0 || slices.ContainsFunc(a.reads, func(read Change) bool { return read.Ending != Refused }) {
		return Change{}, false
	}
	return a.reads[0], true
}
