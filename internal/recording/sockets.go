package recording

import (
	"fmt"
	"slices"

	"github.com/graphrun/graphrun/internal/shape"
)

// This file plays the site's side of WebSockets. Each frame that the run received is taken to follow from what came last
// before it: the opening of its socket, a frame that the page sent on it, or a change that went another way.

// An openSocket is a socket of the replay's.
type openSocket struct {
	url  string
	send func(frame []byte)
}

// openSocket greets a new socket as the recorded one was greeted. It returns nil if the run had none at that address.
func (s *StandIn) openSocket(url string, send func(frame []byte)) *openSocket {
	s.mu.Lock()
	defer s.mu.Unlock()
	place, isKnown := s.take(Exchange{Kind: Socket, Method: "WS", URL: url})
	if !isKnown {
		return nil
	}
	socket := &openSocket{url: url, send: send}
	s.sockets[socket] = true
	s.pushFramesAfter(place, socket)
	return socket
}

func (s *StandIn) closeSocket(socket *openSocket) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.sockets, socket)
}

// hearFrame answers a frame of the page's.
func (s *StandIn) hearFrame(socket *openSocket, frame []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	asked := Exchange{Kind: FrameSent, Method: "WS", URL: socket.url, Body: frame}
	if place, isKnown := s.take(asked); isKnown {
		s.pushFramesAfter(place, socket)
	} else if ids := requestOf(asked).callIDs; len(ids) > 0 && ids[0] != "" {
		socket.send(refusalOf(frame, ids[0]))
	}
}

// refusalOf answers a remote call that the recording lacks, so that the replay does not wait for it.
func refusalOf(frame []byte, id any) []byte {
	refusal := map[string]any{"error": map[string]any{"code": NotRecorded, "message": notRecordedText}}
	if packet := socketIOPacket.FindSubmatch(frame); packet != nil {
		return fmt.Appendf(nil, "43%s%s[%s]", packet[1][2:], id, shape.Encode(refusal))
	}
	refusal["id"], refusal["type"], refusal["jsonrpc"] = id, "error", "2.0"
	return shape.Encode(refusal)
}

// pushFramesAfter sends the frames that followed from the exchange at a place. With no socket, they go to the open ones of their address.
func (s *StandIn) pushFramesAfter(place int, to *openSocket) {
	cause := s.recording.Exchanges[place]
	connection := cause.From
	if cause.Kind == Socket {
		connection = cause.Number
	}
	// ended has the sockets whose later frames follow from something else.
	var ended []int64
	for next := place + 1; next < len(s.requests) && !s.isAccepted(next); next++ {
		exchange := s.recording.Exchanges[next]
		switch {
		case exchange.Kind == Socket:
			ended = append(ended, exchange.Number)
		case exchange.Kind == FrameSent:
			ended = append(ended, exchange.From)
		case exchange.Kind != FrameReceived || slices.Contains(ended, exchange.From):
		case to == nil:
			s.pushToAll(exchange)
		case exchange.From == connection:
			to.send(s.forReplay(exchange.Body))
		}
	}
}

func (s *StandIn) pushToAll(frame Exchange) {
	recorded := requestOf(Exchange{URL: frame.URL})
	for socket := range s.sockets {
		open := requestOf(Exchange{URL: s.masker.maskText(socket.url)})
		if open.origin == recorded.origin && (len(s.sockets) == 1 || slices.Equal(open.path, recorded.path)) {
			socket.send(s.forReplay(frame.Body))
		}
	}
}
