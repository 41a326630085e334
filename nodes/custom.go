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
	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/nodes/internal/immutable"
	"github.com/graphrun/graphrun/planner"
)

// Refuse returns the error by which a custom node refuses the task in hand. The node may wrap it.
// The task fails with that reason and makes no call, the rest of its plan is dropped, and the model is told.
// In a loop the item fails, and a replay stops. If no task waits to be run, the run itself fails with that reason.
func Refuse(reason string) error { return refusal(cmp.Or(reason, "no reason was given")) }

type refusal string

func (r refusal) Error() string { return string(r) }

// heed is the middleware by which the standard nodes obey the others, wherever those stand.
func (r *run) heed(node string, next graph.NodeFunc[State]) graph.NodeFunc[State] {
	if !slices.Contains([]string{Think, Action, ToolExecution, Report}, node) {
		return r.custom(node, next)
	}
	return func(ctx context.Context, s State) (State, error) {
		after, err := next(ctx, s)
		if _, isRefusal := errors.AsType[refusal](err); isRefusal { // of the user's own middleware
			s.refuse(err.Error())
			return s, nil
		}
		return after, err
	}
}

// custom runs a custom node on its own copy of the plan, and then carries out what the node has asked for.
func (r *run) custom(node string, next graph.NodeFunc[State]) graph.NodeFunc[State] {
	return func(ctx context.Context, before State) (State, error) {
		given := before
		given.Tasks = cloneTasks(before.Tasks)
		if before.Finish != nil {
			given.Finish = new(*before.Finish)
		}
		answers := r.answersFor(node, &before)
		s, err := next(answers.listen(ctx), given)

		switch _, isRefusal := errors.AsType[refusal](err); {
		case isRefusal:
			values := s.Values
			if s = before; values != nil {
				s.Values = values
			}
			s.refuse(err.Error())
		case err != nil:
			return s, err
		default:
			r.takeTasks(node, &before, &s)
			s.takeEnding(node, &before)
			if s, err = r.putBackDisplaced(ctx, &before, s); err != nil {
				return s, err
			}
		}
		if s.Status != "" && s.Memo.Stage == ready && len(s.Tasks) > 0 { // the way to the end may not lead through Report
			s.failUnrun(s.whyNotRun())
		}
		answers.keepIn(&s)
		return s, nil
	}
}

// refuse refuses the task in hand. If none waits to be run, it fails the run.
func (s *State) refuse(reason string) {
	switch {
	case s.Status != "" && s.Status != planner.Passed: // it has ended for a reason of its own
	case len(s.Tasks) > 0 && s.Memo.Stage != executed:
		s.refuseTask(0, "refused: "+reason)
	default:
		s.Status, s.Reason, s.Cause = planner.Failed, "refused: "+reason, Cause{Kind: cause.Refused}
		s.Answer, s.Data, s.Verified, s.Notify = "", nil, nil, false
	}
}

// refuseTask makes one of the tasks fail when its turn comes.
func (s *State) refuseTask(index int, reason string) {
	s.Tasks = slices.Clone(s.Tasks)
	s.Tasks[index].Refusal = cmp.Or(s.Tasks[index].Refusal, reason)
}

// takeTasks carries out what a node has done to the tasks, and to the entry of the first.
//
// To take work out of a plan is to refuse it. Suppose the plan was to open Bob's page and press Delete, and the node has dropped
// the first task. The second must not run on another page, and nobody may take the plan for done.
func (r *run) takeTasks(node string, before, s *State) {
	if before.Status != "" {
		return
	}
	s.Tasks = slices.Clone(s.Tasks) // the node may have given a list of its own, which other runs share
	markAdded(node, before.Tasks, s.Tasks)
	if len(before.Tasks) == 0 {
		return
	}
	if before.Memo.Stage == executed { // Report files the first task. Any other would not run, and the one that has run would run again
		s.Tasks = withFirst(s.Tasks, before.Tasks[0])
	}
	changed := firstChanged(before.Tasks, s.Tasks)
	wasEntryCleared := s.Current.Step == 0 && before.Current.Step != 0
	wasEntryFailed := s.Current.Error != "" && before.Current.Error == "" && before.Memo.Stage != executed
	dropped := fmt.Sprintf("refused: the node %q has dropped it", node)
	switch {
	case wasEntryFailed:
		reason := "refused: " + s.Current.Error
		s.Tasks, s.Current = before.Tasks, before.Current
		s.refuseTask(0, reason)
	case wasEntryCleared, hasOnlyLess(s.Tasks, before.Tasks):
		s.Tasks = before.Tasks
		if wasEntryCleared {
			s.Current, changed = before.Current, 0
		}
		if before.Memo.Stage == executed { // that task is still to be filed
			changed, s.Finish = max(changed, 1), nil
		}
		if changed < len(s.Tasks) {
			s.refuseTask(changed, dropped)
		}
	case changed < len(before.Tasks):
		if isSame(s.Finish, before.Finish) { // it was written for other tasks
			s.Finish = nil
		}
		if notice := fmt.Sprintf("The node %q has changed your plan. Go by what was really done.", node); !slices.Contains(s.Notices, notice) {
			s.Notices = immutable.Append(s.Notices, notice)
		}
		if changed == 0 && before.Memo.Stage == ready {
			r.takeRewrittenTask(s)
		}
	}
}

