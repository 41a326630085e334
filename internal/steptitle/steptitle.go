// Package steptitle numbers the descriptions of a replay's tasks, by which a ledger tells how far a recipe has come.
package steptitle

import (
	"fmt"
	"regexp"
	"strconv"
)

var form = regexp.MustCompile(`(?s)^recipe step (\d+) \((.*)\)$`)

// Numbered returns the description of a recipe's step.
func Numbered(number int, text string) string {
	return fmt.Sprintf("recipe step %d (%s)", number, text)
}

// Number returns the number in a description, or 0 if the task is no step of a recipe.
func Number(description string) int {
	m := form.FindStringSubmatch(description)
	if m == nil {
		return 0
	}
	number, _ := strconv.Atoi(m[1])
	return number
}

// Bare returns a description without its number, if it has one.
func Bare(description string) string { return form.ReplaceAllString(description, "$2") }
