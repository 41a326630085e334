package agent_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/testkit/browsertest"
	. "github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/internal/testkit/savetest"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

// dryRun tries a recipe's steps. Its model and its person must never be asked.
func (r *trial) dryRun(steps string) agent.Result {
	r.t.Helper()
	r.goal.DryRun, r.goal.Recipe = true, parse(r.t, "version: 3\ngoal: Do the job\nchecks: [Deleted]\nsteps:"+steps)
	r.config.Approval.Ask = func(_ context.Context, q nodes.Question) (nodes.Reply, error) {
		r.t.Errorf("a dry run has asked %+v", q)
		return nodes.Reply{}, nil
	}
	return r.run()
}

// wouldSend has a line for each held change, with its item and its values.
func wouldSend(result agent.Result) (lines []string) {
	for _, held := range result.DryRun.WouldSend {
		line := strings.TrimSpace(held.Item + " " + held.Change.Operation)
		for _, field := range held.Change.Values {
			line += fmt.Sprintf(" %s=%s", field.Name, field.Value)
		}
		lines = append(lines, line)
	}
	return lines
}

func statusesOf(items []nodes.Item) string {
	var statuses []string
	for _, item := range items {
		status := string(item.Status)
		if len(item.Items) > 0 {
			status += "(" + statusesOf(item.Items) + ")"
		}
		statuses = append(statuses, status)
	}
	return strings.Join(statuses, " ")
}

func TestOnGeneratedAppsADryRunSavesNothingAndShowsTheValue(t *testing.T) {
	browsertest.Need(t)
	t.Parallel()
	const value = "Buy stamps"
	for i := *firstApp; i < *firstApp+*generatedApps; i++ {
		seed := 2 * i // these apps would save
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			app := savetest.New(seed)
			r := newTrial(t, "", func(Prompt) any {
				return Pass("I have saved it.", app.Evidence(value), Act(Type(`label "Title"`, value), Click(`button "Save"`)))
			})
			r.goal.URL, r.goal.DryRun = app.Serve(r.site), true
			if i%2 == 0 {
				r.goal.Recipe = parse(t, fmt.Sprintf(saveRecipe, app.Evidence(value)))
			}
			result := r.run()

			assert.Empty(t, r.site.Did(), "%+v", app)
			assert.Zero(t, r.site.Hits("/analytics"), "%+v", app)
			require.Equal(t, planner.Passed, result.Status, "%+v: %s", app, result.Reason)
			require.Len(t, wouldSend(result), 1, "%+v", app)
			assert.Contains(t, wouldSend(result)[0], "title="+value, "%+v", app)
			assert.Contains(t, result.Answer, "the work has not been done")
			assert.NotContains(t, result.Answer, "saved")
		})
	}
}

// tickets removes a row as soon as its button is pressed, and has a token and a password beside what is typed.
const tickets = `<label>Reason <input id=reason></label><label>Password <input id=pass type=password></label>
<table><tr><th>Name<th>State<th><tr><td>Ann<td>stale<td><button id=1>Delete</button><tr><td>Bob<td>fresh<td><button id=2>Delete</button>
<tr><td>Cy<td>stale<td><button id=3>Delete</button><tr><td>Di<td>stale<td><button id=4>Delete</button></table><p role=status></p>
<script>$('table').onclick = async ({target}) => {
  target.closest('tr').remove();
  await fetch('/?token');
  const body = new URLSearchParams({csrf_token: 'x9Kq2LmZ81', reason: reason.value, pass: pass.value});
  $('p').textContent = await fetch('/t/' + target.id + '/delete', {method: 'POST', body}).then(() => 'Deleted ' + target.id, () => (alert('Offline'), 'Failed'));
}</script>`

const deleteStale = `
- {tool: read_table, args: {target: table}, as: tickets}
- for_each: tickets
  when: item.State == "stale"
  steps:
  - {tool: browser_type, target: label "Reason", args: {text: '{{item.Name}} is stale'}}
  - {tool: browser_click, target: 'button "Delete" in "{{item.Name}}"', did: {sends: ['POST /t/{id}/delete']}}
  - {description: See it deleted, check: {text: Deleted}}
`

func newTicketTrial(t *testing.T, script Script) *trial {
	r := newTrial(t, tickets, script)
	r.site.HandleFunc("POST /t/{id}/delete", func(_ http.ResponseWriter, request *http.Request) { r.site.Record(request.PathValue("id")) })
	return r
}

