package batch

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/planner"
	"github.com/graphrun/graphrun/planner/recipe"
)

const inviteRecipe = `version: 1
goal: Invite {{name}}
url: https://app.test/
vars: {name: Zoe, team: Ops}
steps:
  - {tool: browser_type, target: {role: textbox, name: Name}, args: {text: '{{name}}'}}
  - {tool: browser_click, target: {role: button, name: Invite}}
checks: ['Invited to {{team}}']
`

// tasksOf reads a table whose lines are parted by slashes.
func tasksOf(t *testing.T, written, rows string) []Task {
	r, err := recipe.Parse([]byte(written))
	require.NoError(t, err)
	tasks, err := (&Reader{Defaults: agent.Goal{Recipe: r}}).fromCSV(strings.ReplaceAll(rows, "/", "\n"))
	require.NoError(t, err)
	return tasks
}

func verdictOn(t Task) string {
	switch {
	case t.Err != nil:
		return "refused"
	case t.same != nil:
		return "is " + t.same.Vars["name"]
	case t.mends != nil:
		return "mends " + t.mends.Vars["name"]
	}
	return "new"
}

func TestARowIsKnownByWhatItSent(t *testing.T) {
	reworded := strings.Replace(inviteRecipe, "Invite {{name}}", "Ask {{name}} to join", 1)
	mended := strings.Replace(inviteRecipe, "name: Invite}", "name: Add}", 1)
	another := strings.Replace(reworded, "name: Invite}", "name: Add}", 1)
	// Each earlier row has passed, but for those of Jon.
	for name, test := range map[string]struct{ earlier, now, recipe, want, wantOfReleased string }{
		"nothing has changed":              {earlier: "id,name/1,Ann/2,Jon", now: "id,name/2,Jon/1,Ann/3,Cy", want: "is Jon, is Ann, new"},
		"an id names another person":       {earlier: "id,name/1,Ann/2,Jon", now: "id,name/1,Bob/2,Cy", want: "refused, mends Jon"},
		"the rows are numbered anew":       {earlier: "id,name/1,Ann", now: "id,name/1,Bob/2,Ann", want: "refused, refused"},
		"a new id has the same values":     {earlier: "id,name/1,Ann", now: "id,name/2,Ann", want: "new"},
		"the recipe is mended":             {earlier: "id,name/1,Ann", now: "id,name/1,Ann", recipe: mended, want: "is Ann"},
		"an id is given to another recipe": {earlier: "id,name/1,Ann", now: "id,name/1,Ann", recipe: another, want: "refused", wantOfReleased: "is Ann"},
		"the goal is reworded":             {earlier: "name/Ann/Ann/Jon", now: "name/Ann/Ann/Ann/Jon", recipe: reworded, want: "is Ann, is Ann, new, is Jon", wantOfReleased: "mends Ann, mends Ann, new, mends Jon"},
		"the goal and the steps change":    {earlier: "name/Ann", now: "name/Ann", recipe: another, want: "mends Ann"},
		"ids are added":                    {earlier: "name/Ann", now: "id,name/1,Ann", want: "is Ann", wantOfReleased: "mends Ann"},
		"a failed row is mended":           {earlier: "name/Ann/Jon", now: "name/Ann/Jonathan Quill/Cy", want: "is Ann, mends Jon, new"},
		"it is mended and moved":           {earlier: "name/Jon Ray/Ann", now: "name/Ann/Jon Roe Sr/John Ray", want: "is Ann, new, mends Jon Ray"},
		"a checked cell is changed":        {earlier: "name,team/Ann,Ops", now: "name,team/Ann,Sales", want: "mends Ann"},
		"a column is added":                {earlier: "name/Ann", now: "name,team/Ann,Ops", want: "mends Ann"},
		"next week has other people":       {earlier: "name/Ann/Bob", now: "name/Anna/Rob", want: "new, new"},
		"a spreadsheet has saved it":       {earlier: "name/80.00/2026-03-04/\"1,250.50\"/007", now: "name/4.3.26/80/1250.5/7/800", want: "mends 2026-03-04, mends 80.00, mends 1,250.50, mends 007, new"},
		"it has rewritten the ids":         {earlier: "id,name/001,Ann", now: "id,name/1.0,Ann", want: "mends Ann"},
		"a failed row stays":               {earlier: "name/Jon", now: "name/John/Jon", want: "new, is Jon"},
	} {
		for _, isReleased := range []bool{false, true} {
			var attempts []attempt
			for _, task := range tasksOf(t, inviteRecipe, test.earlier) {
				task.Goal.RunID = task.firstRunID("epoch")
				a := attemptAt(task, nil)
				if a.Status = planner.Passed; strings.HasPrefix(a.Vars["name"], "Jon") {
					a.Status = planner.Failed
				}
				if isReleased {
					a.Task, a.Given = Fingerprint{}, ""
				}
				attempts = append(attempts, a)
			}
			written, want := inviteRecipe, test.want
			if test.recipe != "" {
				written = test.recipe
			}
			if isReleased && test.wantOfReleased != "" {
				want = test.wantOfReleased
			}

			tasks := tasksOf(t, written, test.now)
			recognise(tasks, attempts, "epoch")
			var got []string
			for _, task := range tasks {
				got = append(got, verdictOn(task))
			}
			assert.Equal(t, want, strings.Join(got, ", "), "%s; in a released file of results: %v", name, isReleased)
		}
	}
}

func TestAnEmptyCellIsAnErrorOnlyWhereItSaysWhoIsMeant(t *testing.T) {
	const head = "version: 2\ngoal: Note\nurl: https://app.test/\nvars: {who: Ann, note: Hi}\nchecks: [Done]\nsteps:\n  - "
	for step, isError := range map[string]bool{
		`{tool: browser_click, target: {role: button, name: Lock, context: ['{{who}}']}}`:                    true,
		`{tool: browser_click, args: {target: 'button "Lock" in "{{who}}"'}}`:                                true,
		`{tool: browser_navigate, args: {url: '/users/{{who}}/edit'}}`:                                       true,
		`{tool: browser_navigate, args: {url: '/users?q={{who}}'}}`:                                          false,
		`{tool: browser_type, target: {role: textbox, name: To}, args: {text: '{{who}}'}}`:                   false,
		`{when: 'who != ""', tool: browser_click, target: {role: button, name: Lock, context: ['{{who}}']}}`: false,
	} {
		tasks := tasksOf(t, head+step, "who,note/Bob,/ ,Hello")
		require.NoError(t, tasks[0].Err)
		assert.Equal(t, isError, strings.HasPrefix(fmt.Sprint(tasks[1].Line, tasks[1].Err), "3 {{who}} is empty"), step)
	}
}

func TestANumberThatASpreadsheetHasShortenedIsAnErrorWithItsLine(t *testing.T) {
	tasks := tasksOf(t, inviteRecipe, "name/4.41235E+11/1E5")
	require.ErrorContains(t, tasks[0].Err, `4.41235E+11 under "name"`)
	assert.NoError(t, tasks[1].Err)
}
