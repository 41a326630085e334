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
	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/internal/weburl"
	"github.com/graphrun/graphrun/internal/words"
	"github.com/graphrun/graphrun/planner"
)

// think shows the planner the goal, the ledger and the page, and takes its plan.
func (r *run) think(ctx context.Context, s *State) error {
	if s.Status != "" {
		return nil
	}
	if err := r.checkBounds(s); err != nil {
		s.end(ctx, planner.Failed, err)
		return nil
	}
	restarted := r.Resumed
	if err := r.open(ctx, s); err != nil || s.Status != "" || ctx.Err() != nil {
		return err
	}
	if s.Memo.Loop.isActive() {
		return r.resumeLoop(s, restarted)
	}

	s.Dropped = false
	started := time.Now()
	plan, err := r.plan(ctx, s, restarted)
	s.SignedOut = cause.Of(err).Kind == cause.SignedOut
	switch {
	case s.park(ctx):
	case errors.Is(err, graph.ErrPaused): // the plan was given up, and the engine pauses before the next node
		s.Tasks, s.Finish = nil, nil
	case s.SignedOut:
		s.end(ctx, planner.NeedsHumanReview, err)
	case errors.Is(err, planner.ErrBadReply), err != nil && ctx.Err() != nil:
		s.end(ctx, planner.Failed, err)
	case err != nil:
		return err // of the service or the browser, not of the run
	default:
		r.adopt(s, plan)
		r.progress(Progress{Kind: Planned, Text: plan.Thought, Elapsed: time.Since(started)})
	}
	return nil
}

func (r *run) checkBounds(s *State) error {
	if s.Step >= r.maxSteps() {
		return cause.StepLimit.Wrap(fmt.Errorf("not finished after %d steps", s.Step))
	}
	if used := s.Usage.TokensIn + s.Usage.TokensOut; r.MaxTokens > 0 && used >= r.MaxTokens {
		return cause.TokenLimit.Wrap(fmt.Errorf("not finished after %d tokens", used))
	}
	return nil
}

const longestNotes = 3000 // bytes

func (r *run) adopt(s *State, plan planner.Plan) {
	if isModels := !slices.ContainsFunc(plan.Tasks, isReplayed) && (plan.Finish == nil || !plan.Finish.Checked); isModels {
		s.Memo.Proof.Tell()
	}
	s.Step++
	s.Tasks, s.Finish, s.Notices, s.Memo.Rejected = plan.Tasks, plan.Finish, nil, ""
	s.Memo.Foreseen = len(plan.Tasks) > 0 && plan.Finish != nil && !plan.Finish.Checked
	s.Notes = cmp.Or(words.Cut(plan.Notes, longestNotes), s.Notes)
	if len(plan.Tasks) > 0 {
		s.Memo.RejectedFor = Cause{}
	}
	for _, task := range plan.Tasks {
		if task.Type == planner.Retrieval && task.As == "" {
			s.Finish = nil // written before the data was seen
		}
	}
}

// open goes to the start address, or in a new browser, back to where the run was.
func (r *run) open(ctx context.Context, s *State) error {
	address := s.URL
	if r.Resumed && s.Step > 0 {
		address = cmp.Or(s.URL, s.Memo.lastAddress())
		s.Notices = appended(s.Notices, "The browser was restarted: what was typed and not sent is gone. Do not repeat what is done.")
		s.Ledger = markUndone(s.Ledger, s.Memo)
		s.Memo.Restart()
	}
	r.Resumed, s.Memo.Retrying, s.Memo.Asked = false, false, nil
	if address == "" {
		return nil
	}

	r.Browser.GateChanges(nil) // the user chose this address, or the run has been there
	outcome, err := r.Browser.Do(ctx, executor.Call{Tool: "browser_navigate", Args: map[string]any{"url": address}}, nil)
	bare, user := weburl.CutUser(address)
	switch {
	case errors.Is(err, executor.ErrLost):
		return err
	case err != nil && s.URL != "":
		s.end(ctx, planner.Failed, fmt.Errorf("cannot open %s: %w", bare, err))
	case err == nil:
		if user != "" {
			s.Memo.SignIn = address
		}
		s.URL, s.Memo.Address, s.Downloads = "", outcome.URL, r.downloads(s)
		if err := r.afterCall(ctx); ctx.Err() == nil { // an interrupted run keeps the state that it has reached
			return err
		}
	}
	return nil
}

