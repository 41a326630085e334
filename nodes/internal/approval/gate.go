package approval

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/lexicon"
	"github.com/graphrun/graphrun/internal/weburl"
	"github.com/graphrun/graphrun/internal/words"
	"github.com/graphrun/graphrun/nodes/internal/immutable"
)

// A Decision is what became of a risky call. It is empty for any other.
type Decision string

// The decisions.
const (
	Approved     Decision = "approved"
	AutoApproved Decision = "auto"
	Refused      Decision = "refused"
	Parked       Decision = "parked"
)

// IsYes reports whether the call was let through.
func (d Decision) IsYes() bool { return d == Approved || d == AutoApproved }

var errRefused = cause.PersonRefused.Wrap(errors.New("a person refused this"))

const mayHaveTakenEffect = "an earlier try may have taken effect"

// A Gate decides on one call, and on the changes that it sends.
type Gate struct {
	Policy
	Memory *Memory
	// Auto says yes, and Deny no, to each risky call. Neither decides on a call that may have taken effect.
	Auto, Deny bool
	// Flagged says that the model called this call risky.
	Flagged bool
	// IsUnforeseen, unless nil, reports whether a change is one that the recipe's step never sent before.
	IsUnforeseen func(executor.Change) bool
	// Ask gets a person's answer. An error means that there is none.
	Ask func(context.Context, Question) (yes bool, _ error)
	// Journal stores that the call is about to set something off. If that fails, the call is not made.
	Journal func(Attempt) error

	// Decision, Begun and InDialog say what has become of the call so far.
	Decision Decision
	Begun    *Attempt
	InDialog bool

	call   executor.Resolved // the last one that was let through
	opener *Attempt          // the call before, if it only opened what this one confirms
}

// Call is the [executor.Gate].
func (g *Gate) Call(ctx context.Context, call executor.Resolved) error {
	if call.Link != "" { // a click is judged as one, since a script may do other work than the link's address says
		call.Opens = ""
	}
	call.Hit = g.hitOf(call)
	g.call = call
	g.noteRow(call)
	if call.Hit.Role == "" {
		return nil
	}
	g.InDialog = call.Dialog != nil || call.Hit.Role == "dialog"
	g.takeOpener(call)

	q := g.question(g.WhyCall(call, g.Flagged))
	switch {
	case !q.Repeats && g.opener != nil && onlyConfirms(call):
		g.Decision = Approved
		if g.Auto {
			g.Decision = AutoApproved
		}
		return g.begin("")
	case q.Why != "":
		return g.decide(ctx, q)
	case call.Hit.Role == "link":
		return nil // it only leads somewhere
	}
	return g.begin("")
}

// hitOf returns what the call sets off, also where the page names no control.
func (g *Gate) hitOf(call executor.Resolved) executor.Identity {
	fillsFirst := call.Args["submit"] == true || call.Args["fields"] != nil
	switch {
	case call.Hit.Role != "":
	case call.Opens != "" && g.Flagged:
		return executor.Identity{Role: "link", Name: call.Opens}
	case g.Flagged && len(call.Targets) > 0 && !fillsFirst:
		return call.Targets[0]
	}
	return call.Hit
}

// takeOpener finds out whether the last risky call only opened a dialog, or a page with a form, that this call answers.
// That call has then done nothing yet, and can be made again.
func (g *Gate) takeOpener(call executor.Resolved) {
	m := g.Memory
	opener := m.Opener
	if opener == nil || onlyChooses(call.Hit) {
		return
	}
	m.Opener = nil
	if g.InDialog || call.Posts && opener.Hit.Role == "link" {
		g.opener = opener
		m.Done = without(m.Done, func(a Attempt) bool { return a.Grant == opener.Grant })
	}
}

// onlyConfirms reports whether a call is its dialog's one way to go on, with nothing chosen or typed that its opener's yes did not see.
func onlyConfirms(call executor.Resolved) bool {
	if call.Dialog == nil {
		return call.Hit.Role == "dialog"
	}
	ways := without(call.Dialog.Buttons, func(name string) bool { return name == "" || lexicon.Declines(name) })
	filled := slices.ContainsFunc(call.Form, func(field executor.Field) bool { return !field.Hidden && field.Value != "" })
	return len(ways) == 1 && !lexicon.Declines(call.Hit.Name) && !filled
}

func (g *Gate) attempt() Attempt { return Attempt{Origin: weburl.Origin(g.call.URL), Hit: g.call.Hit} }

