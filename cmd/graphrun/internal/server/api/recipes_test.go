package api_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/cmd/graphrun/internal/runs"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/server"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

const greetPath = "/v1/recipes/greet"

func greetingOf(who string) string { return strings.Replace(greeting, "Greeted", "Greeted "+who, 1) }

// sendIf sends a request about the recipe "greet" with a precondition.
func (c *client) sendIf(method, body, header, value string) *httptest.ResponseRecorder {
	request := httptest.NewRequestWithContext(c.t.Context(), method, "http://localhost"+greetPath, strings.NewReader(body))
	request.Header.Set("Authorization", "Bearer token")
	request.Header.Set(header, value)
	reply := httptest.NewRecorder()
	c.handler.ServeHTTP(reply, request)
	return reply
}

func (c *client) greetTag() string { return c.send("GET "+greetPath, "").Header().Get("ETag") }

func (c *client) editGreetOnDisk(text string) {
	require.NoError(c.t, os.WriteFile(filepath.Join(string(c.config.Recipes), "greet.yaml"), []byte(text), 0o600))
}

func TestARecipeIsChangedOnlyFromTheTextThatWasRead(t *testing.T) {
	c := newClient(t)
	assert.Equal(t, 412, c.sendIf("PUT", greeting, "If-Match", "*").Code)
	created := c.sendIf("PUT", "\ufeff"+strings.ReplaceAll(greeting, "\n", "\r\n"), "If-None-Match", "*")
	require.Equal(t, 201, created.Code)
	first := created.Header().Get("ETag")
	assert.Regexp(t, `^"\w+"$`, first)
	assert.Equal(t, first, c.greetTag())
	assert.Equal(t, 412, c.sendIf("PUT", greetingOf("Ann"), "If-None-Match", "*").Code)

	second := c.sendIf("PUT", greetingOf("Ann"), "If-Match", `"other", W/`+first).Header().Get("ETag")
	assert.Equal(t, second, c.greetTag())
	assert.Equal(t, 412, c.sendIf("PUT", greetingOf("Bob"), "If-Match", first).Code)
	assert.Equal(t, 412, c.sendIf("DELETE", "", "If-Match", first).Code)
	c.take(step{"GET " + greetPath, "", 200, "Greeted Ann"})

	c.editGreetOnDisk(greetingOf("Cy"))
	assert.Equal(t, 412, c.sendIf("PUT", greetingOf("Bob"), "If-Match", second).Code)
	c.take(step{"PUT " + greetPath, greetingOf("Di"), 200, "Greet"})

	last := c.greetTag()
	assert.Equal(t, 204, c.sendIf("DELETE", "", "If-Match", last).Code)
	assert.Contains(t, c.sendIf("PUT", greeting, "If-Match", last).Body.String(), "has been deleted")
	c.take(step{"GET " + greetPath, "", 404, "no recipe"})
}

func TestOfManySavesFromOneTextOnlyOneGetsThrough(t *testing.T) {
	c := newClient(t)
	c.take(step{"PUT " + greetPath, greeting, 201, ""})
	tag, codes := c.greetTag(), make([]int, 8)
	var saving sync.WaitGroup
	for i := range codes {
		saving.Go(func() { codes[i] = c.sendIf("PUT", greetingOf(fmt.Sprint(i)), "If-Match", tag).Code })
	}
	saving.Wait()
	c.take(step{"GET " + greetPath, "", 200, greetingOf(fmt.Sprint(slices.Index(codes, 200)))})
	assert.ElementsMatch(t, []int{200, 412, 412, 412, 412, 412, 412, 412}, codes)
}

func TestARecipeKeepsItsLastVersionsAlsoOnceItIsDeleted(t *testing.T) {
	c := newClient(t)
	c.take(step{"PUT " + greetPath, greeting, 201, ""})
	c.take(step{"PUT " + greetPath + ".yaml", greeting, 200, ""})
	c.editGreetOnDisk("half: [written")
	for _, s := range []step{
		{"PUT " + greetPath, greetingOf("Ann"), 200, ""},
		{"DELETE " + greetPath, "", 204, ""},
		{route: "restart"},
		{"GET /v1/recipes", "", 200, `"deleted":["greet"]`},
		{"GET " + greetPath + "/versions/1", "", 200, greeting},
		{"GET " + greetPath + "/versions/2", "", 200, "half: [written"},
		{"GET " + greetPath + "/versions/3", "", 200, "Greeted Ann"},
		{"GET " + greetPath + "/versions/4", "", 404, "not kept"},
	} {
		c.take(s)
	}
	for i := range 49 {
		c.send("PUT "+greetPath, greetingOf(fmt.Sprint(i)))
	}
	for _, s := range []step{
		{"GET /v1/recipes", "", 200, `"deleted":[]`},
		{"GET " + greetPath + "/versions", "", 200, `"versions":[{"number":52,`},
		{"GET " + greetPath + "/versions/2", "", 404, "not kept"},
		{"GET " + greetPath + "/versions/3", "", 200, "Greeted Ann"},
		{"DELETE " + greetPath + "/versions", "", 204, ""},
		{"GET " + greetPath + "/versions", "", 200, `"versions":[]`},
		{"GET " + greetPath, "", 200, "Greeted 48"},
		{"POST /v1/differences", `{"before": "a\nb\nc", "after": "a\nx\nc\n"}`, 200,
			`"lines":[{"kind":"same","text":"a"},{"kind":"removed","text":"b"},{"kind":"added","text":"x"},{"kind":"same","text":"c"}]`},
		{"POST /v1/differences", `{"before": "a", "after": "a"}`, 200, `"parts":[]`},
	} {
		c.take(s)
	}
}

