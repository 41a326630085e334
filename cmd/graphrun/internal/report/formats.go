// Package report writes a run's result for people: as text, Markdown, CSV, Excel or one HTML page.
package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

// Options say what a result does not: what was asked for, and where it is shown.
type Options struct {
	// HasSchema says that the goal has described its data, which is then always shown.
	HasSchema bool
	// Width is the number of a terminal's columns. If it is 0, nothing is wrapped and the answer stays Markdown.
	Width int
	// Bold allows a terminal's escapes for bold text.
	Bold bool
}

// Text is the answer with its sources and the data that was asked for, or with no answer, whatever was gathered.
func Text(result agent.Result, options Options) string {
	var parts []string
	switch {
	case result.Answer == "":
	case options.Width > 0:
		parts = append(parts, onScreen(result.Answer, options))
	default:
		parts = append(parts, strings.TrimRight(harmlessText(result.Answer), "\n"))
	}
	if sources := uncitedSources(result); len(sources) > 0 {
		parts = append(parts, List("Sources:", sources))
	}
	if hasHeld(result) {
		parts = append(parts, HeldText(result.DryRun.WouldSend))
	} else {
		for _, s := range askedFor(result, options.HasSchema) {
			parts = append(parts, s.text(options.Width))
		}
	}
	if result.DryRun != nil && len(result.DryRun.Untried) > 0 {
		parts = append(parts, UntriedText(result.DryRun.Untried))
	}
	if open := notDone(result.Items); len(open) > 0 {
		parts = append(parts, "Not done:\n"+strings.Join(open, "\n"))
	}
	for _, path := range result.Downloads {
		parts = append(parts, "Downloaded "+visible(path))
	}
	if len(parts) == 0 {
		return ""
	}
	return strings.Join(parts, "\n\n") + "\n"
}

// notDone has a line for each item of a loop that has failed or was not run. Those of an inner loop stand under their outer item.
func notDone(items []nodes.Item) (lines []string) {
	for _, item := range items {
		inner := notDone(item.Items)
		switch {
		case item.Status == planner.Passed || item.Status == nodes.Skipped:
		case item.Status == nodes.Held || item.Reason == nodes.LimitReached: // the answer counts these
		case len(inner) == 0:
			lines = append(lines, fmt.Sprintf("- %s: %s", visible(inWords(shape.Decode(item.Item))), visible(item.Reason)))
		default:
			lines = append(lines, fmt.Sprintf("- %s:", visible(inWords(shape.Decode(withoutInnerLists(item))))))
			for _, line := range inner {
				lines = append(lines, "  "+line)
			}
		}
	}
	return lines
}

// Goal returns a goal's text with its variables' values.
func Goal(goal agent.Goal) string { return template.Fill(goal.Text, goal.Vars, template.Verbatim) }

// isAllThatWasRead reports whether a result's data only repeats its retrievals, with their names lost.
func isAllThatWasRead(result agent.Result) bool {
	var all []any
	for _, e := range result.Extracted {
		items, isList := shape.Decode(e.Data).([]any)
		if !isList {
			items = []any{shape.Decode(e.Data)}
		}
		all = append(all, items...)
	}
	data := shape.Encode(shape.Decode(result.Data))
	return len(all) > 0 && (bytes.Equal(data, shape.Encode(all)) || len(all) == 1 && bytes.Equal(data, shape.Encode(all[0])))
}

// namesEach reports whether a result's data has just the values that it has read, each under its name.
func namesEach(result agent.Result) bool {
	var read shape.Object
	for _, e := range result.Extracted {
		read = read.With(nameOf(e), shape.Decode(e.Data))
	}
	return len(read) > 0 && bytes.Equal(shape.Encode(shape.Decode(result.Data)), shape.Encode(read))
}

func indented(data json.RawMessage) string {
	var b bytes.Buffer
	if json.Indent(&b, data, "", "  ") != nil {
		return string(data)
	}
	return b.String()
}

func dataOf(result agent.Result) json.RawMessage {
	if string(result.Data) == "{}" && len(result.Extracted) > 0 { // a run that did not finish
		return result.Extracted[len(result.Extracted)-1].Data
	}
	return result.Data
}

// LosesRows reports whether the file is a table, and the run has no data to put in place of its rows.
// An empty list from a run that passed is data.
func LosesRows(path string, result agent.Result) bool {
	return IsTable(path) && !HasTable(result)
}

// HasTable reports whether a result has rows of data, or has passed and found that there are none.
func HasTable(result agent.Result) bool {
	data := dataOf(result)
	foundNone := result.Status == planner.Passed && string(data) != "{}" && shape.Decode(data) != nil
	return foundNone || len(DataTable(result).Rows) > 0
}

// As returns the result in the format that a file's name asks for.
func As(path string, result agent.Result, options Options) ([]byte, error) {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".json":
		return []byte(indented(shape.Encode(result)) + "\n"), nil
	case ".md":
		return []byte(markdown(result, options)), nil
	case ".csv", ".xlsx":
		if HasTable(result) {
			return DataTable(result).As(path)
		}
		return Table{Columns: []string{"status", "answer"}, Rows: [][]string{{string(result.Status), result.Answer}}}.As(path)
	}
	return nil, fmt.Errorf("%s must end in .json, .md, .csv or .xlsx", path)
}
