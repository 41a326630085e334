package batch

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/internal/tabular"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/internal/textfile"
)

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// largestFile is in megabytes. A file that is followed may grow past it.
const largestFile = 64

// All returns the tasks of a file of JSON Lines, or of a table.
func (r *Reader) All() ([]Task, error) {
	data, err := textfile.Bytes(r.Path, largestFile)
	if err != nil {
		return nil, err
	}
	return r.parse(data)
}

func (r *Reader) parse(data []byte) ([]Task, error) {
	switch {
	case tabular.IsArchive(data):
		return r.fromWorkbook(data)
	case tabular.IsOldOffice(data):
		return nil, fmt.Errorf("%s is in Excel's old format, or has a password: save it as .xlsx, with none", r.Path)
	case r.Sheet != "":
		return nil, fmt.Errorf("%s is no workbook, so it has no sheet %q", r.Path, r.Sheet)
	}
	text, undecodable := textfile.Decode(data)
	if undecodable != nil && bytes.IndexByte(data[:min(len(data), 4)], 0) >= 0 {
		return nil, fmt.Errorf("%s: %w", r.Path, undecodable)
	}
	if undecodable != nil {
		text = data // JSON Lines can still tell the bad lines from the good
	}
	extension := strings.ToLower(filepath.Ext(r.Path))
	if extension == ".csv" || extension == ".tsv" || !strings.Contains(extension, "json") && !bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) {
		if undecodable != nil {
			return nil, fmt.Errorf("%s: %w", r.Path, undecodable)
		}
		return r.fromCSV(string(text))
	}
	var tasks []Task
	for i, text := range bytes.Split(text, []byte("\n")) {
		if task, ok := r.jsonLine(i+1, text); ok {
			tasks = append(tasks, task)
		}
	}
	return tasks, nil
}

// variablesOf returns the names that a goal's values can fill.
func variablesOf(goal agent.Goal) []string {
	if goal.Recipe != nil {
		return slices.Sorted(maps.Keys(goal.Recipe.Vars))
	}
	var names []string
	for _, placeholder := range template.All(strings.Join(append([]string{goal.Text, goal.URL}, goal.Expect...), " ")) {
		if placeholder.Kind != template.Wildcard {
			names = append(names, placeholder.Body)
		}
	}
	return names
}
