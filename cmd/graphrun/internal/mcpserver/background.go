package mcpserver

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/advice"
	"github.com/graphrun/graphrun/internal/runid"
	"github.com/graphrun/graphrun/internal/safely"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

const (
	mostRunning    = 8   // each has a browser of its own
	mostRemembered = 100 // older runs are read from the store
	longestWait    = 50 * time.Second
)

// The statuses of a run that has no result of its own.
const (
	running   planner.Status = "running"
	cancelled planner.Status = "cancelled"
)

// addBackgroundTools offers the tools for a run that outlasts a client's timeout.
func (s *Server) addBackgroundTools() {
	s.add("browser_start_task", "Start what browser_run_task does, and return its run_id at once. Follow it with browser_get_task.",
		s.goalSchema(), changesSites, s.startTask)
	s.add("browser_get_task", "Return a run's result, or the status running with its last step.",
		`{"type":"object","properties":{"run_id":{"type":"string"},
		"wait":{"type":"number","minimum":0,"description":"seconds to wait for its end, up to 50"}},"required":["run_id"]}`, readsOnly, s.getTask)
	s.add("browser_cancel_task", "Stop a run that was started with browser_start_task. What it has done stays done.",
		`{"type":"object","properties":{"run_id":{"type":"string"}},"required":["run_id"]}`, changesOurOwn, s.cancelTask)
}

func (s *Server) startTask(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	goal, err := s.goalOf(request)
	if err != nil {
		return nil, err
	}
	goal.RunID = runid.New()
	return s.inBackground(ctx, goal.RunID, func(ctx context.Context, config agent.Config) (agent.Result, error) {
		return agent.Run(ctx, config, goal)
	})
}

func (s *Server) getTask(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	runID := request.GetString("run_id", "")
	run := s.background.find(runID)
	if run == nil {
		return s.storedResult(ctx, runID)
	}
	wait := min(request.GetFloat("wait", 0), longestWait.Seconds())
	return run.await(ctx, time.Duration(wait*float64(time.Second)))
}

func (s *Server) cancelTask(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	runID := request.GetString("run_id", "")
	run := s.background.find(runID)
	if run == nil || run.hasEnded() {
		return nil, fmt.Errorf("the run %q is not going in the background, so nothing was cancelled; one that waits for approval is refused with browser_resume_task", runID)
	}
	run.cancel()
	return run.await(ctx, longestWait)
}

func (s *Server) storedResult(ctx context.Context, runID string) (*mcp.CallToolResult, error) {
	stored, err := agent.Load(ctx, s.config.Agent, runID)
	if err != nil {
		return nil, err
	}
	if stored.Status == "" {
		stored.Status, stored.Reason = "unfinished", "it was cancelled or cut off, or is going on elsewhere; browser_resume_task goes on with it"
	}
	return structured(advice.Result(stored.Result)), nil
}

// startWait is how long a run's first step is awaited, so that a start that fails is the request's own error.
const startWait = 3 * time.Second

// inBackground starts work that outlives the client's request, and answers with the run's ID.
func (s *Server) inBackground(request context.Context, runID string, work func(context.Context, agent.Config) (agent.Result, error)) (*mcp.CallToolResult, error) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(request))
	run := &backgroundRun{id: runID, cancel: cancel, ended: make(chan struct{})}
	if err := s.background.add(run); err != nil {
		cancel()
		return nil, err
	}
	config := s.config.Agent
	begun := make(chan struct{})
	config.OnProgress = func(p nodes.Progress) {
		if run.lastStep.Swap(new(describe(p))) == nil {
			close(begun)
		}
	}
	go func() {
		defer close(run.ended)
		defer cancel()
		run.err = safely.Call(func() (err error) {
			run.result, err = work(ctx, config)
			return err
		})
		switch {
		case run.err != nil && ctx.Err() != nil:
			run.result.RunID, run.result.Status, run.result.Reason, run.err = runID, cancelled, "a client cancelled it", nil
		case run.result.Status == "":
			run.result = agent.Result{RunID: runID, Status: planner.Failed, Reason: run.err.Error()}
		}
	}()
	select {
	case <-begun:
	case <-time.After(startWait):
	case <-run.ended:
		if errors.Is(run.err, agent.ErrNotStarted) {
			return nil, errors.Join(run.err, s.background.forget(runID)) // what the store has of the run still holds
		}
	}
	return run.progress(), nil
}

// A backgroundRun is a run that no request waits for.
type backgroundRun struct {
	id       string
	cancel   context.CancelFunc
	lastStep atomic.Pointer[string]

	ended  chan struct{} // closed once result and err are set
	result agent.Result
	err    error
}

func (r *backgroundRun) hasEnded() bool {
	select {
	case <-r.ended:
		return true
	default:
		return false
	}
}

func (r *backgroundRun) await(ctx context.Context, wait time.Duration) (*mcp.CallToolResult, error) {
	select {
	case <-r.ended:
	case <-time.After(wait):
	case <-ctx.Done():
	}
	if r.hasEnded() {
		return resultOfRun(r.result, r.err)
	}
	return r.progress(), nil
}

func (r *backgroundRun) progress() *mcp.CallToolResult {
	return structured(struct {
		RunID    string         `json:"run_id"`
		Status   planner.Status `json:"status"`
		LastStep *string        `json:"last_step,omitempty"`
	}{r.id, running, r.lastStep.Load()})
}

// backgroundRuns are the runs that this server has started, by their IDs. The zero value has none.
type backgroundRuns struct {
	mu   sync.Mutex
	runs map[string]*backgroundRun
}

func (b *backgroundRuns) find(runID string) *backgroundRun {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.runs[runID]
}

func (b *backgroundRuns) add(run *backgroundRun) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	var ended []string
	for _, id := range slices.Sorted(maps.Keys(b.runs)) { // an ID starts with its time
		if b.runs[id].hasEnded() {
			ended = append(ended, id)
		}
	}
	switch {
	case b.runs[run.id] != nil:
		return errStillRunning(run.id)
	case len(b.runs)-len(ended) >= mostRunning:
		return fmt.Errorf("%d runs are going already: wait for one to end, or cancel one", mostRunning)
	case len(ended) >= mostRemembered:
		delete(b.runs, ended[0])
	case b.runs == nil:
		b.runs = map[string]*backgroundRun{}
	}
	b.runs[run.id] = run
	return nil
}

// forget drops a run's result, which is about to be outdated. It refuses a run that is still going.
func (b *backgroundRuns) forget(runID string) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if run := b.runs[runID]; run != nil && !run.hasEnded() {
		return errStillRunning(runID)
	}
	delete(b.runs, runID)
	return nil
}

func errStillRunning(runID string) error {
	return fmt.Errorf("the run %q is still going: follow it with browser_get_task", runID)
}

func (b *backgroundRuns) stopAll() {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, run := range b.runs {
		run.cancel()
	}
	for _, run := range b.runs {
		<-run.ended
	}
}