func TestADryRunTakesEachItemAsFarAsItsFirstChange(t *testing.T) {
	r := newTicketTrial(t, nil)
	r.config.Browser.Secrets = executor.Secrets{{Name: "PASS", Value: "hunter2-secret"}}
	result := r.dryRun("\n- {tool: browser_type, target: label \"Password\", args: {text: '{{PASS}}'}}" + deleteStale + "secrets: [PASS]\nanswer: All were deleted.\nnotify: 'true'")

	assert.Empty(t, r.site.Did())
	require.Equal(t, planner.Passed, result.Status, result.Reason)
	assert.Equal(t, "held skipped held held", statusesOf(result.Items))
	assert.Equal(t, []string{
		"Ann | stale | Delete POST /t/{id}/delete reason=Ann is stale pass={{PASS}}",
		"Cy | stale | Delete POST /t/{id}/delete reason=Cy is stale pass={{PASS}}",
		"Di | stale | Delete POST /t/{id}/delete reason=Di is stale pass={{PASS}}",
	}, wouldSend(result))
	assert.Equal(t, []string{"See it deleted (step 6)", `Check that the page shows "Deleted" (check 1)`}, result.DryRun.Untried)
	assert.Equal(t, "This was a dry run, so the work has not been done. It held 3 requests that a real run would send. It skipped 1 item.", result.Answer)
	assert.False(t, result.Notify)
	require.Len(t, result.Changes, 3)
	assert.Equal(t, executor.Held, result.Changes[0].Ending)
	whole, _ := json.Marshal(result)
	assert.NotContains(t, string(whole), "hunter2")
	assert.NotContains(t, string(whole), "x9Kq2LmZ81")

	_, err := agent.Compile(t.Context(), r.config, result.RunID)
	require.ErrorContains(t, err, "a dry run cannot be kept as a recipe")
}

func TestADryRunFailsARecipeThatNoLongerFitsAndAsksNoModel(t *testing.T) {
	for name, c := range map[string]struct{ old, new, reason string }{
		"a target is gone":  {`label "Reason"`, `label "Cause"`, "Cause"},
		"another operation": {"{id}/delete", "{id}/archive", "it would send POST /t/{id}/delete, which it did not when it was recorded"},
		"nothing is sent":   {`'button "Delete" in "{{item.Name}}"'`, `label "Reason"`, "POST /t/{id}/delete"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newTicketTrial(t, func(Prompt) any { return Pass("Done.", "Ann") })
			r.goal.Limit = 1
			result := r.dryRun(strings.Replace(deleteStale, c.old, c.new, 1))
			assert.Equal(t, planner.Failed, result.Status)
			assert.Contains(t, result.Reason, c.reason)
			assert.Empty(t, r.site.Did())
			assert.Empty(t, r.model.Prompts("plan"))
		})
	}
}

func TestNoChangeLeavesADryRunByAnyWay(t *testing.T) {
	const press, leave = "\n- {tool: browser_click, target: button \"Go\"}", "\n- {tool: browser_navigate, args: {url: /other}}"
	const fill = "\n- {tool: browser_type, target: label \"Note\", args: {text: Hello there}}"
	for name, c := range map[string]struct {
		page, steps string
		isShown     bool
	}{
		"a risky link":        {`<a href=/write/7/delete>Go</a>`, "\n- {tool: browser_click, target: link \"Go\"}", true},
		"a link named Delete": {`<a href=/write/7>Delete</a>`, "\n- {tool: browser_click, target: link \"Delete\"}", true},
		"a risky address":     {`<p>Hello`, "\n- {tool: browser_navigate, args: {url: /write/7/delete}}", true},
		"a risky picture":     {`<button onclick="new Image().src = '/write/7/delete'">Go</button>`, press, true},
		"a form in a new tab": {`<form method=post action=/write target=_blank><input type=hidden name=a value=1><button>Go</button></form>`, press, true},
		"a form after a confirm": {
			`<form method=post action=/write onsubmit="return confirm('Sure?')"><button>Go</button></form>`,
			press + "\n- {tool: browser_handle_dialog, args: {accept: true}}", true,
		},
		"a worker": {`<button onclick="new Worker(window.URL.createObjectURL(new Blob(['fetch(\'' + origin + '/write\', {method: \'PUT\'})'])))">Go</button>`, press + "\n- check: {text: Saved}", true},
		"autosave": {
			`<label>Note <input></label><script>setInterval(() => $('input').value && fetch('/write', {method: 'POST', body: $('input').value}), 300)</script>`,
			fill + "\n- check: {text: Saved}", true,
		},
		"a timer before the page is left": {`<button onclick="setTimeout(() => fetch('/write', {method: 'DELETE'}), 8000)">Go</button>`, press + leave, true},
		"a beacon as the page is left":    {`<label>Note <input></label><script>onpagehide = () => navigator.sendBeacon('/write', $('input').value)</script>`, fill + leave, false},
		"a fetch as the browser closes": {
			`<label>Note <input></label><script>onpagehide = onbeforeunload = () => void fetch('/write', {method: 'POST', keepalive: true, body: $('input').value})</script>`, fill, false,
		},
		"a page that writes as it loads": {`<p>Hello<script>fetch('/write', {method: 'POST'})</script>`, leave, false},
	} {
		t.Run(name, func(t *testing.T) {
			r := newTrial(t, c.page, nil)
			r.site.Page("/other", "<p>Other")
			r.site.Page("/write/", "<p>Done")
			result := r.dryRun(c.steps)
			assert.Zero(t, r.site.Hits("/write"))
			if c.isShown {
				require.Equal(t, planner.Passed, result.Status, result.Reason)
				assert.Len(t, wouldSend(result), 1)
			}
		})
	}
}

