package recipe

import (
	"maps"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/internal/expression"
	"github.com/graphrun/graphrun/planner"
)

// mostUsedSteps bounds the steps that a recipe has from others. A few files that use each other many times could otherwise make millions.
const mostUsedSteps = 2000

// loadUsed reads the recipes that the steps use. The secrets that those need become this recipe's too.
func (v *validator) loadUsed() {
	usedSteps := 0
	for i, s := range v.AllSteps() {
		if s.Use == "" {
			continue
		}
		node := member(v.steps[i], "use")
		used := v.load(node)
		if used == nil {
			continue
		}
		if usedSteps += len(used.StepsWithUsed()) + len(used.Checks) + 1; usedSteps > mostUsedSteps {
			v.inStep(i+1, node, "the recipes that are used have over %d steps in all: use a loop", mostUsedSteps)
			v.Files = nil
			return
		}
		v.checkWith(s, i+1, used)
		for _, name := range used.Secrets {
			_, isGiven := s.With[name]
			_, isVariable := v.Vars[name]
			switch {
			case isGiven || slices.Contains(v.Secrets, name):
			case isVariable:
				v.inStep(i+1, node, "%s needs the secret %s, which is a variable here: rename the variable, or pass it on under with", s.Use, name)
			default:
				v.Secrets = append(v.Secrets, name)
			}
		}
	}
}

func (v *validator) checkWith(s Step, number int, used *Recipe) {
	node := v.steps[number-1]
	for _, name := range slices.Sorted(maps.Keys(s.With)) {
		switch key := keyOf(member(node, "with"), name); {
		case !slices.Contains(used.givenNames(), name):
			v.inStep(number, key, "%s has no variable %q; %s", s.Use, name, wayOut(name, used.givenNames()))
		case !used.Uses(name):
			v.inStep(number, key, "no step of %s uses %q, so its value would change nothing", s.Use, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(used.Vars)) {
		if _, isGiven := s.With[name]; !isGiven && used.Vars[name] == "" && used.Uses(name) {
			v.inStep(number, keyOf(node, "use"), "%s has no value of its own for %q: give one under with, even if that is ''", s.Use, name)
		}
	}
	if s.As == "" {
		return
	}
	if !expression.IsName(s.As) {
		v.inStep(number, keyOf(node, "as"), "%q cannot begin a name: write one word, such as ticket", s.As)
	}
	own := v.givenNames()
	for _, other := range v.AllSteps() {
		own = append(own, other.As, other.itemName())
	}
	for _, name := range slices.Concat(planner.NamesRead(used.unplacedTasks(nil)), used.givenNames()) {
		if whole := strings.Join([]string{s.As, name}, "_"); slices.Contains(own, whole) {
			v.inStep(number, keyOf(node, "as"), "it would make the name %s, which is taken: choose another", whole)
		}
	}
}
