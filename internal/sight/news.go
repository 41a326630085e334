package sight

import (
	"slices"
	"strings"

	"github.com/graphrun/graphrun/internal/words"
)

// News is what a page has shown over a stretch of time.
type News struct {
	// Sights are the page at several moments, the latest last.
	Sights []Sight
	// Messages are the lines that are new although no sight shows that: a toast that has gone, or one that came once more.
	Messages []string
	// Withdrawn are the lines that other words have replaced, and the rows that the page has taken back.
	Withdrawn []string
	// Objections and Alerts are the new ones of those that a [Sight] has.
	Objections, Alerts []string
	// Verdicts are those objections that were all that the page showed when the site's answer came.
	// A "Saved" that it had shown in advance does not outweigh them.
	Verdicts []string
	// Saved are the typed values that stood in a change which the site has accepted.
	Saved []string
}

// mostSights is how many of the first sights, and how many of the last, are kept.
const mostSights = 4

// Then returns the news of one stretch and the next together. What the second has withdrawn is taken out of the first.
func (n News) Then(next News) News {
	standing := func(lines []string) []string {
		return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(next.Withdrawn, line) })
	}
	sights := slices.Clone(n.Sights)
	if len(next.Withdrawn) > 0 {
		for i, s := range sights {
			sights[i].Lines, sights[i].Captions, sights[i].View = standing(s.Lines), nil, nil
		}
	}
	if sights = append(sights, next.Sights...); len(sights) > 2*mostSights {
		sights = slices.Delete(sights, mostSights, len(sights)-mostSights)
	}
	return News{
		Sights: sights, Messages: append(standing(n.Messages), next.Messages...), Withdrawn: slices.Concat(n.Withdrawn, next.Withdrawn),
		Objections: slices.Concat(n.Objections, next.Objections), Alerts: slices.Concat(n.Alerts, next.Alerts),
		Verdicts: slices.Concat(n.Verdicts, next.Verdicts), Saved: slices.Concat(n.Saved, next.Saved),
	}
}

// A Mutation is an element that changed, as it then looked.
type Mutation struct {
	Lines      []string `json:"lines"`
	Objections []string `json:"objections,omitempty"`
	Alerts     []string `json:"alerts,omitempty"`
	// Live says that the page announces it.
	Live bool `json:"live,omitempty"`
	// Written says that its text was written just now, and Alone that nothing beside it was, as it would be in a redraw.
	Written bool `json:"written,omitempty"`
	Alone   bool `json:"alone,omitempty"`
	// AfterAnswer says that it changed after the site had answered something that the call sent.
	AfterAnswer bool `json:"afterAnswer,omitempty"`
	// Replaced are the words that it was written over.
	Replaced string `json:"replaced,omitempty"`
}

// A Step is the page at two moments, and what is known of the time between them.
type Step struct {
	Before, After Sight
	Mutations     []Mutation
	// Acted says that a call typed or pressed something, and Accepted that the site has accepted a change for it.
	Acted, Accepted bool
}

// A Diff is how a page has changed in one [Step].
type Diff struct {
	// Appeared and Gone are the lines that came and went, what the page announces first.
	// On another page all is new, so there they have only its messages.
	Appeared, Gone []string
	News           News
}

// Messages remembers the lines with which a page has lately answered. The zero value is ready.
//
// The same words may answer the next item too. So when such a line is drawn again it is news again, which a menu never is.
type Messages struct{ lines []string }

const (
	// longestAnswer is the most lines that are taken for an answer. More are new content.
	longestAnswer  = 6
	mostRemembered = 24
)

