package executor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/executor/internal/view"
	"github.com/graphrun/graphrun/internal/sight"
	"github.com/graphrun/graphrun/internal/words"
)

// An Observation is the page as it is now, and what has changed since the last call or observation.
type Observation struct {
	Change
	Sight  Sight
	URL    string
	Status int       // of the page's document, in HTTP
	Open   []Request // sent by a call, and not yet answered
}

// Observe looks at the page, after waiting up to wait for the answers to what calls have sent.
// Beside the observation, the error may be the refusal of a request that a call set off late.
func (b *Browser) Observe(ctx context.Context, wait time.Duration) (Observation, error) {
	if err := b.see(ctx, wait, true); err != nil {
		return Observation{}, err
	}
	observation := Observation{Change: b.takeChange(), Sight: b.sight, URL: b.status.URL, Status: b.status.Status}
	for _, open := range b.status.Open {
		observation.Open = append(observation.Open, open.request())
	}
	return observation, b.takeRefusal()
}

// see brings the sight up to date. The snapshot is needed only for a phrase in the view's notation.
func (b *Browser) see(ctx context.Context, wait time.Duration, withSnapshot bool) error {
	_, err := b.send(ctx, order{Op: opAwaitWrites, Args: object{"wait": wait.Milliseconds()}, SeeAfter: true})
	if err == nil && withSnapshot {
		err = b.look(ctx, 0)
		b.sight.View = viewOf(b.now)
		if b.pdfURL == b.status.URL {
			b.sight.Lines = b.pdfLines
		}
	}
	if errors.Is(err, ErrLost) || ctx.Err() != nil {
		return err
	}
	return nil // a dialog, or a page that is too large for a snapshot, still has a sight
}

func viewOf(s *tree.Snapshot) func() []string {
	if s == nil {
		return nil
	}
	return sync.OnceValue(func() (texts []string) {
		for _, line := range view.Lines(s.Root(), view.Style{NoRefs: true}) {
			texts = append(texts, line.Text)
		}
		return texts
	})
}

// A glimpse is text that the page showed for a moment.
type glimpse struct {
	Lines     []string
	Announced bool
}

// noteSights compares what a reply says of the page with what was seen before.
func (b *Browser) noteSights(r *reply) {
	if r.After != nil && b.pdfURL == r.Status.URL {
		r.After.Lines = b.pdfLines
	}
	if r.Before != nil {
		b.sight, b.sightURL, b.recent = *r.Before, b.status.URL, nil
		b.sight.View = viewOf(b.now)
	}
	r.Result.before = b.sight
	before, after := b.sight, r.After
	if dialog := r.Status.Dialog; dialog != nil {
		b.recent = append(b.recent, dialog.Message)
		after = &before // the page is as it was, behind the dialog
	}
	if after == nil {
		return
	}

	// What the page announces comes first, since only a few lines are kept.
	appeared := sight.Of(after.Live...).Beyond(before)
	known := words.Fold(strings.Join(before.Lines, ""))
	for _, g := range r.Glimpses {
		for _, line := range g.Lines {
			if g.Announced || !strings.Contains(known, words.Fold(line)) && !strings.Contains(words.Fold(strings.Join(after.Lines, "")), words.Fold(line)) {
				appeared = append(appeared, line)
			}
		}
	}
	if r.Status.Posted || r.Status.Redirected {
		// A form's answer announces itself even in the same words as last time.
		if slices.ContainsFunc(r.Ended, func(w write) bool { return !w.Load && !w.Repeats }) {
			appeared = append(appeared, after.Live...)
		}
	}
	if r.Status.URL == b.sightURL { // on another page all is new, and the next view shows it
		appeared = append(appeared, after.Beyond(before)...)
		b.change.Gone = append(b.change.Gone, before.Beyond(*after)...)
	}
	b.change.Appeared = append(b.change.Appeared, appeared...)
	b.recent = append(b.recent, appeared[:min(len(appeared), mostRecent)]...)
	b.recent = b.recent[max(0, len(b.recent)-mostRecent):]
	b.sight, b.sightURL = *after, r.Status.URL
}

const (
	mostRecent   = 200 // lines that a check may find although they have vanished
	mostAppeared = 6   // lines in an outcome
	mostGone     = 3
	longestLine  = 160
)

