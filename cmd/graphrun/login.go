package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/textfile"
)

func (a *app) loginCommand() *cobra.Command {
	var flags browserFlags
	var url, out string
	cmd := &cobra.Command{
		Use:   "login --url URL --storage-state FILE",
		Short: "Sign in by hand, and save that for later runs",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx := cmd.Context()
			out = cmp.Or(out, flags.storage)
			config, err := flags.resolve(a)
			switch {
			case err != nil:
				return err
			case url == "" || out == "" && config.ProfileDir == "":
				return errors.New("login needs --url, and --storage-state FILE or --profile DIR to save the sign-in to")
			case !config.Headed && !flags.headless && config.CDPURL == "":
				return errors.New("login needs a display for its window: run it on your own machine, and copy the file here")
			}
			browser, err := executor.Open(ctx, config)
			if err != nil {
				return err
			}
			defer browser.Close()
			if _, err := browser.Do(ctx, executor.Call{Tool: "browser_navigate", Args: map[string]any{"url": url}}, nil); err != nil {
				return fmt.Errorf("cannot open %s: %w", url, err)
			}
			person := &terminal{console: a.console, input: bufio.NewReader(os.Stdin)}
			if _, err := person.line(ctx, "Sign in in the window, leave it open, and press Enter here. "); err != nil || out == "" {
				return err
			}
			storage, err := browser.Storage(ctx)
			if err == nil {
				err = textfile.Write(out, storage)
			}
			if err == nil {
				a.console.say("saved; pass --storage-state %s to a run, and guard the file as you would the password", out)
			}
			return err
		},
	}
	cmd.Flags().StringVar(&url, "url", "", "the `URL` to sign in at")
	cmd.Flags().StringVar(&out, "out", "", "the `FILE` to save to (default: that of --storage-state)")
	flags.register(cmd.Flags())
	return cmd
}
