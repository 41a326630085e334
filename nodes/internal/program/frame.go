package program

import (
	"encoding/json"
	"iter"
	"slices"
	"time"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/jobkey"
	"github.com/graphrun/graphrun/nodes/internal/approval"
	"github.com/graphrun/graphrun/nodes/internal/ledger"
	"github.com/graphrun/graphrun/nodes/internal/proof"
	"github.com/graphrun/graphrun/planner"
)

// Memory is what the interpreter keeps in a run's stored state.
type Memory struct {
	// Run is the frame of the tasks that stand outside any loop.
	Run Frame `json:"run,omitzero"`
	// Loops are those that are running, from the outermost to the innermost.
	Loops []Loop `json:"loops,omitempty"`
	// FramesOpened counts the items that have been given a frame.
	FramesOpened int `json:"frames_opened,omitempty"`
	// Settled is the number of entries at the start of the ledger that will never change again, not even by a restart.
	Settled int `json:"settled,omitempty"`
	// FirstItem is the index in the run's items at which those of the current goal begin.
	FirstItem int `json:"first_item,omitempty"`
	// PlanUsage is what the last plan cost. It moves to the entry of that plan's first task.
	PlanUsage planner.Usage `json:"plan_usage,omitzero"`
	// Began is when the first task was taken up. No list was read earlier than that.
	Began time.Time `json:"began,omitzero"`
	// PagesLeft has the address at which each recipe stood when it last used one with a url, by the Page of its tasks' origin.
	PagesLeft map[int]string `json:"pages_left,omitempty"`
	// Counted is the number of items that have counted towards the run's limit.
	Counted int `json:"counted,omitempty"`
	// LimitLeftTasks says that tasks after a loop were not run, since the limit had left some of its items.
	LimitLeftTasks bool `json:"limit_left_tasks,omitempty"`
	// Pictures counts the failed items that have one.
	Pictures int `json:"pictures,omitempty"`
	// DryRun is what a dry run could not try.
	DryRun DryRun `json:"dry_run,omitzero"`
	// FieldLanguages has, for each field that a loop has added to its items, the languages of the pages that it was read from.
	FieldLanguages map[string]string `json:"field_languages,omitempty"`
	// UsesJob says that the run has come to a once or a previous. Lists are its job's, from the first once on.
	UsesJob bool         `json:"uses_job,omitempty"`
	Lists   jobkey.Lists `json:"lists,omitempty"`
	// KeyedLoops are the loops with a once that the run has come to.
	KeyedLoops []jobkey.Loop `json:"keyed_loops,omitempty"`
	// MovedKeys stands in for the moves that a dry run does not store. It has the key under which to look each one up, or "" if it is free.
	MovedKeys map[string]string `json:"moved_keys,omitempty"`
	// Keyless has the IDs of the changes that were held since a model made them outside the loop that has their keys.
	Keyless []string `json:"keyless,omitempty"`
}

// A Frame is the scope of the run itself, or of one item of a loop.
//
// Suppose a loop closes Ann's ticket and then Bob's. Each has a frame of its own, so Bob's Close is no repeat
// of Ann's, and the toast that Ann's left behind is no proof for Bob's.
type Frame struct {
	// Number is the one that the frame's entries in the ledger have. That of the run's own frame is 0.
	Number int `json:"number,omitempty"`
	// FirstEntry is the index in the ledger at which the frame's entries begin.
	FirstEntry int `json:"first_entry,omitempty"`
	// Address is that of the page on which the frame's first task began.
	Address string `json:"address,omitempty"`
	// Approvals has a person's answers, and the calls that must not be repeated unasked.
	Approvals approval.Memory `json:"approvals,omitzero"`
	// Proof has what the frame's work is judged by: its failed changes, the page's objections, and its last action.
	Proof proof.Record `json:"proof,omitzero"`
	// Changes are those that the frame's own tasks have asked for.
	Changes []Change `json:"changes,omitempty"`
	// LastActor is the last call that acted on the page. A change that leaves later, from a timer, is that call's.
	LastActor Actor `json:"last_actor,omitzero"`
	// Duties are what the frame's steps must send, since they did when they were recorded.
	Duties []Duty `json:"duties,omitempty"`
	// IsHeld says that a dry run has stopped the frame's work, and FollowsHeld that it has stopped an item of one of the frame's loops.
	IsHeld      bool `json:"is_held,omitempty"`
	FollowsHeld bool `json:"follows_held,omitempty"`

	// Loops are those that the frame's own tasks have begun.
	Loops []BegunLoop `json:"begun_loops,omitempty"`

	// Item is the loop's item, with the fields that the body has read so far. It is nil in the run's own frame.
	Item json.RawMessage `json:"item,omitempty"`
	// Once has the item's key, if its loop has a once.
	Once Once `json:"once,omitzero"`
	// Choice is the item's number in the run's selection, from 1. Difference says how a value that it has read differs from the dry run's.
	Choice     int    `json:"choice,omitempty"`
	Difference string `json:"difference,omitempty"`
	// Items are the items of the loops within this item, as each ended.
	Items []ledger.Item `json:"items,omitempty"`
	// Failure says why the item has failed. It is nil as long as it has not.
	Failure *Failure `json:"failure,omitempty"`
}

// An Actor is a call, by the number of its entry in the ledger, from 1, and its index in that entry.
type Actor struct {
	Entry int `json:"entry"`
	Call  int `json:"call,omitempty"`
}

// A Failure is what ended an item's work.
type Failure struct {
	Error string      `json:"error"`
	Cause cause.Cause `json:"cause,omitzero"`
	// Origin is the step of the recipe that failed, and Otherwise the status that this step asks for.
	Origin    planner.Origin `json:"origin,omitzero"`
	Otherwise planner.Status `json:"otherwise,omitempty"`
}

