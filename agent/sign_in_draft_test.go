package agent_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/executor"
	. "github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
	"github.com/graphrun/graphrun/planner/recipe"
)

var (
	signingInToPortal = Plan(Act(Type(`label "User"`, "ann"), Type(`label "Password"`, "{{PASSWORD}}"), Click(`button "Sign in"`)))
	closingFault1     = Plan(Act(Click(`link "Fault 1"`), Type(`label "Reason"`, "old"), Click(`button "Close"`)))
)

// compiled runs a model's plans on a portal, and returns the proven draft of that run.
func compiled(r *trial, quote string, plans ...Object) *recipe.Recipe {
	r.script(inTurn(quote, plans...))
	run := r.pass()
	r.config.Planner.Model = nil
	made, err := agent.Compile(r.t.Context(), r.config, run.RunID)
	require.NoError(r.t, err)
	text, _ := made.YAML()
	require.Equal(r.t, agent.Proven, made.Verdict, string(text))
	return parse(r.t, string(text))
}

func TestADraftHasItsSignInApartAndWorksSignedInOrNot(t *testing.T) {
	toTickets := Plan(Act(Click(`link "Tickets"`)))
	for name, c := range map[string]struct {
		guest, start string
		plans        []Object
		steps        int
	}{
		"sent to the sign-in":  {"redirect", "/tickets", []Object{signingInToPortal}, 3},
		"starting at it":       {"redirect", "/login", []Object{signingInToPortal, toTickets}, 3},
		"by a link on a 404":   {"404", "/tickets", []Object{Plan(Act(Click(`link "Sign in"`))), signingInToPortal, toTickets}, 3},
		"after a public page":  {"redirect", "/hello", []Object{Plan(Retrieve(Call("read_text", "target", `heading "Hello"`))), Plan(Act(Call("browser_navigate", "url", "/tickets"))), signingInToPortal}, 3},
		"with a second factor": {"redirect", "/tickets", []Object{signingInToPortal, Plan(Act(Type(`label "Verification code"`, "{{CODE}}"), Click(`button "Verify"`)))}, 5},
	} {
		t.Run(name, func(t *testing.T) {
			r, p := newPortalTrial(t, readingTickets, c.guest)
			p.asksForCode = c.steps > 3
			r.config.Browser.Secrets = append(r.config.Browser.Secrets, executor.Secret{Name: "CODE", Value: "424242"})
			r.goal = agent.Goal{Text: "Close Fault 1 as old", URL: p.URL + c.start}
			made := compiled(r, "Ticket 1", append(c.plans, closingFault1)...)
			require.Len(t, made.SignIn, 1)
			assert.Len(t, made.SignIn[0].Steps, c.steps)

			r.goal, r.config.StorageFile = agent.Goal{Recipe: made}, filepath.Join(t.TempDir(), "state.json")
			r.pass()
			r.pass()
			assert.Equal(t, 2, p.signIns(), "the second replay has a session")
			p.mu.Lock()
			p.endsAt = []string{"POST /t/1/close"}
			p.mu.Unlock()
			r.pass()
			assert.Equal(t, slices.Repeat([]string{"close 1 old"}, 4), p.Did())
		})
	}
}

func TestADraftHasASignInForEachSite(t *testing.T) {
	r, first := newPortalTrial(t, readingTickets, "redirect")
	second := newPortal(sitetest.New(t, nil), "redirect")
	r.config.Browser.Secrets = append(r.config.Browser.Secrets, executor.Secret{Name: "PASSWORD", Value: portalPassword, Host: hostOfSite(second.Site)})
	r.goal = agent.Goal{Text: "Close Fault 1 in both", URL: first.URL + "/tickets"}
	opening := func(p *portal) Object { return Plan(Act(Call("browser_navigate", "url", p.URL+"/tickets"))) }
	made := compiled(r, "Ticket 1", signingInToPortal, opening(second), signingInToPortal, closingFault1, opening(first), closingFault1)
	require.Len(t, made.SignIn, 2)

	r.goal = agent.Goal{Recipe: made}
	r.pass()
	assert.Equal(t, []string{"close 1 old", "close 1 old"}, first.Did())
	assert.Equal(t, first.Did(), second.Did())
}

func TestARecipeWhoseWholeJobIsToSignInKeepsItsSteps(t *testing.T) {
	r, p := newPortalTrial(t, readingTickets, "redirect")
	r.goal = agent.Goal{Text: "Sign in as ann", URL: p.URL + "/login"}
	made := compiled(r, "Home", signingInToPortal)
	assert.Empty(t, made.SignIn)
	assert.Len(t, made.Steps, 3)
}

func TestAModelsRewriteKeepsTheSignIn(t *testing.T) {
	r, p := newPortalTrial(t, readingTickets, "redirect")
	r.goal = agent.Goal{Text: "Close the lowest ticket as old", URL: p.URL + "/tickets"}
	r.script(inTurn("Ticket 1", signingInToPortal, closingFault1))
	run := r.pass()
	r.script(func(Prompt) any {
		return Object{"flaw": "It names today's ticket.", "recipe": `{version: 3, goal: Close, checks: [Ticket], steps: [{tool: read_table, args: {target: table, next: none}, as: tickets},
			{for_each: 'take(tickets, 1)', steps: [{tool: browser_click, target: 'link "{{item.Title}}"'},
			{tool: browser_type, target: label "Reason", args: {text: old}}, {tool: browser_click, target: button "Close"}]}]}`}
	})
	made, err := agent.Compile(t.Context(), r.config, run.RunID)
	require.NoError(t, err)
	require.Equal(t, agent.Proven, made.Verdict, made.Reason)
	assert.NotEmpty(t, made.Recipe.Steps[1].ForEach, "the model's version is taken")
	assert.Len(t, made.Recipe.SignIn, 1)
}

func TestARecipeThatIsSavedAgainKeepsItsSignInsFile(t *testing.T) {
	r, p := newPortalTrial(t, readingTickets, "redirect", "POST /t/1/close")
	file := fmt.Sprintf("{version: 3, goal: Sign in, url: %q, vars: {user: ann}, secrets: [PASSWORD], steps: %s, checks: [Home]}",
		p.URL+"/login", strings.Replace(portalSignIn, "ann", `"{{user}}"`, 1))
	job := fmt.Sprintf("{version: 3, goal: Close, url: %q, sign_in: [in.yaml], steps: [%s], checks: [It is closed]}", p.URL+"/tickets", notingAndClosing("/t/1"))
	var err error
	r.goal.Recipe, err = recipe.Reader{ReadFile: func(string) ([]byte, error) { return []byte(file), nil }}.Parse("job.yaml", []byte(job))
	require.NoError(t, err)
	r.goal.Recording = true

	made, err := agent.Compile(t.Context(), r.config, r.pass().RunID)
	require.NoError(t, err)
	require.Equal(t, agent.Proven, made.Verdict, made.Reason)
	assert.Equal(t, []recipe.SignIn{{Path: "in.yaml"}}, made.Recipe.SignIn)
	assert.Empty(t, made.Recipe.Vars)
	assert.Len(t, made.Recipe.Steps, 5, "the steps that were done twice are there once")
}

func TestAReplayThatSignedInAgainProvesItsRecipe(t *testing.T) {
	r, _ := newPortalTrial(t, closingAll, "redirect", "GET /tickets?page=2", "POST /t/2/close")
	r.goal.Recording = true
	proof, err := agent.Prove(t.Context(), r.config, r.pass().RunID, r.goal.Recipe)
	require.NoError(t, err)
	assert.Equal(t, agent.Proven, proof.Verdict, proof.Reason)
}
