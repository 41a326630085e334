package agent_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/internal/testkit/desktest"
	. "github.com/graphrun/graphrun/internal/testkit/modeltest"
	"github.com/graphrun/graphrun/internal/testkit/sitetest"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
	"github.com/graphrun/graphrun/planner/recipe"
)

func copyRecipe(t *testing.T, text string) *recipe.Recipe {
	parsed, err := recipe.Reader{}.Parse("copy.yaml", []byte(text))
	require.NoError(t, err)
	return parsed
}

func endings(items []nodes.Item) string {
	var all []string
	for _, item := range items {
		all = append(all, string(item.Status))
	}
	return strings.Join(all, " ")
}

func TestAJobDoesEachItemOnceThroughEditsAndPruning(t *testing.T) {
	r, desk := newTrial(t, "", nil), desktest.New(t, "1 Ann", "2 Bob", "2 Bea")
	var warnings []string
	r.config.OnProgress = func(p nodes.Progress) {
		if p.Kind == nodes.Warned {
			warnings = append(warnings, p.Text)
		}
	}
	first := r.replay(copyRecipe(t, strings.Replace(desk.Recipe(), "answer:", "#", 1)), nil)
	require.Equal(t, planner.Passed, first.Status, first.Reason)
	assert.Equal(t, "passed passed skipped", endings(first.Items))
	assert.Equal(t, "copy "+desk.URL, first.Job)
	assert.Contains(t, strings.Join(warnings, "\n"), `two items have the key "2"`)
	require.NoError(t, agent.Remove(t.Context(), r.config, first.RunID))

	desk.SetOrders("3 Cy", "1 Ann", "2 Bob")
	second := r.replay(copyRecipe(t, desk.Recipe()), nil)
	assert.Equal(t, "passed skipped skipped", endings(second.Items))
	assert.Equal(t, "1 new", second.Answer)

	// The edit renames the list, adds a variable and moves the start.
	edited := strings.NewReplacer("orders", "rows", "url: "+desk.URL, "vars: {size: '50'}\nurl: "+desk.URL+"/?size={{size}}").Replace(desk.Recipe())
	desk.SetOrders("3 Cy", " Nobody", "4 Di")
	third := r.replay(copyRecipe(t, edited), nil)
	assert.Equal(t, "skipped failed passed", endings(third.Items))
	assert.Contains(t, third.Reason, "it has no key, since item.Number is empty")
	assert.Equal(t, []string{"1", "2", "3", "4"}, desk.Did())

	job, err := agent.LoadJob(t.Context(), r.config, "copy")
	require.NoError(t, err)
	assert.Equal(t, second.RunID, job.PreviousRun, "a run that failed does not become previous")

	desk.SetOrders("1 Ann")
	other := r.replay(copyRecipe(t, edited), map[string]string{"size": "10"})
	assert.Equal(t, "passed", endings(other.Items), "another value of a variable makes another job")
	assert.Equal(t, "1 new", other.Answer)
}

func TestAnItemThatChangedNothingIsTriedAgainAndOneInDoubtWaits(t *testing.T) {
	r, desk := newTrial(t, "", nil), desktest.New(t, "1 Ann", "2 Bob", "3 Cy", "4 Di", "5 Ed")
	desk.SetHook(func(w http.ResponseWriter, request *http.Request, title string) bool {
		switch request.Method + title {
		case "POST1":
			http.Error(w, "Not now", http.StatusUnprocessableEntity)
		case "POST2":
			desk.Record(title)
			http.Error(w, "No answer", http.StatusGatewayTimeout)
		case "POST3":
			http.Error(w, "Broken", http.StatusInternalServerError)
		case "GET4":
			http.Error(w, "Gone", http.StatusNotFound)
		default:
			return false
		}
		return true
	})
	saved := copyRecipe(t, desk.Recipe())
	assert.Equal(t, "failed needs_human_review failed failed passed", endings(r.replay(saved, nil).Items))

	desk.SetHook(nil)
	second := r.replay(saved, nil)
	assert.Equal(t, "passed needs_human_review needs_human_review passed skipped", endings(second.Items))
	assert.Equal(t, planner.NeedsHumanReview, second.Status)
	assert.Contains(t, second.Reason, `whether "2" is done is unknown`)

	require.NoError(t, agent.SettleKeys(t.Context(), r.config, second.Job, true, "2"))
	require.NoError(t, agent.SettleKeys(t.Context(), r.config, second.Job, false, "3"))
	third := r.replay(saved, nil)
	assert.Equal(t, planner.Passed, third.Status, third.Reason)
	assert.Equal(t, []string{"2", "5", "1", "4", "3"}, desk.Did())
}

