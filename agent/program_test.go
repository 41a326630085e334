package agent_test

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/graph"
	. "github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
	"github.com/graphrun/graphrun/planner/recipe"
)

// A desk is a list of tickets, five to a page, each with a page of its own.
type desk struct {
	mu     sync.Mutex
	labels []string // by number, from 1
	broken int      // the ticket whose closing fails
}

func (r *trial) desk(labels ...string) *desk {
	d := &desk{labels: labels}
	r.goal.URL = r.site.URL + "/tickets"
	handle := func(pattern string, page func(number int, w http.ResponseWriter, request *http.Request) string) {
		r.site.HandleFunc(pattern, func(w http.ResponseWriter, request *http.Request) {
			d.mu.Lock()
			defer d.mu.Unlock()
			number, _ := strconv.Atoi(cmp.Or(request.PathValue("n"), request.FormValue("page"), "1"))
			sitetest.Write(w, page(number, w, request))
		})
	}
	handle("GET /tickets", func(page int, _ http.ResponseWriter, _ *http.Request) string {
		html := "<h1>Tickets</h1><div class=list>"
		for i := page*5 - 5; i < min(page*5, len(d.labels)); i++ {
			html += fmt.Sprintf(`<div class=ticket><a class=title href=/tickets/%d>Ticket %[1]d</a> <span class=state>%s</span></div>`, i+1, d.labels[i])
		}
		if html += "</div>"; page*5 < len(d.labels) {
			html += fmt.Sprintf(`<a href="?page=%d">Next</a>`, page+1)
		}
		return html
	})
	handle("GET /tickets/{n}", func(n int, _ http.ResponseWriter, _ *http.Request) string {
		return fmt.Sprintf(`<h1>Ticket %d</h1><dl><dt>Hours<dd>%d</dl><p role=status id=s></p><button onclick="fetch(location + '/end', {method: 'POST'}).then(() => s.innerText = 'Closed')">Close</button>
			<button onclick="did('delete %[1]d'); s.innerText = 'Gone'">Delete</button>`, n, n*10)
	})
	handle("POST /tickets/{n}/end", func(n int, w http.ResponseWriter, _ *http.Request) string {
		if n == d.broken {
			w.WriteHeader(http.StatusInternalServerError)
		} else {
			r.site.Record(fmt.Sprint("close ", n))
		}
		return ""
	})
	return d
}

func (d *desk) set(broken int, labels ...string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.broken, d.labels = broken, labels
}

func with(task Object, pairs ...string) Object {
	for pair := range slices.Chunk(pairs, 2) {
		task[pair[0]] = pair[1]
	}
	return task
}

func readTickets(p Prompt) Object {
	fields := []Object{{"name": "title", "example": "Ticket 1"}, {"name": "state", "example": p.Match(`Ticket 1"[^\n]*?\]\s+(\w+)`)}}
	return with(Retrieve(Call("read_list", "target", p.Ref(`link "Ticket 1"`), "fields", fields, "next", `link "Next"`)), "as", "tickets")
}

func onStale(button string) Object {
	return with(Act(Call("browser_navigate", "url", "{{item.url}}"), Click(`button "`+button+`"`)), "for_each", "tickets", "when", `item.state == "stale"`)
}

func closingStale(p Prompt) any {
	if p.N > 0 {
		return Pass("Done.", "Closed")
	}
	return Pass(`Closed {{count(tickets, .state == "stale")}} of {{len(tickets)}}.`, "Closed", readTickets(p), onStale("Close"))
}

func statuses(result agent.Result) (all []string) {
	for _, item := range result.Items {
		all = append(all, string(item.Status))
	}
	return all
}

func parse(t *testing.T, text string) *recipe.Recipe {
	parsed, err := recipe.Parse([]byte(text))
	require.NoError(t, err)
	return parsed
}

