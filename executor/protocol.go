package executor

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/graphrun/graphrun/executor/internal/listing"
	"github.com/graphrun/graphrun/executor/internal/server"
	"github.com/graphrun/graphrun/executor/internal/traffic"
	"github.com/graphrun/graphrun/executor/internal/tree"
	"github.com/graphrun/graphrun/internal/conceal"
	"github.com/graphrun/graphrun/internal/sight"
	"github.com/graphrun/graphrun/internal/words"
)

// These types are what Go and the driver say to each other. The other side is scripts/driver/run.ts.
// Every string of a reply is redacted, unless its field has the tag `redact:"no"`.

type object = map[string]any

// The driver's ops.
const (
	opAct           = "act"
	opAwaitGesture  = "awaitGesture"
	opBack          = "back"
	opClose         = "close"
	opContent       = "content"
	opDialog        = "dialog"
	opEvaluate      = "evaluate"
	opFinishPending = "finishPending"
	opInspect       = "inspect"
	opLearnList     = "learnList"
	opListTrouble   = "listTrouble"
	opLook          = "look"
	opMouse         = "mouse"
	opNavigate      = "navigate"
	opOwnControls   = "ownControls"
	opPress         = "press"
	opReadList      = "readList"
	opRelease       = "release"
	opResume        = "resume"
	opScreenshot    = "screenshot"
	opScroll        = "scroll"
	opScrollPast    = "scrollPast"
	opSelectText    = "selectText"
	opShow          = "show"
	opSignIn        = "signIn"
	opStorage       = "storage"
	opTable         = "table"
	opTabs          = "tabs"
	opUpload        = "upload"
	opVisit         = "visit"
	opWaitOutPage   = "waitOutPage"
	opWaitOutReads  = "waitOutReads"
)

type order struct {
	Op        string       `json:"op"`
	Args      object       `json:"args,omitempty"`
	Holding   string       `json:"holding"`
	SeeBefore bool         `json:"seeBefore,omitempty"`
	SeeAfter  bool         `json:"seeAfter,omitempty"`
	Verdicts  map[int]bool `json:"verdicts,omitempty"`

	secret string // the name of one that the order types
	// isDeed says that the order types or presses something, and beginsDeed that it is the first of its call to do so.
	isDeed, beginsDeed bool
}

// A reply has either requests that are held, or all else.
type reply struct {
	Held []traffic.Request

	Result        result
	Failure       *driverError
	Status        status
	Before, After *Sight
	Glimpses      []sight.Glimpse
	Gestures      []gesture
	// Requests have been sent or answered since the last reply. Those with an ID below FirstRequest were sent before this op.
	Requests     []traffic.Request
	FirstRequest int
	// Credentials are the values that the browser holds, and that stand in one of this reply's addresses.
	Credentials []conceal.Held
}

// status is how the browser stands after an op.
type status struct {
	URL    string
	Status int
	Tabs   []struct {
		URL     string
		Current bool
	}
	Dialog             *browserDialog
	Chooser            bool
	Posted, Redirected bool // how the current document came
	Events             []event
	HasTimers          bool   // calls have set timers that have yet to run; it is known only if the op looked afterwards
	Stored             string `redact:"no"` // stays the same while the cookies and the storage do; empty if the op did not look
}

type browserDialog struct {
	Type    string `redact:"no"`
	Message string
}

// alert is the type of a dialog that asks nothing.
const alert = "alert"

type event struct {
	Kind string `redact:"no"`
	Text string
}

// The kinds of event that Go acts on.
const (
	eventTab            = "tab"
	eventClosed         = "closed"
	eventDownload       = "download"
	eventDownloadFailed = "downloadFailed"
	eventFenced         = "fenced"
	eventFencedFrame    = "fencedFrame"
	eventInvalid        = "invalid"
	eventNote           = "note"
)

// A driverError is an op's failure.
type driverError struct {
	Kind    string `redact:"no"`
	Message string
}

// The kinds of driverError that Go acts on.
const (
	failureCovered    = "covered" // the message is the cover's text
	failureHTTPStatus = "httpStatus"
)

func (e *driverError) Error() string {
	if e.Kind == failureCovered {
		return fmt.Sprintf("it is covered by %q: close that first", words.Cut(e.Message, 160))
	}
	return server.Plain(e.Message)
}

func failedAs(err error, kind string) bool {
	failure, ok := errors.AsType[*driverError](err)
	return ok && failure.Kind == kind
}

// result has the fields of every op's result. Each op sets its own.
type result struct {
	Versions     []string `redact:"no"`
	Unanswered   bool
	Hurried      bool // timers were run early
	Stale, Moved bool
	Was, State   *elementState
	Chosen, Text string
	ReadBack     *readBack // the driver has looked for the result itself
	Kept         bool      // the field holds the typed value, as the number, date or text that it is
	Restored     bool      // it did not, and has been given its earlier value again
	Place        *string   // where a dragged item stands; empty if that is where it stood
	Hit          *hit
	Storage      json.RawMessage // its secrets are stowed, so that they can be put back
	Snapshot     *rawSnapshot
	Image        []byte
	Table        *grid
	Pages        []rawPage
	Learnt       *learntList
	List         *listPage
	Trouble      listing.Trouble
	Noticed      bool     // the page has answered a scroll
	Refs         []string `redact:"no"`

	// These are Go's own: the element that was aimed at, the arguments as they were sent, and the page just before.
	node   *tree.Node
	args   object
	before Sight
}

type elementState struct {
	Checked *bool
	Value   string `redact:"no"` // to compare with what was typed, and never to be shown unredacted
	Secret  bool
	Shown   []string `redact:"no"` // states such as selected
	Takes   string   `redact:"no"` // how it takes text
}

type rawSnapshot struct {
	URL, Title string
	Language   string `redact:"no"`
	Nodes      []tree.Node
	Versions   []string `redact:"no"`
	Password   bool     // a password field is showing
	PDF        []byte   // if that is what the tab shows
}

func (r *rawSnapshot) build() (*tree.Snapshot, error) { return tree.Build(r.URL, r.Title, r.Nodes) }

// A readBack says which of the wanted values a widget does not show, and whether it has come to show another of its options.
type readBack struct {
	Missing      string
	ShowsAnother bool
}
