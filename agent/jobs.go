package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/jobkey"
)

// A Job is what the runs of one recipe remember together.
type Job struct {
	Name string `json:"name"`
	// Done and Unknown count its keys.
	Done    int `json:"done"`
	Unknown int `json:"unknown"`
	// Keys are those that its loops' once has given, sorted. Only [LoadJob] returns them.
	Keys []JobKey `json:"keys,omitempty"`
	// PreviousRun is the run whose data is the next run's previous, and Previous has the names in that data.
	PreviousRun string   `json:"previous_run,omitempty"`
	Previous    []string `json:"previous,omitempty"`
	// Updated is when the job last remembered something.
	Updated time.Time `json:"updated"`
}

// A JobKey is what a job remembers of one item.
type JobKey struct {
	Key string `json:"key"`
	// Done is false for an item that a run has begun to change and has not finished. Reason then says what is known.
	Done   bool   `json:"done"`
	Reason string `json:"reason,omitempty"`
	// AtWork says that an item is not done because its run is still at it.
	AtWork bool `json:"at_work,omitempty"`
	// Run is the run that took the item up. It is empty if a person has said that the item is done.
	Run  string    `json:"run,omitempty"`
	Time time.Time `json:"time"`
}

// Jobs returns the jobs that remember something, sorted by name. Of the config it needs only StateDir or Store.
func Jobs(ctx context.Context, config Config) ([]Job, error) {
	jobs := []Job{}
	err := withMemory(ctx, config, func(memory graph.Rememberer) error {
		names, err := jobNames(ctx, memory)
		for _, name := range names {
			job, failed := loadJob(ctx, memory, name)
			job.Keys = nil
			jobs, err = append(jobs, job), errors.Join(err, failed)
		}
		return err
	})
	return jobs, err
}

// LoadJob returns a job with its keys. The first words of its name will do, such as the recipe's name, if only one job begins with them.
func LoadJob(ctx context.Context, config Config, name string) (job Job, err error) {
	err = withMemory(ctx, config, func(memory graph.Rememberer) error {
		names, err := jobNames(ctx, memory)
		if err == nil {
			name, err = jobMeant(jobkey.Clean(name), names)
		}
		if err == nil {
			job, err = loadJob(ctx, memory, name)
		}
		for i, key := range job.Keys {
			job.Keys[i].AtWork = key.AtWork && config.isGoing(ctx, memory, key.Run)
		}
		return err
	})
	return job, err
}

// ForgetJob removes all that a job remembers, so that its next run is a first run. The name is the whole one.
func ForgetJob(ctx context.Context, config Config, name string) error {
	return withMemory(ctx, config, func(memory graph.Rememberer) error {
		memories, err := memory.Memories(ctx, jobkey.Space(name))
		if err != nil {
			return err
		}
		var keys []string
		for _, m := range memories {
			keys = append(keys, m.Key)
		}
		if err := memory.Forget(ctx, jobkey.Space(name), keys...); err != nil {
			return err
		}
		return errors.Join(memory.Forget(ctx, lastRunSpace, name), memory.Forget(ctx, jobkey.ListsSpace, name), memory.Forget(ctx, filesSpace, name))
	})
}

// SettleKeys records a person's word on some items of a job, whose name is the whole one. If they are done, no run does them.
// Otherwise their keys are forgotten, and the next run does them. It refuses an item that a run is at work on.
func SettleKeys(ctx context.Context, config Config, name string, areDone bool, keys ...string) error {
	return withMemory(ctx, config, func(memory graph.Rememberer) error {
		var memories []graph.Memory
		for _, key := range keys {
			var record jobkey.Record
			found, err := recall(ctx, memory, jobkey.Space(name), key, &record)
			if err != nil {
				return err
			}
			if found && !record.Done && record.Doubt == "" && config.isGoing(ctx, memory, record.Run) {
				return fmt.Errorf("the run %s is at work on %q: wait for it to end", record.Run, key)
			}
			memories = append(memories, memoryOf(jobkey.Space(name), key, jobkey.Record{Done: true}, ""))
		}
		if areDone {
			return memory.Remember(ctx, memories...)
		}
		return memory.Forget(ctx, jobkey.Space(name), keys...)
	})
}

func withMemory(ctx context.Context, config Config, work func(graph.Rememberer) error) error {
	s, err := config.openStore(ctx)
	if err != nil {
		return err
	}
	defer s.close() //nolint:errcheck // every write has been synced
	if s.memory() == nil {
		return graph.ErrNoMemory
	}
	return work(s.memory())
}

// jobNames returns those of the jobs that have a key, or data of their own.
func jobNames(ctx context.Context, memory graph.Rememberer) ([]string, error) {
	spaces, err := memory.Spaces(ctx)
	if err != nil {
		return nil, err
	}
	names := map[string]bool{}
	for _, space := range spaces {
		if name, hasKeys := strings.CutPrefix(space, jobkey.SpacePrefix); hasKeys {
			names[name] = true
		}
	}
	lastRuns, err := memory.Memories(ctx, lastRunSpace)
	for _, m := range lastRuns {
		var last lastRun
		if err = errors.Join(err, json.Unmarshal(m.Value, &last)); last.Data != nil {
			names[m.Key] = true
		}
	}
	return slices.Sorted(maps.Keys(names)), err
}

// jobMeant returns the one of the names that is the given name, or else begins with its words.
func jobMeant(given string, names []string) (string, error) {
	if slices.Contains(names, given) {
		return given, nil
	}
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !strings.HasPrefix(name, given+" ") })
	switch len(names) {
	case 0:
		return "", cause.NoSuchJob.Wrap(fmt.Errorf("the job %q is %w", given, graph.ErrNotFound))
	case 1:
		return names[0], nil
	}
	return "", fmt.Errorf("%d jobs begin with %q, such as %q and %q: give the whole name", len(names), given, names[0], names[1])
}

func loadJob(ctx context.Context, memory graph.Rememberer, name string) (Job, error) {
	job := Job{Name: name}
	memories, err := memory.Memories(ctx, jobkey.Space(name))
	for _, m := range memories {
		var record jobkey.Record
		err = errors.Join(err, json.Unmarshal(m.Value, &record))
		key := JobKey{Key: m.Key, Done: record.Done, Run: record.Run, Time: m.Time}
		if record.Done {
			job.Done++
		} else {
			job.Unknown++
			key.Reason = record.WhyUnknown()
			key.AtWork = record.Doubt == "" // LoadJob looks whether that run is still going
		}
		if job.Keys = append(job.Keys, key); m.Time.After(job.Updated) {
			job.Updated = m.Time
		}
	}

	m, failed := memory.Recall(ctx, lastRunSpace, name)
	if errors.Is(failed, graph.ErrNotFound) {
		return job, err
	}
	var last struct{ Data map[string]json.RawMessage }
	if failed == nil {
		failed = json.Unmarshal(m.Value, &last)
	}
	job.PreviousRun, job.Previous = m.Run, slices.Sorted(maps.Keys(last.Data))
	if m.Time.After(job.Updated) {
		job.Updated = m.Time
	}
	return job, errors.Join(err, failed)
}
