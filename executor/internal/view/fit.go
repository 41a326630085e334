package view

import (
	"fmt"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/internal/words"
)

// A Focus says which lines matter most when not all of them fit.
type Focus struct {
	Goal string // lines that share its rarer words are kept
	Find string // lines that contain it are kept first
	From int    // the line at which the unbroken stretch begins
}

// A Fitted is a view within its budget.
type Fitted struct {
	Text     string
	Cut      bool
	From, To int // the unbroken stretch of lines
}

// gapCost is what the note on a gap takes, in bytes.
const gapCost = 36

// Fit joins lines into at most budget bytes. It keeps an open dialog, what the
// focus asks for, the form and one unbroken stretch, and marks each gap.
func Fit(lines []Line, budget int, focus Focus) Fitted {
	if size(lines) <= budget {
		return Fitted{Text: join(lines), To: len(lines)}
	}
	p := picker{lines: lines, kept: make([]bool, len(lines)), left: budget - gapCost}
	p.spend(budget*2/3, where(lines, func(l Line) bool { return l.Dialog }), 0, 0)
	if focus.Find != "" {
		p.spend(p.left*3/4, Matches(lines, focus.Find), 1, 6)
	}
	p.spend(p.left*2/5, relevant(lines, focus.Goal), 0, 4)
	p.spend(p.left/10, p.slivers(), 0, 0)
	p.spend(p.left/5, where(lines, func(l Line) bool { return l.Field }), 1, 0)

	fitted := Fitted{Cut: true, From: max(0, min(focus.From, len(lines)-1))}
	p.keepContext(fitted.From)
	for fitted.To = fitted.From; fitted.To < len(lines) && p.keep(fitted.To); {
		fitted.To++
	}
	for fitted.To == len(lines) && fitted.From > 0 && p.keep(fitted.From-1) {
		fitted.From--
	}
	fitted.Text = p.join()
	return fitted
}

// Chunks divides lines into texts of at most budget bytes, but for a line that
// is longer. Each repeats the column headings of a table that it starts in.
func Chunks(lines []Line, budget int) []string {
	var chunks []string
	for start := 0; start < len(lines); {
		var chunk []Line
		if back := lines[start].Header; back > 0 {
			chunk = append(chunk, lines[start-back])
		}
		end := start
		for used := size(chunk); end < len(lines) && (end == start || used+len(lines[end].Text) < budget); end++ {
			used += len(lines[end].Text) + 1
		}
		chunks = append(chunks, join(append(chunk, lines[start:end]...)))
		start = end
	}
	return chunks
}

// Matches returns the indexes of the lines that contain text, whatever its case and spacing.
func Matches(lines []Line, text string) []int {
	want := words.Fold(text)
	return where(lines, func(l Line) bool { return strings.Contains(words.Fold(l.Text), want) })
}

type picker struct {
	lines []Line
	kept  []bool
	left  int
}

// spend keeps the picks, and then lines around each, until share is used up.
func (p *picker) spend(share int, picks []int, before, after int) {
	reserve := p.left - min(share, p.left)
	p.left -= reserve
	// The best few get their surroundings even where there are too many picks to keep.
	const best = 6
	for rank, i := range picks {
		if !p.keep(i) {
			break
		}
		p.keepContext(i)
		if rank < best {
			p.keepAround(i, before, after)
		}
	}
	for _, i := range picks {
		if p.kept[i] {
			p.keepAround(i, before, after)
		}
	}
	p.left += reserve
}

// slivers returns the lines of those gaps that are hardly longer than their note.
// Such a gap is often the end of an entry: its date, price or version.
func (p *picker) slivers() []int {
	var indexes []int
	last := -1
	for i, kept := range p.kept {
		if !kept {
			continue
		}
		if size(p.lines[last+1:i]) <= 4*gapCost {
			for j := last + 1; j < i; j++ {
				indexes = append(indexes, j)
			}
		}
		last = i
	}
	return indexes
}

func (p *picker) keepAround(i, before, after int) {
	if p.lines[i].Header > 0 {
		return // a table's row stands alone
	}
	for j := max(0, i-before); j <= min(len(p.lines)-1, i+after) && p.keep(j); {
		j++
	}
}

// keepContext keeps the column headings or the nearby heading that line i is read under.
func (p *picker) keepContext(i int) {
	const nearby = 12
	if back := p.lines[i].Header; back > 0 {
		p.keep(i - back)
		i -= back
	}
	for j := i - 1; j >= max(0, i-nearby); j-- {
		if p.lines[j].Heading {
			p.keep(j)
			return
		}
	}
}

// keep reports whether line i is kept now.
func (p *picker) keep(i int) bool {
	if p.kept[i] {
		return true
	}
	cost := len(p.lines[i].Text) + 1 + gapCost
	for _, j := range []int{i - 1, i + 1} {
		if j < 0 || j == len(p.lines) || p.kept[j] {
			cost -= gapCost
		}
	}
	if cost > p.left {
		return false
	}
	p.left -= cost
	p.kept[i] = true
	return true
}

func (p *picker) join() string {
	var shown []Line
	for i := 0; i < len(p.lines); i++ {
		if p.kept[i] {
			shown = append(shown, p.lines[i])
			continue
		}
		gap := slices.Index(p.kept[i:], true)
		if gap < 0 {
			gap = len(p.lines) - i
		}
		shown = append(shown, Line{Text: fmt.Sprintf("[… %d lines left out]", gap)})
		i += gap - 1
	}
	return join(shown)
}

func where(lines []Line, match func(Line) bool) []int {
	var indexes []int
	for i, l := range lines {
		if match(l) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func size(lines []Line) int {
	total := 0
	for _, l := range lines {
		total += len(l.Text) + 1
	}
	return total
}

func join(lines []Line) string {
	var b strings.Builder
	b.Grow(size(lines))
	for _, l := range lines {
		b.WriteString(l.Text)
		b.WriteByte('\n')
	}
	return strings.TrimSuffix(b.String(), "\n")
}
