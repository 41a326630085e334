package nodes

import (
	"cmp"
	"errors"

	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/nodes/internal/immutable"
	"github.com/graphrun/graphrun/nodes/internal/program"
	"github.com/graphrun/graphrun/planner"
)

var errDropped = cause.Steered.Wrap(errors.New("a person stepped in, so this was not done"))

// Steered returns a paused run's state with words added to its goal, and its plan dropped.
func (s State) Steered(text string) State {
	s.Goal += "\nThe user adds, and this comes first: " + text
	s.Steering, s.Memo.Interruption = immutable.Append(s.Steering, text), program.Steered
	if s.Status == "" {
		s.Question = nil // it was about to park on a call of that plan
	}
	return s
}

// HandedBack returns a paused run's state after a person has worked in its browser. A model's plan was made
// for the page as it was, so it is dropped. A recipe's steps find their elements anew, and can go on.
func (s State) HandedBack(dropsPlan bool) State {
	s.Notices = immutable.Append(s.Notices, "A person has taken over the browser, acted in it and handed it back. Go on from the page as it is now; do not repeat what they have done.")
	if dropsPlan {
		s.Memo.Interruption = cmp.Or(s.Memo.Interruption, program.TakenOver)
	}
	return s
}

// AwaitsVerdict reports whether the run has acted on a page, and judges that action before it makes another call or plan.
func (s State) AwaitsVerdict() bool {
	if last := s.frame().Proof.Last; last == nil || last.Closed || s.Status != "" {
		return false
	}
	tasks := s.Tasks
	if hasMadeItsCalls := len(tasks) > 0 && len(s.Current.Calls) >= len(tasks[0].Calls); hasMadeItsCalls && tasks[0].Type == planner.Action {
		tasks = tasks[1:]
	}
	for len(tasks) > 0 && len(tasks[0].Steps) > 0 && tasks[0].ForEach == "" {
		tasks = tasks[0].Steps
	}
	if len(tasks) == 0 {
		return s.inLoop() || s.Finish != nil
	}
	return tasks[0].Type == planner.Check && len(tasks[0].Calls) == 0
}
