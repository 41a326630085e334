package executor

import (
	"cmp"
	"context"
	"net"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"

	"github.com/graphrun/graphrun/executor/internal/resolve"
	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/internal/conceal"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/internal/weburl"
)

// A SecretMemory is what browsers have learnt about one run's secrets. It is plain data, so that a run's next browser can go on with it.
// A site is a registered domain, such as example.com, with its port if that is not the usual one.
type SecretMemory struct {
	// Start is the site of the first address that was opened. It is empty if something else, such as a search, came first.
	Start string `json:"start,omitempty"`
	// Begun says that something from outside has been seen, so that Start can no longer change.
	Begun bool `json:"begun,omitempty"`
	// Redirected are the sites that the start site has sent the browser to, and SignIn those of them that were for signing in.
	Redirected []string `json:"redirected,omitempty"`
	SignIn     []string `json:"sign_in,omitempty"`
	// Passwords are the texts that were typed into password fields, and were no secrets.
	Passwords []string `json:"passwords,omitempty"`
	// Tokens are the values in addresses that the browser's cookies or a page's hidden fields have shown to be a session's.
	Tokens []string `json:"tokens,omitempty"`
}

// A StraySecret is a secret with no Host that is about to go somewhere other than the start site or its sign-in.
type StraySecret struct {
	Name string
	Host string // that would get it, in the form of a Secret's Host
	URL  string // of the page, the frame or the address
}

// UseSecretMemory has the browser go on with what a memory holds, and write there what it learns from now on.
func (b *Browser) UseSecretMemory(memory *SecretMemory) { b.sites.SecretMemory = memory }

// secretSites follows the browser from site to site, to know where a secret with no Host belongs.
type secretSites struct {
	*SecretMemory
	witness conceal.Witness

	visited []string // the sites that this browser has shown
	asked   []string // the addresses that the last step may have asked for
	isBlind bool     // the last step pressed something unknown, which may have been any link
}

func siteOf(address string) string {
	host, port, _ := net.SplitHostPort(hostPort(address))
	if domain, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil && net.ParseIP(host) == nil {
		host = domain
	}
	if host == "" || port == "80" || port == "443" {
		return host
	}
	return net.JoinHostPort(host, port)
}

func (s *secretSites) isOwn(address string) bool {
	site := siteOf(address)
	return site != "" && (site == s.Start || slices.Contains(s.SignIn, site))
}

// opening notes an address that is about to be opened. Until a page has been seen, no page can have talked anybody into it.
func (s *secretSites) opening(address string) {
	if !s.Begun {
		s.Start = siteOf(address)
	}
}

var (
	innerAddress  = regexp.MustCompile(`//[^/?#&\s]+`)
	signInAddress = regexp.MustCompile(`(?i)log[-_]?[io]n\b|sign[-_]?[io]n\b|\bo?auth(\d|n|orize|enticate)?\b|\b(sso|cas|idp|oidc|openid)\b|saml`)
)

// moved notes that the browser shows another address than before.
func (s *secretSites) moved(from, to string) {
	site := siteOf(to)
	if site == "" || from == to {
		return
	}
	if !slices.Contains(s.visited, site) {
		s.visited = append(s.visited, site)
		if !s.isOwn(to) && s.wasRedirected(from, to) {
			s.Redirected = append(slices.Clip(s.Redirected), site)
		}
	}
	s.Begun, s.asked = true, nil
	// A sign-in's address says so, or says where to come back to.
	leadsBack := slices.ContainsFunc(addressesIn(to), s.isOwn)
	if leadsBack || signInAddress.MatchString(to) {
		s.signsInAt(to)
	}
}

// wasRedirected reports whether it was the run's own site that chose an address. A link does not count, since any user of that site may
// have written it. Nor does an address such as /out?to=https://elsewhere, which sends the browser wherever it is told to.
func (s *secretSites) wasRedirected(from, to string) bool {
	if len(s.asked) == 0 {
		return s.isOwn(from) && !s.isBlind
	}
	namesAnotherSite := func(address string) bool {
		isForeign := func(inner string) bool { return !s.isOwn(inner) }
		return isForeign(address) || slices.ContainsFunc(addressesIn(address), isForeign) || strings.Contains(afterOrigin(address), weburl.Host(to))
	}
	return !slices.ContainsFunc(s.asked, namesAnotherSite)
}

