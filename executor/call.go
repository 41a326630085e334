package executor

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/graphrun/graphrun/executor/internal/resolve"
	"github.com/graphrun/graphrun/executor/internal/tree"
)

// A Call is one use of a [Tool]. A target among its arguments is a ref from the
// last view, a role and name such as `option "Lisbon"`, or an [Identity].
type Call struct {
	Tool string         `json:"tool"`
	Args map[string]any `json:"args,omitempty"`
	// Optional makes the call do nothing, and not fail, if its target is not there.
	Optional bool `json:"optional,omitempty"`
}

// An Identity describes an element without a ref, so it holds in another browser.
// In a call, what is left empty may be anything, {{#}} is any number and {{*}} any text.
type Identity struct {
	Role    string   `json:"role"`
	Name    string   `json:"name"`
	Frame   string   `json:"frame,omitempty"`   // empty in the top document
	Section string   `json:"section,omitempty"` // the heading or dialog that it stands under
	Context []string `json:"context,omitempty"` // the text of its row, where others have its name
}

func (id Identity) String() string { return resolve.Identity(id).String() }

// A Resolved is a call that is about to run, with the elements that it will hit.
type Resolved struct {
	Call
	URL     string // of the current page
	Targets []Identity
	// Hit is the control that the call will set off, if any: what lies under the
	// click, a form's button for Enter, the link to an address, or a dialog that
	// is accepted, whose role is "dialog" and whose name is its text.
	Hit Identity
	// Form holds the fields that go with Hit, and Posts says that Hit submits them by POST.
	Form  []Field
	Posts bool
}

// A Field is a form's field as a person sees it. Passwords are masked.
type Field struct {
	Name   string `json:"name"`
	Value  string `json:"value"`
	Choice bool   `json:"choice,omitempty"` // the value was picked from options
}

// A Gate decides whether a call runs: it does unless the gate returns an error.
type Gate func(context.Context, Resolved) error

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
	Unanswered    EffectKind = "unanswered"    // a request was still open when the wait ended
	FoundNothing  EffectKind = "found_nothing" // the search engine has no results, or none with a word of the query
	Informational EffectKind = "note"
)

// An Effect is one thing that a call changed.
type Effect struct {
	Kind EffectKind `json:"kind"`
	Text string     `json:"text"`
}

// An Outcome is what a call did.
type Outcome struct {
	Targets    []Identity
	Reresolved bool     // a target had moved to another ref
	Effects    []Effect // empty if nothing changed
	URL        string   // of the current page afterwards
	// Posted and Direct say of a page that the call led to that it answers a POST,
	// and that it is the very address that was asked for, not a redirect.
	Posted, Direct bool
	Data           json.RawMessage
	Partial        bool // Data is one page of several
}

// String says what changed, for a model or a person.
func (o Outcome) String() string {
	var texts []string
	for _, effect := range o.Effects {
		texts = append(texts, effect.Text)
	}
	if len(texts) == 0 {
		return "nothing changed"
	}
	return strings.Join(texts, "; ")
}

func (o *Outcome) add(kind EffectKind, format string, args ...any) {
	o.Effects = append(o.Effects, Effect{kind, fmt.Sprintf(format, args...)})
}

// arguments has the arguments of every built-in tool; each tool reads its own.
type arguments struct {
	Target, StartTarget, EndTarget target

	URL, Text, TextGone, Key, Query, Function  string
	Action, Direction, Column, Button, OldText string
	PromptText                                 *string
	Values, Paths, Modifiers                   []string
	Submit, Slowly, DoubleClick                bool
	Accept                                     bool
	Checked                                    *bool
	Index                                      *int
	Times                                      int
	Time, ByX, ByY                             float64
	X, Y, StartX, StartY, EndX, EndY           float64
	Fields                                     []struct {
		Target target
		Value  any
	}
}

func (c Call) arguments() (arguments, error) {
	var args arguments
	data, err := json.Marshal(c.Args)
	if err == nil {
		err = json.Unmarshal(data, &args)
	}
	if err != nil {
		return args, fmt.Errorf("wrong arguments for %s: %w", c.Tool, err)
	}
	return args, nil
}

func (a arguments) targets() []target {
	targets := []target{a.Target, a.StartTarget, a.EndTarget}
	for _, field := range a.Fields {
		targets = append(targets, field.Target)
	}
	return targets
}

type target struct {
	resolve.Target
	identity *Identity
	node     *tree.Node // set once it is found, so that a second try aims at the same element
}

func (t *target) given() bool { return t.Target != resolve.Target{} || t.identity != nil }

func (t *target) UnmarshalJSON(data []byte) (err error) {
	var text string
	if json.Unmarshal(data, &text) != nil {
		return json.Unmarshal(data, &t.identity)
	}
	if text != "" {
		t.Target, err = resolve.ParseTarget(text)
	}
	return err
}
