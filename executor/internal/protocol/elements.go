package protocol

// The ops that do something to one element.
var (
	Click   = declare[ClickArgs, ActResult](&tabOps, "click")
	Hover   = declare[Aim, ActResult](&tabOps, "hover")
	Type    = declare[TypeArgs, TypeResult](&tabOps, "type")
	Select  = declare[SelectArgs, ChoiceResult](&tabOps, "select")
	PressOn = declare[PressOnArgs, ActResult](&tabOps, "pressOn")
	Drag    = declare[DragArgs, DragResult](&tabOps, "drag")
	// UploadTo gives files to a file input, to a button that opens a file chooser, or to a drop zone.
	UploadTo = declare[UploadToArgs, ActResult](&tabOps, "uploadTo")
)

// An Aim names the element that an op is to hit, and what must stay as it is until then.
// The arguments of each op on an element embed it.
type Aim struct {
	Ref string `json:"ref"`
	// ToRef is the element on which a drag ends.
	ToRef string `json:"toRef"`
	// Versions are those of the snapshot in which the element was found.
	Versions []string `json:"versions"`
	// Lenient is false if the whole document must be unchanged. If it is true, only the elements at ScopeRefs must be.
	Lenient bool `json:"lenient"`
	// ScopeRefs are the row and the heading by which the element was identified.
	ScopeRefs []string `json:"scopeRefs,omitempty"`
	// NumbersTick is true if that row has numbers that were seen to move by themselves.
	NumbersTick bool `json:"numbersTick"`
	// Secret is true if the op types a secret, which a screenshot must then cover.
	Secret bool `json:"secret"`
	// LookAfter asks for a snapshot with the result. That spares the next call a round trip.
	LookAfter bool `json:"lookAfter"`
}

func (a *Aim) aimAt(aim Aim) { *a = aim }

// Within names the element that bounds an op. With no ref, the op works on the whole page.
type Within struct {
	Ref string `json:"ref,omitempty"`
}

func (w *Within) aimAt(aim Aim) { w.Ref = aim.Ref }

// AimAt puts an element into the order's arguments, if they take one.
func (o Order) AimAt(aim Aim) {
	if args, ok := o.Args.(interface{ aimAt(Aim) }); ok {
		args.aimAt(aim)
	}
}

// An ActResult is what every op on an element reports.
type ActResult struct {
	// Stale is true if the page had moved on since the element was found, so that nothing was done.
	Stale bool `json:"stale,omitempty"`
	// Was is the element just before the op. State is the element afterwards, and is nil if it has gone or a dialog is open.
	Was   *ElementState `json:"was,omitempty"`
	State *ElementState `json:"state,omitempty"`
	// Snapshot is the page afterwards, if LookAfter asked for it and the page has changed.
	Snapshot *Snapshot `json:"snapshot,omitempty"`
}

func (r *ActResult) acted() *ActResult { return r }

// ActResult returns that part of the order's result, or nil if the op is not one on an element.
func (o Order) ActResult() *ActResult {
	if result, ok := o.Result.(interface{ acted() *ActResult }); ok {
		return result.acted()
	}
	return nil
}

// FieldValue returns what the order's element holds afterwards, or "" if that is not known.
func (o Order) FieldValue() string {
	if result := o.ActResult(); result != nil && result.State != nil {
		return result.State.Value
	}
	return ""
}

// An ElementState is what an element holds at one moment.
type ElementState struct {
	Checked *bool `json:"checked,omitempty"`
	// Value is compared with what was typed, so it comes unredacted. It must be redacted before it is shown.
	Value string `json:"value,omitempty" redact:"no"`
	// Secret is true for a password field, and for a field that was given a secret.
	Secret bool `json:"secret"`
	// Shown has states such as "selected" and "expanded".
	Shown []string `json:"shown,omitempty" redact:"no"`
	// Takes says how the element takes text. It is known only before an op.
	Takes Entry `json:"takes,omitempty" redact:"no"`
}

// An Entry is a way in which an element takes text.
type Entry string

