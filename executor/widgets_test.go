package executor_test

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/testkit/browsertest"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
)

// divSelect is a dropdown of plain boxes, whose list of 200 draws only ten at a time.
const divSelect = `<style>#box { width: 200px; border: 1px solid } #list { position: absolute; height: 200px; width: 200px; overflow: auto; background: #fff } .o { position: absolute; height: 20px }</style>
<div><div>Shelf</div><div id=box>Choose</div><div id=list hidden><div id=all style="height: 4000px; position: relative"></div></div></div><script>
const draw = () => { const top = Math.floor(list.scrollTop / 20); all.innerHTML = Array.from({length: 10}, (_, i) => '<div class=o style="top: ' + (top + i) * 20 + 'px">Shelf ' + (top + i + 1) + '</div>').join('') };
list.onscroll = draw;
document.addEventListener('click', (e) => {
  if (e.target.id === 'box') { list.hidden = !list.hidden; draw() }
  if (e.target.matches('.o')) { list.hidden = true; if (e.target.textContent !== 'Shelf 3') did(box.textContent = e.target.textContent) }
})</script>`

func TestAWidgetOfPlainBoxesTakesEachIntentInOneCall(t *testing.T) {
	for name, test := range map[string]struct {
		html  string
		calls []executor.Call
		did   string
	}{
		"a switch":       {divSwitch, []executor.Call{switchOn(`label "Sounds"`), switchOn(`label "Dark mode"`)}, "dark=true"},
		"a virtual list": {divSelect, []executor.Call{choose(`label "Shelf"`, "Shelf 170")}, "Shelf 170"},
		"a date that Enter commits": {
			`<form method=post action=/submit><label>Due date <input onkeydown="if (event.key === 'Enter') due.value = this.value"></label><input type=hidden id=due name=due><button>Save</button></form>`,
			[]executor.Call{typeIn(`label "Due date"`, "2027-03-05"), click(`button "Save"`)}, "due=2027-03-05",
		},
		"a slider that takes only keys": {
			`<div role=slider aria-label=Heat tabindex=0 aria-valuenow=3 aria-valuemax=9 style="height: 20px" onkeydown="this.ariaValueNow -= event.key === 'ArrowLeft' ? 1 : -1" onblur="did(this.ariaValueNow)"></div><button>Next</button>`,
			[]executor.Call{typeIn(`label "Heat"`, "7"), click(`button "Next"`)}, "7",
		},
		"code boxes": {
			`<p>Code</p><div id=boxes oninput="event.target.nextSibling?.focus()"><input maxlength=1><input maxlength=1><input maxlength=1><input maxlength=1></div><button onclick="did([...boxes.children].map((box) => box.value).join(''))">Check</button>`,
			[]executor.Call{typeIn(`label "Code"`, "4938"), click(`button "Check"`)}, "4938",
		},
		"the one field with no name": {
			`<input aria-label=Search><br><br><textarea></textarea><button title="Save [s]" onclick="did(document.querySelector('textarea').value)"></button>`,
			[]executor.Call{typeIn(`textbox ""`, "Text"), click(`button "Save"`)}, "Text",
		},
		"a cell whose row is drawn anew": {
			`<table><tr><th>Part<th>Stock<th>Least<tbody id=rows ondblclick="event.target.insertAdjacentHTML('afterend', '<td><input id=editor>'); editor.focus()"
			onkeydown="if (event.key === 'Enter') { did(editor.value); draw(editor.value) }"></table>
			<script>const draw = (stock) => rows.innerHTML = '<tr><td>P-1<td>' + stock + '<td>25'; draw(26)</script>`,
			[]executor.Call{call("browser_type", args{"target": `text "26" in "P-1"`, "text": "37", "submit": true})}, "37",
		},
		"a dropdown that wakes late": {
			`<div role=combobox aria-label=Size id=box onclick="this.ready ? list.hidden = !list.hidden : new Worker('data:,setTimeout(() => postMessage(1), 300)').onmessage = () => box.ready = true">Choose…</div>
			<div id=list hidden style="position: absolute" onclick="list.hidden = true; did(box.textContent = event.target.textContent)"><div>Small</div><div>Large</div></div>`,
			[]executor.Call{choose(`combobox "Size"`, "Large")}, "Large",
		},
		"a cell that holds a field": {
			`<table><tr><th>Part<th>Stock<tr><td>P-1<td aria-label=Count><input onkeydown="if (event.key === 'Enter') did(this.value)"></table>`,
			[]executor.Call{call("browser_type", args{"target": `cell "Count"`, "text": "37", "submit": true})}, "37",
		},
		"dots for an ellipsis": {
			`<input placeholder="Search users…" oninput="did(this.value)">`, []executor.Call{typeIn(`textbox "Search users..."`, "Ann")}, "Ann",
		},
		"a row's only link": {
			`<table><tr><th>User<th>Name<tr><td><a href=#im onclick="did('im')">im</a><td>Ines Moreau</table><a href=#help>Help</a>`,
			[]executor.Call{click(`link in "Ines Moreau"`)}, "im",
		},
		"a closed shadow root": {
			`<div id=host></div><script>host.attachShadow({mode: 'closed'}).innerHTML = '<button onclick="did(1)">Inside</button>'</script>`,
			[]executor.Call{click(`button "Inside"`)}, "1",
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := open(t, test.html)
			s.must(test.calls...)
			assert.Equal(t, []string{test.did}, s.Did())
		})
	}
}

