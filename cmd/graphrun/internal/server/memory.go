package server

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/jobmemory"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/runs"
	"github.com/graphrun/graphrun/graph"
)

// A Memory is what a job remembers from run to run, in figures.
type Memory struct {
	ID          string `json:"id"`
	Name        string `json:"name" doc:"The job's name, as in a result."`
	Done        int    `json:"done" doc:"How many items it has done."`
	InDoubt     int    `json:"in_doubt" doc:"How many items wait for a person to say whether they were done."`
	PreviousRun string `json:"previous_run,omitempty" doc:"The run whose data is the next run's previous."`
}

// A MemoryPage is a part of a job's items. Those that are not done come first, and then the latest.
type MemoryPage struct {
	Memory
	Items []agent.JobKey `json:"items" nullable:"false"`
	Found int            `json:"found" doc:"How many items the search has found, on all pages."`
}

// memoryID stands for a job's name in addresses. The name is long, and may hold a value that later turns out to be a password.
func memoryID(name string) string { return digest(name)[:16] }

func memoryOf(job agent.Job) Memory {
	memory := Memory{ID: memoryID(job.Name), Name: job.Name, Done: job.Done, PreviousRun: job.PreviousRun}
	for _, key := range job.Keys {
		if jobmemory.IsInDoubt(key) {
			memory.InDoubt++
		}
	}
	return memory
}

// jobNames returns those of the jobs that remember something.
func (s *Server) jobNames(ctx context.Context) ([]string, error) {
	names, err := agent.JobNames(ctx, s.config.Agent)
	return names, ignoring(graph.ErrNoMemory, err)
}

func (s *Server) remembers(ctx context.Context, job string) (bool, error) {
	names, err := s.jobNames(ctx)
	return slices.Contains(names, job), err
}

func (s *Server) loadJob(ctx context.Context, id string) (agent.Job, error) {
	names, err := s.jobNames(ctx)
	if err != nil {
		return agent.Job{}, err
	}
	i := slices.IndexFunc(names, func(name string) bool { return memoryID(name) == id })
	if i < 0 {
		return agent.Job{}, runs.NotFound.Because("this job remembers nothing")
	}
	return agent.LoadJob(ctx, s.config.Agent, names[i])
}

// Memory returns a page of the items whose keys have all the words of a search.
func (s *Server) Memory(ctx context.Context, id, search string, offset, limit int) (MemoryPage, error) {
	job, err := s.loadJob(ctx, id)
	if err != nil {
		return MemoryPage{}, err
	}
	found := jobmemory.Search(job.Keys, search)
	page := MemoryPage{Memory: memoryOf(job), Items: []agent.JobKey{}, Found: len(found)}
	found = found[min(offset, len(found)):]
	page.Items = append(page.Items, found[:min(limit, len(found))]...)

	schedules, err := s.schedules(ctx)
	if err != nil {
		return MemoryPage{}, err
	}
	records, err := s.runsOfJob(ctx, job.Name)
	page.Name = shownJobName(job.Name, schedules, records)
	return page, err
}

// SettleItem notes an item as done, or else forgets it, so that the next run does it. It is no error if that is so already.
// Seen, unless it is zero, is the item's time as the person saw it. If a run has taken the item up since, nothing is changed.
func (s *Server) SettleItem(ctx context.Context, id, key string, isDone bool, seen time.Time) error {
	s.counted.settling.Lock()
	defer s.counted.settling.Unlock()
	job, err := s.loadJob(ctx, id)
	if _, remembersNothing := errors.AsType[*runs.Refusal](err); remembersNothing && !isDone {
		return nil
	}
	if err != nil {
		return err
	}
	item, isKnown := jobmemory.Key(job, key)
	switch {
	case isDone && item.Done, !isDone && !isKnown:
		return nil
	case !isKnown:
		return runs.NotFound.Because("the job does not remember the item %q, so nothing was changed", key)
	case item.AtWork:
		return runs.Conflict.Because("a run is at work on the item %q: wait for it to end", key)
	case !seen.IsZero() && !seen.Equal(item.Time):
		return runs.Conflict.Because("the item %q has changed since you saw it, so nothing was changed: look at it again", key)
	}
	defer s.counted.memories.Delete(job.Name)
	return jobmemory.Settle(ctx, s.config.Agent, job, isDone, key)
}

// ForgetMemory makes a job's next run a first run. It is no error if the job remembers nothing.
func (s *Server) ForgetMemory(ctx context.Context, id string) error {
	s.counted.settling.Lock()
	defer s.counted.settling.Unlock()
	job, err := s.loadJob(ctx, id)
	if _, remembersNothing := errors.AsType[*runs.Refusal](err); remembersNothing {
		return nil
	}
	if err != nil {
		return err
	}
	records, err := s.runsOfJob(ctx, job.Name)
	if err != nil {
		return err
	}
	isOpen := func(r record) bool { return !r.Run.Status.HasEnded() }
	if slices.ContainsFunc(records, isOpen) || slices.ContainsFunc(job.Keys, func(key agent.JobKey) bool { return key.AtWork }) {
		return runs.Conflict.Because("a run of this job has not ended: wait for it, or cancel it")
	}
	defer s.counted.memories.Delete(job.Name)
	return agent.ForgetJob(ctx, s.config.Agent, job.Name)
}

const (
	// largeMemory is the number of keys from which a job's figures are kept, since counting them means reading them all.
	largeMemory = 1000
	// countLasts bounds how long the list of jobs can miss what another process has done to a large memory.
	countLasts = time.Minute
)

// counted has the figures of large memories.
type counted struct {
	memories sync.Map   // a countedMemory under each job's name
	settling sync.Mutex // held from the look at an item until it is changed
}

type countedMemory struct {
	Memory
	// runs is a digest of where the job's latest runs stood when it was counted.
	runs  string
	until time.Time
}

// countMemory returns the figures of a job that has these latest runs.
func (s *Server) countMemory(ctx context.Context, name string, latest []Summary) (Memory, error) {
	value, _ := s.counted.memories.Load(name)
	if kept, isKept := value.(countedMemory); isKept && kept.runs == digest(latest) && time.Now().Before(kept.until) {
		return kept.Memory, nil
	}
	s.counted.settling.Lock()
	defer s.counted.settling.Unlock()
	job, err := agent.LoadJob(ctx, s.config.Agent, name)
	if err != nil {
		return Memory{}, err
	}
	memory := memoryOf(job)
	if len(job.Keys) >= largeMemory {
		s.counted.memories.Store(name, countedMemory{Memory: memory, runs: digest(latest), until: time.Now().Add(countLasts)})
	}
	return memory, nil
}
