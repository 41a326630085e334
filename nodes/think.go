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
	"github.com/graphrun/graphrun/nodes/internal/immutable"
	"github.com/graphrun/graphrun/nodes/internal/ledger"
	"github.com/graphrun/graphrun/nodes/internal/program"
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
	// From here on these lists are this run's own, and grow in place.
	s.Ledger, s.Items = slices.Clip(s.Ledger), slices.Clip(s.Items)
	if err := r.reportPassedOver(ctx, s); err != nil || s.Status != "" {
		return err
	}
	s.offerAnswersAgain()
	restarted, wanted := r.Resumed, s.URL
	if restarted {
		m := r.machine(s)
		if err := m.ReviewKey(); err != nil {
			return err
		}
		r.takeBack(s, m)
	}
	ended := s.Memo.SignIns.Ended
	err := r.signInIfDue(ctx, s)
	if err == nil {
		err = r.open(ctx, s, ended != nil)
	}
	if err != nil && r.endSignedOut(ctx, s, err) {
		return nil
	}
	if err != nil || s.Status != "" || ctx.Err() != nil {
		return err
	}
	if s.inLoop() {
		s.Memo.SignedOut = false
		m := r.machine(s)
		defer r.takeBack(s, m)
		s.Notices = nil
		return m.ResumeItem(restarted)
	}

	s.Memo.Interruption = ""
	started := time.Now()
	takesUpAgain := restarted && !r.refusedOnResume || ended != nil && !ended.IsFinal
	r.refusedOnResume = false
	plan, err := r.plan(ctx, s, takesUpAgain)
	s.Memo.SignedOut = cause.Of(err).Kind == cause.SignedOut
	switch {
	case s.park(ctx):
	case errors.Is(err, graph.ErrPaused): // the plan was given up, and the engine pauses before the next node
		s.Tasks, s.Finish = nil, nil
	case s.Memo.SignedOut:
		s.URL = wanted // after a new sign-in, that address will lead to its own page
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
	if isModels := !slices.ContainsFunc(plan.Tasks, program.IsReplayed) && (plan.Finish == nil || !plan.Finish.Checked); isModels {
		s.frame().Proof.Tell()
	}
	s.Step++
	s.Tasks, s.Finish, s.Notices, s.Memo.Rejected = plan.Tasks, plan.Finish, nil, ""
	s.Memo.Elements = r.elementsOf(plan.Tasks)
	s.Memo.FinishIsEarly = len(plan.Tasks) > 0 && plan.Finish != nil && !plan.Finish.Checked
	s.Memo.Notes = cmp.Or(words.Cut(plan.Notes, longestNotes), s.Memo.Notes)
	if len(plan.Tasks) > 0 {
		s.Memo.RejectedFor = Cause{}
	}
	for _, task := range plan.Tasks {
		if task.Type == planner.Retrieval && task.As == "" {
			s.Finish = nil // written before the data was seen
		}
	}
}

// open goes to the start address, or in a new browser or a new session, back to where the run was.
func (r *run) open(ctx context.Context, s *State, isNewSession bool) error {
	address := s.URL
	if r.Resumed || isNewSession {
		address = cmp.Or(s.URL, s.Memo.lastAddress())
	}
	if wasOpenedForPerson := r.Resumed && strings.Contains(r.Browser.LastSeen().URL, "//"); wasOpenedForPerson {
		_, _ = r.Browser.Observe(ctx, 0) // a page that they have just asked for must arrive first, or it would replace ours
		if s.URL == "" && s.Memo.keepsPersonsPage() {
			address = ""
		}
	}
	if r.Resumed && s.Step > 0 {
		s.Notices = immutable.Append(s.Notices, "The browser was restarted: what was typed and not sent is gone. Do not repeat what is done.")
		s.Ledger = ledger.MarkUndone(s.Ledger, s.restart())
		s.Memo.Program.Restart()
	}
	r.Resumed, s.Memo.Retrying, s.Memo.AskedForm = false, false, nil
	if address == "" {
		return nil
	}

	outcome, err := r.navigateSignedIn(ctx, s, address)
	bare, user := weburl.CutUser(address)
	switch {
	case errors.Is(err, executor.ErrLost), isSignedOut(err), len(r.SignIns) > 0 && (s.Question != nil || fatal(ctx, err)):
		return err
	case err != nil && s.URL != "":
		s.end(ctx, planner.Failed, fmt.Errorf("cannot open %s: %w", bare, err))
	case cause.Of(err).Kind == cause.Refused:
		s.Notices = immutable.Append(s.Notices, fmt.Sprintf("The last page was not opened again: %v.", err))
	case err == nil:
		if user != "" {
			s.Memo.BasicAuthURL = address
		}
		s.Memo.Seen = s.Memo.Seen.With(bare, outcome.URL)
		s.URL, s.Memo.Address = "", outcome.URL
		s.addFiles(r.Browser.DownloadedFiles())
		if err := r.afterCall(ctx); ctx.Err() == nil { // an interrupted run keeps the state that it has reached
			return err
		}
	}
	return nil
}

