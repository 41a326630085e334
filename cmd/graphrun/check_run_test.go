package main

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
)

func TestCheckProvesAnEditedRecipeAgainstARunAndSendsNothing(t *testing.T) {
	u, site := newUser(t), sitetest.New(t, map[string]string{"/": `<form method=post action=/submit><label>Name <input name=name></label><button>Save</button></form>`})
	u.model(func(modeltest.Prompt) any {
		return modeltest.Pass("Saved.", "Thank you", modeltest.Act(modeltest.Type(`label "Name"`, "Ann"), modeltest.Click(`button "Save"`)))
	})
	run := u.run(0, "--goal", "Save Ann", "--url", site.URL, "--json").result().RunID
	hits := site.Hits("")

	check := func(code int, name string) string {
		u.write("r.yaml", fmt.Sprintf(`version: 3
goal: Save a name
url: %s
steps:
  - {tool: browser_type, target: {role: textbox, name: Name}, args: {text: %s}}
  - {tool: browser_click, target: {role: button, name: Save}}
checks: [Thank you]`, site.URL, name))
		return u.run(code, "check", "r.yaml", "--run", run).out.String()
	}
	assert.Contains(t, check(0, "Ann"), "It is proven against the run "+run+".\n")
	assert.Contains(t, check(exitFailed, "Bob"), `with name "Bob", where the run had "Ann".`)
	assert.Equal(t, hits, site.Hits(""))
	assert.Contains(t, u.run(exitNotStarted, "check", "r.yaml", "--run", "no-such-run").log.String(), "no-such-run")
}
