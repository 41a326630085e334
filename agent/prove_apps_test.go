package agent_test

import (
	"compress/gzip"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/coder/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/testkit/browsertest"
	. "github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
	"github.com/graphrun/graphrun/internal/testkit/waittest"
	"github.com/graphrun/graphrun/internal/testkit/webtest"
	"github.com/graphrun/graphrun/nodes"
)

// notesApp is a single-page app. Its script says how it calls its API, in the functions list, create and archive.
const notesApp = `<label>Title <input id=title></label><button onclick="add()">Add</button><ul id=notes></ul><p role=status id=said></p>
<script>
const post = (url, body) => fetch(url, {method: 'POST', headers: {'Content-Type': 'application/json', 'X-Request-Id': crypto.randomUUID()}, body: JSON.stringify(body)}).then((r) => r.json());
%s
const draw = async () => notes.innerHTML = (await list()).map((n) => '<li>' + n.title + ' <button onclick="put(\'' + n.id + '\')">Archive</button>').join('');
const add = async () => { await create(title.value); await draw(); said.textContent = 'The note is added' };
const put = async (id) => { await archive(id); await draw(); said.textContent = 'The note is archived' };
draw();
</script>`

type note struct {
	ID    string `json:"id"`
	Title string `json:"title"`
}

// A notebook is that app's server. The IDs of its notes look as random as any token.
type notebook struct {
	mu    sync.Mutex
	site  *sitetest.Site
	notes []note
}

func (b *notebook) do(action string, n note) []note {
	b.mu.Lock()
	defer b.mu.Unlock()
	if i := slices.IndexFunc(b.notes, func(other note) bool { return other.ID == n.ID }); action == "archive" {
		b.site.Record("archive " + b.notes[i].Title)
		b.notes = slices.Delete(b.notes, i, i+1)
	} else if action == "create" {
		b.site.Record("create " + n.Title)
		b.notes = append(b.notes, n)
	}
	return slices.Clone(b.notes)
}

var notesAPIs = map[string]string{
	"JSON": `
		const list = () => fetch('/api/list?_=' + Date.now()).then((r) => r.json());
		const create = (title) => post('/api/create', {id: crypto.randomUUID(), title, at: new Date().toISOString()});
		const archive = (id) => post('/api/archive?id=' + id, {nonce: Math.random()});`,
	"multipart": `
		const list = () => fetch('/api/list').then((r) => r.json());
		const create = (title) => {
			const form = new FormData();
			form.append('id', crypto.randomUUID()), form.append('title', title), form.append('picture', new Blob(['x']), 'note.png');
			return fetch('/api/create', {method: 'POST', body: form});
		};
		const archive = (id) => post('/api/archive?id=' + id, {});`,
	"GraphQL": `
		const list = () => post('/graphql', {query: '{ notes { id title } }'}).then((r) => r.data.notes);
		const create = (title) => post('/graphql', {query: 'mutation($id: ID, $title: String) { create(id: $id, title: $title) { id } }', variables: {id: crypto.randomUUID(), title}});
		const archive = (id) => post('/graphql', {query: 'mutation($id: ID) { archive(id: $id) { id } }', variables: {id, clientMutationId: String(Math.random())}});`,
	"WebSocket": `
		const socket = new WebSocket('ws://' + location.host + '/socket'), opened = new Promise((open) => socket.onopen = open), waiting = {};
		let next = Math.floor(Math.random() * 1000);
		socket.onmessage = ({data}) => waiting[JSON.parse(data).id](JSON.parse(data).result);
		const call = (method, params) => new Promise(async (answer) => {
			const id = ++next;
			waiting[id] = answer;
			if (!socket.readyState) await opened;
			socket.send(JSON.stringify({jsonrpc: '2.0', id, method, params}));
		});
		const list = () => call('list', {}), create = (title) => call('create', {id: crypto.randomUUID(), title}), archive = (id) => call('archive', {id});`,
}

