package nodes

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/internal/words"
	"github.com/graphrun/graphrun/planner"
)

// action takes the next task and validates its calls. With no task left it weighs the finish.
func (r *run) action(ctx context.Context, s *State) error {
	switch {
	case s.Status != "":
	case r.Resumed: // the plan was made for a page that is gone
		s.Tasks, s.Finish = nil, nil
	case len(s.Tasks) > 0:
		r.startTask(s, s.Tasks[0])
	case s.Finish != nil:
		if err := r.weigh(ctx, s); err != nil {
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

func (r *run) startTask(s *State, task planner.Task) {
	s.NextCall = 0
	s.Current = Entry{
		Step: s.Step, Type: task.Type, Description: task.Description, Origin: task.Origin,
		Expect: task.Expect, Whole: task.Whole, Risky: task.Risky, Usage: s.Memo.PlanUsage,
	}
	s.Memo.PlanUsage = planner.Usage{}
	r.progress(Progress{Kind: TaskStarted, Text: fmt.Sprintf("%s: %s", task.Type, task.Description), RecipeStep: task.Origin.Step})

	// The task may come from a custom node, or a planner that checks nothing.
	if err := task.Validate(r.tools()); err != nil {
		s.Current.Error = err.Error()
	}
}
