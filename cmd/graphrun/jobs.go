package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/advice"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/jobmemory"
	"github.com/graphrun/graphrun/nodes"
)

// jobsCommands is what the subcommands of `graphrun jobs` share, which is the same as for `graphrun runs`.
type jobsCommands struct{ runsCommands }

func (a *app) jobsCommand() *cobra.Command {
	j := &jobsCommands{runsCommands{app: a}}
	cmd := j.command("jobs", "List, show, settle and forget what jobs remember", cobra.NoArgs, j.list)
	j.store.registerPlace(cmd.PersistentFlags())
	cmd.PersistentFlags().BoolVar(&j.json, "json", false, "print JSON")

	var isDone, again bool
	settle := j.command("settle JOB KEY…", "Say whether items whose ending is unknown were done", cobra.ArbitraryArgs, func(ctx context.Context, args []string) error {
		if len(args) < 2 || isDone == again {
			return errors.New("`graphrun jobs settle` takes a job's name, the keys of its items, and either --done or --again")
		}
		return j.settle(ctx, args[0], args[1:], isDone)
	})
	settle.Flags().BoolVar(&isDone, "done", false, "the items were done, so no run is to do them")
	settle.Flags().BoolVar(&again, "again", false, "the next run is to do them")
	cmd.AddCommand(settle,
		j.command("list", "List the jobs that remember something", cobra.NoArgs, j.list),
		j.command("show JOB", "Show a job's keys, and the run that is its previous", oneArgument("a job's name, in quotes if it has spaces"), j.show),
		j.command("forget JOB [KEY…]", "Forget some keys of a job, or with no key, the whole job", cobra.ArbitraryArgs, j.forget))
	return cmd
}

const minuteLayout = "2006-01-02 15:04"

func (j *jobsCommands) list(ctx context.Context, _ []string) error {
	jobs, err := agent.Jobs(ctx, j.config)
	if err != nil {
		return err
	}
	if j.json {
		return writeJSON(j.stdout, jobs)
	}
	table := tabwriter.NewWriter(j.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "JOB\tDONE\tUNKNOWN\tUPDATED")
	for _, job := range jobs {
		fmt.Fprintf(table, "%s\t%d\t%d\t%s\n", printable(job.Name), job.Done, job.Unknown, job.Updated.Local().Format(minuteLayout))
	}
	return table.Flush()
}

func (j *jobsCommands) show(ctx context.Context, args []string) error {
	job, err := agent.LoadJob(ctx, j.config, args[0])
	if err != nil {
		return err
	}
	if j.json {
		return writeJSON(j.stdout, job)
	}
	table := tabwriter.NewWriter(j.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "job %s: %d done, %d unknown\n", printable(job.Name), job.Done, job.Unknown)
	if job.Previous != nil {
		fmt.Fprintf(table, "previous: %s, from the run %s\n", printable(strings.Join(job.Previous, ", ")), job.PreviousRun)
	}
	if len(job.Keys) > 0 {
		fmt.Fprintln(table, "KEY\tSTATUS\tTIME\tBY")
	}
	for _, key := range job.Keys {
		status := "unknown"
		if key.Done {
			status = "done"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", printable(key.Key), status, key.Time.Local().Format(minuteLayout), cmp.Or(key.Reason, key.Run, "a person"))
	}
	for _, key := range job.Keys {
		if !key.Done {
			fmt.Fprintln(table, printable("to settle: "+advice.Settle(job.Name, key.Key)))
		}
	}
	return table.Flush()
}

func (j *jobsCommands) forget(ctx context.Context, args []string) error {
	switch {
	case len(args) == 0:
		return errors.New("`graphrun jobs forget` takes a job's name, which `graphrun jobs list` shows")
	case len(args) > 1:
		return j.settle(ctx, args[0], args[1:], false)
	}
	job, err := agent.LoadJob(ctx, j.config, args[0])
	if err == nil {
		err = agent.ForgetJob(ctx, j.config, job.Name)
	}
	if err != nil {
		return err
	}
	j.console.say("forgot the job %s, with its %d keys; its next run is a first run", job.Name, len(job.Keys))
	keys := []string{}
	for _, key := range job.Keys {
		keys = append(keys, key.Key)
	}
	return j.printChange(job.Name, keys, false)
}

func (j *jobsCommands) settle(ctx context.Context, name string, keys []string, areDone bool) error {
	job, err := agent.LoadJob(ctx, j.config, name)
	if err != nil {
		return err
	}
	err = jobmemory.Settle(ctx, j.config, job, areDone, keys...)
	if unknown, isUnknown := errors.AsType[*jobmemory.UnknownKeyError](err); isUnknown {
		return fmt.Errorf("%w: `graphrun jobs show` lists its keys", unknown)
	}
	if err != nil {
		return err
	}
	if areDone {
		j.console.say("noted as done: %s", strings.Join(keys, ", "))
	} else {
		j.console.say("forgotten, and left to the next run: %s", strings.Join(keys, ", "))
	}
	return j.printChange(job.Name, keys, areDone)
}

// printChange prints with --json which keys are now done, or forgotten.
func (j *jobsCommands) printChange(job string, keys []string, areDone bool) error {
	if !j.json {
		return nil
	}
	change := "forgotten"
	if areDone {
		change = "done"
	}
	return writeJSON(j.stdout, map[string]any{"name": job, change: keys})
}

// waysToSettle gives the command for each item whose ending is unknown.
func (c *console) waysToSettle(job string, items []nodes.Item) {
	for _, item := range items {
		if item.InDoubt {
			c.say("to settle: %s", printable(advice.Settle(job, item.Key)))
		}
		c.waysToSettle(job, item.Items)
	}
}
