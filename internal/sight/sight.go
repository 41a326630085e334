// Package sight is what a person sees of a page at one moment, and what differs between two moments.
package sight

import (
	"regexp"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/internal/template"
)

// A Sight is a page as a person sees it. The zero value shows nothing.
type Sight struct {
	URL      string `json:"url,omitempty"`
	Document string `json:"document,omitempty" redact:"no"` // differs each time that a page is loaded
	// Drafting says that the field that was last used is in a form with a button to send it, so what is set there has not been saved yet.
	Drafting bool `json:"drafting,omitempty"`

	Lines  []string `json:"lines"`                 // the text that is drawn, a line for each block or row
	Values []string `json:"values" redact:"value"` // what the fields hold
	// Drafts are the texts of the page's text areas, also of those that a preview hides.
	Drafts []string `json:"drafts" redact:"value"`
	Hidden []string `json:"hidden"` // text that is laid out but cannot be seen, such as that of a toast at opacity 0

	Live []string `json:"live"` // those of the lines that the page announces, as it does a status or an alert
	// Objections are the messages that are styled as errors, and a line for each field that is marked as invalid.
	Objections []string `json:"objections"`
	// Alerts are the alerts that are styled neither as an error, nor as success or information.
	Alerts []string `json:"alerts"`
	// Captions are the lines that have a button beside their words, without that button: "Archived." for "Archived. Undo".
	Captions []string `json:"captions"`
	// Echoes are the lines that repeat what a field still holds, and that stand in no list, heading or link and are not styled as success.
	Echoes []string `json:"echoes"`

	// View returns the page in the notation that a model reads, which has roles and states. It may be nil.
	View func() []string `json:"-"`
}

// Shows reports whether the page shows a phrase, in its text or in a field.
func (s Sight) Shows(phrase string) bool {
	return template.Compile(plain(phrase)).In(join(slices.Concat(s.Lines, s.Values))) || s.countInView(phrase) > 0
}

// Count returns how often the page shows a phrase. It passes over the fields whose value skip accepts.
func (s Sight) Count(phrase string, skip func(value string) bool) int {
	values := slices.DeleteFunc(slices.Clone(s.Values), skip)
	if count := template.Compile(plain(phrase)).Count(join(slices.Concat(s.Lines, values))); count > 0 {
		return count
	}
	for _, value := range s.Values {
		if skip(value) && template.Compile(template.Literal(value)).In(phrase) {
			return 0 // the phrase is a field, written as the view writes it
		}
	}
	if restsOn(phrase, skip) {
		return 0
	}
	return s.countInView(phrase)
}

// restsOn reports whether a phrase in the view's notation has a skipped text as a value, or names nothing but such texts.
// A row that names the user, whose name was typed to sign in, still says something by its other names.
func restsOn(phrase string, skip func(value string) bool) bool {
	names := quoted.FindAllStringSubmatch(phrase, -1)
	skipped := 0
	for _, name := range names {
		if !skip(name[1]) {
			continue
		}
		if strings.Contains(phrase, "="+name[0]) {
			return true
		}
		skipped++
	}
	return skipped > 0 && skipped == len(names)
}

var (
	quoted = regexp.MustCompile(`"([^"]+)"`)
	ref    = regexp.MustCompile(`\s*\[ref=\w+\]`)
)

// countInView serves a phrase that was copied from the view with its roles, such as `checkbox "News" checked`.
func (s Sight) countInView(phrase string) int {
	if s.View == nil || !strings.ContainsAny(phrase, `"|`) {
		return 0
	}
	for _, part := range strings.FieldsFunc(phrase, func(r rune) bool { return r == '"' || r == '|' }) {
		words := template.Compile(part)
		if words.In(join(s.Hidden)) && !words.In(join(s.Lines)) {
			return 0
		}
	}
	return template.Compile(ref.ReplaceAllString(phrase, "")).Count(join(s.View()))
}

// plain drops the bars between a row's cells, which a phrase may or may not have.
func plain(text string) string { return strings.ReplaceAll(text, "|", " ") }

func join(lines []string) string { return plain(strings.Join(lines, "\n")) }

// Of returns the sight of a page that shows these lines.
func Of(lines ...string) Sight { return Sight{Lines: lines} }

// Beyond returns the lines that s has more often than other, in order.
func (s Sight) Beyond(other Sight) []string {
	spare := map[string]int{}
	for _, line := range other.Lines {
		spare[line]++
	}
	var lines []string
	for _, line := range s.Lines {
		spare[line]--
		if spare[line] < 0 {
			lines = append(lines, line)
		}
	}
	return lines
}

var labelled = regexp.MustCompile(`(?is)^(appeared|gone):\s*"?(.*?)"?$`)

// Unlabel takes the label off a quote of an outcome's line, such as `gone: "Bob"`, and reports whether the label says gone.
func Unlabel(quote string) (text string, gone bool) {
	found := labelled.FindStringSubmatch(quote)
	if found == nil {
		return quote, false
	}
	return strings.ReplaceAll(found[2], `\"`, `"`), strings.EqualFold(found[1], "gone")
}
