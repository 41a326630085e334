package executor

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
)

// The tools that act on the page or the browser as a whole.

func (p *passage) navigate(ctx context.Context) error {
	address, err := p.address(p.args.URL)
	if err != nil {
		return err
	}
	_, err = p.perform(ctx, "navigate", object{"url": address})
	return err
}

// address completes what a person or a model wrote, and refuses all but the web.
func (b *Browser) address(text string) (string, error) {
	text = strings.TrimSpace(text)
	if text == "about:blank" {
		return text, nil
	}
	if base, err := url.Parse(b.status.URL); err == nil && isWeb(base) && strings.IndexAny(text, "/?#") == 0 {
		if u, err := base.Parse(text); err == nil {
			text = u.String()
		}
	} else if u, err := url.Parse("//" + text); err == nil && u.User == nil && u.Hostname() != "" && !strings.HasSuffix(u.Host, ":") {
		scheme := "https://"
		if u.Hostname() == "localhost" || net.ParseIP(u.Hostname()) != nil {
			scheme = "http://"
		}
		text = scheme + text
	}
	// Browsers accept paths that net/url does not, such as a bare percent sign.
	scheme, rest, _ := strings.Cut(text, "://")
	if u, err := url.Parse(scheme + "://" + rest[:strings.IndexAny(rest+"/", "/?#")]); err != nil || !isWeb(u) {
		return "", fmt.Errorf("cannot open %q: only http and https addresses are allowed", text)
	}
	return text, nil
}

func isWeb(u *url.URL) bool { return (u.Scheme == "http" || u.Scheme == "https") && u.Host != "" }

func (p *passage) back(ctx context.Context) error {
	_, err := p.perform(ctx, "back", nil)
	return err
}

func (p *passage) pressKey(ctx context.Context) error {
	_, err := p.perform(ctx, "press", object{"key": p.args.Key})
	p.outdated = true // a key can change any field's value
	return err
}

func (p *passage) tabs(ctx context.Context) (err error) {
	args := object{"action": p.args.Action}
	if p.args.Index != nil {
		args["index"] = *p.args.Index
	} else if p.args.Action == "select" {
		return errors.New("selecting a tab needs its index")
	}
	if p.args.URL != "" && p.args.Action == "new" {
		if args["url"], err = p.address(p.args.URL); err != nil {
			return err
		}
	}
	if _, err = p.perform(ctx, "tabs", args); err == nil {
		p.outcome.add(Informational, "%s", p.status.tabList())
	}
	return err
}

func (s status) tabList() string {
	var b strings.Builder
	b.WriteString("tabs:")
	for i, tab := range s.Tabs {
		fmt.Fprintf(&b, " %d %.100s", i, tab.URL)
		if tab.Current {
			b.WriteString(" (current)")
		}
		b.WriteByte(',')
	}
	return strings.TrimSuffix(b.String(), ",")
}

func (p *passage) handleDialog(ctx context.Context) error {
	args := object{"accept": p.args.Accept}
	if p.args.PromptText != nil {
		args["promptText"] = *p.args.PromptText
	}
	_, err := p.perform(ctx, "dialog", args)
	if err == nil {
		p.outcome.add(PageChanged, "the dialog closed")
	}
	return err
}

func (p *passage) mouse(ctx context.Context) error {
	a := p.args
	args := object{"x": a.X, "y": a.Y, "click": p.call.Tool == "browser_mouse_click_xy"}
	if p.call.Tool == "browser_mouse_drag_xy" {
		args = object{"x": a.StartX, "y": a.StartY, "toX": a.EndX, "toY": a.EndY}
	}
	_, err := p.perform(ctx, "mouse", args)
	return err
}
