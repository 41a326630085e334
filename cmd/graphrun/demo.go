package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/graphrun/graphrun/internal/demo"
	"github.com/graphrun/graphrun/planner/provider"
	"github.com/graphrun/graphrun/planner/recipe"
)

func (a *app) demoCommand() *cobra.Command {
	var goal goalFlags
	var flags agentFlags
	out := outputFlags{alwaysReport: true}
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
			if _, err := flags.model.resolve(a); errors.Is(err, provider.ErrNoModel) {
				if goal.Text != "" {
					return fmt.Errorf("a goal of your own needs a model, and there is %w", err)
				}
				if g.Recipe, err = recipe.Parse(demo.Recipe); err != nil {
					return err
				}
				a.console.say("no model is set, so this replays a recipe; to plan live, export OPENAI_API_KEY or pass --model")
			}
			out.before = func() { a.showCase(site, caseID) }
			return a.run(cmd.Context(), &flags, &out, g)
		},
	}
	cmd.Flags().StringVar(&caseID, "case", "CASE-4107", "the `CASE` to resolve; CASE-4108 needs a person")
	cmd.Flags().BoolVar(&serve, "serve", false, "only serve the console, until Ctrl-C")
	goal.register(cmd.Flags())
	out.register(cmd.Flags())
	flags.register(cmd.Flags())
	flags.approval, cmd.Flags().Lookup("approval").DefValue = "auto", "auto" // the console is gone when the demo ends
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
