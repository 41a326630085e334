package agent_test

import (
	"context"
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

const greetEach = `
version: 3
goal: Greet each member
steps:
- {tool: read_table, args: {target: table}, as: members}
- for_each: members
  steps:
  - {tool: browser_click, target: 'button "Greet" in "{{item.Name}}"'}
  - check: {text: 'Greeted {{item.Name}}'}
`

func TestARealRunCoversWhatADryRunShowedAndItsFailedItemsAreTriedAgainAlone(t *testing.T) {
	var day atomic.Int32
	r := newTrial(t, "", nil)
	r.site.HandleFunc("GET /members", func(w http.ResponseWriter, _ *http.Request) {
		page := "<table><tr><th>Name<th>"
		for _, name := range [][]string{{"Ann", "Bob", "Cy"}, {"Di", "Cy", "Bob", "Ann"}, {"Bob", "Ann", "Di", "Cy"}}[day.Load()] {
			page += fmt.Sprintf("<tr><td>%s<td><button id=%[1]s>Greet</button>", name)
		}
		sitetest.Write(w, page+`</table><p role=status></p><script>document.querySelector('table').onclick = async ({target}) => {
			const reply = await fetch('/greet/' + target.id, {method: 'POST'});
			document.querySelector('p').textContent = reply.ok ? 'Greeted ' + target.id : '';
		}</script>`)
	})
	r.site.HandleFunc("POST /greet/{name}", func(w http.ResponseWriter, request *http.Request) {
		name := request.PathValue("name")
		if status := map[string]int{"Bob": http.StatusConflict, "Cy": http.StatusBadGateway}[name]; status != 0 && day.Load() == 1 {
			w.WriteHeader(status)
			return
		}
		r.site.Record(name)
	})
	var asked []string
	r.config.StateDir, r.config.Approval.Mode = t.TempDir(), nodes.Auto
	r.config.Approval.Ask = func(_ context.Context, q nodes.Question) (nodes.Reply, error) {
		asked = append(asked, fmt.Sprint(q.Kind, " after ", r.site.Did()))
		return nodes.Reply{Yes: true}, nil
	}
	r.goal.URL, r.goal.Recipe, r.goal.DryRun, r.goal.RunID = r.site.URL+"/members", parse(t, greetEach), true, "dry"
	assert.Equal(t, "held held held", statusesOf(r.pass().Items))

	day.Store(1)
	r.goal.DryRun, r.goal.RunID, r.goal.ItemsOf = false, "real", "dry"
	result := r.run()
	require.Equal(t, "not_run failed failed passed", statusesOf(result.Items), result.Reason)
	assert.NotEqual(t, planner.Passed, result.Status)
	assert.Equal(t, []string{"Ann"}, r.site.Did())
	assert.Empty(t, asked)
	for _, item := range result.Items[1:3] {
		require.NotZero(t, item.Picture)
		image, err := agent.LoadPicture(t.Context(), r.config, "real", item.Picture)
		require.NoError(t, err)
		assert.Equal(t, "image/jpeg", http.DetectContentType(image))
	}

	day.Store(2)
	r.goal.RunID, r.goal.ItemsOf = "again", "real"
	result = r.pass()
	assert.Equal(t, "passed skipped not_run passed", statusesOf(result.Items))
	assert.Equal(t, []string{"Ann", "Bob", "Cy"}, r.site.Did())
	assert.Equal(t, []string{"repeat after [Ann Bob]"}, asked, "only Cy's change may have been made")
	assert.Contains(t, result.Answer, "left 1 other item alone")
}
