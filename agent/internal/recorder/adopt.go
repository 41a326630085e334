package recorder

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner/recipe"
)

// Adopt reads the recipe that a model has written in place of a draft. Only its steps, checks, result and notify are the model's.
// The job, its start address and its secrets stay the draft's, and what a step did is for [Learn] to say.
func Adopt(text string, draft *recipe.Recipe) (*recipe.Recipe, error) {
	written, err := draft.Reread([]byte(strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(text), "```yaml"), "```")))
	if err != nil {
		return nil, err
	}
	if lost := lostUse(draft, written, nodes.Entry{}); lost != "" {
		return nil, fmt.Errorf("it must keep each step that uses %s as it is", lost)
	}
	adopted := *draft
	adopted.Steps, adopted.Checks, adopted.Answer, adopted.Data = withoutClaims(written.Steps, draft), written.Checks, written.Answer, written.Data
	adopted.Notify = cmp.Or(written.Notify, draft.Notify)
	return &adopted, nil
}

// withoutClaims takes out what the steps say that they did. A step that the draft has word for word keeps the draft's, since it may be in a branch that no proof reaches.
func withoutClaims(steps []recipe.Step, draft *recipe.Recipe) []recipe.Step {
	call := func(s recipe.Step) string { return string(shape.Encode([]any{s.Tool, s.Target, s.To, s.Args})) }
	drafted := draft.AllSteps()
	steps = slices.Clone(steps)
	for i, s := range steps {
		steps[i].Did, steps[i].Steps, steps[i].Else = nil, withoutClaims(s.Steps, draft), withoutClaims(s.Else, draft)
		same := slices.DeleteFunc(slices.Clone(drafted), func(other recipe.Step) bool { return call(other) != call(s) })
		if len(same) == 1 && s.Tool != "" {
			steps[i].Did, steps[i].Risky = same[0].Did, s.Risky || same[0].Risky
		}
	}
	return steps
}
