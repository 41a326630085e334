package api_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tmc/langchaingo/llms"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/library"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/runs"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/server"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/server/api"
	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

// fakeWorker needs no browser. A run's goal says what it does, and its answer says what it was told.
type fakeWorker struct{}

func (fakeWorker) Discard(context.Context, string) error { return nil }

func (fakeWorker) Work(ctx context.Context, job runs.Job) runs.Outcome {
	outcome := runs.Outcome{Result: runs.EmptyResult(job.Goal.RunID)}
	outcome.Status = planner.Passed
	question := nodes.Question{Kind: nodes.Approve, Element: "Pay", Key: "pay"}
	var commands runs.Commands
	changed := make(chan runs.Commands, 100)
	job.Commands.Follow(func(latest runs.Commands) { changed <- latest })
	job.Config.OnProgress(nodes.Progress{Kind: nodes.Planned, Text: "I will " + job.Goal.Text})

	switch goal := job.Goal.Text; {
	case job.Next != nil:
		told, _ := json.Marshal(job.Next)
		outcome.Answer = strings.ReplaceAll(string(told), `"`, "")
	case goal == "fail":
		outcome.Status, outcome.Reason, outcome.Checkpoint = planner.Failed, "no such button", time.Now()
	case goal == "meet a sign-in":
		outcome.Status, outcome.Reason, outcome.Checkpoint = planner.NeedsHumanReview, "the session has ended", time.Now()
	case goal == "park":
		outcome.Status, outcome.Question, outcome.Checkpoint = planner.NeedsHumanReview, &question, time.Now()
	case goal == "ask in words":
		outcome.Status, outcome.Checkpoint = planner.NeedsHumanReview, time.Now()
		outcome.Question = &nodes.Question{Kind: nodes.Tell, Text: "Which colour?"}
	case goal == "ask":
		reply, err := job.Config.Approval.Ask(ctx, question)
		if err != nil {
			return outcome.Failing(err)
		}
		outcome.Answer = fmt.Sprint("approved: ", reply.Yes)
	case goal == "work until steered":
		for len(commands.Steering) == 0 {
			select {
			case commands = <-changed:
			case <-ctx.Done():
				return outcome.Failing(ctx.Err())
			}
			if commands.Pause {
				return outcome.Failing(graph.ErrPaused)
			}
		}
		outcome.Answer = "steered: " + commands.Steering[0]
	}
	return outcome
}

// A client has a server in this process, with one worker's place and room for two runs in its queue.
type client struct {
	t       *testing.T
	config  server.Config
	handler http.Handler
	stop    func() error
	runIDs  []string // of the runs that it has started, in order
}

func newClient(t *testing.T) *client {
	dir := t.TempDir()
	c := &client{t: t, config: server.Config{
		Agent:  agent.Config{StateDir: dir, Store: new(graph.MemoryStore), Planner: planner.Config{Model: struct{ llms.Model }{}}},
		Worker: fakeWorker{}, Workers: 1, MaxQueue: 2, Hold: time.Hour,
		Recipes: library.Library(filepath.Join(dir, "recipes")), WebhookSecret: "secret", Log: slog.New(slog.DiscardHandler),
	}}
	c.start()
	t.Cleanup(func() { assert.NoError(t, c.stop()) })
	return c
}

func (c *client) start() {
	s, err := server.Open(c.t.Context(), c.config)
	require.NoError(c.t, err)
	ctx, cancel := context.WithCancel(c.t.Context())
	var working sync.WaitGroup
	working.Go(func() { assert.NoError(c.t, s.Work(ctx)) })
	c.handler = api.New(s, api.Config{Token: "token"})
	c.stop = func() error {
		cancel()
		working.Wait()
		return s.Close()
	}
}

// A step is one request of a scenario, and what must come back. In its route, #1 stands for the path of the first run that was started.
// The route "restart" stops the server and starts another. A route that begins with "until" is asked for until the reply fits.
type step struct {
	route, body string
	status      int
	has         string
}

func (c *client) take(s step) {
	c.t.Helper()
	if s.route == "restart" {
		require.NoError(c.t, c.stop())
		c.start()
		return
	}
	route, repeats := strings.CutPrefix(s.route, "until ")
	for i, id := range c.runIDs {
		route = strings.Replace(route, fmt.Sprint("#", i+1), "/v1/runs/"+id, 1)
	}
	reply := c.send(route, s.body)
	for deadline := time.Now().Add(time.Minute); repeats && !strings.Contains(reply.Body.String(), s.has) && time.Now().Before(deadline); {
		time.Sleep(5 * time.Millisecond)
		reply = c.send(route, s.body)
	}
	require.Equal(c.t, s.status, reply.Code, "%s: %s", s.route, reply.Body)
	require.Contains(c.t, reply.Body.String(), s.has, s.route)
	if id, isNewRun := strings.CutPrefix(reply.Header().Get("Location"), "/v1/runs/"); isNewRun {
		c.runIDs = append(c.runIDs, id)
	}
}

func (c *client) send(route, body string) *httptest.ResponseRecorder {
	method, path, _ := strings.Cut(route, " ")
	request := httptest.NewRequestWithContext(c.t.Context(), method, "http://localhost"+path, strings.NewReader(body))
	request.Header.Set("Authorization", "Bearer token")
	reply := httptest.NewRecorder()
	c.handler.ServeHTTP(reply, request)
	return reply
}
