package agent

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
	"github.com/graphrun/graphrun/planner/provider"
)

// A Result is how a run ended, and what it gathered.
type Result struct {
	RunID     string            `json:"run_id"`
	Status    planner.Status    `json:"status"`
	Reason    string            `json:"reason"` // why it did not pass
	Answer    string            `json:"answer"` // Markdown
	Data      json.RawMessage   `json:"data"`
	Verified  []string          `json:"verified"` // the quotes and expectations that code found on the pages
	Extracted []nodes.Extracted `json:"extracted"`
	Downloads []string          `json:"downloads"` // paths
	Steps     int               `json:"steps"`
	Usage     planner.Usage     `json:"usage"`
	History   []nodes.Entry     `json:"history"`
	Values    map[string]any    `json:"values,omitempty"` // of custom nodes
}

func resultOf(runID string, s nodes.State, downloads []string) Result {
	r := Result{
		RunID: runID, Status: s.Status, Reason: s.Reason, Answer: s.Answer, Data: s.Data, Steps: s.Step, Usage: s.Usage, Values: s.Values,
		Verified: listOf(s.Verified), Extracted: listOf(s.Extracted), Downloads: listOf(downloads), History: listOf(s.Ledger),
	}
	if s.Current.Step > 0 { // the run was stopped within a task
		r.History = append(r.History, s.Current)
	}
	if r.Data == nil {
		r.Data = json.RawMessage("{}")
	}
	return r
}

// listOf copies a list, so that an empty one is [] in JSON and not null.
func listOf[T any](list []T) []T { return append([]T{}, list...) }

var errTimedOut = errors.New("timed out")

// conclude turns the end of the graph's run into what Run returns.
func conclude(ctx context.Context, goal Goal, s nodes.State, downloads []string, err error) (Result, error) {
	r := resultOf(goal.RunID, s, downloads)
	if err == nil {
		return r, nil
	}
	r.Status, r.Reason = planner.Failed, err.Error()
	refusal, refused := errors.AsType[*provider.Error](err)
	switch cause := context.Cause(ctx); {
	case errors.Is(cause, errTimedOut):
		r.Reason = cause.Error()
		return r, nil
	case cause != nil:
		r.Reason = "interrupted"
		return r, ctx.Err()
	case refused:
		if inNode, ok := errors.AsType[*graph.NodeError](err); ok {
			err, r.Reason = inNode.Err, inNode.Err.Error()
		}
		// A wrong key, name or address, as opposed to a service in trouble.
		if s.Step == 0 && refusal.Status < 405 && refusal.Status != 200 {
			err = fmt.Errorf("%w: %w", ErrNotStarted, err)
		}
	}
	return r, err
}

func notStarted(goal Goal, err error) (Result, error) {
	return resultOf(goal.RunID, nodes.State{Status: planner.Failed, Reason: err.Error()}, nil), fmt.Errorf("%w: %w", ErrNotStarted, err)
}

var runIDForm = regexp.MustCompile(`^[\pL\pN_][\pL\pN._-]{0,99}$`)

func newRunID() string {
	return time.Now().Format("20060102-150405-") + strings.ToLower(rand.Text()[:5])
}

func downloadDir(stateDir, runID string) string {
	if stateDir == "" {
		return ""
	}
	return filepath.Join(stateDir, "runs", runID, "downloads")
}
