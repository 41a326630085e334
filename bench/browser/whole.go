package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/graphrun/graphrun/bench/internal/must"
	"github.com/graphrun/graphrun/bench/internal/program"
)

// whole times `graphrun replay` from its start to its exit, with every guard on, beside the Playwright script's process.
// An earlier build, if there is one, is timed as well. They take turns, so that a busy machine slows each alike.
func whole(ctx context.Context, s *site, sc scenario, browser, earlier string, rounds int) error {
	dir := must.Get(os.MkdirTemp("", "bench"))
	defer os.RemoveAll(dir)
	graphrun, recipeFile := program.Build(dir), filepath.Join(dir, "recipe.yaml")
	must.Do(os.WriteFile(recipeFile, recipeOf(sc), 0o600))

	replayBy := func(binary string) func() error {
		return func() error {
			output, err := exec.CommandContext(ctx, binary, "replay", recipeFile, "--headless", "--state-dir", dir).CombinedOutput()
			if err != nil {
				return fmt.Errorf("%w: %s", err, output)
			}
			return nil
		}
	}
	type entrant struct {
		name             string
		run              func() error
		processes, calls []time.Duration
	}
	script := &entrant{name: "the script", run: func() error { return peer{browser: browser}.playwright(ctx, []scenario{sc}) }}
	entrants := []*entrant{script, {name: "graphrun replay", run: replayBy(graphrun)}}
	if earlier != "" {
		entrants = append(entrants, &entrant{name: "the earlier build", run: replayBy(earlier)})
	}

	for range 2*rounds + 1 {
		for _, e := range entrants {
			started := time.Now()
			if err := e.run(); err != nil {
				return err
			}
			e.processes = append(e.processes, time.Since(started))
			e.calls = append(e.calls, must.Get(s.median(sc, 1)))
		}
	}
	for _, e := range entrants {
		process, calls := middle(e.processes), middle(e.calls)
		fmt.Printf("%s, %s: the whole process %.2f s, %.2fx; its calls alone %.2f s, %.2fx\n",
			sc.Name, e.name, process, process/middle(script.processes), calls, calls/middle(script.calls))
	}
	return nil
}

func middle(times []time.Duration) float64 {
	return slices.Sorted(slices.Values(times))[len(times)/2].Seconds()
}

// recipeOf writes a scenario as JSON, which is YAML too.
func recipeOf(sc scenario) []byte {
	type object = map[string]any
	var steps []object
	for _, c := range slices.Concat(sc.Pages...) {
		step := object{"tool": "browser_click", "target": object{"role": c.Role, "name": c.Name}}
		if c.Text != "" {
			step["tool"], step["args"] = "browser_type", object{"text": c.Text}
		}
		steps = append(steps, step)
	}
	return must.Get(json.Marshal(object{"version": 1, "goal": "Fill in the form", "url": sc.URL, "steps": steps, "checks": []string{"Done"}}))
}
