package agent_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/executor"
	. "github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

func TestDenyStopsWhatIsRiskyAndNothingElse(t *testing.T) {
	const dialog = `<div role=dialog><p>Delete 3 customers?</p>%s<button>Cancel</button></div>`
	for _, test := range []struct {
		role, name, around string
		risky              bool
	}{
		{"button", "Yes", dialog, true},
		{"button", "OK", dialog, true},
		{"button", "Confirm deletion", "%s", true},
		{"button", "🗑", "%s", true},
		{"button", "Supprimer", "%s", true},
		{"link", "Order management", "%s", false},
		{"link", "Purchase orders", "%s", false},
		{"button", "Print order", "%s", false},
		{"button", "Don't delete", dialog, false},
	} {
		t.Run(test.name, func(t *testing.T) {
			tag := map[string]string{"button": "<button %s>%s</button>", "link": "<a href=#x %s>%s</a>"}[test.role]
			r := newTrial(t, fmt.Sprintf(test.around, fmt.Sprintf(tag, doing("it"), test.name)), clicking(test.role+` "`+test.name+`"`))
			r.config.Approval.Mode = nodes.Deny
			r.run()
			assert.Equal(t, test.risky, len(r.site.Did()) == 0)
		})
	}
}

func TestARiskyRequestIsHeldWhateverSetsItOff(t *testing.T) {
	for name, test := range map[string]struct {
		page string
		call func(Prompt) Object
	}{
		"an address":        {"Users", func(Prompt) Object { return Call("browser_navigate", "url", "/users/8/delete") }},
		"a DELETE":          {page: `<button onclick="fetch('/users/8', {method: 'DELETE'})">Go</button>`},
		"a POST's path":     {page: `<button onclick="fetch('/users/8/delete', {method: 'POST'})">Go</button>`},
		"a form's override": {page: `<form method=post action=/users/8><input type=hidden name=_method value=delete><button>Go</button></form>`},
	} {
		t.Run(name, func(t *testing.T) {
			r := newTrial(t, test.page, func(p Prompt) any {
				switch {
				case p.N > 1:
					return GiveUp("failed", "It says nothing.")
				case test.call != nil:
					return Plan(Act(test.call(p)))
				}
				return Plan(Act(Click(p.Ref(`button "Go"`))))
			})
			r.goal.RunID = "held"
			require.NotNil(t, r.run().Question)
			assert.Zero(t, r.site.Hits("/users"))

			assert.Nil(t, r.resume(yes).Question)
			assert.Equal(t, 1, r.site.Hits("/users"))
		})
	}
}

func TestAReadOnlyBrowserSendsOnlyWhatIsCalledSafe(t *testing.T) {
	const page = `<button onclick="navigator.sendBeacon('/stats'); fetch('/query', {method: 'POST'})">Look</button><button onclick="did('renamed')">Rename</button>`
	r := newTrial(t, page, func(p Prompt) any {
		if p.N > 0 {
			return GiveUp("failed", "It is read-only.")
		}
		return Plan(Act(Click(p.Ref(`button "Look"`)), Click(p.Ref(`button "Rename"`))))
	})
	r.config.Browser.ReadOnly, r.config.Approval = true, nodes.Approval{Mode: nodes.Auto, Safe: []string{"^/query$"}}
	result := r.run()
	assert.EqualValues(t, "read_only", result.Cause.Kind)
	assert.Contains(t, r.lastPlan(), "it would have sent POST "+r.site.URL+"/did")
	assert.Equal(t, []int{1, 0, 0}, []int{r.site.Hits("/query"), r.site.Hits("/stats"), r.site.Hits("/did")})
}

func TestApprovingLaterGetsBackToTheDialogAndActsOnce(t *testing.T) {
	const page = `<h1>Settings</h1><button onclick="box.showModal()">Delete repository</button>
<dialog id=box><form method=post action=/submit><p>This cannot be undone.</p><input type=hidden name=id value=7>
<label>Name <input name=name></label><button>Delete for good</button></form></dialog>`
	model := func(p Prompt) any {
		if !strings.Contains(p.Page(), "Delete for good") {
			return Plan(Act(Click(p.Ref(`button "Delete repository"`))))
		}
		return Pass("Deleted.", "Thank you", Act(Type(p.Ref(`textbox "Name"`), "docs"), Click(p.Ref(`button "Delete for good"`))))
	}
	for _, replays := range []bool{false, true} {
		t.Run(fmt.Sprint("as a replay: ", replays), func(t *testing.T) {
			r, before := newTrial(t, page, model), 0
			if replays {
				r.config.Approval.Mode = nodes.Auto
				saved, _ := r.record()
				r.goal, r.config.Approval.Mode, r.config.Planner.Model, before = agent.Goal{Recipe: saved}, nodes.Ask, nil, 1
			}
			r.goal.RunID = "delete"
			require.NotNil(t, r.run().Question)

			second := r.resume(yes).Question
			require.NotNil(t, second)
			assert.Contains(t, second.Dialog, "This cannot be undone.")
			assert.Contains(t, second.Form, executor.Field{Name: "id", Value: "7", Hidden: true})

			result := r.resume(yes)
			assert.Equal(t, planner.Passed, result.Status, result.Reason)
			assert.Equal(t, []string{"id=7&name=docs"}, r.site.Did()[before:])
		})
	}
}