func serveNotes(site *sitetest.Site, api string) {
	b := &notebook{site: site, notes: []note{{"0b9f4c1e-5d2a-4f7b-9c3e-8a1d6e2f4b70", "Milk"}, {"e7a35d90-1c4b-48e2-b6f1-3d9c0a7e5b28", "Bread"}}}
	site.Page("/notes", fmt.Sprintf(notesApp, notesAPIs[api]))
	site.HandleFunc("/api/{action}", func(w http.ResponseWriter, r *http.Request) {
		n := note{r.FormValue("id"), r.FormValue("title")}
		_ = json.NewDecoder(r.Body).Decode(&n)
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Content-Encoding", "gzip")
		packed := gzip.NewWriter(w)
		_ = json.NewEncoder(packed).Encode(b.do(r.PathValue("action"), n))
		_ = packed.Close()
	})
	site.HandleFunc("POST /graphql", func(w http.ResponseWriter, r *http.Request) {
		var request struct {
			Query     string
			Variables note
		}
		_ = json.NewDecoder(r.Body).Decode(&request)
		action := all(`\{ (\w+)`, request.Query)[0]
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(Object{"data": Object{action: b.do(action, request.Variables)}})
	})
	site.HandleFunc("/socket", func(w http.ResponseWriter, r *http.Request) {
		socket, err := websocket.Accept(w, r, nil)
		for err == nil {
			var frame []byte
			var call struct {
				ID     int
				Method string
				Params note
			}
			if _, frame, err = socket.Read(r.Context()); err == nil && json.Unmarshal(frame, &call) == nil {
				answer, _ := json.Marshal(Object{"id": call.ID, "result": b.do(call.Method, call.Params)})
				err = socket.Write(r.Context(), websocket.MessageText, answer)
			}
		}
	})
}

func TestWhatAPageMakesUpBreaksNoProofAndAnotherRecordOrValueDoes(t *testing.T) {
	for api := range notesAPIs {
		t.Run(api, func(t *testing.T) {
			r := newTrial(t, "", inTurn("The note is archived",
				Plan(Act(Type(`label "Title"`, "Jam"), Click(`button "Add"`))),
				Plan(Act(Click(`button "Archive" in "Jam"`))),
				Plan(Act(Click(`button "Archive" in "Milk"`))),
			))
			serveNotes(r.site, api)
			r.goal.Text, r.goal.URL, r.config.Approval.Mode = "Add Jam, and archive Jam and Milk", r.site.URL+"/notes", nodes.Auto
			run := r.pass()
			require.Equal(t, []string{"create Jam", "archive Jam", "archive Milk"}, r.site.Did())

			steps := func(added, archived string) string {
				return typeStep("Title", added) + clickStep("button", "Add") + clickStep("button", "Archive", added) + clickStep("button", "Archive", archived) + checkStep("The note is archived")
			}
			r.prove(run.RunID,
				proofCase{"the same", steps("Jam", "Milk"), agent.Proven, ""},
				proofCase{"another record", steps("Jam", "Bread"), agent.Disproven, "e7a35d90"},
				proofCase{"another value", steps("Ham", "Milk"), agent.Disproven, `with title "Ham", where the run had "Jam"`},
			)
			assert.Len(t, r.site.Did(), 3)
		})
	}
}

func TestNothingLeavesTheBrowserDuringAProof(t *testing.T) {
	r := newTrial(t, "", inTurn("It is saved", Plan(Act(Call("stamp"), Click(`button "Save"`)))))
	other, last := sitetest.New(t, nil), sitetest.New(t, nil)
	secure := httptest.NewTLSServer(other.Config.Handler)
	t.Cleanup(secure.Close)
	// The page talks to its own site and to others in every way that it can, as it loads and as it goes.
	r.site.Page("/page", strings.NewReplacer("OTHER", other.URL, "SECURE", secure.URL, "LAST", last.URL).Replace(`
		<button onclick="Promise.all([worked, did('saved')]).then(() => said.textContent = 'It is saved')">Save</button><p role=status id=said></p>
		<img src=/image><iframe src=OTHER/frame></iframe><link rel=prefetch href=/prefetch><script src=SECURE/script></script>
		<script>
		navigator.sendBeacon('/analytics/beacon'), fetch('OTHER/fetch', {mode: 'no-cors'}), fetch('/unique/' + Math.floor(Math.random() * 1000));
		new WebSocket('ws://' + location.host + '/socket'), new EventSource('/events');
		const worked = new Promise((done) => new Worker('/worker.js').onmessage = done);
		new SharedWorker('/worker.js'), navigator.serviceWorker.register('/worker.js');
		new SharedWorker(URL.createObjectURL(new Blob(['fetch("OTHER/from-blob")'])));
		addEventListener('pagehide', () => navigator.sendBeacon('LAST/analytics'));
		</script>`))
	r.site.HandleFunc("/worker.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		fmt.Fprint(w, `fetch('/from-worker').then(() => self.postMessage?.(''))`)
	})
	stamps := 0
	r.config.Browser.Tools = []executor.Tool{agent.NewTool("stamp", "Stamps.", func(context.Context, struct{}) (string, error) {
		stamps++
		return "stamp 1", nil
	})}
	r.goal.URL, r.config.Browser.IgnoreHTTPSErrors = r.site.URL+"/page", true
	run := r.pass()
	require.NotZero(t, r.site.Hits("/from-worker"))
	require.NotZero(t, other.Hits("/script"))

	heard := other.Hits("")
	steps := "\n  - {tool: stamp, as: stamp}" + clickStep("button", "Save") + checkStep("It is saved")
	proofs := r.prove(run.RunID, proofCase{"in a warm browser", steps, agent.Proven, ""})
	r.config.Browser.Within, r.config.Browser.BrowserPath, r.config.Browser.Args = nil, browsertest.Whole(t), []string{"--no-proxy-server"}
	r.prove(run.RunID, proofCase{"in a browser that is told to use no proxy", steps, agent.Proven, ""})
	assert.Equal(t, heard, other.Hits(""))
	assert.LessOrEqual(t, last.Hits(""), 1, "only the run's page says goodbye")
	assert.Equal(t, 1, stamps)
	assert.JSONEq(t, `"stamp 1"`, string(proofs[0].Replay.Extracted[0].Data))
}

