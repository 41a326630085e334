// Eval scores an agent with a real model, on MiniWoB++ and on goals of real work.
// `make eval` fetches the sites and runs it. Run again, it goes on where it stopped.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/installed"
	"github.com/graphrun/graphrun/planner/provider"
)

type options struct {
	model, baseURL, agent, python    string
	suites, only, out                string
	miniwob, manual, wiki            string
	sample, seed, steps, contextSize int
	draw                             uint64
	stopAtEnd, fresh                 bool
}

func main() {
	var o options
	flag.StringVar(&o.model, "model", "", "PROVIDER:NAME, as for graphrun")
	flag.StringVar(&o.baseURL, "base-url", "", "the model's address; with several, parted by commas, each serves one task at a time, and the tasks run at once")
	flag.IntVar(&o.contextSize, "context-size", 0, "the model's window in tokens")
	flag.StringVar(&o.agent, "agent", "graphrun", "graphrun, browser-use, or browser-use-flash for its short prompt")
	flag.StringVar(&o.suites, "suites", "miniwob,work", "the suites to run, of daily, recurring, recurring-tuning, business, business-tuning, miniwob, work, apps and programs")
	flag.StringVar(&o.only, "only", "", "a pattern: run only the tasks of the sample whose names match")
	flag.IntVar(&o.sample, "sample", 40, "how many MiniWoB++ tasks to draw")
	flag.Uint64Var(&o.draw, "draw", 1, "the seed of that draw")
	flag.IntVar(&o.seed, "seed", 1, "the seed of each episode")
	flag.IntVar(&o.steps, "steps", 20, "the most plans in an episode")
	flag.BoolVar(&o.stopAtEnd, "stop-at-end", false, "stop the agent once MiniWoB++ has scored it: that spares a call, and hides false passes")
	flag.BoolVar(&o.fresh, "fresh", false, "run the tasks that have a score too, as after a change to the code")
	flag.StringVar(&o.out, "out", ".cache/eval", "the folder for scores and transcripts")
	flag.StringVar(&o.miniwob, "miniwob", "", "the html folder of MiniWoB++")
	flag.StringVar(&o.manual, "manual", "", "the html folder of Python's manual")
	flag.StringVar(&o.wiki, "wiki", "/usr/share/dokuwiki", "the folder of Debian's DokuWiki")
	flag.StringVar(&o.python, "python", "python3", "a Python that has browser-use")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, o)
	stop()
	time.Sleep(time.Second) // in which the sites stop their programs
	if err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, o options) error {
	only, err := regexp.Compile(o.only)
	if err != nil {
		return fmt.Errorf("-only: %w", err)
	}
	if o.seed < 0 || o.sample < 1 || o.steps < 1 {
		return errors.New("-sample and -steps must be positive, and -seed must not be negative")
	}
	if o.model == "" {
		return errors.New("no model: run `make eval MODEL=PROVIDER:NAME` (see docs/benchmarks.md)")
	}
	browser, err := executor.Open(ctx, executor.Config{})
	if err != nil {
		return err
	}
	defer browser.Close()
	var sittings []sitting
	for baseURL := range strings.SplitSeq(o.baseURL, ",") {
		s := sitting{seed: o.seed, stopAtEnd: o.stopAtEnd, fresh: o.fresh}
		if s.run, err = o.meteredContender(ctx, baseURL, browser); err != nil {
			return err
		}
		sittings = append(sittings, s)
	}
	for suite := range strings.SplitSeq(o.suites, ",") {
		if suite == "daily" {
			if err := o.scoreDailyJobs(ctx, slices.DeleteFunc(dailyJobs, func(job dailyJob) bool { return !only.MatchString(job.name) })); err != nil {
				return err
			}
			continue
		}
		tasks, err := o.tasks(ctx, suite, browser)
		if err != nil {
			return err
		}
		dir := filepath.Join(o.out, o.folder(), suite)
		for i := range sittings {
			sittings[i].dir = dir
		}
		scores, err := scoresAtOnce(ctx, sittings, slices.DeleteFunc(tasks, func(t task) bool { return !only.MatchString(t.name) }))
		fmt.Printf("\n%s on %s, with %s; transcripts are in %s\n", o.agent, suite, o.model, dir)
		printScores(os.Stdout, scores)
		printPlans(os.Stdout, scores)
		printRecipes(os.Stdout, scores)
		if err != nil {
			return fmt.Errorf("%w; run the same command to go on", err)
		}
	}
	return nil
}

// folder names the settings that a score depends on, so that only the same sitting is continued.
func (o options) folder() string {
	name := fmt.Sprintf("%s-%s-seed%d-steps%d", o.agent, o.model, o.seed, o.steps)
	if o.contextSize > 0 {
		name += fmt.Sprint("-context", o.contextSize)
	}
	if o.stopAtEnd {
		name += "-stopped"
	}
	return regexp.MustCompile(`[^\w.-]`).ReplaceAllString(name, "_")
}

func (o options) meteredContender(ctx context.Context, baseURL string, browser *executor.Browser) (contender, error) {
	if baseURL == "" {
		return o.contender(browser)
	}
	m, err := startMeter(ctx, baseURL)
	if err != nil {
		return nil, err
	}
	o.baseURL = m.url
	run, err := o.contender(browser)
	return m.around(run), err
}

func (o options) contender(browser *executor.Browser) (contender, error) {
	switch o.agent {
	case "graphrun":
		model, err := provider.New(provider.Config{Name: o.model, BaseURL: o.baseURL, Getenv: os.Getenv})
		return graphrun(o, model, browser), err
	case "browser-use", "browser-use-flash":
		if o.baseURL == "" && !strings.HasPrefix(o.model, "openai:") {
			return nil, errors.New("browser-use needs an openai model, or the -base-url of a Chat Completions server")
		}
		path, err := installed.Browser("")
		return browserUse(o, path), err
	}
	return nil, fmt.Errorf("there is no agent %q: choose graphrun, browser-use or browser-use-flash", o.agent)
}

func (o options) tasks(ctx context.Context, suite string, browser *executor.Browser) ([]task, error) {
	switch suite {
	case "miniwob":
		tasks, err := miniwob(o.miniwob, o.draw, browser)
		return tasks[:min(o.sample, len(tasks))], err
	case "apps":
		return appTasks(ctx), nil
	case "programs":
		return programTasks(ctx), nil
	case "recurring":
		return recurringTasks(ctx, o.wiki, recurringHeldOutGoals), nil
	case "recurring-tuning":
		return recurringTasks(ctx, o.wiki, recurringTuningGoals), nil
	case "business":
		return oneOffTasks(ctx, o.wiki, businessHeldOutGoals), nil
	case "business-tuning":
		return oneOffTasks(ctx, o.wiki, businessTuningGoals), nil
	case "work":
		return work(o.manual, o.wiki), nil
	}
	return nil, fmt.Errorf("there is no suite %q: choose daily, recurring, recurring-tuning, business, business-tuning, miniwob, work, apps or programs", suite)
}
