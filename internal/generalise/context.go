package generalise

import (
	"cmp"
	"regexp"
	"slices"

	"github.com/graphrun/graphrun/internal/cells"
	"github.com/graphrun/graphrun/internal/sight"
	"github.com/graphrun/graphrun/internal/template"
)

// A Context is the words by which a replay finds a row, each with its column.
type Context struct {
	Texts, Columns []string
	// Pinned says that the variables alone fit another row too, so that words of the recorded row were added.
	Pinned bool
	// Ambiguous says that even these words fit another row of the recorded page.
	Ambiguous bool
}

// A Target is an element that a call aimed at.
type Target struct {
	sight.Element
	Texts        []string // of its row
	NamedByValue bool     // a variable is in its own name
	Risky        bool
}

var (
	// fleeting is a word that changes while its row stays the same: an age, a count of something, a share.
	fleeting = regexp.MustCompile(`(?i)\d\s*\pL+\.?\s+(ago|назад)$|^vor \d|前$|^(just )?now$|^\d+ (left|in stock|comments?|views?|items?|likes?)$|^[\d.,]+ ?%$`)
	price    = regexp.MustCompile(`^\p{Sc}\s?[\d.,]+$|^[\d.,]+\s?\p{Sc}$`)
)

// A piece is a part of a row's text, and the words of the page that it stands for.
type piece struct {
	text, column string
	bits         uint32
}

// Context picks the words that say which row is meant: the variables if any are in it, and else its lasting words.
func (r Run) Context(t Target) Context {
	var variable, lasting, rest []piece
	for _, p := range r.pieces(t) {
		wasRead := r.WithoutRead(p.text, "") != p.text
		repeats := slices.ContainsFunc(variable, func(earlier piece) bool { return slices.Equal(template.Names(earlier.text), template.Names(p.text)) })
		switch {
		case repeats: // a value may stand in a second column by chance
			rest = append(rest, p)
		case r.HasVariable(p.text):
			variable = append(variable, p)
		case wasRead || fleeting.MatchString(p.text) || price.MatchString(p.text) && !t.Risky:
			rest = append(rest, p)
		default:
			lasting = append(lasting, p)
		}
	}
	chosen, spare := lasting, rest
	byValue := len(variable) > 0 || t.NamedByValue
	if byValue {
		chosen, spare = variable, slices.Concat(lasting, rest)
	} else if len(chosen) == 0 {
		chosen, spare = rest, nil
	}

	var context Context
	for _, p := range spare {
		if more := append(slices.Clip(chosen), p); t.rivals(more) < t.rivals(chosen) {
			chosen, context.Pinned = more, byValue
		}
	}
	context.Ambiguous = t.rivals(chosen) > 0
	slices.SortFunc(chosen, func(a, b piece) int { return cmp.Compare(a.bits, b.bits) })
	for _, p := range chosen {
		context.Texts = append(context.Texts, p.text)
		context.Columns = append(context.Columns, p.column)
	}
	return context
}

// pieces divides the row after the variables are put in, since one value may span several of the page's words.
func (r Run) pieces(t Target) []piece {
	var pieces []piece
	next := 0
	for _, text := range t.Texts {
		for _, part := range cells.Split(r.Shown(text)) {
			p := piece{text: part}
			if next < len(t.Words) {
				p.column = t.Words[next].Column
			} else if len(t.Words) > 0 {
				return pieces
			}
			for range cells.Split(template.Fill(part, r.Vars, template.Verbatim)) {
				p.bits |= 1 << min(next, 31)
				next++
			}
			pieces = append(pieces, p)
		}
	}
	return pieces
}

// rivals counts the kinds of other elements that have all these pieces.
func (t Target) rivals(pieces []piece) (count int) {
	var bits uint32
	for _, p := range pieces {
		bits |= p.bits
	}
	for _, rival := range t.Rivals {
		if rival.Words&bits == bits {
			count++
		}
	}
	return count
}
