package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/graphrun/graphrun/internal/textfile"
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
			g.RecipeFile = recipeFile(args[0])
			if out.onlyIfHealed {
				out.recipe = args[0]
			}
			return a.run(cmd.Context(), &flags, &out, g)
		},
	}
	cmd.Flags().BoolVar(&out.onlyIfHealed, "update", false, "rewrite the recipe if a model had to take over and the run passed")
	goal.register(cmd.Flags())
	goal.registerTrial(cmd.Flags(), loopItems)
	cmd.Flags().Lookup("goal").Hidden = true
	out.register(cmd.Flags())
	flags.register(cmd.Flags())
	return a.withNotices(cmd)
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
	r, err := recipe.Reader{ReadFile: recipe.ReadFile}.Parse(path, text)
	if err != nil {
		return nil, inFile(path, err)
	}
	return r, nil
}
