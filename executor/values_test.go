package executor_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/executor"
)

// masks are the kinds of field that rewrite what is typed. Each field's Save button tells the server of its value.
const masks = `<script>
const digits = (field) => field.value.replace(/\D/g, '');
const cents = (field, locale) => field.value = (digits(field) / 100).toLocaleString(locale, {minimumFractionDigits: 2});
const german = (field) => field.value &&= Number(field.value.replaceAll('.', '').replace(',', '.')).toLocaleString('de');
const slashes = (field) => field.value = digits(field).replace(/^(\d\d)(\d\d?)?(\d{1,4})?.*/, (_, ...parts) => parts.slice(0, 3).filter(Boolean).join('/'));
const countKeys = (field, event) => {
  if (/^\d$/.test(event.key)) field.keys = (field.keys ?? '') + event.key;
  if (event.key === 'Backspace') field.keys = field.keys?.slice(0, -1);
};
const phone = (field) => field.value = (field.keys ?? '').replace(/^(\d{3})(\d+)/, '($1) $2');
const complete = (field, event) => {
  const typed = field.value.length;
  if (typed && 'Anna'.startsWith(field.value) && event.inputType.startsWith('insert')) { field.value = 'Anna'; field.setSelectionRange(typed, 4) }
};
</script>`

func TestATypedValueReachesTheSiteAsWhatItIsOrNotAtAll(t *testing.T) {
	tests := []struct{ field, text, saved, failure string }{
		{field: `oninput="cents(this, 'en')"`, text: "125", saved: "125.00"},
		{field: `oninput="cents(this, 'de')"`, text: "1234.5", saved: "1.234,50"},
		{field: `lang=de onblur="german(this)"`, text: "12.50", saved: "12,5"},
		{field: `onblur="german(this)"`, text: "12.50", saved: "12,5"},
		{field: `lang=de onblur="german(this)"`, text: "1250", saved: "1.250"},
		{field: `onblur="german(this)"`, text: "1250", saved: "1.250"},
		{field: `placeholder=0,00`, text: "12.50", saved: "12,50"},
		{field: `lang=de`, text: "3.12", saved: "3.12"},
		{field: `placeholder=dd/mm/yyyy oninput="slashes(this)"`, text: "2026-03-04", saved: "04/03/2026"},
		{field: `lang=en-US oninput="slashes(this)"`, text: "2026-03-04", saved: "03/04/2026"},
		{field: `value=25/12/2025 oninput="slashes(this)"`, text: "2026-03-04", saved: "04/03/2026"},
		{field: `onkeydown="countKeys(this, event)" oninput="phone(this)"`, text: "5551234567", saved: "(555) 1234567"},
		{field: `onkeydown="countKeys(this, event)" onblur="phone(this)"`, text: "555 123 4567", saved: "(555) 1234567"},
		{field: `oninput="complete(this, event)"`, text: "Ann", saved: "Ann"},

		{field: `value=150 onblur="this.value = Math.max(100, this.value)"`, text: "1", saved: "150", failure: `changed the value to "100"`},
		{field: `oninput="this.value = digits(this)"`, text: "12.50", failure: `changed the value to "1250"`},
		{field: `oninput="slashes(this)"`, text: "2026-03-04", failure: `changed the value to "20/26/0304"`},
		{field: `lang=en-GB onblur="this.value &&= '03/04/2026'"`, text: "2026-03-04", failure: `changed the value to "03/04/2026"`},
	}
	page := masks
	for i, test := range tests {
		page += fmt.Sprintf(`<form onsubmit="did(this[0].value); return false"><input aria-label=F%d %s><button>Save %d</button></form>`, i, test.field, i)
	}
	s := open(t, page)
	for i, test := range tests {
		save := click(fmt.Sprintf(`button "Save %d"`, i))
		_, _, err := s.batch(typeIn(fmt.Sprintf(`textbox "F%d"`, i), test.text), save)
		if test.failure != "" {
			assert.ErrorContains(t, err, test.failure, test.field)
			_, _, err = s.batch(save) // the wrong value is not left in the field
		}
		assert.NoError(t, err, test.field)
		assert.Equal(t, test.saved, s.lastDid(), test.field)
	}
	assert.Len(t, s.Did(), len(tests))
}

