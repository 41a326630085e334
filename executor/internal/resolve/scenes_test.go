package resolve_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/graphrun/graphrun/executor/internal/agreement"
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
	pause         time.Duration // between one time and the next
}

// draw makes the snapshot that Playwright would, and says which key each ref stands for.
func (s scene) draw(moment int) (*tree.Snapshot, map[string]int) {
	p := s.at(moment)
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
		ref := fmt.Sprint("e", map[string]int{"keyed": r.key, "reused": i, "rebuilt": 100*moment + i}[s.nodes])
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
	snapshot.Taken = time.Time{}.Add(time.Duration(moment) * s.pause)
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

// ageFormats are ways in which pages write an age, each with its unit.
var ageFormats = []struct {
	text string
	unit time.Duration
}{
	{"%d minutes ago", time.Minute}, {"%dm ago", time.Minute}, {"%d分钟前", time.Minute}, {"vor %d Minuten", time.Minute},
	{"updated %d hours ago", time.Hour}, {"%d часа назад", time.Hour}, {"il y a %d heures", time.Hour},
	{"%d days ago", 24 * time.Hour}, {"%dd ago", 24 * time.Hour}, {"hace %d días", 24 * time.Hour}, {"%d months ago", 720 * time.Hour},
}

// ageingList has rows that may differ in their ages alone. Time passes, and the rows may move up or down by one.
func ageingList(seed uint64) scene {
	d := newDice(seed)
	s := d.scene()
	format := ageFormats[d.IntN(len(ageFormats))]
	size, names, shift := 1+d.IntN(5), []int{1, 2, len(people)}[d.IntN(3)], d.IntN(3)-1
	s.pause = time.Duration(d.IntN(50)) * time.Second
	s.meant = 1 + d.IntN(size)

	// A row that gives way to a namesake one minute older looks just like one that has aged, and so does
	// a list that moves down as it ages. No one could tell, so there the rows are five units apart.
	gap := format.unit
	if format.unit == time.Minute && size < 2*names || shift < 0 {
		gap *= 5
	}
	youngest := 2*format.unit + time.Duration(d.Int64N(int64(format.unit)))
	s.at = func(moment int) (p page) {
		moment = min(moment, 1)
		for key := 1 + moment*shift; len(p.records) < size; key++ {
			age := youngest + time.Duration(key)*gap + time.Duration(moment)*s.pause
			p.records = append(p.records, record{key, []string{people[key%names], fmt.Sprintf(format.text, age/format.unit)}})
		}
		return p
	}
	isThere := s.meant > shift && s.meant <= size+shift
	s.hasOneAnswer = isThere && names >= size+1 || reflect.DeepEqual(s.at(0), s.at(1))
	return s
}

// A menu is a bar of plain boxes that react to clicks, and a name that a target gives for one of them.
// Each box has the words before it as its neighbour's, as the page script gives them where it takes those for a label.
func menu(seed uint64) (s scene, snapshot *tree.Snapshot, keys map[string]int, name string) {
	d := newDice(seed)
	names := []string{"Mail", "Notes", "Issues", "Boards", "Wiki", "Почта", "设置"}
	order, size := d.Perm(len(names)), 2+d.IntN(5)
	s.layout, s.meant, keys = "menu", 1+d.IntN(size), map[string]int{}
	outline, before := "", ""
	for key := 1; key <= size; key++ {
		own := names[order[key-1]]
		shape := d.pick("button", "button", "button", "link", "text") // the current page's entry is often plain text
		shown := own + d.pick("", "", " 12", " (3)", " 99+")
		outline += fmt.Sprintf("%s %q ref=e%d", shape, shown, key)
		if shape == "button" {
			outline += " pointer beside=" + before
		}
		if outline += "\n"; shape == "button" && shown != own && d.IntN(3) == 0 {
			outline += fmt.Sprintf("button %q ref=x%d pointer guessed beside=%[1]s\n", own, key) // an icon with no words
		}
		keys[fmt.Sprint("e", key)], before = key, own
		if key == s.meant {
			name, s.hasOneAnswer = own, shape == "button"
		}
	}
	return s, treetest.Outline(outline), keys, name
}

// staff lists people with their managers, behind the ids that some lists begin with. The meant person may have no row.
func staff(seed uint64) (s scene, name string) {
	d := newDice(seed)
	s = d.scene()
	order, size, id := d.Perm(len(people)), 1+d.IntN(5), d.pick("", "", "%d", "#%d", "U-%d")
	label := map[bool]string{false: "Manager: "}[s.layout == "table"]
	var p page
	for key := 1; key <= size; key++ {
		cells := []string{people[order[key]], label + people[d.IntN(len(people))]}
		if id != "" {
			cells = slices.Insert(cells, 0, fmt.Sprintf(id, 40+key))
		}
		p.records = append(p.records, record{key, cells})
	}
	if d.IntN(2) == 0 {
		p.columns = []string{"", "Name", "Manager"}[3-len(p.records[0].cells):]
	}
	s.meant = 1 + d.IntN(len(people)-1)
	s.hasOneAnswer, s.at = s.meant <= size, func(int) page { return p }
	return s, people[order[s.meant]]
}

// pagedList has namesakes on several pages, which differ in one field. A loop has read all
// the pages, or only the one with its item, and now any of them is shown.
func pagedList(seed uint64) (s scene, item agreement.Item) {
	d := newDice(seed)
	s = d.scene()
	size, pages, names := 1+d.IntN(4), 2+d.IntN(2), 1+d.IntN(len(people))
	detail := d.pick("user%d@example.org", "%d", "2027-03-%02d", "$%d.00", "%d days ago", "state")
	states := []string{"active", "inactive", "expired", "invited", "locked", "paused", "new", "trial", "banned", "guest", "left", "away"}
	columns := []string{"Name", "Team", "Detail"}
	if s.layout == "table" && d.IntN(3) == 0 {
		columns = nil
	}
	readsAll, shown := d.IntN(2) == 0, d.IntN(pages)
	s.meant = 1 + d.IntN(size*pages)
	own := (s.meant - 1) / size

	item.Address = fmt.Sprint("http://site.test/?page=", own)
	var records []record
	for i := range size * pages {
		cells := []string{people[i%names], "Sales", states[i]}
		if detail != "state" {
			cells[2] = fmt.Sprintf(detail, i+2)
		}
		records = append(records, record{i + 1, cells})
		fields := agreement.Record{"who": cells[0], "group": cells[1], "more": cells[2], "url": ""}
		if s.layout == "table" && columns != nil {
			fields = agreement.Record{"Name": cells[0], "Team": cells[1], "Detail": cells[2], "column 4": "Edit", "column 5": "Delete"}
		}
		if readsAll || i/size == own {
			item.List = append(item.List, fields)
		}
		if i+1 == s.meant {
			item.Fields = fields
		}
	}
	s.hasOneAnswer = shown == own
	s.at = func(int) page {
		return page{address: fmt.Sprint("?page=", shown), columns: columns, records: records[shown*size:][:size]}
	}
	return s, item
}

// overview is a page of tables with no names. Each has a title and a column that only it has. The day decides
// their order, and under headings also which of them have no rows, and so show a sentence in place of a table.
func overview(seed, day uint64) (s scene, snapshot *tree.Snapshot, keys map[string]int, title, column string) {
	d, today := newDice(seed), newDice(seed<<8+day+1)
	titles, columns := []string{"Subtasks", "Orders", "Payments", "Files"}, []string{"Due date", "Total", "Method", "Size"}
	s.layout = d.pick("heading", "heading and link", "heading and sentence", "plain line")
	size, isBoxed, hasBars := 2+d.IntN(3), d.IntN(2) == 0, d.IntN(3) == 0
	s.meant, keys = 1+d.IntN(size), map[string]int{}
	outline := "heading \"Project\" level=1\n"
	for _, i := range today.Perm(size) {
		part := fmt.Sprintf(map[string]string{
			"heading":              "heading %q level=2\n",
			"heading and link":     "heading level=2\n  text %q\n  link \"Details\"\n",
			"heading and sentence": "heading %q level=2\nparagraph\n  text \"These are the newest.\"\n",
			"plain line":           "paragraph\n  text %q\n  link \"2 open\"\n",
		}[s.layout], titles[i])
		if day > 0 && s.layout != "plain line" && today.IntN(4) == 0 {
			part += "paragraph\n  text \"No data\"\n"
		} else {
			// A table may have a column that is called as another table is.
			part += fmt.Sprintf("table ref=e%d\n  row\n    columnheader \"Name\"\n    columnheader %q\n    columnheader %q\n", i+1, columns[i], titles[(i+1)%size])
			part += fmt.Sprintf("  row\n    cell %q\n    cell \"7\"\n    cell\n", today.pick(titles...))
			if hasBars {
				part += fmt.Sprintf("      table ref=x%d\n        row\n          cell\n", i+1)
			}
			keys[fmt.Sprint("e", i+1)] = i + 1
		}
		if isBoxed {
			part = "generic\n  " + strings.ReplaceAll(strings.TrimSpace(part), "\n", "\n  ") + "\n"
		}
		outline += part
	}
	s.hasOneAnswer = refOf(keys, s.meant) != ""
	return s, treetest.Outline(outline + "paragraph\n  text \"Help\""), keys, titles[s.meant-1], columns[s.meant-1]
}

// form has groups of fields. The meant field has the returned label, either as its own or as that of its group.
func form(seed uint64) (s scene, snapshot *tree.Snapshot, keys map[string]int, label string) {
	d := newDice(seed)
	labels := []string{"Notes", "Address", "Reason", "备注"}
	size, outline := 1+d.IntN(len(labels)), ""
	s.meant, keys = 1+d.IntN(size), map[string]int{}
	for key := 1; key <= size; key++ {
		shapes := []struct {
			lines    string
			hasField bool
		}{
			{"  link \"Edit\"\n  textbox ref=MEANT\n  checkbox \"Private\" ref=OTHER", true},
			{"  textbox \"Hours\" ref=OTHER\n  textbox \"LABEL\" ref=MEANT", true},
			{"  textbox \"Hours\" ref=OTHER", false},
			{"  textbox ref=OTHER\n  textbox ref=OTHER2", false},
			{"  radio \"Other\"\n  textbox ref=OTHER", false},
			{"  group \"Details\"\n    textbox ref=OTHER", false},
		}
		shape := shapes[d.IntN(len(shapes))]
		names := strings.NewReplacer("LABEL", labels[key-1], "MEANT", fmt.Sprint("e", key), "OTHER", fmt.Sprint("x", key))
		outline += names.Replace("group \"LABEL\"\n" + shape.lines + "\n")
		keys[fmt.Sprint("e", key)] = key
		s.hasOneAnswer = s.hasOneAnswer || key == s.meant && shape.hasField
	}
	return s, treetest.Outline(outline), keys, labels[s.meant-1]
}
