package recipe

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/internal/expression"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/planner"
)

// This file lays the steps of a used recipe into the tasks of its caller. The recipes themselves stay as they were written.
//
// Suppose step 3 uses add-ticket.yaml, which has the variable title and reads a value as id. The task of step 3 becomes a group
// with the tasks of that recipe. In them the two names are add_ticket_title and add_ticket_id, so neither is a name of the caller's.

// StepsWithUsed is [Recipe.AllSteps] with the steps of each used recipe after the step that uses it.
func (r *Recipe) StepsWithUsed() (all []Step) {
	for _, s := range r.AllSteps() {
		all = append(all, s)
		if used := r.Files[s.Use]; used != nil {
			all = append(all, used.StepsWithUsed()...)
		}
	}
	return all
}

// withUsed fills in the tasks of the steps that use a recipe. The tasks are those of r's own steps.
func (r *Recipe) withUsed(tasks []planner.Task, steps []Step, prefixes map[int]string) []planner.Task {
	for i, task := range tasks {
		if task.With == nil {
			tasks[i].Steps, tasks[i].Else = r.withUsed(task.Steps, steps, prefixes), r.withUsed(task.Else, steps, prefixes)
			continue
		}
		number := task.Origin.Step
		step := steps[number-1]
		used := r.Files[step.Use]
		if used == nil { // the parser or CheckVars says so
			continue
		}
		call := used.called(step, prefixes[number])
		call.Steps = eachTask(call.Steps, func(inner *planner.Task) {
			inner.Description = fmt.Sprintf("%s of %s, from step %d)", strings.TrimSuffix(inner.Description, ")"), step.Use, number)
			inner.Origin.Step, inner.Place = number, 0
			if inner.Once != "" {
				inner.Used = usedBy(step, prefixes[number], call.With, inner.Used)
			}
		})
		tasks[i].With, tasks[i].Steps, tasks[i].Opens = call.With, call.Steps, call.Opens
		if task.ForEach != "" { // the variables get their values for each item
			call.Description, call.Origin = task.Description, task.Origin
			tasks[i].With, tasks[i].Steps, tasks[i].Opens = nil, []planner.Task{call}, false
		}
	}
	return tasks
}

// usedBy returns where a loop stands, as seen from a step that uses its recipe. The values have the prefix before their names.
// Within is nil unless that recipe has the loop from yet another.
func usedBy(step Step, prefix string, values map[string]string, within *planner.Used) *planner.Used {
	used := &planner.Used{File: NameOf(step.Use), Prefix: prefix, Values: map[string]string{}}
	for name, value := range values {
		used.Values[strings.TrimPrefix(name, prefix)] = fmt.Sprintf("%.8x", sha256.Sum256([]byte(value)))
	}
	if within != nil {
		used.File, used.Prefix = used.File+"/"+within.File, prefix+within.Prefix
		for name, digest := range within.Values {
			used.Values["/"+name] = digest
		}
	}
	return used
}

// called returns the group that runs the recipe for a step of another. The recipe's names get the prefix.
func (r *Recipe) called(step Step, prefix string) planner.Task {
	values, empty := map[string]string{}, map[string]string{}
	for name, value := range r.Vars {
		values[name] = template.Replace(value, template.Placeholder.Escaped)
	}
	maps.Copy(values, step.With)

	call := planner.Task{Type: planner.Group, With: map[string]string{}, Opens: r.URL != ""}
	for name, value := range values {
		call.With[prefix+name] = value
		if strings.TrimSpace(value) == "" {
			empty[name] = ""
		}
	}
	tasks := r.unplacedTasks(empty)
	if call.Opens {
		open := Step{Tool: "browser_navigate", Args: map[string]any{"url": r.URL}}
		task := open.task(0, nil)
		task.Description = open.describe() + " (the url)"
		tasks = slices.Insert(tasks, 0, task)
	}
	call.Steps = renamed(tasks, slices.AppendSeq(planner.NamesRead(tasks), maps.Keys(values)), prefix)
	return call
}

