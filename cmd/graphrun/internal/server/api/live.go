package api

import (
	"context"
	"errors"
	"net/http"
	"reflect"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/danielgtaylor/huma/v2"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/shape"
)

// frameGap is the least time between two frames, which leaves the run its share of the machine.
const frameGap = 80 * time.Millisecond

func (a *routes) addLiveView() {
	op := operation(http.MethodGet, "/v1/runs/{id}/live", "watch-run", "Watch a run's browser, and work in it, over a WebSocket")
	op.Description = `The server sends {live, node, frame: {image, width, height, url, dialog, options}}, or {problem}. While the run is paused, ` +
		`the client may send {kind, x, y, dx, dy, clicks, text, option}, where kind is move, down, up, wheel, key, text, back, accept, dismiss or choose. ` +
		`Options are those of a select whose list is open, and choose takes the index of one, or -1 to close the list. ` +
		`A browser gives the token as the subprotocols "graphrun" and "bearer." followed by the token in base64url.`
	op.DefaultStatus = http.StatusSwitchingProtocols
	for _, message := range []reflect.Type{reflect.TypeFor[sight](), reflect.TypeFor[executor.Input]()} {
		a.OpenAPI().Components.Schemas.Schema(message, true, "") // OpenAPI cannot tie a message to a WebSocket
	}
	route(a, op, func(ctx context.Context, in *ofRun) (*huma.StreamResponse, error) {
		return a.stream(ctx, in.ID, func(w http.ResponseWriter, r *http.Request) { a.showLive(w, r, in.ID) })
	})
}

// A sight is one message of the live view.
type sight struct {
	Live    bool            `json:"live"`
	Node    string          `json:"node,omitempty"`
	Frame   *executor.Frame `json:"frame,omitempty"`
	Problem string          `json:"problem,omitempty"`
}

func (a *routes) showLive(w http.ResponseWriter, r *http.Request, id string) {
	socket, err := websocket.Accept(w, r, &websocket.AcceptOptions{Subprotocols: []string{"graphrun"}})
	if err != nil {
		return // it has answered
	}
	defer socket.CloseNow() //nolint:errcheck // the client may be gone
	ctx, stop := context.WithCancel(r.Context())
	defer stop()
	go func() {
		defer stop()
		a.takeInputs(ctx, socket, id)
	}()
	a.sendFrames(ctx, socket, id)
}

// sendFrames follows a run from browser to browser, and says when it has none.
func (a *routes) sendFrames(ctx context.Context, socket *websocket.Conn, id string) {
	var screen *executor.Screen
	var number int64
	var last string
	for ctx.Err() == nil {
		now := sight{}
		view, isLive := a.server.View(id)
		if isLive && view.Control.Screen() != screen {
			screen, number = view.Control.Screen(), 0
		}
		if isLive && screen != nil {
			now.Live, now.Node = true, view.Node
			frame, err := screen.Frame(ctx, number)
			if err == nil { // else the page is changing, and the next one will do
				now.Frame, number = &frame, frame.Number
			}
		}

		message := string(shape.Encode(now))
		if message != last && send(ctx, socket, now) != nil {
			return
		}
		last = message
		time.Sleep(frameGap)
	}
}

func send(ctx context.Context, socket *websocket.Conn, message sight) error {
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	return wsjson.Write(ctx, socket, message)
}

// takeInputs passes a person's mouse and keyboard on, in order. Nothing here may log or store one.
func (a *routes) takeInputs(ctx context.Context, socket *websocket.Conn, id string) {
	for {
		var input executor.Input
		if wsjson.Read(ctx, socket, &input) != nil {
			return
		}
		err := agent.ErrNotPaused
		view, isLive := a.server.View(id)
		if isLive {
			err = view.Control.Send(ctx, input)
		}
		if errors.Is(err, agent.ErrNotPaused) && send(ctx, socket, sight{Live: isLive, Problem: err.Error()}) != nil {
			return
		}
	}
}