func TestASlipIsFoundAtItsOwnLineAndIsNotSaved(t *testing.T) {
	const press = "  - tool: browser_click\n    target: {role: button, name: Next}\n"
	beginning := "version: 3\ngoal: Greet {{who}}\nvars: {who: Ann}\nchecks: ['Greeted {{who}}']\n\nsteps:\n" + strings.Repeat(press, 36) + "  - tool: browser_click\n"
	c := newClient(t)
	for line80, says := range map[string]string{
		`     target: button "Greet"`:                               "indent",
		`    target: {role: buton, name: Greet}`:                    "did you mean button?",
		`    target: {role: link, name: '{{who}'}`:                  "do not pair",
		"    when: who == \"Ann #2\"\n    target: button \"Greet\"": "start of a comment",
	} {
		text := beginning + line80 + "\n" + press
		var review server.RecipeReview
		require.NoError(t, json.Unmarshal(c.send("POST "+greetPath+"/check", text).Body.Bytes(), &review))
		if assert.Len(t, review.Mistakes, 1, line80) {
			assert.Equal(t, 80, review.Mistakes[0].Line, line80)
			assert.Contains(t, review.Mistakes[0].Text, says)
		}
		c.take(step{"PUT " + greetPath, text, 422, "line 80: "})
	}
	c.take(step{"POST " + greetPath + "/check", greeting, 200, `{"number":1,"line":3,"depth":0,"text":"Click the button \"Greet\"","may_change":true}`})
	c.take(step{"POST " + greetPath + "/check", greeting + "vars: {day: Monday}", 200, `"warnings":["no step uses {{day}}`})
	c.take(step{"GET " + greetPath, "", 404, "no recipe"})
}

// replayWorker says in its answer whether a run was to be recorded. A run at /changed needs a model, and one at /down fails.
type replayWorker struct{ fakeWorker }

func (replayWorker) Work(_ context.Context, job runs.Job) runs.Outcome {
	outcome := runs.Outcome{Result: runs.EmptyResult(job.Goal.RunID)}
	outcome.Status, outcome.Answer = planner.Passed, fmt.Sprint("recorded: ", job.Goal.Recording)
	if strings.HasSuffix(job.Goal.URL, "/changed") {
		outcome.History, outcome.Usage.ModelCalls = []nodes.Entry{{}}, 1
	}
	if strings.HasSuffix(job.Goal.URL, "/down") {
		outcome.Status = planner.Failed
	}
	return outcome
}

func TestEachTextOfARecipeKeepsOneRecordingAndARepairIsOnlyOffered(t *testing.T) {
	c := newClient(t)
	c.config.Worker = replayWorker{}
	replay := func(more, has string) {
		c.take(step{"POST /v1/runs", `{"recipe": "greet"` + more + `}`, 202, ""})
		c.take(step{"GET /v1/runs/" + c.runIDs[len(c.runIDs)-1] + "?wait=1m", "", 200, has})
	}
	list := func() string { return c.send("GET /v1/recipes", "").Body.String() }
	c.take(step{route: "restart"})
	c.take(step{"PUT " + greetPath, greeting, 201, ""})
	c.take(step{"POST " + greetPath + "/prove", greeting, 409, "run it once"})
	replay(`, "dry_run": true`, "recorded: false")
	replay("", "recorded: true")
	replay("", "recorded: false")
	c.take(step{"POST " + greetPath + "/check", greetingOf("Ann"), 200, `"recorded_run":"` + c.runIDs[1]})
	c.take(step{"PUT " + greetPath, "# A comment is no change.\n" + greeting, 200, ""})
	replay("", "recorded: false")
	c.take(step{"GET " + greetPath + "/repair", "", 404, "no repair"})

	const changed = `, "url": "http://localhost/changed"`
	replay(changed, is("passed"))
	assert.Contains(t, list(), `"repair":"`+c.runIDs[4])
	c.take(step{"DELETE " + greetPath + "/repair?run=" + c.runIDs[1], "", 204, ""})
	assert.Contains(t, list(), `"repair"`)
	c.take(step{"DELETE " + greetPath + "/repair?run=" + c.runIDs[4], "", 204, ""})
	assert.NotContains(t, list(), `"repair"`)

	replay(changed, is("passed"))
	assert.Contains(t, list(), `"repair":"`+c.runIDs[5])
	c.take(step{"PUT " + greetPath, greetingOf("Ann"), 200, ""})
	assert.NotContains(t, list(), `"repair"`, "it would undo the edit")
	for _, has := range []string{"recorded: true", "recorded: true", "recorded: true", "recorded: false"} {
		replay(`, "url": "http://localhost/down"`, has)
	}
	replay("", "recorded: false")
	replay("", "recorded: true")
}
