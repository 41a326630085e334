package ledger

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"unicode"
)

// Digest yields the entries that are worth reading, each with its index. A loop may have thousands of items that went alike.
// So of each loop it yields only the work of the first and the last item that had any, and of those that ended otherwise than the rest.
func Digest(entries []Entry) iter.Seq2[int, Entry] {
	return func(yield func(int, Entry) bool) {
		var shown map[int]bool // the frames of the loop that is being walked through
		for i, entry := range entries {
			if entry.Frame != 0 && (i == 0 || entries[i-1].Frame == 0) {
				shown = framesToShow(entries[i:])
			}
			isShown := entry.Frame == 0 || IsWork(entry) && shown[entry.Frame]
			if isShown && !yield(i, entry) {
				return
			}
		}
	}
}

// A course is how one item of a loop went.
type course struct {
	frame int
	// events has what happened in our own terms, such as "POST /t/{id}/close refused".
	events []string
	// words has what the page said in answer.
	words map[string]bool
}

// framesToShow chooses among the items of the loop at which the entries begin.
func framesToShow(entries []Entry) map[int]bool {
	const mostUnusual = 6
	courses := coursesOf(entries)
	if len(courses) == 0 {
		return nil
	}
	shown := map[int]bool{courses[0].frame: true, courses[len(courses)-1].frame: true}
	groups := groupAlike(courses)
	usual, unusual := groups[0], groups[1:]
	if !slices.ContainsFunc(usual, func(frame int) bool { return shown[frame] }) {
		shown[usual[0]] = true
	}
	// Each unusual ending gets one example before any gets a second.
	room := mostUnusual
	for round := range mostUnusual {
		for _, frames := range unusual {
			if round < len(frames) && room > 0 {
				shown[frames[round]] = true
				room--
			}
		}
	}
	return shown
}

func coursesOf(entries []Entry) (courses []*course) {
	byFrame := map[int]*course{}
	for _, entry := range entries {
		if entry.Frame == 0 {
			break
		}
		if !IsWork(entry) {
			continue
		}
		if byFrame[entry.Frame] == nil {
			byFrame[entry.Frame] = &course{frame: entry.Frame, words: map[string]bool{}}
			courses = append(courses, byFrame[entry.Frame])
		}
		byFrame[entry.Frame].add(entry)
	}
	return courses
}

func (c *course) add(entry Entry) {
	c.events = append(c.events, fmt.Sprint(entry.Place, entry.Error != "", entry.Cause.Kind))
	for _, call := range entry.Calls {
		c.events = append(c.events, fmt.Sprint(call.WasSo, len(call.Objections) > 0))
		for _, effect := range call.Effects {
			c.events = append(c.events, string(effect.Kind))
		}
		for _, change := range call.Changes {
			c.events = append(c.events, fmt.Sprint(change.Operation, " ", change.Ending))
		}
		said := strings.Join(call.Appeared, " ") + " " + call.Message
		for word := range strings.FieldsFuncSeq(said, func(r rune) bool { return !unicode.IsLetter(r) }) {
			c.words[word] = true
		}
	}
}

// groupAlike returns the frames by how they ended, with the largest group first.
//
// "Invited Ann" and "Invited Bob" are one ending, and "Eve is a member already" is another. A word that half of the items
// got is the site's own, and any other is an item's data. So two items ended alike if they had the same events and the same words of the site's.
func groupAlike(courses []*course) [][]int {
	counts := map[string]int{}
	for _, c := range courses {
		for word := range c.words {
			counts[word]++
		}
	}
	maps.DeleteFunc(counts, func(_ string, count int) bool { return 2*count < len(courses) })
	sitesWords := slices.Sorted(maps.Keys(counts))

	groups := map[string][]int{}
	for _, c := range courses {
		lacking := slices.DeleteFunc(slices.Clone(sitesWords), func(word string) bool { return c.words[word] })
		ending := fmt.Sprint(c.events, lacking)
		groups[ending] = append(groups[ending], c.frame)
	}
	return slices.SortedFunc(maps.Values(groups), func(a, b []int) int { return cmp.Or(len(b)-len(a), a[0]-b[0]) })
}
