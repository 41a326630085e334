package nodes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/nodes/internal/ledger"
	"github.com/graphrun/graphrun/planner"
)

// A run is a dry run if its browser is one for that. The browser holds each change. This file has what the run makes of that.

func (r *run) isDry() bool { return r.Browser != nil && r.Browser.IsDryRun() }

// saysWhatItSends reports whether a recipe's step was seen to send a change. Its plain GETs then only lead up to that, as one for a token does.
func saysWhatItSends(task planner.Task) bool { return task.Did != nil && len(task.Did.Sends) > 0 }

var errAsksNothing = errors.New("it needs a person's answer, and a dry run asks nothing")

// judgeDryTask returns how a task of a dry run has ended, given its error. That has the cause DryRun if the frame is to stop at a request that was held.
func (r *run) judgeDryTask(ctx context.Context, s *State, task planner.Task, err error) error {
	if !r.isDry() || r.Resumed || fatal(ctx, err) || s.Memo.SignIns.Ended != nil {
		return err
	}
	if err != nil {
		r.hear(s, r.Browser.LastSeen().Activity) // a check is not told of the change that ended its wait
	}
	if held := s.Memo.Program.Held(); len(held) > 0 {
		return r.judgeHeld(s, held)
	}
	if onLoad := r.Browser.HeldOnLoad(); len(onLoad) > 0 && cause.Of(err).Kind != cause.SignedOut {
		return r.judgeHeldOnLoad(s, onLoad, task, err)
	}
	return err
}

// judgeHeldOnLoad returns how a task has ended on a page whose own requests were held. The page may have wanted to fetch its data with one.
// That is taken to be so if the request looks like a search, or if the task has found no data.
func (r *run) judgeHeldOnLoad(s *State, onLoad []executor.Change, task planner.Task, err error) error {
	i := slices.IndexFunc(onLoad, func(c executor.Change) bool { return c.Lookup })
	request := onLoad[max(0, i)]
	reads := task.Type == planner.Retrieval || slices.ContainsFunc(task.Calls, func(c executor.Call) bool { return executor.TraitsOf(c.Tool).Reads })
	switch {
	case err == nil && !reads:
		return nil
	case err == nil && !r.hasReadNothing:
		s.Memo.Program.DryRun.HeldOnLoad = request.Request()
		return nil
	case err == nil:
		err = errors.New("nothing was there to read")
	case i < 0 && !reads:
		return cause.HeldOnLoad.About(request.SafePattern()).Wrap(fmt.Errorf("%w; the dry run has also held %s, which the page sent as it loaded", err, request.Request()))
	}
	request.Lookup = true
	s.Memo.Program.FileChanges([]executor.Change{request}, s.Items)
	return cause.DryRun.Wrap(fmt.Errorf("the dry run held %s, which the page sent as it loaded, and so %w", request.Request(), err))
}

// judgeHeld holds a recipe's steps to what they did when they were recorded, as far as a frame that stops at these changes can show that.
func (r *run) judgeHeld(s *State, held []executor.Change) error {
	if silent := s.frame().Silent(); silent != nil {
		return cause.StepIneffective.Wrap(fmt.Errorf("%s failed: %w", silent.Description, silent))
	}
	isUnforeseen := func(c executor.Change) bool {
		isPlainLink := c.IsLink() && c.Verb == "" // a real run would not take it for a change
		return !isPlainLink && r.gate != nil && r.gate.IsUnforeseen != nil && r.gate.IsUnforeseen(c)
	}
	if !slices.ContainsFunc(held, func(c executor.Change) bool { return !isUnforeseen(c) }) {
		return cause.StepIneffective.Wrap(fmt.Errorf("it would send %s, which it did not when it was recorded", held[0].Operation))
	}
	return cause.DryRun.Wrap(fmt.Errorf("the dry run held %s", held[0].Request()))
}

// stopsDryRunAt reports whether a task's failure only ends what a dry run can try. That is so at a change that was held.
// It is also so after a loop whose changes were held, since the task may need those.
func (s *State) stopsDryRunAt(entry *Entry) bool {
	if entry.Error != "" && entry.Cause.Kind != cause.DryRun && s.frame().FollowsHeld && entry.Cause.Kind != cause.SignedOut && s.Memo.SignIns.Ended == nil {
		s.Memo.Program.NoteUntried(fmt.Sprintf("%s: %s", entry.Description, entry.Error))
		entry.Cause = Cause{Kind: cause.DryRun}
	}
	return entry.Cause.Kind == cause.DryRun
}

