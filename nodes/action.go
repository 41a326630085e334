package nodes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/words"
	"github.com/graphrun/graphrun/nodes/internal/immutable"
	"github.com/graphrun/graphrun/nodes/internal/ledger"
	"github.com/graphrun/graphrun/nodes/internal/program"
	"github.com/graphrun/graphrun/planner"
)

// action takes the next task, past any that a condition skips, and validates its calls. With no task left it weighs the finish.
func (r *run) action(ctx context.Context, s *State) error {
	switch {
	case s.Status != "":
	case r.Resumed && len(s.Tasks) > 0 && s.Tasks[0].Refusal != "": // a node's no is filed, though the rest of the plan is gone
		if err := r.advance(ctx, s); err != nil {
			return err
		}
	case r.Resumed, s.Memo.SignIns.Ended != nil, s.isInterrupted() && !s.inLoop(): // the plan was made for a page or a goal that is gone
		s.Tasks, s.Finish = nil, nil
	default:
		err := r.advance(ctx, s)
		if err == nil && s.Status == "" && len(s.Tasks) == 0 && !s.inLoop() && !s.isInterrupted() && r.isAtEarlyEnd(s) {
			r.endEarly(ctx, s)
		}
		if err == nil && len(s.Tasks) == 0 && s.Finish != nil && !s.isInterrupted() {
			err = r.weigh(ctx, s)
		}
		if err != nil {
			return err
		}
	}
	if s.Status != "" && s.Status != planner.Passed && r.Browser != nil && !r.Resumed {
		s.Page = r.lastPage(ctx)
	}
	return nil
}

// lastPage returns nil if there is no page to tell of.
func (r *run) lastPage(ctx context.Context) *Page {
	const longest = 1500                 // bytes
	seen, _ := r.Browser.Observe(ctx, 0) // the run has ended for another reason
	if !strings.Contains(seen.URL, "//") {
		return nil
	}
	lines := slices.Compact(slices.Concat(seen.Sight.Live, seen.Sight.Lines))
	return &Page{URL: seen.URL, Status: seen.Status, Text: words.Cut(strings.Join(lines, "\n"), longest)}
}

// advance has the interpreter go on until a task is in hand, or none is left.
func (r *run) advance(ctx context.Context, s *State) error {
	for s.Status == "" && s.Memo.SignIns.Ended == nil {
		m := r.machine(s)
		event, err := m.Next()
		r.takeBack(s, m)
		switch {
		case err != nil || event.Kind == program.PlanEnded:
			return err
		case event.Kind == program.TaskReady:
			r.startTask(s, event)
			return nil
		case event.Kind == program.LoopEnded:
			r.noteLoop(ctx, s, event.Entry)
		default:
			if err := r.endItem(ctx, s); err != nil || ctx.Err() != nil {
				return err
			}
		}
	}
	return nil
}

func (r *run) startTask(s *State, event program.Event) {
	task := s.Tasks[0]
	s.Current, s.Memo.Stage, r.written = event.Entry, ready, event.Written
	s.frame().Address = cmp.Or(s.frame().Address, s.Memo.Address)
	r.progress(Progress{Kind: TaskStarted, Text: fmt.Sprintf("%s: %s", task.Type, s.Current.Description), RecipeStep: task.Origin.Step})
	if _, hasBegun := r.tabs[s.frame().Number]; r.isDry() && !hasBegun {
		r.tabs[s.frame().Number] = r.Browser.Tabs()
	}
	if s.Current.Error != "" {
		return
	}
	// The task may come from a custom node, or a planner that checks nothing.
	if err := task.Validate(r.tools()); err != nil {
		s.Current.Error = err.Error()
		return
	}
	r.row = event.Row
}

// endItem judges the work of a loop's item, and files it. If that raises a question, the run parks with the item still in hand.
func (r *run) endItem(ctx context.Context, s *State) error {
	judge := r.judgeItem
	if r.isDry() {
		judge = r.judgeDryItem
	}
	verdict := judge(ctx, s)
	if fatal(ctx, verdict) {
		return verdict
	}
	if s.park(ctx) {
		return nil
	}
	verdict = cmp.Or(r.stopAtDialog(ctx, s), verdict)
	if verdict != nil && s.frame().Failure == nil {
		if err := r.noticeLateSignOut(ctx, s, verdict); err != nil || s.Memo.SignIns.Ended != nil {
			return err
		}
	}
	m := r.machine(s)
	frame, wasHeld := m.Frame().Number, r.isDry() && len(m.Held()) > 0
	isOnErrorPage := r.endedOnErrorPage(s)
	item, err := m.EndItem(verdict)
	r.takeBack(s, m)
	if err == nil {
		err = r.remember(ctx, item.Once, item.Record)
	}
	if err == nil && item.Picture > 0 {
		err = r.KeepPicture(ctx, item.Picture)
	}
	if err == nil && wasHeld {
		err = r.resetPage(ctx, s, r.tabs[frame])
	}
	if err == nil && isOnErrorPage && item.Number < item.Of {
		err = r.leaveErrorPage(ctx, s)
	}
	delete(r.tabs, frame)
	if err == nil && item.Status != Skipped {
		text := fmt.Sprintf("item %d of %d: %s%s", item.Number, item.Of, ledger.Label(item.Item.Item), item.Within)
		progress := Progress{Kind: ItemFinished, Text: text, Outcome: item.Reason, Failed: ledger.IsOpen(item.Item), Cause: item.Memo.Cause}
		if item.Status == Held {
			progress.Outcome, progress.Cause = "held", Cause{Kind: cause.DryRun}
		}
		r.progress(progress)
	}
	return err
}

// noteLoop tells of a loop that has ended. If it has left items open, the plan's finish is discarded.
func (r *run) noteLoop(ctx context.Context, s *State, entry Entry) {
	r.progress(Progress{Kind: ItemFinished, Text: entry.Description + ": " + entry.Notes[0], Failed: entry.Error != ""})
	r.warnOfSharedKey(s)
	if entry.Error == "" || s.inLoop() {
		return
	}
	s.Finish = nil
	if entry.Cause.Kind == cause.ItemInDoubt { // no model can say whether it was done
		s.end(ctx, planner.NeedsHumanReview, entry.Cause.Wrap(errors.New(entry.Error)))
		return
	}
	notice := "The run cannot pass while an item has failed."
	if entry.Cause.Kind == cause.Steered {
		notice = "The loop was stopped by what the user has added. If they want no more of it, you may finish."
	}
	s.Notices = immutable.Append(s.Notices, notice+" Another loop over the same list runs only the items that are not done.")
}

func callsOf(tasks []planner.Task) (calls []executor.Call) {
	for _, task := range tasks {
		calls = append(calls, slices.Concat(task.Calls, callsOf(task.Steps), callsOf(task.Else))...)
	}
	return calls
}
