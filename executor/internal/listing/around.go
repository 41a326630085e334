// Package listing decides whether what was read of a list is all of it. It has no browser: its functions
// take the pages as they were read, and what stood beside them.
package listing

import (
	"regexp"
	"slices"
	"strings"
)

// Around is what a page shows beside a list's items.
type Around struct {
	// Lines are the short texts near the list. The nearest come first.
	Lines []Line `json:"lines"`
	// Busy is true if the page marks the list itself as being updated.
	Busy bool `json:"busy"`
	// Loading is true if a spinner, a skeleton or a text such as "Loading…" stands in the list or right beside it.
	Loading bool `json:"loading"`
	// MayGrow is true if scrolling to the list's end might make the page load more of it.
	MayGrow bool `json:"mayGrow"`
	// Scrolled is true if the window is scrolled on a page that notices that, so a virtual list may no longer draw its first items.
	Scrolled bool `json:"scrolled"`
	// DueIn is how many milliseconds it takes until the timers that scrolling has set off have run.
	DueIn int `json:"dueIn"`
	// Next is the address that the page gives as rel=next.
	Next string `json:"next,omitempty"`
	// HasPrevious is true if the page gives an address as rel=prev.
	HasPrevious bool `json:"hasPrevious"`
}

// A Line is a short text that stands near a list, outside its items.
type Line struct {
	Text string   `json:"text"`
	Kind LineKind `json:"kind" redact:"no"`
	// Apart is true if a heading or a landmark separates the line from the list.
	Apart bool `json:"apart"`
	// Within is true if the line stands where the items would.
	Within bool `json:"within"`
	// MarksEmpty is true if the page's markup names the line as the message of an empty list.
	MarksEmpty bool `json:"marksEmpty"`
	// Offset is set if the line is a form's button that asks for the list after so many items.
	Offset int `json:"offset"`
}

// A LineKind says what a [Line] belongs to.
type LineKind string

// A line is plain unless it is a heading or belongs to a control.
const (
	Plain   LineKind = "plain"
	control LineKind = "control"
	heading LineKind = "heading"
)

// Trouble is what may have kept a list from loading.
type Trouble struct {
	// Objections are the messages that are styled as errors.
	Objections []string `json:"objections"`
	// Alerts are the announcements that are not styled as success or information.
	Alerts      []string     `json:"alerts"`
	FailedReads []FailedRead `json:"failedReads"`
	// Unanswered is true if a request for data is still open.
	Unanswered bool `json:"unanswered"`
	// Answers counts the requests for data that the tab has had answered.
	Answers int `json:"answers"`
	// ScriptErrors counts the exceptions that the tab's scripts have not caught.
	ScriptErrors int `json:"scriptErrors"`
	// ResumesIn is how many milliseconds are left of the wait that a Retry-After has asked for.
	ResumesIn int `json:"resumesIn"`
}

// A FailedRead is a request for data that has not succeeded since.
type FailedRead struct {
	Text string `json:"text"`
	// Continues is true if the same path has given data before, so that this was probably a further page of it.
	Continues bool `json:"continues"`
}

// Usual is what stood beside a list on a day when it had items. Those texts explain nothing about an empty list,
// and are no reason to doubt one. It is a single text, so that it takes one line in a recipe.
type Usual string

const (
	separator   = " | "
	mostUsual   = 8
	longestForm = 40 // letters
)

// UsualOf returns the plain texts beside a list.
func UsualOf(around Around) Usual {
	var forms []string
	for _, line := range around.notices() {
		if form := formOf(line.Text); form != "" && !slices.Contains(forms, form) {
			forms = append(forms, form)
		}
	}
	return Usual(strings.Join(forms[:min(len(forms), mostUsual)], separator))
}

func (u *Usual) has(text string) bool {
	isThat := func(usual string) bool { return formOf(usual) == formOf(text) }
	return u != nil && slices.ContainsFunc(strings.Split(string(*u), separator), isThat)
}

// isCut reports whether the texts that stood furthest from the list may have been left out for lack of room.
func (u *Usual) isCut() bool {
	return u != nil && strings.Count(string(*u), separator)+1 >= mostUsual
}

var (
	letters = regexp.MustCompile(`[\pL\pM]+`)
	// A word with a digit is a value, and may be a key that must not get into a recipe.
	valueWord = regexp.MustCompile(`[\w.@-]*[\d@][\w.@-]*`)
)

// formOf returns a text's first words without its numbers, which are the same on another day.
func formOf(text string) string {
	form := []rune(strings.Join(letters.FindAllString(valueWord.ReplaceAllString(text, " "), -1), " "))
	return strings.TrimSpace(string(form[:min(len(form), longestForm)]))
}

// notices returns the plain texts in the list's own section.
func (a Around) notices() []Line {
	return slices.DeleteFunc(slices.Clone(a.Lines), func(line Line) bool { return line.Kind != Plain || line.Apart })
}
