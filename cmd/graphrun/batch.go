package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/batch"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/report"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

type batchFlags struct {
	agentFlags
	goal          goalFlags
	batch         batch.Batch
	out, recipe   string
	sheet         string
	follow, fresh bool
	json          bool
}

func (a *app) batchCommand() *cobra.Command {
	var b batchFlags
	cmd := &cobra.Command{
		Use:   "batch FILE --out FILE",
		Short: "Run many goals from JSON Lines, CSV or Excel",
		Args:  oneArgument("a file of tasks"),
		RunE:  func(cmd *cobra.Command, args []string) error { return b.run(cmd.Context(), a, args[0]) },
	}
	f := cmd.Flags()
	f.StringVar(&b.out, "out", "", "the `FILE` of results, as JSON Lines, .csv or .xlsx; tasks that are in it are skipped")
	f.IntVar(&b.batch.Workers, "workers", 1, "tasks at a time")
	f.StringVar(&b.recipe, "recipe", "", "the recipe `FILE` whose variables each line fills")
	f.StringVar(&b.sheet, "sheet", "", "the `NAME` of the workbook's sheet that has the tasks")
	f.BoolVar(&b.follow, "follow", false, "wait for more lines, until SIGTERM")
	f.BoolVar(&b.fresh, "fresh", false, "start over, keeping the last results in FILE.old")
	f.BoolVar(&b.batch.Retry, "retry-failed", false, "go on with the tasks that did not pass")
	f.BoolVar(&b.json, "json", false, "print a dry run's results as JSON Lines, and not as a table")
	b.goal.register(f)
	b.goal.registerTrial(f, "tasks that are not done yet")
	f.Lookup("run-id").Hidden = true
	b.register(f)
	return a.withNotices(cmd)
}

func (b *batchFlags) run(ctx context.Context, a *app, path string) (err error) {
	in, _ := os.Stat(path)
	out, _ := os.Stat(b.out)
	switch browser := b.browser.config; {
	case b.out == "" && !b.goal.DryRun || b.out == path || os.SameFile(in, out):
		return errors.New("pass --out, with a file of its own for the results")
	case len(template.All(b.out)) > 0:
		return errors.New("--out takes no {{today}}: a batch goes on from its results, so after midnight it would do every task again")
	case b.follow && strings.HasSuffix(strings.ToLower(b.out), ".xlsx"):
		return errors.New("--follow writes JSON Lines, not a workbook")
	case b.batch.Workers < 1:
		return errors.New("--workers must be at least 1")
	case browser.ProfileDir+browser.CDPURL+browser.MCPURL != "":
		return errors.New("tasks never share cookies, as they would with --profile, --cdp or --mcp-url: give a sign-in with --storage-state")
	case b.follow && (b.goal.DryRun || b.goal.Limit > 0):
		return errors.New("--follow has no end, so it cannot be tried out: leave it out while you pass --dry-run or --limit")
	case b.follow && (report.IsTable(path) || strings.HasSuffix(strings.ToLower(path), "sv")):
		return errors.New("--follow reads JSON Lines, not a table")
	}
	b.batch.Limit, b.goal.Limit = b.goal.Limit, 0 // a task whose loops were cut short would count as done
	reader := batch.Reader{Path: path, Sheet: b.sheet, Recipe: readRecipe}
	for _, secret := range b.browser.secrets.all() {
		reader.Secrets = append(reader.Secrets, strings.Split(secret, "@")[0])
	}
	if reader.Defaults, err = b.goal.resolve(); err == nil && b.recipe != "" {
		reader.Defaults.RecipeFile = recipeFile(b.recipe)
		reader.Defaults.Recipe, err = readRecipe(b.recipe)
	}
	if err == nil {
		a.terminal = nil // a task that needs a person parks, and holds up no other
		b.batch.Config, err = b.resolve(ctx, a, false)
	}
	var all []batch.Task
	if reader.Defaults.Settings = settingsOf(b.flags); err == nil && !b.follow {
		all, err = reader.All()
	}
	if err == nil {
		b.batch.Results, err = batch.OpenResults(b.out, b.batch.Config.StateDir, batch.Opening{Fresh: b.fresh, Retry: b.batch.Retry, Endless: b.follow, DryRun: b.goal.DryRun})
	}
	if err != nil {
		return err
	}
	defer b.batch.Results.Close()
	if err := b.batch.Prepare(ctx, all); err != nil {
		return err
	}
	tasks := make(chan batch.Task, len(all))
	if b.follow {
		go reader.Follow(ctx, tasks)
	} else {
		for _, task := range all {
			tasks <- task
		}
		close(tasks)
	}
	worker, closeWorker := a.worker(b.batch.Config, b.batch.Workers)
	defer closeWorker()
	b.batch.Worker = worker
	t := tally{console: a.console, total: len(all), counts: map[planner.Status]int{}, isDryRun: b.goal.DryRun}
	b.batch.Config.OnProgress, b.batch.OnResult, b.batch.Drain = nil, t.add, b.follow && a.fleet == nil
	if b.goal.DryRun {
		err = b.batch.Run(ctx, tasks)
		t.clearBar()
		return t.conclude(errors.Join(err, b.batch.Results.PrintTried(a.stdout, b.json)), false)
	}
	isSent, err := b.runAndNotify(ctx, a, path, tasks)
	err = t.conclude(errors.Join(err, b.batch.Results.WriteTable(all, b.batch.Config.Browser.Secrets)), b.follow)
	if err == nil && !isSent {
		return exit(exitFailed)
	}
	return err
}

