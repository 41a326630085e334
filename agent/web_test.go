package agent_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
	"github.com/graphrun/graphrun/internal/testkit/waittest"
	"github.com/graphrun/graphrun/internal/testkit/webtest"
	"github.com/graphrun/graphrun/planner"
)

// researcher searches, reads results in order until it has two, and cites those.
func researcher(query string) Script {
	tried := 0
	return func(p Prompt) any {
		if p.Kind == "extract" {
			finding := p.Match(`((?:Finding|发现) [^.。]+)`)
			return Extraction(Object{"summary": finding}, finding)
		}
		read := all(`(?m)^- "Summarise" from ([^\s,]+?)[,:] `, p.User)
		results := all(`(?m)^\d+\. link "[^"]+" \[ref=(\w+)\]`, p.Page())
		switch {
		case p.N == 0:
			return Plan(Act(Call("search", "query", query)))
		case len(read) >= 2:
			return Pass("See [one]("+read[0]+") and [two]("+read[1]+").", all(`quotes: \["([^"]+)`, p.User)[0])
		case strings.Contains(p.Page(), `button "No thanks"`):
			return Plan(Act(Click(p.Ref(`button "No thanks"`))), Read(), Act(Call("browser_tabs", "action", "close")))
		case tried >= len(results):
			return GiveUp("failed", "Nothing more to read.")
		}
		next := results[tried:min(len(results), tried+2-len(read))]
		tried += len(next)
		return Plan(Read(next...))
	}
}

func sources(t *testing.T, r *trial) []string {
	t.Helper()
	result := r.pass()
	var urls []string
	for _, e := range result.Extracted {
		urls = append(urls, e.URL)
		assert.Contains(t, result.Answer, "("+e.URL+")")
		assert.Regexp(t, `Finding|发现`, string(e.Data))
	}
	return urls
}

func TestTheHeadlineGoalReadsTwoDifferentArticlesOnTwoOtherHosts(t *testing.T) {
	for _, c := range []struct{ engine, goal, topic string }{
		{"duckduckgo", "search tides, summarise top 2 articles", "tides"},
		{"bing", "search tides, summarise top 2 articles", "tides"},
		{"searxng", "search tides, summarise top 2 articles", "tides"},
		{"mojeek", "search tides, summarise top 2 articles", "tides"},
		{"baidu", "搜索潮汐，总结前两篇文章", "潮汐"},
	} {
		t.Run(c.engine, func(t *testing.T) {
			script := researcher(c.topic)
			bothAsked := make(chan struct{})
			r := newTrial(t, "", func(p Prompt) any {
				if p.Kind == "extract" { // neither summary is answered until both are asked for
					if p.N == 1 {
						close(bothAsked)
					}
					waittest.For(t, "the second summary to be asked for", bothAsked)
				}
				return script(p)
			})
			r.config.Timeout, r.goal.Text = 2*time.Minute, c.goal
			first, second, advertiser := webtest.NewPublisher(t, c.topic), webtest.NewPublisher(t, c.topic), sitetest.New(t, nil)
			webtest.ServeEngine(r.site, c.engine, advertiser.URL+"/buy", first.Hit("/plain"), first.Hit("/plain?utm_source=feed"), second.Hit("/plain"))

			assert.Equal(t, []string{first.URL + "/plain", second.URL + "/plain"}, sources(t, r))
			assert.Len(t, r.model.Prompts(""), 5)
			assert.Equal(t, []string{"searched " + c.topic}, r.site.Did())
			results := r.model.Prompts("plan")[1].Page()
			assert.Contains(t, results, `url="`+second.URL+`/plain"`)
			assert.NotContains(t, results, "Buy now")
			assert.Zero(t, advertiser.Hits("/"))
		})
	}
}

func TestABlockedEngineIsPassedOverAndTheLastOneSaysWhatToSet(t *testing.T) {
	for name, works := range map[string]bool{"one is left": true, "none is left": false} {
		t.Run(name, func(t *testing.T) {
			r := newTrial(t, "", researcher("tides"))
			publisher, refuser := webtest.NewPublisher(t, "tides"), webtest.NewRefuser(t)
			webtest.ServeEngine(r.site, "bing", "", publisher.Hit("/plain"), publisher.Hit("/meta"))
			engines := []string{refuser.URL + "/captcha?q=%s", refuser.URL + "/403?q=%s", refuser.URL + "/429?q=%s"}
			if works {
				r.config.Browser.SearchURLs = append(engines, r.config.Browser.SearchURLs...)
				assert.Len(t, sources(t, r), 2)
				return
			}
			r.config.Browser.SearchURLs = engines
			result := r.run()
			assert.Equal(t, planner.Failed, result.Status)
			assert.Regexp(t, `search is blocked .*CAPTCHA.*403.*429`, result.Reason)
		})
	}
}

func TestALinkThatFailsIsExplainedAndTheNextTakesItsPlace(t *testing.T) {
	for path, why := range map[string]string{
		"/forbidden": "HTTP 403", "/paywall": "paywall", "/challenge": "CAPTCHA", "/shell": "empty shell", "/scan.pdf": "a scan", "dead": "ERR_CONNECTION_REFUSED",
	} {
		t.Run(path, func(t *testing.T) {
			r := newTrial(t, "", researcher("tides"))
			good, bad := webtest.NewPublisher(t, "tides"), webtest.NewPublisher(t, "tides")
			hit := bad.Hit(path)
			if path == "dead" {
				hit.URL = sitetest.DeadURL(t) + "/plain"
			}
			webtest.ServeEngine(r.site, "duckduckgo", "", hit, good.Hit("/plain"), good.Hit("/other"))
			assert.Equal(t, []string{good.URL + "/plain", good.URL + "/other"}, sources(t, r))
			assert.Regexp(t, `could not read `+hit.URL+`: .*`+why, r.model.Prompts("plan")[2].User)
			assert.Len(t, r.model.Prompts("extract"), 2, "what is in the way is never summarised")
		})
	}
}

