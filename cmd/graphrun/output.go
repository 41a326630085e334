package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/planner"
)

// conclude prints a run's result, and returns its exit code as an error.
func (a *app) conclude(ctx context.Context, flags *agentFlags, result agent.Result, runErr error) error {
	notStarted := errors.Is(runErr, agent.ErrNotStarted)
	var err error
	if flags.json {
		err = writeJSON(a.stdout, result)
	} else if !notStarted {
		_, err = io.WriteString(a.stdout, printable(asText(result)))
	}
	if notStarted {
		return runErr
	}
	a.console.summary(result)
	a.console.wayOn(result, runErr)
	switch {
	case err != nil:
		a.console.problem(fmt.Errorf("write the result: %w", err))
	case runErr != nil && ctx.Err() != nil:
		return exit(exitInterrupted)
	case result.Status == planner.Passed:
		return nil
	case result.Status == planner.NeedsHumanReview:
		return exit(exitNeedsPerson)
	}
	return exit(exitFailed)
}

func writeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// asText is the answer with its data, or with no answer, whatever was gathered.
func asText(result agent.Result) string {
	var parts []string
	if result.Answer != "" {
		parts = append(parts, result.Answer)
	}
	if data := string(result.Data); data != "{}" {
		parts = append(parts, indented(result.Data))
	} else {
		for _, e := range result.Extracted {
			parts = append(parts, fmt.Sprintf("%s (%s):\n%s", e.Task, e.URL, indented(e.Data)))
		}
	}
	for _, path := range result.Downloads {
		parts = append(parts, "Downloaded "+path)
	}
	if len(parts) == 0 {
		return ""
	}
	return strings.Join(parts, "\n\n") + "\n"
}

func indented(data json.RawMessage) string {
	var b bytes.Buffer
	if json.Indent(&b, data, "", "  ") != nil {
		return string(data)
	}
	return b.String()
}
