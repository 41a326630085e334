package nodes

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/planner"
)

// think shows the planner the goal, the ledger and the page, and takes its plan.
func (r *run) think(ctx context.Context, s State) (State, error) {
	if s.Status != "" {
		return s, nil
	}
	if s.Step >= r.MaxSteps {
		return s.end(ctx, planner.Failed, "not finished after %d steps: raise --max-steps, or split the goal", s.Step), nil
	}
	if s.URL != "" {
		if _, err := r.Browser.Do(ctx, executor.Call{Tool: "browser_navigate", Args: map[string]any{"url": s.URL}}, r.Gate); err != nil {
			return s.end(ctx, planner.Failed, "cannot open %s: %v", s.URL, err), nil
		}
		s.URL = ""
	}
	started := time.Now()
	plan, err := r.plan(ctx, &s)
	if errors.Is(err, planner.ErrBadReply) || err != nil && ctx.Err() != nil {
		return s.end(ctx, planner.Failed, "%v", err), nil
	}
	if err != nil {
		return s, err // of the service or the browser, not of the run
	}
	s.Step++
	s.Tasks, s.Finish, s.Notices = plan.Tasks, plan.Finish, nil
	r.OnProgress(Progress{Kind: Planned, Step: s.Step, Text: plan.Thought, Elapsed: time.Since(started)})

	var calls []executor.Call
	for _, task := range plan.Tasks {
		calls = append(calls, task.Calls...)
		if task.Type == planner.Retrieval {
			s.Finish = nil // written before the data was seen
		}
	}
	r.Browser.Announce(calls)
	return s, nil
}

// plan asks for a plan, with a smaller prompt each time that it is too long.
func (r *run) plan(ctx context.Context, s *State) (planner.Plan, error) {
	s.Memo.PlanUsage = planner.Usage{}
	for {
		budget := r.budget(*s)
		view, err := r.Browser.View(ctx, executor.ViewOptions{Budget: budget.view, Goal: s.Goal})
		if err != nil {
			return planner.Plan{}, err
		}
		s.Memo.Fingerprint = view.Fingerprint()
		plan, usage, err := r.Planner.Plan(ctx, planner.PlanRequest{
			Goal: s.Goal, Tools: r.Browser.Tools(), Schema: r.Schema, View: view,
			History: history(s.Ledger, budget.history), Data: preview(s.Extracted, budget.data),
			Notices: appended(s.Notices, r.reminders(*s)...),
		})
		s.Usage.Add(usage)
		s.Memo.PlanUsage.Add(usage)
		if !errors.Is(err, planner.ErrTooLong) || s.Memo.Shrink == maxShrink {
			return plan, err
		}
		s.Memo.Shrink++
		r.OnProgress(Progress{Kind: Warned, Step: s.Step, Text: "the prompt was too long for the model; sending a smaller one"})
	}
}

func (r *run) reminders(s State) []string {
	var notices []string
	if len(r.Expect) > 0 {
		notices = append(notices, "To pass, the last page must show: "+strings.Join(r.Expect, "; "))
	}
	if s.Step+1 == r.MaxSteps && s.Step > 0 {
		notices = append(notices, "This is the last plan: finish with what you have.")
	}
	return notices
}
