package program

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/graphrun/graphrun/internal/loopbody"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/words"
	"github.com/graphrun/graphrun/nodes/internal/ledger"
	"github.com/graphrun/graphrun/planner"
)

// mostItems is the length of the longest list that a loop takes.
const mostItems = 50_000

// A list is what a loop goes through. It is not stored, since it can be made again from the run's data.
type list struct {
	items []json.RawMessage
	// keys has for each item what it is known by when its list is read again.
	keys []string
	// values has a digest of each item, by which another run knows it. That leaves out the fields which loops have added.
	values, added []string
	// pairing is set once isPaired is, if the run's selection limits the loop.
	pairing  *pairing
	isPaired bool
	// body has the tasks that run for each item.
	body []planner.Task
	// earlier says how the items ended in the loop that this one mends, by their keys.
	earlier map[string]ledger.Item
	// rows describes the items to the browser. It is nil until a task aims at a row.
	rows *rows
}

// list returns that of the innermost loop.
func (m *Machine) list() (*list, error) {
	depth := len(m.Loops) - 1
	if m.Cache.lists[depth] == nil {
		return m.readList(m.Loops[depth], depth)
	}
	return m.Cache.lists[depth], nil
}

// readList evaluates the for_each of a loop that stands within so many others.
func (m *Machine) readList(loop Loop, depth int) (*list, error) {
	name, around := loop.Task.ForEach, m.Loops[:depth]
	var data any
	var added []string
	i := ledger.Named(m.Extracted, name)
	isNamed := i >= 0 && !slices.Contains(fieldsReadIn(around), name)
	if isNamed {
		data, added = shape.Decode(m.Extracted[i].Data), m.Extracted[i].Added
	} else {
		value, err := m.scopeIn(around, loop.Task).Eval(name)
		if err != nil {
			return nil, err
		}
		data = shape.Decode(shape.Encode(value))
	}
	items := ledger.ItemsOf(data)
	switch {
	case items == nil:
		return nil, fmt.Errorf("for_each needs a list, and %s is %s", name, words.Cut(string(shape.Encode(data)), 80))
	case len(items) > mostItems:
		return nil, fmt.Errorf("%s has %d items, over the limit of %d for a loop", name, len(items), mostItems)
	}

	notInKey := added // a field that a loop has added must not change an item's key
	if depth == 0 && !isNamed {
		if source, _ := m.placesInSource(name, items); source >= 0 {
			notInKey = m.Extracted[source].Added
		}
	}
	made := &list{keys: keysOf(items, notInKey), added: added, body: loopbody.Of(loop.Task), earlier: map[string]ledger.Item{}}
	for _, item := range items {
		made.items = append(made.items, shape.Encode(item))
		made.values = append(made.values, m.digestOf(item, added))
	}
	// An inner item may have been done although its outer one was not. Only a person lets its calls be made again.
	for _, outer := range m.Items[m.FirstItem:] {
		for _, inner := range outer.Items {
			if ledger.IsOpen(outer) {
				made.earlier[inner.Memo.Key] = ledger.Item{Status: ledger.NotRun, Memo: inner.Memo}
			}
		}
	}
	if loop.Mends {
		for _, item := range ofLoop(m.Outcomes(), loop) {
			made.earlier[item.Memo.Key] = item
		}
	}
	if m.Cache.lists == nil {
		m.Cache.lists = map[int]*list{}
	}
	m.Cache.lists[depth] = made
	return made, nil
}

// keysOf returns for each item its address, or else the fields that it was read with, as a digest.
func keysOf(items []any, added []string) []string {
	keys, seen := make([]string, len(items)), map[string]int{}
	for i, item := range items {
		if record, isRecord := item.(shape.Object); isRecord {
			item = slices.DeleteFunc(slices.Clone(record), func(m shape.Member) bool { return slices.Contains(added, m.Key) })
			if !shape.IsEmpty(record.Get("url")) {
				item = record.Get("url")
			}
		}
		key := fmt.Sprintf("%.8x", sha256.Sum256(shape.Encode(item)))
		seen[key]++
		keys[i] = fmt.Sprint(key, "-", seen[key])
	}
	return keys
}
