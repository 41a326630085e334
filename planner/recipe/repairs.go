package recipe

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A repair is one line as it may have been meant, and the slip that it would undo.
type repair struct {
	line       int // from 1
	text, slip string
}

// repairsNear returns the repairs that are worth a trial when the parser stops at a line. The more likely ones come first.
func repairsNear(lines []string, stop int) (repairs []repair) {
	near := []int{stop}
	for _, direction := range []int{-1, 1} {
		line := stop + direction
		for line >= 1 && line <= len(lines) && !hasContent(lines[line-1]) {
			line += direction
		}
		if line >= 1 && line <= len(lines) {
			near = append(near, line)
		}
	}
	for line := 1; line <= slices.Max(near); line++ {
		repairs = append(repairs, closingRepairs(line, lines[line-1])...)
	}
	for _, line := range near {
		repairs = slices.Concat(repairs, textRepairs(line, lines[line-1]))
	}
	for _, line := range near {
		repairs = slices.Concat(repairs, indentRepairs(line, lines[line-1]))
	}
	return repairs
}

var (
	// quotedText matches a text in quotes, with the sign that leads up to a value.
	quotedText = regexp.MustCompile(`(^\s*|[:,\-] +|[\[{] *)('(?:[^']|'')*'|"(?:[^"\\]|\\.)*")`)
	// openQuote matches a quote that starts a value, in a line whose closed texts have been blanked.
	openQuote = regexp.MustCompile(`(?:^\s*|[:,\-] +|[\[{] *)(['"])`)
	comment   = regexp.MustCompile(`(^|\s)#.*`)
)

// closingRepairs closes a quote or the brackets that a line leaves open.
func closingRepairs(line int, text string) (repairs []repair) {
	bare := quotedText.ReplaceAllStringFunc(text, func(found string) string {
		lead := quotedText.FindStringSubmatch(found)[1]
		return lead + strings.Repeat("x", len(found)-len(lead))
	})
	isClosedInComment := closersOf(bare) == ""
	bare = comment.ReplaceAllString(bare, "")
	if at := openQuote.FindStringSubmatchIndex(bare); at != nil {
		quote, closers := text[at[2]:at[3]], closersOf(bare[:at[2]])
		body := strings.TrimSuffix(strings.TrimRight(text, " "), closers)
		return []repair{{line, body + quote + closers, "the quote " + quote + " that opens a text here is not closed"}}
	}
	if closers := closersOf(bare); closers != "" {
		slip := "a bracket is not closed: add " + closers
		if isClosedInComment {
			slip = cutByComment
		}
		repairs = append(repairs, repair{line, text[:len(bare)] + closers, slip})
	}
	return repairs
}

// closersOf returns the brackets that close those which a text leaves open.
func closersOf(text string) (closers string) {
	for _, letter := range text {
		switch {
		case letter == '{':
			closers = "}" + closers
		case letter == '[':
			closers = "]" + closers
		case (letter == '}' || letter == ']') && closers != "":
			closers = closers[1:]
		}
	}
	return closers
}

var (
	// blockValue divides a line into its dash and key, and its value.
	blockValue = regexp.MustCompile(`^(\s*(?:- +)?[\pL_]+: +|\s*- +)(\S.*?)\s*$`)
	// flowValue matches a text with no quotes between brackets that has a sign of YAML's own, such as /a?b or Hello {{who}}.
	flowValue    = regexp.MustCompile(`(: +|\[ *|, +)((?:[^\s'"\[\]{},:]|\{\{[^{}]*\}\})(?:[^\[\]{},:]|:\S|\{\{[^{}]*\}\})*)`)
	tightColon   = regexp.MustCompile(`^(\s*(?:- +)?[\pL_]+:)(\S.*)`)
	missingColon = regexp.MustCompile(`^(\s*(?:- +)?[a-z_]+)((?: .*)?)$`)
	codeFence    = regexp.MustCompile("^\\s*```.*")
	tightDash    = regexp.MustCompile(`^(\s*-)(\S.*)`)
)

func textRepairs(line int, text string) (repairs []repair) {
	add := func(repaired, slip string) {
		if repaired != text {
			repairs = append(repairs, repair{line, repaired, slip})
		}
	}
	add(codeFence.ReplaceAllString(text, ""), "take out this line: it is Markdown's mark around the recipe")
	add(strings.NewReplacer(":\u00a0", ": ", "-\u00a0", "- ").Replace(text), "put a plain space in place of the no-break space")
	add(tightColon.ReplaceAllString(text, "$1 $2"), "put a space after the colon")
	add(tightDash.ReplaceAllString(text, "$1 $2"), "put a space after the dash")
	add(missingColon.ReplaceAllString(text, "$1:$2"), "a colon is missing after the key")
	add(strings.NewReplacer("“", `"`, "”", `"`, "‘", "'", "’", "'").Replace(text), `use plain quotes, ' or ", in place of curly ones`)

	parts := blockValue.FindStringSubmatch(text)
	if parts == nil {
		return repairs
	}
	lead, value := parts[1], parts[2]
	isFlow := strings.HasPrefix(value, "[") || strings.HasPrefix(value, "{") && !strings.HasPrefix(value, "{{")
	switch {
	case isFlow:
		add(lead+flowValue.ReplaceAllStringFunc(value, func(found string) string {
			parts := flowValue.FindStringSubmatch(found)
			if !strings.ContainsAny(parts[2], "?{") {
				return found
			}
			return parts[1] + inQuotes(parts[2])
		}), "between brackets, put a text that has ? or {{ in quotes")
	case strings.HasPrefix(value, "{{"):
		add(lead+inQuotes(value), "put text that starts with {{ in quotes")
	case strings.HasPrefix(value, "'") || strings.HasPrefix(value, `"`):
		add(lead+inQuotes(value), "the quotes do not fit: put the whole text in ' ', and write each ' in it twice")
	default:
		add(lead+inQuotes(value), "put this text in quotes, since it has a colon or starts with a sign that means something in YAML")
	}
	return repairs
}

func inQuotes(text string) string { return "'" + strings.ReplaceAll(text, "'", "''") + "'" }

func indentRepairs(line int, text string) (repairs []repair) {
	const mostShift, deepest = 4, 16
	body := strings.TrimLeft(text, " \t\u00a0")
	if lead := text[:len(text)-len(body)]; strings.Trim(lead, " ") != "" {
		for width := 0; width <= deepest; width += 2 {
			repairs = append(repairs, repair{line, strings.Repeat(" ", width) + body, "indent with plain spaces, and not with tabs or no-break spaces"})
		}
		return repairs
	}
	for shift := 1; shift <= mostShift; shift++ {
		for _, width := range []int{indentOf(text) - shift, indentOf(text) + shift} {
			if width >= 0 {
				slip := fmt.Sprintf("the indentation does not fit the lines around it: it is %d, and should most likely be %d spaces", indentOf(text), width)
				repairs = append(repairs, repair{line, strings.Repeat(" ", width) + body, slip})
			}
		}
	}
	return repairs
}

func indentOf(text string) int { return len(text) - len(strings.TrimLeft(text, " ")) }

func hasContent(text string) bool {
	text = strings.TrimSpace(text)
	return text != "" && text[0] != '#'
}
