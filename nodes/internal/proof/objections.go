package proof

import (
	"fmt"
	"slices"

	"github.com/graphrun/graphrun/internal/sight"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/internal/words"
)

// An Objection is a message that is styled as an error, a field that is marked as invalid, or an alert that has no style.
type Objection struct {
	Text string `json:"text"`
	// IsAlert says that it has no style. It then objects only if none of the run's checks is found in it.
	IsAlert bool `json:"alert,omitempty"`
	// ToChange says that it answered a change, on that change's own page. Such an objection outlasts the next action.
	ToChange bool `json:"to_change,omitempty"`
	// Final says that no news can answer it: it was all that the page made of the site's answer, or another action has come since.
	Final bool `json:"final,omitempty"`
}

const longestObjection = 300 // bytes

func (r *Record) hearObjections(news sight.News, toChange bool) {
	add := func(objection Objection) {
		objection.Text = words.Cut(objection.Text, longestObjection)
		if !slices.Contains(r.Objections, objection) {
			r.Objections = latest(r.Objections, objection)
		}
	}
	for _, text := range news.Objections {
		add(Objection{Text: text, ToChange: toChange, Final: toChange && slices.Contains(news.Verdicts, text)})
	}
	for _, text := range news.Alerts {
		add(Objection{Text: text, IsAlert: true})
	}
}

// Standing returns the objections that these texts do not account for. An alert is accounted for if it has one
// of them. A message in red is so only if one of them is all of it, as "Closed" may be on a red badge.
func (r Record) Standing(texts []string) []Objection {
	return slices.DeleteFunc(slices.Clone(r.Objections), func(o Objection) bool {
		return slices.ContainsFunc(texts, func(text string) bool {
			return o.IsAlert && sight.Of(o.Text).Shows(text) || isWhole(text, o.Text)
		})
	})
}

// isWhole reports whether a text, which may have wildcards, is all of a line apart from its punctuation.
func isWhole(text, line string) bool {
	spans := template.Compile(text).Spans(line)
	return len(spans) > 0 && words.Bare(line[:spans[0][0]]+line[spans[0][1]:]) == ""
}

func (o Objection) Error() string {
	if o.IsAlert {
		return fmt.Sprintf("the page showed the alert %q, which was not expected", o.Text)
	}
	return fmt.Sprintf("the page objected: %q", o.Text)
}

// Excuse drops the objections that a step was also answered with when it was recorded. Each pattern must be all of one.
func (r *Record) Excuse(patterns []string) {
	r.Objections = slices.DeleteFunc(slices.Clone(r.Objections), func(o Objection) bool {
		return slices.ContainsFunc(patterns, func(pattern string) bool { return isWhole(pattern, o.Text) })
	})
}
