package serp

import (
	"context"
	"encoding/json"
	"fmt"
	"html/template"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"golang.org/x/net/html"
)

// BraveURL is the endpoint of the Brave Search API.
const BraveURL = "https://api.search.brave.com/res/v1/web/search"

var (
	tag  = regexp.MustCompile(`</?\w+>`)
	page = template.Must(template.New("").Funcs(template.FuncMap{
		"plain": func(s string) string { return html.UnescapeString(tag.ReplaceAllString(s, "")) },
	}).Parse(`<title>Search results</title>{{range .}}<div class="result">
<a class="result__a" href="{{.URL}}">{{plain .Title}}</a><p class="result__snippet">{{plain .Description}}</p></div>{{else}}No results.{{end}}`))
)

// Brave asks the Brave Search API, and returns its results as a page that [Parse] knows.
func Brave(ctx context.Context, endpoint, key, query string) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, endpoint+"?"+url.Values{"q": {query}}.Encode(), nil)
	if err != nil {
		return "", err
	}
	request.Header.Set("Accept", "application/json")
	request.Header.Set("X-Subscription-Token", key)
	// A redirect would carry the key to another host.
	client := http.Client{Timeout: 20 * time.Second, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return "", fmt.Errorf("HTTP %d (check BRAVE_API_KEY and its quota)", response.StatusCode)
	}
	var reply struct {
		Web struct {
			Results []struct{ Title, URL, Description string }
		}
	}
	if err := json.NewDecoder(io.LimitReader(response.Body, 8<<20)).Decode(&reply); err != nil {
		return "", fmt.Errorf("its reply is not JSON: %w", err)
	}
	var b strings.Builder
	err = page.Execute(&b, reply.Web.Results)
	return b.String(), err
}
