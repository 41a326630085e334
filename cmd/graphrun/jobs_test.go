package main

import (
	"encoding/json"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/server"
	"github.com/graphrun/graphrun/internal/testkit/desktest"
	. "github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/planner"
)

func (u *user) job(name string) (job agent.Job) {
	u.t.Helper()
	require.NoError(u.t, json.Unmarshal(u.run(exitPassed, "jobs", "show", name, "--json").out.Bytes(), &job))
	return job
}

// copier is a model that copies the desk's orders.
func copier(desk *desktest.Desk) Script {
	return func(p Prompt) any {
		read := Retrieve(Call("read_table", "target", "table"))
		loop := Act(Call("browser_navigate", "url", desk.URL+"/new?title={{item.Number}}"), Type(`textbox "Title"`, "{{item.Number}}"), Click(`button "Create"`))
		read["as"], loop["for_each"] = "rows", "rows"
		switch {
		case p.Kind == "recipe": // only the rewrite has a once, and it calls the list otherwise
			return Object{"flaw": "It would copy the same orders again.", "recipe": desk.Recipe()}
		case p.N == 0:
			return Plan(read, loop)
		}
		return Pass("Copied.", "Ticket created")
	}
}

func TestTheRunThatMadeARecipeSeedsItsJobAndAPersonCanMendThat(t *testing.T) {
	u, desk := newUser(t), desktest.New(t, "1 Ann", "2 Bob")
	u.model(copier(desk))
	u.run(exitPassed, "--goal", "Copy each new order into the tracker", "--url", desk.URL, "--save-recipe", "copy.yaml")
	assert.Equal(t, 2, u.job("copy").Done)

	desk.SetOrders("1 Ann", "2 Bob", "it's Cy", "4 Di")
	desk.SetHook(func(w http.ResponseWriter, r *http.Request, title string) bool {
		isLost := r.Method+title == "POSTit's"
		if isLost {
			http.Error(w, "No answer", http.StatusGatewayTimeout)
		}
		return isLost
	})
	p := u.run(exitNeedsPerson, "replay", "copy.yaml")
	assert.Contains(t, p.log.String(), "graphrun jobs settle 'copy "+desk.URL+`' 'it'\''s' --done, or --again`)
	assert.Regexp(t, `copy http\S+ +3 +1 `, u.run(exitPassed, "jobs", "list").out.String())

	desk.SetHook(nil)
	assert.Contains(t, u.run(exitNotStarted, "jobs", "settle", "copy", "its", "--done").log.String(), `has no key "its"`)
	u.run(exitNotStarted, "jobs", "settle", "copy", "it's")
	u.run(exitPassed, "jobs", "settle", "copy", "it's", "--again")
	u.run(exitPassed, "jobs", "forget", "copy", "1")
	u.run(exitPassed, "runs", "prune", "--all")
	assert.Equal(t, "2 new", u.run(exitPassed, "replay", "copy.yaml", "--json").result().Answer)
	assert.Equal(t, []string{"1", "2", "4", "1", "it's"}, desk.Did())

	u.run(exitPassed, "jobs", "forget", "copy")
	assert.JSONEq(t, "[]", u.run(exitPassed, "jobs", "list", "--json").out.String())
	assert.Contains(t, u.run(exitNotStarted, "jobs", "show", "copy").log.String(), "`graphrun jobs list`")
}

func TestTheTasksOfABatchCanShareAJob(t *testing.T) {
	u, desk := newUser(t), desktest.New(t, "1 Ann")
	u.write("a.yaml", desk.Recipe())
	u.write("b.yaml", desk.Recipe())
	u.write("tasks.jsonl", `{"recipe": "a.yaml"}`+"\n"+`{"recipe": "b.yaml"}`+"\n"+`{"recipe": "b.yaml", "job": "own"}`)
	u.run(exitPassed, "batch", "tasks.jsonl", "--out", "out.jsonl", "--job", "shared")
	assert.Equal(t, []string{"1", "1"}, desk.Did())
	assert.Equal(t, 1, u.job("shared").Done)
	assert.Equal(t, 1, u.job("own").Done)
}

func TestTheServerSeedsASavedDraftsJobAndTakesAJobsName(t *testing.T) {
	u, desk := newUser(t), desktest.New(t, "1 Ann")
	u.model(copier(desk))
	s := u.serve()
	first := s.submit(object{"goal": "Copy each new order into the tracker", "url": desk.URL})
	s.ends(first, planner.Passed)
	draft := decode[server.Draft](t, s.call(200, "GET "+first+"/recipe", nil))
	s.kill()
	s = u.serve()
	s.call(201, "PUT /v1/recipes/copy", draft.YAML)

	assert.Equal(t, "0 new", s.ends(s.submit(object{"recipe": "copy"}), planner.Passed).Answer)
	assert.Equal(t, "own", s.ends(s.submit(object{"recipe": "copy", "job": "own"}), planner.Passed).Job)
	assert.Equal(t, []string{"1", "1"}, desk.Did())
	assert.Contains(t, s.call(201, "POST /v1/schedules", object{"cron": "0 7 29 2 *", "run": object{"recipe": "copy", "job": "own"}}), `"job":"own"`)
}
