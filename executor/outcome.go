package executor

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/internal/sight"
)

// An EffectKind is a kind of change that a call made.
type EffectKind string

// The kinds of [Effect].
const (
	Navigated     EffectKind = "navigated"
	TabChanged    EffectKind = "tab"
	DialogOpened  EffectKind = "dialog"
	Downloaded    EffectKind = "download"
	ValueSet      EffectKind = "value"
	PageChanged   EffectKind = "changed"
	StateChanged  EffectKind = "state"         // its words are as they were, and something is drawn otherwise
	Unanswered    EffectKind = "unanswered"    // a request was still open when the wait ended
	FoundNothing  EffectKind = "found_nothing" // the search engine has no results, or none with a word of the query
	Informational EffectKind = "note"
	SavedAs       EffectKind = "saved_as" // a download was kept under the name that the call gave
	Remark        EffectKind = "remark"   // worth telling, but no sign that the call has worked

	// A read of a list has one of the next two if it gives only a part although all was wanted. The effect's text says the way out.

	ListGoesOn    EffectKind = "goes_on"    // the list has more items after those that were read
	ListBeganLate EffectKind = "began_late" // the list has more items before them
)

// An Effect is one thing that a call changed.
type Effect struct {
	Kind EffectKind `json:"kind"`
	Text string     `json:"text"`
}

const pageChanged = "the page changed"

// An Interaction says how a call touched the site. It is empty for a call that only looked or moved.
type Interaction string

// The interactions of an [Outcome].
const (
	Filled    Interaction = "filled"    // it typed or chose a value
	Pressed   Interaction = "pressed"   // it set a control off
	Dismissed Interaction = "dismissed" // it closed a notice
)

// A Sight is a page as a person sees it. Its form is not public.
type Sight = sight.Sight

// An Outcome is all that one call did and found.
type Outcome struct {
	// Targets are the elements that the call aimed at.
	Targets []Identity
	// Reresolved is true if a target had moved to another ref since the view.
	Reresolved bool

	// Effects has at most remarks if nothing changed.
	Effects []Effect
	// Activity is what the call set off. Late is what earlier calls had left pending, and what came of that before this one began.
	Activity
	Late Activity

	// Interaction says how the call touched the site, and Before is the page just before it did.
	Interaction Interaction
	Before      Sight
	// Typed has what the fields that it typed in now hold. Checked is how a click left a box, or nil.
	Typed   []string
	Checked *bool

	// URL is the address of the current page afterwards, and Status is that page's HTTP status, or 0 if it has none.
	URL    string
	Status int
	// Language is the lang attribute of the page that was last looked at, such as "de". It is empty if the page has none.
	Language string
	// Posted is true if that page answers a POST. Direct is true if the call led to it with no redirect.
	Posted, Direct bool
	// AtSignIn is true if the call typed or pressed on a page that asks for a password in order to sign in.
	AtSignIn bool

	// Data is what a tool has read, as JSON. Partial is true if that is only a part of a list.
	Data    json.RawMessage
	Partial bool
	// Columns are the keys of a list's records, which are known even if it has none.
	Columns []string
	// Stopped says why a list could not be read to its end, although that was asked for.
	Stopped string
	// Lasting has the arguments, in place of the call's own, that do the same on another day's page.
	Lasting map[string]any

	// aimed has the element of each target, and after is the page as the call left it. See [Outcome.Sightings].
	aimed []*tree.Node
	after *tree.Snapshot
}

// Has reports whether the call had an effect of this kind.
func (o Outcome) Has(kind EffectKind) bool {
	return slices.ContainsFunc(o.Effects, func(e Effect) bool { return e.Kind == kind })
}

// ShowedNothing reports whether the call left the page and the browser looking as they did.
func (o Outcome) ShowedNothing() bool {
	return len(o.Appeared)+len(o.Gone) == 0 && !slices.ContainsFunc(o.Effects, func(e Effect) bool { return e.Kind != Remark })
}

// String says what changed, for a model or a person.
func (o Outcome) String() string {
	var texts []string
	for _, effect := range o.Effects {
		if isSaidBelow := effect == (Effect{PageChanged, pageChanged}) && len(o.Appeared)+len(o.Gone) > 0; !isSaidBelow {
			texts = append(texts, effect.Text)
		}
	}
	if activity := o.Activity.String(); activity != "" {
		texts = append(texts, activity)
	}
	if sent := slices.DeleteFunc(slices.Clone(o.Changes), func(c Change) bool { return c.Ending != Accepted }); len(texts) == 0 && len(sent) > 0 {
		texts = append(texts, sentUnseen(sent))
	}
	if late := (Activity{Changes: o.Late.Changes}).String(); late != "" {
		texts = append(texts, "for an earlier call, "+late)
	}
	if len(texts) == 0 {
		return "nothing changed"
	}
	return strings.Join(texts, "; ")
}

// keepTargets drops all but the first targets.
func (o *Outcome) keepTargets(count int) {
	count = min(count, len(o.Targets))
	o.Targets, o.aimed = o.Targets[:count], o.aimed[:count]
}

func (o *Outcome) add(kind EffectKind, format string, args ...any) {
	o.Effects = append(o.Effects, Effect{kind, fmt.Sprintf(format, args...)})
}
