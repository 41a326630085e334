package program

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/expression"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/weburl"
	"github.com/graphrun/graphrun/nodes/internal/ledger"
	"github.com/graphrun/graphrun/planner"
)

// rows are the records from which a loop's items come.
type rows struct {
	records []map[string]string
	// source is the data that has them, which is the zero value for a list that no page gave.
	source ledger.Extracted
	// item is the one at index. It is kept from task to task, since the browser notes in it what it has seen.
	item  executor.Item
	index int
	// wereTouched says that an entry between the list's read and the one at the index scanned may have changed a row.
	wereTouched bool
	scanned     int
}

// rowOf returns the loop's item for the browser, so that a task's target finds the item's own row and no
// namesake's. It returns nil if no target of the task is written with the item, or the item is no record.
func (m *Machine) rowOf(task planner.Task) *executor.Item {
	if !m.InLoop() || !aimsBy(task, m.namesOfItem(task.Given)) {
		return nil
	}
	list, err := m.list()
	if err != nil {
		return nil // the loop fails for that at the end of this item
	}
	if list.rows == nil {
		list.rows = m.rowsBehind(list)
	}
	rows, loop := list.rows, m.Loop()
	fields, isOneOfSeveral := recordFor(list.items[loop.Index], rows.source.Added, rows.records)
	if fields == nil {
		return nil
	}
	item := &rows.item
	if rows.index != loop.Index {
		rows.index, item.Found = loop.Index, nil
	}
	item.Fields, item.IsOneOfSeveral, item.List, item.Address, item.Read = fields, isOneOfSeveral, rows.records, rows.source.URL, m.Began

	// A press needs the row as it was read, but for the item's own work. A read may as well look for the result of earlier work.
	rows.wereTouched, rows.scanned = rows.wereTouched || rows.areTouchedBy(m.Ledger[rows.scanned:]), len(m.Ledger)
	onlyReads := !slices.ContainsFunc(task.Calls, func(call executor.Call) bool { return !executor.TraitsOf(call.Tool).ReadsOnly })
	item.MayDiffer = !rows.source.Exact || rows.areTouchedBy(m.Ledger[loop.Frame.FirstEntry:]) || onlyReads && rows.wereTouched
	return item
}

func (r *rows) areTouchedBy(entries []ledger.Entry) bool {
	return slices.ContainsFunc(ledger.Calls(entries), func(call ledger.CallRecord) bool {
		wasAimedAtARow := call.Exact && !executor.TraitsOf(call.Tool).ReadsOnly && len(call.Targets) > 0
		return wasAimedAtARow || len(call.Changes) > 0 && weburl.Origin(call.URL) == weburl.Origin(r.source.URL)
	})
}

// aimsBy reports whether the calls of a task, as it was written, look for something that one of these names gives.
func aimsBy(task planner.Task, names []string) (aims bool) {
	planner.Task{Calls: task.Calls, Links: task.Links}.Expand(func(text string, _ func(string) string, sought bool) string {
		aims = aims || sought && mentionsAny(text, names)
		return text
	})
	return aims
}

// rowsBehind returns all the records of the list that a loop names. A loop over
// filter(users, .State == "expired") has only some of them, and a namesake may be among the others.
func (m *Machine) rowsBehind(l *list) *rows {
	read, data := &rows{}, shape.Encode(l.items)
	if source := m.sourceOf(m.Loop().Task.ForEach); source >= 0 {
		read.source = m.Extracted[source]
		data = read.source.Data
	}
	items := ledger.ItemsOf(shape.Decode(data))
	for _, item := range items {
		if record := textsOf(item, read.source.Added); record != nil {
			read.records = append(read.records, record)
		}
	}
	for i, entry := range m.Ledger {
		if entry.Description == read.source.Task && entry.Origin == read.source.Origin {
			read.scanned = i + 1
		}
	}
	return read
}

// recordFor returns the record that an item is, or was made from as by map(users, .Name). That is
// the record with the most of the item's texts, or the first of several such. It returns nil if there is none.
func recordFor(item json.RawMessage, added []string, records []map[string]string) (best map[string]string, isOneOfSeveral bool) {
	value := shape.Decode(item)
	own := textsOf(value, added)
	if i := slices.IndexFunc(records, func(record map[string]string) bool { return maps.Equal(record, own) }); i >= 0 {
		return records[i], false
	}
	if own == nil {
		own = map[string]string{"": expression.Text(value)}
	}
	most := 0
	for _, record := range records {
		shared, texts := 0, slices.Collect(maps.Values(record))
		for _, text := range own {
			if text != "" && slices.Contains(texts, text) {
				shared++
			}
		}
		if shared > most {
			best, most, isOneOfSeveral = record, shared, false
		} else if shared == most && best != nil {
			isOneOfSeveral = true
		}
	}
	return best, isOneOfSeveral
}

// textsOf returns the fields that a record was read with, or nil for any other value.
func textsOf(value any, added []string) map[string]string {
	record, isRecord := value.(shape.Object)
	if !isRecord {
		return nil
	}
	texts := map[string]string{}
	for _, field := range record {
		values, isList := field.Value.([]any)
		if !isList {
			values = []any{field.Value}
		}
		var lines []string
		for _, v := range values {
			lines = append(lines, expression.Text(v))
		}
		if !slices.Contains(added, field.Key) {
			texts[field.Key] = strings.Join(lines, "\n")
		}
	}
	return texts
}
