// Package recording keeps what a site answered during a run, and later stands in for that site.
//
// A [Recorder] takes the exchanges that the browser has seen, hides the secrets in them, and writes them to a [Log].
// A [StandIn] answers a replay's requests from such a [Recording], and says afterwards which changes the replay made
// and which answers it lacked. The browser reaches it through a [Proxy], which never opens a connection of its own.
package recording

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
)

// Limit is the most bytes that one run's recording may have, before it is compressed. Equal bodies count once.
const Limit = 64 << 20

// format is the version of a stored part.
const format = 1

// A Recording is what a run's sites answered. A part of one, as it is written to a [Log], has the same type.
type Recording struct {
	// Start is how the run's first browser began. It is nil in every part but the first.
	Start *Start `json:"start,omitempty"`
	// Exchanges are in the order in which their requests were sent.
	Exchanges []Exchange `json:"exchanges,omitempty"`
	// Bodies has each answer's body once. An exchange names one by its place in the whole recording.
	Bodies [][]byte `json:"-"`
	// Changes are what the run asked the sites to do, in order. A later report with the same ID replaces the earlier one.
	Changes []Change `json:"changes,omitempty"`
	// Results are what the run got from elsewhere than the browser.
	Results []Result `json:"results,omitempty"`
	// StandIns has a made-up value for each secret that was hidden, by the secret's name.
	StandIns map[string]string `json:"stand_ins,omitempty"`
	// IsOverLimit says that the recording grew beyond [Limit], and was given up.
	IsOverLimit bool `json:"over_limit,omitempty"`
}

// Start is the browser's first state.
type Start struct {
	Time     time.Time `json:"time"`
	Locale   string    `json:"locale,omitempty"`
	Timezone string    `json:"timezone,omitempty"`
	// Storage is the cookies and the storage, as a Playwright storage state. It is empty if there were none.
	Storage string `json:"storage,omitempty"`
}

// A Change is one of the run's changes, as it last ended.
type Change struct {
	ID string `json:"id"`
	// Operation and Target are as the run's result has them: "POST /t/{id}/close" and "7".
	Operation  string `json:"operation"`
	Target     string `json:"target,omitempty"`
	IsAccepted bool   `json:"accepted,omitempty"`
}

// A Result is what a model extracted from a page, or what a custom tool returned.
type Result struct {
	// Tool is the name of the custom tool. It is empty for an extraction.
	Tool string `json:"tool,omitempty"`
	// Input is the tool's arguments, or the address of the page.
	Input string `json:"input"`
	// Task says what was to be extracted.
	Task string `json:"task,omitempty"`
	// Output is JSON.
	Output string `json:"output"`
}

// An ExchangeKind says what an [Exchange] was for.
type ExchangeKind string

// The kinds of [Exchange].
const (
	// Document is the page of a tab or of a frame.
	Document ExchangeKind = "document"
	// Data is a fetch, an XHR or a beacon.
	Data ExchangeKind = "data"
	// Asset is a script or a style sheet. It is taken to stay the same for the whole run.
	Asset ExchangeKind = "asset"
	// File is a file that was fetched with no page's request, or that the page made by itself.
	File ExchangeKind = "file"
	// Socket is the opening of a WebSocket. FrameSent and FrameReceived are the frames on it.
	Socket        ExchangeKind = "socket"
	FrameSent     ExchangeKind = "sent"
	FrameReceived ExchangeKind = "received"
	// PersonsPassword is no exchange, and is never stored. Its body is what a person has typed into a password field on the live screen.
	PersonsPassword ExchangeKind = "password"
)

// An Exchange is a request with its answer, or one event on a WebSocket.
type Exchange struct {
	// Number orders the exchanges. A later report with the same number replaces the earlier one.
	Number int64 `json:"number"`
	// From is the number of the exchange that redirected to this one, or that of a frame's socket.
	From int64        `json:"from,omitempty"`
	Kind ExchangeKind `json:"kind"`
	// Time is when the request was sent, in milliseconds since 1970.
	Time int64 `json:"time"`
	// Change is the ID that the request has if it is one of the Changes.
	Change string `json:"change,omitempty"`

	Method string `json:"method"`
	URL    string `json:"url"`
	// Headers are the request's content type, and the headers that the page's own script has set.
	Headers []Header `json:"headers,omitempty"`
	// Body is the request's body, or the frame.
	Body []byte `json:"body,omitempty"`

	// Status is 0 if no answer came.
	Status        int      `json:"status,omitempty"`
	AnswerHeaders []Header `json:"answerHeaders,omitempty"`
	// Answer is the answer's body as the browser reports it. A recording has it in Bodies, at the place Stored, counted from 1.
	Answer []byte `json:"answer,omitempty"`
	Stored int    `json:"stored,omitempty"`
	// IsIncomplete says that the answer's body could not be had. It may have been a stream, or the page may never have read it.
	IsIncomplete bool `json:"incomplete,omitempty"`
	// IsHeld says that a guard kept the request in the browser.
	IsHeld bool `json:"held,omitempty"`
	// IsLongPoll says that the request stayed open for seconds, and did not end.
	IsLongPoll bool `json:"longPoll,omitempty"`
	// Download is the name of the file that the answer was saved as.
	Download string `json:"download,omitempty"`
}

