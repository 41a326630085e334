package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/graphrun/graphrun/executor"
)

func (a *app) snapshotCommand() *cobra.Command {
	var flags browserFlags
	var url string
	var options executor.ViewOptions
	cmd := &cobra.Command{
		Use:   "snapshot --url URL",
		Short: "Print a page as the model would see it; needs no model",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if url == "" {
				return errors.New("no page: pass --url")
			}
			ctx := cmd.Context()
			browser, err := flags.open(ctx, a)
			if err != nil {
				return err
			}
			defer browser.Close()
			var view executor.View
			if _, err = browser.Do(ctx, executor.Call{Tool: "browser_navigate", Args: map[string]any{"url": url}}, nil); err == nil {
				view, err = browser.View(ctx, options)
			}
			if err != nil && ctx.Err() == nil {
				a.console.problem(fmt.Errorf("cannot show %s: %w", url, err))
				return exit(exitFailed)
			}
			if err == nil {
				_, err = fmt.Fprintln(a.stdout, printable(view.String()))
			}
			return err
		},
	}
	cmd.Flags().StringVar(&url, "url", "", "the page's `URL`")
	cmd.Flags().StringVar(&options.Goal, "goal", "", "`TEXT` that decides what is kept of a long page")
	cmd.Flags().IntVar(&options.Budget, "view-budget", 0, "the most `BYTES` to show (default 16000)")
	flags.register(cmd.Flags())
	return cmd
}
