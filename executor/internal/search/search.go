// Package search tries search engines in turn until one answers, and shows its results as a short list.
package search

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"golang.org/x/net/html"

	"github.com/graphrun/graphrun/executor/internal/serp"
	"github.com/graphrun/graphrun/executor/internal/server"
	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/internal/cause"
)

// API stands for the search API in a list of engines. Every other engine is an address, in which %s stands for the query.
const API = "api"

// ErrBlocked means that every search engine refused or failed.
var ErrBlocked = errors.New("search is blocked")

// ErrUnrelated is why results are passed over that may be on another subject.
var ErrUnrelated = errors.New("none of its results has a word of the query")

// A Page is what an engine has answered, as the browser shows it.
type Page struct {
	URL    string
	Status int
	// Document is nil if the answer is a file.
	Document *html.Node
	Snapshot *tree.Snapshot
}

// A Report says how a search went.
type Report struct {
	Results *Results
	// PassedOver names the engines that were tried in vain, each with the reason.
	PassedOver []string
	// IsUnrelated is true if no engine had results with a word of the query, so that these are the best there are.
	IsUnrelated bool
}

// Run has open put the query to one engine after another. The results are on the page that was opened last.
func Run(ctx context.Context, query string, engines []string, open func(ctx context.Context, engine string) (Page, error)) (Report, error) {
	var report Report
	try := func(engine string) error {
		report.Results = nil
		page, err := open(ctx, engine)
		if err == nil {
			report.Results, err = resultsOn(page)
		}
		if err == nil && engine != API && len(report.Results.Hits) > 0 && !serp.Mention(report.Results.Hits, query) {
			return ErrUnrelated
		}
		return err
	}

	var lastResort string // the first engine that had results, though on something else
	for _, engine := range engines {
		err := try(engine)
		switch {
		case errors.Is(err, server.ErrLost) || ctx.Err() != nil:
			return Report{}, cmp.Or(err, ctx.Err())
		case err == nil:
			return report, nil
		case errors.Is(err, ErrUnrelated) && lastResort == "":
			lastResort = engine
		}
		report.PassedOver = append(report.PassedOver, fmt.Sprintf("%s (%v)", nameOf(engine), err))
	}
	if lastResort == "" {
		return Report{}, cause.SearchBlocked.Wrap(fmt.Errorf("%w at %s", ErrBlocked, strings.Join(report.PassedOver, ", ")))
	}
	// Results can be right in other words than the query's, so the model may judge them.
	if report.Results == nil {
		if err := try(lastResort); err != nil && !errors.Is(err, ErrUnrelated) {
			return Report{}, err
		}
	}
	return Report{Results: report.Results, IsUnrelated: true}, nil
}

func nameOf(engine string) string {
	if engine == API {
		return "the search API"
	}
	address, _ := url.Parse(strings.ReplaceAll(engine, "%s", "")) // it was checked when the browser was opened
	return address.Host
}
