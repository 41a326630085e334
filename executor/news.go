package executor

import (
	"slices"

	"github.com/graphrun/graphrun/executor/internal/protocol"
	"github.com/graphrun/graphrun/executor/internal/traffic"
	"github.com/graphrun/graphrun/internal/sight"
)

// mostRecent is the number of lines that a check may find although they have vanished.
const mostRecent = 200

// note files what a reply says was sent and shown.
func (b *Browser) note(o *driverTurn, r protocol.Reply) {
	earlier := slices.DeleteFunc(slices.Clone(r.Requests), func(sent traffic.Request) bool { return sent.ID >= r.FirstRequest })
	for _, sent := range earlier {
		b.requests.hear(sent, &b.activity)
	}
	if r.Before != nil {
		r.Before.URL = b.status.URL
		b.compare(sight.Step{After: *r.Before})
		b.sight.View, b.recent = viewOf(b.now), nil
	}
	if o.beginsDeed {
		b.setAside()
	}
	o.before = b.sight

	for _, sent := range r.Requests[len(earlier):] {
		b.requests.hear(sent, &b.activity)
	}
	step := sight.Step{After: b.sight, Mutations: r.Mutations, Acted: o.isDeed}
	step.Accepted = slices.ContainsFunc(b.activity.Changes, func(c Change) bool { return c.Ending == Accepted && !c.Lookup })
	switch dialog := r.Status.Dialog; {
	case dialog != nil: // the page is as it was, behind the dialog
		b.recent = append(b.recent, dialog.Message)
	case r.After == nil:
		return
	default:
		step.After, b.hasTimers = *r.After, r.Status.HasTimers
		step.After.URL = r.Status.URL
	}
	b.compare(step)
}

// compare adds to the activity how the page differs from the last sight of it.
func (b *Browser) compare(step sight.Step) {
	if b.pdfURL == step.After.URL {
		step.After.Lines = b.pdfLines
	}
	step.Before = b.sight
	diff := b.messages.Compare(step)
	b.activity.Appeared, b.activity.Gone = append(b.activity.Appeared, diff.Appeared...), append(b.activity.Gone, diff.Gone...)
	b.activity.News = b.activity.News.Then(diff.News)
	b.recent = append(b.recent, diff.Appeared[:min(len(diff.Appeared), mostRecent)]...)
	b.recent = slices.DeleteFunc(b.recent[max(0, len(b.recent)-mostRecent):], func(line string) bool { return slices.Contains(diff.News.Withdrawn, line) })
	b.sight = step.After
}

// tell adds a message that is not drawn in the page, such as the words of an alert or the name of a download.
func (c *callRun) tell(message string) {
	c.outcome.News.Messages = append(c.outcome.News.Messages, message)
	c.recent = append(c.recent, message)
}
