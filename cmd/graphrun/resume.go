package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/runs"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

func (a *app) resumeCommand() *cobra.Command {
	var flags agentFlags
	var out outputFlags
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
			if next.Goal != "" || stored.Status == planner.Passed {
				delete(stored.Goal.Settings, "save-recipe") // which was for the first goal, and may have been edited since
			}
			if err == nil {
				err = applySettings(cmd.Flags(), stored.Goal.Settings)
			}
			if next.Goal != "" || stored.Status == planner.Passed || stored.Goal.Recipe != nil {
				out.memory = "" // only a model's run of the first goal is something new to remember
			}
			if err == nil {
				config, err = flags.resolve(ctx, a, false)
			}
			if err == nil {
				err = out.prepare(a, &config)
			}
			if err != nil {
				return err
			}
			if stored.Goal.Settings[notifyFlag] != nil && !cmd.Flags().Changed(notifyFlag) {
				a.console.say("the run had --notify, whose addresses are not stored: no notice is sent unless you give it again")
			}
			if a.fleet != nil {
				stored.Goal.Settings = settingsOf(cmd.Flags())
				outcome := a.fleet.Work(ctx, runs.Job{Goal: stored.Goal, Next: &next, Config: config})
				return a.conclude(ctx, &out, config, outcome.Result, outcome.Err)
			}
			result, err := agent.Resume(ctx, config, args[0], next)
			return a.conclude(ctx, &out, config, result, err)
		},
	}
	f := cmd.Flags()
	f.BoolVar(&reply.Yes, "approve", false, "say yes to the action that the run waits on")
	f.BoolVar(&reject, "reject", false, "say no to it")
	f.StringVar(&reply.Text, "answer", "", "answer the run's question with this `TEXT`")
	f.StringVar(&next.Goal, "goal", "", "go on from a run that has ended, with this `TEXT` as its goal")
	out.register(f)
	out.registerMemory(f)
	flags.register(f)
	return a.withNotices(cmd)
}

func oneArgument(what string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) != 1 {
			return fmt.Errorf("`%s` takes %s", cmd.CommandPath(), what)
		}
		return nil
	}
}
