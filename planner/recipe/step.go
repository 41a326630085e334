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
	"github.com/graphrun/graphrun/internal/sight"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/planner"
)

func (s Step) reads() bool {
	return s.Retrieve != "" || s.As != "" && s.Use == "" || executor.TraitsOf(s.Tool).Reads
}

func (s Step) isInDialog() bool {
	if s.Target == nil {
		return false
	}
	inDialog, _ := sight.CutSection(s.Target.Section)
	return inDialog
}

// isHeldToItsWork reports whether the step fails in a replay unless it makes its change or gets its file.
func (s Step) isHeldToItsWork() bool { return s.getsFile() || s.Did != nil && len(s.Did.Sends) > 0 }

func (s Step) getsFile() bool { return s.SaveAs != "" || s.Did != nil && s.Did.File }

func (s Step) isGroup() bool { return s.Steps != nil || s.Else != nil }

// tasks returns the steps, and then the checks, as a plan.
func (r *Recipe) tasks(vars map[string]string) []planner.Task {
	tasks, last := r.unplacedTasks(vars), len(r.AllSteps())+len(r.Checks)
	settle(tasks, setting{}, &last)
	return tasks
}

// unplacedTasks is tasks before those of used recipes have been given their places and their variables.
func (r *Recipe) unplacedTasks(vars map[string]string) []planner.Task {
	last := 0
	tasks := r.withUsed(tasksOf(r.Steps, vars, &last), r.AllSteps(), r.prefixes())
	for i, text := range r.Checks {
		check := Step{Check: &executor.Condition{Text: text}}
		task := check.task(last+i+1, vars)
		task.Description = fmt.Sprintf("%s (check %d)", check.describe(), i+1)
		tasks = append(tasks, task)
	}
	return tasks
}

// OnceLoops returns the recipe's loops whose items its job remembers.
func (r *Recipe) OnceLoops() []planner.OnceLoop { return planner.OnceLoops(r.tasks(nil)) }

// tasksOf numbers steps in the order of the file, going on from the last number.
func tasksOf(steps []Step, vars map[string]string, last *int) []planner.Task {
	var tasks []planner.Task
	for _, step := range steps {
		*last++
		task := step.task(*last, vars)
		task.Steps = tasksOf(step.Steps, vars, last)
		task.Else = tasksOf(step.Else, vars, last)
		tasks = append(tasks, task)
	}
	return planner.Grouped(tasks)
}

// withoutEmptyVars lets the check "Added {{first}} {{middle}} {{last}}" hold for a person with no middle name.
// If no words would be left, the variable stays, and the step fails since it would fit anything.
func withoutEmptyVars(check executor.Condition, vars map[string]string) executor.Condition {
	blank := maps.Clone(vars)
	maps.DeleteFunc(blank, func(_, value string) bool { return strings.TrimSpace(value) != "" })
	for _, text := range []*string{&check.Text, &check.TextGone, &check.URL} {
		if shorter := template.Fill(*text, blank, template.Verbatim); hasWords(shorter) {
			*text = shorter
		}
	}
	return check
}

func (s Step) task(number int, vars map[string]string) planner.Task {
	var task planner.Task
	title := s.Retrieve
	switch {
	case s.isGroup() && s.When != "":
		task, title = planner.Task{Type: planner.Group}, "when "+s.When
	case s.isGroup():
		task, title = planner.Task{Type: planner.Group}, "for each of "+s.ForEach
	case s.Use != "":
		task, title = planner.Task{Type: planner.Group, With: map[string]string{}}, "use "+s.Use
		maps.Copy(task.With, s.With)
		s.As = "" // it only begins the names of what that recipe reads
	case s.Check != nil:
		task, title = planner.Task{Type: planner.Check, Expect: withoutEmptyVars(*s.Check, vars), Otherwise: s.Otherwise}, "check"
	case s.Retrieve != "":
		task = planner.Task{Type: planner.Retrieval, Links: slices.Clone(s.URLs), Whole: s.Whole}
		for _, link := range s.Links {
			task.Links = append(task.Links, string(shape.Encode(link)))
		}
	default:
		task, title = planner.Task{Type: planner.Action, Calls: []executor.Call{s.call()}, Risky: s.Risky}, s.title()
	}
	task.As, task.ForEach, task.When, task.Place = s.As, s.ForEach, s.When, number
	task.Did, task.Once = s.Did, s.Once
	task.Origin = planner.Origin{Step: number, Title: template.Fill(title, vars, template.Verbatim)}
	task.Description = fmt.Sprintf("%s (step %d)", s.describe(), number)
	if task.Type == planner.Group { // the description of any other task gets its values when that task runs
		task.Description = template.Fill(task.Description, vars, template.Verbatim)
	}
	return task
}

// title is what the value of a call goes by in the answer and the data.
func (s Step) title() string {
	if given := cmp.Or(s.As, s.Description); given != "" {
		return given
	}
	if text, ok := s.Args["target"].(string); ok {
		return s.Tool + " " + text
	}
	if s.Target == nil {
		return s.Tool
	}
	return s.Tool + " " + s.Target.String()
}

// call gives the step's target and its "to" to the tool's first and second arguments that take one.
func (s Step) call() executor.Call {
	call := executor.Call{Tool: s.Tool, Args: maps.Collect(maps.All(s.Args)), Optional: s.Optional, SaveAs: s.SaveAs}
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
