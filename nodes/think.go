package nodes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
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
	if used := s.Usage.TokensIn + s.Usage.TokensOut; r.MaxTokens > 0 && used >= r.MaxTokens {
		return s.end(ctx, planner.Failed, "not finished after %d tokens: raise --max-tokens", used), nil
	}
	restarted := r.Resumed
	s, err := r.open(ctx, s)
	if err != nil || s.Status != "" || ctx.Err() != nil {
		return s, err
	}
	started := time.Now()
	plan, err := r.plan(ctx, &s, restarted)
	if s.SignedOut = errors.Is(err, errSignedOut); s.SignedOut {
		return s.end(ctx, planner.NeedsHumanReview, "%v", err), nil
	}
	if errors.Is(err, planner.ErrBadReply) || err != nil && ctx.Err() != nil {
		return s.end(ctx, planner.Failed, "%v", err), nil //nolint:nilerr // it is the run's outcome
	}
	if err != nil {
		return s, err // of the service or the browser, not of the run
	}
	s.Step++
	s.Tasks, s.Finish, s.Notices, s.Memo.Rejected = plan.Tasks, plan.Finish, nil, ""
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

// open goes to the start address, or in a new browser, back to where the run was.
func (r *run) open(ctx context.Context, s State) (State, error) {
	address := s.URL
	if r.Resumed && s.Step > 0 {
		address = cmp.Or(s.URL, s.Memo.Address)
		s.Notices = appended(s.Notices, "The browser was restarted: what was typed and not sent is gone. Do not repeat what is done.")
		// The page may no longer show that they were done, so the model may well try again.
		s.Memo.Doubts, s.Memo.Done = appended(s.Memo.Doubts, s.Memo.Done...), nil
	}
	r.Resumed = false
	if address == "" {
		return s, nil
	}
	outcome, err := r.Browser.Do(ctx, executor.Call{Tool: "browser_navigate", Args: map[string]any{"url": address}}, nil)
	switch {
	case errors.Is(err, executor.ErrLost):
		return s, err
	case err != nil && s.URL != "":
		return s.end(ctx, planner.Failed, "cannot open %s: %v", address, err), nil
	case err == nil:
		s.URL, s.Memo.Address, s.Downloads = "", outcome.URL, r.downloads(s)
	}
	return s, nil
}

func (r *run) downloads(s State) []string {
	fresh := slices.DeleteFunc(slices.Clone(r.Browser.Downloads()), func(path string) bool { return slices.Contains(s.Downloads, path) })
	return appended(s.Downloads, fresh...)
}

var errSignedOut = errors.New("the saved sign-in has expired")

// failure returns what cut the last plan short, or rejected its finish.
func (s State) failure() string {
	if n := len(s.Ledger); n > 0 && s.Ledger[n-1].Step == s.Step && s.Ledger[n-1].Error != "" {
		return s.Ledger[n-1].Error
	}
	return s.Memo.Rejected
}

// plan asks for a plan, with a smaller prompt each time that it is too long.
func (r *run) plan(ctx context.Context, s *State, restarted bool) (planner.Plan, error) {
	s.Memo.PlanUsage = planner.Usage{}
	for {
		budget := r.budget(*s)
		view, err := r.Browser.View(ctx, executor.ViewOptions{Budget: budget.view, Goal: s.Goal})
		if err != nil {
			return planner.Plan{}, err
		}
		if view.SignIn && r.SignedIn && len(r.Browser.Secrets()) == 0 {
			return planner.Plan{}, fmt.Errorf("%w: sign in again with `graphrun login --url %s`", errSignedOut, view.URL)
		}
		s.Memo.Fingerprint = view.Fingerprint()
		plan, usage, err := r.Planner.Plan(ctx, planner.PlanRequest{
			Goal: s.Goal, Tools: r.tools(), Schema: r.Schema, View: view,
			Failure: s.failure(), Past: pastOf(s.Ledger), Retrieved: retrievedOf(s.Extracted), Restarted: restarted,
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
	notices := slices.Clone(r.Reminders)
	if len(r.Expect) > 0 {
		notices = append(notices, "To pass, the last page must show: "+strings.Join(r.Expect, "; "))
	}
	for _, secret := range r.Browser.Secrets() {
		notices = append(notices, fmt.Sprintf("To type the secret %s, write {{%[1]s}}.", secret.Name))
	}
	if s.Step+1 == r.MaxSteps && s.Step > 0 {
		notices = append(notices, "This is the last plan: finish with what you have.")
	}
	return notices
}
