package nodes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/internal/weburl"
	"github.com/graphrun/graphrun/nodes/internal/ledger"
	"github.com/graphrun/graphrun/nodes/internal/program"
	"github.com/graphrun/graphrun/planner"
)

// This file notices that a site's session has ended. What follows from that is in sign_in.go.

// A signOut is a session that was found to have ended.
type signOut struct {
	// Page is the address of the page that showed it.
	Page string `json:"page"`
	// Site is the host of the sign-in that can mend it. It is empty if the run has none.
	Site string `json:"site,omitempty"`
	// IsFinal says that the task in hand has failed for good, since the site may have done a part of it.
	IsFinal bool `json:"final,omitempty"`
}

func (o signOut) err() error {
	return cause.SignedOut.About(o.Page).Wrap(fmt.Errorf("the session has ended, and %s asks for a sign-in", weburl.Host(o.Page)))
}

// A beforeTask has the parts of a state that go back to what they were if a task has to be done again.
type beforeTask struct {
	address   string
	extracted []Extracted
	frame     program.Frame
}

// noticeSignOut looks whether the task in hand has met an ended session, and returns the error with which that task ends.
// If the run can sign in, or has to wait for a person to, it notes that for Think.
func (r *run) noticeSignOut(ctx context.Context, s *State, before beforeTask, failure error) error {
	ended, prompt, err := r.findSignOut(ctx, s, failure)
	if ended == nil || err != nil {
		return cmp.Or(err, failure)
	}
	calls := s.Current.Calls
	switch {
	case !slices.ContainsFunc(calls, program.CallLeavesMark):
		failure = ended.err()
		s.takeTaskBack(before)
	case failure != nil || slices.ContainsFunc(calls, wasAnsweredByPage):
		ended.IsFinal = true
		failure = cause.ChangeUnknown.Wrap(errors.New("the session ended while it was sent, so whether it was done is unknown"))
		fallthrough
	default: // a script has saved it, and only the page that came next was lost
		if prompt.Demands {
			s.Memo.Address = cmp.Or(prompt.Wanted, before.address)
		}
	}

	// A model that has a password can sign in by itself. In a recipe's loop, that would lose the run's place.
	isLeftToModel := ended.Site == "" && (!s.inLoop() || r.hasCredentials(s) && !program.IsReplayed(s.Tasks[0]))
	if !isLeftToModel {
		s.Memo.SignIns.Ended = ended
	} else if !ended.IsFinal {
		s.Current.Otherwise = planner.NeedsHumanReview
	}
	return failure
}

// noticeLateSignOut looks whether a verdict has failed since a change that left after its task met an ended session.
// If all that the frame has sent was refused, it notes that for Think, which has the work done again.
func (r *run) noticeLateSignOut(ctx context.Context, s *State, verdict error) error {
	hasLeftMark := slices.ContainsFunc(s.frame().Changes, func(c program.Change) bool { return program.LeavesMark(c.Change) })
	if hasLeftMark || len(s.frame().Items) > 0 || cause.Of(verdict).Kind != cause.RequestFailed {
		return nil
	}
	ended, _, err := r.findSignOut(ctx, s, verdict)
	if ended != nil && ended.Site != "" {
		s.Memo.SignIns.Ended = ended
	}
	return err
}

// wasAnsweredByPage reports whether a call's change led straight to the page that it left the browser on.
// If that page is a guest's, the site may well have ignored the change.
func wasAnsweredByPage(call CallRecord) bool {
	return call.Posted || slices.ContainsFunc(call.Changes, func(c executor.Change) bool { return c.Status/100 == 3 })
}

// takeTaskBack makes the task in hand one that has not been done. A yes that it has spent holds for its next try.
func (s *State) takeTaskBack(before beforeTask) {
	frame := s.frame()
	for _, attempt := range frame.Approvals.Done[min(len(before.frame.Approvals.Done), len(frame.Approvals.Done)):] {
		frame.Approvals.Answer(attempt.Grant, true)
	}
	frame.Approvals.Done, frame.Approvals.Sent, frame.Approvals.Opener = before.frame.Approvals.Done, before.frame.Approvals.Sent, nil
	frame.Item, frame.Proof.Objections = before.frame.Item, before.frame.Proof.Objections
	s.Memo.Address, s.Extracted, s.Current = before.address, before.extracted, s.Current.WithAllUndone()
	for i := range s.Current.Calls {
		s.Current.Calls[i].Error = cmp.Or(s.Current.Calls[i].Error, "the session had ended")
	}
}

