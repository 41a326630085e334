package main

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/planner"
	"github.com/graphrun/graphrun/planner/recipe"
)

// The verdicts on a recipe. The last is the evaluation's own, for a run of which no recipe could be made.
const (
	proven    = "proven"
	unproven  = "unproven"
	disproven = "disproven"
	noRecipe  = "none"
)

// A savedRecipe is what the agent says of the recipe that it made of a run.
type savedRecipe struct {
	Verdict  string   `json:"verdict"`
	Reason   string   `json:"reason,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
	// Usage is what the model was asked in order to rewrite the recipe. The run's own usage does not include it.
	Usage   planner.Usage `json:"usage"`
	Seconds float64       `json:"seconds"`

	// replay runs the recipe with no model. It is nil if there is no recipe.
	replay func(ctx context.Context, vars map[string]string) (claim, error)
}

// saveRecipe keeps the recipe of a run in dir. A replay reads that text, as a user's would.
func saveRecipe(ctx context.Context, config agent.Config, runID, dir string) savedRecipe {
	config.Planner.ConversationDir = filepath.Join(dir, "rewrite")
	started := time.Now()
	made, err := agent.Compile(ctx, config, runID)
	saved := savedRecipe{Verdict: string(made.Verdict), Reason: made.Reason, Warnings: made.Warnings, Usage: made.Usage, Seconds: time.Since(started).Seconds()}
	var text []byte
	if err == nil {
		text, err = made.YAML()
		err = cmp.Or(err, os.WriteFile(filepath.Join(dir, "recipe.yaml"), text, 0o600))
	}
	if err != nil {
		saved.Verdict, saved.Reason = noRecipe, err.Error()
	} else {
		saved.replay = func(ctx context.Context, vars map[string]string) (claim, error) {
			return replay(ctx, config, text, vars, dir)
		}
	}
	return saved
}

// replay runs a recipe with no model, and keeps the result in dir.
func replay(ctx context.Context, config agent.Config, text []byte, vars map[string]string, dir string) (claim, error) {
	parsed, err := recipe.Parse(text)
	if err != nil {
		return claim{}, err
	}
	config.Planner.Model = nil
	result, err := agent.Run(ctx, config, agent.Goal{Recipe: parsed, Vars: vars})
	return claimOf(result), cmp.Or(err, writeJSON(filepath.Join(dir, "replay.json"), result))
}
