package xlsx

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/graphrun/graphrun/internal/tabular"
)

// A sheet is one that is being read.
type sheet struct {
	*excelize.File
	name string
	// countsFrom1904 is true in workbooks from old Macs, whose dates have another first day.
	countsFrom1904 bool
	asShown        bool
	formats        map[int]format // by the number of a style
}

func readSheet(file *excelize.File, name string, asShown bool) ([]tabular.Row, error) {
	rows, err := storedRows(file, name)
	if err != nil {
		return nil, err
	}
	properties, _ := file.GetWorkbookProps() // without them the defaults hold
	s := sheet{File: file, name: name, countsFrom1904: properties.Date1904 != nil && *properties.Date1904, asShown: asShown, formats: map[int]format{}}
	for _, row := range rows {
		for i, stored := range row.Cells {
			cell, _ := excelize.CoordinatesToCellName(i+1, row.Line) // the library has just read it there
			if row.Cells[i], row.IsNumber[i], err = s.valueOf(cell, stored); err != nil {
				return nil, fmt.Errorf("the cell %s: %w", cell, err)
			}
		}
	}
	return rows, s.fillMerged(rows)
}

// fillMerged gives a cell that spans several rows to each of them. A number that is read for computing is given only once, or a sum would be too large.
func (s sheet) fillMerged(rows []tabular.Row) error {
	merged, err := s.GetMergeCells(s.name, true)
	for _, area := range merged {
		column, first, _ := excelize.CellNameToCoordinates(area.GetStartAxis())
		_, last, _ := excelize.CellNameToCoordinates(area.GetEndAxis())
		if first < 1 || first > len(rows) || column > len(rows[first-1].Cells) {
			continue
		}
		text, isNumber := rows[first-1].Cells[column-1], rows[first-1].IsNumber[column-1]
		for i := first; i < min(last, len(rows)) && (s.asShown || !isNumber); i++ {
			if row := &rows[i]; row.Width() > 0 {
				missing := max(0, column-len(row.Cells))
				row.Cells, row.IsNumber = append(row.Cells, make([]string, missing)...), append(row.IsNumber, make([]bool, missing)...)
				row.Cells[column-1], row.IsNumber[column-1] = text, isNumber
			}
		}
	}
	return err
}

// storedRows returns the cells as the file has them. It streams, so a sheet that is too large is never loaded.
func storedRows(file *excelize.File, name string) (rows []tabular.Row, _ error) {
	stream, err := file.Rows(name)
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	count, used := 0, 0
	for stream.Next() {
		isHidden := stream.GetRowOpts().Hidden
		cells, err := stream.Columns(excelize.Options{RawCellValue: true})
		if err != nil {
			return nil, err
		}
		if count += max(1, len(cells)); count > tabular.MostCells {
			return nil, fmt.Errorf("the sheet %q is over the limit of %d cells", name, tabular.MostCells)
		}
		rows = append(rows, tabular.Row{Line: len(rows) + 1, Cells: cells, IsNumber: make([]bool, len(cells)), IsHidden: isHidden})
		if len(cells) > 0 {
			used = len(rows)
		}
	}
	return rows[:used], stream.Error()
}

// valueOf returns what a cell means, given what is stored in it.
func (s sheet) valueOf(cell, stored string) (text string, isNumber bool, _ error) {
	if _, err := strconv.ParseFloat(stored, 64); err != nil && stored != "" {
		return stored, false, nil
	}
	kind, err := s.GetCellType(s.name, cell)
	if err != nil {
		return "", false, err
	}
	isText := kind == excelize.CellTypeSharedString || kind == excelize.CellTypeInlineString || kind == excelize.CellTypeFormula
	if stored == "" { // a program that writes a formula often leaves it to Excel to work it out
		if formula, _ := s.GetCellFormula(s.name, cell); formula == "" {
			return "", false, nil
		}
		if stored, err = s.CalcCellValue(s.name, cell, excelize.Options{RawCellValue: true}); err != nil && !strings.HasPrefix(stored+err.Error(), "#") {
			return "", false, fmt.Errorf("its formula has no stored value, and cannot be worked out: %w", err)
		} else if err != nil && stored == "" {
			stored = err.Error() // such as #DIV/0!, which Excel shows too
		}
		isText = false
	}
	if kind == excelize.CellTypeBool {
		return strings.ToUpper(strconv.FormatBool(stored == "1" || stored == "TRUE")), false, nil
	}
	if isText || !storedNumber.MatchString(stored) {
		return stored, false, nil
	}
	return s.numberOf(cell, stored)
}