// Compare says what is new in a step.
func (m *Messages) Compare(step Step) Diff {
	before, after := step.Before, step.After
	came, went := after.Beyond(before), before.Beyond(after)
	isSamePage := after.URL == before.URL

	messages := slices.Concat(Of(after.Live...).Beyond(before), m.transient(step), m.reloaded(step))
	answer := slices.DeleteFunc(slices.Clone(came), isRow)
	if len(answer) > longestAnswer || !isSamePage && !step.Acted {
		answer = nil
	}
	if slices.ContainsFunc(went, m.has) { // "Saved Bob" has taken the place of "Saved Ann"
		messages = append(messages, answer...)
	}
	diff := Diff{Appeared: messages, News: News{Sights: []Sight{after}, Messages: messages, Withdrawn: withdrawn(step, went)}}
	if isSamePage {
		diff.Appeared, diff.Gone = slices.Concat(messages, came), went
	}
	// What stands in red on a page that was only opened objects to nothing that the run did.
	if step.Acted || isSamePage && after.Document == before.Document || step.Accepted {
		diff.News.Objections = newOnes(step, messages, func(s Sight) []string { return s.Objections }, func(g Mutation) []string { return g.Objections })
		diff.News.Alerts = newOnes(step, messages, func(s Sight) []string { return s.Alerts }, func(g Mutation) []string { return g.Alerts })
	}
	diff.News.Verdicts = verdicts(step)
	m.lines = slices.Concat(slices.DeleteFunc(m.lines, func(line string) bool { return slices.Contains(answer, line) }), answer)
	m.lines = m.lines[max(0, len(m.lines)-mostRemembered):]
	return diff
}

func (m *Messages) has(line string) bool { return slices.Contains(m.lines, line) }

func isRow(line string) bool { return strings.Contains(line, " | ") }

// transient returns the lines that came and went between the two sights, and the messages that were drawn once more.
func (m *Messages) transient(step Step) (messages []string) {
	if len(step.Mutations) == 0 {
		return nil
	}
	was, is := words.Fold(strings.Join(step.Before.Lines, "")), words.Fold(strings.Join(step.After.Lines, ""))
	for _, g := range step.Mutations {
		for _, line := range g.Lines {
			isOld := strings.Contains(was, words.Fold(line))
			hasGone := !isOld && !strings.Contains(is, words.Fold(line)) && !isRow(line)
			// A change of style may show a toast again. It may also fade out an old error, or a dialog.
			isRestyled := !g.Written && len(g.Objections) == 0 && slices.Contains(step.After.Lines, line)
			isMessage := g.Live && g.Written || m.has(line) && (g.Written || isRestyled)
			// A redraw paints a stale message too, so that counts only beside a change that the site accepted.
			isShownAgain := isOld && isMessage && (g.Alone || step.Accepted)
			if hasGone || isShownAgain || !isOld && g.Live && g.Written {
				messages = append(messages, line)
			}
		}
	}
	return messages
}

// reloaded returns the messages of a new document that answers a change, although the last one had the same.
func (m *Messages) reloaded(step Step) []string {
	if !step.Accepted || step.After.Document == step.Before.Document {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(step.After.Lines), func(line string) bool {
		return !m.has(line) && !slices.Contains(step.After.Live, line) || !slices.Contains(step.Before.Lines, line)
	})
}

// withdrawn returns the lines that other words were written over, and the rows that went although no call was acting.
func withdrawn(step Step, went []string) []string {
	isSameDocument := step.After.Document == step.Before.Document && step.After.URL == step.Before.URL
	return slices.DeleteFunc(slices.Clone(went), func(line string) bool {
		replaces := func(g Mutation) bool { return words.Fold(g.Replaced) == words.Fold(line) }
		isTakenBack := isRow(line) && !step.Acted && isSameDocument
		return !isTakenBack && !slices.ContainsFunc(step.Mutations, replaces)
	})
}

// verdicts returns the objections that came after the site's answer, unless other new words came with them.
func verdicts(step Step) (objections []string) {
	for _, g := range step.Mutations {
		if !g.AfterAnswer {
			continue
		}
		isOtherNews := func(line string) bool {
			isObjection := slices.ContainsFunc(g.Objections, func(objection string) bool { return strings.Contains(line, objection) })
			return !isObjection && words.Bare(line) != "" && !step.Before.Shows(line)
		}
		if slices.ContainsFunc(g.Lines, isOtherNews) {
			return nil
		}
		objections = append(objections, g.Objections...)
	}
	return objections
}

// newOnes returns the objections, or the alerts, that the page did not have before or has shown once more.
func newOnes(step Step, messages []string, ofSight func(Sight) []string, ofMutation func(Mutation) []string) []string {
	found := Of(ofSight(step.After)...).Beyond(Of(ofSight(step.Before)...))
	others := slices.Clone(ofSight(step.After))
	for _, g := range step.Mutations {
		others = append(others, ofMutation(g)...)
	}
	for _, line := range others {
		isInMessage := slices.ContainsFunc(messages, func(message string) bool { return strings.Contains(message, line) })
		if isInMessage && !slices.Contains(found, line) {
			found = append(found, line)
		}
	}
	return found
}
