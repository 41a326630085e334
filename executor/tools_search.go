package executor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/protocol"
	"github.com/graphrun/graphrun/executor/internal/search"
	"github.com/graphrun/graphrun/executor/internal/serp"
	"github.com/graphrun/graphrun/internal/weburl"
)

// ErrBlocked means that every search engine refused or failed.
var ErrBlocked = search.ErrBlocked

// SearchEngines returns what the search tool tries, in order, in the form of SearchURLs.
func (c Config) SearchEngines() []string {
	engines := c.SearchURLs
	if len(engines) == 0 {
		engines = []string{"https://html.duckduckgo.com/html/?q=%s", "https://www.bing.com/search?q=%s", "https://www.mojeek.com/search?q=%s"}
	}
	// Engines that were named are not passed over for a key that happens to be set.
	if c.SearchAPIKey != "" && (len(c.SearchURLs) == 0 || c.SearchAPIURL != "") && !slices.Contains(engines, search.API) {
		return slices.Concat([]string{search.API}, engines)
	}
	return engines
}

func searchTools() []*declaration {
	return []*declaration{declare(declaration{name: "search", about: "search the web", traits: Traits{Moves: true}}, searchWeb)}
}

type searchArgs struct {
	Query string `json:"query"`
}

func searchWeb(ctx context.Context, c *callRun, a *searchArgs) error {
	if strings.TrimSpace(a.Query) == "" {
		return errors.New("search needs a query")
	}
	if err := c.perform(ctx, step{}); err != nil {
		return err
	}
	report, err := search.Run(ctx, a.Query, c.config.SearchEngines(), func(ctx context.Context, engine string) (search.Page, error) {
		if err := c.openEngine(ctx, engine, a.Query); err != nil {
			return search.Page{}, err
		}
		page, document, err := c.content(ctx)
		return search.Page{URL: page.URL, Status: page.Status, Document: document, Snapshot: c.snapshots.latest}, err
	})
	if c.viewer.results = report.Results; err != nil {
		return err
	}
	for _, engine := range report.PassedOver {
		c.outcome.add(Informational, "passed over %s", engine)
	}
	if count := len(report.Results.Hits); count > 0 {
		c.outcome.add(Informational, "%d results", count)
	} else if report.Results.SaysNone {
		c.outcome.add(FoundNothing, "the engine says that nothing was found")
	}
	if report.IsUnrelated {
		c.outcome.add(FoundNothing, "%v, so they may be on something else", search.ErrUnrelated)
	}
	return nil
}

// openEngine shows an engine's answer in the current tab. The gate has passed the search as a whole, and is not asked again.
func (c *callRun) openEngine(ctx context.Context, engine, query string) error {
	resultsPage := strings.ReplaceAll(engine, "%s", weburl.Escape(c.config.Secrets.Plain(query)))
	order := protocol.Navigate.Order(&protocol.NavigateArgs{URL: resultsPage}, nil)
	if engine == search.API {
		markup, err := serp.Brave(ctx, cmp.Or(c.config.SearchAPIURL, serp.BraveURL), c.config.SearchAPIKey, query)
		if err != nil {
			return err
		}
		order = protocol.Show.Order(&protocol.ShowArgs{HTML: markup}, nil)
	} else if !c.allows(resultsPage) {
		return fenced(resultsPage)
	}
	_, err := c.act(ctx, step{order: order}, nil, false)
	if protocol.FailedAs(err, protocol.HTTPError) {
		return fmt.Errorf("HTTP %d", c.status.Status)
	}
	return err
}
