package proof

import (
	"slices"
	"strings"

	"github.com/graphrun/graphrun/internal/sight"
	"github.com/graphrun/graphrun/internal/words"
)

// Facts are all that a quote or a check may rest on.
type Facts struct {
	Record Record
	Window Window
	// Page is the page as it is now.
	Page sight.Sight
	// Shown is the page as the last plan saw it, if no call has been made since.
	Shown sight.Sight
	// Earlier are the lines that appeared in the outcomes of the goal's calls.
	Earlier []string
	// Expected are the texts that the user wants on the last page.
	Expected []string
	// Foreseen says that the quotes were written before the page that they speak of was seen.
	Foreseen bool
	// Retrieved reports whether a retrieval has a quote, and whether one that was made after the last action does.
	Retrieved func(quote string) (ever, since bool)
	// IsReadValue reports whether a quote is all of a value that code has read since the last action. It may be nil.
	IsReadValue func(quote string) bool
}

// since returns the page at each moment since the last action at which it was seen.
func (f Facts) since() []sight.Sight {
	return slices.Concat(f.Window.News.Sights, []sight.Sight{sight.Of(f.Record.Last.Appeared...), f.Shown, f.Page})
}

// before returns the page just before the last action. After a restart, only those of its lines are known that have been seen again.
func (f Facts) before() sight.Sight {
	if f.Window.Before != nil {
		return *f.Window.Before
	}
	last := f.Record.Last
	isNew := func(line string) bool { return !last.Before.has(line) }
	return sight.Sight{Lines: append(slices.DeleteFunc(slices.Clone(f.Page.Lines), isNew), last.Gone...), Values: f.Page.Values}
}

// count returns how often the site shows a text. What the run has typed, or has set in a form that it has not sent, is not the site's.
func (f Facts) count(s sight.Sight, text string) int {
	if f.Record.Last.Draft {
		s.Values, s.View = nil, nil
	}
	return s.Count(text, f.Record.wasTyped)
}

// isNews reports whether the site has shown a text since the last action: anew, or more often than before.
func (f Facts) isNews(text string) bool {
	if f.isPreview(text) {
		return false
	}
	// Only such words from their start count, since what follows may be a field with the run's own text.
	if slices.ContainsFunc(f.Window.Switched, func(effect string) bool { return strings.HasPrefix(effect, text) && strings.Contains(text, " ") }) {
		return true
	}
	before := f.count(f.before(), text)
	return sight.Of(f.Window.News.Messages...).Shows(text) || slices.ContainsFunc(f.since(), func(s sight.Sight) bool { return f.count(s, text) > before })
}

// isPreview reports whether a text is part of a draft that the run has typed, and that no change has taken to the site.
func (f Facts) isPreview(text string) bool {
	isDraft := func(draft string) bool { return f.Record.wasTyped(draft) && sight.Of(draft).Shows(text) }
	return !f.Record.Last.Accepted && slices.ContainsFunc(f.Page.Drafts, isDraft)
}

// isSwitched reports whether a text stands where a state has changed and no words have, as a mail's subject does beside its star.
func (f Facts) isSwitched(text string) bool {
	before, now := f.before(), f.Page
	if !f.Record.Last.Accepted || before.View == nil || now.View == nil || before.URL != now.URL || f.isOnlyInField(text) {
		return false
	}
	hasNewWords := sight.Of(now.Beyond(before)...).Shows(text)
	return !hasNewWords && sight.Of(sight.Of(now.View()...).Beyond(sight.Of(before.View()...))...).Shows(text)
}

// isSaved reports whether a text is a value of the run's own that the site has accepted, and that the page still shows.
// It is the only evidence that a page gives which saves without a word.
//
// After a press, a text that is only in its field must be meant as that field's value. "Bob" may be meant for a row that never came.
func (f Facts) isSaved(text string, isMeantAsValue bool) bool {
	last := f.Record.Last
	if !last.Accepted || last.Objected || !f.Page.Shows(text) {
		return false
	}
	wasSent := slices.ContainsFunc(f.Window.News.Saved, func(value string) bool { return strings.Contains(words.Bare(text), words.Bare(value)) })
	if !f.isOnlyInField(text) {
		return wasSent
	}
	isSilent := len(f.Window.News.Messages)+len(f.Page.Beyond(f.before())) == 0
	wasSet := wasSent || last.SendsDraft && !f.Record.wasTyped(text)
	return wasSet && isSilent && (last.Filled || isMeantAsValue || isInViewsNotation(text))
}

