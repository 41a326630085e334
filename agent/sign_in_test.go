package agent_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
	"github.com/graphrun/graphrun/planner/recipe"
)

func TestALoopGoesOnWhereItWasWheneverItsSessionEnds(t *testing.T) {
	for _, guest := range []string{"redirect", "401", "404", "public", "422"} {
		t.Run(guest, func(t *testing.T) {
			r, p := newPortalTrial(t, closingAll, guest, "GET /tickets?page=2", "GET /t/1", "POST /t/2/note", "POST /t/3/close")
			r.goal.Recording = true
			result := r.pass()
			assert.Equal(t, notedAndClosed(1, 2, 3, 4), p.Did())
			assert.Equal(t, 5, p.signIns())
			assert.Equal(t, []string{"passed", "passed", "passed", "passed"}, statuses(result))
			assert.False(t, slices.ContainsFunc(result.Changes, func(c executor.Change) bool { return strings.Contains(c.URL, "login") }), "a sign-in is not the run's work")
			assert.True(t, result.KeptToRecipe())
		})
	}
}

func TestStepsOutsideALoopGoOnWhereTheyWereWhenTheSessionEnds(t *testing.T) {
	r, p := newPortalTrial(t, readingTickets+","+notingAndClosing("/t/1"), "redirect", "POST /t/1/note", "POST /t/1/close")
	r.config.Approval = nodes.Approval{Ask: func(context.Context, nodes.Question) (nodes.Reply, error) {
		p.Record("asked")
		return nodes.Reply{Yes: true}, nil
	}}
	result := r.pass()
	assert.Equal(t, []string{"note 1 seen", "asked", "close 1 old"}, p.Did(), "the yes holds for the second try")
	assert.Equal(t, 4, strings.Count(string(result.Data), "Fault"), "the list that was read twice is there once")
}

func TestAnInnerLoopGoesOnWhereItWasWhenTheSessionEnds(t *testing.T) {
	inner := `{for_each: '["1", "3"]', steps: [{tool: browser_navigate, args: {url: /tickets}}, {tool: read_table, args: {target: table, next: none}, as: tickets},
		{for_each: item.tickets, steps: [` + notingAndClosing("/t/{{item.Number}}") + `]}]}`
	r, p := newPortalTrial(t, inner, "redirect", "POST /t/2/close", "GET /tickets", "POST /t/1/note")
	r.pass()
	assert.Equal(t, notedAndClosed(1, 2, 1, 2), p.Did())
	assert.Equal(t, 4, p.signIns())
}

func TestASaveThatMayHaveWorkedBeforeTheSessionEndedIsNotSentAgain(t *testing.T) {
	for _, guest := range []string{"redirect", "404"} {
		t.Run(guest, func(t *testing.T) {
			r, p := newPortalTrial(t, closingAll, guest, "GET /t/2?did=note")
			result := r.run()
			assert.Equal(t, slices.Concat(notedAndClosed(1), []string{"note 2 seen"}, notedAndClosed(3, 4)), p.Did())
			assert.Equal(t, []string{"passed", "failed", "passed", "passed"}, statuses(result))
			assert.Equal(t, cause.ChangeUnknown, result.Cause.Kind)
		})
	}
}

func TestWithNoSignInARunStopsWhereItsSessionEndsAndGoesOnAfterALogin(t *testing.T) {
	for _, c := range []struct{ guest, endsAt string }{
		{"redirect", "GET /tickets?page=2"}, {"redirect", "GET /t/2"}, {"422", "POST /t/2/close"},
	} {
		t.Run(c.guest+" "+c.endsAt, func(t *testing.T) {
			r, p := newPortalTrial(t, closingAll, c.guest, c.endsAt)
			p.giveSavedSession(r, 1)
			result := r.run()
			require.Equal(t, planner.NeedsHumanReview, result.Status, result.Reason)
			assert.Equal(t, cause.SignedOut, result.Cause.Kind)
			assert.True(t, result.SignedOut)
			assert.Zero(t, p.Hits("/t/3"), "no further item is tried")

			p.giveSavedSession(r, 2)
			result, err := agent.Resume(t.Context(), r.config, result.RunID, agent.Continuation{})
			require.NoError(t, err)
			require.Equal(t, planner.Passed, result.Status, result.Reason)
			assert.Equal(t, notedAndClosed(1, 2, 3, 4), p.Did())
		})
	}
}

