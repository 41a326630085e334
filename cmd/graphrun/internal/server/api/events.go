package api

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"reflect"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/graphrun/graphrun/cmd/graphrun/internal/runs"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/server"
	"github.com/graphrun/graphrun/internal/shape"
)

const (
	// keepAlive is the longest silence on a stream, so that no proxy closes it.
	keepAlive = 15 * time.Second
	// writeTimeout drops a client that has stopped reading.
	writeTimeout = 30 * time.Second
)

func (a *routes) addEvents() {
	op := giving("text/event-stream", operation(http.MethodGet, "/v1/runs/{id}/events", "stream-events", "Follow a run as server-sent events"))
	op.Description = "The stream begins with the run's first event, or after Last-Event-ID, and ends with the run."
	op.Responses["200"].Content["text/event-stream"].Schema = a.OpenAPI().Components.Schemas.Schema(reflect.TypeFor[server.Event](), true, "")
	route(a, op, func(ctx context.Context, in *eventsInput) (*huma.StreamResponse, error) {
		return a.stream(ctx, in.ID, func(w http.ResponseWriter, r *http.Request) { a.sendEvents(r.Context(), w, in.ID, in.After) })
	})

	latest := operation(http.MethodGet, "/v1/runs/{id}/events/latest", "list-latest-events", "Get a run's latest events, without waiting")
	latest.Description = "It gives at most the last 1,000. It suits a browser, in which a few open streams use up the connections of all tabs."
	route(a, latest, func(ctx context.Context, in *latestEventsInput) (*reply[eventList], error) {
		events, err := a.server.LatestEvents(ctx, in.ID, in.After)
		return replyWith(eventList{Events: events}, err)
	})
}

type latestEventsInput struct {
	ID    string `path:"id"`
	After int64  `query:"after" minimum:"0" doc:"The number of the last event that you have."`
}

type eventList struct {
	Events []server.Event `json:"events"`
}

type eventsInput struct {
	ID    string `path:"id"`
	After int64  `header:"Last-Event-ID" minimum:"0"`
}

// stream serves a long response about a run, if there is such a run and a free place.
func (a *routes) stream(ctx context.Context, id string, serve http.HandlerFunc) (*huma.StreamResponse, error) {
	if _, err := a.server.Summary(ctx, id); err != nil {
		return nil, err
	}
	select {
	case a.streams <- struct{}{}:
	default:
		return nil, &runs.Refusal{Kind: runs.Full, Message: fmt.Sprintf("%d streams are open, which is the limit: close one", mostStreams)}
	}
	return &huma.StreamResponse{Body: func(c huma.Context) {
		defer func() { <-a.streams }()
		r, w := humago.Unwrap(c)
		serve(w, r)
	}}, nil
}

func (a *routes) sendEvents(ctx context.Context, w http.ResponseWriter, id string, after int64) {
	changed, stop := a.server.Watch(id)
	defer stop()
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("X-Accel-Buffering", "no")
	connection := http.NewResponseController(w)
	defer connection.SetWriteDeadline(time.Time{}) //nolint:errcheck // the connection may serve another request
	send := func(text string) bool {
		_ = connection.SetWriteDeadline(time.Now().Add(writeTimeout))
		_, err := io.WriteString(w, text)
		return err == nil && connection.Flush() == nil
	}

	for isOpen := send(""); isOpen; {
		events, over, err := a.server.Events(ctx, id, after)
		if err != nil || over {
			return
		}
		for _, event := range events {
			isOpen = isOpen && send(fmt.Sprintf("id: %d\nevent: %s\ndata: %s\n\n", event.Number, event.Kind, shape.Encode(event)))
			after = event.Number
		}
		if len(events) > 0 {
			continue
		}
		select {
		case <-changed:
		case <-time.After(keepAlive):
			isOpen = send(": still here\n\n")
		case <-ctx.Done():
			return
		}
	}
}