func TestAProofOnHTTPSKeepsTheAnswerOfASaveAfterWhichThePageLeavesAtOnce(t *testing.T) {
	r := newTrial(t, "", inTurn("Caf\u00e9 is saved", Plan(Act(Click(`button "Save"`)))))
	r.site.Page("/page", `<button onclick="fetch('/save', {method: 'POST'}).then((r) => r.json()).then(({to}) => location = to)">Save</button>`)
	r.site.Page("/hop", `<script>location = '/end'</script>`)
	r.site.HandleFunc("POST /save", func(w http.ResponseWriter, _ *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "what", Value: "saved", Secure: true, Expires: time.Now().Add(time.Hour)})
		fmt.Fprint(w, `{"to": "/hop"}`)
	})
	r.site.HandleFunc("/end", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=iso-8859-1")
		fmt.Fprint(w, "<p>Caf\xe9 is <script>document.write(document.cookie.split('=')[1])</script>")
	})
	secure := httptest.NewTLSServer(r.site.Config.Handler)
	t.Cleanup(secure.Close)
	r.goal.URL, r.config.Browser.IgnoreHTTPSErrors = secure.URL+"/page", true
	r.prove(r.pass().RunID, proofCase{"the same", clickStep("button", "Save") + checkStep("Caf\u00e9 is saved"), agent.Proven, ""})
}

func TestAProofHasTheRecordingsClockAndFirstStateAndExtractions(t *testing.T) {
	r := newTrial(t, "", func(p Prompt) any {
		if p.Kind == "extract" {
			return Extraction(Object{"user": "Ann"}, "Hello Ann")
		}
		return inTurn("Hello Ann", Plan(Read()))(p)
	})
	r.site.Page("/page", `<p>Hello <script>document.write(localStorage.user + '<p>The year is ' + new Date().getFullYear())
		indexedDB.open('auth').onsuccess = ({target}) => target.result.transaction('users').objectStore('users').get(1).onsuccess = ({target}) =>
			setTimeout(() => document.body.append(target.result), 7000)</script>`)
	r.goal.URL = r.site.URL + "/page"
	r.config.Browser.Storage = fmt.Appendf(nil, `{"origins":[{"origin":%q,"localStorage":[{"name":"user","value":"Ann"}],
		"indexedDB":[{"name":"auth","version":1,"stores":[{"name":"users","autoIncrement":false,"indexes":[],"records":[{"key":1,"value":"It has come late"}]}]}]}]}`, r.site.URL)
	run := r.pass()
	agent.MoveRecordingTo(t, r.config, run.RunID, time.Date(2019, 6, 1, 12, 0, 0, 0, time.UTC))

	r.config.Browser.Storage = nil
	const retrieve = "\n  - {retrieve: who is signed in, as: who}"
	isToday := fmt.Sprintf("\n  - check: {expr: 'string(today) startsWith \"%d\"'}", time.Now().Year())
	const isNow = "\n  - check: {expr: 'string(now()) startsWith \"2019\"'}"
	const answer = "\nanswer: It is {{now().Year()}}"
	proofs := r.prove(run.RunID, proofCase{"the same", checkStep("The year is 2019") + checkStep("It has come late") + isToday + isNow + retrieve + answer, agent.Proven, ""})
	assert.Equal(t, "It is 2019", proofs[0].Replay.Answer)
	assert.JSONEq(t, `{"user":"Ann"}`, string(proofs[0].Replay.Extracted[0].Data))
	assert.Zero(t, proofs[0].Replay.Usage.ModelCalls)
}

