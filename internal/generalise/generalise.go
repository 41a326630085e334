// Package generalise takes out of a run's texts what held for that run alone, so that they fit another day's page.
// It overlooks as little as it can: a text that is too strict stops a replay, and one that is too loose misleads it.
package generalise

import (
	"cmp"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/internal/words"
)

// A Run has the values that were particular to one run.
type Run struct {
	Vars map[string]string
	Read []string // the texts that were read from pages
	Kept []string // the texts that stay as they are, although a variable's value is a part of them
	Site string   // the start address's origin, or ""
}

// names returns the variables' names, the longest value first.
func (r Run) names() []string {
	return slices.SortedFunc(maps.Keys(r.Vars), func(a, b string) int { return cmp.Or(len(r.Vars[b])-len(r.Vars[a]), strings.Compare(a, b)) })
}

// replaceWord replaces old, in any case, where it is not part of a longer word or number, or of a placeholder.
func replaceWord(text, old, with string) string {
	if strings.TrimSpace(old) == "" {
		return text
	}
	pattern := regexp.MustCompile("(?i)" + regexp.QuoteMeta(old))
	return template.Outside(text, func(part string) string {
		for _, span := range slices.Backward(pattern.FindAllStringIndex(part, -1)) {
			if words.Parts(part, span[0]) && words.Parts(part, span[1]) {
				part = part[:span[0]] + with + part[span[1]:]
			}
		}
		return part
	})
}

// Text puts the variables in place of their values.
func (r Run) Text(text string) string {
	if slices.Contains(r.Kept, text) {
		return text
	}
	for _, kept := range r.Kept {
		if before, after, found := strings.Cut(text, kept); found && words.Parts(text, len(before)) && words.Parts(text, len(before+kept)) {
			return r.Text(before) + kept + r.Text(after)
		}
	}
	for _, name := range r.names() {
		if text == r.Vars[name] && text != "" {
			return template.Of(name)
		}
		text = replaceWord(text, r.Vars[name], template.Of(name))
	}
	return text
}

// Keeping returns the run with those typed texts kept that hold a variable's value, and that the goal spells out itself.
// The goal must name the variable elsewhere too, since otherwise that text is what the variable stands for.
func (r Run) Keeping(goal string, typed []string) Run {
	plain := Run{Vars: r.Vars}
	for _, text := range typed {
		general := plain.Text(text)
		isInValue := slices.ContainsFunc(r.names(), func(name string) bool { return strings.Contains(r.Vars[name], text) })
		isOwn := strings.ContainsFunc(template.Without(general), unicode.IsLetter)
		rest := replaceWord(goal, text, "")
		isNamedOnlyHere := func(name string) bool { return !slices.Contains(template.Names(plain.Text(rest)), name) }
		if general != text && isOwn && !isInValue && rest != goal && !slices.ContainsFunc(template.Names(general), isNamedOnlyHere) {
			r.Kept = append(r.Kept, text)
		}
	}
	return r
}

// Shown is [Run.Text] for a text of a page that will be looked for, in which no braces are a wildcard.
func (r Run) Shown(text string) string { return template.Literal(r.Text(text)) }

// HasVariable reports whether a text uses one of the run's variables.
func (r Run) HasVariable(text string) bool {
	return slices.ContainsFunc(template.All(text), func(p template.Placeholder) bool {
		_, known := r.Vars[p.Body]
		return known
	})
}

// WithoutRead puts something else in place of each value that was read.
func (r Run) WithoutRead(text, with string) string {
	for _, value := range r.Read {
		text = replaceWord(text, value, with)
	}
	return text
}

var origin = regexp.MustCompile(`^(\w+://)?[^/?#]*`)

// Start puts the variables into an address, but not into its host.
func (r Run) Start(address string) string {
	host := origin.FindString(address)
	rest := address[len(host):]
	for _, name := range r.names() {
		value := r.Vars[name]
		if address == value && value != "" {
			return template.Of(name)
		}
		for _, form := range []string{url.QueryEscape(value), url.PathEscape(value), value} {
			rest = replaceWord(rest, form, template.Of(name))
		}
	}
	return host + rest
}

// Address is [Run.Start] for an address that a step opens. On the start address's site it is
// relative, so that another start address moves it too.
func (r Run) Address(address string) string {
	address = r.Start(address)
	if rest, onSite := strings.CutPrefix(address, r.Site+"/"); onSite && r.Site != "" {
		return "/" + rest
	}
	return address
}

var number = regexp.MustCompile(`([#№]\s?|\pL[-_/]?|[-/])?(\d+(?:[.,:]\d+)*)`)

var ref = regexp.MustCompile(` ?\[ref=\w+\]`)

// Check returns a quote as a check for another run, or "" if it rests on a value that was read.
// A zero stays a zero, any other count must not be zero, and a clock or a code may be any number.
func (r Run) Check(quote string) string {
	restsOn := func(value string) bool {
		return replaceWord(quote, value, "") != quote || strings.Contains(value, quote)
	}
	if slices.ContainsFunc(r.Read, restsOn) {
		return ""
	}
	check := template.Outside(r.Shown(ref.ReplaceAllString(quote, "")), withWildcards)
	if !strings.ContainsFunc(check, unicode.IsLetter) {
		return ""
	}
	return check
}

var (
	firstSentence = regexp.MustCompile(`^.*?\pL{3}[.!] `)
	hasSmallWord  = regexp.MustCompile(`(^| )\p{Ll}`)
	// properName is words in capitals that follow a word in small letters, or two such words at the start.
	properName = regexp.MustCompile(`(\b\p{Ll}+ )\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+)*|^\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+)+`)
)

// Pattern returns a message as a pattern for another run, with a wildcard for each value that was read and each name. It is "" if no word is left.
func (r Run) Pattern(message string) string {
	if first := firstSentence.FindString(message); first != "" && !strings.ContainsAny(message[len(first):], "0123456789") {
		message = strings.TrimSpace(first) // the rest may tell of other records, and has no count that is the result
	}
	pattern := r.WithoutRead(r.Shown(message), template.AnyText)
	if hasSmallWord.MatchString(message) { // or its capitals are those of a title
		pattern = template.Outside(pattern, func(text string) string { return properName.ReplaceAllString(text, "$1"+template.AnyText) })
	}
	pattern = template.Outside(pattern, withWildcards)
	if rest := template.Without(pattern); !strings.ContainsFunc(rest, unicode.IsLetter) {
		return ""
	}
	return pattern
}

// verdict is a number that is the result itself: a status code, a percentage, or a part of a whole.
var verdict = regexp.MustCompile(`(?i)\b(?:status|code|http|error)\W{1,3}\d{3}\b|\d+(?:[.,]\d+)?\s?%|\b\d+ (?:of|out of|von|из) \d+\b`)

func withWildcards(text string) string {
	var b strings.Builder
	done := 0
	for _, span := range verdict.FindAllStringIndex(text, -1) {
		b.WriteString(number.ReplaceAllStringFunc(text[done:span[0]], wildcardFor) + text[span[0]:span[1]])
		done = span[1]
	}
	return b.String() + number.ReplaceAllStringFunc(text[done:], wildcardFor)
}

func wildcardFor(found string) string {
	parts := number.FindStringSubmatch(found)
	prefix, digits := parts[1], parts[2]
	last, _ := utf8.DecodeLastRuneInString(prefix)
	switch {
	case prefix != "" && !words.Unspaced(last), strings.Contains(digits, ":"):
		return prefix + template.AnyNumber
	case strings.Trim(digits, "0.,") == "":
		return found
	}
	return prefix + template.SomeNumber
}
