// Package agent is the short way to use graphrun: it opens a browser, runs the
// graph on a goal, and returns a [Result].
//
//	model, err := provider.New(provider.Config{Getenv: os.Getenv})
//	config := agent.Config{Planner: planner.Config{Model: model}, StateDir: "state"}
//	result, err := agent.Run(ctx, config, agent.Goal{Text: "search state graphs, summarise top 2 articles"})
//	fmt.Println(result.Status, result.Answer)
//
// A run that crashed, or parked to ask a person, goes on with [Resume].
// [RunAs] gives typed data, [NewTool] and [MCPTools] add tools, and Config.Extend adds nodes.
// [Node] makes the agent a node of your own graph, and [AsTool] a tool of a langchaingo agent.
package agent

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

// Config holds what stays the same from goal to goal. Only Planner.Model is required.
type Config struct {
	Planner planner.Config
	Browser executor.Config
	// Pool, if set, lends each run a browser process that is already running, in place of Browser.Within.
	Pool *executor.Pool
	// Policy, if set, sees each call with its elements and the address that it opens, before approval does and whatever
	// its mode is. Its error refuses the call, and the model is told. It also sees the start address, and the calls of sign-ins.
	Policy executor.Gate
	// Approval says what happens before a risky call. By default the run parks.
	Approval nodes.Approval
	// MaxSteps bounds the number of plans in one call of Run or Resume. The default is 60.
	MaxSteps int
	// MaxTokens and Timeout bound it too; it then fails with what it has gathered. By default there is no bound.
	MaxTokens int
	Timeout   time.Duration
	// Judge makes a second model call on a claim to have passed, which can veto it.
	Judge bool
	// ContextSize is the model's window in tokens. By default prompts stay under
	// 40 kB, or within what the model's own ContextSize method returns.
	ContextSize int
	// ViewBudget is the most bytes of a page in one prompt. By default it follows from ContextSize.
	ViewBudget int
	// StateDir keeps the runs, in SQLite, and their downloads. With neither it nor
	// Store, a run cannot be resumed, and downloads go to a temporary folder.
	StateDir string
	// Store keeps the runs in place of StateDir's database. StoreKey, a long random text, encrypts their cookies.
	Store    graph.Store
	StoreKey string
	// StorageFile is a Playwright storage state to start with. A run that passes writes back what it has changed, so the file stays fresh.
	// A replay may name a file that is not there yet, and so make it.
	StorageFile string
	// Screenshots stores a picture after each task, for [LoadTrace]. No model sees it.
	Screenshots bool
	// NoRecording keeps no recording of what the sites answered, so that [Prove] calls each recipe of the run unproven.
	NoRecording bool
	// Extend, if set, may add nodes to the graph before it is compiled.
	Extend func(*graph.Builder[nodes.State])
	// OnProgress, if set, hears of each plan, task and call.
	OnProgress func(nodes.Progress)
	// Control, if set, lets other goroutines pause, steer and watch the run. Each run needs its own.
	Control *Control
	// FollowUp, if set, is called when a run has ended, with its browser still
	// open. Unless it returns "", the run goes on with that goal.
	FollowUp func(context.Context, Result) string

	outer *outerNode // set if the run is that of a [Node]
}

// ErrNotStarted wraps what kept a run from starting: its settings, its browser or its model.
var ErrNotStarted = errors.New("could not start")

// Run carries out a goal. A run that fails is a Result, not an error. The error
// is [ErrNotStarted], the context's, or a fault of the model's service, the store,
// the browser or a custom node; the Result then holds what had been gathered.
func Run(ctx context.Context, config Config, goal Goal) (Result, error) {
	goal.DryRun = goal.DryRun || config.Browser.DryRun
	goal, config.Browser.Secrets = goal.withoutPassword(config.Browser.Secrets)
	goal, err := goal.completed(config.Browser.Secrets)
	if err != nil {
		return notStarted(goal.RunID, err)
	}
	return withRunner(ctx, config, goal.RunID, func(r *runner) (Result, error) { return r.start(ctx, goal) })
}

// Check returns what would keep [Run] from starting a goal, as far as that is known with no browser and no model call.
func Check(config Config, goal Goal) error {
	goal, secrets := goal.withoutPassword(config.Browser.Secrets)
	goal, err := goal.completed(secrets)
	if err != nil {
		return err
	}
	return config.needModel(goal)
}

// A Continuation is what a stored run is told when it goes on. Its zero value
// suits one that was cut off, or that reached a bound.
type Continuation struct {
	// Reply answers the question that the run is parked on.
	Reply *nodes.Reply `json:"reply,omitempty"`
	// Goal is a follow-up to a run that has ended. It keeps the ledger and the sign-in.
	Goal string `json:"goal,omitempty"`
	// Withdraw drops the question that the run is parked on, with neither a yes nor a no.
	// The run plans again, and asks again if it comes to the same call.
	Withdraw bool `json:"withdraw,omitempty"`
}

// Resume goes on with a stored run in a new browser, with its cookies, storage
// and address restored, and returns as [Run] does. The config must have the run's
// guards and secrets again. Of a run that has passed, or still waits, it returns the result.
func Resume(ctx context.Context, config Config, runID string, next Continuation) (Result, error) {
	return withRunner(ctx, config, runID, func(r *runner) (Result, error) { return r.resume(ctx, next) })
}

// RunAs is [Run] with the data in a T, whose JSON Schema the model must fit.
func RunAs[T any](ctx context.Context, config Config, goal Goal) (T, Result, error) {
	var data T
	var err error
	if goal.Schema, err = schemaOf[T](); err != nil {
		result, err := notStarted(goal.RunID, err)
		return data, result, err
	}
	result, err := Run(ctx, config, goal)
	if err == nil && result.Status == planner.Passed && (!result.IsPartial() || string(result.Data) != "{}") {
		err = json.Unmarshal(result.Data, &data)
	}
	return data, result, err
}
