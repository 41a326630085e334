package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/runs"
	"github.com/graphrun/graphrun/executor"
)

func (a *app) workerCommand() *cobra.Command {
	var flags agentFlags
	var slots int
	cmd := &cobra.Command{
		Use:   "worker --temporal ADDRESS --store URL",
		Short: "Carry out the runs that others submit to Temporal",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if flags.store.temporal == "" || slots < 1 {
				return errors.New("a worker needs --temporal, --store, and --workers of at least 1")
			}
			a.terminal, a.isWorker = nil, true
			if _, err := flags.resolve(cmd.Context(), a, false); err != nil {
				return err
			}
			a.console.say("waiting for runs from %s", flags.store.temporal)
			return a.fleet.Serve(cmd.Context(), slots, func(ctx context.Context, goal agent.Goal) (agent.Config, error) {
				a.console.say("taking run %s", goal.RunID)
				return a.configOnWorker(ctx, cmd.Flags(), goal.Settings)
			})
		},
	}
	cmd.Flags().IntVar(&slots, "workers", 2, "runs at a time")
	flags.register(cmd.Flags())
	return cmd
}

// worker returns the fleet if there is one, and otherwise this machine, with up to that many browsers kept warm.
func (a *app) worker(config agent.Config, browsers int) (_ runs.Worker, closeWorker func()) {
	if a.fleet != nil {
		return a.fleet, func() {}
	}
	warm := executor.NewPool(executor.PoolConfig{Browser: config.Browser, RunsPerBrowser: 1, MaxIdle: browsers})
	return runs.Local{Browsers: warm}, warm.Close
}

// ofTheMachine are the flags that only a worker's own command line can set.
var ofTheMachine = slices.Concat(lastingPaths, strings.Fields(`headless browser-path mcp-url cdp proxy browser-arg client-cert-host allow-local-network telegram-url search-api-url`))

// configOnWorker gives a run the flags that it was submitted with, where the worker has not set them itself.
func (a *app) configOnWorker(ctx context.Context, own *pflag.FlagSet, submitted map[string][]string) (agent.Config, error) {
	var flags agentFlags
	set := pflag.NewFlagSet("run", pflag.ContinueOnError)
	flags.register(set)
	mine := map[string][]string{}
	own.Visit(func(flag *pflag.Flag) { mine[flag.Name] = valuesOf(flag) })
	flags.browser.secrets.commands = mine[secretCommandFlag]
	submitted = maps.Clone(submitted)
	maps.DeleteFunc(submitted, func(name string, _ []string) bool { return slices.Contains(ofTheMachine, name) })
	// A run may narrow the worker's fence, and never widen it.
	if fence, asked := mine["allow-domain"], submitted["allow-domain"]; fence != nil && asked != nil {
		if i := slices.IndexFunc(asked, func(host string) bool { return !slices.Contains(fence, host) }); i >= 0 {
			return agent.Config{}, fmt.Errorf("the worker's --allow-domain does not have %s", asked[i])
		}
		delete(mine, "allow-domain")
	}
	if slices.Equal(submitted["approval"], []string{"deny"}) { // a worker cannot allow what the run denies
		delete(mine, "approval")
	}
	if slices.Equal(submitted["read-only"], []string{"true"}) {
		delete(mine, "read-only")
	} else if mine["read-only"] != nil {
		delete(submitted, "safe") // which would let the run write after all
	}
	if err := errors.Join(applySettings(set, mine), applySettings(set, submitted)); err != nil {
		return agent.Config{}, err
	}
	return flags.resolve(ctx, a, false)
}
