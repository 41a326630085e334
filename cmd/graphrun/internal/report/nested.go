package report

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/nodes"
)

// withInnerRows gives each item of an inner loop a row, in which the fields of its outer item are repeated.
// Suppose a loop went through the issues of each project. The columns are then Project, issues.Number and issues.Subject,
// and a project with no issues keeps one row. The items are those of the loops over these records.
func withInnerRows(records []shape.Object, looped []nodes.Item) []shape.Object {
	var levels [][]string // for each depth, the fields that its loops went through
	for len(looped) > 0 {
		var inner []nodes.Item
		for _, item := range looped {
			inner = append(inner, item.Items...)
		}
		if len(inner) > 0 {
			levels = append(levels, listsWithin(looped...))
		}
		looped = inner
	}
	return unfolded(records, levels)
}

func unfolded(records []shape.Object, levels [][]string) (rows []shape.Object) {
	if len(levels) == 0 {
		return records
	}
	for _, record := range records {
		own, within := split(record, levels[0])
		before := len(rows)
		for _, list := range within {
			items, _ := list.Value.([]any)
			for _, inner := range unfolded(recordsOf(items, "value"), levels[1:]) {
				row := slices.Clone(own)
				for _, field := range inner {
					row = append(row, shape.Member{Key: list.Key + "." + field.Key, Value: field.Value})
				}
				rows = append(rows, row)
			}
		}
		if len(rows) == before {
			rows = append(rows, own)
		}
	}
	return rows
}

// listsWithin returns the names of the fields that the loops within these items went through.
func listsWithin(items ...nodes.Item) (lists []string) {
	for _, item := range items {
		record, _ := shape.Decode(item.Item).(shape.Object)
		for _, field := range record {
			_, isList := field.Value.([]any)
			goesThrough := func(inner nodes.Item) bool { return strings.Contains(inner.List, field.Key) }
			if isList && !slices.Contains(lists, field.Key) && slices.ContainsFunc(item.Items, goesThrough) {
				lists = append(lists, field.Key)
			}
		}
	}
	return lists
}

// split takes the lists with these names out of a record. An item that was skipped has "" for such a list.
func split(record shape.Object, lists []string) (own, within shape.Object) {
	for _, field := range record {
		_, isList := field.Value.([]any)
		if (isList || field.Value == "") && slices.Contains(lists, field.Key) {
			within = append(within, field)
		} else {
			own = append(own, field)
		}
	}
	return own, within
}

// withoutInnerLists returns an item without the lists that the loops within it went through.
func withoutInnerLists(item nodes.Item) json.RawMessage {
	record, isRecord := shape.Decode(item.Item).(shape.Object)
	if !isRecord {
		return item.Item
	}
	own, _ := split(record, listsWithin(item))
	return shape.Encode(own)
}
