//go:build server

package main

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/cmd/graphrun/internal/runs"
	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/internal/testkit/shoptest"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
	"github.com/graphrun/graphrun/planner"
)

func TestInTheServerAParkedApprovalThatIsSteeredIsAskedAgain(t *testing.T) {
	u, shop := newUser(t), shoptest.New(t)
	u.model(shoptest.Buyer("tea"))
	s := u.serve("--hold", "1ms")
	run := s.submit(object{"goal": "Order tea", "url": shop.URL})
	s.parks(run)
	first := s.ends(run, planner.NeedsHumanReview)

	s.call(200, "POST "+run+"/steer", object{"text": "be quick"})
	again := s.ends(run, planner.NeedsHumanReview)
	assert.Equal(t, []string{"be quick"}, again.Steering)
	assert.Equal(t, first.Question.Key, again.Question.Key)
	assert.Empty(t, shop.Did())

	s.call(200, "POST "+run+"/answer", object{"approve": true})
	s.ends(run, planner.Passed)
	assert.Equal(t, []string{"tea"}, shop.Did())
}

const pressing = "version: 2\ngoal: Press it\nsteps: [{tool: browser_click, target: 'button \"{{button}}\"'}]\nvars: {button: Pay now}\nchecks: [All done]\n"

// pressSite has a button that fills the top of the page, and sends a request by script. Below it is nothing.
// The site records that request as "sent", and answers it once onSent has returned.
type pressSite struct {
	*sitetest.Site
	onSent atomic.Pointer[func(*http.Request)]
	inputs atomic.Int32 // how often the mouse has moved or clicked below the button
}

func newPressSite(t *testing.T, button, method string) *pressSite {
	site := &pressSite{Site: sitetest.New(t, map[string]string{"/": `
		<button style="position: fixed; inset: 0 0 auto; height: 100px"
			onclick="fetch('/things/7', {method: '` + method + `'}).then(() => said.textContent = 'All done', () => {})">` + button + `</button>
		<p id=said style="margin-top: 120px"></p>
		<script>onmousemove = onmouseup = e => { if (e.clientY > 100) new Image().src = '/input?' + Math.random() }</script>`})}
	site.HandleFunc("/input", func(http.ResponseWriter, *http.Request) { site.inputs.Add(1) })
	site.HandleFunc("/things/7", func(_ http.ResponseWriter, r *http.Request) {
		site.Record("sent")
		if wait := site.onSent.Load(); wait != nil {
			(*wait)(r)
		}
	})
	return site
}

func TestInTheServerAnAnswerCountsThoughTheServerEndedWhileItsRequestWasHeld(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGTERM} {
		t.Run(signal.String(), func(t *testing.T) {
			u, site := newUser(t), newPressSite(t, "Next", "DELETE")
			s := u.serve()
			s.call(201, "PUT /v1/recipes/press", pressing)
			run := s.submit(object{"recipe": "press", "url": site.URL, "vars": object{"button": "Next"}})
			require.Contains(t, s.ends(run, planner.NeedsHumanReview).Question.Request, "DELETE")
			require.NoError(t, s.Process.Signal(signal))
			s.wait()

			s = u.serve()
			assert.Empty(t, site.Did())
			s.call(200, "POST "+run+"/answer", object{"approve": true})
			s.ends(run, planner.Passed)
			assert.Equal(t, []string{"sent"}, site.Did())
		})
	}
}

func TestInTheServerAHeldRequestThatWasLetGoBeforeAKillIsNotSentAgain(t *testing.T) {
	u, site := newUser(t), newPressSite(t, "Next", "DELETE")
	site.onSent.Store(new(func(r *http.Request) { <-r.Context().Done() }))
	s := u.serve()
	s.call(201, "PUT /v1/recipes/press", pressing)
	run := s.submit(object{"recipe": "press", "url": site.URL, "vars": object{"button": "Next"}})
	s.ends(run, planner.NeedsHumanReview)
	s.call(200, "POST "+run+"/answer", object{"approve": true})
	until(t, func() bool { return len(site.Did()) == 1 })
	s.kill()

	assert.EqualValues(t, "repeat", u.serve().ends(run, planner.NeedsHumanReview).Question.Kind)
	assert.Len(t, site.Did(), 1)
}

func TestInTheServerWaitingRunsThatAreAnsweredAtOnceQueue(t *testing.T) {
	const waiting = 8
	u, site := newUser(t), newPressSite(t, "Pay now", "POST")
	var atOnce atomic.Int32
	site.onSent.Store(new(func(*http.Request) {
		assert.LessOrEqual(t, atOnce.Add(1), int32(2))
		time.Sleep(time.Second) // in which a third run would send its own
		atOnce.Add(-1)
	}))
	s := u.serve("--workers", "2")
	s.call(201, "PUT /v1/recipes/press", pressing)
	var all []string
	for range waiting {
		all = append(all, s.submit(object{"recipe": "press", "url": site.URL}))
		s.ends(all[len(all)-1], planner.NeedsHumanReview)
	}
	for _, run := range all {
		s.call(200, "POST "+run+"/answer", object{"approve": true})
		assert.LessOrEqual(t, len(s.list("?status=running")), 2)
	}
	for _, run := range all {
		s.ends(run, planner.Passed)
	}
	assert.Len(t, site.Did(), waiting)
}

