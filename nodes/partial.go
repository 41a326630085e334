package nodes

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/expression"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/sight"
	"github.com/graphrun/graphrun/planner"
)

// This file keeps a part of a list from standing for the whole. A list that lacks items which nobody
// chose to leave out cannot be looped over, counted or exported. It can still be used to find one thing.

// lack returns the error of a list that lacks items although all were wanted, or nil. It says the way out.
func (e Extracted) lack() error {
	switch {
	case e.Stopped != "":
		return fmt.Errorf("the list at %s was not read to its end: %s", e.URL, e.Stopped)
	case e.MissingStart+e.MissingEnd != "":
		return fmt.Errorf("%s is only a part of the list at %s: %s", cmp.Or(e.Name, "what was read"), e.URL, cmp.Or(e.MissingEnd, e.MissingStart))
	}
	return nil
}

// withLacks returns what a call has read, with what the call's effects say that it lacks.
func (e Extracted) withLacks(effects []executor.Effect) Extracted {
	for _, effect := range effects {
		switch effect.Kind {
		case executor.ListBeganLate:
			e.MissingStart = effect.Text
		case executor.ListGoesOn:
			e.MissingEnd = effect.Text
		}
	}
	return e
}

var (
	asksForAll  = regexp.MustCompile(`(?i)(^|[^\pL])(all|every|each|export\pL*|how many|count|alle|jede[nmrs]?|wie viele|tous|toutes|chaque|combien|todos|todas|cada|cuánt[oa]s|tutti|tutte|ogni|все|всех|кажд\pL+|сколько)($|[^\pL])|所有|全部|每|多少|すべて|모든`)
	asksForSome = regexp.MustCompile(`(?i)(^|[^\pL])(top|first|latest|newest|best|a few|this page|ersten?|neuesten?|premi[eè]re?s?|primer[oa]s|prim[ie]|перв\pL+)($|[^\pL])|前\d|最新`)
)

// missingFromExtraction returns what a list that a model has extracted lacks, or "". A model's extraction has no
// max, so its task or the goal must say that a part is wanted, as "the top 3 results" does.
func missingFromExtraction(e Extracted, page *executor.Page, goal string) string {
	items := itemsOf(shape.Decode(e.Data))
	asked := sight.Of(e.Task, goal)
	const wayOut = `To read all of it, use read_list or read_table with "next". If a part is enough, say how many items are wanted`
	switch {
	case len(items) == 0 || asksForSome.MatchString(e.Task) || asked.Shows(strconv.Itoa(len(items))):
	case page.Continues && !asksForSome.MatchString(goal):
		return "the list has a next page. " + wayOut
	case e.Cut && asksForAll.MatchString(e.Task) && !asksForSome.MatchString(goal):
		return "the page was too long to be read whole. " + wayOut
	}
	return ""
}

// checkListsOf fails if a task, or one within it, would loop over a partial list or compute with one.
func (r *run) checkListsOf(s *State, task planner.Task) error {
	if !slices.ContainsFunc(s.Extracted, func(e Extracted) bool { return e.Name != "" && e.lack() != nil }) {
		return nil
	}
	if index := s.named(task.ForEach); task.ForEach != "" && index >= 0 {
		return s.Extracted[index].lack()
	}
	scope := r.scope(s, task)
	var used []*expression.Expression
	for _, source := range []string{task.ForEach, task.When, task.Expect.Expr} {
		if e, err := scope.Compile(source); err == nil { // the task reports a mistake itself
			used = append(used, e)
		}
	}
	if !task.Verbatim {
		task.Expand(func(text string, _ func(string) string, _ bool) string {
			found, _ := scope.In(text)
			used = append(used, found...)
			return text
		})
	}
	return s.checkUses(used)
}

func (s *State) checkUses(used []*expression.Expression) error {
	for _, e := range used {
		for _, name := range e.Names {
			index := s.named(name)
			if index < 0 || s.Extracted[index].lack() == nil {
				continue
			}
			if list := s.Extracted[index]; list.MissingStart != "" || e.NeedsAll(name, len(itemsOf(shape.Decode(list.Data)))) {
				return list.lack()
			}
		}
	}
	return nil
}

