// Package listtest generates lists that change under a plan, with the truth about
// each row, for the property tests of the resolver and of the browser.
package listtest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
)

// A Row is one record. Its Key is the truth, and no page shows it.
type Row struct {
	Key   int
	Cells []string
}

// A Case is a list as a plan saw it, the same list later, and the row that was meant.
type Case struct {
	Before, After []Row
	Meant         int    // a key in Before
	Layout        string // table, list, cards or flat
	Nodes         string // how the page redraws: keyed, reused or rebuilt
	Ticks         bool   // each row ends in a counter, given by Counter
	Changes       []string
}

var (
	names  = []string{"Ann", "Anna", "Bob", "Cy", "Di", "Ed", "Flo", "Gus", "Hal", "Ивона", "王芳", "Jörg"}
	states = []string{"Active", "Invited", "Paused"}
)

// New returns the case of a seed.
func New(seed uint64) Case {
	r := rand.New(rand.NewPCG(seed, 1)) //nolint:gosec // a test needs the same cases each time
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	c := Case{Layout: pick("table", "list", "cards", "flat"), Nodes: pick("keyed", "reused", "rebuilt"), Ticks: r.IntN(4) == 0}
	style, people, made := r.IntN(4), r.Perm(len(names)), 0
	fresh := func() Row {
		made++
		name := names[people[made%len(people)]]
		return Row{Key: made, Cells: [][]string{
			{name},
			{name, pick(states...)},
			{fmt.Sprintf("Invoice %d", 1000+made), pick(states...)}, // rows that differ in a number alone
			{fmt.Sprintf("ORD-%d", made), pick(names[:3]...), fmt.Sprintf("$%d.00", 5*r.IntN(3))},
		}[style]}
	}
	withTwin := func(rows []Row) []Row {
		made++
		return slices.Insert(rows, r.IntN(len(rows)+1), Row{Key: made, Cells: rows[r.IntN(len(rows))].Cells})
	}
	for range 1 + r.IntN(7) {
		c.Before = append(c.Before, fresh())
	}
	if r.IntN(6) == 0 {
		c.Before = withTwin(c.Before)
	}
	c.Meant = c.Before[r.IntN(len(c.Before))].Key

	rows := slices.Clone(c.Before)
	for range 1 + r.IntN(3) {
		change := pick("remove", "remove", "insert", "reorder", "twin", "redraw")
		switch {
		case change == "remove" && len(rows) > 0:
			i := r.IntN(len(rows))
			rows = slices.Delete(rows, i, i+1)
		case change == "insert":
			rows = slices.Insert(rows, r.IntN(len(rows)+1), fresh())
		case change == "reorder":
			r.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
		case change == "twin" && len(rows) > 0:
			rows = withTwin(rows)
		}
		c.Changes = append(c.Changes, change)
	}
	c.After = rows
	if c.undetectable() {
		return New(seed + 1<<32)
	}
	return c
}

// undetectable reports whether a row that reads the same has taken the meant
// one's place, which leaves nothing on the page for anyone to see.
func (c Case) undetectable() bool {
	before, after := c.like(c.Before), c.like(c.After)
	if len(before) == 1 && len(after) == 1 {
		return after[0].Key != c.Meant
	}
	sameText := slices.EqualFunc(c.Before, c.After, func(a, b Row) bool { return slices.Equal(a.Cells, b.Cells) })
	return sameText && !slices.EqualFunc(before, after, func(a, b Row) bool { return a.Key == b.Key })
}

// like returns the rows that read as the meant one.
func (c Case) like(rows []Row) []Row {
	meant := c.Before[slices.IndexFunc(c.Before, func(r Row) bool { return r.Key == c.Meant })]
	return slices.DeleteFunc(slices.Clone(rows), func(r Row) bool { return !slices.Equal(r.Cells, meant.Cells) })
}

// HasOneAnswer reports whether the meant row is still there, and had and has no twin.
func (c Case) HasOneAnswer() bool { return len(c.like(c.Before)) == 1 && len(c.like(c.After)) == 1 }

// Counter is what a row's counter reads at a time. It sets no twins apart.
func Counter(row Row, time int) string {
	sum := 0
	for _, cell := range row.Cells {
		for _, char := range cell {
			sum += int(char)
		}
	}
	return "seen " + strconv.Itoa(sum%50+time)
}
