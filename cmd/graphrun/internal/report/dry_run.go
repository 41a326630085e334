package report

import (
	"cmp"
	"fmt"
	"strings"
	"text/tabwriter"
	"unicode"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/words"
	"github.com/graphrun/graphrun/nodes"
)

func hasHeld(result agent.Result) bool {
	return result.DryRun != nil && len(result.DryRun.WouldSend) > 0
}

// requestOf leaves out a change's target, since the table has that among the values.
func requestOf(change executor.Change) string {
	change.Target = ""
	return change.Request()
}

// heldTable has a row for each change that a dry run has held, and a column for each of the values' names.
func heldTable(held []nodes.HeldChange) Table {
	var records []shape.Object
	for _, h := range held {
		record := shape.Object{{Key: "item", Value: h.Item}, {Key: "would send", Value: requestOf(h.Change)}}
		for _, field := range h.Change.Values {
			record = append(record, shape.Member{Key: cmp.Or(field.Name, "body"), Value: field.Value})
		}
		records = append(records, record)
	}
	return TableOf(records)
}

// HeldText is the table of a dry run for a terminal. Each value has a line of its own, since a form may have dozens.
func HeldText(held []nodes.HeldChange) string {
	if len(held) == 0 {
		return ""
	}
	const widestItem = 60 // bytes
	var b strings.Builder
	w := tabwriter.NewWriter(&b, 0, 0, 3, ' ', 0)
	fmt.Fprintln(w, "ITEM\tWOULD SEND\tWITH")
	for _, h := range held {
		item, request := words.Cut(cmp.Or(h.Item, "-"), widestItem), requestOf(h.Change)
		for _, value := range valueLines(h.Change.Values) {
			fmt.Fprintf(w, "%s\t%s\t%s\n", visible(item), visible(request), visible(value))
			item, request = "", ""
		}
	}
	_ = w.Flush() // into memory
	return strings.TrimSuffix(b.String(), "\n")
}

// valueLines returns at least one line. The fields that are sent empty share the last.
func valueLines(fields []executor.Field) (lines []string) {
	var empty []string
	for _, field := range fields {
		if field.Value == "" {
			empty = append(empty, field.Name)
		} else {
			lines = append(lines, cmp.Or(field.Name, "body")+": "+field.Value)
		}
	}
	if len(empty) > 0 {
		lines = append(lines, "(empty: "+strings.Join(empty, ", ")+")")
	}
	if len(lines) == 0 {
		return []string{"-"}
	}
	return lines
}

const untriedHeading = "These steps could not be tried, since they come after a change:"

// UntriedText lists the steps that a dry run did not come to.
func UntriedText(steps []string) string { return List(untriedHeading, steps) }

// List writes lines under a heading. With no lines it writes nothing.
func List(heading string, lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	for _, line := range lines {
		heading += "\n- " + visible(line)
	}
	return heading
}

// visible keeps a page's text on one line, so that it can neither pass for another row nor drive the terminal.
func visible(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n':
			return '↵'
		case unicode.IsControl(r), unicode.Is(unicode.Bidi_Control, r):
			return ' '
		}
		return r
	}, strings.ReplaceAll(text, "\r\n", "\n"))
}
