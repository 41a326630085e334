package agent_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/executor"
	. "github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

// insisting makes the calls and claims success, claims it again with the page before it, and then gives up.
func insisting(evidence string, calls ...Object) Script {
	return func(p Prompt) any {
		return []any{Pass("Done.", evidence, Act(calls...)), Pass("Done.", evidence), GiveUp("failed", "It did not work.")}[p.N]
	}
}

// api answers each POST to /api with the status that answer gives its body, and records those that succeed.
func (r *trial) api(answer func(body string) int) {
	r.site.HandleFunc("POST /api", func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		status := answer(string(body))
		if status == http.StatusOK {
			r.site.Record(string(body))
		}
		w.WriteHeader(status)
	})
}

// socket records each frame that comes over /socket.
func (r *trial) socket() {
	r.site.HandleFunc("/socket", func(w http.ResponseWriter, request *http.Request) {
		socket, err := websocket.Accept(w, request, nil)
		for err == nil {
			var frame []byte
			if _, frame, err = socket.Read(request.Context()); err == nil {
				r.site.Record(string(frame))
			}
		}
	})
}

func failingFor(word string, status int) func(string) int {
	return func(body string) int {
		if strings.Contains(body, word) {
			return status
		}
		return http.StatusOK
	}
}

const posting = `<script>const post = (body) => fetch('/api', {method: 'POST', body: JSON.stringify(body)})</script><p id=out></p>`

func TestAChangeThatFailedIsNotMadeGoodByAnotherAtTheSameAddress(t *testing.T) {
	t.Run("a query after a mutation", func(t *testing.T) {
		r := newTrial(t, posting+`<button onclick="post({query: 'mutation { rename }'}).then(() => post({query: '{ me }'})); out.append('Saved')">Go</button>`, insisting("Saved", Click("button")))
		r.api(failingFor("mutation", http.StatusInternalServerError))
		result := r.run()
		assert.Equal(t, planner.Failed, result.Status)
		require.Len(t, result.Changes, 1)
		assert.Equal(t, "POST /api rename", result.Changes[0].Operation)
	})
	t.Run("Bob after Ann", func(t *testing.T) {
		add := func(name string) []Object { return []Object{Type(`label "Name"`, name), Click("button")} }
		r := newTrial(t, posting+`<input aria-label=Name id=n><button onclick="post({name: n.value}); out.textContent = 'Added ' + n.value">Add</button>`,
			insisting("Added Bob", append(add("Ann"), add("Bob")...)...))
		r.api(failingFor("Ann", http.StatusInternalServerError))
		result := r.run()
		assert.Equal(t, planner.Failed, result.Status)
		require.Len(t, result.Changes, 2)
		assert.Equal(t, []any{"Ann", executor.Refused, "Bob", executor.Accepted}, []any{result.Changes[0].Target, result.Changes[0].Ending, result.Changes[1].Target, result.Changes[1].Ending})
	})
}

func TestAModelMendsARefusedFormAndItsRecipeLeavesTheWrongTryOut(t *testing.T) {
	const page = posting + `<input aria-label=Name id=n><button onclick="post({name: n.value}).then((r) => out.textContent = r.ok ? 'Added' : 'Taken')">Add</button>`
	r := newTrial(t, page, func(p Prompt) any {
		return Pass("Done.", "Added", Act(Type(`label "Name"`, []string{"ann", "ann2"}[p.N]), Click("button")))
	})
	r.api(failingFor(`"ann"`, http.StatusUnprocessableEntity))
	saved, text := r.record()
	assert.Equal(t, planner.Passed, r.replay(saved, nil).Status, text)
	assert.Equal(t, []string{`{"name":"ann2"}`, `{"name":"ann2"}`}, r.site.Did())
}

