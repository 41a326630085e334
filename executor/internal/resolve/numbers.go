package resolve

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/age"
	"github.com/graphrun/graphrun/internal/cells"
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

var (
	digits = regexp.MustCompile(`\d+(?:[.,:]\d+)*`)
	// naming is what stands before a number that names: #17, ORD-17, A17, Invoice 17, order no. 17, id: 17.
	naming = regexp.MustCompile(`(?:[#№]\s?|[A-Za-z][-_/]?|\p{Lu}\pL* |第|(?i:\b(?:id|no|nr|number|nummer|ref)|номер|编号)\.?[:：]? ?)$`)
	// tally is a label that says that its number counts.
	tally = regexp.MustCompile(`(?i)(count|total|showing|found|left|selected|remaining):? $`)
	// keyHeading is the heading of a column of keys.
	keyHeading = regexp.MustCompile(`(?i)\b(?:id|no|nr|number|nummer|ref|key|code|sku)\b|номер|号`)
	clock      = regexp.MustCompile(`^\d\d?:\d\d:\d\d$|^\d\d?:\d\d$`)
)

// A slot is the place of a number in a row.
type slot struct{ cell, ordinal int }

type slots []slot

var everySlot = slots{{-1, -1}}

// A number is a run of digits in a text.
type number struct {
	slot
	value, ahead, after string
}

func (n number) names() bool {
	return naming.MatchString(n.ahead) && !tally.MatchString(n.ahead) && !clock.MatchString(n.value)
}

func (n number) mayBeKey() bool { return n.names() || !n.isMeasure() }

// replaceNumbers replaces each number that hide accepts by a mark.
func replaceNumbers(text, mark string, hide func(number) bool) string {
	if !strings.ContainsAny(text, "0123456789") {
		return text
	}
	var b strings.Builder
	done := 0
	for i, span := range digits.FindAllStringIndex(text, -1) {
		if hide(number{slot{0, i}, text[span[0]:span[1]], text[max(0, span[0]-32):span[0]], text[span[1]:]}) {
			b.WriteString(text[done:span[0]] + mark)
			done = span[1]
		}
	}
	return b.String() + text[done:]
}

// formOf returns text with all its numbers hidden.
func formOf(text string) string { return replaceNumbers(text, "#", func(number) bool { return true }) }

func numbersIn(text string) []number {
	var found []number
	replaceNumbers(text, "#", func(n number) bool {
		found = append(found, n)
		return false
	})
	return found
}

func (r *row) numbers() []number {
	var found []number
	for i, c := range r.cells {
		for _, n := range numbersIn(age.Hide(c.text)) {
			n.cell = i
			found = append(found, n)
		}
	}
	return found
}

// key returns the row's text with its ages, and the numbers in masked, hidden.
func (r *row) key(masked slots) string {
	var b strings.Builder
	all := slices.Equal(masked, everySlot)
	for i, c := range r.cells {
		text := age.Hide(c.text)
		if len(masked) > 0 { // most rows are spared the patterns
			text = replaceNumbers(text, "#", func(n number) bool { return all || slices.Contains(masked, slot{i, n.ordinal}) })
		}
		b.WriteString(text + "\n")
	}
	if !all {
		b.WriteString(r.recordAddress())
	}
	return b.String()
}

// overlooked returns the slots of a row that are proven to move without making it another row.
// The row stood among the peers in before, and those are now the ones in after.
func (s *search) overlooked(own *row, before, after []*row) slots {
	var masked slots
	numbers := own.numbers()
	if len(numbers) > 0 && numbers[0].slot == (slot{}) && numbers[0].ahead == "" && !own.isKey(numbers[0]) {
		// One row does not show that a list is numbered, but the last item of a loop is left with no more.
		isSeries := len(series(before)) > 1 || s.source&worded != 0
		if isSeries && numbersRows(series(before)) && numbersRows(series(after)) {
			masked = append(masked, slot{})
		}
	}
	if s.Watch.From == nil {
		return masked
	}
	ticking := tickingSlots(own, series(rowsLike(own.node, s.Watch.From)), series(rowsLike(own.node, s.Watch.To)), masked)
	s.ticks = s.ticks || len(ticking) > 0
	return append(masked, ticking...)
}

// isKey reports whether the page says that a number of the row is a name.
func (r *row) isKey(n number) bool {
	return n.names() || keyHeading.MatchString(headingOver(r.cells[n.cell].node))
}

func numbersRows(rows []*row) bool {
	for i, r := range rows {
		if r.valueAt(slot{}) != strconv.Itoa(i+1) {
			return false
		}
	}
	return true
}

