package approval_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/executor"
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

func TestARequestIsJudgedByItsMethodAndItsPath(t *testing.T) {
	for request, want := range map[[2]string]bool{
		{"DELETE", "/users/8"}: true, {"POST", "/users/8/delete"}: true, {"GET", "/users/8/delete"}: true,
		{"POST", "/users/8"}: false, {"GET", "/delete/help"}: false, {"GET", "/orders"}: false,
	} {
		why := approval.Policy{}.WhyRequest(executor.Request{Method: request[0], URL: "https://app.test" + request[1]})
		assert.Equal(t, want, why != "", request)
	}
}

// A person says yes to everything, and keeps the questions.
type person struct {
	memory approval.Memory
	asked  []approval.Question
}

// do takes a call through a gate of its own, as a run does.
func (p *person) do(t *testing.T, auto bool, call executor.Resolved, outcome executor.Outcome) {
	gate := approval.Gate{Memory: &p.memory, Auto: auto, Journal: func(approval.Attempt) error { return nil }}
	gate.Ask = func(_ context.Context, q approval.Question) (bool, error) {
		p.asked = append(p.asked, q)
		return true, nil
	}
	require.NoError(t, gate.Call(t.Context(), call))
	for _, request := range outcome.Requests {
		require.NoError(t, gate.Request(t.Context(), request))
	}
	gate.Ended(outcome, nil)
}

func TestOneIntentCostsOneYesUnlessItsDialogAddsSomething(t *testing.T) {
	deleted := executor.Outcome{Change: executor.Change{Requests: []executor.Request{{Method: "DELETE", URL: "https://app.test/users/8", Status: 204}}}}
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