// eachTask returns a copy of some tasks, and of those within them, with each one changed.
func eachTask(tasks []planner.Task, change func(*planner.Task)) []planner.Task {
	tasks = slices.Clone(tasks)
	for i := range tasks {
		change(&tasks[i])
		tasks[i].Steps, tasks[i].Else = eachTask(tasks[i].Steps, change), eachTask(tasks[i].Else, change)
	}
	return tasks
}

// renamed returns the tasks with a prefix before each of these names. What a loop's body reads is a field of its item, and keeps its name.
func renamed(tasks []planner.Task, names []string, prefix string) []planner.Task {
	tasks = slices.Clone(tasks)
	for i, task := range tasks {
		visible := names
		if task.ForEach != "" {
			task = task.WithItemNamed(names)
			task.ForEach = expression.Prefixed(task.ForEach, names, prefix)
			own := append(planner.NamesRead(task.Steps), task.ItemName, expression.Item)
			visible = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(own, name) })
		}
		inText := func(text string) string {
			return template.Replace(text, func(p template.Placeholder) string {
				if p.Escapes == 0 && (p.Kind == template.Name || p.Kind == template.Other) {
					p.Body = expression.Prefixed(p.Body, visible, prefix)
				}
				return p.String()
			})
		}
		task = task.Expand(func(text string, _ func(string) string, _ bool) string { return inText(text) })
		for _, source := range []*string{&task.When, &task.Once, &task.Expect.Expr} {
			*source = expression.Prefixed(*source, visible, prefix)
		}
		if slices.Contains(visible, task.As) {
			task.As = prefix + task.As
		}
		if task.Type != planner.Group {
			task.Description = inText(task.Description)
		}
		task.Steps, task.Else = renamed(task.Steps, visible, prefix), renamed(task.Else, visible, prefix)
		tasks[i] = task
	}
	return tasks
}

var notInAName = regexp.MustCompile(`[^\pL\pN]+`)

// prefixes returns, by its number, what each step that uses a recipe puts before that recipe's names. That is the step's "as",
// or else the name of the file, which is numbered if another name begins the same way.
func (r *Recipe) prefixes() map[int]string {
	taken := r.givenNames()
	for _, s := range r.AllSteps() {
		taken = append(taken, s.As+"_", s.itemName())
	}
	prefixes := map[int]string{}
	for i, s := range r.AllSteps() {
		if s.Use == "" {
			continue
		}
		if s.As != "" {
			prefixes[i+1] = s.As + "_"
			continue
		}
		stem := notInAName.ReplaceAllString(strings.TrimSuffix(filepath.Base(s.Use), filepath.Ext(s.Use)), "_")
		if !expression.IsName(stem) {
			stem = "used"
		}
		prefix := stem + "_"
		overlaps := func(name string) bool {
			return strings.HasPrefix(name, prefix) || strings.HasSuffix(name, "_") && strings.HasPrefix(prefix, name)
		}
		for n := 2; slices.ContainsFunc(taken, overlaps); n++ {
			prefix = fmt.Sprint(strings.ReplaceAll(stem, "_", ""), n, "_")
		}
		prefixes[i+1], taken = prefix, append(taken, prefix)
	}
	return prefixes
}

// itemName returns what a loop may call its item, or "".
func (s Step) itemName() string {
	return planner.Task{ForEach: s.ForEach}.WithItemNamed(nil).ItemName
}

// A setting is what a task has from the groups around it.
type setting struct {
	given *planner.Given
	loops int
	page  int
}

// settle gives each task of a used recipe its variables, its page, and a place after the last one.
func settle(tasks []planner.Task, around setting, last *int) {
	for i := range tasks {
		task := &tasks[i]
		if task.Place == 0 {
			*last++
			task.Place, task.Origin.Used = *last, *last
		}
		task.Given, task.Origin.Page = around.given, around.page

		within := around
		if task.ForEach != "" {
			within.loops++
		}
		if task.With != nil {
			within.given = &planner.Given{Values: task.With, Loops: around.loops, Outer: around.given}
		}
		if task.Opens {
			within.page = task.Place
		}
		settle(task.Steps, within, last)
		settle(task.Else, within, last)
	}
}
