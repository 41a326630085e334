package api_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/runs"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/server"
	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/internal/jobkey"
	"github.com/graphrun/graphrun/internal/testkit/noticetest"
)

// rememberingWorker notes one item as done in its run's job, and answers with what the run was given.
type rememberingWorker struct{ fakeWorker }

func (w rememberingWorker) Work(ctx context.Context, job runs.Job) runs.Outcome {
	outcome := w.fakeWorker.Work(ctx, job)
	name, err := agent.JobOf(ctx, job.Config, job.Goal)
	if err == nil && !job.Goal.DryRun && job.Goal.Recipe != nil {
		err = agent.SettleKeys(ctx, job.Config, name, true, job.Goal.RunID)
	}
	if err != nil {
		return outcome.Failing(err)
	}
	outcome.Answer = fmt.Sprintf("%v in %s as %s;", job.Goal.Vars, job.Goal.Timezone, name)
	if job.Goal.Vars["key"] != "" {
		outcome.Passwords = []string{"key"}
	}
	return outcome
}

func newJobsClient(t *testing.T) *client {
	t.Parallel()
	c := newClient(t)
	c.config.Worker = rememberingWorker{}
	c.take(step{route: "restart"})
	return c
}

func copyRecipe(variable, value, address string) string {
	return fmt.Sprintf(`{version: 3, goal: Copy, url: '%s', vars: {%s: %s}, steps: [{tool: read_table, args: {target: table}, as: rows},
		{for_each: rows, once: item.Number, steps: [{check: {text: '{{%[2]s}}'}}]}]}`, address, variable, value)
}

func decoded[T any](c *client, route, body string) (value T) {
	c.t.Helper()
	reply := c.send(route, body)
	require.Less(c.t, reply.Code, 300, reply.Body.String())
	require.NoError(c.t, json.Unmarshal(reply.Body.Bytes(), &value))
	return value
}

// addSchedule returns the path of a schedule that is not due while the test lasts.
func (c *client) addSchedule(run string) string {
	return "/v1/schedules/" + decoded[server.Schedule](c, "POST /v1/schedules", `{"cron": "@every 24h", "run": `+run+`}`).ID
}

// runNow returns the answer of a schedule's run.
func (c *client) runNow(schedule, body string) string {
	run := decoded[server.Summary](c, "POST "+schedule+"/run", body)
	return decoded[agent.Result](c, "GET /v1/runs/"+run.RunID+"?wait=1m", "").Answer
}

func (c *client) jobs() []server.Job {
	return decoded[struct{ Jobs []server.Job }](c, "GET /v1/jobs", "").Jobs
}

func (c *client) postWithKey(path, key, body string) *httptest.ResponseRecorder {
	request := httptest.NewRequestWithContext(c.t.Context(), "POST", "http://localhost"+path, strings.NewReader(body))
	request.Header.Set("Authorization", "Bearer token")
	request.Header.Set("Idempotency-Key", key)
	reply := httptest.NewRecorder()
	c.handler.ServeHTTP(reply, request)
	return reply
}

func TestAScheduleIsChangedAndPausedAndKeepsItsRuns(t *testing.T) {
	c := newJobsClient(t)
	schedule := c.addSchedule(`{"goal": "greet"}`)
	assert.Contains(t, c.runNow(schedule, ""), "in UTC")
	for _, s := range []step{
		{"PUT " + schedule, `{"paused": true}`, 200, `"paused":true,"revision":0,"last"`},
		{"PUT " + schedule, `{"cron": "@every 1s", "timezone": "Asia/Tokyo", "revision": 0}`, 200, `"paused":true,"revision":1`},
		{"PUT " + schedule, `{"cron": "@every 1s", "timezone": "Asia/Tokyo", "revision": 0}`, 200, `"revision":1`},
		{"PUT " + schedule, `{"cron": "@daily", "revision": 0}`, 412, "has been changed"},
		{"PUT " + schedule, `{"cron": "soon"}`, 422, "cron takes"},
		{"PUT " + schedule, `{"run": {"recipe": "none"}}`, 404, "none"},
		{"PUT /v1/schedules/none", `{"paused": true}`, 404, "no schedule"},
		{"POST /v1/runs", `{"goal": "greet", "timezone": "Berlin"}`, 422, "Europe/Berlin"},
		{"POST /v1/runs?wait=1m", `{"goal": "greet", "timezone": "Europe/Berlin"}`, 200, "in Europe/Berlin"},
		{route: "restart"},
	} {
		c.take(s)
	}
	assert.Contains(t, c.runNow(schedule, `{"dry_run": true}`), "in Asia/Tokyo")
	assert.Len(t, c.jobs()[0].Last, 1, "neither the pause nor the dry run has added a result")

	c.take(step{"PUT " + schedule, `{"paused": false, "run": {"goal": "fail"}}`, 200, `"next"`})
	c.take(step{"until GET /v1/jobs", "", 200, "its last run failed: no such button"})
}

