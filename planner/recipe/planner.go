package recipe

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/planner"
)

// Planner returns a planner that replays the recipe with these variables. The
// model, which may be nil, serves the retrievals, and takes over at a step that no longer fits.
func (r *Recipe) Planner(vars map[string]string, model planner.Planner) planner.Planner {
	return &replay{Recipe: r, vars: vars, model: model}
}

type replay struct {
	*Recipe
	vars  map[string]string
	model planner.Planner
}

// Plan gives all the steps at once, and the finish once they have run.
func (p *replay) Plan(ctx context.Context, request planner.PlanRequest) (planner.Plan, planner.Usage, error) {
	tookOver := slices.ContainsFunc(request.Past, func(past planner.Past) bool { return past.Origin.Step == 0 })
	if !tookOver && (len(request.Past) == 0 || request.Restarted) {
		if tasks := p.tasksLeft(request.Past); len(tasks) > 0 {
			return planner.Plan{Thought: "Replaying the recipe.", Tasks: tasks}, planner.Usage{}, nil
		}
	}
	switch {
	case !tookOver && request.Failure == "":
		return planner.Plan{Thought: "Every step has fitted.", Finish: p.finish(request.Retrieved)}, planner.Usage{}, nil
	case p.model == nil || !tookOver && request.Refused:
		return planner.Plan{Finish: &planner.Finish{Status: planner.Failed, Answer: whyStopped(request)}}, planner.Usage{}, nil
	}
	request.Notices = append(request.Notices, "A recipe was followed until it no longer fitted. Go on from this page; do not repeat what is done.")
	return p.model.Plan(ctx, request)
}

func whyStopped(request planner.PlanRequest) string {
	if n := len(request.Past); n > 0 && request.Past[n-1].Error != "" {
		return fmt.Sprintf("%s failed: %s", request.Past[n-1].Description, request.Past[n-1].Error)
	}
	return "the recipe's steps have run, but " + request.Failure
}

// tasksLeft returns the steps, and then the checks, that have not been done or that a restart has undone.
func (p *replay) tasksLeft(past []planner.Past) []planner.Task {
	steps := slices.Clone(p.Steps)
	for _, text := range p.Checks {
		steps = append(steps, Step{Check: &executor.Condition{Text: text}})
	}
	done := map[int]bool{}
	for _, task := range past {
		done[task.Origin.Step] = task.Error == "" && !task.Undone
	}
	var tasks []planner.Task
	for i, step := range steps {
		number := i + 1
		opensNext := len(tasks) == 0 && number < len(steps) && !done[number+1] && steps[number].isInDialog() && !step.isInDialog()
		if !done[number] || opensNext {
			tasks = append(tasks, step.filled(p.vars).task(number))
		}
	}
	return tasks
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
