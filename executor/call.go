package executor

import (
	"context"

	"github.com/graphrun/graphrun/executor/internal/agreement"
	"github.com/graphrun/graphrun/executor/internal/resolve"
)

// A Call is one use of a [Tool]. A target among its arguments is a ref from the
// last view, a role and name such as `option "Lisbon"`, or an [Identity].
type Call struct {
	Tool string         `json:"tool"`
	Args map[string]any `json:"args,omitempty"`
	// Optional makes the call do nothing, and not fail, if its target is not there.
	Optional bool `json:"optional,omitempty"`
	// SaveAs is the name under which the file that the call downloads is kept. The call fails if it gets none.
	SaveAs string `json:"save_as,omitempty"`
	// Exact makes the words after a target's "in" fit only whole texts of a row. It suits words that were read from that row.
	Exact bool `json:"exact,omitempty"`
	// Numbers gives the value of those texts to type whose value is known. Any other text is read in the browser's locale.
	Numbers []Number `json:"numbers,omitempty"`
}

// CallOptions go into [Browser.Do] with a call. They say who must agree to it, and what is planned after it.
// Nil options are the zero ones, with which nobody is asked.
type CallOptions struct {
	// Gate is asked before the call is made, once its elements have been found.
	Gate Gate
	// ChangeGate is asked before a change leaves the browser. A page may send a change seconds
	// after the call has returned, so this gate is asked until the next call takes over.
	ChangeGate ChangeGate
	// SecretGate is asked before a secret with no Host goes to another site than the start site. Its error stops the call.
	SecretGate func(context.Context, StraySecret) error

	// IsRisky reports whether the Gate has found the call risky. A dry run then holds even a GET that the call sets off.
	IsRisky func() bool

	// Next are the calls that are planned after this one. Their elements are followed through what this call
	// changes in their rows. They also show whether a field can be left after typing, to see if it keeps its text.
	Next []Call
	// NextIsAll is true if nobody will look at the page and plan other calls, as in a replay.
	// A suggestion for a typed text is then picked by one of Next, or not at all.
	NextIsAll bool
	// InLoop is true if the call is made for each item of a loop. A list is then learnt from its examples only once.
	InLoop bool
	// FailsAtRest ends the wait for a missing target as soon as the page is at rest. It suits a model, which can plan again.
	FailsAtRest bool

	// Item is the loop's item, if the call's targets are written with its texts. In the item's own list,
	// such a target finds only a row that agrees with the rest of the item, and never a namesake's.
	Item *Item

	// Downloads are the files that the run has got so far, in earlier browsers too. The call may read and upload them.
	Downloads []Download
	// Withheld are the paths of the downloads that the call may not use, since they belong to other items of its loop.
	Withheld []string
}

// A Number says what a text such as "1.125" stands for, since a field may read that as 1.125 or as 1125.
type Number struct {
	Text string `json:"text"`
	// Value has a decimal point, and no groups.
	Value string `json:"value"`
	// Computed says that the text is certainly a number, so it is typed as its field writes numbers.
	// A text that was read from a page may be a code, so it is typed as it is or not at all.
	Computed bool `json:"computed,omitempty"`
}

// An Item is the record that a loop has in hand, with the list that it was read from. Its form is not public.
type Item = agreement.Item

// An Identity describes an element without a ref, so it holds in another browser.
// In a call, what is left empty may be anything, {{#}} is any number and {{*}} any text.
type Identity struct {
	Role    string   `json:"role"`
	Name    string   `json:"name"`
	Frame   string   `json:"frame,omitempty"`   // empty in the top document
	Section string   `json:"section,omitempty"` // the heading or dialog that it stands under
	Context []string `json:"context,omitempty"` // the text of its row, where others have its name

	// Columns has, for each text of Context, the column that it must stand in: a place such as "2",
	// a heading or label such as "Manager", or both. Where it has none, any column will do.
	Columns []string `json:"columns,omitempty"`
	// Column is that of the element itself. For a table, it is the heading of one of its own columns.
	Column string `json:"column,omitempty"`

	// Beside, Option and Place tell apart elements of one name in one record. With any of them, Context is the text of that whole record.
	// Beside is the text that stands next to the element, as a chip's does to its "×".
	Beside string `json:"beside,omitempty"`
	// Option is one of the options of a select.
	Option string `json:"option,omitempty"`
	// Place is such as "2 of 3". It holds only among that many controls which stand side by side, and never among rows.
	Place string `json:"place,omitempty"`

	// Opened says that the page must be the one that was last opened by its address, and not one that the site led on to.
	Opened bool `json:"opened,omitempty"`
}

func (id Identity) String() string { return resolve.Identity(id).String() }

// A Resolved is a call that is about to run, with the elements that it will hit.
type Resolved struct {
	Call
	URL     string // of the current page
	Opens   string // the address that it goes to, if it names one or sets off a link
	Targets []Identity
	// Hit is the control that the call will set off, if any: what lies under the
	// click, a form's button for Enter, the link to an address, or a dialog that
	// is accepted, whose role is "dialog" and whose name is its text.
	Hit Identity
	// Form holds the fields that go with Hit, and Posts says that Hit submits them by POST.
	Form  []Field
	Posts bool
	// Action is the address to which Hit submits its form, if it does. A run's policy finds it in Opens too.
	Action string
	// Link is the address that Hit leads to, if it is a link to a page or stands in one.
	Link string
	// Dialog is the dialog or the question that Hit stands in, if any.
	Dialog *Dialog
	// Around is what the page says before a Hit that stands in no row and no dialog.
	Around []string
	// ByOtherCell is true when the words after a target's "in" matched a cell that is not the name of its row, as
	// "Ann" does in the row of Bob, whose manager she is. The row may then be another record than the one that was meant.
	ByOtherCell bool
}

// A Dialog is a box of the page or the browser that asks something.
type Dialog struct {
	Text    string
	Buttons []string
}

// A Field is a form's field as a person sees it. Passwords are masked.
type Field struct {
	Name   string `json:"name"`
	Value  string `json:"value"`
	Choice bool   `json:"choice,omitempty"` // the value was picked from options
	Hidden bool   `json:"hidden,omitempty"` // the form sends it and does not show it
}

// A Gate decides whether a call runs: it does unless the gate returns an error.
type Gate func(context.Context, Resolved) error
