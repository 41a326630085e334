package inmemory

import (
	"encoding/json"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"path"
	"slices"
	"strings"
)

// cookies are a jar that can be stored. The standard jar cannot list its cookies, so each one that is set is noted too.
type cookies struct {
	jar   *cookiejar.Jar
	noted []storedCookie
}

// A storedCookie is a cookie of a Playwright storage state. Its Domain begins with a dot if subdomains get it too.
type storedCookie struct {
	Name   string `json:"name"`
	Value  string `json:"value"`
	Domain string `json:"domain"`
	Path   string `json:"path"`
	Secure bool   `json:"secure"`
}

type storageState struct {
	Cookies []storedCookie `json:"cookies"`
}

func (c storedCookie) address() *url.URL {
	return &url.URL{Scheme: "https", Host: strings.TrimPrefix(c.Domain, "."), Path: c.Path}
}

func restoreCookies(storage json.RawMessage) (*cookies, error) {
	jar, err := cookiejar.New(nil)
	var state storageState
	if err == nil && storage != nil {
		err = json.Unmarshal(storage, &state)
	}
	c := &cookies{jar: jar}
	for _, stored := range state.Cookies {
		cookie := &http.Cookie{Name: stored.Name, Value: stored.Value, Path: stored.Path, Secure: stored.Secure}
		if strings.HasPrefix(stored.Domain, ".") {
			cookie.Domain = stored.Domain
		}
		c.set(stored.address(), cookie)
	}
	return c, err
}

func (c *cookies) set(from *url.URL, cookie *http.Cookie) {
	c.jar.SetCookies(from, []*http.Cookie{cookie})
	stored := storedCookie{Name: cookie.Name, Value: cookie.Value, Domain: from.Hostname(), Path: cookie.Path, Secure: cookie.Secure}
	if cookie.Domain != "" {
		stored.Domain = "." + strings.TrimPrefix(cookie.Domain, ".")
	}
	if stored.Path == "" {
		stored.Path = path.Dir(from.Path)
	}
	c.noted = append(c.noted, stored)
}

// storage returns the cookies that the jar still has, as a storage state.
func (c *cookies) storage() (json.RawMessage, error) {
	state := storageState{Cookies: []storedCookie{}}
	for _, noted := range c.noted {
		isNoted := func(kept *http.Cookie) bool { return kept.Name == noted.Name && kept.Value == noted.Value }
		if slices.ContainsFunc(c.jar.Cookies(noted.address()), isNoted) && !slices.Contains(state.Cookies, noted) {
			state.Cookies = append(state.Cookies, noted)
		}
	}
	return json.Marshal(state)
}
