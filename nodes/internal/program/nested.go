package program

import (
	"slices"
	"strings"

	"github.com/graphrun/graphrun/internal/expression"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/words"
	"github.com/graphrun/graphrun/nodes/internal/ledger"
)

// This file has what a loop within a loop needs.

// within names the items of the loops around the innermost one, as in ", in Alpha".
func (m *Machine) within() (text string) {
	for _, outer := range slices.Backward(m.Loops[:len(m.Loops)-1]) {
		text += ", in " + words.Cut(ledger.Label(outer.Frame.Item), 100)
	}
	return text
}

// addFieldsWithin is addFields for a loop that has ended within another. Suppose it went through project.issues, and read a
// due date for each. The project's issues then have that field. A list that was computed, as by a filter, is nobody's field.
func (m *Machine) addFieldsWithin(name string, ended []ledger.Item) {
	outer := m.Loop()
	if owner, field, hasOwner := strings.Cut(name, "."); hasOwner && (owner == expression.Item || owner == outer.Task.ItemName) {
		name = field
	}
	record, _ := shape.Decode(outer.Frame.Item).(shape.Object)
	if list, isList := record.Get(name).([]any); !isList || len(list) != len(ended) {
		return
	}
	items := make([]any, len(ended))
	for i, item := range ended {
		items[i] = shape.Decode(item.Item)
	}
	outer.Frame.Item = shape.Encode(record.With(name, withSameFields(items)))
}

// withSameFields gives each record "" for a field that only others have, such as one that was read while this record was skipped.
func withSameFields(items []any) []any {
	var blank shape.Object
	for _, item := range items {
		record, _ := item.(shape.Object)
		for _, field := range record {
			blank = blank.With(field.Key, "")
		}
	}
	for i, item := range items {
		record, isRecord := item.(shape.Object)
		if !isRecord {
			continue
		}
		for _, field := range blank {
			if !slices.ContainsFunc(record, func(own shape.Member) bool { return own.Key == field.Key }) {
				record = append(record, field)
			}
		}
		items[i] = record
	}
	return items
}
