package report

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/internal/weburl"
)

// asText escapes all that Markdown would take for a mark, and keeps the text on one line.
var asText = strings.NewReplacer(
	`\`, `\\`, "|", `\|`, "\r", " ", "\n", " ", "<", "&lt;", "&", "&amp;", "[", `\[`, "]", `\]`, "*", `\*`, "_", `\_`, "`", "\\`", "~", `\~`,
).Replace

var (
	autolink = regexp.MustCompile(`^<https?://[^\s<>]*>`)
	// linkTarget is the start of an address in a link or in a link's definition.
	linkTarget = regexp.MustCompile(`(?i)\]([(:])(\s*https?://)?`)
)

// harmless keeps an answer's own Markdown, and takes from it the power to run or load anything.
// HTML becomes text, a picture becomes a link, and a link that is not of the web becomes text.
func harmless(answer string) string {
	answer = linkTarget.ReplaceAllStringFunc(answer, func(start string) string {
		if len(start) > len("](") {
			return start
		}
		return `]\` + start[1:]
	})
	var b strings.Builder
	for i, r := range answer {
		switch {
		case r == '<' && !autolink.MatchString(answer[i:]):
			b.WriteString("&lt;")
		case r == '!' && strings.HasPrefix(answer[i:], "!["):
			b.WriteString("&#33;")
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

// asCell is [asText] that keeps each address whole, as a link.
func asCell(text string) string {
	var b strings.Builder
	end := 0
	for _, span := range weburl.Spans(text) {
		if link := "<" + text[span[0]:span[1]] + ">"; autolink.MatchString(link) && !strings.Contains(link, "|") {
			b.WriteString(asText(text[end:span[0]]) + link)
			end = span[1]
		}
	}
	return b.String() + asText(text[end:])
}

func markdown(result agent.Result, options Options) string {
	var parts []string
	if result.Reason != "" && result.Reason != result.Answer {
		parts = append(parts, fmt.Sprintf("**%s**: %s", result.Status, asText(result.Reason)))
	}
	if result.Answer != "" {
		parts = append(parts, strings.TrimRight(harmless(harmlessText(result.Answer)), "\n"))
	}
	parts = append(parts, markdownList("Sources:", uncitedSources(result))...)
	if hasHeld(result) {
		parts = append(parts, heldTable(result.DryRun.WouldSend).markdown())
	} else {
		for _, s := range askedFor(result, options.HasSchema) {
			parts = append(parts, s.markdown())
		}
	}
	if result.DryRun != nil {
		parts = append(parts, markdownList(untriedHeading, result.DryRun.Untried)...)
	}
	return harmlessText(strings.Join(parts, "\n\n")) + "\n"
}

// markdownList returns a heading and its list as two paragraphs, or with no lines, nothing.
func markdownList(heading string, lines []string) []string {
	var items []string
	for _, line := range lines {
		items = append(items, "- "+asCell(line))
	}
	if items == nil {
		return nil
	}
	return []string{heading, strings.Join(items, "\n")}
}

func (s section) markdown() string {
	switch {
	case len(s.Rows) == 0:
		return asText(s.text(0))
	case s.name == "":
		return s.Table.markdown()
	}
	return "**" + asText(s.name) + "**\n\n" + s.Table.markdown()
}

func (t Table) markdown() string {
	var lines []string
	for _, row := range slices.Concat([][]string{t.Columns, slices.Repeat([]string{"---"}, len(t.Columns))}, t.Rows) {
		line := ""
		for _, cell := range row {
			line += "| " + asCell(cell) + " "
		}
		lines = append(lines, line+"|")
	}
	return strings.Join(lines, "\n")
}