// A tally shows a batch's progress: a line for each task, and on a terminal a bar below them.
type tally struct {
	*console
	total, done, earlier int
	counts               map[planner.Status]int
	isDryRun             bool
}

func (t *tally) add(task batch.Task, result agent.Result, earlier bool) {
	t.done++
	t.counts[result.Status]++
	t.clearBar()
	switch count := strings.TrimSuffix(fmt.Sprintf("%d/%d", t.done, t.total), "/0"); {
	case earlier:
		t.earlier++
	case result.Status == nodes.NotRun: // the last line counts these
	case task.Err != nil:
		t.say("%s [%s] line %d: %s", t.mark(true), count, task.Line, oneLine(result.Reason))
	default:
		t.say("%s [%s] %s: %s %s", t.mark(result.Status != planner.Passed), count, oneLine(task.ID), result.Status, oneLine(result.Reason))
	}
	if width := 30; t.isTerminal() && t.total > 0 {
		filled := width * t.done / t.total
		fmt.Fprintf(t.w, "%s%s %d/%d", t.good.Render(strings.Repeat("█", filled)), t.dim.Render(strings.Repeat("░", width-filled)), t.done, t.total)
	}
}

func (t *tally) clearBar() {
	if t.isTerminal() {
		fmt.Fprint(t.w, "\r\x1b[K")
	}
}

func (t *tally) conclude(err error, daemon bool) error {
	t.clearBar()
	t.say("%d passed, %d failed, %d need a person; %d of these were done before", t.counts[planner.Passed], t.counts[planner.Failed], t.counts[planner.NeedsHumanReview], t.earlier)
	if left := t.counts[nodes.NotRun]; left > 0 {
		t.say("%d more were not run, since the limit was reached", left)
	}
	if t.isDryRun {
		t.say("this was a dry run, so its tasks have not been done, and no result was written")
	}
	switch {
	case errors.Is(err, batch.ErrSignedOut):
		t.problem(err)
		return exit(exitNeedsPerson)
	case daemon && (err == nil || errors.Is(err, context.Canceled)):
		return nil
	case err != nil:
		return err
	case t.counts[planner.Failed] > 0:
		return exit(exitFailed)
	case t.counts[planner.NeedsHumanReview] > 0:
		return exit(exitNeedsPerson)
	}
	return nil
}
