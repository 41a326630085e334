package recorder

import (
	"regexp"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/expression"
	"github.com/graphrun/graphrun/internal/filename"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/planner/recipe"
)

// nameFiles gives the files that a call saves, reads or uploads names that hold on another day.
func (r *recorder) nameFiles(s *recipe.Step, call executor.Call) {
	s.SaveAs = r.withToday(r.text(call.SaveAs))
	if written, isText := call.Args["file"].(string); isText && call.Tool == "read_file" {
		s.Args["file"] = r.lastingName(written)
	}
	if written, isList := call.Args["paths"].([]any); isList && call.Tool == "browser_file_upload" {
		paths := make([]any, len(written))
		for i, path := range written {
			text, _ := path.(string)
			paths[i] = r.lastingName(text)
		}
		s.Args["paths"] = paths
	}
}

// withToday puts {{today}} in place of the run's date, unless the goal itself has that date.
func (r *recorder) withToday(name string) string {
	today := r.Memo.Today
	if today == "" || strings.Contains(r.goal(), today) {
		return name
	}
	return template.Outside(name, func(part string) string { return strings.ReplaceAll(part, today, template.Of(expression.Today)) })
}

// moving matches the part of a download's name that may differ tomorrow: from its first word with a digit to its last.
var moving = regexp.MustCompile(`[\pL\pN]*\pN(.*\pN)?[\pL\pN]*`)

// lastingName returns a name or a pattern for the download that a call has named, such as *.csv for orders-2026-01-31.csv.
// It takes the loosest pattern that fits no other file of the run. The name of a file that the user gave stays.
func (r *recorder) lastingName(written string) string {
	fitting := func(pattern string) []executor.Download {
		return slices.DeleteFunc(slices.Clone(r.Files), func(file executor.Download) bool { return !file.Matches(pattern) })
	}
	name, meant := r.text(written), fitting(written)
	if len(meant) == 0 {
		return name
	}
	if meant[0].SavedAs == written && !moving.MatchString(template.Without(r.withToday(name))) {
		return r.withToday(name)
	}
	ext := filename.Ext(written)
	loosen := func(name string) string {
		return template.Outside(strings.TrimSuffix(name, ext), func(part string) string { return moving.ReplaceAllString(part, "*") }) + ext
	}
	switch {
	case ext != "" && !r.values.HasVariable(name) && slices.Equal(fitting("*"+ext), meant):
		return "*" + ext
	case slices.Equal(fitting(loosen(written)), meant):
		return loosen(name)
	}
	return r.withToday(name)
}