func TestARunWhoseSessionEndedWhileItWasParkedSignsInAsItIsResumed(t *testing.T) {
	r, p := newPortalTrial(t, `{for_each: '["1", "2"]', steps: [`+notingAndClosing("/t/{{item}}")+`]}, {check: {text: Ticket}}`, "404")
	var progress strings.Builder
	r.config.OnProgress = func(p nodes.Progress) { fmt.Fprintln(&progress, p.Text, p.Outcome) }
	r.config.Approval = nodes.Approval{}
	r.config.Browser.Secrets, r.goal.Vars = nil, map[string]string{"PASSWORD": portalPassword}
	result := r.run()
	require.NotNil(t, result.Question, result.Reason)

	p.endSession()
	result, err := agent.Resume(t.Context(), r.config, result.RunID, agent.Continuation{Reply: &nodes.Reply{Yes: true}})
	require.NoError(t, err)
	require.Equal(t, planner.Passed, result.Status, result.Reason)
	assert.Equal(t, notedAndClosed(1, 2), p.Did())
	assert.Equal(t, 2, p.signIns())
	assert.NotContains(t, progress.String(), portalPassword, "a password that is given as a variable is hidden too")
}

func TestAnItemWithOnceWhoseChangeMetAnEndedSessionIsDoneAndRemembered(t *testing.T) {
	steps := `{for_each: '["1", "2"]', once: item, steps: [` + notingAndClosing("/t/{{item}}") + `, {check: {text: It is closed}}]}`
	r, p := newPortalTrial(t, steps, "redirect", "POST /t/1/note", "POST /t/2/close")
	r.goal.Job = "closing"
	r.pass()
	assert.Equal(t, []string{"skipped", "skipped"}, statuses(r.pass()))
	assert.Equal(t, notedAndClosed(1, 2), p.Did())
}

func TestAFailedSignInIsNotTriedAgain(t *testing.T) {
	r, p := newPortalTrial(t, closingAll, "redirect")
	r.config.Browser.Secrets[0].Value = "a-wrong-one"
	result := r.run()
	assert.Equal(t, planner.NeedsHumanReview, result.Status)
	assert.True(t, result.SignedOut)
	assert.Contains(t, result.Reason, "is not tried again")
	assert.Equal(t, 1, p.signIns())
}

func TestASiteThatAsksAgainAndAgainEndsTheRun(t *testing.T) {
	t.Run("at once", func(t *testing.T) {
		r, p := newPortalTrial(t, closingAll, "redirect")
		p.forgets = true
		assert.Contains(t, r.run().Reason, "asks for a sign-in again")
		assert.Equal(t, 1, p.signIns())
	})
	t.Run("at one step", func(t *testing.T) {
		r, p := newPortalTrial(t, closingAll, "redirect", slices.Repeat([]string{"POST /t/2/note"}, 20)...)
		assert.Equal(t, cause.SignedOut, r.run().Cause.Kind)
		assert.Equal(t, 3, p.signIns())
		assert.Equal(t, notedAndClosed(1), p.Did())
	})
}

func TestASavedSessionIsUsedUntilItEnds(t *testing.T) {
	r, p := newPortalTrial(t, readingTickets, "public")
	r.config.StorageFile = filepath.Join(t.TempDir(), "state.json")
	for day, wanted := range []int{1, 1, 2} {
		if day == 2 {
			p.endSession()
		}
		assert.Equal(t, 4, strings.Count(string(r.pass().Data), "Fault"))
		assert.Equal(t, wanted, p.signIns())
	}
}

func TestARecipeThatSignsOutOnPurposeIsNotSignedInAgain(t *testing.T) {
	r, p := newPortalTrial(t, `{tool: browser_navigate, args: {url: /home}}, {tool: browser_click, target: link "Sign out"}, {check: {text: Portal}}`, "redirect")
	r.pass()
	assert.Equal(t, 1, p.signIns())
}

func TestTwoSitesOnOneHostHaveASignInEach(t *testing.T) {
	r, first := newPortalTrial(t, readingTickets, "redirect", "GET /t/3")
	second := newPortal(sitetest.New(t, nil), "404", "POST /t/2/note")
	folder := t.TempDir()
	for name, text := range map[string]string{
		"second.yaml": fmt.Sprintf("{version: 3, goal: Sign in, url: %q, secrets: [PASSWORD], steps: %s, checks: [Home]}", second.URL+"/login", portalSignIn),
		"job.yaml": fmt.Sprintf("{version: 3, goal: Copy, url: %q, sign_in: [second.yaml, %s], steps: [%s, {for_each: tickets, steps: [{tool: browser_navigate, args: {url: %q}}, %s]}]}",
			first.URL+"/tickets", first.signIn(), readingTickets, first.URL+"/t/{{item.Number}}", notingAndClosing(second.URL+"/t/{{item.Number}}")),
	} {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
	}
	var err error
	r.goal.Recipe, err = recipe.Load(filepath.Join(folder, "job.yaml"))
	require.NoError(t, err)

	// The secret belongs to the start site, so the other one gets it only on a yes. That yes holds for the whole run.
	result := r.run()
	require.NotNil(t, result.Question, result.Reason)
	assert.Contains(t, result.Question.Element, hostOfSite(second.Site))
	assert.Zero(t, second.signIns())
	result, err = agent.Resume(t.Context(), r.config, result.RunID, agent.Continuation{Reply: &nodes.Reply{Yes: true}})
	require.NoError(t, err)
	require.Equal(t, planner.Passed, result.Status, result.Reason)
	assert.Equal(t, notedAndClosed(1, 2, 3, 4), second.Did())
	assert.Equal(t, []int{2, 2}, []int{first.signIns(), second.signIns()})
}

