package agent_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/nodes"
)

func TestALimitWorksOnTheFirstItemsThatAreNotSkipped(t *testing.T) {
	r := newTicketTrial(t, nil)
	r.config.Approval.Mode = nodes.Auto
	r.goal.Recipe = parse(t, "version: 3\ngoal: Delete\nanswer: All were deleted.\nsteps:"+deleteStale+"- check: {text: Deleted 4}")
	r.goal.Limit = 2
	result := r.pass()
	assert.Equal(t, []string{"1", "3"}, r.site.Did())
	assert.Equal(t, "passed skipped passed not_run", statusesOf(result.Items))
	assert.Contains(t, result.Answer, "The limit was reached, with 1 item left. The steps after the loop were not run.")
	assert.NotContains(t, result.Answer, "All were")
	_, err := agent.Compile(t.Context(), r.config, result.RunID)
	require.ErrorContains(t, err, "stopped at its limit")

	r.goal.Limit = 3
	assert.Equal(t, "All were deleted.", r.pass().Answer, "a limit that leaves nothing changes nothing")
}

func TestALimitCountsTheItemsThatAreWorkedOnInAnyLoop(t *testing.T) {
	const readProjects = "\n- {tool: read_table, args: {target: table}, as: projects}"
	const open = "{tool: browser_navigate, args: {url: '/p/{{item.Name}}'}}"
	const readIssues = "{tool: read_table, args: {target: table}, as: issues}"
	const nested = "\n- for_each: projects\n  steps:\n  - " + open + "\n  - " + readIssues + `
  - {for_each: item.issues, steps: [{tool: browser_click, target: 'button "Take" in "{{item.Name}}"'}]}`
	for name, c := range map[string]struct {
		steps, statuses string
		limit           int
		isDry           bool
		did             []string
	}{
		"a loop in a loop":       {nested, "passed(passed passed) not_run(passed not_run) not_run", 3, false, []string{"a1", "a2", "b1"}},
		"the same in a dry run":  {nested, "held(held held) not_run(held not_run) not_run", 3, true, nil},
		"a loop that only reads": {"\n- {for_each: projects, steps: [" + open + ", " + readIssues + "]}", "passed passed not_run", 2, false, nil},
		"a loop that reads for a later one": {
			"\n- {for_each: projects, steps: [" + open + ", " + readIssues + "]}" +
				"\n- {for_each: projects, steps: [" + open + `, {tool: browser_click, target: 'button "Take" in "{{item.issues[0].Name}}"'}]}`,
			"passed passed passed passed not_run not_run", 1, false, []string{"a1"},
		},
		"a condition in the body": {
			"\n- {for_each: projects, steps: [" + open + `, {when: item.Name != "a", tool: browser_click, target: 'button "Take" in "{{item.Name}}1"'}]}`,
			"passed passed not_run", 1, false, []string{"b1"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newTrial(t, `<table><tr><th>Name<th>Owner<tr><td>a<td>Ann<tr><td>b<td>Bob<tr><td>c<td>Cy</table>`, nil)
			for _, project := range []string{"a", "b", "c"} {
				const row = `<tr><td>%[1]s<td><button onclick="did('%[1]s').then(() => $('p').textContent = 'Took %[1]s')">Take</button>`
				r.site.Page("/p/"+project, "<p role=status></p><table><tr><th>Name<th>"+fmt.Sprintf(row, project+"1")+fmt.Sprintf(row, project+"2")+"</table>")
			}
			r.goal.Recipe, r.goal.Limit, r.goal.DryRun = parse(t, "version: 3\ngoal: Take them\nsteps:"+readProjects+c.steps), c.limit, c.isDry
			r.config.Planner.Model = nil
			result := r.pass()
			assert.Equal(t, c.did, r.site.Did())
			assert.Equal(t, c.statuses, statusesOf(result.Items))
		})
	}
}
