package nodes

import (
	"context"
	"fmt"

	"github.com/graphrun/graphrun/planner"
)

// action takes the next task and validates its calls. With no task left it weighs the finish.
func (r *run) action(ctx context.Context, s State) (State, error) {
	switch {
	case s.Status != "":
		return s, nil
	case r.Resumed: // the plan was made for a page that is gone
		s.Tasks, s.Finish = nil, nil
		return s, nil
	case len(s.Tasks) == 0 && s.Finish != nil:
		return r.weigh(ctx, s)
	case len(s.Tasks) == 0:
		return s, nil
	}
	task := s.Tasks[0]
	s.Current, s.NextCall = Entry{
		Step: s.Step, Type: task.Type, Description: task.Description, Expect: task.Expect, Whole: task.Whole, Risky: task.Risky, Usage: s.Memo.PlanUsage,
	}, 0
	s.Memo.PlanUsage = planner.Usage{}
	r.OnProgress(Progress{Kind: TaskStarted, Step: s.Step, Text: fmt.Sprintf("%s: %s", task.Type, task.Description)})
	// The task may come from a custom node, or a planner that checks nothing.
	if err := task.Validate(r.tools()); err != nil {
		s.Current.Error = err.Error()
	}
	return s, nil
}
