package proof

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/sight"
)

// Checked notes that a check holds on the page as it is now, and whether that is news.
func (r *Record) Checked(check executor.Condition, facts Facts) {
	if r.Last == nil || r.Last.Closed {
		return
	}
	r.update(func(d *Action) {
		d.Checks = latest(d.Checks, check)
		if facts.confirms(check) {
			d.Confirmed = check
		}
	})
	if r.Last.Confirmed == check {
		r.Objections = slices.DeleteFunc(slices.Clone(r.Objections), func(o Objection) bool { return !o.Final })
	}
}

// Confirm returns why the checks of a replay, or of a loop's item, do not back its last action.
//
// One of the checks since that action must be met by news. "Closed" proves nothing if it is a link in the menu.
func Confirm(facts Facts) error {
	record := facts.Record
	last := record.Last
	if last == nil || last.Closed {
		return nil
	}
	isConfirmed := last.Confirmed != executor.Condition{} || slices.ContainsFunc(last.Checks, facts.confirms)
	texts := slices.Clone(facts.Expected)
	for _, check := range last.Checks {
		texts = append(texts, check.Text)
	}
	for _, objection := range record.Standing(texts) {
		if !isConfirmed || objection.Final {
			return objection
		}
	}
	// A press that sent nothing may only have opened what was then read.
	wasRead := !last.Sent && len(last.Retrieved) > 0
	if isConfirmed || len(last.Checks) == 0 || wasRead || last.Download != "" {
		return nil
	}
	for _, check := range last.Checks {
		if echoes := facts.echoesOf(check.Text); len(echoes) > 0 {
			return fmt.Errorf("the check for %q finds only what was typed, in the sentence %q, which could as well be a refusal: check for all the words that mean success", check.Text, echoes[0])
		}
	}
	return oldCheckError{*last}
}

// confirms reports whether a check is met by news from outside any objection or echo.
func (f Facts) confirms(check executor.Condition) bool {
	if check.URL != "" && !strings.Contains(f.Record.Last.URL, check.URL) {
		return true
	}
	if check.TextGone != "" && f.hasGone(check.TextGone) {
		return true
	}
	if check.Text == "" {
		return false
	}
	doubtful := f.echoesOf(check.Text)
	hasEchoes := len(doubtful) > 0
	for _, objection := range f.Record.Standing([]string{check.Text}) {
		doubtful = append(doubtful, strings.TrimSuffix(objection.Text, "…"))
	}
	outside := f.without(doubtful)
	if outside.isNews(check.Text) {
		return true
	}
	return !hasEchoes && (outside.isSaved(check.Text, false) || len(f.Record.Objections) == 0 && outside.isSwitched(check.Text))
}

// echoesOf returns the sentences with which a page has answered a press by repeating a typed value, while its field still holds it.
// A check for that value alone cannot tell "Added Bob" from "Could not add Bob".
func (f Facts) echoesOf(text string) []string {
	if f.Record.Last.Filled || text == "" || !f.Record.wasTyped(text) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(f.Page.Echoes), func(line string) bool {
		return !sight.Of(line).Shows(text) || isWhole(text, line) || slices.Contains(f.before().Lines, line)
	})
}

// without returns the facts as they would be if the page had not shown these messages.
func (f Facts) without(messages []string) Facts {
	if len(messages) == 0 {
		return f
	}
	clean := func(lines []string) []string {
		return slices.DeleteFunc(slices.Clone(lines), func(line string) bool {
			return slices.ContainsFunc(messages, func(message string) bool { return strings.Contains(line, message) })
		})
	}
	cleanSight := func(s sight.Sight) sight.Sight {
		s.Lines, s.View = clean(s.Lines), nil
		return s
	}
	f.Page, f.Shown = cleanSight(f.Page), cleanSight(f.Shown)
	f.Window.News.Messages, f.Window.News.Sights = clean(f.Window.News.Messages), slices.Clone(f.Window.News.Sights)
	for i, s := range f.Window.News.Sights {
		f.Window.News.Sights[i] = cleanSight(s)
	}
	f.Record.update(func(d *Action) { d.Appeared = clean(d.Appeared) })
	return f
}

type oldCheckError struct{ last Action }

func (e oldCheckError) Error() string {
	check := e.last.Checks[len(e.last.Checks)-1]
	return fmt.Sprintf("the check for %q held already before %s was used, so it does not show that this worked: check for something that comes only afterwards%s",
		cmp.Or(check.Text, check.TextGone, check.URL), cmp.Or(e.last.Control, "the last control"), e.last.hint())
}
