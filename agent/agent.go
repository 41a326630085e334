// Package agent is the short way to use graphrun: it opens a browser, runs the
// graph on a goal, and returns a [Result].
//
//	model, err := provider.New(provider.Config{Getenv: os.Getenv})
//	result, err := agent.Run(ctx, agent.Config{Planner: planner.Config{Model: model}},
//		agent.Goal{Text: "search state graphs, summarise top 2 articles"})
//	fmt.Println(result.Status, result.Answer)
package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

// Config holds what stays the same from goal to goal. Only Planner.Model is required.
type Config struct {
	Planner planner.Config
	Browser executor.Config
	// MaxSteps bounds the number of plans. The default is 60.
	MaxSteps int
	// Timeout bounds a run, which then fails with what it has gathered. By default there is none.
	Timeout time.Duration
	// ContextSize is the model's window in tokens. By default prompts stay under
	// 40 kB, or within what the model's own ContextSize method returns.
	ContextSize int
	// ViewBudget is the most bytes of a page in one prompt. By default it follows from ContextSize.
	ViewBudget int
	// StateDir gets a folder for each run's downloads. By default they go to a temporary one.
	StateDir string
	// Extend, if set, may add nodes to the graph before it is compiled.
	Extend func(*graph.Builder[nodes.State])
	// OnProgress, if set, hears of each plan, task and call.
	OnProgress func(nodes.Progress)
}

// A Goal is one thing to do. Only Text is required.
type Goal struct {
	Text string
	// URL is where to start. The default is a blank tab.
	URL string
	// Vars fill each {{name}} in Text, URL and Expect.
	Vars map[string]string
	// Schema is a JSON Schema that the data of a passed run must fit.
	Schema json.RawMessage
	// Expect is text that the last page of a passed run must show.
	Expect []string
	// RunID names the run. The default is made of the time and a random part.
	RunID string
}

// ErrNotStarted wraps what kept a run from starting: its settings, its browser or its model.
var ErrNotStarted = errors.New("could not start")

// Run carries out a goal. A run that fails is a Result, not an error. The error
// is [ErrNotStarted], the context's, or a fault of the model's service, the
// browser or a custom node; the Result then holds what had been gathered.
func Run(ctx context.Context, config Config, goal Goal) (Result, error) {
	goal, err := goal.completed()
	if err == nil && config.Planner.Model == nil {
		err = errors.New("no model set: give Config.Planner.Model one, such as provider.New makes")
	}
	if err != nil {
		return notStarted(goal, err)
	}
	if config.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, config.Timeout, fmt.Errorf("%w after %v: raise --timeout", errTimedOut, config.Timeout))
		defer cancel()
	}
	config.Browser.DownloadDir = cmp.Or(config.Browser.DownloadDir, downloadDir(config.StateDir, goal.RunID))
	browser, err := executor.Open(ctx, config.Browser)
	if ctx.Err() != nil && err != nil {
		return conclude(ctx, goal, nodes.State{}, nil, err)
	}
	if err != nil {
		return notStarted(goal, err)
	}
	defer browser.Close()

	g, err := config.compile(browser, goal)
	if err != nil {
		return notStarted(goal, err)
	}
	// MaxSteps bounds the run; a plan may hold any number of tasks.
	final, err := g.Run(ctx, nodes.State{Goal: goal.Text, URL: goal.URL}, graph.WithStepLimit(math.MaxInt))
	return conclude(ctx, goal, final, browser.Downloads(), err)
}

func (c Config) compile(browser *executor.Browser, goal Goal) (*graph.Graph[nodes.State], error) {
	if sized, ok := c.Planner.Model.(interface{ ContextSize() int }); ok {
		c.ContextSize = cmp.Or(c.ContextSize, sized.ContextSize())
	}
	b := nodes.New(nodes.Config{
		Browser: browser, Planner: planner.New(c.Planner), Schema: goal.Schema, Expect: goal.Expect,
		MaxSteps: c.MaxSteps, ContextSize: c.ContextSize, ViewBudget: c.ViewBudget, OnProgress: c.OnProgress,
	})
	if c.Extend != nil {
		c.Extend(b)
	}
	return b.Compile()
}

func (g Goal) completed() (Goal, error) {
	g.RunID = cmp.Or(g.RunID, newRunID())
	if !runIDForm.MatchString(g.RunID) {
		return g, fmt.Errorf("the run ID %q may hold only letters, digits, dots, dashes and underscores, up to 100", g.RunID)
	}
	if strings.TrimSpace(g.Text) == "" {
		return g, errors.New(`no goal: pass one, as in --goal "search X, summarise top 2 articles"`)
	}
	if g.Schema != nil {
		if _, err := shape.Compile(g.Schema); err != nil {
			return g, fmt.Errorf("the schema: %w", err)
		}
	}
	var pairs []string
	for name, value := range g.Vars {
		pairs = append(pairs, "{{"+name+"}}", value)
	}
	fill := strings.NewReplacer(pairs...).Replace
	g.Text, g.URL, g.Expect = fill(g.Text), fill(g.URL), append([]string(nil), g.Expect...)
	for i := range g.Expect {
		g.Expect[i] = fill(g.Expect[i])
	}
	return g, nil
}
