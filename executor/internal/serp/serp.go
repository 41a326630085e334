// Package serp reads a search engine's page of results.
package serp

import (
	"encoding/base64"
	"net/url"
	"slices"
	"strings"

	"github.com/andybalholm/cascadia"
	"github.com/go-shiori/dom"
	"golang.org/x/net/html"
)

// A Result is one organic hit.
type Result struct {
	Title, Snippet string
	Href           string // the link as it stands on the page
	URL            string // where that leads, as far as the page says
}

// A layout says where an engine puts things. It is recognised by its markup,
// not by its host, so mirrors and self-hosted instances work too.
type layout struct {
	frame                         string // is there even when no result is
	nothing                       string // the engine's own notice that nothing was found
	result, advert, link, snippet string
}

var layouts = []layout{
	{ // DuckDuckGo, and our own page for the search API
		frame: "#links.results", nothing: "#links .no-results",
		result: ".result:has(a.result__a)", advert: ".result--ad, :has(.badge--ad)", link: "a.result__a", snippet: ".result__snippet",
	},
	{ // Bing
		frame: "#b_results, #b_content", nothing: "#b_results > .b_no",
		result: "#b_results > li.b_algo", advert: ":has(.b_adSlug)", link: "h2 a", snippet: "p",
	},
	{ // Baidu
		frame: "#content_left", nothing: ".nors, .content_none",
		result: "#content_left .result.c-container, #content_left .result-op.c-container[mu]", advert: "[data-tuiguang], :has([data-tuiguang], .ec-tuiguang)",
		link: "h3 a", snippet: `.c-abstract, [class^="content-right"], [class*="summary-text"]`,
	},
	{ // SearXNG
		frame:  "#urls, #main_results",
		result: "#urls article.result, #main_results article.result", advert: ".result-ad", link: "h3 a", snippet: "p.content",
	},
	{ // Mojeek
		frame:  "ul.results-standard",
		result: "ul.results-standard > li", advert: ".ad", link: "h2 a", snippet: "p.s",
	},
}

const maxResults = 10

// Parse returns the page's organic results without twins, or none if its layout is unknown.
func Parse(doc *html.Node, page *url.URL) []Result {
	for _, l := range layouts {
		if results := l.parse(doc, page); len(results) > 0 {
			return results[:min(len(results), maxResults)]
		}
	}
	return nil
}

func (l layout) parse(doc *html.Node, page *url.URL) []Result {
	var results []Result
	isAdvert := cascadia.MustCompile(l.advert)
	for _, item := range dom.QuerySelectorAll(doc, l.result) {
		link := dom.QuerySelector(item, l.link)
		if link == nil || isAdvert(item) {
			continue
		}
		href, err := page.Parse(strings.TrimSpace(dom.GetAttribute(link, "href")))
		if err != nil || !isWeb(href.String()) {
			continue
		}
		r := Result{Title: text(link), Snippet: text(dom.QuerySelector(item, l.snippet)), Href: href.String(), URL: Unwrap(href.String())}
		// Baidu's links are opaque; it gives the address beside them.
		if final := dom.GetAttribute(item, "mu"); isWeb(final) {
			r.URL = final
		}
		twin := func(other Result) bool {
			return Canonical(other.URL) == Canonical(r.URL) || other.Title == r.Title && other.Snippet == r.Snippet && r.Snippet != ""
		}
		if !slices.ContainsFunc(results, twin) {
			results = append(results, r)
		}
	}
	return results
}

// Unwrap returns the address inside an engine's counting link, or else link itself.
func Unwrap(link string) string {
	u, err := url.Parse(link)
	if err != nil {
		return link
	}
	query := u.Query()
	if packed, ok := strings.CutPrefix(query.Get("u"), "a1"); ok && u.Path == "/ck/a" { // Bing
		if inner, err := base64.RawURLEncoding.DecodeString(strings.TrimRight(packed, "=")); err == nil && isWeb(string(inner)) {
			return string(inner)
		}
	}
	if inner := query.Get("uddg"); isWeb(inner) { // DuckDuckGo
		return inner
	}
	if slices.Contains([]string{"url", "link", "redirect", "out", "r", "l"}, strings.Trim(u.Path, "/")) {
		for _, name := range []string{"url", "q", "u", "to", "target"} {
			if inner := query.Get(name); isWeb(inner) {
				return inner
			}
		}
	}
	return link
}

// Canonical returns a form that is the same for two addresses of one page.
func Canonical(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return address
	}
	query := u.Query()
	for name := range query {
		if strings.HasPrefix(name, "utm_") || slices.Contains([]string{"gclid", "fbclid", "msclkid"}, name) {
			query.Del(name)
		}
	}
	route := "" // a fragment names a page only in a single-page application
	if strings.HasPrefix(u.Fragment, "/") || strings.HasPrefix(u.Fragment, "!") {
		route = u.Fragment
	}
	return strings.TrimPrefix(strings.ToLower(u.Host), "www.") + strings.TrimSuffix(u.Path, "/") + "?" + query.Encode() + "#" + route
}

func isWeb(address string) bool {
	return strings.HasPrefix(address, "http://") || strings.HasPrefix(address, "https://")
}

func text(n *html.Node) string {
	if n == nil {
		return ""
	}
	return strings.Join(strings.Fields(dom.TextContent(n)), " ")
}