func TestALoopIsPlannedOnceAndIsRightOnAnotherDaysItems(t *testing.T) {
	r := newTrial(t, "", closingStale)
	d := r.desk("new", "stale", "new", "new", "new", "new", "stale")
	r.goal.Text, r.goal.Vars = "Close every {{label}} ticket", map[string]string{"label": "stale"}
	saved, text := r.record()
	assert.Len(t, r.model.Prompts(""), 1)
	assert.Equal(t, []string{"close 2", "close 7"}, r.site.Did())
	assert.Contains(t, text, "version: 3")

	d.set(0, "old", "stale", "old", "new", "new", "new", "new", "new", "new", "new", "old")
	result := r.replay(saved, map[string]string{"label": "old"})
	require.Equal(t, planner.Passed, result.Status, result.Reason+text)
	assert.Equal(t, []string{"close 1", "close 3", "close 11"}, r.site.Did()[2:])
	assert.Equal(t, "Closed 3 of 11.", result.Answer)
	assert.Equal(t, []string{"passed", "skipped", "passed"}, statuses(result)[:3])

	for _, labels := range [][]string{{"new"}, {}} {
		d.set(0, labels...)
		result = r.replay(saved, nil)
		assert.Equal(t, planner.Passed, result.Status, "with nothing to do: %s", result.Reason)
	}
	assert.Len(t, r.site.Did(), 5)
}

func TestALoopWithNothingToDoPassesWithNoQuote(t *testing.T) {
	r := newTrial(t, "", func(p Prompt) any { return Pass("None.", "", readTickets(p), onStale("Close")) })
	r.desk("new", "new")
	assert.Equal(t, []string{"skipped", "skipped"}, statuses(r.pass()))
}

func TestAnItemThatFailsIsReportedAndStopsNoOtherButTheRunDoesNotPass(t *testing.T) {
	r := newTrial(t, "", closingStale)
	r.desk().set(2, "stale", "stale", "stale")
	result := r.run()
	assert.Equal(t, planner.Failed, result.Status)
	assert.Equal(t, []string{"passed", "failed", "passed"}, statuses(result))
	assert.Contains(t, result.Items[1].Reason, "500")
	assert.Contains(t, result.Reason, "Ticket 2")
	assert.Equal(t, []string{"close 1", "close 3"}, r.site.Did())
}

func TestASecondLoopRunsOnlyTheItemsThatAreNotDone(t *testing.T) {
	var d *desk
	r := newTrial(t, "", func(p Prompt) any {
		if p.N == 0 {
			return Plan(readTickets(p), onStale("Close"))
		}
		d.set(0)
		return Pass("Done.", "Closed", onStale("Close"))
	})
	d = r.desk()
	d.set(2, "stale", "stale", "stale")
	var asked []nodes.QuestionKind
	r.config.Approval.Ask = func(_ context.Context, q nodes.Question) (nodes.Reply, error) {
		asked = append(asked, q.Kind)
		return nodes.Reply{Yes: true}, nil
	}
	assert.Equal(t, []string{"passed", "passed", "passed"}, statuses(r.pass()))
	assert.Equal(t, []string{"close 1", "close 3", "close 2"}, r.site.Did())
	assert.Equal(t, []nodes.QuestionKind{nodes.Repeat}, asked, "the site may have taken the request that got a 500")
}

func TestOneYesCoversTheItemsThatWereShownAndANoCoversThemToo(t *testing.T) {
	for _, answer := range []bool{true, false} {
		t.Run(fmt.Sprint(answer), func(t *testing.T) {
			r := newTrial(t, "", func(p Prompt) any {
				if p.N == 0 {
					return Plan(readTickets(p), onStale("Delete"))
				}
				return Pass("Done.", "Gone")
			})
			r.desk("stale", "new", "stale", "stale")
			r.goal.RunID = "loop"
			question := r.run().Question
			require.NotNil(t, question)
			assert.Regexp(t, `(?s)button \\"Delete.*3 items.*Ticket 1 .*Ticket 3 .*Ticket 4 `, question.String())
			assert.NotContains(t, question.String(), "Ticket 2")
			assert.Empty(t, r.site.Did())

			result := r.resume(agent.Continuation{Reply: &nodes.Reply{Yes: answer}})
			if answer {
				assert.Equal(t, planner.Passed, result.Status, result.Reason)
				assert.Equal(t, []string{"delete 1", "delete 3", "delete 4"}, r.site.Did())
			} else {
				assert.Equal(t, []string{"failed", "skipped", "not_run", "not_run"}, statuses(result))
				assert.Empty(t, r.site.Did())
			}
		})
	}
}

