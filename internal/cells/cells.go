// Package cells divides a row's running text as a table would.
package cells

import (
	"regexp"
	"strings"
)

// A cell ends at a dash, bar or bracket, and before a price or an e-mail address.
// A comma is no border: "Ann" is not "Smith, Ann".
var border = regexp.MustCompile(`\s[-–—]\s|[|·•()]|(:)\s|\s([$€£¥]|\S+@)`)

// A Piece is what would be one cell.
type Piece struct {
	Text   string
	Labels bool // a colon follows it, so it labels the next piece
}

// Pieces divides a text, so that a row reads the same in a table and in a list.
func Pieces(text string) []Piece {
	var pieces []Piece
	for part := range strings.SplitSeq(border.ReplaceAllString(text, "${1}\n${2}"), "\n") {
		piece, labels := strings.CutSuffix(strings.TrimSpace(part), ":")
		if piece = strings.TrimSpace(piece); piece != "" {
			pieces = append(pieces, Piece{piece, labels})
		}
	}
	return pieces
}

// Split returns the texts of [Pieces].
func Split(text string) []string {
	var texts []string
	for _, piece := range Pieces(text) {
		texts = append(texts, piece.Text)
	}
	return texts
}
