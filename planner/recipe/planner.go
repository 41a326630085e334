package recipe

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/steptitle"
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
	next, ours := 0, true
	for _, past := range request.Past {
		if number := steptitle.Number(past.Description); number == 0 {
			ours = false
		} else if past.Lasting && !p.needsDialog(number) {
			next = number
		}
	}
	switch refused := strings.HasPrefix(request.Failure, "refused") || strings.HasPrefix(request.Failure, "a person refused"); {
	case ours && (len(request.Past) == 0 || request.Restarted):
		return planner.Plan{Thought: "Replaying the recipe.", Tasks: p.tasks(next)}, planner.Usage{}, nil
	case ours && request.Failure == "":
		return planner.Plan{Thought: "Every step has fitted.", Finish: p.finish(request.Retrieved)}, planner.Usage{}, nil
	case p.model == nil || ours && refused:
		last := request.Past[len(request.Past)-1]
		answer := fmt.Sprintf("%s failed: %s", last.Description, last.Error)
		if last.Error == "" {
			answer = "the recipe's steps have run, but " + request.Failure
		}
		return planner.Plan{Finish: &planner.Finish{Status: planner.Failed, Answer: answer}}, planner.Usage{}, nil
	}
	request.Notices = append(request.Notices, "A recipe was followed until it no longer fitted. Go on from this page; do not repeat what is done.")
	return p.model.Plan(ctx, request)
}

// needsDialog reports whether the step at an index is in a dialog, which only the step before it can open again.
func (p *replay) needsDialog(index int) bool {
	return index < len(p.Steps) && p.Steps[index].Target != nil && strings.HasPrefix(p.Steps[index].Target.Section, "dialog")
}

// tasks returns the steps from an index on, and then the checks.
func (p *replay) tasks(from int) []planner.Task {
	steps := slices.Clone(p.Steps)
	for _, text := range p.Checks {
		steps = append(steps, Step{Check: &executor.Condition{Text: text}})
	}
	var tasks []planner.Task
	for i, step := range steps[min(from, len(steps)-1):] {
		tasks = append(tasks, p.filled(step).task(min(from, len(steps)-1)+i+1))
	}
	return tasks
}

// filled returns the step with the variables' values, escaped where they are part of an address.
func (p *replay) filled(step Step) Step {
	var filled Step
	_ = json.Unmarshal(shape.Encode(shape.Rewrite(shape.Decode(shape.Encode(step)), p.fill)), &filled) // it has its own shape
	if address, ok := step.Args["url"].(string); ok {
		filled.Args["url"] = p.fillURL(address)
	}
	for i, address := range step.URLs {
		filled.URLs[i] = p.fillURL(address)
	}
	return filled
}

func (p *replay) fill(text string) string {
	return p.fillWith(text, func(value string) string { return value })
}

func (p *replay) fillURL(address string) string {
	if variable.FindString(address) == address {
		return p.fill(address)
	}
	return p.fillWith(address, func(value string) string { return strings.ReplaceAll(url.QueryEscape(value), "+", "%20") })
}

func (p *replay) fillWith(text string, encode func(string) string) string {
	return variable.ReplaceAllStringFunc(text, func(found string) string {
		if value, ok := p.vars[strings.Trim(found, "{}")]; ok {
			return encode(value)
		}
		return found // a secret
	})
}

func (s Step) reads() bool {
	return s.Retrieve != "" || s.As != "" || strings.HasPrefix(s.Tool, "read_")
}

func (s Step) task(number int) planner.Task {
	title := func(text string) string { return steptitle.Numbered(number, text) }
	switch {
	case s.Check != nil:
		return planner.Task{Type: planner.Check, Description: title("check"), Expect: *s.Check}
	case s.Retrieve != "":
		task := planner.Task{Type: planner.Retrieval, Description: title(s.Retrieve), Links: slices.Clone(s.URLs), Whole: s.Whole}
		for _, link := range s.Links {
			task.Links = append(task.Links, string(shape.Encode(link)))
		}
		return task
	}
	call, about := executor.Call{Tool: s.Tool, Args: maps.Collect(maps.All(s.Args)), Optional: s.Optional}, s.Tool
	plain := func(id *executor.Identity) (object map[string]any) {
		_ = json.Unmarshal(shape.Encode(id), &object) // a struct is an object
		return object
	}
	if s.Target != nil {
		name := "target"
		if s.Tool == "browser_drag" {
			name = "startTarget"
		}
		call.Args[name], about = plain(s.Target), about+" "+s.Target.String()
	}
	if s.To != nil {
		call.Args["endTarget"] = plain(s.To)
	}
	if s.As != "" {
		about = s.As
	}
	return planner.Task{Type: planner.Action, Description: title(about), Calls: []executor.Call{call}, Risky: s.Risky}
}

var errNoModel = errors.New("this needs a model, and none is set")

func (p *replay) Extract(ctx context.Context, request planner.ExtractRequest) (planner.Extraction, planner.Usage, error) {
	if p.model == nil {
		return planner.Extraction{}, planner.Usage{}, errNoModel
	}
	request.Task = steptitle.Bare(request.Task)
	return p.model.Extract(ctx, request)
}

func (p *replay) Judge(ctx context.Context, request planner.JudgeRequest) (planner.Verdict, planner.Usage, error) {
	if p.model == nil {
		return planner.Verdict{}, planner.Usage{}, errNoModel
	}
	return p.model.Judge(ctx, request)
}
