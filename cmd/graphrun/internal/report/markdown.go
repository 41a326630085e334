package report

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/agent"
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

func markdown(result agent.Result, t Table) string {
	var b strings.Builder
	if result.Reason != "" && result.Reason != result.Answer {
		fmt.Fprintf(&b, "**%s**: %s\n\n", result.Status, asText(result.Reason))
	}
	b.WriteString(harmless(result.Answer) + "\n")
	if len(t.Rows) == 0 {
		return b.String()
	}
	b.WriteString("\n")
	for _, row := range slices.Concat([][]string{t.Columns, slices.Repeat([]string{"---"}, len(t.Columns))}, t.Rows) {
		for _, cell := range row {
			b.WriteString("| " + asText(cell) + " ")
		}
		b.WriteString("|\n")
	}
	if result.DryRun != nil && len(result.DryRun.Untried) > 0 {
		b.WriteString("\n" + untriedHeading + "\n\n")
		for _, step := range result.DryRun.Untried {
			b.WriteString("- " + asText(step) + "\n")
		}
	}
	return b.String()
}
