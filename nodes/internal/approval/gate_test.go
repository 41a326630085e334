package approval_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/patterns"
	"github.com/graphrun/graphrun/nodes/internal/approval"
)

func press(role, name string) executor.Resolved {
	return executor.Resolved{URL: "https://app.test/users", Hit: executor.Identity{Role: role, Name: name}}
}

func inDialog(name, question string, form ...executor.Field) executor.Resolved {
	call := press("button", name)
	call.Dialog, call.Form = &executor.Dialog{Text: question, Buttons: []string{name, "Cancel"}}, form
	return call
}

func TestACallIsJudgedByItsNameItsDialogAndItsForm(t *testing.T) {
	bulk := press("button", "Apply")
	bulk.Posts, bulk.Form = true, []executor.Field{{Name: "Action", Value: "Delete selected", Choice: true}}
	for want, calls := range map[bool][]executor.Resolved{
		true:  {press("button", "Delete"), press("link", "Löschen"), inDialog("OK", "Delete 3 customers?"), press("dialog", "Really remove it?"), bulk},
		false: {press("button", "Search"), press("link", "Purchase orders"), press("checkbox", "Delete afterwards"), inDialog("OK", "Saved.")},
	} {
		for _, call := range calls {
			assert.Equal(t, want, approval.Policy{}.WhyCall(call, false) != "", call.Hit)
		}
	}
}

func TestAChangeIsJudgedByItsOperationAndByTheUsersPatterns(t *testing.T) {
	risky, _ := patterns.Compile("risky", []string{"^/launch", "^promote"})
	safe, _ := patterns.Compile("safe", []string{"^/drafts", "^deleteDraft$"})
	for want, changes := range map[bool][]executor.Change{
		true: {
			{Method: "DELETE", URL: "https://app.test/users/8"}, {Method: "GET", URL: "https://app.test/users/delete/8", Verb: "delete"},
			{Method: "POST", URL: "https://app.test/launch"}, {Method: "POST", URL: "https://app.test/gql", Name: "promoteUser"},
		},
		false: {
			{Method: "POST", URL: "https://app.test/users/8"}, {Method: "DELETE", URL: "https://app.test/drafts/8"},
			{Method: "POST", URL: "https://app.test/gql", Name: "deleteDraft", Verb: "delete"},
		},
	} {
		for _, change := range changes {
			assert.Equal(t, want, approval.Policy{Risky: risky, Safe: safe}.WhyChange(change) != "", change)
		}
	}
}

// A person says yes to everything, and keeps the questions.
type person struct {
	memory approval.Memory
	asked  []approval.Question
}

func (p *person) gate(auto bool) *approval.Gate {
	gate := &approval.Gate{Memory: &p.memory, Auto: auto, Journal: func(approval.Attempt) error { return nil }}
	gate.Ask = func(_ context.Context, q approval.Question) (bool, error) {
		p.asked = append(p.asked, q)
		return true, nil
	}
	return gate
}

// do takes a call through a gate of its own, as a run does.
func (p *person) do(t *testing.T, auto bool, call executor.Resolved, outcome executor.Outcome) {
	gate := p.gate(auto)
	require.NoError(t, gate.Call(t.Context(), call))
	for _, change := range outcome.Changes {
		require.NoError(t, gate.Change(t.Context(), change))
	}
	gate.Ended(outcome, nil)
}

func TestOneIntentCostsOneYesUnlessItsDialogAddsSomething(t *testing.T) {
	deleted := sending(executor.Change{Method: "DELETE", URL: "https://app.test/users/8", Ending: executor.Accepted})
	for questions, confirm := range map[int]executor.Resolved{
		1: inDialog("Yes", "Delete Ann?"),
		2: inDialog("Yes", "Delete Ann?", executor.Field{Name: "Her files too", Value: "checked"}),
	} {
		var p person
		p.do(t, false, press("button", "Delete"), executor.Outcome{})
		p.do(t, false, confirm, deleted)
		assert.Len(t, p.asked, questions)
	}
}

func TestACallThatMayHaveTakenEffectNeedsAPersonEvenOnAuto(t *testing.T) {
	var p person
	p.do(t, true, press("button", "Pay"), executor.Outcome{Effects: []executor.Effect{{Kind: executor.Unanswered}}})
	assert.Empty(t, p.asked)

	p.do(t, true, press("button", "Pay"), executor.Outcome{})
	require.Len(t, p.asked, 1)
	assert.True(t, p.asked[0].Repeats)
}

func sending(changes ...executor.Change) executor.Outcome {
	return executor.Outcome{Activity: executor.Activity{Changes: changes}}
}

func create(id string, ending executor.Ending) executor.Change {
	return executor.Change{Method: "POST", URL: "https://app.test/users", Ending: ending, Key: executor.ChangeKey{ID: id, Form: "users"}}
}

func TestAChangeThatIsReportedBeforeItIsJudgedIsNoRepeatOfItself(t *testing.T) {
	for id, questions := range map[string]int{"1": 0, "2": 1} {
		var p person
		change := create(id, executor.Unknown)
		gate := p.gate(true)
		gate.Heard([]executor.Change{create("1", executor.Unknown)})
		require.NoError(t, gate.Change(t.Context(), change))
		assert.Len(t, p.asked, questions, id)
	}
}

func TestAChangeWhoseEndingIsUnknownIsSentAgainOnlyOnAPersonsYesByWhateverControl(t *testing.T) {
	for _, second := range []string{"Create", "Try again"} {
		var p person
		p.do(t, true, press("button", "Create"), sending(create("1", executor.Unknown)))
		p.do(t, true, press("button", second), sending(create("2", executor.Accepted)))
		require.Len(t, p.asked, 1, second)
		assert.True(t, p.asked[0].Repeats)
	}
}

func TestAnAnswerThatComesLateEndsTheDoubt(t *testing.T) {
	var p person
	p.do(t, true, press("button", "Create"), sending(create("1", executor.Unknown)))
	p.do(t, true, press("button", "Help"), executor.Outcome{Late: sending(create("1", executor.Refused)).Activity})
	p.do(t, true, press("button", "Create"), sending(create("2", executor.Accepted)))
	assert.Empty(t, p.asked)
}

func TestARowThatWasFoundByAnotherCellMayBeOpenedButIsChangedOnlyOnAYes(t *testing.T) {
	edit := press("button", "Edit")
	edit.Targets, edit.ByOtherCell = []executor.Identity{{Role: "button", Name: "Edit", Context: []string{"Bob", "Ann"}}}, true
	var p person
	p.do(t, false, edit, executor.Outcome{})
	assert.Empty(t, p.asked)

	p.do(t, false, inDialog("Save", "Edit user"), sending(create("1", executor.Accepted)))
	require.Len(t, p.asked, 1)
	assert.Contains(t, p.asked[0].Why, "Bob")

	p.do(t, false, press("button", "Create"), sending(create("2", executor.Accepted)))
	assert.Len(t, p.asked, 1)
}
