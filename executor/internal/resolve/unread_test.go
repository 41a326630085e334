package resolve_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/graphrun/graphrun/executor/internal/agreement"
	"github.com/graphrun/graphrun/executor/internal/resolve"
)

// partlyReadList has a loop's item, and a namesake that was not read, or was read with too few fields to tell it from the
// item. The list was read at time 0. The loop may have pressed the item's row then, and so changed it. It aims at it at time 1.
func partlyReadList(seed uint64) (s scene, item agreement.Item) {
	d := newDice(seed)
	s = d.scene()
	size, hasMail, isChanged := 2+d.IntN(2), d.IntN(2) == 0, d.IntN(2) == 0
	s.meant = 1 + d.IntN(size)
	columns := []string{"Name", "State", "Mail"}[:map[bool]int{false: 2, true: 3}[hasMail]]
	var first, second []record
	for i, person := range d.Perm(len(people))[:2*size] {
		r := record{i + 1, []string{people[person], "expired", fmt.Sprintf("u%d@example.org", i)}[:len(columns)]}
		if i < size {
			first = append(first, r)
		} else {
			second = append(second, r)
		}
	}
	namesake := second[d.IntN(size)]
	namesake.cells[0], namesake.cells[1] = first[s.meant-1].cells[0], d.pick("active", "not expired")

	before, later := page{columns: columns, records: first}, page{columns: columns, records: slices.Clone(first)}
	if isChanged {
		later.records[s.meant-1].cells = slices.Concat([]string{namesake.cells[0], "renewed"}, first[s.meant-1].cells[2:])
	}
	event := d.pick("nothing", "nothing", "a message", "next page", "next page in place", "filter is lost", "other path", "both were shown", "replaced")
	switch event {
	case "a message":
		later.address = "?saved=1"
	case "next page":
		before.address, later.address, later.records = "?page=1", "?page=2", second
	case "next page in place":
		later.records = second
	case "filter is lost":
		before.address, later.records[s.meant-1] = "?state=expired", namesake
	case "other path":
		before.address, later.address, later.records = "users/expired", "users", second
	case "both were shown":
		before.records, later.records[s.meant-1] = append(slices.Clone(first), namesake), namesake
	case "replaced":
		later.records[s.meant-1] = namesake
	}
	s.hasOneAnswer = event == "nothing" || event == "a message"
	s.at = func(time int) page { return []page{before, later}[time] }

	// With the name alone, a namesake that has taken the row's place looks just like the row after a change. An address tells them apart.
	looksLikeAChange := event == "replaced" && !hasMail
	readsOnlyName := d.IntN(2) == 0 && !looksLikeAChange && event != "both were shown"
	for _, r := range first {
		fields := agreement.Record{"who": r.cells[0], "state": r.cells[1], "url": ""}
		if readsOnlyName {
			delete(fields, "state")
		} else if s.layout == "table" {
			fields = agreement.Record{fmt.Sprint("column ", len(columns)+1): "Edit", fmt.Sprint("column ", len(columns)+2): "Delete"}
			for i, heading := range columns {
				fields[heading] = r.cells[i]
			}
		}
		item.List = append(item.List, fields)
	}
	read, keys := s.draw(0)
	item.Fields, item.Address, item.Page = item.List[s.meant-1], read.URL, read
	if isChanged && !looksLikeAChange {
		item.MayDiffer = true
		if d.IntN(2) == 0 { // or else it was changed on a page of its own
			item.Found = read.ByRef(refOf(keys, s.meant))
		}
	}
	return s, item
}

func TestNoItemOfALoopLeadsToItsNamesake(t *testing.T) {
	for name, generate := range map[string]func(uint64) (scene, agreement.Item){"on another page": pagedList, "that was not read": partlyReadList} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var count tally
			for seed := range seeds {
				s, item := generate(seed)
				name := item.Fields["Name"] + item.Fields["who"]
				query := resolve.Query{Target: resolve.Target{Role: "button", Name: "Delete", In: name, Exact: true, Item: &item}}
				if seed%2 == 0 {
					query.Identity = &resolve.Identity{Role: "button", Name: "Delete", Context: []string{name}}
				}
				now, keys := s.draw(1)
				match, err := resolve.Find(query, now)
				count.add(s, keyOf(match, keys), err, func() string {
					return fmt.Sprintf("seed %d, %s, %v, may differ: %t, %v, then %v", seed, s.layout, item.Fields, item.MayDiffer, s.at(0), s.at(1))
				})
			}
			count.judge(t)
		})
	}
}
