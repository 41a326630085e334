package agent_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/testkit/browsertest"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
	"github.com/graphrun/graphrun/nodes"
)

// socketWorker subscribes as it starts, and sends each method that it is given. It takes send() on its first line, so a guard that came late would miss it.
const socketWorker = `const send = WebSocket.prototype.send, socket = new WebSocket('SOCKET');
const opened = new Promise((resolve) => socket.onopen = resolve).then(() => send.call(socket, '{"type": "subscribe"}'));
const relay = (method, back) => opened.then(() => method ? send.call(socket, JSON.stringify({id: 1, method, params: [7]})) : back.postMessage(1));
onmessage = ({data, source}) => relay(data, source ?? self);
onconnect = ({ports: [port]}) => port.onmessage = ({data}) => relay(data, port);
onactivate = () => clients.claim();`

func TestAFrameThatAWorkerSendsIsAChangeLikeAnyOther(t *testing.T) {
	t.Parallel()
	for kind, start := range map[string]string{
		"a Web Worker":     `use(new Worker('/worker.js'))`,
		"a module":         `use(new Worker('/module.js', {type: 'module'}))`,
		"a blob":           `fetch('/worker.js').then((got) => got.blob()).then((blob) => use(new Worker(URL.createObjectURL(blob))))`,
		"a worker's own":   `use(new Worker('/outer.js'))`,
		"a shared worker":  `use(new SharedWorker('/worker.js').port)`,
		"a service worker": `const all = navigator.serviceWorker; all.onmessage = ready; all.oncontrollerchange = () => use(all.controller); all.register('/worker.js')`,
	} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			site := socketWorkerSite(t, start)
			// press returns the one change of a button, in a new browser.
			press := func(config executor.Config, mode nodes.ApprovalMode, button string) executor.Change {
				config.Within = browsertest.Warm(t)
				browser, err := executor.Open(t.Context(), config)
				require.NoError(t, err)
				defer browser.Close()
				session := nodes.Session{Approval: nodes.Approval{Mode: mode}}
				do := func(tool, name, value string) (executor.Outcome, error) {
					return session.Do(t.Context(), browser, executor.Call{Tool: tool, Args: map[string]any{name: value}})
				}
				_, err = do("browser_navigate", "url", site.URL)
				require.NoError(t, err)
				_, err = do("browser_wait_for", "text", "Ready")
				require.NoError(t, err)
				outcome, err := do("browser_click", "target", `button "`+button+`"`)
				changes := slices.Concat(outcome.Late.Changes, outcome.Changes)
				require.Len(t, changes, 1, "the error is %v, and the site got %v", err, site.Did())
				return changes[0]
			}

			assert.Equal(t, executor.Held, press(executor.Config{ReadOnly: true}, nodes.Auto, "One").Ending)
			assert.Equal(t, executor.Held, press(executor.Config{}, nodes.Deny, "Two").Ending)
			assert.Equal(t, executor.Held, press(executor.Config{DryRun: true}, nodes.Auto, "One").Ending)
			assert.Equal(t, slices.Repeat([]string{`{"type": "subscribe"}`}, 3), site.Did())
			assert.Equal(t, executor.Accepted, press(executor.Config{}, nodes.Auto, "Two").Ending)
			assert.Equal(t, []string{`{"type": "subscribe"}`, `{"id":1,"method":"users.delete","params":[7]}`}, site.Did()[3:])
		})
	}
}

// socketWorkerSite records each frame, and accepts each that has an id. Its page passes a worker to use().
func socketWorkerSite(t *testing.T, start string) *sitetest.Site {
	site := sitetest.New(t, map[string]string{"/": `<p id=out></p><button onclick="port.postMessage('users.update')">One</button><button onclick="port.postMessage('users.delete')">Two</button>
<script>let port; const ready = () => out.append('Ready'), use = (worker) => { port = worker; port.onmessage = ready; port.postMessage('') };` + start + `</script>`})
	script := strings.Replace(socketWorker, "SOCKET", "ws"+strings.TrimPrefix(site.URL, "http")+"/socket", 1)
	for path, script := range map[string]string{
		"/worker.js": script,
		"/module.js": "let onconnect, onactivate;" + script,
		"/outer.js":  `const inner = new Worker('/worker.js'); onmessage = ({data}) => inner.postMessage(data); inner.onmessage = () => postMessage(1)`,
	} {
		site.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/javascript")
			fmt.Fprint(w, script)
		})
	}
	site.HandleFunc("/socket", func(w http.ResponseWriter, request *http.Request) {
		socket, err := websocket.Accept(w, request, nil)
		for err == nil {
			var frame []byte
			if _, frame, err = socket.Read(request.Context()); err == nil {
				site.Record(string(frame))
			}
			if strings.Contains(string(frame), `"id"`) {
				err = socket.Write(request.Context(), websocket.MessageText, []byte(`{"id": 1, "result": true}`))
			}
		}
	})
	return site
}
