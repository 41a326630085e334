package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/graphrun/graphrun/nodes"
)

func (a *app) graphCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "graph",
		Short: "Print the agent's graph as a Mermaid flowchart",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			g, err := nodes.New(nodes.Config{}).Compile()
			if err == nil {
				_, err = fmt.Fprint(a.stdout, g.Mermaid())
			}
			return err
		},
	}
}
