package executor

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/graphrun/graphrun/executor/internal/resolve"
	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/executor/internal/view"
	"github.com/graphrun/graphrun/internal/words"
)

// A Condition is something about the current page that code can test. Text is
// matched whatever its case and spacing, with {{#}} for any number and {{*}} for any text. Every field that is set must hold.
type Condition struct {
	Text     string `json:"text,omitempty"`
	TextGone string `json:"text_gone,omitempty"`
	URL      string `json:"url,omitempty"` // a part of the address
}

const (
	conditionWait = 10 * time.Second
	longestPause  = 30 * time.Second
)

// Await waits up to wait for a condition to hold, and otherwise says what does not.
func (b *Browser) Await(ctx context.Context, c Condition, wait time.Duration) error {
	deadline := time.Now().Add(wait)
	for pause := time.Duration(0); ; pause = min(pollWait, time.Until(deadline)) {
		if err := b.look(ctx, pause); err != nil && !errors.Is(err, errDialog) {
			return err
		}
		unmet := b.test(c)
		if unmet == nil || !time.Now().Before(deadline) || b.status.Dialog != nil {
			return unmet
		}
	}
}

func (b *Browser) test(c Condition) error {
	decoded, _ := url.QueryUnescape(b.status.URL)
	switch {
	case !strings.Contains(b.status.URL, c.URL) && !strings.Contains(decoded, c.URL):
		return fmt.Errorf("the address is %s, which lacks %q", b.status.URL, c.URL)
	case c.Text != "" && !b.shows(c.Text):
		return fmt.Errorf("the page does not show %q", c.Text)
	case c.TextGone != "" && (b.shows(c.TextGone) || b.status.Dialog != nil):
		return fmt.Errorf("the page still shows %q", c.TextGone)
	}
	return nil
}

func (b *Browser) shows(text string) bool {
	pattern := regexp.MustCompile(resolve.Pattern(text))
	holds := func(shown string) bool { return pattern.MatchString(words.Fold(shown)) }
	if dialog := b.status.Dialog; dialog != nil {
		return holds(dialog.Message)
	}
	if holds(b.now.Title + "\x00" + b.now.Root().Text()) {
		return true
	}
	// A model may quote the view, with its column bars, and with or without its roles.
	if strings.Contains(text, "|") && slices.ContainsFunc(b.now.Nodes, func(n *tree.Node) bool { return n.Role == "row" && holds(withBars(n)) }) {
		return true
	}
	return strings.ContainsAny(text, `"|`) && len(view.Matches(view.Lines(b.now.Root(), view.Style{NoRefs: !strings.Contains(text, "[ref=")}), text)) > 0
}

func withBars(row *tree.Node) string {
	text := "|"
	for _, cell := range row.Children {
		text += cell.Text() + "|"
	}
	return text
}

func (p *passage) waitFor(ctx context.Context) error {
	condition := Condition{Text: p.args.Text, TextGone: p.args.TextGone}
	pause := min(time.Duration(p.args.Time*float64(time.Second)), longestPause)
	if err := p.admit(ctx); err != nil {
		return err
	}
	var err error
	switch {
	case condition != Condition{}:
		err = p.Await(ctx, condition, max(pause, conditionWait))
	case pause <= 0:
		err = errors.New("browser_wait_for needs text, textGone or time")
	default:
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	if err == nil {
		p.outcome.add(Informational, "waited")
	}
	return err
}
