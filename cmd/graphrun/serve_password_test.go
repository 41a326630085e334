//go:build server

package main

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/graphrun/graphrun/cmd/graphrun/internal/server"
	"github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
	"github.com/graphrun/graphrun/planner"
)

const passwordPage = `<input type=password aria-label=Key id=key><p onclick="did(key.value); this.after('Gone')"><button>Delete</button><button>Keep</button>`

func TestInTheServerAPasswordIsShownNowhereAndTheRunCanStillBeTriedAgain(t *testing.T) {
	const password = "open-sesame"
	for name, request := range map[string]object{
		"in a variable": {"goal": "Clear out {{who}} with {{key}}", "vars": object{"who": "Ann", "key": password}},
		"in the goal":   {"goal": "Clear out Ann with " + password},
	} {
		t.Run(name, func(t *testing.T) {
			u, site, hooks := newUser(t), sitetest.New(t, map[string]string{"/": passwordPage}), newReceiver(t, false)
			u.model(func(p modeltest.Prompt) any {
				task := modeltest.Act(modeltest.Type(`label "Key"`, password), modeltest.Click(`button "Delete"`))
				task["description"] = "Enter " + password
				again := modeltest.Act(modeltest.Type(`label "Key"`, password), modeltest.Click(`button "Keep"`))
				return []any{modeltest.Plan(task), modeltest.GiveUp("failed", "It was refused."), modeltest.Pass("Done.", "Gone", again)}[p.N]
			})
			s := u.serve()
			request["url"], request["webhook"] = site.URL, hooks.URL
			run := s.submit(request)
			isShownNowhere := func() {
				t.Helper()
				assert.NotContains(t, s.call(200, "GET /v1/runs", nil)+s.call(200, "GET "+run, nil), password)
				assert.Empty(t, s.list("?q="+password))
				assert.Len(t, s.list("?q=ann"), 1)
			}

			s.ends(run, planner.NeedsHumanReview)
			isShownNowhere()
			s.call(200, "POST "+run+"/answer", object{"approve": false})
			s.ends(run, planner.Failed)
			isShownNowhere()
			assert.NotContains(t, s.call(200, "GET "+run+"/events", nil), password)
			for _, hook := range hooks.await(t, 2, false) {
				assert.NotContains(t, hook.body, password)
			}
			assert.Empty(t, site.Did())

			s.call(200, "POST "+run+"/resume", nil)
			s.ends(run, planner.Passed)
			isShownNowhere()
			assert.Equal(t, []string{password}, site.Did())
		})
	}
}

func TestInTheServerAScheduleShowsNoPasswordAndItsRunsStillTypeIt(t *testing.T) {
	s, site := newUser(t).serve("--approval", "auto"), sitetest.New(t, map[string]string{"/": passwordPage})
	s.call(201, "PUT /v1/recipes/clear", `version: 2
goal: Clear out {{who}} with {{key}}
vars: {who: Ann, key: none}
steps: [{tool: browser_type, target: label "Key", args: {text: '{{key}}'}}, {tool: browser_click, target: button "Delete"}]
checks: [Gone]`)
	s.call(201, "PUT /v1/recipes/secret", "version: 2\ngoal: Enter\nsecrets: [code]\nsteps: [{tool: browser_type, target: label \"Key\", args: {text: '{{code}}'}}]\nchecks: [Key]")

	// A recipe's secret is known to be a password before any run.
	yearly := object{"cron": "@yearly", "run": object{"recipe": "secret", "url": site.URL, "vars": object{"code": "open-barley"}}}
	assert.NotContains(t, s.call(201, "POST /v1/schedules", yearly), "open-barley")

	often := object{"cron": "@every 1s", "run": object{"recipe": "clear", "url": site.URL, "vars": object{"who": "Ann", "key": "open-sesame"}}}
	schedule := decode[server.Schedule](t, s.call(201, "POST /v1/schedules", often))
	until(t, func() bool { return len(site.Did()) >= 2 })
	assert.Equal(t, []string{"open-sesame", "open-sesame"}, site.Did()[:2])

	listed := s.call(200, "GET /v1/schedules", nil)
	assert.NotContains(t, listed, "open-")
	assert.Contains(t, listed, `"who":"Ann"`)
	assert.Contains(t, listed, "Clear out Ann with {{key}}")
	s.call(204, "DELETE /v1/schedules/"+schedule.ID, nil)
}
