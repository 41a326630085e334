package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/graphrun/graphrun/planner/recipe"
)

func (a *app) checkCommand() *cobra.Command {
	var proving proofFlags
	cmd := &cobra.Command{
		Use:   "check RECIPE",
		Short: "Find the mistakes in a recipe, or say what it reads and changes, with no browser",
		Args:  oneArgument("a recipe's file"),
		RunE: func(cmd *cobra.Command, args []string) error {
			r, err := a.checkRecipe(args[0])
			if err != nil || proving.run == "" {
				return err
			}
			return proving.prove(cmd.Context(), a, r)
		},
	}
	proving.register(cmd.Flags())
	return cmd
}

// checkRecipe prints each mistake of a file, or if it has none, its summary.
func (a *app) checkRecipe(path string) (*recipe.Recipe, error) {
	text, err := readRecipeFile(path)
	if err != nil {
		return nil, err
	}
	r, mistakes := recipe.Reader{ReadFile: recipe.ReadFile, FindsSlips: true}.Parse(path, text)
	if mistakes != nil {
		fmt.Fprintln(a.stdout, printable(inFile(path, mistakes).Error()))
		return nil, exit(exitFailed)
	}
	_, err = fmt.Fprintf(a.stdout, "%s has no mistakes.\n%s\n", path, printable(strings.Join(r.Summary(), "\n")))
	return r, err
}

// inFile puts a file's name before each of its mistakes.
func inFile(path string, mistakes error) error {
	return fmt.Errorf("%s, %s", path, strings.ReplaceAll(mistakes.Error(), "\nline ", "\n"+path+", line "))
}
