package executor_test

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
	"github.com/graphrun/graphrun/internal/testkit/waittest"
)

func TestASuggestionIsPickedInTheBatchThatTypes(t *testing.T) {
	s := open(t, `<form method=post action=/submit><input aria-label=City id=city autocomplete=off><input type=hidden name=id id=chosen><ul role=listbox id=box></ul><button>Book</button></form>
<script>let timer; city.onblur = () => setTimeout(() => box.innerHTML = '', 150);
city.oninput = () => { clearTimeout(timer); timer = setTimeout(async () => { await (await fetch('/cities')).text();
  box.innerHTML = '<li role=option onclick="chosen.value = 7">Lisbon, Portugal<li role=option onclick="chosen.value = 8">Lisburn' }, 400) }</script>`, "/cities", "ok")
	outcome := s.must(typeIn(s.ref(`textbox "City"`), "Lis"), click(`option "Lisbon"`), click(s.ref(`button "Book"`)))
	assert.Equal(t, []string{"id=7"}, s.Did())
	assert.Equal(t, "now at "+s.URL+"/submit", outcome.String())
}

func TestAValueThatDoesNotStayFailsItsCall(t *testing.T) {
	s := open(t, `<form method=post action=/submit><input aria-label=Date onblur="this.value = ''"><input aria-label=Phone onblur="this.value = '(555) 123'">
<select aria-label=Size onchange="setTimeout(() => this.selectedIndex = 0, 50)"><option>S<option>L</select><button>Send</button></form>`)
	for _, calls := range [][]executor.Call{
		{typeIn(s.ref(`textbox "Date"`), "tomorrow")},
		{typeIn(s.ref(`textbox "Date"`), "tomorrow"), click(s.ref(`button "Send"`))},
		{call("browser_select_option", args{"target": s.ref(`combobox "Size"`), "values": []string{"L"}})},
	} {
		_, _, err := s.batch(calls...)
		require.ErrorContains(t, err, "had no effect")
	}
	assert.Empty(t, s.Did())
	assert.Equal(t, `the field changed the value to "(555) 123"`, s.must(typeIn(s.ref(`textbox "Phone"`), "555123")).String())
	_, _, err := s.batch(call("browser_select_option", args{"target": s.ref(`combobox "Size"`), "values": []string{"XL"}}))
	require.ErrorContains(t, err, `no option "XL"; it has "S", "L"`)
}

func TestEnterAfterTypingReachesTheField(t *testing.T) {
	s := open(t, `<form method=post action=/submit><input aria-label=Query name=q></form>`)
	s.must(typeIn(s.ref(`textbox "Query"`), "one"))
	s.must(call("browser_press_key", args{"key": "Enter"}))
	s.visit("/").must(call("browser_type", args{"target": "textbox", "text": "二 два", "submit": true}))
	assert.Equal(t, []string{"q=one", "q=%E4%BA%8C+%D0%B4%D0%B2%D0%B0"}, s.Did())
}

func TestListenersAndIconsCanBeToldApartAndClicked(t *testing.T) {
	s := open(t, `<p>Please <span id=s>renew</span> or <span style="cursor:pointer" data-x>cancel</span> soon.</p>
<button onclick="did('trash')"><svg class="icon icon-trash" width=9 height=9></svg></button><button onclick="did('edit')"><i class="fa fa-pencil"></i></button>
<ul id=menu><li>Red<li>Blue</ul>
<script>s.addEventListener('click', () => did('renew')); menu.onclick = (e) => did(e.target.textContent);
document.addEventListener('click', (e) => e.target.matches('[data-x]') && did('cancel'))</script>`)
	s.must(click(s.ref(`"renew"`)), click(s.ref(`"cancel"`)), click(s.ref(`"icon: pencil"`)), click(s.ref(`"icon: trash"`)), click(s.ref(`"Blue"`)))
	assert.Equal(t, []string{"renew", "cancel", "edit", "trash", "Blue"}, s.Did())
}

const noteForm = `<form method=post action=/submit><label>Note <input name=note></label><button>Send</button></form>`