func TestAPageIsNotLeftWhileItsSaveIsPending(t *testing.T) {
	const page = `<input aria-label=Title oninput="clearTimeout(window.timer); timer = setTimeout(() => did(this.value), 9000)">
<a href=/next>List</a> <button onclick="location = '/next'">Back</button> <a href=#away onclick="clearTimeout(timer); document.body.innerHTML = 'All notes'">Route</a>
<button onclick="setTimeout(() => did('Plans'), 9000); document.body.insertAdjacentHTML('beforeend', '<p id=toast>Archived <a href=/next>View</a>'); setTimeout(() => toast.remove(), 8000)">Archive</button>
<button onclick="fetch('/slow', {method: 'POST'}); location = '/next'">Save</button>`
	title := Type(`label "Title"`, "Plans")
	for name, calls := range map[string][]Object{
		"by its address":           {title, Call("browser_navigate", "url", "/next")},
		"by a link":                {title, Click(`link "List"`)},
		"by a button":              {title, Click(`button "Back"`)},
		"by a route within it":     {title, Click(`link "Route"`)},
		"by a link in a toast":     {Click(`button "Archive"`), Click(`link "View"`)},
		"by the script that saves": {Click(`button "Save"`)},
	} {
		t.Run(name, func(t *testing.T) {
			r := newTrial(t, page, insisting("All notes", calls...))
			r.site.Page("/next", "All notes")
			r.site.HandleFunc("POST /slow", func(_ http.ResponseWriter, request *http.Request) {
				select {
				case <-time.After(300 * time.Millisecond):
					r.site.Record("Plans")
				case <-request.Context().Done():
				}
			})
			result := r.pass()
			assert.Equal(t, []string{"Plans"}, r.site.Did())
			require.Len(t, result.Changes, 1)
			assert.Equal(t, executor.Accepted, result.Changes[0].Ending)
		})
	}
}

func TestUndoCanStillBePressedAndOneYesCoversADeleteThatLeavesLater(t *testing.T) {
	const page = `<button onclick="timer = setTimeout(() => fetch('/mail/7', {method: 'DELETE'}), 9000); toast.hidden = false">Delete</button><button onclick="this.after('Inbox')">Home</button>
<p id=toast hidden>In the bin <button onclick="clearTimeout(timer); toast.innerHTML = 'Restored'">Undo</button></p>`
	for evidence, second := range map[string]string{"Restored": `button "Undo"`, "In the bin": `button "Home"`} {
		t.Run(evidence, func(t *testing.T) {
			r := newTrial(t, page, insisting(evidence, Click(`button "Delete"`), Click(second)))
			r.site.HandleFunc("DELETE /mail/7", func(http.ResponseWriter, *http.Request) {})
			asked := 0
			r.config.Approval.Ask = func(context.Context, nodes.Question) (nodes.Reply, error) {
				asked++
				return nodes.Reply{Yes: true}, nil
			}
			r.pass()
			assert.Equal(t, 1, asked)
			assert.Equal(t, evidence == "In the bin", r.site.Hits("/mail/7") == 1)
		})
	}
}

func TestAPollThatACallStartsDoesNotKeepARunFromEnding(t *testing.T) {
	r := newTrial(t, `<button onclick="const poll = () => fetch('/tick').then(() => setTimeout(poll, 3000)); poll(); setInterval(() => fetch('/tick'), 2000); this.after('Watching')">Go</button>`, insisting("Watching", Click("button")))
	r.site.Page("/tick", "")
	r.pass()
	assert.Less(t, r.site.Hits("/tick"), 40)
}

func TestEachItemOfALoopNeedsNewsOfItsOwn(t *testing.T) {
	const row = `<tr><td>%s<td><button onclick="%s">Close</button>`
	const works = `did('closed'); out.innerHTML = '<b>Closed</b>'`
	for name, test := range map[string]struct {
		menu, first, second string
		want                []string
	}{
		"the words are in the menu":       {menu: `<a href=#c>Closed</a>`, first: "did('refused')", second: "", want: []string{"failed", "failed"}},
		"the first item's toast has left": {first: works, second: "did('ignored')", want: []string{"passed", "failed"}},
		"the toast is shown again":        {menu: `<a href=#c>Closed</a>`, first: works, second: works, want: []string{"passed", "passed"}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newTrial(t, test.menu+`<p id=out></p><table><tr><th>Name<th>`+fmt.Sprintf(row, "Ann", test.first)+fmt.Sprintf(row, "Bob", test.second)+`</table>`, nil)
			r.goal.Recipe, r.config.Planner.Model = parse(t, `{version: 2, goal: Close, steps: [{tool: read_table, args: {target: table}, as: all},
  {for_each: all, steps: [{tool: browser_click, target: 'button "Close" in "{{item.Name}}"'}, {check: {text: Closed}}]}]}`), nil
			result := r.run()
			assert.Equal(t, test.want, statuses(result), result.Reason)
			assert.Len(t, result.Changes, len(r.site.Did()))
		})
	}
}

