package recorder

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
	"github.com/graphrun/graphrun/planner/recipe"
)

// press is a click on a button in a row, which leads from one page to another. Pages are numbered.
func press(name, row string, from, to uint32, operations ...string) nodes.CallRecord {
	call := nodes.CallRecord{Call: executor.Call{Tool: "browser_click"}, Interaction: executor.Pressed, PageBefore: from, PageAfter: to}
	call.Targets = []executor.Identity{{Role: "button", Name: name, Context: strings.Fields(row)}}
	for _, op := range operations {
		call.Changes = append(call.Changes, executor.Change{Operation: op, Target: row, Ending: executor.Accepted, Key: executor.ChangeKey{ID: fmt.Sprint(name, row, from)}})
	}
	return call
}

func switched(call nodes.CallRecord) nodes.CallRecord {
	call.Effects = []executor.Effect{{Kind: executor.StateChanged}}
	return call
}

func actions(calls ...nodes.CallRecord) (ledger []nodes.Entry) {
	for _, call := range calls {
		ledger = append(ledger, nodes.Entry{Type: planner.Action, Calls: []nodes.CallRecord{call}})
	}
	return ledger
}

func draftOf(t *testing.T, goal string, ledger []nodes.Entry) *recipe.Recipe {
	draft, err := Record(Run{Goal: goal, State: nodes.State{Ledger: ledger}, IsSecret: func(string) bool { return false }})
	require.NoError(t, err)
	return draft.Recipe
}

// outline names each step by its button, or else by what it is.
func outline(made *recipe.Recipe) string {
	var names []string
	for _, s := range made.AllSteps() {
		switch {
		case s.ForEach != "":
			names = append(names, "each")
		case s.Check != nil:
			names = append(names, "check")
		case s.Target != nil:
			names = append(names, s.Target.Name)
		default:
			names = append(names, strings.Split(fmt.Sprint(s.Args["target"]), `"`)[1])
		}
	}
	return strings.Join(names, " ")
}

func TestADraftLeavesOutWhatTheRunTookBackAndKeepsWhatWasMeant(t *testing.T) {
	work := press("Close", "Bob", 1, 9, "POST /t/{id}/close")
	star := switched(press("Star", "Ann", 1, 1, "POST /t/{id}/star"))
	for _, test := range []struct {
		goal  string
		calls []nodes.CallRecord
		want  string
	}{
		{"Close Bob", []nodes.CallRecord{press("Edit", "Ann", 1, 2), press("More", "", 2, 3), press("Cancel", "", 3, 1), work}, "Close"},
		{"Close Bob", []nodes.CallRecord{press("Menu", "", 1, 2), press("Menu", "", 2, 1), work}, "Close"},
		{"Close Bob", []nodes.CallRecord{star, star, work}, "Close"},
		{"Close Bob", []nodes.CallRecord{star, work, star}, "Close"},
		{"Close Bob", []nodes.CallRecord{press("Hide", "Ann", 1, 2, "POST /hide"), press("Show", "Ann", 2, 1, "POST /show"), work}, "Close"},

		{"Close Bob", []nodes.CallRecord{press("Filter", "", 1, 2), press("Open", "", 2, 1), work}, "Filter Open Close"},
		{"Close Bob", []nodes.CallRecord{star, work}, "Star Close"},
		{"Order two for Ann", []nodes.CallRecord{press("Add", "Ann", 1, 1, "POST /cart"), press("Add", "Ann", 1, 1, "POST /cart"), work}, "Add Add Close"},
		{"Restart alpha, close Bob", []nodes.CallRecord{press("Stop", "alpha", 1, 2, "POST /stop"), press("Start", "alpha", 2, 1, "POST /start"), work}, "Stop Start Close"},
		{"Restart the slow one", []nodes.CallRecord{press("Stop", "alpha", 1, 2, "POST /stop"), press("Start", "alpha", 2, 1, "POST /start")}, "Stop Start"},
	} {
		assert.Equal(t, test.want, outline(draftOf(t, test.goal, actions(test.calls...))), test.goal)
	}
}

// loopOf returns the entries of a loop with one item. Each task is a button's name, "check" or, for one that failed, "check!".
// Only Close sends a change.
func loopOf(tasks ...string) (entries []nodes.Entry) {
	own := nodes.Entry{Type: planner.Group, Written: &planner.Task{Type: planner.Group, ForEach: "rows"}}
	for i, written := range tasks {
		name, hasFailed := strings.CutSuffix(written, "!")
		task := planner.Task{Type: planner.Check, Expect: executor.Condition{Text: "Closed"}}
		entry := nodes.Entry{Type: planner.Check, Frame: 1, Place: 2*i + 2}
		if name != "check" {
			task = planner.Task{Type: planner.Action, Calls: []executor.Call{{Tool: "browser_click", Args: map[string]any{"target": `button "` + name + `"`}}}}
			entry.Type, entry.Calls = planner.Action, []nodes.CallRecord{press(name, "Ann", 1, 2)}
		}
		if name == "Close" {
			entry.Calls = []nodes.CallRecord{press(name, "Ann", 1, 2, "POST /t/{id}/close")}
		}
		if hasFailed {
			entry.Error, own.Error = "it failed", "it failed"
		}
		entries, own.Written.Steps = append(entries, entry), append(own.Written.Steps, task)
	}
	return append(entries, own)
}

