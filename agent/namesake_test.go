package agent_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/graphrun/graphrun/internal/testkit/sitetest"
	"github.com/graphrun/graphrun/nodes"
)

// A userLayout is a list of users, a row with a name, a state and a Lock button, and the step that reads them.
type userLayout struct{ list, row, read string }

const lockButton = `<button onclick="did('%[1]s %[2]s')">Lock</button>`

var userLayouts = map[string]userLayout{
	"a table": {
		`<table><tr><th>name<th>state<th>%s</table>`, `<tr><td>%[1]s<td>%[2]s<td>` + lockButton,
		`{tool: read_table, args: {target: table, next: link "Next"}, as: users}`,
	},
	"cards": {
		`<div class=users>%s</div>`, `<div class=user><div><b>%[1]s</b> ` + lockButton + `</div><div><i>%[2]s</i></div></div>`,
		`{tool: read_list, args: {fields: [{name: name, example: Bob Ray}, {name: state, example: active}], next: link "Next"}, as: users}`,
	},
}

// servePages shows users, each given as "name, state", on pages that link to one another.
func (l userLayout) servePages(site *sitetest.Site, pages ...[]string) {
	site.HandleFunc("/users", func(w http.ResponseWriter, r *http.Request) {
		page := 1
		_, _ = fmt.Sscan(r.FormValue("page"), &page)
		rows := ""
		for _, user := range pages[page-1] {
			name, state, _ := strings.Cut(user, ", ")
			rows += fmt.Sprintf(l.row, name, state)
		}
		html := "<h1>Users</h1>" + fmt.Sprintf(l.list, rows)
		if page < len(pages) {
			html += fmt.Sprintf(`<a href="?page=%d">Next</a>`, page+1)
		}
		sitetest.Write(w, html)
	})
}

func TestALoopActsOnItsItemsOwnRowAndNeverOnANamesakes(t *testing.T) {
	for name, layout := range userLayouts {
		t.Run(name, func(t *testing.T) {
			r := newTrial(t, "", nil)
			layout.servePages(r.site,
				[]string{"Bob Ray, active", "Cy Dale, active", "Cy Dale, expired"},
				[]string{"Ann Lee, active", "Bob Ray, expired"})
			r.config.Approval.Mode, r.config.Planner.Model, r.goal.URL = nodes.Auto, nil, r.site.URL+"/users"
			r.goal.Recipe = parse(t, `{version: 2, goal: Lock, steps: [`+layout.read+`, {tool: browser_navigate, args: {url: /users}},
  {for_each: 'filter(users, .state == "expired")', tool: browser_click, target: 'button "Lock" in "{{item.name}}"'}]}`)

			result := r.run()
			assert.Equal(t, []string{"Cy Dale expired"}, r.site.Did())
			if assert.Equal(t, []string{"passed", "failed"}, statuses(result), result.Reason) {
				assert.Contains(t, result.Items[1].Reason, `the item's state is "expired", and the row reads "Bob Ray`)
			}
		})
	}
}

func TestALoopGoesOnInARowThatItHasChangedAndInAnotherListThatDiffers(t *testing.T) {
	const row = `<tr><td>%d<td><input type=checkbox aria-label=Select><td><img alt=Portrait src=data:,> <a href="/u/%[1]d">%[2]s</a><td>Eve
		<td><s>20</s> <b>15</b><td>%[1]d minutes ago<td><span>open</span>
		<td><button onclick="this.closest('tr').cells[6].textContent = 'renewed'">Renew</button> <button aria-label=Archive onclick="archive(this)">▣</button>`
	r := newTrial(t, `<table><thead><tr><th>#<th><th>Name<th>Manager<th>Fee<th>Seen<th>State<th></thead><tbody id=rows>`+
		fmt.Sprintf(row, 1, "Ann")+fmt.Sprintf(row, 2, "Bob")+fmt.Sprintf(row, 3, "Eve")+`</table><script>
const archive = (button) => {
  did('archive ' + button.closest('tr').querySelector('a').textContent);
  button.closest('tr').remove();
  [...rows.rows].forEach((row, i) => row.cells[0].textContent = i + 1);
}</script>`, nil)
	r.site.Page("/crm", `<table><tr><th>Name<th>State<th>`+fmt.Sprintf(`<tr><td>%[1]s<td>%[2]s<td>`+lockButton, "Ann", "lead")+`</table>`)
	r.config.Approval.Mode, r.config.Planner.Model = nodes.Auto, nil
	r.goal.Recipe = parse(t, `
version: 2
goal: Renew
steps:
  - {tool: read_table, args: {target: table}, as: users}
  - for_each: users
    steps:
      - {tool: browser_click, target: 'button "Renew" in "{{item.Name}}"'}
      - {tool: browser_click, target: {role: button, name: Archive, context: ['{{item.Name}}']}}
  - {tool: browser_navigate, args: {url: /crm}}
  - {for_each: users, when: item.Name == "Ann", tool: browser_click, target: 'button "Lock" in "{{item.Name}}"'}`)
	r.pass()
	assert.Equal(t, []string{"archive Ann", "archive Bob", "archive Eve", "Ann lead"}, r.site.Did())
}

func TestAChangeToARowThatOnlyMentionsTheTargetsWordsNeedsAYes(t *testing.T) {
	const row = `<tr><td>%d<td>%s<td>%s<td><button onclick="did('%[2]s').then(() => document.body.append('Reminded'))">Remind</button>`
	r := newTrial(t, `<table><tr><th>ID<th>Name<th>Manager<th>`+fmt.Sprintf(row, 7, "Bob", "Ann")+fmt.Sprintf(row, 8, "Cy", "Bob")+`</table>`, nil)
	remind := parse(t, `{version: 2, goal: Remind, url: '`+r.site.URL+`', vars: {who: Bob},
  steps: [{tool: browser_click, target: 'button "Remind" in "{{who}}"'}], checks: [Reminded]}`)

	assert.NotNil(t, r.replay(remind, map[string]string{"who": "Ann"}).Question, "Ann has no row, and is Bob's manager")
	assert.Empty(t, r.site.Did())
	assert.EqualValues(t, "passed", r.replay(remind, nil).Status)
	assert.Equal(t, []string{"Bob"}, r.site.Did())
}