func TestARecordingHasNoSecretAndNoPassword(t *testing.T) {
	const secret, typed, filledIn = `k3y "of" <mine>&co`, "tYped-pa55", "s3rved-pa55"
	r := newTrial(t, "", inTurn("Welcome in",
		Plan(Act(Type(`label "Key"`, "{{KEY}}"))), Plan(Act(Type(`label "Word"`, typed), Click(`button "Enter"`))),
	))
	r.site.Page("/page", `<p>Try `+typed+`<form method=post action=/enter onsubmit="packed.value = btoa('a:' + key.value)">
		<label>Key <input id=key name=key></label><label>Word <input type=password name=w></label>
		<input type=password name=old value="`+filledIn+`"><input type=hidden id=packed name=packed><button>Enter</button></form>`)
	r.site.HandleFunc("POST /enter", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		form, _ := url.ParseQuery(string(body))
		quoted, _ := json.Marshal(form)
		http.SetCookie(w, &http.Cookie{Name: "echo", Value: url.QueryEscape(form.Get("key"))})
		sitetest.Write(w, fmt.Sprintf("<h1>Welcome in</h1><p hidden>%s</p><script>const form = %s</script>", html.EscapeString(fmt.Sprint(form)), quoted))
	})
	r.goal.URL, r.config.Browser.Secrets = r.site.URL+"/page", executor.Secrets{{Name: "KEY", Value: secret}}
	run := r.pass()

	kept := agent.RecordingText(t, r.config, run.RunID)
	require.Contains(t, kept, "Welcome in")
	for _, part := range []string{"k3y", "mine", "pa55", base64.StdEncoding.EncodeToString([]byte("a:" + secret))[4:20]} {
		assert.NotContains(t, kept, part)
	}
	steps := typeStep("Key", "{{KEY}}") + typeStep("Word", "{{PASSWORD}}") + clickStep("button", "Enter") + checkStep("Welcome in") + "\nsecrets: [KEY, PASSWORD]"
	r.prove(run.RunID, proofCase{"with the secret", steps, agent.Proven, ""})
	r.config.Browser.Secrets = nil
	r.prove(run.RunID, proofCase{"with a made-up one", steps, agent.Proven, ""})
}

func TestAFileThatThePageMakesIsComparedByWhatItSays(t *testing.T) {
	const page = `<label>Only <input id=only></label><button onclick="link.href = window.URL.createObjectURL(new Blob([only.value + new Date().toISOString()])); link.click(); said.innerText = 'It is exported'">Export</button>
		<a id=link download=rows.csv></a><a href=/manual.txt download>Manual</a><p role=status id=said></p>`
	r := newTrial(t, page, inTurn("It is exported", Plan(Act(Click(`link "Manual"`), Type(`label "Only"`, "late"), Click(`button "Export"`)))))
	r.site.HandleFunc("/manual.txt", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "Read me") })
	run := r.pass()
	require.Len(t, run.Downloads, 2)
	steps := func(only string) string {
		return clickStep("link", "Manual") + typeStep("Only", only) + clickStep("button", "Export") + checkStep("It is exported")
	}
	r.prove(run.RunID,
		proofCase{"the same rows", steps("late"), agent.Proven, ""},
		proofCase{"other rows under the same name", steps("paid"), agent.Disproven, "It did not get the file rows.csv"},
	)
}