func TestTwoRunsThatOverlapShareTheItems(t *testing.T) {
	r, desk := newTrial(t, "", nil), desktest.New(t, "1 Ann", "2 Bob", "3 Cy")
	// Both runs have the form of the first order open before either sends it.
	var forms sync.WaitGroup
	forms.Add(2)
	bothHaveIt := make(chan struct{})
	go func() { forms.Wait(); close(bothHaveIt) }()
	desk.SetHook(func(_ http.ResponseWriter, request *http.Request, title string) bool {
		if request.Method+title == "GET1" {
			forms.Done()
			select {
			case <-bothHaveIt:
			case <-request.Context().Done():
			}
		}
		return false
	})
	results := make(chan agent.Result, 2)
	r.config.Planner.Model = nil
	r.config.Timeout = 3 * time.Minute
	goal := agent.Goal{Recipe: copyRecipe(t, desk.Recipe())}
	for range 2 {
		go func() {
			result, _ := agent.Run(t.Context(), r.config, goal) // the result has the error too
			results <- result
		}()
	}
	for range 2 {
		result := <-results
		assert.Equal(t, planner.Passed, result.Status, result.Reason)
	}
	assert.ElementsMatch(t, []string{"1", "2", "3"}, desk.Did())
}

func TestOnceInAnInnerLoopFindsTheNewItemsOfAnOldOuterOne(t *testing.T) {
	r, desk := newTrial(t, "", nil), desktest.New(t, "1 Ann")
	desk.Page("/shops", `<table><tr><th>Shop<tr><td>north<tr><td>south</table>`)
	saved := copyRecipe(t, fmt.Sprintf(`version: 3
goal: Copy the orders of each shop
url: %[1]s/shops
steps:
  - {tool: read_table, args: {target: table}, as: shops}
  - for_each: shop in shops
    steps:
      - {tool: browser_navigate, args: {url: '%[1]s/'}}
      - {tool: read_table, args: {target: table}, as: orders}
      - for_each: order in shop.orders
        once: shop.Shop + " " + order.Number
        steps:
          - {tool: browser_navigate, args: {url: '%[1]s/new'}}
          - {tool: browser_type, target: {role: textbox, name: Title}, args: {text: '{{shop.Shop}} {{item.Number}}'}}
          - {tool: browser_click, target: {role: button, name: Create}}
`, desk.URL))
	for range 2 {
		result := r.replay(saved, nil)
		require.Equal(t, planner.Passed, result.Status, result.Reason)
		desk.SetOrders("1 Ann", "2 Bob")
	}
	assert.Equal(t, []string{"north 1", "south 1", "north 2", "south 2"}, desk.Did())
}

// copyingPlan is a model's plan for the desk. Its list has the given name, and its loop the given once, which may be empty.
func copyingPlan(desk *desktest.Desk, list, once string) Object {
	read := Retrieve(Call("read_table", "target", "table"))
	loop := Act(Call("browser_navigate", "url", desk.URL+"/new"), Type(`textbox "Title"`, "{{item.Number}}"), Click(`button "Create"`))
	read["as"], loop["for_each"], loop["once"] = list, list, once
	return Pass(fmt.Sprintf("{{len(%s)}} orders, {{len(previous.%[1]s)}} before", list), "Ann", read, loop)
}

