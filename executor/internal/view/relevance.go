package view

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// relevant returns the indexes of the lines that share words with goal, best
// first. A word counts for more the fewer lines have it, and for nothing if
// many do, so no language needs a list of stop words.
func relevant(lines []Line, goal string) []int {
	const maxTerms = 60
	wanted := terms(goal)
	wanted = wanted[:min(len(wanted), maxTerms)]
	holders := make([][]int, len(wanted))
	for i, l := range lines {
		text := strings.ToLower(l.Text)
		for t, term := range wanted {
			if hasWord(text, term) {
				holders[t] = append(holders[t], i)
			}
		}
	}
	scores := make([]float64, len(lines))
	for _, indexes := range holders {
		if len(indexes) > max(3, len(lines)/5) {
			continue
		}
		rarity := math.Log(float64(len(lines)) / float64(len(indexes)))
		for _, i := range indexes {
			scores[i] += rarity * rarity
		}
	}
	var picks []int
	for i, score := range scores {
		if score > 0 {
			// A long line has more words to match by chance.
			scores[i] = score / math.Log(float64(len(lines[i].Text))+100)
			picks = append(picks, i)
		}
	}
	slices.SortStableFunc(picks, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	return picks
}

// terms returns goal's words, and for scripts without spaces its pairs of characters.
func terms(goal string) []string {
	var found []string
	add := func(term string) {
		if !slices.Contains(found, term) {
			found = append(found, term)
		}
	}
	goal = strings.ToLower(goal)
	for word := range strings.FieldsFuncSeq(goal, func(r rune) bool { return !inWord(r) }) {
		if len(word) > 2 || unicode.IsDigit(rune(word[0])) {
			add(word)
		}
	}
	for run := range strings.FieldsFuncSeq(goal, func(r rune) bool { return !unspaced(r) }) {
		for chars := []rune(run); len(chars) > 1; chars = chars[1:] {
			add(string(chars[:2]))
		}
	}
	return found
}

// hasWord reports whether term starts a word of text; a number must be the whole word.
func hasWord(text, term string) bool {
	first, _ := utf8.DecodeRuneInString(term)
	for from := 0; ; {
		i := strings.Index(text[from:], term)
		if i < 0 {
			return false
		}
		start := from + i
		from = start + len(term)
		before, _ := utf8.DecodeLastRuneInString(text[:start])
		after, _ := utf8.DecodeRuneInString(text[from:])
		if unspaced(first) || !inWord(before) && (!unicode.IsDigit(after) || !unicode.IsDigit(rune(term[len(term)-1]))) {
			return true
		}
	}
}

func inWord(r rune) bool { return (unicode.IsLetter(r) || unicode.IsDigit(r)) && !unspaced(r) }

func unspaced(r rune) bool {
	return r >= 0xE00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}
