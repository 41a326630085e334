package recipe

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"go.yaml.in/yaml/v3"

	"github.com/graphrun/graphrun/internal/words"
)

// A mistake is something wrong at one line of a recipe's file.
type mistake struct {
	line int
	text string
}

// mistakes collects all that is wrong with a file, so that its writer can mend it in one go.
type mistakes []mistake

func (m *mistakes) add(line int, format string, args ...any) {
	*m = append(*m, mistake{line, words.OneLine(fmt.Sprintf(format, args...))})
}

func (m *mistakes) at(n *yaml.Node, format string, args ...any) { m.add(n.Line, format, args...) }

// err returns an error with a line for each mistake, in the order of the file, or nil if there is none.
func (m mistakes) err() error {
	const mostShown = 100
	sorted := slices.Clone(m)
	slices.SortStableFunc(sorted, func(a, b mistake) int { return cmp.Compare(a.line, b.line) })
	sorted = slices.Compact(sorted)
	var all []error
	for _, one := range sorted[:min(len(sorted), mostShown)] {
		all = append(all, fmt.Errorf("line %d: %s", one.line, one.text))
	}
	if len(sorted) > mostShown {
		all = append(all, fmt.Errorf("and %d more mistakes", len(sorted)-mostShown))
	}
	return errors.Join(all...)
}

// closest returns the known word that a written one is most likely a slip for, or "".
func closest(written string, known []string) (found string) {
	const lettersPerSlip, mostSlips = 3, 2
	best := min(mostSlips, max(1, len(written)/lettersPerSlip)) + 1
	for _, word := range known {
		if len(written) > len(word)+mostSlips {
			continue
		}
		if distance := levenshtein.ComputeDistance(strings.ToLower(written), strings.ToLower(word)); distance < best {
			found, best = word, distance
		}
	}
	return found
}

// wayOut names the word that was most likely meant, or else all that are known.
func wayOut(written string, known []string) string {
	if meant := closest(written, known); meant != "" {
		return "did you mean " + meant + "?"
	}
	return "these are: " + cmp.Or(strings.Join(known, ", "), "none")
}