func TestAChoiceInAPlainFieldLeavesItsDialogOpen(t *testing.T) {
	s := open(t, `<dialog id=form><label>Company <input oninput="fault.textContent = 'It is required'"></label><p id=fault></p></dialog><script>form.showModal()</script>`)
	_, _, err := s.batch(choose(`textbox "Company"`, "Acme"))
	require.ErrorContains(t, err, "no option")
	assert.Contains(t, s.look(), `textbox "Company"`)
}

func TestACallFailsIfItsResultIsNotWhatWasAsked(t *testing.T) {
	s := open(t, divSelect+`<input aria-label=Short maxlength=3><input aria-label=Tint type=color value=#000000 onchange="this.value = '#000000'">`)
	for message, wrong := range map[string]executor.Call{
		`does not show "Shelf 3"`: choose(`label "Shelf"`, "Shelf 3"),
		"and 170 more":            choose(`label "Shelf"`, "Attic"),
		"not what was given":      typeIn(`label "Short"`, "abcdef"),
		"the value did not stay":  typeIn(`label "Tint"`, "#ff0000"),
	} {
		_, _, err := s.batch(wrong)
		assert.ErrorContains(t, err, message)
	}
}

func TestADateThatItsFieldTakesBackIsNotSaved(t *testing.T) {
	for name, field := range map[string]string{
		"at once":     `<input name=due value=2026-01-01 onblur="this.value = '2026-01-01'">`,
		"soon after":  `<input name=due value=2026-01-01 onblur="setTimeout(() => this.value = '2026-01-01', 60)">`,
		"for another": `<input name=due value=2026-01-01 onblur="this.value = '2026-12-31'">`,
	} {
		t.Run(name, func(t *testing.T) {
			s := open(t, `<form method=post action=/submit><label>Due date `+field+`</label><button>Save</button></form>`)
			_, done, err := s.batch(typeIn(`label "Due date"`, "2027-03-05"), click(`button "Save"`))
			require.ErrorContains(t, err, "2026-")
			assert.Zero(t, done)
			assert.Empty(t, s.Did())
		})
	}
}

func TestANumberThatItsFieldCorrectsWhenLeftFailsTheCallThatTypedIt(t *testing.T) {
	s := open(t, `<input type=number aria-label=Seats oninput="this.className = 'touched'" onblur="this.value = Math.min(100, this.value)">`)
	_, _, err := s.batch(typeIn(`label "Seats"`, "250"))
	assert.ErrorContains(t, err, `changed the value to "100"`)
}

func TestAChoiceThatFailsHalfwaySaysWhatItHasChosen(t *testing.T) {
	s := open(t, divSelect)
	_, _, err := s.batch(choose(`label "Shelf"`, "Shelf 2", "Attic"))
	assert.ErrorContains(t, err, `"Shelf 2" was chosen before that`)
}