// stopAtHeld drops the tasks that the innermost frame has left. Outside a loop, that ends the run.
func (r *run) stopAtHeld(ctx context.Context, s *State) {
	held := s.Memo.Program.Held()
	onlyPrepares := len(held) > 0 && !slices.ContainsFunc(held, func(c executor.Change) bool { return !c.Lookup })
	if len(held) > 0 && !s.inLoop() {
		prompt, _ := r.Browser.SignInPrompt(ctx) // a lost browser shows no sign-in
		onlyPrepares = onlyPrepares || prompt.Demands
	}
	if len(held) == 0 {
		held = slices.DeleteFunc(s.Changes(), func(c executor.Change) bool { return c.Ending != executor.Held })
	}
	m := r.machine(s)
	m.StopAt(append(held, executor.Change{})[0], onlyPrepares)
	r.takeBack(s, m)
	if !s.inLoop() {
		r.endEarly(ctx, s)
	}
}

// judgeDryItem is [run.judgeItem] for a dry run. An item whose change was held has no confirmation to wait for.
func (r *run) judgeDryItem(ctx context.Context, s *State) (verdict error) {
	if s.frame().IsHeld || s.frame().FollowsHeld && !r.Browser.HasPendingWork() {
		return nil
	}
	verdict = r.judgeItem(ctx, s)
	held := s.Memo.Program.Held()
	switch {
	case fatal(ctx, verdict) || s.frame().Failure != nil:
	case len(held) > 0: // a timer has sent it after the last task
		if verdict = r.judgeHeld(s, held); cause.Of(verdict).Kind == cause.DryRun {
			r.stopAtHeld(ctx, s)
			return nil
		}
	case s.frame().FollowsHeld:
		return nil
	}
	return verdict
}

// resetPage takes the browser back to where a loop began, after an item's request was held. The page may now show an error, or a
// row as deleted that is not. So the last address before the loop is loaded anew, and the calls that were made there are made again.
func (r *run) resetPage(ctx context.Context, s *State, tabs executor.Tabs) error {
	address, calls := s.wayToLoop()
	err := r.Browser.Reset(ctx, tabs, address)
	s.Memo.Address, r.unsafeAddress = address, ""
	for i := 0; i < len(calls) && err == nil; i++ {
		_, err = r.Browser.Do(ctx, calls[i], &executor.CallOptions{Gate: behind(r.Policy, nil), SecretGate: r.approveSecret, Next: calls[i+1:], NextIsAll: true})
	}
	if fatal(ctx, err) {
		return err
	}
	if err != nil {
		r.progress(Progress{Kind: Warned, Text: "the page could not be put back as it was before the item: " + err.Error()})
	}
	r.Browser.LastSeen() // what has happened meanwhile is no item's
	return nil
}

// wayToLoop returns the last address that the open frames have been at, and the calls that have changed that page since.
func (s *State) wayToLoop() (address string, calls []executor.Call) {
	isOpen := map[int]bool{}
	for frame := range s.Memo.Program.Frames() {
		isOpen[frame.Number] = true
	}
	for _, entry := range slices.Backward(s.Ledger) {
		for _, record := range slices.Backward(entry.Calls) {
			switch {
			case !isOpen[entry.Frame] || record.Error != "":
			case record.Reopenable:
				return record.URL, calls
			case record.ChangesPage():
				calls = slices.Insert(calls, 0, record.Again())
			}
		}
	}
	return cmp.Or(s.Memo.Program.Run.Address, s.Memo.Address), calls
}

// endEarly ends a run that has not come to its own finish, since a dry run has held its changes or its limit has left items.
// Its answer is then an account of what has happened, since the plan's or the recipe's would speak of work that was not done.
func (r *run) endEarly(ctx context.Context, s *State) {
	m := r.machine(s)
	s.Answer = s.accountOfPart()
	if obstacle := s.Memo.Program.DryRun.Obstacle; obstacle != nil {
		why := fmt.Errorf("the dry run held %s, and so could not reach %s", obstacle.Change.Request(), obstacle.Before)
		s.end(ctx, planner.NeedsHumanReview, cause.DryRun.About(obstacle.Change.SafePattern()).Wrap(why))
		return
	}
	if err := m.CheckItems(); err != nil {
		s.end(ctx, planner.Failed, err)
		return
	}
	data := planner.Finish{Data: m.Exportable(planner.Passed)}
	if !s.hasHeld() && !shape.IsEmpty(shape.Decode(data.Data)) && r.fitSchema(&data) == nil {
		s.Data = data.Data
	}
	s.end(ctx, planner.Passed, nil)
}

// isAtEarlyEnd reports whether a plan that has run out of tasks is to end the run by [run.endEarly].
// The planner is asked instead if something has failed, or if a model has yet to be shown an objection of the page.
func (r *run) isAtEarlyEnd(s *State) bool {
	if failure, _ := s.failure(); failure != "" || r.machine(s).CheckItems() != nil {
		return false
	}
	return s.hasHeld() || s.Left() > 0 && len(s.frame().Proof.Objections) == 0 && r.checkChanges(s) == nil
}

func (s *State) hasHeld() bool {
	return s.Memo.IsDryRun && (s.frame().FollowsHeld || len(s.Memo.Program.Held()) > 0)
}

// Left counts the items of the current goal that were not run since the limit had been reached or they were not selected.
func (s State) Left() int { return ledger.CountLeft(s.Outcomes()) }