func TestAFormInALateFrameOfAnotherOriginIsSubmittedOnce(t *testing.T) {
	other := sitetest.New(t, nil)
	other.HandleFunc("/form", func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(3 * time.Second)
		sitetest.Write(w, noteForm)
	})
	s := open(t, `<h1>Outer</h1><iframe src="http://localhost:`+other.URL[len("http://127.0.0.1:"):]+`/form"></iframe>`)
	s.must(typeIn(s.ref(`textbox "Note"`), "hi"), click(s.ref(`button "Send"`)))
	assert.Equal(t, []string{"note=hi"}, other.Did())
	assert.Contains(t, s.look(), "Thank you")
}

func TestAFormInNestedShadowRootsIsSubmittedOnce(t *testing.T) {
	s := open(t, `<div id=host></div><script>const outer = host.attachShadow({mode: 'open'}); outer.innerHTML = '<div></div>';
outer.firstChild.attachShadow({mode: 'open'}).innerHTML = '`+noteForm+`'</script>`)
	s.must(typeIn(s.ref(`textbox "Note"`), "hi"), click(s.ref(`button "Send"`)))
	assert.Equal(t, []string{"note=hi"}, s.Did())
}

func TestANewTabBecomesTheCurrentOneAndSaysSo(t *testing.T) {
	s := open(t, `<a href=/help target=_blank>Help</a> <button onclick="window.open('/help')">Pop</button>`,
		"/help", `<h1>Help text</h1><button onclick="window.close()">Close</button>`)
	assert.Contains(t, s.must(click(s.ref(`link "Help"`))).String(), "a new tab opened")
	assert.Contains(t, s.look(), `heading "Help text"`)
	assert.Contains(t, s.view, "/help (current)")

	s.must(call("browser_tabs", args{"action": "close"}), click(`button "Pop"`))
	assert.Contains(t, s.must(click(`button "Close"`)).String(), "the tab closed")
	assert.Contains(t, s.look(), `link "Help"`)
	_, _, err := s.batch(call("browser_tabs", args{"action": "select", "index": 3}))
	require.ErrorContains(t, err, "there is no tab 3")
}

func TestDialogsAreShownAndAnswered(t *testing.T) {
	s := open(t, `<script>alert('Welcome back')</script><button onclick="did('confirm ' + confirm('Really?'))">Ask</button>
<button onclick="did(prompt('Your name?'))">Name</button>`)
	assert.Contains(t, s.view, `the alert dialog "Welcome back" is open`)
	_, _, err := s.batch(click(`button "Ask"`))
	require.ErrorContains(t, err, "browser_handle_dialog")

	s.must(call("browser_handle_dialog", args{"accept": true}))
	s.look()
	assert.Equal(t, `a confirm dialog opened: "Really?"`, s.must(click(s.ref(`button "Ask"`))).String())
	s.must(call("browser_handle_dialog", args{"accept": false}), click(s.ref(`button "Name"`)),
		call("browser_handle_dialog", args{"accept": true, "promptText": "Ann"}))
	assert.Equal(t, []string{"confirm false", "Ann"}, s.Did())
}

func TestOnlyAGivenFileIsUploaded(t *testing.T) {
	t.Parallel()
	given, other := filepath.Join(t.TempDir(), "cv.txt"), filepath.Join(t.TempDir(), "private.txt")
	require.NoError(t, os.WriteFile(given, []byte("my cv"), 0o600))
	require.NoError(t, os.WriteFile(other, []byte("private"), 0o600))
	site := sitetest.New(t, map[string]string{"/": `<input type=file aria-label=CV onchange="this.files[0].text().then(did)">`})
	s := start(t, site, executor.Config{Files: []string{given}}).visit("/")

	assert.Equal(t, "a file chooser opened", s.must(click(s.ref(`"CV"`))).String())
	assert.Contains(t, s.look(), "a file chooser is open")
	_, _, err := s.batch(call("browser_file_upload", args{"paths": []string{other}}))
	require.ErrorContains(t, err, "only the files that the user gave")
	s.must(call("browser_file_upload", args{"paths": []string{"cv.txt"}}))
	assert.Eventually(t, func() bool { return assert.ObjectsAreEqual([]string{"my cv"}, s.Did()) }, 5*time.Second, 10*time.Millisecond)
}