// restart says where the run stood when it lost its browser.
func (s *State) restart() ledger.Restart {
	restart := ledger.Restart{From: s.Memo.Program.Settled, Form: s.Memo.AskedForm, Retries: s.Memo.Retrying}
	if last := s.frame().Proof.Last; last != nil && last.Sent && !last.Closed {
		restart.Confirmed = last.Confirmed
	}
	return restart
}

func (m memo) isAtSignIn() bool { return m.SignInPage != "" && m.SignInPage == m.Address }

// keepsPersonsPage reports whether a run goes on at the page where a person has left it, and not at its last address.
// A model does, since it plans again. At a sign-in, so does any run that does not know which page was wanted.
func (m memo) keepsPersonsPage() bool {
	if m.isAtSignIn() {
		return m.WantedPage == ""
	}
	return m.Interruption == program.TakenOver
}

// lastAddress returns the address to open again, with the user that its site was signed in to with.
// In place of a sign-in it is the page that was wanted, which leads to that sign-in again if nobody has signed in.
func (m memo) lastAddress() string {
	address := m.Address
	if m.isAtSignIn() {
		address = cmp.Or(m.WantedPage, address)
	}
	site, user := weburl.CutUser(m.BasicAuthURL)
	if weburl.Origin(site) != weburl.Origin(address) {
		return address
	}
	return weburl.WithUser(address, user)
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
	s.Memo.Program.PlanUsage = planner.Usage{}
	for {
		budget := r.budget(s)
		view, err := r.view(ctx, s, budget.view)
		if err != nil {
			return planner.Plan{}, err
		}
		s.rememberShown(view)
		failure, why := s.failure()
		m, history := r.machine(s), s.history()
		plan, usage, err := r.Planner.Plan(ctx, planner.PlanRequest{
			Goal: s.Goal, Tools: r.tools(), Schema: r.Schema, View: view,
			Failure: failure, Refused: why.IsRefusal() || r.isDry() || r.Only != nil, Steered: len(s.Steering) > 0, Past: ledger.Past(history), Retrieved: ledger.Retrieved(s.Extracted), Restarted: restarted,
			History: ledger.History(history, budget.history), Data: ledger.Preview(s.Extracted, budget.data),
			Previous: r.Job.Previous, Today: m.Today, Now: m.Now, Locale: m.Locale, Languages: m.Languages(),
			Names: m.Names(), Notes: s.Memo.Notes, Notices: immutable.Append(s.Notices, r.reminders(s)...),
		})
		s.Usage.Add(usage)
		s.Memo.Program.PlanUsage.Add(usage)
		if !errors.Is(err, planner.ErrTooLong) || s.Memo.Halvings == mostHalvings {
			return plan, err
		}
		s.Memo.Halvings++
		r.progress(Progress{Kind: Warned, Text: "the prompt was too long for the model; sending a smaller one"})
	}
}

// view returns the page for a plan, and keeps what it showed, since the plan may quote that after it has vanished.
func (r *run) view(ctx context.Context, s *State, budget int) (executor.View, error) {
	view, err := r.Browser.View(ctx, executor.ViewOptions{Budget: budget, Goal: s.Goal})
	if err != nil {
		return view, err
	}
	s.Memo.SignInPage, s.Memo.WantedPage = "", view.Wanted
	if view.SignIn {
		s.Memo.SignInPage = s.Memo.Address
	}
	if view.SignIn && r.SignedIn && len(r.Browser.Secrets()) == 0 {
		return view, cause.SignedOut.About(view.URL).Wrap(errors.New("the saved sign-in has expired"))
	}
	s.Memo.ViewDigest = view.Fingerprint()
	seen, err := r.observe(ctx, s, 0)
	r.shown = seen.Sight
	if fatal(ctx, err) || s.Question != nil {
		return view, cmp.Or(err, errParked)
	}
	if err != nil {
		s.Notices = immutable.Append(s.Notices, "A request that the last call set off late was stopped: "+err.Error())
	}
	return view, nil
}

func (r *run) reminders(s *State) []string {
	notices := s.citableSources()
	if len(r.Expect) > 0 {
		notices = append(notices, "To pass, the last page must show: "+strings.Join(r.Expect, "; "))
	}
	if len(r.Job.Loops) > 0 {
		notices = append(notices, r.loopsOfRecipe())
	}
	if r.Limit > 0 {
		notices = append(notices, "The user has limited how many records this run works on. So do all the work on them in one for_each, which stops at that limit by itself.")
	}
	if s.hasHeld() {
		notices = append(notices, "This is a dry run, so the site will not show what was held. Do not do it again.")
	}
	for _, change := range r.blockingChanges(s) {
		notices = append(notices, noticeOf(change))
	}
	for _, objection := range s.frame().Proof.Objections {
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
