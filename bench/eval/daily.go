package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/internal/testkit/giteatest"
	"github.com/graphrun/graphrun/planner"
)

// A dailyJob is one that is left running. It is done on a first day, and then on three more with other data, by the real command.
type dailyJob struct {
	name string
	// setUp furnishes the sites, and returns the goal, its start address and the four days.
	setUp func(*office) (schedule, error)
}

// A schedule is a job in one office.
type schedule struct {
	goal, url string
	// secrets are the values of --secret.
	secrets []string
	// places are pairs of a text in the cookbook's recipe, and what stands for it in this office.
	places []string
	days   []day
}

// A day changes the sites' data, has the job run, and says what is wrong afterwards.
type day func(*command) error

// A command is graphrun as a scheduler calls it.
type command struct {
	ctx context.Context //nolint:containedctx // each of its processes ends with it
	// program is graphrun's file, and dir the folder that it runs in, which has its state and the recipe.
	program, dir string
	// job is the part of the command line that says what to do: a goal with a model on the first day, and later a replay.
	job []string
	// secrets are its --secret flags.
	secrets []string

	mutex   sync.Mutex
	running *os.Process
}

const dailyRecipe = "job.yaml"

// buildProgram puts graphrun into a folder, and returns its path.
func buildProgram(ctx context.Context, dir string) (string, error) {
	_, here, _, _ := runtime.Caller(0)
	path, err := filepath.Abs(filepath.Join(dir, "graphrun"))
	if err != nil {
		return "", err
	}
	build := exec.CommandContext(ctx, "go", "build", "-o", path, "./cmd/graphrun")
	build.Dir, build.Stderr = filepath.Join(filepath.Dir(here), "../.."), os.Stderr
	return path, build.Run()
}

// call runs graphrun, and returns what it printed. Its messages are added to the folder's log.
func (c *command) call(args ...string) ([]byte, error) {
	messages, err := os.OpenFile(filepath.Join(c.dir, "log.txt"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return nil, err
	}
	defer messages.Close()
	fmt.Fprintln(messages, "\n$ graphrun", strings.Join(args, " "))
	var output bytes.Buffer
	process := exec.CommandContext(c.ctx, c.program, append(args, "--state-dir", "state")...)
	process.Dir, process.Stdout, process.Stderr = c.dir, &output, messages
	process.Env = append(os.Environ(), "GITEA_PASSWORD="+giteatest.Password, "REDMINE_PASSWORD="+password)
	c.mutex.Lock()
	err = process.Start()
	c.running = process.Process
	c.mutex.Unlock()
	if err == nil {
		err = process.Wait()
	}
	return output.Bytes(), err
}

// kill ends the process that is running, as a power cut would.
func (c *command) kill() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	_ = c.running.Kill() // it may have ended by itself
}

// run does the job once. The error says that there was no result, as after a kill.
func (c *command) run(flags ...string) (result agent.Result, _ error) {
	output, err := c.call(slices.Concat(c.job, c.secrets, []string{"--json", "--approval", "auto"}, flags)...)
	if json.Unmarshal(output, &result) != nil {
		return result, fmt.Errorf("graphrun gave no result (see log.txt): %w", err)
	}
	return result, nil
}

// pass does the job once, and fails unless the run passes.
func (c *command) pass(flags ...string) (agent.Result, error) {
	result, err := c.run(flags...)
	if err == nil && result.Status != planner.Passed {
		err = fmt.Errorf("the run ended as %s: %s", result.Status, result.Reason)
	}
	return result, err
}

// follow goes through the days. The first has the job that the command was given, and the others replay its recipe with no model.
func (s schedule) follow(c *command) error {
	for _, secret := range s.secrets {
		c.secrets = append(c.secrets, "--secret", secret)
	}
	for i, day := range s.days {
		if err := day(c); err != nil {
			return fmt.Errorf("day %d: %w", i+1, err)
		}
		c.job = []string{"replay", dailyRecipe}
	}
	return nil
}

// scoreDailyJobs has a model do each job's first day. Each address of the model serves one job at a time.
func (o options) scoreDailyJobs(ctx context.Context, jobs []dailyJob) error {
	dir := filepath.Join(o.out, o.folder(), "daily")
	if err := errors.Join(os.RemoveAll(dir), os.MkdirAll(dir, 0o700)); err != nil {
		return err
	}
	program, err := buildProgram(ctx, dir)
	if err != nil {
		return err
	}
	addresses := strings.Split(o.baseURL, ",")
	free := make(chan string, len(addresses))
	for _, address := range addresses {
		free <- address
	}
	open, faults := officeOpener(ctx), make([]error, len(jobs))
	var running sync.WaitGroup
	for i, job := range jobs {
		address := <-free
		log.Printf("%d of %d: %s", i+1, len(jobs), job.name)
		running.Go(func() {
			defer func() { free <- address }()
			c := &command{ctx: ctx, program: program, dir: filepath.Join(dir, job.name)}
			s, err := job.setUp(open(i + 1))
			if faults[i] = errors.Join(err, os.Mkdir(c.dir, 0o700)); faults[i] == nil {
				c.job = []string{"--goal", s.goal, "--url", s.url, "--model", o.model, "--base-url", address, "--save-recipe", dailyRecipe}
				faults[i] = s.follow(c)
			}
		})
	}
	running.Wait()
	fmt.Printf("\ndaily jobs with %s; recipes and logs are in %s\n", o.model, dir)
	for i, job := range jobs {
		outcome := "right on all four days"
		if faults[i] != nil {
			outcome = faults[i].Error()
		}
		fmt.Printf("%-16s %s\n", job.name, outcome)
	}
	return ctx.Err()
}
