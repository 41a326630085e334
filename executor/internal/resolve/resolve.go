// Package resolve finds, in a newer snapshot, the element that was meant in an
// older one. A ref that is still valid proves nothing, since pages reuse their
// nodes for other rows, so elements are matched by what stands around them.
// Where that leaves a doubt, the answer is an error.
package resolve

import (
	"errors"
	"fmt"
	"slices"

	"github.com/graphrun/graphrun/executor/internal/tree"
)

// The reasons for which an element is not found.
var (
	ErrGone      = errors.New("is no longer on the page")
	ErrAmbiguous = errors.New("cannot be told apart from others like it")
	// ErrNumbers means that a row differs in numbers alone. They may tick, or may
	// make it another row; a [Watch] can tell.
	ErrNumbers = errors.New("now shows other numbers, so it may be another one")
)

// A Match is an element that was found.
type Match struct {
	Node  *tree.Node
	Scope *tree.Node // the row or card that vouches for it: while that stays as it is, so does the match
}

// A Watch is two snapshots with no call between them: what differs in them moves by itself.
type Watch struct{ From, To *tree.Snapshot }

// Again finds meant in now. The watch may be empty.
func Again(meant *tree.Node, now *tree.Snapshot, watch Watch) (Match, error) {
	before := rowsLike(meant, meant.Snapshot)
	own := before[slices.IndexFunc(before, func(r *row) bool { return r.node == meant })]
	if meant.Snapshot == now {
		return own.match(), nil
	}
	after := rowsLike(meant, now)
	if meant.URL != "" && !slices.ContainsFunc(before, func(r *row) bool { return r != own && r.node.URL == meant.URL }) && leadsAway(meant) {
		// The address says what a link does, wherever it stands.
		if same := filter(after, func(r *row) bool { return r.node.URL == meant.URL }); len(same) == 1 {
			return same[0].match(), nil
		}
	}
	var found *row
	var err error
	switch {
	case len(after) == 0:
		err = ErrGone
	case own.lone:
		found, err = againAlone(own, after, watch)
	default:
		found, err = againInSeries(own, before, after, watch)
	}
	if err != nil {
		return Match{}, fmt.Errorf("%s %w", own.identity(), err)
	}
	return found.match(), nil
}

func againInSeries(own *row, before, after []*row, watch Watch) (*row, error) {
	proven, suspected := ticking(own, before, after, watch)
	twins, found := alike(own, before, after, func(r *row) string { return r.key(proven) })
	switch {
	case len(twins) == 1 && len(found) == 1:
		// A row that differs from this one by a moving number may have taken its value.
		if rivals, _ := alike(own, before, nil, func(r *row) string { return r.key(suspected) }); len(rivals) > 1 && !sameRows(before, after, proven) {
			return nil, ErrAmbiguous
		}
		return found[0], nil
	case len(found) > 0:
		return amongTwins(own, before, after, found, proven)
	case len(twins) > 1:
		return nil, ErrGone
	}
	// The last card of a list has no neighbour to show where it ends.
	if twins, found := alike(own, before, after, func(r *row) string { return r.narrowedTo(own).key(proven) }); len(twins) == 1 && len(found) == 1 {
		return found[0].narrowedTo(own), nil
	}
	// Buttons come and go in the row under the mouse.
	if twins, found := alike(own, before, after, func(r *row) string { return r.withoutButtons().key(proven) }); len(twins) == 1 && len(found) == 1 && buttonsAgree(own, found[0]) {
		return found[0], nil
	}
	if _, found := alike(own, nil, after, func(r *row) string { return r.key(everySlot) }); len(found) > 0 {
		return nil, ErrNumbers
	}
	return nil, ErrGone
}

// amongTwins trusts a ref or a place only while the whole series reads as it did.
func amongTwins(own *row, before, after, found []*row, masked slots) (*row, error) {
	if leadsAway(own.node) && !slices.ContainsFunc(found, func(r *row) bool { return r.node.URL != own.node.URL }) {
		return found[0], nil
	}
	if !sameRows(before, after, masked) {
		return nil, ErrAmbiguous
	}
	if same := filter(found, func(r *row) bool { return r.node.Ref == own.node.Ref }); len(same) == 1 {
		return same[0], nil
	}
	return after[slices.Index(before, own)], nil
}

// alike returns the rows of each snapshot that read as own does.
func alike(own *row, before, after []*row, key func(*row) string) (twins, found []*row) {
	want := key(own)
	same := func(r *row) bool { return r.section == own.section && key(r) == want }
	return filter(before, same), filter(after, same)
}

func sameRows(before, after []*row, masked slots) bool {
	return slices.EqualFunc(before, after, func(a, b *row) bool { return a.section == b.section && a.key(masked) == b.key(masked) })
}

func filter[T any](all []T, keep func(T) bool) []T {
	var kept []T
	for _, v := range all {
		if keep(v) {
			kept = append(kept, v)
		}
	}
	return kept
}
