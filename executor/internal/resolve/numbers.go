package resolve

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	digits = regexp.MustCompile(`\d+(?:[.,:]\d+)*`)
	// badge is a count in a name, as in "Cart (2)".
	badge = regexp.MustCompile(`\s*[(（]\d{1,3}[)）]$`)
	// code is what stands before a number that is part of a key: #17, ORD-17, A17.
	code = regexp.MustCompile(`(?:[#№]\s?|[A-Za-z][-_/]?)$`)
	// age is what follows a number that counts the time since something.
	age = regexp.MustCompile(`^\s*(?:\pL+\.?\s+(?:ago|назад)|(?:秒|分钟|小时)前)`)
	// count is what follows a number that counts things, unlike "1 of 3".
	count = regexp.MustCompile(`^(?:[)）%]|\s*(?:\p{Han}|\pL{4}|s\b))`)
	// tally and title stand before a number that counts, and one that names: "Total: 5", "Order 17".
	tally = regexp.MustCompile(`(?i)(count|total|showing|found|left|selected|remaining):? $`)
	title = regexp.MustCompile(`\p{Lu}\pL* $`)
	clock = regexp.MustCompile(`^\d\d?:\d\d(?::\d\d)?$`)
)

// A number is a run of digits in a text, and no part of a key.
type number struct {
	ordinal             int // its place among the text's numbers
	value, ahead, after string
}

// maskNumbers replaces each number that hide accepts by a mark.
func maskNumbers(text string, hide func(number) bool) string {
	if !strings.ContainsAny(text, "0123456789") {
		return text
	}
	var b strings.Builder
	done := 0
	for i, span := range digits.FindAllStringIndex(text, -1) {
		n := number{i, text[span[0]:span[1]], text[max(0, span[0]-24):span[0]], text[span[1]:]}
		if hide(n) && !code.MatchString(n.ahead) {
			b.WriteString(text[done:span[0]] + "#")
			done = span[1]
		}
	}
	return b.String() + text[done:]
}

func maskAll(text string) string { return maskNumbers(text, func(number) bool { return true }) }

// maskCounts hides the numbers of "Cart (2)", "3 items", "Total: 5" and "12:30".
func maskCounts(text string) string {
	return maskNumbers(badge.ReplaceAllString(text, ""), func(n number) bool {
		return clock.MatchString(n.value) || len(n.value) <= 3 && (tally.MatchString(n.ahead) || count.MatchString(n.after) && !title.MatchString(n.ahead))
	})
}

// A slot is the place of a number in a row.
type slot struct{ cell, ordinal int }

type slots []slot

var everySlot = slots{{-1, -1}}

// key returns the row's text with the numbers in masked, and any ages, hidden.
func (r *row) key(masked slots) string {
	var b strings.Builder
	for i, c := range r.cells {
		if len(masked) == 0 && !mayHaveAge(c.text) { // most rows, and worth sparing the patterns
			b.WriteString(c.text + "\n")
			continue
		}
		b.WriteString(maskNumbers(c.text, func(n number) bool {
			return slices.Equal(masked, everySlot) || slices.Contains(masked, slot{i, n.ordinal}) || age.MatchString(n.after)
		}))
		b.WriteByte('\n')
	}
	return b.String()
}

func mayHaveAge(text string) bool {
	return strings.Contains(text, "ago") || strings.Contains(text, "назад") || strings.Contains(text, "前")
}

func (r *row) numbers() map[slot]string {
	values := map[slot]string{}
	for i, c := range r.cells {
		maskNumbers(c.text, func(n number) bool {
			if !code.MatchString(n.ahead) {
				values[slot{i, n.ordinal}] = n.value
			}
			return false
		})
	}
	return values
}

// ticking returns the slots of own's row that are proven to move without making
// it another row, and those that have moved in any row at all.
func ticking(own *row, before, after []*row, watch Watch) (proven, suspected slots) {
	before, after = series(before), series(after)
	for s, rows := range moved(own, before, after) {
		suspected = append(suspected, s)
		was, is := column(before, s), column(after, s)
		// A number that differs in every row may be the rows' key, unless it only numbers them.
		if numbersRows(was) && numbersRows(is) || rows > 1 && (repeats(was) || repeats(is)) {
			proven = append(proven, s)
		}
	}
	if watch.From != nil {
		for s := range moved(own, series(rowsLike(own.node, watch.From)), series(rowsLike(own.node, watch.To))) {
			proven, suspected = append(proven, s), append(suspected, s)
		}
	}
	return proven, suspected
}

// series returns rows, or for an element whose name is its row's alone, that row's siblings.
func series(rows []*row) []*row {
	if len(rows) != 1 || !rows[0].scope.IsRow() {
		return rows
	}
	var siblings []*row
	for _, s := range rows[0].scope.Parent.Children {
		peer := s.Subtree()[min(rows[0].node.Index-rows[0].scope.Index, s.End-s.Index-1)]
		siblings = append(siblings, &row{node: peer, scope: s, cells: cellsOf(peer, s)})
	}
	return siblings
}

// moved counts, for each slot, the rows that are the same but for a number there.
// It takes the reading that recognises most rows, and hides no more than that needs.
func moved(own *row, before, after []*row) map[slot]int {
	best := pairs(before, after, nil)
	if len(best) == len(before) {
		return nil
	}
	masks := []slots{}
	for _, s := range slices.SortedFunc(maps.Keys(own.numbers()), func(a, b slot) int { return cmp.Or(b.cell-a.cell, b.ordinal-a.ordinal) }) {
		masks = append(masks, slots{s}) // from the right, since a key tends to stand first
	}
	for _, mask := range append(masks, everySlot) {
		if found := pairs(before, after, mask); len(found) > len(best) {
			best = found
		}
	}
	counts := map[slot]int{}
	for was, is := range best {
		now := is.numbers()
		for s, value := range was.numbers() {
			if now[s] != value {
				counts[s]++
			}
		}
	}
	return counts
}

// pairs matches the rows that are alone, before and after, in reading as they do.
func pairs(before, after []*row, masked slots) map[*row]*row {
	found, is := map[*row]*row{}, byKey(after, masked)
	for key, was := range byKey(before, masked) {
		if len(was) == 1 && len(is[key]) == 1 {
			found[was[0]] = is[key][0]
		}
	}
	return found
}

func byKey(rows []*row, masked slots) map[string][]*row {
	index := make(map[string][]*row, len(rows))
	for _, r := range rows {
		key := r.key(masked)
		index[key] = append(index[key], r)
	}
	return index
}

func column(rows []*row, s slot) []string {
	var values []string
	for _, r := range rows {
		if value, ok := r.numbers()[s]; ok {
			values = append(values, value)
		}
	}
	return values
}

func numbersRows(values []string) bool {
	for i, value := range values {
		if value != strconv.Itoa(i+1) {
			return false
		}
	}
	return true
}

func repeats(values []string) bool {
	return len(slices.Compact(slices.Sorted(slices.Values(values)))) < len(values)
}
