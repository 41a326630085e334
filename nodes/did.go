package nodes

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/cells"
	"github.com/graphrun/graphrun/nodes/internal/immutable"
	"github.com/graphrun/graphrun/nodes/internal/program"
	"github.com/graphrun/graphrun/nodes/internal/proof"
	"github.com/graphrun/graphrun/planner"
)

// This file holds a recipe's step to what it did when it was recorded: its changes, its file and its message.

// unforeseen returns what tells the gate of a change that a step never sent before. It is nil for a task that does not say what it did.
func (r *run) unforeseen(s *State, task planner.Task) func(executor.Change) bool {
	if task.Did == nil {
		return nil
	}
	duties := []program.Duty{program.DutyOf(task, 0, s.Memo.Address)}
	if r.Browser.HasPendingWork() { // what an earlier step has left pending is sent as this one begins
		earlier, actor := s.frame().Duties, s.frame().LastActor
		i := slices.IndexFunc(earlier, func(d program.Duty) bool { return d.Entry == actor.Entry })
		if i < 0 && actor.Entry > 0 {
			return nil // that step does not say what it sends
		}
		duties = append(duties, earlier...)
	}
	return func(change executor.Change) bool {
		return !change.Lookup && !slices.ContainsFunc(duties, func(d program.Duty) bool { return d.Knows(change) })
	}
}

// checkAgainstDid fails a step that has just run on a page, unless it has done what it did when it was recorded.
// A change that the page may still send is judged later, by [State.checkDuties].
func (r *run) checkAgainstDid(ctx context.Context, s *State, task planner.Task, page string) error {
	did, frame := task.Did, s.frame()
	frame.Proof.Excuse(did.Alerts)
	call := s.Current.Calls[len(s.Current.Calls)-1]
	duty := program.DutyOf(task, len(s.Ledger)+1, page)
	duty.OnlyFills = call.Interaction == executor.Filled
	wasPassedOver := call.Optional && len(call.Targets) == 0
	isExcused := wasPassedOver || len(call.Changes) == 0 && program.HasNothingToSend(immutable.Append(s.Ledger[frame.FirstEntry:], s.Current))
	if isExcused {
		duty.Sends, duty.MaySend = nil, slices.Concat(duty.Sends, duty.MaySend)
	}
	frame.Duties = immutable.Append(frame.Duties, duty)
	if isExcused || r.Resumed { // in a new browser the call was only recalled
		return nil
	}

	if did.File && !r.gotFile(ctx, s, call) {
		return cause.StepIneffective.Wrap(errors.New("it got no file, as it did when it was recorded"))
	}
	// A field may be saved only when it is left, which a later step does.
	if frame.Unsent() != nil && !duty.OnlyFills && !r.Browser.HasPendingWork() {
		if err := r.awaitVerdict(ctx, s, func(proof.Facts) error { return s.checkDuties() }); err != nil {
			return err
		}
	}
	if did.Message == "" {
		return nil
	}
	message := executor.Condition{Text: did.Message}
	if err := r.Browser.Await(ctx, message, checkWait); err != nil {
		if fatal(ctx, err) || cause.Of(err).IsRefusal() {
			return err
		}
		return cause.StepIneffective.Wrap(fmt.Errorf("it was not answered as when it was recorded: %w", err))
	}
	s.frame().Proof.Checked(message, r.lastFacts(s))
	return nil
}

// gotFile reports whether a call has brought a download. It gives a server that is still making the file some time.
func (r *run) gotFile(ctx context.Context, s *State, call CallRecord) bool {
	if slices.ContainsFunc(call.Effects, func(e executor.Effect) bool { return e.Kind == executor.Downloaded }) {
		return true
	}
	before := len(s.Downloads)
	_ = r.awaitVerdict(ctx, s, func(proof.Facts) error { // whatever else is wrong is found when the run is judged
		if s.addFiles(r.Browser.DownloadedFiles()); len(s.Downloads) == before {
			return errNotYet
		}
		return nil
	})
	return len(s.Downloads) > before
}

// checkDuties fails if a step of the frame has not sent what it sent when it was recorded.
func (s *State) checkDuties() error {
	unsent := s.frame().Unsent()
	switch {
	case unsent == nil:
		return nil
	case unsent.Entry > len(s.Ledger): // it is the step in hand
		return cause.StepIneffective.Wrap(unsent)
	}
	return cause.StepIneffective.Wrap(fmt.Errorf("%s failed: %w", unsent.Description, unsent))
}

// pagesOf returns a digest of the page before a call and of the page after it. It leaves out what the page
// announces, since a toast does not make it another page. Either is 0 where the call did not look.
func pagesOf(o executor.Outcome) (before, after uint32) {
	digest := func(page executor.Sight) uint32 {
		lines := slices.DeleteFunc(slices.Clone(page.Lines), func(line string) bool { return slices.Contains(page.Live, line) })
		return crc32.ChecksumIEEE(fmt.Appendf(nil, "%q %q %q", page.URL, lines, page.Values))
	}
	if o.Before.Lines != nil {
		before = digest(o.Before)
	}
	if sights := o.News.Sights; len(sights) > 0 {
		return before, digest(sights[len(sights)-1])
	}
	return before, before
}

// wasSo reports whether a call set a field or a box to what it was already.
func wasSo(o executor.Outcome) bool {
	if o.Checked != nil {
		return o.Interaction == ""
	}
	before, after := pagesOf(o)
	return o.Interaction == executor.Filled && before != 0 && before == after && !o.Has(executor.StateChanged)
}

// messageOf returns the line by which the page has announced the result of a call, or "".
func messageOf(o executor.Outcome) string {
	const longest = 200 // bytes
	if len(o.News.Sights) == 0 {
		return ""
	}
	page := o.News.Sights[len(o.News.Sights)-1]
	for _, line := range page.Live {
		isNew := !slices.Contains(o.Before.Live, line) || slices.Contains(o.News.Messages, line) || page.Document != o.Before.Document
		// A grid announces the cell that has the focus, and a spinner that it is "Loading…". Neither is a result.
		isData := slices.ContainsFunc(page.Lines, func(other string) bool { return len(cells.Split(other)) > 1 && strings.Contains(other, line) })
		isProgress := strings.HasSuffix(line, "...") || strings.HasSuffix(line, "…")
		if isNew && len(line) <= longest && !isData && !isProgress && !slices.Contains(page.Objections, line) {
			return line
		}
	}
	return ""
}
