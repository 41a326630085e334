package program

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/internal/expression"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/nodes/internal/ledger"
)

// This file finds the list that a loop's items come from, and gives that list the fields which the loop has read.

// sourceOf returns the index of the data that a for_each names, or -1.
// Of several lists, as in filter(users, .Name in leavers), the items come from the one that is named first.
func (m *Machine) sourceOf(forEach string) int {
	source := -1
	for i, data := range slices.Backward(m.Extracted) {
		if data.Name == "" || data.Name != forEach && !expression.Mentions(forEach, []string{data.Name}) {
			continue
		}
		isFirst := source < 0 || strings.Index(forEach, data.Name) < strings.Index(forEach, m.Extracted[source].Name)
		if isFirst && ledger.ItemsOf(shape.Decode(data.Data)) != nil {
			source = i
		}
	}
	return source
}

// placesInSource returns the source of a loop's items, and where each of them stands in it. That works for a list that
// was filtered, sorted or cut. The source is -1 if an item is none of its own, as one that map has made is not.
func (m *Machine) placesInSource(forEach string, items []any) (source int, places []int) {
	if source = m.sourceOf(forEach); source < 0 {
		return -1, nil
	}
	// An expression does not keep the order of a record's fields, and Marshal sorts them.
	contentOf := func(item any) string {
		content, _ := json.Marshal(expression.FromJSON(shape.Encode(item)))
		return string(content)
	}
	free := map[string][]int{}
	for place, item := range ledger.ItemsOf(shape.Decode(m.Extracted[source].Data)) {
		content := contentOf(item)
		free[content] = append(free[content], place)
	}
	for _, item := range items {
		content := contentOf(item)
		if len(free[content]) == 0 {
			return -1, nil
		}
		places, free[content] = append(places, free[content][0]), free[content][1:]
	}
	return source, places
}

// addFields gives the source of a loop's items the fields that the loop has read for them. An item that lacks one gets "".
func (m *Machine) addFields(forEach string, list *list, ended []ledger.Item) {
	source, places := m.placesInSource(forEach, ledger.ItemsOf(shape.Decode(shape.Encode(list.items))))
	if source < 0 {
		return
	}
	byKey := map[string]json.RawMessage{}
	for _, item := range ended {
		byKey[item.Memo.Key] = item.Item
	}
	data := m.Extracted[source]
	items, hasGrown := slices.Clone(ledger.ItemsOf(shape.Decode(data.Data))), false
	for i, place := range places {
		record, isRecord := items[place].(shape.Object)
		worked := byKey[list.keys[i]]
		if !isRecord || worked == nil || string(worked) == string(list.items[i]) {
			continue
		}
		fields, _ := shape.Decode(worked).(shape.Object)
		for _, field := range fields {
			if record.Get(field.Key) == nil && !slices.Contains(data.Added, field.Key) {
				data.Added = append(slices.Clip(data.Added), field.Key)
			}
			record = record.With(field.Key, field.Value)
		}
		items[place], hasGrown = record, true
	}
	if !hasGrown {
		return
	}
	for i := range items {
		for _, field := range data.Added {
			if record, isRecord := items[i].(shape.Object); isRecord && record.Get(field) == nil {
				items[i] = record.With(field, "")
			}
		}
	}
	data.Data = shape.Encode(ledger.WithItems(shape.Decode(data.Data), items))
	m.Extracted = slices.Clone(m.Extracted)
	m.Extracted[source] = data
	m.Run.Proof.Retrieval(source)
}
