package recorder

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
	"github.com/graphrun/graphrun/planner/recipe"
)

// stepsOf returns what a call becomes: none if it only served the model's view, and one for each field of a form.
func (r *recorder) stepsOf(entry nodes.Entry, call nodes.CallRecord) []step {
	traits := executor.TraitsOf(call.Tool)
	risky := entry.Risky && call.Approval != ""
	switch {
	case traits.Unrecorded, call.Tool == askUser, call.Tool == "browser_tabs" && call.Args["action"] == "list":
		return nil
	case call.Tool == "browser_fill_form":
		return r.fieldSteps(call, risky)
	}

	s := step{Step: recipe.Step{Tool: call.Tool, Risky: risky, Optional: call.Optional, Args: r.args(call, traits)}}
	r.nameFiles(&s.Step, call.Call)
	switch label, isLabel := labelOf(call); {
	case r.aimsByValue(call):
		maps.Copy(s.Args, r.writtenArgs(call.Call))
	case call.Lasting["item"] != nil: // a list is found by its pattern
	case isLabel:
		r.aimByLabel(&s, call, label)
	case len(call.Targets) > 0:
		s.Target = r.aim(&s, call, 0)
		if len(call.Targets) > 1 && len(traits.Targets) > 1 {
			s.To = r.aim(&s, call, 1)
		}
	case call.Optional, call.Lasting["place"] != nil && entry.Origin.Step > 0: // it was passed over, or its table had no rows
		s.Target = r.passedOver(&s, call)
	}
	if isByTitle := s.Target != nil && len(s.Target.Context) == 0 && !r.values.HasVariable(s.Target.Name); isByTitle && opensUnnamedRecord(call, r.goal()) {
		s.pins = append(s.pins, call.Targets[0].Name)
	}
	if call.Checked != nil {
		s.Args["checked"] = *call.Checked
	}
	if call.Read {
		s.Description = r.values.WithoutRead(r.values.Text(titleOf(entry)), "…")
		r.completeRead(&s.Step, entry, call)
	}
	if len(traits.Addresses) > 0 && !call.Redirected {
		s.opens = call.URL
	}
	s.Optional = s.Optional || isDismissal(call, s)
	return []step{s}
}

func titleOf(entry nodes.Entry) string { return cmp.Or(entry.Origin.Title, entry.Description) }

// args returns the call's arguments with the variables in them, and without its targets.
func (r *recorder) args(call nodes.CallRecord, traits executor.Traits) map[string]any {
	args := map[string]any{}
	for name, value := range call.Args {
		text, _ := value.(string)
		switch {
		case slices.Contains(traits.Keywords, name):
			args[name] = value
		case slices.Contains(traits.Targets, name), slices.Contains(traits.Unlisted, name):
		case slices.Contains(traits.Addresses, name):
			args[name] = r.text(r.values.Address(text))
		default:
			args[name] = shape.Rewrite(shape.Decode(shape.Encode(value)), r.text)
		}
	}
	return args
}

func (r *recorder) fieldSteps(call nodes.CallRecord, risky bool) []step {
	var steps []step
	fields, _ := call.Args["fields"].([]any)
	for i, field := range fields[:min(len(fields), len(call.Targets))] {
		written, _ := field.(map[string]any)
		value := fmt.Sprint(written["value"])
		s := step{Step: recipe.Step{Tool: "browser_type", Args: map[string]any{"text": r.text(value)}}}
		s.Target = r.aim(&s, call, i)
		if slices.Contains([]string{"checkbox", "radio", "switch"}, s.Target.Role) {
			checked, _ := strconv.ParseBool(value) // the call has taken it
			s.Tool, s.Args, s.Risky = "browser_click", map[string]any{"checked": checked}, risky
		}
		steps = append(steps, s)
	}
	return steps
}

// isDismissal reports whether a click only closed a notice, which another day's page may not have.
func isDismissal(call nodes.CallRecord, s step) bool {
	return call.Interaction == executor.Dismissed && call.Approval == "" && staysOnPage(call) && s.Target != nil && len(s.Target.Context) == 0
}

// ownWork returns the step for what a check or a retrieval did after its calls.
func (r *recorder) ownWork(entry nodes.Entry) (recipe.Step, bool) {
	switch {
	case entry.Undone:
	case entry.Expect.Expr != "" && entry.ConditionMet != nil: // the model has seen that it is false, and gone on
		return r.guard(executor.Condition{Expr: "not (" + entry.Expect.Expr + ")"}, ""), true
	case entry.Error != "":
	case entry.Type == planner.Check && entry.Written != nil && entry.Expect != executor.Condition{}:
		return r.guard(entry.Written.Expect, entry.Written.Otherwise), true
	case entry.Type == planner.Check:
		address, _, _ := strings.Cut(entry.Expect.URL, template.AnyText) // what follows a token is no surer than the token
		address, _, _ = strings.Cut(strings.ReplaceAll(r.values.Check(address), template.SomeNumber, template.AnyNumber), template.AnyNumber)
		check := executor.Condition{Text: r.check(entry), TextGone: r.values.Text(entry.Expect.TextGone), URL: address}
		return recipe.Step{Check: &check}, check != executor.Condition{}
	case entry.Type == planner.Retrieval && len(entry.Notes) > 0:
		s := recipe.Step{Retrieve: r.values.Text(titleOf(entry)), Whole: entry.Whole}
		if entry.Written != nil {
			s.As = entry.Written.As
		}
		for _, link := range entry.Links {
			s.Links = append(s.Links, *r.identity(link, false))
		}
		for _, address := range entry.URLs {
			s.URLs = append(s.URLs, r.values.Address(address))
		}
		return s, true
	}
	return recipe.Step{}, false
}

// check keeps a recipe's own check as strict as it was written, and the wildcards that a check has.
func (r *recorder) check(entry nodes.Entry) string {
	if entry.Origin.Step > 0 || template.HasWildcard(entry.Expect.Text) {
		return r.values.Text(entry.Expect.Text)
	}
	return r.values.Check(entry.Expect.Text)
}