func TestAFieldThatSavesItselfNeverSavesWhatItsMaskMadeOfTheFirstTry(t *testing.T) {
	s := open(t, masks+`<input aria-label=Price oninput="cents(this, 'en'); clearTimeout(this.timer); this.timer = setTimeout(() => did(this.value), 900)">`)
	s.must(typeIn(`label "Price"`, "125"))
	assert.Equal(t, []string{"125.00"}, s.Did())
}

func TestATextIsNotTypedAgainWhereThatCouldDoHarm(t *testing.T) {
	s := open(t, `<input aria-label=Barcode oninput="if (this.value.length > 3) { did(this.value); this.value = '' }">
<table><tr><td id=who>Ann<td><input aria-label=Rank oninput="did(who.innerText + '=' + this.value); who.innerText = 'Bob'; this.value = 7"></table>`)
	for _, typing := range []executor.Call{typeIn(`label "Barcode"`, "4006"), typeIn(`textbox "Rank"`, "9")} {
		_, _, err := s.batch(typing)
		require.Error(t, err)
	}
	assert.Equal(t, []string{"4006", "Ann=9"}, s.Did())
}

func TestACellIsNotSavedWithWhatTheMaskOfItsEditorMadeOfTheText(t *testing.T) {
	s := open(t, masks+`<table><tr><th>Part<th>Price<tr><td>P-1<td id=cell ondblclick="this.innerHTML = '<input>'; this.firstChild.focus()" oninput="cents(event.target, 'en')"
onkeydown="if (event.key === 'Enter') did(this.innerText = event.target.value); if (event.key === 'Escape') this.innerText = '9.00'">9.00</table>`)
	_, _, err := s.batch(typeIn(`text "9.00" in "P-1"`, "125"))
	require.ErrorContains(t, err, "not saved")
	s.must(typeIn(`text "9.00" in "P-1"`, "125.00"))
	assert.Equal(t, []string{"125.00"}, s.Did())
}

func TestAPartThatDoesNotFitLeavesTheTextAsItWas(t *testing.T) {
	s := open(t, `<textarea id=a aria-label=Note maxlength=16>Call Ann today</textarea><button onclick="did(a.value)">Save</button>`)
	_, _, err := s.batch(call("browser_type", args{"target": `textbox "Note"`, "oldText": "Ann", "text": "Annabelle"}))
	require.ErrorContains(t, err, "not what was given")
	s.must(click(`button "Save"`))
	assert.Equal(t, []string{"Call Ann today"}, s.Did())
}

// order is a form whose last field runs a script, as a late one of the page's own would run between two calls.
const order = `<form id=f onsubmit="did(new URLSearchParams(new FormData(this))); return false">
<input aria-label=Name name=who><select aria-label=Size name=size><option>S<option>L</select><label><input type=checkbox name=gift>Gift</label>
<input aria-label=Seats name=seats onchange="this.value = Math.max(2, this.value)">
<input aria-label=Script onchange="const script = this.value; setTimeout(() => eval(script))"><button>Save</button></form>
<div role=button onclick="f.requestSubmit()">Send</div>`

func TestAPressDoesNotSendAFormThatThePageHasWipedOrRewritten(t *testing.T) {
	s := open(t, order)
	enter := call("browser_press_key", args{"key": "Enter"})
	for _, test := range []struct {
		script  string
		press   executor.Call
		failure string
	}{
		{`f.reset()`, click(`button "Save"`), `"Name" after it was filled in. That field now is empty`},
		{`f.innerHTML = f.innerHTML`, click(`button "Save"`), `"Name"`},
		{`f.who.value = 'Anna'`, click(`button "Send"`), `now holds "Anna"`},
		{`f.size.value = 'S'; f.who.focus()`, enter, `"Size"`},
		{`f.gift.checked = false`, click(`button "Save"`), "now is unchecked"},
	} {
		s.visit("/")
		s.must(typeIn(`label "Name"`, "Ann"), choose(`label "Size"`, "L"), switchOn(`checkbox "Gift"`))
		_, _, _ = s.batch(typeIn(`label "Script"`, test.script)) // the script may wipe its own field too
		for range 2 {
			_, _, err := s.batch(test.press)
			assert.ErrorContains(t, err, test.failure, test.script)
		}
	}
	require.Empty(t, s.Did())

	s.must(switchOn(`checkbox "Gift"`), click(`button "Save"`))
	assert.Equal(t, []string{"who=Ann&size=L&gift=on&seats="}, s.Did())
}

