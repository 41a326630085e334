// Package program is the interpreter of plans and recipes. It decides which task comes next, and fills in its values.
//
// Suppose a plan is "read the tickets; for each one, when it is stale, press Close". [Machine.Next] first hands out the
// read. It then opens a [Frame] for the first ticket, decides the condition, and hands out the press with that ticket's
// values in it. When the ticket has no task left, the caller judges its work and calls [Machine.EndItem].
//
// The interpreter uses no browser and no model, so all of it is tested with plain data.
package program

import (
	"bytes"
	"cmp"
	"slices"
	"time"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/expression"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/nodes/internal/ledger"
	"github.com/graphrun/graphrun/planner"
)

// A Machine is a run as the interpreter sees it.
type Machine struct {
	*Memory
	Env
	Cache *Cache

	// Goal is the run's, and Step the number of its plan.
	Goal string
	Step int
	// Address is the last one that the browser could open again without doing anything twice.
	Address string
	// Interruption says whether a person has stepped in since that plan was made.
	Interruption Interruption
	// Limit, unless it is 0, is the most items that the loops work on.
	Limit int
	// Selection, unless it is nil, has the only items that they work on.
	Selection *Selection
	// KeepsPictures says that the caller takes a picture for each item that [Machine.EndItem] gives a number for one.
	KeepsPictures bool

	// These are the run's own lists. The machine replaces them as it goes, and its caller takes them back.
	// Tasks has what is left for the innermost frame.
	Tasks     []planner.Task
	Ledger    []ledger.Entry
	Extracted []ledger.Extracted
	Items     []ledger.Item
}

// An Env is what expressions can use besides the data that the run has read.
type Env struct {
	Vars    map[string]string
	Secrets executor.Secrets
	// Locale is the run's, such as "de-DE".
	Locale string
	// Today is a time on the run's day, in its time zone.
	Today time.Time
	// Now is the run's clock. The default is the system's.
	Now func() time.Time
	// Job is asked for the keys of loops with a once. Previous has the named data of its last run, as a JSON object.
	Job      Job
	Previous []byte
}

// A Cache keeps what is costly to make again from the state. Its zero value is empty, as it is after a restart.
type Cache struct {
	compiled map[string]*expression.Expression
	decoded  map[*byte]any // by the data's first byte, since data is never changed in place
	previous any
	lists    map[int]*list // of the running loops, by their depth
}

// An Interruption is what a person has done to a plan. After either kind, no further call of that plan is made.
type Interruption string

// The kinds of [Interruption].
const (
	// Steered means that a person has added to the goal.
	Steered Interruption = "steered"
	// TakenOver means that a person has worked in the browser.
	TakenOver Interruption = "taken_over"
)

// An Event is what the interpreter has come to.
type Event struct {
	Kind EventKind
	// Entry is the start of the entry of a task that is ready, or the whole entry of a loop that has ended.
	Entry ledger.Entry
	// Written is a task that is ready, as it was before its values were filled in. It is nil if none were.
	Written *planner.Task
	// Row describes the item in hand to the browser, if a task that is ready aims at that item's row.
	Row *executor.Item
}

// An EventKind says what the caller of [Machine.Next] is to do.
type EventKind int

const (
	// PlanEnded means that nothing is left to do.
	PlanEnded EventKind = iota
	// TaskReady means that the first of the Tasks is to be run. If its entry has an error, it is only to be reported.
	TaskReady
	// ItemWorked means that the item in hand has no task left. The caller judges it, and calls [Machine.EndItem].
	ItemWorked
	// LoopEnded means that a loop's entry has been added to the ledger.
	LoopEnded
)

// Next goes through conditions and loops until its caller has something to do.
func (m *Machine) Next() (Event, error) {
	for {
		switch {
		case len(m.Tasks) > 0:
			if event, isReady := m.takeUp(m.Tasks[0]); isReady {
				return event, nil
			}
		case !m.InLoop():
			return Event{Kind: PlanEnded}, nil
		case m.Loop().hasItem():
			return Event{Kind: ItemWorked}, nil
		default:
			list, err := m.list()
			if err != nil {
				return Event{}, err
			}
			hasBegun, err := m.beginItem(list)
			if err != nil {
				return Event{}, err
			}
			if !hasBegun {
				return Event{Kind: LoopEnded, Entry: m.endLoop(list)}, nil
			}
		}
	}
}