func (r *row) valueAt(at slot) string {
	if at.cell < len(r.cells) {
		if numbers := numbersIn(age.Hide(r.cells[at.cell].text)); at.ordinal < len(numbers) {
			return numbers[at.ordinal].value
		}
	}
	return ""
}

// tickingSlots returns the slots that moved between two looks at a list whose rows stood still.
// A list that rolls moves its numbers too, so the words before them must tell the row apart.
func tickingSlots(own *row, from, to []*row, masked slots) slots {
	if len(from) != len(to) {
		return nil
	}
	var moved slots
	for _, n := range own.numbers() {
		was, is := column(from, n.slot), column(to, n.slot)
		if slices.Equal(was, is) {
			continue
		}
		if own.isKey(n) || isSerial(was, is) || isShared(was) && isShared(is) && !clock.MatchString(n.value) || len(from) == 1 && !n.isMeasure() {
			return nil
		}
		moved = append(moved, n.slot)
	}
	all := slices.Concat(masked, moved)
	if len(moved) == 0 || !slices.EqualFunc(from, to, func(a, b *row) bool { return a.key(all) == b.key(all) }) {
		return nil
	}
	title := own.textBefore(moved[0], masked)
	sameTitle := filter(from, func(r *row) bool { return r.textBefore(moved[0], masked) == title })
	if words.Bare(title) == "" || len(sameTitle) != 1 {
		return nil
	}
	return moved
}

// isMeasure reports whether a number reads as a clock or an amount. With no other row to compare, a bare number might be a key.
func (n number) isMeasure() bool {
	return clock.MatchString(n.value) || tally.MatchString(n.ahead) || unit.MatchString(n.after) || lowerLabel.MatchString(n.ahead)
}

var (
	unit       = regexp.MustCompile(`^\s*(?:[%\p{Sc}\p{Han}]|\p{Ll}|[KMGT]i?B)`)
	lowerLabel = regexp.MustCompile(`(?:^|\s)\p{Ll}+ $|\p{Sc}\s?$`)
)

func (r *row) textBefore(at slot, masked slots) string {
	lines := strings.Split(r.key(append(slices.Clip(masked), at)), "\n")
	if at.cell >= len(lines) {
		return ""
	}
	own, _, _ := strings.Cut(strings.TrimPrefix(lines[at.cell], "#"), "#")
	return strings.Join(lines[:at.cell], "\n") + own
}

func column(rows []*row, at slot) []string {
	values := make([]string, len(rows))
	for i, r := range rows {
		values[i] = r.valueAt(at)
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
	var free slots
	for _, n := range s.own.numbers() {
		if !s.own.isTitle(n) && !s.own.isKey(n) {
			free = append(free, n.slot)
		}
	}
	if len(free) == 0 {
		return false
	}
	free = append(free, s.masked...)
	if rivals := s.alikeBy(func(r *row) string { return r.key(free) }); len(rivals.twins) == 1 {
		return false
	}
	// Counters are about where some row has lost a reading and gained another.
	lost, gained := missingFrom(s.after, s.before, s.masked), missingFrom(s.before, s.after, s.masked)
	forms := map[string]bool{}
	for _, r := range lost {
		forms[r.key(free)] = true
	}
	return slices.ContainsFunc(gained, func(r *row) bool { return forms[r.key(free)] })
}

// isTitle reports whether a number is in the piece that leads a row of several.
func (r *row) isTitle(n number) bool {
	upToIt := filter(cells.Pieces(strings.TrimSuffix(n.ahead, "(")+n.value), func(p cells.Piece) bool { return !p.Labels })
	return n.cell == 0 && len(upToIt) == 1 && len(r.words()) > len(cells.Split(n.ahead+n.value))
}

// missingFrom returns those of rows that read as none in others does.
func missingFrom(others, rows []*row, masked slots) []*row {
	keys := make(map[string]bool, len(others))
	for _, r := range others {
		keys[r.key(masked)] = true
	}
	return filter(rows, func(r *row) bool { return !keys[r.key(masked)] })
}

// series returns rows, or for an element whose name is its row's alone, that row's siblings.
func series(rows []*row) []*row {
	if len(rows) != 1 || !rows[0].scope.IsRow() {
		return rows
	}
	var siblings []*row
	for _, s := range rows[0].scope.Parent.Children {
		if isHeadingRow(s) {
			continue
		}
		peer := s.Subtree()[min(rows[0].node.Index-rows[0].scope.Index, s.End-s.Index-1)]
		siblings = append(siblings, &row{node: peer, scope: s, cells: cellsOf(peer, s)})
	}
	return siblings
}
