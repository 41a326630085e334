// Package resolve finds, in a newer snapshot, the element that was meant in an older one.
//
// A ref that is still valid proves nothing, since pages reuse their nodes for other rows. So an
// element is matched by the page's address, the headings above it, and the words of its row or card.
// There is one rule: in doubt, do not act. A difference is overlooked only where
// something else proves that it is the same element, and numbers.go has the table of those proofs.
package resolve

import (
	"errors"
	"fmt"
	"slices"

	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/internal/weburl"
)

// The reasons for which an element is not found.
var (
	ErrGone      = errors.New("is no longer on the page")
	ErrAmbiguous = errors.New("cannot be told apart from others like it")
	ErrElsewhere = errors.New("is gone: the one of that name now belongs to something else")
	// ErrNumbers means that a row differs in numbers alone. They may tick, or may
	// make it another row; a [Watch] can tell.
	ErrNumbers = errors.New("now shows other numbers, so it may be another one")
)

// A Match is an element that was found.
type Match struct {
	Node *tree.Node
	// Vouching are the row or card and its heading. While they stay as they are, so does the match.
	Vouching []*tree.Node
	// Ticks says that numbers in them were seen to move by themselves.
	Ticks bool
}

// A Watch is what is known of how the page changes. Its zero value knows nothing.
type Watch struct {
	// From and To are two snapshots with no call between them, so what differs in them moves by itself.
	From, To *tree.Snapshot
	// Just is a third, so shortly before those that no person could have acted on what it showed. It may be nil.
	Just *tree.Snapshot
	// TypedIn are the refs of the fields whose values come from our own calls, and so say nothing about the record.
	TypedIn []string
}

// A search looks for one element in a later snapshot.
type search struct {
	Watch
	own           *row
	before, after []*row // the rows of the element's peers, in each snapshot
	now           *tree.Snapshot
	explained     explanation
	ticks         bool // a match rests on a number that ticks
}

func newSearch(meant *tree.Node, now *tree.Snapshot, watch Watch) *search {
	s := &search{Watch: watch, before: rowsLike(meant, meant.Snapshot), now: now}
	s.own = s.before[slices.IndexFunc(s.before, func(r *row) bool { return r.node == meant })]
	s.after = s.before
	if meant.Snapshot != now {
		s.after = rowsLike(meant, now)
	}
	return s
}

// Again finds meant in now.
func Again(meant *tree.Node, now *tree.Snapshot, watch Watch) (Match, error) {
	s := newSearch(meant, now, watch)
	found, err := s.find()
	if err != nil {
		return Match{}, fmt.Errorf("%s %w", s.own.identity(), err)
	}
	match := found.match()
	match.Ticks = s.ticks
	return match, nil
}

func (s *search) find() (*row, error) {
	if s.own.node.Snapshot == s.now {
		return s.own, nil
	}
	if link := s.byAddress(); link != nil {
		return link, nil
	}
	if len(s.after) == 0 {
		return nil, ErrGone
	}
	if !s.atSameAddress() {
		return nil, fmt.Errorf("%w, since the address has changed", ErrElsewhere)
	}
	find := s.inSeries
	if s.own.lone {
		find = s.alone
	}
	found, err := find()
	if err != nil {
		return nil, err
	}
	return found, s.checkSurroundings(found)
}

// byAddress finds a link whose address says what it does, wherever it stands.
func (s *search) byAddress() *row {
	link := s.own.node
	other := func(r *row) bool { return r.node.URL != link.URL }
	if !leadsAway(link) || slices.ContainsFunc(s.before, other) {
		return nil
	}
	// A command's address may hold only the row's place, or leave the record to the session.
	inRow := s.own.scope.IsRow() && len(s.own.cells) > 0
	isTitle := inRow && link.Index < s.own.cells[0].node.Index
	if !isTitle && !inNavigation(link) && (inRow || !weburl.NamesRecord(link.URL)) {
		return nil
	}
	if i := slices.IndexFunc(s.after, func(r *row) bool { return !other(r) }); i >= 0 {
		return s.after[i]
	}
	return nil
}

// inSeries finds a row among its peers. It tries the readings of a row in turn, from the strictest.
func (s *search) inSeries() (*row, error) {
	masked := s.overlooked()
	twins, found := s.alike(func(r *row) string { return r.key(masked) })
	switch {
	case len(twins) == 1 && len(found) == 1 && s.mayHaveTakenItsNumber(masked):
		return nil, ErrAmbiguous
	case len(twins) == 1 && len(found) == 1:
		return found[0], checkAges(s.own, found[0])
	case len(found) > 0:
		return s.amongTwins(found, masked)
	case len(twins) > 1:
		return nil, ErrGone
	}

	// The last card of a list has no neighbour to show where it ends.
	twins, found = s.alike(func(r *row) string { return r.narrowedTo(s.own).key(masked) })
	if len(twins) == 1 && len(found) == 1 {
		narrow := found[0].narrowedTo(s.own)
		return narrow, checkAges(s.own, narrow)
	}
	// Buttons come and go in the row under the mouse.
	twins, found = s.alike(func(r *row) string { return r.withoutButtons().key(masked) })
	if len(twins) == 1 && len(found) == 1 && buttonsAgree(s.own, found[0]) {
		return found[0], checkAges(s.own, found[0])
	}
	if _, found = s.alike(func(r *row) string { return r.narrowedTo(s.own).key(everySlot) }); len(found) > 0 {
		return nil, ErrNumbers
	}
	return nil, ErrGone
}

// amongTwins trusts a ref only while the whole series reads as it did, on the very same nodes.
func (s *search) amongTwins(found []*row, masked slots) (*row, error) {
	unchanged := slices.EqualFunc(s.before, s.after, func(a, b *row) bool { return a.node.Ref == b.node.Ref && a.key(masked) == b.key(masked) })
	i := slices.IndexFunc(found, func(r *row) bool { return r.node.Ref == s.own.node.Ref })
	if !unchanged || i < 0 {
		return nil, ErrAmbiguous
	}
	return found[i], checkAges(s.own, found[i])
}

// alike returns the rows of each snapshot that read as the meant one does, under the same heading.
func (s *search) alike(key func(*row) string) (twins, found []*row) {
	want := key(s.own)
	twins = filter(s.before, func(r *row) bool { return r.section == s.own.section && key(r) == want })
	found = filter(s.after, func(r *row) bool { return key(r) == want && s.inSameSection(r) })
	return twins, found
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
