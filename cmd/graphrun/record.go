package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/internal/weburl"
)

type recordFlags struct {
	browserFlags
	goal goalFlags
	out  outputFlags
}

func (a *app) recordCommand() *cobra.Command {
	var r recordFlags
	cmd := &cobra.Command{
		Use:   "record --url URL --save-recipe FILE",
		Short: "Open a window, and keep what you do in it as a recipe",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return r.run(cmd.Context(), a) },
	}
	f := cmd.Flags()
	f.StringVar(&r.goal.URL, "url", "", "the `URL` to start at")
	f.StringVar(&r.out.recipe, "save-recipe", "", "the recipe's `FILE`")
	f.StringVar(&r.goal.Text, "goal", "", "the `TEXT` that says what the recipe is for, for a model that has to take over")
	f.StringArrayVar(&r.goal.vars, "var", nil, "`name=value`: wherever you use the value, the recipe has {{name}} (repeatable)")
	f.StringArrayVar(&r.goal.Expect, "expect", nil, "`TEXT` that shows that a replay has worked (repeatable; default: a new line of the last page)")
	r.register(f)
	return cmd
}

func (r *recordFlags) run(ctx context.Context, a *app) error {
	if r.goal.URL == "" || r.out.recipe == "" {
		return errors.New("record needs --url and --save-recipe FILE")
	}
	goal, err := r.goal.resolve()
	if err != nil {
		return err
	}
	config, err := r.withStorage(a)
	if err = cmp.Or(err, r.out.prepare(a, nil)); err != nil {
		return err
	}
	if !config.Headed && !r.headless && config.CDPURL == "" {
		return errors.New("record needs a display for its window: record on your own machine, and copy the recipe here")
	}
	bare, _ := weburl.CutUser(goal.URL)
	goal.Text = cmp.Or(goal.Text, "Repeat what was recorded on "+cmp.Or(weburl.Host(bare), bare))

	watching, stop := context.WithCancel(ctx)
	defer stop()
	shown, err := agent.WatchPerson(watching, config, goal, func() {
		a.console.say("Recording. Do the job in the window, then close it or press Enter here.")
		go func() {
			if _, err := bufio.NewReader(os.Stdin).ReadString('\n'); err == nil {
				stop()
			}
		}()
	})
	var made agent.Compiled
	if err == nil {
		a.console.say("writing the recipe, and testing it against the recording")
		made, err = shown.Compile(context.WithoutCancel(ctx), agent.Config{Browser: config})
	}
	if err == nil {
		err = saveCompiled(a.console, made, r.out.recipe)
	}
	if err != nil {
		a.console.problem(err) // also after Ctrl-C, which only ends the recording
		return exit(exitNotStarted)
	}
	if checks := made.Recipe.Checks; len(checks) > 0 {
		a.console.say("a replay passes if the last page shows %q", checks)
	}
	return nil
}
