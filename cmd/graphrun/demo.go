package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/graphrun/graphrun/internal/demo"
)

func (a *app) demoCommand() *cobra.Command {
	var goal goalFlags
	var flags agentFlags
	var caseID string
	var serve bool
	cmd := &cobra.Command{
		Use:   "demo [CASE]",
		Short: "Serve the bundled support console, and resolve a case in it",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			caseID = cmp.Or(append(args, caseID)...)
			site := demo.New()
			if _, err := site.Case(caseID); err != nil {
				return err
			}
			url, stop, err := site.Serve()
			if err != nil {
				return err
			}
			defer stop()
			a.console.say("the support console is at %s", url)
			if serve {
				<-cmd.Context().Done()
				return nil
			}
			g, err := goal.resolve()
			if err != nil {
				return err
			}
			g.Text, g.URL, g.Vars["case"] = cmp.Or(g.Text, demo.Goal), url, caseID
			err = a.run(cmd.Context(), &flags, g)
			if _, ran := err.(exit); ran || err == nil { //nolint:errorlint // an exit is never wrapped
				a.showCase(site, caseID)
			}
			return err
		},
	}
	cmd.Flags().StringVar(&caseID, "case", "CASE-4107", "the `CASE` to resolve; CASE-4108 needs a person")
	cmd.Flags().BoolVar(&serve, "serve", false, "only serve the console, until Ctrl-C")
	goal.register(cmd.Flags())
	flags.register(cmd.Flags())
	return cmd
}

// showCase says what the console's server holds, whatever the agent said.
func (a *app) showCase(site *demo.Console, id string) {
	c, _ := site.Case(id)
	state := c.Status
	if c.Resolution != "" {
		state += fmt.Sprintf(" with %s", c.Resolution)
	}
	a.console.say("the console's server has %s as %s", id, state)
	for _, entry := range site.Audit() {
		a.console.say("audit log: %s", oneLine(entry))
	}
}
