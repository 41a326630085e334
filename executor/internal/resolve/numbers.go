package resolve

import (
	"slices"
	"strconv"

	"github.com/graphrun/graphrun/executor/internal/layout"
	"github.com/graphrun/graphrun/executor/internal/numeral"
	"github.com/graphrun/graphrun/internal/words"
)

// A number that has changed makes it another element, unless one of these proves otherwise:
//
//	the number is              which is proved by
//	an age                     "ago" after it, and that it has grown only by the time that passed
//	the row's place            that it leads the row, and runs 1, 2, 3 down the list both times
//	the count of the list      that it equals the number of rows both times
//	a counter or a clock       that it was watched to tick while the rows stood still
//	changed by our own call    see follow.go
//
// The last three never hold for a number that names something, as in "Invoice 17" or "#17".

// overlooked returns the slots of a row that are proven to move without making it another row.
// The row stood among the peers in before, and those are now the ones in after.
func (s *search) overlooked(own *layout.Row, before, after []*layout.Row) layout.Slots {
	var masked layout.Slots
	numbers := own.Numbers()
	if len(numbers) > 0 && numbers[0].Slot == (numeral.Slot{}) && numbers[0].Ahead == "" && !own.IsKey(numbers[0]) {
		if rows := layout.Series(before); len(rows) > 1 && numbersRows(rows) && numbersRows(layout.Series(after)) {
			masked = append(masked, numeral.Slot{})
		}
	}
	if s.Watch.From == nil {
		return masked
	}
	ticking := tickingSlots(own, layout.Series(layout.RowsLike(own.Node, s.Watch.From)), layout.Series(layout.RowsLike(own.Node, s.Watch.To)), masked)
	s.ticks = s.ticks || len(ticking) > 0
	return append(masked, ticking...)
}

func numbersRows(rows []*layout.Row) bool {
	for i, r := range rows {
		if r.ValueAt(numeral.Slot{}) != strconv.Itoa(i+1) {
			return false
		}
	}
	return true
}

// tickingSlots returns the slots that moved between two looks at a list whose rows stood still.
// A list that rolls moves its numbers too, so the words before them must tell the row apart.
func tickingSlots(own *layout.Row, from, to []*layout.Row, masked layout.Slots) layout.Slots {
	if len(from) != len(to) {
		return nil
	}
	var moved layout.Slots
	for _, n := range own.Numbers() {
		was, is := column(from, n.Slot), column(to, n.Slot)
		if slices.Equal(was, is) {
			continue
		}
		if own.IsKey(n) || isSerial(was, is) || isShared(was) && isShared(is) && !numeral.Clock.MatchString(n.Value) || len(from) == 1 && !n.IsMeasure() {
			return nil
		}
		moved = append(moved, n.Slot)
	}
	all := slices.Concat(masked, moved)
	if len(moved) == 0 || !slices.EqualFunc(from, to, func(a, b *layout.Row) bool { return a.Key(all) == b.Key(all) }) {
		return nil
	}
	title := own.TextBefore(moved[0], masked)
	sameTitle := filter(from, func(r *layout.Row) bool { return r.TextBefore(moved[0], masked) == title })
	if words.Bare(title) == "" || len(sameTitle) != 1 {
		return nil
	}
	return moved
}

func column(rows []*layout.Row, at numeral.Slot) []string {
	values := make([]string, len(rows))
	for i, r := range rows {
		values[i] = r.ValueAt(at)
	}
	return values
}

// isShared reports whether all rows have one value, as the lines of an invoice have its number.
func isShared(values []string) bool {
	return len(values) > 1 && len(slices.Compact(slices.Clone(values))) == 1
}

// isSerial reports whether the values of two looks are evenly spaced, as the keys of a rolling list are.
func isSerial(was, is []string) bool {
	var values []int
	for _, text := range slices.Concat(was, is) {
		value, err := strconv.Atoi(text)
		if err != nil {
			return false
		}
		values = append(values, value)
	}
	slices.Sort(values)
	values = slices.Compact(values)
	for i := 2; i < len(values); i++ {
		if values[i]-values[i-1] != values[1]-values[0] {
			return false
		}
	}
	return len(values) > max(2, len(was))
}

// mayHaveTakenItsNumber reports whether a row that differed from the meant one only
// in a counter could have counted on to its value.
func (s *search) mayHaveTakenItsNumber() bool {
	var free layout.Slots
	for _, n := range s.own.Numbers() {
		if !s.own.IsTitle(n) && !s.own.IsKey(n) {
			free = append(free, n.Slot)
		}
	}
	if len(free) == 0 {
		return false
	}
	free = append(free, s.masked...)
	if rivals := s.twinsBy(func(r *layout.Row) string { return r.Key(free) }); len(rivals) == 1 {
		return false
	}
	// Counters are about where some row has lost a reading and gained another.
	lost, gained := missingFrom(s.after, s.before, s.masked), missingFrom(s.before, s.after, s.masked)
	forms := map[string]bool{}
	for _, r := range lost {
		forms[r.Key(free)] = true
	}
	return slices.ContainsFunc(gained, func(r *layout.Row) bool { return forms[r.Key(free)] })
}

// missingFrom returns those of rows that read as none in others does.
func missingFrom(others, rows []*layout.Row, masked layout.Slots) []*layout.Row {
	keys := make(map[string]bool, len(others))
	for _, r := range others {
		keys[r.Key(masked)] = true
	}
	return filter(rows, func(r *layout.Row) bool { return !keys[r.Key(masked)] })
}