func TestADraftHasTheLoopThatDidTheWorkOnce(t *testing.T) {
	byHand := actions(press("Close", "Firefox", 2, 3, "POST /t/{id}/close"))
	for want, parts := range map[string][][]nodes.Entry{
		"each Close":            {loopOf("Close", "check!"), loopOf("check")},
		"each Close check":      {loopOf("Close", "check!"), loopOf("Close", "check")},
		"each Open Close":       {loopOf("Open!"), byHand, loopOf("Open", "Close")},
		"each Look each Close":  {loopOf("Look"), loopOf("Close")},
		"Close each Look check": {loopOf("Open!"), byHand, loopOf("Look", "check")},
	} {
		var ledger []nodes.Entry
		for _, part := range parts {
			ledger = append(ledger, part...)
		}
		assert.Equal(t, want, outline(draftOf(t, "Tidy up", ledger)))
	}
}

func TestAStepMustSendOnlyWhatItSentEachTime(t *testing.T) {
	closing := func(name, message string, operations ...string) execution {
		call := press("Close", name, 1, 2, operations...)
		call.Message = message
		return execution{call: call}
	}
	did := newRecorder(Run{}).didOf([]execution{
		closing("Ann", "Closed Ann, 3 left", "POST /users/ann/close", "POST /tips"),
		closing("Bob", "Closed Bob, 2 left", "POST /users/bray/close"),
	})
	assert.Equal(t, &recipe.Did{Sends: []string{"POST /users/{id}/close"}, MaySend: []string{"POST /tips"}, Message: "Closed {{*}}, {{+}} left"}, did)
	assert.Empty(t, newRecorder(Run{}).didOf([]execution{closing("Ann", "1-44 of 44", "POST /close")}).Message)
}

func TestAChangeThatLeftLateBelongsToTheCallThatSetItOff(t *testing.T) {
	late := executor.Change{Operation: "POST /archive", Ending: executor.Accepted, Key: executor.ChangeKey{ID: "1", Entry: 1}}
	run := Run{State: nodes.State{Ledger: actions(press("Archive", "Ann", 1, 2), press("Next", "", 2, 3))}, Changes: []executor.Change{late}}
	draft, err := Record(run)
	require.NoError(t, err)
	assert.Equal(t, []string{"POST /archive"}, draft.Steps[0].Did.Sends)
	assert.Empty(t, draft.Steps[1].Did.Sends)
}

func TestAValueIsPinnedIfItIsTodaysAndTheGoalDoesNotNameIt(t *testing.T) {
	typing := func(text string) recipe.Step {
		return recipe.Step{Tool: "browser_type", Args: map[string]any{"text": text}}
	}
	opening := func(url string) recipe.Step {
		return recipe.Step{Tool: "browser_navigate", Args: map[string]any{"url": url}}
	}
	run := Run{Goal: "Pay 40 on order 0017", Pages: []string{"Contact: Carol Diaz"}}
	for _, test := range []struct {
		step     recipe.Step
		isPinned bool
	}{
		{recipe.Step{Target: &executor.Identity{Context: []string{"QU-0028"}}}, true},
		{typing("Carol Diaz"), true},
		{typing("2026-03-04"), true},
		{opening("/orders/18"), true},
		{opening("/orders/edit?ids[]=11&ids[]=14"), true},
		{recipe.Step{Args: map[string]any{"oldText": "Mia Lund"}}, true},
		{recipe.Step{When: `item.Due < "2026-03-04"`}, true},

		{recipe.Step{Target: &executor.Identity{Context: []string{"{{item.Quote}}"}}}, false},
		{typing("40"), false},
		{typing("Thank you for your order"), false},
		{typing("{{total}}"), false},
		{opening("/orders/17"), false},
		{opening("/v2/orders?per_page=100"), false},
		{recipe.Step{When: `item.State == "open"`}, false},
	} {
		pins := Pins(&recipe.Recipe{Steps: []recipe.Step{test.step}}, run, []string{"QU-0028"})
		assert.Equal(t, test.isPinned, len(pins) > 0, "%+v", test.step)
	}
}