func TestADownloadIsRequestedOnceAndKept(t *testing.T) {
	s := open(t, `<a href=/report>Export</a> <form action=/report><button>Export again</button></form>
<button onclick="Object.assign(document.createElement('a'), {href: window.URL.createObjectURL(new Blob(['made'])), download: 'made.txt'}).click()">Make</button>`)
	s.HandleFunc("/report", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", `attachment; filename="report.csv"`)
		_, _ = io.WriteString(w, "a,b")
	})
	assert.Equal(t, "downloaded report.csv", s.must(click(s.ref(`link "Export"`))).String())
	assert.Equal(t, 1, s.Hits("/report"))
	assert.Equal(t, "downloaded report-2.csv", s.must(click(s.ref(`button "Export again"`))).String())
	assert.Equal(t, "downloaded made.txt", s.must(click(s.ref(`button "Make"`))).String())
	require.Len(t, s.Downloads(), 3)
	content, err := os.ReadFile(s.Downloads()[0])
	require.NoError(t, err)
	assert.Equal(t, "a,b", string(content))
}

func TestACoveredTargetNamesWhatCoversIt(t *testing.T) {
	s := open(t, `<button onclick="did('saved')">Save</button><div style="position:fixed;inset:0;background:#fff8"><p>We use cookies</p><button>Accept</button></div>`)
	_, _, err := s.batch(click(`button "Save"`))
	require.ErrorContains(t, err, `covered by "We use cookies Accept"`)
	assert.Empty(t, s.Did())
}

// This page takes a core for itself, so the test runs beside no other.
func TestAPageThatNeverRestsDoesNotHoldUpItsCalls(t *testing.T) {
	site := sitetest.New(t, map[string]string{"/poll": "ok", "/": `<p id=clock></p><button onclick="did('go')">Go</button><button onclick="fetch('/hang')">Hang</button><script>
setInterval(() => clock.textContent = Date.now(), 20);
const spin = () => { clock.style.opacity = Math.random(); requestAnimationFrame(spin) }; spin();
(async () => { for (;;) { await fetch('/poll'); await new Promise((r) => setTimeout(r, 100)) } })();
(async () => { for (;;) await fetch('/hang') })(); new EventSource('/hang')</script>`})
	site.HandleFunc("/hang", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	s := start(t, site, executor.Config{}).visit("/")
	assert.Contains(t, s.must(click(s.ref(`button "Hang"`))).String(), "a request is still unanswered")
	for range 3 {
		// A call that had waited out its bound would say so.
		assert.NotContains(t, s.must(click(s.ref(`button "Go"`))).String(), "unanswered")
	}
	assert.Equal(t, []string{"go", "go", "go"}, s.Did())
}

func TestACallWaitsForItsOwnRequestsAndTimers(t *testing.T) {
	s := open(t, `<p id=out></p><button onclick="setTimeout(() => out.textContent = 'timer done', 300)">Timer</button>
<button onclick="fetch('/slow').then((r) => r.text()).then(() => setTimeout(() => out.textContent = 'fetch done', 100))">Fetch</button>
<button onclick="const x = new XMLHttpRequest(); x.onload = () => out.textContent = 'xhr done'; x.open('GET', '/slow'); x.send()">XHR</button>
<button onclick="setTimeout(() => location = '/slow', 100)">Leave</button><button>Idle</button>`)
	s.HandleFunc("/slow", func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(400 * time.Millisecond)
		sitetest.Write(w, "leave done")
	})
	assert.Equal(t, "nothing changed", s.must(click(`button "Idle"`)).String())
	for _, c := range [][2]string{{"Timer", "timer done"}, {"Fetch", "fetch done"}, {"XHR", "xhr done"}, {"Leave", "leave done"}} {
		s.must(click(`button "` + c[0] + `"`))
		assert.Contains(t, s.look(), c[1])
	}
}

