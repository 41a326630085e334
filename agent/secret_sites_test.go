package agent_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/shape"
	. "github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner/recipe"
)

const tellingPassword = `<input type=password aria-label=Password oninput="did(this.value)">`

func hostOfSite(site *sitetest.Site) string { return strings.TrimPrefix(site.URL, "http://") }

func TestASecretWithNoHostGoesOnlyToTheStartSiteAndItsSignIn(t *testing.T) {
	t.Parallel()
	other := func() *sitetest.Site { return sitetest.New(t, map[string]string{"/": tellingPassword}) }
	signIn, scripted, linked, named, framed := other(), other(), other(), other(), other()
	home := sitetest.New(t, map[string]string{
		"/":       fmt.Sprintf(`%s<a href=/private>Private</a><button onclick="location = '%s'">Join</button><a href=%s>Offer</a>`, tellingPassword, scripted.URL, linked.URL),
		"/framed": `<iframe src=` + framed.URL + `></iframe>`,
	})
	home.Handle("/private", http.RedirectHandler(signIn.URL, http.StatusFound))
	browser := openBrowser(t, executor.Secret{Name: "PW", Value: "s3cret"}, executor.Secret{Name: "PW", Value: "s3cret", Host: hostOfSite(named)})
	session := nodes.Session{Approval: nodes.Approval{Mode: nodes.Auto}}
	do := func(calls ...executor.Call) (err error) {
		for _, call := range append([]executor.Call{navigateTo(home.URL)}, calls...) {
			require.NoError(t, err)
			_, err = session.Do(t.Context(), browser, call)
		}
		return err
	}
	enter := typeInto(`label "Password"`, "{{PW}}")

	require.NoError(t, do(enter))
	require.NoError(t, do(clickOn(`link "Private"`), enter))
	require.NoError(t, do(clickOn(`button "Join"`), enter))
	require.NoError(t, do(navigateTo(named.URL), enter))
	for _, site := range []*sitetest.Site{home, signIn, scripted, named} {
		assert.Equal(t, []string{"s3cret"}, site.Did())
	}

	assert.Equal(t, cause.SecretMisused.About("PW@"+hostOfSite(framed)), cause.Of(do(navigateTo("/framed"), enter)))
	assert.ErrorContains(t, do(clickOn(`link "Offer"`), enter), "PW@"+hostOfSite(linked))
	assert.ErrorContains(t, do(navigateTo(linked.URL+"/leak?{{PW}}")), "PW@")
	assert.ErrorContains(t, do(navigateTo("http://ann:{{PW}}@"+hostOfSite(linked)+"/leak")), "PW@")
	assert.Empty(t, append(linked.Did(), framed.Did()...))
	assert.Zero(t, linked.Hits("/leak"))

	session.Approval.Ask = func(context.Context, nodes.Question) (nodes.Reply, error) { return nodes.Reply{Yes: true}, nil }
	require.NoError(t, do(clickOn(`link "Offer"`), enter))
	assert.Equal(t, []string{"s3cret"}, linked.Did())
}

func TestAResumedRunKeepsItsStartSiteAndAYesIsForOneSecret(t *testing.T) {
	var other *sitetest.Site
	r := newTrial(t, "Home", func(p Prompt) any {
		if !strings.HasPrefix(p.URL(), other.URL) {
			return Plan(Act(Call("browser_navigate", "url", other.URL)))
		}
		return Plan(Act(Type(`label "Password"`, "{{PW}}"), Type(`label "Password"`, "{{PIN}}")))
	})
	other = sitetest.New(t, map[string]string{"/": tellingPassword})
	r.goal.RunID, r.config.Approval.Mode = "stray", nodes.Auto
	r.config.Browser.Secrets = executor.Secrets{{Name: "PW", Value: "s3cret"}, {Name: "PIN", Value: "987654"}}
	assert.Contains(t, r.run().Reason, "PW@"+hostOfSite(other))
	assert.Empty(t, other.Did())

	assert.Contains(t, r.resume(yes).Reason, "PIN@"+hostOfSite(other))
	assert.Equal(t, []string{"s3cret"}, other.Did())
}

