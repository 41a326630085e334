// Package tabular reads rows as sites export them and as people save them, and keys them by their headings.
package tabular

import (
	"encoding/csv"
	"errors"
	"fmt"
	"strings"
)

// Separators are those that a file of rows may have between its cells.
const Separators = ",;\t|"

// LongestRow is the most bytes of one row.
const LongestRow = 1 << 20

// ErrLongRow means that a row is over [LongestRow].
var ErrLongRow = fmt.Errorf("it is over the limit of %d MB", LongestRow>>20)

// A scanner reads the rows of a CSV text one by one.
type scanner struct {
	// rest has the lines that are still to be read.
	rest      string
	separator rune
	// line is the number of the last line that was read.
	line int
}

// next reads one row, which is nil for an empty line. A quote that is left open spoils only its own line.
func (s *scanner) next() ([]string, error) {
	line, afterLine, _ := strings.Cut(s.rest, "\n")
	skipLine := func(row []string, err error) ([]string, error) {
		s.rest, s.line = afterLine, s.line+1
		return row, err
	}
	if len(line) > LongestRow {
		return skipLine(nil, ErrLongRow)
	}
	if strings.TrimSpace(line) == "" {
		return skipLine(nil, nil)
	}

	reader := s.readerOf(s.rest[:min(len(s.rest), LongestRow+1)])
	row, err := reader.Read()
	if errors.Is(err, csv.ErrBareQuote) { // as in: a 5" nail
		reader = s.readerOf(line)
		reader.LazyQuotes = true
		return skipLine(reader.Read())
	}
	if err != nil {
		return skipLine(nil, errors.New("a quote in it is not closed"))
	}
	read := s.rest[:reader.InputOffset()]
	s.rest, s.line = s.rest[len(read):], s.line+strings.Count(read, "\n")
	return row, nil
}

func (s *scanner) readerOf(text string) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = s.separator, -1, s.separator != '\t'
	return reader
}