func (f Facts) isOnlyInField(text string) bool {
	return f.Page.Shows(text) && !sight.Of(f.Page.Lines...).Shows(text)
}

// isInViewsNotation reports whether a text quotes an element as a view writes it, such as `checkbox "News" checked`.
func isInViewsNotation(text string) bool { return strings.Contains(text, `"`) }

// hasGone reports whether the last action took a text off the page. What a later filter hides has not gone.
func (f Facts) hasGone(text string) bool {
	if f.Record.Last == nil {
		return false
	}
	before, result := f.before(), f.Page
	if f.Window.Result != nil {
		result = *f.Window.Result
	}
	// Any other page lacks it too.
	if result.URL != f.Record.Last.URL && f.Record.Last.URL != "" && !f.Record.Last.Accepted {
		return false
	}
	if draft := f.Window.BeforeDraft; draft != nil && f.Record.Last.Accepted && sight.Of(draft.Values...).Shows(text) && !result.Shows(text) {
		return true // it was taken out of a field, and that was then saved
	}
	// "Bob" has gone although a toast says "Deleted Bob".
	return f.count(result, text) < f.count(before, text) || wholeCount(result, text) < wholeCount(before, text)
}

// isLabelledValue reports whether a text was read as a value, from a line that has only its label besides, as in "Supplier: Acme".
// That is as good as a cell. The page that answered the action does not count, since "Not saved: Acme" has the same form.
func (f Facts) isLabelledValue(text, line string) bool {
	w, last := f.Window, f.Record.Last
	if f.IsReadValue == nil || !w.movedOn || w.Result == nil || last.Closed || last.Objected || f.Record.wasTyped(text) {
		return false
	}
	_, value, _ := strings.Cut(line, ": ")
	return isWhole(text, value) && !w.Result.Shows(text) && !sight.Of(w.News.Messages...).Shows(text) && f.IsReadValue(text)
}

// wholeCount returns how many lines and cells are this text and no more.
func wholeCount(s sight.Sight, text string) (count int) {
	bare := words.Bare(text)
	for _, line := range slices.Concat(s.Lines, s.Captions) {
		if !strings.Contains(words.Bare(line), bare) {
			continue
		}
		if isWhole(strings.ReplaceAll(text, "|", " "), strings.ReplaceAll(line, "|", " ")) || slices.ContainsFunc(cellsOf(line), func(cell string) bool { return isWhole(text, cell) }) {
			count++
		}
	}
	return count
}

// wordsAround returns the new line of which a text is only a part, unless the text is also the whole of a new message, line or cell.
// The rest of that line, which no one has read, may turn it around: "Not published", or "Import finished: 0 of 50 rows".
func (f Facts) wordsAround(text string) string {
	before := f.before()
	messages := sight.Of(f.Window.News.Messages...)
	if wholeCount(messages, text) > 0 {
		return ""
	}
	isOld := func(rest string) bool {
		return slices.ContainsFunc(before.Lines, func(old string) bool { return words.Bare(old) == rest })
	}
	isCaptionOfMessage := func(s sight.Sight) bool { return messages.Shows(text) && wholeCount(sight.Of(s.Captions...), text) > 0 }
	newLines := messages.Lines
	for _, s := range f.since() {
		if wholeCount(s, text) > wholeCount(before, text) || isCaptionOfMessage(s) {
			return ""
		}
		newLines = slices.Concat(newLines, s.Beyond(before))
	}
	around := ""
	for _, line := range newLines {
		if !sight.Of(line).Shows(text) {
			continue
		}
		if isOld(strings.Replace(words.Bare(line), words.Bare(text), "", 1)) { // it is all that was added to a line
			return ""
		}
		if around == "" {
			around = words.Cut(line, 200)
		}
	}
	return around
}
