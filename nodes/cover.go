package nodes

import (
	"maps"
	"slices"

	"github.com/graphrun/graphrun/planner"
)

// mostShown is the number of items that one question shows, and so that one yes covers.
const mostShown = 100

// A cover is a person's answer to a whole loop.
type cover struct {
	Until   int  `json:"until,omitempty"` // the items before this index have had their yes
	Refused bool `json:"refused,omitempty"`
	// Reasons has, for each step that has asked, why it did. A step that asks for another reason needs a new yes.
	Reasons map[int]string `json:"reasons,omitempty"`
	// Offered is what Until becomes on a yes to the open question.
	Offered int `json:"offered,omitempty"`
}

// covers reports whether the item in hand has had its yes to a question. If not, it adds the items and the steps to that question.
func (r *run) covers(s *State, q *Question) bool {
	l := &s.Memo.Loop
	if !l.isActive() || q.Kind != Approve {
		return false
	}
	reason, hasAsked := l.Cover.Reasons[s.Current.Place]
	l.Cover.Reasons = maps.Collect(maps.All(l.Cover.Reasons))
	l.Cover.Reasons[s.Current.Place] = q.Text
	if l.Index < l.Cover.Until && (!hasAsked || reason == q.Text) {
		return true
	}

	l.Cover.Until = 0
	items := []string{labelOf(l.Item)}
	for l.Cover.Offered = l.Index + 1; l.Cover.Offered < len(r.list.items) && len(items) < mostShown; l.Cover.Offered++ {
		index := l.Cover.Offered
		if r.list.earlier[r.list.keys[index]].Status != planner.Passed && r.wouldRun(s, index) {
			items = append(items, labelOf(r.list.items[index]))
		}
	}
	if len(items) > 1 {
		q.Items, q.Steps = items, stepsIn(l.Task.Steps, "")
	} else {
		l.Cover.Offered = 0
	}
	return false
}

func (c *cover) answer(yes bool) {
	if c.Offered > 0 {
		c.Until, c.Refused, c.Offered = c.Offered, !yes, 0
	}
	if !yes {
		c.Until = 0
	}
}

// stepsIn writes a body's calls as they were written, each under its conditions.
func stepsIn(tasks []planner.Task, indent string) (lines []string) {
	for _, task := range tasks {
		inner := indent
		if task.When != "" {
			lines, inner = append(lines, indent+"when "+task.When+":"), indent+"  "
		}
		for _, call := range task.Calls {
			lines = append(lines, inner+CallRecord{Call: call}.String())
		}
		lines = append(lines, stepsIn(task.Steps, inner)...)
		if len(task.Else) > 0 {
			lines = slices.Concat(lines, []string{indent + "else:"}, stepsIn(task.Else, inner))
		}
	}
	return lines
}
