package proof

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/sight"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/internal/words"
)

// ErrNotShown means that a quote is nowhere, at least not yet.
var ErrNotShown = errors.New("the page does not show")

// severalLines is a quote of an outcome that lists more than one line, such as `gone: "Ann", "Bob"`.
var severalLines = regexp.MustCompile(`(?s)^(appeared|gone): ".*", ".*"$`)

// Quotes drops the marks that a model puts around a quote, and quotes with nothing in them.
func Quotes(evidence []string) []string {
	kept := []string{}
	for _, quote := range evidence {
		quote = strings.TrimSpace(strings.TrimSuffix(strings.Trim(quote, " \n…"), "..."))
		if inner := strings.Trim(quote, `"“”`); !strings.ContainsAny(inner, `"“”`) {
			quote = strings.TrimSpace(inner)
		}
		if found := severalLines.FindStringSubmatch(quote); found != nil {
			kept = append(kept, strings.Split(strings.ReplaceAll(quote, `", "`, "\"\x00"+found[1]+`: "`), "\x00")...)
		} else if quote != "" {
			kept = append(kept, quote)
		}
	}
	return kept
}

// Weigh returns why a model's quotes do not back a success. If they do, it returns them, each as a check would need it.
func Weigh(quotes []string, facts Facts) ([]string, error) {
	if len(quotes) == 0 {
		return nil, errors.New("it has no evidence: quote words of the page, or of a retrieval, that show the result")
	}
	last := facts.Record.Last
	hasNews := last == nil
	var texts, verified []string
	for _, quote := range quotes {
		text, isLabelledGone := sight.Unlabel(quote)
		text = withoutCutWord(text)
		if template.HasWildcard(text) || isTrivial(text) {
			return nil, fmt.Errorf("its evidence %q would fit almost any page: quote whole words, with no wildcard", quote)
		}
		isShown := !isLabelledGone && facts.isShown(text)
		switch {
		case isShown:
			isNews, err := facts.weighShown(text)
			if err != nil {
				return nil, err
			}
			if isNews && !isInViewsNotation(text) && slices.Contains(facts.Page.Values, text) && facts.isOnlyInField(text) && facts.Record.wasTyped(text) {
				quote = `value="` + text + `"` // so a recipe's check says where it is meant
			}
			if message := facts.messageAround(text); isNews && message != "" {
				verified = append(verified, message)
			}
			hasNews = hasNews || isNews
		case (isLabelledGone || !facts.Foreseen) && facts.hasGone(text):
			hasNews, quote = true, "gone: \""+text+"\""
		case isLabelledGone:
			return nil, fmt.Errorf("%w that your last action took %q away", ErrNotShown, text)
		default:
			return nil, fmt.Errorf("%w %q, and no retrieval has that evidence", ErrNotShown, quote)
		}
		texts, verified = append(texts, text), append(verified, quote)
	}
	if standing := facts.Record.Standing(slices.Concat(texts, facts.Expected)); len(standing) > 0 {
		return nil, fmt.Errorf("%w, and you wrote your finish before you saw that", standing[0])
	}
	switch {
	case !hasNews:
		return nil, noNewsError{*last}
	case last != nil && last.Unsent != "":
		return nil, fmt.Errorf("%s was filled after the last change, and nothing has sent that: send it, or clear it", last.Unsent)
	}
	return verified, nil
}

// messageAround returns the message in which a page has repeated a typed value, if a model has quoted only that value.
// The model has read the other words, and a recipe must check them too.
func (f Facts) messageAround(text string) string {
	if last := f.Record.Last; last == nil || last.Filled || last.URL != f.Page.URL || !f.Record.wasTyped(text) {
		return ""
	}
	line := f.wordsAround(text)
	if isRow := len(cellsOf(line)) > 1; isRow || !slices.Contains(f.Page.Lines, line) {
		return ""
	}
	return line
}

// withoutCutWord takes off the end of a line that an outcome has cut short, since that may be half a word.
func withoutCutWord(text string) string {
	whole, wasCut := strings.CutSuffix(text, "…")
	if space := strings.LastIndex(whole, " "); wasCut && space > 0 {
		return whole[:space]
	}
	return whole
}

// isTrivial is true for a single letter, and for punctuation. A digit or a Chinese character can be a whole answer.
func isTrivial(text string) bool {
	letters := []rune(words.Bare(text))
	return len(letters) == 0 || len(letters) == 1 && unicode.IsLetter(letters[0]) && !words.Unspaced(letters[0])
}

// isShown reports whether the site has shown a text at all, and has not taken it back.
func (f Facts) isShown(text string) bool {
	wasRetrieved, _ := f.Retrieved(text)
	if wasRetrieved || f.Page.Shows(text) || f.Shown.Shows(text) {
		return true
	}
	if sight.Of(f.Window.News.Withdrawn...).Shows(text) && !f.isNews(text) {
		return false
	}
	seenSince := slices.ContainsFunc(f.Window.News.Sights, func(s sight.Sight) bool { return s.Shows(text) })
	return seenSince || sight.Of(f.Earlier...).Shows(text) || f.Record.Last != nil && f.isNews(text)
}

// weighShown reports whether a text that the site has shown is news. It fails one that was foreseen, and is only a part of what came.
func (f Facts) weighShown(text string) (isNews bool, _ error) {
	if f.Record.Last == nil {
		return false, nil
	}
	if f.isNews(text) {
		if around := f.wordsAround(text); f.Foreseen && around != "" && !f.isLabelledValue(text, around) {
			return false, fmt.Errorf("you foresaw %q, and the page says %q: see whether that is a success", text, around)
		}
		return true, nil
	}
	_, isRetrievedSince := f.Retrieved(text)
	isOwnText := f.Page.Shows(text) && f.count(f.Page, text) == 0
	isReadAnew := isRetrievedSince && f.count(f.before(), text) == 0 && !isOwnText && !f.isPreview(text)
	return isReadAnew || f.isSaved(text, !f.Foreseen) || !f.Foreseen && (f.isSwitched(text) || f.hasGone(text) && !f.Page.Shows(text)), nil
}

// IsEarly reports whether a claim failed for something that the page may yet show.
func IsEarly(err error) bool {
	_, noNews := errors.AsType[noNewsError](err)
	_, oldCheck := errors.AsType[oldCheckError](err)
	return noNews || oldCheck || errors.Is(err, ErrNotShown)
}

type noNewsError struct{ last Action }

func (e noNewsError) Error() string {
	return "none of its evidence is news: the page showed it before your last action, or you typed it. Quote what the site has shown since" + e.last.hint()
}

// hint names a few of the lines that have come and gone since the action, in brackets.
func (d Action) hint() string {
	const most = 4
	activity := executor.Activity{Appeared: d.Appeared[:min(len(d.Appeared), most)], Gone: d.Gone[:min(len(d.Gone), most)]}
	if lines := activity.String(); lines != "" {
		return " (" + lines + ")"
	}
	return ""
}
