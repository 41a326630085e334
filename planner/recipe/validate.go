package recipe

import (
	"errors"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/internal/words"
)

func (r *Recipe) validate(root *yaml.Node) error {
	if strings.TrimSpace(r.Goal) == "" {
		return at(root, "it has no goal")
	}
	if r.Schema != nil {
		if _, err := shape.Compile(shape.Encode(r.Schema)); err != nil {
			return at(member(root, "schema"), "the schema: %v", err)
		}
	}
	tools, proves := executor.Config{Vision: true, AllowEval: true}.BuiltInTools(), slices.ContainsFunc(r.Checks, hasWords)
	for i, step := range r.Steps {
		if err := step.validate(tools); err != nil {
			return at(member(root, "steps").Content[i], "step %d: %v", i+1, err)
		}
		proves = proves || step.reads() || step.Check != nil && hasWords(step.Check.Text+step.Check.TextGone+step.Check.URL)
	}
	if !proves {
		return at(root, "it has no checks with words and reads nothing, so no replay could pass: add `checks: [words of the last page]`")
	}
	return r.declares(root)
}

// hasWords is false for a check of wildcards alone, which any page would pass.
func hasWords(check string) bool { return words.Bare(check) != "" }

func (s Step) validate(tools []executor.Tool) error {
	kinds := slices.DeleteFunc([]bool{s.Tool != "", s.Check != nil, s.Retrieve != ""}, func(given bool) bool { return !given })
	switch {
	case len(kinds) != 1:
		return errors.New("it needs exactly one of tool, check and retrieve")
	case s.Target != nil && s.Target.Role == "" || s.To != nil && s.To.Role == "":
		return errors.New("its target needs a role, such as button")
	case s.Target != nil && len(s.Target.Columns) > len(s.Target.Context):
		return errors.New("its target has more columns than texts in its context")
	case s.Check != nil && *s.Check == executor.Condition{}:
		return errors.New("its check needs text, text_gone or url")
	case s.Tool != "" && !strings.HasPrefix(s.Tool, "browser_") && s.Target == nil && !slices.ContainsFunc(tools, func(t executor.Tool) bool { return t.Name == s.Tool }):
		return nil // an embedder's own, checked when it runs
	}
	return s.task(0).Validate(tools)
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
