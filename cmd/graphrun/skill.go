package main

import (
	_ "embed"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/graphrun/graphrun/planner"
)

//go:embed skill.md
var skill string

func (a *app) skillCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "skill",
		Short:   "Print a SKILL.md that teaches a coding agent to make recipes through `graphrun mcp`",
		Example: "  mkdir -p .claude/skills/graphrun && graphrun skill > .claude/skills/graphrun/SKILL.md",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			_, err := fmt.Fprint(a.stdout, planner.WithRecipeLanguage(skill))
			return err
		},
	}
}