// A Header is one header of a request or an answer.
type Header struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

func headerIn(headers []Header, name string) string {
	for _, header := range headers {
		if strings.EqualFold(header.Name, name) {
			return header.Value
		}
	}
	return ""
}

// Append adds a later part.
func (r *Recording) Append(part Recording) {
	r.Start, r.IsOverLimit = cmp.Or(r.Start, part.Start), r.IsOverLimit || part.IsOverLimit
	r.Bodies, r.Results = append(r.Bodies, part.Bodies...), append(r.Results, part.Results...)
	for name, value := range part.StandIns {
		if r.StandIns == nil {
			r.StandIns = map[string]string{}
		}
		r.StandIns[name] = value
	}
	for _, change := range part.Changes {
		if i := slices.IndexFunc(r.Changes, func(c Change) bool { return c.ID == change.ID }); i >= 0 {
			r.Changes[i] = change
		} else {
			r.Changes = append(r.Changes, change)
		}
	}
	for _, exchange := range part.Exchanges {
		place, isKnown := slices.BinarySearchFunc(r.Exchanges, exchange.Number, byNumber)
		if isKnown {
			r.Exchanges[place] = exchange
		} else {
			r.Exchanges = slices.Insert(r.Exchanges, place, exchange)
		}
	}
}

func byNumber(exchange Exchange, number int64) int { return cmp.Compare(exchange.Number, number) }

func (r *Recording) answerOf(exchange Exchange) []byte {
	if exchange.Stored < 1 || exchange.Stored > len(r.Bodies) {
		return nil
	}
	return r.Bodies[exchange.Stored-1]
}

// size returns the number of bytes that count towards [Limit].
func (r *Recording) size() (size int) {
	for _, body := range r.Bodies {
		size += len(body)
	}
	for _, exchange := range r.Exchanges {
		size += len(exchange.URL) + len(exchange.Body)
		for _, header := range slices.Concat(exchange.Headers, exchange.AnswerHeaders) {
			size += len(header.Name) + len(header.Value)
		}
	}
	for _, result := range r.Results {
		size += len(result.Input) + len(result.Output)
	}
	return size
}

// A storedPart is the line of JSON that a stored part begins with. The bodies follow it as they are.
type storedPart struct {
	Format int `json:"format"`
	Recording
	Sizes []int `json:"sizes,omitempty"`
}

// Encode returns a part as it is stored.
func (r *Recording) Encode() []byte {
	head := storedPart{Format: format, Recording: *r}
	for _, body := range r.Bodies {
		head.Sizes = append(head.Sizes, len(body))
	}
	var packed bytes.Buffer
	writer, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed) // the level is a valid one
	_ = json.NewEncoder(writer).Encode(head)                  // it is plain data, and a buffer takes any write
	for _, body := range r.Bodies {
		_, _ = writer.Write(body)
	}
	_ = writer.Close()
	return packed.Bytes()
}

// Decode reads a part that [Recording.Encode] has written.
func Decode(stored []byte) (Recording, error) {
	unpacked, err := gzip.NewReader(bytes.NewReader(stored))
	if err != nil {
		return Recording{}, fmt.Errorf("it is damaged: %w", err)
	}
	reader := bufio.NewReader(unpacked)
	line, err := reader.ReadBytes('\n')
	var head storedPart
	if err = cmp.Or(err, json.Unmarshal(line, &head)); err != nil {
		return Recording{}, fmt.Errorf("it is damaged: %w", err)
	}
	if head.Format > format {
		return Recording{}, errors.New("a later release of graphrun stored it")
	}
	for _, size := range head.Sizes {
		body := make([]byte, min(max(size, 0), Limit))
		if _, err := io.ReadFull(reader, body); err != nil {
			return Recording{}, fmt.Errorf("it is damaged: %w", err)
		}
		head.Bodies = append(head.Bodies, body)
	}
	return head.Recording, nil
}
