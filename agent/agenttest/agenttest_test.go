package agenttest_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/agent"
	kit "github.com/graphrun/graphrun/agent/agenttest"
	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/planner"
	"github.com/graphrun/graphrun/planner/recipe"
)

var visit = agent.Goal{Text: "Visit the club", URL: "https://club.test"}

func configOf(site *kit.Site, replies ...kit.Object) agent.Config {
	return agent.Config{Planner: planner.Config{Model: kit.NewModel(replies...)}, Browser: executor.Config{InMemory: site}}
}

func TestWhatNeedsARealBrowserEndsTheRunAndIsNamed(t *testing.T) {
	pages := kit.Pages{
		"/":        `<a href="/script">Script</a> <ul><li>Chess</li><li>Go</li></ul>`,
		"/script":  `<script>go()</script>`,
		"/handler": `<button onclick="go()">Go</button>`,
		"/styled":  `<p style="opacity: 0">Saved</p>`,
	}
	for named, task := range map[string]kit.Object{
		"<script>":          kit.Act(kit.Click(`link "Script"`)),
		"onclick":           kit.Act(kit.Call("browser_navigate", "url", "/handler")),
		"opacity":           kit.Read("https://club.test/styled"),
		"read_list":         kit.Retrieve(kit.Call("read_list", "fields", []kit.Object{{"name": "game", "example": "Chess"}})),
		"any key but Enter": kit.Act(kit.Call("browser_press_key", "key", "Tab")),
		`"tabs"`:            kit.Act(kit.Call("browser_tabs", "action", "new")),
	} {
		_, err := agent.Run(t.Context(), configOf(kit.NewSite(pages), kit.Plan(task), kit.Pass("Fine.", "Chess")), visit)
		assert.ErrorIs(t, err, errors.ErrUnsupported, named)
		assert.ErrorContains(t, err, named)
	}

	site := kit.NewSite(pages)
	_, err := agent.Run(t.Context(), configOf(site, giveUp), agent.Goal{Text: "Look", URL: "https://club.test/script"})
	assert.ErrorIs(t, err, errors.ErrUnsupported)
	assert.Len(t, site.Opened(), 1, "the browser was started again")

	config := configOf(site, kit.Pass("Fine.", "Chess", kit.Check("Chess")))
	config.Browser.Vision = true
	_, err = agent.Run(t.Context(), config, visit)
	assert.ErrorContains(t, err, "Vision")
}

func TestAScriptThatDoesNotFitTheRunSaysWhy(t *testing.T) {
	for why, replies := range map[string][]kit.Object{
		`no reply left for prompt 2`:                 {kit.Plan(kit.Act(kit.Click(`button "Leave"`)))},
		`rejected: task 1: there is no tool "dance"`: {kit.Plan(kit.Act(kit.Call("dance"))), giveUp},
		`no Extraction with evidence from this page`: {kit.Plan(kit.Read()), kit.Extraction("x", "We meet daily."), giveUp},
	} {
		_, err := agent.Run(t.Context(), configOf(kit.NewSite(club()), replies...), visit)
		assert.ErrorContains(t, err, why)
	}
}

func TestALinkThatChangesSomethingWaitsForAYes(t *testing.T) {
	site := kit.NewSite(kit.Pages{"/": `<a href="/posts/7/delete">Next</a>`})
	result, err := agent.Run(t.Context(), configOf(site, kit.Plan(kit.Act(kit.Click(`link "Next"`)))), visit)
	require.NoError(t, err)
	assert.NotNil(t, result.Question)
	assert.Equal(t, []string{"https://club.test/"}, site.Opened())
}

func TestARecipeIsReplayedWithASecretAndAsADryRun(t *testing.T) {
	steps, err := recipe.Parse([]byte(`
version: 3
goal: Join
secrets: [NAME]
url: https://club.test/join
steps:
  - {tool: browser_type, args: {target: 'textbox "Name"', text: '{{NAME}}'}}
  - {tool: browser_click, args: {target: 'button "Join"'}}
  - check: {text: Members}
`))
	require.NoError(t, err)
	site := kit.NewSite(club())
	config := agent.Config{Browser: executor.Config{InMemory: site, Secrets: executor.Secrets{{Name: "NAME", Value: "Cyrano"}}}}

	result, err := agent.Run(t.Context(), config, agent.Goal{Recipe: steps, DryRun: true})
	require.NoError(t, err)
	require.NotNil(t, result.DryRun)
	assert.Empty(t, site.Sent())

	result, err = agent.Run(t.Context(), config, agent.Goal{Recipe: steps})
	require.NoError(t, err)
	require.Equal(t, planner.Passed, result.Status, result.Reason)
	assert.Equal(t, "Cyrano", site.Sent()[0].Form.Get("name"))
}

func TestATableWithMorePagesIsNeverTakenForWhole(t *testing.T) {
	const table = `<table><tr><th>Name<th>City<tr><td>Ann<td>Oslo<tr><td>Bob<td>Rome</table>`
	read := kit.Plan(kit.Retrieve(kit.Call("read_table", "target", `table "City"`)))

	_, err := agent.Run(t.Context(), configOf(kit.NewSite(kit.Pages{"/": table + `<a href="?page=2">Next</a>`}), read, giveUp), visit)
	assert.ErrorContains(t, err, "pager")

	_, err = agent.Run(t.Context(), configOf(kit.NewSite(kit.Pages{"/": table + `<p>Showing 1 to 2 of 45</p>`}), read, kit.Pass("Two.", "Oslo")), visit)
	assert.ErrorContains(t, err, "only a part of the list")
}

func TestAnEngineOfOnesOwnIsSearchedAndItsResultsAreRead(t *testing.T) {
	site := kit.NewSite(kit.Pages{
		"https://engine.test/?q=owls": `<h2><a href="https://news.test/owls">All about owls</a></h2><p>How they hunt.</p>`,
		"https://news.test/owls":      `<h1>Owls</h1><p>Owls hunt at night.</p>`,
	})
	config := configOf(site, kit.Plan(kit.Act(kit.Call("search", "query", "owls")), kit.Read(`link "All about owls"`)),
		kit.Extraction("night", "Owls hunt at night."), kit.Pass("At night.", "Owls hunt at night."))
	config.Browser.SearchURLs = []string{"https://engine.test/?q=%s"}
	result, err := agent.Run(t.Context(), config, agent.Goal{Text: "When do owls hunt?"})
	require.NoError(t, err)
	assert.Equal(t, planner.Passed, result.Status, result.Reason)
	assert.Equal(t, []string{"https://engine.test/?q=owls", "https://news.test/owls"}, site.Opened())
}

func TestTheKeyThatSaysTheMostGivesThePage(t *testing.T) {
	pages := kit.Pages{"/a": "path", "/a?x=1": "query", "https://b.test/a": "host", "POST /a": "method", "https://b.test": "origin"}
	for _, c := range []struct{ method, address, want string }{
		{http.MethodGet, "https://a.test/a?x=2", "path"},
		{http.MethodGet, "https://a.test/a?x=1", "query"},
		{http.MethodGet, "https://b.test/a", "host"},
		{http.MethodPost, "https://b.test/a", "method"},
		{http.MethodGet, "https://b.test/", "origin"},
		{http.MethodGet, "https://a.test/", "404 page not found\n"},
	} {
		answer := httptest.NewRecorder()
		pages.ServeHTTP(answer, httptest.NewRequest(c.method, c.address, nil))
		assert.Equal(t, c.want, answer.Body.String(), c.address)
	}
}
