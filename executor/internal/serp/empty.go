package serp

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/go-shiori/dom"
	"golang.org/x/net/html"
)

// IsKnown reports whether a page has the frame of a known engine's results, with or without any in it.
func IsKnown(doc *html.Node) bool {
	return slices.ContainsFunc(layouts, func(l layout) bool { return dom.QuerySelector(doc, l.frame) != nil })
}

var nothingFound = regexp.MustCompile(`(?i)\bno (\w+ )?(results|pages|matches|documents|hits)\b|\b0 (results|matches|hits)\b|nothing (was )?found|` +
	`(did not|didn.t|could not|couldn.t) (match|find) any|keine (\w*ergebnisse|treffer)|aucun résultat|no se (han )?encontra\w+ resultados|ничего не (найдено|нашлось)|(没有|未)找到|没有与此相关的结果`)

// SaysNothingFound reports whether a page with no results says that there are none. Shown is the text that it shows.
func SaysNothingFound(doc *html.Node, shown string) bool {
	marked := func(l layout) bool { return l.nothing != "" && dom.QuerySelector(doc, l.nothing) != nil }
	return slices.ContainsFunc(layouts, marked) || nothingFound.MatchString(shown)
}

// Mention reports whether any result has a word of the query. An engine can answer a robot with results on something else.
func Mention(results []Result, query string) bool {
	var all strings.Builder
	for _, r := range results {
		all.WriteString(strings.ToLower(r.Title + " " + r.Snippet + " " + r.URL + " "))
	}
	stems := stemsOf(query)
	return len(stems) == 0 || slices.ContainsFunc(stems, func(stem string) bool { return strings.Contains(all.String(), stem) })
}

// stemsOf returns the openings of a query's words. It leaves out short words, which any page has.
func stemsOf(query string) []string {
	const letters, characters = 4, 2
	var stems []string
	for _, word := range strings.FieldsFunc(strings.ToLower(query), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		runes := []rune(word)
		switch {
		case unicode.In(runes[0], unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai):
			for i := 0; i+characters <= len(runes); i++ { // its words are not spaced
				stems = append(stems, string(runes[i:i+characters]))
			}
		case len(runes) >= letters:
			stems = append(stems, string(runes[:letters]))
		}
	}
	return stems
}
