package executor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/protocol"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/internal/weburl"
)

func navigationTools() []*declaration {
	moves := Traits{Moves: true}
	return []*declaration{
		declare(declaration{name: "browser_navigate", traits: moves}, navigate),
		declare(declaration{name: "browser_navigate_back", traits: moves}, goBack),
		declare(declaration{name: "browser_tabs", traits: moves, withDialog: true}, manageTabs),
	}
}

type navigateArgs struct {
	URL address `json:"url"`
}

func navigate(ctx context.Context, c *callRun, a *navigateArgs) error {
	return c.open(ctx, navigation(protocol.NavigateArgs{}), a.URL)
}

// navigation returns the step that opens an address in the current tab.
func navigation(args protocol.NavigateArgs) step {
	return step{order: protocol.Navigate.Order(&args, nil), opens: args.URL, url: &args.URL}
}

// open performs a step that goes to an address.
func (c *callRun) open(ctx context.Context, s step, written address) (err error) {
	bare, user := weburl.CutUser(strings.TrimSpace(string(written)))
	if bare, err = c.withTokens(ctx, bare); err != nil {
		return err
	}
	if s.opens, err = c.complete(bare); err != nil {
		return err
	}
	if user != "" && c.allows(s.opens) {
		if err := c.signIn(ctx, s.opens, user); err != nil {
			return err
		}
	}
	err = c.perform(ctx, s)
	c.opened, c.justOpened, c.observer.recent = s.opens, true, nil
	return err
}

// signIn has the browser answer a site's basic authentication with "name:password".
func (c *callRun) signIn(ctx context.Context, site, user string) error {
	name, password, _ := strings.Cut(user, ":")
	c.sites.opening(site)
	if err := c.admitSecrets(ctx, weburl.Decoded(user), site); err != nil {
		return err
	}
	name, nameErr := c.config.Secrets.reveal(weburl.Decoded(name), site, template.Verbatim)
	password, passwordErr := c.config.Secrets.reveal(weburl.Decoded(password), site, template.Verbatim)
	if err := cmp.Or(nameErr, passwordErr); err != nil {
		return err
	}
	_, err := protocol.SignIn.Run(ctx, c.send, protocol.Credentials{Origin: site, Username: name, Password: password})
	return err
}

// complete makes a whole address of what a person or a model wrote, and refuses all but the web.
func (b *Browser) complete(text string) (string, error) {
	text = strings.TrimSpace(text)
	if text == "about:blank" {
		return text, nil
	}
	if base, err := url.Parse(b.status.URL); err == nil && weburl.IsWeb(base) && strings.IndexAny(text, "/?#") == 0 {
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
	if u, err := url.Parse(weburl.Origin(text)); err != nil || !weburl.IsWeb(u) {
		return "", fmt.Errorf("cannot open %q: only http and https addresses are allowed", text)
	}
	return text, nil
}

func goBack(ctx context.Context, c *callRun, _ *struct{}) error {
	return c.perform(ctx, step{order: protocol.Back.Order(nil, nil)})
}

type tabsArgs struct {
	Action keyword `json:"action" enum:"list new select close"`
	Index  *int    `json:"index,omitempty"`
	URL    address `json:"url,omitempty"`
}

func manageTabs(ctx context.Context, c *callRun, a *tabsArgs) (err error) {
	args := &protocol.TabsArgs{Action: string(a.Action), Index: a.Index}
	s := step{order: protocol.Tabs.Order(args, nil), url: &args.URL}
	switch {
	case a.Action == "select" && a.Index == nil:
		return errors.New("selecting a tab needs its index")
	case a.Action == "new" && a.URL != "":
		err = c.open(ctx, s, a.URL)
	default:
		err = c.perform(ctx, s)
	}
	if err == nil {
		c.outcome.add(Informational, "%s", tabList(c.status.Tabs))
	}
	return err
}

func tabList(tabs []protocol.OpenTab) string {
	var b strings.Builder
	b.WriteString("tabs:")
	for i, tab := range tabs {
		fmt.Fprintf(&b, " %d %.100s", i, tab.URL)
		if tab.Current {
			b.WriteString(" (current)")
		}
		b.WriteByte(',')
	}
	return strings.TrimSuffix(b.String(), ",")
}