// checkListsInFinish fails if a finish, as it was written, would count or export a partial list.
// A list in which a model has only looked something up is no such use, and is left out of the run's data.
func (r *run) checkListsInFinish(s *State, finish planner.Finish) error {
	scope := r.scope(s, planner.Task{})
	inAnswer, _ := scope.In(finish.Answer)
	inData, _ := scope.In(flatten(finish.Data))
	if err := s.checkUses(slices.Concat(inAnswer, inData)); err != nil {
		return err
	}
	for index, list := range s.Extracted {
		if list.lack() != nil && !s.isReplaced(index) && !s.wasOnlyLookedAt(index, finish, inAnswer) {
			return list.lack()
		}
	}
	return nil
}

// isReplaced reports whether a list has been read again since, under its name or from its page.
func (s *State) isReplaced(index int) bool {
	list := s.Extracted[index]
	return slices.ContainsFunc(s.Extracted[index+1:], func(later Extracted) bool {
		if list.Name != "" && later.Name == list.Name {
			return true
		}
		isSameRead := later.Label == list.Label || !list.Exact
		return list.Name == "" && later.URL == list.URL && isSameRead && later.lack() == nil && itemsOf(shape.Decode(later.Data)) != nil
	})
}

// wasOnlyLookedAt reports whether a partial list has served to find something, as opposed to being the run's result.
func (s *State) wasOnlyLookedAt(index int, finish planner.Finish, inAnswer []*expression.Expression) bool {
	list := s.Extracted[index]
	items := itemsOf(shape.Decode(list.Data))
	answer := sight.Of(finish.Answer)
	hasOwnData := !shape.IsEmpty(shape.Decode(finish.Data))
	switch {
	case !list.Exact && asksForAll.MatchString(list.Task) && index == len(s.Extracted)-1:
		return false
	case list.Stopped != "", finish.Checked && list.Exact: // a recipe says by max or next that it wants a part
		return false
	case hasOwnData && hasListOf(shape.Decode(finish.Data), len(items)):
		return false
	case asksForAll.MatchString(s.Goal) && !asksForSome.MatchString(s.Goal) && !s.hasWholeList():
		return false
	}
	values, length := valuesIn(list.Data), strconv.Itoa(len(items))
	named := slices.DeleteFunc(values, func(value string) bool { return value == length || !answer.Shows(value) })
	namesAnItem := len(named) > 0
	// The number may be the goal's own, or a part of the item that is named, as in "Order 25".
	statesLength := len(items) > 1 && answer.Shows(length) && !sight.Of(append(named, s.Goal)...).Shows(length)
	picksAnItem := slices.ContainsFunc(inAnswer, func(e *expression.Expression) bool { return slices.Contains(e.Names, list.Name) })
	ledFurther := index < len(s.Extracted)-1 || s.actedSinceLastRead()
	return ledFurther || !statesLength && (picksAnItem || namesAnItem || hasOwnData)
}

func (s *State) hasWholeList() bool {
	return slices.ContainsFunc(s.Extracted, func(e Extracted) bool { return e.lack() == nil && itemsOf(shape.Decode(e.Data)) != nil })
}

// actedSinceLastRead reports whether the run has done something, or gone somewhere, with what it read last.
func (s *State) actedSinceLastRead() bool {
	acted := false
	for _, entry := range s.goalsLedger() {
		for _, call := range entry.Calls {
			moved := slices.ContainsFunc(call.Effects, func(e executor.Effect) bool { return e.Kind == executor.Navigated })
			acted = !call.Read && (acted || call.Error == "" && (call.Deed != "" || moved))
		}
		acted = acted && (entry.Type != planner.Retrieval || entry.Error != "")
	}
	return acted
}

// hasListOf reports whether a value holds a list of several items, and at least so many.
func hasListOf(value any, length int) bool {
	switch v := value.(type) {
	case []any:
		return len(v) >= max(2, length) || slices.ContainsFunc(v, func(item any) bool { return hasListOf(item, length) })
	case shape.Object:
		return slices.ContainsFunc(v, func(m shape.Member) bool { return hasListOf(m.Value, length) })
	}
	return false
}

func valuesIn(data json.RawMessage) (values []string) {
	shape.Rewrite(shape.Decode(data), func(text string) string {
		if strings.TrimSpace(text) != "" {
			values = append(values, text)
		}
		return text
	})
	return values
}

// exportable returns the data that a finish gives when it names none: all that was retrieved, but for the partial lists of a run that passes.
func (s *State) exportable(status planner.Status) json.RawMessage {
	all := slices.DeleteFunc(slices.Clone(s.Extracted), func(e Extracted) bool { return status == planner.Passed && e.lack() != nil })
	if len(all) == 0 {
		return nil
	}
	return gathered(all)
}
