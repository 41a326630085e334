package recipe

import (
	"errors"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/expression"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/internal/words"
	"github.com/graphrun/graphrun/planner"
)

var (
	builtInTools = sync.OnceValue(executor.Config{Vision: true, AllowEval: true}.BuiltInTools)
	usualTools   = sync.OnceValue(executor.Config{}.BuiltInTools)
)

func toolNames() (names []string) {
	for _, tool := range builtInTools() {
		names = append(names, tool.Name)
	}
	return names
}

// A validator finds what keeps a recipe from running. The nodes of its file give each mistake its line.
type validator struct {
	*Recipe
	mistakes
	root    *yaml.Node
	steps   []*yaml.Node // in the order of AllSteps
	misread map[*yaml.Node]bool

	source source
	// inOtherFiles has the mistakes of the files that the recipe names.
	inOtherFiles []error
}

// checkComplete finds what a recipe lacks. It goes by the recipe as it was written, where a title still marks a read.
func (v *validator) checkComplete(written *Recipe) {
	if strings.TrimSpace(v.Goal) == "" {
		v.at(keyOf(v.root, "goal"), "it has no goal")
	}
	if isPartOfAnother := len(v.source.chain) > 1; !isPartOfAnother && !written.provesSomething() {
		v.at(keyOf(v.root, "checks"), "it has no checks with words and reads nothing, so no replay could pass: add `checks: [words of the last page]`")
	}
}

// provesSomething reports whether a replay could give evidence that it has worked.
func (r *Recipe) provesSomething() bool {
	return slices.ContainsFunc(r.Checks, hasWords) || slices.ContainsFunc(r.AllSteps(), func(s Step) bool {
		checks := s.Check != nil && hasWords(s.Check.Text+s.Check.TextGone+s.Check.URL+s.Check.Expr)
		used := r.Files[s.Use]
		usedProves := s.Use != "" && (used == nil || used.provesSomething()) // one that is missing is a mistake of its own
		return s.reads() || checks || s.isHeldToItsWork() || usedProves
	})
}

// hasWords is false for a check of wildcards alone, which any page would pass.
func hasWords(check string) bool { return words.Bare(check) != "" }

func (v *validator) checkParts() {
	if v.Schema != nil {
		if _, err := shape.Compile(shape.Encode(v.Schema)); err != nil {
			v.at(keyOf(v.root, "schema"), "the schema: %v", err)
		}
	}
	for i, step := range v.AllSteps() {
		if !v.misread[v.steps[i]] {
			v.checkStep(step, i+1)
		}
	}
	v.checkExpressions()
	// The goal and the start address are filled in before anything is read.
	for _, text := range []*yaml.Node{member(v.root, "goal"), member(v.root, "url")} {
		v.checkNames(text, text.Value, v.givenNames())
	}
}

func (v *validator) inStep(number int, n *yaml.Node, format string, args ...any) {
	v.at(n, "step %d: "+format, append([]any{number}, args...)...)
}

func (v *validator) checkStep(s Step, number int) {
	node := v.steps[number-1]
	kinds := slices.DeleteFunc([]bool{s.Tool != "", s.Check != nil, s.Retrieve != "", s.Use != "", s.isGroup()}, func(given bool) bool { return !given })
	if len(kinds) != 1 {
		v.inStep(number, node, "it needs exactly one of tool, check, retrieve, use and steps")
		return
	}
	for _, rule := range []struct {
		isBroken  bool
		key, says string
	}{
		{s.isGroup() && s.When+s.ForEach == "" || s.Else != nil && s.When == "", "else", "its steps need a for_each or a when, and an else needs a when"},
		{s.With != nil && s.Use == "", "with", "only a step with use can have with"},
		{s.Use != "" && (s.Args != nil || s.Target != nil), "use", "the variables of a recipe that is used go under with"},
		{s.Use != "" && (s.Optional || s.Risky || s.Did != nil), "use", "optional, risky and did belong to the steps of the recipe that is used"},
		{s.SaveAs != "" && s.Tool == "", "save_as", "only a step with a tool can have save_as"},
		{s.Otherwise != "" && s.Check == nil, "otherwise", "only a check can have otherwise"},
		{!slices.Contains([]planner.Status{"", planner.Failed, planner.NeedsHumanReview}, s.Otherwise), "otherwise", "otherwise must be failed or needs_human_review"},
		{s.Target != nil && s.Target.Role == "", "target", "its target needs a role, such as button"},
		{s.To != nil && s.To.Role == "", "to", "its target needs a role, such as button"},
		{s.Target != nil && len(s.Target.Columns) > len(s.Target.Context), "target", "its target has more columns than texts in its context"},
		{s.Check != nil && *s.Check == executor.Condition{}, "check", "its check needs text, text_gone, url or expr"},
		{s.As != "" && slices.Contains(v.givenNames(), s.As), "as", quoted(s.As) + " is a variable or a secret already: choose another name"},
	} {
		if rule.isBroken {
			v.inStep(number, keyOf(node, rule.key), "%s", rule.says)
		}
	}
	switch {
	case slices.Contains(toolNames(), s.Tool):
		v.checkArguments(s, number)
	case strings.HasPrefix(s.Tool, "browser_") || s.Tool != "" && s.Target != nil:
		v.reportTool(s, number)
	} // any other tool is an embedder's own, and is checked when it runs
}

