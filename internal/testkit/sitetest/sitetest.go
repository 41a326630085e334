// Package sitetest serves pages on loopback for tests, and records what its server saw.
package sitetest

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
)

// A Site is a server on a port of its own, so two sites are two hosts.
type Site struct {
	*httptest.Server
	*http.ServeMux

	mu       sync.Mutex
	did      []string
	requests []string
}

// prelude gives each page did(text), which tells the server of something that was done.
const prelude = `<!doctype html><link rel="icon" href="data:,">` +
	`<script>const $ = (s) => document.querySelector(s), did = (what) => fetch('/did', {method: 'POST', body: what, keepalive: true})</script>`

// New serves each page's HTML at its path until the test ends. A form posted to
// /submit, and a call of did(text) in a page, are recorded for [Site.Did].
func New(t testing.TB, pages map[string]string) *Site {
	s := &Site{ServeMux: http.NewServeMux()}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.requests = append(s.requests, r.URL.RequestURI())
		s.mu.Unlock()
		s.ServeHTTP(w, r)
	}))
	t.Cleanup(func() {
		s.CloseClientConnections()
		s.Close()
	})
	s.HandleFunc("POST /did", func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		s.Record(string(body))
	})
	s.HandleFunc("POST /submit", func(w http.ResponseWriter, r *http.Request) {
		_ = r.ParseForm()
		s.Record(r.PostForm.Encode())
		Write(w, "<h1>Thank you</h1>")
	})
	for path, html := range pages {
		s.Page(path, html)
	}
	return s
}

// DeadURL returns an address that refuses connections until the test ends. The port of a
// closed server could go to another test, so this one is held as the near end of a connection.
func DeadURL(t testing.TB) string {
	var dialer net.Dialer
	connection, err := dialer.DialContext(t.Context(), "tcp", New(t, nil).Listener.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = connection.Close() })
	return "http://" + connection.LocalAddr().String()
}

// Page serves html at path.
func (s *Site) Page(path, html string) {
	if path == "/" {
		path = "/{$}"
	}
	s.HandleFunc("GET "+path, func(w http.ResponseWriter, _ *http.Request) { Write(w, html) })
}

// Write answers with a page.
func Write(w http.ResponseWriter, html string) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = io.WriteString(w, prelude+html)
}

// Record notes something that was done.
func (s *Site) Record(what string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.did = append(s.did, what)
}

// Did returns what was done on the site, in order.
func (s *Site) Did() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.did)
}

// Hits counts the requests whose path and query start with prefix.
func (s *Site) Hits(prefix string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	count := 0
	for _, request := range s.requests {
		if strings.HasPrefix(request, prefix) {
			count++
		}
	}
	return count
}

// Repeat joins what item makes of 1 to n.
func Repeat(n int, item func(i int) string) string {
	var b strings.Builder
	for i := 1; i <= n; i++ {
		b.WriteString(item(i))
	}
	return b.String()
}

// Refs returns the refs of the elements in a view that are written as element,
// such as `button "Delete"`, on the lines that hold each of near.
func Refs(view, element string, near ...string) []string {
	var refs []string
	pattern := regexp.MustCompile(regexp.QuoteMeta(element) + `[^[\n]*\[ref=(\w+)\]`)
	for line := range strings.Lines(view) {
		if !slices.ContainsFunc(near, func(text string) bool { return !strings.Contains(line, text) }) {
			for _, m := range pattern.FindAllStringSubmatch(line, -1) {
				refs = append(refs, m[1])
			}
		}
	}
	return refs
}

// Ref is the first of [Refs]. It panics if there is none.
func Ref(view, element string, near ...string) string {
	refs := Refs(view, element, near...)
	if len(refs) == 0 {
		panic(fmt.Sprintf("no %s near %q in:\n%s", element, near, view))
	}
	return refs[0]
}
