package executor_test

import (
	"context"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
)

func TestAnOutcomeTellsOfWhatThePageDoesNotShow(t *testing.T) {
	s := open(t, `<button onclick="fetch('/ping', {method: 'POST'})">Send</button><button onclick="fetch('/ping')">Ask</button>
<p oninput="this.innerHTML = this.innerHTML"><input aria-label=City></p>
<p onchange="this.innerHTML = this.innerHTML"><input type=checkbox aria-label=Paid></p>
<p onchange="this.innerHTML = '<input type=checkbox aria-label=Kept checked>'"><input type=checkbox aria-label=Kept></p>
<input aria-label=Street id=street><input aria-label=Zip oninput="street.value = ''">`)
	s.HandleFunc("/ping", func(http.ResponseWriter, *http.Request) {})
	assert.Equal(t, "it sent POST /ping, and the page looks the same", s.must(click(`button "Send"`)).String())
	asked := s.must(click(`button "Ask"`))
	assert.Equal(t, "it sent GET /ping, and the page looks the same", asked.String())
	assert.True(t, asked.ShowedNothing())

	assert.NotContains(t, s.must(click(`checkbox "Kept"`)).String(), "did not stay")
	assert.Contains(t, s.must(click(`checkbox "Paid"`)).String(), `"Paid" did not stay: that field now is unchecked`)
	assert.Equal(t, `what was entered in "City" did not stay: that field now is empty`, s.must(typeIn(`textbox "City"`, "Oslo")).String())
	assert.Equal(t, "value set", s.must(typeIn(`textbox "Street"`, "Main")).String())
	assert.Contains(t, s.must(typeIn(`textbox "Zip"`, "0150")).String(), `"Street" did not stay`)
	assert.Contains(t, s.look(), `"Street" did not stay`)
	s.must(typeIn(`textbox "Street"`, "Main"))
	assert.NotContains(t, s.look(), `"Street" did not stay`)
	assert.NotContains(t, s.visit("/").view, "did not stay")
}

func TestAnOutcomeHasTheTextThatItsCallCopied(t *testing.T) {
	t.Parallel()
	site := sitetest.New(t, map[string]string{"/": `<input aria-label=Code id=code value=B-2><input type=password aria-label=Key id=key value=hunter22><input aria-label=Token id=token>
<script>const put = (text) => navigator.clipboard.writeText(text).catch(() => {})</script>
<button onclick="put('A-1')">Text</button><button onclick="code.select(); document.execCommand('copy')">Selection</button>
<button onclick="document.addEventListener('copy', (e) => { e.clipboardData.setData('text/plain', 'C-3'); e.preventDefault() }, {once: true}); document.execCommand('copy')">Listener</button>
<button onclick="navigator.clipboard.write([new ClipboardItem({'text/plain': new Blob(['D-4'], {type: 'text/plain'})})]).catch(() => {})">Item</button>
<button onclick="put(key.value)">Password</button><button onclick="put('is ' + token.value)">Secret</button>
<button onclick="setTimeout(() => put('late'), 3000)">Late</button><button>Idle</button>`})
	s := start(t, site, executor.Config{Secrets: executor.Secrets{{Name: "TOKEN", Value: "s3cr3t-value"}}}).visit("/")
	s.must(typeIn(`textbox "Token"`, "{{TOKEN}}"))
	for _, test := range [][2]string{
		{"Text", `copied "A-1"`}, {"Selection", `copied "B-2"`}, {"Listener", `copied "C-3"`}, {"Item", `copied "D-4"`},
		{"Password", "copied a text that is not shown, since it has a password or is too long"}, {"Secret", `copied "is {{TOKEN}}"`},
		{"Late", "nothing changed"}, {"Idle", "nothing changed"},
	} {
		assert.Equal(t, test[1], s.must(click(`button "`+test[0]+`"`)).String(), test[0])
	}
}

func TestAWaitEndsOnceThePageIsAtRestAndNoSooner(t *testing.T) {
	const show = `document.body.insertAdjacentHTML('beforeend', '<button>Ready</button>')`
	s := open(t, `<p>Nothing is going on.</p><script>setTimeout(() => {}, 3600_000)</script>`,
		"/timer", `<body><script>setTimeout(() => `+show+`, 2500)</script>`,
		"/poll", `<body><script>let n = 0; setInterval(() => ++n == 3 && `+show+`, 900)</script>`,
		"/request", `<body><script>setTimeout(() => fetch('/slow').then(() => `+show+`), 700)</script>`,
		"/animation", `<style>@keyframes a { to { opacity: 0 } }</style><p style="animation: a 2.5s" onanimationend="`+show+`">Wait</p>`)
	s.HandleFunc("/slow", func(http.ResponseWriter, *http.Request) { time.Sleep(2 * time.Second) })
	ready := executor.Condition{Text: "Ready"}

	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	require.ErrorContains(t, s.AwaitUntilRest(ctx, ready, time.Hour), "does not show")
	_, err := s.Do(ctx, click(`button "Ready"`), &executor.CallOptions{FailsAtRest: true})
	require.ErrorContains(t, err, "is not on the page")

	for _, path := range []string{"/timer", "/poll", "/request", "/animation"} {
		assert.NoError(t, s.visit(path).AwaitUntilRest(t.Context(), ready, time.Minute), path)
	}
	_, err = s.visit("/timer").Do(t.Context(), click(`button "Ready"`), &executor.CallOptions{FailsAtRest: true})
	assert.NoError(t, err)
}
