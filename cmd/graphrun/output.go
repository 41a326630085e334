package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/charmbracelet/x/term"
	"github.com/mattn/go-isatty"
	"github.com/spf13/pflag"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/advice"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/report"
	"github.com/graphrun/graphrun/internal/textfile"
	"github.com/graphrun/graphrun/planner"
)

// outputFlags say where the result of one run goes.
type outputFlags struct {
	json, interactive    bool
	file, report, recipe string

	memory, recalled string // the folder of --recipes, and the file in it that is being replayed
	onlyIfHealed     bool   // the recipe is the one being replayed
	alwaysReport     bool   // in the run's folder, if no file is named
	before           func() // says more about the run, before the report's path
}

func (o *outputFlags) register(f *pflag.FlagSet) {
	f.BoolVar(&o.json, "json", false, "print the result as one JSON object")
	f.StringVar(&o.file, "output", "", "also write the result to this .json, .md, .csv or .xlsx `FILE`, whose name may have {{today}}")
	f.StringVar(&o.report, "report", "", "write the run's report to this HTML `FILE`")
	f.StringVar(&o.recipe, "save-recipe", "", "keep a run that passes as a recipe in this `FILE`")
	f.BoolVar(&o.interactive, "interactive", false, "keep the browser open, and ask for the next instruction")
}

// prepare finds out before a run, and not after it, that a file cannot be written.
func (o *outputFlags) prepare(a *app, config *agent.Config) error {
	if err := o.fillNames(config); err != nil {
		return err
	}
	if _, err := report.As(o.file, agent.Result{}, report.Options{}); err != nil && o.file != "" {
		return fmt.Errorf("--output: %w", err)
	}
	for _, path := range []string{o.file, o.report, o.recipe} {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			return fmt.Errorf("%s is a folder: name a file", path)
		}
		if info, err := os.Stat(filepath.Dir(path)); err != nil || !info.IsDir() {
			return fmt.Errorf("cannot write %s: there is no folder %s", path, filepath.Dir(path))
		}
	}
	if !o.interactive {
		return nil
	}
	if a.terminal == nil {
		return errors.New("--interactive needs a terminal; elsewhere use `graphrun resume RUN --goal TEXT`")
	}
	config.FollowUp = func(ctx context.Context, result agent.Result) string {
		_ = o.print(ctx, a, *config, result) // a terminal that cannot be written to also ends the reading
		a.console.summary(result)
		next, _ := a.terminal.line(ctx, a.console.bold.Render("Next instruction, or Enter to stop: "))
		return next
	}
	return nil
}

// conclude puts a run's result everywhere that it was asked for, and returns its exit code as an error.
func (a *app) conclude(ctx context.Context, out *outputFlags, config agent.Config, result agent.Result, runErr error) error {
	result = advice.Result(result)
	if errors.Is(runErr, agent.ErrNotStarted) {
		if out.json {
			_ = writeJSON(a.stdout, result) // the error that follows matters more
		}
		return runErr
	}
	var err error
	if !out.interactive || runErr != nil || result.Question != nil { // or it has been shown
		err = out.print(ctx, a, config, result)
		a.console.summary(result)
	}
	a.console.wayOn(result, runErr)
	if err = errors.Join(err, out.save(context.WithoutCancel(ctx), a, config, result)); err != nil {
		a.console.problem(err)
	}
	if runErr != nil && ctx.Err() != nil {
		return exit(exitInterrupted)
	}
	isSent := a.notifier.concludeRun(ctx, a.console, config, result, err)
	switch {
	case result.Status == planner.NeedsHumanReview:
		return exit(exitNeedsPerson)
	case result.Status != planner.Passed || err != nil || !isSent:
		return exit(exitFailed)
	}
	return nil
}

func (o *outputFlags) print(ctx context.Context, a *app, config agent.Config, result agent.Result) error {
	if o.json {
		return writeJSON(a.stdout, result)
	}
	options := report.Options{HasSchema: hasSchema(ctx, config, result)}
	if file, ok := a.stdout.(*os.File); ok && isatty.IsTerminal(file.Fd()) {
		const usual, widest = 80, 120
		width, _, _ := term.GetSize(file.Fd()) // a terminal that does not say gives 0
		options.Width, options.Bold = min(cmp.Or(width, usual), widest), os.Getenv("NO_COLOR") == ""
	}
	_, err := io.WriteString(a.stdout, report.Text(result, options))
	return err
}

// hasSchema asks the stored run, since the schema may have come from a flag, a recipe, or the command that a resume goes on with.
// If the run cannot be loaded, its data is shown as if it had one.
func hasSchema(ctx context.Context, config agent.Config, result agent.Result) bool {
	if result.Status != planner.Passed || string(result.Data) == "{}" {
		return false
	}
	run, err := agent.Load(context.WithoutCancel(ctx), config, result.RunID)
	return err != nil || run.Goal.Schema != nil
}

func (o *outputFlags) save(ctx context.Context, a *app, config agent.Config, result agent.Result) (err error) {
	if o.file != "" {
		err = o.saveResult(a, result, report.Options{HasSchema: hasSchema(ctx, config, result)})
	}
	if o.recipe+o.memory != "" && (result.DryRun != nil || result.Left > 0) {
		a.console.say("no recipe was saved or updated, since a dry run, or a run that stops at its limit, has not done all of the work")
		o.recipe, o.memory = "", ""
	}
	if o.recipe != "" && result.Status == planner.Passed {
		err = errors.Join(err, o.saveRecipe(ctx, a, config, result))
	} else if o.recipe != "" && !o.onlyIfHealed {
		a.console.say("no recipe was saved, since the run has not passed")
	}
	if o.memory != "" && result.Status == planner.Passed && !o.interactive {
		err = errors.Join(err, o.remember(ctx, a, config, result))
	}
	if o.before != nil {
		o.before()
	}
	if o.report != "" || o.alwaysReport {
		path, failed := writeReport(ctx, config, result.RunID, o.report)
		if err = errors.Join(err, failed); failed == nil {
			a.console.say("the report is at %s", path)
		}
	}
	return err
}

// saveResult keeps an earlier run's table where this run has no rows for it.
func (o *outputFlags) saveResult(a *app, result agent.Result, options report.Options) error {
	if info, err := os.Stat(o.file); err == nil && info.Size() > 0 && report.LosesRows(o.file, result) {
		a.console.say("%s is left as it was, since this run has no data for it", o.file)
		return nil
	}
	data, err := report.As(o.file, result, options)
	if err != nil {
		return fmt.Errorf("%s: %w", o.file, err)
	}
	return textfile.Write(o.file, data)
}

func writeReport(ctx context.Context, config agent.Config, runID, path string) (string, error) {
	run, err := agent.Load(ctx, config, runID)
	if err != nil {
		return "", err
	}
	trace, err := agent.LoadTrace(ctx, config, runID)
	if err != nil {
		return "", err
	}
	if path == "" {
		path = filepath.Join(config.StateDir, "runs", runID, "report.html")
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return "", err
		}
	}
	run.Result = advice.Result(run.Result)
	page, err := report.HTML(run, trace)
	if err != nil {
		return "", err
	}
	return path, textfile.Write(path, page)
}

func writeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
