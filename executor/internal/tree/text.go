package tree

import (
	"strings"
	"unicode/utf8"
)

// Cut shortens text to at most limit bytes and an ellipsis, between characters.
func Cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit] + "…"
}

// Fold returns text in lower case with no white space, the form in which two
// wordings are compared. A snapshot spaces words by elements, not as they look.
func Fold(text string) string {
	return strings.ToLower(strings.Join(strings.Fields(text), ""))
}
