package protocol

import (
	"errors"
	"fmt"

	"github.com/graphrun/graphrun/executor/internal/server"
	"github.com/graphrun/graphrun/internal/words"
)

// Status is how the browser stands after an op.
type Status struct {
	URL string `json:"url,omitempty"`
	// Status is the HTTP status of the current document.
	Status int `json:"status,omitempty"`
	// Posted is true if the current document answers a POST, and Redirected if a redirect led to it.
	Posted     bool `json:"posted,omitempty"`
	Redirected bool `json:"redirected,omitempty"`
	// Requested is the address that was asked for, before any redirect. It is empty if the document began with a POST.
	Requested string `json:"requested,omitempty"`
	// TurnedAway has the paths at which the current document has asked for data, and was last answered with HTTP 401.
	TurnedAway []string `json:"turnedAway,omitempty"`
	// PersonSent is true if a person asked the site to do something, the last time that one had the mouse and keyboard.
	PersonSent bool `json:"personSent,omitempty"`

	Tabs []OpenTab `json:"tabs"`
	// Dialog is the alert, confirm or prompt that is open, if any.
	Dialog *BrowserDialog `json:"dialog,omitempty"`
	// Chooser is true while a file chooser is open.
	Chooser bool `json:"chooser"`
	// Events have happened since the last reply.
	Events []BrowserEvent `json:"events"`

	// HasTimers is true if calls have set timers that have yet to run. It is known only after an order with SeeAfter.
	HasTimers bool `json:"hasTimers,omitempty"`
	// Stored stays the same for as long as the cookies and the storage do. It too is known only after such an order.
	Stored string `json:"stored,omitempty" redact:"no"`
	// Undone has a sentence for each value that a call has entered and the page has taken back. It too is known only then.
	Undone []string `json:"undone,omitempty"`
}

// An OpenTab is one of the driver's tabs.
type OpenTab struct {
	URL     string `json:"url"`
	Current bool   `json:"current"`
}

// A BrowserDialog is an alert, a confirm or a prompt.
type BrowserDialog struct {
	Type    string `json:"type" redact:"no"`
	Message string `json:"message"`
}

// IsAlert reports whether the dialog only tells something, and asks nothing.
func (d *BrowserDialog) IsAlert() bool { return d.Type == "alert" }

// A BrowserEvent is something that happened outside the page's own content.
type BrowserEvent struct {
	Kind EventKind `json:"kind" redact:"no"`
	Text string    `json:"text"`
	// Suggested is the site's own name for a download, which is saved under another if that is taken.
	Suggested string `json:"suggested,omitempty"`
}

// An EventKind is a kind of [BrowserEvent].
type EventKind string

// The kinds of [BrowserEvent]. Its text is the name of the download, the fenced address, what was copied, or the message.
const (
	TabOpened       EventKind = "tab"
	TabClosed       EventKind = "closed"
	DownloadStarted EventKind = "downloading"
	DownloadSaved   EventKind = "download"
	DownloadFailed  EventKind = "downloadFailed"
	PageFenced      EventKind = "fenced"
	FrameFenced     EventKind = "fencedFrame"
	RequestRefused  EventKind = "refused"
	FormInvalid     EventKind = "invalid"
	LocalNetwork    EventKind = "localNetwork" // its text is the origin that was kept from it
	Copied          EventKind = "copied"
	Note            EventKind = "note"
)

// A Failure is the error of an op.
type Failure struct {
	Kind    FailureKind `json:"kind" redact:"no"`
	Message string      `json:"message"`
	// Host is the one that asked for a client certificate.
	Host string `json:"host,omitempty"`
}

// A FailureKind is a kind of [Failure].
type FailureKind string

// The kinds of [Failure].
const (
	// Covered means that something lies over the element. The failure's message is the text of that.
	Covered FailureKind = "covered"
	// Detached means that the element has left its document.
	Detached FailureKind = "detached"
	// Navigated means that the document went away during the op.
	Navigated FailureKind = "navigated"

	// The next seven say why a navigation showed no page.

	BecameDownload   FailureKind = "download"
	Superseded       FailureKind = "superseded"
	Aborted          FailureKind = "aborted"
	HTTPError        FailureKind = "httpStatus"
	NetworkError     FailureKind = "network"
	UntrustedSite    FailureKind = "untrustedSite"
	NeedsCertificate FailureKind = "needsCertificate"

	OtherFailure FailureKind = "other"
)

func (f *Failure) Error() string {
	if f.Kind == Covered {
		return fmt.Sprintf("it is covered by %q: close that first", words.Cut(f.Message, 160))
	}
	return server.Plain(f.Message)
}

// FailedAs reports whether an error is a [Failure] of this kind.
func FailedAs(err error, kind FailureKind) bool {
	failure, ok := errors.AsType[*Failure](err)
	return ok && failure.Kind == kind
}
