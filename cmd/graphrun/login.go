package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/statefile"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/internal/weburl"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

type loginFlags struct {
	browserFlags
	url, out, recipe string
	vars             []string
}

func (a *app) loginCommand() *cobra.Command {
	var l loginFlags
	cmd := &cobra.Command{
		Use:   "login --url URL --storage-state FILE",
		Short: "Sign in, by hand or by a recipe, and add that to the saved sign-ins",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			l.out = cmp.Or(l.out, l.storage)
			config, err := l.resolve(a)
			switch {
			case err != nil:
				return err
			case l.url+l.recipe == "" || l.out == "" && config.ProfileDir == "":
				return errors.New("login needs --url or --recipe, and --storage-state FILE or --profile DIR to save the sign-in to")
			case l.out != "":
				if err := statefile.Check(l.out); err != nil {
					return err
				}
			}
			if l.recipe != "" {
				err = l.byRecipe(cmd.Context(), a, config)
			} else {
				err = l.byHand(cmd.Context(), a, config)
			}
			if err == nil && l.out != "" {
				a.console.say("saved; pass --storage-state %s to a run, and guard the file as you would the password", l.out)
			}
			return err
		},
	}
	cmd.Flags().StringVar(&l.url, "url", "", "the `URL` to sign in at")
	cmd.Flags().StringVar(&l.out, "out", "", "the `FILE` to save to (default: that of --storage-state)")
	cmd.Flags().StringVar(&l.recipe, "recipe", "", "sign in by the recipe in this `FILE`, which needs no display")
	cmd.Flags().StringArrayVar(&l.vars, "var", nil, "`name=value` for {{name}} in the recipe (repeatable)")
	l.register(cmd.Flags())
	return cmd
}

func (l *loginFlags) byHand(ctx context.Context, a *app, config executor.Config) error {
	if !config.Headed && !l.headless && config.CDPURL == "" {
		return errors.New("login needs a display for its window: sign in with --recipe, or on your own machine and copy the file here")
	}
	browser, err := executor.Open(ctx, config)
	if err != nil {
		return err
	}
	defer browser.Close()
	if _, err := browser.Do(ctx, executor.Call{Tool: "browser_navigate", Args: map[string]any{"url": l.url}}, nil); err != nil {
		bare, _ := weburl.CutUser(l.url)
		return fmt.Errorf("cannot open %s: %w", bare, err)
	}
	person := &terminal{console: a.console, input: bufio.NewReader(os.Stdin)}
	if _, err := person.line(ctx, "Sign in in the window, leave it open, and press Enter here. "); err != nil || l.out == "" {
		return err
	}
	storage, err := browser.Storage(ctx)
	if err != nil {
		return err
	}
	return l.save(ctx, a, l.url, storage)
}

// save adds the sign-in that began at an address to those that the file has.
func (l *loginFlags) save(ctx context.Context, a *app, address string, storage []byte) error {
	warnings, err := statefile.Add(ctx, l.out, address, storage)
	for _, warning := range warnings {
		slog.New(a.console).Warn(warning)
	}
	return err
}

// byRecipe starts signed out, and changes the file only once the recipe has passed.
func (l *loginFlags) byRecipe(ctx context.Context, a *app, browser executor.Config) error {
	goal, err := (&goalFlags{Goal: agent.Goal{URL: l.url}, vars: l.vars}).resolve()
	if err == nil {
		goal.Recipe, err = readRecipe(l.recipe)
	}
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "graphrun-login-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)

	// The user has named this recipe as their sign-in, which may well send a code.
	config := agent.Config{Browser: browser, StorageFile: filepath.Join(dir, "state.json"), OnProgress: a.console.progress, Approval: nodes.Approval{Mode: nodes.Auto}}
	result, err := agent.Run(ctx, config, goal)
	if err != nil {
		return err
	}
	if result.Status != planner.Passed {
		a.console.summary(result)
		return exit(exitFailed)
	}
	if l.out == "" {
		return nil // the profile has it
	}
	storage, err := os.ReadFile(config.StorageFile)
	if err != nil {
		return fmt.Errorf("the browser gave no sign-in to save: %w", err)
	}
	return l.save(ctx, a, cmp.Or(l.url, startOf(goal)), storage)
}

// startOf returns the address at which a goal's recipe begins, with its variables filled in, since one recipe may serve several sites.
func startOf(goal agent.Goal) string {
	return template.Replace(goal.Recipe.URL, func(p template.Placeholder) string {
		return cmp.Or(goal.Vars[p.Body], goal.Recipe.Vars[p.Body], p.String())
	})
}