// putBackDisplaced serves a node that has put another task before the one in hand. The new first task is taken up as
// Action would, with its condition and its values. The other waits as it was written, since a page's text must not be filled in again.
func (r *run) putBackDisplaced(ctx context.Context, before *State, s State) (State, error) {
	if before.Memo.Stage != ready || len(before.Tasks) == 0 || s.Status != "" || r.Resumed || r.written == nil {
		return s, nil
	}
	index := indexOfTask(s.Tasks, before.Tasks[0])
	if index <= 0 || s.Tasks[0].Refusal != "" {
		return s, nil
	}
	s.Tasks[index] = *r.written
	s.Current, s.Memo.Stage, s.Memo.Program.PlanUsage = Entry{}, planned, s.Current.Usage
	return r.asNode(r.advance)(ctx, s)
}

func indexOfTask(tasks []planner.Task, wanted planner.Task) int {
	return slices.IndexFunc(tasks, func(task planner.Task) bool { return isSame(task, wanted) })
}

// takeRewrittenTask makes the entry that Action has begun fit the task that a node has put in its place.
func (r *run) takeRewrittenTask(s *State) {
	task, entry := s.Tasks[0], &s.Current
	entry.Type, entry.Description, entry.Origin, entry.Place = task.Type, task.Description, task.Origin, task.Place
	entry.Expect, entry.Whole, entry.Risky, entry.Written = task.Expect, task.Whole, task.Risky, nil
	if err := task.Validate(r.tools()); err != nil {
		s.failUnrun(err)
	}
}

// takeEnding ends the run if a node has given it any kind of outcome. It passes only on evidence, which Action weighs.
func (s *State) takeEnding(node string, before *State) {
	givesUp := s.Finish != nil && s.Finish.Status != planner.Passed && !isSame(s.Finish, before.Finish)
	switch {
	case s.Status == planner.Passed && before.Status != planner.Passed:
		s.Status, s.Answer, s.Data = planner.Failed, "", nil
		s.Reason = fmt.Sprintf("the node %q has set the status to passed, which only evidence can do: have it set Finish, with a quote from the page", node)
	case s.Status != "":
		if s.Status != before.Status && s.Reason == "" {
			s.Reason = fmt.Sprintf("the node %q has ended the run", node)
		}
	case s.Question != nil && before.Question == nil:
		s.Status, s.Reason = planner.NeedsHumanReview, s.Question.String()
	case givesUp:
		s.Status, s.Answer, s.Data = cmp.Or(s.Finish.Status, planner.Failed), s.Finish.Answer, s.Finish.Data
		s.Reason = cmp.Or(s.Answer, fmt.Sprintf("the node %q has ended the run", node))
	case s.Reason != "" && s.Reason != before.Reason, s.Answer != "" && s.Answer != before.Answer:
		s.Status, s.Reason = planner.Failed, cmp.Or(s.Reason, fmt.Sprintf("the node %q has set the run's answer before its end", node))
	}
}

// firstChanged returns the index of the first of the earlier tasks that is no longer in its place, or else their number.
func firstChanged(earlier, later []planner.Task) int {
	for i, task := range earlier {
		if i == len(later) || !isSame(task, later[i]) {
			return i
		}
	}
	return len(earlier)
}

// markAdded gives each new task the node as its origin, unless the node has also changed or dropped one.
func markAdded(node string, earlier, later []planner.Task) {
	var added []int
	for i, task := range later {
		if len(earlier) > 0 && isSame(task, earlier[0]) {
			earlier = earlier[1:]
		} else if task.Origin == (planner.Origin{}) {
			added = append(added, i)
		}
	}
	if len(earlier) == 0 {
		for _, i := range added {
			later[i].Origin.Node = node
		}
	}
}

// withFirst moves a task to the front, if it is among the tasks.
func withFirst(tasks []planner.Task, first planner.Task) []planner.Task {
	i := indexOfTask(tasks, first)
	if i <= 0 {
		return tasks
	}
	return slices.Concat(tasks[i:i+1], tasks[:i], tasks[i+1:])
}

// hasOnlyLess reports whether work has been taken out of a plan, and no other call put in. A plan with a new call is a rewrite.
func hasOnlyLess(later, earlier []planner.Task) bool {
	if amountOfWork(later) >= amountOfWork(earlier) {
		return false
	}
	known := callsOf(earlier)
	return !slices.ContainsFunc(callsOf(later), func(call executor.Call) bool {
		return !slices.ContainsFunc(known, func(other executor.Call) bool { return isSame(call, other) })
	})
}

// amountOfWork counts tasks, calls and links.
func amountOfWork(tasks []planner.Task) (amount int) {
	for _, task := range tasks {
		amount += 1 + len(task.Calls) + len(task.Links) + amountOfWork(task.Steps) + amountOfWork(task.Else)
	}
	return amount
}

// isSame compares two values as JSON, since a node may hand back a state that has been through that.
func isSame(a, b any) bool {
	plain := func(value any) (decoded any) {
		_ = json.Unmarshal(shape.Encode(value), &decoded) // it has just been encoded
		return decoded
	}
	return reflect.DeepEqual(a, b) || reflect.DeepEqual(plain(a), plain(b))
}