func afterOrigin(address string) string {
	return weburl.Decoded(weburl.Decoded(address[len(weburl.Origin(address)):]))
}

// addressesIn returns the origins of the addresses that an address carries in its path or its query.
func addressesIn(address string) (origins []string) {
	for _, host := range innerAddress.FindAllString(afterOrigin(address), -1) {
		origins = append(origins, "https:"+host) // the scheme does not matter to a site
	}
	return origins
}

// signsInAt notes that an address is a sign-in, which counts only on a site that the browser was redirected to.
func (s *secretSites) signsInAt(address string) {
	if site := siteOf(address); slices.Contains(s.Redirected, site) && !s.isOwn(address) {
		s.SignIn = append(slices.Clip(s.SignIn), site)
	}
}

// watchSecrets notes where a step asks to go, and puts the stray secrets of its address and its text to the gate.
func (c *callRun) watchSecrets(ctx context.Context, s step, matches []resolve.Match) error {
	sites, page := &c.sites, c.status.URL
	sites.asked, sites.isBlind = nil, s.press != nil && len(matches) == 0 && c.call.Tool != "browser_type"
	if s.opens != "" {
		sites.opening(s.opens)
		sites.Begun = sites.Begun || s.order.Op == "" // the page is read in a tab of its own
		if siteOf(s.opens) != "" {
			sites.asked = []string{s.opens}
		}
		return c.admitSecrets(ctx, s.opens, s.opens)
	}
	if len(matches) > 0 {
		sites.asked, page = linksAt(matches[0].Node), documentOf(matches[0].Node)
	}
	if s.text == nil {
		return nil
	}
	if c.snapshots.hasPassword {
		sites.signsInAt(page)
	}
	return c.admitSecrets(ctx, s.text.written, page)
}

// linksAt returns the addresses that a click on an element may follow.
func linksAt(n *tree.Node) (addresses []string) {
	isLink := func(n *tree.Node) bool { return n.Role == "link" && siteOf(n.URL) != "" }
	for _, inner := range cmp.Or(n.Closest(isLink), n).Subtree() {
		if isLink(inner) {
			addresses = append(addresses, inner.URL)
		}
	}
	return addresses
}

// documentOf returns the address of an element's document. A frame with no address of its own, as an editor has, is its parent's.
func documentOf(n *tree.Node) string {
	hasAddress := func(a *tree.Node) bool { return a.Role == "iframe" && !strings.HasPrefix(a.URL, "about:") }
	if frame := n.Closest(hasAddress); frame != nil {
		return frame.URL
	}
	return n.Snapshot.URL
}

// admitSecrets puts each stray secret of a text that is about to go to an address to the gate.
func (c *callRun) admitSecrets(ctx context.Context, text, address string) error {
	if c.options.SecretGate == nil || c.sites.isOwn(address) {
		return nil
	}
	for _, name := range template.Names(text) {
		if secret, isSecret := c.config.Secrets.namedFor(name, address); isSecret && secret.Host == "" {
			if err := c.options.SecretGate(ctx, StraySecret{Name: name, Host: hostOf(address), URL: address}); err != nil {
				return err
			}
		}
	}
	return nil
}

// notePassword remembers what a step has typed into a password field, also into one that has been made to show its text.
func (c *callRun) notePassword(s step) {
	result := s.order.ActResult()
	if s.text == nil || result == nil {
		return
	}
	isPasswordField := s.targets[0].node.Has("type=password") || result.Was != nil && result.Was.Secret
	if isPasswordField && c.config.Secrets.firstIn(s.text.written) == "" {
		c.sites.addPassword(c.config.Secrets.Plain(s.text.written))
	}
}

func (s *secretSites) addPassword(text string) {
	if strings.TrimSpace(text) != "" && !slices.Contains(s.Passwords, text) {
		s.Passwords = append(slices.Clip(s.Passwords), text)
	}
}
