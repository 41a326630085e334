package agent_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/planner/recipe"
)

// replayText runs a recipe with no model, and returns its data as JSON.
func (r *trial) replayText(text string) string {
	r.t.Helper()
	parsed, err := recipe.Parse([]byte(text))
	require.NoError(r.t, err)
	r.goal.Recipe, r.config.Planner.Model = parsed, nil
	return string(r.pass().Data)
}

func TestAProgramReadsEachPageInItsOwnLanguage(t *testing.T) {
	r := newTrial(t, `<html lang=de><ul><li><a href=/tea>Tea</a> <b>1,250 kg</b> <i>15.11.2026</i><li><a href=/jam>Jam</a> <b>1.000 kg</b> <i>02.01.2027</i></ul>`, nil)
	for _, path := range []string{"/tea", "/jam"} {
		r.site.Page(path, `<html lang=de><main lang=en-US><dl><dt>Price<dd>1,500</dl><input aria-label=Note onchange="did(this.value)">`)
	}
	data := r.replayText(`version: 2
goal: Note what is due
steps:
  - tool: read_list
    args: {fields: [{name: weight, example: "1,250 kg"}, {name: due, example: 15.11.2026}]}
    as: goods
  - for_each: goods
    steps:
      - {tool: browser_navigate, args: {url: '{{item.url}}'}}
      - {tool: read_text, args: {target: label "Price"}, as: price}
      - tool: browser_type
        when: item.due < "01/12/2026"
        args: {target: label "Note", text: '{{number(item.weight)}} for {{number(item.price)}} by {{date(item.due)}}', submit: true}
  - check: {expr: 'sum(goods, number(.weight)) > 1000'}
data: {weight: '{{sum(goods, number(.weight))}}', price: '{{sum(goods, number(.price))}}'}
`)
	assert.Equal(t, []string{"1.25 for 1500 by 2026-11-15"}, r.site.Did())
	assert.JSONEq(t, `{"weight": 1001.25, "price": 3000}`, data)
}

func TestAPageWithNoLanguageIsReadInTheLocaleOfTheRun(t *testing.T) {
	r := newTrial(t, `<dl><dt>Weight<dd>1,250 kg</dl>`, nil)
	r.config.Browser.Locale = "de-DE"
	assert.JSONEq(t, `{"kg": 1.25}`, r.replayText(`version: 1
goal: Weigh it
steps:
  - {tool: read_text, args: {target: label "Weight"}}
data: {kg: '{{number:1}}'}
`))
}

func TestTodayIsTheDateInTheTimeZoneOfTheGoalOrElseOfTheBrowser(t *testing.T) {
	// These two zones are 25 hours apart, so they never have the same date, and one of them differs from the machine's.
	const east, west = "Pacific/Kiritimati", "Pacific/Pago_Pago"
	for zone, ofGoal := range map[string]string{east: "", west: west} {
		t.Run(zone, func(t *testing.T) {
			r := newTrial(t, `<dl><dt>Name<dd>Ann</dl>`, nil)
			r.config.Browser.Timezone, r.goal.Timezone = east, ofGoal
			location, err := time.LoadLocation(zone)
			require.NoError(t, err)
			today := func() string { return `"` + time.Now().In(location).Format(time.DateOnly) + `"` }
			before := today()
			data := r.replayText("version: 2\ngoal: Tell the date\nsteps:\n  - {tool: read_text, args: {target: label \"Name\"}}\ndata: '{{today}}'\n")
			assert.Contains(t, []string{before, today()}, data)
		})
	}
}
