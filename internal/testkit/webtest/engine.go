// Package webtest is a small open web on loopback: search engines, publishers and
// consent managers, with the markup and the habits that the real ones are known for.
package webtest

import (
	"encoding/base64"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"strconv"
	"testing"

	"github.com/graphrun/graphrun/internal/testkit/sitetest"
)

// A Hit is a page as an engine lists it.
type Hit struct{ URL, Title, Snippet string }

// An engine's formats take the link, the title, the snippet and the final address.
type engine struct {
	page, advert, result string
	wrap                 func(hit Hit, rank int) string
}

var engines = map[string]engine{
	"duckduckgo": {
		page:   `<div id=links class=results>%s</div>`,
		advert: `<div class="result results_links result--ad"><h2 class=result__title><a class=result__a href="%[1]s">%[2]s</a><a class=badge--ad>Ad</a></h2></div>`,
		result: `<div class="result results_links web-result"><h2 class=result__title><a class=result__a href="%[1]s">%[2]s</a></h2><a class=result__url href="%[1]s">%[4]s</a><a class=result__snippet href="%[1]s">%[3]s</a></div>`,
		wrap: func(hit Hit, rank int) string {
			return fmt.Sprintf("/l/?uddg=%s&rut=%d", url.QueryEscape(hit.URL), rank)
		},
	},
	"bing": {
		page:   `<main><ol id=b_results>%s</ol></main>`,
		advert: `<li class="b_ad b_adTop"><ul><li><div class=sb_add><h2><a href="%[1]s">%[2]s</a></h2><span class=b_adSlug>Sponsored</span></div></ul>`,
		result: `<li class=b_algo><div class=b_tpcn><a class=tilk href="%[1]s"><cite>%[4]s</cite></a></div><h2><a href="%[1]s" target=_blank>%[2]s</a></h2><div class=b_caption><p>%[3]s</p></div>`,
		wrap: func(hit Hit, rank int) string {
			return fmt.Sprintf("/ck/a?!&&p=%d&u=a1%s&ntb=1", rank, base64.RawURLEncoding.EncodeToString([]byte(hit.URL)))
		},
	},
	"baidu": {
		page:   `<div id=content_left>%s</div>`,
		advert: `<div class="result c-container"><h3><a href="%[1]s">%[2]s</a></h3><span data-tuiguang=1>广告</span></div>`,
		result: `<div class="result c-container xpath-log" mu="%[4]s"><h3 class=t><a href="%[1]s" target=_blank>%[2]s</a></h3><div class=c-abstract>%[3]s</div></div>`,
		wrap:   func(_ Hit, rank int) string { return fmt.Sprint("/link?url=", rank) },
	},
	"searxng": {
		page:   `<main><div id=urls>%s</div></main>`,
		result: `<article class="result result-default"><a class=url_header href="%[1]s">%[4]s</a><h3><a href="%[1]s">%[2]s</a></h3><p class=content>%[3]s</p></article>`,
		wrap:   func(hit Hit, _ int) string { return hit.URL },
	},
	"mojeek": {
		page:   `<ul class=results-standard>%s</ul>`,
		result: `<li><a class=ob href="%[1]s">%[4]s</a><h2><a class=title href="%[1]s">%[2]s</a></h2><p class=s>%[3]s</p>`,
		wrap:   func(hit Hit, _ int) string { return hit.URL },
	},
}

// ServeEngine makes site answer /search?q= as the named engine does: with an
// advert first if one is given, and links that pass through the engine.
func ServeEngine(site *sitetest.Site, name, advertURL string, hits ...Hit) {
	e, items := engines[name], ""
	if advertURL != "" && e.advert != "" {
		items = fmt.Sprintf(e.advert, advertURL, "Buy now")
	}
	for rank, hit := range hits {
		items += fmt.Sprintf(e.result, html.EscapeString(e.wrap(hit, rank)), hit.Title, hit.Snippet, html.EscapeString(hit.URL))
	}
	site.HandleFunc("/search", func(w http.ResponseWriter, r *http.Request) {
		site.Record("searched " + r.FormValue("q"))
		sitetest.Write(w, `<title>Results</title><form><input name=q aria-label=Search></form>`+fmt.Sprintf(e.page, items))
	})
	site.HandleFunc("/link", func(w http.ResponseWriter, r *http.Request) {
		rank, _ := strconv.Atoi(r.FormValue("url"))
		http.Redirect(w, r, hits[rank].URL, http.StatusFound)
	})
}

// NewRefuser serves an engine that lets no robot in, at /captcha, /403 and /429.
func NewRefuser(t testing.TB) *sitetest.Site {
	site := sitetest.New(t, nil)
	site.HandleFunc("/captcha", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		w.WriteHeader(http.StatusAccepted)
		sitetest.Write(w, `<div class=anomaly-modal__title>Unfortunately, bots use this engine too.</div><p>Select all squares containing a duck.</p><button>Submit</button>`)
	})
	site.HandleFunc("/403", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusForbidden) })
	site.HandleFunc("/429", func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "Slow down", http.StatusTooManyRequests) })
	return site
}
