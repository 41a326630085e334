package recipe

import (
	"fmt"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/planner"
)

// CheckVars returns an error if a variable is empty although it says which element or which page is meant.
// The Suspend button in the row "" could be anybody's. A step under a condition may be skipped, so it is checked when it runs.
// A recipe that lacks one that it uses is an error too.
func (r *Recipe) CheckVars(vars map[string]string) error {
	for _, s := range r.AllSteps() {
		if s.Use != "" && r.Files[s.Use] == nil {
			return fmt.Errorf("it uses %s, which is not among its Files: read it with recipe.Load", s.Use)
		}
	}
	for _, s := range r.SignIn {
		if s.Path != "" && r.Files[s.Path] == nil {
			return fmt.Errorf("it signs in by %s, which is not among its Files: read it with recipe.Load", s.Path)
		}
	}
	emptyIn := func(text string) string {
		for _, p := range template.All(text) {
			if value, isGiven := vars[p.Body]; isGiven && strings.TrimSpace(value) == "" && r.Vars[p.Body] != "" {
				return p.String()
			}
		}
		return ""
	}
	if empty := emptyIn(beforeQuery(r.URL)); empty != "" {
		return fmt.Errorf("%s is empty, and the start address needs it: give it a value", empty)
	}
	for _, task := range unconditional(tasksOf(r.Steps, nil, new(int))) {
		if empty := emptyIn(aimOf(task)); empty != "" {
			return fmt.Errorf("%s is empty, and step %d needs it to find its target: give it a value", empty, task.Origin.Step)
		}
	}
	return nil
}

// unconditional returns the tasks that stand under no condition, also those in a loop.
func unconditional(tasks []planner.Task) (all []planner.Task) {
	for _, task := range tasks {
		if task.When == "" {
			all = slices.Concat(all, []planner.Task{task}, unconditional(task.Steps))
		}
	}
	return all
}

// aimOf joins the texts by which a task finds its elements and its pages.
func aimOf(task planner.Task) string {
	texts := slices.Clone(task.Links)
	for _, call := range task.Calls {
		for _, name := range executor.TraitsOf(call.Tool).Addresses {
			texts = append(texts, beforeQuery(fmt.Sprint(call.Args[name])))
		}
	}
	planner.Task{Calls: task.Calls}.Expand(func(text string, _ func(string) string, sought bool) string {
		if sought {
			texts = append(texts, text)
		}
		return text
	})
	return strings.Join(texts, "\n")
}

// beforeQuery leaves out an address's query, in which an empty value is a value like any other.
func beforeQuery(address string) string {
	path, _, _ := strings.Cut(address, "?")
	return path
}
