package executor

import (
	"context"
	"encoding/json"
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
	return p.open(ctx, "navigate", object{}, address)
}

// open runs an op that goes to an address.
func (p *passage) open(ctx context.Context, op string, args object, address string) error {
	if err := p.admitAddress(ctx, address); err != nil {
		return err
	}
	args["url"], _ = p.config.Secrets.reveal(address, address, escapeInURL) // admitAddress has tried it
	_, err := p.settled(ctx, op, args)
	return err
}

func escapeInURL(value string) string { return strings.ReplaceAll(url.QueryEscape(value), "+", "%20") }

func (b *Browser) allows(address string) bool {
	return b.fence == nil || address == "about:blank" || b.fence.MatchString(hostPort(address))
}

// address completes what a person or a model wrote, and refuses all but the web.
func (b *Browser) address(text string) (string, error) {
	text = strings.TrimSpace(text)
	if text == "about:blank" {
		return text, nil
	}
	if base, err := url.Parse(b.status.URL); err == nil && isWeb(base) && strings.IndexAny(text, "/?#") == 0 {
		if u, err := base.Parse(text); err == nil {
			text = strings.NewReplacer("%7B%7B", "{{", "%7D%7D", "}}").Replace(u.String())
		}
	} else if u, err := url.Parse("//" + text); err == nil && u.User == nil && u.Hostname() != "" && !strings.HasSuffix(u.Host, ":") {
		scheme := "https://"
		if u.Hostname() == "localhost" || net.ParseIP(u.Hostname()) != nil {
			scheme = "http://"
		}
		text = scheme + text
	}
	// Browsers accept paths that net/url does not, such as a bare percent sign.
	if u, err := url.Parse(origin(text)); err != nil || !isWeb(u) {
		return "", fmt.Errorf("cannot open %q: only http and https addresses are allowed", text)
	}
	return text, nil
}

func isWeb(u *url.URL) bool { return (u.Scheme == "http" || u.Scheme == "https") && u.Host != "" }

func (p *passage) back(ctx context.Context) error {
	_, err := p.perform(ctx, "back", nil)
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
		var address string
		if address, err = p.address(p.args.URL); err == nil {
			err = p.open(ctx, "tabs", args, address)
		}
	} else {
		_, err = p.perform(ctx, "tabs", args)
	}
	if err == nil {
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

func (p *passage) handleDialog(ctx context.Context) (err error) {
	args, resolved := object{"accept": p.args.Accept}, Resolved{}
	if p.args.PromptText != nil {
		if args["promptText"], err = p.config.Secrets.reveal(*p.args.PromptText, p.status.URL, func(value string) string { return value }); err != nil {
			return err
		}
	}
	if dialog := p.status.Dialog; dialog != nil && dialog.Type != "alert" && p.args.Accept {
		resolved.Hit = Identity{Role: "dialog", Name: dialog.Message}
	}
	if err := p.ask(ctx, resolved); err != nil {
		return err
	}
	_, err = p.settled(ctx, "dialog", args)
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
	var where object
	if p.call.Tool != "browser_mouse_move_xy" {
		where = object{"x": args["x"], "y": args["y"]}
	}
	if _, err := p.admitHit(ctx, where); err != nil {
		return err
	}
	_, err := p.settled(ctx, "mouse", args)
	return err
}

func (p *passage) evaluate(ctx context.Context) error {
	r, err := p.perform(ctx, "evaluate", object{"source": p.args.Function})
	if err == nil {
		p.returned(json.RawMessage(r.Text))
	}
	return err
}
