package agent_test

import (
	"context"
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/graphrun/graphrun/agent"
	. "github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
	"github.com/graphrun/graphrun/nodes"
)

func TestATokenUnderASitesOwnNameIsHandedOnNowhereAndARecordsIDStays(t *testing.T) {
	r := newTrial(t, "", func(p Prompt) any {
		if p.N == 0 {
			return Plan(Act(Call("browser_navigate", "url", "/orders?s="+p.Match(`Session (\w+)`))))
		}
		list := Retrieve(Call("read_list", "target", p.Ref(`link "Order one"`), "fields", []Object{{"name": "title", "example": "Order one"}}))
		open, check := Act(Call("browser_navigate", "url", "{{item.url}}")), Check("Details")
		list["as"], open["for_each"], check["for_each"] = "orders", "orders", "orders"
		return Pass("Opened {{len(orders)}}.", "Details", list, open, check)
	})
	var sessions atomic.Int32
	session := func() string { return fmt.Sprint("9f8e7d6c5b4a", sessions.Load()) }
	form := func() string { return fmt.Sprint("9f8e7d0a1b2c", sessions.Load()) }
	r.site.HandleFunc("GET /start", func(w http.ResponseWriter, _ *http.Request) {
		sessions.Add(1)
		http.SetCookie(w, &http.Cookie{Name: "shop", Value: session(), HttpOnly: true})
		sitetest.Write(w, fmt.Sprintf(`<p>Session %s</p><a href="/help?s=%[1]s">Help</a>`, session()))
	})
	r.site.HandleFunc("GET /orders", func(w http.ResponseWriter, req *http.Request) {
		assert.Equal(t, session(), req.FormValue("s"))
		sitetest.Write(w, fmt.Sprintf(`<input type=hidden name=authenticity_token value=%s><ul><li><a href="/order?doc=64b7f0c2a1e3&s=%s&k=%[1]s">Order one</a>
			<li><a href="/order?doc=64b7f0c2a1e4&s=%[2]s&k=%[1]s">Order two</a></ul>`, form(), session()))
	})
	r.site.HandleFunc("GET /order", func(w http.ResponseWriter, req *http.Request) {
		assert.Equal(t, []string{session(), form()}, []string{req.FormValue("s"), req.FormValue("k")})
		http.SetCookie(w, &http.Cookie{Name: "viewed", Value: req.FormValue("doc")})
		r.site.Record(req.FormValue("doc"))
		sitetest.Write(w, "Details of order "+req.FormValue("doc"))
	})
	r.goal.URL = r.site.URL + "/start"
	var told string
	r.config.OnProgress = func(p nodes.Progress) { told += p.Text + p.Outcome }
	result := r.pass()
	all, made := r.handedOn(result)
	assert.NotContains(t, all+told, "9f8e7d")
	assert.Contains(t, string(result.Extracted[0].Data), `/order?doc=64b7f0c2a1e3"`)
	assert.Contains(t, string(result.Extracted[0].Data), `/order?doc=64b7f0c2a1e4"`)

	r.config.Planner.Model, r.goal = nil, agent.Goal{Recipe: made}
	r.pass()
	assert.Len(t, r.site.Did(), 4)
}

func TestAQuestionShowsNoTokenThatACookieHolds(t *testing.T) {
	r := newTrial(t, "", func(Prompt) any { return Pass("Done.", "Gone", Act(Click("button"))) })
	r.site.HandleFunc("GET /start", func(w http.ResponseWriter, req *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "s", Value: "9f8e7d6c5b4a"})
		http.Redirect(w, req, "/list?s=9f8e7d6c5b4a&page=2", http.StatusFound)
	})
	r.site.HandleFunc("GET /list", func(w http.ResponseWriter, _ *http.Request) {
		sitetest.Write(w, `<form onsubmit="this.after('Gone'); return false"><input type=hidden name=s value=9f8e7d6c5b4a><button>Delete</button></form>`)
	})
	var asked nodes.Question
	r.config.Approval.Ask = func(_ context.Context, q nodes.Question) (nodes.Reply, error) {
		asked = q
		return nodes.Reply{Yes: true}, nil
	}
	r.goal.URL = r.site.URL + "/start"
	r.pass()
	assert.Equal(t, r.site.URL+"/list?page=2", asked.URL)
	assert.NotContains(t, fmt.Sprintf("%#v", asked), "9f8e7d")
}
