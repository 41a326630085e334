package nodes

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/words"
	"github.com/graphrun/graphrun/nodes/internal/approval"
	"github.com/graphrun/graphrun/nodes/internal/proof"
	"github.com/graphrun/graphrun/planner"
)

// The limits of a loop.
const (
	mostItems = 50_000
	// A loop stops after this many items in a row have failed. A model is at hand sooner, if none has worked yet.
	mostFailures      = 10
	mostBlindFailures = 3
)

// A loop is the for_each that is running. While it is, the state's Tasks are what is left of the body for one item.
type loop struct {
	Task   planner.Task   `json:"task"`           // as it was written
	Rest   []planner.Task `json:"rest,omitempty"` // of the plan
	Number int            `json:"number"`         // a loop that mends an earlier one has that one's number
	Mends  bool           `json:"mends,omitempty"`

	Index   int             `json:"index"`
	Item    json.RawMessage `json:"item,omitempty"` // in hand, with what the body has added; nil between two items
	From    int             `json:"from"`           // the first of the item's entries in the ledger
	Failure *Entry          `json:"failure,omitempty"`

	Kept   int `json:"kept"`             // the length of the ledger with the first item's entries, which stay
	Tried  int `json:"tried,omitempty"`  // the items that were not skipped
	Streak int `json:"streak,omitempty"` // of those, the last ones that failed

	Cover cover `json:"cover,omitzero"`
	// Each item starts with the guards' memory as it was before the loop, since one's "Close" is no repeat of another's.
	Before approval.Memory   `json:"before,omitzero"`
	Failed []executor.Change `json:"failed,omitempty"`
	Lately approval.Memory   `json:"lately,omitzero"` // of the last item that sent something
}

func (l loop) isActive() bool { return l.Task.ForEach != "" }

// A list is a loop's items. It is made again from the state after a restart.
type list struct {
	number  int
	items   []json.RawMessage
	keys    []string
	body    []planner.Task
	earlier map[string]Item // how the items ended in the loop that this one mends
}

func (r *run) beginLoop(s *State) error {
	if s.Memo.Loop.isActive() {
		return errors.New("a loop cannot be within another")
	}
	if err := s.checkBeforeLoop(); err != nil {
		return err
	}
	tasks := planner.Grouped(s.Tasks)
	l := loop{Task: tasks[0], Rest: tasks[1:], Number: len(s.Items) + 1, Kept: len(s.Ledger), Before: s.Memo.Memory, Failed: s.Memo.Proof.Failed}
	for _, item := range s.openItems() {
		if item.List == l.Task.ForEach {
			l.Number, l.Mends, l.Before.Doubts = item.Memo.Loop, true, nil // each item has its own
		}
	}
	var err error
	if r.list, err = r.readList(s, l); err != nil {
		return err
	}
	s.Memo.Loop, s.Tasks = l, nil
	return nil
}

func (r *run) readList(s *State, l loop) (*list, error) {
	var data any
	var added []string
	if i := s.named(l.Task.ForEach); i >= 0 {
		data, added = shape.Decode(s.Extracted[i].Data), s.Extracted[i].Added
	} else {
		value, err := r.scopeWith(s, l.Task, nil).Eval(l.Task.ForEach)
		if err != nil {
			return nil, err
		}
		data = shape.Decode(shape.Encode(value))
	}
	items := itemsOf(data)
	switch {
	case items == nil:
		return nil, fmt.Errorf("for_each needs a list, and %s is %s", l.Task.ForEach, words.Cut(string(shape.Encode(data)), 80))
	case len(items) > mostItems:
		return nil, fmt.Errorf("%s has %d items, over the limit of %d for a loop", l.Task.ForEach, len(items), mostItems)
	}
	made := &list{number: l.Number, keys: keysOf(items, added), body: bodyOf(l.Task), earlier: map[string]Item{}}
	for _, item := range items {
		made.items = append(made.items, shape.Encode(item))
	}
	for _, item := range s.settled() {
		if l.Mends && item.Memo.Loop == l.Number {
			made.earlier[item.Memo.Key] = item
		}
	}
	return made, nil
}