// takeUp readies the first task. A loop or a group is not ready: it gives way to the tasks within it.
func (m *Machine) takeUp(task planner.Task) (_ Event, isReady bool) {
	if task.Refusal != "" {
		task.Description = m.described(task)
		entry := m.entryFor(task)
		entry.Error, entry.Cause = task.Refusal, cause.Cause{Kind: cause.Refused}
		return Event{Kind: TaskReady, Entry: entry}, true
	}
	if task.Type == planner.Check && task.ForEach == "" && m.Frame().FollowsHeld { // it may look for the work that was held
		m.NoteUntried(task.Description)
		m.Tasks = m.Tasks[1:]
		return Event{}, false
	}
	err := m.checkListsOf(task)
	if err == nil && task.ForEach != "" {
		if err = m.beginLoop(); err == nil {
			return Event{}, false
		}
	}
	isMet := true
	if err == nil && task.When != "" {
		if isMet, err = m.Scope(task).Holds(task.When); err != nil {
			err = cmp.Or(cause.Of(err), cause.Cause{Kind: cause.BadCondition}).Wrap(err)
		}
	}
	if err == nil && isMet && task.With != nil {
		_, err = m.expand(task) // a used recipe is not begun with a variable that has no value
	}
	if err == nil && (!isMet || task.Type == planner.Group) {
		m.branch(task, isMet)
		return Event{}, false
	}

	if err == nil {
		if back, isNeeded := m.wayBack(task); isNeeded {
			m.Tasks = slices.Concat([]planner.Task{back}, m.Tasks)
			return Event{Kind: TaskReady, Entry: m.entryFor(back)}, true
		}
	}

	task.Description = m.described(task)
	event := Event{Kind: TaskReady, Entry: m.entryFor(task)}
	if err == nil {
		m.Began = cmp.Or(m.Began, time.Now())
		event.Row, event.Written = m.rowOf(task), new(task)
		task, err = m.expand(task)
	}
	if err != nil {
		event.Entry.Error, event.Entry.Cause = err.Error(), cause.Of(err)
		return event, true
	}
	m.Tasks, event.Entry.Expect = slices.Concat([]planner.Task{task}, m.Tasks[1:]), task.Expect
	return event, true
}

// branch replaces the first task by the branch that its condition has chosen, and notes the choice for a restart.
func (m *Machine) branch(task planner.Task, isMet bool) {
	if task.When != "" || task.Place > 0 {
		entry := m.entryFor(task)
		entry.ConditionMet = &isMet
		m.Ledger = append(m.Ledger, entry)
	}
	taken := task.Steps
	if !isMet {
		taken = task.Else
	}
	m.Tasks = slices.Concat(taken, m.Tasks[1:])
}

// entryFor begins a task's entry.
func (m *Machine) entryFor(task planner.Task) ledger.Entry {
	entry := ledger.Entry{
		Step: m.Step, Frame: m.Frame().Number, Type: task.Type, Description: task.Description, Origin: task.Origin, Place: task.Place,
		Expect: task.Expect, Whole: task.Whole, Risky: task.Risky, Usage: m.PlanUsage,
	}
	m.PlanUsage = planner.Usage{}
	if !IsReplayed(task) && !m.InLoop() && hasExpressions(task) {
		entry.Written = &task
	}
	return entry
}

func hasExpressions(task planner.Task) bool {
	return task.ForEach+task.As+task.When+task.Expect.Expr+string(task.Otherwise) != "" || bytes.Contains(shape.Encode(task), []byte("{{"))
}

// IsReplayed reports whether a task is a step of a recipe.
func IsReplayed(task planner.Task) bool { return task.Origin.Step > 0 }

// Keep adds what a task has read to the run's data. In a loop it becomes a field of the item, which a partial list must not.
// The table is the element that it was read from, if it was one.
func (m *Machine) Keep(read ledger.Extracted, table []executor.Identity) error {
	frame := m.Frame()
	if frame.Item == nil {
		var index int
		m.Extracted, index = ledger.Gather(m.Extracted, read, table)
		frame.Proof.Retrieval(index)
		return nil
	}
	record, isRecord := shape.Decode(frame.Item).(shape.Object)
	if !isRecord {
		record = shape.Object{{Key: "value", Value: shape.Decode(frame.Item)}}
	}
	field := shape.Member{Key: cmp.Or(read.Name, read.Label, read.Task), Value: shape.Decode(read.Data)}
	frame.Item = shape.Encode(record.With(field.Key, field.Value))
	m.noteFieldLanguage(read.Name, read.Language)
	if err := ledger.Lack(read); err != nil {
		return err
	}
	return m.checkRead(field)
}
