// Package weburl compares web addresses, also those that hold a {{placeholder}} and so do not parse.
package weburl

import (
	"net"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"
)

var withUser = regexp.MustCompile(`(?i)^(https?://)([^/?#\s]*)@`)

// CutUser splits "https://ann:secret@host/path" into "https://host/path" and "ann:secret".
func CutUser(address string) (bare, user string) {
	found := withUser.FindStringSubmatch(address)
	if found == nil {
		return address, ""
	}
	return found[1] + address[len(found[0]):], found[2]
}

// WithUser undoes [CutUser].
func WithUser(bare, user string) string {
	if user == "" {
		return bare
	}
	return strings.Replace(bare, "://", "://"+user+"@", 1)
}

// Origin returns an address up to its path. To a browser, a backslash starts the path too.
func Origin(address string) string {
	scheme, rest, _ := strings.Cut(address, "://")
	return scheme + "://" + rest[:strings.IndexAny(rest+"/", `/\?#`)]
}

// Host returns an address's host, with its port if it has one.
func Host(address string) string {
	_, host, _ := strings.Cut(Origin(address), "://")
	return host
}

// Path returns an address's path, decoded where it can be.
func Path(address string) string {
	if !strings.Contains(address, "://") {
		return ""
	}
	rest := address[len(Origin(address)):]
	return Decoded(rest[:strings.IndexAny(rest+"?", "?#")])
}

// Decoded returns text without its percent escapes, or as it is if they are not valid.
func Decoded(text string) string {
	if decoded, err := url.PathUnescape(text); err == nil {
		return decoded
	}
	return text
}

// Escape writes a value so that it stays one value in a path or a query.
func Escape(value string) string { return strings.ReplaceAll(url.QueryEscape(value), "+", "%20") }

// SameSite reports whether two addresses have one registered domain, as app.example.com and api.example.com do.
func SameSite(a, b string) bool { return siteOf(a) == siteOf(b) }

func siteOf(address string) string {
	u, err := url.Parse(Origin(address))
	if err != nil {
		return address
	}
	site, err := publicsuffix.EffectiveTLDPlusOne(u.Hostname())
	if err != nil || net.ParseIP(u.Hostname()) != nil {
		return u.Hostname()
	}
	return site
}

// IsAt reports whether a page is the one that was opened. The site may have changed
// the scheme or a last slash, and added to the query, but not changed what was asked for.
func IsAt(page, opened string) bool {
	p, o, ok := parseBoth(page, opened)
	if !ok || !samePath(p, o) || o.Fragment != "" && o.Fragment != p.Fragment {
		return false
	}
	for name, values := range o.Query() {
		if !slices.Equal(values, p.Query()[name]) {
			return false
		}
	}
	return true
}

// Contradicts reports whether a page has the path that was opened, and another value in its query.
func Contradicts(page, opened string) bool {
	p, o, ok := parseBoth(page, opened)
	if !ok || !samePath(p, o) {
		return false
	}
	for name := range o.Query() {
		if p.Query().Has(name) && !strings.EqualFold(p.Query().Get(name), o.Query().Get(name)) {
			return true
		}
	}
	return false
}

// NamesRecord reports whether an address has a query, or a number after its host.
func NamesRecord(address string) bool {
	u, err := url.Parse(address)
	return err == nil && (u.RawQuery != "" || strings.ContainsAny(u.Path+u.Fragment, "0123456789"))
}

func parseBoth(a, b string) (x, y *url.URL, ok bool) {
	x, errA := url.Parse(a)
	y, errB := url.Parse(b)
	return x, y, errA == nil && errB == nil
}

func samePath(a, b *url.URL) bool {
	host := func(u *url.URL) string { return strings.TrimPrefix(strings.ToLower(u.Hostname()), "www.") }
	return host(a) == host(b) && strings.TrimSuffix(a.Path, "/") == strings.TrimSuffix(b.Path, "/")
}

// IsWeb reports whether an address is an http or https one with a host.
func IsWeb(u *url.URL) bool { return (u.Scheme == "http" || u.Scheme == "https") && u.Host != "" }
