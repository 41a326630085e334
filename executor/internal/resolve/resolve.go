// Package resolve finds the element that a call means, in the newest snapshot of the page.
//
// A call says what it means in one of three ways: by a ref from an older snapshot, by a written target such as
// button "Edit" in "Ann", or by a recipe's [Identity]. All three go through the one table of rules in rules.go,
// so start reading there. The table has one principle: in doubt, find nothing.
//
// [Describe] goes the other way. It writes an identity for an element, and checks it with that same table.
//
// The rules take their facts from smaller packages: layout knows rows, cards and columns, age and
// numeral know the texts that move by themselves, and agreement compares a row with a loop's item.
package resolve

import (
	"errors"
	"fmt"
	"slices"

	"github.com/graphrun/graphrun/executor/internal/layout"
	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/internal/template"
)

// The reasons for which an element is not found.
var (
	// ErrAbsent means that nothing fits a written target, at least not yet.
	ErrAbsent    = errors.New("is not on the page")
	ErrGone      = errors.New("is no longer on the page")
	ErrAmbiguous = errors.New("cannot be told apart from others like it")
	ErrElsewhere = errors.New("is gone: the one of that name now belongs to something else")
	// ErrNumbers means that a row differs in numbers alone. They may tick, or may
	// make it another row; a [Watch] can tell.
	ErrNumbers = errors.New("now shows other numbers, so it may be another one")

	errOtherAddress = fmt.Errorf("%w, since the address has changed", ErrElsewhere)
	errOtherItem    = errors.New("is not in the row of the loop's item")
)

// A Query says which element is meant. The first of Node, Identity and Target that is given counts.
type Query struct {
	// Node is the element as an older snapshot had it.
	Node     *tree.Node
	Identity *Identity
	// Target is a written target. Its Item also goes with an Identity.
	Target Target
	Watch  Watch
}

// A Watch is what is known of how the page changes. Its zero value knows nothing.
type Watch struct {
	// From and To are two snapshots with no call between them, so what differs in them moves by itself.
	From, To *tree.Snapshot
	// Just is a third, so shortly before those that no person could have acted on what it showed. It may be nil.
	Just *tree.Snapshot
	// TypedIn are the refs of the fields whose values come from our own calls, and so say nothing about the record.
	TypedIn []string
	// Pressed are the elements that our own calls have pressed.
	Pressed []*tree.Node
}

// A Match is an element that was found.
type Match struct {
	Node *tree.Node
	// Identifying are the row or card and its heading. While they stay as they are, so does the match.
	Identifying []*tree.Node
	// Ticks says that numbers in them were seen to move by themselves.
	Ticks bool
	// ByOtherCell says that the target's words stand in the row, but not in the row's name.
	ByOtherCell bool
	// InItemsRow says that the element stands in the row of the loop's item, in the list that the item was read from.
	InItemsRow bool
}

// Find returns the one element of now that a query means.
func Find(q Query, now *tree.Snapshot) (Match, error) {
	s := newSearch(q, now)
	if q.Node != nil && q.Node.Snapshot == now {
		return matchOf(s.own), nil
	}
	match, err := s.run()
	if errors.Is(err, ErrAbsent) && len(s.words) > 0 {
		// A toolbar's "Edit" must not hide the "✎ Edit" of the row that the target names.
		s = newSearch(q, now)
		s.candidates = filter(now.Nodes, func(n *tree.Node) bool { return hasDecoratedName(s, n) })
		if len(s.candidates) > 0 && s.narrow() == nil {
			return s.match(), nil
		}
	}
	return match, err
}

// Again finds in now an element of an older snapshot.
func Again(meant *tree.Node, now *tree.Snapshot, watch Watch) (Match, error) {
	return Find(Query{Node: meant, Watch: watch}, now)
}

// Named finds the element of a written target.
func Named(t Target, now *tree.Snapshot) (Match, error) { return Find(Query{Target: t}, now) }

// Lookup finds the element of a recipe's identity.
func Lookup(id Identity, now *tree.Snapshot) (Match, error) { return Find(Query{Identity: &id}, now) }

