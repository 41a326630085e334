package nodes

import "cmp"

// A budget is the bytes that each part of a prompt may take.
type budget struct{ view, history, data, extraction int }

const (
	// longestPrompt leaves room, within 40 kB, for the reply's schema and JSON's escapes.
	longestPrompt = 33_000
	systemPrompt  = 7_000
	mostHalvings  = 4
)

func (r *run) budget(s *State) budget {
	total := longestPrompt
	if r.ContextSize > 0 {
		// A quarter of the window is for the reply, and a token is taken as three bytes.
		total = min(total, r.ContextSize*3/4*3)
	}
	const least = 2_000
	total = max(least, total-len(s.Goal)-len(r.Schema)-len(s.Memo.Notes))
	free := max(least, total-systemPrompt)
	scale := func(bytes int) int { return max(least/4, bytes>>s.Memo.Halvings) }
	return budget{
		view:       scale(cmp.Or(r.ViewBudget, free*58/100)),
		history:    scale(free * 15 / 100),
		data:       scale(free * 27 / 100),
		extraction: scale(cmp.Or(r.ViewBudget, total-least)),
	}
}