func TestADemonstrationIsProvenAsARunIs(t *testing.T) {
	t.Parallel()
	site := sitetest.New(t, nil)
	serveDesk(site)
	listener := httptest.NewServer(nil)
	debugging := listener.Listener.Addr().String()
	listener.Close()
	config := agent.Config{Browser: executor.Config{BrowserPath: browsertest.Need(t), Args: []string{"--remote-debugging-port=" + strings.Split(debugging, ":")[1]}}}

	watching, stop := context.WithCancel(t.Context())
	defer stop()
	shown, err := agent.WatchPerson(watching, config.Browser, agent.Goal{Text: "Close the printer's ticket", URL: site.URL + "/desk"}, func() {
		go func() {
			defer stop()
			hands := exec.CommandContext(t.Context(), "node", "-e", closingByHand, "http://"+debugging, deskPassword)
			hands.Dir = "../executor/scripts"
			output, err := hands.CombinedOutput()
			assert.NoError(t, err, string(output))
		}()
	})
	require.NoError(t, err)
	require.Equal(t, []string{"close 7: fixed"}, site.Did())

	hits := site.Hits("")
	config.Browser.Args = nil
	compiled, err := shown.Compile(t.Context(), config)
	require.NoError(t, err)
	assert.Equal(t, agent.Proven, compiled.Verdict, compiled.Reason)
	draft := compiled.Recipe
	for _, step := range draft.Steps {
		if step.Args["text"] == "fixed" {
			step.Args["text"] = "lost"
		}
	}
	config.Browser.Within = browsertest.Warm(t)
	proof, err := shown.Prove(t.Context(), config, draft)
	require.NoError(t, err)
	assert.Equal(t, agent.Disproven, proof.Verdict, proof.Reason)
	assert.Equal(t, hits, site.Hits(""))
}

// closingByHand is a person at the window, by a connection of their own to its browser.
const closingByHand = `(async () => {
const browser = await require('playwright-core').chromium.connectOverCDP(process.argv[1]);
const page = browser.contexts().flatMap((context) => context.pages()).find((page) => page.url().startsWith('http'));
const fill = (label, text) => page.getByLabel(label).click().then(() => page.keyboard.type(text));
await fill('Code word', process.argv[2]);
await page.getByText('Enter').click();
await page.getByText('Printer').click();
await fill('Note', 'fixed');
await page.getByText('Close').click();
await page.getByText('has been closed').waitFor();
process.exit(0);
})()`

func TestAProofFollowsARunIntoAPopupAndToAPDF(t *testing.T) {
	publisher := webtest.NewPublisher(t, "tides")
	pdf := publisher.URL + "/attached.pdf"
	r := newTrial(t, `<a href=/popup target=_blank>Open</a>`, func(p Prompt) any {
		if p.Kind == "extract" {
			return Extraction(Object{"about": "tides"}, "tides")
		}
		return inTurn("tides", Plan(Act(Click(`link "Open"`))), Plan(Read(pdf)))(p)
	})
	r.site.Page("/popup", `<script>fetch('/word').then((r) => r.text()).then((word) => document.body.append(word))</script><body>`)
	r.site.HandleFunc("/word", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "In the popup") })
	run := r.pass()

	heard := publisher.Hits("")
	steps := clickStep("link", "Open") + checkStep("In the popup") + fmt.Sprintf("\n  - {retrieve: its subject, urls: [%q]}", pdf)
	r.prove(run.RunID, proofCase{"the same", steps, agent.Proven, ""})
	assert.Equal(t, heard, publisher.Hits(""))
}

func TestWhatAPersonSendsOnTheLiveScreenIsNotRecorded(t *testing.T) {
	control := new(agent.Control)
	r := newTrial(t, `<form method=post action=/enter><input type=password name=w style="width: 300px; height: 300px"><input type=hidden name=more value=private></form>`,
		inTurn("Thank you", Plan(Act(Call("ask_user", "question", "Please sign in.")))))
	posted := make(chan struct{})
	r.site.HandleFunc("POST /enter", func(w http.ResponseWriter, r *http.Request) {
		sitetest.Write(w, "<h1>Thank you</h1><p hidden>Echo "+r.FormValue("w"))
		close(posted)
	})
	r.config.Control = control
	r.config.Approval.Ask = func(ctx context.Context, _ nodes.Question) (nodes.Reply, error) {
		control.Pause()
		defer control.Unpause()
		for _, input := range []executor.Input{{Kind: "down", X: 99, Y: 99}, {Kind: "up", X: 99, Y: 99}, {Kind: "text", Text: "sesame"}, {Kind: "key", Text: "Enter"}} {
			assert.NoError(t, control.Send(ctx, input))
		}
		waittest.For(t, "the form", posted)
		return nodes.Reply{Text: "Done."}, nil
	}
	run := r.pass()
	kept := agent.RecordingText(t, r.config, run.RunID)
	assert.Contains(t, kept, "Echo ~hidden~")
	assert.NotContains(t, kept, "more=private")
	assert.NotContains(t, kept, "sesame")
}
