package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/server"
	"github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
	"github.com/graphrun/graphrun/planner"
)

// newMender returns a user whose model can press Save, a site with that button, and a recipe that fits the site.
func newMender(t *testing.T) (u *user, site *sitetest.Site, fitting string) {
	u, site = newUser(t), sitetest.New(t, map[string]string{"/": `<form method=post action=/submit><label>Name <input name=name></label><button>Save</button></form>`})
	u.model(func(modeltest.Prompt) any {
		return modeltest.Pass("Saved.", "Thank you", modeltest.Act(modeltest.Click(`button "Save"`)))
	})
	return u, site, fmt.Sprintf(`version: 3
goal: Save Ann
url: %s
steps:
  - {tool: browser_type, target: {role: textbox, name: Name}, args: {text: Ann}}
  - {tool: browser_click, target: {role: button, name: Save}}
checks: [Thank you]`, site.URL)
}

func outdated(fitting string) string { return strings.Replace(fitting, "name: Save", "name: Keep", 1) }

func TestInTheServerAMendedRecipeIsProvenAndOneThatFittedKeepsNoRecording(t *testing.T) {
	u, site, fitting := newMender(t)
	s := u.serve()
	s.call(201, "PUT /v1/recipes/outdated", outdated(fitting))
	mended := s.submit(object{"recipe": "outdated"})
	require.False(t, s.ends(mended, planner.Passed).KeptToRecipe())
	draft := decode[server.Draft](t, s.call(200, "GET "+mended+"/recipe", nil))
	assert.Equal(t, agent.Proven, draft.Verdict, draft.Warnings)
	assert.Equal(t, outdated(fitting), s.call(200, "GET /v1/recipes/outdated", nil), "a draft replaces no file")

	s.call(200, "PUT /v1/recipes/outdated", draft.YAML)
	replay := s.ends(s.submit(object{"recipe": "outdated"}), planner.Passed)
	assert.True(t, replay.KeptToRecipe())
	assert.Equal(t, []string{"name=Ann", "name=Ann"}, site.Did())
	u.write("fitting.yaml", fitting)
	assert.Contains(t, u.run(exitFailed, "check", "fitting.yaml", "--run", replay.RunID).out.String(), "has no recording")
}

func TestARecipeThatWasMendedOverMCPCanBeSavedAsProven(t *testing.T) {
	u, site, fitting := newMender(t)
	require.NoError(t, os.Mkdir(filepath.Join(u.dir, "recipes"), 0o700))
	u.write("recipes/outdated.yaml", outdated(fitting))
	self, _ := os.Executable()
	call := u.sdk(self, "mcp", "--recipes", filepath.Join(u.dir, "recipes"))
	mended := call("browser_run_task", object{"recipe": "outdated"}).StructuredContent
	require.Equal(t, planner.Passed, mended.Status, mended.Reason)
	assert.Contains(t, u.run(0, "resume", mended.RunID, "--save-recipe", "mended.yaml").log.String(), "it is proven")
	assert.Equal(t, []string{"name=Ann"}, site.Did())
}
