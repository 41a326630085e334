package resolve

import (
	"slices"

	"github.com/graphrun/graphrun/executor/internal/age"
	"github.com/graphrun/graphrun/executor/internal/layout"
	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/internal/weburl"
)

// recall prepares the search for an element of an older snapshot.
func (s *search) recall(meant *tree.Node) {
	s.before = layout.RowsLike(meant, meant.Snapshot)
	s.own = s.before[slices.IndexFunc(s.before, func(r *layout.Row) bool { return r.Node == meant })]
	s.source, s.after = listed, s.before
	if s.own.Lone {
		s.source = lone
	}
	if meant.Snapshot == s.now {
		return
	}
	s.after, s.likenesses = layout.RowsLike(meant, s.now), map[reading]likeness{}
	for _, r := range s.after {
		s.rows[r.Node] = r
	}
	if !s.own.Lone {
		s.masked = s.overlooked(s.own, s.before, s.after)
	}
}

// isLinkToSameRecord finds a link whose address says what it does, wherever it now stands.
func isLinkToSameRecord(s *search, n *tree.Node) bool {
	link := s.own.Node
	if n.URL != link.URL || !layout.LeadsAway(link) || !all(s.before, func(r *layout.Row) bool { return r.Node.URL == link.URL }) {
		return false
	}
	// A command's address may hold only the row's place, or leave the record to the session.
	inRow := s.own.Scope.IsRow() && len(s.own.Cells) > 0
	isTitle := inRow && link.Index < s.own.Cells[0].Node.Index
	return isTitle || layout.InNavigation(link) || !inRow && weburl.NamesRecord(link.URL)
}

// A reading is a way to compare the meant row with the rows of the newest snapshot.
type reading int

const (
	asItIs reading = iota
	// asLastCard cuts a row down to the meant one's size. The last card of a list has no neighbour to show where it ends.
	asLastCard
	// withNoButtons overlooks the buttons that come and go in the row under the mouse.
	withNoButtons
	withNoNumbers
)

// A likeness has the rows that read as the meant one does, under the same heading: its twins
// in the older snapshot, itself among them, and those that are found in the newest.
type likeness struct{ twins, found []*layout.Row }

func (l likeness) has(n *tree.Node) bool {
	return slices.ContainsFunc(l.found, func(r *layout.Row) bool { return r.Node == n })
}

// alike compares the rows by a reading. Every reading leaves out the ages, which are compared by themselves.
func (s *search) alike(how reading) likeness {
	if _, isKnown := s.likenesses[how]; !isKnown {
		s.likenesses[how] = s.alikeBy(func(r *layout.Row) string {
			switch how {
			case asLastCard:
				return r.NarrowedTo(s.own).Key(s.masked)
			case withNoButtons:
				return r.WithoutButtons().Key(s.masked)
			case withNoNumbers:
				return r.NarrowedTo(s.own).Key(layout.EverySlot)
			default:
				return r.Key(s.masked)
			}
		})
	}
	return s.likenesses[how]
}

func (s *search) alikeBy(key func(*layout.Row) string) likeness {
	want := key(s.own)
	return likeness{
		twins: s.twinsBy(key),
		found: filter(s.after, func(r *layout.Row) bool { return key(r) == want && s.inSameSection(r) }),
	}
}

func (s *search) twinsBy(key func(*layout.Row) string) []*layout.Row {
	want := key(s.own)
	return filter(s.before, func(r *layout.Row) bool { return r.Section == s.own.Section && key(r) == want })
}

// isOnlyOneAlike reports whether the meant row had no twin, and n's is now the only one that reads like it.
func (s *search) isOnlyOneAlike(how reading, n *tree.Node) bool {
	l := s.alike(how)
	return len(l.twins) == 1 && len(l.found) == 1 && l.has(n)
}

func readsTheSame(s *search, n *tree.Node) bool {
	return s.isOnlyOneAlike(asItIs, n) && s.hasAged(s.own.Texts(), s.rows[n].Texts()) && !s.mayHaveTakenItsNumber()
}

// isTwinInUnchangedList trusts a twin's place only while the whole list reads as it did.
// It must also be on the very same nodes, unless its age tells the row from its twins, or the page has redrawn them all.
func isTwinInUnchangedList(s *search, n *tree.Node) bool {
	l := s.alike(asItIs)
	isInItsPlace := len(s.before) == len(s.after) && len(l.twins) > 1 && s.after[slices.Index(s.before, s.own)].Node == n
	if !isInItsPlace || !l.has(n) || !s.twinsKeptTheirAges() {
		return false
	}
	isToldByAge := len(filter(l.twins, func(r *layout.Row) bool { return slices.Equal(r.Ages(), s.own.Ages()) })) == 1
	needsNoRefs := isToldByAge || s.isRedrawn() && !s.hasPressedATwin()
	return slices.EqualFunc(s.before, s.after, func(was, is *layout.Row) bool {
		return was.Key(s.masked) == is.Key(s.masked) && (needsNoRefs || was.Node.Ref == is.Node.Ref)
	})
}

// twinsKeptTheirAges reports whether rows that differ in nothing else still show the ages that they did.
// If "2 days ago" and "3 days ago" have become "3 days ago" and "4 days ago", no one can tell whether they aged or moved up.
func (s *search) twinsKeptTheirAges() bool {
	l := s.alike(asItIs)
	return len(l.twins) < 2 || slices.EqualFunc(l.twins, l.found, func(was, is *layout.Row) bool { return slices.Equal(was.Ages(), is.Ages()) })
}

func isOneOfTwins(s *search, n *tree.Node) bool {
	return s.alike(asItIs).has(n) && (!s.isOnlyOneAlike(asItIs, n) || s.mayHaveTakenItsNumber())
}

func readsTheSameAsLastCard(s *search, n *tree.Node) bool {
	if !s.isOnlyOneAlike(asLastCard, n) {
		return false
	}
	s.rows[n] = s.rows[n].NarrowedTo(s.own)
	return s.hasAged(s.own.Texts(), s.rows[n].Texts())
}

func readsTheSameButForButtons(s *search, n *tree.Node) bool {
	return s.isOnlyOneAlike(withNoButtons, n) && layout.ButtonsAgree(s.own, s.rows[n]) && s.hasAged(s.own.Texts(), s.rows[n].Texts())
}

func readsTheSameButForNumbers(s *search, n *tree.Node) bool {
	return len(s.alike(asItIs).twins) == 1 && s.alike(withNoNumbers).has(n)
}

// hasAged reports whether the ages in some texts have grown no more than the time between the two snapshots explains.
// An age that has fallen or leapt is that of another record.
func (s *search) hasAged(was, is []string) bool {
	elapsed := s.now.Taken.Sub(s.own.Node.Snapshot.Taken)
	return slices.EqualFunc(age.In(was...), age.In(is...), func(a, b age.Age) bool { return a.IsLikelyToBecome(b, elapsed) })
}
