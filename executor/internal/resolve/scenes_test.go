package resolve_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/listtest"
	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/executor/internal/tree/treetest"
)

// A record is a row with its truth. No page shows the key.
type record struct {
	key   int
	cells []string
}

// A page is what a site shows at one time.
type page struct {
	address, heading, caption, lead string
	columns                         []string // the headings, if its layout is a table that has them
	records                         []record
}

// A scene is a page that changes by itself. A plan saw it at time 0, and meant one of its records.
type scene struct {
	at            func(time int) page
	meant         int
	layout, nodes string
	hasOneAnswer  bool
}

// draw makes the snapshot that Playwright would, and says which key each ref stands for.
func (s scene) draw(time int) (*tree.Snapshot, map[string]int) {
	p := s.at(time)
	var b strings.Builder
	line := func(depth int, format string, args ...any) {
		fmt.Fprintf(&b, strings.Repeat("  ", depth)+format+"\n", args...)
	}
	line(0, `heading "%s" level=1`, cmp.Or(p.heading, "Records"))
	if p.lead != "" {
		line(0, "paragraph\n  text \"%s\"", p.lead)
	}
	depth := 0
	if s.layout != "cards" || len(p.records) > 1 { // a wrapper of one child is dropped
		line(0, `%s "%s"`, cmp.Or(map[string]string{"table": "table", "list": "list"}[s.layout], "generic"), p.caption)
		depth++
	}
	if s.layout == "table" && p.columns != nil {
		line(depth, "row")
		for _, heading := range append(slices.Clone(p.columns), "", "") {
			line(depth+1, `columnheader "%s"`, heading)
		}
	}
	keys := map[string]int{}
	for i, r := range p.records {
		ref := fmt.Sprint("e", map[string]int{"keyed": r.key, "reused": i, "rebuilt": 100*time + i}[s.nodes])
		keys[ref] = r.key
		inner, cells := depth, r.cells
		if s.layout != "flat" {
			line(depth, "%s", map[string]string{"table": "row", "list": "listitem", "cards": "generic"}[s.layout])
			inner++
		}
		if s.layout == "list" || s.layout == "flat" {
			cells = []string{strings.Join(cells, " – ")}
		}
		for _, cell := range cells {
			line(inner, `%s "%s"`, map[bool]string{true: "cell", false: "text"}[s.layout == "table"], cell)
		}
		line(inner, `button "Edit" ref=x%s`, ref)
		line(inner, `button "Delete" ref=%s`, ref)
	}
	line(0, "paragraph\n  text \"Help\"")
	snapshot := treetest.Outline(b.String())
	snapshot.URL += p.address
	return snapshot, keys
}

func refOf(keys map[string]int, key int) string {
	for ref, other := range keys {
		if other == key {
			return ref
		}
	}
	return ""
}

type dice struct{ *rand.Rand }

func newDice(seed uint64) dice { return dice{rand.New(rand.NewPCG(seed, 2))} }

func (d dice) pick(choices ...string) string { return choices[d.IntN(len(choices))] }

func (d dice) scene() scene {
	return scene{layout: d.pick("table", "list", "cards", "flat"), nodes: d.pick("keyed", "reused", "rebuilt")}
}

// number returns one of the ways in which pages write a record's number.
func (d dice) number() (format string, first int) {
	return d.pick("Invoice %d", "%d", "#%d", "INV-%d", "Restart server (%d)", "invoice no. %d", "%d Main Street", "Rechnung: %d"), []int{12, 45, 1001}[d.IntN(3)]
}

var people = []string{"Ann", "Bob", "Carl", "Di", "Ивона", "王芳", "Jörg"}

// changingList has rows that come, go, move and get twins.
func changingList(seed uint64) scene {
	c := listtest.New(seed)
	return scene{meant: c.Meant, layout: c.Layout, nodes: c.Nodes, hasOneAnswer: c.HasOneAnswer(), at: func(time int) (p page) {
		for _, row := range map[bool][]listtest.Row{true: c.Before, false: c.After}[time == 0] {
			cells := slices.Clone(row.Cells)
			if c.Ticks {
				cells = append(cells, listtest.Counter(row, time))
			}
			p.records = append(p.records, record{row.Key, cells})
		}
		return p
	}}
}

// anotherRecord has the same items for each record. Only a number, in one of many places, says which record is shown.
func anotherRecord(seed uint64) scene {
	d := newDice(seed)
	s := d.scene()
	format, first := d.number()
	place := d.pick("heading", "lead", "caption", "first column", "last column", "?id=%d", "#/records/%d", "records/%d")
	if place == "caption" {
		s.layout = "table"
	}
	items := []string{"Tea", "Jam", "Rice"}[:1+d.IntN(3)]
	pace := d.IntN(3) // the record stays, changes once, or keeps changing
	s.meant, s.hasOneAnswer = 10*first+d.IntN(len(items)), pace == 0
	s.at = func(time int) (p page) {
		id := first + []int{0, min(time, 1), time}[pace]
		number := fmt.Sprintf(format, id)
		for i, item := range items {
			cells := map[string][]string{"first column": {number, item}, "last column": {item, number}}[place]
			if cells == nil {
				cells = []string{item}
			}
			p.records = append(p.records, record{10*id + i, cells})
		}
		if time > 0 && pace == 0 {
			slices.Reverse(p.records)
		}
		if text := map[string]*string{"heading": &p.heading, "lead": &p.lead, "caption": &p.caption}[place]; text != nil {
			*text = number
		} else if strings.Contains(place, "%d") {
			p.address = fmt.Sprintf(place, id)
		}
		return p
	}
	return s
}

// rollingList gains a row and loses one at each time.
func rollingList(seed uint64) scene {
	d := newDice(seed)
	s := d.scene()
	format, first := d.number()
	size, names, speed, stride := 1+d.IntN(6), 1+d.IntN(4), 1+d.IntN(2), 1+d.IntN(2)*6
	numberFirst, newestFirst := d.IntN(2) == 0, d.IntN(2) == 0
	s.meant = d.IntN(size)
	// With a bare number behind a name that repeats, a rolling list looks just like counters that tick.
	s.hasOneAnswer = s.meant >= speed && (numberFirst || names >= size+speed)
	s.at = func(time int) (p page) {
		for key := time * speed; key < time*speed+size; key++ {
			cells := []string{people[key%names], fmt.Sprintf(format, first+key*stride)}
			if numberFirst {
				slices.Reverse(cells)
			}
			p.records = append(p.records, record{key, cells})
		}
		if newestFirst {
			slices.Reverse(p.records)
		}
		return p
	}
	return s
}
