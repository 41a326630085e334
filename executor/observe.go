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

	"github.com/graphrun/graphrun/executor/internal/protocol"
	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/executor/internal/view"
	"github.com/graphrun/graphrun/internal/sight"
	"github.com/graphrun/graphrun/internal/words"
)

// An Observation is the page as it is now, and what has changed since the last call or observation.
type Observation struct {
	Activity
	Sight  Sight
	URL    string
	Status int // of the page's document, in HTTP
}

// Observe looks at the page. With a wait, it first brings the work of earlier calls to its end: it waits that long for
// the answers to their changes, and runs the timers that they set. Beside the observation, the error may be the refusal
// of a change that was sent late.
func (b *Browser) Observe(ctx context.Context, wait time.Duration) (Observation, error) {
	if err := b.see(ctx, wait, true); err != nil {
		return Observation{}, err
	}
	return b.LastSeen(), b.holds.takeRefusal()
}

// LastSeen is [Browser.Observe] with no new look: it has the page as the last call or wait saw it.
func (b *Browser) LastSeen() Observation {
	b.observer.setAside()
	return Observation{Activity: b.observer.takeLate(), Sight: b.observer.sight, URL: b.status.URL, Status: b.status.Status}
}

// see brings the sight up to date. The snapshot is needed only for a phrase in the view's notation.
func (b *Browser) see(ctx context.Context, wait time.Duration, withSnapshot bool) error {
	var err error
	linesBefore := b.observer.sight.Lines
	if wait > 0 {
		err = b.finishAll(ctx, wait, "")
	} else {
		_, err = protocol.FinishPending.Run(ctx, b.sendAndSee, protocol.FinishPendingArgs{})
	}
	// The next target must be sought on the page that a wait has ended on.
	b.snapshots.outdated = b.snapshots.outdated || !slices.Equal(linesBefore, b.observer.sight.Lines)
	if err == nil && withSnapshot {
		err = b.look(ctx, 0)
		b.observer.sight.View = viewOf(b.snapshots.latest)
		if b.observer.pdfURL == b.status.URL {
			b.observer.sight.Lines = b.observer.pdfLines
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

// noteInteraction keeps the page as it was before the call's first interaction. A press outweighs a value.
func (c *callRun) noteInteraction(interaction Interaction, before Sight) {
	if c.outcome.Interaction == "" {
		c.outcome.Before = before
	}
	if c.outcome.Interaction != Pressed {
		c.outcome.Interaction = interaction
	}
}

// observe turns what the driver saw into the outcome. Before and last are how the browser stood and looked
// as the call began. It returns the refusal of the fence or of a request, if any.
func (c *callRun) observe(before protocol.Status, last Sight) (stopped error) {
	o, now := &c.outcome, c.status
	o.URL, o.Posted, o.Direct = now.URL, now.Posted, !now.Redirected && now.URL != before.URL
	o.Status = now.Status
	o.Language = *cmp.Or(c.fileLanguage, &c.snapshots.language)
	o.Late, o.Activity = c.observer.takeLate(), c.observer.takeActivity()
	switched, stopped := c.observeEvents()

	o.Objections = c.writtenObjections()

	switch {
	case switched:
	case now.URL != before.URL && c.ran:
		o.add(Navigated, "now at %s%s", words.Cut(now.URL, 300), httpNote(now.Status))
	case c.changed && len(o.Effects) == 0 && len(o.Appeared)+len(o.Gone) > 0:
		o.add(PageChanged, pageChanged)
	}
	if now.Dialog != nil && c.ran {
		o.add(DialogOpened, "a %s dialog opened: %s", now.Dialog.Type, view.Quote(words.Cut(now.Dialog.Message, 500)))
		if now.Dialog.IsAlert() { // the site's own word on what happened, as opposed to a question
			o.Appeared = append(o.Appeared, words.Cut(now.Dialog.Message, longestLine))
			c.tell(now.Dialog.Message)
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
	if o.Interaction == Pressed && moved && len(o.Changes) == 0 && len(o.Targets) == 1 && o.Targets[0].Role == "link" {
		o.Interaction = ""
	}
	// An address that asks the site to do something is as good as a press.
	if o.Interaction == "" && c.ran && slices.ContainsFunc(o.Changes, Change.IsLink) {
		o.Interaction, o.Before = Pressed, last
	}
	if failed, ok := o.onlyFailedRead(); ok && o.Interaction == Pressed && !moved {
		o.Changes = append(o.Changes, failed)
	}
	return cmp.Or(c.holds.takeRefusal(), stopped)
}

// writtenObjections returns a few of the call's objections and alerts, in the page's own words. A field's mark has none.
func (c *callRun) writtenObjections() (found []string) {
	const most = 3
	o := &c.outcome
	for _, text := range slices.Concat(o.News.Objections, o.News.Alerts) {
		if len(found) < most && (slices.Contains(o.Appeared, text) || c.observer.sight.Shows(text)) {
			found = append(found, text)
		}
	}
	return found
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
	was, is := sight.Of(viewOf(c.from)()...), sight.Of(viewOf(c.snapshots.latest)()...)
	came, went := is.Beyond(was), was.Beyond(is)
	switch {
	case len(came) > 0:
		c.outcome.add(StateChanged, "now shown: %s", words.Cut(strings.Join(came[:min(len(came), mostGone)], ", "), 2*longestLine))
	case len(went) > 0:
		c.outcome.add(StateChanged, "no longer shown: %s", words.Cut(went[0], longestLine))
	case !slices.Equal(was.Lines, is.Lines):
		c.outcome.add(PageChanged, "the order of its lines changed")
	}
	return nil
}

func (c *callRun) observeEvents() (switched bool, stopped error) {
	o := &c.outcome
	var copied *string // only the last text stays on the clipboard
	for _, e := range c.status.Events {
		switch e.Kind {
		case protocol.Copied:
			copied = &e.Text
		case protocol.TabOpened:
			switched = true
			o.add(TabChanged, "a new tab opened and is now the current one: %s", c.status.URL)
		case protocol.TabClosed:
			switched = true
			o.add(TabChanged, "the tab closed; the current one is %s", c.status.URL)
		case protocol.DownloadSaved:
			o.add(Downloaded, "downloaded %s", e.Text)
			c.tell("downloaded " + e.Text)
		case protocol.DownloadFailed:
			o.Changes = append(o.Changes, Change{Operation: download, Target: e.Text, Ending: Refused, Failure: "broke off", Key: ChangeKey{ID: c.id + e.Text, Form: download}})
		case protocol.PageFenced:
			stopped = fenced(e.Text)
		case protocol.FrameFenced:
			o.add(Informational, "a frame was not loaded: %v", fenced(e.Text))
		case protocol.FormInvalid:
			o.add(Informational, "the browser did not send the form: %s", view.Quote(words.Cut(e.Text, longestLine)))
			o.News.Objections = append(o.News.Objections, e.Text)
		case protocol.LocalNetwork:
			c.noteLocalNetwork(e.Text)
		case protocol.Note:
			o.add(Informational, "%s", e.Text)
		}
	}
	if copied != nil {
		c.noteCopied(*copied)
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

// tell adds a message that is not drawn in the page, such as the words of an alert or the name of a download.
func (c *callRun) tell(message string) {
	c.outcome.News.Messages = append(c.outcome.News.Messages, message)
	c.observer.recent = append(c.observer.recent, message)
}
