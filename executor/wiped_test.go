package executor_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/executor"
)

// invoice is a form with buttons that redraw it or clear it, some by mistake and some rightly.
const invoice = `<form id=f onsubmit="if (event.submitter.name) redraw(1); else save(); return false"><div id=fields></div><ul id=added></ul>
<button type=button onclick="redraw(1)">Add line</button>
<button name=more>Add by submit</button>
<button type=button onclick="fetch('/lines').then(() => redraw(1))">Add from server</button>
<button type=button onclick="const who = f.who.value; redraw(1); f.who.value = who">Add and keep the name</button>
<button type=button onclick="redraw(0)">Recalculate</button>
<button type=button onclick="fetch('/lines').then(() => f.who.value = '')">Look up</button>
<button type=button onclick="fields.insertAdjacentHTML('beforeend', line)">Append</button>
<button type=button onclick="added.innerHTML += '<li>' + f.who.value; f.reset()">Put on the list</button>
<button type=button onclick="save()">Send now</button>
<button type=button onclick="redraw(0)">Cancel</button><button type=reset>Start over</button>
<button>Save</button></form>
<script>
let lines = 1;
const line = '<input aria-label=Count name=count value=1>';
const redraw = (more) => fields.innerHTML = '<input aria-label=Name name=who>' + line.repeat(lines += more);
const save = () => { did(new URLSearchParams(new FormData(f))); f.reset() };
redraw(0);
</script>`

func TestAFormIsNotSentWithoutWhatAnEarlierButtonHasWiped(t *testing.T) {
	s := open(t, invoice, "/lines", "ok")
	for _, test := range []struct {
		buttons []string
		lost    string
	}{
		{[]string{"Add line"}, "Name"},
		{[]string{"Add by submit"}, "Name"},
		{[]string{"Add from server"}, "Name"},
		{[]string{"Recalculate"}, "Name"},
		{[]string{"Look up"}, "Name"},
		{[]string{"Add and keep the name"}, "Count"},
		{[]string{"Append", "Add line"}, "Name"},
	} {
		s.visit("/").must(typeIn(`label "Name"`, "Ann"), typeIn(`label "Count"`, "7"))
		for _, button := range test.buttons {
			s.must(click(`button "` + button + `"`))
		}
		_, _, err := s.batch(click(`button "Save"`))
		assert.ErrorContains(t, err, `changed the field "`+test.lost+`"`, test.buttons)
	}
	assert.Empty(t, s.Did())
}

func TestAFormThatWasRightlyClearedStopsNoLaterPress(t *testing.T) {
	s := open(t, invoice)
	for _, button := range []string{"Save", "Send now", "Put on the list", "Cancel", "Start over"} {
		s.must(typeIn(`label "Name"`, "Ann"), typeIn(`label "Count"`, "7"), click(`button "`+button+`"`), click(`button "Save"`))
	}
	s.must(typeIn(`label "Name"`, "Bob"), click(`button "Add line"`), typeIn(`label "Name"`, "Bob"), click(`button "Save"`))
	const full, empty = "who=Ann&count=7", "who=&count=1"
	assert.Equal(t, []string{full, empty, full, empty, empty, empty, empty, "who=Bob&count=1&count=1"}, s.Did())
}

func TestAChoiceIsLostWithItsLineUnlessTheButtonHasPutItOnThePage(t *testing.T) {
	s := open(t, `<form onsubmit="did(this.querySelector('select').value); return false"><div id=lines><select aria-label=Size name=size><option>Small<option>Large</select></div><p id=cart></p>
<button type=button onclick="lines.innerHTML += lines.innerHTML">Add line</button>
<button type=button onclick="cart.innerText = this.form.size.value; lines.innerHTML += ''">Take</button><button>Save</button></form>`)
	_, _, err := s.batch(choose(`label "Size"`, "Large"), click(`button "Add line"`), click(`button "Save"`))
	require.ErrorContains(t, err, `changed the field "Size"`)
	s.visit("/").must(choose(`label "Size"`, "Large"), click(`button "Take"`), click(`button "Save"`))
	assert.Equal(t, []string{"Small"}, s.Did())
}

func TestFieldsWithNoFormAreNotSentWithoutWhatANewLineHasWiped(t *testing.T) {
	s := open(t, `<div id=fields><input aria-label=Name id=who></div><button onclick="fields.innerHTML += '<input aria-label=Count>'">Add line</button>
<button onclick="did(who.value)">Save</button>`)
	_, _, err := s.batch(typeIn(`label "Name"`, "Ann"), click(`button "Add line"`), click(`button "Save"`))
	require.ErrorContains(t, err, `changed the field "Name"`)
	assert.Empty(t, s.Did())
}

func TestAClickDoesNotSendTheTicksAndChoicesThatAReloadHasLost(t *testing.T) {
	s := open(t, `<form id=f autocomplete=off onsubmit="did(new URLSearchParams(new FormData(this))); location.reload(); return false">
<select aria-label=Size name=size><option>S<option>L</select><label><input type=checkbox name=gift>Gift</label>
<label><input type=radio name=by value=sea checked>Sea</label><label><input type=radio name=by value=air>Air</label><button>Save</button></form>
<label><input type=checkbox autocomplete=off>Loose</label><div role=switch aria-checked=false onclick="this.ariaChecked = true">Alerts</div>
<select aria-label=Again autocomplete=off onchange="location[this.value](location.href)"><option><option>reload<option>assign</select>
<button onclick="did('all')">Apply</button>`)
	for _, test := range []struct {
		entry            executor.Call
		way, press, lost string
	}{
		{choose(`label "Size"`, "L"), "reload", "Save", "Size"},
		{switchOn(`checkbox "Gift"`), "reload", "Save", "Gift"},
		{click(`radio "Air"`), "assign", "Save", "Air"},
		{click(`checkbox "Loose"`), "reload", "Apply", "Loose"},
		{click(`switch "Alerts"`), "reload", "Apply", "Alerts"},
	} {
		s.visit("/").must(test.entry)
		_, _, _ = s.batch(choose(`label "Again"`, test.way)) // this choice is lost too
		_, _, err := s.batch(click(`button "` + test.press + `"`))
		assert.ErrorContains(t, err, `changed the field "`+test.lost+`"`)
	}
	require.Empty(t, s.Did())

	// A reload that follows the sending has lost nothing.
	s.visit("/").must(choose(`label "Size"`, "L"), switchOn(`checkbox "Gift"`), click(`button "Save"`), click(`button "Apply"`))
	assert.Equal(t, []string{"size=L&gift=on&by=sea", "all"}, s.Did())
}
