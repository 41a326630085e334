package mcpserver

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/advice"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/runs"
	"github.com/graphrun/graphrun/nodes"
)

const (
	mostRunning = 8 // each has a browser of its own
	longestWait = 50 * time.Second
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
	return s.oncePerKey(ctx, request, goal, func(goal agent.Goal) (*mcp.CallToolResult, error) {
		return s.inBackground(ctx, runs.Job{Goal: goal})
	})
}

func (s *Server) getTask(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	wait := min(request.GetFloat("wait", 0), longestWait.Seconds())
	return s.awaitResult(ctx, request.GetString("run_id", ""), time.Duration(wait*float64(time.Second)))
}

func (s *Server) cancelTask(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	runID := request.GetString("run_id", "")
	if !s.background.IsGoing(runID) {
		return nil, fmt.Errorf("the run %q is not going in the background, so nothing was cancelled; one that waits for approval is refused with browser_resume_task", runID)
	}
	if _, err := s.queue.Apply(ctx, runID, runs.Event{Kind: runs.Cancel}); err != nil {
		return nil, err
	}
	return s.awaitResult(ctx, runID, longestWait)
}

// awaitResult returns a run's result, or its last step if it has not stopped in that time.
func (s *Server) awaitResult(ctx context.Context, runID string, wait time.Duration) (*mcp.CallToolResult, error) {
	_, _ = s.queue.Await(ctx, runID, wait, runs.Status.HasStopped) // however that ends, the run is shown as it is
	run, isKnown := s.background.Find(runID)
	switch {
	case !isKnown:
		return s.storedResult(ctx, runID)
	case !run.Status.HasStopped():
		return progressOf(run), nil
	case run.Status == runs.Cancelled:
		run.Outcome.Status, run.Outcome.Reason, run.Outcome.Err = run.Status.Public(), "a client cancelled it", nil
	}
	return resultOfRun(run.Outcome)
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

// inBackground starts a job that outlives the client's request, and answers with the run's ID.
func (s *Server) inBackground(ctx context.Context, job runs.Job) (*mcp.CallToolResult, error) {
	runID := job.Goal.RunID
	job.Config = s.config.Agent
	job.Config.OnProgress = func(p nodes.Progress) {
		s.background.NoteStep(runID, describe(p))
		s.queue.Wake(runID)
	}
	changed, stop := s.queue.Watch(runID)
	defer stop()
	if err := s.background.Add(job, mostRunning); err != nil {
		return nil, err
	}
	s.queue.Added()

	ctx, cancel := context.WithTimeout(ctx, startWait)
	defer cancel()
	run, _ := s.background.Find(runID)
	for run.LastStep == "" && !run.Status.HasStopped() && ctx.Err() == nil {
		select {
		case <-changed:
		case <-ctx.Done():
		}
		run, _ = s.background.Find(runID)
	}
	if errors.Is(run.Outcome.Err, agent.ErrNotStarted) {
		s.background.Forget(runID) // what the store has of the run still holds
		return nil, run.Outcome.Err
	}
	return progressOf(run), nil
}

func progressOf(run runs.Remembered) *mcp.CallToolResult {
	return structured(struct {
		RunID    string      `json:"run_id"`
		Status   runs.Status `json:"status"`
		LastStep string      `json:"last_step,omitempty"`
	}{run.Job.Goal.RunID, runs.Running, run.LastStep})
}
