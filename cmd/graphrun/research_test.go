//go:build unix

package main

import (
	"io"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
	"github.com/graphrun/graphrun/internal/testkit/webtest"
)

const (
	moonArticle   = "http://ocean.example/why-two-tides-a-day"
	springArticle = "http://harbour.example/guides/spring-and-neap-tides"
)

// tideResearcher has the replies of docs/research.md. Claude wrote them, and the two articles.
// Given a schema, it first gets an address wrong, to show what comes of that.
func tideResearcher(p Prompt) any {
	moon := Object{"title": "Why there are two tides a day", "summary": "The Moon stretches the ocean into two bulges, so most coasts have two high tides a day, about 50 minutes later each day."}
	spring := Object{"title": "Spring tides and neap tides", "summary": "The range is greatest when the Sun and the Moon line up, and smallest at the quarter moons. A coast's shape matters even more."}
	switch {
	case p.Kind == "extract" && p.URL() == moonArticle:
		return Extraction(moon, "stretches the ocean into two bulges")
	case p.Kind == "extract":
		return Extraction(spring, "These are the spring tides")
	case p.N == 0:
		return Object{"summary": "Search the web.", "tasks": []Object{Act(Call("search", "query", "tides"))}}
	case p.N == 1:
		return Object{"summary": "Read the first two results.", "tasks": []Object{Read(p.Ref(`link "Why there`), p.Ref(`link "Spring tides`))}}
	}
	finish := Object{"status": "passed", "evidence": []string{"stretches the ocean into two bulges"}}
	finish["answer"] = "1. [Why there are two tides a day](" + moonArticle + "): " + moon["summary"].(string) +
		"\n\n2. [Spring tides and neap tides](" + springArticle + "): " + spring["summary"].(string)
	if strings.Contains(p.System+p.User, `"articles"`) {
		second := springArticle
		if p.N == 2 {
			second = "http://harbour.example/spring-tides"
		}
		finish["answer"] = "The [Moon](" + moonArticle + ") makes the tides, and the [Sun](" + springArticle + ") changes their range."
		finish["data"] = Object{"articles": []Object{{"topic": "Two tides a day", "url": moonArticle}, {"topic": "Springs and neaps", "url": second}}}
	}
	return Object{"summary": "Sum up both articles.", "finish": finish}
}

// varying matches a terminal's escapes, and the times, refs and counts that differ from run to run.
var varying = regexp.MustCompile(`\x1b\[[0-9;]*m|\r| \([\d.]+[mµ]?s\)| \(link \w+\)|(?m)^run \S+: .*\n?`)

func TestTheResearchPageShowsWhatItsCommandsPrint(t *testing.T) {
	u, web := newUser(t), sitetest.New(t, nil) // the proxy, which answers for every host
	for path, file := range map[string]string{"/why-two-tides-a-day": "moon", "/guides/spring-and-neap-tides": "spring"} {
		article, err := os.ReadFile("testdata/research/" + file + ".html")
		require.NoError(t, err)
		web.Page(path, string(article))
	}
	webtest.ServeEngine(web, "searxng", "",
		webtest.Hit{URL: moonArticle, Title: "Why there are two tides a day", Snippet: "How the Moon makes the tides"},
		webtest.Hit{URL: springArticle, Title: "Spring tides and neap tides", Snippet: "Why some tides are higher"},
		webtest.Hit{URL: "http://shop.example/clocks", Title: "Clocks for the tides", Snippet: "In brass or oak"})
	u.env = append(u.env, "GRAPHRUN_PROXY="+web.URL, "GRAPHRUN_SEARCH_URL=http://search.example/search?q=%s")

	page, err := os.ReadFile("../../docs/research.md")
	require.NoError(t, err)
	shown := ""
	for _, block := range regexp.MustCompile("(?s)```(\\w+)\n(.*?)\n```").FindAllStringSubmatch(string(page), -1) {
		switch language, text := block[1], block[2]; language {
		case "json":
			u.write("articles.json", text)
		case "sh":
			var args []string
			for _, word := range regexp.MustCompile(`"[^"]*"|\S+`).FindAllString(text, -1)[1:] {
				args = append(args, strings.Trim(word, `"`))
			}
			u.model(tideResearcher)
			cmd, terminal := onTerminal(t, u, args...)
			output, _ := io.ReadAll(terminal) // a terminal ends with an error
			require.NoError(t, cmd.Wait(), string(output))
			t.Log(string(output))
			shown = varying.ReplaceAllString(string(output), "")
			assert.NotContains(t, shown, `{"`)
		case "text":
			assert.Contains(t, shown, varying.ReplaceAllString(text, ""))
		case "markdown":
			assert.Equal(t, text+"\n", u.read("tides.md"))
		}
	}
	assert.Equal(t, []string{"searched tides", "searched tides"}, web.Did())
	assert.Zero(t, web.Hits("/clocks"))
}
