package agent_test

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
	"github.com/graphrun/graphrun/nodes"
)

const portalPassword = "correct-horse-9"

// A portal has four tickets on two pages, behind a sign-in. A ticket can be given a note, and be closed.
type portal struct {
	*sitetest.Site
	// guest is how it answers a guest: "redirect", "401", "404", "public" or "422".
	guest string
	// asksForCode adds a second factor, and forgets makes a sign-in lead to a greeting and give no session.
	asksForCode, forgets bool

	mu      sync.Mutex
	session int
	tries   int
	// endsAt has the requests, in their order, just before which the session ends.
	endsAt []string
}

func newPortal(site *sitetest.Site, guest string, endsAt ...string) *portal {
	p := &portal{Site: site, guest: guest, endsAt: endsAt, session: 1}
	p.Page("/login", `<h1>Portal</h1><form method=post><label>User <input name=user></label><label>Password <input type=password name=password></label><button>Sign in</button></form>`)
	p.Page("/step", `<form method=post><label>Verification code <input name=code></label><button>Verify</button></form>`)
	p.Page("/hello", `<h1>Hello</h1>`)
	p.HandleFunc("POST /login", p.checkPassword)
	p.HandleFunc("POST /step", p.admit)
	p.HandleFunc("GET /logout", func(w http.ResponseWriter, r *http.Request) {
		p.endSession()
		http.Redirect(w, r, "/login", http.StatusSeeOther)
	})
	p.private("GET /home", func(w http.ResponseWriter, _ *http.Request) {
		sitetest.Write(w, `<h1>Home</h1><a href=/tickets>Tickets</a> <a href=/logout>Sign out</a>`)
	})
	p.private("GET /tickets", func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("page") == "2" {
			sitetest.Write(w, ticketTable(3, 4))
		} else {
			sitetest.Write(w, ticketTable(1, 2)+`<a href="/tickets?page=2">Next</a>`)
		}
	})
	p.private("GET /t/{id}", func(w http.ResponseWriter, r *http.Request) {
		news := map[string]string{"close": "<p>It is closed</p>"}[r.FormValue("did")]
		sitetest.Write(w, news+strings.ReplaceAll(`<h1>Ticket ID</h1><form method=post action=/t/ID/note><label>Note <input name=text></label><button>Add note</button></form>
			<form method=post action=/t/ID/close><label>Reason <input name=text></label><button>Close</button></form>`, "ID", r.PathValue("id")))
	})
	p.private("POST /t/{id}/{what}", func(w http.ResponseWriter, r *http.Request) {
		p.Record(fmt.Sprint(r.PathValue("what"), " ", r.PathValue("id"), " ", r.FormValue("text")))
		http.Redirect(w, r, "/t/"+r.PathValue("id")+"?did="+r.PathValue("what"), http.StatusSeeOther)
	})
	return p
}

func ticketTable(numbers ...int) string {
	table := `<h1>Tickets</h1><table><tr><th>Number<th>Title`
	for _, n := range numbers {
		table += fmt.Sprintf(`<tr><td>%d<td><a href=/t/%d>Fault %d</a>`, n, n, n)
	}
	return table + `</table>`
}

func (p *portal) cookie() string { return "session" + p.URL[strings.LastIndex(p.URL, ":")+1:] }

func (p *portal) endSession() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.session++
}

func (p *portal) signIns() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.tries
}

func (p *portal) checkPassword(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	p.tries++
	p.mu.Unlock()
	switch {
	case r.FormValue("password") != portalPassword:
		http.Redirect(w, r, "/login?wrong", http.StatusSeeOther)
	case p.forgets:
		http.Redirect(w, r, "/hello", http.StatusSeeOther)
	case p.asksForCode:
		http.Redirect(w, r, "/step?"+r.URL.RawQuery, http.StatusSeeOther)
	default:
		p.admit(w, r)
	}
}

func (p *portal) admit(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	http.SetCookie(w, &http.Cookie{Name: p.cookie(), Value: strconv.Itoa(p.session), Path: "/"})
	next := r.URL.Query().Get("next")
	if next == "" {
		next = "/home"
	}
	http.Redirect(w, r, next, http.StatusSeeOther)
}

