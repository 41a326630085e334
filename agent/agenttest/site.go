package agenttest

import (
	"bytes"
	"cmp"
	"io"
	"net/http"
	"net/url"
	"slices"
	"sync"
)

// Pages is a handler with the HTML of each page by its address. A key is a whole address such as "https://shop.test/cart",
// or a path such as "/cart", which stands for every host. It may have a query, and it may begin with a method, as "POST /cart" does.
// The key that says the most wins. Any other address is answered with HTTP 404.
type Pages map[string]string

// ServeHTTP implements [http.Handler].
func (p Pages) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	origin := originOf(r)
	for _, method := range []string{r.Method + " ", ""} {
		for _, address := range []string{origin + r.URL.RequestURI(), r.URL.RequestURI(), origin + r.URL.Path, r.URL.Path} {
			page, isThere := p[method+address]
			if !isThere && address == origin+"/" {
				page, isThere = p[method+origin]
			}
			if isThere {
				w.Header().Set("Content-Type", "text/html; charset=utf-8")
				_, _ = io.WriteString(w, page)
				return
			}
		}
	}
	http.NotFound(w, r)
}

func originOf(r *http.Request) string { return cmp.Or(r.URL.Scheme, "http") + "://" + r.Host }

// A Site is a handler that remembers what it was asked. Give it to a run as Config.Browser.InMemory,
// and it answers for every host. Runs may share it, also at the same time.
type Site struct {
	handler http.Handler

	mu     sync.Mutex
	opened []string
	sent   []Request
}

// A Request is a form that was posted to a [Site].
type Request struct {
	// URL is the whole address.
	URL string
	// Form has the values of the request's body.
	Form url.Values
}

// NewSite returns a site that a handler answers for. That is [Pages], or one of your own if the site must remember, redirect or refuse.
func NewSite(handler http.Handler) *Site { return &Site{handler: handler} }

// ServeHTTP implements [http.Handler].
func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	address := originOf(r) + r.URL.RequestURI()
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))

	s.mu.Lock()
	if r.Method == http.MethodGet {
		s.opened = append(s.opened, address)
	} else {
		form, _ := url.ParseQuery(string(body)) // a body that is no form has no values
		s.sent = append(s.sent, Request{URL: address, Form: form})
	}
	s.mu.Unlock()
	s.handler.ServeHTTP(w, r)
}

// Opened returns the whole address of each GET so far, in order. A form with no method is among those, with its values as the query.
func (s *Site) Opened() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.opened)
}

// Sent returns the forms that have been posted so far, in order.
func (s *Site) Sent() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.sent)
}
