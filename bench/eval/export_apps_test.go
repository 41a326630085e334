//go:build apps

package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/testkit/browsertest"
	"github.com/graphrun/graphrun/internal/testkit/redminetest"
	"github.com/graphrun/graphrun/planner"
	"github.com/graphrun/graphrun/planner/recipe"
)

// The recipe is the one in the manual. Redmine exports ISO-8859-1, and for a German user semicolons and decimal commas.
func TestRedmineAnExportIsTotalledAndKeptUnderTheDate(t *testing.T) {
	browser := executor.Config{Within: browsertest.Warm(t)}
	site, err := serveRedmine(t.Context())
	require.NoError(t, err)
	api := &redmineClient{url: site.url}
	project := api.create("/projects", "project", apiObject{"name": "Shop", "identifier": "shop"})
	addIssue := func(subject string, hours any) {
		api.create("/issues", "issue", apiObject{"project_id": project, "subject": subject, "estimated_hours": hours})
		require.NoError(t, api.err)
	}
	addIssue(`Tür klemmt; "Süd", 2. Stock`, 1.5)
	addIssue("Lamp flickers", 6.25)
	addIssue("No estimate", nil)

	manual, err := os.ReadFile("../../docs/files.md")
	require.NoError(t, err)
	written := string(regexp.MustCompile("(?s)```yaml\n(.*?)```").FindSubmatch(manual)[1]) + `secrets: [PASSWORD]
sign_in:
  - url: https://redmine.example.org/login
    steps:
      - {tool: browser_type, target: label "Login", args: {text: admin}}
      - {tool: browser_type, target: {role: textbox, name: Password Lost password}, args: {text: '{{PASSWORD}}', submit: true}}
`
	browser.SaveDir, browser.Secrets = t.TempDir(), executor.Secrets{{Name: "PASSWORD", Value: redminetest.Password}}
	replay := func(wantedAnswer, wantedFile string, translations ...string) {
		job, err := recipe.Parse([]byte(strings.NewReplacer(append(translations, "https://redmine.example.org", site.url)...).Replace(written)))
		require.NoError(t, err)
		result, err := agent.Run(t.Context(), agent.Config{Browser: browser}, agent.Goal{Recipe: job})
		require.NoError(t, err)
		require.Equal(t, planner.Passed, result.Status, result.Reason)
		assert.Equal(t, wantedAnswer, result.Answer)
		assert.Contains(t, string(result.Data), `Tür klemmt; \"Süd\", 2. Stock`)
		require.Equal(t, []string{filepath.Join(browser.SaveDir, wantedFile)}, result.Downloads)
		kept, err := os.ReadFile(result.Downloads[0])
		require.NoError(t, err)
		assert.Contains(t, string(kept), "T\xfcr klemmt", "the file is kept as Redmine sent it")
	}
	name := "issues-" + time.Now().Format(time.DateOnly)
	replay("7.75 hours in 3 issues", name+".csv")

	addIssue("Move house", 1200.5)
	api.put("/users/1", "user", apiObject{"language": "de"})
	require.NoError(t, api.err)
	replay("1208.25 hours in 4 issues", name+"-2.csv", "All Columns", "Alle Spalten", "name: Export}", "name: Exportieren}", "Estimated time", "Geschätzter Aufwand")
	assert.FileExists(t, filepath.Join(browser.SaveDir, name+".csv"))
}
