package agent

import (
	"slices"

	"github.com/graphrun/graphrun/internal/recording"
)

// This file decides which of a session's calls a recipe is made of. Suppose that a client closes a ticket and saves "close",
// and then exports a list and saves "export". The second recipe must not close the ticket again.

// A moment is a place between two calls of a session. The zero one is the opening of its browser.
type moment struct {
	calls int
	mark  recording.Mark
	start recording.Start // the browser's state
}

// A part is the calls that one job took, under all the names that its recipes have had.
type part struct {
	from, to moment
	names    []string
}

// sessionParts are the parts that recipes have been made of, in order.
type sessionParts []part

// with returns the parts once a recipe of this name has been made now, and the part that it is made of.
//
// A name that is known keeps its part, which takes in the newer calls if it is the last one. A new name gets the
// calls since the last part. If there are none, it is another name for that part.
func (p sessionParts) with(name string, now moment) (sessionParts, part) {
	p = slices.Clone(p)
	last := len(p) - 1
	index := slices.IndexFunc(p, func(known part) bool { return slices.Contains(known.names, name) })
	switch {
	case last < 0:
		p, index = sessionParts{{names: []string{name}}}, 0
	case index >= 0:
	case p[last].to.calls == now.calls:
		p[last].names, index = append(slices.Clip(p[last].names), name), last
	default:
		p, index = append(p, part{from: p[last].to, names: []string{name}}), last+1
	}
	if index == len(p)-1 {
		p[index].to = now
	}
	return p, p[index]
}
