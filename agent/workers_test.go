package agent_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/executor"
	. "github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

// workers has, for each kind of worker, a page's script and the worker's. The page's remove() has the worker post to /users/7/delete.
// The page calls ready() once that can be done, and over() once the request has ended, in whatever way.
var workers = map[string]struct{ page, worker string }{
	"a Web Worker": {
		`const worker = new Worker('/worker.js'), remove = () => worker.postMessage(1); worker.onmessage = over; ready()`,
		`onmessage = () => post().then(() => postMessage(1))`,
	},
	"a shared worker": {
		`const {port} = new SharedWorker('/worker.js'), remove = () => port.postMessage(1); port.onmessage = over; ready()`,
		`onconnect = ({ports: [port]}) => port.onmessage = () => post().then(() => port.postMessage(1))`,
	},
	"a service worker": {
		`const all = navigator.serviceWorker, remove = () => all.controller.postMessage(1); all.onmessage = over; all.oncontrollerchange = ready; all.register('/worker.js')`,
		`onactivate = () => clients.claim(); onmessage = ({source}) => post().then(() => source.postMessage(1))`,
	},
	"a service worker that passes the page's request on": {
		`const all = navigator.serviceWorker, remove = () => post().then(over); all.oncontrollerchange = ready; all.register('/worker.js')`,
		`onactivate = () => clients.claim(); onfetch = (event) => event.respondWith(fetch(event.request))`,
	},
}

func TestWhatAWorkerPostsIsAChangeLikeAnyOther(t *testing.T) {
	t.Parallel()
	const post = `const post = () => fetch('/users/7/delete', {method: 'POST'}).catch(() => {});`
	for kind, scripts := range workers {
		for name, test := range map[string]struct {
			approval nodes.ApprovalMode
			readOnly bool
			status   int
			answer   string
			ending   executor.Ending
		}{
			"accepted":       {approval: nodes.Auto, status: http.StatusOK, answer: `{}`, ending: executor.Accepted},
			"refused":        {approval: nodes.Auto, status: http.StatusInternalServerError, ending: executor.Refused},
			"error in a 200": {approval: nodes.Auto, status: http.StatusOK, answer: `{"ok": false}`, ending: executor.Refused},
			"denied":         {approval: nodes.Deny, ending: executor.Held},
			"read-only":      {approval: nodes.Auto, readOnly: true, ending: executor.Held},
		} {
			t.Run(kind+"/"+name, func(t *testing.T) {
				page := `<p id=out></p><button onclick="remove()">×</button><script>const ready = () => out.append('Ready'), over = () => out.innerText = 'Gone';` + post + scripts.page + `</script>`
				r := newTrial(t, page, func(p Prompt) any {
					return []any{Plan(Check("Ready"), Act(Click("button")), Check("Gone")), Pass("Done.", "Gone"), GiveUp("failed", "It did not work.")}[min(p.N, 2)]
				})
				r.site.HandleFunc("/worker.js", func(w http.ResponseWriter, _ *http.Request) {
					w.Header().Set("Content-Type", "text/javascript")
					fmt.Fprint(w, post, scripts.worker)
				})
				r.site.HandleFunc("POST /users/7/delete", func(w http.ResponseWriter, _ *http.Request) {
					w.Header().Set("Content-Type", "application/json")
					w.WriteHeader(test.status)
					fmt.Fprint(w, test.answer)
				})
				r.config.Approval.Mode, r.config.Browser.ReadOnly = test.approval, test.readOnly

				result := r.run()
				require.Len(t, result.Changes, 1, result.Reason)
				assert.Equal(t, test.ending, result.Changes[0].Ending)
				assert.Equal(t, test.ending == executor.Accepted, result.Status == planner.Passed, result.Reason)
				assert.Equal(t, test.ending == executor.Held, r.site.Hits("/users") == 0)
			})
		}
	}
}