func TestADownloadIsEvidenceOnlyIfItArrivesWhole(t *testing.T) {
	r := newTrial(t, `<button onclick="location = '/report.csv'">Download</button>`, func(p Prompt) any {
		return []any{Pass("Got it.", "", Act(Click("button"))), GiveUp("failed", "It broke off.")}[p.N%2]
	})
	var breaks atomic.Bool
	r.site.HandleFunc("/report.csv", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", "attachment")
		if breaks.Load() {
			w.Header().Set("Content-Length", "100000")
		}
		fmt.Fprint(w, strings.Repeat("a,b\n", 2000))
	})
	saved, text := r.record()
	result := r.replay(saved, nil)
	assert.Equal(t, planner.Passed, result.Status, result.Reason+text)
	assert.Len(t, result.Downloads, 1)

	breaks.Store(true)
	result = r.replay(saved, nil)
	assert.Equal(t, planner.Failed, result.Status)
	assert.Contains(t, result.Reason, "broke off")
}

func TestAPressWhoseOnlyRequestFailsIsRefusedEvenIfThatIsAGET(t *testing.T) {
	for script, want := range map[string]planner.Status{"fetch('/missing')": planner.Failed, "fetch('/missing'); fetch('/')": planner.Passed} {
		t.Run(script, func(t *testing.T) {
			r := newTrial(t, `<button onclick="`+script+`; this.after('Synced')">Sync</button>`, insisting("Synced", Click("button")))
			assert.Equal(t, want, r.run().Status)
		})
	}
}

func TestATrueFinishPassesAtTheFirstTryWhateverItsEvidenceIs(t *testing.T) {
	const page = `<input type=search aria-label=Find oninput="for (const row of mail.rows) row.hidden = !row.textContent.includes(this.value)">
<label><input type=checkbox role=switch onchange="did('switch')">Away</label><input aria-label=Title onchange="did(this.value)">
<table id=mail><tr><td>Invoice March<td><button aria-label=Star aria-pressed=false onclick="this.ariaPressed = true; did('star')">★</button>
<td><button onclick="did('archive'); this.closest('tr').remove()">Archive</button><tr><td>Invoice April<td><button aria-label=Star aria-pressed=true>★</button></table>`
	star, archive := Click(`button "Star" in "Invoice March"`), Click(`button "Archive"`)
	for evidence, calls := range map[string][]Object{
		`button "Star" pressed`: {star},
		"now checked":           {Click(`switch "Away"`)},
		`switch "Away" checked`: {Click(`switch "Away"`)},
		"Invoice March":         {star},
		`gone: "Invoice"`:       {Type(`label "Find"`, "March"), archive, Type(`label "Find"`, "")},
		"Plans for May":         {Type(`label "Title"`, "Plans for May")},
	} {
		t.Run(evidence, func(t *testing.T) {
			r := newTrial(t, page, func(p Prompt) any {
				return []any{Plan(Act(calls...)), Pass("Done.", evidence), GiveUp("failed", "No.")}[p.N]
			})
			r.pass()
			assert.Len(t, r.site.Did(), 1)
		})
	}
}

