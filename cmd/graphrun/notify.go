package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/advice"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/notice"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/report"
	"github.com/graphrun/graphrun/planner"
)

// notifyFlag is also a key of a run's settings. There it has no values, and only says that the run had addresses.
const notifyFlag = "notify"

// A notifier sends the notices of a command. With no addresses it does nothing.
type notifier struct {
	addresses []notice.Address
	flags     *pflag.FlagSet
	// hasConcluded says that the command's outcome has been considered for a notice.
	hasConcluded bool
}

func registerNotify(f *pflag.FlagSet) {
	f.StringArray(notifyFlag, nil, "send a notice to this `URL` if a run fails, needs a person, or its recipe's notify is true; better set as GRAPHRUN_NOTIFY (repeatable)")
}

func notifyAddresses(f *pflag.FlagSet) ([]notice.Address, error) {
	flag := f.Lookup(notifyFlag)
	if flag == nil {
		return nil, nil
	}
	addresses, err := notice.Parse(valuesOf(flag))
	if err != nil {
		return nil, fmt.Errorf("--notify: %w", err)
	}
	return addresses, nil
}

// withNotices gives a command --notify. A job that cannot even start, as when its recipe is gone, is worth a notice too.
func (a *app) withNotices(cmd *cobra.Command) *cobra.Command {
	registerNotify(cmd.Flags())
	run := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		addresses, err := notifyAddresses(cmd.Flags())
		if err != nil {
			return err
		}
		a.notifier = notifier{addresses: addresses, flags: cmd.Flags()}
		err = run(cmd, args)
		isOnlyUsage := len(args) == 0 && !cmd.Flags().Changed("goal")
		if err == nil || a.notifier.hasConcluded || isOnlyUsage || cmd.Context().Err() != nil {
			return err
		}
		job := cmp.Or(a.notifier.flag("job"), strings.Join(args, " "), cmd.CommandPath())
		failure := notice.Notice{Job: job, Status: planner.Failed, Details: "It could not start: " + advice.Error(err)}
		a.notifier.send(cmd.Context(), a.console, failure)
		return err
	}
	return cmd
}

func (n *notifier) flag(name string) string {
	value, _ := n.flags.GetString(name)
	return value
}

// concludeRun sends the notice of a run, if it is worth one. Unsaved says why the run's output could not be written.
func (n *notifier) concludeRun(ctx context.Context, c *console, config agent.Config, result agent.Result, unsaved error) (isSent bool) {
	n.hasConcluded = true
	switch {
	case result.Status == planner.Passed && unsaved != nil:
		result.Status, result.Reason = planner.Failed, "The run passed, but "+advice.Error(unsaved)+"\n\n"+result.Answer
	case result.Status != planner.Passed && result.Status != planner.NeedsHumanReview:
		result.Status = planner.Failed
	}
	if len(n.addresses) == 0 || !notice.IsDue(result) {
		return true
	}
	stored, _ := agent.Load(ctx, config, result.RunID) // it has no password; a store that is down must not stop the notice
	job := cmp.Or(n.flag("job"), result.Job, report.Goal(stored.Goal), result.RunID)
	isSent = n.send(ctx, c, notice.Of(job, result, n.commandToShow(result.RunID)))
	setTold(ctx, c, config, result, isSent)
	return isSent
}

// setTold tells a run's job whether its news was sent, so that the next run tells what was not.
func setTold(ctx context.Context, c *console, config agent.Config, result agent.Result, isSent bool) {
	if !result.Notify || result.Job == "" {
		return
	}
	if err := agent.SetTold(context.WithoutCancel(ctx), config, result.RunID, isSent); err != nil {
		c.problem(fmt.Errorf("the job could not be told whether the news of the run %s was sent: %w", result.RunID, err))
	}
}

// commandToShow leaves out --store, whose address may hold a password.
func (n *notifier) commandToShow(runID string) string {
	command := "graphrun runs show " + runID
	if dir := n.flag("state-dir"); dir != "" {
		dir, _ = filepath.Abs(dir)
		command += " --state-dir '" + strings.ReplaceAll(dir, "'", `'\''`) + "'"
	}
	return command
}

// send gives a notice to every address, and reports whether all have taken it. It says which have not.
func (n *notifier) send(ctx context.Context, c *console, message notice.Notice) (isSent bool) {
	isSent = true
	for i, address := range n.addresses {
		if err := sendPatiently(ctx, address, message); err != nil {
			c.problem(fmt.Errorf("the notice was not sent to address %d (%s): %w", i+1, address, err))
			isSent = false
		} else {
			c.say("sent a notice to %s", address)
		}
	}
	return isSent
}

// sendPatiently tries three times.
func sendPatiently(ctx context.Context, address notice.Address, message notice.Notice) error {
	err := address.Send(ctx, message)
	for _, wait := range []time.Duration{time.Second, 2 * time.Second} {
		if err == nil {
			break
		}
		select {
		case <-ctx.Done():
			return errors.Join(err, ctx.Err())
		case <-time.After(wait):
			err = address.Send(ctx, message)
		}
	}
	return err
}
