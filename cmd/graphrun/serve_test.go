//go:build server

package main

import (
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/runs"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/server"
	"github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/internal/testkit/pgtest"
	"github.com/graphrun/graphrun/internal/testkit/shoptest"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
	"github.com/graphrun/graphrun/planner"
)

const greeting = `# Says hello.
version: 2
goal: Greet {{who}}
vars: {who: Ann}
steps:
  - {tool: browser_type, target: textbox "Name", args: {text: '{{who}}'}}
  - {tool: browser_click, target: button "Greet"}
  - {tool: read_text, target: label "Queue", as: queue}
checks: ['Greeted {{who}}']
`

func TestInTheServerAGoalIsApprovedCalledBackSavedAndReplayedOverHTTP(t *testing.T) {
	u, shop, hooks := newUser(t), shoptest.New(t), newReceiver(t, false)
	model := u.model(shoptest.Buyer("tea"))
	const secret = "whsec_c2l4dGVlbi1ieXRlcy1vZi1rZXk="
	u.env = append(u.env, "GRAPHRUN_WEBHOOK_SECRET="+secret)
	s := u.serve()

	request := object{"goal": "Order {{item}}", "vars": object{"item": "tea"}, "url": shop.URL, "webhook": hooks.URL}
	run := s.submit(request, "Idempotency-Key", "one")
	assert.Equal(t, run, s.submit(request, "Idempotency-Key", "one"))
	s.call(422, "POST /v1/runs", object{"goal": "Another"}, "Idempotency-Key", "one")

	asked := s.ends(run, planner.NeedsHumanReview)
	assert.Empty(t, shop.Did())
	assert.True(t, strings.HasPrefix(s.call(200, "GET "+run+"/pictures/page", nil), "\xff\xd8"), "a JPEG")
	s.call(422, "POST "+run+"/answer", object{"answer": "yes"})
	s.call(409, "POST "+run+"/answer", object{"approve": true, "key": "another"})
	s.call(200, "POST "+run+"/answer", object{"approve": true, "key": asked.Question.Key})
	s.call(409, "POST "+run+"/answer", object{"approve": true})
	passed := s.ends(run, planner.Passed)
	assert.Equal(t, []string{"tea"}, shop.Did())

	verifier, err := standardwebhooks.NewWebhook(secret)
	require.NoError(t, err)
	var told []planner.Status
	for _, d := range hooks.await(t, 2, false) {
		assert.NoError(t, verifier.Verify([]byte(d.body), d.header))
		told = append(told, decode[agent.Result](t, d.body).Status)
	}
	assert.Equal(t, []planner.Status{planner.NeedsHumanReview, planner.Passed}, told)

	events := s.events(run)
	assert.Equal(t, runs.Queued.Public(), events[0].Status)
	assert.Equal(t, planner.Passed, events[len(events)-1].Status)
	assert.Equal(t, events[3:], s.events(run, "Last-Event-ID", "3"))
	assert.Equal(t, passed.History, u.run(0, "resume", passed.RunID, "--json").result().History)

	draft := decode[server.Draft](t, s.call(200, "GET "+run+"/recipe", nil))
	s.call(201, "PUT /v1/recipes/"+draft.Name, draft.YAML)
	prompts := len(model.Prompts(""))
	replay := s.submit(object{"recipe": draft.Name, "vars": object{"item": 7}})
	s.ends(replay, planner.NeedsHumanReview)
	s.call(200, "POST "+replay+"/answer", object{"approve": true})
	s.ends(replay, planner.Passed)
	assert.Equal(t, []string{"tea", "7"}, shop.Did())
	assert.Len(t, model.Prompts(""), prompts)

	assert.Len(t, s.list("?q=ORDER+tea&status=passed"), 1)
	assert.Empty(t, s.list("?q=%25"))
	s.call(204, "DELETE "+run, nil)
	s.call(404, "GET "+run, nil)
}