func TestAPressDoesNotSendAnEditorThatWasWipedInItsOwnFrame(t *testing.T) {
	s := open(t, `<iframe id=editor srcdoc="<div contenteditable aria-label=Body id=body style='height: 50px'></div>"></iframe>
<input aria-label=Title oninput="text().innerText = ''"><button onclick="did(text().innerText); text().innerText = ''">Save</button><button onclick="did('closed')">Close</button>
<script>const text = () => editor.contentDocument.getElementById('body')</script>`)
	_, _, err := s.batch(typeIn(`textbox "Body"`, "Dear all"), typeIn(`label "Title"`, "News"), click(`button "Save"`))
	require.ErrorContains(t, err, `"Body"`)
	s.must(typeIn(`textbox "Body"`, "Dear all"), click(`button "Save"`), click(`button "Close"`))
	assert.Equal(t, []string{"Dear all", "closed"}, s.Did())
}

func TestAPressDoesNotSendAValueThatItsFieldCorrectsAtThatVeryPress(t *testing.T) {
	s := open(t, order)
	_, _, err := s.batch(call("browser_type", args{"target": `label "Seats"`, "text": "1", "submit": true}))
	require.ErrorContains(t, err, `now holds "2"`)
	_, _, err = s.visit("/").batch(typeIn(`label "Seats"`, "1"), click(`text "Send"`))
	require.ErrorContains(t, err, `"2"`)
	assert.Empty(t, s.Did())
}

func TestAFieldThatThePageRightlyChangesStopsNoPress(t *testing.T) {
	s := open(t, `<input type=search aria-label=Find id=find_><label><input type=checkbox onclick="find_.value = ''">Open only</label>
<div><span id=tags></span><input aria-label=Tag onkeydown="if (event.key === 'Enter') { tags.append(this.value); this.value = '' }"></div>
<input aria-label=Item id=item><button onclick="item.value = ''">Add</button>
<input aria-label=City id=city><button onmousedown="city.value = 'Lisbon, Portugal'">Lisbon</button>
<input aria-label=Zip id=zip><div role=option onclick="zip.value = '1000-001'">1000-001</div>
<input aria-label=Card onblur="this.value = this.value.replace(/(\d{4})(?=\d)/g, '$1 ')">
<div id=step><input aria-label=Answer name=answer></div><button onclick="step.innerHTML = step.innerHTML">Next</button>
<form onsubmit="did(this.key.value); return false"><input aria-label=Key name=key><button onclick="this.form.key.value = 'hashed'">Sign</button></form>
<input aria-label=Filter id=filter_><label><input type=checkbox onclick="filter_.value = ''">Bug</label>
<button onclick="did('done')">Done</button>`)
	s.must(
		typeIn(`searchbox "Find"`, "tea"), switchOn(`checkbox "Open only"`),
		call("browser_type", args{"target": `label "Tag"`, "text": "vip", "submit": true}),
		typeIn(`label "Item"`, "Jam"), click(`button "Add"`),
		typeIn(`label "City"`, "Lis"), click(`button "Lisbon"`),
		typeIn(`label "Zip"`, "100"), click(`option "1000-001"`),
		typeIn(`label "Card"`, "4111111111111111"),
		typeIn(`label "Answer"`, "Yes"), click(`button "Next"`),
		typeIn(`label "Key"`, "plain"), click(`button "Sign"`),
		typeIn(`label "Filter"`, "bu"), switchOn(`checkbox "Bug"`),
		click(`button "Done"`),
	)
	assert.Equal(t, []string{"hashed", "done"}, s.Did())
}

func TestAnOptionIsNeverReplacedByALongerOne(t *testing.T) {
	s := open(t, `<select aria-label=Rows onchange="did(this.value)"><option>5<option value=10>10,000<option value=60>1 hour</select>
<div><div>Limit</div><div id=box style="width: 200px; border: 1px solid" onclick="list.hidden = !list.hidden">Choose</div>
<div id=list hidden style="position: absolute; background: #fff" onclick="list.hidden = true; did(box.textContent = event.target.textContent)">
<div>10,000</div><div>20 - 50</div><div>Admin (read-only)</div><div>Paris, Texas</div><div>Open (12)</div></div></div>`)
	for _, wrong := range []executor.Call{
		choose(`label "Rows"`, "10"), choose(`label "Limit"`, "10"), choose(`label "Limit"`, "20"), choose(`label "Limit"`, "Admin"), choose(`label "Limit"`, "Paris"),
	} {
		_, _, err := s.batch(wrong)
		assert.ErrorContains(t, err, "it has no option", wrong.Args)
	}
	s.must(choose(`label "Rows"`, "60"), choose(`label "Limit"`, "Open"))
	assert.Equal(t, []string{"60", "Open (12)"}, s.Did())
}

