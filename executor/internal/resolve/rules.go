package resolve

import (
	"github.com/graphrun/graphrun/executor/internal/layout"
	"github.com/graphrun/graphrun/executor/internal/tree"
)

// A source is the way in which a query says what it means. Sources combine as bits.
type source int

const (
	// listed is a ref to an element that stood in a row, or had peers: others of its role and name.
	listed source = 1 << iota
	// lone is a ref to any other element.
	lone
	// loose is a written target of a model that sees the page, and so may give only a part of a text.
	loose
	// exact is a written target of a recipe, or one with a value in it.
	exact
	// recipe is an [Identity].
	recipe

	ref     = listed | lone
	written = loose | exact
	worded  = written | recipe
)

// A rule is one way for a candidate to pass a step.
type rule struct {
	on   source
	test func(*search, *tree.Node) bool

	// refuses, if set, ends the search with this error, where an ordinary rule would let the candidates go on.
	refuses error
	// decides skips the later steps.
	decides bool
	// byOtherCell marks the match as one that needs a yes before it changes anything.
	byOtherCell bool
}

// The table is all that decides which element is found. At first every node of the page is a candidate. Each
// step tries its rules from the top, and the first rule that any candidate passes drops all the candidates that
// do not. If no rule is passed, the element is not there. So a looser match is a new rule further down in
// its step, and it can never take a target away from an element that fits better.
var table = [][]rule{byName, byPlace, byColumn, byNeighbour, byOption, byRow, amongTwins, amongEquals, byShowing, onlyOne, bySurroundings}

// byName asks for the element's role and name. Its tests are in names.go, decoration.go and tables.go.
var byName = []rule{
	{on: ref, test: isPeer},

	{on: recipe, test: hasRecordedName},
	{on: recipe, test: hasRecordedNameInKindredRole},
	{on: recipe, test: hadRecordedNameInOlderRelease},

	{on: written, test: isTheUnnamedOne},
	{on: written, test: hasNameAsWritten},
	{on: written, test: hasNameInAnySpelling},
	{on: written, test: hasDecoratedName},
	{on: written, test: hasIconOfThatName},
	{on: written, test: isSuggestionForName},
	{on: written, test: isKnownByOneOfItsTexts},
	{on: written, test: isOnlyFieldOfGroupWithName},
	{on: written, test: isTableWithThatTitle},
	{on: written, test: isTableUnderThatHeading},
	{on: written, test: isTableWithThatColumn},
	// An element's own name comes before its neighbour's, so this stays the last rule for a role.
	{on: written, test: borrowsNeighboursName},

	{on: written, test: showsTextAsWritten},
	{on: written, test: showsText},
	{on: written, test: isControlShowingDecoratedText},
	{on: written, test: isFieldWithLabel},
	{on: written, test: isOnlyFieldOfGroupWithLabel},
	{on: written, test: isFieldWithDecoratedLabel},
	{on: written, test: standsBesideLabel},
	{on: written, test: isGroupOrButtonWithLabel},
	{on: written, test: followsLabel},
}

// byPlace asks whether the element is on the right page, and in the right part of it.
var byPlace = []rule{
	{on: ref, test: isLinkToSameRecord, decides: true},
	{on: ref, test: isAtSameAddress},
	{on: ref, test: anything, refuses: errOtherAddress},

	{on: recipe, test: isInSectionAndColumn},
}

// byColumn tells apart tables that have no name. Its test is in tables.go.
var byColumn = []rule{{on: recipe, test: hasItsColumn}}

// byNeighbour and byOption tell apart elements that have one name, or none. Their tests are in twins.go.
var (
	byNeighbour = []rule{{on: recipe, test: standsBesideItsWords}}
	byOption    = []rule{{on: recipe, test: hasItsOption}}
)

