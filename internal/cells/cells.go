// Package cells divides a row's running text as a table would.
package cells

import (
	"regexp"
	"strings"
)

// A cell ends at a dash, bar or bracket, and before a price or an e-mail address.
// A comma is no border: "Ann" is not "Smith, Ann".
var border = regexp.MustCompile(`\s[-–—]\s|[|·•()]|:\s|\s([$€£¥]|\S+@)`)

// Split returns the pieces of texts, so that a row reads the same in a table and in a list.
func Split(texts []string) []string {
	var pieces []string
	for _, text := range texts {
		for piece := range strings.SplitSeq(border.ReplaceAllString(text, "\n$1"), "\n") {
			if piece = strings.TrimSpace(piece); piece != "" {
				pieces = append(pieces, piece)
			}
		}
	}
	return pieces
}