// The values of [Entry].
const (
	TextEntry     Entry = "text"
	DateEntry     Entry = "date"
	CalendarEntry Entry = "calendar"
	EditorEntry   Entry = "editor"
	SliderEntry   Entry = "slider"
	BoxesEntry    Entry = "boxes"
	ChoiceEntry   Entry = "choice"
	CellEntry     Entry = "cell"
)

// ClickArgs are the arguments of [Click].
type ClickArgs struct {
	Aim
	// Checked is the state that a box is to have. One that already has it is not clicked.
	Checked     *bool    `json:"checked,omitempty"`
	DoubleClick bool     `json:"doubleClick,omitempty"`
	Button      string   `json:"button,omitempty" ts:"'left' | 'right'"`
	Modifiers   []string `json:"modifiers,omitempty" ts:"('Alt' | 'Control' | 'Meta' | 'Shift')[]"`
}

// TypeArgs are the arguments of [Type].
type TypeArgs struct {
	Aim
	Text string `json:"text"`
	// OldText is the part of the field's value that Text replaces. If it is empty, Text replaces all.
	OldText string `json:"oldText,omitempty"`
	Slowly  bool   `json:"slowly,omitempty"`
	// Number is the value of Text, if that is known to be a number.
	Number *KnownNumber `json:"number,omitempty"`

	// Submit is true if Enter is to follow the text.
	Submit bool `json:"submit,omitempty"`
	// IsWhole is true if the text is the field's whole value, and no call will pick a suggestion for it.
	IsWhole bool `json:"isWhole,omitempty"`
	// IsLast is true if no later call acts on the page, though a check or a read may look at the suggestions.
	IsLast bool    `json:"isLast,omitempty"`
	Leave  Leaving `json:"leave"`
}

// A KnownNumber is the value of a text such as "1.125", written with a decimal point and no groups.
type KnownNumber struct {
	Value string `json:"value"`
	// Computed is true if the text is certainly a number, and no code that only looks like one.
	Computed bool `json:"computed,omitempty"`
}

// Leaving says whether a field is left after typing, to see if it keeps the text.
type Leaving string

// The values of [Leaving].
const (
	// Stay keeps the focus in the field, since a key or a suggestion may follow.
	Stay Leaving = ""
	// LeaveAlways is for a field that the next call would leave anyway.
	LeaveAlways Leaving = "always"
	// LeaveQuietly leaves the field unless the page has answered the typing, as it does with suggestions.
	LeaveQuietly Leaving = "quietly"
)

// SelectArgs are the arguments of [Select].
type SelectArgs struct {
	Aim
	Values []string `json:"values"`
}

// A ChoiceResult is the result of an op that may have chosen an option.
type ChoiceResult struct {
	ActResult
	// Chosen is the text of the options that were chosen, if any were.
	Chosen string `json:"chosen,omitempty"`
	// ReadBack is set if the driver has itself looked for the value in a widget.
	ReadBack *ReadBack `json:"readBack,omitempty"`
}

// A ReadBack says what a widget shows after a value was entered.
type ReadBack struct {
	// Missing is the wanted value that the widget does not show. It is empty if all are shown.
	Missing string `json:"missing"`
	// ShowsAnother is true if the widget has come to show another of its options.
	ShowsAnother bool `json:"showsAnother,omitempty"`
}

// A TypeResult is the result of [Type]. A text that is typed into a select chooses an option.
type TypeResult struct {
	ChoiceResult
	// Kept is true if the field holds the typed value, as the number, date or text that it is.
	Kept bool `json:"kept,omitempty"`
	// Restored is true if it did not, and has been given its earlier value again.
	Restored bool `json:"restored,omitempty"`
}

// PressOnArgs are the arguments of [PressOn].
type PressOnArgs struct {
	Aim
	Keys
}

// DragArgs are the arguments of [Drag]. The drag ends ByX and ByY pixels from the element at ToRef.
type DragArgs struct {
	Aim
	ByX float64 `json:"byX"`
	ByY float64 `json:"byY"`
}

// A DragResult is the result of [Drag].
type DragResult struct {
	ActResult
	// Place says where the dragged item now stands. It is empty if that is where it stood, and nil if that is unknown.
	Place *string `json:"place,omitempty"`
}

// UploadToArgs are the arguments of [UploadTo].
type UploadToArgs struct {
	Aim
	Files
}
