package nodes

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/nodes/internal/immutable"
	"github.com/graphrun/graphrun/nodes/internal/ledger"
	"github.com/graphrun/graphrun/planner"
)

// Answered returns a parked run's state with the reply in it, ready to go on at Think.
func (s State) Answered(reply Reply) (State, error) {
	s.Memo.Program = s.Memo.Program.Clone()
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
		s.frame().Approvals.Answer(cmp.Or(s.Memo.AnswerKey, q.Key), true)
		s.Memo.AskedForm = q.Form
		s.keepAnswersForParkedTask()
		s.Notices = immutable.Append(s.Notices, fmt.Sprintf("A person has approved %s, which was not yet done. Do it now, with the same values: %s", q.Element, q.values()))
	default:
		s.frame().Approvals.Answer(cmp.Or(s.Memo.AnswerKey, q.Key), false)
		s.Memo.AskedForm = q.Form
		s.Notices = immutable.Append(s.Notices, fmt.Sprintf("A person has refused %s. Do not do it.", q.Element))
	}
	if q != nil && q.Kind == Approve {
		s.Memo.Program.Answer(reply.Yes)
	}
	return s.Reopened(), nil
}

// withLastAnswered marks the step of a recipe or a loop that asked as done, or it would ask again.
func withLastAnswered(entries []Entry) []Entry {
	entries = slices.Clone(entries)
	if n := len(entries); n > 0 && len(entries[n-1].Calls) > 0 && entries[n-1].Origin.Step+entries[n-1].Place > 0 {
		entries[n-1].Error, entries[n-1].Cause = "", Cause{}
	}
	return entries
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
		s.Memo.Program = s.Memo.Program.Clone()
		s.Memo.Program.Retry()
		s.Memo.Retrying = true
	}
	s.Status, s.Reason, s.Cause, s.Question = "", "", Cause{}, nil
	s.Answer, s.Data, s.Verified, s.Memo.PageQuotes = "", nil, nil, nil
	s.Page, s.Memo.WrittenAnswer, s.Memo.AnswerKey = nil, "", ""
	s.Tasks, s.Finish, s.Notify = nil, nil, false
	s.Memo.Rejections, s.Memo.Repeats, s.Memo.RecentPlans = 0, 0, nil
	return s
}

// FollowedBy returns an ended run's state with another goal, ready to go on at Think.
func (s State) FollowedBy(goal string) State {
	ended := Entry{Step: s.Step, Type: ledger.EndOfGoal, Description: s.Goal, Notes: []string{fmt.Sprintf("it ended as %s: %s", s.Status, s.Answer)}}
	s.Ledger = immutable.Append(s.Ledger, ended)
	s.Goal, s.Status, s.Steering = goal, "", nil
	s.Memo.Sources, s.Memo.Today, s.Memo.Answers = nil, "", nil
	s.Memo.Program = s.Memo.Program.ForNextGoal(s.Items)
	return s.Reopened()
}

// Retrying returns a new run's state that knows what an earlier try at its goal has sent, and asks before it sends that again.
func (s State) Retrying(earlier State) State {
	memory := earlier.Memo.Program.Clone()
	memory.Retry()
	memory.Restart()
	s.Memo.Program.Run.Approvals.Uncertain = memory.Frame().Approvals.Uncertain
	return s
}
