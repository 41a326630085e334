package executor_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/testkit/browsertest"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
	"github.com/graphrun/graphrun/internal/testkit/webtest"
)

func search(t *testing.T, engines ...string) (executor.Outcome, error) {
	browser, err := executor.Open(t.Context(), executor.Config{Within: browsertest.Warm(t), SearchURLs: engines})
	require.NoError(t, err)
	defer browser.Close()
	return browser.Do(t.Context(), executor.Call{Tool: "search", Args: map[string]any{"query": "the tides"}}, nil)
}

const unrelatedResults = `<ol id=b_results><li class=b_algo><h2><a href=/cake>The best cake</a></h2><p>Bake it</p></ol>`

func TestAnEngineIsPassedOverUnlessItsPageIsAnAnswer(t *testing.T) {
	for name, c := range map[string]struct {
		page       string
		passedOver bool
	}{
		"a known layout with no results":  {`<a href=/images>Images</a><ol id=b_results></ol>`, true},
		"results on something else":       {unrelatedResults, true},
		"a CAPTCHA among links":           {`<a href=/>Home</a><h1>One more step</h1><altcha-widget></altcha-widget>`, true},
		"an unknown layout with no links": {`<p>Welcome`, true},
		"an unknown layout with links":    {`<a href=/a>A page</a>`, false},
		"the engine's own empty notice":   {`<ol id=b_results><li class=b_no>Ei tuloksia</ol>`, false},
		"words that say nothing is found": {`<p>No pages found matching: the tides`, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			first, second := sitetest.New(t, map[string]string{"/": c.page}), sitetest.New(t, nil)
			webtest.ServeEngine(second, "mojeek", "", webtest.Hit{URL: second.URL + "/a", Title: "On tides"})
			_, err := search(t, first.URL+"/?q=%s", second.URL+"/search?q=%s")
			require.NoError(t, err)
			assert.Equal(t, c.passedOver, second.Hits("/search") > 0)
		})
	}
}

func TestResultsWithoutTheQuerysWordsAreShownIfNoEngineHasBetter(t *testing.T) {
	site := sitetest.New(t, map[string]string{"/unrelated": unrelatedResults, "/empty": ""})
	outcome, err := search(t, site.URL+"/unrelated?q=%s", site.URL+"/empty?q=%s")
	require.NoError(t, err)
	assert.Contains(t, outcome.URL, "/unrelated")
	assert.Contains(t, outcome.String(), "may be on something else")
}

func TestALinksTitleDoesNotSayThatNothingWasFound(t *testing.T) {
	site := sitetest.New(t, map[string]string{"/": `<a href=/a>Why tides give no search results</a>`})
	outcome, err := search(t, site.URL+"/?q=%s")
	require.NoError(t, err)
	assert.NotContains(t, outcome.String(), "nothing was found")
}