func TestASecretThatAFieldGroupsOrCutsIsInNoPrompt(t *testing.T) {
	const page = `<input aria-label=Grouped oninput="this.value = this.value.replace(/(\d{4})(?=\d)/g, '$1 ')"><input aria-label=Cut maxlength=12>`
	r := newTrial(t, page, func(p Prompt) any {
		if p.N > 0 {
			return GiveUp("failed", "Enough.")
		}
		return Plan(Act(Type(p.Ref(`textbox "Grouped"`), "{{CARD}}"), Type(p.Ref(`textbox "Cut"`), "{{CARD}}")))
	})
	r.config.Browser.Secrets = executor.Secrets{{Name: "CARD", Value: "4539148803436467"}}
	r.run()
	assert.Regexp(t, `textbox "Grouped" \S+ value="{{CARD}}"`, r.lastPlan())
	assert.Contains(t, r.lastPlan(), "changed the value to another value", "the field that cut it is refused, and what it held is not told")
	assert.NotContains(t, r.lastPlan(), "1488")
}

func TestBasicAuthenticationSignsInUnseen(t *testing.T) {
	for _, password := range []string{"s3cret-pass", "{{PW}}"} {
		t.Run(password, func(t *testing.T) {
			r := newTrial(t, "", func(Prompt) any { return Pass("In.", "Hello ann") })
			r.site.HandleFunc("/private/", func(w http.ResponseWriter, req *http.Request) {
				if user, given, _ := req.BasicAuth(); user != "ann" || given != "s3cret-pass" {
					w.Header().Set("WWW-Authenticate", `Basic realm="x"`)
					w.WriteHeader(http.StatusUnauthorized)
				} else if req.URL.Path == "/private/name" {
					fmt.Fprint(w, user)
				} else {
					sitetest.Write(w, `<p id=out></p><script>fetch('name').then((r) => r.text()).then((name) => out.textContent = 'Hello ' + name)</script>`)
				}
			})
			r.goal.URL = strings.Replace(r.site.URL, "//", "//ann:"+password+"@", 1) + "/private/"
			if password == "{{PW}}" {
				r.config.Browser.Secrets = executor.Secrets{{Name: "PW", Value: "s3cret-pass"}}
			}
			r.pass()
			assert.NotContains(t, r.lastPlan(), "s3cret")
			stored, err := os.ReadFile(filepath.Join(r.config.StateDir, "runs.db"))
			require.NoError(t, err)
			assert.NotContains(t, string(stored), "s3cret")
		})
	}
}

func TestAYesIsNotSpentOnAnotherRecordAtTheSameAddress(t *testing.T) {
	const page = `<h1>Review queue</h1><dl><dt>Account<dd>%s</dl><button onclick="did('%[1]s')">Delete account</button>`
	r := newTrial(t, "", func(p Prompt) any { return Plan(Act(Click(p.Ref(`button "Delete account"`)))) })
	change := r.changing(fmt.Sprintf(page, "Ann"))
	r.goal.RunID = "queue"
	assert.Contains(t, r.run().Reason, "Account | Ann")

	change(fmt.Sprintf(page, "Bob"))
	assert.Contains(t, r.resume(yes).Reason, "Account | Bob")
	assert.Empty(t, r.site.Did())
}

func TestDenyAlsoStopsDeletesThatComeByWayOfSomethingElse(t *testing.T) {
	const send = `fetch('/gone', {method: 'POST'})`
	for name, test := range map[string]struct {
		page string
		call Object
	}{
		"a queue":        {`<button onclick="queue.push(1)">Go</button><script>const queue = []; setInterval(() => queue.pop() && fetch('/gone', {method: 'DELETE'}), 50)</script>`, Click(`button "Go"`)},
		"a choice":       {`<select aria-label=Bulk onchange="` + send + `"><option>…<option>Delete selected</select>`, Call("browser_select_option", "target", `label "Bulk"`, "values", []string{"Delete selected"})},
		"a menu":         {`<button onclick="menu.hidden = false">More</button><ul id=menu hidden><li onclick="` + send + `">Delete</ul>`, Call("browser_select_option", "target", `button "More"`, "values", []string{"Delete"})},
		"a page":         {`<h1>Delete user Bob?</h1><form method=post action=/gone><button>Yes, I'm sure</button></form>`, Click("button")},
		"a hidden field": {`<form method=post action=/gone><input type=hidden name=action value=delete_selected><button>Go</button></form>`, Click("button")},
		"a query":        {"Posts", Call("browser_navigate", "url", "/gone.php?post=7&action=delete")},
	} {
		t.Run(name, func(t *testing.T) {
			r := newTrial(t, test.page, func(p Prompt) any {
				return []any{Plan(Act(test.call, Call("browser_wait_for", "time", 0.3))), GiveUp("failed", "Refused.")}[p.N]
			})
			r.config.Approval.Mode = nodes.Deny
			assert.EqualValues(t, "denied", r.run().Cause.Kind)
			assert.Zero(t, r.site.Hits("/gone"))
		})
	}
}
