package executor

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/url"
	"regexp"
	"strings"

	"golang.org/x/net/idna"

	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/weburl"
)

// ErrFenced means that a navigation was stopped, since its host is not among Config.AllowDomains.
var ErrFenced = errors.New("is outside the fence")

var hostForm = regexp.MustCompile(`^(\*\.)?([\w.-]+|\[[0-9a-f:]+\])(?::(\d+))?$`)

// hostPattern compiles hosts such as example.com, *.example.com and host:8080 into
// a pattern for "host:port", in a syntax that Go and JavaScript share.
func hostPattern(hosts ...string) (*regexp.Regexp, error) {
	var choices []string
	for _, given := range hosts {
		host := strings.ToLower(strings.TrimSpace(given))
		if ascii, err := idna.ToASCII(host); err == nil {
			host = ascii
		}
		m := hostForm.FindStringSubmatch(host)
		if m == nil {
			return nil, fmt.Errorf("%q is not a host: write example.com, *.example.com or example.com:8080", given)
		}
		choice := regexp.QuoteMeta(m[2]) + ":" + cmp.Or(m[3], `\d+`)
		if m[1] != "" {
			choice = `([\w-]+\.)*` + choice
		}
		choices = append(choices, choice)
	}
	return regexp.Compile("^(" + strings.Join(choices, "|") + ")$")
}

// hostPort returns an address's "host:port", or "" if it is not of the web.
func hostPort(address string) string {
	u, err := url.Parse(weburl.Origin(address))
	if err != nil || !weburl.IsWeb(u) {
		return ""
	}
	host, _ := idna.ToASCII(strings.ToLower(u.Hostname()))
	return net.JoinHostPort(host, cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme]))
}

// hostOf returns an address's host as a user would write it: with its port, unless that is the usual one.
func hostOf(address string) string {
	return strings.TrimSuffix(strings.TrimSuffix(hostPort(address), ":443"), ":80")
}

func fenced(address string) error {
	host := hostOf(address)
	return cause.Fenced.About(host).Wrap(fmt.Errorf("%s %w", host, ErrFenced))
}

func (b *Browser) allows(address string) bool {
	return b.allowed == nil || address == "about:blank" || b.allowed.MatchString(hostPort(address))
}
