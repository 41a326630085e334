package api_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/graphrun/graphrun/agent"
)

func starts(goal string) step {
	return step{"POST /v1/runs", `{"goal": "` + goal + `"}`, 202, "run_id"}
}

func is(status string) string { return `"status":"` + status + `"` }

func becomes(run, status string) step { return step{"until GET " + run, "", 200, is(status)} }

const (
	yes      = `{"approve": true}`
	needsYou = "needs_human_review"
	greeting = "version: 2\ngoal: Greet\nsteps: [{tool: browser_click, target: button \"Greet\"}]\nchecks: [Greeted]\n"
)

var scenarios = map[string][]step{
	"a run and a schedule may be a dry run, with a limit": {
		{"POST /v1/runs", `{"goal": "Greet", "limit": -1}`, 422, "limit"},
		{"POST /v1/runs?wait=1m", `{"goal": "Greet", "dry_run": true, "limit": 2}`, 200, is("passed")},
		{"GET /v1/runs", "", 200, `"dry_run":true`},
		{"POST /v1/schedules", `{"cron": "0 3 * * *", "run": {"goal": "Greet", "dry_run": true, "limit": 2}}`, 201, `"dry_run":true,"limit":2`},
	},
	"a client may wait for a run, list it and delete it": {
		{"POST /v1/runs?wait=1m", `{"goal": "Greet {{who}}", "vars": {"who": "Ann"}}`, 200, is("passed")},
		{"GET /v1/runs?q=ann&status=passed", "", 200, `"goal":"Greet Ann"`},
		{"GET /v1/runs?q=bob", "", 200, `"runs":[]`},
		{"GET #1/events", "", 200, "I will Greet"},
		{"POST #1/resume", "", 409, "has ended as passed"},
		{"POST #1/cancel", "", 409, "has ended as passed"},
		{"DELETE #1", "", 204, ""},
		{"GET #1", "", 404, "there is no run"},
		{"POST #1/pause", "", 404, "there is no run"},
	},
	"a question takes one answer, of its own kind and key": {
		starts("ask"),
		{"GET #1?wait=1m", "", 200, `"key":"pay"`},
		{"GET /v1/server", "", 200, `"waiting":1`},
		{"POST #1/answer", `{}`, 422, "give either"},
		{"POST #1/answer", `{"answer": "yes"}`, 422, "true or false"},
		{"POST #1/answer", `{"approve": true, "key": "other"}`, 409, "another question"},
		{"POST #1/answer", `{"approve": false, "key": "pay"}`, 200, "run_id"},
		{"POST #1/answer", yes, 409, "waits for no answer"},
		{"GET #1?wait=1m", "", 200, "approved: false"},
	},
	"an answer in a pause waits for its end": {
		starts("ask"), becomes("#1", needsYou),
		{"POST #1/pause", "", 200, is("paused")},
		{"POST #1/answer", yes, 200, is("paused")},
		{"POST #1/resume", "", 200, "run_id"},
		{"GET #1?wait=1m", "", 200, "approved: true"},
	},
	"an answered run queues while the worker is busy": {
		starts("ask"), becomes("#1", needsYou),
		starts("work until steered"), becomes("#2", "running"),
		{"POST #1/answer", yes, 200, is("queued")},
		{"POST #2/steer", `{"text": "stop"}`, 200, "run_id"},
		{"GET #1?wait=1m", "", 200, "approved: true"},
		{"GET #2", "", 200, "steered: stop"},
	},
	"a parked run is resumed with its answer": {
		starts("park"), becomes("#1", needsYou),
		{"POST #1/pause", "", 409, "waits for an answer"},
		{"POST #1/resume", "", 409, "waits for an answer"},
		{"POST #1/take-over", "", 409, "answer first"},
		{"DELETE #1", "", 409, "cancel it first"},
		{"POST #1/answer", yes, 200, "run_id"},
		{"GET #1?wait=1m", "", 200, "{reply:{yes:true}}"},
	},
	"steering a parked run withdraws its question": {
		starts("park"), becomes("#1", needsYou),
		{"POST #1/steer", `{"text": " "}`, 422, "text is empty"},
		{"POST #1/steer", `{"text": "the blue one"}`, 200, "run_id"},
		{"GET #1?wait=1m", "", 200, "{withdraw:true}"},
		{"GET #1/events", "", 200, "the blue one"},
		{"GET #1/events/latest", "", 200, `{"events":[{"number":1,`},
		{"GET #1/events/latest?after=2", "", 200, `{"events":[{"number":3,`},
		{"GET /v1/runs/nothing/events/latest", "", 404, "no run"},
	},
	"a question in words takes only the answer that names it": {
		starts("ask in words"), becomes("#1", needsYou),
		{"POST #1/answer", `{"answer": "blue", "key": "Which size?"}`, 409, "another question"},
		{"POST #1/answer", `{"answer": "blue", "key": "Which colour?"}`, 200, "run_id"},
		{"GET #1?wait=1m", "", 200, "text:blue"},
	},
	"a failed run can be tried again": {
		{"POST /v1/runs?wait=1m", `{"goal": "fail"}`, 200, "no such button"},
		{"GET #1/recipe", "", 409, "only one that passed"},
		{"POST #1/resume", "", 200, "run_id"},
		{"GET #1?wait=1m", "", 200, is("passed")},
	},
	"a full queue says so, and queued runs can be paused and cancelled": {
		starts("work until steered"), becomes("#1", "running"), starts("greet"), starts("greet"),
		{"POST /v1/runs", `{"goal": "greet"}`, 429, "the queue is full"},
		{"POST #2/pause", "", 200, is("paused")},
		{"POST #3/cancel", "", 200, is("cancelled")},
		{"POST #1/cancel", "", 200, "run_id"}, becomes("#1", "cancelled"),
		{"GET #2", "", 200, is("paused")},
		{"POST #2/resume", "", 200, "run_id"}, becomes("#2", "passed"),
		{"POST #3/resume", "", 409, "has ended as cancelled"},
	},
	"a restart loses no run, and a later answer counts": {
		starts("ask"), becomes("#1", needsYou),
		starts("work until steered"), becomes("#2", "running"), starts("greet"),
		{route: "restart"},
		{"GET #1", "", 200, is(needsYou)},
		{"POST #1/answer", yes, 200, "run_id"},
		{"POST #2/steer", `{"text": "stop"}`, 200, "run_id"},
		{"GET #1?wait=1m", "", 200, "approved: true"},
		becomes("#2", "passed"), becomes("#3", "passed"),
	},
	"a variable that is called a password is not shown": {
		{"POST /v1/runs?wait=1m", `{"goal": "Enter {{password}}", "vars": {"password": "open-sesame"}}`, 200, is("passed")},
		{"GET /v1/runs", "", 200, `"goal":"Enter {{password}}"`},
		{"GET /v1/runs?q=sesame", "", 200, `"runs":[]`},
	},
	"a schedule runs its recipe, and keeps it from being deleted": {
		{"POST /v1/schedules", `{"cron": "@daily", "run": {"recipe": "greet"}}`, 404, "greet"},
		{"PUT /v1/recipes/greet", greeting, 201, `"goal":"Greet"`},
		{"POST /v1/schedules", `{"cron": "every day", "run": {"recipe": "greet"}}`, 422, "cron takes"},
		{"POST /v1/schedules", `{"cron": "@every 1s", "run": {"recipe": "greet"}}`, 201, `"timezone":"UTC"`},
		{"until GET /v1/schedules", "", 200, is("passed")},
		{"DELETE /v1/recipes/greet", "", 409, "runs this recipe"},
	},
	"a bad request starts nothing": {
		{"POST /v1/runs", `{}`, 422, "either goal"},
		{"POST /v1/runs", `{"goal": "greet", "webhook": "done"}`, 422, "webhook must be"},
		{"POST /v1/runs?wait=1h", `{"goal": "greet"}`, 422, "up to 10m"},
		{"PUT /v1/runs", "", 405, "this route takes"},
		{"GET /v1/runs", "", 200, `"runs":[]`},
	},
}

func TestScenarios(t *testing.T) {
	for name, steps := range scenarios {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := newClient(t)
			for _, s := range steps {
				c.take(s)
			}
		})
	}
}

func TestAWebhookIsToldOfAQuestionAndOfTheEnd(t *testing.T) {
	told := make(chan agent.Result, 10)
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var result agent.Result
		assert.NoError(t, json.NewDecoder(r.Body).Decode(&result))
		told <- result
	}))
	defer receiver.Close()
	next := func() (result agent.Result) {
		select {
		case result = <-told:
		case <-time.After(time.Minute):
		}
		return result
	}

	c := newClient(t)
	c.take(step{"POST /v1/runs", `{"goal": "ask", "webhook": "` + receiver.URL + `"}`, 202, "run_id"})
	assert.EqualValues(t, needsYou, next().Status)
	c.take(step{"POST #1/answer", yes, 200, "run_id"})
	assert.Equal(t, "approved: true", next().Answer)
}
