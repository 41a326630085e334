package executor

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/graphrun/graphrun/executor/internal/inmemory"
	"github.com/graphrun/graphrun/executor/internal/protocol"
	"github.com/graphrun/graphrun/executor/internal/redact"
	"github.com/graphrun/graphrun/executor/internal/server"
	"github.com/graphrun/graphrun/internal/shape"
)

// A Screen shows a browser's current tab to a person, and takes their mouse and keyboard.
// Unlike its [Browser] it is safe for concurrent use, also while a call is being made. It costs nothing until it is used.
type Screen struct {
	id       string
	server   *server.Server
	secrets  Secrets
	redactor *redact.Redactor
}

// Screen returns the browser's screen, which works until the browser is closed.
func (b *Browser) Screen() *Screen {
	return &Screen{id: b.id, server: b.server, secrets: b.config.Secrets, redactor: b.config.Secrets.redactor()}
}

// A Frame is the tab at one moment. Secrets are not covered in it, so it is for showing and not for keeping.
type Frame struct {
	Number int64  `json:"number"`          // grows from frame to frame
	Image  []byte `json:"image,omitempty"` // a JPEG, or nil if the picture is still the same
	// Width and Height are the page's, in the pixels of an [Input].
	Width  float64 `json:"width,omitempty"`
	Height float64 `json:"height,omitempty"`
	URL    string  `json:"url"`
	Dialog string  `json:"dialog,omitempty"` // the words of an open alert, confirm or prompt, which no picture shows
	// Options are those of a native select whose list is open, which no picture shows either.
	Options []ScreenOption `json:"options"`
}

// A ScreenOption is one line in the list of a select.
type ScreenOption struct {
	Index    int    `json:"index"` // what an [Input] chooses it by
	Label    string `json:"label"`
	Group    string `json:"group,omitempty"`
	Disabled bool   `json:"disabled,omitempty"`
	Selected bool   `json:"selected,omitempty"`
}

// Frame waits a moment for a frame that is newer than the one with that number. Begin with 0.
func (s *Screen) Frame(ctx context.Context, after int64) (Frame, error) {
	taken, err := protocol.ScreenFrame.Run(ctx, s.send, protocol.ScreenFrameArgs{After: after})
	frame := Frame{
		Number: taken.Number, Image: taken.Image, Width: taken.Width, Height: taken.Height,
		URL: s.redactor.Redact(taken.URL), Dialog: s.redactor.Redact(taken.Dialog),
	}
	for _, option := range taken.Options {
		option.Label, option.Group = s.redactor.Redact(option.Label), s.redactor.Redact(option.Group)
		frame.Options = append(frame.Options, ScreenOption(option))
	}
	return frame, err
}

// Picture returns a JPEG with the secrets covered, or nil if the page cannot be drawn just now.
func (s *Screen) Picture(ctx context.Context) ([]byte, error) {
	taken, err := protocol.ScreenPicture.Run(ctx, s.send, protocol.ScreenshotArgs{Values: s.secrets.values()})
	return taken.JPEG, err
}

// Storage is [Browser.Storage].
func (s *Screen) Storage(ctx context.Context) (json.RawMessage, error) {
	read, err := protocol.ScreenStorage.Run(ctx, s.send, protocol.None{})
	if err != nil {
		return nil, err
	}
	return s.redactor.Stow(read.Storage), nil
}

// An Input is one thing that a person does.
type Input struct {
	// Kind is "move", "down", "up" or "wheel" for the mouse, "key" or "text" for the keyboard,
	// "back" for the history, "accept" or "dismiss" for a dialog, and "choose" for the open list of a select.
	Kind   string  `json:"kind"`
	X      float64 `json:"x,omitempty"`
	Y      float64 `json:"y,omitempty"`
	DX     float64 `json:"dx,omitempty"` // how far the wheel scrolls
	DY     float64 `json:"dy,omitempty"`
	Clicks int     `json:"clicks,omitempty"` // 2 in the second press of a double click
	Option int     `json:"option,omitempty"` // the index of the option to choose, or -1 to close the list
	Text   string  `json:"text,omitempty"`   // what is typed, or a key such as "Enter" or "Control+a"
}

// Send passes an input on to the page. It must not be used while a call is acting. The fence and ReadOnly
// still hold, but no gate is asked. A field that is typed into is from then on masked as a password is.
func (s *Screen) Send(ctx context.Context, input Input) error {
	_, err := protocol.ScreenInput.Run(ctx, s.send, protocol.Input(input))
	return err
}

// send is the [protocol.Sender] for the screen's ops. They share no state with the browser's own.
func (s *Screen) send(ctx context.Context, order protocol.Order) (protocol.Reply, error) {
	if s.server == nil {
		return protocol.Reply{}, inmemory.Cannot("show its screen")
	}
	ctx, cancel := context.WithTimeout(ctx, opTimeout)
	defer cancel()
	const call = "(page) => page.context().graphrun.drivers[%q]?.screen(%s) ?? {result: null}"
	raw, err := s.server.Run(ctx, fmt.Sprintf(call, s.id, shape.Encode(order)))
	if err != nil {
		return protocol.Reply{}, err
	}
	reply, err := order.ReadReply(raw)
	if err != nil || reply.Result == nil {
		return reply, errors.New("the page did not take the " + order.Op)
	}
	return reply, nil
}