func TestAScheduleIsMadeAndRunOnceHoweverOftenThatIsSent(t *testing.T) {
	c := newJobsClient(t)
	schedule := c.addSchedule(`{"goal": "ask"}`)
	assert.Equal(t, schedule, c.addSchedule(`{"goal": "ask"}`))
	const other = `{"cron": "@every 24h", "run": {"goal": "a greeting"}}`
	assert.Equal(t, c.postWithKey("/v1/schedules", "k", other).Body.String(), c.postWithKey("/v1/schedules", "k", other).Body.String())
	assert.Equal(t, 422, c.postWithKey("/v1/schedules", "k", `{"cron": "@daily", "run": {"goal": "ask"}}`).Code)

	first, second := c.postWithKey(schedule+"/run", "now", ""), c.postWithKey(schedule+"/run", "now", "")
	assert.Equal(t, 202, second.Code)
	assert.Equal(t, first.Header().Get("Location"), second.Header().Get("Location"))
	c.take(step{"POST " + schedule + "/run", "", 409, "has not ended"})
	c.take(step{"until GET /v1/jobs", "", 200, "waits for your answer"})
	jobs := c.jobs()
	require.Len(t, jobs, 2)
	assert.Equal(t, "ask", jobs[0].Title, "the job that needs attention comes first")
}

func TestAScheduleStaysTheSameJobWhileItsRecipeIsEdited(t *testing.T) {
	c := newJobsClient(t)
	const sameJob = " in UTC as copy who=Ann https://shop.test/a;"
	c.take(step{"PUT /v1/recipes/copy", copyRecipe("who", "Ann", "https://shop.test/a"), 201, ""})
	receiver := noticetest.Webhook(t)
	notify := `"notify": "generic://…"`
	schedule := c.addSchedule(`{"recipe": "copy", "notify": "` + receiver.Address + `"}`)
	assert.Equal(t, "map[who:Ann]"+sameJob, c.runNow(schedule, ""))

	assert.Empty(t, decoded[server.RecipeSummary](c, "PUT /v1/recipes/copy", copyRecipe("who", "Bob", "https://shop.test/b")).Warnings)
	assert.Equal(t, "map[who:Ann]"+sameJob, c.runNow(schedule, ""))
	c.take(step{"PUT /v1/recipes/copy", copyRecipe("who", "Bob", "https://other.test"), 200, "will begin a new memory"})

	for _, s := range []step{
		{"PUT /v1/recipes/copy", copyRecipe("name", "Bob", "https://shop.test/b"), 200, `has no variable \"who\"`},
		{"GET /v1/jobs", "", 200, `"kind":"mismatch"`},
		{"POST " + schedule + "/run", "", 422, "has no variable"},
		{"PUT " + schedule, `{"cron": "@every 1s"}`, 200, "its runs will fail"},
		{"until GET " + schedule, "", 200, is("failed")},
		{"PUT " + schedule, `{"paused": true}`, 200, ""},
		{"until GET /v1/runs?status=queued", "", 200, `"runs":[]`},
		{"until GET /v1/runs?status=running", "", 200, `"runs":[]`},
		{"PUT " + schedule, `{"run": {"recipe": "copy", "vars": {"name": "Ann"}, ` + notify + `}, "keep_memory": true}`, 200, ""},
		{"PUT " + schedule, `{"run": {"recipe": "copy", "vars": {"name": "Ann"}, "screenshots": true}}`, 200, ""},
	} {
		c.take(s)
	}
	assert.Contains(t, receiver.Await(1), `has no variable "who"`)
	assert.Equal(t, "map[name:Ann]"+sameJob, c.runNow(schedule, ""))
	require.Len(t, c.jobs(), 1)
	assert.Empty(t, c.jobs()[0].Attention)
	assert.Equal(t, 3, c.jobs()[0].Memory.Done)

	c.take(step{"PUT " + schedule, `{"run": {"recipe": "copy", "vars": {"name": "Eve"}}}`, 200, "another memory"})
	assert.Contains(t, c.runNow(schedule, ""), "as copy name=Eve")
	jobs := c.jobs()
	require.Len(t, jobs, 2)
	for _, job := range jobs {
		if job.Schedule == nil {
			assert.Len(t, job.Last, 3, "the memory that was left behind is listed with its runs")
		}
	}
}

