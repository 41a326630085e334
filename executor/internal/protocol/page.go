package protocol

// The ops that do something in a page, and aim at no element.
var (
	// Press sends keys to whatever has the focus.
	Press = declare[Keys, None](&tabOps, "press")
	Mouse = declare[MouseArgs, None](&tabOps, "mouse")
	// AnswerChooser gives files to the file chooser that is open.
	AnswerChooser = declare[Files, None](&tabOps, "answerChooser")
	AnswerDialog  = declare[AnswerDialogArgs, None](&tabOps, "answerDialog")
	Evaluate      = declare[EvaluateArgs, EvaluateResult](&tabOps, "evaluate")
	Scroll        = declare[ScrollArgs, ScrollResult](&tabOps, "scroll")
	SelectText    = declare[SelectTextArgs, None](&tabOps, "selectText")
	// FinishPending waits for requests that earlier calls have sent, and runs the timers that they have set.
	FinishPending = declare[FinishPendingArgs, FinishPendingResult](&tabOps, "finishPending")
	// AtRest asks whether the page has nothing going on that could change it.
	AtRest = declare[None, AtRestResult](&tabOps, "atRest")
)

// Keys are one key, such as "Enter" or "Control+a", and how often it is pressed.
type Keys struct {
	Key   string `json:"key"`
	Times int    `json:"times"`
}

// Files are the files to upload.
type Files struct {
	Paths []string `json:"paths"`
}

// A Position is a point of the window, in pixels.
type Position struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// MouseArgs are the arguments of [Mouse]. The mouse moves to At, and may then click there or drag to another point.
type MouseArgs struct {
	At     Position  `json:"at"`
	Click  bool      `json:"click,omitempty"`
	DragTo *Position `json:"dragTo,omitempty"`
}

// AnswerDialogArgs are the arguments of [AnswerDialog].
type AnswerDialogArgs struct {
	Accept     bool    `json:"accept"`
	PromptText *string `json:"promptText,omitempty"`
}

// EvaluateArgs are the arguments of [Evaluate].
type EvaluateArgs struct {
	// Source is a JavaScript function or expression. It runs in the page, and never in the server.
	Source string `json:"source"`
}

// An EvaluateResult is the result of [Evaluate].
type EvaluateResult struct {
	JSON string `json:"json,omitempty"`
}

// ScrollArgs are the arguments of [Scroll].
type ScrollArgs struct {
	Within
	Direction Direction `json:"direction"`
	// ByScreen moves the window by one screen, for a model that looks at screenshots.
	ByScreen bool `json:"byScreen"`
}

// A Direction is a way to scroll.
type Direction string

// The values of [Direction].
const (
	Down   Direction = "down"
	Up     Direction = "up"
	Top    Direction = "top"
	Bottom Direction = "bottom"
)

// A ScrollResult is the result of [Scroll].
type ScrollResult struct {
	Moved bool `json:"moved,omitempty"`
}

// SelectTextArgs are the arguments of [SelectText].
type SelectTextArgs struct {
	Within
	Text string `json:"text"`
}

// FinishPendingArgs are the arguments of [FinishPending].
type FinishPendingArgs struct {
	// IDs are the requests to wait for, and Wait is the longest wait in milliseconds.
	IDs  []int `json:"ids,omitempty"`
	Wait int64 `json:"wait,omitempty"`
	// Hurry has the timers run early.
	Hurry bool `json:"hurry,omitempty"`
	// Ref is an element that is about to be pressed. A timer that would take it away is not run.
	Ref string `json:"ref,omitempty"`
}

// A FinishPendingResult is the result of [FinishPending].
type FinishPendingResult struct {
	// Hurried is true if a timer was run early.
	Hurried bool `json:"hurried,omitempty"`
}

// An AtRestResult is the result of [AtRest].
type AtRestResult struct {
	IsAtRest bool `json:"isAtRest,omitempty"`
}
