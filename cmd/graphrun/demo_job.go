package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/runs"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/server"
	"github.com/graphrun/graphrun/internal/demo"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
	"github.com/graphrun/graphrun/planner/recipe"
)

// demoJob is the name of the demo's recurring job.
const demoJob = "collect-returns"

// showJob runs the demo's job twice, with new returns in between. Its memory is gone when it ends, as the support console is.
func (a *app) showJob(ctx context.Context, flags agentFlags, site *demo.Console, siteURL string) (err error) {
	flags.store = storeFlags{}
	if flags.store.dir, err = os.MkdirTemp("", "graphrun-demo"); err != nil {
		return err
	}
	defer os.RemoveAll(flags.store.dir)
	config, err := flags.resolve(ctx, a, false)
	if err != nil {
		return err
	}
	config.OnProgress, config.Planner.Model = nil, nil
	goal := agent.Goal{URL: siteURL, Job: demoJob}
	if goal.Recipe, err = recipe.Parse(demo.Job); err != nil {
		return err
	}

	a.console.say("\n%s", a.console.bold.Render("a recurring job: "+strings.ToLower(goal.Recipe.Goal)))
	if err := a.showJobRun(ctx, "first run", config, goal); err != nil {
		return err
	}
	site.AddReturns(2)
	a.console.say("two more returns come in")
	if err := a.showJobRun(ctx, "second run", config, goal); err != nil {
		return err
	}
	pickups := site.Pickups()
	a.console.say("the console's server has %d pickups: %s", len(pickups), strings.Join(pickups, ", "))
	a.console.say("`graphrun demo --console` shows this job on a schedule")
	return nil
}

func (a *app) showJobRun(ctx context.Context, name string, config agent.Config, goal agent.Goal) error {
	result, err := agent.Run(ctx, config, goal)
	switch {
	case ctx.Err() != nil:
		return exit(exitInterrupted)
	case err != nil:
		return err
	case result.Status != planner.Passed:
		a.console.problem(fmt.Errorf("the job's %s did not pass: %s", name, result.Reason))
		return exit(exitFailed)
	}
	counts := map[planner.Status]int{}
	for _, item := range result.Items {
		counts[item.Status]++
	}
	a.console.say("%s %s: %d done, %d skipped, %d model calls", a.console.mark(false), name, counts[planner.Passed], counts[nodes.Skipped], result.Usage.ModelCalls)
	return nil
}

// keepJobBusy schedules the demo's job and runs it twice, so that the console has something to show. Then returns keep coming in.
func keepJobBusy(ctx context.Context, served *server.Server, site *demo.Console) error {
	schedule, err := served.AddSchedule(ctx, server.ScheduleChange{Cron: "@every 2m", Run: &server.Request{Recipe: demoJob}}, "")
	if err != nil {
		return err
	}
	for range 2 {
		run, err := served.RunSchedule(ctx, schedule.ID, false, "")
		if _, isRefused := errors.AsType[*runs.Refusal](err); isRefused {
			break // the person has already paused its run, or deleted the job
		}
		if err != nil {
			return err
		}
		_, _ = served.Result(ctx, run.RunID, time.Minute) // this only waits, and the console shows how the run has ended
		site.AddReturns(2)
	}
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(time.Minute):
			site.AddReturns(1)
		}
	}
}