const ticketsRecipe = `
version: 2
goal: Close the long ones
steps:
  - tool: read_list
    args: {fields: [{name: title, example: Ticket 1}], next: link "Next"}
    as: tickets
  - for_each: tickets
    steps:
      - {tool: browser_navigate, args: {url: '{{item.url}}'}}
      - {tool: read_text, target: label "Hours", as: hours}
      - when: number(hours) > 10
        steps:
          - {tool: browser_click, target: {role: button, name: Close}}
`

func TestALoopThatIsCutOffAnywhereResumesAtItsItemAndRepeatsNone(t *testing.T) {
	for _, cutAt := range []int{2, 3, 5, 6, 7, 9} {
		t.Run(fmt.Sprint("after call ", cutAt), func(t *testing.T) {
			r := newTrial(t, "", nil)
			r.desk("a", "b", "c", "d")
			r.goal.Recipe, r.goal.RunID, r.config.Planner.Model = parse(t, ticketsRecipe), "loop", nil
			ctx, cut := context.WithCancel(t.Context())
			calls := 0
			r.config.OnProgress = func(p nodes.Progress) {
				if p.Kind == nodes.CallFinished {
					if calls++; calls == cutAt {
						cut()
					}
				}
			}
			_, err := agent.Run(ctx, r.config, r.goal)
			require.ErrorIs(t, err, context.Canceled)

			result := r.resume(agent.Continuation{})
			require.Equal(t, planner.Passed, result.Status, result.Reason)
			assert.Equal(t, []string{"close 2", "close 3", "close 4"}, r.site.Did())
			assert.Equal(t, 1, r.site.Hits("/tickets")-r.site.Hits("/tickets/"), "the list is read once")
			assert.Regexp(t, `^\[\{"title":"Ticket 1","url":"[^"]+","hours":"10"\},.*"hours":"40"\}\]$`, string(result.Data))
		})
	}
}

// sizes notes the size of each checkpoint of the run "loop".
type sizes struct {
	graph.MemoryStore
	all []int
}

func (s *sizes) Save(ctx context.Context, c graph.Checkpoint) error {
	if c.Run == "loop" {
		s.all = append(s.all, len(c.State))
	}
	return s.MemoryStore.Save(ctx, c)
}

func TestCheckpointsDoNotGrowWithTheItemsDone(t *testing.T) {
	r := newTrial(t, "<ul>"+sitetest.Repeat(400, func(i int) string { return fmt.Sprintf("<li>Item %d", i) })+"</ul>", nil)
	store := new(sizes)
	r.config.Store, r.config.Planner.Model, r.goal.RunID = store, nil, "loop"
	r.goal.Recipe = parse(t, `{version: 2, goal: Check, steps: [{tool: read_list, args: {fields: [{name: n, example: Item 1}]}, as: all}, {for_each: all, check: {expr: number(item.n) > 0}}]}`)
	r.pass()
	early, late := slices.Max(store.all[:60]), slices.Max(store.all)
	assert.Less(t, late, early+200)

	stored, err := agent.Load(t.Context(), r.config, "loop")
	require.NoError(t, err)
	require.Len(t, stored.Items, 400)
	assert.Contains(t, string(stored.Items[399].Item), "Item 400")
}

