package batch

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/internal/textfile"
)

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// All returns the tasks of a file of JSON Lines, or of a table.
func (r *Reader) All() ([]Task, error) {
	data, err := os.ReadFile(r.Path)
	if err != nil {
		return nil, err
	}
	text, undecodable := textfile.Decode(data)
	if undecodable != nil {
		text = data // JSON Lines can still tell the bad lines from the good
	}
	extension := strings.ToLower(filepath.Ext(r.Path))
	if extension == ".csv" || extension == ".tsv" || !strings.Contains(extension, "json") && !bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
		if undecodable != nil {
			return nil, fmt.Errorf("%s: %w", r.Path, undecodable)
		}
		return r.table(string(text))
	}
	var tasks []Task
	for i, text := range bytes.Split(text, []byte("\n")) {
		if task, ok := r.jsonLine(i+1, text); ok {
			tasks = append(tasks, task)
		}
	}
	return tasks, nil
}

// variables returns the names that a table's columns can fill.
func (r *Reader) variables() []string {
	if recipe := r.Defaults.Recipe; recipe != nil {
		return slices.Sorted(maps.Keys(recipe.Vars))
	}
	var names []string
	for _, m := range variable.FindAllStringSubmatch(strings.Join(append([]string{r.Defaults.Text, r.Defaults.URL}, r.Defaults.Expect...), " "), -1) {
		names = append(names, m[1])
	}
	return names
}

func fold(heading string) string {
	return strings.NewReplacer(" ", "_", "-", "_").Replace(strings.ToLower(strings.Join(strings.Fields(heading), " ")))
}

// table finds the header, under whatever title and with whichever separator: the
// row that names most of the wanted columns.
func (r *Reader) table(text string) ([]Task, error) {
	wanted := r.variables()
	if r.Defaults.Text == "" && r.Defaults.Recipe == nil {
		wanted = []string{"goal", "task", "recipe"}
	}
	lines := strings.SplitAfter(text, "\n")
	var header []string
	best, start, separator := 0, 0, ','
	for i, line := range lines[:min(len(lines), 20)] {
		for _, comma := range ",;\t|" {
			row, _ := records(line, comma).Read()
			named := slices.DeleteFunc(slices.Clone(wanted), func(name string) bool {
				return !slices.ContainsFunc(row, func(cell string) bool { return fold(cell) == fold(name) })
			})
			if score := 1000*len(named) + len(row); len(named) > 0 && score > best {
				best, start, separator, header = score, i+1, comma, row
			}
		}
	}
	if header == nil {
		return nil, fmt.Errorf("%s has no header with any of %q: give it a goal column, or pass --goal or --recipe with {{variables}} that its columns fill", r.Path, wanted)
	}
	if err := r.checkHeader(header); err != nil {
		return nil, err
	}
	var tasks []Task
	for start < len(lines) {
		// A record at a time, so that a quote left open spoils only its own line.
		end, record := start+1, lines[start]
		for ; end < len(lines) && strings.Count(record, `"`)%2 == 1 && opensQuote(lines[start], separator) && len(record) <= longestLine; end++ {
			record += lines[end]
		}
		reader := records(record, separator)
		reader.LazyQuotes = !opensQuote(record, separator)
		row, err := reader.Read()
		switch {
		case len(record) > longestLine && end == start+1:
			tasks = append(tasks, Task{Line: start + 1, Err: errLongLine})
		case err != nil && !errors.Is(err, io.EOF):
			tasks, end = append(tasks, Task{Line: start + 1, Err: errors.New("a quote in it is not closed")}), start+1
		case strings.TrimSpace(strings.Join(row, "")) != "":
			tasks = append(tasks, r.row(start+1, header, row))
		}
		start = end
	}
	return tasks, nil
}

// checkHeader catches a missing or misspelt heading, which would leave its variable at one value for every row.
func (r *Reader) checkHeader(header []string) error {
	names := r.variables()
	among := func(list []string) func(string) bool {
		return func(text string) bool {
			return slices.ContainsFunc(list, func(other string) bool { return fold(other) == fold(text) })
		}
	}
	spare := slices.DeleteFunc(slices.Clone(header), among(append([]string{"", "id", "url"}, names...)))
	for _, name := range slices.DeleteFunc(names, among(header)) {
		_, given := r.Defaults.Vars[name]
		if !given && (len(spare) > 0 || r.Defaults.Recipe == nil) && !slices.Contains(r.Secrets, name) {
			return fmt.Errorf("%s has no column for {{%s}} among %q: mend the heading, or pass --var %[2]s=VALUE", r.Path, name, header)
		}
	}
	return nil
}

func opensQuote(line string, separator rune) bool {
	sep := string(separator)
	return strings.HasPrefix(line, `"`) || strings.Contains(line, sep+`"`) || strings.Contains(line, sep+` "`)
}

func records(text string, separator rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
	return reader
}

func (r *Reader) row(number int, header, row []string) Task {
	if extra := row[min(len(row), len(header)):]; strings.TrimSpace(strings.Join(extra, "")) != "" {
		return Task{Line: number, Err: fmt.Errorf("it has %d cells under %d headings: put a cell that holds the separator in quotes", len(row), len(header))}
	}
	l, names := line{Vars: map[string]any{}}, r.variables()
	for i, heading := range header {
		if slices.ContainsFunc(names, func(name string) bool { return fold(name) == fold(heading) }) && i >= len(row) {
			return Task{Line: number, Err: fmt.Errorf("it has no cell under %q", heading)}
		}
	}
	for i, cell := range row[:min(len(row), len(header))] {
		heading, cell := fold(header[i]), strings.TrimSpace(cell)
		if field := map[string]*string{"goal": &l.Goal, "task": &l.Task, "url": &l.URL, "recipe": &l.Recipe}[heading]; heading == "id" {
			l.ID = cell
		} else if field != nil && !slices.ContainsFunc(names, func(name string) bool { return fold(name) == heading }) {
			*field = cell
			continue
		}
		if n := slices.IndexFunc(names, func(name string) bool { return fold(name) == heading }); n >= 0 {
			l.Vars[names[n]] = cell
		} else if r.Defaults.Text == "" && r.Defaults.Recipe == nil && heading != "id" && heading != "" {
			l.Vars[strings.TrimSpace(header[i])] = cell
		}
	}
	if len(names) > 0 && slices.ContainsFunc(names, func(name string) bool { return fold(name) == "id" }) {
		l.ID = nil // it fills a variable, and may well repeat
	}
	return r.task(number, l)
}
