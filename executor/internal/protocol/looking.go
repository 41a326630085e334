package protocol

import (
	"encoding/json"

	"github.com/graphrun/graphrun/executor/internal/tree"
)

// The ops that only look.
var (
	// Look takes a snapshot.
	Look       = declare[LookArgs, LookResult](&tabOps, "look")
	Screenshot = declare[ScreenshotArgs, ScreenshotResult](&tabOps, "screenshot")
	// Inspect says what a click or a key would set off, for a gate to judge.
	Inspect = declare[InspectArgs, InspectResult](&tabOps, "inspect")
	Storage = declare[None, StorageResult](&tabOps, "storage")

	// Content returns the current page for reading, having declined any known consent notice.
	Content = declare[None, ContentResult](&tabOps, "content")
	// Visit does the same for several addresses, each in a tab of its own. Release closes those tabs.
	Visit   = declare[VisitArgs, VisitResult](&tabOps, "visit")
	Release = declare[ReleaseArgs, None](&tabOps, "release")
)

// LookArgs are the arguments of [Look]. With no Versions, the snapshot is taken at once.
type LookArgs struct {
	// Versions are those of the last snapshot. A new one is taken as soon as the page has left them.
	Versions []string `json:"versions,omitempty"`
	// Wait is how many milliseconds to wait for that. After a wait, a snapshot is taken even of an unchanged page.
	Wait int64 `json:"wait,omitempty"`
}

// A LookResult is the result of [Look].
type LookResult struct {
	// Snapshot is nil if the last one still holds.
	Snapshot *Snapshot `json:"snapshot,omitempty"`
}

// A Snapshot is a tab's elements as the driver sends them, in document order.
type Snapshot struct {
	URL      string      `json:"url"`
	Title    string      `json:"title,omitempty"`
	Language string      `json:"language,omitempty" redact:"no"`
	Nodes    []tree.Node `json:"nodes"`
	Versions []string    `json:"versions" redact:"no"`
	// Password is true if a password field is showing.
	Password bool `json:"password,omitempty"`
	// PDF is the file that the tab shows, if it shows one. There are then no nodes.
	PDF []byte `json:"pdf,omitempty"`
}

// HasSnapshot reports whether the order's result has a snapshot of the current tab.
func (o Order) HasSnapshot() bool {
	if looked, ok := o.Result.(*LookResult); ok {
		return looked.Snapshot != nil
	}
	return o.ActResult() != nil && o.ActResult().Snapshot != nil
}

// Tree links the nodes.
func (s *Snapshot) Tree() (*tree.Snapshot, error) { return tree.Build(s.URL, s.Title, s.Nodes) }

// ScreenshotArgs name what a screenshot covers, beside password fields and the fields that were given a secret.
type ScreenshotArgs struct {
	Values []string `json:"values,omitempty"`
	Refs   []string `json:"refs,omitempty"`
}

// A ScreenshotResult is the result of [Screenshot].
type ScreenshotResult struct {
	JPEG []byte `json:"jpeg,omitempty"`
}

// InspectArgs describe a press. It is on the element at Ref, or else at a point, or else where the focus is.
type InspectArgs struct {
	Ref string    `json:"ref,omitempty"`
	At  *Position `json:"at,omitempty"`
	// Enter is true for the Enter key, false for the space bar, and nil for a click.
	Enter *bool `json:"enter,omitempty"`
}

// An InspectResult is the result of [Inspect].
type InspectResult struct {
	// Stale is true if the element is no longer on the page.
	Stale bool `json:"stale,omitempty"`
	// Hit is nil if the press would set nothing off.
	Hit *Hit `json:"hit,omitempty"`
}

// A Hit is the control that a press would set off.
type Hit struct {
	Role string `json:"role" redact:"no"`
	Name string `json:"name"`
	// Own is true if the control is the very element that was aimed at.
	Own bool `json:"own"`
	// Form has the fields that go with the control, and Posts is true if it submits them by POST.
	Form  []FormField `json:"form"`
	Posts bool        `json:"posts"`
	// Action is the address to which the control submits its form, if it does.
	Action string `json:"action,omitempty"`
	// Link is the address that the control leads to, if it is a link.
	Link string `json:"link,omitempty"`
	// Dialog is the dialog or the question that the control stands in, if any.
	Dialog *PageDialog `json:"dialog,omitempty"`
}

// A FormField is a field that a [Hit] would send.
type FormField struct {
	Name   string `json:"name"`
	Value  string `json:"value" redact:"value"`
	Choice bool   `json:"choice,omitempty"`
	Hidden bool   `json:"hidden,omitempty"`
}

// A PageDialog is a box of the page that asks something.
type PageDialog struct {
	Text    string   `json:"text"`
	Buttons []string `json:"buttons"`
}

// A StorageResult is the result of [Storage].
type StorageResult struct {
	// Storage is a Playwright storage state. It comes unredacted, since its secrets must be replaced in a way that can be undone.
	Storage json.RawMessage `json:"storage"`
}

// A ContentResult is the result of [Content].
type ContentResult struct {
	// Page is nil if a dialog has opened.
	Page *PageContent `json:"page,omitempty"`
}

// A PageContent is a page with its snapshot and its markup, or else a PDF.
type PageContent struct {
	URL      string    `json:"url"`
	Status   int       `json:"status,omitempty"`
	Snapshot *Snapshot `json:"snapshot,omitempty"`
	// HTML is redacted once it has been parsed.
	HTML string `json:"html,omitempty" redact:"no"`
	PDF  []byte `json:"pdf,omitempty"`
}

// VisitArgs are the arguments of [Visit].
type VisitArgs struct {
	URLs []string `json:"urls"`
}

// A VisitResult has a page for each address, in order.
type VisitResult struct {
	Pages []VisitedPage `json:"pages"`
}

// A VisitedPage is a page that was opened in a tab of its own.
type VisitedPage struct {
	PageContent
	// Tab is the ID of that tab.
	Tab int `json:"tab"`
	// Error says why the page could not be read. Fenced is the address outside the fence that it led to, if any.
	Error  string `json:"error,omitempty"`
	Fenced string `json:"fenced,omitempty"`
}

// ReleaseArgs are the arguments of [Release].
type ReleaseArgs struct {
	// Keep is the ID of a tab that stays open and becomes the current one, or 0.
	Keep int `json:"keep"`
}