func TestADateIsWrittenInItsFieldsOrderWhateverThePagesLanguage(t *testing.T) {
	s := open(t, `<div lang=en-US><input aria-label=Start id=a onblur="parse(this)"><input aria-label=End id=b value=03/04/2027 onblur="parse(this)">
<input aria-label=Due id=c onclick="month.hidden = false" onblur="parse(this)"><button onclick="did([a.value, b.value, c.value])">Save</button>
<div id=month hidden style="position: absolute" onclick="did(c.value = event.target.innerText.padStart(2, 0) + '/03/2027'); month.hidden = true"><p>March 2027</p></div></div>
<script>
for (let day = 1; day <= 31; day++) month.insertAdjacentHTML('beforeend', '<b>' + day + '</b> ');
const parse = (field) => { if (!/^\d\d\/(0\d|1[012])\/\d{4}$/.test(field.value)) field.value = field.defaultValue };
</script>`)
	s.must(typeIn(`textbox "Start"`, "2027-03-04"), typeIn(`textbox "End"`, "2027-03-04"), typeIn(`textbox "Due"`, "2027-03-04"), click(`button "Save"`))
	assert.Equal(t, []string{"04/03/2027", "04/03/2027,04/03/2027,04/03/2027"}, s.Did())
}

func TestATextThatOnlySearchesASelectChoosesItsOptionOrFails(t *testing.T) {
	s := open(t, `<div style="border: 1px solid; width: 300px"><span id=owner>Bob</span><input role=combobox aria-label=Owner aria-activedescendant=first
onclick="menu.hidden = false" oninput="menu.hidden = false" onblur="setTimeout(() => { this.value = ''; menu.hidden = true })"
onkeydown="if (event.key === 'Enter') owner.innerText = 'Anna'"></div>
<div id=menu hidden style="position: absolute; left: 400px" onmousedown="return false" onclick="owner.innerText = event.target.innerText; document.activeElement.blur()">
<div role=option id=first>Anna</div><div role=option>Ann</div></div>
<div style="border: 1px solid; width: 300px"><input id=city role=combobox aria-label=City aria-activedescendant=first></div>
<section><h2>Finish</h2><button onclick="did(owner.innerText + city.value)">Save</button></section>`)
	save := click(`button "Save"`)
	_, _, err := s.batch(typeIn(`label "Owner"`, "An"), save)
	require.ErrorContains(t, err, `no option "An"`)
	s.visit("/").must(typeIn(`label "Owner"`, "Ann"), typeIn(`label "City"`, " of Rome"), save)
	s.visit("/").must(call("browser_type", args{"target": `label "Owner"`, "text": "Ann", "submit": true}), save)
	s.visit("/").must(typeIn(`label "Owner"`, "An"), click(`option "Anna"`), save)
	// A call that is made by itself cannot know what follows.
	for _, calls := range [][]executor.Call{{typeIn(`label "Owner"`, "An"), click(`option "Anna"`), save}, {typeIn(`label "Owner"`, "Ann"), save}} {
		s.visit("/")
		for _, one := range calls {
			s.must(one)
		}
	}
	assert.Equal(t, []string{"Ann of Rome", "Ann", "Anna", "Anna", "Ann"}, s.Did())
}

func TestAClickDoesNotSendAFormThatHasReloadedItself(t *testing.T) {
	s := open(t, order)
	s.must(typeIn(`label "Name"`, "Ann"))
	_, _, _ = s.batch(typeIn(`label "Script"`, "location.reload()"))
	_, _, err := s.batch(click(`button "Save"`))
	require.ErrorContains(t, err, `"Name"`)
	s.must(typeIn(`label "Name"`, "Bob"))
	s.visit("/").must(click(`button "Save"`)) // a reload that was asked for starts afresh
	assert.Equal(t, []string{"who=&size=S&seats="}, s.Did())
}
