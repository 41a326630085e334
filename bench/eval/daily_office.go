package main

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync"

	"github.com/graphrun/graphrun/internal/testkit/giteatest"
)

// An office has the sites of one job. Its Gitea and its Redmine are shared, but its repository and its projects are not.
type office struct {
	ctx     context.Context //nolint:containedctx // the office's servers end with it
	gitea   func() *giteatest.Gitea
	redmine func() (*redmine, error)
	// number tells its accounts and projects from those of other offices.
	number int
}

// officeOpener returns what opens offices. Gitea and Redmine start when they are first needed, and last until the context ends.
func officeOpener(ctx context.Context) func(number int) *office {
	gitea := sync.OnceValue(func() *giteatest.Gitea { return giteatest.Start(rig{ctx: ctx}) })
	redmine := sync.OnceValues(func() (*redmine, error) { return serveRedmine(ctx) })
	return func(number int) *office { return &office{ctx: ctx, gitea: gitea, redmine: redmine, number: number} }
}

// serve serves a handler on loopback for as long as the office lasts, and returns its address.
func (o *office) serve(handler http.Handler) string {
	server := httptest.NewServer(handler)
	context.AfterFunc(o.ctx, server.Close)
	return server.URL
}

// repository makes a private repository with no issues.
func (o *office) repository() *project {
	name := fmt.Sprint("portal-", o.number)
	o.gitea().API(http.MethodPost, "/user/repos", map[string]any{"name": name, "auto_init": true, "private": true}, nil)
	return &project{gitea: o.gitea(), path: "/" + giteatest.User + "/" + name}
}

// desk makes a project in Redmine, and a front door through which the job reaches it.
func (o *office) desk() (*desk, *door, error) {
	server, err := o.redmine()
	if err != nil {
		return nil, nil, err
	}
	d, err := newDesk(server, o.number)
	behind, _ := url.Parse(server.url)
	front := &door{site: httputil.NewSingleHostReverseProxy(behind)}
	front.site.Transport = &http.Transport{DisableKeepAlives: true} // WEBrick is slow to answer on a connection that is kept open
	front.url = o.serve(front)
	return d, front, err
}

// sister makes one more project with the same members.
func (d *desk) sister(name string) (*desk, error) {
	other, api := *d, &redmineClient{url: d.url}
	other.path += "-" + strings.ToLower(name)
	api.create("/projects", "project", apiObject{"name": name, "identifier": strings.TrimPrefix(other.path, "/projects/"), "is_public": false})
	for _, member := range append([]string{deskUser}, redmineColleagues...) {
		api.create(other.path+"/memberships", "membership", apiObject{"user_id": d.ids["user "+member], "role_ids": []string{d.ids["role Manager"]}})
	}
	return &other, api.err
}

// endSessions signs the desk's user out everywhere. Redmine does that whenever a password is set.
func (d *desk) endSessions() {
	(&redmineClient{url: d.url}).put("/users/"+d.ids["user "+deskUser], "user", apiObject{"password": password})
}

// A door passes requests on to a site, and can make something happen at a chosen moment.
// A moment is the arrival of a request for a page or a change, or the site's answer to it.
type door struct {
	url  string
	site *httputil.ReverseProxy
	// sparesRedirects puts a mishap off while a form's answer leads on to the next page. If a session ends just then,
	// nobody can tell whether the form was taken, and the run rightly fails.
	sparesRedirects bool

	mutex     sync.Mutex
	countdown int
	mishap    func()
	// isRedirecting is true from the answer to a form until that of the page which it leads to.
	isRedirecting bool
}

// after makes a mishap happen at the nth moment from now. With 0, nothing will happen.
func (d *door) after(moments int, mishap func()) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.countdown, d.mishap = moments, mishap
}

// hasStruck reports whether the mishap has happened.
func (d *door) hasStruck() bool {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	return d.countdown <= 0
}

// tick counts a moment. The answer is nil when a request arrives.
func (d *door) tick(r *http.Request, answer *httptest.ResponseRecorder) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if answer != nil {
		d.isRedirecting = r.Method != http.MethodGet && answer.Code/100 == 3
	}
	if d.countdown == 1 && d.isRedirecting && d.sparesRedirects {
		return
	}
	if d.countdown--; d.countdown == 0 {
		d.mishap()
	}
}

func (d *door) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// Signing in is not the job, and a picture or a script is no step of it.
	isWork := r.URL.Path != "/login" && (r.Method != http.MethodGet || r.Header.Get("Sec-Fetch-Dest") == "document")
	if !isWork {
		d.site.ServeHTTP(w, r)
		return
	}
	d.tick(r, nil)
	answer := httptest.NewRecorder()
	d.site.ServeHTTP(answer, r)
	d.tick(r, answer)
	for name, values := range answer.Header() {
		w.Header()[name] = values
	}
	w.WriteHeader(answer.Code)
	_, _ = answer.Body.WriteTo(w)
}

// A mailbox receives notices as a chat's webhook would.
type mailbox struct {
	mutex   sync.Mutex
	notices []string
}

func (m *mailbox) ServeHTTP(_ http.ResponseWriter, r *http.Request) {
	notice, _ := httputil.DumpRequest(r, true)
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.notices = append(m.notices, string(notice))
}

// empty returns the notices that have come since it was last called.
func (m *mailbox) empty() (notices []string) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	notices, m.notices = m.notices, nil
	return notices
}