func TestAPlanCanUseOnceAndItsRecipeGoesOnFromThere(t *testing.T) {
	r, desk := newTrial(t, "", nil), desktest.New(t, "1 Ann")
	r.goal.URL = desk.URL
	planning := func(p Prompt) any {
		if p.N > 0 {
			return Pass("Copied.", "Ticket created")
		}
		return copyingPlan(desk, "orders", "item.Number")
	}
	r.script(planning)
	r.pass()
	desk.SetOrders("1 Ann", "2 Bob")
	r.script(planning)
	second := r.pass()
	assert.Equal(t, "skipped passed", endings(second.Items))

	r.config.Planner.Model = nil
	compiled, err := agent.Compile(t.Context(), r.config, second.RunID)
	require.NoError(t, err)
	require.Equal(t, agent.Proven, compiled.Verdict, compiled.Reason)
	require.NoError(t, compiled.Seed(t.Context(), r.config, "copy"))
	text, err := compiled.YAML()
	require.NoError(t, err)
	idle := r.replay(copyRecipe(t, string(text)), nil)
	assert.Equal(t, planner.Passed, idle.Status, "a day with nothing to do passes: %s\n%s", idle.Reason, text)
	desk.SetOrders("1 Ann", "2 Bob", "3 Cy")
	assert.Equal(t, "skipped skipped passed", endings(r.replay(copyRecipe(t, string(text)), nil).Items))

	r.script(planning)
	assert.Equal(t, "skipped skipped skipped", endings(r.pass().Items), "the goal knows what its recipe has done")
	assert.Equal(t, []string{"1", "2", "3"}, desk.Did())
}

func TestAModelThatTakesOverIsHeldToTheRecipesOnce(t *testing.T) {
	r, desk := newTrial(t, "", nil), desktest.New(t, "1 Ann")
	require.Equal(t, planner.Passed, r.replay(copyRecipe(t, desk.Recipe()), nil).Status)
	desk.SetOrders("1 Ann", "2 Bob")
	r.goal = agent.Goal{Recipe: copyRecipe(t, strings.Replace(desk.Recipe(), "steps:\n", "steps:\n  - check: {expr: 1 > 2}\n", 1))}
	r.script(func(p Prompt) any {
		switch p.N {
		case 0:
			return Plan(Act(Call("browser_navigate", "url", desk.URL+"/new"), Type(`textbox "Title"`, "1"), Click(`button "Create"`)))
		case 1:
			return Plan(Act(Call("browser_navigate", "url", desk.URL)))
		case 2:
			return copyingPlan(desk, "orders", "")
		}
		return Pass("Copied.", "Ticket created")
	})
	r.pass()
	assert.Equal(t, []string{"1", "2"}, desk.Did())
}

func TestARecipeWithAOnceNeedsAStoreThatRemembers(t *testing.T) {
	desk := &desktest.Desk{Site: sitetest.New(t, nil)}
	config := agent.Config{Store: struct{ graph.Store }{new(graph.MemoryStore)}}
	_, err := agent.Run(t.Context(), config, agent.Goal{Recipe: copyRecipe(t, desk.Recipe())})
	require.ErrorIs(t, err, graph.ErrNoMemory)
	assert.Zero(t, desk.Hits("/"))
}

