//go:build apps

package agent_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/testkit/giteatest"
	. "github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/internal/testkit/redminetest"
	"github.com/graphrun/graphrun/nodes"
)

// An expiry ends a session just before a request whose method and address begin with some text.
type expiry struct {
	before string
	// onServer has the app end the session. Without it the request loses its cookies, as it does when they have expired.
	onServer func()
}

// A front is a proxy before an app. It ends sessions, and counts sign-ins.
type front struct {
	URL      string
	mu       sync.Mutex
	expiries []expiry
	signIns  int
}

func newFront(t *testing.T, app string) *front {
	target, err := url.Parse(app)
	require.NoError(t, err)
	f, proxy := &front{}, httputil.NewSingleHostReverseProxy(target)
	proxy.Transport = &http.Transport{DisableKeepAlives: true}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		f.see(r)
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	f.URL = server.URL
	return f
}

func (f *front) see(r *http.Request) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, "/login") {
		f.signIns++
	}
	if len(f.expiries) == 0 || !strings.HasPrefix(r.Method+" "+r.URL.RequestURI(), f.expiries[0].before) {
		return
	}
	if end := f.expiries[0].onServer; end != nil {
		end()
	} else {
		r.Header.Del("Cookie")
	}
	f.expiries = f.expiries[1:]
}

// expire gives the front its expiries, in their order, and counts its sign-ins anew.
func (f *front) expire(expiries ...expiry) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.expiries, f.signIns = expiries, 0
}

func (f *front) assertSignIns(t *testing.T, wanted int) {
	t.Helper()
	f.mu.Lock()
	defer f.mu.Unlock()
	assert.Empty(t, f.expiries, "every expiry has come")
	assert.Equal(t, wanted, f.signIns)
}

const reassigningOverdue = `
version: 3
goal: In every project, reassign every overdue issue to Maria
url: SITE/projects?display_type=list
secrets: [PASSWORD]
sign_in:
  - url: SITE/login
    steps:
      - {tool: browser_type, target: textbox "Login", args: {text: admin}}
      - {tool: browser_type, target: textbox "Password Lost password", args: {text: '{{PASSWORD}}'}}
      - {tool: browser_click, target: button "Login"}
steps:
  - {tool: read_table, args: {target: table "Identifier", next: auto}, as: projects}
  - for_each: project in projects
    steps:
      - {tool: browser_navigate, args: {url: '/projects/{{project.Identifier}}/issues?set_filter=1&c[]=subject&c[]=due_date'}}
      - {tool: read_table, args: {target: table "Subject", next: auto}, as: issues}
      - for_each: filter(project.issues, date(#["Due date"]) < today)
        steps:
          - {tool: browser_navigate, args: {url: '/issues/{{item["#"]}}/edit'}}
          - {tool: browser_select_option, target: combobox "Assignee", args: {values: [Maria Lopez]}}
          - {tool: browser_click, target: button "Submit"}
          - check: {text: Successful update}
`