// findSignOut returns nil unless the page, or the answer to a request, shows that a session has ended.
// The failure is that of the task in hand, or of the verdict on the work so far.
func (r *run) findSignOut(ctx context.Context, s *State, failure error) (_ *signOut, prompt executor.SignInPrompt, err error) {
	calls := s.Current.Calls
	brokeOff := slices.ContainsFunc(calls, func(c CallRecord) bool { return c.BrokeOff })
	hasTrouble := failure != nil || brokeOff
	mayHaveMoved := slices.ContainsFunc(calls, func(c CallRecord) bool { return c.Interaction != executor.Filled })
	isStopped := fatal(ctx, failure) || cause.Of(failure).IsRefusal() || r.Resumed || s.Question != nil || s.isInterrupted()
	if isWorthALook := hasTrouble || mayHaveMoved && r.hasSession(s); isStopped || !isWorthALook {
		return nil, prompt, nil
	}
	if last := s.lastAct(); signsOut(last) {
		s.noteSignOut(cmp.Or(last.From, last.URL))
		return nil, prompt, nil
	}
	// A model is shown the page after its plan. It would not see that a list has lost its later pages.
	isModels := !s.inLoop() && len(s.Tasks) > 0 && !program.IsReplayed(s.Tasks[0])
	isLeftToModel := isModels && len(r.SignIns) == 0 && !slices.ContainsFunc(calls, func(c CallRecord) bool { return c.Read })
	if isLeftToModel && !r.hasSession(s) {
		return nil, prompt, nil
	}
	if prompt, err = r.Browser.SignInPrompt(ctx); err != nil {
		return nil, prompt, err
	}

	turnedAway, isStale := r.refusedChange(s)
	ended := &signOut{Page: prompt.URL, Site: r.siteAmong(prompt.URL)}
	switch {
	case isLeftToModel:
		if s.baselineOf(prompt.URL).Page == "" || s.baselineOf(prompt.URL).explains(prompt) {
			s.noteLiveSession(prompt, s.Memo.Address)
		}
		ended = nil
	case prompt.Demands:
		ended = r.signOutAt(s, prompt, turnedAway, brokeOff)
	case hasTrouble && turnedAway != "" && weburl.SameSite(turnedAway, prompt.URL): // an app's API may have a host of its own
		ended.Site = r.siteAmong(turnedAway, prompt.URL)
	case hasTrouble && turnedAway != "":
		ended.Site = r.siteAmong(turnedAway)
	case !r.hasSession(s):
		ended = nil
	default:
		var hasEnded bool
		if hasEnded, err = r.weighHints(ctx, s, prompt, hasTrouble && isStale || brokeOff); !hasEnded {
			ended = nil
		}
	}
	if ended != nil && ended.Site == "" && r.signsInByItself(s, prompt) {
		ended = nil
	}
	return ended, prompt, err
}

// signOutAt returns the ended session that a sign-in page shows. It returns nil if the run may have gone there in order to use that page.
func (r *run) signOutAt(s *State, prompt executor.SignInPrompt, turnedAway string, brokeOff bool) *signOut {
	ended := &signOut{Page: prompt.URL, Site: r.siteAmong(prompt.Wanted, turnedAway, prompt.URL)}
	wasSentThere := brokeOff || turnedAway != "" || prompt.Wanted != ""
	if !wasSentThere && r.signsInByItself(s, prompt) {
		return nil
	}
	// An app's script may have led to another host's sign-in page. A redirect would have told who asks.
	if wasRedirected := prompt.Wanted != "" && prompt.Wanted != prompt.URL; ended.Site == "" && !wasRedirected && !r.signsInByItself(s, prompt) {
		last := s.lastAct()
		app, _ := last.Args["url"].(string)
		if weburl.Host(app) == "" {
			app = last.From
		}
		ended.Site = r.siteAmong(app)
	}
	if ended.Site == "" && !wasSentThere && !s.inLoop() {
		return nil
	}
	return ended
}

// refusedChange returns the address of a change that was answered by asking for a sign-in, if there is one.
// IsStale says that a change was refused as a form with a stale token is, so that its session may have ended too.
func (r *run) refusedChange(s *State) (turnedAway string, isStale bool) {
	const pageExpired = 419
	for _, change := range r.blockingChanges(s) {
		if change.AsksForSignIn() {
			turnedAway = change.URL
		}
		isStale = isStale || slices.Contains([]int{http.StatusBadRequest, http.StatusForbidden, pageExpired, http.StatusUnprocessableEntity}, change.Status)
	}
	return turnedAway, isStale
}

func onlyFatal(ctx context.Context, err error) error {
	if fatal(ctx, err) {
		return err
	}
	return nil
}

func (r *run) hasCredentials(s *State) bool {
	return len(r.Browser.Secrets())+len(s.Memo.Secrets.Passwords) > 0
}

func (r *run) hasSession(s *State) bool {
	return r.SignedIn || len(r.SignIns) > 0 || r.hasCredentials(s)
}

// lastAct returns the latest call that touched a page or left one.
func (s *State) lastAct() CallRecord {
	const mostEntries = 20 // checks and reads that may stand between that call and now
	recent := append(slices.Clip(s.Ledger[max(0, len(s.Ledger)-mostEntries):]), s.Current)
	for _, call := range slices.Backward(ledger.Calls(recent)) {
		if call.Interaction != "" || call.From != "" {
			return call
		}
	}
	return CallRecord{}
}

var (
	saysSignOut  = regexp.MustCompile(`(?i)\b(sign|log)[-_ ]?(out|off)\b|abmelden`)
	saysPassword = regexp.MustCompile(`(?i)passw`)
)

// signsOut reports whether a call has ended the session on purpose.
func signsOut(call CallRecord) bool {
	address, _ := call.Args["url"].(string)
	return saysSignOut.MatchString(weburl.Path(address)) ||
		slices.ContainsFunc(call.Targets, func(t executor.Identity) bool { return saysSignOut.MatchString(t.Name) }) ||
		slices.ContainsFunc(call.Changes, func(c executor.Change) bool { return saysSignOut.MatchString(weburl.Path(c.URL)) })
}

// signsInByItself reports whether the run's own steps have just tried to sign in, or are about to.
func (r *run) signsInByItself(s *State, prompt executor.SignInPrompt) bool {
	// A sign-in that has worked leads away from its page, and a list may be read straight after that.
	if last := s.lastAct(); last.AtSignIn && (last.From == "" || weburl.Path(last.URL) == weburl.Path(prompt.URL)) {
		return true
	}
	return slices.ContainsFunc(callsOf(s.Tasks), func(call executor.Call) bool {
		text := string(shape.Encode(call.Args))
		isSecret := func(secret executor.Secret) bool { return slices.Contains(template.Names(text), secret.Name) }
		return saysPassword.MatchString(text) || slices.ContainsFunc(r.Browser.Secrets(), isSecret)
	})
}