// bodyOf gives each of a model's calls a task and a place of its own, so that a restart can go on between two of them.
func bodyOf(loop planner.Task) []planner.Task {
	if loop.Origin.Step > 0 {
		return loop.Steps
	}
	var body []planner.Task
	place := 0
	placed := func(task planner.Task) planner.Task {
		place++
		task.Place = place
		return task
	}
	for _, task := range loop.Steps {
		group := placed(planner.Task{Type: planner.Group, Description: task.Description, When: task.When})
		own := task
		own.When, own.Calls = "", nil
		for i, call := range task.Calls {
			step := planner.Task{Type: planner.Action, Description: task.Description, Calls: []executor.Call{call}, Risky: task.Risky && i == lastCommitting(task.Calls)}
			if i == len(task.Calls)-1 && executor.TraitsOf(call.Tool).Reads && len(task.Links) == 0 && task.Type != planner.Check {
				step.As, own.Type = task.As, planner.Action
			}
			group.Steps = append(group.Steps, placed(step))
		}
		if own.Type != planner.Action {
			group.Steps = append(group.Steps, placed(own))
		}
		body = append(body, group)
	}
	return body
}

// resumeLoop goes on with the item in hand, with no planner.
func (r *run) resumeLoop(s *State, restarted bool) (err error) {
	l := &s.Memo.Loop
	if r.list, err = r.readList(s, *l); err != nil {
		return err
	}
	if restarted && l.Task.Origin.Step == 0 {
		l.Rest = nil // its refs were another browser's
	}
	s.Notices = nil
	if l.Item != nil && l.Failure == nil {
		s.Tasks = planner.Remaining(r.list.body, pastOf(s.Ledger[l.From:]))
	}
	return nil
}

// nextItem files the item in hand, and takes up the next one or ends the loop.
func (r *run) nextItem(ctx context.Context, s *State) error {
	l := &s.Memo.Loop
	if r.list == nil || r.list.number != l.Number {
		return r.resumeLoop(s, false)
	}
	if l.Item != nil {
		if err := r.awaitItem(ctx, s); err != nil || s.park(ctx) {
			return err
		}
		r.fileItem(s)
	}
	for ; l.Index < len(r.list.items); l.Index++ {
		earlier := r.list.earlier[r.list.keys[l.Index]]
		why := l.whyStop(s.Dropped)
		switch {
		case earlier.Status == planner.Passed:
		case why != "" && r.wouldRun(s, l.Index):
			s.Items = append(s.Items, r.list.line(*l, r.list.items[l.Index], NotRun, why))
		case why != "":
			s.Items = append(s.Items, r.list.line(*l, r.list.items[l.Index], Skipped, ""))
		default:
			l.Item, l.From, s.Tasks = r.list.items[l.Index], len(s.Ledger), r.list.body
			s.Memo.Memory = l.Before
			s.Memo.Proof.EndItem()
			s.Memo.Doubts = appended(s.Memo.Doubts, earlier.Memo.Sent...)
			return nil
		}
	}
	r.endLoop(s)
	return nil
}

// whyStop returns why no further item is tried, or "".
func (l loop) whyStop(isDropped bool) string {
	isBlind := l.Task.Origin.Step == 0 && l.Streak == l.Tried
	switch {
	case isDropped:
		return "a person stepped in"
	case l.Cover.Refused:
		return "a person refused the loop"
	case l.Streak >= mostFailures || isBlind && l.Streak >= mostBlindFailures:
		return fmt.Sprintf("the %d items before it had failed", l.Streak)
	}
	return ""
}

// wouldRun is false for an item that the conditions are sure to skip.
func (r *run) wouldRun(s *State, index int) bool {
	return slices.ContainsFunc(r.list.body, func(task planner.Task) bool {
		if task.When == "" || len(task.Else) > 0 {
			return true
		}
		holds, err := r.scopeWith(s, task, r.list.items[index]).Holds(task.When)
		return holds || err != nil
	})
}

// awaitItem fails the item in hand unless its changes were accepted, and its checks back them.
func (r *run) awaitItem(ctx context.Context, s *State) (err error) {
	l := &s.Memo.Loop
	confirm := func(facts proof.Facts) error {
		if !isReplayed(l.Task) { // its model is shown the alerts before it may finish
			facts.Record.Objections = slices.DeleteFunc(slices.Clone(facts.Record.Objections), func(o proof.Objection) bool { return o.IsAlert })
		}
		if s.Finish != nil {
			facts.Expected = slices.Concat(facts.Expected, s.Finish.Evidence)
		}
		return objected(proof.Confirm(facts))
	}
	// Most items need no further look at the page.
	err = cmp.Or(r.checkChanges(s), confirm(r.lastFacts(s)))
	if r.Browser.HasPendingWork() || err != nil && l.Failure == nil && !r.Resumed {
		err = r.awaitVerdict(ctx, s, confirm)
	}
	if fatal(ctx, err) {
		return err
	}
	if err != nil && l.Failure == nil && s.Question == nil {
		l.Failure = &Entry{Error: err.Error(), Cause: cause.Of(err)}
	}
	return nil
}

