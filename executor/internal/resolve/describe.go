package resolve

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/layout"
	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/internal/generalise"
	"github.com/graphrun/graphrun/internal/template"
)

// A Sighting is how a recipe can say which element a call aimed at.
type Sighting struct {
	// URL is the address of the page, and Column is where the element stands in its table's row.
	URL    string `json:"url"`
	Column string `json:"column,omitempty"`
	// Target has the variables in place of their values. It is nil in a run that an older release stored.
	Target *Identity `json:"target,omitempty"`
	// Pins are the texts of the page's data that Target holds, such as the number of an order.
	Pins []string `json:"pins,omitempty"`
	// Ambiguous says that no target finds the element alone.
	Ambiguous bool `json:"ambiguous,omitempty"`
	// BeyondVariables says that the variables fit another row too, so that words of the recorded row were added.
	BeyondVariables bool `json:"beyond_variables,omitempty"`
}

// A Use is what a call did with its element, and for which goal.
type Use struct {
	Goal string
	Vars map[string]string
	// Presses, Sends and Risky say that the call set the element off, that it sent a change, and that it needed approval.
	Presses, Sends, Risky bool
	// Read is the text that the call read, if any.
	Read string
	// After is the page once the call was made. It may be nil.
	After *tree.Snapshot
}

func (u Use) commits() bool { return u.Sends || u.Risky }

// A clue is one thing that a target can say of its element, beside the role and the name.
type clue struct {
	score score
	// addTo writes it into a target.
	addTo func(*Identity)
	// term is set if the clue is a text of the row.
	term *term
	pins []string
}

// A score says how likely a clue is to fail on another day. The lowest is tried first.
type score int

// The table of scores.
const (
	// needed is the score of a clue that says which record is meant. It is kept even if the element is
	// the only one of its kind today, since tomorrow the only one may belong to another record.
	needed score = iota
	wordOfGoal
	tableSection
	tableColumn
	tableTitle
	namingWord
	ownColumn
	nearestSection
	outerSection
	optionOfSelect
	plainWord
	valueOfRow
	placeAmongTwins
)

// A describer writes the target of one element.
type describer struct {
	Use
	node   *tree.Node
	values generalise.Run
	// page is a search whose rows all the checks share.
	page *search
	// row has the words that name the element's record. isNested says that the element is one of several in that record.
	row      *layout.Row
	isNested bool
	terms    []*term
	// later is the row as the call left it, or nil if it was not found again.
	later *layout.Row
}

// Describe writes the shortest target that names the record of n, and by which the table of rules finds n alone on its page.
func Describe(n *tree.Node, use Use) Sighting {
	d := &describer{Use: use, node: n, values: generalise.Run{Vars: use.Vars}, page: newSearch(Query{Node: n}, n.Snapshot)}
	d.Goal = template.Replace(d.values.Text(use.Goal), func(template.Placeholder) string { return "…" })
	for _, peer := range d.page.before {
		d.page.rows[peer.Node] = peer
	}
	d.findRecord()
	d.later = d.rowAfterCall()
	d.terms = d.termsOfRow()

	var sighting Sighting
	for _, name := range d.names() {
		if sighting = d.shortest(name); !sighting.Ambiguous {
			break
		}
	}
	sighting.URL, sighting.Column = n.Snapshot.URL, layout.ColumnOf(n)
	return sighting
}

// shortest starts with the clues that are needed, and adds others by their scores until no choice is left.
func (d *describer) shortest(name string) Sighting {
	clues := d.clues(name)
	slices.SortStableFunc(clues, func(a, b *clue) int { return cmp.Compare(a.score, b.score) })
	chosen := filter(clues, func(c *clue) bool { return c.score == needed })
	target, left := d.try(name, chosen)
	for _, c := range clues[len(chosen):] {
		if len(left) <= 1 {
			break
		}
		more := append(slices.Clip(chosen), c)
		if longer, fewer := d.try(name, more); len(fewer) > 0 && len(fewer) < len(left) {
			chosen, target, left = more, longer, fewer
		}
	}
	// A later clue may do all that an earlier one did.
	for i := len(chosen) - 2; i >= 0 && chosen[i].score != needed && len(left) == 1; i-- {
		fewer := slices.Delete(slices.Clone(chosen), i, i+1)
		if shorter, found := d.try(name, fewer); len(found) == 1 {
			chosen, target = fewer, shorter
		}
	}

	sighting := Sighting{Target: &target, Pins: d.pinsOfName(name), Ambiguous: len(left) != 1}
	for _, c := range chosen {
		sighting.Pins = append(sighting.Pins, filter(c.pins, func(pin string) bool { return !slices.Contains(sighting.Pins, pin) })...)
		isOfRecordedRow := c.term != nil && c.score > wordOfGoal
		sighting.BeyondVariables = sighting.BeyondVariables || isOfRecordedRow && d.isByVariable(name)
	}
	return sighting
}

// try writes a target of some clues, and returns it with the candidates that it leaves.
func (d *describer) try(name string, clues []*clue) (Identity, []*tree.Node) {
	id := Identity{Role: d.node.Role, Name: name, Frame: layout.FrameOf(d.node)}
	for _, t := range d.terms { // in the order of the row
		if slices.ContainsFunc(clues, func(c *clue) bool { return c.term == t }) {
			id.Context, id.Columns = append(id.Context, t.pattern), append(id.Columns, t.column)
		}
	}
	if strings.Join(id.Columns, "") == "" {
		id.Columns = nil
	}
	for _, c := range clues {
		if c.addTo != nil {
			c.addTo(&id)
		}
	}
	return id, d.check(id)
}

// check puts a target to the table of rules, and returns the candidates that are left. It returns none if the element is not among them.
func (d *describer) check(id Identity) []*tree.Node {
	fill := func(text string) string { return template.Fill(text, d.Vars, template.Literal) }
	id.Name, id.Section, id.Beside, id.Option = fill(id.Name), fill(id.Section), fill(id.Beside), fill(id.Option)
	id.Context = slices.Clone(id.Context)
	for i, text := range id.Context {
		id.Context[i] = fill(text)
	}
	s := newSearch(Query{Identity: &id}, d.node.Snapshot)
	s.rows, s.records = d.page.rows, d.page.records
	match, err := s.run()
	switch {
	case err == nil && (match.Node == d.node || layout.LeadsAway(d.node) && match.Node.URL == d.node.URL):
		return []*tree.Node{d.node}
	case errors.Is(err, ErrAmbiguous) && slices.Contains(s.candidates, d.node):
		return s.candidates
	}
	return nil
}
