package report

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/xlsx"
	"github.com/graphrun/graphrun/nodes"
)

// A Table is data as texts under headings.
type Table struct {
	Columns []string   `json:"columns"`
	Rows    [][]string `json:"rows"`
	// IsNumber marks the columns in which every value is a number, and none a text that only looks like one.
	IsNumber []bool `json:"-"`
}

// DataTable returns a result's data as a table. Values that were read keep their names, and an empty list its headings.
// For a dry run that has held changes, it returns those.
func DataTable(result agent.Result) Table {
	if hasHeld(result) {
		return heldTable(result.DryRun.WouldSend)
	}
	if named := namedValues(result); named != nil {
		return layOutNamed(named, result)
	}
	table := layOut(dataOf(result), result.Items)
	if len(table.Rows) == 0 {
		for _, e := range result.Extracted {
			if len(e.Columns) > 0 {
				table.Columns = e.Columns
			}
		}
	}
	return table
}

// layOut lays data out with a record to a row. A list that is an object's only member counts as the data.
func layOut(data json.RawMessage, looped []nodes.Item) Table {
	value := shape.Decode(data)
	if object, ok := value.(shape.Object); ok && len(object) == 1 {
		if list, ok := object[0].Value.([]any); ok {
			value = list
		}
	}
	items, isList := value.([]any)
	if !isList && !shape.IsEmpty(value) {
		items = []any{value}
	}
	return TableOf(withInnerRows(recordsOf(items, "value"), looped))
}

// recordsOf makes a record of each item that is a plain value, with that value under the key.
func recordsOf(items []any, key string) []shape.Object {
	records := make([]shape.Object, len(items))
	for i, item := range items {
		if records[i], _ = item.(shape.Object); records[i] == nil {
			records[i] = shape.Object{{Key: key, Value: item}}
		}
	}
	return records
}

// TableOf gives each key of the records a column. A key that one record has twice gets two.
func TableOf(records []shape.Object) Table {
	type column struct {
		key string
		nth int
	}
	var t Table
	places := map[column]int{}
	for _, record := range records {
		row, seen := make([]string, len(t.Columns)), map[string]int{}
		for _, member := range record {
			seen[member.Key]++
			own := column{member.Key, seen[member.Key]}
			if _, known := places[own]; !known {
				places[own], t.Columns, row = len(t.Columns), append(t.Columns, member.Key), append(row, "")
				t.IsNumber = append(t.IsNumber, true)
			}
			place := places[own]
			_, isNumber := member.Value.(json.Number)
			row[place] = cellOf(member.Value)
			t.IsNumber[place] = t.IsNumber[place] && (isNumber || row[place] == "")
		}
		t.Rows = append(t.Rows, row)
	}
	for i, row := range t.Rows {
		t.Rows[i] = append(row, make([]string, len(t.Columns)-len(row))...)
	}
	return t
}

// cellOf writes a value as one text. A list of plain values is joined by commas.
func cellOf(value any) string {
	switch v := value.(type) {
	case nil:
		return ""
	case string:
		return v
	case []any:
		var texts []string
		for _, item := range v {
			switch item.(type) {
			case shape.Object, []any:
				return string(shape.Encode(value))
			}
			texts = append(texts, cellOf(item))
		}
		return strings.Join(texts, ", ")
	}
	return string(shape.Encode(value))
}

var (
	formula     = regexp.MustCompile(`^[\s\x{FEFF}]*[=+\-@＝＋－＠]|^[\t\r]`)
	plainNumber = regexp.MustCompile(`^-\d+([.,]\d+)?$`)
)

// CSV puts an apostrophe before each cell that a spreadsheet would run.
func (t Table) CSV() []byte {
	if len(t.Columns) == 0 {
		return []byte{}
	}
	var b bytes.Buffer
	w := csv.NewWriter(&b)
	for _, row := range slices.Concat([][]string{t.Columns}, t.Rows) {
		row = slices.Clone(row)
		for i, cell := range row {
			if formula.MatchString(cell) && !plainNumber.MatchString(cell) {
				row[i] = "'" + cell
			}
		}
		_ = w.Write(row) // into memory
	}
	w.Flush()
	return b.Bytes()
}

// IsTable reports whether a file's name asks for a table.
func IsTable(path string) bool {
	return isWorkbook(path) || strings.EqualFold(filepath.Ext(path), ".csv")
}

func isWorkbook(path string) bool { return strings.EqualFold(filepath.Ext(path), ".xlsx") }

// As returns the table as a workbook if a file's name asks for one, and otherwise as CSV.
func (t Table) As(path string) ([]byte, error) {
	if isWorkbook(path) {
		return xlsx.Write(t.Columns, t.Rows, t.IsNumber)
	}
	return t.CSV(), nil
}
