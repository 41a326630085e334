package search

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/graphrun/graphrun/executor/internal/reading"
	"github.com/graphrun/graphrun/executor/internal/serp"
	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/executor/internal/view"
	"github.com/graphrun/graphrun/internal/weburl"
	"github.com/graphrun/graphrun/internal/words"
)

// Results are those of one search.
type Results struct {
	// URL is the address of the page that shows them.
	URL string
	// Hits is empty where the engine's layout is unknown.
	Hits []serp.Result
	// SaysNone is true if the page says that nothing was found.
	SaysNone bool
}

// resultsOn reads an engine's answer. It returns an error if the next engine should be tried.
func resultsOn(page Page) (*Results, error) {
	address, err := url.Parse(page.URL)
	if err != nil || page.Document == nil {
		return nil, errors.New("it did not answer with a page")
	}
	found := &Results{URL: page.Snapshot.URL, Hits: serp.Parse(page.Document, address)}
	if len(found.Hits) == 0 {
		if found.SaysNone, err = whyNoHits(page.Status, page.Document, page.Snapshot); err != nil {
			return nil, err
		}
	}
	return found, nil
}

// AreOn reports whether a snapshot is of the page with these results. It is false for nil results.
func (r *Results) AreOn(s *tree.Snapshot) bool { return r != nil && r.URL == s.URL }

// whyNoHits looks at a page in which no result was recognised. It returns an
// error if the next engine should be tried, and reports whether the page says that nothing was found.
func whyNoHits(status int, doc *html.Node, s *tree.Snapshot) (nothingFound bool, _ error) {
	if err := reading.Blocked(status, doc, s); err != nil {
		return false, err
	}
	const longestNotice = 3000 // a longer page of unknown layout may have these words in one of its results
	known := serp.IsKnown(doc)
	switch {
	case status >= 400:
		return false, fmt.Errorf("HTTP %d", status)
	case (known || s.Root().Size < longestNotice) && serp.SaysNothingFound(doc, textBesideLinks(s)):
		return true, nil
	case known || !slices.ContainsFunc(s.Nodes, func(n *tree.Node) bool { return n.Role == "link" }):
		return false, errors.New("its page has no results")
	}
	return false, nil
}

// textBesideLinks leaves out the links, since a result's title may say anything.
func textBesideLinks(s *tree.Snapshot) string {
	var texts []string
	for n, text := range s.Root().Texts() {
		if n.Closest(func(a *tree.Node) bool { return a.Role == "link" }) == nil {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, " ")
}

// Lines shows the results as a short list, or else the page with its outside addresses.
func (r *Results) Lines(s *tree.Snapshot) []view.Line {
	var lines []view.Line
	for i, hit := range r.Hits {
		link := r.link(hit, s)
		if link == nil {
			continue
		}
		text := fmt.Sprintf("%d. link %s [ref=%s] url=%s", i+1, view.Quote(words.Cut(hit.Title, 200)), link.Ref, view.Quote(words.Cut(hit.URL, 600)))
		lines = append(lines, view.Line{Text: strings.TrimSpace(text + "\n" + words.Escape(words.Cut(hit.Snippet, 300)))})
	}
	if len(lines) > 0 {
		return slices.Insert(lines, 0, view.Line{Text: "[the search results, without adverts]"})
	}
	page, _ := url.Parse(s.URL)
	return view.Lines(s.Root(), view.Style{URL: func(n *tree.Node) string {
		if final, err := url.Parse(serp.Unwrap(n.URL)); err == nil && page != nil && weburl.IsWeb(final) && final.Host != page.Host {
			return words.Cut(final.String(), 300)
		}
		return ""
	}})
}

// link returns the hit's title in the snapshot; its snippet or icon may link there too.
func (r *Results) link(hit serp.Result, s *tree.Snapshot) *tree.Node {
	var found *tree.Node
	for _, n := range s.Nodes {
		if n.Role != "link" || n.Ref == "" || serp.Canonical(n.URL) != serp.Canonical(hit.Href) {
			continue
		}
		if words.Fold(n.Label()) == words.Fold(hit.Title) {
			return n
		}
		found = cmp.Or(found, n)
	}
	return found
}
