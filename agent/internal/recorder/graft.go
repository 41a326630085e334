package recorder

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/expression"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner/recipe"
)

// graft returns the program that a run replayed, with what a model did where that program stopped.
// After a guard, that becomes the guard's other branch. After any other step, it replaces the rest.
func graft(run Run) (Draft, error) {
	program := *run.Replayed
	program.URL = run.URL
	tookOver := slices.IndexFunc(run.Ledger, func(e nodes.Entry) bool { return e.Origin.Step == 0 })
	if tookOver < 0 {
		tookOver = len(run.Ledger)
	}
	if tookOver == 0 || tookOver == len(run.Ledger) && run.Ledger[tookOver-1].Error == "" {
		newRecorder(run).declareNames(&program) // a password may have become a secret
		return Draft{Recipe: &program}, nil
	}
	stopped := run.Ledger[tookOver-1]
	run.Ledger = run.Ledger[tookOver:]
	r := newRecorder(run)
	own, steps := r.record()

	g := &grafting{at: stopped.Origin.Step, stopped: stopped, added: append(own.Steps, asSteps(own.Checks)...)}
	if stopped.Error == "" { // every step has run, and the finish was refused
		g.at = len(program.AllSteps()) + len(program.Checks) + 1
	}
	program.Steps, program.Checks = g.into(slices.Concat(program.Steps, asSteps(program.Checks)), nil), nil
	if !g.done {
		program.Steps = append(program.Steps, g.added...)
	}
	if lost := lostUse(run.Replayed, &program, stopped); lost != "" {
		g.err = fmt.Errorf("what the model did would take the place of the step that uses %s: mend the step that failed, which is %q", lost, stopped.Description)
	}
	if g.err != nil {
		return Draft{}, fmt.Errorf("the recipe is left as it was: %w", g.err)
	}
	r.declareNames(&program)
	return Draft{&program, append(r.warnings(&program, steps), g.warnings...), r.suspects(steps)}, nil
}

// lostUse returns the path of a used recipe that a graft would copy into its caller or drop, or "".
// A model has at most finished that recipe's work, so its steps cannot stand for the whole of it.
func lostUse(before, after *recipe.Recipe, stopped nodes.Entry) string {
	kept := after.AllSteps()
	for i, s := range before.AllSteps() {
		if s.Use == "" {
			continue
		}
		same := slices.IndexFunc(kept, func(other recipe.Step) bool { return other.Use == s.Use && maps.Equal(other.With, s.With) })
		if hasFailed := stopped.Error != "" && stopped.Origin.Step == i+1 || slices.Contains(stopped.FailedAt, i+1); hasFailed || same < 0 {
			return s.Use
		}
		kept = slices.Delete(kept, same, same+1)
	}
	return ""
}

// hasLogic reports whether a recipe has something that the ledger of its replay does not show: a name, a loop, a condition or an expression.
func hasLogic(r *recipe.Recipe) bool {
	decides := func(s recipe.Step) bool {
		return s.Use+s.As+s.ForEach+s.When != "" || s.Otherwise != "" || s.Check != nil && s.Check.Expr != ""
	}
	computes := func(p template.Placeholder) bool {
		_, isVariable := r.Vars[p.Body]
		return !isVariable && (p.Kind == template.Other || p.Body == expression.Today)
	}
	texts := string(shape.Encode([]any{r.Steps, r.Checks}))
	return r.Answer+r.Notify != "" || slices.ContainsFunc(r.AllSteps(), decides) || slices.ContainsFunc(template.All(texts), computes)
}

func asSteps(checks []string) (steps []recipe.Step) {
	for _, text := range checks {
		steps = append(steps, recipe.Step{Check: &executor.Condition{Text: text}})
	}
	return steps
}

// A grafting walks through a program's steps, by their numbers, to the one that failed.
type grafting struct {
	at, number int
	stopped    nodes.Entry
	added      []recipe.Step
	done       bool
	warnings   []string
	err        error
}

// into returns the steps, and those that come after their group, with the added ones grafted in.
// If the failed step is not among them, it returns them as they are.
func (g *grafting) into(steps, after []recipe.Step) []recipe.Step {
	for i, s := range steps {
		g.number++
		before, rest := steps[:i], slices.Concat(steps[i+1:], after)
		if g.number == g.at {
			g.done = true
			return slices.Concat(before, g.instead(s, rest))
		}
		if taken := g.into(s.Steps, rest); g.done {
			s.Steps, s.Else = taken, slices.Concat(s.Else, rest)
			return append(slices.Clip(before), s)
		}
		if taken := g.into(s.Else, rest); g.done {
			s.Steps, s.Else = slices.Concat(s.Steps, rest), taken
			return append(slices.Clip(before), s)
		}
	}
	return steps
}

// instead returns what stands in place of the failed step and all after it.
func (g *grafting) instead(failed recipe.Step, rest []recipe.Step) []recipe.Step {
	switch {
	case failed.ForEach != "":
		return g.intoLoop(failed, rest)
	case isGuard(failed) && g.stopped.ConditionMet != nil:
		return []recipe.Step{{When: failed.Check.Expr, Steps: rest, Else: g.added}}
	case failed.Otherwise != "":
		g.err = errors.New("what the model did is for the case that a check on the page's text fails, and only a check with expr alone can become a branch")
	case slices.ContainsFunc(rest, func(s recipe.Step) bool { return s.ForEach+s.When != "" || isGuard(s) }):
		g.warnings = append(g.warnings, fmt.Sprintf("the loops and conditions after step %d were replaced by what the model did", g.at))
	}
	return g.added
}

func isGuard(s recipe.Step) bool {
	return s.Check != nil && s.When == "" && *s.Check == executor.Condition{Expr: s.Check.Expr}
}

// intoLoop grafts a loop in which a model did the items that had failed at one step.
func (g *grafting) intoLoop(loop recipe.Step, rest []recipe.Step) []recipe.Step {
	mending := slices.IndexFunc(g.added, func(s recipe.Step) bool { return s.ForEach == loop.ForEach })
	if mending < 0 || len(g.stopped.FailedAt) != 1 || loop.Steps == nil {
		g.err = errors.New("what the model did for the items that failed cannot be made a branch of the loop")
		return nil
	}
	body := g.added[mending].Steps
	if when := g.added[mending].When; when != "" && when != loop.When {
		body = []recipe.Step{{When: when, Steps: body}}
	}
	inner := &grafting{at: g.stopped.FailedAt[0], number: g.number, stopped: nodes.Entry{ConditionMet: new(false)}, added: body}
	all := (&recipe.Recipe{Steps: loop.Steps}).AllSteps()
	if index := inner.at - g.number - 1; index >= 0 && index < len(all) && isGuard(all[index]) {
		loop.Steps = inner.into(loop.Steps, nil)
	} else {
		loop.Steps = body // the page has changed
		g.warnings = append(g.warnings, fmt.Sprintf("the body of the loop at step %d is now what the model did for the items that failed", g.at))
	}
	return slices.Concat([]recipe.Step{loop}, g.instead(recipe.Step{}, rest)[mending+1:])
}
