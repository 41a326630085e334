package agent

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"

	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/recording"
	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/internal/weburl"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
	"github.com/graphrun/graphrun/planner/provider"
	"github.com/graphrun/graphrun/planner/recipe"
)

// A runner has one run. It takes the run through as many browsers and goals as it needs.
type runner struct {
	Config
	id    string
	store *runStore
	goal  Goal
	job   runsJob
	only  *nodes.Selection // the items that the run is limited to, or nil
	state nodes.State      // the latest that is known

	nodes  nodes.Config // the graph reads this as it goes
	goesOn bool         // the node "continue" has reopened the run
	// foundStorageFile says that the StorageFile was there when a browser was opened.
	foundStorageFile bool
	// awaitsVerdict says that a call has been made whose checks have yet to run. A pause waits for them.
	awaitsVerdict bool
	plans         int // that a model has been asked for
	restarts      int
	storage       []byte // the cookies as last stored
	dryDownloads  string // the folder of a dry run's files
	giveBack      func() // returns the open browser's process to the pool

	recorder     *recording.Recorder // nil if the run is not recorded
	recordingLog *recordingLog       // where the recorder writes
	proving      *proving            // set if the run is a proof
}

var errTimedOut = errors.New("timed out")

func withRunner(ctx context.Context, config Config, runID string, work func(*runner) (Result, error)) (Result, error) {
	if err := config.Approval.Validate(); err != nil {
		return notStarted(runID, err)
	}
	config.Browser.Writable = slices.Concat(config.Browser.Writable, config.Approval.Safe)
	unlock, err := config.lock(runID)
	if err != nil {
		return notStarted(runID, err)
	}
	store, err := config.openStore(ctx)
	if err != nil {
		unlock()
		return notStarted(runID, err)
	}
	defer store.close() //nolint:errcheck // every write has been synced

	// The folder that held the lock goes too, if there is no such run.
	defer func() {
		_, err := store.Latest(context.WithoutCancel(ctx), runID)
		unlock()
		if errors.Is(err, graph.ErrNotFound) && config.StateDir != "" {
			_ = os.RemoveAll(config.runDir(runID))
		}
	}()
	return work(&runner{Config: config, id: runID, store: store})
}

// start begins a new run. One that cannot start leaves nothing in the store.
func (r *runner) start(ctx context.Context, goal Goal) (Result, error) {
	if _, err := r.store.Latest(ctx, r.id); err == nil {
		return notStarted(r.id, cause.RunExists.Wrap(fmt.Errorf("the run %q exists: resume it, or choose another ID", r.id)))
	}
	r.goal, r.state = goal, nodes.State{Goal: goal.fill(goal.Text), URL: goal.start()}
	if goal.Retries != "" {
		earlier, err := r.store.load(ctx, goal.Retries)
		if err != nil {
			return notStarted(r.id, err)
		}
		r.state = r.state.Retrying(earlier.state)
	}
	if err := r.selectItems(ctx); err != nil {
		return notStarted(r.id, err)
	}
	if err := r.joinJob(ctx); err != nil {
		return notStarted(r.id, err)
	}

	result, err := r.run(ctx, func(ctx context.Context, g *graph.Graph[nodes.State]) (nodes.State, error) {
		if err := errors.Join(r.storeSelection(ctx), r.storeGoal(ctx)); err != nil {
			return r.state, fmt.Errorf("cannot store the run: %w", err)
		}
		return g.Run(ctx, r.state, r.engineOptions(ctx, graph.WithStore(r.store.forEngine(), r.id))...)
	})
	if errors.Is(err, ErrNotStarted) && result.Steps == 0 && !errors.Is(err, graph.ErrConflict) {
		_ = r.store.remove(context.WithoutCancel(ctx), r.id) // why it did not start matters more
	}
	return result, err
}

// engineOptions adds those that every stretch of a run has. They lift the engine's own bound, since MaxSteps bounds the run.
func (r *runner) engineOptions(ctx context.Context, options ...graph.RunOption) []graph.RunOption {
	options = append(options, graph.WithStepLimit(math.MaxInt), r.store.encoder(ctx, r.id))
	if r.Control != nil {
		options = append(options, graph.WithPause(func() bool { return !r.awaitsVerdict && r.Control.wantsPause() }))
	}
	if r.outer != nil {
		options = append(options, r.outer.events)
	}
	if r.outer != nil && r.Control == nil {
		options = append(options, graph.WithPause(func() bool { return !r.awaitsVerdict && r.outer.wantsPause() }))
	}
	return options
}

func (r *runner) resume(ctx context.Context, next Continuation) (Result, error) {
	stored, err := r.store.load(ctx, r.id)
	if err != nil {
		return notStarted(r.id, err)
	}
	r.goal, r.state = stored.Goal, stored.state
	if r.Browser.DryRun && !r.goal.DryRun {
		return notStarted(r.id, fmt.Errorf("the run %q is a real one, and cannot go on as a dry run", r.id))
	}
	if r.only, err = r.store.selectionOf(ctx, r.id, r.goal); err != nil {
		return notStarted(r.id, err)
	}
	if err := r.rejoinJob(ctx, stored); err != nil {
		return notStarted(r.id, err)
	}
	staysAsItIs := stored.asked != nil || stored.ended && (stored.Status == planner.Passed || stored.Question != nil)
	if next == (Continuation{}) && staysAsItIs {
		return r.result(), nil
	}
	options, err := r.continuing(stored, next)
	if err != nil {
		return notStarted(r.id, fmt.Errorf("the run %q: %w", r.id, err))
	}

	r.nodes.Resumed = true
	return r.run(ctx, func(ctx context.Context, g *graph.Graph[nodes.State]) (nodes.State, error) {
		if stored.header.Format < runFormat || next.Goal != "" {
			if err := r.storeGoal(ctx); err != nil {
				return r.state, err
			}
		}
		state, err := g.Resume(ctx, r.store.forEngine(), r.id, r.engineOptions(ctx, append(options, graph.WithChangedGraph())...)...)
		if _, inNode := errors.AsType[*graph.NodeError](err); errors.Is(err, graph.ErrGraphChanged) && !inNode {
			err = fmt.Errorf("%w: the run %q stopped at the node %q, which is gone; add a node of that name again, or start a new run", graph.ErrGraphChanged, r.id, stored.next)
		}
		return state, err
	})
}

