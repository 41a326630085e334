package api_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/runs"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/server"
	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

// loopWorker has as many items as the variable n says, of which every twentieth fails in a real run. Its answer says what it was given.
type loopWorker struct{ fakeWorker }

func (loopWorker) Work(_ context.Context, job runs.Job) runs.Outcome {
	goal := job.Goal
	outcome := runs.Outcome{Result: runs.EmptyResult(goal.RunID)}
	outcome.Status, outcome.Answer = planner.Passed, fmt.Sprint(goal.Recipe.Goal, " ", goal.Vars, " dry ", goal.DryRun)
	var count int
	_, _ = fmt.Sscan(goal.Vars["n"], &count) // it is 0 if none was given
	for i := 1; i <= count; i++ {
		change := executor.Change{Method: "POST", URL: fmt.Sprint("https://example.org/t/", i), Ending: executor.Accepted}
		item := nodes.Item{Item: json.RawMessage(fmt.Sprintf(`{"name":"Ticket %d.","note":"=1+1"}`, i)), Status: planner.Passed, Changes: []executor.Change{change}}
		if i%20 == 0 && !goal.DryRun {
			item.Status, item.Reason, outcome.Status, outcome.Reason = planner.Failed, "it is 100% locked", planner.Failed, "Ticket 20: it is 100% locked"
		}
		job.Config.OnProgress(nodes.Progress{Kind: nodes.ItemFinished})
		outcome.Items, outcome.Changes = append(outcome.Items, item), append(outcome.Changes, change)
	}
	return outcome
}

func recipeFor(goal, who string) string {
	return fmt.Sprintf(`{version: 3, goal: %s, vars: {who: %s, n: '0', pw: ''}, checks: [Hi], steps: [{tool: browser_navigate, args: {url: 'https://example.org/{{who}}/{{n}}/{{pw}}'}}]}`, goal, who)
}

func newLoopClient(t *testing.T) *client {
	c := newClient(t)
	c.config.Worker = loopWorker{}
	c.take(step{route: "restart"})
	c.put(recipeFor("Greet", "Bob"))
	return c
}

func (c *client) put(recipe string) {
	reply := c.send("PUT /v1/recipes/greet", recipe)
	require.Less(c.t, reply.Code, 300, reply.Body)
}

func (c *client) details(run int) (details server.Details, size int) {
	body := c.send("GET /v1/runs/"+c.runIDs[run-1]+"/details", "").Body.Bytes()
	require.NoError(c.t, json.Unmarshal(body, &details))
	return details, len(body)
}

func TestARunsItemsAreFilteredAndPagedAndItsDetailsDoNotGrowWithThem(t *testing.T) {
	c := newLoopClient(t)
	for _, s := range []step{
		{"POST /v1/runs?wait=1m", `{"recipe": "greet", "vars": {"n": 100}}`, 200, "Ticket 100."},
		{"POST /v1/runs?wait=1m", `{"recipe": "greet", "vars": {"n": 500}}`, 200, "Ticket 500."},
		{"GET #1/details", "", 200, `"item_counts":{"failed":5,"passed":95},"items_are_reason":true`},
		{"GET #1/items", "", 200, `"next":50`},
		{"GET #1/items?status=failed&limit=2&after=40", "", 200, `"next":80`},
		{"GET #1/items?q=TICKET+77.", "", 200, `{"items":[{"number":77,`},
		{"GET #1/items?q=100%25&after=80", "", 200, `{"items":[{"number":100,`},
		{"GET #1/items?q=ticket_7", "", 200, `{"items":[]}`},
		{"GET #1/items?status=odd", "", 422, "status"},
		{"GET #1/items.csv", "", 200, "status,reason,changes,name,note\npassed,,POST https://example.org/t/1,Ticket 1.,'=1+1\n"},
		{"GET #1/pictures/item-1", "", 404, "no picture"},
		{"GET /v1/runs/nothing/items", "", 404, "no run"},
	} {
		c.take(s)
	}
	failed := c.send("GET /v1/runs/"+c.runIDs[0]+"/items.csv?status=failed", "").Body.String()
	assert.Equal(t, 5, strings.Count(failed, "failed,it is 100% locked,"))

	_, few := c.details(1)
	details, many := c.details(2)
	assert.InDelta(t, few, many, 20, "bytes")
	assert.EqualValues(t, 503-300, details.EventsAfter)
}

