package agent

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
	"github.com/graphrun/graphrun/planner/recipe"
)

// This file gives a run its previous, and makes a run that has passed the next one's.

const (
	// lastRunSpace has a [lastRun] under the name of each job.
	lastRunSpace = "graphrun last runs"
	// previousPart has a run's previous, which must stay the same if the run is resumed or proven after other runs have passed.
	previousPart = "previous"
)

// A lastRun is the one that began last, of a job's runs that passed and had no limit.
type lastRun struct {
	Run   string    `json:"run"`
	Began time.Time `json:"began,omitzero"`
	// Data has what it read, by name. It is nil if that run made no use of its job. Its data is then
	// looked up in the run itself, so that nothing of it outlasts the pruning of that run.
	Data json.RawMessage `json:"data,omitempty"`
}

// takePrevious gives a new run the named data of its job's last run.
func (r *runner) takePrevious(ctx context.Context) error {
	var last lastRun
	found, err := recall(ctx, r.store.memory(), lastRunSpace, r.job.Name, &last)
	if !found {
		return err
	}
	if last.Data == nil {
		stored, err := r.store.load(ctx, last.Run)
		if err != nil && !errors.Is(err, graph.ErrNotFound) {
			return err
		}
		last.Data = namedData(stored.state)
	}
	r.job.Before, r.job.previous = lastRun{Run: last.Run, Began: last.Began}, last.Data
	if saved := r.goal.Recipe; saved != nil && !slices.ContainsFunc(saved.AllSteps(), func(s recipe.Step) bool { return s.Use != "" }) {
		r.job.previous = withListRenamed(last.Data, namesOutsideLoops(saved.Steps))
	}
	return nil
}

func namesOutsideLoops(steps []recipe.Step) (names []string) {
	for _, step := range steps {
		if step.ForEach != "" {
			continue
		}
		if step.As != "" {
			names = append(names, step.As)
		}
		names = slices.Concat(names, namesOutsideLoops(step.Steps), namesOutsideLoops(step.Else))
	}
	return names
}

// withListRenamed returns earlier data for a recipe that reads these names. If just one list is gone and one name is new, that list has been renamed.
func withListRenamed(data json.RawMessage, names []string) json.RawMessage {
	var named map[string]json.RawMessage
	_ = json.Unmarshal(data, &named) // with no data, nothing is gone
	gone := slices.DeleteFunc(slices.Collect(maps.Keys(named)), func(name string) bool { return slices.Contains(names, name) })
	added := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(names))), func(name string) bool { return named[name] != nil })
	if len(gone) != 1 || len(added) != 1 || !bytes.HasPrefix(named[gone[0]], []byte("[")) {
		return data
	}
	named[added[0]] = named[gone[0]]
	delete(named, gone[0])
	return shape.Encode(named)
}

// becomePrevious makes the data of a run that has passed the previous of its job's next run, unless the job has newer data.
func (j runsJob) becomePrevious(ctx context.Context, memory graph.Rememberer, run string, goal Goal, s nodes.State) error {
	data := namedData(s)
	if memory == nil || data == nil || !isWhole(goal, s) || j.IsFollowedUp || j.IsBorrowed && !usesJob(goal, s) {
		return nil
	}
	var before lastRun
	if _, err := recall(ctx, memory, lastRunSpace, j.Name, &before); err != nil || before.Began.After(j.Began) {
		return err
	}
	last := lastRun{Run: run, Began: j.Began}
	if usesJob(goal, s) || before.Data != nil {
		last.Data = data
	}
	return memory.Remember(ctx, memoryOf(lastRunSpace, j.Name, last, run))
}

// SetTold records whether the news of a run that has passed has reached its readers. If it has not, the job gets back the previous
// that this run was given, so its next run finds the same news. A run counts as told until this says otherwise.
func SetTold(ctx context.Context, config Config, runID string, isTold bool) error {
	s, err := config.openStore(ctx)
	if err != nil {
		return err
	}
	defer s.close() //nolint:errcheck // every write has been synced
	run, err := s.load(ctx, runID)
	if err != nil || run.Job == "" || s.memory() == nil {
		return err
	}
	job, memory := run.header.Job, s.memory()
	var last lastRun
	if _, err := recall(ctx, memory, lastRunSpace, job.Name, &last); err != nil || isTold == (last.Run == runID) {
		return err
	}
	if isTold {
		return job.becomePrevious(ctx, memory, runID, run.Goal, run.state)
	}
	if job.Before.Data, err = s.previousGivenTo(ctx, runID); err != nil {
		return err
	}
	if job.Before.Data == nil {
		return memory.Forget(ctx, lastRunSpace, job.Name)
	}
	return memory.Remember(ctx, memoryOf(lastRunSpace, job.Name, job.Before, job.Before.Run))
}

// isWhole reports whether a run has passed, and has done all of its work.
func isWhole(goal Goal, s nodes.State) bool {
	return s.Status == planner.Passed && !goal.DryRun && goal.Limit == 0 && s.Left() == 0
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
