package recipe

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/planner"
)

func (s Step) reads() bool {
	return s.Retrieve != "" || s.As != "" || executor.TraitsOf(s.Tool).Reads
}

func (s Step) isInDialog() bool {
	return s.Target != nil && strings.HasPrefix(s.Target.Section, "dialog")
}

func (s Step) isGroup() bool { return s.Steps != nil || s.Else != nil }

// tasks returns the steps, and then the checks, as a plan. Those of version 1 have these variables filled in.
func (r *Recipe) tasks(vars map[string]string) []planner.Task {
	steps := slices.Clone(r.Steps)
	for _, text := range r.Checks {
		steps = append(steps, Step{Check: &executor.Condition{Text: text}})
	}
	number := 0
	tasks := tasksOf(steps, &number)
	for i, task := range tasks {
		if r.Version >= ProgramVersion {
			break
		}
		task = task.Expand(func(text string, encode func(string) string, _ bool) string { return template.Fill(text, vars, encode) })
		task.Description, task.Origin.Title = template.Fill(task.Description, vars, template.Verbatim), template.Fill(task.Origin.Title, vars, template.Verbatim)
		task.As, task.Verbatim = "", true
		tasks[i] = task
	}
	return tasks
}

// tasksOf numbers steps in the order of the file, going on from the last number.
func tasksOf(steps []Step, last *int) []planner.Task {
	var tasks []planner.Task
	for _, step := range steps {
		*last++
		task := step.task(*last)
		task.Steps = tasksOf(step.Steps, last)
		task.Else = tasksOf(step.Else, last)
		tasks = append(tasks, task)
	}
	return planner.Grouped(tasks)
}

func (s Step) task(number int) planner.Task {
	var task planner.Task
	title := s.Retrieve
	switch {
	case s.isGroup() && s.When != "":
		task, title = planner.Task{Type: planner.Group}, "when "+s.When
	case s.isGroup():
		task, title = planner.Task{Type: planner.Group}, "for each of "+s.ForEach
	case s.Check != nil:
		task, title = planner.Task{Type: planner.Check, Expect: *s.Check, Otherwise: s.Otherwise}, "check"
	case s.Retrieve != "":
		task = planner.Task{Type: planner.Retrieval, Links: slices.Clone(s.URLs), Whole: s.Whole}
		for _, link := range s.Links {
			task.Links = append(task.Links, string(shape.Encode(link)))
		}
	default:
		task, title = planner.Task{Type: planner.Action, Calls: []executor.Call{s.call()}, Risky: s.Risky}, s.title()
	}
	task.As, task.ForEach, task.When, task.Place = s.As, s.ForEach, s.When, number
	task.Origin = planner.Origin{Step: number, Title: title}
	task.Description = fmt.Sprintf("recipe step %d (%s)", number, title)
	return task
}

func (s Step) title() string {
	if text, ok := s.Args["target"].(string); ok && s.As == "" {
		return s.Tool + " " + text
	}
	if s.As != "" || s.Target == nil {
		return cmp.Or(s.As, s.Tool)
	}
	return s.Tool + " " + s.Target.String()
}

// call gives the step's target and its "to" to the tool's first and second arguments that take one.
func (s Step) call() executor.Call {
	call := executor.Call{Tool: s.Tool, Args: maps.Collect(maps.All(s.Args)), Optional: s.Optional}
	names := targetNames(s.Tool)
	for i, id := range []*executor.Identity{s.Target, s.To} {
		if id != nil {
			var object map[string]any
			_ = json.Unmarshal(shape.Encode(id), &object) // a struct is an object
			call.Args[names[i]] = object
		}
	}
	return call
}

func targetNames(tool string) []string {
	names := []string{"target", "endTarget"}
	copy(names, executor.TraitsOf(tool).Targets)
	return names
}
