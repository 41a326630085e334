package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/pflag"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/library"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/nodes"
)

func (o *outputFlags) registerMemory(f *pflag.FlagSet) {
	f.StringVar(&o.memory, "recipes", "", "keep each run that passes in this `DIR`, and replay one that fits the goal before any model is asked")
}

// recall returns the goal with a saved recipe, if --recipes has one that fits it.
func (o *outputFlags) recall(a *app, flags *agentFlags, goal agent.Goal) (agent.Goal, error) {
	if o.memory == "" {
		return goal, nil
	}
	if err := os.MkdirAll(o.memory, 0o700); err != nil {
		return goal, fmt.Errorf("--recipes takes a folder of recipes: %w", err)
	}
	browser, _ := flags.browser.resolve(a) // the run reports what is wrong with it
	found, unreadable := library.Library(o.memory).Recall(goal, browser.Secrets)
	for _, err := range unreadable {
		a.console.progress(nodes.Progress{Kind: nodes.Warned, Text: "passed over " + err.Error()})
	}
	if found == nil {
		return goal, nil
	}
	a.console.say("the goal fits the recipe %s, so that is replayed", found.Path)
	o.recalled, goal.RecipeFile = found.Path, recipeFile(found.Path)
	for i, text := range goal.Expect {
		goal.Expect[i] = template.Fill(text, goal.Vars, template.Literal) // the recipe may call its variables otherwise
	}
	goal.Text, goal.URL, goal.Recipe, goal.Vars = "", "", found.Recipe, found.Vars
	return goal, nil
}

// remember keeps a run that has passed. Nobody reads a recipe before it is recalled, so one that is
// not proven, or has a warning, is only a draft.
func (o *outputFlags) remember(ctx context.Context, a *app, config agent.Config, result agent.Result) error {
	if o.recalled != "" && result.KeptToRecipe() {
		return nil
	}
	compiled, err := compile(ctx, a.console, config, result.RunID)
	if err != nil {
		return err
	}
	path := cmp.Or(o.recalled, library.Library(o.memory).NewPath(compiled.Recipe.Goal))
	if compiled.Verdict == agent.Proven && len(compiled.Warnings) == 0 {
		return saveAndSeed(ctx, a.console, config, compiled, path)
	}
	if err := saveAndSeed(ctx, a.console, config, compiled, path+library.Draft); err != nil {
		return err
	}
	a.console.say("it is not replayed until you rename it to %s", filepath.Base(path))
	return nil
}
