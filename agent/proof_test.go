package agent_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

func TestASaveThatFailsIsNotBackedByAnyWordsThatHappenToBeThere(t *testing.T) {
	for _, evidence := range []string{"{{ * }}", "e", "Your profile", "Ann Smith", "value set", "Saved"} {
		t.Run(evidence, func(t *testing.T) {
			r := newTrial(t, `<h1>Your profile</h1><input aria-label=Name><button>Save</button><p hidden>Saved</p><p style="opacity: 0">Saved</p>`, func(p Prompt) any {
				if p.N > 0 {
					return GiveUp("failed", "Nothing shows that it was saved.")
				}
				return Pass("Saved.", evidence, Act(Type(p.Ref(`textbox "Name"`), "Ann Smith"), Click(p.Ref(`button "Save"`))))
			})
			assert.Equal(t, planner.Failed, r.run().Status)
			assert.Contains(t, r.lastPlan(), "Your finish was rejected")
		})
	}
}

func TestWhatIsExpectedIsMatchedAsWholeWordsAndNumbers(t *testing.T) {
	for expected, want := range map[string]planner.Status{"Paid": planner.Failed, "Total: 10": planner.Failed, "total: 100": planner.Passed, "Sum: 10": planner.Failed, "5.00": planner.Failed, "Compliant": planner.Failed} {
		t.Run(expected, func(t *testing.T) {
			r := newTrial(t, `<p>Unpaid</p><p>Total: 100</p><p>Sum: 10&nbsp;000</p><p>-5.00</p><p>Non-compliant</p>`, func(p Prompt) any {
				return []any{Pass("Done.", "Unpaid"), GiveUp("failed", "It is not there.")}[p.N]
			})
			r.goal.Expect = []string{expected}
			assert.Equal(t, want, r.run().Status)
		})
	}
}

func TestARequestThatFailedStopsAPassUntilItSucceedsOrIsCalledSafe(t *testing.T) {
	const page = `<button onclick="fetch('/transfers', {method: 'POST'}); out.textContent = 'Payment sent ' + ++this.value">Go</button><p id=out></p>`
	for name, test := range map[string]struct {
		tries int
		safe  []string
		want  planner.Status
	}{
		"it fails":            {tries: 1, want: planner.Failed},
		"a second try works":  {tries: 2, want: planner.Passed},
		"its address is safe": {tries: 1, safe: []string{"/transfers"}, want: planner.Passed},
	} {
		t.Run(name, func(t *testing.T) {
			r := newTrial(t, page, func(p Prompt) any {
				if p.N == test.tries {
					return GiveUp("failed", "The request failed.")
				}
				return Pass("Paid.", fmt.Sprint("Payment sent ", p.N+1), Act(Click(p.Ref(`button "Go"`))))
			})
			var posts atomic.Int32
			r.site.HandleFunc("POST /transfers", func(w http.ResponseWriter, _ *http.Request) {
				if posts.Add(1) == 1 {
					w.WriteHeader(http.StatusInternalServerError)
				}
			})
			r.config.Approval = nodes.Approval{Mode: nodes.Auto, Safe: test.safe}
			assert.Equal(t, test.want, r.run().Status)
			if test.safe == nil {
				assert.Contains(t, r.lastPlan(), "/transfers got HTTP 500")
			}
		})
	}
}

func TestARecordedCheckKeepsAZeroAZeroAndACountACount(t *testing.T) {
	const page = `<button onclick="document.body.append('%d rows imported, %d errors')">Start</button>`
	r := newTrial(t, "", func(p Prompt) any {
		return Pass("Done.", "3 rows imported, 0 errors", Act(Click(p.Ref(`button "Start"`))))
	})
	change := r.changing(fmt.Sprintf(page, 3, 0))
	saved, _ := r.record()
	assert.Equal(t, []string{"{{+}} rows imported, 0 errors"}, saved.Checks)

	change(fmt.Sprintf(page, 12, 0))
	assert.Equal(t, planner.Passed, r.replay(saved, nil).Status)
	change(fmt.Sprintf(page, 0, 3))
	assert.Equal(t, planner.Failed, r.replay(saved, nil).Status)
}

func TestAToastThatHasGoneStillBacksAPass(t *testing.T) {
	const page = `<button onclick="toast.textContent = 'Changes kept'; setTimeout(() => toast.textContent = '', 200)">Apply</button><p id=toast></p>`
	r := newTrial(t, page, func(p Prompt) any {
		if p.N == 0 {
			return Plan(Act(Click(p.Ref(`button "Apply"`))))
		}
		assert.NotContains(t, p.Page(), "Changes kept")
		return Pass("Done.", all(`appeared: "(.*?)"`, p.User)[0])
	})
	assert.Equal(t, []string{"Changes kept"}, r.pass().Verified)
}

func TestALongValueInAComboboxHidesNothingAfterIt(t *testing.T) {
	page := `<div role=combobox><input aria-label=Tags value="` + strings.Repeat("many words ", 40) + `"></div><button onclick="document.body.append('Saved OK')">Save</button>`
	r := newTrial(t, page, func(p Prompt) any { return Pass("Done.", "Saved OK", Act(Click(p.Ref(`button "Save"`)))) })
	assert.Equal(t, 1, r.pass().Steps)
}

func TestAFailedSaveIsNotHiddenByADebounceOrByAPollOfTheSameAddress(t *testing.T) {
	const save = `fetch('/api', {method: 'POST', body: 'save'}); out.textContent = 'Note saved'`
	for name, script := range map[string]string{
		"a debounce": `let rounds = 0; const wait = () => ++rounds < 3 ? setTimeout(wait, 100) : (() => { ` + save + ` })(); go.onclick = () => setTimeout(wait, 100)`,
		"a poll":     `go.onclick = () => { ` + save + ` }; setInterval(() => fetch('/api', {method: 'POST', body: 'poll'}), 30)`,
	} {
		t.Run(name, func(t *testing.T) {
			r := newTrial(t, `<button id=go>Go</button><p id=out></p><script>`+script+`</script>`, func(p Prompt) any {
				return []any{Pass("Saved.", "Note saved", Act(Click(`button "Go"`), Call("browser_wait_for", "time", 0.6))), GiveUp("failed", "It failed.")}[p.N]
			})
			r.site.HandleFunc("POST /api", func(w http.ResponseWriter, req *http.Request) {
				if body, _ := io.ReadAll(req.Body); string(body) == "save" {
					w.WriteHeader(http.StatusInternalServerError)
				}
			})
			assert.EqualValues(t, "request_failed", r.run().Cause.Kind)
		})
	}
}
