package planner

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/internal/expression"
)

// namedItem matches a for_each that names its item. As an expression that would be true or false, and never a list.
var namedItem = regexp.MustCompile(`(?s)^\s*([\pL_][\pL\pN_]*)\s+in\s+(\S.*)$`)

// WithItemNamed returns a loop such as "project in projects" with "project" as its ItemName, and "projects" as its ForEach.
// The names are those that are known, since a list may itself be called "goods in stock".
func (t Task) WithItemNamed(names []string) Task {
	if parts := namedItem.FindStringSubmatch(t.ForEach); parts != nil && t.ItemName == "" && !slices.Contains(names, t.ForEach) {
		t.ItemName, t.ForEach = parts[1], strings.TrimSpace(parts[2])
	}
	return t
}

// NamesRead returns the names that tasks give their data. It leaves out the loops among them, whose data goes to their own items.
func NamesRead(tasks []Task) (names []string) {
	for _, task := range tasks {
		if task.ForEach != "" {
			continue
		}
		if task.As != "" {
			names = append(names, task.As)
		}
		names = slices.Concat(names, NamesRead(task.Steps), NamesRead(task.Else))
	}
	return names
}

// nested finds the loops in loops among a model's tasks, which stand in one flat list. The names are those known before the plan.
//
// Suppose a task with the for_each "project in projects" reads a list as issues, and the next one has the for_each "project.issues".
// That list exists only within a project, so the second task is a loop in the first one's. Both then become groups.
func nested(tasks []Task, names []string) []Task {
	var result []Task
	for len(tasks) > 0 {
		loop, length := loopAt(tasks, names)
		if slices.ContainsFunc(loop.Steps, func(task Task) bool { return task.ForEach != "" }) {
			result = append(result, loop)
		} else {
			result = append(result, tasks[:length]...)
		}
		names, tasks = append(slices.Clip(names), NamesRead(tasks[:length])...), tasks[length:]
	}
	return result
}

// loopAt returns the loop that the tasks begin with, and how many of them belong to it. If the first is in no loop, that is 1.
func loopAt(tasks []Task, names []string) (loop Task, length int) {
	list := tasks[0].ForEach
	if list == "" {
		return Task{}, 1
	}
	loop = Task{Type: Group, Description: "for each of " + list, ForEach: list}
	for length < len(tasks) {
		switch task := tasks[length]; {
		case task.ForEach == list:
			loop.Once = cmp.Or(loop.Once, task.Once)
			task.ForEach, task.Once = "", ""
			loop.Steps, length = append(loop.Steps, task), length+1
		case isListOfItem(task.WithItemNamed(names).ForEach, loop.WithItemNamed(names), names):
			inner, taken := loopAt(tasks[length:], names)
			loop.Steps, length = append(loop.Steps, inner), length+taken
		default:
			return loop, length
		}
	}
	return loop, length
}

// isListOfItem reports whether a list comes from the item of a loop. A bare "item" means the loop whose body has read that list.
func isListOfItem(list string, loop Task, names []string) bool {
	if expression.Mentions(list, []string{loop.ItemName}) {
		return true
	}
	fields := NamesRead(loop.Steps)
	if !expression.Mentions(list, []string{expression.Item}) {
		return expression.Mentions(list, fields) && !expression.Mentions(list, names)
	}
	isOutermost := expression.Mentions(loop.ForEach, names)
	return isOutermost || expression.Mentions(strings.ReplaceAll(list, expression.Item+".", ""), fields)
}