func TestAHeldSearchStopsADryRunUntilItIsGivenAsSafe(t *testing.T) {
	const rows = `<table><tr><th>Name<th><tr><td>Ann<td><button onclick="did(1)">Close</button></table>`
	const loop = `
- {tool: read_table, args: {target: table}, as: found}
- {for_each: found, tool: browser_click, target: 'button "Close" in "{{item.Name}}"'}`
	for name, c := range map[string]struct{ page, steps string }{
		"by a form": {`<form method=post action=/rows><button>Show</button></form>`, "\n- {tool: browser_click, target: button \"Show\"}" + loop},
		"as the page loads": {
			`<main><table><tr><th>Name<th></table></main><script>fetch('/rows', {method: 'POST'}).then((r) => r.text()).then((t) => $('main').innerHTML = t, () => {})</script>`, loop,
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newTrial(t, c.page, nil)
			r.site.HandleFunc("POST /rows", func(w http.ResponseWriter, _ *http.Request) { sitetest.Write(w, rows) })
			result := r.dryRun(c.steps)
			require.Equal(t, planner.NeedsHumanReview, result.Status, result.Answer)
			assert.Contains(t, result.Reason, "could not reach the loop over found")
			assert.Equal(t, cause.DryRun, result.Cause.Kind)
			assert.Zero(t, r.site.Hits("/rows"))

			r.config.Approval.Safe = []string{result.Cause.Subject}
			result = r.dryRun(c.steps)
			require.Equal(t, planner.Passed, result.Status, result.Reason)
			assert.Equal(t, "held", statusesOf(result.Items))
			assert.Empty(t, r.site.Did())
		})
	}
}

func TestAModelsLoopIsTriedAndItsClaimIsNotRepeated(t *testing.T) {
	r := newTicketTrial(t, func(Prompt) any {
		read := Retrieve(Call("read_table", "target", "table"))
		loop := Act(Click(`button "Delete" in "{{item.Name}}"`))
		read["as"], loop["for_each"] = "tickets", "tickets"
		return Pass("I deleted them all.", "Deleted", read, loop)
	})
	r.goal.DryRun, r.goal.Limit = true, 2
	result := r.pass()
	assert.Empty(t, r.site.Did())
	assert.Equal(t, "held held not_run not_run", statusesOf(result.Items))
	assert.Equal(t, "This was a dry run, so the work has not been done. It held 2 requests that a real run would send. The limit was reached, with 2 items left.", result.Answer)
}

func TestADryRunCallsOnlyTheToolsThatRead(t *testing.T) {
	r := newTrial(t, "<p>Hello", func(Prompt) any { return Pass("Paid.", "Hello", Act(Call("look_up"), Call("pay", "sum", 5))) })
	var called []string
	for _, name := range []string{"look_up", "pay"} {
		r.config.Browser.Tools = append(r.config.Browser.Tools, executor.Tool{
			Name: name, Description: name, ReadOnly: name == "look_up", Schema: json.RawMessage(`{"type":"object","properties":{"sum":{"type":"number"}}}`),
			Run: func(context.Context, json.RawMessage) (json.RawMessage, error) {
				called = append(called, name)
				return nil, nil
			},
		})
	}
	r.goal.DryRun = true
	assert.Equal(t, []string{"tool pay sum=5"}, wouldSend(r.pass()))
	assert.True(t, slices.Equal(called, []string{"look_up"}), called)
}
