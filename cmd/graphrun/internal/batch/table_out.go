package batch

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/graphrun/graphrun/cmd/graphrun/internal/report"
	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/conceal"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/internal/textfile"
	"github.com/graphrun/graphrun/nodes"
)

// journalOf returns the file of JSON Lines that has the results. For a table it is one beside it, since a table cannot be
// added to safely: its columns are known only at the end. An earlier release wrote JSON Lines whatever the name, and such a file goes on.
func journalOf(path string, how Opening) (journal, table string, _ error) {
	old, _ := os.ReadFile(path) // a file that cannot be read is reported when it is written
	if !report.IsTable(path) || bytes.HasPrefix(old, []byte("{")) || how.Endless {
		return path, "", nil
	}
	journal = path + ".jsonl"
	switch {
	case len(old) == 0:
	case !exists(journal):
		return "", "", fmt.Errorf("%s is not a file of results, or %s is gone: pass another --out", path, journal)
	case how.Fresh:
		return journal, path, textfile.Write(path+".old", old)
	}
	return journal, path, nil
}

// WriteTable writes the CSV or the workbook, if one was asked for: each task's own columns, and beside them how it ended and what it read.
func (r *Results) WriteTable(tasks []Task, secrets executor.Secrets) error {
	if r.table == "" {
		return nil
	}
	journal, err := os.ReadFile(r.file.Name())
	if err != nil {
		return err
	}
	ended, passwords := map[any]shape.Object{}, []string(nil)
	for text := range bytes.Lines(journal) {
		result, _ := shape.Decode(text).(shape.Object)
		ended[result.Get("run_id")] = outcomeOf(result)
		if names, _ := textsOf(result.Get("passwords")); len(names) > 0 {
			passwords = slices.Compact(slices.Sorted(slices.Values(append(passwords, names...))))
		}
	}

	var given, found []shape.Object
	for _, task := range tasks {
		outcome := ended[r.log.latestRun(task.Goal.RunID)]
		if task.Err != nil {
			outcome = shape.Object{{Key: "status", Value: "failed"}, {Key: "reason", Value: fmt.Sprintf("line %d: %v", task.Line, task.Err)}}
		}
		if outcome == nil {
			outcome = outcomeOf(shape.Object{{Key: "status", Value: string(nodes.NotRun)}})
		}
		columns := slices.Clone(task.columns())
		for i, column := range columns {
			if task.isPassword(column.Key, passwords) { // also in the rows that were not run
				columns[i].Value = template.Of(column.Key)
			}
		}
		given, found = append(given, columns), append(found, outcome)
	}
	table := beside(report.TableOf(given), report.TableOf(found))
	for _, row := range table.Rows {
		for i, cell := range row {
			row[i] = conceal.Line(secrets.Redact(cell), nil)
		}
	}
	data, err := table.As(r.table)
	if err != nil {
		return err
	}
	return textfile.Write(r.table, data)
}

// columns returns a task as it was given.
func (t Task) columns() shape.Object {
	if t.cells != nil || t.Err != nil {
		return t.cells
	}
	columns := shape.Object{{Key: "id", Value: t.ID}}
	for _, name := range slices.Sorted(maps.Keys(t.Goal.Vars)) {
		columns = append(columns, shape.Member{Key: name, Value: t.Goal.Vars[name]})
	}
	return columns
}

func outcomeOf(result shape.Object) (outcome shape.Object) {
	for _, key := range []string{"status", "reason", "answer", "url", "run_id"} {
		outcome = append(outcome, shape.Member{Key: key, Value: result.Get(key)})
	}
	read, _ := result.Get("read").(shape.Object)
	return append(outcome, read...)
}

// beside joins two tables row by row. A heading of the second that is taken gets "result " before it.
func beside(left, right report.Table) report.Table {
	for _, heading := range right.Columns {
		for indexOf(left.Columns, heading) >= 0 {
			heading = "result " + heading
		}
		left.Columns = append(left.Columns, heading)
	}
	left.IsNumber = append(left.IsNumber, right.IsNumber...)
	for i := range left.Rows {
		left.Rows[i] = append(left.Rows[i], right.Rows[i]...)
	}
	return left
}
