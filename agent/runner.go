package agent

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/internal/textfile"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
	"github.com/graphrun/graphrun/planner/provider"
	"github.com/graphrun/graphrun/planner/recipe"
)

// A runner has one run, and takes it through as many browsers as it needs.
type runner struct {
	Config
	id    string
	shelf *shelf
	goal  Goal
	state nodes.State

	stored   bool // the store has checkpoints to go on from
	reopened bool // state replaces the stored one, and goes on at Think
	bounds   nodes.Config
	storage  []byte // the cookies as last stored
}

var errTimedOut = errors.New("timed out")

func withRunner(ctx context.Context, config Config, runID string, work func(context.Context, *runner) (Result, error)) (Result, error) {
	if err := config.Approval.Validate(); err != nil {
		return notStarted(runID, err)
	}
	unlock, err := config.lock(runID)
	if err != nil {
		return notStarted(runID, err)
	}
	defer unlock()
	shelf, err := config.shelf(ctx)
	if err != nil {
		return notStarted(runID, err)
	}
	defer shelf.close() //nolint:errcheck // every write has been synced
	return work(ctx, &runner{Config: config, id: runID, shelf: shelf})
}

// maxRestarts bounds how often a lost browser is replaced within one call.
const maxRestarts = 3

func (r *runner) run(ctx context.Context) (Result, error) {
	if replayed := r.goal.Recipe; r.Planner.Model == nil && (replayed == nil || r.Judge) {
		return notStarted(r.id, provider.ErrNoModel)
	} else if r.Planner.Model == nil && slices.ContainsFunc(replayed.Steps, func(s recipe.Step) bool { return s.Retrieve != "" }) {
		return notStarted(r.id, fmt.Errorf("the recipe has a retrieval that needs a model, and there is %w", provider.ErrNoModel))
	}
	if r.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, r.Timeout, fmt.Errorf("%w after %v: raise --timeout", errTimedOut, r.Timeout))
		defer cancel()
	}
	r.renewBounds()
	for restarts := 0; ; restarts++ {
		browser, err := r.openBrowser(ctx)
		if err != nil && restarts == 0 && ctx.Err() == nil {
			return notStarted(r.id, err)
		}
		if err == nil {
			err = r.inBrowser(ctx, browser)
			_ = browser.Close()
		}
		if !errors.Is(err, executor.ErrLost) || ctx.Err() != nil || restarts == maxRestarts {
			return r.conclude(ctx, err)
		}
		r.Browser.Within = nil
		if r.OnProgress != nil {
			r.OnProgress(nodes.Progress{Kind: nodes.Warned, Step: r.state.Step, Text: "the browser was lost; going on in a new one"})
		}
	}
}

// renewBounds counts steps and tokens from where the run stands.
func (r *runner) renewBounds() {
	if r.bounds.MaxSteps = r.state.Step + cmp.Or(r.MaxSteps, 60); r.MaxTokens > 0 {
		r.bounds.MaxTokens = r.state.Usage.TokensIn + r.state.Usage.TokensOut + r.MaxTokens
	}
}

func (r *runner) openBrowser(ctx context.Context) (_ *executor.Browser, err error) {
	config := r.Browser
	if r.StateDir != "" {
		config.DownloadDir = cmp.Or(config.DownloadDir, filepath.Join(r.runDir(r.id), "downloads"))
	}
	if r.storage, err = r.shelf.session(ctx, r.id); err != nil {
		return nil, err
	}
	// After `graphrun login`, the file is newer than the cookies that ran out.
	if r.StorageFile != "" && (r.storage == nil || r.state.Step == 0 || r.state.SignedOut) {
		if r.storage, err = textfile.Read(r.StorageFile); err != nil {
			return nil, fmt.Errorf("the storage state (%w): make one with `graphrun login`", err)
		}
	}
	if r.storage != nil {
		config.Storage = r.storage
	}
	return executor.Open(ctx, config)
}

// inBrowser runs the graph, and then each follow-up, for as long as the browser lasts.
func (r *runner) inBrowser(ctx context.Context, browser *executor.Browser) error {
	for resumed := r.stored; ; resumed = false {
		g, err := r.compile(browser, resumed)
		if err != nil {
			return fmt.Errorf("%w: %w", ErrNotStarted, err)
		}
		if err := r.walk(ctx, g); err != nil {
			return err
		}
		if r.StorageFile != "" && r.state.Status == planner.Passed && r.storage != nil {
			if err := textfile.Write(r.StorageFile, r.storage); err != nil && r.OnProgress != nil {
				r.OnProgress(nodes.Progress{Kind: nodes.Warned, Text: "the sign-in could not be kept fresh: " + err.Error()})
			}
		}
		next := ""
		if r.FollowUp != nil && r.state.Question == nil {
			next = r.FollowUp(ctx, r.result())
		}
		if next == "" {
			return nil
		}
		if err := r.follow(ctx, next); err != nil {
			return err
		}
		r.renewBounds()
	}
}