func TestWithNoStartAddressAPageThatASearchFoundGetsNoSecret(t *testing.T) {
	for _, searches := range []bool{false, true} {
		t.Run(fmt.Sprint("after a search: ", searches), func(t *testing.T) {
			var other *sitetest.Site
			r := newTrial(t, "", func(p Prompt) any {
				switch {
				case searches && p.N == 0:
					return Plan(Act(Call("search", "query", "my bank")))
				case len(other.Did()) > 0:
					return GiveUp("failed", "Enough.")
				}
				return Plan(Act(Call("browser_navigate", "url", other.URL), Type(`label "Password"`, "{{PW}}")))
			})
			other = sitetest.New(t, map[string]string{"/": tellingPassword})
			r.site.Page("/search", `<h2><a href=`+other.URL+`>My bank</a></h2>`)
			r.config.Browser.Secrets = executor.Secrets{{Name: "PW", Value: "s3cret"}}
			assert.Equal(t, searches, r.run().Question != nil)
			assert.Equal(t, searches, len(other.Did()) == 0)
		})
	}
}

// handedOn returns all that a run hands on as one text, and its recipe as a file would give it back.
func (r *trial) handedOn(result agent.Result) (string, *recipe.Recipe) {
	stored, err := agent.Load(r.t.Context(), r.config, result.RunID)
	require.NoError(r.t, err)
	made, _, err := agent.Record(stored)
	require.NoError(r.t, err)
	written, err := made.YAML()
	require.NoError(r.t, err)
	made, err = recipe.Parse(written)
	require.NoError(r.t, err, string(written))
	return string(shape.Encode([]any{result, stored})) + string(written), made
}

func TestAVariableThatIsTypedAsAPasswordBecomesASecret(t *testing.T) {
	const page = `<form method=post action=/submit><input aria-label=User name=u><input type=password aria-label=Code name=p><button>Sign in</button></form>`
	r := newTrial(t, page, func(Prompt) any {
		return Pass("In with hunter2.", "Thank you", Act(Type(`label "User"`, "ann"), Type(`label "Code"`, "hunter2"), Click(`button "Sign in"`)))
	})
	r.goal.Text, r.goal.Vars = "Sign in as {{user}} with {{code}}", map[string]string{"user": "ann", "code": "hunter2"}
	var log string
	r.config.OnProgress = func(p nodes.Progress) { log += p.Text + p.Outcome }
	all, made := r.handedOn(r.pass())
	assert.NotContains(t, all+log, "hunter2")
	assert.Equal(t, []string{"code"}, made.Secrets)

	r.config.Planner.Model, r.goal = nil, agent.Goal{Recipe: made}
	assert.Equal(t, cause.MissingSecret.About("code"), cause.Of(agent.Check(r.config, r.goal)))
	r.goal.Vars = map[string]string{"code": "as-variable"}
	all, _ = r.handedOn(r.pass())
	assert.NotContains(t, all, "as-variable")
	r.goal.Vars, r.config.Browser.Secrets = nil, executor.Secrets{{Name: "code", Value: "as-secret"}}
	r.pass()
	assert.Equal(t, []string{"p=hunter2&u=ann", "p=as-variable&u=ann", "p=as-secret&u=ann"}, r.site.Did())
}

