package nodes

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/nodes/internal/approval"
	"github.com/graphrun/graphrun/nodes/internal/proof"
	"github.com/graphrun/graphrun/planner"
)

// Answered returns a parked run's state with the reply in it, ready to go on at Think.
func (s State) Answered(reply Reply) (State, error) {
	q := s.Question
	switch {
	case q == nil && reply.Text == "":
		return s, errors.New("it waits for no approval")
	case q != nil && q.Kind == Tell && reply.Text == "":
		return s, cause.NeedsAnswer.Wrap(fmt.Errorf("it waits for an answer in words: %s", q.Text))
	case q == nil:
		s.Goal += "\nThe user adds: " + reply.Text
	case q.Kind == Tell:
		s.Goal += fmt.Sprintf("\nAsked %q, the user answered: %s", q.Text, reply.Text)
		s.Ledger = withLastAnswered(s.Ledger)
	case reply.Text != "" && !reply.Yes:
		return s, cause.NeedsYesOrNo.Wrap(fmt.Errorf("it waits for a yes or a no: %s", q))
	case reply.Yes:
		s.Memo.Answer(q.Key, true)
		s.Memo.Asked = q.Form
		s.Notices = appended(s.Notices, fmt.Sprintf("A person has approved %s, which was not yet done. Do it now, with the same values: %s", q.Element, q.values()))
	default:
		s.Memo.Answer(q.Key, false)
		s.Memo.Asked = q.Form
		s.Notices = appended(s.Notices, fmt.Sprintf("A person has refused %s. Do not do it.", q.Element))
	}
	if q != nil && q.Kind == Approve {
		s.Memo.Loop.Cover.answer(reply.Yes)
	}
	return s.Reopened(), nil
}

// withLastAnswered marks the step of a recipe or a loop that asked as done, or it would ask again.
func withLastAnswered(ledger []Entry) []Entry {
	ledger = slices.Clone(ledger)
	if n := len(ledger); n > 0 && ledger[n-1].Origin.Step+ledger[n-1].Place > 0 {
		ledger[n-1].Error, ledger[n-1].Cause = "", Cause{}
	}
	return ledger
}

func (q Question) values() string {
	var values []string
	for _, field := range q.Form {
		if !field.Hidden {
			values = append(values, fmt.Sprintf("%s: %q", field.Name, field.Value))
		}
	}
	return "[" + strings.Join(values, ", ") + "]"
}

// Reopened returns an ended run's state without its outcome, ready to go on at Think.
// What a failed run has sent is sent again only on a person's yes.
func (s State) Reopened() State {
	ranOut := slices.Contains([]cause.Kind{cause.StepLimit, cause.TokenLimit}, s.Cause.Kind)
	if s.Status == planner.Failed && !ranOut {
		s.Memo.Retry()
		s.Memo.Retrying = true
	}
	s.Status, s.Reason, s.Cause, s.Question = "", "", Cause{}, nil
	s.Answer, s.Data, s.Verified, s.Shown = "", nil, nil, nil
	s.Page, s.Form = nil, ""
	s.Tasks, s.Finish = nil, nil
	s.Memo.Rejections, s.Memo.Repeats, s.Memo.Marks = 0, 0, nil
	return s
}

// FollowedBy returns an ended run's state with another goal, ready to go on at Think.
func (s State) FollowedBy(goal string) State {
	ended := Entry{Step: s.Step, Type: goalEntry, Description: s.Goal, Notes: []string{fmt.Sprintf("it ended as %s: %s", s.Status, s.Answer)}}
	s.Ledger = appended(s.Ledger, ended)
	s.Goal, s.Status, s.Steering = goal, "", nil
	s.Memo.Sources, s.Memo.Proof = nil, proof.Record{}
	s.Memo.Loop, s.Memo.FirstItem, s.Memo.Today = loop{}, len(s.Items), ""
	s.Memo.Memory = approval.Memory{Doubts: s.Memo.Doubts}
	return s.Reopened()
}

// goalEntry is the type of the entry that closes an earlier goal in the ledger.
const goalEntry = "goal"

// Retrying returns a new run's state that knows what an earlier try at its goal has sent, and asks before it sends that again.
func (s State) Retrying(earlier State) State {
	earlier.Memo.Retry()
	earlier.Memo.Restart()
	s.Memo.Doubts = earlier.Memo.Doubts
	return s
}
