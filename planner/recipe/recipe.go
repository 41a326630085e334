// Package recipe is a run that passed, written down so that it can be done again with no model.
//
// The agent package records a [Recipe] and replays it. [Parse] and [Recipe.YAML]
// read and write the file, and [Recipe.Planner] stands in for the model.
package recipe

import (
	"maps"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/expression"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/planner"
)

// FormatVersion is the version of the recipes that this release writes. [Recipe.Upgraded] converts older ones.
const FormatVersion = 3

// A Recipe is a goal with the steps that reached it. In its texts, {{name}} is a
// variable or a secret; in targets and checks, {{#}} is any number, {{+}} any but zero, and {{*}} any text.
// The braces may also hold an expression.
type Recipe struct {
	Version int               `json:"version"`
	Goal    string            `json:"goal"`
	URL     string            `json:"url,omitempty"`
	Vars    map[string]string `json:"vars,omitempty"`    // with the values to use where none is given
	Secrets []string          `json:"secrets,omitempty"` // names, never values
	SignIn  []SignIn          `json:"sign_in,omitempty"` // what signs in when a site asks for that
	Steps   []Step            `json:"steps"`
	Checks  []string          `json:"checks,omitempty"` // text that the last page must show
	Answer  string            `json:"answer,omitempty"` // by default it says what the replay did
	// Data is the form of the result's data, in which {{read:1}} is what the first
	// read gave and {{number:1}} the number in it. By default the data is what was read, and several
	// values stand under their names. {{read:all}} joins them into one list instead.
	Data   any `json:"data,omitempty"`
	Schema any `json:"schema,omitempty"`
	// Notify is an expression over what was read. If it is true at the end of a replay that passes, the result is worth a notice.
	Notify string `json:"notify,omitempty"`

	// Name is that of its file, without the folder and the extension. It names the recipe's job. [Load] fills it in, and it is no key of the file.
	Name string `json:"name,omitempty"`
	// Files has the other recipes that this one names, by their paths as it writes them. [Load] fills it in, so that
	// a stored run needs no file. It is no key of a recipe's own file.
	Files map[string]*Recipe `json:"files,omitempty"`
}

// A Step is one of five things: a call of Tool, a Check, a retrieval by a model, the Use of another recipe, or a group of Steps.
type Step struct {
	// Description says in plain words what the step is for. Progress, errors and the history show it.
	Description string `json:"description,omitempty"`

	ForEach string `json:"for_each,omitempty"` // the list for whose every item it runs
	When    string `json:"when,omitempty"`     // an expression that must be true for it to run
	// Once is an expression that gives each item of the loop a key, such as item.Number. An item whose key the job has done is skipped.
	Once string `json:"once,omitempty"`

	Tool   string             `json:"tool,omitempty"`
	Target *executor.Identity `json:"target,omitempty"`
	To     *executor.Identity `json:"to,omitempty"` // where a drag ends
	Args   map[string]any     `json:"args,omitempty"`
	As     string             `json:"as,omitempty"` // what a read's value is called in the answer, and in expressions
	// SaveAs is the name under which the step's download is kept. The step fails if it gets none.
	SaveAs string `json:"save_as,omitempty"`
	// Optional passes over the step if its target is not there.
	Optional bool `json:"optional,omitempty"`
	// Risky makes the step need a yes, whatever its target is called.
	Risky bool `json:"risky,omitempty"`

	Check     *executor.Condition `json:"check,omitempty"`
	Otherwise planner.Status      `json:"otherwise,omitempty"` // how the run ends if the check fails and no model takes over

	Retrieve string              `json:"retrieve,omitempty"` // what to extract
	Links    []executor.Identity `json:"links,omitempty"`    // from these, and URLs, in place of the current page
	URLs     []string            `json:"urls,omitempty"`
	Whole    bool                `json:"whole,omitempty"`

	// Use is the path of another recipe, from this one's folder. Its steps are run, and With gives its variables their values.
	Use  string            `json:"use,omitempty"`
	With map[string]string `json:"with,omitempty"`

	// Did is what the step did when it was recorded. A replay is held to it.
	Did *Did `json:"did,omitempty"`

	Steps []Step `json:"steps,omitempty"`
	Else  []Step `json:"else,omitempty"` // what runs if When is false
}

// Did is what a step did when it was recorded.
type Did = planner.Did

// AllSteps returns the steps with those that they hold, in the order in which they are numbered.
func (r *Recipe) AllSteps() []Step { return flat(r.Steps) }

func flat(steps []Step) (all []Step) {
	for _, step := range steps {
		all = slices.Concat(all, []Step{step}, flat(step.Steps), flat(step.Else))
	}
	return all
}

// NeedsModel reports whether a replay calls a model even when every step fits.
func (r *Recipe) NeedsModel() bool {
	return slices.ContainsFunc(r.StepsWithUsed(), func(s Step) bool { return s.Retrieve != "" }) || r.Schema != nil && !r.shapesData()
}

// shapesData reports whether the recipe says where each value belongs in the data.
func (r *Recipe) shapesData() bool { return r.Data != nil && r.Data != template.AllRead }

// Uses reports whether another value of a variable would change what a replay does, checks or returns.
func (r *Recipe) Uses(variable string) bool {
	parts := []any{r.URL, r.SignIn, r.Steps, r.Checks, r.Data, r.Answer}
	for _, s := range r.SignIn {
		if file := r.Files[s.Path]; file != nil && file.Uses(variable) {
			return true
		}
	}
	if r.NeedsModel() {
		parts = append(parts, r.Goal) // the model reads it
	}
	if expression.IsName(variable) && slices.ContainsFunc(r.expressions(), func(source string) bool { return expression.Mentions(source, []string{variable}) }) {
		return true
	}
	return strings.Contains(string(shape.Encode(parts)), strings.Trim(string(shape.Encode(template.Of(variable))), `"`))
}

// Remembers reports whether the recipe, or one that it names, has a once or uses previous.
func (r *Recipe) Remembers() bool {
	hasOnce := slices.ContainsFunc(r.AllSteps(), func(s Step) bool { return s.Once != "" })
	usesPrevious := slices.ContainsFunc(r.expressions(), func(source string) bool { return expression.Mentions(source, []string{expression.Previous}) })
	return hasOnce || usesPrevious || slices.ContainsFunc(slices.Collect(maps.Values(r.Files)), (*Recipe).Remembers)
}

// expressions returns the conditions, and what stands in the braces of the steps, the checks and the result.
func (r *Recipe) expressions() (sources []string) {
	sources = append(sources, r.Notify)
	for _, step := range r.AllSteps() {
		sources = append(sources, step.ForEach, step.When, step.Once)
		if step.Check != nil {
			sources = append(sources, step.Check.Expr)
		}
	}
	shape.Rewrite(shape.Decode(shape.Encode([]any{r.Steps, r.Checks, r.Data, r.Answer})), func(text string) string {
		for _, p := range template.All(text) {
			sources = append(sources, p.Body)
		}
		return text
	})
	return sources
}