func TestAUsedRecipeIsRunOnceForEachItemThoughTheSessionEnds(t *testing.T) {
	r, desk := newTrial(t, "", nil), desktest.New(t, "1 Ann", "2 Bob")
	desk.Page("/login", `<h1>Sign in</h1><form method=post action=/session><input aria-label=User name=user><input aria-label=Password name=password type=password><button>Sign in</button></form>`)
	var isSignedIn, hasEnded atomic.Bool
	desk.HandleFunc("POST /session", func(w http.ResponseWriter, request *http.Request) {
		isSignedIn.Store(true)
		http.Redirect(w, request, "/", http.StatusSeeOther)
	})
	desk.SetHook(func(w http.ResponseWriter, request *http.Request, title string) bool {
		if request.Method+title == "POST2" && !hasEnded.Swap(true) {
			isSignedIn.Store(false)
		}
		if !isSignedIn.Load() {
			http.Redirect(w, request, "/login", http.StatusSeeOther)
		}
		return !isSignedIn.Load()
	})
	files := map[string]string{
		"add.yaml": `{version: 3, goal: Add, url: '%[1]s/new', vars: {title: x}, steps: [
			{tool: browser_type, target: {role: textbox, name: Title}, args: {text: '{{title}}'}},
			{tool: browser_click, target: {role: button, name: Create}}]}`,
		"login.yaml": `{version: 3, goal: Sign in, url: '%[1]s/login', steps: [{tool: browser_click, target: {role: button, name: Sign in}}]}`,
		"copy.yaml": `{version: 3, goal: Copy, url: '%[1]s', sign_in: [login.yaml], steps: [
			{tool: read_table, args: {target: table}, as: orders},
			{for_each: orders, once: item.Number, use: add.yaml, with: {title: '{{item.Number}}'}}]}`,
	}
	read := func(name string) ([]byte, error) {
		return fmt.Appendf(nil, strings.ReplaceAll(files[name], "\t", " "), desk.URL), nil
	}
	text, _ := read("copy.yaml")
	saved, err := recipe.Reader{ReadFile: read}.Parse("copy.yaml", text)
	require.NoError(t, err)
	for _, want := range []string{"passed passed", "skipped skipped"} {
		result := r.replay(saved, nil)
		assert.Equal(t, want, endings(result.Items), result.Reason)
	}
	assert.Equal(t, []string{"1", "2"}, desk.Did())
}

func TestKeysOutlastASwapOfUsedRecipesAndAnEditOfTheirOnce(t *testing.T) {
	r, desk := newTrial(t, "", nil), desktest.New(t, "1 Ann")
	replay := func(first, second, once string, isDry bool) string {
		read := func(string) ([]byte, error) {
			return fmt.Appendf(nil, `{version: 3, goal: Copy, url: '%[1]s', vars: {shop: ''}, steps: [
  {tool: read_table, args: {target: table}, as: orders},
  {for_each: orders, once: '%[2]s', steps: [
    {tool: browser_navigate, args: {url: '%[1]s/new'}},
    {tool: browser_type, target: {role: textbox, name: Title}, args: {text: '{{shop}} {{item.Number}}'}},
    {tool: browser_click, target: {role: button, name: Create}}]}]}`, desk.URL, once), nil
		}
		const all = `{version: 3, goal: Both, url: '%s', steps: [{use: one.yaml, with: {shop: %s}}, {use: one.yaml, with: {shop: %s}}]}`
		saved, err := recipe.Reader{ReadFile: read}.Parse("all.yaml", fmt.Appendf(nil, all, desk.URL, first, second))
		require.NoError(t, err)
		result, err := agent.Run(t.Context(), r.config, agent.Goal{Recipe: saved, DryRun: isDry})
		require.NoError(t, err)
		require.Equal(t, planner.Passed, result.Status, result.Reason)
		return endings(result.Items)
	}
	replay("north", "south", "shop + item.Number", false)
	assert.Equal(t, "skipped skipped", replay("south", "north", "item.Number", true))
	desk.SetOrders("1 Ann", "2 Bob")
	replay("south", "north", "item.Number", false)
	assert.Equal(t, []string{"north 1", "south 1", "south 2", "north 2"}, desk.Did())
}

func TestNewsThatWasNotToldIsFoundAgain(t *testing.T) {
	r, desk := newTrial(t, "", nil), desktest.New(t, "1 Ann")
	saved := copyRecipe(t, desk.Recipe())
	first := r.replay(saved, nil)
	desk.SetOrders("1 Ann", "2 Bob")
	untold := r.replay(saved, nil)
	require.NoError(t, agent.SetTold(t.Context(), r.config, untold.RunID, false))
	next := r.replay(saved, nil)
	assert.Equal(t, "1 new", next.Answer)

	for _, step := range []struct {
		run    string
		isTold bool
		want   string
	}{
		{untold.RunID, true, next.RunID},
		{next.RunID, false, first.RunID},
		{next.RunID, true, next.RunID},
	} {
		require.NoError(t, agent.SetTold(t.Context(), r.config, step.run, step.isTold))
		job, err := agent.LoadJob(t.Context(), r.config, "copy")
		require.NoError(t, err)
		assert.Equal(t, step.want, job.PreviousRun)
	}
}