func TestInTheServerWhatWasNotGivenIsRefused(t *testing.T) {
	u := newUser(t)
	u.write("outside.yaml", greeting)
	u.write("schema.json", `{"type": "object"}`)
	s := u.serve("--allow-host", "runs.example")
	s.call(201, "PUT /v1/recipes/greet", "\ufeff"+strings.ReplaceAll(greeting, "\n", "\r\n"))
	assert.Contains(t, s.call(422, "PUT /v1/recipes/odd", strings.Replace(greeting, "read_text", "nope", 1)), "line 8")
	s.call(201, "PUT /v1/recipes/secret", greeting+"secrets: [HOME]")
	assert.Equal(t, greeting, s.call(200, "GET /v1/recipes/greet", nil))

	description := decode[struct{ Paths map[string]object }](t, s.call(200, "GET /openapi.json", nil, "Authorization", ""))
	require.Contains(t, description.Paths, "/v1/runs/{id}/live")
	for path, methods := range description.Paths {
		for method := range methods {
			route := strings.ToUpper(method) + " " + strings.NewReplacer("{", "", "}", "").Replace(path)
			s.call(403, route, nil, "Origin", "http://127.0.0.1:1")
			s.call(403, route, nil, "Host", "other.example")
			if path != "/healthz" {
				s.call(401, route, nil, "Authorization", "Bearer wrong")
			}
		}
	}
	s.call(200, "GET /healthz", nil, "Authorization", "", "Host", "runs.example")
	s.call(200, "GET /", nil, "Authorization", "")
	s.call(404, "GET /v1/nothing", nil)
	s.call(405, "PUT /v1/runs", nil)
	s.call(413, "POST /v1/runs", strings.Repeat(" ", 2<<20))
	s.call(400, "POST /v1/runs", "{")

	for message, request := range map[string]object{
		"either goal":         {},
		"--model":             {"goal": "Look around"},
		"unexpected property": {"recipe": "greet", "allow_domain": "*"},
		"no variable":         {"recipe": "greet", "vars": object{"HOME": ""}},
		"the secret HOME":     {"recipe": "secret"},
		"address of the web":  {"recipe": "greet", "url": "file://" + u.dir},
		"holds a password":    {"recipe": "greet", "url": "http://ann:sesame@127.0.0.1:1"},
		"webhook must be":     {"recipe": "greet", "webhook": "/tmp/hook"},
		"the schema":          {"recipe": "greet", "schema": object{"$ref": "file://" + filepath.Join(u.dir, "schema.json")}},
	} {
		assert.Contains(t, s.call(422, "POST /v1/runs", request), message)
	}
	s.call(404, "POST /v1/runs", object{"recipe": filepath.Join(u.dir, "outside.yaml")})
	s.call(422, "PUT /v1/recipes/..%2Fescape", greeting)
	s.call(412, "PUT /v1/recipes/greet", greeting, "If-None-Match", "*")
	assert.Contains(t, s.call(422, "PUT /v1/recipes/greet", strings.Replace(greeting, "browser_click", "browser_clack", 1)), "line 7")
	assert.Empty(t, s.list(""))

	assert.Contains(t, u.run(3, "serve", "--http", "127.0.0.1:0").log.String(), "another server")
}

// slowSite is a greeter whose page arrives only once the test lets it.
func slowSite(t *testing.T) (site *sitetest.Site, release func()) {
	site = sitetest.New(t, nil)
	released := make(chan struct{})
	site.HandleFunc("/slow", func(w http.ResponseWriter, r *http.Request) {
		site.Record("asked")
		select {
		case <-released:
			http.Redirect(w, r, "/greeter", http.StatusFound)
		case <-r.Context().Done():
		}
	})
	site.Page("/greeter", greeter)
	return site, func() { close(released) }
}

