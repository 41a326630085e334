package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/advice"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/report"
	"github.com/graphrun/graphrun/internal/textfile"
)

// runsCommands is what the subcommands of `graphrun runs` share.
type runsCommands struct {
	*app
	store  storeFlags
	config agent.Config
	json   bool
}

func (a *app) runsCommand() *cobra.Command {
	r := &runsCommands{app: a}
	cmd := r.command("runs", "List, show, report on and prune stored runs", cobra.NoArgs, r.list)
	r.store.register(cmd.PersistentFlags())
	cmd.PersistentFlags().BoolVar(&r.json, "json", false, "print JSON")

	var age string
	var keep int
	var all bool
	prune := r.command("prune [RUN…]", "Delete runs, with their cookies and downloads", cobra.ArbitraryArgs, func(ctx context.Context, ids []string) error {
		return r.prune(ctx, ids, age, keep, all)
	})
	prune.Flags().StringVar(&age, "older-than", "", "only runs last touched this `AGE` ago, such as 12h or 7d (default 30d)")
	prune.Flags().IntVar(&keep, "keep", -1, "keep the latest `N` runs")
	prune.Flags().Lookup("keep").DefValue = "0"
	prune.Flags().BoolVar(&all, "all", false, "delete every run, also those that wait or were cut off")
	var file string
	write := r.command("report RUN", "Write a run's report as one HTML file", oneArgument("a run's ID"), func(ctx context.Context, args []string) error {
		path, err := writeReport(ctx, r.config, args[0], file)
		if err == nil {
			_, err = fmt.Fprintln(r.stdout, path)
		}
		return err
	})
	for _, name := range []string{"out", "output", "report"} {
		write.Flags().StringVar(&file, name, "", "the `FILE` to write (default: report.html in the run's folder)")
		write.Flags().Lookup(name).Hidden = name != "out"
	}
	cmd.AddCommand(write,
		r.command("list", "List the runs, the latest first", cobra.NoArgs, r.list),
		r.command("show RUN", "Show what a run did", oneArgument("a run's ID"), r.show),
		prune)
	return cmd
}

func (r *runsCommands) command(use, short string, args cobra.PositionalArgs, run func(context.Context, []string) error) *cobra.Command {
	return &cobra.Command{Use: use, Short: short, Args: args, RunE: func(cmd *cobra.Command, args []string) error {
		if err := r.store.resolve(cmd.Context(), r.app, &r.config); err != nil {
			return err
		}
		return run(cmd.Context(), args)
	}}
}

func statusOf(run agent.Stored) string { return cmp.Or(string(run.Status), "unfinished") }

func (r *runsCommands) list(ctx context.Context, _ []string) error {
	stored, err := agent.List(ctx, r.config)
	if err != nil {
		r.console.problem(err) // the others are still worth listing
	}
	for i := range stored {
		stored[i].Result = advice.Result(stored[i].Result)
	}
	if r.json {
		return writeJSON(r.stdout, append([]agent.Stored{}, stored...))
	}
	table := tabwriter.NewWriter(r.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "RUN\tSTATUS\tUPDATED\tSTEPS\tGOAL")
	for _, run := range stored {
		fmt.Fprintf(table, "%s\t%s\t%s\t%d\t%.60s\n", run.RunID, statusOf(run), run.Updated.Local().Format("2006-01-02 15:04"), run.Steps, oneLine(report.Goal(run.Goal)))
	}
	return table.Flush()
}

func (r *runsCommands) show(ctx context.Context, args []string) error {
	run, err := agent.Load(ctx, r.config, args[0])
	if err != nil {
		return err
	}
	run.Result = advice.Result(run.Result)
	if r.json {
		return writeJSON(r.stdout, run)
	}
	text := fmt.Sprintf("run %s: %s\ngoal: %s\n", run.RunID, statusOf(run), report.Goal(run.Goal))
	if run.Reason != "" {
		text += "reason: " + run.Reason + "\n"
	}
	if run.Page != nil {
		text += r.lastPage(ctx, run)
	}
	for _, entry := range run.History {
		text += entry.String() + "\n"
	}
	_, err = io.WriteString(r.stdout, printable(text+"\n"+report.Text(run.Result, report.Options{HasSchema: run.Goal.Schema != nil})))
	return err
}

// lastPage tells where a run ended. It writes the picture into the run's folder, since a terminal cannot show it.
func (r *runsCommands) lastPage(ctx context.Context, run agent.Stored) string {
	text := fmt.Sprintf("last page: %s\n  %s\n", run.Page, strings.ReplaceAll(run.Page.Text, "\n", "\n  "))
	trace, _ := agent.LoadTrace(ctx, r.config, run.RunID) // the rest is still worth showing
	path := filepath.Join(r.config.StateDir, "runs", run.RunID, "last-page.jpg")
	if trace.LastPage != nil && os.MkdirAll(filepath.Dir(path), 0o700) == nil && textfile.WritePrivate(path, trace.LastPage) == nil {
		text += "picture: " + path + "\n"
	}
	return text
}

func (r *runsCommands) prune(ctx context.Context, ids []string, age string, keep int, all bool) error {
	if age == "" && (keep >= 0 || all) {
		age = "0s"
	}
	oldest, err := parseAge(cmp.Or(age, "30d"))
	if err != nil {
		return err
	}
	stored, err := agent.List(ctx, r.config)
	if err != nil {
		return err
	}
	for _, id := range ids {
		if !slices.ContainsFunc(stored, func(run agent.Stored) bool { return run.RunID == id }) {
			return fmt.Errorf("there is no run %q, so nothing was deleted", id)
		}
	}
	if len(ids) == 0 {
		for _, run := range stored[min(max(keep, 0), len(stored)):] {
			// One that waits, or was cut off, may be all that knows of a half-done order.
			if open := run.Status == "" || run.Question != nil; time.Since(run.Updated) >= oldest && (all || !open) {
				ids = append(ids, run.RunID)
			}
		}
	}
	if err := agent.Remove(ctx, r.config, ids...); err != nil {
		return err
	}
	r.console.say("deleted %d of %d runs", len(ids), len(stored))
	return nil
}

func parseAge(text string) (time.Duration, error) {
	if days, err := strconv.ParseUint(strings.TrimSuffix(text, "d"), 10, 16); err == nil && strings.HasSuffix(text, "d") {
		return time.Duration(days) * 24 * time.Hour, nil
	}
	age, err := time.ParseDuration(text)
	if err != nil || age < 0 {
		return 0, fmt.Errorf("--older-than %q: write an age such as 12h or 7d", text)
	}
	return age, nil
}
