package agent_test

import (
	"fmt"
	"net/http"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/planner"
)

// posts records the path of each POST under /api.
func (r *trial) posts() {
	r.site.HandleFunc("POST /api/", func(_ http.ResponseWriter, request *http.Request) { r.site.Record(request.URL.Path) })
}

func TestAReplayIsHeldToTheChangeAndTheMessageOfEachStep(t *testing.T) {
	page := func(onPress string) string {
		return `<p>1-44 of 44</p><input aria-label=Name id=who><button onclick="` + onPress + `">Add</button><p role=status id=s></p><script>
const post = (path, text) => fetch('/api/' + path, {method: 'POST', body: who.value}).then(() => { s.innerText = text; who.value = '' })</script>`
	}
	r := newTrial(t, "", func(Prompt) any {
		return Pass("Done.", "Added Ann as member 7", Act(Type(`label "Name"`, "Ann"), Click(`button "Add"`)))
	})
	r.posts()
	change := r.changing(page(`post('members', 'Added ' + who.value + ' as member 7')`))
	r.goal.Text, r.goal.Vars = "Add {{who}}", map[string]string{"who": "Ann"}
	saved, text := r.record()
	assert.Contains(t, text, "Added {{who}} as member {{+}}")

	for _, test := range []struct {
		onPress string
		status  planner.Status
		reason  string
		sent    int
	}{
		{`post('members', 'Added ' + who.value + ' as member 12')`, planner.Passed, "", 1},
		{`setTimeout(() => post('members', 'Added Bob as member 9'), 1500)`, planner.Passed, "", 1},
		{`s.innerText = 'Added Bob as member 8'`, planner.Failed, "did not send POST /api/members", 0},
		{`post('members', 'Could not add ' + who.value)`, planner.Failed, "not answered as when it was recorded", 1},
		{`post('guests', 'Added Bob as member 8')`, planner.NeedsHumanReview, "never sent such a request", 0},
	} {
		change(page(test.onPress))
		before := len(r.site.Did())
		result := r.replay(saved, map[string]string{"who": "Bob"})
		assert.Equal(t, test.status, result.Status, "%s: %s", test.onPress, result.Reason)
		assert.Contains(t, result.Reason, test.reason, test.onPress)
		assert.Len(t, r.site.Did()[before:], test.sent, test.onPress)
	}
}

func TestAStepThatSetsWhatIsSetAlreadyNeedsNoChange(t *testing.T) {
	const page = `<label><input type=checkbox %s onchange="fetch('/api/news', {method: 'POST'}).then(() => s.innerText = 'Saved')">News</label><p role=status id=s></p>`
	r := newTrial(t, "", func(Prompt) any { return Pass("Done.", "Saved", Act(Click(`checkbox "News"`))) })
	r.posts()
	change := r.changing(fmt.Sprintf(page, ""))
	saved, text := r.record()
	require.Contains(t, text, "POST /api/news")
	change(fmt.Sprintf(page, "checked"))
	result := r.replay(saved, nil)
	assert.Equal(t, planner.Passed, result.Status, result.Reason)
	assert.Len(t, r.site.Did(), 1)
}

func TestADownloadThatGivesNoFileOneDayFails(t *testing.T) {
	var hasFile atomic.Bool
	hasFile.Store(true)
	r := newTrial(t, `<a href=/export>Export</a>`, func(Prompt) any { return Pass("Done.", "", Act(Click(`link "Export"`))) })
	r.site.HandleFunc("/export", func(w http.ResponseWriter, _ *http.Request) {
		if !hasFile.Load() {
			w.WriteHeader(http.StatusNoContent)
			return
		}
		w.Header().Set("Content-Disposition", "attachment; filename=orders.csv")
		fmt.Fprint(w, "id\n1\n")
	})
	saved, _ := r.record()
	assert.Len(t, r.replay(saved, nil).Downloads, 1)
	hasFile.Store(false)
	assert.Equal(t, planner.Failed, r.replay(saved, nil).Status)
}
