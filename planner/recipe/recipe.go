// Package recipe is a run that passed, written down so that it can be done again with no model.
//
// The agent package records a [Recipe] and replays it. [Parse] and [Recipe.YAML]
// read and write the file, and [Recipe.Planner] stands in for the model.
package recipe

import (
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/template"
)

// FormatVersion is the version of the recipes that this release writes.
const FormatVersion = 1

// A Recipe is a goal with the steps that reached it. In its texts, {{name}} is a
// variable or a secret; in targets and checks, {{#}} is any number, {{+}} any but zero, and {{*}} any text.
type Recipe struct {
	Version int               `json:"version"`
	Goal    string            `json:"goal"`
	URL     string            `json:"url,omitempty"`
	Vars    map[string]string `json:"vars,omitempty"`    // with the values to use where none is given
	Secrets []string          `json:"secrets,omitempty"` // names, never values
	Steps   []Step            `json:"steps"`
	Checks  []string          `json:"checks,omitempty"` // text that the last page must show
	// Data is the form of the result's data, in which {{read:1}} is what the first
	// read gave and {{number:1}} the number in it. By default the data is all that was read.
	Data   any `json:"data,omitempty"`
	Schema any `json:"schema,omitempty"`
}

// A Step is one of three things: a call of Tool, a Check, or a retrieval by a model.
type Step struct {
	Tool   string             `json:"tool,omitempty"`
	Target *executor.Identity `json:"target,omitempty"`
	To     *executor.Identity `json:"to,omitempty"` // where a drag ends
	Args   map[string]any     `json:"args,omitempty"`
	As     string             `json:"as,omitempty"` // what a read's value is called in the answer
	// Optional passes over the step if its target is not there.
	Optional bool `json:"optional,omitempty"`
	// Risky makes the step need a yes, whatever its target is called.
	Risky bool `json:"risky,omitempty"`

	Check *executor.Condition `json:"check,omitempty"`

	Retrieve string              `json:"retrieve,omitempty"` // what to extract
	Links    []executor.Identity `json:"links,omitempty"`    // from these, and URLs, in place of the current page
	URLs     []string            `json:"urls,omitempty"`
	Whole    bool                `json:"whole,omitempty"`
}

// NeedsModel reports whether a replay calls a model even when every step fits.
func (r *Recipe) NeedsModel() bool {
	return slices.ContainsFunc(r.Steps, func(s Step) bool { return s.Retrieve != "" }) || r.Schema != nil && r.Data == nil
}

// Uses reports whether another value of a variable would change what a replay does, checks or returns.
func (r *Recipe) Uses(variable string) bool {
	parts := []any{r.URL, r.Steps, r.Checks, r.Data}
	if r.NeedsModel() {
		parts = append(parts, r.Goal) // the model reads it
	}
	return strings.Contains(string(shape.Encode(parts)), strings.Trim(string(shape.Encode(template.Of(variable))), `"`))
}
