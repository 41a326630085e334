package program

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/graphrun/graphrun/internal/expression"
	"github.com/graphrun/graphrun/internal/words"
)

// valueInWords writes a value for the error of a check, as in `a list of 2: (Name: Ann), (Name: Bob)`.
func valueInWords(value any) string {
	const longest = 120 // bytes
	text := words.Cut(plainText(value), longest)
	if list, isList := expression.List(value); isList {
		if len(list) == 0 {
			return "an empty list"
		}
		return fmt.Sprintf("a list of %d: %s", len(list), words.OneLine(text))
	}
	if _, isRecord := value.(map[string]any); isRecord {
		return words.OneLine(text)
	}
	return strconv.Quote(text)
}

// plainText is [expression.Text], except that it writes no record as JSON.
func plainText(value any) string {
	var parts []string
	if record, isRecord := value.(map[string]any); isRecord {
		for _, name := range slices.Sorted(maps.Keys(record)) {
			parts = append(parts, name+": "+plainText(record[name]))
		}
		return "(" + strings.Join(parts, ", ") + ")"
	}
	list, isList := expression.List(value)
	if !isList {
		return expression.Text(value)
	}
	for _, item := range list {
		parts = append(parts, plainText(item))
	}
	return strings.Join(parts, ", ")
}
