package agenttest_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/agent"
	kit "github.com/graphrun/graphrun/agent/agenttest"
	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/internal/testkit/browsertest"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

func TestMain(m *testing.M) { browsertest.Main(m) }

// club is a site with a form, a table behind a cookie, and a link that leads off the site.
func club() http.Handler {
	pages := kit.Pages{
		"/": `<title>Club</title><nav><a href="/join">Join</a> <a href="/away">Partner</a> <a href="/admin">Board</a></nav>
			<h1>The club</h1><p>We meet <b>weekly</b>.</p><p hidden>Closed</p><ul><li>Chess</li><li>Go</li></ul>
			<dl><dt>Fee</dt><dd>12 euros</dd></dl><form action="/find"><input type="search" name="q" aria-label="Find"></form>`,
		"/find": `<p>Nothing found</p>`,
		"/join": `<h1>Join</h1><form method="post"><input type="hidden" name="from" value="web">
			<label>Name <input name="name" required></label>
			<label for="size">Size</label> <select id="size" name="size"><option>Small<option value="l">Large</select>
			<label><input type="checkbox" name="news"> News</label>
			<fieldset><legend>Day</legend><label><input type="radio" name="day" value="mon" checked> Monday</label>
			<label><input type="radio" name="day" value="tue"> Tuesday</label></fieldset>
			<textarea name="note" placeholder="Note"></textarea><input name="old" aria-label="Old" value="x" disabled>
			<button name="do" value="draft">Draft</button> <button name="do" value="join">Join</button></form>`,
		"/members": `<h1>Members</h1><table><tr><th>Name<th>City<th>Actions
			<tr><td>Ann<td>Oslo<td><form method="post" action="/members/1/delete"><button>Delete</button></form>
			<tr><td>Bob<td>Rome<td><form method="post" action="/members/2/delete"><button>Delete</button></form></table>`,
		"POST /members/2/delete": `<p role="status">Bob was removed</p>`,
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, noCookie := r.Cookie("member")
		switch isJoining := r.Method == http.MethodPost && r.URL.Path == "/join"; {
		case isJoining && r.FormValue("name") == "Taken":
			fmt.Fprint(w, `<h1>Sorry</h1><p class="error">That name is in use</p>`)
		case isJoining:
			http.SetCookie(w, &http.Cookie{Name: "member", Value: "yes", Path: "/"})
			http.Redirect(w, r, "/members", http.StatusSeeOther)
		case r.URL.Path == "/away":
			http.Redirect(w, r, "http://"+strings.Replace(r.Host, "127.0.0.1", "localhost", 1)+"/find", http.StatusFound)
		case strings.HasPrefix(r.URL.Path, "/members") && noCookie != nil:
			http.Error(w, "Members only", http.StatusForbidden)
		default:
			pages.ServeHTTP(w, r)
		}
	})
}

var (
	giveUp    = kit.GiveUp("failed", "It cannot be done.")
	openJoin  = kit.Act(kit.Click(`link "Join"`))
	pressJoin = kit.Click(`button "Join"`)
	joinAsCy  = kit.Act(kit.Type(`textbox "Name"`, "Cy"), pressJoin)
	deleteBob = kit.Pass("Done.", "Bob was removed", kit.Act(kit.Click(`button "Delete" in "Bob"`)))
)

// A scenario is run at the club, and resumed with a yes if it parks.
type scenario struct {
	name     string
	replies  []kit.Object
	readOnly bool

	status planner.Status
	opened []string
	sent   []string
	told   string // what the model is told at last
}

