// Package xlsx reads and writes Excel's workbooks. It is the only package that imports the library for that.
package xlsx

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/graphrun/graphrun/internal/safely"
	"github.com/graphrun/graphrun/internal/tabular"
)

// A workbook is a ZIP archive, so a small file may unpack to any size. These bound the memory that one can take.
const (
	largestUnpacked = 128 << 20
	mostCells       = 2_000_000
)

// Read returns the rows of the sheet with a name, or else of the first visible sheet that is not empty. The note names the other sheets.
//
// A date is written as 2026-01-31, and a formula gives its value. A number is not rounded as it is shown, but 007 keeps its zeros.
func Read(data []byte, name string) (rows []tabular.Row, note string, err error) {
	err = safely.Call(func() error { // the library may panic on damage
		file, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: largestUnpacked, UnzipXMLSizeLimit: largestUnpacked})
		if err != nil && strings.Contains(err.Error(), "unzip size") { // the library has no type for this error
			return fmt.Errorf("it unpacks to more than the limit of %d MB", largestUnpacked>>20)
		}
		if err != nil {
			return fmt.Errorf("it is no .xlsx workbook, or it is damaged or has a password (%w)", err)
		}
		defer file.Close()
		rows, note, err = chooseSheet(file, name)
		return err
	})
	return rows, note, err
}

func chooseSheet(file *excelize.File, wanted string) (_ []tabular.Row, note string, _ error) {
	names := file.GetSheetList()
	if wanted != "" {
		i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(strings.TrimSpace(name), strings.TrimSpace(wanted)) })
		if i < 0 {
			return nil, "", fmt.Errorf("it has no sheet %q, only %q", wanted, names)
		}
		rows, err := readSheet(file, names[i])
		return rows, "", err
	}
	for _, name := range names {
		if isVisible, _ := file.GetSheetVisible(name); !isVisible {
			continue
		}
		rows, err := readSheet(file, name)
		if len(names) > 1 {
			note = fmt.Sprintf("this is the sheet %q of %q", name, names)
		}
		if err != nil || len(rows) > 0 {
			return rows, note, err
		}
	}
	return nil, "", errors.New("it has no sheet with anything in it")
}

// A sheet is one that is being read.
type sheet struct {
	*excelize.File
	name string
	// countsFrom1904 is true in workbooks from old Macs, whose dates have another first day.
	countsFrom1904 bool
	formats        map[int]format // by the number of a style
}

func readSheet(file *excelize.File, name string) ([]tabular.Row, error) {
	rows, err := storedRows(file, name)
	if err != nil {
		return nil, err
	}
	properties, _ := file.GetWorkbookProps() // without them the defaults hold
	s := sheet{File: file, name: name, countsFrom1904: properties.Date1904 != nil && *properties.Date1904, formats: map[int]format{}}
	for _, row := range rows {
		for i, stored := range row.Cells {
			cell, _ := excelize.CoordinatesToCellName(i+1, row.Line) // the library has just read it there
			if row.Cells[i], row.IsNumber[i], err = s.valueOf(cell, stored); err != nil {
				return nil, fmt.Errorf("the cell %s: %w", cell, err)
			}
		}
	}
	return rows, nil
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
		cells, err := stream.Columns(excelize.Options{RawCellValue: true})
		if err != nil {
			return nil, err
		}
		if count += max(1, len(cells)); count > mostCells {
			return nil, fmt.Errorf("the sheet %q is over the limit of %d cells", name, mostCells)
		}
		rows = append(rows, tabular.Row{Line: len(rows) + 1, Cells: cells, IsNumber: make([]bool, len(cells))})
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

var storedNumber = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d{1,2})?$`)

// numberOf returns what a stored number means in its cell's format.
func (s sheet) numberOf(cell, stored string) (text string, isNumber bool, _ error) {
	number, _ := strconv.ParseFloat(stored, 64) // it has matched storedNumber
	switch s.formatOf(cell) {
	case dateFormat:
		day, err := excelize.ExcelDateToTime(number, s.countsFrom1904)
		return strings.TrimSuffix(day.Round(time.Second).Format(time.DateTime), " 00:00:00"), false, err
	case shownFormat:
		shown, err := s.GetCellValue(s.name, cell)
		return shown, false, err
	}
	if isWhole := !strings.ContainsAny(stored, ".eE"); isWhole {
		return stored, len(stored) <= exactDigits, nil // a longer one is an ID, which arithmetic would round
	}
	number, _ = strconv.ParseFloat(strconv.FormatFloat(number, 'g', exactDigits, 64), 64) // 0.30000000000000004 is 0.3 in Excel
	return strconv.FormatFloat(number, 'f', -1, 64), true, nil
}

// exactDigits is how many digits of a number Excel keeps.
const exactDigits = 15

// A format says how the numbers of a style are read.
type format int

const (
	numberFormat format = iota
	dateFormat
	shownFormat // a time of day, a duration, or a code with leading zeros: the text that Excel shows is the value
)

func (s sheet) formatOf(cell string) format {
	id, _ := s.GetCellStyle(s.name, cell) // a cell with no style has a plain number
	if _, isKnown := s.formats[id]; !isKnown {
		s.formats[id] = numberFormat
		if style, err := s.GetStyle(id); err == nil && style.CustomNumFmt != nil {
			s.formats[id] = customFormat(*style.CustomNumFmt)
		} else if err == nil {
			s.formats[id] = builtInFormat(style.NumFmt)
		}
	}
	return s.formats[id]
}

// builtInFormat knows the formats that the standard gives by a number. Those from 27 on are East Asian, apart from 45 to 47.
func builtInFormat(id int) format {
	switch {
	case id >= 18 && id <= 21, id >= 45 && id <= 47, id >= 32 && id <= 35:
		return shownFormat
	case id >= 14 && id <= 22, id >= 27 && id <= 36, id >= 50 && id <= 58:
		return dateFormat
	}
	return numberFormat
}

// literals are the parts of a format that say nothing of its value: quoted and escaped text, colours, locales, and words of its own.
var literals = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]]*\]|general|;.*`)

func customFormat(code string) format {
	code = literals.ReplaceAllString(strings.ToLower(code), "")
	switch {
	case strings.ContainsAny(code, "yd") && !strings.ContainsAny(code, "#?") && !strings.HasPrefix(code, "0"):
		return dateFormat
	case strings.ContainsAny(code, "hms") && !strings.ContainsAny(code, "#?") && !strings.HasPrefix(code, "0"):
		return shownFormat
	case strings.HasPrefix(code, "00") && strings.Trim(code, "0- ") == "":
		return shownFormat
	}
	return numberFormat
}
