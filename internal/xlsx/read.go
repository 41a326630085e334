// Package xlsx reads and writes Excel's workbooks. It is the only package that imports the library for that.
package xlsx

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/graphrun/graphrun/internal/safely"
	"github.com/graphrun/graphrun/internal/tabular"
)

// largestUnpacked bounds the memory that a workbook can take. It is a ZIP archive, so a small file may unpack to any size.
const largestUnpacked = 128 << 20

// Read returns the rows of the sheet with a name, or else of the first visible sheet with a table. A sheet of one column, which may be
// a cover, is taken only if there is no other. The note names the other sheets.
//
// Its cells are for computing with. A date is written as 2026-01-31, a formula gives its value, and a number is not rounded as it is shown.
func Read(data []byte, name string) (rows []tabular.Row, note string, err error) {
	err = inWorkbook(data, name, func(file *excelize.File, sheets []string) error {
		var chosen string
		for _, sheet := range sheets {
			found, err := readSheet(file, sheet, false)
			if err != nil {
				return err
			}
			isTable := slices.ContainsFunc(found, func(row tabular.Row) bool { return row.Width() > 1 })
			if isTable || len(rows) == 0 {
				rows, chosen = found, sheet
			}
			if isTable {
				break
			}
		}
		if len(rows) == 0 {
			return errors.New("it has no sheet with anything in it")
		}
		if len(sheets) > 1 {
			note = fmt.Sprintf("this is the sheet %q of %q", chosen, sheets)
		}
		return nil
	})
	return rows, note, err
}

// A Sheet is one of a workbook.
type Sheet struct {
	Name string
	Rows []tabular.Row
}

// ReadAsShown returns the sheet with a name, or else all the visible ones.
//
// Its cells are for typing into a page, so they are as a person sees them in Excel, unless that would lose digits or leave a date in doubt.
func ReadAsShown(data []byte, name string) (read []Sheet, err error) {
	err = inWorkbook(data, name, func(file *excelize.File, sheets []string) error {
		for _, sheet := range sheets {
			rows, err := readSheet(file, sheet, true)
			if err != nil {
				return err
			}
			read = append(read, Sheet{Name: sheet, Rows: rows})
		}
		return nil
	})
	return read, err
}

// inWorkbook opens a workbook, and calls read with the sheet that is wanted, or else with the visible ones.
func inWorkbook(data []byte, wanted string, read func(file *excelize.File, sheets []string) error) error {
	return safely.Call(func() error { // the library may panic on damage
		file, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: largestUnpacked, UnzipXMLSizeLimit: largestUnpacked})
		if err != nil && strings.Contains(err.Error(), "unzip size") { // the library has no type for this error
			return fmt.Errorf("it unpacks to more than the limit of %d MB", largestUnpacked>>20)
		}
		if err != nil {
			return fmt.Errorf("it is no .xlsx workbook, or it is damaged or has a password (%w)", err)
		}
		defer file.Close()
		sheets := slices.DeleteFunc(file.GetSheetList(), func(name string) bool {
			if wanted != "" {
				return !strings.EqualFold(strings.TrimSpace(name), strings.TrimSpace(wanted))
			}
			isVisible, _ := file.GetSheetVisible(name) // the name is the library's own
			return !isVisible
		})
		if len(sheets) == 0 && wanted != "" {
			return fmt.Errorf("it has no sheet %q, only %q", wanted, file.GetSheetList())
		}
		return read(file, sheets)
	})
}
