package program

import (
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/expression"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/sight"
	"github.com/graphrun/graphrun/nodes/internal/ledger"
	"github.com/graphrun/graphrun/planner"
)

// This file keeps a part of a list from standing for the whole. A list that lacks items which nobody
// chose to leave out cannot be looped over, counted or exported. It can still be used to find one thing.

var (
	asksForAll  = regexp.MustCompile(`(?i)(^|[^\pL])(all|every|each|export\pL*|how many|count|alle|jede[nmrs]?|wie viele|tous|toutes|chaque|combien|todos|todas|cada|cuánt[oa]s|tutti|tutte|ogni|все|всех|кажд\pL+|сколько)($|[^\pL])|所有|全部|每|多少|すべて|모든`)
	asksForSome = regexp.MustCompile(`(?i)(^|[^\pL])(top|first|latest|newest|best|a few|this page|ersten?|neuesten?|premi[eè]re?s?|primer[oa]s|prim[ie]|перв\pL+)($|[^\pL])|前\d|最新`)
)

// AsksForAll reports whether a task's words want a whole list.
func AsksForAll(task string) bool { return asksForAll.MatchString(task) }

// MissingFromExtraction returns what a list that a model has extracted lacks, or "". A model's extraction has no
// max, so its task or the goal must say that a part is wanted, as "the top 3 results" does.
func MissingFromExtraction(e ledger.Extracted, page *executor.Page, goal string) string {
	items := ledger.ItemsOf(shape.Decode(e.Data))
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
func (m *Machine) checkListsOf(task planner.Task) error {
	if !slices.ContainsFunc(m.Extracted, func(e ledger.Extracted) bool { return e.Name != "" && ledger.Lack(e) != nil }) {
		return nil
	}
	task = task.WithItemNamed(m.Names())
	if index := ledger.Named(m.Extracted, task.ForEach); task.ForEach != "" && index >= 0 {
		return ledger.Lack(m.Extracted[index])
	}
	scope := m.Scope(task)
	var used []*expression.Expression
	for _, source := range []string{task.ForEach, task.When, task.Expect.Expr} {
		if e, err := scope.Compile(source); err == nil { // the task reports a mistake itself
			used = append(used, e)
		}
	}
	task.Expand(func(text string, _ func(string) string, _ bool) string {
		found, _ := scope.In(text)
		used = append(used, found...)
		return text
	})
	return m.checkUses(used)
}

func (m *Machine) checkUses(used []*expression.Expression) error {
	for _, e := range used {
		for _, name := range e.Names {
			index := ledger.Named(m.Extracted, name)
			if index < 0 || ledger.Lack(m.Extracted[index]) == nil {
				continue
			}
			if list := m.Extracted[index]; list.MissingStart != "" || e.NeedsAll(name, len(ledger.ItemsOf(shape.Decode(list.Data)))) {
				return ledger.Lack(list)
			}
		}
	}
	return nil
}

// CheckListsInFinish fails if a finish, as it was written, would count or export a partial list.
// A list in which a model has only looked something up is no such use, and is left out of the run's data.
func (m *Machine) CheckListsInFinish(finish planner.Finish) error {
	scope := m.Scope(planner.Task{})
	inAnswer, _ := scope.In(finish.Answer)
	inData, _ := scope.In(ledger.Flatten(finish.Data))
	if err := m.checkUses(slices.Concat(inAnswer, inData)); err != nil {
		return err
	}
	for index, list := range m.Extracted {
		if ledger.Lack(list) != nil && !m.isReplaced(index) && !m.wasOnlyLookedAt(index, finish, inAnswer) {
			return ledger.Lack(list)
		}
	}
	return nil
}

// isReplaced reports whether a list has been read again since, under its name or from its page.
func (m *Machine) isReplaced(index int) bool {
	list := m.Extracted[index]
	return slices.ContainsFunc(m.Extracted[index+1:], func(later ledger.Extracted) bool {
		if list.Name != "" && later.Name == list.Name {
			return true
		}
		isSameRead := later.Label == list.Label || !list.Exact
		return list.Name == "" && later.URL == list.URL && isSameRead && ledger.Lack(later) == nil && ledger.ItemsOf(shape.Decode(later.Data)) != nil
	})
}

// wasOnlyLookedAt reports whether a partial list has served to find something, as opposed to being the run's result.
func (m *Machine) wasOnlyLookedAt(index int, finish planner.Finish, inAnswer []*expression.Expression) bool {
	list := m.Extracted[index]
	items := ledger.ItemsOf(shape.Decode(list.Data))
	answer := sight.Of(finish.Answer)
	hasOwnData := !shape.IsEmpty(shape.Decode(finish.Data))
	switch {
	case !list.Exact && asksForAll.MatchString(list.Task) && index == len(m.Extracted)-1:
		return false
	case list.Stopped != "", finish.Checked && list.Exact: // a recipe says by max or next that it wants a part
		return false
	case hasOwnData && hasListOf(shape.Decode(finish.Data), len(items)):
		return false
	case asksForAll.MatchString(m.Goal) && !asksForSome.MatchString(m.Goal) && !m.hasWholeList():
		return false
	}
	values, length := valuesIn(list.Data), strconv.Itoa(len(items))
	named := slices.DeleteFunc(values, func(value string) bool { return value == length || !answer.Shows(value) })
	namesAnItem := len(named) > 0
	// The number may be the goal's own, or a part of the item that is named, as in "Order 25".
	statesLength := len(items) > 1 && answer.Shows(length) && !sight.Of(append(named, m.Goal)...).Shows(length)
	picksAnItem := slices.ContainsFunc(inAnswer, func(e *expression.Expression) bool { return slices.Contains(e.Names, list.Name) })
	ledFurther := index < len(m.Extracted)-1 || m.actedSinceLastRead()
	return ledFurther || !statesLength && (picksAnItem || namesAnItem || hasOwnData)
}

func (m *Machine) hasWholeList() bool {
	return slices.ContainsFunc(m.Extracted, func(e ledger.Extracted) bool {
		return ledger.Lack(e) == nil && ledger.ItemsOf(shape.Decode(e.Data)) != nil
	})
}

// actedSinceLastRead reports whether the run has done something, or gone somewhere, with what it read last.
func (m *Machine) actedSinceLastRead() bool {
	acted := false
	for _, entry := range ledger.OfLastGoal(m.Ledger) {
		for _, call := range entry.Calls {
			moved := slices.ContainsFunc(call.Effects, func(e executor.Effect) bool { return e.Kind == executor.Navigated })
			acted = !call.Read && (acted || call.Error == "" && (call.Interaction != "" || moved))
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
		return slices.ContainsFunc(v, func(field shape.Member) bool { return hasListOf(field.Value, length) })
	}
	return false
}

func valuesIn(data json.RawMessage) []string {
	return slices.DeleteFunc(shape.Strings(shape.Decode(data)), func(text string) bool { return strings.TrimSpace(text) == "" })
}

// Exportable returns the data that a finish gives when it names none: all that was retrieved, but for the partial lists of a run that passes.
func (m *Machine) Exportable(status planner.Status) json.RawMessage {
	all := slices.DeleteFunc(slices.Clone(m.Extracted), func(e ledger.Extracted) bool { return status == planner.Passed && ledger.Lack(e) != nil })
	if len(all) == 0 {
		return nil
	}
	return ledger.Together(all)
}