// takeChange returns a bounded few of the lines that have come and gone since it was last called.
func (b *Browser) takeChange() Change {
	few := func(lines []string, most int) (kept []string) {
		for _, line := range lines {
			if line = words.Cut(line, longestLine); len(kept) < most && !slices.Contains(kept, line) {
				kept = append(kept, line)
			}
		}
		return kept
	}
	change := Change{Requests: b.change.Requests, Appeared: few(b.change.Appeared, mostAppeared), Gone: few(b.change.Gone, mostGone)}
	b.change = Change{}
	return change
}

// noteDeed keeps the page as it was before the call's first deed. A press outweighs a value.
func (c *callRun) noteDeed(deed Deed, before Sight) {
	if c.outcome.Deed == "" {
		c.outcome.Before = before
	}
	if c.outcome.Deed != Pressed {
		c.outcome.Deed = deed
	}
}

// observe turns what the driver saw into the outcome. It returns the refusal of the fence or of a request, if any.
func (c *callRun) observe(before status) (stopped error) {
	o, now := &c.outcome, c.status
	o.URL, o.Posted, o.Direct = now.URL, now.Posted, !now.Redirected && now.URL != before.URL
	o.Change = c.takeChange()
	switched, stopped := c.observeEvents()

	switch {
	case switched:
	case now.URL != before.URL && c.ran:
		o.add(Navigated, "now at %s%s", words.Cut(now.URL, 300), httpNote(now.Status))
	case c.changed && len(o.Effects) == 0 && len(o.Appeared)+len(o.Gone) > 0:
		o.add(PageChanged, pageChanged)
	}
	if now.Dialog != nil && c.ran {
		o.add(DialogOpened, "a %s dialog opened: %s", now.Dialog.Type, view.Quote(words.Cut(now.Dialog.Message, 500)))
		if now.Dialog.Type == alert { // the site's own word on what happened, as opposed to a question
			o.Appeared = append(o.Appeared, words.Cut(now.Dialog.Message, longestLine))
		}
	}
	if now.Chooser && !before.Chooser {
		o.add(DialogOpened, "a file chooser opened")
	}
	if c.unanswered {
		o.add(Unanswered, "a request is still unanswered")
	}

	// A link that only leads somewhere does nothing to the site.
	moved := switched || stopped != nil || o.Has(Navigated) || o.Has(Downloaded)
	if o.Deed == Pressed && moved && len(o.Requests) == 0 && len(o.Targets) == 1 && o.Targets[0].Role == "link" {
		o.Deed = ""
	}
	return cmp.Or(c.takeRefusal(), stopped)
}

// observeStates says what has changed on a page whose words are as they were: a state, an order, or nothing.
func (c *callRun) observeStates(ctx context.Context) error {
	if c.from == nil {
		c.outcome.add(PageChanged, pageChanged)
		return nil
	}
	if err := c.look(ctx, 0); errors.Is(err, ErrLost) {
		return err
	}
	was, is := sight.Of(viewOf(c.from)()...), sight.Of(viewOf(c.now)()...)
	came, went := is.Beyond(was), was.Beyond(is)
	switch {
	case len(came) > 0:
		c.outcome.add(PageChanged, "now shown: %s", words.Cut(strings.Join(came[:min(len(came), mostGone)], ", "), 2*longestLine))
	case len(went) > 0:
		c.outcome.add(PageChanged, "no longer shown: %s", words.Cut(went[0], longestLine))
	case !slices.Equal(was.Lines, is.Lines):
		c.outcome.add(PageChanged, "the order of its lines changed")
	}
	return nil
}

func (c *callRun) observeEvents() (switched bool, stopped error) {
	o := &c.outcome
	for _, e := range c.status.Events {
		switch e.Kind {
		case eventTab:
			switched = true
			o.add(TabChanged, "a new tab opened and is now the current one: %s", c.status.URL)
		case eventClosed:
			switched = true
			o.add(TabChanged, "the tab closed; the current one is %s", c.status.URL)
		case eventDownload:
			o.add(Downloaded, "downloaded %s", e.Text)
		case eventFenced:
			stopped = fenced(e.Text)
		case eventFencedFrame:
			o.add(Informational, "a frame was not loaded: %v", fenced(e.Text))
		case eventInvalid:
			o.add(Informational, "the browser did not send the form: %s", view.Quote(words.Cut(e.Text, longestLine)))
		case eventNote:
			o.add(Informational, "%s", e.Text)
		}
	}
	c.status.Events = nil
	return switched, stopped
}

func httpNote(status int) string {
	if status < http.StatusBadRequest {
		return ""
	}
	return fmt.Sprintf(" (HTTP %d)", status)
}
