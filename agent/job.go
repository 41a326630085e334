package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/internal/jobkey"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner/recipe"
)

// This file ties a run to its job.

// A runsJob is what a run knows of its job.
type runsJob struct {
	Name string `json:"name"`
	// IsFollowedUp says that the run has gone on to another goal, whose data is not the job's.
	IsFollowedUp bool `json:"is_followed_up,omitempty"`
	// IsBorrowed says that the run has no recipe, and that its job is a recipe's.
	IsBorrowed bool `json:"is_borrowed,omitempty"`
	// GoalsName is the name that the job of a run with no recipe has by itself.
	GoalsName string `json:"goals_name,omitempty"`
	// Began is when the run began, and Before is the run whose data it was given as previous, without that data.
	Began  time.Time `json:"began,omitzero"`
	Before lastRun   `json:"before,omitzero"`

	previous json.RawMessage
}

// usesJob reports whether a run was given a job, or has a once or a previous.
func usesJob(goal Goal, s nodes.State) bool {
	return goal.Job != "" || goal.Recipe != nil && goal.Recipe.Remembers() || s.Memo.Program.UsesJob
}

// joinJob finds the job of a new run, and that job's previous.
func (r *runner) joinJob(ctx context.Context) error {
	memory, isNeeded := r.store.memory(), usesJob(r.goal, r.state)
	identity := identityOf(r.goal, r.concealer())
	r.job.Name, r.job.Began = identity.Name, time.Now().UTC()
	switch {
	case r.proving != nil:
		return r.proving.joinJob(ctx)
	case memory == nil && isNeeded:
		return graph.ErrNoMemory
	case memory == nil:
		return nil
	case isNeeded && r.StateDir == "" && r.Store == nil:
		r.warn(0, "the job will remember nothing of this run, since the config has neither a StateDir nor a Store")
	}
	found, err := identity.resolve(ctx, memory, isNeeded && !r.goal.DryRun)
	if isNeeded && err == nil {
		err = found.conflict
	}
	if isNeeded && found.warning != "" {
		r.warn(0, found.warning)
	}
	if r.job.Name = found.name; err == nil && r.goal.Recipe == nil && r.goal.Job == "" {
		err = r.borrowJob(ctx, identity.Name)
	}
	if mayUsePrevious := isNeeded || r.Planner.Model != nil; err == nil && mayUsePrevious {
		err = r.takePrevious(ctx)
	}
	return err
}

// borrowJob moves a goal's run into the job of the recipe that it is to replace, if that job remembers anything.
// The goal's own keys go along, and its later runs follow.
func (r *runner) borrowJob(ctx context.Context, ownName string) error {
	r.job.GoalsName, r.job.IsBorrowed = ownName, r.job.Name != ownName
	if r.goal.RecipeFile == "" {
		return nil
	}
	memory, replay := r.store.memory(), r.goal
	replay.Recipe = &recipe.Recipe{Name: recipe.NameOf(replay.RecipeFile), Goal: replay.Text, URL: replay.URL, Vars: replay.Vars}
	found, err := identityOf(replay, r.concealer()).resolve(ctx, memory, false)
	if err != nil {
		return err
	}
	job, err := loadJob(ctx, memory, found.name)
	if isEmpty := job.Keys == nil && job.Previous == nil; err != nil || isEmpty {
		return err
	}
	if found.conflict != nil {
		return found.conflict
	}
	before := r.job.Name
	r.job.Name, r.job.IsBorrowed = found.name, true
	if r.goal.DryRun {
		return nil
	}
	keys, err := memory.Memories(ctx, jobkey.Space(before))
	if err == nil {
		err = addKeys(ctx, memory, found.name, keys, nil)
	}
	if err == nil {
		err = leadTo(ctx, memory, ownName, found.name)
	}
	return err
}

// rejoinJob gives a stored run the job and the previous that it had.
func (r *runner) rejoinJob(ctx context.Context, stored Stored) (err error) {
	if r.job = stored.header.Job; r.job.Name == "" { // an earlier release has stored it
		r.job.Name = identityOf(r.goal, r.concealer()).Name
	}
	r.job.previous, err = r.store.previousGivenTo(ctx, r.id)
	return err
}

func (r *runner) jobForNodes() nodes.Job {
	job := nodes.Job{Name: r.job.Name, Run: r.id, Previous: r.job.previous, ReadOnly: r.goal.DryRun}
	job.IsGoing = func(ctx context.Context, run string) bool { return r.isGoing(ctx, r.store.Store, run) }
	if r.goal.Recipe != nil {
		job.Loops = r.goal.Recipe.OnceLoops()
	}
	return job
}

// concludeJob tells the job of a run that has ended.
func (r *runner) concludeJob(ctx context.Context, s nodes.State) error {
	memory := r.store.memory()
	if lists, hadEdits := s.Memo.Program.Lists.Settled(); hadEdits && isWhole(r.goal, s) {
		if err := memory.Remember(ctx, memoryOf(jobkey.ListsSpace, r.job.Name, lists, r.id)); err != nil {
			return err
		}
	}
	return r.job.becomePrevious(ctx, memory, r.id, r.goal, s)
}

// silentRun is how long a run on another machine can store nothing and still count as going.
const silentRun = 5 * time.Minute

// isGoing reports whether another run is at work. A run on this machine holds its lock, and one elsewhere keeps storing checkpoints.
func (c Config) isGoing(ctx context.Context, store graph.Store, run string) bool {
	if c.StateDir != "" {
		lock := flock.New(filepath.Join(c.runDir(run), "lock"), flock.SetFlag(os.O_RDONLY))
		isFree, err := lock.TryRLock()
		_ = lock.Close() // it was only a look
		if !errors.Is(err, fs.ErrNotExist) {
			return err == nil && !isFree
		}
	}
	last, err := store.Latest(ctx, run)
	return err == nil && last.Next != graph.End && last.Next != continueNode && time.Since(last.Time) < silentRun
}

// memory returns nil if the store keeps none.
func (s *runStore) memory() graph.Rememberer {
	memory, _ := s.Store.(graph.Rememberer)
	return memory
}

// forEngine returns the store as the engine is to see it, which is with its memory if it has one.
func (s *runStore) forEngine() graph.Store {
	if s.memory() == nil {
		return s
	}
	return rememberingStore{s.memory(), s}
}

type rememberingStore struct {
	graph.Rememberer
	runs *runStore
}

func (s rememberingStore) Save(ctx context.Context, c graph.Checkpoint) error {
	return s.runs.Save(ctx, c)
}

func (s rememberingStore) Latest(ctx context.Context, run string) (graph.Checkpoint, error) {
	return s.runs.Latest(ctx, run)
}

func memoryOf(space, key string, value any, run string) graph.Memory {
	return graph.Memory{Space: space, Key: key, Value: shape.Encode(value), Run: run, Time: time.Now().UTC()}
}

// recall reads a memory into value, and reports whether there is one.
func recall(ctx context.Context, memory graph.Rememberer, space, key string, value any) (bool, error) {
	m, err := memory.Recall(ctx, space, key)
	if errors.Is(err, graph.ErrNotFound) {
		return false, nil
	}
	if err == nil {
		err = json.Unmarshal(m.Value, value)
	}
	if err != nil {
		return false, fmt.Errorf("the job's memory cannot be read: %w", err)
	}
	return true, nil
}
