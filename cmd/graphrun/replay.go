package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/internal/textfile"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner/recipe"
)

func (a *app) replayCommand() *cobra.Command {
	var goal goalFlags
	var flags agentFlags
	var out outputFlags
	cmd := &cobra.Command{
		Use:   "replay RECIPE",
		Short: "Rerun a recipe, with no model unless a step no longer fits",
		Args:  oneArgument("a recipe's file, which --save-recipe writes"),
		RunE: func(cmd *cobra.Command, args []string) error {
			goal.Text = "" // GRAPHRUN_GOAL is meant for other commands
			g, err := goal.resolve()
			if err != nil {
				return err
			}
			if g.Recipe, err = readRecipe(args[0]); err != nil {
				return err
			}
			if out.onlyIfHealed {
				out.recipe = args[0]
			}
			return a.run(cmd.Context(), &flags, &out, g)
		},
	}
	cmd.Flags().BoolVar(&out.onlyIfHealed, "update", false, "rewrite the recipe if a model had to take over and the run passed")
	goal.register(cmd.Flags())
	cmd.Flags().Lookup("goal").Hidden = true
	out.register(cmd.Flags())
	flags.register(cmd.Flags())
	return cmd
}

func readRecipeFile(path string) ([]byte, error) {
	text, err := textfile.ReadUpTo(path, 1)
	if errors.Is(err, os.ErrNotExist) {
		return nil, fmt.Errorf("there is no recipe %s: record one with --save-recipe", path)
	}
	return text, err
}

func readRecipe(path string) (*recipe.Recipe, error) {
	text, err := readRecipeFile(path)
	if err != nil {
		return nil, err
	}
	r, err := recipe.Parse(text)
	if err != nil {
		return nil, inFile(path, err)
	}
	return r, nil
}

func (o *outputFlags) saveRecipe(ctx context.Context, a *app, config agent.Config, result agent.Result) error {
	if o.onlyIfHealed && result.KeptToRecipe() {
		return nil // and the user's comments stay
	}
	made, err := recordRun(ctx, config, result.RunID)
	if err != nil {
		return err
	}
	return made.save(a.console, o.recipe)
}

// A recording is a recipe that has just been made.
type recording struct {
	*recipe.Recipe
	text     []byte
	warnings []string
}

func recordRun(ctx context.Context, config agent.Config, runID string) (recording, error) {
	run, err := agent.Load(ctx, config, runID)
	if err != nil {
		return recording{}, err
	}
	return newRecording(agent.Record(run))
}

func newRecording(r *recipe.Recipe, warnings []string, err error) (recording, error) {
	if err != nil {
		return recording{}, err
	}
	text, err := r.YAML()
	if _, mistake := recipe.Parse(text); mistake != nil {
		warnings = append(warnings, "before it can be replayed, mend "+mistake.Error())
	}
	return recording{r, text, warnings}, err
}

func (r recording) save(c *console, path string) error {
	if err := textfile.Write(path, r.text); err != nil {
		return err
	}
	switch {
	case r.NeedsModel():
		c.say("saved the recipe %s; a replay will need a model, to extract or shape its data", path)
	case len(r.warnings) > 0:
		c.say("saved the recipe %s; read these warnings before you rely on it", path)
	default:
		c.say("saved the recipe %s; a replay needs no model", path)
	}
	for _, warning := range r.warnings {
		c.progress(nodes.Progress{Kind: nodes.Warned, Text: warning})
	}
	for _, name := range r.Secrets {
		c.say("a replay needs the variable %s, and --secret %[1]s", name)
	}
	return nil
}
