package agent_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/cause"
	. "github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

func keepOut(_ context.Context, call executor.Resolved) error {
	if strings.Contains(call.Opens, "/forbidden") || call.Tool == "search" || call.Hit.Name == "Delete" {
		return errors.New("off limits")
	}
	return nil
}

const forbiddingPage = `<h1>Home</h1><a href="/forbidden">Payroll</a> <a href="/menu">Menu</a> <button onclick="did('delete')">Delete</button>`

func TestThePolicyRefusesAModelsCallsBeforeApprovalAndTheModelIsTold(t *testing.T) {
	r := newTrial(t, forbiddingPage, func(p Prompt) any {
		if strings.HasSuffix(p.URL(), "/menu") {
			return Pass("Soup.", "Soup")
		}
		link := p.Ref(`link "Payroll"`)
		return Plan([]Object{
			Act(Click(link)), Act(Call("browser_navigate", "url", "/forbidden")), Act(Call("browser_tabs", "action", "new", "url", "/forbidden")),
			Read(link), Read(p.URL() + "forbidden"), Act(Call("search", "query", "pay")), Act(Click(p.Ref(`button "Delete"`))),
			Act(Click(p.Ref(`link "Menu"`))),
		}[p.N])
	})
	r.site.Page("/menu", "<h1>Soup</h1>")
	r.config.Policy = keepOut
	r.config.Approval.Ask = func(context.Context, nodes.Question) (nodes.Reply, error) {
		r.site.Record("asked")
		return nodes.Reply{Yes: true}, nil
	}
	result := r.pass()
	assert.Zero(t, r.site.Hits("/forbidden")+r.site.Hits("/search"))
	assert.Empty(t, r.site.Did())
	for _, entry := range result.History[:7] {
		assert.Equal(t, cause.Refused, entry.Cause.Kind, entry)
	}
	assert.Contains(t, r.model.Prompts("plan")[1].User, "the policy refused this: off limits")
}

func TestThePolicyHoldsInReplaysLoopsAndSignInsAndNoModelTakesOver(t *testing.T) {
	r := newTrial(t, forbiddingPage, func(Prompt) any { return GiveUp("failed", "I took over.") })
	r.site.HandleFunc("GET /menu", func(w http.ResponseWriter, _ *http.Request) { sitetest.Write(w, "<h1>Soup</h1>") })
	r.config.Policy, r.config.Approval.Mode, r.goal.Text, r.goal.URL = keepOut, nodes.Auto, "", ""
	for name, text := range map[string]string{
		"a step":            `url: %[1]s/, steps: [{tool: browser_click, target: button "Delete"}]`,
		"a loop":            `url: %[1]s/, steps: [{for_each: '["forbidden", "menu"]', steps: [{tool: browser_navigate, args: {url: '%[1]s/{{item}}'}}]}]`,
		"a sign-in":         `url: %[1]s/menu, sign_in: [{url: %[1]s/, steps: [{tool: browser_click, target: link "Payroll"}]}], steps: [{check: {text: Soup}}]`,
		"the start address": `url: %[1]s/forbidden, steps: [{check: {text: Soup}}]`,
	} {
		r.goal.Recipe = parsedRecipe(t, fmt.Sprintf("{version: 3, goal: Look, checks: [Soup], "+text+"}", r.site.URL))
		prompts := len(r.model.Prompts(""))
		result := r.run()
		assert.NotEqual(t, planner.Passed, result.Status, name)
		assert.Contains(t, fmt.Sprint(result.Reason, result.Items), "off limits", name)
		assert.Len(t, r.model.Prompts(""), prompts, name)
	}
	assert.Zero(t, r.site.Hits("/forbidden"))
	assert.Equal(t, 1, r.site.Hits("/menu"), "the loop's other item")
	assert.Empty(t, r.site.Did())
}

func TestThePolicyIsShownWhereWhateverIsPressedLeads(t *testing.T) {
	const page = `<a href="/forbidden?tab" target="_blank">Tab</a> <a href="/forbidden?button"><button>Inner</button></a>
		<a href="/forbidden?role"><span role="button" tabindex="0">Role</span></a> <a href="/forbidden?enter">Enter</a>
		<svg width="90" height="30"><a href="/forbidden?svg"><text y="20">Chart</text></a></svg>
		<a href="/forbidden?host"><span><template shadowrootmode="open"><button>Shadow</button></template></span></a>
		<span><template shadowrootmode="open"><a href="/forbidden?slot"><slot></slot></a></template><b role="button">Slotted</b></span>
		<div role="button" style="display: inline-block"><template shadowrootmode="open"><a href="/forbidden?within">Wrapped</a></template></div>
		<form action="/forbidden"><input aria-label="Words"><button>Find</button></form> <form action="/forbidden"><input aria-label="Alone"></form>
		<form method="post" action="/allowed"><button formaction="/forbidden">Send</button></form>
		<table><tr><th>Name</th></tr><tr><td>Ann</td></tr></table><a rel="next" href="/forbidden?page=2">Next</a>`
	tasks := []Object{
		Act(Click(`link "Tab"`)), Act(Click(`button "Inner"`)), Act(Click(`button "Role"`)), Act(Click(`link "Chart"`)),
		Act(Click(`button "Shadow"`)), Act(Click(`button "Slotted"`)), Act(Click(`button "Wrapped"`)),
		Act(Call("browser_press_key", "key", "Enter", "target", `link "Enter"`)), Act(Call("browser_press_key", "key", "Enter", "target", `button "Inner"`)),
		Act(Click(`button "Find"`)), Act(Click(`button "Send"`)), Act(Call("browser_press_key", "key", "Enter", "target", `textbox "Words"`)),
		Act(Call("browser_press_key", "key", "Enter", "target", `textbox "Alone"`)),
		Retrieve(Call("read_table", "target", "table", "next", "auto")),
	}
	r := newTrial(t, page, func(p Prompt) any {
		if p.N == len(tasks) {
			return GiveUp("failed", "All was refused.")
		}
		return Plan(tasks[p.N])
	})
	r.site.Page("/forbidden", page)
	r.config.Policy = keepOut
	result := r.run()
	assert.Zero(t, r.site.Hits("/forbidden"))
	for _, entry := range result.History {
		assert.Equal(t, cause.Refused, entry.Cause.Kind, "%v: %s", entry.Calls[0], entry.Error)
	}
}

func TestARecipeThatThePolicyRefusesIsNotProven(t *testing.T) {
	r := newTrial(t, forbiddingPage, func(Prompt) any { return Pass("It is open.", "Salaries", Act(Click(`link "Payroll"`))) })
	r.site.Page("/forbidden", "<h1>Salaries</h1>")
	result := r.pass()
	r.config.Policy = keepOut
	proof, err := agent.Prove(t.Context(), r.config, result.RunID, parsedRecipe(t, fmt.Sprintf(
		`{version: 3, goal: Open it, url: '%s/', steps: [{tool: browser_click, target: link "Payroll"}], checks: [Salaries]}`, r.site.URL)))
	require.NoError(t, err)
	assert.Equal(t, agent.Disproven, proof.Verdict)
	assert.Contains(t, proof.Reason, "off limits")
}
