package proof

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/sight"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/internal/words"
)

// Facts are all that a quote may rest on.
type Facts struct {
	Record Record
	Page   sight.Sight
	// Shown is the page as the last plan saw it, if no call has been made since.
	Shown sight.Sight
	// Before is the page just before the last deed. If it is nil, the record's part of it serves.
	Before *sight.Sight
	// Earlier are the lines that appeared in the outcomes of the goal's calls.
	Earlier []string
	// Foreseen says that the quotes were written before the page that they speak of was seen.
	Foreseen bool
	// Retrieved reports whether a retrieval has a quote, and whether one that was made after the last deed does.
	Retrieved func(quote string) (ever, since bool)
}

// ErrNotShown means that a quote is nowhere, at least not yet.
var ErrNotShown = errors.New("its evidence is in no retrieval, and the page does not show")

// Quotes drops the marks that a model puts around a quote, and quotes with nothing in them.
func Quotes(evidence []string) []string {
	kept := []string{}
	for _, quote := range evidence {
		quote = strings.TrimSpace(strings.TrimSuffix(strings.Trim(quote, " \n…"), "..."))
		if inner := strings.Trim(quote, `"“”`); !strings.ContainsAny(inner, `"“”`) {
			quote = strings.TrimSpace(inner)
		}
		if quote != "" {
			kept = append(kept, quote)
		}
	}
	return kept
}

// Weigh returns why these quotes do not back a success, or nil.
func Weigh(quotes []string, facts Facts) error {
	if len(quotes) == 0 {
		return errors.New("it has no evidence: quote words of the page, or of a retrieval, that show the result")
	}
	hasNews := facts.Record.Last == nil
	for _, quote := range quotes {
		text, gone := sight.Unlabel(quote)
		text = strings.TrimSuffix(text, "…")
		if template.HasWildcard(text) || isTrivial(text) {
			return fmt.Errorf("its evidence %q would fit almost any page: quote whole words, with no wildcard", quote)
		}
		found, news := facts.find(text)
		if gone {
			found = facts.hasGone(text)
			news = found
		}
		if !found {
			return fmt.Errorf("%w %q", ErrNotShown, quote)
		}
		if news && !gone {
			if around := facts.wordsAround(text); around != "" {
				return fmt.Errorf("you foresaw %q, and the page says %q: see whether that is a success", text, around)
			}
		}
		hasNews = hasNews || news
	}
	if !hasNews {
		return noNewsError{*facts.Record.Last}
	}
	return nil
}

// isTrivial is true for a single letter, and for punctuation. A digit or a Chinese character can be a whole answer.
func isTrivial(text string) bool {
	letters := []rune(words.Bare(text))
	return len(letters) == 0 || len(letters) == 1 && unicode.IsLetter(letters[0]) && !words.Unspaced(letters[0])
}

// find reports whether the site has shown a text, and whether it did so as news.
func (f Facts) find(text string) (found, news bool) {
	ever, since := f.Retrieved(text)
	found = ever || f.Page.Shows(text) || f.Shown.Shows(text) || sight.Of(f.Earlier...).Shows(text)
	last := f.Record.Last
	if last == nil {
		return found, false
	}

	typed := f.Record.wasTyped
	before := f.before().Count(text, typed)
	appeared := sight.Of(last.Appeared...).Count(text, typed)
	switch {
	case max(f.Page.Count(text, typed), f.Shown.Count(text, typed)) > before:
		return true, true
	case appeared > 0 && before == 0: // such as a toast, which may have gone since
		return true, true
	case appeared > sight.Of(last.Gone...).Count(text, typed) && f.isWholeLine(text):
		return true, true
	}
	onlyInField := f.Page.Shows(text) && f.Page.Count(text, typed) == 0
	return found || appeared > 0, since && before == 0 && !onlyInField
}

// isWholeLine reports whether a text is most of a line that has appeared. A label is no news because its line has a new number.
func (f Facts) isWholeLine(text string) bool {
	return slices.ContainsFunc(f.Record.Last.Appeared, func(line string) bool {
		return sight.Of(line).Shows(text) && 2*len(words.Bare(text)) > len(words.Bare(line)) || words.Bare(line) == words.Bare(text)
	})
}

// wordsAround returns the line in which a foreseen text is only a part, if it stands nowhere else. The rest of that line,
// which no one has read, may turn it around: "Not saved", or "Ann is taken". The site's own words may open a longer line.
func (f Facts) wordsAround(text string) (around string) {
	if !f.Foreseen || f.Record.Last == nil {
		return ""
	}
	quote := words.Bare(text)
	for _, line := range slices.Concat(f.Record.Last.Appeared, f.Page.Lines) {
		for cell := range strings.SplitSeq(line, "|") {
			if !sight.Of(cell).Shows(text) {
				continue
			}
			isMost := 3*len(quote) >= 2*len(words.Bare(cell))
			opens := strings.HasPrefix(words.Bare(cell), quote) && !f.Record.wasTyped(text)
			rest := strings.Replace(words.Bare(cell), quote, "", 1)
			restIsOld := slices.ContainsFunc(f.before().Lines, func(old string) bool { return words.Bare(old) == rest })
			if isMost || opens || restIsOld {
				return ""
			}
			around = cmp.Or(around, words.Cut(strings.TrimSpace(cell), 200))
		}
	}
	return around
}

// hasGone reports whether the page shows a text less often than it did before the last deed.
func (f Facts) hasGone(text string) bool {
	typed := f.Record.wasTyped
	last := f.Record.Last
	return last != nil && sight.Of(last.Gone...).Shows(text) && f.Page.Count(text, typed) < f.before().Count(text, typed)
}

func (f Facts) before() sight.Sight {
	if f.Before != nil {
		return *f.Before
	}
	return sight.Of(f.Record.Last.Before)
}

// IsEarly reports whether a claim failed for something that the page may yet show.
func IsEarly(err error) bool {
	_, noNews := errors.AsType[noNewsError](err)
	return noNews || errors.Is(err, ErrNotShown)
}

type noNewsError struct{ last Deed }

func (e noNewsError) Error() string {
	const text = "none of its evidence is news: the page showed it before your last action, or you typed it. Quote what the site has shown since"
	const most = 4
	change := executor.Change{Appeared: e.last.Appeared[:min(len(e.last.Appeared), most)], Gone: e.last.Gone[:min(len(e.last.Gone), most)]}
	if lines := change.String(); lines != "" {
		return text + " (" + lines + ")"
	}
	return text
}