func TestWhatIsSetInAFormIsNoEvidenceUntilTheFormIsSent(t *testing.T) {
	const page = `<form onsubmit="did('saved'); return false"><label><input type=checkbox>News</label><select aria-label=Role><option>Guest<option>Admin</select><button>Save</button></form>`
	for evidence, set := range map[string]Object{`checkbox "News" checked`: Click("checkbox"), "Admin": Call("browser_select_option", "target", `label "Role"`, "values", []string{"Admin"})} {
		for want, calls := range map[planner.Status][]Object{planner.Failed: {set}, planner.Passed: {set, Click("button")}} {
			t.Run(evidence+" "+string(want), func(t *testing.T) {
				r := newTrial(t, page, insisting(evidence, calls...))
				assert.Equal(t, want, r.run().Status)
			})
		}
	}
}

func TestAChangeWhoseEndingIsUnknownIsSentAgainOnlyOnAPersonsYes(t *testing.T) {
	for name, answer := range map[string]http.HandlerFunc{
		"Pay":    func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusGatewayTimeout) },
		"Create": func(_ http.ResponseWriter, request *http.Request) { <-request.Context().Done() },
	} {
		t.Run(name, func(t *testing.T) {
			r := newTrial(t, `<button onclick="fetch('/orders', {method: 'POST'})">`+name+`</button>`, func(Prompt) any { return Plan(Act(Click("button"))) })
			r.site.HandleFunc("POST /orders", answer)
			r.config.Approval.Mode = nodes.Auto
			result := r.run()
			require.NotNil(t, result.Question, result.Reason)
			assert.Equal(t, nodes.Repeat, result.Question.Kind)
			assert.Equal(t, executor.Unknown, result.Changes[0].Ending)
			assert.Equal(t, 1, r.site.Hits("/orders"))
		})
	}
}

const sockets = `<script>const socket = new WebSocket('ws://' + location.host + '/socket'), opened = new Promise((resolve) => socket.onopen = resolve);
const frame = (message) => opened.then(() => socket.send(JSON.stringify(message)))</script>`

func TestARiskyOperationIsHeldHoweverItTravelsAndLeavesOnceOnAYes(t *testing.T) {
	for name, script := range map[string]string{
		"a mutation":       `fetch('/api', {method: 'POST', body: JSON.stringify({query: 'mutation { deleteUser(id: 7) }'})})`,
		"a form's action":  `fetch('/api', {method: 'POST', body: new URLSearchParams('action=delete-post&id=7')})`,
		"a socket's frame": `frame({method: 'users.delete', params: [7]})`,
		"a beacon":         `navigator.sendBeacon('/api/7/delete')`,
		"a GET's path":     `fetch('/api/delete/7')`,
		"a GET's key":      `fetch('/api?delete=7')`,
		"a cancellation":   `fetch('/api/7/cancel', {method: 'POST'})`,
	} {
		t.Run(name, func(t *testing.T) {
			r := newTrial(t, sockets+`<button onclick="`+script+`; this.after('Gone')">×</button>`, func(Prompt) any { return Pass("Done.", "Gone", Act(Click("button"))) })
			r.socket()
			for _, path := range []string{"/api", "/api/"} {
				r.site.HandleFunc(path, func(http.ResponseWriter, *http.Request) { r.site.Record("sent") })
			}
			r.goal.RunID = "held"
			parked := r.run()
			require.NotNil(t, parked.Question, parked.Reason)
			assert.Equal(t, executor.Held, parked.Changes[0].Ending)
			assert.Empty(t, r.site.Did())

			result := r.resume(agent.Continuation{Reply: &nodes.Reply{Yes: true}})
			assert.Equal(t, planner.Passed, result.Status, result.Reason)
			assert.Len(t, r.site.Did(), 1)
		})
	}
}

func TestAReadOnlyBrowserAlsoStopsChangesThatTravelByASocketOrAGET(t *testing.T) {
	const page = sockets + `<button onclick="frame({type: 'subscribe'})">Follow</button><button onclick="frame({type: 'save'})">Keep</button><a href=/users/7/delete>Ann</a>`
	r := newTrial(t, page, func(p Prompt) any {
		return []any{Plan(Act(Click(`button "Follow"`), Click(`button "Keep"`))), Plan(Act(Click(`link "Ann"`))), GiveUp("failed", "It is read-only.")}[p.N]
	})
	r.socket()
	r.config.Browser.ReadOnly, r.config.Approval.Mode = true, nodes.Auto
	assert.EqualValues(t, "read_only", r.run().Cause.Kind)
	assert.Equal(t, []string{`{"type":"subscribe"}`}, r.site.Did())
	assert.Zero(t, r.site.Hits("/users"))
}