func TestALoopNeverActsInAnotherItemsRow(t *testing.T) {
	const row = `<tr><td>%s<td>%s<td><button onclick="did('%[1]s')">Remind</button>`
	for name, target := range map[string]string{"named": `'button "Remind" in "{{item.Order}}"'`, "by identity": `{role: button, name: Remind, context: ['{{item.Order}}']}`} {
		t.Run(name, func(t *testing.T) {
			r := newTrial(t, `<table><tr><th>Order<th>Count<th>`+fmt.Sprintf(row, "1", "3")+fmt.Sprintf(row, "4 b", "9")+`</table><a href="/more?page=2">Next</a>`, nil)
			r.site.Page("/more", `<table><tr><th>Order<th>Count<th>`+fmt.Sprintf(row, "3", "7")+fmt.Sprintf(row, "4", "8")+`</table>`)
			r.goal.Recipe, r.config.Planner.Model = parse(t, `{version: 2, goal: Remind, steps: [{tool: read_table, args: {target: table, next: auto}, as: orders},
  {for_each: orders, tool: browser_click, target: `+target+`}]}`), nil
			assert.Equal(t, []string{"passed", "passed", "failed", "failed"}, statuses(r.run()))
			assert.Equal(t, []string{"1", "4 b"}, r.site.Did())
		})
	}
}

func TestWhatAPageOrAVariableSaysStaysTextAndSpellsNoSecret(t *testing.T) {
	r := newTrial(t, `<ul><li><b>{{KEY}}</b> <i>{{1+1}}</i><li><b>{{K</b> <i>EY}}</i></ul><input aria-label=Note id=n><button onclick="did(n.value)">Save</button>`, nil)
	r.config.Browser.Secrets, r.config.Planner.Model = executor.Secrets{{Name: "KEY", Value: "hunter22"}}, nil
	r.goal.Recipe = parse(t, `
version: 2
goal: Copy
vars: {more: ''}
secrets: [KEY]
steps:
  - {tool: read_list, args: {item: ul > li, fields: [{name: a, at: b}, {name: b, at: i}]}, as: all}
  - {for_each: all, tool: browser_type, target: label "Note", args: {text: '{{item.a}}{{item.b}} {{more}} {{!item}} {{KEY}}'}}
  - {for_each: all, tool: browser_click, target: button "Save"}`)
	r.goal.Vars = map[string]string{"more": "{{item.a}}"}
	r.pass()
	assert.Equal(t, []string{"{{KEY}}{{1+1}} {{item.a}} {{item}} hunter22", "{{KEY}} {{item.a}} {{item}} hunter22"}, r.site.Did())
}

func TestAPlanWithABadExpressionIsSentBackBeforeAnyCallAndUnknownBracesStayText(t *testing.T) {
	r := newTrial(t, `<input aria-label=Template id=n><button onclick="did(n.value); this.innerText = 'Saved'">Save</button>`, func(p Prompt) any {
		fill := Act(Type(`label "Template"`, "Hi {{ user.name }}, {{1+1}}"), Click(`button "Save"`))
		if p.N == 0 {
			return Plan(fill, with(Act(Click(`button "Saved"`)), "when", "stock > 0"))
		}
		return Pass("Done.", "Saved", fill)
	})
	r.pass()
	assert.Contains(t, r.lastPlan(), "unknown name stock")
	assert.Equal(t, []string{"Hi {{ user.name }}, {{1+1}}"}, r.site.Did())
}

func TestAListThatBrokeOffCannotPass(t *testing.T) {
	r := newTrial(t, `<ul><li>Ticket 1<li>Ticket 2</ul><a href=/missing>Next</a>`, nil)
	r.goal.Recipe, r.config.Planner.Model = parse(t, `{version: 2, goal: Export, steps: [{tool: read_list, args: {fields: [{name: n, example: Ticket 1}], next: link "Next"}}]}`), nil
	result := r.run()
	assert.Equal(t, planner.Failed, result.Status)
	assert.Contains(t, result.Reason, "not read to its end")
	assert.True(t, result.Extracted[0].Partial)
}

