package pdftext

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/internal/words"
)

// A page has its text in the order in which it was drawn, which is column by column.
// Positions are measured from the bottom left corner.
type page struct {
	Pieces []piece
	Fields []field
}

// A piece is a run of text on one line. X and Y are where its baseline starts. A wide gap is a tab.
type piece struct {
	Text     string
	X, Y     float64
	EndsLine bool
}

// A field is a value of a form. A PDF keeps it apart from the page's text, and so from its label.
type field struct {
	Name, Value       string
	Left, Bottom, Top float64
}

// spacedNumber finds a number such as 67 413 000. On its line, a space would not show where a cell ends.
var spacedNumber = regexp.MustCompile(`\d\p{Zs}\d`)

func (p page) lines() []string {
	pieces := slices.Clone(p.Pieces)
	for _, f := range p.Fields {
		pieces = withField(pieces, f)
	}
	var all strings.Builder
	for _, piece := range pieces {
		all.WriteString(piece.Text)
		if piece.EndsLine {
			all.WriteByte('\n')
		}
	}
	var lines []string
	for line := range strings.Lines(all.String()) {
		if spacedNumber.MatchString(line) {
			line = strings.ReplaceAll(line, "\t", " | ")
		}
		if line = words.OneLine(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// withField puts a field where it stands on its line, as in "Name: [f1: Ann]".
// A field with a line to itself follows the nearest text above it.
func withField(pieces []piece, f field) []piece {
	added := piece{Text: " [" + strings.TrimPrefix(f.Name+": ", ": ") + words.OneLine(f.Value) + "] ", X: f.Left, Y: (f.Bottom + f.Top) / 2}
	isBeside := func(p piece) bool { return p.Y >= f.Bottom && p.Y <= f.Top }
	if i := nearest(pieces, f, func(p piece) bool { return isBeside(p) && p.X <= f.Left }); i >= 0 {
		added.EndsLine, pieces[i].EndsLine = pieces[i].EndsLine, false
		return slices.Insert(pieces, i+1, added)
	}
	if i := nearest(pieces, f, isBeside); i >= 0 {
		return slices.Insert(pieces, i, added)
	}
	added.Text, added.EndsLine = "\n"+added.Text, true
	return slices.Insert(pieces, nearest(pieces, f, func(p piece) bool { return p.Y > f.Top })+1, added)
}

// nearest returns the index of the matching piece that starts nearest to the field, or -1.
func nearest(pieces []piece, f field, matches func(piece) bool) int {
	best, least := -1, math.Inf(1)
	for i, p := range pieces {
		if distance := math.Hypot(p.X-f.Left, p.Y-f.Top); distance < least && matches(p) && strings.TrimSpace(p.Text) != "" {
			best, least = i, distance
		}
	}
	return best
}
