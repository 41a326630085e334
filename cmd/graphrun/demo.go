package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/graphrun/graphrun/internal/demo"
	"github.com/graphrun/graphrun/internal/textfile"
	"github.com/graphrun/graphrun/planner/provider"
	"github.com/graphrun/graphrun/planner/recipe"
)

func (a *app) demoCommand() *cobra.Command {
	var goal goalFlags
	var flags agentFlags
	out := outputFlags{alwaysReport: true}
	var caseID string
	var serve, withConsole bool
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
			if withConsole {
				return a.serveDemo(cmd.Context(), &flags, url)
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
	cmd.Flags().BoolVar(&serve, "serve", false, "only serve the support console, until Ctrl-C")
	cmd.Flags().BoolVar(&withConsole, "console", false, "open graphrun's own console, with a recipe for the support console in it")
	goal.register(cmd.Flags())
	out.register(cmd.Flags())
	flags.register(cmd.Flags())
	flags.approval, cmd.Flags().Lookup("approval").DefValue = "auto", "auto" // the console is gone when the demo ends
	return cmd
}

// serveDemo starts a server whose runs and recipes are gone when it ends, as the support console is.
func (a *app) serveDemo(ctx context.Context, flags *agentFlags, siteURL string) (err error) {
	flags.store = storeFlags{}
	flags.store.dir, err = os.MkdirTemp("", "graphrun-demo")
	if err != nil {
		return err
	}
	defer os.RemoveAll(flags.store.dir)
	if !flags.flags.Changed("approval") {
		flags.approval = "ask" // so that the inbox has something to show
	}

	var server serveFlags
	server.register(pflag.NewFlagSet("defaults", pflag.ContinueOnError))
	server.address, server.recipes = "127.0.0.1:0", flags.store.dir
	_, steps, _ := bytes.Cut(demo.Recipe, []byte("\n")) // the first line says that it has no address
	if err := textfile.Write(filepath.Join(server.recipes, "resolve-case.yaml"), fmt.Appendf(nil, "url: %s\n%s", siteURL, steps)); err != nil {
		return err
	}
	return server.run(ctx, a, flags, func(address string) {
		a.console.say("run the recipe resolve-case there; CASE-4108 is one for a person. Ctrl-C ends the demo")
		if a.console.isTerminal() {
			_ = browser.OpenURL(address) // on a machine with no display, the address has been printed
		}
	})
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