func TestAGuardHandsOverAndAnUpdateGrowsTheOtherBranch(t *testing.T) {
	page := func(stock int) string {
		return fmt.Sprintf(`<dl><dt>Stock<dd>%d left</dl><input aria-label=Note id=n><p id=s></p><button onclick="did('ship ' + n.value); s.innerText = 'Shipped'">Ship</button><button onclick="did('hold'); s.innerText = 'On hold'">Hold</button>`, stock)
	}
	r := newTrial(t, "", func(Prompt) any {
		guard := Object{"type": "check", "description": "In stock", "expect": Object{"expr": "number(stock) > 0"}, "otherwise": "needs_human_review"}
		return Pass("Done.", "Shipped", with(Retrieve(Call("read_text", "target", `label "Stock"`)), "as", "stock"), guard, Act(Type(`label "Note"`, "{{number(stock) - 1}}"), Click(`button "Ship"`)))
	})
	r.config.Approval.Mode = nodes.Auto
	change := r.changing(page(5))
	saved, _ := r.record()

	change(page(0))
	result := r.replay(saved, nil)
	assert.Equal(t, planner.NeedsHumanReview, result.Status)
	assert.Contains(t, result.Reason, `stock is "0 left"`)

	r.script(func(Prompt) any { return Pass("Held.", "On hold", Act(Click(`button "Hold"`))) })
	r.goal = agent.Goal{Recipe: saved}
	grown, text := r.record()
	for _, stock := range []int{0, 9} {
		change(page(stock))
		result = r.replay(grown, nil)
		assert.Equal(t, planner.Passed, result.Status, result.Reason+text)
	}
	assert.Equal(t, []string{"ship 4", "hold", "hold", "ship 8"}, r.site.Did())
}

func TestSavingWarnsOfAFrozenListAndOfAValueThatNothingUses(t *testing.T) {
	r := newTrial(t, `<dl><dt>Stock<dd>5</dl><button onclick="this.innerText = 'Closed'">Close</button>`, func(Prompt) any {
		return Pass("Done.", "Closed", with(Retrieve(Call("read_text", "target", `label "Stock"`)), "as", "stock"), Act(Click(`button "Close"`)))
	})
	r.goal.Text = "Close every ticket"
	stored, err := agent.Load(t.Context(), r.config, r.pass().RunID)
	require.NoError(t, err)
	saved, warnings, err := agent.Record(stored)
	require.NoError(t, err)
	assert.Equal(t, recipe.FormatVersion, saved.Version)
	assert.Regexp(t, `has no loop.*"stock" is read and no step depends on it`, fmt.Sprint(warnings))
}

func TestALoopThatOnlyGotAsFarAsTheQuestionIsMendedWithoutAPerson(t *testing.T) {
	const page = `<table><tr><th>Name<th>Do<tr><td>Ann<td><button>Delete</button><tr><td>Bob<td><button>Delete</button></table><div id=ask></div><script>
document.querySelector('table').onclick = ({target}) => {
  const row = target.closest('tr'), name = row.cells[0].textContent;
  ask.innerHTML = '<p>Delete ' + name + '?</p><div><button>Cancel</button></div><div><button id=yes>Yes, delete</button></div>';
  yes.onclick = () => { did(name); row.remove(); ask.innerHTML = '<p>Deleted ' + name };
}</script>`
	r := newTrial(t, page, func(p Prompt) any {
		loop := func(confirm string) Object {
			task := Act(Click(`button "Delete" in "{{item.Name}}"`), Click(confirm))
			task["for_each"] = "people"
			return task
		}
		if p.N > 0 {
			return Pass("Done.", "Deleted Ann", loop(`button "Yes, delete"`))
		}
		read := Retrieve(Call("read_table", "target", "table", "max", 1))
		read["as"] = "people"
		return Plan(read, loop(`button "OK"`))
	})
	r.config.Approval.Mode = nodes.Auto
	r.pass()
	assert.Equal(t, []string{"Ann"}, r.site.Did())
}
