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

// word is a pattern for a whole word or number.
func word(text string) string { return `\b` + regexp.QuoteMeta(text) + `\b` }
