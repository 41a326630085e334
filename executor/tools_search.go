package executor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/graphrun/graphrun/executor/internal/protocol"
	"github.com/graphrun/graphrun/executor/internal/reading"
	"github.com/graphrun/graphrun/executor/internal/serp"
	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/executor/internal/view"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/weburl"
	"github.com/graphrun/graphrun/internal/words"
)

// ErrBlocked means that every search engine refused or failed.
var ErrBlocked = errors.New("search is blocked")

// searchAPI stands for the search API in a list of engines.
const searchAPI = "api"

// SearchEngines returns what the search tool tries, in order, in the form of SearchURLs.
func (c Config) SearchEngines() []string {
	engines := c.SearchURLs
	if len(engines) == 0 {
		engines = []string{"https://html.duckduckgo.com/html/?q=%s", "https://www.bing.com/search?q=%s", "https://www.mojeek.com/search?q=%s"}
	}
	// Engines that were named are not passed over for a key that happens to be set.
	if c.SearchAPIKey != "" && (len(c.SearchURLs) == 0 || c.SearchAPIURL != "") && !slices.Contains(engines, searchAPI) {
		return slices.Concat([]string{searchAPI}, engines)
	}
	return engines
}

// results are those of a search. They are empty where the engine's layout is unknown.
type results struct {
	url  string
	hits []serp.Result
	none bool // the page says that nothing was found
}

func searchTools() []*declaration {
	return []*declaration{declare(declaration{name: "search", about: "search the web", traits: Traits{Moves: true}}, search)}
}

type searchArgs struct {
	Query string `json:"query"`
}

func search(ctx context.Context, c *callRun, a *searchArgs) error {
	if strings.TrimSpace(a.Query) == "" {
		return errors.New("search needs a query")
	}
	if err := c.perform(ctx, step{}); err != nil {
		return err
	}
	var passedOver []string
	var lastResort string // the first engine that had results, though on something else
	for _, engine := range c.config.SearchEngines() {
		err := c.searchWith(ctx, engine, a.Query)
		switch {
		case errors.Is(err, ErrLost) || ctx.Err() != nil:
			return cmp.Or(err, ctx.Err())
		case err == nil:
			c.reportResults(passedOver)
			return nil
		case errors.Is(err, errUnrelated) && lastResort == "":
			lastResort = engine
		}
		passedOver = append(passedOver, fmt.Sprintf("%s (%v)", engineName(engine), err))
	}
	if lastResort == "" {
		return cause.SearchBlocked.Wrap(fmt.Errorf("%w at %s", ErrBlocked, strings.Join(passedOver, ", ")))
	}
	// Results can be right in other words than the query's, so the model may judge them.
	if c.results == nil {
		if err := c.searchWith(ctx, lastResort, a.Query); err != nil && !errors.Is(err, errUnrelated) {
			return err
		}
	}
	c.reportResults(nil)
	c.outcome.add(FoundNothing, "%v, so they may be on something else", errUnrelated)
	return nil
}

var errUnrelated = errors.New("none of its results has a word of the query")

func engineName(engine string) string {
	if engine == searchAPI {
		return "the search API"
	}
	address, _ := url.Parse(strings.ReplaceAll(engine, "%s", "")) // Open has checked it
	return address.Host
}

func (c *callRun) reportResults(passedOver []string) {
	for _, engine := range passedOver {
		c.outcome.add(Informational, "passed over %s", engine)
	}
	switch count := len(c.results.hits); {
	case count > 0:
		c.outcome.add(Informational, "%d results", count)
	case c.results.none:
		c.outcome.add(FoundNothing, "the engine says that nothing was found")
	}
}

func (c *callRun) searchWith(ctx context.Context, engine, query string) (err error) {
	c.results = nil
	resultsPage := strings.ReplaceAll(engine, "%s", weburl.Escape(c.config.Secrets.Plain(query)))
	order := protocol.Navigate.Order(&protocol.NavigateArgs{URL: resultsPage}, nil)
	if engine == searchAPI {
		markup, err := serp.Brave(ctx, cmp.Or(c.config.SearchAPIURL, serp.BraveURL), c.config.SearchAPIKey, query)
		if err != nil {
			return err
		}
		order = protocol.Show.Order(&protocol.ShowArgs{HTML: markup}, nil)
	} else if !c.allows(resultsPage) {
		return fenced(resultsPage)
	}
	if _, err := c.act(ctx, step{order: order}, nil, false); err != nil {
		if protocol.FailedAs(err, protocol.HTTPError) {
			return fmt.Errorf("HTTP %d", c.status.Status)
		}
		return err
	}
	page, doc, err := c.content(ctx)
	if err != nil {
		return err
	}
	address, err := url.Parse(page.URL)
	if err != nil || doc == nil {
		return errors.New("it did not answer with a page")
	}
	found := &results{url: c.now.URL, hits: serp.Parse(doc, address)}
	if len(found.hits) == 0 {
		if found.none, err = whyNoHits(page.Status, doc, c.now); err != nil {
			return err
		}
	}
	c.results = found
	if len(found.hits) > 0 && engine != searchAPI && !serp.Mention(found.hits, query) {
		return errUnrelated
	}
	return nil
}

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

// lines shows the results as a short list, or else the page with its outside addresses.
func (r *results) lines(s *tree.Snapshot) []view.Line {
	var lines []view.Line
	for i, hit := range r.hits {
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
		if final, err := url.Parse(serp.Unwrap(n.URL)); err == nil && page != nil && isWeb(final) && final.Host != page.Host {
			return words.Cut(final.String(), 300)
		}
		return ""
	}})
}

// link returns the hit's title in the snapshot; its snippet or icon may link there too.
func (r *results) link(hit serp.Result, s *tree.Snapshot) *tree.Node {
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