func TestAnEditKeepsAPasswordThatNoJobShows(t *testing.T) {
	c := newJobsClient(t)
	c.take(step{"PUT /v1/recipes/copy", copyRecipe("key", "none", "https://shop.test"), 201, ""})
	schedule := c.addSchedule(`{"recipe": "copy", "vars": {"key": "open-sesame"}}`)
	c.runNow(schedule, `{"dry_run": true}`)
	c.take(step{"PUT " + schedule, `{"run": {"recipe": "copy", "vars": {"key": "{{key}}"}, "screenshots": true}}`, 200, `"key":"{{key}}"`})
	assert.Contains(t, c.runNow(schedule, ""), "map[key:open-sesame]")

	memory := "GET /v1/memories/" + c.jobs()[0].Memory.ID
	for _, route := range []string{"GET /v1/jobs", memory, "DELETE " + schedule, "GET /v1/jobs", memory} {
		assert.NotContains(t, c.send(route, "").Body.String(), "sesame", route)
	}
}

func TestAVariableThatOneRunHasFoundToBeAPasswordIsOneInEveryJobOfItsRecipe(t *testing.T) {
	c := newJobsClient(t)
	c.take(step{"PUT /v1/recipes/copy", copyRecipe("key", "none", "https://shop.test"), 201, ""})
	c.take(step{"PUT /v1/recipes/other", copyRecipe("key", "none", "https://shop.test"), 201, ""})
	c.addSchedule(`{"recipe": "other", "vars": {"key": "C minor"}}`)
	c.addSchedule(`{"recipe": "copy", "vars": {"key": "sesame1"}}`)
	for _, run := range []string{`{"recipe": "copy", "vars": {"key": "%s"}}`, `{"goal": "Type {{key}}", "vars": {"key": "%s"}}`} {
		schedule := c.addSchedule(fmt.Sprintf(run, "sesame2"))
		c.runNow(schedule, `{"dry_run": true}`)
		c.take(step{"PUT " + schedule, `{"run": ` + fmt.Sprintf(run, "sesame3") + `}`, 200, `"key":"{{key}}"`})
	}
	c.addSchedule(`{"recipe": "copy.yaml", "vars": {"key": "sesame4"}}`)
	shown := c.send("GET /v1/jobs", "").Body.String()
	assert.NotContains(t, shown, "sesame")
	assert.Contains(t, shown, "C minor")
}

func TestTheJobsOfOneRecipeGoByTheirValues(t *testing.T) {
	c := newJobsClient(t)
	c.take(step{"PUT /v1/recipes/copy", copyRecipe("shop", "none", "https://shop.test"), 201, ""})
	for _, shop := range []string{"West", "north", "South", "east"} {
		c.addSchedule(`{"recipe": "copy", "vars": {"shop": "` + shop + `"}}`)
	}
	assert.Regexp(t, "east.*north.*South.*West", c.send("GET /v1/jobs", "").Body.String())
}

func TestALargeMemoryIsSearchedAndMended(t *testing.T) {
	c := newJobsClient(t)
	then := time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	item := func(key, record string) graph.Memory {
		return graph.Memory{Space: jobkey.Space("orders"), Key: key, Value: json.RawMessage(record), Time: then}
	}
	items := []graph.Memory{item("Paid/7?", `{"run": "gone"}`), item("Paid/8", `{"run": "gone", "doubt": "got no answer"}`)}
	for i := range 2000 {
		items = append(items, item(fmt.Sprintf("order %04d", i), `{"done": true}`))
	}
	require.NoError(t, c.config.Agent.Store.(graph.Rememberer).Remember(t.Context(), items...))

	memory := "/v1/memories/" + c.jobs()[0].Memory.ID
	settle := "POST " + memory + "/settle"
	for _, s := range []step{
		{"GET /v1/jobs", "", 200, "whether 2 items were done"},
		{"GET " + memory + "?limit=1", "", 200, `"items":[{"key":"Paid/7?"`},
		{"GET " + memory + "?q=199+ORDER&offset=11", "", 200, `"items":[{"key":"order 1999"`},
		{"GET " + memory + "?offset=9999", "", 200, `"items":[],"found":2002`},
		{"GET /v1/memories/none", "", 404, "remembers nothing"},
		{settle, `{"key": "Paid/9", "done": true}`, 404, "does not remember"},
		{settle, `{"key": "Paid/7?"}`, 422, "done"},
		{settle, `{"key": "Paid/7?", "done": true, "time": "2030-01-01T00:00:00Z"}`, 204, ""},
		{settle, `{"key": "Paid/7?", "done": true, "time": "2030-01-01T00:00:00Z"}`, 204, ""},
		{settle, `{"key": "Paid/7?", "done": false, "time": "2030-01-01T00:00:00Z"}`, 409, "has changed since"},
		{settle, `{"key": "Paid/8", "done": false}`, 204, ""},
		{settle, `{"key": "Paid/8", "done": false}`, 204, ""},
		{"GET /v1/jobs", "", 200, `"done":2001,"in_doubt":0`},
		{"DELETE " + memory, "", 204, ""},
		{"GET /v1/jobs", "", 200, `"jobs":[]`},
	} {
		c.take(s)
	}
}