func TestInTheServerARunThatIsCancelledDuringAClickListsThatClick(t *testing.T) {
	for answer, ending := range map[string]executor.Ending{"comes late": executor.Accepted, "never comes": executor.Unknown} {
		t.Run("the answer "+answer, func(t *testing.T) {
			u, site := newUser(t), newPressSite(t, "Pay now", "POST")
			release := make(chan struct{})
			site.onSent.Store(new(func(r *http.Request) {
				select {
				case <-release:
				case <-r.Context().Done():
				}
			}))
			s := u.serve("--approval", "auto")
			s.call(201, "PUT /v1/recipes/press", strings.Replace(pressing, "}]", `}, {tool: browser_click, target: button "Pay now"}]`, 1))
			run := s.submit(object{"recipe": "press", "url": site.URL})
			until(t, func() bool { return len(site.Did()) == 1 })
			if ending == executor.Accepted {
				time.AfterFunc(time.Second, func() { close(release) })
			}
			s.call(200, "POST "+run+"/cancel", nil)

			result := s.ends(run, runs.Cancelled.Public())
			assert.Equal(t, []string{"sent"}, site.Did())
			require.NotEmpty(t, result.History)
			assert.Len(t, result.History[0].Calls, 1)
			require.Len(t, result.Changes, 1)
			assert.Equal(t, ending, result.Changes[0].Ending)
		})
	}
}

// takeOver works in a run's browser through the live view, once that shows a page with this in its address. It hands back when the work is done.
func (s *served) takeOver(run, address string, isDone func() bool, inputs ...executor.Input) {
	s.t.Helper()
	s.call(200, "POST "+run+"/take-over", nil)
	s.becomes(run, runs.Paused.Public())
	ctx, cancel := context.WithTimeout(s.t.Context(), 2*time.Minute)
	defer cancel()
	socket, _, err := websocket.Dial(ctx, s.url+run+"/live", &websocket.DialOptions{HTTPHeader: http.Header{"Authorization": {"Bearer " + s.token}}}) //nolint:bodyclose // the socket has it
	require.NoError(s.t, err)
	defer socket.CloseNow() //nolint:errcheck // the test is done with it
	socket.SetReadLimit(-1)
	for shown := (struct{ Frame executor.Frame }{}); !strings.Contains(shown.Frame.URL, address); {
		require.NoError(s.t, wsjson.Read(ctx, socket, &shown))
	}
	for _, input := range inputs {
		require.NoError(s.t, wsjson.Write(ctx, socket, input))
	}
	until(s.t, isDone)
	s.call(200, "POST "+run+"/resume", nil)
}

func clickAt(y float64) []executor.Input {
	return []executor.Input{{Kind: "down", X: 20, Y: y}, {Kind: "up", X: 20, Y: y}}
}

func TestInTheServerARecipesQuestionIsWithdrawnWhenAPersonPaysByHand(t *testing.T) {
	for name, c := range map[string]struct{ button, method string }{"a risky button": {"Pay now", "POST"}, "a held request": {"Next", "DELETE"}} {
		t.Run(name, func(t *testing.T) {
			u, site := newUser(t), newPressSite(t, c.button, c.method)
			s := u.serve()
			s.call(201, "PUT /v1/recipes/press", pressing)
			run := s.submit(object{"recipe": "press", "url": site.URL, "vars": object{"button": c.button}})
			s.ends(run, planner.NeedsHumanReview)

			// A click that sends nothing settles nothing, so the run asks again.
			s.takeOver(run, site.URL, func() bool { return site.inputs.Load() >= 2 }, clickAt(300)...)
			s.ends(run, planner.NeedsHumanReview)
			assert.Empty(t, site.Did())

			s.takeOver(run, site.URL, func() bool { return len(site.Did()) == 1 }, clickAt(20)...)
			s.call(409, "POST "+run+"/answer", object{"approve": true})
			s.ends(run, planner.Passed)
			assert.Equal(t, []string{"sent"}, site.Did())
		})
	}
}

func TestInTheServerARecipeDoesNotPassWhenAPersonSendsSomethingElseByHand(t *testing.T) {
	u, site := newUser(t), sitetest.New(t, map[string]string{"/": `<button onclick="did('asked for help')" style="position: fixed; inset: 0 0 auto; height: 100px">Help</button>
		<p style="margin-top: 120px">All done <button onclick="did('paid')">Pay now</button>`})
	s := u.serve()
	s.call(201, "PUT /v1/recipes/press", pressing)
	run := s.submit(object{"recipe": "press", "url": site.URL})
	s.ends(run, planner.NeedsHumanReview)
	s.takeOver(run, site.URL, func() bool { return len(site.Did()) == 1 }, clickAt(20)...)
	s.ends(run, planner.Failed)
	assert.Equal(t, []string{"asked for help"}, site.Did())
}

