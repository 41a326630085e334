package agent_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/graphrun/graphrun/nodes"
)

func TestALoopLeavesANamesakeAloneWhereTheItemsFieldsDoNotTellThemApart(t *testing.T) {
	const (
		names      = `{tool: read_list, args: {fields: [{name: name, example: Bob Ray}], next: %s}, as: users}`
		lock       = `{tool: browser_click, target: 'button "Lock" in "{{item.name}}"'}`
		secondPage = `{tool: browser_navigate, args: {url: '/users?page=2'}}`
		lockBobs   = `{for_each: 'filter(users, .name == "Bob Ray")', steps: [%s]}`
	)
	for name, c := range map[string]struct {
		layout, steps string
		did           []string
		reason        string
	}{
		"only the names of one page were read": {
			"cards", fmt.Sprintf(names+","+secondPage+","+lockBobs, "none", lock), nil, "may be a namesake's",
		},
		"only the names of all pages were read": {
			"cards", fmt.Sprintf(names+","+lockBobs, "auto", lock), nil, "the list has several such items",
		},
		"the loop has only the names of whole records": {
			"a table", userLayouts["a table"].read + `, {for_each: 'map(filter(users, .name == "Bob Ray" && .state == "active"), .name)',
			  tool: browser_click, target: 'button "Lock" in "{{item}}"'}`, nil, "the list has several such items",
		},
		"the loop has changed the item": {
			"a table", fmt.Sprintf(`{tool: read_table, args: {target: table, max: 2}, as: users},`+lockBobs,
				lock+`, {tool: browser_click, target: link "Next"},`+lock), []string{"Bob Ray active"}, "may be a namesake's",
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newTrial(t, "", nil)
			userLayouts[c.layout].servePages(r.site, []string{"Bob Ray, active", "Cy Dale, active"}, []string{"Ann Lee, active", "Bob Ray, expired"})
			r.config.Approval.Mode, r.config.Planner.Model, r.goal.URL = nodes.Auto, nil, r.site.URL+"/users"
			r.goal.Recipe = parse(t, `{version: 2, goal: Lock, steps: [`+c.steps+`]}`)

			result := r.run()
			assert.ElementsMatch(t, c.did, r.site.Did())
			if assert.NotEmpty(t, result.Items, result.Reason) {
				assert.Contains(t, result.Items[0].Reason, c.reason)
			}
		})
	}
}

func TestAReadInALoopGivesTheItemsOwnRowOrNothing(t *testing.T) {
	r := newTrial(t, "", nil)
	userLayouts["a table"].servePages(r.site,
		[]string{"Bob Ray, active", "Cy Dale, active", "Cy Dale, expired"},
		[]string{"Ann Lee, active", "Bob Ray, expired"})
	r.config.Planner.Model, r.goal.URL = nil, r.site.URL+"/users"
	r.goal.Recipe = parse(t, `{version: 2, goal: Look, steps: [`+userLayouts["a table"].read+`, {tool: browser_navigate, args: {url: /users}},
  {for_each: 'filter(users, .state == "expired")', steps: [
    {tool: read_text, args: {target: 'row "{{item.name}}"', column: state}, as: now}, {check: {expr: 'now == "expired"'}}]}]}`)

	result := r.run()
	if assert.Equal(t, []string{"passed", "failed"}, statuses(result), result.Reason) {
		assert.Contains(t, result.Items[1].Reason, `the item's state is "expired", and the row reads`)
	}
}

func TestALoopThatHasOnlyNamesFollowsItsRowsThroughItsOwnChanges(t *testing.T) {
	const card = `<li><div>%[1]s</div><div>open</div><div>%[1]s@old.example</div> <input aria-label=Mail>
		<button onclick="save(this.parentElement)">Save</button> <button onclick="did('%[1]s'); this.parentElement.remove()">Archive</button>`
	r := newTrial(t, `<h1>Users</h1><ul>`+fmt.Sprintf(card, "Ann")+fmt.Sprintf(card, "Bob")+fmt.Sprintf(card, "Eve")+`</ul><script>
const save = ({children: [, state, mail, field], parentElement: list}) => {
  [state.textContent, mail.textContent, field.value] = ['saved', field.value, ''];
  list.append(state.parentElement);
}</script>`, nil)
	r.config.Approval.Mode, r.config.Planner.Model = nodes.Auto, nil
	r.goal.Recipe = parse(t, `
version: 2
goal: Move
steps:
  - {tool: read_list, args: {fields: [{name: name, example: Ann}]}, as: users}
  - for_each: users
    steps:
      - {tool: browser_type, target: 'textbox "Mail" in "{{item.name}}"', args: {text: '{{item.name}}@new.example'}}
      - {tool: browser_click, target: 'button "Save" in "{{item.name}}"'}
      - {tool: read_text, args: {target: 'row "{{item.name}}"'}, as: now}
      - check: {expr: 'now contains "saved"'}
  - {for_each: users, tool: browser_click, target: 'button "Archive" in "{{item.name}}"'}`)
	r.pass()
	assert.Equal(t, []string{"Ann", "Bob", "Eve"}, r.site.Did())
}
