package main

import (
	"fmt"
	"regexp"
	"slices"
)

// work returns the goals of real work.
func work(manualDir, wikiDir string) []task {
	return slices.Concat(manualTasks(manualDir), consoleTasks(), wikiTasks(wikiDir))
}

// chinese is a pattern for an answer in Chinese.
const chinese = `\p{Han}{2}`

// matches reports the first pattern that the text lacks.
func matches(what, text string, patterns ...string) error {
	for _, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(text) {
			return fmt.Errorf("%s lacks %s", what, pattern)
		}
	}
	return nil
}

// word is a pattern for a whole word or number: 3 is not in 3.11, nor 5 in 3.5.
func word(text string) string {
	return `(^|[^.\w]|\D\.)` + regexp.QuoteMeta(text) + `($|[^.\w]|\.($|\D))`
}
