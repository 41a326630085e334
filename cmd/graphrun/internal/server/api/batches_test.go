package api_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/cmd/graphrun/internal/runs"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/server"
	"github.com/graphrun/graphrun/internal/xlsx"
	"github.com/graphrun/graphrun/planner"
)

const inviteRecipe = `version: 3
goal: Invite {{name}}
url: https://example.org/
vars: {name: Ann, code: "1"}
steps:
  - {tool: browser_click, target: {role: button, name: '{{name}}'}}
  - {tool: browser_type, target: {role: textbox, name: Code}, args: {text: '{{code}}'}}
checks: [Invited]
`

// rowWorker notes whom it has really invited. It fails for Jon, cannot begin for Early, never ends for Slow, and types Eve's code into a password field.
type rowWorker struct {
	fakeWorker
	mu      sync.Mutex
	invited []string
}

func (w *rowWorker) Work(ctx context.Context, job runs.Job) runs.Outcome {
	outcome, name := runs.Outcome{Result: runs.EmptyResult(job.Goal.RunID)}, job.Goal.Vars["name"]
	outcome.Status, outcome.Steps, outcome.Answer = planner.Passed, 1, "=invited"
	switch name {
	case "Jon":
		outcome.Status, outcome.Reason = planner.Failed, "no such person"
	case "Early":
		outcome.Status, outcome.Steps = planner.Failed, 0
	case "Eve":
		outcome.Passwords = []string{"code"}
	case "Slow":
		<-ctx.Done()
		return outcome.Failing(ctx.Err())
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if !job.Goal.DryRun {
		w.invited = append(w.invited, name)
	}
	return outcome
}

func newBatchClient(t *testing.T) (*client, *rowWorker) {
	c, worker := newClient(t), new(rowWorker)
	c.config.Worker, c.config.MaxQueue = worker, 3
	c.take(step{route: "restart"})
	c.take(step{"PUT /v1/recipes/invite", inviteRecipe, 201, ""})
	return c, worker
}

func (c *client) batch(route, body string) (b server.Batch) {
	c.t.Helper()
	reply := c.send(route, body)
	require.Less(c.t, reply.Code, http.StatusMultipleChoices, reply.Body.String())
	require.NoError(c.t, json.Unmarshal(reply.Body.Bytes(), &b))
	return b
}

func (c *client) drop(content string) server.Batch {
	c.t.Helper()
	return c.batch("POST /v1/recipes/invite/batches", content)
}

func starting(b server.Batch, more string, status int, has string) step {
	return step{"POST /v1/batches/" + b.ID + "/start", fmt.Sprintf(`{"plan": %q%s}`, b.Plan, more), status, has}
}

// finish waits for each of a batch's runs.
func (c *client) finish(b server.Batch) {
	for _, row := range c.batch("GET /v1/batches/"+b.ID, "").Rows {
		for _, run := range []*server.Summary{row.Run, row.DryRun} {
			if run != nil {
				c.take(step{"GET /v1/runs/" + run.RunID + "?wait=1m", "", 200, ""})
			}
		}
	}
}

func willRun(b server.Batch) (names []string) {
	for _, row := range b.Rows {
		if row.WillRun {
			names = append(names, row.Vars["name"])
		}
	}
	return names
}

func TestAFileOfRowsIsReadInEachFormAndStartsNothing(t *testing.T) {
	c, _ := newBatchClient(t)
	workbook, err := xlsx.Write([]string{"Name", "Code", "Team"}, [][]string{{"Zoë", "007", "x"}}, make([]bool, 3))
	require.NoError(t, err)
	for _, content := range []string{
		"name,code,Team\nZoë,007,x\n",
		"\uFEFFGuests\r\n\r\nName;Code;Team\r\n Zoë ;007;x\r\n;;\r\n",
		string(workbook),
	} {
		b := c.drop(content)
		assert.Equal(t, []string{"Zoë"}, willRun(b))
		assert.Equal(t, "007", b.Rows[0].Vars["code"])
		assert.Equal(t, []string{"Team"}, b.Unused)
	}

	const drop = "POST /v1/recipes/invite/batches"
	for _, s := range []step{
		{drop, `{"vars": {"name": "Zoë", "code": 7}}`, 201, `"vars":{"code":"7","name":"Zoë"},"will_run":true`},
		{drop, `{"vars": {"name": "Zoë", "team": "x"}}`, 201, `"problem":"`},
		{drop, "name,code\n,1\n", 201, `"problem":"`},
		{drop, "name,code\nAnn,4.41235E+11\n", 201, "shortens a long number"},
		{drop, "name,code,url\nAnn,1,file:///tmp/page.html\n", 201, "must be an address of the web"},
		{drop, `{"recipe": "../other.yaml"}`, 201, "a goal or a recipe of its own"},
		{drop, `{"goal": "Do something else"}`, 201, "a goal or a recipe of its own"},
		{drop, "naame,code\nAnn,1\n", 422, "mend the heading, or add that column"},
		{drop, "name,code\n", 422, "has no rows"},
		{drop, "name\n" + strings.Repeat("Ann\n", 1001), 422, "the limit is 1000"},
		{drop, strings.Repeat("x", 2<<20), 413, ""},
		{"POST /v1/recipes/other/batches", "name\nAnn\n", 404, "no recipe"},
		{"GET /v1/batches/nothing", "", 404, "no file of rows"},
		{"GET /v1/runs", "", 200, `"runs":[]`},
	} {
		c.take(s)
	}
}

func TestNoRowIsRunTwiceUnlessThatIsAskedFor(t *testing.T) {
	c, worker := newBatchClient(t)
	const file = "name,code,note\nAnn,007,=1+1\nJon,2,\n,3,\n"
	first := c.drop(file)
	c.take(starting(first, `, "dry_run": true`, 200, `"started":false`))
	c.finish(first)
	first, otherTab := c.batch("GET /v1/batches/"+first.ID, ""), c.drop(file)
	assert.Equal(t, []string{"Ann", "Jon"}, willRun(first), "a dry run has done no row")
	c.take(starting(first, "", 200, `"started":true`))
	c.take(starting(first, "", 200, `"started":true`))
	c.take(starting(otherTab, "", 409, "nothing was started"))
	c.finish(first)
	c.take(step{route: "restart"})
	results := c.send("GET /v1/batches/"+first.ID+"/results.csv", "").Body.String()
	assert.Regexp(t, `name,code,note,status,reason,answer,url,run_id\nAnn,007,'=1\+1,passed,,'=invited,,\S+\nJon,2,,failed,no such person,.*\n,3,,failed,"?line 4: `, results)

	again := c.drop(file + "Bob,4,\n")
	assert.Equal(t, []string{"Bob"}, willRun(again))
	assert.Equal(t, []string{"Ann", "Jon", "Bob"}, willRun(c.batch("GET /v1/batches/"+again.ID+"?repeat=all", "")))
	c.take(starting(again, `, "repeat": "all"`, 409, "nothing was started"))
	c.take(starting(again, "", 200, ""))
	c.finish(again)
	assert.Equal(t, []string{"Ann", "Jon", "Bob"}, worker.invited)

	// This worker stores no run, so nothing can say what Ann's and Jon's have sent.
	for _, row := range c.drop("name,code\nAnn,7\nJohn,2\n").Rows {
		assert.Contains(t, row.Problem, "may have been sent by the run")
	}
	c.take(step{"DELETE /v1/runs/" + again.Rows[0].Run.RunID, "", 204, ""})
	assert.Empty(t, willRun(c.drop(file)), "deleting a run does not undo it")

	stale := c.drop("name,code\nKim,5\n")
	c.take(step{"PUT /v1/recipes/invite", strings.Replace(inviteRecipe, "example.org", "example.com", 1), 200, ""})
	c.take(starting(stale, "", 409, "nothing was started"))
}

func TestRowsAreQueuedAllOrNoneAndCancelledOnesCanRunLater(t *testing.T) {
	c, _ := newBatchClient(t)
	c.take(starting(c.drop("name\nA\nB\nC\nD\n"), "", 429, "room for 3 more runs and the file needs 4"))
	c.take(step{"GET /v1/runs", "", 200, `"runs":[]`})

	const file = "name,code\nSlow,1\nAnn,007\n"
	b := c.drop(file)
	c.take(starting(b, "", 200, ""))
	c.take(step{"until GET /v1/batches/" + b.ID, "", 200, `"running"`})
	assert.Empty(t, willRun(c.drop(file)))
	assert.Contains(t, c.drop("name,code\nAnn,7\n").Rows[0].Problem, "has not ended")
	c.take(step{"POST /v1/batches/" + b.ID + "/cancel", "", 200, `"cancelled"`})
	assert.Equal(t, []string{"Ann"}, willRun(c.drop(file)))
	retry := c.batch("GET /v1/batches/"+b.ID+"?repeat=failed", "")
	assert.Equal(t, []string{"Ann"}, willRun(retry))
	c.take(starting(retry, `, "repeat": "failed"`, 200, `"queued"`))
}

func TestAColumnOfPasswordsStaysHidden(t *testing.T) {
	c, _ := newBatchClient(t)
	b := c.drop("name,code,Password,team\nEve,sesame1,hunter2,x\nAnn,sesame2,hunter3,x\nDoe, Jo,sesame3,hunter4,x\n")
	c.take(starting(b, "", 200, ""))
	c.finish(b)
	for _, route := range []string{"GET /v1/batches/" + b.ID, "GET /v1/batches/" + b.ID + "/results.csv"} {
		shown := c.send(route, "").Body.String()
		assert.NotRegexp(t, "sesame|hunter", shown)
		assert.Contains(t, shown, "{{code}}")
	}
	assert.Equal(t, "{{code}}", c.drop("name,code\nKim,sesame4\n").Rows[0].Vars["code"], "a run has found it to be a password")
}

func TestAFileSaysWhatAnEditOfItsRecipeMeansForItsRows(t *testing.T) {
	c, _ := newBatchClient(t)
	b := c.drop(`{"vars": {"name": "Early"}}`)
	c.take(starting(b, `, "dry_run": true`, 200, ""))
	c.finish(b)
	read := "GET /v1/batches/" + b.ID
	assert.False(t, c.batch(read, "").DryRunIsStale)

	c.take(step{"PUT /v1/recipes/invite", strings.Replace(inviteRecipe, `"1"`, `"2"`, 1), 200, ""})
	b = c.batch(read, "")
	assert.True(t, b.DryRunIsStale)
	c.take(starting(b, "", 200, ""))
	c.finish(b)

	c.take(step{"PUT /v1/recipes/invite", strings.Replace(inviteRecipe, `"1"`, `"3"`, 1), 200, ""})
	assert.Equal(t, "3", c.batch(read+"?repeat=failed", "").Rows[0].Vars["code"], "it shows the default that the next try would get")
}