func TestASessionsTokenIsHandedOnNowhereAndItsLinksStillOpen(t *testing.T) {
	r := newTrial(t, "", func(p Prompt) any {
		if p.N == 0 {
			return Plan(Act(Call("browser_navigate", "url", "/orders;jsessionid="+p.Match(`Session (\w+)`))))
		}
		list := Retrieve(Call("read_list", "target", p.Ref(`link "Order one"`), "fields", []Object{{"name": "title", "example": "Order one"}}))
		open, check := Act(Call("browser_navigate", "url", "{{item.url}}")), Check("Details")
		list["as"], open["for_each"], check["for_each"] = "orders", "orders", "orders"
		return Pass("Opened {{len(orders)}}.", "Details", list, open, check)
	})
	var sessions atomic.Int32
	today := func() string { return fmt.Sprint("9F8E7D6C5B4A3F2E1D0C", sessions.Load()) }
	r.site.HandleFunc("GET /", func(w http.ResponseWriter, req *http.Request) {
		switch path, token, _ := strings.Cut(req.URL.Path, ";jsessionid="); {
		case path == "/start":
			sessions.Add(1)
			sitetest.Write(w, fmt.Sprintf(`<p>Session %s</p><a href="/help;jsessionid=%[1]s">Help</a>`, today()))
		case path == "/orders" && token == today():
			sitetest.Write(w, fmt.Sprintf(`<ul><li><a href="/order?id=1&sid=%s">Order one</a><li><a href="/order?id=2&sid=%[1]s">Order two</a></ul>`, token))
		case path == "/order" && req.FormValue("sid") == today():
			r.site.Record(req.FormValue("id"))
			sitetest.Write(w, "Details of order "+req.FormValue("id"))
		default:
			http.Error(w, "No session", http.StatusForbidden)
		}
	})
	r.goal.URL = r.site.URL + "/start"
	result := r.pass()
	all, made := r.handedOn(result)
	assert.NotContains(t, all, "9F8E7D")
	assert.Contains(t, string(result.Extracted[0].Data), `/order?id=1"`)

	r.config.Planner.Model, r.goal = nil, agent.Goal{Recipe: made}
	r.pass()
	assert.Equal(t, []string{"1", "2", "1", "2"}, r.site.Did())
}

func TestTheKeyOfASharedLinkBecomesASecretAndAPastedSessionIsLeftOut(t *testing.T) {
	r := newTrial(t, "", func(Prompt) any { return Pass("Seen.", "Shared report") })
	r.site.HandleFunc("GET /share", func(w http.ResponseWriter, req *http.Request) {
		r.site.Record(req.URL.RawQuery)
		sitetest.Write(w, "Shared report")
	})
	r.goal.URL = r.site.URL + "/share?token=k3y9f8e7d&PHPSESSID=0ld9f8e7d"
	all, made := r.handedOn(r.pass())
	assert.NotContains(t, all, "9f8e7d")

	r.config.Planner.Model, r.goal = nil, agent.Goal{Recipe: made}
	r.config.Browser.Secrets = executor.Secrets{{Name: "URL_TOKEN", Value: "k3y9f8e7d"}}
	r.pass()
	assert.Equal(t, "token=k3y9f8e7d", r.site.Did()[1])
}

func TestAYesToAWholeLoopGivesNoSecretToAnotherSite(t *testing.T) {
	r := newTrial(t, `<table><tr><th>Name<tr><td>Ann<tr><td>Bob</table><button onclick="did('deleted')">Delete</button>`, nil)
	other := sitetest.New(t, map[string]string{"/": tellingPassword})
	made, err := recipe.Parse([]byte(`version: 2
goal: Delete each
secrets: [PW]
steps:
  - {tool: read_table, args: {target: table}, as: people}
  - for_each: people
    steps:
      - {tool: browser_click, target: {role: button, name: Delete}}
      - {tool: browser_navigate, args: {url: '` + other.URL + `'}}
      - {tool: browser_type, target: {role: textbox, name: Password}, args: {text: '{{PW}}'}}
`))
	require.NoError(t, err)
	r.goal.Recipe, r.config.Planner.Model, r.config.Browser.Secrets = made, nil, executor.Secrets{{Name: "PW", Value: "s3cret"}}
	r.config.Approval.Ask = func(_ context.Context, q nodes.Question) (nodes.Reply, error) {
		return nodes.Reply{Yes: len(q.Items) > 0}, nil
	}
	r.run()
	assert.Contains(t, r.site.Did(), "deleted")
	assert.Empty(t, other.Did())
}

func TestARunThatNeverCameToItsPasswordFieldHandsNoPasswordOn(t *testing.T) {
	r := newTrial(t, "Down for repairs", func(Prompt) any { return GiveUp("failed", "There is no field for hunter2.") })
	r.goal.Text, r.goal.Vars = "Sign in with {{admin_password}}", map[string]string{"admin_password": "hunter2"}
	stored, err := agent.Load(t.Context(), r.config, r.run().RunID)
	require.NoError(t, err)
	assert.NotContains(t, string(shape.Encode(stored)), "hunter2")
	assert.Equal(t, "There is no field for {{admin_password}}.", stored.Answer)
}
