package batch

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/tabular"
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
	line      int // the number of the header's
}

func (r *Reader) hasGoal() bool { return r.Defaults.Text != "" || r.Defaults.Recipe != nil }

// secretsByRow returns those of the recipe's secrets that the batch was not given. A column may give each row its own.
func (r *Reader) secretsByRow() []string {
	if r.Defaults.Recipe == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(r.Defaults.Recipe.Secrets), func(name string) bool { return slices.Contains(r.Secrets, name) })
}

func (r *Reader) newTable() *table {
	return &table{Reader: r, variables: append(variablesOf(r.Defaults), r.secretsByRow()...)}
}

// mostTitleRows is how far down a header is looked for.
const mostTitleRows = 20

// fromCSV reads a table with the separator that gives the best header.
func (r *Reader) fromCSV(text string) ([]Task, error) {
	t, best, bestScore := r.newTable(), ',', 0
	for _, separator := range tabular.Separators {
		if _, score := t.findHeader(tabular.Rows(text, separator, mostTitleRows)); score > bestScore {
			best, bestScore = separator, score
		}
	}
	return t.tasks(tabular.Rows(text, best, 0))
}

func (t *table) tasks(rows []tabular.Row) (tasks []Task, _ error) {
	start, score := t.findHeader(rows)
	if score == 0 {
		return nil, mendable{
			problem:   fmt.Sprintf("%s has no header with any of %q", t.Path, t.wanted()),
			byFlag:    "give it a goal column, or pass --goal or --recipe with {{variables}} that its columns fill",
			inConsole: "put a row of such headings above its rows",
		}
	}
	t.header, t.line = rows[start].Cells, rows[start].Line
	if err := t.checkHeader(); err != nil {
		return nil, err
	}
	for _, row := range rows[start+1:] {
		switch {
		case row.Err != nil:
			tasks = append(tasks, Task{Line: row.Line, Err: row.Err})
		case isRowOfTotals(row.Cells):
			tasks = append(tasks, Task{Line: row.Line, Err: errors.New("it reads like a row of totals, and is not run: delete it, or fill in its empty cells")})
		case row.Width() > 0:
			task := t.task(row.Line, row.Cells)
			for i := range min(len(row.Cells), len(t.header)) {
				task.cells = append(task.cells, shape.Member{Key: t.header[i], Value: row.Value(i)})
			}
			tasks = append(tasks, task)
		}
	}
	return tasks, nil
}

// isRowOfTotals reports whether a row has "Total", some numbers, and nothing in its other cells.
func isRowOfTotals(cells []string) bool {
	filled := slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return strings.TrimSpace(cell) == "" })
	isNoNumber := func(cell string) bool { return !strings.ContainsAny(cell, "0123456789") }
	return len(filled) > 1 && len(filled) < len(cells) && tabular.IsTotal(strings.TrimSpace(filled[0])) && !slices.ContainsFunc(filled[1:], isNoNumber)
}

// wanted returns the names of which a header has at least one.
func (t *table) wanted() []string {
	switch {
	case !t.hasGoal():
		return []string{"goal", "task", "recipe"}
	case len(t.variables) == 0:
		return []string{"url"}
	}
	return t.variables
}

// findHeader finds, under whatever title, the row that names most of the wanted columns. The score is 0 if none names any.
func (t *table) findHeader(rows []tabular.Row) (index, best int) {
	for i, row := range rows[:min(len(rows), mostTitleRows)] {
		named := slices.DeleteFunc(slices.Clone(t.wanted()), func(name string) bool { return indexOf(row.Cells, name) < 0 })
		if score := 1000*len(named) + len(row.Cells); len(named) > 0 && score > best {
			index, best = i, score
		}
	}
	return index, best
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
			return mendable{
				problem:   fmt.Sprintf("%s has no column for {{%s}} among %q", t.Path, name, t.header),
				byFlag:    fmt.Sprintf("mend the heading, or pass --var %s=VALUE", name),
				inConsole: "mend the heading, or add that column",
			}
		}
	}
	return nil
}

// shortenedNumber matches a cell such as 4.41235E+11, which was a phone or an account number and has lost its last digits.
var shortenedNumber = regexp.MustCompile(`^-?\d[.,]\d+[Ee]\+\d\d$`)

// failedFormula matches what a spreadsheet shows for a formula that has no value.
var failedFormula = regexp.MustCompile(`^#(N/A|REF!|VALUE!|DIV/0!|NAME\?|NUM!|NULL!|SPILL!|CALC!)$`)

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
		case (variable >= 0 || fields[fold(heading)] != nil) && failedFormula.MatchString(cell):
			return Task{Line: number, Err: fmt.Errorf("%s under %q is the error of a formula: mend that cell", cell, heading)}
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
