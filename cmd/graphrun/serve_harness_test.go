package main

import (
	"bufio"
	"encoding/json"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/server"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/planner"
)

type object = map[string]any

// A served is a running `graphrun serve`, and a client of it.
type served struct {
	*process
	url, token string
}

func (u *user) serve(args ...string) *served {
	p := u.start(append([]string{"serve", "--http", "127.0.0.1:0"}, args...)...)
	return p.served()
}

func (p *process) served() *served {
	found := p.await(`console is at (http://\S+)/#token=(\S+)`)
	p.t.Cleanup(func() { p.wait() }) // the end of the test's context has killed it
	return &served{process: p, url: found[1], token: found[2]}
}

func (s *served) kill() {
	require.NoError(s.t, s.Process.Kill())
	s.wait()
}

// open sends a text as it is, and anything else as JSON. The headers are names and values in turn.
func (s *served) open(route string, body any, headers ...string) *http.Response {
	s.t.Helper()
	text, isText := body.(string)
	if !isText && body != nil {
		text = string(shape.Encode(body))
	}
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(s.t.Context(), method, s.url+path, strings.NewReader(text))
	require.NoError(s.t, err)
	request.Header.Set("Authorization", "Bearer "+s.token)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	require.NoError(s.t, err, s.log.String())
	return response
}

// call requires a status, and returns the body.
func (s *served) call(status int, route string, body any, headers ...string) string {
	s.t.Helper()
	response := s.open(route, body, headers...)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(s.t, err)
	require.Equal(s.t, status, response.StatusCode, "%s: %s", route, text)
	if status >= http.StatusBadRequest {
		assert.Equal(s.t, "application/problem+json", response.Header.Get("Content-Type"))
	}
	return string(text)
}

func decode[T any](t testing.TB, text string) (value T) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(text), &value), text)
	return value
}

// submit returns the run's path.
func (s *served) submit(request object, headers ...string) string {
	s.t.Helper()
	return "/v1/runs/" + decode[agent.Result](s.t, s.call(202, "POST /v1/runs", request, headers...)).RunID
}

// ends waits for a run's end or question, and requires its status.
func (s *served) ends(run string, status planner.Status) agent.Result {
	s.t.Helper()
	text := s.call(200, "GET "+run+"?wait=2m", nil)
	result := decode[agent.Result](s.t, text)
	require.Equal(s.t, status, result.Status, text)
	return result
}

func (s *served) becomes(run string, status planner.Status) {
	s.t.Helper()
	until(s.t, func() bool { return decode[agent.Result](s.t, s.call(200, "GET "+run, nil)).Status == status })
}

// parks waits until a run that needs a person has given up its browser.
func (s *served) parks(run string) {
	s.t.Helper()
	s.await("run " + filepath.Base(run) + ": needs_human_review")
}

func (s *served) list(query string) []server.Summary {
	return decode[struct{ Runs []server.Summary }](s.t, s.call(200, "GET /v1/runs"+query, nil)).Runs
}

// events reads a run's stream to its end.
func (s *served) events(run string, headers ...string) (events []server.Event) {
	lines := bufio.NewScanner(strings.NewReader(s.call(200, "GET "+run+"/events", nil, headers...)))
	for lines.Scan() {
		if data, isData := strings.CutPrefix(lines.Text(), "data: "); isData {
			events = append(events, decode[server.Event](s.t, data))
		}
	}
	return events
}

func until(t testing.TB, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(30 * time.Millisecond) {
		require.True(t, time.Now().Before(deadline), "it did not come about")
	}
}

// A receiver takes webhooks, and fails while it is down.
type receiver struct {
	*httptest.Server
	mu       sync.Mutex
	isDown   bool
	received []delivery
}

type delivery struct {
	header  http.Header
	body    string
	refused bool
}

func newReceiver(t *testing.T, isDown bool) *receiver {
	r := &receiver{isDown: isDown}
	r.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		r.mu.Lock()
		defer r.mu.Unlock()
		r.received = append(r.received, delivery{request.Header, string(body), r.isDown})
		if r.isDown {
			w.WriteHeader(http.StatusBadGateway)
		}
	}))
	t.Cleanup(r.Close)
	return r
}

func (r *receiver) comeUp() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.isDown = false
}

// await returns the deliveries that were taken, or those that were refused, once there are n.
func (r *receiver) await(t *testing.T, n int, refused bool) (found []delivery) {
	t.Helper()
	until(t, func() bool {
		r.mu.Lock()
		defer r.mu.Unlock()
		found = slices.DeleteFunc(slices.Clone(r.received), func(d delivery) bool { return d.refused != refused })
		return len(found) >= n
	})
	return found
}

// stored returns all that is in the state folder.
func (u *user) stored() string {
	var all strings.Builder
	require.NoError(u.t, filepath.WalkDir(u.state, func(path string, _ fs.DirEntry, err error) error {
		data, _ := os.ReadFile(path) // a folder has none
		all.Write(data)
		return err
	}))
	return all.String()
}
