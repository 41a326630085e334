package report

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/nodes"
)

// nameOf returns the name under which something was read.
func nameOf(e nodes.Extracted) string { return cmp.Or(e.Name, e.Origin.Title, e.Task) }

// repeatNumber is what a replay puts after a title that an earlier read had too.
var repeatNumber = regexp.MustCompile(` \d+$`)

// namedValues returns the values of a result under their names, if its data is just what it has read. Otherwise it returns nil.
func namedValues(result agent.Result) shape.Object {
	if object, isObject := shape.Decode(result.Data).(shape.Object); isObject && len(object) > 0 {
		isMadeUp := func(member shape.Member) bool {
			unnumbered := repeatNumber.ReplaceAllString(member.Key, "")
			isItsRead := func(e nodes.Extracted) bool {
				return e.Origin.Step > 0 && (nameOf(e) == member.Key || nameOf(e) == unnumbered)
			}
			return !slices.ContainsFunc(result.Extracted, isItsRead)
		}
		if slices.ContainsFunc(object, isMadeUp) {
			return nil
		}
		return object
	}
	if !isAllThatWasRead(result) {
		return nil
	}
	var named shape.Object
	for _, e := range result.Extracted {
		text, isText := shape.Decode(e.Data).(string)
		if !isText {
			return nil
		}
		named = append(named, shape.Member{Key: nameOf(e), Value: text})
	}
	return named
}

// layOutNamed gives each item of a list a row, in which the single values are repeated. With no list, those values are
// the only row. With several lists, a first column says which of them a row belongs to.
func layOutNamed(named shape.Object, result agent.Result) Table {
	var lists, singles shape.Object
	for _, member := range named {
		if _, isList := member.Value.([]any); isList {
			lists = append(lists, member)
		} else {
			singles = append(singles, member)
		}
	}
	if len(lists) == 0 {
		return TableOf([]shape.Object{singles})
	}
	var rows, headings []shape.Object
	for _, list := range lists {
		var lead shape.Object
		if len(lists) > 1 {
			lead = shape.Object{{Key: "list", Value: list.Key}}
		}
		records := withInnerRows(recordsOf(list.Value.([]any), list.Key), result.Items)
		for _, record := range records {
			rows = append(rows, slices.Concat(lead, record, singles))
		}
		if len(records) == 0 {
			records = append(records, blankRecord(list.Key, result))
		}
		headings = append(headings, slices.Concat(lead, records[0]))
	}
	// These rows only put the columns in their places, which are then the same on a day when a list is empty.
	headings = append(headings, singles)
	table := TableOf(slices.Concat(headings, rows))
	table.Rows = table.Rows[len(headings):]
	return table
}

// blankRecord has the columns of the empty list with that name, as far as they are known.
func blankRecord(name string, result agent.Result) (record shape.Object) {
	for _, e := range result.Extracted {
		for _, column := range e.Columns {
			if nameOf(e) == name {
				record = record.With(column, nil)
			}
		}
	}
	return record
}
