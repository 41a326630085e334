package recipe

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/graphrun/graphrun/internal/expression"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/planner"
)

// finish makes the answer and the data afresh, from what this run has read. What it leaves empty, the nodes fill in:
// the answer with an account of the run, and the data with all that was read.
func (p *replay) finish(request planner.PlanRequest) *planner.Finish {
	finish := &planner.Finish{Status: planner.Passed, Checked: true}
	var missing error
	if p.Answer != "" {
		finish.Answer, missing = p.scope(request).Fill(p.Answer, template.Verbatim)
	}
	if p.Data == nil && p.readsSeveralValues() {
		finish.Data = underNames(request.Retrieved)
	}
	if p.shapesData() {
		finish.Data = shape.Encode(shape.Replace(shape.Decode(shape.Encode(p.Data)), func(text string) any {
			value, err := p.valueOf(text, request)
			missing = cmp.Or(missing, err)
			return value
		}))
	}
	if missing != nil {
		return &planner.Finish{Status: planner.Failed, Answer: missing.Error(), Checked: true}
	}
	return finish
}

// scope returns what the expressions of a program's answer and data can use.
func (p *replay) scope(request planner.PlanRequest) expression.Scope {
	today := cmp.Or(request.Today, time.Now())
	values := map[string]any{expression.Today: expression.DayOf(today), expression.Previous: expression.PreviousOf(request.Previous)}
	for name, value := range p.vars {
		values[name] = value
	}
	for _, r := range request.Retrieved {
		values[r.Name] = expression.FromJSON(r.Data)
	}
	delete(values, "")
	valueOf := func(name string) (any, bool) { return values[name], values[name] != nil }
	return expression.Scope{
		Names: slices.Collect(maps.Keys(values)), Secrets: p.Secrets, Strict: true, Vars: p.vars, ValueOf: valueOf,
		Locale: expression.Locale{Run: request.Locale, Zone: today.Location(), Now: request.Now, Pages: request.Languages},
	}
}

// valueOf returns what a text of the recipe's data stands for.
func (p *replay) valueOf(text string, request planner.PlanRequest) (any, error) {
	retrieved := request.Retrieved
	placeholder, _ := template.Whole(text)
	for _, r := range slices.Backward(retrieved) {
		if r.Name != "" && r.Name == placeholder.Body {
			return shape.Decode(r.Data), nil // with its fields in their order
		}
	}
	if placeholder.Kind != template.Read && placeholder.Kind != template.Number {
		return p.scope(request).Value(text)
	}
	// The numbers count the recipe's own reads, so an edit of a recipe that it uses cannot shift them.
	retrieved = slices.DeleteFunc(slices.Clone(retrieved), func(r planner.Retrieved) bool { return r.Origin.Used != 0 })
	if placeholder.Index < 1 || placeholder.Index > len(retrieved) {
		return nil, fmt.Errorf("the recipe's data needs %s, which this run has not read", text)
	}
	read := retrieved[placeholder.Index-1]
	value := shape.Decode(read.Data)
	if placeholder.Kind == template.Read {
		return value, nil
	}
	if number, isNumber := value.(json.Number); isNumber {
		return number, nil
	}
	number, err := expression.Locale{Run: request.Locale}.Number(fmt.Sprint(value), read.Language)
	if err != nil {
		return nil, fmt.Errorf("the recipe's data needs %s, and %w, or use {{read:%d}} to get it as text", text, err, placeholder.Index)
	}
	return number, nil
}