func TestAGoalsConditionThatNoStepTestsIsFound(t *testing.T) {
	create := recipe.Step{Tool: "browser_click", Did: &recipe.Did{Sends: []string{"POST /issues"}}}
	plain, guarded := &recipe.Recipe{Steps: []recipe.Step{create}}, &recipe.Recipe{Steps: []recipe.Step{{When: "len(open) == 0", Steps: []recipe.Step{create}}}}
	assert.Len(t, missingLogic(plain, "Create the issue, unless it is open", false), 1)
	assert.Len(t, missingLogic(plain, "Lege das Ticket an, falls es fehlt", false), 1)
	assert.Empty(t, missingLogic(guarded, "Create the issue, unless it is open", false))
	assert.Empty(t, missingLogic(plain, `Create the issue "Call if all fails"`, false))
	assert.Empty(t, missingLogic(plain, "Create a gift issue", false))
}

func TestAVariablesValueWithinAnExpressionBecomesThatVariable(t *testing.T) {
	written := executor.Call{Tool: "browser_type", Args: map[string]any{"text": `{{find(claims, .Claim == "1006").Purpose}}`}}
	call := nodes.CallRecord{Call: executor.Call{Tool: "browser_type", Args: map[string]any{"text": "Taxi"}}}
	state := nodes.State{
		Ledger:    []nodes.Entry{{Type: planner.Action, Calls: []nodes.CallRecord{call}, Written: &planner.Task{Calls: []executor.Call{written}}}},
		Extracted: []nodes.Extracted{{Name: "claims"}},
	}
	draft, err := Record(Run{Vars: map[string]string{"claim": "1006"}, State: state, IsSecret: func(string) bool { return false }})
	require.NoError(t, err)
	assert.Equal(t, "{{find(claims, .Claim == claim).Purpose}}", draft.Steps[0].Args["text"])
}

func TestAWalkIsLeftOutOnlyIfItsPageReadsAsItDid(t *testing.T) {
	follow := func(name, from, to string, before, after uint32) nodes.CallRecord {
		call := press(name, "", before, after)
		call.Targets[0].Role, call.From, call.URL, call.Effects = "link", from, to, []executor.Effect{{Kind: executor.Navigated}}
		return call
	}
	for home, want := range map[uint32]string{1: "Lock", 7: "Globex Home Lock"} {
		ledger := actions(follow("Globex", "/", "/c/globex", 1, 2), follow("Home", "/c/globex", "/", 2, home), press("Lock", "", home, 9, "POST /lock"))
		assert.Equal(t, want, outline(draftOf(t, "Lock the period for Globex", ledger)))
	}
}

func TestAFormThatWasSavedBackAsItWasIsLeftOut(t *testing.T) {
	fill := func(name string, from, to uint32) nodes.CallRecord {
		call := press(name, "", from, to)
		call.Interaction = executor.Filled
		return call
	}
	save := func(record string, from uint32) nodes.CallRecord {
		call := press("Save", record, from, 99, "POST /people/{id}")
		call.Changes[0].Key.Form = record
		return call
	}
	for restored, want := range map[uint32]string{1: "Bob Save", 5: "Ann Save Ann Save Bob Save"} {
		ledger := actions(fill("Ann", 1, 2), save("1", 2), fill("Ann", 2, restored), save("1", restored), fill("Bob", 3, 4), save("2", 4))
		assert.Equal(t, want, outline(draftOf(t, "Move Bob", ledger)))
	}
}

func TestAChoiceOfTodaysRecordIsPinnedInAConditionAnOptionAndAnAddress(t *testing.T) {
	run := Run{Goal: "Close the stale tickets", Pages: []string{"Maria | 3\ncombobox \"Agent\" Maria, Low, High"}}
	run.Extracted = []nodes.Extracted{{Data: []byte(`[{"title":"VPN down","state":"new"},{"title":"Jam","state":"old"},{"title":"Leak","state":"old"}]`)}}
	run.Changes = []executor.Change{{URL: "https://desk.test/t/printer-jams/remind"}, {URL: "https://desk.test/admin/users/7", Target: "7"}}
	for i, test := range []struct {
		step     recipe.Step
		isPinned bool
	}{
		{recipe.Step{When: `item.title != "VPN down"`}, true},
		{recipe.Step{Args: map[string]any{"values": []string{"Maria"}}}, true},
		{recipe.Step{Args: map[string]any{"url": "/t/printer-jams"}}, true},
		{recipe.Step{When: `item.state != "new"`}, false},
		{recipe.Step{Args: map[string]any{"values": []string{"Low", "Closed"}}}, false},
		{recipe.Step{Args: map[string]any{"url": "/admin/users"}}, false},
	} {
		assert.Equal(t, test.isPinned, len(Pins(&recipe.Recipe{Steps: []recipe.Step{test.step}}, run, nil)) > 0, i)
	}
}

