package recipe

import (
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Outside quotes, YAML takes a # after a space for the start of a comment. So `when: any(rows, #.Late)` loses its end,
// and `text: Order #{{number}}` would type only "Order".

const cutByComment = `YAML takes the # here for the start of a comment, and drops the rest of the line: put the whole text in ' '`

// blameComments reports each text that a comment has cut short, in place of the other mistakes that follow from that on its line.
func (v *validator) blameComments() {
	for _, text := range textsWithComments(v.root) {
		closesText := isLeftOpen(text.Value) && !isLeftOpen(text.Value+text.LineComment)
		breaksLine := slices.ContainsFunc(v.mistakes, func(m mistake) bool { return m.line == text.Line })
		if (closesText || strings.HasPrefix(text.LineComment, "#{{")) && (breaksLine || v.source.findsSlips) {
			v.at(text, cutByComment)
		}
	}
	cut := map[int]bool{}
	for _, m := range v.mistakes {
		cut[m.line] = cut[m.line] || m.text == cutByComment
	}
	v.mistakes = slices.DeleteFunc(v.mistakes, func(m mistake) bool { return cut[m.line] && m.text != cutByComment })
}

// textsWithComments returns the texts within a node that have no quotes, and are followed by a comment.
func textsWithComments(n *yaml.Node) (texts []*yaml.Node) {
	if n.Kind == yaml.ScalarNode && n.Style == 0 && n.Tag == "!!str" && n.LineComment != "" {
		texts = append(texts, n)
	}
	for i, child := range n.Content {
		if isKey := n.Kind == yaml.MappingNode && i%2 == 0; !isKey {
			texts = append(texts, textsWithComments(child)...)
		}
	}
	return texts
}

// closedQuote matches a text in quotes within an expression or a target. An apostrophe within a word opens none.
var closedQuote = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\B'[^']*'`)

var openingQuote = regexp.MustCompile(`"|\B'`)

// isLeftOpen reports whether a text ends within quotes or brackets.
func isLeftOpen(text string) bool {
	text = closedQuote.ReplaceAllString(text, "x")
	return openingQuote.MatchString(text) || strings.Count(text, "(") > strings.Count(text, ")") || closersOf(text) != ""
}
