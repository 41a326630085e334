package agent

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/steptitle"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
	"github.com/graphrun/graphrun/planner/recipe"
)

// recording is what the model is told while a run is recorded.
const recording = "This run is recorded, to be replayed later with no model. Look at pages by opening them, not by retrievals. " +
	"Read each value of the answer with read_text, by its label or row and not by the value itself, or with read_table. " +
	"As evidence, quote words that will be the same next time."

// Record makes a recipe of a run that passed, as [Load] returns it: its steps by identity,
// without dead ends, and with its variables wherever their values were used.
// The warnings say where a replay may not do what its reader expects.
func Record(run Stored) (_ *recipe.Recipe, warnings []string, _ error) {
	if run.Status != planner.Passed {
		return nil, nil, errors.New("only a run that passed can be kept as a recipe")
	}
	g := newGeneraliser(run)
	r := &recipe.Recipe{Version: recipe.FormatVersion, Goal: g.text(run.Goal.Text), URL: run.Goal.URL, Vars: run.Goal.Vars, Steps: []recipe.Step{}, Schema: shape.Decode(run.Goal.Schema)}
	var trail trail
	for _, entry := range run.History {
		for _, call := range entry.Calls {
			if call.Error == "" {
				trail.add(call, g.steps(entry, call, entry.Risky && call.Approval != ""))
			}
		}
		if step, ok := g.ownWork(entry); ok {
			trail.add(nodes.CallRecord{}, []recipe.Step{step})
		}
	}
	r.Steps = append(r.Steps, trail.steps...)
	for _, text := range run.Goal.Expect {
		r.Checks = append(r.Checks, g.text(text))
	}
	for _, quote := range run.state.Shown {
		if check := g.check(quote); check != "" && !slices.Contains(r.Checks, check) {
			r.Checks = append(r.Checks, check)
		}
	}
	for n := len(r.Steps); n > 0 && r.Steps[n-1].Check != nil && *r.Steps[n-1].Check == (executor.Condition{Text: r.Steps[n-1].Check.Text}); n-- {
		if text := r.Steps[n-1].Check.Text; !slices.Contains(r.Checks, text) {
			r.Checks = slices.Insert(r.Checks, 0, text)
		}
		r.Steps = r.Steps[:n-1]
	}
	r.Data = g.data(run)
	for _, m := range placeholder.FindAllStringSubmatch(string(shape.Encode(r)), -1) {
		if _, isVar := r.Vars[m[1]]; !isVar && !slices.Contains(r.Secrets, m[1]) {
			r.Secrets = append(r.Secrets, m[1])
		}
	}
	return r, g.warnings(run, r), nil
}

func (g *generaliser) warnings(run Stored, r *recipe.Recipe) (warnings []string) {
	used := string(shape.Encode([]any{r.URL, r.Steps}))
	for _, name := range g.names {
		if !strings.Contains(used, "{{"+name+"}}") {
			warnings = append(warnings, fmt.Sprintf("no step uses {{%s}}, so another value changes nothing that is done", name))
		}
	}
	for i, step := range r.Steps {
		if text, _ := step.Args["text"].(string); slices.Contains(g.read, text) {
			warnings = append(warnings, fmt.Sprintf("step %d types %q, which was read from a page; a replay types that again, whatever the page says then", i+1, text))
		}
	}
	asks := func(c nodes.CallRecord) bool { return c.Tool == "ask_user" }
	if slices.ContainsFunc(run.History, func(e nodes.Entry) bool { return slices.ContainsFunc(e.Calls, asks) }) {
		warnings = append(warnings, "a person was asked something; a replay asks nothing, and does as they answered this time")
	}
	return warnings
}

var (
	placeholder = regexp.MustCompile(`\{\{(\w+)\}\}`)
	dismissal   = regexp.MustCompile(`(?i)^((accept|reject|decline|allow|deny)( all)?( cookies)?|.*\b(necessary|essential)\b.*|(i )?agree|got it|ok|no,? thanks|not now|maybe later|dismiss|close( banner)?|[×✕✖x]|` +
		`icon: close|(alle )?(akzeptieren|ablehnen)|schließen|принять|отклонить|закрыть|同意|接受|拒绝|关闭)$`)
)

