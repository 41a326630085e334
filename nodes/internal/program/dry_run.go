package program

import (
	"slices"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/planner"
)

// In a dry run, a frame goes as far as its first change. The browser holds that change, and the frame's other tasks are not tried.

// A DryRun is what the interpreter keeps of one for the current goal.
type DryRun struct {
	// Untried has the description of each task that some frame could not try.
	Untried []string `json:"untried,omitempty"`
	// Obstacle is the first request that was held before the run had come to its work.
	Obstacle *Obstacle `json:"obstacle,omitempty"`
	// HeldOnLoad is a request that a page sent as it loaded, and that was held, if the run has read from that page.
	HeldOnLoad string `json:"held_on_load,omitempty"`
	// FirstChange is the index among the changes of the run's own frame at which those of the current goal begin.
	FirstChange int `json:"first_change,omitempty"`
}

// An Obstacle is a request that was held, and the task that it kept a dry run from.
type Obstacle struct {
	Change executor.Change `json:"change"`
	Before string          `json:"before"`
}

// Held returns the changes of the innermost frame's own tasks that were held.
func (m *Memory) Held() (held []executor.Change) {
	changes := m.Frame().Changes
	if m.Frame() == &m.Run {
		changes = changes[m.DryRun.FirstChange:]
	}
	for _, c := range changes {
		if c.Change.Ending == executor.Held {
			held = append(held, c.Change)
		}
	}
	return held
}

// StopAt ends the innermost frame's work at a change that was held, and notes the tasks that are left as not tried.
// The change is an obstacle if a loop is among those, or if it only prepares the work, as a search or a sign-in does.
func (m *Machine) StopAt(held executor.Change, onlyPrepares bool) {
	rest := planner.Grouped(m.Tasks)
	var loops []string
	walk(rest, func(task planner.Task) {
		if task.ForEach != "" {
			loops = append(loops, "the loop over "+task.ForEach)
		}
		if task.Type != planner.Group {
			m.NoteUntried(task.Description)
		}
	})
	if m.DryRun.Obstacle == nil && (onlyPrepares || loops != nil) {
		m.DryRun.Obstacle = &Obstacle{Change: held, Before: append(loops, "the steps after it")[0]}
	}
	m.Frame().IsHeld, m.Tasks = true, nil
}

// NoteUntried adds a task's description to those that could not be tried.
func (m *Memory) NoteUntried(description string) {
	if !slices.Contains(m.DryRun.Untried, description) {
		m.DryRun.Untried = append(slices.Clip(m.DryRun.Untried), description)
	}
}

// walk visits each task, and then those within it.
func walk(tasks []planner.Task, visit func(planner.Task)) {
	for _, task := range tasks {
		visit(task)
		walk(task.Steps, visit)
		walk(task.Else, visit)
	}
}

// Silent returns the first step of the frame that should have sent something, and has tried to send nothing at all. A step whose first
// change was held never comes to its second. One that only fills a field may be saved by a later step, which was not tried.
func (f *Frame) Silent() *Unsent {
	for _, duty := range f.Duties {
		hasTried := slices.ContainsFunc(f.Changes, func(c Change) bool { return c.Change.Key.Entry == duty.Entry })
		if len(duty.Sends) > 0 && !duty.OnlyFills && !hasTried {
			return &Unsent{duty, duty.Sends[0]}
		}
	}
	return nil
}
