package executor

import (
	"fmt"
	"maps"
	"slices"

	"github.com/graphrun/graphrun/executor/internal/traffic"
	"github.com/graphrun/graphrun/executor/internal/tree"
)

// A requestLog follows the requests that the driver tells of. It is the one place where they become changes.
type requestLog struct {
	browser string // makes the IDs of changes differ from those of any other browser
	given   traffic.Words
	known   map[int]*request
	// failed has the Values of the changes that did not work, since a page may try those again by itself.
	failed map[string]bool
	// onChange, if set, hears of each report of a change.
	onChange func(Change)
}

type request struct {
	traffic.Operation
	isChange bool // it has been reported as one
	open     bool
	awaited  bool // it has had its long wait
}

const (
	mostTyped = 40
	// mostKnown is how many later requests may be sent before one that has ended is forgotten.
	mostKnown = 1000
)

func newRequestLog(browser string) requestLog {
	return requestLog{browser: browser[:6], known: map[int]*request{}, failed: map[string]bool{}}
}

// noteTyped keeps a value that is about to be typed, so that the request which carries it can be told.
func (l *requestLog) noteTyped(text string, isSecret bool) {
	list := &l.given.Typed
	if isSecret {
		list = &l.given.Secret
	}
	if text != "" && !slices.Contains(*list, text) {
		*list = append((*list)[max(0, len(*list)-mostTyped):], text)
	}
}

// noteGiven tells the log of the words that a step is about to give to the page.
func (c *callRun) noteGiven(s step, node *tree.Node) {
	if s.text != nil {
		c.observer.requests.noteTyped(s.text.written, c.config.Secrets.firstIn(s.text.written) != "" || node != nil && node.Has("type=password"))
	}
	if node != nil && s.interaction != "" && len(c.outcome.Targets) > 0 {
		c.observer.requests.given.Row = c.outcome.Targets[0].Context
	}
}

func (l *requestLog) changeID(r traffic.Request) string { return fmt.Sprint(l.browser, "-", r.ID) }

// describe reads a request only once, so that it stays the same operation whatever is typed later.
func (l *requestLog) describe(r traffic.Request) (*request, Change) {
	known := l.known[r.ID]
	if known == nil {
		known = &request{Operation: traffic.Describe(r, l.given)}
		l.known[r.ID] = known
	}
	if len(l.known) > 2*mostKnown {
		maps.DeleteFunc(l.known, func(id int, old *request) bool { return id < r.ID-mostKnown && !old.open })
	}
	return known, changeOf(l.changeID(r), known.Operation, r)
}

// hear files what the driver says of a request under the activity that it belongs to.
func (l *requestLog) hear(r traffic.Request, into *Activity) {
	known, change := l.describe(r)
	isLostSearch := known.Searches && r.Failure != "" && !known.isChange && change.Ending == Unknown
	switch {
	case (known.Kind == traffic.Read || isLostSearch) && !r.IsBackground():
		if change.Ending == Unknown && !r.Open {
			change.Ending = Refused // a read that was lost has done nothing
		}
		into.reads = withChange(into.reads, change)
	case l.counts(r, known, change):
		into.Changes = withChange(into.Changes, change)
		if change.IsDone() {
			into.News.Saved = append(into.News.Saved, known.Carries...)
		}
		if l.onChange != nil {
			l.onChange(change)
		}
		known.isChange, known.open = true, r.Open
		if !r.Open && change.Ending != Accepted {
			l.failed[known.Values] = true
		}
	}
}

// counts reports whether a request is a change of the run's. One that the page sent by itself is so only if
// it saves what the run has typed, or is a second try that worked. A lookup that stays open is a long poll.
func (l *requestLog) counts(r traffic.Request, known *request, change Change) bool {
	switch {
	case known.isChange:
		return true
	case known.Kind != traffic.Write && known.Kind != traffic.Lookup, known.Kind == traffic.Lookup && r.Open:
		return false
	case r.IsBackground():
		return known.Kind == traffic.Write && len(known.Carries) > 0 || change.Ending == Accepted && l.failed[known.Values]
	}
	return true
}

// unanswered returns the driver's IDs of the changes that are still open.
func (l *requestLog) unanswered() (ids []int) {
	for id, known := range l.known {
		if known.open {
			ids = append(ids, id)
		}
	}
	return ids
}

// takeLongWait reports whether an open change has not had its long wait yet. Each gets only one.
func (l *requestLog) takeLongWait() (isDue bool) {
	for _, known := range l.known {
		if known.open && !known.awaited {
			known.awaited, isDue = true, true
		}
	}
	return isDue
}

// withChange adds a change to a list, or puts it in the place of its earlier report.
func withChange(changes []Change, change Change) []Change {
	if i := slices.IndexFunc(changes, func(c Change) bool { return c.Key.ID == change.Key.ID }); i >= 0 {
		changes[i] = change
		return changes
	}
	return append(changes, change)
}