// steps returns what a call becomes: none if it only served the model's view, and one for each field of a form.
func (g *generaliser) steps(entry nodes.Entry, call nodes.CallRecord, risky bool) []recipe.Step {
	args := maps.Collect(maps.All(call.Args))
	step := recipe.Step{Tool: call.Tool, Risky: risky, Optional: call.Optional}
	target := func(i int) *executor.Identity { return g.identity(call.Targets[i], call.Approval != "") }
	switch {
	case call.Tool == "find", call.Tool == "ask_user", call.Tool == "browser_tabs" && args["action"] == "list":
		return nil
	case call.Tool == "browser_fill_form":
		var steps []recipe.Step
		fields, _ := args["fields"].([]any)
		for i, field := range fields[:min(len(fields), len(call.Targets))] {
			value, _ := field.(map[string]any)["value"].(string)
			step := recipe.Step{Tool: "browser_type", Target: target(i), Args: map[string]any{"text": g.text(value)}}
			if slices.Contains([]string{"checkbox", "radio", "switch"}, step.Target.Role) {
				step.Tool, step.Args = "browser_click", map[string]any{"checked": strings.EqualFold(value, "true")}
			}
			step.Risky = risky && step.Tool == "browser_click"
			steps = append(steps, step)
		}
		return steps
	case call.Tool == "read_text" && isLabel(args["target"]):
		// The label is what finds the value again.
	case len(call.Targets) > 0:
		if step.Target = target(0); len(call.Targets) > 1 {
			step.To = target(1)
		}
		delete(args, "target")
	case call.Optional: // passed over this time
		step.Target = g.identity(identityIn(args["target"]), false)
		delete(args, "target")
	}
	for _, effect := range call.Effects {
		if state, ok := map[string]bool{"now checked": true, "already checked": true, "now unchecked": false, "already unchecked": false}[effect.Text]; ok {
			args["checked"] = state
		}
		if strings.HasPrefix(call.Tool, "read_") || strings.HasPrefix(effect.Text, "returned ") {
			step.As = g.label(steptitle.Bare(entry.Description))
		}
	}
	stays := !slices.ContainsFunc(call.Effects, func(e executor.Effect) bool { return e.Kind != executor.PageChanged })
	step.Optional = step.Optional || call.Tool == "browser_click" && call.Approval == "" && stays && len(step.Target.Context) == 0 && dismissal.MatchString(step.Target.Name)
	step.Args = g.args(args)
	return []recipe.Step{step}
}

func isLabel(target any) bool {
	text, _ := target.(string)
	return regexp.MustCompile(`^(label|text|row|heading|cell|term) `).MatchString(text) && !strings.Contains(text, "[ref=")
}

// ownWork returns the step for what a check or a retrieval did after its calls.
func (g *generaliser) ownWork(entry nodes.Entry) (recipe.Step, bool) {
	switch {
	case entry.Error != "":
	case entry.Type == planner.Check:
		check := executor.Condition{Text: g.check(entry.Expect.Text), TextGone: g.text(entry.Expect.TextGone), URL: g.check(entry.Expect.URL)}
		if strings.Contains(check.URL, "{{#}}") {
			check.URL, _, _ = strings.Cut(check.URL, "{{#}}")
		}
		return recipe.Step{Check: &check}, check != executor.Condition{}
	case entry.Type == planner.Retrieval && len(entry.Notes) > 0:
		step := recipe.Step{Retrieve: g.text(steptitle.Bare(entry.Description)), Whole: entry.Whole}
		for _, link := range entry.Links {
			step.Links = append(step.Links, *g.identity(link, false))
		}
		for _, address := range entry.URLs {
			step.URLs = append(step.URLs, g.address(address))
		}
		return step, true
	}
	return recipe.Step{}, false
}

// A trail is the steps so far. It forgets a walk that only led back to where it began.
type trail struct {
	steps []recipe.Step
	walk  []stop // the pages since the last step that did more than move
}

type stop struct {
	url   string
	steps int
}

func (t *trail) add(call nodes.CallRecord, steps []recipe.Step) {
	if len(steps) == 0 {
		return
	}
	if t.walk == nil && call.From != "" {
		t.walk = []stop{{call.From, len(t.steps)}}
	}
	if n, step := len(t.steps), steps[0]; n > 0 && retypes(t.steps[n-1], step) {
		t.steps = t.steps[:n-1]
	}
	t.steps = append(t.steps, steps...)
	follows := call.Tool == "browser_click" && steps[0].Target.Role == "link" || strings.HasPrefix(call.Tool, "browser_navigate")
	if !follows || call.Approval != "" || len(call.Effects) != 1 || call.Effects[0].Kind != executor.Navigated || call.Redirected {
		t.walk = nil
		return
	}
	if i := slices.IndexFunc(t.walk, func(s stop) bool { return s.url == call.URL }); i >= 0 {
		t.steps, t.walk = t.steps[:t.walk[i].steps], t.walk[:i]
	}
	t.walk = append(t.walk, stop{call.URL, len(t.steps)})
}

func retypes(first, second recipe.Step) bool {
	oldText, _ := second.Args["oldText"].(string)
	return first.Tool == "browser_type" && second.Tool == first.Tool && first.Args["submit"] != true && oldText == "" &&
		string(shape.Encode(first.Target)) == string(shape.Encode(second.Target))
}