func TestAConsentWallIsDeclinedAndTheArticleRead(t *testing.T) {
	for _, path := range []string{"/onetrust", "/sourcepoint", "/quantcast", "/usercentrics", "/bing", "/wall"} {
		t.Run(path, func(t *testing.T) {
			r := newTrial(t, "", researcher("tides"))
			publisher := webtest.NewPublisher(t, "tides")
			webtest.ServeEngine(r.site, "duckduckgo", "", publisher.Hit("/plain"), publisher.Hit(path))
			assert.Equal(t, []string{publisher.URL + "/plain", publisher.URL + path}, sources(t, r))
			assert.Equal(t, []string{"declined"}, publisher.Did())
			for _, prompt := range r.model.Prompts("extract") {
				assert.NotContains(t, prompt.Page(), "cookies")
			}
		})
	}
}

func TestRedirectsAreFollowedAndPDFsRead(t *testing.T) {
	for name, c := range map[string]struct{ links, ends [2]string }{
		"meta and script":       {[2]string{"/meta", "/script"}, [2]string{"/after-meta", "/after-script"}},
		"inline and downloaded": {[2]string{"/inline.pdf", "/attached.pdf"}, [2]string{"/inline.pdf", "/attached.pdf"}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newTrial(t, "", researcher("tides"))
			publisher := webtest.NewPublisher(t, "tides")
			webtest.ServeEngine(r.site, "bing", "", publisher.Hit(c.links[0]), publisher.Hit(c.links[1]))
			assert.Equal(t, []string{publisher.URL + c.ends[0], publisher.URL + c.ends[1]}, sources(t, r))
		})
	}
}

func TestThePromptHoldsTheArticleAndNotWhatSurroundsIt(t *testing.T) {
	r := newTrial(t, "", researcher("tides"))
	publisher := webtest.NewPublisher(t, "tides")
	webtest.ServeEngine(r.site, "searxng", "", publisher.Hit("/plain"), publisher.Hit("/other"))
	sources(t, r)
	page := r.model.Prompts("extract")[0].Page()
	assert.Contains(t, page, "The closing words.")
	assert.NotRegexp(t, "Reader comment|Teaser|Section 7", page)
}

func TestAnAnswerMayCiteOnlyWhatWasRead(t *testing.T) {
	var unread string
	script := researcher("tides")
	r := newTrial(t, "", func(p Prompt) any {
		switch {
		case p.Kind == "plan" && p.N == 2:
			return Pass("See "+unread+".", "Finding")
		case p.Kind == "plan" && p.N == 3:
			return Pass("Tides turn.", "Finding")
		}
		return script(p)
	})
	publisher := webtest.NewPublisher(t, "tides")
	unread = publisher.URL + "/meta"
	webtest.ServeEngine(r.site, "duckduckgo", "", publisher.Hit("/plain"), publisher.Hit("/other"), publisher.Hit("/meta"))
	assert.Equal(t, "Tides turn.\n\n- <"+publisher.URL+"/plain>\n- <"+publisher.URL+"/other>", r.pass().Answer)
	assert.Contains(t, r.lastPlan(), "cites "+unread+", which was not read")
}

func TestAnEngineOfUnknownLayoutIsShownAsAPage(t *testing.T) {
	r := newTrial(t, "", func(p Prompt) any {
		if p.N == 0 {
			return Plan(Act(Call("search", "query", "a&b c")))
		}
		return Pass("Found.", "A hit")
	})
	r.site.Page("/search", `<input aria-label=Query><p><a href="/out?url=http%3A%2F%2F127.0.0.1%3A1%2Fpage">A hit</a>`)
	r.pass()
	assert.Equal(t, 1, r.site.Hits("/search?q=a%26b%20c"))
	assert.Regexp(t, `textbox "Query".*\nlink "A hit" \[ref=\w+\] url="http://127.0.0.1:1/page"`, r.lastPlan())
}

func TestTheSearchAPIGetsItsKeyAndItsResultsAreRead(t *testing.T) {
	r := newTrial(t, "", researcher("tides"))
	publisher := webtest.NewPublisher(t, "tides")
	r.site.HandleFunc("/res/v1/web/search", func(w http.ResponseWriter, req *http.Request) {
		r.site.Record(req.Header.Get("X-Subscription-Token") + " " + req.FormValue("q"))
		assert.NoError(t, json.NewEncoder(w).Encode(Object{"web": Object{"results": []Object{
			{"title": "One", "url": publisher.URL + "/plain", "description": "On <strong>tides</strong> &amp; more"},
			{"title": "Two", "url": publisher.URL + "/other", "description": "Also"},
		}}}))
	})
	r.config.Browser.SearchAPIKey, r.config.Browser.SearchAPIURL = "brave-key", r.site.URL+"/res/v1/web/search"
	require.Len(t, sources(t, r), 2)
	assert.Equal(t, []string{"brave-key tides"}, r.site.Did())
	assert.Contains(t, r.model.Prompts("plan")[1].Page(), "On tides & more")
}