// continuing checks what a stored run is told, and returns how the engine is to go on with it.
func (r *runner) continuing(stored Stored, next Continuation) (_ []graph.RunOption, err error) {
	if _, user := weburl.CutUser(r.goal.URL); user != "" {
		if err := needSecrets(template.Names(r.goal.fill(user)), r.Browser.Secrets); err != nil {
			return nil, err
		}
	}
	switch {
	case next.Reply != nil && next.Goal != "":
		return nil, errors.New("give an answer or a new goal, not both")
	case stored.asked != nil && next.Goal != "":
		return nil, fmt.Errorf("it waits for an answer before it takes a new goal: %s", stored.Question.Text)
	case stored.asked != nil && next.Reply != nil:
		answer, err := answerTo(stored.asked, nodes.Reply{Yes: next.Reply.Yes, Text: r.Browser.Secrets.Redact(next.Reply.Text)})
		return []graph.RunOption{graph.WithAnswer(stored.asked.ID, answer)}, err
	case next.Reply != nil && stored.Status == "", next.Goal != "" && !stored.ended:
		return nil, errors.New("it was cut off and waits for nothing: resume it with no answer or goal first")
	case next.Reply != nil && next.Reply.Text != "" && stored.Status == planner.Passed: // as when an answer is sent twice
		return nil, errors.New("it has passed and waits for no answer: give it a new goal if it is to do more")
	case next.Reply != nil:
		reply := nodes.Reply{Yes: next.Reply.Yes, Text: r.Browser.Secrets.Redact(next.Reply.Text)}
		if r.state, err = r.state.Answered(reply); err != nil || stored.asking {
			return []graph.RunOption{graph.WithAnswer("", reply)}, err
		}
	case next.Goal != "":
		r.state, err = r.follow(r.state, next.Goal)
	case stored.ended:
		r.state = r.state.Reopened()
	default:
		return nil, nil
	}
	// No question of the engine's is open, so the run is set to go on from outside.
	reopened := r.state
	return []graph.RunOption{graph.WithNext(nodes.Think), graph.WithUpdate(func(nodes.State) nodes.State { return reopened })}, err
}

// run opens a browser, and has walk take the graph as far as it goes.
func (r *runner) run(ctx context.Context, walk func(context.Context, *graph.Graph[nodes.State]) (nodes.State, error)) (Result, error) {
	if err := r.needModel(r.goal); err != nil && r.proving == nil {
		return notStarted(r.id, err)
	}
	if r.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, r.Timeout, cause.TimeLimit.Wrap(fmt.Errorf("%w after %v", errTimedOut, r.Timeout)))
		defer cancel()
	}
	r.configureNodes(r.state)
	g, err := r.compile()
	if err == nil {
		err = r.openBrowser(ctx, r.state)
	}
	if err != nil && ctx.Err() == nil {
		return notStarted(r.id, err)
	}
	if err != nil {
		return r.conclude(ctx, err)
	}
	defer r.dropDryDownloads()
	defer r.closeBrowser()

	state, err := walk(ctx, g)
	for r.Control != nil && errors.Is(err, graph.ErrPaused) && !errors.Is(err, errLeftPaused) {
		r.state = state
		state, err = r.afterPause(ctx, g)
	}
	if _, inNode := errors.AsType[*graph.NodeError](err); err != nil && !inNode {
		return r.conclude(ctx, fmt.Errorf("%w: %w", ErrNotStarted, err))
	}
	questions := openQuestions(err)
	r.state = parkedOn(state, nodeQuestion(questions))
	if len(questions) > 0 || state.Status != "" && ctx.Err() != nil { // the run has ended, and only a follow-up was cut off
		err = nil
	}
	return r.conclude(ctx, err)
}

func (c Config) needModel(goal Goal) error {
	replayed := goal.Recipe
	switch {
	case c.Planner.Model != nil:
		return nil
	case replayed == nil || c.Judge:
		return provider.ErrNoModel
	case slices.ContainsFunc(replayed.StepsWithUsed(), func(s recipe.Step) bool { return s.Retrieve != "" }):
		return fmt.Errorf("the recipe has a retrieval that needs a model, and there is %w", provider.ErrNoModel)
	}
	return nil
}

func (r *runner) storeGoal(ctx context.Context) error {
	h := header{Format: runFormat, Goal: r.goal, Job: r.job, OfNode: r.outer != nil}
	for _, secret := range r.Browser.Secrets {
		h.Secrets = append(h.Secrets, secret.Name)
	}
	if r.job.previous != nil {
		if err := r.store.put(ctx, r.id, previousPart, r.job.previous); err != nil {
			return err
		}
	}
	return r.store.put(ctx, r.id, "goal", h)
}

func (r *runner) warn(step int, text string) {
	if r.OnProgress != nil {
		r.OnProgress(nodes.Progress{Kind: nodes.Warned, Step: step, Text: text})
	}
}
