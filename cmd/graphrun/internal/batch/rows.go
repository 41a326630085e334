package batch

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/report"
	"github.com/graphrun/graphrun/internal/conceal"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/planner/recipe"
)

// A mendable is an error whose way out is a flag on the command line, and something else in the console.
type mendable struct{ problem, byFlag, inConsole string }

func (m mendable) Error() string { return m.problem + ": " + m.byFlag }

// inConsole words an error for someone who has no flags to pass.
func inConsole(err error) string {
	if m, ok := errors.AsType[mendable](err); ok {
		return m.problem + ": " + m.inConsole
	}
	return err.Error()
}

// A Row is a task of a file that was given to the server for one recipe, in the form in which the server stores it.
type Row struct {
	Line  int    `json:"line"`
	ID    string `json:"id,omitempty"`
	HasID bool   `json:"has_id,omitempty"`
	// Cells are the row as it was given, with the columns that are not used.
	Cells  []Cell            `json:"cells,omitempty"`
	URL    string            `json:"url,omitempty"`
	Job    string            `json:"job,omitempty"`
	Vars   map[string]string `json:"vars,omitempty"`
	Expect []string          `json:"expect,omitempty"`
	Schema json.RawMessage   `json:"schema,omitempty"`
	// Problem says why a bad line is not run.
	Problem string `json:"problem,omitempty"`
}

// A Cell is a value under its heading.
type Cell struct {
	Heading string `json:"heading"`
	Text    string `json:"text"`
}

// ReadRows reads the content of a file whose every row is for one recipe. The name only tells the format, and no file is opened.
// Secrets are the names that no column fills. Unused are the headings that the recipe has no use for.
func ReadRows(name string, data []byte, r *recipe.Recipe, secrets []string) (rows []Row, unused []string, _ error) {
	reader := Reader{Path: name, Defaults: agent.Goal{Recipe: r}, Secrets: secrets, isForOneRecipe: true}
	tasks, err := reader.parse(data)
	if err != nil {
		return nil, nil, errors.New(inConsole(err))
	}
	used := append([]string{"", "id", "url"}, reader.newTable().variables...)
	for _, task := range tasks {
		goal := task.Goal
		row := Row{Line: task.Line, ID: task.ID, HasID: task.hasID, URL: goal.URL, Job: goal.Job, Vars: goal.Vars, Expect: goal.Expect, Schema: goal.Schema}
		if task.Err != nil {
			row.Problem = inConsole(task.Err)
		}
		for _, column := range task.columns() {
			if task.cells == nil && column.Key == "id" && column.Value == task.ID && !task.hasID {
				continue // a made-up ID is a digest of the values, passwords among them
			}
			texts, _ := textsOf(column.Value) // a cell is never an object
			row.Cells = append(row.Cells, Cell{Heading: column.Key, Text: strings.Join(texts, "")})
			if indexOf(used, column.Key) < 0 && !slices.Contains(unused, column.Key) {
				unused = append(unused, column.Key)
			}
		}
		rows = append(rows, row)
	}
	return rows, unused, nil
}

// Without returns the row as it may be shown. It has a placeholder for each value that is called a password, or has one of these names.
func (r Row) Without(passwords []string) Row {
	isPassword := func(name string) bool { return conceal.IsPasswordName(name) || indexOf(passwords, name) >= 0 }
	var masks []conceal.Password
	hide := func(name, value string) string {
		if !isPassword(name) || strings.TrimSpace(value) == "" {
			return conceal.Line(value, nil)
		}
		masks = append(masks, conceal.Password{Value: strings.TrimSpace(value), Mask: template.Of(name)})
		return template.Of(name)
	}
	r.Vars, r.Cells = maps.Clone(r.Vars), slices.Clone(r.Cells)
	for name, value := range r.Vars {
		r.Vars[name] = hide(name, value)
	}
	for i, cell := range r.Cells {
		r.Cells[i].Text = hide(cell.Heading, cell.Text)
	}
	// In a line that could not be read, the cells may have slipped, so that a password stands under another heading.
	if len(r.Vars) == 0 && r.Problem != "" && len(masks) > 0 {
		r.Cells = nil
	}
	clean := conceal.Replacer(masks, nil)
	r.Problem, r.URL = clean(r.Problem), clean(conceal.Line(r.URL, nil))
	return r
}

// Beside returns each row's own columns, and beside them how its run has ended and what it has read.
func Beside(rows []Row, results []agent.Result) report.Table {
	var given, found []shape.Object
	for i, row := range rows {
		var columns shape.Object
		for _, cell := range row.Cells {
			columns = append(columns, shape.Member{Key: cell.Heading, Value: cell.Text})
		}
		result := results[i]
		if row.Problem != "" {
			result.Reason = fmt.Sprintf("line %d: %s", row.Line, row.Problem)
		}
		line, _ := shape.Decode(shape.Encode(Line{Result: result, Read: readBy(result)})).(shape.Object)
		given, found = append(given, columns), append(found, outcomeOf(line))
	}
	return beside(report.TableOf(given), report.TableOf(found))
}
