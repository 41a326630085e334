package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/recording"
	"github.com/graphrun/graphrun/internal/runid"
	"github.com/graphrun/graphrun/nodes"
)

// A Stored is a run as its store has it. The Result of one that was cut off, or is still going, has no status.
type Stored struct {
	Result
	Goal    Goal      `json:"goal"`
	Updated time.Time `json:"updated"`

	header header
	state  nodes.State
	ended  bool
	asking bool // the engine waits for the answer to its question
	// next is the node that it has stopped at, and asked is that node's open question if it is a custom one.
	next  string
	asked *graph.Question
	// recording and jobAsFound are zero until a proof has needed them.
	recording  *recording.Recording
	jobAsFound jobAsFound
}

// Load returns a stored run, with no password and no session's token in it. Of the config it needs only StateDir or Store.
func Load(ctx context.Context, config Config, runID string) (Stored, error) {
	s, err := config.openStore(ctx)
	if err != nil {
		return Stored{}, err
	}
	defer s.close() //nolint:errcheck // nothing was written
	stored, err := s.load(ctx, runID)
	return stored.concealed(), err
}

func (s *runStore) load(ctx context.Context, runID string) (Stored, error) {
	var h header
	var stored Stored
	c, err := s.Latest(ctx, runID)
	if err == nil {
		err = s.get(ctx, runID, "goal", &h)
	}
	switch {
	case errors.Is(err, graph.ErrNotFound):
		return stored, cause.NoSuchRun.Wrap(fmt.Errorf("the run %q is %w", runID, graph.ErrNotFound))
	case err == nil && (h.Format > runFormat || c.Format > graph.FormatVersion):
		err = errors.New("a later release stored it: upgrade graphrun")
	case err == nil:
		err = json.Unmarshal(c.State, &stored.state)
	}
	if err != nil {
		return stored, fmt.Errorf("the run %q: %w", runID, err)
	}
	stored.next, stored.asked = c.Next, nodeQuestion(c.Questions)
	stored.state = parkedOn(stored.state, stored.asked)
	h.Goal.Recipe = h.Goal.Recipe.Upgraded(h.Secrets...)
	stored.Result, stored.Goal, stored.Updated, stored.header = resultOf(runID, stored.state), h.Goal, c.Time, h
	if usesJob(h.Goal, stored.state) {
		stored.Job = h.Job.Name
	}
	stored.ended = c.Next == graph.End || c.Next == continueNode
	stored.asking = c.Next == continueNode && len(c.Questions) > 0
	return stored, nil
}

// List returns the stored runs, the latest first.
func List(ctx context.Context, config Config) ([]Stored, error) {
	runs, err := config.storedRuns(ctx)
	for i, run := range runs {
		runs[i] = run.concealed()
	}
	return runs, err
}

// Unfinished returns the IDs of the runs that were cut off, the oldest first, for [Resume] to go on with at start-up.
// It leaves out those that wait for an answer, those of a [Node], and those that a process has going in the same StateDir.
// A Store does not know which runs are going, so with one alone it returns those too.
// If some runs cannot be read, it returns the others with the error.
func Unfinished(ctx context.Context, config Config) ([]string, error) {
	runs, err := config.storedRuns(ctx)
	var ids []string
	for _, run := range slices.Backward(runs) {
		if run.ended || run.asked != nil || run.header.OfNode {
			continue
		}
		unlock, failed := config.lock(run.RunID)
		if failed == nil {
			unlock()
			ids = append(ids, run.RunID)
		} else if cause.Of(failed).Kind == cause.StateDir {
			err = errors.Join(err, failed)
		}
	}
	return ids, err
}

func (c Config) storedRuns(ctx context.Context) ([]Stored, error) {
	s, err := c.openStore(ctx)
	if err != nil {
		return nil, err
	}
	defer s.close() //nolint:errcheck // nothing was written
	ids, err := s.Runs(ctx)
	var runs []Stored
	for _, id := range ids {
		if strings.Contains(id, "/") {
			continue
		}
		if stored, failed := s.load(ctx, id); failed == nil {
			runs = append(runs, stored)
		} else if !errors.Is(failed, graph.ErrNotFound) {
			err = errors.Join(err, failed)
		}
	}
	slices.SortFunc(runs, func(a, b Stored) int { return b.Updated.Compare(a.Updated) })
	return runs, err
}

// Remove deletes stored runs, with their cookies and downloads. It refuses one that is going on this machine.
func Remove(ctx context.Context, config Config, runIDs ...string) error {
	s, err := config.openStore(ctx)
	if err != nil {
		return err
	}
	var free []string
	for _, id := range runIDs {
		unlock, failed := config.lock(id)
		if err = errors.Join(err, failed); failed != nil {
			continue
		}
		unlock()
		err = errors.Join(err, s.releaseJob(ctx, id))
		if free = append(free, id); config.StateDir != "" {
			err = errors.Join(err, os.RemoveAll(config.runDir(id)))
		}
	}
	return errors.Join(err, s.remove(ctx, free...), s.close())
}

// A Trace is what a stored run has beyond its result.
type Trace struct {
	Path        []string       // the nodes that it went through
	Screenshots map[int][]byte // JPEGs, by the task's index in the history
	LastPage    []byte         // a JPEG of the Result's Page, if it has one
}

// LoadTrace returns a stored run's trace.
func LoadTrace(ctx context.Context, config Config, runID string) (Trace, error) {
	var trace Trace
	s, err := config.openStore(ctx)
	if err != nil {
		return trace, err
	}
	defer s.close() //nolint:errcheck // nothing was written
	stored, err := s.load(ctx, runID)
	if err != nil {
		return trace, err
	}
	trace.Screenshots = s.screenshots(ctx, runID, stored.state)
	if stored.Page != nil {
		_ = s.get(ctx, runID, lastPicture, &trace.LastPage) // it may have none
	}
	history, err := s.History(ctx, runID)
	for _, c := range history[:max(0, len(history)-1)] {
		if c.Next != continueNode {
			trace.Path = append(trace.Path, c.Next)
		}
	}
	return trace, err
}

func (c Config) runDir(runID string) string { return filepath.Join(c.StateDir, "runs", runID) }

// lock keeps a second process on this machine from taking over a run that is going.
func (c Config) lock(runID string) (unlock func(), err error) {
	if err := runid.Validate(runID); err != nil {
		return nil, err
	}
	if c.StateDir == "" {
		return func() {}, nil
	}
	lock, locked := flock.New(filepath.Join(c.runDir(runID), "lock")), false
	if err = os.MkdirAll(c.runDir(runID), 0o700); err == nil {
		locked, err = lock.TryLock()
	}
	if err != nil {
		return nil, c.stateDirError(err)
	}
	if !locked {
		return nil, fmt.Errorf("the run %q is going in another process: wait for it, or stop that one", runID)
	}
	return func() { _ = lock.Unlock() }, nil
}
