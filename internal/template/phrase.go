package template

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/graphrun/graphrun/internal/words"
)

// A Phrase is text with wildcards, ready to be looked for. It matches in any case and with any
// spacing, since a snapshot spaces words by their elements. A space between two digits does count.
type Phrase struct {
	source      string
	first, last rune   // decide what may stand beside a match
	longest     string // the longest plain part, folded, which rules most texts out quickly
}

const space = `[\s\p{Z}]`

// wildcards has each wildcard's expression, and a character that it starts and ends like.
var wildcards = map[string]struct {
	expression string
	like       rune
}{
	"#": {`\d(?:[\d.,:]*\d)?`, '0'},
	"+": {`(?:0[0.,:]*)?[1-9](?:[\d.,:]*\d)?`, '0'},
	"*": {`.*?`, '*'},
}

// Compile reads a phrase.
func Compile(text string) Phrase {
	var p Phrase
	spaced := false
	add := func(expression string, like rune) string {
		gap := space + "*"
		switch {
		case p.first == 0:
			p.first, gap = like, ""
		case unicode.IsDigit(p.last) && unicode.IsDigit(like):
			gap = map[bool]string{true: space + "+"}[spaced]
		}
		p.last, spaced = like, false
		return gap + expression
	}
	plain := func(part string) string {
		if folded := words.Fold(part); len(folded) > len(p.longest) {
			p.longest = folded
		}
		var b strings.Builder
		for _, r := range part {
			if unicode.IsSpace(r) {
				spaced = true
			} else {
				b.WriteString(add(regexp.QuoteMeta(string(r)), r))
			}
		}
		return b.String()
	}
	p.source = Rewrite(text, plain, func(found Placeholder) string {
		switch {
		case found.Kind != Wildcard:
			return plain(found.String())
		case found.Escapes > 0:
			return plain(found.Unescaped())
		}
		wildcard := wildcards[strings.TrimSpace(found.Body)]
		return add(wildcard.expression, wildcard.like)
	})
	return p
}

// Exactly returns a test of whether a text is the phrase and no more.
func (p Phrase) Exactly() func(text string) bool {
	whole := regexp.MustCompile(`(?is)^` + space + `*` + p.source + space + `*$`)
	return whole.MatchString
}

// In reports whether text holds the phrase as whole words and numbers.
func (p Phrase) In(text string) bool { return len(p.find(text, 1)) > 0 }

// Count returns how often text holds the phrase as whole words and numbers.
func (p Phrase) Count(text string) int { return len(p.Spans(text)) }

// Spans returns where text holds the phrase as whole words and numbers.
func (p Phrase) Spans(text string) [][2]int { return p.find(text, len(text)) }

func (p Phrase) find(text string, most int) (spans [][2]int) {
	if p.source == "" || !strings.Contains(words.Fold(text), p.longest) {
		return nil
	}
	pattern := regexp.MustCompile(`(?is)` + p.source)
	for from := 0; len(spans) < most && from < len(text); {
		found := pattern.FindStringIndex(text[from:])
		if found == nil {
			break
		}
		start, end := from+found[0], from+found[1]
		_, size := utf8.DecodeRuneInString(text[start:])
		from = start + size
		if p.isWhole(text, start, end) {
			spans = append(spans, [2]int{start, end})
			from = max(from, end)
		}
	}
	return spans
}

// isWhole reports whether a match cuts no word and no number. An end that takes any text cuts nothing.
func (p Phrase) isWhole(text string, start, end int) bool {
	const reach = 8 // bytes
	before, after := text[max(0, start-reach):start], text[end:min(len(text), end+reach)]
	cutsStart := !words.Parts(text, start) || unicode.IsDigit(p.first) && signOrGroup.MatchString(before) || unicode.IsLetter(p.first) && prefix.MatchString(before)
	cutsEnd := !words.Parts(text, end) || unicode.IsDigit(p.last) && nextGroup.MatchString(after)
	return (p.first == '*' || !cutsStart) && (p.last == '*' || !cutsEnd)
}

// These make a match a part of something else: -10, 10 000 with a fixed space, or non-compliant.
var (
	signOrGroup = regexp.MustCompile(`(?:(?:^|[\s(:])[-−]\p{Sc}?|\d[\x{a0}\x{202f}'’])$`)
	nextGroup   = regexp.MustCompile(`^[\x{a0}\x{202f}'’]\d{3}`)
	prefix      = regexp.MustCompile(`\pL-$`)
)
