// Package words shortens, compares and defuses text that came from a page.
package words

import (
	"regexp"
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

var marker = regexp.MustCompile(`(?i)<\s*/?\s*page|\[\s*ref\s*=`)

// Escape alters what page text could use to close the page's block or to pose as an element.
func Escape(text string) string {
	if !strings.ContainsAny(text, "<[") {
		return text
	}
	return marker.ReplaceAllStringFunc(text, strings.NewReplacer("<", "‹", "[", "(").Replace)
}
