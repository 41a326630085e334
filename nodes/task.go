package nodes

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/planner"
)

// A stage says how far the first of the state's tasks has come.
type stage string

const (
	planned  stage = ""         // Action has yet to take it up
	ready    stage = "ready"    // its values are filled in, and ToolExecution has yet to run it
	executed stage = "executed" // Report has yet to file it
)

// Task returns a copy of the task in hand, which is the one that runs next. In place of a ref such as "e6", its calls and
// links name their elements in words, such as `button "Delete" in "Ann"`. It reports false if no task waits to be run.
//
// A node just before [ToolExecution] sees each task, with its values filled in. An earlier node sees it as it was planned.
func (s State) Task() (planner.Task, bool) {
	if len(s.Tasks) == 0 || s.Memo.Stage == executed || s.Current.Error != "" || s.whyNotRun() != nil {
		return planner.Task{}, false
	}
	return s.firstTaskInWords(), true
}

func (s *State) firstTaskInWords() planner.Task {
	task := cloneTasks(s.Tasks[:1])
	replaceTargets(task, func(target string) string { return cmp.Or(s.Memo.Elements[target], target) })
	return task[0]
}

// elementsOf returns the words for each ref in a plan. A ref means something only in the browser that has just shown it.
func (r *run) elementsOf(tasks []planner.Task) (elements map[string]string) {
	replaceTargets(cloneTasks(tasks), func(target string) string {
		if identity, isRef := r.Browser.Identify(target); isRef {
			if elements == nil {
				elements = map[string]string{}
			}
			elements[target] = identity.String()
		}
		return target
	})
	return elements
}

// replaceTargets changes in place the links of the tasks, and those targets of their calls that are texts.
func replaceTargets(tasks []planner.Task, replace func(string) string) {
	for _, task := range tasks {
		for i, link := range task.Links {
			task.Links[i] = replace(link)
		}
		for _, call := range task.Calls {
			for _, name := range executor.TraitsOf(call.Tool).Targets {
				if target, isText := call.Args[name].(string); isText {
					call.Args[name] = replace(target)
				}
			}
		}
		replaceTargets(task.Steps, replace)
		replaceTargets(task.Else, replace)
	}
}

// cloneTasks returns tasks that can be changed in place. The originals may share their calls with a recipe or a loop's body.
func cloneTasks(tasks []planner.Task) []planner.Task {
	tasks = slices.Clone(tasks)
	for i := range tasks {
		task := &tasks[i]
		task.Calls, task.Links = slices.Clone(task.Calls), slices.Clone(task.Links)
		task.Steps, task.Else = cloneTasks(task.Steps), cloneTasks(task.Else)
		for j := range task.Calls {
			task.Calls[j].Args = maps.Clone(task.Calls[j].Args)
		}
	}
	return tasks
}

var errPassedOver = cause.Refused.Wrap(errors.New("it was not run, since a custom edge or middleware led past it"))

// whyNotRun returns what keeps the first task from being run, or nil.
func (s *State) whyNotRun() error {
	switch {
	case s.Tasks[0].Refusal != "":
		return cause.Refused.Wrap(errors.New(s.Tasks[0].Refusal))
	case s.Status != "":
		return errors.New("the run was ended before this")
	}
	return nil
}

// failUnrun gives the first task's entry the reason for which it was not run, unless it has one.
func (s *State) failUnrun(why error) {
	if s.Current.Step == 0 { // Action has not taken it up
		task := s.Tasks[0]
		s.Current = Entry{Step: s.Step, Frame: s.frame().Number, Type: task.Type, Description: task.Description, Origin: task.Origin, Place: task.Place}
	}
	if s.Current.Error == "" {
		s.Current.Error, s.Current.Cause = why.Error(), cause.Of(why)
	}
}
