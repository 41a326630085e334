package executor

import (
	"slices"

	"github.com/graphrun/graphrun/executor/internal/protocol"
	"github.com/graphrun/graphrun/executor/internal/traffic"
	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/internal/sight"
	"github.com/graphrun/graphrun/internal/words"
)

// An observer gathers what the page sends and shows, from every reply of the driver, until an outcome or an observation takes it.
type observer struct {
	requests requestLog
	// sight is the page as it was last seen, and messages are the lines with which it has lately answered.
	sight    Sight
	messages sight.Messages
	// recent are the lines that have appeared since the last interaction began. A check finds them even if they have gone again.
	recent []string
	// activity is what has happened since the call in hand began. late is what happened before that, and has not been reported yet.
	activity, late Activity
	// hasTimers is true if calls have set timers that have yet to run.
	hasTimers bool
	// undone has a sentence for each entered value that the page has taken back.
	undone []string

	// pdfURL and pdfLines are the address and the text of the last PDF that a tab showed, since the driver sees no text in one.
	pdfURL   string
	pdfLines []string
	lastPDF  parsedPDF
}

// mostRecent is the number of lines that a check may find although they have vanished.
const mostRecent = 200

// note files what a reply says was sent and shown. The address and the snapshot are those from before the op.
func (o *observer) note(turn *driverTurn, r protocol.Reply, earlierURL string, latest *tree.Snapshot) {
	earlier := slices.DeleteFunc(slices.Clone(r.Requests), func(sent traffic.Request) bool { return sent.ID >= r.FirstRequest })
	for _, sent := range earlier {
		o.requests.hear(sent, &o.activity)
	}
	if r.Before != nil {
		r.Before.URL = earlierURL
		o.compare(sight.Step{After: *r.Before})
		o.sight.View, o.recent = viewOf(latest), nil
	}
	if turn.isFirstInteraction {
		o.setAside()
	}
	turn.before = o.sight
	if r.Status.URL != earlierURL || turn.Op == protocol.Navigate.Name {
		o.undone = nil
	}

	for _, sent := range r.Requests[len(earlier):] {
		o.requests.hear(sent, &o.activity)
	}
	step := sight.Step{After: o.sight, Mutations: r.Mutations, Acted: turn.interacts}
	step.Accepted = slices.ContainsFunc(o.activity.Changes, Change.IsDone)
	switch dialog := r.Status.Dialog; {
	case dialog != nil: // the page is as it was, behind the dialog
		o.recent = append(o.recent, dialog.Message)
	case r.After == nil:
		return
	default:
		step.After, o.hasTimers, o.undone = *r.After, r.Status.HasTimers, r.Status.Undone
		step.After.URL = r.Status.URL
	}
	o.compare(step)
}

// compare adds to the activity how the page differs from the last sight of it.
func (o *observer) compare(step sight.Step) {
	if o.pdfURL == step.After.URL {
		step.After.Lines = o.pdfLines
	}
	step.Before = o.sight
	diff := o.messages.Compare(step)
	o.activity.Appeared, o.activity.Gone = append(o.activity.Appeared, diff.Appeared...), append(o.activity.Gone, diff.Gone...)
	o.activity.News = o.activity.News.Then(diff.News)
	o.recent = append(o.recent, diff.Appeared[:min(len(diff.Appeared), mostRecent)]...)
	o.recent = slices.DeleteFunc(o.recent[max(0, len(o.recent)-mostRecent):], func(line string) bool { return slices.Contains(diff.News.Withdrawn, line) })
	o.sight = step.After
}

// takeActivity returns what has happened since it was last called.
func (o *observer) takeActivity() Activity {
	few := func(lines []string, most int) (kept []string) {
		for _, line := range lines {
			if line = words.Cut(line, longestLine); len(kept) < most && !slices.Contains(kept, line) {
				kept = append(kept, line)
			}
		}
		return kept
	}
	taken := o.activity
	o.activity = Activity{}
	taken.Appeared, taken.Gone = few(taken.Appeared, mostAppeared), few(taken.Gone, mostGone)
	return taken
}

// setAside files what has happened so far as the late work of earlier calls, since the next call's own is about to begin.
func (o *observer) setAside() {
	taken := o.takeActivity()
	for _, change := range taken.Changes {
		o.late.Changes = withChange(o.late.Changes, change)
	}
	o.late.Appeared, o.late.Gone = append(o.late.Appeared, taken.Appeared...), append(o.late.Gone, taken.Gone...)
	o.late.News = o.late.News.Then(taken.News)
}

func (o *observer) takeLate() Activity {
	late := o.late
	o.late = Activity{}
	return late
}
