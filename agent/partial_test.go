package agent_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	. "github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
	"github.com/graphrun/graphrun/planner"
)

const firstOfMany = `<table><tr><th>Name<th>City<tr><td>Ann<td>Oslo<tr><td>Bob<td>Rome</table><p>1–2 of 250</p>
<input aria-label=Who id=who><button onclick="did(who.value)">Add</button>`

func TestARecipePassesOnAPartOfAListOnlyIfItSaysThatItWantsAPart(t *testing.T) {
	const addEach = `{for_each: %s, steps: [{tool: browser_type, target: label "Who", args: {text: '{{item.Name}}'}}, {tool: browser_click, target: button "Add"}]}`
	for name, c := range map[string]struct {
		args, then string
		passes     bool
		did        []string
	}{
		"exported":          {},
		"looped over":       {then: fmt.Sprintf(addEach, "rows")},
		"filtered":          {then: fmt.Sprintf(addEach, `'filter(rows, .City == "Oslo")'`)},
		"counted":           {then: `{when: len(rows) < 5, tool: browser_click, target: button "Add"}`},
		"with a pager lost": {args: ", next: auto", then: fmt.Sprintf(addEach, "rows")},
		"with max":          {args: ", max: 1", then: fmt.Sprintf(addEach, "rows"), passes: true, did: []string{"Ann"}},
		"with no next":      {args: ", next: none", then: fmt.Sprintf(addEach, "rows"), passes: true, did: []string{"Ann", "Bob"}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newTrial(t, firstOfMany, nil)
			r.goal.Recipe = parse(t, `{version: 2, goal: Copy, steps: [{tool: read_table, args: {target: table`+c.args+`}, as: rows}, `+c.then+`]}`)
			r.config.Planner.Model = nil
			result := r.run()
			assert.Equal(t, c.passes, result.Status == planner.Passed, result.Reason)
			assert.Equal(t, c.did, r.site.Did())
			if !c.passes {
				assert.Contains(t, result.Reason, "1–2 of 250")
			}
		})
	}
}

func TestAModelMayLookSomethingUpInAPartOfAListButNotCountOrExportIt(t *testing.T) {
	for name, c := range map[string]struct {
		goal, answer string
		passes       bool
	}{
		"a value":              {"Where does Bob live?", "Bob lives in Rome.", true},
		"a value by a search":  {"Where does Bob live?", `{{find(rows, .Name == "Bob").City}}`, true},
		"a count":              {"Tell me the size of the team", "{{len(rows)}}", false},
		"a count in words":     {"Tell me the size of the team", "There are 2, Ann and Bob.", false},
		"an export":            {"Get the team's table", "Done.", false},
		"an export with names": {"List all the people", "Ann and Bob.", false},
	} {
		t.Run(name, func(t *testing.T) {
			r := newTrial(t, firstOfMany, func(p Prompt) any {
				if p.N == 0 {
					return Plan(with(Retrieve(Call("read_table", "target", "table")), "as", "rows"))
				}
				return Pass(c.answer, "Rome")
			})
			r.goal.Text = c.goal
			if !c.passes {
				assert.Contains(t, r.run().Reason, `"next": "none"`)
				return
			}
			saved, text := r.record()
			assert.Contains(t, text, "next: none")
			assert.Equal(t, planner.Passed, r.replay(saved, nil).Status)
		})
	}
}

func TestAListThatLackedItsEndIsMendedByReadingItAgain(t *testing.T) {
	for name, c := range map[string]struct {
		again Object
		want  string
	}{
		"with next": {Call("read_table", "target", "table", "next", "auto"), `[{"Fare":"3"},{"Fare":"5"},{"Fare":"5"},{"Fare":"9"}]`},
		"with max":  {Call("read_table", "target", "table", "max", 1), `[{"Fare":"3"}]`},
	} {
		t.Run(name, func(t *testing.T) {
			r := newTrial(t, "", func(p Prompt) any {
				return []any{Plan(Retrieve(Call("read_table", "target", "table"))), Pass("Done.", "Fare"), Plan(Retrieve(c.again)), Pass("Done.", "Fare")}[p.N]
			})
			r.site.HandleFunc("/fares", func(w http.ResponseWriter, request *http.Request) {
				sitetest.Write(w, `<table><tr><th>Fare`+map[string]string{
					"": `<tr><td>3<tr><td>5</table><a href="?page=2">Next</a>`, "2": `<tr><td>5<tr><td>9</table>`,
				}[request.FormValue("page")])
			})
			r.goal.URL = r.site.URL + "/fares"
			assert.JSONEq(t, c.want, string(r.pass().Data))
		})
	}
}