// openingAll has a loop open each ticket, and return its title.
const openingAll = readingTickets + `, {for_each: tickets, steps: [{tool: browser_navigate, args: {url: "/t/{{item.Number}}"}}, {tool: read_text, target: heading, as: shown}]}`

func TestWithNoSignInAGuestsViewIsNotTakenForTheUsers(t *testing.T) {
	for _, c := range []struct{ guest, endsAt string }{{"public", "GET /tickets?page=2"}, {"404", "GET /t/2"}} {
		t.Run(c.guest, func(t *testing.T) {
			r, p := newPortalTrial(t, openingAll, c.guest, c.endsAt)
			p.giveSavedSession(r, 1)
			result := r.run()
			assert.Equal(t, planner.NeedsHumanReview, result.Status, result.Reason)
			assert.Equal(t, cause.SignedOut, result.Cause.Kind)
			assert.Zero(t, p.Hits("/t/3"))
		})
	}
}

func TestAPageThatOffersEveryoneASignInEndsNoSession(t *testing.T) {
	const steps = `{for_each: '["1", "2"]', steps: [{tool: browser_navigate, args: {url: "/help?{{item}}"}}, {tool: browser_navigate, args: {url: "/t/{{item}}"}},
		{tool: browser_type, target: label "Note", args: {text: seen}}, {tool: browser_click, target: button "Add note"}]}, {check: {text: Ticket}}`
	for name, signIns := range map[string]int{"with a sign_in": 3, "with a saved session": 0} {
		t.Run(name, func(t *testing.T) {
			r, p := newPortalTrial(t, steps, "404")
			p.Page("/help", `<a href=/login>Sign in</a><h1>Help</h1>`)
			if signIns == 0 {
				p.giveSavedSession(r, 1)
			} else { // one at the start, one to test the link, and one for a session that does end
				p.endsAt = []string{"GET /t/2"}
			}
			r.pass()
			assert.Equal(t, []string{"note 1 seen", "note 2 seen"}, p.Did())
			assert.Equal(t, signIns, p.signIns())
		})
	}
}

// withApp adds a page that fetches the tickets and closes them by script. It shows nothing of a 401.
func (p *portal) withApp() {
	p.Page("/app", `<h1>App</h1><table><thead><tr><th>Number<th>Action<tbody></table><p role=status></p><script>
		fetch('/api/plan'); // it is refused to everyone
		fetch('/api/tickets').then(r => r.ok ? r.json() : [9]).then(all => {
			document.querySelector('tbody').innerHTML = all.map(n => '<tr><td>Fault ' + n + '<td><button onclick="shut(' + n + ')">Close</button>').join('');
		});
		const shut = n => fetch('/api/close/' + n, {method: 'POST'}).then(r => { if (r.ok) document.querySelector('p').textContent = 'Closed ' + n; });
	</script>`)
	p.HandleFunc("GET /api/plan", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) })
	p.private("GET /api/tickets", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("[1, 2, 3]")) })
	p.private("POST /api/close/{id}", func(_ http.ResponseWriter, r *http.Request) { p.Record("close " + r.PathValue("id")) })
}

func TestAnAppWhoseFetchGetsA401IsSignedInToAgain(t *testing.T) {
	const steps = `{tool: browser_navigate, args: {url: /app}}, {tool: read_table, args: {target: table}, as: rows},
		{for_each: rows, steps: [{tool: browser_click, target: 'button "Close" in "{{item.Number}}"'}, {check: {text: Closed}}]}`
	r, p := newPortalTrial(t, steps, "401", "GET /api/tickets", "POST /api/close/2")
	p.withApp()
	r.pass()
	assert.Equal(t, []string{"close 1", "close 2", "close 3"}, p.Did())
	assert.Equal(t, 3, p.signIns())
}