// byRow asks whether the element belongs to the right record. A ref that is still valid proves nothing
// here, since pages reuse their nodes for other rows. The tests for a ref are in again.go, redraw.go, card.go
// and follow.go, those for a loop's item in item.go, and those for a target's words in words.go.
var byRow = []rule{
	{on: ref, test: wasChangedByOwnCall},

	{on: listed, test: readsTheSame},
	{on: listed, test: isTwinInUnchangedList},
	{on: listed, test: isTwinOnItsOwnNode},
	{on: listed, test: isOneOfTwins, refuses: ErrAmbiguous},
	{on: listed, test: readsTheSameAsLastCard},
	{on: listed, test: readsTheSameButForButtons},
	{on: listed, test: readsTheSameButForNumbers, refuses: ErrNumbers},

	{on: lone, test: hasSameCard},
	{on: lone, test: hasSameCardButForNumbers, refuses: ErrNumbers},
	{on: lone, test: anything, refuses: ErrElsewhere},

	{on: worded, test: isInItemsRow},
	{on: worded, test: isInItemsRowButForNumbers, refuses: ErrNumbers},
	{on: worded, test: isInNamesakesRow, refuses: errOtherItem},

	{on: worded, test: needsNoWords},
	{on: worded, test: hasWordsAsTablesTitle},
	{on: written, test: hasWordsAsTablesHeading},
	{on: worded, test: hasWordsInRowsName},
	{on: worded, test: hasWordsInRow, byOtherCell: true},
	{on: loose, test: hasWordsWithinRowsName},
	{on: loose, test: hasWordsWithinRow, byOtherCell: true},
	{on: written, test: hasWordsInTableOfItsCard},
	{on: written, test: hasWordsInDialogOrHeading},
}

// amongTwins asks for the element's place, such as "2 of 3", in a group that is as large as it was.
var amongTwins = []rule{{on: recipe, test: isAtItsPlace}}

// amongEquals prefers some candidates to others, and never drops them all.
var amongEquals = []rule{
	{on: written, test: isOnTop},
	{on: lone, test: isUnderSameHeading},
	{on: worded, test: isNamedByWholeTexts},
	{on: ref | worded, test: anything},
}

// byShowing prefers a toolbar's Delete to those that a hover would show in the rows, unless the target names a row.
var byShowing = []rule{
	{on: written, test: isShownWithoutHover},
	{on: written, test: ownsRowThatOthersStandBeside},
	{on: written, test: anything},
}

// onlyOne asks that no choice is left.
var onlyOne = []rule{
	{on: ref | worded, test: isLastCandidate},
	{on: worded, test: leadsWhereAllCandidatesDo},
	{on: worded, test: isBoxOfOtherCandidate},
	{on: ref | worded, test: anything, refuses: ErrAmbiguous},
}

// bySurroundings tells apart two records whose rows read the same. Its tests are in surroundings.go.
var bySurroundings = []rule{
	{on: ref, test: hasSameSurroundings},
	{on: ref, test: hasSameSurroundingsButForNumbers, refuses: ErrNumbers},
	{on: ref, test: anything, refuses: ErrElsewhere},
}

func anything(*search, *tree.Node) bool { return true }

// isOnTop prefers what is in a modal or a dialog to what lies behind it.
func isOnTop(s *search, n *tree.Node) bool {
	return n.Closest(func(a *tree.Node) bool { return a.Layer || a.IsDialog() && a == s.now.Dialog() }) != nil
}

func isLastCandidate(s *search, _ *tree.Node) bool { return len(s.candidates) == 1 }

// leadsWhereAllCandidatesDo lets the first of several links to one address stand for them all.
func leadsWhereAllCandidatesDo(s *search, n *tree.Node) bool {
	return n == s.candidates[0] && layout.LeadsAway(n) && all(s.candidates, func(other *tree.Node) bool { return other.URL == n.URL })
}

// isShownWithoutHover chooses no row: of two rows that have the target's words, neither is preferred for showing its buttons.
func isShownWithoutHover(s *search, n *tree.Node) bool {
	return len(s.words) == 0 && !n.Has("on-hover") && n.Closest((*tree.Node).IsRow) == nil
}

// ownsRowThatOthersStandBeside drops a button above a list, which has taken the words of the list's rows for want of its own.
func ownsRowThatOthersStandBeside(s *search, n *tree.Node) bool {
	return len(s.words) > 0 && s.rowOf(n).Scope.IsRow() && all(s.candidates, func(other *tree.Node) bool {
		return other == n || s.rowOf(other).Run != 0 && s.rowOf(other).Scope.Holds(n) && other.Closest((*tree.Node).IsRow) == nil
	})
}

// isBoxOfOtherCandidate takes a tick box and its own label for one. The label holds the box, or stands right beside it.
func isBoxOfOtherCandidate(s *search, n *tree.Node) bool {
	isBox := func(n *tree.Node) bool { return n.Is("checkbox", "radio", "switch") }
	if len(s.candidates) != 2 || !isBox(n) {
		return false
	}
	first, second := s.candidates[0], s.candidates[1]
	if isBox(first) && isBox(second) {
		return n == first && first.Holds(second)
	}
	isWords := func(other *tree.Node) bool { return other == n || !other.IsControl() }
	isInOneRow := first.Closest((*tree.Node).IsRow) == second.Closest((*tree.Node).IsRow)
	return all(s.candidates, isWords) && isInOneRow && (first.Holds(second) || areAdjacent(first, second))
}
