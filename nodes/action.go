package nodes

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/words"
	"github.com/graphrun/graphrun/planner"
)

// action takes the next task, past any that a condition skips, and validates its calls. With no task left it weighs the finish.
func (r *run) action(ctx context.Context, s *State) error {
	switch {
	case s.Status != "":
	case r.Resumed, s.Dropped && !s.Memo.Loop.isActive(): // the plan was made for a page or a goal that is gone
		s.Tasks, s.Finish = nil, nil
	default:
		err := r.advance(ctx, s)
		if err == nil && len(s.Tasks) == 0 && s.Finish != nil && !s.Dropped {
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

// advance goes through loops and conditions until a task is in hand, or none is left.
func (r *run) advance(ctx context.Context, s *State) error {
	s.Items = slices.Clip(s.Items) // from here on it is this state's own
	for s.Status == "" && (len(s.Tasks) > 0 || s.Memo.Loop.isActive()) {
		if len(s.Tasks) == 0 {
			if err := r.nextItem(ctx, s); err != nil {
				return err
			}
			continue
		}
		task := s.Tasks[0]
		err := r.checkListsOf(s, task)
		switch {
		case err != nil:
		case task.ForEach != "":
			err = r.beginLoop(s)
		case task.When != "" || task.Type == planner.Group:
			var runs bool
			if runs, err = r.branch(s, task); runs {
				r.startTask(s, task)
				return nil
			}
		default:
			r.startTask(s, task)
			return nil
		}
		if err != nil {
			s.take(task)
			s.Current.Error, s.Current.Cause = err.Error(), cause.Of(err)
			return nil //nolint:nilerr // it is the task that has failed, and Report files it
		}
	}
	return nil
}

// branch decides on a task's condition, and reports whether the task itself is to run. A group gives way to one of its branches.
func (r *run) branch(s *State, task planner.Task) (runs bool, err error) {
	holds := true
	if task.When != "" {
		holds, err = r.scope(s, task).Holds(task.When)
	}
	if err != nil || holds && task.Type != planner.Group {
		return err == nil, err
	}
	if task.When != "" || task.Place > 0 {
		s.take(task)
		s.Current.Held = &holds
		s.Ledger, s.Current = appended(s.Ledger, s.Current), Entry{}
	}
	taken := task.Steps
	if !holds {
		taken = task.Else
	}
	s.Tasks = slices.Concat(taken, s.Tasks[1:])
	return false, nil
}

// take makes a task the one in hand.
func (s *State) take(task planner.Task) {
	s.NextCall = 0
	s.Current = Entry{
		Step: s.Step, Type: task.Type, Description: task.Description, Origin: task.Origin, Place: task.Place,
		Expect: task.Expect, Whole: task.Whole, Risky: task.Risky, Usage: s.Memo.PlanUsage,
	}
	s.Memo.PlanUsage = planner.Usage{}
	isModels := task.Origin.Step == 0 && !s.Memo.Loop.isActive()
	if isModels && (task.As+task.When+task.Expect.Expr+string(task.Otherwise) != "" || bytes.Contains(shape.Encode(task), []byte("{{"))) {
		s.Current.Written = &task
	}
}

func (r *run) startTask(s *State, task planner.Task) {
	s.take(task)
	r.progress(Progress{Kind: TaskStarted, Text: fmt.Sprintf("%s: %s", task.Type, task.Description), RecipeStep: task.Origin.Step})
	s.Memo.Began = cmp.Or(s.Memo.Began, time.Now())
	r.Browser.SetItem(r.itemOf(s, task))
	task, err := r.expand(s, task)
	if err == nil {
		// The task may come from a custom node, or a planner that checks nothing.
		err = task.Validate(r.tools())
	}
	if err != nil {
		s.Current.Error = err.Error()
		return
	}
	s.Tasks, s.Current.Expect = slices.Concat([]planner.Task{task}, s.Tasks[1:]), task.Expect
	r.announce(s)
}
