package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"github.com/tailscale/hujson"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/runs"
	"github.com/graphrun/graphrun/internal/runid"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/textfile"
)

func (a *app) runCommand() *cobra.Command {
	var goal goalFlags
	var flags agentFlags
	var out outputFlags
	cmd := &cobra.Command{
		Use:   "run",
		Short: "Carry out a goal",
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return nil
			}
			return fmt.Errorf("%q is no command; a goal is given as --goal \"…\", and `%s --help` lists the rest", args[0], cmd.CommandPath())
		},
		RunE: func(cmd *cobra.Command, _ []string) error {
			if goal.Text == "" {
				return errors.New("no goal: pass --goal \"search X, summarise top 2 articles\", or try `graphrun demo` or `graphrun --help`")
			}
			g, err := goal.resolve()
			if err != nil {
				return err
			}
			if g, err = out.recall(a, &flags, g); err != nil {
				return err
			}
			return a.run(cmd.Context(), &flags, &out, g)
		},
	}
	goal.register(cmd.Flags())
	goal.registerTrial(cmd.Flags(), loopItems)
	out.register(cmd.Flags())
	out.registerMemory(cmd.Flags())
	flags.register(cmd.Flags())
	return a.withNotices(cmd)
}

// run carries out a goal or replays its recipe, and keeps it as a recipe if asked to.
func (a *app) run(ctx context.Context, flags *agentFlags, out *outputFlags, goal agent.Goal) error {
	config, err := flags.resolve(ctx, a, goal.Recipe == nil)
	if err == nil {
		err = out.prepare(a, &config)
	}
	if err != nil {
		return err
	}
	goal.Settings, goal.Recording = settingsOf(flags.flags), out.recipe+out.memory != ""
	if goal.Recipe == nil {
		goal.RecipeFile = out.fileToSave(goal)
	}
	if len(a.notifier.addresses) > 0 {
		goal.Settings[notifyFlag] = []string{}
	}
	if a.fleet != nil {
		goal.RunID = cmp.Or(goal.RunID, runid.New())
		if _, err := agent.Load(ctx, config, goal.RunID); err == nil {
			return fmt.Errorf("the run %q exists: resume it, or choose another --run-id", goal.RunID)
		}
		a.console.say("submitted run %s; it goes on if this process ends", goal.RunID)
		outcome := a.fleet.Work(ctx, runs.Job{Goal: goal, Config: config})
		return a.conclude(ctx, out, config, outcome.Result, outcome.Err)
	}
	result, err := agent.Run(ctx, config, goal)
	return a.conclude(ctx, out, config, result, err)
}

type goalFlags struct {
	agent.Goal
	schema string
	vars   []string
}

func (g *goalFlags) register(f *pflag.FlagSet) {
	f.StringVar(&g.Text, "goal", "", "what to do, as plain `TEXT`")
	f.StringVar(&g.URL, "url", "", "the `URL` to start at")
	f.StringArrayVar(&g.vars, "var", nil, "`name=value` for {{name}} in the goal (repeatable)")
	f.StringVar(&g.schema, "schema", "", "a JSON Schema `FILE` that the result's data must fit")
	f.StringArrayVar(&g.Expect, "expect", nil, "`TEXT` that the last page must show (repeatable)")
	f.StringVar(&g.Job, "job", "", "the `NAME` of the job whose memory once and previous use (default: the recipe's name, its variables and its start address)")
	f.StringVar(&g.RunID, "run-id", "", "the run's `NAME`")
}

// registerTrial adds the flags that try a job out. What a limit counts depends on the command.
func (g *goalFlags) registerTrial(f *pflag.FlagSet, counted string) {
	f.BoolVar(&g.DryRun, "dry-run", false, "send no change, ask nothing and remember nothing, but show what would be sent")
	f.Func("limit", "work only on the first `N` "+counted, func(text string) (err error) {
		if g.Limit, err = strconv.Atoi(text); err != nil || g.Limit < 1 {
			return errors.New("give a whole number, 1 or more; to change nothing at all, pass --dry-run")
		}
		return nil
	})
}

// loopItems are what the limit of one run counts.
const loopItems = "items that the loops do not skip"

func (g *goalFlags) resolve() (agent.Goal, error) {
	goal := g.Goal
	goal.Vars = map[string]string{}
	for _, pair := range g.vars {
		name, value, ok := strings.Cut(pair, "=")
		if !ok || name == "" {
			return goal, fmt.Errorf("--var %q: write name=value", pair)
		}
		goal.Vars[name] = value
	}
	if g.schema == "" {
		return goal, nil
	}
	text, err := textfile.Read(g.schema)
	if err != nil {
		return goal, fmt.Errorf("--schema: %w", err)
	}
	if goal.Schema, err = hujson.Minimize(append(text, '\n')); err != nil { // comments and trailing commas pass
		return goal, fmt.Errorf("--schema %s is not JSON: %s", g.schema, strings.TrimPrefix(err.Error(), "hujson: "))
	}
	if _, err := shape.Compile(goal.Schema); err != nil {
		return goal, fmt.Errorf("--schema %s: %w", g.schema, err)
	}
	return goal, nil
}