// lastAddress returns the address to open again, with the user that its site was signed in to with.
func (m memo) lastAddress() string {
	site, user := weburl.CutUser(m.SignIn)
	if weburl.Origin(site) != weburl.Origin(m.Address) {
		return m.Address
	}
	return weburl.WithUser(m.Address, user)
}

func (r *run) downloads(s *State) []string {
	fresh := slices.DeleteFunc(slices.Clone(r.Browser.Downloads()), func(path string) bool { return slices.Contains(s.Downloads, path) })
	return appended(s.Downloads, fresh...)
}

// failure returns what cut the last plan short or rejected its finish, and why.
func (s *State) failure() (string, Cause) {
	if n := len(s.Ledger); n > 0 && s.Ledger[n-1].Step == s.Step && s.Ledger[n-1].Error != "" {
		return s.Ledger[n-1].Error, s.Ledger[n-1].Cause
	}
	return s.Memo.Rejected, s.Memo.RejectedFor
}

// plan asks for a plan, with a smaller prompt each time that it is too long.
func (r *run) plan(ctx context.Context, s *State, restarted bool) (planner.Plan, error) {
	s.Memo.PlanUsage = planner.Usage{}
	for {
		budget := r.budget(s)
		view, err := r.view(ctx, s, budget.view)
		if err != nil {
			return planner.Plan{}, err
		}
		failure, why := s.failure()
		plan, usage, err := r.Planner.Plan(ctx, planner.PlanRequest{
			Goal: s.Goal, Tools: r.tools(), Schema: r.Schema, View: view,
			Failure: failure, Refused: why.IsRefusal(), Steered: len(s.Steering) > 0, Past: pastOf(s.Ledger), Retrieved: retrievedOf(s.Extracted), Restarted: restarted,
			History: history(s.Ledger, budget.history), Data: preview(s.Extracted, budget.data),
			Today: r.today(s), Locale: r.Browser.Locale(), Languages: s.languages(),
			Names: r.names(s), Notes: s.Notes, Notices: appended(s.Notices, r.reminders(s)...),
		})
		s.Usage.Add(usage)
		s.Memo.PlanUsage.Add(usage)
		if !errors.Is(err, planner.ErrTooLong) || s.Memo.Shrink == maxShrink {
			return plan, err
		}
		s.Memo.Shrink++
		r.progress(Progress{Kind: Warned, Text: "the prompt was too long for the model; sending a smaller one"})
	}
}

// view returns the page for a plan, and keeps what it showed, since the plan may quote that after it has vanished.
func (r *run) view(ctx context.Context, s *State, budget int) (executor.View, error) {
	view, err := r.Browser.View(ctx, executor.ViewOptions{Budget: budget, Goal: s.Goal})
	if err != nil {
		return view, err
	}
	if view.SignIn && r.SignedIn && len(r.Browser.Secrets()) == 0 {
		return view, cause.SignedOut.About(view.URL).Wrap(errors.New("the saved sign-in has expired"))
	}
	s.Memo.Fingerprint = view.Fingerprint()
	seen, err := r.observe(ctx, s, 0)
	r.shown = seen.Sight
	if fatal(ctx, err) || s.Question != nil {
		return view, cmp.Or(err, errParked)
	}
	if err != nil {
		s.Notices = appended(s.Notices, "A request that the last call set off late was stopped: "+err.Error())
	}
	return view, nil
}

func (r *run) reminders(s *State) []string {
	notices := slices.Clone(r.Reminders)
	if len(r.Expect) > 0 {
		notices = append(notices, "To pass, the last page must show: "+strings.Join(r.Expect, "; "))
	}
	for _, change := range r.blockingChanges(s) {
		notices = append(notices, noticeOf(change))
	}
	for _, objection := range s.Memo.Proof.Objections {
		notice := "After your last action the page said, as an error: %q."
		if objection.IsAlert {
			notice = "After your last action the page showed an alert, which may be good or bad: %q."
		}
		notices = append(notices, fmt.Sprintf(notice, objection.Text))
	}
	for _, secret := range r.Browser.Secrets() {
		notices = append(notices, fmt.Sprintf("To type the secret %s, write %s.", secret.Name, template.Of(secret.Name)))
	}
	if s.Step+1 == r.maxSteps() && s.Step > 0 {
		notices = append(notices, "This is the last plan: finish with what you have.")
	}
	return notices
}