// A Change is a change with its place among the items of the frame that made it.
type Change struct {
	Change executor.Change `json:"change"`
	// ItemsBefore is the number of that frame's items which had ended when the change was made.
	ItemsBefore int `json:"items,omitempty"`
}

// Clone returns a memory that can be changed while others hold this one. The lists within a frame are never changed in place.
func (m Memory) Clone() Memory {
	m.Loops = slices.Clone(m.Loops)
	return m
}

// Frames yields the frames that are open, from the run's own to the innermost.
func (m *Memory) Frames() iter.Seq[*Frame] {
	return func(yield func(*Frame) bool) {
		goesOn := yield(&m.Run)
		for i := 0; goesOn && i < len(m.Loops) && m.Loops[i].hasItem(); i++ {
			goesOn = yield(&m.Loops[i].Frame)
		}
	}
}

// Frame returns the innermost frame, to which the task in hand belongs.
func (m *Memory) Frame() (innermost *Frame) {
	for frame := range m.Frames() {
		innermost = frame
	}
	return innermost
}

// InLoop reports whether a loop is running.
func (m *Memory) InLoop() bool { return len(m.Loops) > 0 }

// Loop returns the innermost loop that is running, or nil.
func (m *Memory) Loop() *Loop {
	if !m.InLoop() {
		return nil
	}
	return &m.Loops[len(m.Loops)-1]
}

// Fail ends the work of the item in hand with the failure of one of its entries.
func (f *Frame) Fail(entry ledger.Entry) {
	f.Failure = &Failure{Error: entry.Error, Cause: entry.Cause, Origin: entry.Origin, Otherwise: entry.Otherwise}
}

// FileChanges adds changes to the innermost frame. One whose answer has come late takes the place of its first report.
// The items are the run's.
func (m *Memory) FileChanges(changes []executor.Change, items []ledger.Item) {
	frame := m.Frame()
	if frame != &m.Run {
		items = frame.Items
	}
	for _, change := range changes {
		if !m.replaceChange(change) {
			change.Key.Entry, change.Key.Call = frame.LastActor.Entry, frame.LastActor.Call
			frame.Changes = append(slices.Clip(frame.Changes), Change{Change: change, ItemsBefore: len(items)})
		}
	}
}

func (m *Memory) replaceChange(change executor.Change) (wasKnown bool) {
	for frame := range m.Frames() {
		if i := slices.IndexFunc(frame.Changes, func(c Change) bool { return c.Change.Key.ID == change.Key.ID }); i >= 0 {
			frame.Changes = slices.Clone(frame.Changes)
			first := frame.Changes[i].Change.Key
			change.Key.Entry, change.Key.Call = first.Entry, first.Call
			frame.Changes[i].Change = change
			return true
		}
	}
	return false
}

// AllChanges returns the changes of a run with these items, in the order in which they were made.
func (m *Memory) AllChanges(items []ledger.Item) []executor.Change {
	changes := []executor.Change{}
	for frame := range m.Frames() {
		if frame != &m.Run {
			items = frame.Items
		}
		changes = append(changes, inOrder(frame.Changes, items)...)
	}
	return changes
}

// inOrder merges a frame's own changes with those of its items.
func inOrder(own []Change, items []ledger.Item) (changes []executor.Change) {
	taken := 0
	takeItemsUpTo := func(end int) {
		for ; taken < min(end, len(items)); taken++ {
			changes = append(changes, items[taken].Changes...)
		}
	}
	for _, c := range own {
		takeItemsUpTo(c.ItemsBefore)
		changes = append(changes, c.Change)
	}
	takeItemsUpTo(len(items))
	return changes
}

// Restart makes the risky calls that are done uncertain. A new browser may not show that they were done, so a model may well try again.
func (m *Memory) Restart() {
	m.makeUncertain(func(a *approval.Memory) *[]approval.Attempt { return &a.Done })
	for frame := range m.Frames() {
		frame.Approvals.Opener = nil
	}
}

// Retry makes all that a failed run has sent uncertain, since the site may have taken it.
func (m *Memory) Retry() {
	m.makeUncertain(func(a *approval.Memory) *[]approval.Attempt { return &a.Sent })
}

// makeUncertain moves one list of each frame's calls to the uncertain ones of that frame and of the frames within it.
func (m *Memory) makeUncertain(listOf func(*approval.Memory) *[]approval.Attempt) {
	var moved []approval.Attempt
	for frame := range m.Frames() {
		list := listOf(&frame.Approvals)
		moved, *list = slices.Concat(moved, *list), nil
		frame.Approvals.Uncertain = slices.Concat(frame.Approvals.Uncertain, moved)
	}
}

// ForNextGoal returns the memory with which a run that has these items takes up another goal.
// It keeps the changes that were made, and the calls that are uncertain.
func (m Memory) ForNextGoal(items []ledger.Item) Memory {
	next := Frame{Changes: m.Run.Changes, Approvals: approval.Memory{Uncertain: m.Frame().Approvals.Uncertain}}
	for _, loop := range m.Loops {
		for _, change := range inOrder(loop.Frame.Changes, loop.Frame.Items) {
			next.Changes = append(slices.Clip(next.Changes), Change{Change: change, ItemsBefore: len(items)})
		}
	}
	m.Run, m.Loops, m.FirstItem = next, nil, len(items)
	m.Counted, m.LimitLeftTasks, m.DryRun = 0, false, DryRun{FirstChange: len(next.Changes)}
	return m
}
