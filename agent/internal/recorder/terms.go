package recorder

import (
	"regexp"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/internal/words"
)

var wordsAndNumbers = regexp.MustCompile(`\pL+|\pN+`)

// termsOf returns the words and numbers of texts in lower case, apart from those of placeholders.
func termsOf(texts ...string) []string {
	return wordsAndNumbers.FindAllString(strings.ToLower(template.Without(strings.Join(texts, "\n"))), -1)
}

// hasTerm takes 0017 for 17, and closed for close.
func hasTerm(terms []string, sought string) bool {
	const shortestStem = 4
	return slices.ContainsFunc(terms, func(term string) bool {
		canBeStem := min(len(term), len(sought)) >= shortestStem && !digits.MatchString(term)
		isStem := canBeStem && (strings.HasPrefix(term, sought) || strings.HasPrefix(sought, term))
		return isStem || strings.TrimLeft(term, "0") == strings.TrimLeft(sought, "0")
	})
}

// isNamedIn reports whether a goal names a text: by all of its numbers if it has some, and else by all of its words.
func isNamedIn(goal, text string) bool {
	sought := digits.FindAllString(text, -1)
	if len(sought) == 0 {
		sought = termsOf(text)
	}
	known := termsOf(goal)
	lacksOne := slices.ContainsFunc(sought, func(term string) bool { return !hasTerm(known, term) })
	isPartOfGoal := !digits.MatchString(text) && strings.Contains(words.Fold(goal), words.Fold(text)) // in a script with no spaces too
	return !lacksOne || isPartOfGoal
}