func TestAppsEveryOverdueIssueOfRedmineIsReassignedWhileSessionsExpire(t *testing.T) {
	r := newTrial(t, "", nil)
	redmine := redminetest.Start(t)
	maria := redmine.Create("/users", "user", Object{"login": "maria", "firstname": "Maria", "lastname": "Lopez", "mail": "maria@example.org", "password": redminetest.Password})
	// The first project has two pages of issues, with the oldest ones on the second.
	overdue := map[int]bool{1: true, 12: true, 13: true, 14: true}
	number := 0
	for _, project := range []struct {
		name   string
		issues int
	}{{"alpha", 12}, {"beta", 3}} {
		id := redmine.Create("/projects", "project", Object{"name": project.name, "identifier": project.name})
		const manager = 3
		redmine.Create(fmt.Sprintf("/projects/%d/memberships", id), "membership", Object{"user_id": maria, "role_ids": []int{manager}})
		for range project.issues {
			number++
			due := map[bool]string{true: "2020-01-02", false: "2099-01-02"}[overdue[number]]
			redmine.Create("/issues", "issue", Object{"project_id": id, "subject": fmt.Sprint("Fault ", number), "start_date": "2020-01-01", "due_date": due})
		}
	}
	site := newFront(t, redmine.URL)
	site.expire(
		expiry{"GET /projects/alpha/issues?c", redmine.EndSessions}, // the second page
		expiry{"POST /issues/12", nil},                              // a stale form, which gets a 422
		expiry{"GET /projects/beta/issues", redmine.EndSessions},
		expiry{"POST /issues/13", redmine.EndSessions}, // a form that is led to the sign-in
	)
	r.config.Planner.Model, r.config.Approval.Mode = nil, nodes.Auto
	r.config.Browser.Secrets = executor.Secrets{{Name: "PASSWORD", Value: redminetest.Password}}
	r.goal = agent.Goal{Recipe: parse(t, strings.ReplaceAll(reassigningOverdue, "SITE", site.URL))}

	r.pass()
	site.assertSignIns(t, 5)
	for _, issue := range redmine.Issues() {
		assert.Equal(t, overdue[issue.ID], issue.AssignedTo.Name == "Maria Lopez", issue.Subject)
	}
}

func TestAppsASavedRecipeSignsInToGiteaAndRedmineWheneverEitherAsks(t *testing.T) {
	r := newTrial(t, "", nil)
	gitea, redmine := giteatest.Start(t), redminetest.Start(t)
	gitea.Repository("shop", []string{"Fault 1"}, func(int) []string { return nil })
	gitea.API(http.MethodPatch, "/repos/"+giteatest.User+"/shop", Object{"private": true}, nil)
	redmine.Create("/projects", "project", Object{"name": "Shop", "identifier": "shop"})
	source, tracker := newFront(t, gitea.URL), newFront(t, redmine.URL)
	const issues = "/" + giteatest.User + "/shop/issues"

	r.config.Approval.Mode = nodes.Auto
	r.config.Browser.Secrets = executor.Secrets{
		{Name: "GITEA", Value: giteatest.Password},
		{Name: "REDMINE", Value: redminetest.Password, Host: strings.TrimPrefix(tracker.URL, "http://")},
	}
	r.goal = agent.Goal{Text: "Copy Fault 1 into Redmine, and comment Copied on it", URL: source.URL + issues}
	opening := func(address string) Object { return Call("browser_navigate", "url", address) }
	made := compiled(r, "commented",
		Plan(Act(Click(`link "Sign In"`), Type(`label "Username or Email Address"`, giteatest.User), Type(`label "Password"`, "{{GITEA}}"), Click(`button "Sign In"`))),
		Plan(Act(opening(tracker.URL+"/projects/shop/issues/new"), Type(`textbox "Login"`, redminetest.User), Type(`textbox "Password Lost password"`, "{{REDMINE}}"), Click(`button "Login"`))),
		Plan(Act(Type(`textbox "Subject"`, "Fault 1"), Click(`button "Create"`))),
		Plan(Act(opening(source.URL+issues+"/1"), Type(`textbox "Leave a comment"`, "Copied"), Click(`button "Comment"`))),
	)
	require.Len(t, made.SignIn, 2)

	gitea.API(http.MethodDelete, "/repos"+issues+"/comments/1", nil, nil)

	// Gitea shows a guest a 404 for a private repository.
	source.expire(expiry{before: "GET " + issues + "/1"}, expiry{before: "POST " + issues + "/1/comments"})
	tracker.expire(expiry{before: "POST /projects/shop/issues"})
	r.goal = agent.Goal{Recipe: made}
	r.pass()
	source.assertSignIns(t, 3)
	tracker.assertSignIns(t, 2)
	var comments []struct{ Body string }
	gitea.API(http.MethodGet, "/repos"+issues+"/1/comments", nil, &comments)
	assert.Len(t, comments, 1)
	assert.Len(t, redmine.Issues(), 2)
}
