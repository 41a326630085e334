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
// The two take turns, so that a busy machine slows both.
func whole(ctx context.Context, s *site, sc scenario, browser string, rounds int) error {
	dir := must.Get(os.MkdirTemp("", "bench"))
	defer os.RemoveAll(dir)
	graphrun, recipeFile := program.Build(dir), filepath.Join(dir, "recipe.yaml")
	must.Do(os.WriteFile(recipeFile, recipeOf(sc), 0o600))

	replay := func() error {
		output, err := exec.CommandContext(ctx, graphrun, "replay", recipeFile, "--headless", "--state-dir", dir).CombinedOutput()
		if err != nil {
			return fmt.Errorf("%w: %s", err, output)
		}
		return nil
	}
	script := func() error { return peer{browser: browser}.playwright(ctx, []scenario{sc}) }

	var processes, calls [2][]time.Duration
	for range 2*rounds + 1 {
		for i, run := range []func() error{replay, script} {
			started := time.Now()
			if err := run(); err != nil {
				return err
			}
			processes[i] = append(processes[i], time.Since(started))
			calls[i] = append(calls[i], must.Get(s.median(sc, 1)))
		}
	}
	for name, times := range map[string][2][]time.Duration{"the whole process": processes, "its calls alone": calls} {
		ours, floor := middle(times[0]), middle(times[1])
		fmt.Printf("%s, %s: graphrun replay %.2f s, the script %.2f s, %.2fx\n", sc.Name, name, ours, floor, ours/floor)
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
