package agent_test

import (
	"io"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/agent"
	. "github.com/graphrun/graphrun/internal/testkit/modeltest"
)

// runSlowEditor fills in two fields of a page that saves itself five seconds after the last typing. The model
// thinks until the page begins to save the first field. The page posts the value of a script, in which field is the one last typed into.
func runSlowEditor(t *testing.T, sent string) (*trial, string) {
	var r *trial
	r = newTrial(t, `<label>Title <input id=heading></label><label>Text <input id=text></label><p id=state></p><script>let timer
		addEventListener('input', ({target: field}) => { clearTimeout(timer); timer = setTimeout(async () => {
			fetch('/saving')
			await fetch('/notes/7', {method: 'POST', headers: {'content-type': 'application/json'}, body: JSON.stringify(`+sent+`)})
			state.textContent = await (await fetch('/notes/7')).text()
		}, 5000) })</script>`, func(p Prompt) any {
		if p.N == 0 {
			return Plan(Act(Type(`label "Title"`, "Plans")))
		}
		assert.Eventually(t, func() bool { return r.site.Hits("/saving") > 0 }, time.Minute, 50*time.Millisecond)
		return Pass("Done.", "The note is complete", Act(Type(`label "Text"`, "Green tea")))
	})
	r.site.HandleFunc("POST /notes/7", func(_ http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		r.site.Record(string(body))
	})
	r.site.HandleFunc("GET /notes/7", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, []string{"The note is empty", "The note is a draft", "The note is complete"}[min(2, len(r.site.Did()))])
	})
	return r, r.pass().RunID
}

var typingBothFields = typeStep("Title", "Plans") + typeStep("Text", "Green tea")

func TestAReplayNeedNotSendAnAutosaveThatOnlyASlowRunSent(t *testing.T) {
	r, runID := runSlowEditor(t, `{title: heading.value, text: text.value}`)
	require.Equal(t, []string{`{"title":"Plans","text":""}`, `{"title":"Plans","text":"Green tea"}`}, r.site.Did())
	isComplete := checkStep("The note is complete")
	r.prove(runID,
		proofCase{"both fields", typingBothFields + isComplete, agent.Proven, ""},
		proofCase{"only the last", typeStep("Text", "Green tea") + isComplete, agent.Disproven, "It sent POST /notes/{id} for 7 with"},
		proofCase{"only the first", typeStep("Title", "Plans") + checkStep("The note is a draft"), agent.Disproven, "It did not send POST /notes/{id}"},
	)

	r.config.Planner.Model = nil
	compiled, err := agent.Compile(t.Context(), r.config, runID)
	require.NoError(t, err)
	assert.Equal(t, agent.Proven, compiled.Verdict, compiled.Reason)
}

func TestAReplayMustSendTheAutosaveOfEachFieldThatIsSavedByItself(t *testing.T) {
	r, runID := runSlowEditor(t, `{field: field.id, value: field.value}`)
	require.Len(t, r.site.Did(), 2)
	r.prove(runID, proofCase{"without the title", typeStep("Text", "Green tea") + checkStep("The note is"), agent.Disproven, "It did not send POST /notes/{id}"})
}
