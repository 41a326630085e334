package mcpserver

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/internal/runid"
	"github.com/graphrun/graphrun/internal/shape"
)

// A client sends a request again if its stream has broken. This file sees to it that a request with a key does its work once.

const (
	keyArgument = "idempotency_key"
	keyProperty = `"` + keyArgument + `":{"type":"string","description":"a new random text for each request that you mean; if the request is sent again with it, its work is not done twice"}`
	// requestSetting is stored with a keyed run, and stands for the request that started it.
	requestSetting = "mcp-request"
)

// requestKeys are the keys that requests have come with.
type requestKeys struct {
	mu sync.Mutex
	// inUse has a channel for each key whose request is being answered, which is closed when it has been.
	inUse map[string]chan struct{}
	// resumed has, by the digest of each keyed request to resume a run, the time of the checkpoint that it was meant for.
	resumed sync.Map
}

// take waits until no other request with the key is being answered.
func (k *requestKeys) take(ctx context.Context, key string) (release func(), _ error) {
	for {
		k.mu.Lock()
		done, isInUse := k.inUse[key]
		if !isInUse {
			if done = make(chan struct{}); k.inUse == nil {
				k.inUse = map[string]chan struct{}{}
			}
			k.inUse[key] = done
			k.mu.Unlock()
			return func() {
				k.mu.Lock()
				defer k.mu.Unlock()
				delete(k.inUse, key)
				close(done)
			}, nil
		}
		k.mu.Unlock()
		select {
		case <-done:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// digestOf stands for all of a request's arguments. Its key is among them and is not stored, so no password can be guessed from it.
func digestOf(request mcp.CallToolRequest) string {
	return fmt.Sprintf("%x", sha256.Sum256(shape.Encode(request.GetArguments())))
}

// oncePerKey gives a goal its run's ID, and has it started. The ID of a keyed run follows from its key, so it is found again
// also after a restart. A worker returns the result of a run that has ended, and goes on with one that was cut off.
func (s *Server) oncePerKey(ctx context.Context, request mcp.CallToolRequest, goal agent.Goal, start func(agent.Goal) (*mcp.CallToolResult, error)) (*mcp.CallToolResult, error) {
	key := request.GetString(keyArgument, "")
	if key == "" {
		goal.RunID = runid.New()
		return start(goal)
	}
	release, err := s.keys.take(ctx, key)
	if err != nil {
		return nil, err
	}
	defer release()
	goal.RunID = fmt.Sprintf("key-%.10x", sha256.Sum256([]byte(key)))
	goal.Settings = maps.Collect(maps.All(goal.Settings))
	goal.Settings[requestSetting] = []string{digestOf(request)}

	earlier, isInBackground := s.background.Find(goal.RunID)
	stored, err := agent.Load(ctx, s.config.Agent, goal.RunID)
	switch {
	case errors.Is(err, graph.ErrNotFound) && !isInBackground:
		return start(goal)
	case errors.Is(err, graph.ErrNotFound):
		stored.Goal = earlier.Job.Goal
	case err != nil:
		return nil, err
	}
	if !slices.Equal(stored.Goal.Settings[requestSetting], goal.Settings[requestSetting]) {
		return nil, fmt.Errorf("this %s came with another request, the run %s: use a new key for a new run", keyArgument, goal.RunID)
	}
	if isInBackground {
		return asRepeat(s.awaitResult(ctx, goal.RunID, 0))
	}
	return asRepeat(start(goal))
}

// resumeOncePerKey keeps a yes that is sent again from answering the run's next question.
func (s *Server) resumeOncePerKey(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	key, runID := request.GetString(keyArgument, ""), request.GetString("run_id", "")
	if key == "" {
		return s.resumeTask(ctx, request)
	}
	release, err := s.keys.take(ctx, key)
	if err != nil {
		return nil, err
	}
	defer release()
	stored, err := agent.Load(ctx, s.config.Agent, runID)
	if err != nil {
		return nil, err
	}
	meantFor, isRepeat := s.keys.resumed.LoadOrStore(digestOf(request), stored.Updated)
	if at, _ := meantFor.(time.Time); isRepeat && (!at.Equal(stored.Updated) || s.background.IsGoing(runID)) {
		return asRepeat(s.awaitResult(ctx, runID, 0))
	}
	return s.resumeTask(ctx, request)
}

// asRepeat tells a model that has used a key again by mistake that the result is not that of new work.
func asRepeat(result *mcp.CallToolResult, err error) (*mcp.CallToolResult, error) {
	if err == nil {
		result.Content = append(result.Content, mcp.NewTextContent("This "+keyArgument+" was used before, so this is that earlier request's run. A new run needs a new key."))
	}
	return result, err
}
