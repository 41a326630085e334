//go:build live

package agent_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/internal/testkit/webtest"
	"github.com/graphrun/graphrun/planner/provider"
)

// This test needs a real model, named by GRAPHRUN_MODEL and GRAPHRUN_BASE_URL.
func TestARealModelGetsPastEveryObstacle(t *testing.T) {
	r := newTrial(t, "", nil)
	model, err := provider.New(provider.Config{Name: os.Getenv("GRAPHRUN_MODEL"), BaseURL: os.Getenv("GRAPHRUN_BASE_URL"), Getenv: os.Getenv})
	require.NoError(t, err)
	r.config.Planner.Model, r.goal.Text = model, "search tides, summarise top 4 articles"
	one, two := webtest.NewPublisher(t, "tides"), webtest.NewPublisher(t, "tides")
	webtest.ServeEngine(r.site, "duckduckgo", webtest.NewRefuser(t).URL+"/403", one.Hit("/paywall"), two.Hit("/wall"), two.Hit("/wall?utm_source=feed"),
		one.Hit("/forbidden"), one.Hit("/sourcepoint"), two.Hit("/scan.pdf"), one.Hit("/challenge"), two.Hit("/script"), one.Hit("/attached.pdf"))
	r.config.Browser.SearchURLs = append([]string{webtest.NewRefuser(t).URL + "/captcha?q=%s"}, r.config.Browser.SearchURLs...)

	result := r.pass()
	t.Logf("%+v\n%s", result.Usage, result.Answer)
	for _, source := range []string{two.URL + "/wall", one.URL + "/sourcepoint", two.URL + "/after-script", one.URL + "/attached.pdf"} {
		assert.Contains(t, result.Answer, source)
	}
	assert.Equal(t, []string{"declined", "declined"}, append(one.Did(), two.Did()...))
}