func (v *validator) reportTool(s Step, number int) {
	way := wayOut(s.Tool, toolNames())
	if slices.Contains(toolNames(), "browser_"+s.Tool) {
		way = "did you mean browser_" + s.Tool + "?"
	}
	v.inStep(number, member(v.steps[number-1], "tool"), "there is no tool %q; %s", s.Tool, way)
}

// placeInSchema finds the argument that an error of a tool's JSON Schema is about.
var placeInSchema = regexp.MustCompile(`at '/(\w+)`)

func (v *validator) checkArguments(s Step, number int) {
	node, known := v.steps[number-1], executor.TraitsOf(s.Tool).Arguments
	unknown := slices.DeleteFunc(slices.Sorted(maps.Keys(s.Args)), func(name string) bool { return slices.Contains(known, name) })
	err := planner.Task{Type: planner.Action, Calls: []executor.Call{s.call()}}.Validate(builtInTools())
	if err == nil {
		return
	}
	for _, name := range unknown {
		v.inStep(number, keyOf(member(node, "args"), name), "%s has no argument %q; %s", s.Tool, name, wayOut(name, known))
	}
	places := placeInSchema.FindAllStringSubmatch(err.Error(), -1)
	for _, place := range places {
		v.inStep(number, keyOf(member(node, "args"), place[1]), "%v", err)
	}
	if len(unknown)+len(places) == 0 {
		v.inStep(number, node, "%v", err)
	}
}

// givenNames returns the names of the variables and the secrets.
func (r *Recipe) givenNames() []string { return append(slices.Sorted(maps.Keys(r.Vars)), r.Secrets...) }

// checkExpressions compiles every expression with the names that are known where it stands.
func (v *validator) checkExpressions() {
	names, err := planner.CheckProgram(v.tasks(nil), slices.Sorted(maps.Keys(v.Vars)), v.Secrets)
	known := slices.Concat(names, v.Secrets)
	if joined, isJoined := err.(interface{ Unwrap() []error }); isJoined { //nolint:errorlint // it is the outermost error that holds them all
		for _, one := range joined.Unwrap() {
			mistake, _ := errors.AsType[*planner.ProgramError](one)
			v.reportExpression(mistake, known)
		}
	}

	scope := expression.Scope{Names: names, Secrets: v.Secrets, Strict: true}
	v.checkNotify(scope)
	for key, part := range map[string]any{"answer": v.Answer, "data": v.Data} {
		shape.Rewrite(part, func(text string) string {
			node := nodeWith(text, member(v.root, key))
			if _, err := scope.In(text); err != nil && part != template.AllRead && v.checkNames(node, text, known) {
				v.at(node, "%v", err)
			}
			return text
		})
	}
}

func (v *validator) checkNotify(scope expression.Scope) {
	node := member(v.root, "notify")
	switch _, err := scope.Compile(v.Notify); {
	case v.Notify == "" || err == nil:
	case strings.Contains(v.Notify, "://"):
		v.at(node, "notify is an expression, such as len(orders) > 0; the address is given to the run, and not written in the recipe")
	case strings.HasPrefix(v.Notify, "{{"):
		v.at(node, "notify is an expression: write it with no braces")
	default:
		v.at(node, "notify: %v", err)
	}
}

func (v *validator) reportExpression(mistake *planner.ProgramError, known []string) {
	number := mistake.Task.Origin.Step
	if number > len(v.steps) {
		if check := itemsOf(member(v.root, "checks"))[number-len(v.steps)-1]; v.checkNames(check, mistake.Text, known) {
			v.at(check, "%v", mistake.Err)
		}
		return
	}
	node := nodeWith(mistake.Text, v.steps[number-1])
	if mistake.Task.Given != nil { // such as a loop that stands too deep only here
		v.inStep(number, node, "%v", mistake)
		return
	}
	if v.checkNames(node, mistake.Text, slices.Concat(known, v.namesInLoops())) {
		v.inStep(number, node, "%v", mistake.Err)
	}
}

func (r *Recipe) namesInLoops() []string {
	names := []string{expression.Item}
	for _, step := range r.AllSteps() {
		names = append(names, step.As, step.itemName())
	}
	return names
}

// checkNames reports whether each {{name}} in a text is known, and notes a mistake for each that is not.
func (v *validator) checkNames(n *yaml.Node, text string, known []string) (areKnown bool) {
	unknown := slices.DeleteFunc(template.Names(text), func(name string) bool { return slices.Contains(known, name) })
	for _, name := range unknown {
		v.at(n, "%s is not among its vars or secrets%s", template.Of(name), after("; did you mean ", strings.TrimPrefix(closest(name, known)+"?", "?")))
	}
	return len(unknown) == 0
}