var scenarios = []scenario{{
	name: "a form sends its fields, and a table and a text are read",
	replies: []kit.Object{
		kit.Plan(kit.Retrieve(kit.Call("read_text", "target", `label "Fee"`)), openJoin),
		kit.Plan(kit.Act(kit.Type(`textbox "Name"`, "Zoë & Co"), kit.Call("browser_select_option", "target", `combobox "Size"`, "values", []string{"Large"}),
			kit.Click(`checkbox "News"`), kit.Click(`radio "Tuesday"`), kit.Type(`textbox "Note"`, "a\nb"))),
		kit.Plan(kit.Act(pressJoin), kit.Retrieve(kit.Call("read_table", "target", `table "City"`))),
		kit.Pass("Joined.", "Members"),
	},
	status: planner.Passed, opened: []string{"/", "/join", "/members"}, told: `"City":"Rome"`,
	sent: []string{"/join day=tue&do=join&from=web&name=Zo%C3%AB+%26+Co&news=on&note=a%0D%0Ab&size=l"},
}, {
	name:    "a risky press waits for a yes, and the cookie outlasts the browser",
	replies: []kit.Object{kit.Plan(openJoin, joinAsCy), deleteBob, deleteBob},
	status:  planner.Passed, opened: []string{"/", "/join", "/members", "/members"}, told: "Rome",
	sent: []string{"/join day=mon&do=join&from=web&name=Cy&note=&size=Small", "/members/2/delete "},
}, {
	name: "neither an empty required field nor an error is a pass",
	replies: []kit.Object{
		kit.Pass("Joined.", "Members", openJoin, kit.Act(pressJoin)),
		kit.Pass("Joined.", "Sorry", kit.Act(kit.Type(`textbox "Name"`, "Taken"), pressJoin)), giveUp,
	},
	status: planner.Failed, opened: []string{"/", "/join"}, told: "That name is in use",
	sent: []string{"/join day=mon&do=join&from=web&name=Taken&note=&size=Small"},
}, {
	name: "Enter sends a search, and a redirect stops at the fence",
	replies: []kit.Object{
		kit.Plan(kit.Act(kit.Call("browser_type", "target", `searchbox "Find"`, "text", "go club", "submit", true))),
		kit.Plan(kit.Act(kit.Call("browser_navigate", "url", "/"), kit.Click(`link "Partner"`))), giveUp,
	},
	status: planner.Failed, opened: []string{"/", "/find?q=go+club", "/", "/away"}, told: "outside the fence",
}, {
	name: "a policy refuses a link, and a read-only browser sends no form", readOnly: true,
	replies: []kit.Object{kit.Plan(kit.Act(kit.Click(`link "Board"`))), kit.Plan(openJoin, joinAsCy), giveUp},
	status:  planner.Failed, opened: []string{"/", "/join"}, told: "read-only",
}}

// play runs a scenario, checks what the site saw, and returns what the model and the policy were shown, without the refs.
func (s scenario) play(t *testing.T, config agent.Config, site *kit.Site, origin string) string {
	t.Helper()
	model := kit.NewModel(s.replies...)
	config.Planner.Model, config.Store = model, new(graph.MemoryStore)
	config.Browser.ReadOnly, config.Browser.AllowDomains = s.readOnly, []string{"127.0.0.1"}
	var shown []string
	config.Policy = func(_ context.Context, call executor.Resolved) error {
		described, err := json.Marshal(call)
		shown = append(shown, string(described))
		if strings.HasSuffix(call.Opens, "/admin") {
			return errors.New("that page is for the board")
		}
		return err
	}
	result, err := agent.Run(t.Context(), config, agent.Goal{Text: "Visit the club", URL: origin})
	if err == nil && result.Question != nil {
		result, err = agent.Resume(t.Context(), config, result.RunID, agent.Continuation{Reply: &nodes.Reply{Yes: true}})
	}
	require.NoError(t, err)

	var opened, sent []string
	for _, address := range site.Opened() {
		if !strings.HasSuffix(address, "/favicon.ico") {
			opened = append(opened, strings.TrimPrefix(address, origin))
		}
	}
	for _, request := range site.Sent() {
		sent = append(sent, strings.TrimPrefix(request.URL, origin)+" "+request.Form.Encode())
	}
	prompts := model.Prompts()
	assert.Equal(t, s.status, result.Status, result.Reason)
	assert.Equal(t, s.opened, opened)
	assert.Equal(t, s.sent, sent)
	assert.Contains(t, prompts[len(prompts)-1], s.told)
	return regexp.MustCompile(`\b(\w\d+)?e\d+\b|Today is .*`).ReplaceAllString(strings.Join(append(prompts, shown...), "\n\n"), "…")
}

func TestASiteAModelAndAPolicySeeTheSameInMemoryAsInChromium(t *testing.T) {
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) {
			served := kit.NewSite(club())
			server := httptest.NewServer(served)
			defer server.Close()

			var config agent.Config
			site := kit.NewSite(club())
			config.Browser.InMemory = site
			inMemory := s.play(t, config, site, server.URL)
			require.Empty(t, served.Opened(), "the run in memory has used the network")

			t.Run("in Chromium", func(t *testing.T) {
				var config agent.Config
				config.Browser.Within = browsertest.Warm(t)
				assert.Equal(t, s.play(t, config, served, server.URL), inMemory)
			})
		})
	}
}