func TestInTheServerRunsArePausedAndCancelledBeforeTheirNextCallAndAFullQueueSaysSo(t *testing.T) {
	u := newUser(t)
	site, release := slowSite(t)
	u.env = append(u.env, "WORD=very-secret-word")
	s := u.serve("--workers", "1", "--max-queue", "2", "--hold", "1s", "--secret", "WORD")
	s.call(201, "PUT /v1/recipes/greet", greeting)
	greet := func(who string) object {
		return object{"recipe": "greet", "url": site.URL + "/slow", "vars": object{"who": who}}
	}

	first := s.submit(greet("Ann"))
	until(t, func() bool { return len(site.Did()) == 1 })
	second, third := s.submit(greet("Bob")), s.submit(greet("{{WORD}} very-secret-word"))
	s.call(429, "POST /v1/runs", greet("Dee"))
	schedule := decode[server.Schedule](t, s.call(201, "POST /v1/schedules", object{"cron": "@every 1s", "run": greet("Eve")}))
	until(t, func() bool { return len(s.list("?schedule="+schedule.ID)) == 1 }) // in spite of the full queue
	s.call(204, "DELETE /v1/schedules/"+schedule.ID, nil)
	s.call(200, "POST /v1/runs/"+s.list("")[0].RunID+"/cancel", nil)
	s.call(200, "POST "+second+"/cancel", nil)
	s.call(200, "POST "+third+"/pause", nil)
	s.call(200, "POST "+first+"/pause", nil)
	release()
	s.await("run " + filepath.Base(first) + ": paused") // it has given up its browser
	assert.Equal(t, []string{"asked"}, site.Did())

	s.call(200, "POST "+first+"/resume", nil)
	s.ends(first, planner.Passed)
	s.call(200, "POST "+third+"/resume", nil)
	s.ends(third, planner.Passed)
	s.ends(second, runs.Cancelled.Public())
	s.call(409, "POST "+second+"/resume", nil)
	greeted := slices.DeleteFunc(site.Did(), func(deed string) bool { return deed == "asked" })
	assert.Equal(t, []string{"Ann", "{{WORD}} very-secret-word"}, greeted)
	assert.NotContains(t, u.stored(), "very-secret-word")
	assert.Contains(t, s.call(200, "GET "+first+"/data.csv", nil), "7")
}

func TestInTheServerSteeringDropsAPlanThatIsStillBeingMadeAndACallThatWaitsForAYes(t *testing.T) {
	u, site := newUser(t), sitetest.New(t, map[string]string{"/": greeter + `<button onclick="did('deleted')">Delete account</button>`})
	model := u.model(func(p modeltest.Prompt) any {
		switch {
		case strings.Contains(p.User, "only greet Cy"):
			return modeltest.Pass("Done.", "Greeted Cy", modeltest.Act(modeltest.Type(p.Ref(`textbox "Name"`), "Cy"), modeltest.Click(p.Ref(`button "Greet"`))))
		case strings.Contains(p.User, "delete the account"):
			return modeltest.Plan(modeltest.Act(modeltest.Click(p.Ref(`button "Delete account"`))))
		}
		return http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	})
	s := u.serve()
	run := s.submit(object{"goal": "Greet Ann", "url": site.URL})
	until(t, func() bool { return len(model.Prompts("")) == 1 })
	s.call(200, "POST "+run+"/steer", object{"text": "delete the account"})
	s.ends(run, planner.NeedsHumanReview)
	s.call(200, "POST "+run+"/steer", object{"text": "no, only greet Cy"})

	assert.Equal(t, []string{"delete the account", "no, only greet Cy"}, s.ends(run, planner.Passed).Steering)
	assert.Equal(t, []string{"Cy"}, site.Did())
	s.call(409, "POST "+run+"/steer", object{"text": "too late"})

	thinking := s.submit(object{"goal": "Greet Ann", "url": site.URL})
	s.becomes(thinking, runs.Running.Public())
	s.call(200, "POST "+thinking+"/cancel", nil)
	s.ends(thinking, runs.Cancelled.Public())
}

func TestInTheServerSteeringDropsACallThatWasApprovedInAPauseWhichOutlastedItsBrowser(t *testing.T) {
	u, shop := newUser(t), shoptest.New(t)
	u.model(func(p modeltest.Prompt) any {
		if strings.Contains(p.User, "do not order") {
			return modeltest.GiveUp("failed", "I was told not to.")
		}
		return shoptest.Buyer("tea")(p)
	})
	s := u.serve("--hold", "3s")
	run := s.submit(object{"goal": "Order tea", "url": shop.URL})
	s.ends(run, planner.NeedsHumanReview)
	s.call(200, "POST "+run+"/pause", nil)
	s.call(200, "POST "+run+"/answer", object{"approve": true})
	s.await("run " + filepath.Base(run) + ": paused")

	s.call(200, "POST "+run+"/steer", object{"text": "do not order"})
	s.call(200, "POST "+run+"/resume", nil)
	s.ends(run, planner.Failed)
	assert.Empty(t, shop.Did())
}