func TestAMessageKeepsItsWordsAndNotTheNamesInIt(t *testing.T) {
	for message, want := range map[string]string{
		"Nudged. We have told Maria Lopez.":  "Nudged.",
		"Assigned to Maria Lopez":            "Assigned to {{*}}",
		"Maria Lopez was invited":            "{{*}} was invited",
		"Import finished. 0 errors, 12 rows": "Import finished. 0 errors, {{+}} rows",
		"Changes Saved":                      "Changes Saved",
	} {
		assert.Equal(t, want, newRecorder(Run{}).patternOf(message, execution{}))
	}
}

func TestTheDataOfAFinishIsSavedAsItWasWritten(t *testing.T) {
	const written = `{{filter(contacts, number(.Unpaid) > 0)}}`
	draft, err := Record(Run{WrittenData: []byte(`"` + written + `"`), State: nodes.State{Extracted: []nodes.Extracted{{Name: "contacts"}}}, IsSecret: func(string) bool { return false }})
	require.NoError(t, err)
	assert.Equal(t, written, draft.Data)
}

func TestAGoalThatSaysEveryIsNotMetByAReadAfterTheWork(t *testing.T) {
	read := recipe.Step{Tool: "read_table", As: "issues", Args: map[string]any{"next": "auto"}}
	open := func(url string) recipe.Step {
		return recipe.Step{Tool: "browser_navigate", Args: map[string]any{"url": url}}
	}
	submit := recipe.Step{Tool: "browser_click"}
	const goal = "Escalate every late issue"
	assert.Len(t, missingLogic(&recipe.Recipe{Steps: []recipe.Step{open("/edit?n=12"), submit, read}}, goal, false), 1)
	assert.Empty(t, missingLogic(&recipe.Recipe{Steps: []recipe.Step{read, open(`/edit?n={{join(map(issues, .id), "&n=")}}`), submit}}, goal, false))
	assert.Empty(t, missingLogic(&recipe.Recipe{Steps: []recipe.Step{read}}, "List every issue, if there is one", true))
}

func TestALinkToARecordThatTheGoalDoesNotNameIsSuspect(t *testing.T) {
	call := press("Mail is late", "", 1, 2)
	call.Targets[0].Role, call.From, call.URL, call.Effects = "link", "https://desk.test/issues", "https://desk.test/issues/3", []executor.Effect{{Kind: executor.Navigated}}
	for goal, isSuspect := range map[string]bool{"Assign the oldest bug": true, "Assign issue 3": false, "Assign “Mail is late”": false} {
		draft, err := Record(Run{Goal: goal, State: nodes.State{Ledger: actions(call)}})
		require.NoError(t, err)
		assert.Equal(t, isSuspect, len(draft.Suspects) > 0, goal)
	}
}

func TestAnAddressStaysWholeInADraftThatComesBackFromAnotherSite(t *testing.T) {
	opening := func(from, address string) nodes.CallRecord {
		return nodes.CallRecord{Call: executor.Call{Tool: "browser_navigate", Args: map[string]any{"url": address}}, From: from, URL: address}
	}
	const home, orders = "https://shop.example/", "https://shop.example/orders"
	for from, want := range map[string]string{home: "/orders", "https://tracker.example/new": orders} {
		ledger := actions(opening(from, orders), press("Close", "Bob", 1, 2, "POST /close"))
		draft, err := Record(Run{Goal: "Close Bob", URL: home, State: nodes.State{Ledger: ledger}, IsSecret: func(string) bool { return false }})
		require.NoError(t, err)
		assert.Equal(t, want, draft.Recipe.Steps[0].Args["url"])
	}
}

func TestATextThatTheGoalSpellsOutKeepsAVariablesValue(t *testing.T) {
	var calls []nodes.CallRecord
	for _, text := range []string{"Ann", "Ann Arbor office", "Hello Ann"} {
		call := nodes.CallRecord{Call: executor.Call{Tool: "browser_type", Args: map[string]any{"text": text}}}
		call.Targets = []executor.Identity{{Role: "textbox", Name: fmt.Sprint("Field ", len(calls))}}
		calls = append(calls, call)
	}
	const goal = "Greet {{who}} in the Ann Arbor office"
	draft, err := Record(Run{Goal: goal, Vars: map[string]string{"who": "Ann"}, State: nodes.State{Ledger: actions(calls...)}, IsSecret: func(string) bool { return false }})
	require.NoError(t, err)
	var typed []any
	for _, s := range draft.AllSteps() {
		typed = append(typed, s.Args["text"])
	}
	assert.Equal(t, []any{"{{who}}", "Ann Arbor office", "Hello {{who}}"}, typed)
	assert.Equal(t, goal, draft.Goal)
}