func TestARunIsStartedAgainWithItsOwnValuesAndTheRecipeThatWasChosen(t *testing.T) {
	c := newLoopClient(t)
	c.take(step{"POST /v1/runs?wait=1m", `{"recipe": "greet", "vars": {"pw": "hunter2"}}`, 200, "passed"})
	c.put(recipeFor("Wave", "Ann"))
	first, _ := c.details(1)
	assert.Equal(t, map[string]string{"who": "Bob", "n": "0", "pw": "{{pw}}"}, first.Vars)
	for _, s := range []step{
		{"POST #1/again?recipe_version=" + first.CurrentVersion, "", 202, "Wave"},
		{"GET #2?wait=1m", "", 200, "Wave map[pw:hunter2 who:Bob]"},
		{"POST #1/again?recipe_version=" + first.RecipeVersion, "", 202, "Greet"},
		{"POST #1/retry", "", 409, "nothing to try again"},
		{"POST #1/for-real", "", 409, "no dry run"},
	} {
		c.take(s)
	}
	c.put(strings.ReplaceAll(recipeFor("Wave", "Ann"), "who", "member"))
	c.take(step{"POST #1/again?recipe_version=" + first.CurrentVersion, "", 409, "changed since you looked"})
	c.take(step{"POST #1/again", "", 409, "no longer has the variable"})
}

func TestADryRunIsMadeRealOnceAndAFailedRunIsTriedAgainOnce(t *testing.T) {
	c := newLoopClient(t)
	c.take(step{"POST /v1/runs?wait=1m", `{"recipe": "greet", "vars": {"n": 20}, "dry_run": true}`, 200, "passed"})
	c.put(recipeFor("Wave", "Bob"))
	c.take(step{"POST #1/for-real", "", 409, "the recipe has changed since the dry run"})
	c.put(recipeFor("Greet", "Bob"))
	for _, s := range []step{
		{"POST #1/for-real", "", 202, "queued"},
		{"POST #1/for-real", "", 202, "Greet"},
		{"GET #2?wait=1m", "", 200, "dry false"},
		{"POST #2/retry", "", 202, "queued"},
		{route: "restart"},
		{"POST #2/retry", "", 202, "Greet"},
		{"POST #2/resume", "", 409, "has taken up this run's work"},
		{"GET #4?wait=1m", "", 200, "failed"},
		{"DELETE #4", "", 204, ""},
		{"POST #2/retry", "", 409, "already"},
	} {
		c.take(s)
	}
	assert.Equal(t, c.runIDs[1], c.runIDs[2])
	assert.Equal(t, c.runIDs[3], c.runIDs[4])
}

func TestARunIsNotTriedAgainWithItsOldRecipeIfThatWasMendedUnseen(t *testing.T) {
	c := newLoopClient(t)
	c.take(step{"POST /v1/runs?wait=1m", `{"recipe": "greet", "vars": {"n": 20}}`, 200, "failed"})
	seen, _ := c.details(1)
	c.put(recipeFor("Wave", "Bob"))
	old := "?recipe_version=" + seen.RecipeVersion + "&current_recipe_version="
	c.take(step{"POST #1/retry" + old + seen.CurrentVersion, "", 409, "changed since you looked"})
	c.take(step{"POST #1/again" + old + seen.CurrentVersion, "", 409, "changed since you looked"})
	seen, _ = c.details(1)
	c.take(step{"POST #1/retry" + old + seen.CurrentVersion, "", 202, "Greet"})
}

func TestTheRealRunOfAJobsDryRunGoesToTheJobsWebhook(t *testing.T) {
	messages := make(chan agent.Result, 2)
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var result agent.Result
		assert.NoError(t, json.NewDecoder(r.Body).Decode(&result))
		messages <- result
	}))
	defer receiver.Close()
	c := newLoopClient(t)
	schedule := c.addSchedule(`{"recipe": "greet", "webhook": "` + receiver.URL + `"}`)
	dry := "/v1/runs/" + decoded[server.Summary](c, "POST "+schedule+"/run", `{"dry_run": true}`).RunID
	c.take(step{"GET " + dry + "?wait=1m", "", 200, "passed"})
	run := decoded[server.Summary](c, "POST "+dry+"/for-real", "")
	select {
	case result := <-messages:
		assert.Equal(t, run.RunID, result.RunID)
	case <-time.After(time.Minute):
		t.Fatal("no message has come")
	}
}
