package view

import (
	"cmp"
	"fmt"
	"slices"
)

// FitSections joins an article's lines into at most budget bytes. It keeps the headings, then the lines
// that the goal asks for, and then about as much of each section's beginning. It marks each gap.
func FitSections(lines []Line, budget int, goal string) Fitted {
	if size(lines) <= budget {
		return Fitted{Text: join(lines), To: len(lines)}
	}
	const noteCost = 64
	p := picker{lines: lines, kept: make([]bool, len(lines)), left: budget - gapCost - noteCost}
	headings := where(lines, func(l Line) bool { return l.Heading })
	p.spend(p.left/2, headings, 0, 0)
	p.spend(p.left*2/5, relevant(lines, goal), 0, 4)
	for _, i := range byDepth(lines) {
		if i == 0 || opensSection(lines[i]) || p.kept[i-1] {
			p.keep(i)
		}
	}
	text := p.join()
	if lost := slices.DeleteFunc(headings, func(i int) bool { return p.kept[i] }); len(lost) > 0 {
		text += fmt.Sprintf("\n[%d sections are left out with their headings]", len(lost))
	}
	return Fitted{Text: text, Cut: true}
}

func opensSection(l Line) bool { return l.Heading || l.Opens }

// byDepth orders the lines by how far into their section they begin.
// The first section counts less, so that more of it is kept: it usually sums up the rest.
func byDepth(lines []Line) []int {
	const leadShare = 4
	depths, order := make([]int, len(lines)), make([]int, len(lines))
	depth, isLead := 0, true
	for i, l := range lines {
		if opensSection(l) {
			depth, isLead = 0, isLead && depth < maxCard
		}
		order[i], depths[i] = i, depth
		if isLead {
			depths[i] /= leadShare
		}
		depth += len(l.Text) + 1
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(depths[a], depths[b]) })
	return order
}
