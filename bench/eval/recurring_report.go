package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
)

// A report is what an agent must find out: a list, or one fact.
type report struct {
	// rows are the wanted items. The first value of a row names it, and the rest must stand with it. A fact is one row of one value.
	rows [][]string
	// wrong has the names that must not be reported.
	wrong  []string
	isFact bool
	// isDownload says that the report must be in a downloaded file, whatever the agent answers.
	isDownload bool
}

// listOf wants the fields of each candidate that is chosen, and no other candidate. The first field must be unique.
func listOf(candidates []record, chosen func(record) bool, fields ...string) report {
	var list report
	for _, candidate := range candidates {
		if !chosen(candidate) {
			list.wrong = append(list.wrong, candidate[fields[0]])
			continue
		}
		var row []string
		for _, field := range fields {
			row = append(row, candidate[field])
		}
		list.rows = append(list.rows, row)
	}
	return list
}

// fact wants one value, and none of those that it could be mistaken for.
func fact(value string, wrong ...string) report {
	return report{rows: [][]string{{value}}, wrong: wrong, isFact: true}
}

// sumOf wants the sum of a field. The data must give it two decimals that do not end in 0, so that it has only one spelling.
func sumOf(parts []record, field string) report {
	var sum float64
	for _, part := range parts {
		sum += part.numberIn(field)
	}
	return fact(strconv.FormatFloat(sum, 'f', 2, 64))
}

// downloaded returns the report as one that must be in the last file that the agent downloads.
func (r report) downloaded() report {
	r.isDownload = true
	return r
}

// following returns the report with what was right only the day before among its wrong names.
func (r report) following(earlier report) report {
	for _, old := range earlier.rows {
		if !slices.ContainsFunc(r.rows, func(row []string) bool { return row[0] == old[0] }) {
			r.wrong = append(r.wrong, old[0])
		}
	}
	return r
}

// check judges a list by the agent's data, and a fact by its answer. It takes the other of the two only where that one says nothing.
func (r report) check(c claim) error {
	if r.isDownload {
		return r.checkDownload(c.Downloads)
	}
	text := cmp.Or(c.Data, c.Answer)
	if r.isFact && slices.ContainsFunc(slices.Concat(r.rows[0], r.wrong), func(value string) bool { return mentions(c.Answer, value) }) {
		text = c.Answer
	}
	return r.checkText(text)
}

func (r report) checkDownload(paths []string) error {
	if len(paths) == 0 {
		return errors.New("no file was downloaded")
	}
	text, err := os.ReadFile(paths[len(paths)-1])
	if err != nil {
		return err
	}
	return r.checkText(string(text))
}

func (r report) checkText(text string) error {
	var errs []error
	for _, name := range r.wrong {
		if mentions(text, name) {
			errs = append(errs, fmt.Errorf("%s does not belong in the report", name))
		}
	}
	given := rowsIn(text)
	for _, row := range r.rows {
		found := slices.DeleteFunc(slices.Clone(given), func(line string) bool { return !mentions(line, row[0]) })
		switch {
		case len(found) == 0, len(found) > 1 && !r.isFact:
			errs = append(errs, fmt.Errorf("the report has %s %d times", row[0], len(found)))
		case slices.ContainsFunc(row, func(value string) bool { return !mentions(found[0], value) }):
			errs = append(errs, fmt.Errorf("the report has %q, and not %q", found[0], row))
		}
	}
	return errors.Join(errs...)
}

func mentions(text, value string) bool { return matches("", text, word(value)) == nil }

// rowsIn splits a report into its items: the objects and arrays of JSON, or else the lines.
func rowsIn(text string) []string {
	var data any
	if json.Unmarshal([]byte(text), &data) != nil {
		return strings.Split(text, "\n")
	}
	return rowsInJSON([]any{data})
}

// rowsInJSON joins the plain values into one row, and adds the rows of the nested ones.
func rowsInJSON(values []any) (rows []string) {
	var plain []string
	for _, value := range values {
		switch value := value.(type) {
		case map[string]any:
			rows = append(rows, rowsInJSON(slices.Collect(maps.Values(value)))...)
		case []any:
			rows = append(rows, rowsInJSON(value)...)
		default:
			plain = append(plain, fmt.Sprint(value))
		}
	}
	return append(rows, strings.Split(strings.Join(plain, " | "), "\n")...)
}
