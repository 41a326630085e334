package nodes

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/weburl"
	"github.com/graphrun/graphrun/nodes/internal/approval"
)

// answerWait is how long a run waits for the answers to its changes before it is judged.
const answerWait = 10 * time.Second

// observe tells proof and approval what has happened since the last call. With a wait, it first lets the work
// of earlier calls come to its end. Its error may be the refusal of a change that was sent late.
func (r *run) observe(ctx context.Context, s *State, wait time.Duration) (executor.Observation, error) {
	seen, err := r.Browser.Observe(ctx, wait)
	r.hear(s, seen.Activity)
	return seen, err
}

func (r *run) hear(s *State, activity executor.Activity) {
	s.Memo.Program.FileChanges(activity.Changes, s.Items)
	s.frame().Proof.Hear(&r.window, activity)
	if r.gate != nil {
		r.gate.Heard(activity.Changes)
	}
}

func (r *run) blockingChanges(s *State) []executor.Change {
	policy, _ := r.Approval.policy() // a bad pattern fails each call
	return s.frame().Proof.Blocking(policy.Safe)
}

// checkChanges fails while a change has not been accepted. It names one that the site did not take before one that was only held.
func (r *run) checkChanges(s *State) error {
	blocking := r.blockingChanges(s)
	if s.isInterrupted() { // what was held back for a question is no longer wanted
		blocking = slices.DeleteFunc(blocking, func(change executor.Change) bool { return !hasFailed(change) })
	}
	if len(blocking) == 0 {
		return nil
	}
	change := blocking[max(0, slices.IndexFunc(blocking, hasFailed))]
	path := weburl.Path(change.URL)
	switch change.Ending {
	case executor.Held:
		return s.lastCause().Wrap(fmt.Errorf("%s, and has not been sent since", change))
	case executor.Unknown:
		return cause.ChangeUnknown.About(path).Wrap(fmt.Errorf("%s; whether it was done is unknown", change))
	}
	return cause.RequestFailed.About(path).Wrap(fmt.Errorf("%s, and that request has not succeeded since", change))
}

func hasFailed(change executor.Change) bool { return change.Ending != executor.Held }

// stopAtRefusal fails a task that no model watches if the site has refused one of its changes, since the
// steps after it would build on work that was not done. The page may first try again by itself.
func (r *run) stopAtRefusal(ctx context.Context, s *State) (err error) {
	if !slices.ContainsFunc(r.blockingChanges(s), hasFailed) {
		return nil
	}
	if r.Browser.HasPendingWork() {
		_, err = r.observe(ctx, s, answerWait)
	}
	if !slices.ContainsFunc(r.blockingChanges(s), hasFailed) {
		return err
	}
	return cmp.Or(err, r.checkChanges(s))
}

// noticeOf tells a model of a change that keeps the run from passing.
func noticeOf(change executor.Change) string {
	switch {
	case change.Ending == executor.Unknown:
		return fmt.Sprintf("%s. The site may have done it, so only a person can let it be sent again. Until it is accepted, the run cannot pass.", change)
	case change.Lookup || change.IsLink():
		return fmt.Sprintf("%s. Whatever the page says, that did not work: try again, or take another way.", change)
	}
	return fmt.Sprintf("%s. Whatever the page says, the run cannot pass until that request succeeds.", change)
}

// warnOfRepeat tells the person whom a run now waits for what the call had sent before its next change was held.
// The run goes on in a new browser, which has to make the whole call again.
func (s *State) warnOfRepeat(changes []executor.Change) {
	var sent []string
	for _, change := range changes {
		if !change.Lookup && approval.MayHaveTakenEffect(change) {
			sent = append(sent, change.Request())
		}
	}
	if s.Question == nil || len(sent) == 0 {
		return
	}
	q := *s.Question
	q.Text = fmt.Sprintf("%s. The call has already sent %s, and a yes sends that a second time", q.Text, strings.Join(sent, " and "))
	s.Question = &q
}
