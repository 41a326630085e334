package batch

import (
	"fmt"
	"slices"

	"github.com/graphrun/graphrun/internal/tabular"
	"github.com/graphrun/graphrun/internal/xlsx"
)

// fromWorkbook reads the one sheet that has the header.
func (r *Reader) fromWorkbook(data []byte) ([]Task, error) {
	sheets, err := xlsx.ReadAsShown(data, r.Sheet)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", r.Path, err)
	}
	t := r.newTable()
	var names []string
	var rows []tabular.Row
	for _, sheet := range sheets {
		if _, score := t.findHeader(sheet.Rows); score > 0 {
			names, rows = append(names, sheet.Name), sheet.Rows
		}
	}
	if len(names) > 1 {
		return nil, mendable{
			problem:   fmt.Sprintf("%s has tasks on the sheets %q", r.Path, names),
			byFlag:    "choose one with --sheet",
			inConsole: "hide the sheets that are not to be run",
		}
	}

	// Whoever has filtered a sheet may mean only the rows in view, or may have forgotten the filter.
	start, _ := t.findHeader(rows)
	if i := slices.IndexFunc(rows[start:], func(row tabular.Row) bool { return row.IsHidden && row.Width() > 0 }); i >= 0 {
		return nil, fmt.Errorf("%s has hidden rows, such as row %d: show those that are to be run, and delete the others", r.Path, rows[start+i].Line)
	}
	padToWidest(rows[start:])
	return t.tasks(rows)
}

// padToWidest adds the empty cells that a workbook leaves out at the end of a row.
func padToWidest(rows []tabular.Row) {
	width := 0
	for _, row := range rows {
		width = max(width, len(row.Cells))
	}
	for i, row := range rows {
		if row.Width() > 0 {
			rows[i].Cells = slices.Concat(row.Cells, make([]string, width-len(row.Cells)))
		}
	}
}
