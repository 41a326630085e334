package recipe

import (
	"cmp"
	"errors"
	"maps"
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

func (r *Recipe) validate(root *yaml.Node, proves bool) error {
	if strings.TrimSpace(r.Goal) == "" {
		return at(root, "it has no goal")
	}
	if r.Schema != nil {
		if _, err := shape.Compile(shape.Encode(r.Schema)); err != nil {
			return at(member(root, "schema"), "the schema: %v", err)
		}
	}
	nodes := stepNodes(root)
	for i, step := range r.AllSteps() {
		if err := step.validate(builtInTools()); err != nil {
			return at(nodes[i], "step %d: %v", i+1, err)
		}
	}
	if !proves {
		return at(root, "it has no checks with words and reads nothing, so no replay could pass: add `checks: [words of the last page]`")
	}
	return r.checkProgram(root, nodes)
}

var builtInTools = sync.OnceValue(executor.Config{Vision: true, AllowEval: true}.BuiltInTools)

// provesSomething reports whether a replay could give evidence that it has worked.
func (r *Recipe) provesSomething() bool {
	return slices.ContainsFunc(r.Checks, hasWords) || slices.ContainsFunc(r.AllSteps(), func(s Step) bool {
		checks := s.Check != nil && hasWords(s.Check.Text+s.Check.TextGone+s.Check.URL+s.Check.Expr)
		isHeldToItsWork := s.Did != nil && (len(s.Did.Sends) > 0 || s.Did.File)
		return s.reads() || checks || isHeldToItsWork
	})
}

// checkProgram compiles every expression with the names that are known where it stands.
func (r *Recipe) checkProgram(root *yaml.Node, steps []*yaml.Node) error {
	vars := slices.Collect(maps.Keys(r.Vars))
	for i, step := range r.AllSteps() {
		if slices.Contains(vars, step.As) || slices.Contains(r.Secrets, step.As) {
			return at(member(steps[i], "as"), "step %d: %q is a variable or a secret already: choose another name", i+1, step.As)
		}
	}
	names, err := planner.CheckProgram(r.tasks(nil), vars, r.Secrets)
	if mistake, ok := errors.AsType[*planner.ProgramError](err); ok {
		number := mistake.Task.Origin.Step
		for _, name := range template.Names(mistake.Text) {
			if !slices.Contains(slices.Concat(names, r.Secrets, []string{expression.Item}), name) && number <= len(steps) {
				return at(nodeWith(mistake.Text, steps[number-1]), "%s is not among its vars or secrets, and no step before reads it", template.Of(name))
			}
		}
		if number > len(steps) {
			return at(nodeWith(mistake.Text, member(root, "checks")), "%v", mistake.Err)
		}
		return at(nodeWith(mistake.Text, steps[number-1]), "step %d: %v", number, mistake.Err)
	}

	scope := expression.Scope{Names: names, Secrets: r.Secrets, Strict: true}
	shape.Rewrite([]any{r.Answer, r.Data}, func(text string) string {
		if _, failed := scope.In(text); failed != nil && err == nil && (text != template.AllRead || r.shapesData()) {
			err = at(nodeWith(text, root), "%v", failed)
		}
		return text
	})
	// The goal and the start address are filled before anything is read.
	return cmp.Or(err, r.declares(member(root, "goal")), r.declares(member(root, "url")))
}

// hasWords is false for a check of wildcards alone, which any page would pass.
func hasWords(check string) bool { return words.Bare(check) != "" }

func (s Step) validate(tools []executor.Tool) error {
	kinds := slices.DeleteFunc([]bool{s.Tool != "", s.Check != nil, s.Retrieve != "", s.isGroup()}, func(given bool) bool { return !given })
	switch {
	case len(kinds) != 1:
		return errors.New("it needs exactly one of tool, check and retrieve, or in a program, steps")
	case s.isGroup() && s.When+s.ForEach == "", s.Else != nil && s.When == "":
		return errors.New("its steps need a for_each or a when, and an else needs a when")
	case s.Otherwise != "" && s.Check == nil:
		return errors.New("only a check can have otherwise")
	case s.isGroup():
		return nil
	case s.Target != nil && s.Target.Role == "" || s.To != nil && s.To.Role == "":
		return errors.New("its target needs a role, such as button")
	case s.Target != nil && len(s.Target.Columns) > len(s.Target.Context):
		return errors.New("its target has more columns than texts in its context")
	case s.Check != nil && *s.Check == executor.Condition{}:
		return errors.New("its check needs text, text_gone, url or expr")
	case s.Tool != "" && !strings.HasPrefix(s.Tool, "browser_") && s.Target == nil && !slices.ContainsFunc(tools, func(t executor.Tool) bool { return t.Name == s.Tool }):
		return nil // an embedder's own, checked when it runs
	}
	return s.task(0, nil).Validate(tools)
}

// declares finds a {{name}} that is neither a variable nor a secret.
func (r *Recipe) declares(n *yaml.Node) error {
	for _, name := range template.Names(n.Value) {
		if _, known := r.Vars[name]; !known && !slices.Contains(r.Secrets, name) {
			return at(n, "%s is not among its vars or secrets", template.Of(name))
		}
	}
	for i, child := range n.Content {
		if i > 0 && strings.EqualFold(n.Content[i-1].Value, "vars") {
			continue
		}
		if err := r.declares(child); err != nil {
			return err
		}
	}
	return nil
}
