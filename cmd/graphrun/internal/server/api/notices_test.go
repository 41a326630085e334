package api_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/cmd/graphrun/internal/notice"
	"github.com/graphrun/graphrun/internal/testkit/noticetest"
)

func TestANoticeTellsOfAQuestionAndOfAFailureAndOutlastsARestart(t *testing.T) {
	own, clients := noticetest.Mail(t), noticetest.Webhook(t)
	c := newClient(t)
	c.config.Notify, c.config.ConsoleURL = []notice.Address{notice.Address(own.Address)}, "https://console.example.org/"
	notify := `, "notify": "` + clients.Address + `"}`
	for _, s := range []step{
		{route: "restart"},
		{"POST /v1/runs", `{"goal": "greet", "notify": ["mail me"]}`, 422, "notify: address 1 names no service"},
		{"POST /v1/runs", `{"goal": "greet", "notify": "` + clients.Address + `?Method=DELETE"}`, 422, "no method but POST"},
		{"POST /v1/runs", `{"goal": "ask"` + notify, 202, "run_id"},
	} {
		c.take(s)
	}
	assert.Regexp(t, `^Needs a person: ask\n\napproval is needed for Pay.*\n\nhttps://console.example.org/#/runs/`+c.runIDs[0]+"$", clients.Await(1))
	assert.Contains(t, own.Await(1), "Subject: Needs a person: ask")
	c.take(step{"POST #1/answer", yes, 200, "run_id"})
	c.take(step{"until GET #1", "", 200, `"passed"`})

	clients.IsDown.Store(true)
	c.take(step{"POST /v1/runs", `{"goal": "fail"` + notify, 202, "run_id"})
	c.take(step{"until GET #2", "", 200, `"failed"`})
	c.take(step{"until GET #2/events", "", 200, "it was not sent to generic://…"})
	c.take(step{route: "restart"})
	clients.IsDown.Store(false)
	assert.Contains(t, clients.Await(2), "Failed: fail\n\nno such button", "the run that passed had no notice")

	c.take(step{"POST /v1/schedules", `{"cron": "0 7 * * *", "run": {"goal": "greet"` + notify + `}`, 201, `"notify":["generic://…"]`})
	for _, path := range []string{"/v1/schedules", "/v1/runs", "/v1/runs/" + c.runIDs[1], "/v1/runs/" + c.runIDs[1] + "/events"} {
		assert.NotContains(t, c.send("GET "+path, "").Body.String(), noticetest.Password, path)
	}
	refused := c.send("POST /v1/runs", `{"goal": 7, "notfy": 1, "notify": ["`+clients.Address+`", 7]}`)
	assert.Equal(t, 422, refused.Code)
	assert.NotContains(t, refused.Body.String(), noticetest.Password)
}

func TestAScheduleThatCanStartNoRunSendsANotice(t *testing.T) {
	receiver, c := noticetest.Webhook(t), newClient(t)
	c.take(step{"PUT /v1/recipes/greet", "{version: 3, goal: Greet, steps: [{check: {text: Hi}}]}", 201, "greet"})
	c.take(step{"POST /v1/schedules", `{"cron": "@every 1s", "run": {"recipe": "greet", "notify": "` + receiver.Address + `"}}`, 201, "next"})
	require.NoError(t, os.Remove(filepath.Join(string(c.config.Recipes), "greet.yaml")))
	assert.Regexp(t, `^Failed: greet\n\nthere is no recipe "greet"`, receiver.Await(1))
}
