package recorder

import (
	"slices"
	"strings"

	"github.com/graphrun/graphrun/internal/words"
	"github.com/graphrun/graphrun/planner/recipe"
)

// MirrorsGoal reports whether a recipe says what its goal says, no more and no less. Any other recipe needs a reader.
//
// A proof shows that a recipe is right today, and cannot show that it is right tomorrow. Suppose the goal is "Approve
// Ann's requests under 500", and today she has one. The model sees that, and presses its button. The draft presses
// Approve in Ann's row, and is proven. But the goal's "500" and "requests" have left no trace in it, so it is no mirror.
// For "Suspend Ann", the same draft with the button Suspend is one.
func MirrorsGoal(made *recipe.Recipe, run Run) bool {
	var used, supplied []string
	steps := made.AllSteps()
	for _, signIn := range made.SignIn {
		steps = append(steps, signIn.Steps...)
	}
	for _, s := range steps {
		used = append(used, textsOf([]any{s.ForEach, s.When, s.Target, s.To, s.Args, s.Check, s.SaveAs})...)
		supplied = append(supplied, textsOf([]any{s.ForEach, s.When, s.Args["text"], s.Args["oldText"], s.Args["values"], s.Args["url"]})...)
	}
	goal, pages := termsOf(run.Goal), termsOf(run.Pages...)
	if onlyReads(run) {
		supplied = append(supplied, made.Answer) // the answer is the work
	}

	recipeTerms := termsOf(used...)
	isLeftOut := func(term string) bool {
		// A word that no page has cannot be a fact by which the model chose. A script with no spaces gives no words to compare.
		mayHaveDecided := digits.MatchString(term) || strings.ContainsFunc(term, words.Unspaced) || hasTerm(pages, term)
		return mayHaveDecided && !hasTerm(recipeTerms, term)
	}
	isAdded := func(term string) bool { return !hasTerm(goal, term) }
	return !slices.ContainsFunc(goal, isLeftOut) && !slices.ContainsFunc(termsOf(supplied...), isAdded)
}
