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
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

// This file ties a run to its job: it gives the run its previous, and makes a run that has passed the next one's.

const (
	// lastRunSpace has a [lastRun] under the name of each job.
	lastRunSpace = "graphrun last runs"
	// previousPart has a run's previous, which must stay the same if the run is resumed or proven after other runs have passed.
	previousPart = "previous"
)

// A lastRun is a job's last run that passed and had no limit.
type lastRun struct {
	Run string `json:"run"`
	// Data has what it read, by name. It is nil if that run made no use of its job. Its data is then
	// looked up in the run itself, so that nothing of it outlasts the pruning of that run.
	Data json.RawMessage `json:"data,omitempty"`
}

// A runsJob is what a run knows of its job.
type runsJob struct {
	Name string `json:"name"`
	// IsFollowedUp says that the run has gone on to another goal, whose data is not the job's.
	IsFollowedUp bool `json:"is_followed_up,omitempty"`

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
	r.job.Name = identity.Name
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
	var err error
	if r.job.Name, err = identity.resolve(ctx, memory, isNeeded && !r.goal.DryRun); err != nil {
		return err
	}
	if mayUsePrevious := isNeeded || r.Planner.Model != nil; mayUsePrevious {
		r.job.previous, err = r.store.previousOf(ctx, r.job.Name)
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

// becomePrevious makes the data of a run that has passed the previous of its job's next run.
func (r *runner) becomePrevious(ctx context.Context, s nodes.State) error {
	memory, data := r.store.memory(), namedData(s)
	if memory == nil || data == nil || !isWhole(r.goal, s) || r.job.IsFollowedUp {
		return nil
	}
	last := lastRun{Run: r.id}
	var before lastRun
	if _, err := recall(ctx, memory, lastRunSpace, r.job.Name, &before); err != nil {
		return err
	}
	if usesJob(r.goal, s) || before.Data != nil {
		last.Data = data
	}
	return memory.Remember(ctx, memoryOf(lastRunSpace, r.job.Name, last, r.id))
}

// isWhole reports whether a run has passed, and has done all of its work.
func isWhole(goal Goal, s nodes.State) bool {
	return s.Status == planner.Passed && !goal.DryRun && goal.Limit == 0
}

// namedData returns a JSON object with what a run has read under a name, or nil if it has named nothing.
func namedData(s nodes.State) json.RawMessage {
	named := map[string]json.RawMessage{}
	for _, e := range s.Extracted {
		if e.Name != "" {
			named[e.Name] = e.Data
		}
	}
	if len(named) == 0 {
		return nil
	}
	return shape.Encode(named)
}

// previousOf returns the named data of a job's last run, or nil.
func (s *runStore) previousOf(ctx context.Context, job string) (json.RawMessage, error) {
	var last lastRun
	if found, err := recall(ctx, s.memory(), lastRunSpace, job, &last); !found || last.Data != nil {
		return last.Data, err
	}
	stored, err := s.load(ctx, last.Run)
	if errors.Is(err, graph.ErrNotFound) {
		return nil, nil
	}
	return namedData(stored.state), err
}

func (s *runStore) previousGivenTo(ctx context.Context, run string) (previous json.RawMessage, _ error) {
	if err := s.get(ctx, run, previousPart, &previous); !errors.Is(err, graph.ErrNotFound) {
		return previous, err
	}
	return nil, nil
}

// releaseJob is told of a run that is about to be removed. If all that its job knows is where that run is, the job goes too.
func (s *runStore) releaseJob(ctx context.Context, run string) error {
	var h header
	var last lastRun
	memory := s.memory()
	if isKnown := memory != nil && s.get(ctx, run, "goal", &h) == nil; !isKnown {
		return nil
	}
	if _, err := recall(ctx, memory, lastRunSpace, h.Job.Name, &last); last.Run != run || last.Data != nil {
		return err
	}
	return memory.Forget(ctx, lastRunSpace, h.Job.Name)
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