func TestInTheServerMovingTheMouseInTheLiveViewDropsNeitherALoopNorItsQuestion(t *testing.T) {
	u, site := newUser(t), sitetest.New(t, map[string]string{"/": `<table><tr><th>Name<th>Action` +
		sitetest.Repeat(3, func(i int) string {
			name := []string{"Ann", "Bob", "Cy"}[i-1]
			return `<tr><td>` + name + `<td><button onclick="did('` + name + `'); this.replaceWith('Deleted ` + name + `')">Delete</button>`
		}) + `</table><script>onmousemove = e => { if (e.clientY > 300) new Image().src = '/moved' }</script>`})
	var hasMoved atomic.Bool
	site.HandleFunc("/moved", func(http.ResponseWriter, *http.Request) { hasMoved.Store(true) })
	model := u.model(func(p modeltest.Prompt) any {
		if p.N > 0 {
			return modeltest.Pass("All are deleted.", "Deleted Cy")
		}
		read := modeltest.Retrieve(modeltest.Call("read_table", "target", "table"))
		read["as"] = "people"
		remove := modeltest.Act(modeltest.Click(`button "Delete" in "{{item.Name}}"`))
		remove["for_each"] = "people"
		return modeltest.Plan(read, remove)
	})
	s := u.serve()
	run := s.submit(object{"goal": "Delete everyone", "url": site.URL})
	asked := s.ends(run, planner.NeedsHumanReview).Question

	s.takeOver(run, site.URL, hasMoved.Load, executor.Input{Kind: "move", X: 20, Y: 400}, executor.Input{Kind: "wheel", X: 20, Y: 400, DY: 10})
	s.call(200, "POST "+run+"/answer", object{"approve": true, "key": asked.Key})
	s.ends(run, planner.Passed)
	assert.Equal(t, []string{"Ann", "Bob", "Cy"}, site.Did())
	assert.Len(t, model.Prompts("plan"), 2)
}

// memberSite sends a stranger from any page to /login, and from there to its front page, whatever page was wanted.
func memberSite(t *testing.T) *sitetest.Site {
	site := sitetest.New(t, map[string]string{"/": `<h1>Front page</h1><a href=/desk>Desk</a>`})
	site.HandleFunc("GET /desk", func(w http.ResponseWriter, r *http.Request) {
		if _, err := r.Cookie("session"); err != nil {
			http.Redirect(w, r, "/login", http.StatusFound)
			return
		}
		sitetest.Write(w, `<h1>Desk</h1><button onclick="did('greeted'); this.after('All done')">Greet</button>`)
	})
	site.HandleFunc("GET /login", func(w http.ResponseWriter, _ *http.Request) {
		sitetest.Write(w, `<form method=post><button style="position: fixed; inset: 0 0 auto; height: 100px">Sign in</button>
			<input type=password aria-label=Password style="margin-top: 120px"></form>`)
	})
	site.HandleFunc("POST /login", func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "session", Value: "signed-in"})
		http.Redirect(w, r, "/welcome", http.StatusSeeOther)
	})
	site.HandleFunc("GET /welcome", func(w http.ResponseWriter, _ *http.Request) {
		site.Record("signed in")
		sitetest.Write(w, "<h1>Welcome</h1>")
	})
	return site
}

func TestInTheServerARunGoesOnAtThePageThatWasWantedOnceAPersonHasSignedIn(t *testing.T) {
	for name, c := range map[string]struct {
		request object
		path    string
	}{
		"a recipe that stopped at its start":  {object{"recipe": "press", "vars": object{"button": "Greet"}}, "/desk"},
		"a recipe that stopped behind a link": {object{"recipe": "follow", "vars": object{"button": "Greet"}}, "/"},
		"a goal that parked to ask a person":  {object{"goal": "Greet"}, "/desk"},
	} {
		t.Run(name, func(t *testing.T) {
			u, site := newUser(t), memberSite(t)
			if c.request["goal"] != nil {
				u.model(func(p modeltest.Prompt) any {
					if !strings.Contains(p.Page(), `button "Greet"`) {
						return modeltest.Plan(modeltest.Act(modeltest.Call("ask_user", "question", "Please sign in.")))
					}
					return modeltest.Pass("Greeted.", "All done", modeltest.Act(modeltest.Click(p.Ref(`button "Greet"`))))
				})
			}
			s := u.serve("--hold", "5s")
			s.call(201, "PUT /v1/recipes/press", pressing)
			s.call(201, "PUT /v1/recipes/follow", strings.Replace(pressing, "[{", `[{tool: browser_click, target: link "Desk"}, {`, 1))
			c.request["url"] = site.URL + c.path
			run := s.submit(c.request)
			s.await("run " + strings.TrimPrefix(run, "/v1/runs/") + ": " + string(planner.NeedsHumanReview))

			s.takeOver(run, "/login", func() bool { return slices.Contains(site.Did(), "signed in") }, clickAt(20)...)
			s.ends(run, planner.Passed)
			assert.Equal(t, []string{"signed in", "greeted"}, site.Did())
		})
	}
}
