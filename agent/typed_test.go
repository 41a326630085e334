package agent_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/planner"
	"github.com/graphrun/graphrun/planner/recipe"
)

// replaySteps runs the steps of a program with no model, and returns its status and its answer.
func (r *trial) replaySteps(steps string) (planner.Status, string) {
	r.t.Helper()
	parsed, err := recipe.Parse([]byte("version: 2\ngoal: Fill it in\nvars: {given: '1.125'}\nsteps:\n" + steps))
	require.NoError(r.t, err)
	r.goal.Recipe, r.config.Planner.Model = parsed, nil
	result := r.run()
	return result.Status, result.Answer
}

const prices = `<html lang=de><dl><dt>Menge<dd>1.250</dl><form method=post action=/submit>
<input aria-label=Plain name=plain><input aria-label=English name=english lang=en><input aria-label=Native name=native type=number step=any>
<input aria-label=Masked name=masked lang=en onblur="this.value &&= Number(this.value.replaceAll('.', '').replace(',', '.')).toLocaleString('de', {minimumFractionDigits: 4})">
<input aria-label=Copy name=copy><textarea aria-label=Note name=note></textarea><button>Save</button></form>`

func TestAComputedNumberIsTypedAsItsFieldWritesIt(t *testing.T) {
	r := newTrial(t, prices, nil)
	status, answer := r.replaySteps(`
- {tool: read_text, args: {target: label "Menge"}, as: amount}
- {tool: browser_type, args: {target: label "Plain", text: '{{9 / 8}}'}}
- tool: browser_fill_form
  args: {fields: [{target: label "English", value: '{{9 / 8}}'}, {target: label "Native", value: '{{9 / 8}}'}, {target: label "Masked", value: '{{9 / 8}}'}]}
- {tool: browser_type, args: {target: label "Copy", text: '{{amount}}'}}
- {tool: browser_type, args: {target: label "Note", text: '{{given}}'}}
- {tool: browser_click, args: {target: button "Save"}}
- check: {text: Thank you}`)
	assert.Equal(t, planner.Passed, status, answer)
	assert.Equal(t, []string{"copy=1.250&english=1.125&masked=1%2C1250&native=1.125&note=1.125&plain=1%2C125"}, r.site.Did())
}

func TestATextThatItsFieldWouldTakeForAnotherNumberIsNotTyped(t *testing.T) {
	for _, test := range []struct{ locale, field, text, sent string }{
		{"", "Plain", "{{given}}", ""},
		{"de-DE", "English", "{{given}}", ""},
		{"", "English", "{{amount}}", ""},
		{"de-DE", "Plain", "{{given}}", "plain=1.125"},
		{"en-US", "Plain", "{{number(given)}}", "plain=1%2C125"},
	} {
		t.Run(fmt.Sprint(test), func(t *testing.T) {
			r := newTrial(t, prices, nil)
			r.config.Browser.Locale = test.locale
			status, answer := r.replaySteps(fmt.Sprintf(`
- {tool: read_text, args: {target: label "Menge"}, as: amount}
- {tool: browser_type, args: {target: label %q, text: '%s'}}
- {tool: browser_click, args: {target: button "Save"}}
- check: {text: Thank you}`, test.field, test.text))
			if test.sent == "" {
				assert.Contains(t, answer, "would read")
				assert.Empty(t, r.site.Did())
				return
			}
			require.Equal(t, planner.Passed, status, answer)
			assert.Contains(t, r.site.Did()[0], test.sent)
		})
	}
}

func TestAReplayThatEndsByTypingIntoASelectChoosesTheOptionOrFails(t *testing.T) {
	const menu = `<div id=menu hidden style="position: absolute; left: 400px" onmousedown="return false"
onclick="did(event.target.innerText); show(event.target.innerText); menu.hidden = true"><div role=option>Anna</div><div role=option>Ann</div></div>`
	const opens = `role=combobox aria-label=Owner onclick="menu.hidden = false" oninput="menu.hidden = false"`
	const drawn = `<div style="border: 1px solid; width: 300px"><span id=owner>Bob</span><input id=box ` + opens + ` onblur="this.value = ''; menu.hidden = true"></div>
<script>const show = (name) => { owner.innerText = name; box.value = '' }</script>`
	const written = `<input id=box value=Bob ` + opens + ` onblur="this.value = this.defaultValue; menu.hidden = true">
<script>const show = (name) => box.value = box.defaultValue = name</script>`
	const free = `<input ` + opens + ` onblur="menu.hidden = true">`
	for name, test := range map[string]struct {
		widget, text, check string
		status              planner.Status
		chosen              []string
	}{
		"one that draws its choice":           {drawn, "Ann", "Ann", planner.Passed, []string{"Ann"}},
		"one that writes its choice":          {written, "Ann", "Ann", planner.Passed, []string{"Ann"}},
		"one with no such option":             {drawn, "An", "Ann", planner.Failed, nil},
		"a search box that keeps its choices": {free, "An", "Anna", planner.Passed, nil},
	} {
		t.Run(name, func(t *testing.T) {
			r := newTrial(t, "<h1>Ticket</h1>"+test.widget+menu, nil)
			status, answer := r.replaySteps(fmt.Sprintf("- {tool: browser_type, args: {target: label \"Owner\", text: %s}}\n- check: {text: %s}\n", test.text, test.check) +
				`- {tool: read_text, args: {target: heading "Ticket"}}`)
			assert.Equal(t, test.status, status, answer)
			assert.ElementsMatch(t, test.chosen, r.site.Did())
		})
	}
}

func TestTheBrowserIsInTheTimeZoneOfTheGoal(t *testing.T) {
	r := newTrial(t, `<dl><dt>Zone<dd id=zone></dl><script>zone.innerText = Intl.DateTimeFormat().resolvedOptions().timeZone</script>`, nil)
	r.goal.Timezone = "Pacific/Kiritimati"
	assert.JSONEq(t, `"Pacific/Kiritimati"`, r.replayText("version: 2\ngoal: Tell the zone\nsteps:\n  - {tool: read_text, args: {target: label \"Zone\"}, as: zone}\ndata: '{{zone}}'\n"))
}