func TestAChoiceIsNotTakenForALongerOneThatHoldsItsWords(t *testing.T) {
	s := open(t, `<div><div>Size</div><div id=box style="width: 200px; border: 1px solid" onclick="list.hidden = !list.hidden">Choose</div>
<div id=list hidden style="position: absolute; background: #fff" onclick="list.hidden = true; box.textContent = 'Extra Large'"><div>Large</div><div>Extra Large</div></div></div>`)
	_, _, err := s.batch(choose(`label "Size"`, "Large"))
	assert.ErrorContains(t, err, `does not show "Large"`)
}

func TestAVirtualGridWithItsHeaderInAnotherTableIsReadWhole(t *testing.T) {
	s := open(t, `<div><table><tr><th>Part<th>Stock</table><div id=port style="height: 400px; overflow: auto"><div style="height: 20000px; position: relative">
<table id=rows style="position: absolute; border-spacing: 0"></table></div></div></div><script>
(port.onscroll = () => { const top = Math.min(980, Math.floor(port.scrollTop / 20)); rows.style.top = top * 20 + 'px';
rows.innerHTML = Array.from({length: 20}, (_, i) => '<tr style="height: 20px"><td>P-' + (top + i + 1) + '<td>7').join('') })()</script>`)
	var rows []map[string]string
	require.NoError(t, json.Unmarshal(s.must(call("read_table", args{"target": s.ref("table")})).Data, &rows))
	require.Len(t, rows, 1000)
	assert.Equal(t, map[string]string{"Part": "P-1000", "Stock": "7"}, rows[999])
}

func TestAFileIsDroppedOnAZoneAndAPickerThatWouldRefuseItSaysSo(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "terms.pdf")
	require.NoError(t, os.WriteFile(file, []byte("%PDF"), 0o600))
	site := sitetest.New(t, map[string]string{"/": `<div ondragover="return false" ondrop="did(event.dataTransfer.files[0].name); return false">Drop here</div>
<label>Photo <input type=file accept="image/*" onchange="did('photo')"></label>`})
	s := start(t, site, executor.Config{Files: []string{file}}).visit("/")

	s.must(call("browser_file_upload", args{"target": `text "Drop here"`, "paths": []string{"terms.pdf"}}))
	_, _, err := s.batch(call("browser_file_upload", args{"target": `label "Photo"`, "paths": []string{"terms.pdf"}}))
	require.ErrorContains(t, err, "takes only image/*")
	assert.Equal(t, []string{"terms.pdf"}, s.Did())
}

func TestAPrintBecomesAPDFAndAPDFInATabShowsItsText(t *testing.T) {
	t.Parallel()
	site := sitetest.New(t, map[string]string{"/": `<h1>Receipt 77</h1><button onclick="print()">Print</button><a href=/receipt.pdf target=_blank>File</a>
<button onclick="fetch('/receipt.pdf').then((r) => r.blob()).then((blob) => window.open(window.URL.createObjectURL(blob)))">Blob</button>`})
	s := start(t, site, executor.Config{BrowserPath: browsertest.Whole(t)}).visit("/") // the headless shell has no viewer for a PDF
	require.True(t, s.must(click(`button "Print"`)).Has(executor.Downloaded))
	s.HandleFunc("/receipt.pdf", func(w http.ResponseWriter, r *http.Request) { http.ServeFile(w, r, s.Downloads()[0]) })

	for _, opener := range []string{`link "File"`, `button "Blob"`} {
		outcome := s.must(click(opener))
		require.True(t, outcome.Has(executor.TabChanged), outcome.String())
		assert.Contains(t, s.look(), "Receipt 77", opener)
		assert.NotContains(t, s.view, "button", opener)
		assert.NoError(t, s.Await(t.Context(), executor.Condition{Text: "Receipt 77"}, 0))
		s.must(call("browser_tabs", args{"action": "close"}))
	}
}

func TestASharedWorkerIsNotWaitedFor(t *testing.T) {
	s := open(t, `<a href=/next>Next</a>`, "/next", `<script>new SharedWorker('/worker.js')</script>Here`)
	s.HandleFunc("/worker.js", func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Type", "text/javascript") })
	assert.False(t, s.must(click(`link "Next"`)).Has(executor.Unanswered))
}
