package executor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/graphrun/graphrun/executor/internal/protocol"
	"github.com/graphrun/graphrun/internal/sight"
)

// A Condition is something about the current page that code can test. Text is
// matched where a person can see it, as whole words and numbers, whatever its case and spacing.
// In it, {{#}} is any number, {{+}} any but zero, and {{*}} any text. Every field that is set must hold.
type Condition struct {
	Text     string `json:"text,omitempty"`
	TextGone string `json:"text_gone,omitempty"`
	URL      string `json:"url,omitempty"` // a part of the address
	// Expr is an expression over a program's values. A run tests it, and [Browser.Await] does not.
	Expr string `json:"expr,omitempty"`
}

const (
	conditionWait = 10 * time.Second
	longestPause  = 30 * time.Second
)

// Await waits up to wait for a condition to hold, and otherwise says what does not.
// Text also counts if it has appeared since the last call began and has vanished again, as a toast does.
func (b *Browser) Await(ctx context.Context, c Condition, wait time.Duration) error {
	return b.await(ctx, c, wait, false)
}

// AwaitUntilRest is [Browser.Await], but gives up as soon as the page is at rest: it has
// no request, socket or worker open, no timer that is due soon, and nothing that moves or is busy.
func (b *Browser) AwaitUntilRest(ctx context.Context, c Condition, wait time.Duration) error {
	return b.await(ctx, c, wait, true)
}

func (b *Browser) await(ctx context.Context, c Condition, wait time.Duration, failsAtRest bool) error {
	const pause = 100 * time.Millisecond
	deadline := time.Now().Add(wait)
	for {
		if err := b.see(ctx, 0, strings.ContainsAny(c.Text+c.TextGone, `"|`)); err != nil {
			return err
		}
		unmet := b.test(c)
		if unmet == nil || !time.Now().Before(deadline) || b.status.Dialog != nil || b.holds.refusal != nil {
			return cmp.Or(b.holds.takeRefusal(), unmet)
		}
		if failsAtRest && b.isAtRest(ctx) {
			deadline = time.Now() // one last look
		}
		skipped := b.skipAhead(ctx)
		if err := sleep(ctx, min(pause, time.Until(deadline))); err != nil {
			return err
		}
		deadline = deadline.Add(-skipped)
	}
}

// isAtRest reports whether waiting would bring nothing new. If it cannot tell, the next look at the page meets the fault and reports it.
func (b *Browser) isAtRest(ctx context.Context) bool {
	r, err := protocol.AtRest.Run(ctx, b.send, protocol.None{})
	return err == nil && r.IsAtRest && len(b.observer.requests.unanswered()) == 0
}

func (b *Browser) test(c Condition) error {
	decoded, _ := url.QueryUnescape(b.status.URL)
	switch {
	case !strings.Contains(b.status.URL, c.URL) && !strings.Contains(decoded, c.URL):
		return fmt.Errorf("the address is %s, which lacks %q", b.status.URL, c.URL)
	case c.Text != "" && !b.observer.sight.Shows(c.Text) && !sight.Of(b.observer.recent...).Shows(c.Text):
		return fmt.Errorf("the page does not show %q", c.Text)
	case c.TextGone != "" && (b.observer.sight.Shows(c.TextGone) || b.status.Dialog != nil):
		return fmt.Errorf("the page still shows %q", c.TextGone)
	}
	return nil
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func waitTools() []*declaration {
	return []*declaration{
		declare(declaration{name: "browser_wait_for", about: "time is in seconds", traits: Traits{ReadsOnly: true}}, waitFor),
	}
}

type waitArgs struct {
	Text     phrase  `json:"text,omitempty"`
	TextGone phrase  `json:"textGone,omitempty"`
	Time     float64 `json:"time,omitempty"`
}

func waitFor(ctx context.Context, c *callRun, a *waitArgs) error {
	condition := Condition{Text: string(a.Text), TextGone: string(a.TextGone)}
	pause := min(time.Duration(a.Time*float64(time.Second)), longestPause)
	err := c.perform(ctx, step{})
	switch {
	case err != nil:
	case condition != Condition{}:
		err = c.Await(ctx, condition, max(pause, conditionWait))
	case pause <= 0:
		err = errors.New("browser_wait_for needs text, textGone or time")
	default:
		err = c.pause(ctx, pause)
	}
	if err == nil {
		c.outcome.add(Informational, "waited")
	}
	return err
}

// pause keeps in touch with the driver as it waits, since a request that is held meanwhile needs its verdict.
func (c *callRun) pause(ctx context.Context, d time.Duration) error {
	const interval = 250 * time.Millisecond
	for deadline := time.Now().Add(d); time.Now().Before(deadline); {
		deadline = deadline.Add(-c.skipAhead(ctx))
		if err := sleep(ctx, min(interval, time.Until(deadline))); err != nil {
			return err
		}
		if err := c.see(ctx, 0, false); err != nil {
			return err
		}
	}
	return nil
}
