package main

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
	"github.com/graphrun/graphrun/planner"
)

// The files in storedServer are a state folder with server 1, run 2 and recipe 2. They are never made anew.
// It has a run that passed and whose webhook is unsent, a loop that waits for a yes, and a schedule.
const storedServer = "testdata/server1"

// oldClub serves what the stored runs know as club.test and hook.test.
func oldClub(t *testing.T) *sitetest.Site {
	site := sitetest.New(t, nil)
	site.HandleFunc("GET /members", func(w http.ResponseWriter, _ *http.Request) {
		page := "<h1>Members</h1><ul>"
		for _, member := range [][2]string{{"Ann", "lapsed"}, {"Bob", "paid"}, {"Cy", "lapsed"}} {
			page += fmt.Sprintf(`<li><a href="/members/%s">%[1]s</a> <span>%s</span>`, member[0], member[1])
		}
		sitetest.Write(w, page)
	})
	site.HandleFunc("GET /members/{name}", func(w http.ResponseWriter, _ *http.Request) {
		sitetest.Write(w, `<h1>Member</h1><form method=post><button>Delete</button></form>`)
	})
	site.HandleFunc("POST /members/{name}", func(w http.ResponseWriter, r *http.Request) {
		site.Record(r.PathValue("name"))
		sitetest.Write(w, "Deleted")
	})
	return site
}

func TestAServersStoreOfFormatOneOpensWholeAndGoesOn(t *testing.T) {
	u, club, hooks := newUser(t), oldClub(t), newReceiver(t, false)
	require.NoError(t, os.CopyFS(u.state, os.DirFS(storedServer+"/state")))
	u.env = append(u.env, "HTTP_PROXY="+hooks.URL, "http_proxy="+hooks.URL)
	s := u.serve("--proxy", club.URL)

	was, err := os.ReadFile(storedServer + "/passed.json")
	require.NoError(t, err)
	passed := decode[agent.Result](t, string(was))
	assert.Equal(t, passed, s.ends("/v1/runs/"+passed.RunID, planner.Passed))
	assert.Equal(t, passed.History, u.run(0, "resume", passed.RunID, "--json").result().History)
	assert.Equal(t, passed.RunID, decode[agent.Result](t, hooks.await(t, 1, false)[0].body).RunID)
	assert.Contains(t, s.call(200, "GET /v1/runs/"+passed.RunID+"/details", nil), fmt.Sprintf(`"steps":%d`, passed.Steps))
	assert.Contains(t, s.call(200, "GET /v1/schedules", nil), `"0 7 29 2 *"`)

	waiting := s.list("?recipe=tidy&status=needs_human_review")
	parked := "/v1/runs/" + waiting[len(waiting)-1].RunID // the schedule may have started a later one
	s.call(200, "POST "+parked+"/answer", object{"approve": true})
	s.ends(parked, planner.Passed)
	assert.Equal(t, []string{"Ann", "Cy"}, club.Did())
}

func TestARecipeOfFormatTwoReplays(t *testing.T) {
	u, club := newUser(t), oldClub(t)
	recipe, err := filepath.Abs(storedServer + "/state/recipes/tidy.yaml")
	require.NoError(t, err)
	result := u.run(0, "replay", recipe, "--var", "state=paid", "--proxy", club.URL, "--approval", "auto", "--json").result()
	assert.Equal(t, "Looked at 3 members.", result.Answer)
	assert.Equal(t, []string{"Bob"}, club.Did())
}
