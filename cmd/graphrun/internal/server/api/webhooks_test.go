package api_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/internal/testkit/noticetest"
	"github.com/graphrun/graphrun/planner"
)

// An execution is one of n8n's. Its address takes one request each time that it stands at a Wait node, and else answers 409.
type execution struct {
	mu      sync.Mutex
	waiting chan agent.Result // nil while it is running or has finished
	refused atomic.Int32
}

func (e *execution) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.waiting == nil {
		e.refused.Add(1)
		w.WriteHeader(http.StatusConflict)
		return
	}
	var result agent.Result
	_ = json.NewDecoder(r.Body).Decode(&result) // the test finds an empty one
	e.waiting <- result
	e.waiting = nil
}

// wait enters the Wait node. The function that it returns gives what has resumed the execution.
func (e *execution) wait() func() agent.Result {
	e.mu.Lock()
	defer e.mu.Unlock()
	resumed := make(chan agent.Result, 1)
	e.waiting = resumed
	return func() agent.Result {
		select {
		case result := <-resumed:
			return result
		case <-time.After(time.Minute):
			return agent.Result{}
		}
	}
}

func TestEachItemOfAnN8nLoopIsResumedByTheEndOfItsOwnRun(t *testing.T) {
	c, n8n := newClient(t), new(execution)
	address := httptest.NewServer(n8n)
	defer address.Close()
	start := func(goal string) {
		c.take(step{"POST /v1/runs", fmt.Sprintf(`{"goal": %q, "webhook": %q, "webhook_on": "end"}`, goal, address.URL), 202, "run_id"})
	}

	for i, item := range []struct {
		goal, command, body string
		status              planner.Status
	}{
		{"ask", "answer", yes, planner.Passed},
		{"park", "cancel", "", "cancelled"},
		{"meet a sign-in", "resume", "", planner.Passed},
		{"fail", "", "", planner.Failed},
	} {
		resumed := n8n.wait()
		start(item.goal)
		if item.command != "" {
			c.take(step{fmt.Sprint("until GET #", i+1), "", 200, needsYou})
			c.take(step{fmt.Sprintf("POST #%d/%s", i+1, item.command), item.body, 200, "run_id"})
		}
		result := resumed()
		require.Equal(t, c.runIDs[i], result.RunID, item.goal)
		require.Equal(t, item.status, result.Status, item.goal)
	}
	c.take(step{"POST #4/resume", "", 200, "run_id"}) // which must not resume n8n for the next item
	c.take(step{"until GET #4", "", 200, `"passed"`})
	assert.Zero(t, n8n.refused.Load())

	start("end before n8n has come to its Wait node")
	require.Eventually(t, func() bool { return n8n.refused.Load() > 0 }, time.Minute, 5*time.Millisecond)
	assert.Equal(t, c.runIDs[4], n8n.wait()().RunID)

	c.take(step{"POST /v1/runs", `{"goal": "greet", "webhook_on": "end"}`, 422, "needs a webhook"})
	c.take(step{"POST /v1/runs", `{"goal": "greet", "webhook": "` + address.URL + `", "webhook_on": "finish"}`, 422, "webhook_on"})
}

func TestAWebhookThatKeepsFailingIsAWarningAndANoticeUntilItArrives(t *testing.T) {
	c, person := newClient(t), noticetest.Webhook(t)
	var status, tries atomic.Int32
	receiver := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(int(status.Load()))
		tries.Add(1)
	}))
	defer receiver.Close()
	start := step{"POST /v1/runs", fmt.Sprintf(`{"goal": "greet", "webhook": "%s/key-in-path", "notify": %q}`, receiver.URL, person.Address), 202, "run_id"}
	listed := func() string { return c.send("GET /v1/runs", "").Body.String() }
	awaitTry := func(n int32) {
		require.Eventually(t, func() bool { return tries.Load() >= n }, time.Minute, 5*time.Millisecond)
	}

	status.Store(http.StatusBadGateway)
	c.take(start)
	for try := int32(1); try < 7; try++ {
		awaitTry(try)
		if try == 2 {
			assert.NotContains(t, listed(), "webhook_problem", "one failure is no cause for alarm")
		}
		c.take(step{route: "restart"}) // which tries again at once
	}
	c.take(step{"until GET /v1/runs", "", 200, "502 Bad Gateway. It is tried again"})
	assert.Regexp(t, `^Failed: the webhook of greet\n\nThe run's status is passed.*502`, person.Await(1))
	assert.NotContains(t, listed(), "key-in-path")

	status.Store(http.StatusOK)
	c.take(step{route: "restart"})
	require.Eventually(t, func() bool { return !strings.Contains(listed(), "webhook_problem") }, time.Minute, 5*time.Millisecond)

	status.Store(http.StatusGone)
	c.take(start)
	c.take(step{"until GET #2/details", "", 200, "410 Gone. It is not tried again"})
}