func (r *runner) walk(ctx context.Context, g *graph.Graph[nodes.State]) (err error) {
	options := []graph.RunOption{graph.WithStepLimit(math.MaxInt)} // MaxSteps bounds the run
	state := r.state
	if r.reopened {
		options = append(options, graph.WithNext(nodes.Think), graph.WithUpdate(func(nodes.State) nodes.State { return r.state }))
	}
	if r.stored {
		state, err = g.Resume(ctx, r.shelf, r.id, options...)
	} else {
		state, err = g.Run(ctx, state, append(options, graph.WithStore(r.shelf, r.id))...)
	}
	if _, inNode := errors.AsType[*graph.NodeError](err); err != nil && !inNode {
		return fmt.Errorf("%w: %w", ErrNotStarted, err)
	}
	r.state, r.stored, r.reopened = state, true, false
	return err
}

// follow readies an ended run for another goal.
func (r *runner) follow(ctx context.Context, text string) error {
	last := r.state
	r.goal.Text, r.goal.Schema, r.goal.Expect, r.goal.Recipe = r.Browser.Secrets.Redact(text), nil, nil, nil
	if r.Planner.Model == nil {
		return provider.ErrNoModel
	}
	r.state, r.reopened = last.FollowedBy(r.goal.fill(r.goal.Text)), true
	return r.shelf.put(ctx, r.id, "goal", header{runFormat, r.goal})
}

func (r *runner) compile(browser *executor.Browser, resumed bool) (*graph.Graph[nodes.State], error) {
	config := nodes.Config{
		Browser: browser, Schema: r.goal.Schema, Approval: r.Approval, Judge: r.Judge, Resumed: resumed,
		MaxSteps: r.bounds.MaxSteps, MaxTokens: r.bounds.MaxTokens, ContextSize: r.ContextSize, ViewBudget: r.ViewBudget, OnProgress: r.OnProgress,
		SignedIn:  r.StorageFile != "" || r.Browser.Storage != nil || r.Browser.ProfileDir != "",
		AfterCall: func(ctx context.Context) error { return r.keepSession(ctx, browser) },
	}
	if r.Planner.Model != nil {
		config.Planner = planner.New(r.Planner)
	}
	if r.goal.Recipe != nil {
		config.Planner = r.goal.Recipe.Planner(r.goal.Vars, config.Planner)
	}
	if ask := r.Approval.Ask; ask != nil {
		config.Approval.Ask = func(ctx context.Context, q nodes.Question) (nodes.Reply, error) {
			reply, err := ask(ctx, q)
			reply.Text = r.Browser.Secrets.Redact(reply.Text)
			return reply, err
		}
	}
	if r.goal.Recording {
		config.Reminders = []string{recording}
	}
	for _, text := range r.goal.Expect {
		config.Expect = append(config.Expect, r.goal.fill(text))
	}
	if sized, ok := r.Planner.Model.(interface{ ContextSize() int }); ok {
		config.ContextSize = cmp.Or(config.ContextSize, sized.ContextSize())
	}
	b := nodes.New(config)
	if r.Screenshots {
		b.Use(r.photographer(browser))
	}
	if r.Extend != nil {
		r.Extend(b)
	}
	return b.Compile()
}

// keepSession stores the cookies, unless the browser is one that keeps its own.
func (r *runner) keepSession(ctx context.Context, browser *executor.Browser) error {
	if c := r.Browser; c.CDPURL != "" || c.MCPURL != "" {
		return nil
	}
	storage, err := browser.Storage(ctx)
	if err != nil || storage == nil || bytes.Equal(storage, r.storage) {
		return err
	}
	r.storage = storage
	return r.shelf.putSession(ctx, r.id, storage)
}

func (r *runner) photographer(browser *executor.Browser) graph.Middleware[nodes.State] {
	return func(node string, next graph.NodeFunc[nodes.State]) graph.NodeFunc[nodes.State] {
		if node != nodes.Report {
			return next
		}
		return func(ctx context.Context, s nodes.State) (nodes.State, error) {
			if image, _ := browser.Screenshot(ctx); image != nil { // a task without its picture is no failure
				if err := r.shelf.put(ctx, r.id, fmt.Sprint("screenshot-", len(s.Ledger)), image); err != nil {
					return s, err
				}
			}
			return next(ctx, s)
		}
	}
}
