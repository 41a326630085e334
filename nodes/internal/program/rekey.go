package program

import (
	"reflect"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/internal/expression"
	"github.com/graphrun/graphrun/internal/jobkey"
	"github.com/graphrun/graphrun/planner"
)

// This file keeps a job's items done through edits of its recipe.

// asJobKnows returns a loop without the prefix that a used recipe's names have in this run, since that follows the order of the steps.
func asJobKnows(loop planner.OnceLoop) jobkey.Loop {
	if loop.Used == nil {
		return jobkey.Loop{Source: jobkey.Source{Name: loop.List}, Once: loop.Once}
	}
	source := jobkey.Source{Name: strings.TrimPrefix(loop.List, loop.Used.Prefix), File: loop.Used.File}
	if len(loop.Used.Values) > 0 {
		source.Values = loop.Used.Values
	}
	return jobkey.Loop{Source: source, Once: strings.ReplaceAll(loop.Once, loop.Used.Prefix, "")}
}

// HasBegun reports whether the run has come to this loop before.
func (m *Memory) HasBegun(loop jobkey.Loop) bool {
	return slices.ContainsFunc(m.KeyedLoops, func(begun jobkey.Loop) bool { return reflect.DeepEqual(begun, loop) })
}

// rekey gives the innermost loop's items what their job knows of them under the keys of earlier expressions.
// Of two items that had one key only the first was done, so only the first gets it.
func (m *Machine) rekey(list *list, earlier []string) error {
	if len(earlier) == 0 {
		return nil
	}
	task := m.Loop().Task
	keys, isTaken := make([]string, len(list.items)), map[string]bool{"": true}
	for i, item := range list.items {
		keys[i], _ = m.keyOf(item, task.Once) // an item with no key fails in its turn
		isTaken[keys[i]] = true
	}
	oldKeys := map[string]string{}
	for _, once := range earlier {
		once = m.inNamesOf(task, once)
		for i, item := range list.items {
			old, _ := m.keyOf(item, once) // it may use a field that is gone
			if isTaken[old] || keys[i] == "" || oldKeys[keys[i]] != "" {
				continue
			}
			before, err := m.Job.Recall(old)
			if err != nil {
				return err
			}
			now, err := m.Job.Recall(keys[i])
			if err != nil {
				return err
			}
			if before != (Known{}) && now == (Known{}) {
				oldKeys[keys[i]], isTaken[old] = old, true
			}
		}
	}
	return m.Job.Rekey(oldKeys)
}

// inNamesOf returns an expression that a job has kept, with the names that a loop's recipe has in this run.
func (m *Machine) inNamesOf(loop planner.Task, source string) string {
	if loop.Used == nil {
		return source
	}
	var names []string
	for _, name := range m.Scope(loop).Names {
		if own, isOwn := strings.CutPrefix(name, loop.Used.Prefix); isOwn {
			names = append(names, own)
		}
	}
	return expression.Prefixed(source, names, loop.Used.Prefix)
}