func TestAChangeToARowThatTheTargetDoesNotNameNeedsAYes(t *testing.T) {
	const page = `<table><tr><th>Name<th>Manager<th><tr><td>Bob<td>Ann<td><button onclick="did('Bob'); this.after('Paused')">Pause</button><tr><td>Cy<td>Di<td><button>Pause</button></table>`
	for who, asks := range map[string]bool{"Ann": true, "Bob": false} {
		t.Run(who, func(t *testing.T) {
			r := newTrial(t, page, func(p Prompt) any {
				return []any{Plan(Act(Click(`button "Pause" in "` + who + `"`))), GiveUp("failed", "Enough.")}[p.N]
			})
			assert.Equal(t, asks, r.run().Question != nil)
			assert.Equal(t, asks, len(r.site.Did()) == 0)
		})
	}
}

func TestAnAlertThatWasThereWhenARecipeWasRecordedDoesNotStopItsReplay(t *testing.T) {
	r := newTrial(t, "", func(p Prompt) any {
		if p.N == 0 {
			return Plan(Act(Click("button"), Call("browser_navigate", "url", "/total")), Retrieve(Call("read_text", "target", `label "Total"`)))
		}
		return Pass("Read.", "42 kg")
	})
	const page = `<button onclick="did('in'); out.textContent = '%s'">Enter</button><p role=alert id=out></p>`
	change := r.changing(fmt.Sprintf(page, "Welcome back"))
	r.site.Page("/total", "<p>Total: 42 kg")
	saved, text := r.record()
	result := r.replay(saved, nil)
	assert.Equal(t, planner.Passed, result.Status, result.Reason+text)

	change(fmt.Sprintf(page, "Wrong password"))
	assert.Equal(t, planner.Failed, r.replay(saved, nil).Status)
}

func TestAPreviewOfWhatWasTypedIsNoEvidenceUntilItIsSaved(t *testing.T) {
	const page = `<textarea aria-label=Note id=n oninput="out.textContent = this.value"></textarea><p id=out></p>`
	for want, script := range map[planner.Status]string{planner.Failed: "", planner.Passed: `<script>setInterval(() => n.value && did(n.value), 30000)</script>`} {
		t.Run(string(want), func(t *testing.T) {
			r := newTrial(t, page+script, insisting("Call Ann", Type(`label "Note"`, "Call Ann")))
			assert.Equal(t, want, r.run().Status)
			assert.Equal(t, want == planner.Passed, len(r.site.Did()) == 1)
		})
	}
}

func TestAQuestionSaysWhatAYesWouldSendASecondTime(t *testing.T) {
	r := newTrial(t, `<button onclick="did('added').then(() => fetch('/lines/9', {method: 'DELETE'}))">Save</button>`, insisting("Saved", Click("button")))
	question := r.run().Question
	require.NotNil(t, question)
	assert.Regexp(t, `already sent POST \S+/did, and a yes sends that a second time`, question.Text)
}

func TestAFormThatSavesWithoutAWordIsBackedByItsOwnValueAlsoInAReplay(t *testing.T) {
	r := newTrial(t, `<input aria-label=Title id=n><button onclick="did(n.value)">Save</button>`, insisting("Atlas", Type(`label "Title"`, "Atlas"), Click("button")))
	r.goal.Text, r.goal.Vars = "Call it {{name}}", map[string]string{"name": "Atlas"}
	saved, text := r.record()
	result := r.replay(saved, map[string]string{"name": "Boreas"})
	assert.Equal(t, planner.Passed, result.Status, result.Reason+text)
	assert.Equal(t, []string{"Atlas", "Boreas"}, r.site.Did())
}
