package agent

import (
	"context"
	"fmt"
	"slices"

	"github.com/graphrun/graphrun/agent/internal/recorder"
	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/recording"
	"github.com/graphrun/graphrun/internal/weburl"
	"github.com/graphrun/graphrun/planner"
	"github.com/graphrun/graphrun/planner/recipe"
)

// A Demonstration is what a person did in a browser, with a recording of what the site answered. It is kept in memory only.
type Demonstration struct {
	run      recordedRun
	gestures []executor.Gesture
	lastPage executor.Sight
}

// WatchPerson opens the goal's address, and follows what a person does there, until the context
// ends or the window is closed. It calls started once the person may begin.
func WatchPerson(ctx context.Context, config executor.Config, goal Goal, started func()) (*Demonstration, error) {
	goal, config.Secrets = goal.withoutPassword(config.Secrets)
	goal, err := goal.completed(config.Secrets)
	if err != nil {
		return nil, err
	}
	if config.CDPURL+config.MCPURL == "" {
		config.Recorder = recording.NewRecorder(recording.Recording{}, nil)
		config.Recorder.Begin(startOf(config))
	}
	d := &Demonstration{run: recordedRun{goal: goal}}
	if err := d.watch(ctx, config, started); err != nil {
		return nil, err
	}
	// Which texts were passwords is known only now, so nothing has been flushed before.
	if config.Recorder != nil {
		d.run.recording, _ = config.Recorder.Finish() // only a log can fail
	}
	return d, nil
}

func (d *Demonstration) watch(ctx context.Context, config executor.Config, started func()) error {
	browser, err := executor.Open(ctx, config)
	if err != nil {
		return err
	}
	defer browser.Close()
	goal, seen, start := d.run.goal, &d.run.state, d.run.goal.start()
	browser.UseSecretMemory(&seen.Memo.Secrets)
	if _, err := browser.Do(ctx, executor.Call{Tool: "browser_navigate", Args: map[string]any{"url": start}}, nil); err != nil {
		bare, _ := weburl.CutUser(start)
		return fmt.Errorf("cannot open %s: %w", bare, err)
	}
	if config.ProfileDir != "" && config.Recorder != nil {
		storage, _ := browser.Storage(ctx) // without it a proof may fail, and the recipe is still made
		config.Recorder.NoteStorage(string(storage))
	}
	if d.gestures, d.lastPage, err = browser.Watch(ctx, started); err != nil {
		return err
	}
	seen.Status, seen.Goal = planner.Passed, goal.fill(goal.Text)
	seen.Ledger, seen.Downloads = recorder.LedgerOf(d.gestures, goal.Text, goal.Vars), browser.Downloads()
	for _, secret := range browser.Secrets() {
		d.run.secrets = append(d.run.secrets, secret.Name)
	}
	return nil
}

// Compile is [Compile] for a demonstration, with no model. Its context must be another than the one that ended the watch.
//
// The recipe checks for what the goal expects, or else for what the last page newly showed.
// Passwords become secrets, and the goal's variables stand where their values were used.
func (d *Demonstration) Compile(ctx context.Context, config Config) (Compiled, error) {
	// The browser has made secrets of the passwords in the gestures already, but it does not know the goal's variables.
	c := newConcealer(d.run.goal, d.run.state, nil)
	goal := c.goal(d.run.goal)
	for _, name := range c.vars {
		goal.Vars[name] = "the password"
	}
	isSecret := func(name string) bool { return slices.Contains(d.run.secrets, name) }
	draft, err := recorder.RecordGestures(c.forRecipe(goal, d.run.state, isSecret), d.gestures, d.lastPage)
	if err != nil {
		return Compiled{}, err
	}
	proof, err := proveAsSaved(draft.Recipe, func(saved *recipe.Recipe) (Proof, error) { return d.Prove(ctx, config, saved) })
	return Compiled{Recipe: draft.Recipe, Verdict: proof.Verdict, Reason: proof.Reason, Warnings: draft.Warnings}, err
}

// Prove is [Prove] for a demonstration.
func (d *Demonstration) Prove(ctx context.Context, config Config, r *recipe.Recipe) (Proof, error) {
	return d.run.prove(ctx, config, r)
}
