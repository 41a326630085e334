package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/graphrun/graphrun/cmd/graphrun/internal/server"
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
		Short: "Serve the bundled support console, and resolve a case and run a recurring job in it",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			isWholeTour := len(args) == 0 && !cmd.Flags().Changed("case") && goal.Text == "" && !out.json && !out.interactive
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
				return a.serveDemo(cmd.Context(), &flags, site, url)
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
			if err := a.run(cmd.Context(), &flags, &out, g); err != nil || !isWholeTour {
				return err
			}
			return a.showJob(cmd.Context(), flags, site, url)
		},
	}
	cmd.Flags().StringVar(&caseID, "case", "CASE-4107", "the `CASE` to resolve; CASE-4108 needs a person")
	cmd.Flags().BoolVar(&serve, "serve", false, "only serve the support console, until Ctrl-C")
	cmd.Flags().BoolVar(&withConsole, "console", false, "open graphrun's own console, with a recipe and a scheduled job for the support console in it")
	goal.register(cmd.Flags())
	out.register(cmd.Flags())
	flags.register(cmd.Flags())
	flags.approval, cmd.Flags().Lookup("approval").DefValue = "auto", "auto" // the console is gone when the demo ends
	return cmd
}

// serveDemo starts a server whose runs and recipes are gone when it ends, as the support console is.
func (a *app) serveDemo(ctx context.Context, flags *agentFlags, site *demo.Console, siteURL string) (err error) {
	flags.store = storeFlags{}
	flags.store.dir, err = os.MkdirTemp("", "graphrun-demo")
	if err != nil {
		return err
	}
	defer os.RemoveAll(flags.store.dir)
	if !flags.flags.Changed("approval") {
		flags.approval = "ask" // so that the inbox has something to show
	}

	var serve serveFlags
	serve.register(pflag.NewFlagSet("defaults", pflag.ContinueOnError))
	serve.address, serve.recipes = "127.0.0.1:0", flags.store.dir
	for name, text := range map[string][]byte{"resolve-case": demo.Recipe, demoJob: demo.Job} {
		if err := textfile.Write(filepath.Join(serve.recipes, name+".yaml"), demo.At(siteURL, text)); err != nil {
			return err
		}
	}
	return serve.run(ctx, a, flags, func(ctx context.Context, served *server.Server, address string) error {
		a.console.say("the job %s runs there every two minutes, and does only the returns that are new", demoJob)
		a.console.say("run the recipe resolve-case yourself; CASE-4108 is one for a person. Ctrl-C ends the demo")
		if a.console.isTerminal() {
			go browser.OpenURL(address) //nolint:errcheck // on a machine with no display, the address has been printed
		}
		if err := keepJobBusy(ctx, served, site); ctx.Err() == nil {
			return err
		}
		return nil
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