func callsIn(entries []Entry) (calls []CallRecord) {
	for _, entry := range entries {
		calls = append(calls, entry.Calls...)
	}
	return calls
}

// fileItem gives the item in hand its line. The ledger keeps the entries of only the first and the last item that were tried.
func (r *run) fileItem(s *State) {
	l := &s.Memo.Loop
	entries := s.Ledger[l.From:]
	item := r.list.line(*l, l.Item, planner.Passed, "")
	for _, call := range callsIn(entries) {
		item.Calls = append(item.Calls, call.line())
	}
	s.Memo.DropUnconfirmed()
	sent := slices.Concat(newIn(s.Memo.Done, l.Before.Done), newIn(s.Memo.Sent, l.Before.Sent))
	switch {
	case l.Failure != nil:
		item.Status, item.Reason = cmp.Or(l.Failure.Otherwise, planner.Failed), l.Failure.Error
		item.Memo.Cause, item.Memo.Step, item.Memo.Sent = l.Failure.Cause, l.Failure.Origin.Step, slices.Concat(sent, newIn(s.Memo.Doubts, l.Before.Doubts))
		l.Streak++
		if l.Failure.Otherwise != "" { // a guard that fails is the program at work
			l.Streak = 0
		}
	case !slices.ContainsFunc(entries, func(e Entry) bool { return e.Type != planner.Group }):
		item.Status = Skipped
	default:
		l.Streak = 0
	}
	if len(sent) > 0 {
		l.Lately = approval.Memory{Done: s.Memo.Done, Sent: s.Memo.Sent}
	}
	l.Before.Doubts = newIn(l.Before.Doubts, newIn(l.Before.Doubts, s.Memo.Doubts)) // those that no yes has settled
	l.Before.Grants = nil

	if item.Status == Skipped {
		s.Ledger = s.Ledger[:l.From]
	} else {
		s.Ledger = slices.Concat(s.Ledger[:l.Kept], slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool { return e.Type == planner.Group && e.Error == "" }))
		if l.Tried++; l.Tried == 1 {
			l.Kept = len(s.Ledger)
		}
		text := fmt.Sprintf("item %d of %d: %s", l.Index+1, len(r.list.items), item.label())
		r.progress(Progress{Kind: ItemFinished, Text: text, Outcome: item.Reason, Failed: l.Failure != nil, Cause: item.Memo.Cause})
	}
	item.Changes = s.takeItemsChanges()
	s.Memo.Proof.EndItem()
	s.Items = append(s.Items, item)
	l.Item, l.Failure = nil, nil
	l.Index++
}

// newIn returns the attempts that the earlier ones do not have.
func newIn(attempts, earlier []approval.Attempt) []approval.Attempt {
	return slices.DeleteFunc(slices.Clone(attempts), func(a approval.Attempt) bool {
		return slices.ContainsFunc(earlier, func(b approval.Attempt) bool { return reflect.DeepEqual(a, b) })
	})
}

// endLoop files the loop as one entry. If an item has failed, that drops the rest of the plan.
func (r *run) endLoop(s *State) {
	l := s.Memo.Loop
	items := slices.DeleteFunc(s.settled(), func(item Item) bool { return item.Memo.Loop != l.Number })
	s.addFields(l.Task.ForEach, r.list, items)

	s.Memo.Loop, s.Memo.Memory, s.Memo.Proof.Failed, r.list = loop{}, l.Before, l.Failed, nil
	if l.Lately.Done != nil || l.Lately.Sent != nil {
		s.Memo.Done, s.Memo.Sent = l.Lately.Done, l.Lately.Sent
	}
	s.take(l.Task)
	entry := summary(s.Current, items)
	if l.Task.Origin.Step == 0 {
		entry.Written = &l.Task
	}
	s.Ledger, s.Current, s.Tasks = appended(s.Ledger, entry), Entry{}, l.Rest
	if entry.Error != "" {
		s.Tasks, s.Finish = nil, nil
		s.Notices = appended(s.Notices, fmt.Sprintf("The run cannot pass while an item has failed. Another loop over %s runs only the items that are not done.", l.Task.ForEach))
	}
	r.progress(Progress{Kind: ItemFinished, Text: entry.Description + ": " + entry.Notes[0], Failed: entry.Error != ""})
}
