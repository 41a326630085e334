package program

import (
	"maps"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/expression"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/planner"
)

// This file has what the tasks of a used recipe need: their variables, and the way back to their caller's page.

// variables returns those that a task can use within these loops, and what is known of the numbers in them.
//
// A used recipe's variables are worked out anew for each of its tasks, so nothing is stored. They come out the same
// each time, since its tasks cannot change a name of the caller's.
func (m *Machine) variables(loops []Loop, given *planner.Given) (values map[string]string, sources map[string]expression.Source) {
	if given == nil {
		return m.Vars, nil
	}
	caller := m.scopeIn(loops[:min(given.Loops, len(loops))], planner.Task{Origin: planner.Origin{Step: 1}, Given: given.Outer})
	values, sources = map[string]string{}, map[string]expression.Source{}
	for name, written := range given.Values {
		values[name], _ = caller.Fill(written, template.Verbatim) // the group that gives it has failed if that does
		sources[name] = caller.SourceOf(written)
	}
	return values, sources
}

// namesOfItem returns the names by which a task can mean the innermost loop's item, or a part of it.
func (m *Machine) namesOfItem(given *planner.Given) []string {
	if given == nil || given.Loops < len(m.Loops) {
		return []string{expression.Item, m.Loop().Task.ItemName}
	}
	var names []string
	outer := m.namesOfItem(given.Outer)
	for name, written := range given.Values {
		if mentionsAny(written, outer) {
			names = append(names, name)
		}
	}
	return names
}

func mentionsAny(text string, names []string) bool {
	return slices.ContainsFunc(template.All(text), func(p template.Placeholder) bool {
		return slices.Contains(names, p.Body) || expression.Mentions(p.Body, names)
	})
}

// wayBack returns the task that takes the browser back to the page that a recipe's step is meant for, if it needs one.
//
// Suppose a loop uses a recipe with a url of its own, and the step after that loop presses Export. The address that the browser
// leaves for that url is noted, and it is opened again just before Export. Between two items it is opened only if a step needs it.
func (m *Machine) wayBack(task planner.Task) (_ planner.Task, isNeeded bool) {
	onlyComputes := task.Type == planner.Check && task.Expect == executor.Condition{Expr: task.Expect.Expr}
	if !IsReplayed(task) || onlyComputes || task.Origin.Page == 0 && m.PagesLeft == nil {
		return planner.Task{}, false
	}
	shown, isKnown := m.pageShown()
	if isKnown && shown == task.Origin.Page {
		return planner.Task{}, false
	}
	if isKnown {
		left := maps.Collect(maps.All(m.PagesLeft)) // a stream's reader may hold the old one
		left[shown], m.PagesLeft = m.Address, left
	}
	address := m.PagesLeft[task.Origin.Page]
	if !strings.Contains(address, "://") || len(task.Calls) > 0 && opensWholeAddress(task.Calls[0]) {
		return planner.Task{}, false
	}
	back := planner.Task{
		Type: planner.Action, Description: "Go back to the page from before the recipe that was used", Origin: task.Origin, Place: -1,
		Calls: []executor.Call{{Tool: navigate, Args: map[string]any{"url": address}}},
	}
	back.Origin.Used = back.Place
	return back, true
}

const navigate = "browser_navigate"

func opensWholeAddress(call executor.Call) bool {
	address, _ := call.Args["url"].(string)
	return call.Tool == navigate && (strings.Contains(address, "://") || strings.HasPrefix(address, "{{"))
}

// pageShown returns the Page of the last step that has made a call. If that step could not open its address, the page is nobody's.
func (m *Machine) pageShown() (page int, isKnown bool) {
	for _, entry := range slices.Backward(m.Ledger) {
		if len(entry.Calls) > 0 && entry.Origin.Step > 0 {
			return entry.Origin.Page, entry.Error == "" || entry.Calls[0].Tool != navigate
		}
	}
	return 0, true
}
