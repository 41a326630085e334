package nodes

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/risk"
)

// Approval says what happens before a risky call. Its zero value parks the run.
type Approval struct {
	Mode ApprovalMode
	// Ask puts a question to a person while the run waits. If it is nil or fails, the run parks.
	Ask func(context.Context, Question) (Reply, error)
	// Risky and Safe are regular expressions for the names of elements that need
	// a yes, and that do not. Safe comes first.
	Risky, Safe []string
}

// An ApprovalMode says who decides on a risky call.
type ApprovalMode string

// The modes of [Approval]. In none is a call repeated without a person if it may have taken effect.
const (
	Ask  ApprovalMode = "ask" // also the zero value
	Auto ApprovalMode = "auto"
	Deny ApprovalMode = "deny"
)

// Validate returns what is wrong with the mode or the patterns.
func (a Approval) Validate() error {
	if a.Mode != "" && a.Mode != Ask && a.Mode != Auto && a.Mode != Deny {
		return fmt.Errorf("the approval mode %q is none of ask, auto and deny", a.Mode)
	}
	_, err := a.judge()
	return err
}

func (a Approval) judge() (risk.Judge, error) { return risk.New(a.Risky, a.Safe) }

// A Decision is what became of a risky call.
type Decision string

// The decisions in a [CallRecord].
const (
	Approved     Decision = "approved" // by a person
	AutoApproved Decision = "auto"
	Refused      Decision = "refused"
	Parked       Decision = "parked" // the run stopped to wait for a person
)

// A QuestionKind says what sort of reply a [Question] wants.
type QuestionKind string

// The kinds of [Question].
const (
	Approve QuestionKind = "approve" // yes or no to a risky call
	Repeat  QuestionKind = "repeat"  // yes or no to a call that may have taken effect already
	Tell    QuestionKind = "tell"    // the model's own question, to be answered in words
)

// A Question is something that only a person can decide.
type Question struct {
	Kind    QuestionKind     `json:"kind"`
	Text    string           `json:"text"` // the model's question, or why the call needs a yes
	URL     string           `json:"url,omitempty"`
	Element string           `json:"element,omitempty"`
	Form    []executor.Field `json:"form,omitempty"`
	Key     string           `json:"key,omitempty"` // the same for the same element and values
}

func (q Question) String() string {
	if q.Kind == Tell {
		return "the agent asks: " + q.Text
	}
	var b strings.Builder
	fmt.Fprintf(&b, "approval is needed for %s on %s, since %s", q.Element, q.URL, q.Text)
	for _, field := range q.Form {
		fmt.Fprintf(&b, "\n  %s: %q", field.Name, field.Value)
	}
	return b.String()
}

// A Reply answers a [Question]: with Yes to a call, with Text to the model.
type Reply struct {
	Yes  bool   `json:"yes,omitempty"`
	Text string `json:"text,omitempty"`
}

// Answered returns a parked run's state with the reply in it, ready to go on at Think.
func (s State) Answered(reply Reply) (State, error) {
	q := s.Question
	switch {
	case q == nil && reply.Text == "":
		return s, errors.New("it waits for no approval")
	case q != nil && q.Kind == Tell && reply.Text == "":
		return s, fmt.Errorf("it waits for an answer in words, as --answer TEXT: %s", q.Text)
	case q == nil:
		s.Goal += "\nThe user adds: " + reply.Text
	case q.Kind == Tell:
		s.Goal += fmt.Sprintf("\nAsked %q, the user answered: %s", q.Text, reply.Text)
	case reply.Text != "" && !reply.Yes:
		return s, fmt.Errorf("it waits for --approve or --reject: %s", q)
	case reply.Yes:
		s.Memo.Grants = appended(s.Memo.Grants, q.Key)
		s.Notices = appended(s.Notices, fmt.Sprintf("A person has approved %s, which was not yet done. Do it now, with the same values: %v", q.Element, q.Form))
	default:
		s.Memo.Refusals = appended(s.Memo.Refusals, q.Key)
		s.Notices = appended(s.Notices, fmt.Sprintf("A person has refused %s. Do not do it.", q.Element))
	}
	return s.Reopened(), nil
}

// Reopened returns an ended run's state without its outcome, ready to go on at Think.
func (s State) Reopened() State {
	s.Status, s.Reason, s.Answer, s.Data, s.Verified, s.Shown, s.Question = "", "", "", nil, nil, nil, nil
	s.Tasks, s.Finish, s.Memo.Rejections, s.Memo.Repeats, s.Memo.Marks = nil, nil, 0, 0, nil
	return s
}

// FollowedBy returns an ended run's state with another goal, ready to go on at Think.
func (s State) FollowedBy(goal string) State {
	s.Ledger = appended(s.Ledger, Entry{Step: s.Step, Type: "goal", Description: s.Goal, Notes: []string{fmt.Sprintf("it ended as %s: %s", s.Status, s.Answer)}})
	s.Goal, s.Memo.Sources, s.Memo.Grants, s.Memo.Refusals, s.Memo.Done = goal, nil, nil, nil, nil
	return s.Reopened()
}

var askUser = executor.Tool{
	Name:        "ask_user",
	Description: "asks a person for what only they know, or to sign in or pass a CAPTCHA in the window",
	Schema:      json.RawMessage(`{"type":"object","properties":{"question":{"type":"string"}},"required":["question"]}`),
}

func (r *run) tools() []executor.Tool { return append(r.Browser.Tools(), askUser) }

func (k *keeper) askUser(ctx context.Context, call executor.Call) (executor.Outcome, error) {
	reply, err := k.put(ctx, Question{Kind: Tell, Text: fmt.Sprint(call.Args["question"]), URL: k.state.Memo.Address})
	if err != nil {
		return executor.Outcome{}, err
	}
	return executor.Outcome{Effects: []executor.Effect{{Kind: executor.Informational, Text: fmt.Sprintf("the user answered %q", reply.Text)}}}, nil
}
