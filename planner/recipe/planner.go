package recipe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/graphrun/graphrun/planner"
)

// Planner returns a planner that replays the recipe with these variables. The
// model, which may be nil, serves the retrievals, and takes over at a step that no longer fits.
// The nodes that run it need the same variables in their config.
func (r *Recipe) Planner(vars map[string]string, model planner.Planner) planner.Planner {
	return &replay{Recipe: r.Upgraded(), vars: vars, model: model}
}

type replay struct {
	*Recipe
	vars  map[string]string
	model planner.Planner
}

// Plan gives all the steps at once, and the finish once they have run.
func (p *replay) Plan(ctx context.Context, request planner.PlanRequest) (planner.Plan, planner.Usage, error) {
	tookOver := request.Steered || slices.ContainsFunc(request.Past, func(past planner.Past) bool { return past.Origin.Step == 0 && past.Origin.Node == "" })
	if !tookOver && (len(request.Past) == 0 || request.Restarted) {
		if tasks := p.tasksLeft(request.Past); len(tasks) > 0 {
			return planner.Plan{Thought: "Replaying the recipe.", Tasks: tasks}, planner.Usage{}, nil
		}
	}
	switch {
	case !tookOver && request.Failure == "":
		return planner.Plan{Thought: "Every step has fitted.", Finish: p.finish(request)}, planner.Usage{}, nil
	case p.model == nil || !tookOver && request.Refused:
		return planner.Plan{Finish: stopped(request)}, planner.Usage{}, nil
	}
	request.Notices = append(request.Notices, "A recipe was followed until it no longer fitted. Go on from this page; do not repeat what is done.")
	return p.model.Plan(ctx, request)
}

func stopped(request planner.PlanRequest) *planner.Finish {
	finish := &planner.Finish{Status: planner.Failed, Answer: "the recipe's steps have run, but " + request.Failure, Checked: true}
	if n := len(request.Past); n > 0 && request.Past[n-1].Error != "" {
		last := request.Past[n-1]
		finish.Status, finish.Answer = cmp.Or(last.Otherwise, planner.Failed), fmt.Sprintf("%s failed: %s", last.Description, last.Error)
	}
	return finish
}

// tasksLeft returns the steps, and then the checks, that have not been done or that a restart has undone.
func (p *replay) tasksLeft(past []planner.Past) []planner.Task {
	past = slices.DeleteFunc(slices.Clone(past), func(task planner.Past) bool { return task.Origin.Node != "" })
	for i := range past {
		past[i].Place = cmp.Or(past[i].Origin.Used, past[i].Origin.Step)
	}
	all := p.tasks(p.vars)
	left := planner.Remaining(all, past)
	if len(left) == 0 {
		return nil
	}
	// A step in a dialog needs the one before it, which opens that dialog.
	steps, first := p.AllSteps(), left[0].Place
	opener := slices.IndexFunc(all, func(task planner.Task) bool { return task.Place == first-1 && task.Type != planner.Group })
	if opener >= 0 && first <= len(steps) && steps[first-1].isInDialog() && !steps[first-2].isInDialog() {
		left = slices.Insert(left, 0, all[opener])
	}
	return left
}

var errNoModel = errors.New("this needs a model, and none is set")

func (p *replay) Extract(ctx context.Context, request planner.ExtractRequest) (planner.Extraction, planner.Usage, error) {
	if p.model == nil {
		return planner.Extraction{}, planner.Usage{}, errNoModel
	}
	return p.model.Extract(ctx, request)
}

func (p *replay) Judge(ctx context.Context, request planner.JudgeRequest) (planner.Verdict, planner.Usage, error) {
	if p.model == nil {
		return planner.Verdict{}, planner.Usage{}, errNoModel
	}
	return p.model.Judge(ctx, request)
}
