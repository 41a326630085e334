// Package words shortens, compares and defuses text that came from a page.
package words

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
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

// OneLine returns text with each run of white space as one space.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// Bare returns the letters and digits of text, in lower case. A field's own punctuation does not change them.
func Bare(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, text)
}

// Unspaced reports whether r is of a script that does not part its words with spaces.
// Korean counts too, since its particles are written onto the word.
func Unspaced(r rune) bool {
	return r >= 0x0e00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

// Parts reports whether text can be cut at an offset without cutting a word or a number such as 1,200.50.
func Parts(text string, at int) bool {
	inWord := func(r rune) bool { return unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && !Unspaced(r) }
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at:])
	if inWord(before) && inWord(after) {
		return false
	}
	return !separatesDigits(text, at) && !separatesDigits(text, at-1)
}

func separatesDigits(text string, at int) bool {
	isDigit := func(i int) bool { return i >= 0 && i < len(text) && '0' <= text[i] && text[i] <= '9' }
	return isDigit(at-1) && isDigit(at+1) && (text[at] == '.' || text[at] == ',')
}

// Share returns the most bytes that each text may take, if all are to fit in a budget. Short texts stay whole, and the others share what is left.
func Share(texts []string, budget int) int {
	share := budget
	for i, text := range slices.SortedFunc(slices.Values(texts), func(a, b string) int { return len(a) - len(b) }) {
		if share = budget / (len(texts) - i); len(text) > share {
			break
		}
		budget -= len(text)
	}
	return share
}
