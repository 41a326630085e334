package agent_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/internal/testkit/browsertest"
	"github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
	"github.com/graphrun/graphrun/planner/provider"
)

func TestMain(m *testing.M) { browsertest.Main(m) }

// A trial is a run in a real browser with a scripted model.
type trial struct {
	t      *testing.T
	site   *sitetest.Site
	model  *modeltest.Model
	config agent.Config
	goal   agent.Goal
}

// newTrial starts on a site of one page, or with no page, on a blank tab.
func newTrial(t *testing.T, html string, script modeltest.Script) *trial {
	t.Parallel()
	r := &trial{t: t, site: sitetest.New(t, map[string]string{"/": html}), goal: agent.Goal{Text: "Do the job"}}
	if html != "" {
		r.goal.URL = r.site.URL
	}
	r.config.StateDir, r.config.Browser.SearchURLs = t.TempDir(), []string{r.site.URL + "/search?q=%s"}
	r.config.Browser.Within, r.config.Browser.BrowserPath = browsertest.Warm(t), browsertest.Need(t)
	r.script(script)
	return r
}

func (r *trial) script(script modeltest.Script) {
	r.model = modeltest.New(r.t, script)
	model, err := provider.New(provider.Config{Name: "compat:scripted", BaseURL: r.model.URL})
	require.NoError(r.t, err)
	r.config.Planner.Model = model
}

func (r *trial) run() agent.Result {
	r.t.Helper()
	result, err := agent.Run(r.t.Context(), r.config, r.goal)
	require.NoError(r.t, err)
	return result
}

func (r *trial) pass() agent.Result {
	r.t.Helper()
	result := r.run()
	require.EqualValues(r.t, "passed", result.Status, "%s\n%s", result.Reason, r.lastPlan())
	return result
}

func (r *trial) lastPlan() string {
	plans := r.model.Prompts("plan")
	if len(plans) == 0 {
		return ""
	}
	return plans[len(plans)-1].User
}
