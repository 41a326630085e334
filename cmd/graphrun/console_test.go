//go:build server

package main

import (
	"context"
	"encoding/json"
	"flag"
	"html"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/internal/demo"
	"github.com/graphrun/graphrun/internal/installed"
	"github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
	"github.com/graphrun/graphrun/planner"
)

var picturesDir = flag.String("pictures", "", "save a picture of each of the console's screens in this folder")

// visit has a person use the console in Chromium, as a script in its folder of tests says.
func (s *served) visit(script string, args ...string) {
	s.t.Helper()
	browser, err := installed.Browser("")
	require.NoError(s.t, err)
	person := exec.CommandContext(s.t.Context(), "node", append([]string{filepath.Join("internal/server/console/test", script)}, args...)...)
	person.Env = append(os.Environ(), "BROWSER="+browser, "CONSOLE="+s.url, "TOKEN="+s.token, "PICTURES="+*picturesDir)
	output, err := person.CombinedOutput()
	require.NoError(s.t, err, "%s\n%s", output, &s.log)
}

// visitWithBank runs a script against a new server with no model. The script's argument is the address of a small bank.
// There, /pay?to=Ann has a Pay button, and /paid lists who was paid as JSON.
func visitWithBank(t *testing.T, script string) {
	bank := sitetest.New(t, nil)
	bank.HandleFunc("GET /pay", func(w http.ResponseWriter, r *http.Request) {
		sitetest.Write(w, `<h1>Invoice of `+html.EscapeString(r.FormValue("to"))+`</h1><form method=post><button>Pay</button></form>`)
	})
	bank.HandleFunc("POST /pay", func(w http.ResponseWriter, r *http.Request) {
		bank.Record(r.FormValue("to"))
		sitetest.Write(w, `<h1>Payment sent</h1>`)
	})
	bank.HandleFunc("GET /paid", func(w http.ResponseWriter, _ *http.Request) {
		assert.NoError(t, json.NewEncoder(w).Encode(append([]string{}, bank.Did()...)))
	})
	newUser(t).serve().visit(script, bank.URL)
}

func TestInTheServerTheDemoIsRunApprovedEditedAndScheduledInTheConsole(t *testing.T) {
	site := demo.New()
	url, stop, err := site.Serve()
	require.NoError(t, err)
	defer stop()
	s := newUser(t).serve()
	s.call(http.StatusCreated, "PUT /v1/recipes/resolve-case", string(demo.At(url, demo.Recipe)))
	s.visit("demo.js")

	assert.Len(t, s.list("?status=passed"), 1)
	resolved, err := site.Case("CASE-4107")
	require.NoError(t, err)
	assert.Equal(t, "Resolved", resolved.Status)
}

func TestInTheServerAPersonSignsInThroughTheLiveViewAndWhatTheyTypeIsStoredNowhere(t *testing.T) {
	const markup = `<img src=x onerror="alert(1)">`
	u, site := newUser(t), sitetest.New(t, map[string]string{"/prices.csv": "tea,4"})
	signedIn, signIn := context.WithCancel(t.Context())
	defer signIn()
	site.HandleFunc("GET /desk/once-signed-in", func(http.ResponseWriter, *http.Request) { <-signedIn.Done() })
	site.HandleFunc("GET /desk", func(w http.ResponseWriter, r *http.Request) {
		if _, err := r.Cookie("session"); err != nil {
			sitetest.Write(w, `<h1>Members only</h1><form method=post><input name=word aria-label=Word style="position: fixed; inset: 40% 30%"></form>`)
			return
		}
		defer signIn()
		sitetest.Write(w, `<h1>Welcome back</h1><a href=/prices.csv download>Prices</a>
			<table><tr><th>Item<th>Price<tr><td>Tea<td>4<tr><td>`+html.EscapeString(markup)+`<td>=1+1</table>`)
	})
	site.HandleFunc("POST /desk", func(w http.ResponseWriter, r *http.Request) {
		site.Record(r.FormValue("word"))
		http.SetCookie(w, &http.Cookie{Name: "session", Value: "signed-in"})
		http.Redirect(w, r, "/desk", http.StatusSeeOther)
	})
	model := u.model(func(p modeltest.Prompt) any {
		if !strings.Contains(p.Page(), "Welcome back") {
			return modeltest.Plan(modeltest.Act(modeltest.Call("ask_user", "question", "Please sign in. "+markup)))
		}
		if !strings.Contains(p.User, "read 2 rows") {
			return modeltest.Plan(modeltest.Act(modeltest.Click(p.Ref(`link "Prices"`))), modeltest.Retrieve(modeltest.Call("read_table", "target", p.Ref("table"))))
		}
		return modeltest.Pass("**Two** prices. [More](javascript:alert(1)) "+markup, "Welcome back")
	})
	s := u.serve()
	s.visit("take-over.js", site.URL+"/desk")

	assert.Equal(t, []string{"öpen-sesame"}, site.Did())
	prompts := model.Prompts("plan")
	assert.Contains(t, prompts[1].User, "A person")
	s.ends(s.submit(object{"goal": "Read the prices", "url": site.URL + "/desk"}), planner.Passed)
	assert.Len(t, site.Did(), 1, "the second run starts signed in")
	for _, prompt := range model.Prompts("") {
		assert.NotContains(t, prompt.User, "sesame")
	}
	assert.NotContains(t, u.stored()+s.log.String(), "sesame")
}

func TestInTheServerTheConsoleOutlastsRepeatedPressesOutagesAndManyTabs(t *testing.T) {
	visitWithBank(t, "frame.js")
}
