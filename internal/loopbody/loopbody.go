// Package loopbody lays out the body of a loop, for the interpreter that runs it and for the recorder that saves it.
package loopbody

import (
	"slices"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/planner"
)

// Of returns the tasks that run for each item of a loop. It gives each of a model's calls a task and a place of its own, so that a restart can go on between two of them.
func Of(loop planner.Task) []planner.Task {
	if loop.Origin.Step > 0 {
		return loop.Steps
	}
	var body []planner.Task
	const placesPerLoop = 1000
	place := loop.Place * placesPerLoop // so the places in an inner loop differ from those around it
	placed := func(task planner.Task) planner.Task {
		place++
		task.Place = place
		return task
	}
	for _, task := range loop.Steps {
		if task.ForEach != "" {
			body = append(body, placed(task))
			continue
		}
		group := placed(planner.Task{Type: planner.Group, Description: task.Description, When: task.When})
		afterCalls := task // the check or the retrieval that follows the calls
		afterCalls.When, afterCalls.Calls = "", nil
		for i, call := range task.Calls {
			step := planner.Task{Type: planner.Action, Description: task.Description, Calls: []executor.Call{call}, Risky: IsRiskyCall(task, i)}
			isTheRetrieval := i == len(task.Calls)-1 && executor.TraitsOf(call.Tool).Reads && len(task.Links) == 0 && task.Type != planner.Check
			if isTheRetrieval {
				step.As, afterCalls.Type = task.As, planner.Action
			}
			group.Steps = append(group.Steps, placed(step))
		}
		if afterCalls.Type != planner.Action {
			group.Steps = append(group.Steps, placed(afterCalls))
		}
		body = append(body, group)
	}
	return body
}

// AskUser is the name of the one tool that is the run's own and not the browser's.
const AskUser = "ask_user"

// IsRiskyCall reports whether a task is marked as risky for its call at an index, which is the last one that can set something off.
func IsRiskyCall(task planner.Task, index int) bool {
	for i, call := range slices.Backward(task.Calls) {
		if call.Tool != AskUser && executor.TraitsOf(call.Tool).Commits {
			return task.Risky && i == index
		}
	}
	return task.Risky && index == 0
}
