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
	"github.com/graphrun/graphrun/planner"
)

// answerWait is how long a run waits for the answers to its changes before it is judged.
const answerWait = 10 * time.Second

// A filedChange is a change in a run's own list. Those of a loop's item move to that item when it ends.
type filedChange struct {
	Change executor.Change `json:"change"`
	// Items is the number of items that had ended when it was made.
	Items int `json:"items,omitempty"`
	// InItem says that the item in hand made it.
	InItem bool `json:"in_item,omitempty"`
}

// Changes returns all that the run has asked sites to do, in order, each with its ending.
func (s State) Changes() []executor.Change {
	changes := []executor.Change{}
	add := func(change executor.Change) {
		change.Key = executor.ChangeKey{}
		changes = append(changes, change)
	}
	own := s.Memo.Changes
	for index := 0; index <= len(s.Items); index++ {
		for ; len(own) > 0 && own[0].Items <= index; own = own[1:] {
			add(own[0].Change)
		}
		if index < len(s.Items) {
			for _, change := range s.Items[index].Changes {
				add(change)
			}
		}
	}
	return changes
}

// fileChanges adds changes to the run's list. One whose answer has come late takes the place of its first report.
func (s *State) fileChanges(changes []executor.Change) {
	if len(changes) == 0 {
		return
	}
	filed := slices.Clone(s.Memo.Changes) // earlier states share the list
	for _, change := range changes {
		if i := slices.IndexFunc(filed, func(f filedChange) bool { return f.Change.Key.ID == change.Key.ID }); i >= 0 {
			filed[i].Change = change
		} else {
			filed = append(filed, filedChange{Change: change, Items: len(s.Items), InItem: s.Memo.Loop.Item != nil})
		}
	}
	s.Memo.Changes = filed
}

// takeItemsChanges returns the changes of the item in hand, and takes them off the run's own list.
func (s *State) takeItemsChanges() (changes []executor.Change) {
	s.Memo.Changes = slices.DeleteFunc(slices.Clone(s.Memo.Changes), func(f filedChange) bool {
		if f.InItem {
			f.Change.Key = executor.ChangeKey{}
			changes = append(changes, f.Change)
		}
		return f.InItem
	})
	return changes
}

// observe tells proof and approval what has happened since the last call. With a wait, it first lets the work
// of earlier calls come to its end. Its error may be the refusal of a change that was sent late.
func (r *run) observe(ctx context.Context, s *State, wait time.Duration) (executor.Observation, error) {
	seen, err := r.Browser.Observe(ctx, wait)
	r.hear(s, seen.Activity)
	return seen, err
}

func (r *run) hear(s *State, activity executor.Activity) {
	s.fileChanges(activity.Changes)
	s.Memo.Proof.Hear(&r.window, activity)
	if r.gate != nil {
		r.gate.Heard(activity.Changes)
	}
}

func (r *run) blockingChanges(s *State) []executor.Change {
	policy, _ := r.Approval.policy() // a bad pattern fails each call
	return s.Memo.Proof.Blocking(policy.Safe)
}

// checkChanges fails while a change has not been accepted. It names one that the site did not take before one that was only held.
func (r *run) checkChanges(s *State) error {
	blocking := r.blockingChanges(s)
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

// isReplayed reports whether a task is a step of a recipe.
func isReplayed(task planner.Task) bool { return task.Origin.Step > 0 }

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
