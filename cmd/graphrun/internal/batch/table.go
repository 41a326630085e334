package batch

import (
	"encoding/csv"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/words"
)

func fold(heading string) string {
	return strings.NewReplacer(" ", "_", "-", "_").Replace(strings.ToLower(words.OneLine(heading)))
}

// indexOf returns the place of a name among headings, however either is spelt, or -1.
func indexOf(headings []string, name string) int {
	return slices.IndexFunc(headings, func(heading string) bool { return fold(heading) == fold(name) })
}

// A table is a file of tasks that has one in each row.
type table struct {
	*Reader
	variables []string
	header    []string
	separator rune
	rest      string // the lines that are still to be read
	line      int    // the number of the last one that was
}

func (r *Reader) hasGoal() bool { return r.Defaults.Text != "" || r.Defaults.Recipe != nil }

// secretsByRow returns those of the recipe's secrets that the batch was not given. A column may give each row its own.
func (r *Reader) secretsByRow() []string {
	if r.Defaults.Recipe == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(r.Defaults.Recipe.Secrets), func(name string) bool { return slices.Contains(r.Secrets, name) })
}

func (r *Reader) table(text string) ([]Task, error) {
	t := &table{Reader: r, variables: variablesOf(r.Defaults), rest: text}
	t.variables = append(t.variables, r.secretsByRow()...)
	if err := t.findHeader(); err != nil {
		return nil, err
	}
	if err := t.checkHeader(); err != nil {
		return nil, err
	}
	var tasks []Task
	for t.rest != "" {
		number := t.line + 1
		switch row, err := t.next(); {
		case err != nil:
			tasks = append(tasks, Task{Line: number, Err: err})
		case strings.TrimSpace(strings.Join(row, "")) != "":
			task := t.task(number, row)
			for i, cell := range row[:min(len(row), len(t.header))] {
				task.cells = append(task.cells, shape.Member{Key: t.header[i], Value: cell})
			}
			tasks = append(tasks, task)
		}
	}
	return tasks, nil
}

func rowsOf(text string, separator rune) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
	return reader
}

// findHeader finds, under whatever title and with whichever separator, the row that names most of the wanted columns.
func (t *table) findHeader() error {
	wanted := t.variables
	if !t.hasGoal() {
		wanted = []string{"goal", "task", "recipe"}
	} else if len(wanted) == 0 {
		wanted = []string{"url"}
	}
	const mostTitleLines = 20
	best, rest := 0, t.rest
	for number := 1; number <= mostTitleLines && rest != ""; number++ {
		var line string
		line, rest, _ = strings.Cut(rest, "\n")
		for _, separator := range ",;\t|" {
			row, _ := rowsOf(words.Cut(line, longestLine), separator).Read() // a line that does not parse is no header
			named := slices.DeleteFunc(slices.Clone(wanted), func(name string) bool { return indexOf(row, name) < 0 })
			if score := 1000*len(named) + len(row); len(named) > 0 && score > best {
				best, t.header, t.separator, t.rest, t.line = score, row, separator, rest, number
			}
		}
	}
	if t.header == nil {
		return fmt.Errorf("%s has no header with any of %q: give it a goal column, or pass --goal or --recipe with {{variables}} that its columns fill", t.Path, wanted)
	}
	return nil
}

// checkHeader catches a heading that is there twice, missing or misspelt. Each would give every row a wrong value.
func (t *table) checkHeader() error {
	for i, heading := range t.header {
		isUsed := !t.hasGoal() || indexOf(t.variables, heading) >= 0 || indexOf([]string{"id", "url"}, heading) >= 0
		if isUsed && fold(heading) != "" && indexOf(t.header, heading) < i {
			return fmt.Errorf("%s, line %d: two columns are called %q: rename or remove one", t.Path, t.line, heading)
		}
	}
	isKnown := func(heading string) bool {
		return indexOf(append([]string{"", "id", "url"}, t.variables...), heading) >= 0
	}
	spare := slices.DeleteFunc(slices.Clone(t.header), isKnown)
	for _, name := range t.variables {
		_, given := t.Defaults.Vars[name]
		hasDefault := len(spare) == 0 && t.Defaults.Recipe != nil
		if indexOf(t.header, name) < 0 && !given && !hasDefault && !slices.Contains(slices.Concat(t.Secrets, t.secretsByRow()), name) {
			return fmt.Errorf("%s has no column for {{%s}} among %q: mend the heading, or pass --var %[2]s=VALUE", t.Path, name, t.header)
		}
	}
	return nil
}

// next reads one row. A quote that is left open spoils only its own line.
func (t *table) next() ([]string, error) {
	line, afterLine, _ := strings.Cut(t.rest, "\n")
	skipLine := func(row []string, err error) ([]string, error) {
		t.rest, t.line = afterLine, t.line+1
		return row, err
	}
	if len(line) > longestLine {
		return skipLine(nil, errLongLine)
	}
	if strings.TrimSpace(line) == "" {
		return skipLine(nil, nil)
	}

	reader := rowsOf(t.rest[:min(len(t.rest), longestLine+1)], t.separator)
	row, err := reader.Read()
	if errors.Is(err, csv.ErrBareQuote) { // as in: a 5" nail
		reader = rowsOf(line, t.separator)
		reader.LazyQuotes = true
		return skipLine(reader.Read())
	}
	if err != nil {
		return skipLine(nil, errors.New("a quote in it is not closed"))
	}
	read := t.rest[:reader.InputOffset()]
	t.rest, t.line = t.rest[len(read):], t.line+strings.Count(read, "\n")
	return row, nil
}

// shortenedNumber matches a cell such as 4.41235E+11, which was a phone or an account number and has lost its last digits.
var shortenedNumber = regexp.MustCompile(`^-?\d[.,]\d+[Ee]\+\d\d$`)

func (t *table) task(number int, row []string) Task {
	if extra := row[min(len(row), len(t.header)):]; strings.TrimSpace(strings.Join(extra, "")) != "" {
		return Task{Line: number, Err: fmt.Errorf("it has %d cells under %d headings: put a cell that holds the separator in quotes", len(row), len(t.header))}
	}
	l := line{Vars: map[string]any{}}
	fields := map[string]*string{"url": &l.URL}
	if !t.hasGoal() { // a goal or a recipe that was given for all rows wins over a column
		fields = map[string]*string{"url": &l.URL, "goal": &l.Goal, "task": &l.Task, "recipe": &l.Recipe}
	}
	for i, heading := range t.header {
		variable := indexOf(t.variables, heading)
		if i >= len(row) && variable >= 0 {
			return Task{Line: number, Err: fmt.Errorf("it has no cell under %q", heading)}
		}
		if i >= len(row) {
			continue
		}
		switch cell := strings.TrimSpace(row[i]); {
		case (variable >= 0 || fold(heading) == "id") && shortenedNumber.MatchString(cell):
			return Task{Line: number, Err: fmt.Errorf("%s under %q is how a spreadsheet shortens a long number: write it out, with the column formatted as text", cell, heading)}
		case variable >= 0: // also an id, which may then repeat
			l.Vars[t.variables[variable]] = cell
		case fold(heading) == "id":
			l.ID = cell
		case fields[fold(heading)] != nil:
			*fields[fold(heading)] = cell
		case !t.hasGoal() && fold(heading) != "":
			l.Vars[strings.TrimSpace(heading)] = cell
		}
	}
	return t.Reader.task(number, l)
}
