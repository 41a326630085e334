package xlsx

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"
)

var storedNumber = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d{1,2})?$`)

// numberOf returns what a stored number means in its cell's format.
func (s sheet) numberOf(cell, stored string) (text string, isNumber bool, _ error) {
	number, _ := strconv.ParseFloat(stored, 64) // it has matched storedNumber
	plain := stored
	if strings.ContainsAny(stored, ".eE") {
		plain = digitsOf(number)
	}
	isWhole := !strings.Contains(plain, ".")

	switch format := s.formatOf(cell); {
	case format == timeFormat, format == clearDateFormat && s.asShown, format == codeFormat && isWhole && number > 0:
		shown, err := s.GetCellValue(s.name, cell)
		shown = strings.TrimSpace(shown)
		return shown, shown == plain, err
	case format == dateFormat, format == clearDateFormat:
		day, err := excelize.ExcelDateToTime(number, s.countsFrom1904)
		return strings.TrimSuffix(day.Round(time.Second).Format(time.DateTime), " 00:00:00"), false, err
	case format == percentFormat:
		return digitsOf(number*100) + "%", false, nil
	case format == decimalsFormat && s.asShown:
		if shown, _ := s.GetCellValue(s.name, cell); strings.HasPrefix(shown, plain) && storedNumber.MatchString(shown) { // 12.50 for 12.5
			return shown, true, nil
		}
	}
	return plain, !isWhole || len(plain) <= exactDigits, nil // a longer one is an ID, which arithmetic would round
}

// exactDigits is how many digits of a number Excel keeps.
const exactDigits = 15

// digitsOf writes a number as Excel knows it, which is 0.3 for 0.30000000000000004.
func digitsOf(number float64) string {
	number, _ = strconv.ParseFloat(strconv.FormatFloat(number, 'g', exactDigits, 64), 64) // it has just been written
	return strconv.FormatFloat(number, 'f', -1, 64)
}

// A format says how the numbers of a style are read.
type format int

const (
	numberFormat    format = iota
	decimalsFormat         // with a fixed count of decimals
	percentFormat          // 15% for 0.15
	codeFormat             // digits in a pattern, as in 00742 or (555) 010-2030
	timeFormat             // a time of day, or a duration
	dateFormat             // one such as 03/04/2026, or one that each computer shows in its own way
	clearDateFormat        // one that shows which part is the month, as 4 Mar 2026 and 04.03.2026 do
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
	case id == 2:
		return decimalsFormat
	case id == 9, id == 10:
		return percentFormat
	case id >= 18 && id <= 21, id >= 45 && id <= 47, id >= 32 && id <= 35:
		return timeFormat
	case id >= 15 && id <= 17:
		return clearDateFormat
	case id == 14, id == 22, id >= 27 && id <= 36, id >= 50 && id <= 58:
		return dateFormat
	}
	return numberFormat
}

var (
	// literals are the parts of a format that say nothing of its value: quoted and escaped text, colours, locales, and words of its own.
	literals  = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]]*\]|general|;.*`)
	clearDate = regexp.MustCompile(`mmm|^y|^d+\\?\.`)
)

func customFormat(written string) format {
	written = strings.ToLower(written)
	code := literals.ReplaceAllString(written, "")
	hasDigits := strings.ContainsAny(code, "#?") || strings.HasPrefix(code, "0")
	switch {
	case !hasDigits && strings.ContainsAny(code, "yd") && clearDate.MatchString(written):
		return clearDateFormat
	case !hasDigits && strings.ContainsAny(code, "yd"):
		return dateFormat
	case !hasDigits && strings.ContainsAny(code, "hms"):
		return timeFormat
	case strings.Contains(code, "%"):
		return percentFormat
	case strings.Contains(code, "."):
		return decimalsFormat
	case strings.ContainsAny(code, "0#") && !strings.ContainsAny(code, ",/e"):
		return codeFormat
	}
	return numberFormat
}
