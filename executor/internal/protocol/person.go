package protocol

import (
	"github.com/graphrun/graphrun/executor/internal/traffic"
	"github.com/graphrun/graphrun/internal/sight"
)

// AwaitGesture waits for a person to do something in the browser. Its first use starts the watch.
// The gestures come in [Reply.Gestures], since a dialog may end the op before it has a result.
var AwaitGesture = declare[AwaitGestureArgs, None](&tabOps, "awaitGesture")

// AwaitGestureArgs are the arguments of [AwaitGesture].
type AwaitGestureArgs struct {
	// Wait is the longest wait, in milliseconds.
	Wait int64 `json:"wait"`
}

// A Gesture is one thing that a person did.
type Gesture struct {
	Kind GestureKind `json:"kind" redact:"no"`
	// Refs are the elements that it may have been aimed at, the innermost first. ToRefs are those at which a drag ended.
	Refs   []string `json:"refs,omitempty" redact:"no"`
	ToRefs []string `json:"toRefs,omitempty" redact:"no"`
	// Values has the text, the options, the files, the key or the address.
	Values []string `json:"values,omitempty"`
	// Secret is true if the text went into a field for a password or the like.
	Secret bool `json:"secret,omitempty"`
	// Accepted is true if a dialog was answered with OK.
	Accepted bool `json:"accepted,omitempty"`
	// Page is the document just before the gesture. One that goes on typing in the same field has none.
	Page *GesturePage `json:"page,omitempty"`
}

// A GesturePage is a document just before a [Gesture].
type GesturePage struct {
	URL   string `json:"url"`
	Title string `json:"title"`
	// Nodes is a [Snapshot] as JSON. It is redacted once it has been parsed.
	Nodes string      `json:"nodes" redact:"no"`
	Sight sight.Sight `json:"sight,omitzero"`
}

// A GestureKind is a kind of [Gesture].
type GestureKind string

// The kinds of [Gesture].
const (
	Clicked        GestureKind = "click"
	DoubleClicked  GestureKind = "doubleClick"
	RightClicked   GestureKind = "rightClick"
	Dragged        GestureKind = "drag"
	Typed          GestureKind = "type"
	Selected       GestureKind = "select"
	Uploaded       GestureKind = "upload"
	PressedKey     GestureKind = "key"
	OpenedAddress  GestureKind = "open"
	WentBack       GestureKind = "back"
	AnsweredDialog GestureKind = "dialog"
)

// The ops of the live screen. They run beside a tab's other ops, and their replies have only a result.
var (
	// ScreenFrame waits a moment for a newer picture of the current tab.
	ScreenFrame = declare[ScreenFrameArgs, VideoFrame](&screenOps, "frame")
	// ScreenInput passes a person's mouse and keyboard on to the page.
	ScreenInput   = declare[Input, None](&screenOps, "input")
	ScreenPicture = declare[ScreenshotArgs, ScreenshotResult](&screenOps, "picture")
	ScreenStorage = declare[None, StorageResult](&screenOps, "storage")
	// ScreenRequests takes the requests that no reply has told of yet, for an order whose reply will not be read.
	ScreenRequests = declare[None, RequestsResult](&screenOps, "requests")
)

// RequestsResult is the result of [ScreenRequests].
type RequestsResult struct {
	Requests []traffic.Request `json:"requests"`
}

// ScreenFrameArgs are the arguments of [ScreenFrame].
type ScreenFrameArgs struct {
	// After is the number of the last frame that was seen.
	After int64 `json:"after"`
}

// A VideoFrame is an executor.Frame, which explains its fields.
type VideoFrame struct {
	Number  int64          `json:"number"`
	Image   []byte         `json:"image,omitempty"`
	Width   float64        `json:"width,omitempty"`
	Height  float64        `json:"height,omitempty"`
	URL     string         `json:"url"`
	Dialog  string         `json:"dialog,omitempty"`
	Options []ScreenOption `json:"options,omitempty"`
}

// A ScreenOption is an executor.ScreenOption, which explains its fields.
type ScreenOption struct {
	Index    int    `json:"index"`
	Label    string `json:"label"`
	Group    string `json:"group,omitempty"`
	Disabled bool   `json:"disabled,omitempty"`
	Selected bool   `json:"selected,omitempty"`
}

// An Input is an executor.Input, which explains its fields.
type Input struct {
	Kind   string  `json:"kind"`
	X      float64 `json:"x,omitempty"`
	Y      float64 `json:"y,omitempty"`
	DX     float64 `json:"dx,omitempty"`
	DY     float64 `json:"dy,omitempty"`
	Clicks int     `json:"clicks,omitempty"`
	Option int     `json:"option,omitempty"`
	Text   string  `json:"text,omitempty"`
}
