// Graphrun carries out a goal, written in plain words, in a real browser.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"sync"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/graphrun/graphrun/cmd/graphrun/internal/fleet"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/secretcommand"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/telegram"
	"github.com/graphrun/graphrun/graph/sqlstore"
)

// The exit codes.
const (
	exitPassed      = 0
	exitFailed      = 1
	exitNeedsPerson = 2
	exitNotStarted  = 3
	exitInterrupted = 130
)

// An exit is an error that only carries the exit code; all has been said.
type exit int

func (e exit) Error() string { return fmt.Sprintf("exit code %d", int(e)) }

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once
	os.Exit(execute(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

func execute(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	app := &app{stdout: stdout, console: newConsole(stderr), secretFrom: runningEachOnce(ctx)}
	app.terminal = newTerminal(app.console)
	root := app.rootCommand()
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := root.ExecuteContext(ctx)
	code, said := errors.AsType[exit](err)
	switch {
	case err == nil:
		return exitPassed
	case said:
		return int(code)
	case ctx.Err() != nil:
		return exitInterrupted
	}
	app.console.problem(err)
	return exitNotStarted
}

// app is what all commands share.
type app struct {
	// secretFrom runs a --secret-command.
	secretFrom func(secretcommand.Command) (string, error)

	stdout   io.Writer
	console  *console
	env      environment
	terminal *terminal       // nil if nobody can be asked
	store    *sqlstore.Store // of --store, once it is open
	fleet    *fleet.Fleet    // of --temporal
	isWorker bool
	notifier notifier

	botMu sync.Mutex
	bot   *telegram.Bot // of --approval telegram, once a run needs it
}

func (a *app) rootCommand() *cobra.Command {
	root := a.runCommand()
	root.Use, root.Version = "graphrun", version()
	root.SilenceErrors, root.SilenceUsage = true, true
	root.Long = "graphrun carries out a goal, written in plain words, in a real browser.\n\n" +
		"Every flag has a variable: GRAPHRUN_MAX_STEPS for --max-steps.\n" +
		"Exit codes: 0 passed, 1 failed, 2 needs a person, 3 could not start, 130 interrupted."
	root.Example = `  graphrun --goal "search state graphs, summarise top 2 articles"` + "\n  graphrun demo"
	root.PersistentFlags().String("env-file", "", "read variables from this `FILE`, in place of .env")
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error { return a.env.load(cmd.Flags()) }
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	root.AddCommand(a.runCommand(), a.demoCommand(), a.resumeCommand(), a.replayCommand(), a.checkCommand(), a.recordCommand(), a.runsCommand(), a.jobsCommand(), a.batchCommand(),
		a.serveCommand(), a.mcpCommand(), a.skillCommand(), a.workerCommand(), a.snapshotCommand(), a.loginCommand(), a.graphCommand(), a.doctorCommand())
	return root
}

// release is set by the linker in the archives of `make dist`.
var release string

func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
