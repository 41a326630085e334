package recipe

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/graphrun/graphrun/internal/expression"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/internal/words"
	"github.com/graphrun/graphrun/planner"
)

// finish makes the answer and the data afresh, from what this run has read.
func (p *replay) finish(retrieved []planner.Retrieved) *planner.Finish {
	var lines []string
	for _, r := range retrieved {
		lines = append(lines, fmt.Sprintf("- %s: %s", cmp.Or(r.Origin.Title, r.Task), describe(shape.Decode(r.Data))))
	}
	finish := &planner.Finish{Status: planner.Passed, Checked: true, Answer: cmp.Or(strings.Join(lines, "\n"), "The recipe's steps ran, and its checks hold.")}
	var missing error
	if p.Answer != "" {
		finish.Answer, missing = p.scope(retrieved).Fill(p.Answer, template.Verbatim)
	}
	if p.Data != nil {
		finish.Data = shape.Encode(shape.Replace(shape.Decode(shape.Encode(p.Data)), func(text string) any {
			value, err := p.valueOf(text, retrieved)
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
func (p *replay) scope(retrieved []planner.Retrieved) expression.Scope {
	values := map[string]any{}
	values[expression.Today], _ = time.Parse(time.DateOnly, time.Now().Format(time.DateOnly))
	for name, value := range p.vars {
		values[name] = value
	}
	for _, r := range retrieved {
		values[r.Name] = expression.FromJSON(r.Data)
	}
	delete(values, "")
	valueOf := func(name string) (any, bool) { return values[name], values[name] != nil }
	return expression.Scope{Names: slices.Collect(maps.Keys(values)), Secrets: p.Secrets, Strict: true, Vars: p.vars, ValueOf: valueOf}
}

// valueOf returns what a text of the recipe's data stands for.
func (p *replay) valueOf(text string, retrieved []planner.Retrieved) (any, error) {
	placeholder, _ := template.Whole(text)
	for _, r := range slices.Backward(retrieved) {
		if r.Name != "" && r.Name == placeholder.Body {
			return shape.Decode(r.Data), nil // with its fields in their order
		}
	}
	switch {
	case placeholder.Kind == template.Read || placeholder.Kind == template.Number:
	case p.Version >= ProgramVersion:
		return p.scope(retrieved).Value(text)
	default:
		return template.Fill(text, p.vars, template.Verbatim), nil
	}
	if placeholder.Index < 1 || placeholder.Index > len(retrieved) {
		return nil, fmt.Errorf("the recipe's data needs %s, which this run has not read", text)
	}
	value := shape.Decode(retrieved[placeholder.Index-1].Data)
	if placeholder.Kind == template.Read {
		return value, nil
	}
	number, err := words.Number(fmt.Sprint(value))
	if err != nil {
		return nil, fmt.Errorf("the recipe's data needs %s, and %w: use {{read:%d}} to get it as text", text, err, placeholder.Index)
	}
	return number, nil
}

func describe(value any) string {
	switch v := value.(type) {
	case []any:
		return fmt.Sprintf("%d items", len(v))
	case shape.Object:
		var parts []string
		for _, m := range v {
			parts = append(parts, m.Key+": "+describe(m.Value))
		}
		return strings.Join(parts, "; ")
	}
	return fmt.Sprint(value)
}
