package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/nodes"
)

func (a *app) resumeCommand() *cobra.Command {
	var flags agentFlags
	var next agent.Continuation
	var reply nodes.Reply
	var reject bool
	cmd := &cobra.Command{
		Use:   "resume RUN",
		Short: "Go on after a crash or a pause, or with a follow-up",
		Long:  "Resume goes on with a run in a new browser. It has the flags that the run was started with, but for those given again.",
		Args:  oneArgument("a run's ID, which `graphrun runs list` shows"),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			if reply.Yes && reject {
				return errors.New("give --approve or --reject, not both")
			}
			if reply != (nodes.Reply{}) || reject {
				next.Reply = &reply
			}
			var config agent.Config
			if err := flags.store.resolve(ctx, a, &config); err != nil {
				return err
			}
			stored, err := agent.Load(ctx, config, args[0])
			if err == nil {
				err = applySettings(cmd.Flags(), stored.Goal.Settings)
			}
			if err == nil {
				config, err = flags.resolve(ctx, a, false)
			}
			if err != nil {
				return err
			}
			result, err := agent.Resume(ctx, config, args[0], next)
			return a.conclude(ctx, &flags, result, err)
		},
	}
	f := cmd.Flags()
	f.BoolVar(&reply.Yes, "approve", false, "say yes to the action that the run waits on")
	f.BoolVar(&reject, "reject", false, "say no to it")
	f.StringVar(&reply.Text, "answer", "", "answer the run's question with this `TEXT`")
	f.StringVar(&next.Goal, "goal", "", "go on from a run that has ended, with this `TEXT` as its goal")
	flags.register(f)
	return cmd
}

func oneArgument(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 {
			return fmt.Errorf("`%s` takes %s", cmd.CommandPath(), what)
		}
		return nil
	}
}

// Flags that a resumed run has again. Its guards above all must not lapse.
var (
	lastingFlags = strings.Fields(`model base-url fallback-model temperature reasoning-effort responses-api context-size model-timeout instructions
		view-budget judge approval risky safe telegram-url screenshots headless browser-path mcp-url cdp proxy ignore-https-errors browser-arg
		allow-domain secret allow-eval locale timezone block-media vision search-url search-api-url`)
	lastingPaths = strings.Fields(`file profile storage-state`)
)

func settingsOf(flags *pflag.FlagSet) map[string][]string {
	settings := map[string][]string{}
	flags.Visit(func(flag *pflag.Flag) {
		values := []string{flag.Value.String()}
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			values = list.GetSlice()
		}
		switch {
		case flag.Name == "proxy" && strings.Contains(values[0], "@"):
			settings[flag.Name] = nil // its password is not stored, so it must be given again
		case slices.Contains(lastingFlags, flag.Name):
			settings[flag.Name] = values
		case slices.Contains(lastingPaths, flag.Name):
			for _, path := range values {
				whole, _ := filepath.Abs(path)
				settings[flag.Name] = append(settings[flag.Name], whole)
			}
		}
	})
	return settings
}

// applySettings gives a run its flags again. Lists add up, so that a host can be added to the fence.
func applySettings(flags *pflag.FlagSet, settings map[string][]string) (err error) {
	otherModel := flags.Changed("model")
	for name, values := range settings {
		flag := flags.Lookup(name)
		if flag == nil || name == "base-url" && otherModel && !slices.Contains(settings["model"], flags.Lookup("model").Value.String()) {
			continue // an address belongs to its model
		}
		if values == nil && !flag.Changed {
			return fmt.Errorf("the run had --%s with a password, which is not stored: give it again", name)
		}
		list, isList := flag.Value.(pflag.SliceValue)
		for _, value := range values {
			if isList && !slices.Contains(list.GetSlice(), value) || !isList && !flag.Changed {
				err = errors.Join(err, flags.Set(name, value))
			}
		}
	}
	return err
}