func TestABoxIsSetToAStateNotToggled(t *testing.T) {
	s := open(t, `<form method=post action=/submit><label><input type=checkbox name=a checked>A</label><label><input type=checkbox name=b>B</label>
<label style="position:relative"><input type=checkbox name=c><span style="position:absolute;inset:0;background:red"></span>C</label>
<input aria-label=Name name=n><select aria-label=Size name=s><option>S<option value=l>Large</select><button>Send</button></form>`)
	assert.Equal(t, "already checked", s.must(call("browser_click", args{"target": s.ref(`checkbox "A"`), "checked": true})).String())
	s.must(call("browser_fill_form", args{"fields": []args{
		{"target": s.ref(`checkbox "A"`), "value": "true"}, {"target": s.ref(`checkbox "B"`), "value": "false"}, {"target": s.ref(`checkbox "C"`), "value": true},
		{"target": s.ref(`textbox "Name"`), "value": "Ann"}, {"target": s.ref(`combobox "Size"`), "value": "large"},
	}}))
	assert.Contains(t, s.look(), `checkbox "C" [ref=`+s.ref(`checkbox "C"`)+`] checked`)
	assert.Contains(t, s.view, `value="Large" options: "S" "Large"`)
	s.must(click(s.ref(`button "Send"`)))
	assert.Equal(t, []string{"a=on&c=on&n=Ann&s=l"}, s.Did())
}

func TestHoverDragAndBack(t *testing.T) {
	s := open(t, `<style>#m a { display: none } #m:hover a { display: block }</style><div id=m><button>Menu</button><a href=/next>Settings</a></div>
<p draggable=true>Card</p><p id=bin>Bin</p><script>bin.ondragover = (e) => e.preventDefault(); bin.addEventListener('drop', () => did('dropped'))</script>`, "/next", "next")
	s.must(call("browser_drag", args{"startTarget": s.ref(`"Card"`), "endTarget": s.ref(`"Bin"`)}))
	assert.Equal(t, []string{"dropped"}, s.Did())
	assert.Equal(t, s.URL+"/next", s.must(call("browser_hover", args{"target": s.ref(`button "Menu"`)}), click(`link "Settings"`)).URL)
	assert.Equal(t, s.URL+"/", s.must(call("browser_navigate_back", nil)).URL)
}

func TestOnlyWebAddressesAreOpened(t *testing.T) {
	s := open(t, `home`)
	for _, address := range []string{"file:///etc/hosts", "javascript:did(1)", "chrome://version", "data:text/html,x", "view-source:" + s.URL, ""} {
		_, _, err := s.batch(call("browser_navigate", args{"url": address}))
		require.ErrorContains(t, err, "only http and https", address)
	}
	assert.Contains(t, s.must(call("browser_navigate", args{"url": s.URL[len("http://"):] + "/missing"})).String(), "(HTTP 404)")
}

func TestTabsThatCloseThemselvesAtAnyMomentDoNotLoseTheBrowser(t *testing.T) {
	t.Parallel()
	site := sitetest.New(t, map[string]string{
		"/": `<button onclick="signIn()">Sign in</button><script>
			async function signIn() {
				const tabs = Array.from({ length: 12 }, () => window.open('/brief'));
				await new Promise((resolve) => setTimeout(resolve, 3000));
				for (const tab of tabs.reverse()) {
					tab.close();
					await new Promise((resolve) => setTimeout(resolve, 40));
				}
				did('all closed');
			}
		</script>`,
		"/brief": `<p>One moment`,
	})
	// A locale gets the session a server of its own, which knows of its tabs.
	s := start(t, site, executor.Config{Locale: "en"}).visit("/")
	_, _, err := s.batch(click(`button "Sign in"`))
	require.NotErrorIs(t, err, executor.ErrLost)
	for deadline := time.Now().Add(waittest.Patience); s.lastDid() != "all closed"; {
		require.True(t, time.Now().Before(deadline), "the page never closed its tabs")
		_, _, err = s.batch(call("browser_tabs", args{"action": "list"}))
		require.NotErrorIs(t, err, executor.ErrLost)
	}
}

func TestATargetIsSoughtOnThePageThatAWaitHasEndedOn(t *testing.T) {
	s := open(t, `<button onclick="due = Date.now() + 1500">Renew</button><button onclick="did('idle')">Idle</button><p id=out>Entered</p>
<script>let due = Infinity; setInterval(() => { if (Date.now() > due) { due = Infinity; out.append(' Renewed') } }, 100)</script>`)
	s.must(click(`button "Renew"`), call("browser_wait_for", args{"text": "Renewed"}))
	s.must(click(`button "Idle"`))
	assert.Equal(t, []string{"idle"}, s.Did())
}
