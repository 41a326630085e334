package recorder

import (
	"fmt"
	"slices"

	"github.com/graphrun/graphrun/planner/recipe"
)

// Keep gives a mended recipe the once and the save_as of the steps that a model's work has replaced. Without them, tomorrow's run
// would do every item again, or keep its file under another name. It is an error if no one step can take their place.
func Keep(replayed, mended *recipe.Recipe) error {
	if replayed == nil {
		return nil
	}
	mended.Steps = copyOf(mended.Steps)
	for _, old := range replayed.AllSteps() {
		isSameLoop := func(s *recipe.Step) bool { return s.ForEach == old.ForEach }
		if !handOn(old.Once, mended.Steps, func(s *recipe.Step) *string { return &s.Once }, isSameLoop) {
			return fmt.Errorf("it must keep the loop over %s with `once: %s`", old.ForEach, old.Once)
		}
		getsFile := func(s *recipe.Step) bool { return s.Did != nil && s.Did.File }
		if !handOn(old.SaveAs, mended.Steps, func(s *recipe.Step) *string { return &s.SaveAs }, getsFile) {
			return fmt.Errorf("it must keep a step with `save_as: %s`", old.SaveAs)
		}
	}
	return nil
}

// handOn sees to it that a step has the value in a field. If none does, the only step that fits and has no value there gets it.
func handOn(value string, steps []recipe.Step, field func(*recipe.Step) *string, fits func(*recipe.Step) bool) (isKept bool) {
	all := pointersTo(steps)
	if value == "" || slices.ContainsFunc(all, func(s *recipe.Step) bool { return *field(s) == value }) {
		return true
	}
	heirs := slices.DeleteFunc(all, func(s *recipe.Step) bool { return !fits(s) || *field(s) != "" })
	if len(heirs) == 1 {
		*field(heirs[0]) = value
	}
	return len(heirs) == 1
}

func pointersTo(steps []recipe.Step) (all []*recipe.Step) {
	for i := range steps {
		all = slices.Concat(all, []*recipe.Step{&steps[i]}, pointersTo(steps[i].Steps), pointersTo(steps[i].Else))
	}
	return all
}

func copyOf(steps []recipe.Step) []recipe.Step {
	steps = slices.Clone(steps)
	for i := range steps {
		steps[i].Steps, steps[i].Else = copyOf(steps[i].Steps), copyOf(steps[i].Else)
	}
	return steps
}
