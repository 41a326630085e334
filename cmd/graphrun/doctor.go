package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/graphrun/graphrun/cmd/graphrun/internal/advice"
	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/installed"
	"github.com/graphrun/graphrun/planner"
)

func (a *app) doctorCommand() *cobra.Command {
	var flags agentFlags
	var search bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check Node.js, the browser and the model, and say how to mend each",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, d := cmd.Context(), doctor{out: newConsole(a.stdout)}
			config, err := flags.browser.resolve(a)
			if err != nil {
				return err
			}
			if d.browser(ctx, config) && search {
				d.engines(ctx, config)
			}
			models, err := flags.model.resolve(a)
			if err != nil {
				d.report("model", "", err)
			} else {
				d.model(ctx, "model", planner.Config{Model: models.Model}, config.BuiltInTools())
			}
			if models.Fallback != nil {
				d.model(ctx, "fallback model", planner.Config{Model: models.Fallback}, config.BuiltInTools())
			}
			if d.failed && ctx.Err() == nil {
				return exit(exitNotStarted)
			}
			return ctx.Err()
		},
	}
	cmd.Flags().BoolVar(&search, "search", false, "also send a query to each search engine")
	flags.register(cmd.Flags())
	return cmd
}

type doctor struct {
	out    *console
	failed bool
}

func (d *doctor) report(part, finding string, err error) bool {
	if err != nil {
		d.failed, finding = true, advice.Error(err)
	}
	d.out.say("%s %s: %s", d.out.mark(err != nil), part, printable(finding))
	return err == nil
}

func (d *doctor) browser(ctx context.Context, config executor.Config) bool {
	if config.MCPURL == "" {
		node, nodeErr := installed.NodeVersion(ctx)
		path, pathErr := installed.Browser(config.BrowserPath)
		hasNode := d.report("Node.js", node, nodeErr)
		if !d.report("browser", path, pathErr) || !hasNode {
			return false
		}
	}
	browser, err := executor.Open(ctx, config)
	if err == nil {
		defer browser.Close()
		_, err = browser.View(ctx, executor.ViewOptions{})
	}
	return d.report("Playwright MCP", "opens a page", err)
}

// engines tries each engine alone. One that works is enough for a run.
func (d *doctor) engines(ctx context.Context, config executor.Config) {
	failedBefore, works := d.failed, false
	for _, engine := range config.SearchEngines() {
		alone := config
		if alone.SearchURLs = []string{engine}; engine != "api" {
			alone.SearchAPIKey = ""
		}
		browser, err := executor.Open(ctx, alone)
		var outcome executor.Outcome
		if err == nil {
			outcome, err = browser.Do(ctx, executor.Call{Tool: "search", Args: map[string]any{"query": "wikipedia"}}, nil)
			_ = browser.Close()
		}
		if slices.ContainsFunc(outcome.Effects, func(e executor.Effect) bool { return e.Kind == executor.FoundNothing }) {
			err = errors.New("it found nothing for a common word, so it may be turning robots away")
		}
		works = d.report("search "+engine, outcome.String(), err) || works
	}
	d.failed = failedBefore || !works
}

// model asks for a real plan, since a service may take a smaller request and refuse that one.
func (d *doctor) model(ctx context.Context, part string, config planner.Config, tools []executor.Tool) {
	_, _, err := planner.New(config).Plan(ctx, planner.PlanRequest{
		Goal: "Say which word the page shows.", Tools: tools, View: executor.View{URL: "about:blank", Text: "hello"},
	})
	d.report(part, fmt.Sprint(config.Model, " answers"), err)
}
