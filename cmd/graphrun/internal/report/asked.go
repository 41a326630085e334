package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

// A section is a part of a result's data as a person is shown it. One that is no list has a single row of named values.
type section struct {
	name   string
	isList bool
	Table
}

// askedFor returns the data that follows the answer. That is data with a schema, a recipe's data, and a list that the goal was after.
// What a model has read only to write its answer is left out. With no answer, it is all that was gathered.
func askedFor(result agent.Result, hasSchema bool) []section {
	if hasSchema && result.Status == planner.Passed && string(result.Data) != "{}" {
		return sectionsOf(shape.Decode(result.Data), result.Items)
	}
	isOnlyRead := string(result.Data) == "{}" || isAllThatWasRead(result) || namesEach(result)
	value := shape.Decode(result.Data)
	if isOnlyRead {
		value = readUnderNames(result.Extracted)
	}
	sections := sectionsOf(value, result.Items)
	isReplay := slices.ContainsFunc(result.History, func(e nodes.Entry) bool { return e.Origin.Step > 0 })
	switch {
	case result.Answer == "":
		return sections
	case isReplay:
	case isOnlyRead && !endsOnAList(result), !isOnlyRead && isOneRecordForEachPage(sections, result):
		return nil
	case isOnlyRead:
		sections = slices.DeleteFunc(sections, func(s section) bool { return !s.isList })
	}
	return slices.DeleteFunc(sections, func(s section) bool { return s.isSaidBy(result.Answer) })
}

// readUnderNames returns all that was read. What several pages gave under one name becomes one list.
func readUnderNames(all []nodes.Extracted) (named shape.Object) {
	for _, e := range all {
		value := shape.Decode(e.Data)
		if i := slices.IndexFunc(named, func(m shape.Member) bool { return m.Key == nameOf(e) }); i >= 0 {
			named[i].Value = slices.Concat(asList(named[i].Value), asList(value))
		} else {
			named = append(named, shape.Member{Key: nameOf(e), Value: value})
		}
	}
	return named
}

func asList(value any) []any {
	if list, isList := value.([]any); isList {
		return list
	}
	return []any{value}
}

// endsOnAList reports whether the last thing that a run did was to read a list. One that it went on to work with was only a means.
func endsOnAList(result agent.Result) bool {
	if len(result.Extracted) == 0 {
		return false
	}
	isChange := func(change executor.Change) bool { return !change.Lookup }
	for _, entry := range slices.Backward(result.History) {
		if entry.Type == planner.Retrieval {
			break
		}
		if slices.ContainsFunc(entry.Calls, func(call nodes.CallRecord) bool { return slices.ContainsFunc(call.Changes, isChange) }) {
			return false
		}
	}
	last := result.Extracted[len(result.Extracted)-1]
	_, isList := shape.Decode(last.Data).([]any)
	followsLinks := slices.ContainsFunc(result.History, func(e nodes.Entry) bool { return len(e.Links)+len(e.URLs) > 0 })
	if last.Exact || isList && !followsLinks { // a page's own list may have just one item
		return slices.ContainsFunc(sectionsOf(shape.Decode(last.Data), nil), func(s section) bool { return s.isList })
	}
	fromItsTask := slices.DeleteFunc(slices.Clone(result.Extracted), func(e nodes.Extracted) bool { return nameOf(e) != nameOf(last) })
	return !isOneRecordForEachPage(sectionsOf(readUnderNames(fromItsTask)[0].Value, nil), result)
}

// isOneRecordForEachPage reports whether data has no more rows than a model has read pages, as the summaries of articles have.
func isOneRecordForEachPage(sections []section, result agent.Result) bool {
	followed, extracted := 0, 0
	for _, entry := range result.History {
		followed += len(entry.Links) + len(entry.URLs)
	}
	for _, e := range result.Extracted {
		if !e.Exact {
			extracted++
		}
	}
	isLonger := func(s section) bool {
		isOfPoints := followed > 0 && slices.Equal(s.Columns, []string{cmp.Or(s.name, plainValue)}) // an article's key points
		return len(s.Rows) > max(followed, extracted) && !isOfPoints
	}
	return extracted > 0 && !slices.ContainsFunc(sections, isLonger)
}

// plainValue heads the column of values that have no name.
const plainValue = "value"

// sectionsOf makes one section of an object's single values, and one of each list in it.
func sectionsOf(value any, looped []nodes.Item) (sections []section) {
	object, isObject := value.(shape.Object)
	if !isObject && value != nil {
		object = shape.Object{{Value: value}}
	}
	var singles shape.Object
	for _, member := range flattened(object) {
		items, isList := member.Value.([]any)
		if !isList {
			singles = append(singles, shape.Member{Key: cmp.Or(member.Key, plainValue), Value: member.Value})
			continue
		}
		records := withInnerRows(recordsOf(items, cmp.Or(member.Key, plainValue)), looped)
		for i, record := range records {
			records[i] = flattened(record)
			for j, field := range records[i] {
				records[i][j].Value = inWords(field.Value)
			}
		}
		sections = append(sections, section{name: member.Key, isList: true, Table: TableOf(records)})
	}
	if len(singles) > 0 {
		sections = slices.Insert(sections, 0, section{Table: TableOf([]shape.Object{singles})})
	}
	return sections
}

// flattened gives each field of an inner object a name of its own, such as author.name.
func flattened(object shape.Object) (flat shape.Object) {
	for _, member := range object {
		inner, isObject := member.Value.(shape.Object)
		if !isObject {
			flat = append(flat, member)
		}
		for _, field := range flattened(inner) {
			flat = append(flat, shape.Member{Key: member.Key + "." + field.Key, Value: field.Value})
		}
	}
	return flat
}

// inWords writes any value as one text, with none of JSON's marks.
func inWords(value any) string {
	var parts []string
	separator := ", "
	switch v := value.(type) {
	case shape.Object:
		for _, member := range flattened(v) {
			parts = append(parts, member.Key+": "+inWords(member.Value))
		}
	case []any:
		for _, item := range v {
			if _, isRecord := item.(shape.Object); isRecord {
				separator = "; "
			}
			parts = append(parts, inWords(item))
		}
	default:
		return cellOf(value)
	}
	return strings.Join(parts, separator)
}

// isSaidBy reports whether an answer already has each value of the section: a single value after its name, and a row's values on one line.
func (s section) isSaidBy(answer string) bool {
	lines := strings.Split(answer, "\n")
	for _, row := range s.Rows {
		for i, cell := range row {
			name := s.Columns[i][strings.LastIndex(s.Columns[i], ".")+1:]
			if !s.isList && !strings.Contains(answer, name+": "+cell) {
				return false
			}
		}
		hasRow := func(line string) bool {
			return !slices.ContainsFunc(row, func(cell string) bool { return !hasWords(line, cell) })
		}
		if s.isList && (len(lines) < len(s.Rows) || !slices.ContainsFunc(lines, hasRow)) {
			return false
		}
	}
	return true
}

func hasWords(line, words string) bool {
	return words == "" || strings.Contains(line, words) && template.Compile(template.Literal(words)).In(line)
}

// uncitedSources returns the pages that a model has read, if the answer cites nothing.
func uncitedSources(result agent.Result) (sources []string) {
	if result.Answer == "" || strings.Contains(result.Answer, "://") {
		return nil
	}
	for _, e := range result.Extracted {
		if !e.Exact && e.Origin.Step == 0 && strings.HasPrefix(e.URL, "http") && !slices.Contains(sources, e.URL) {
			sources = append(sources, e.URL)
		}
	}
	return sources
}