// A search is one query on its way through the rules. It keeps what several rules need, so that each is worked out once.
type search struct {
	Query
	source source
	now    *tree.Snapshot
	rows   map[*tree.Node]*layout.Row
	// records has what recordRow has found.
	records map[*tree.Node]*layout.Row

	// candidates are the elements that the steps so far have left.
	candidates []*tree.Node
	// byOtherCell and ticks become those of the Match.
	byOtherCell, ticks bool

	// For a written target or an identity:
	isName, isSection  func(string) bool
	isBeside, isOption func(string) bool
	words              []word
	verdicts           map[*tree.Node]verdict

	// For a ref:
	own           *layout.Row
	before, after []*layout.Row // the rows of the element's peers, in each snapshot
	masked        layout.Slots  // the numbers of its row that are proven to move
	likenesses    map[reading]likeness
	explained     explanation
}

func newSearch(q Query, now *tree.Snapshot) *search {
	s := &search{Query: q, now: now, candidates: now.Nodes, rows: map[*tree.Node]*layout.Row{}, verdicts: map[*tree.Node]verdict{}}
	s.records = map[*tree.Node]*layout.Row{}
	switch {
	case q.Node != nil:
		s.recall(q.Node)
	case q.Identity != nil:
		s.source, s.isName, s.isSection, s.words = recipe, exactly(q.Identity.Name), q.Identity.sectionTest(), q.Identity.words()
		s.isBeside, s.isOption = exactlyIfGiven(q.Identity.Beside), exactlyIfGiven(q.Identity.Option)
	default:
		s.source, s.isName, s.words = loose, func(text string) bool { return reads(text, q.Target.Name) }, q.Target.words()
		if q.Target.Exact {
			s.source = exact
		}
	}
	return s
}

// narrow takes the candidates through the table's steps.
func (s *search) narrow() error {
	for _, step := range table {
		if decided, err := s.take(step); err != nil || decided {
			return err
		}
	}
	return nil
}

// run returns the one candidate that the table leaves, or explains why there is none.
func (s *search) run() (Match, error) {
	if err := s.narrow(); err != nil {
		return Match{}, s.explain(err)
	}
	return s.match(), nil
}

func (s *search) match() Match {
	match := matchOf(s.rowOf(s.candidates[0]))
	match.Ticks, match.ByOtherCell = s.ticks, s.byOtherCell
	match.InItemsRow = s.verdicts[match.Node].isInList
	return match
}

// take keeps the candidates that pass the first rule of a step which any of them passes.
func (s *search) take(step []rule) (decided bool, _ error) {
	applies := false
	for _, rule := range step {
		if rule.on&s.source == 0 {
			continue
		}
		applies = true
		if kept := filter(s.candidates, func(n *tree.Node) bool { return rule.test(s, n) }); len(kept) > 0 {
			s.candidates, s.byOtherCell = kept, s.byOtherCell || rule.byOtherCell
			return rule.decides, rule.refuses
		}
	}
	switch {
	case !applies:
		return false, nil
	case s.source&written != 0:
		return false, ErrAbsent
	}
	return false, ErrGone
}

// rowOf returns the row of an element of the newest snapshot.
func (s *search) rowOf(n *tree.Node) *layout.Row {
	if s.rows[n] == nil && n.IsRow() {
		s.rows[n] = layout.RowOfItself(n)
	}
	if s.rows[n] == nil {
		for _, peer := range layout.RowsLike(n, s.now) {
			s.rows[peer.Node] = peer
		}
	}
	return s.rows[n]
}

// phraseOf returns a test of whether a text holds these very words.
func phraseOf(words string) func(text string) bool {
	return template.Compile(template.Literal(words)).In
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

func all[T any](values []T, test func(T) bool) bool {
	return !slices.ContainsFunc(values, func(v T) bool { return !test(v) })
}

// matchOf returns the match for a row's element.
func matchOf(r *layout.Row) Match {
	match := Match{Node: r.Node, Identifying: []*tree.Node{r.Scope}}
	if heading := r.Anchor().Section; heading != nil && heading.Role == "heading" {
		match.Identifying = append(match.Identifying, heading)
	}
	return match
}