func (g *Gate) question(why string) Question {
	call := g.call
	q := Question{Why: why, URL: call.URL, Hit: call.Hit, Form: shownFields(call.Form), Around: call.Around}
	if call.Dialog != nil {
		q.Dialog = words.Cut(call.Dialog.Text, 1000)
	}
	if call.Hit.Role == "tool" {
		q.Form = []executor.Field{{Name: "arguments", Value: fmt.Sprint(call.Args)}}
	}
	if slices.ContainsFunc(g.Memory.Uncertain, g.attempt().repeats) {
		q.Repeats, q.Why = true, mayHaveTakenEffect
	}
	return q
}

func (g *Gate) decide(ctx context.Context, q Question) (err error) {
	key := q.Key()
	if g.Decision, err = g.answer(ctx, q, key); err != nil {
		if g.Decision == Parked {
			g.Memory.Pages = immutable.Append(without(g.Memory.Pages, func(p Page) bool { return p.Key == key }), Page{key, q.Around})
		}
		if g.Decision == Parked && g.opener != nil {
			g.Memory.Answer(g.opener.Grant, true) // a new browser must open the dialog again
			g.opener = nil
		}
		return err
	}
	g.Memory.Uncertain = without(g.Memory.Uncertain, g.attempt().repeats)
	return g.begin(key)
}

// answer returns the decision on a question.
func (g *Gate) answer(ctx context.Context, q Question, key string) (Decision, error) {
	m := g.Memory
	if slices.ContainsFunc(m.Pages, func(p Page) bool { return p.Key == key && p.wasReplacedBy(q.Around) }) {
		m.Grants = without(m.Grants, func(grant string) bool { return grant == key }) // that yes was for another record
	}
	granted := slices.Index(m.Grants, key)
	switch {
	case g.Deny && !q.Repeats:
		return Refused, cause.Denied.Wrap(fmt.Errorf("refused, since this run denies every risky call, and %s", q.Why))
	case granted >= 0:
		m.Grants = slices.Delete(slices.Clone(m.Grants), granted, granted+1)
		return Approved, nil
	case slices.Contains(m.Refusals, key):
		return Refused, errRefused
	case g.Auto && !q.Repeats:
		return AutoApproved, nil
	}
	yes, err := g.Ask(ctx, q)
	switch {
	case err != nil:
		return Parked, err
	case !yes:
		m.Answer(key, false)
		return Refused, errRefused
	}
	return Approved, nil
}

func (g *Gate) begin(grant string) error {
	attempt := g.attempt()
	attempt.Grant = grant
	if err := g.Journal(attempt); err != nil {
		return err
	}
	g.Begun = &attempt
	return nil
}

// Ended remembers how the call went, once it has.
func (g *Gate) Ended(outcome executor.Outcome, err error) {
	g.hear(outcome.Late.Changes, nil) // those are not this call's
	g.Heard(outcome.Changes)
	if g.Begun == nil {
		return
	}
	m := g.Memory
	sent := slices.ContainsFunc(outcome.Changes, MayHaveTakenEffect)
	// A press that failed was not made, unless it is what followed that failed.
	brokeOff := err != nil && !cause.Of(err).IsRefusal() && (g.call.Opens != "" || errors.Is(err, executor.ErrFenced) || outcome.Interaction == executor.Pressed)

	const mostSent = 20
	switch {
	case !g.Decision.IsYes():
		if sent || outcome.Has(executor.Unanswered) {
			m.Sent = immutable.Append(m.Sent[max(0, len(m.Sent)-mostSent):], *g.Begun)
		}
	case brokeOff || outcome.Has(executor.Unanswered) && len(outcome.Changes) == 0:
		m.Uncertain = immutable.Append(m.Uncertain, *g.Begun)
	case err == nil:
		m.Done = immutable.Append(m.Done, *g.Begun)
		if len(outcome.Changes) == 0 && !g.InDialog {
			m.Opener, m.OpenerAsks = g.Begun, onlyAsks(outcome.Activity)
		}
	}
}

// MayHaveTakenEffect reports whether a site may have done a change. A server that answers with an error of its own may have done a part.
func MayHaveTakenEffect(c executor.Change) bool {
	return c.Ending == executor.Accepted || c.Ending == executor.Unknown || c.Status >= http.StatusInternalServerError
}

// onlyAsks reports whether all that a page did was to show a question that can be declined.
func onlyAsks(a executor.Activity) bool {
	isQuestion := func(line string) bool { return strings.ContainsAny(line, "?？") }
	return len(a.Gone) == 0 && slices.ContainsFunc(a.Appeared, isQuestion) && slices.ContainsFunc(a.Appeared, lexicon.Declines)
}
