package agent_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/agent/agenttest"
	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/planner"
	"github.com/graphrun/graphrun/planner/recipe"
)

func TestALoopGoesBackToItsListAfterAnItemHasEndedOnAnErrorPage(t *testing.T) {
	var posted []string
	desk := http.NewServeMux()
	desk.HandleFunc("GET /", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "<p>%s</p><table><tr><th>Name</th><th>Action</th></tr>", r.FormValue("news"))
		for _, name := range []string{"Ann", "Bob", "Cy"} {
			fmt.Fprintf(w, "<tr><td>%s</td><td><form method=post action=/greet/%[1]s><button>Greet</button></form></td></tr>", name)
		}
		fmt.Fprint(w, "</table>")
	})
	desk.HandleFunc("POST /greet/{name}", func(w http.ResponseWriter, r *http.Request) {
		name := r.PathValue("name")
		if posted = append(posted, name); name == "Ann" {
			w.WriteHeader(http.StatusConflict)
			fmt.Fprint(w, "<h1>This record is locked</h1>")
			return
		}
		http.Redirect(w, r, "/?news=Greeted+"+name, http.StatusSeeOther)
	})
	steps, err := recipe.Parse([]byte(`
version: 3
goal: Greet everybody
url: https://desk.test/
steps:
  - {tool: read_table, args: {target: table}, as: people}
  - for_each: people
    steps:
      - {tool: browser_click, target: 'button "Greet" in "{{item.Name}}"'}
      - check: {text: 'Greeted {{item.Name}}'}
`))
	require.NoError(t, err)

	config := agent.Config{Browser: executor.Config{InMemory: agenttest.NewSite(desk)}}
	result, err := agent.Run(t.Context(), config, agent.Goal{Recipe: steps})
	require.NoError(t, err)
	assert.Equal(t, []string{"Ann", "Bob", "Cy"}, posted)
	assert.Equal(t, planner.Failed, result.Status)
	require.Len(t, result.Items, 3)
	for i, want := range []planner.Status{planner.Failed, planner.Passed, planner.Passed} {
		assert.Equal(t, want, result.Items[i].Status, result.Items[i].Reason)
	}
}
