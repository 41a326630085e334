package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/library"
	"github.com/graphrun/graphrun/internal/textfile"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner/recipe"
)

// fileToSave returns the file as which the run of a goal is to be kept, or "".
func (o *outputFlags) fileToSave(goal agent.Goal) string {
	if o.recipe == "" && o.memory != "" {
		return recipeFile(library.Library(o.memory).NewPath(goal.Text))
	}
	return recipeFile(o.recipe)
}

// recipeFile returns a path as a goal's RecipeFile.
func recipeFile(path string) string {
	if path != "" {
		path, _ = filepath.Abs(path) // with no working folder, the file is not known
	}
	return path
}

func (o *outputFlags) saveRecipe(ctx context.Context, a *app, config agent.Config, result agent.Result) error {
	if o.onlyIfHealed && result.KeptToRecipe() {
		return nil // and the user's comments stay
	}
	compiled, err := compile(ctx, a.console, config, result.RunID)
	if err != nil {
		return err
	}
	return saveAndSeed(ctx, a.console, config, compiled, o.recipe)
}

// saveAndSeed saves the recipe of a run, after it has told that recipe's job what the run has done.
func saveAndSeed(ctx context.Context, c *console, config agent.Config, compiled agent.Compiled, path string) error {
	err := compiled.Seed(ctx, config, recipe.NameOf(strings.TrimSuffix(path, library.Draft)))
	if err != nil {
		err = fmt.Errorf("the recipe's job could not be told of this run, so a replay would do its items again: %w", err)
	}
	return errors.Join(err, saveCompiled(c, compiled, path))
}

func compile(ctx context.Context, c *console, config agent.Config, runID string) (agent.Compiled, error) {
	c.say("writing the recipe, and testing it against the run's recording")
	compiled, err := agent.Compile(ctx, config, runID)
	if calls := compiled.Usage.ModelCalls; calls > 0 {
		c.say("a model was asked to write it again, in %d more calls", calls)
	}
	return compiled, err
}

// saveCompiled writes a recipe and says how far it can be trusted. One that is disproven goes beside its file, which stays as it is.
func saveCompiled(c *console, compiled agent.Compiled, path string) error {
	if compiled.Verdict == agent.Disproven && !strings.HasSuffix(path, library.Draft) {
		path += library.Draft
	}
	text, err := compiled.YAML()
	if err == nil {
		err = textfile.Write(path, text)
	}
	if err != nil {
		return err
	}
	if compiled.Verdict == agent.Disproven {
		c.say("the recipe is disproven, so it was saved only as %s. %s", path, compiled.Reason)
		return nil
	}

	standing := "it is proven"
	if compiled.Verdict != agent.Proven {
		standing = "it is unproven"
	}
	switch {
	case compiled.Recipe.NeedsModel():
		c.say("saved the recipe %s; %s, and a replay will need a model, to extract or shape its data", path, standing)
	case len(compiled.Warnings) > 0:
		c.say("saved the recipe %s; %s, but read these warnings before you rely on it", path, standing)
	default:
		c.say("saved the recipe %s; %s, and a replay needs no model", path, standing)
	}
	if compiled.Reason != "" {
		c.say("%s", compiled.Reason)
	}
	for _, line := range compiled.Recipe.Summary() {
		c.say("  %s", line)
	}
	for _, warning := range compiled.Warnings {
		c.progress(nodes.Progress{Kind: nodes.Warned, Text: warning})
	}
	for _, name := range compiled.Recipe.Secrets {
		c.say("a replay needs the variable %s, and --secret %[1]s", name)
	}
	return nil
}