func (p *portal) private(pattern string, serve http.HandlerFunc) {
	const link = `<nav><a href=/login>Sign in</a></nav>`
	p.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		p.mu.Lock()
		if len(p.endsAt) > 0 && p.endsAt[0] == r.Method+" "+r.URL.RequestURI() {
			p.endsAt, p.session = p.endsAt[1:], p.session+1
		}
		cookie, err := r.Cookie(p.cookie())
		isKnown := err == nil && cookie.Value == strconv.Itoa(p.session)
		p.mu.Unlock()
		refuse := func(status int, html string) {
			w.Header().Set("Content-Type", "text/html")
			w.WriteHeader(status)
			sitetest.Write(w, html)
		}
		switch {
		case isKnown:
			serve(w, r)
		case p.guest == "401":
			refuse(http.StatusUnauthorized, "<h1>Who are you?</h1>")
		case p.guest == "422" && r.Method == http.MethodPost:
			refuse(http.StatusUnprocessableEntity, "<h1>Invalid form authenticity token</h1>")
		case p.guest == "public" && r.URL.Path == "/tickets":
			sitetest.Write(w, link+ticketTable(9))
		case p.guest == "404" || p.guest == "public":
			refuse(http.StatusNotFound, link+"<h1>Not found</h1>")
		case r.Method == http.MethodPost:
			http.Redirect(w, r, "/login", http.StatusSeeOther)
		default:
			http.Redirect(w, r, "/login?next="+url.QueryEscape(r.URL.RequestURI()), http.StatusSeeOther)
		}
	})
}

const portalSignIn = `[{tool: browser_type, target: label "User", args: {text: ann}}, {tool: browser_type, target: label "Password", args: {text: "{{PASSWORD}}"}}, {tool: browser_click, target: button "Sign in"}]`

func (p *portal) signIn() string {
	return fmt.Sprintf("{url: %q, steps: %s}", p.URL+"/login", portalSignIn)
}

// notingAndClosing gives a ticket a note, and closes it.
func notingAndClosing(address string) string {
	return `{tool: browser_navigate, args: {url: "` + address + `"}},
		{tool: browser_type, target: label "Note", args: {text: seen}}, {tool: browser_click, target: button "Add note"},
		{tool: browser_type, target: label "Reason", args: {text: old}}, {tool: browser_click, target: button "Close", risky: true}`
}

const readingTickets = `{tool: read_table, args: {target: table, next: auto}, as: tickets}`

var closingAll = readingTickets + `, {for_each: tickets, steps: [` + notingAndClosing("/t/{{item.Number}}") + `]}`

func notedAndClosed(numbers ...int) (did []string) {
	for _, n := range numbers {
		did = append(did, fmt.Sprintf("note %d seen", n), fmt.Sprintf("close %d old", n))
	}
	return did
}

// newPortalTrial has no model. Its recipe signs in by sign_in.
func newPortalTrial(t *testing.T, steps, guest string, endsAt ...string) (*trial, *portal) {
	r := newTrial(t, "", nil)
	p := newPortal(r.site, guest, endsAt...)
	r.config.Planner.Model, r.config.Approval.Mode = nil, nodes.Auto
	r.config.Browser.Secrets = executor.Secrets{{Name: "PASSWORD", Value: portalPassword}}
	r.goal = agent.Goal{Recipe: parse(t, fmt.Sprintf("{version: 3, goal: Close them, url: %q, secrets: [PASSWORD], sign_in: [%s], steps: [%s]}", p.URL+"/tickets", p.signIn(), steps))}
	return r, p
}

// giveSavedSession takes the sign_in from a trial, and gives it a state file with one of the portal's sessions.
func (p *portal) giveSavedSession(r *trial, session int) {
	r.goal.Recipe.SignIn, r.goal.Recipe.Secrets, r.config.Browser.Secrets = nil, nil, nil
	r.config.StorageFile = cmp.Or(r.config.StorageFile, filepath.Join(r.t.TempDir(), "state.json"))
	state := fmt.Sprintf(`{"cookies":[{"name":%q,"value":"%d","domain":"127.0.0.1","path":"/","expires":-1}],"origins":[]}`, p.cookie(), session)
	require.NoError(r.t, os.WriteFile(r.config.StorageFile, []byte(state), 0o600))
}