func TestInTheServerAfterAKillAllThatWasAcceptedIsThereAndNothingIsOrderedTwice(t *testing.T) {
	for _, store := range []string{"SQLite", "PostgreSQL"} {
		t.Run(store, func(t *testing.T) {
			u, shop, hooks := newUser(t), shoptest.New(t), newReceiver(t, true)
			u.recordOrder(shop)
			if store == "PostgreSQL" {
				u.env = append(u.env, "GRAPHRUN_STORE="+pgtest.Start(t), "GRAPHRUN_STORE_KEY=key")
			}
			flags := []string{"--recipes", u.dir, "--workers", "1", "--approval", "ask"}
			order := func(item string) object {
				return object{"recipe": "order", "vars": object{"item": item}, "webhook": hooks.URL}
			}

			s := u.serve(append(flags, "--hold", "1ms")...)
			parked := s.submit(order("parked"))
			s.parks(parked)
			s.kill()

			s = u.serve(flags...)
			held, cutOff := s.submit(order("held")), s.submit(order("cut off"))
			s.ends(held, planner.NeedsHumanReview)
			s.ends(cutOff, planner.NeedsHumanReview)
			shop.OnOrder.Store(new(func(r *http.Request) { <-r.Context().Done() }))
			s.call(200, "POST "+cutOff+"/answer", object{"approve": true})
			until(t, func() bool { return len(shop.Did()) == 2 })
			queued := s.submit(order("queued"), "Idempotency-Key", "last")
			hooks.await(t, 3, true)
			s.kill()
			shop.OnOrder.Store(nil)
			hooks.comeUp()

			s = u.serve(flags...)
			assert.Equal(t, queued, s.submit(order("queued"), "Idempotency-Key", "last"))
			assert.Equal(t, "repeat", string(s.ends(cutOff, planner.NeedsHumanReview).Question.Kind))
			for _, run := range []string{parked, held, queued} {
				s.ends(run, planner.NeedsHumanReview)
				s.call(200, "POST "+run+"/answer", object{"approve": true})
				s.ends(run, planner.Passed)
			}
			assert.Equal(t, []string{"tea", "cut off", "parked", "held", "queued"}, shop.Did())

			var told []string
			for _, d := range hooks.await(t, 8, false) {
				result := decode[agent.Result](t, d.body)
				told = append(told, fmt.Sprint("/v1/runs/", result.RunID, " ", result.Status))
			}
			const asks, passes = " needs_human_review", " passed"
			assert.ElementsMatch(t, []string{parked + asks, held + asks, cutOff + asks, cutOff + asks, queued + asks, parked + passes, held + passes, queued + passes}, told)
		})
	}
}

func TestInTheServerAScheduleNeverOverlapsItselfAndRunsOnceAfterDowntime(t *testing.T) {
	u := newUser(t)
	site, release := slowSite(t)
	s := u.serve()
	s.call(201, "PUT /v1/recipes/greet", greeting)
	run := object{"recipe": "greet", "url": site.URL + "/slow"}
	assert.Contains(t, s.call(422, "POST /v1/schedules", object{"cron": "every day", "run": run}), "0 7 * * 1-5")
	s.call(404, "POST /v1/schedules", object{"cron": "@daily", "run": object{"recipe": "other"}})
	schedule := decode[server.Schedule](t, s.call(201, "POST /v1/schedules", object{"cron": "@every 1s", "run": run}))

	until(t, func() bool { return strings.Contains(s.call(200, "GET /v1/schedules", nil), "had not ended") })
	first := s.list("")
	require.Len(t, first, 1)
	s.call(409, "DELETE /v1/recipes/greet", nil)
	s.kill()
	time.Sleep(3 * time.Second) // in which it is due three times

	s = u.serve()
	s.call(200, "POST /v1/runs/"+first[0].RunID+"/cancel", nil)
	until(t, func() bool { return len(s.list("?schedule="+schedule.ID)) > 1 })
	assert.Contains(t, s.call(409, "POST /v1/runs/"+first[0].RunID+"/resume", nil), "has not ended")
	s.call(204, "DELETE /v1/schedules/"+schedule.ID, nil)
	release()
	s.ends("/v1/runs/"+s.list("")[0].RunID, planner.Passed)
	assert.Len(t, s.list(""), 2)
	s.call(204, "DELETE /v1/recipes/greet", nil)
}
