package runs

import (
	"context"
	"slices"
	"sync"
)

// mostRemembered bounds the runs that a [Memory] keeps after they have stopped.
const mostRemembered = 100

// A Memory is a [Store] that lasts as long as its process. Its zero value is empty.
type Memory struct {
	mu   sync.Mutex
	runs []*Remembered // the oldest first
}

// Remembered is what a [Memory] has of a run.
type Remembered struct {
	Run
	Job      Job
	Outcome  Outcome // Outcome is that of the run's last job.
	LastStep string
}

// Add queues a job, unless that many runs are going already.
func (m *Memory) Add(job Job, mostGoing int) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	stopped := slices.DeleteFunc(slices.Clone(m.runs), func(r *Remembered) bool { return !r.Status.HasStopped() })
	switch {
	case m.find(job.Goal.RunID) != nil:
		return Conflict.Because("the run %q is going already", job.Goal.RunID)
	case len(m.runs)-len(stopped) >= mostGoing:
		return Full.Because("%d runs are going already: wait for one to end, or cancel one", mostGoing)
	case len(stopped) >= mostRemembered:
		m.runs = slices.DeleteFunc(m.runs, func(r *Remembered) bool { return r == stopped[0] })
	}
	m.runs = append(m.runs, &Remembered{Run: Run{Status: Queued, Next: job.Next}, Job: job, Outcome: Outcome{Result: EmptyResult(job.Goal.RunID)}})
	return nil
}

func (m *Memory) find(id string) *Remembered {
	for _, r := range m.runs {
		if r.Job.Goal.RunID == id {
			return r
		}
	}
	return nil
}

// with calls use on a run, under the lock.
func (m *Memory) with(id string, use func(*Remembered)) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	r := m.find(id)
	if r == nil {
		return NotFound.Because("there is no run %q", id)
	}
	use(r)
	return nil
}

// Find returns a run, or false.
func (m *Memory) Find(id string) (found Remembered, isKnown bool) {
	isKnown = m.with(id, func(r *Remembered) { found = *r }) == nil
	return found, isKnown
}

// IsGoing reports whether there is such a run, and it has not stopped.
func (m *Memory) IsGoing(id string) bool {
	r, isKnown := m.Find(id)
	return isKnown && !r.Status.HasStopped()
}

// NoteStep sets a run's LastStep.
func (m *Memory) NoteStep(id, step string) { _ = m.with(id, func(r *Remembered) { r.LastStep = step }) }

// Forget drops a run that has stopped.
func (m *Memory) Forget(id string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.runs = slices.DeleteFunc(m.runs, func(r *Remembered) bool { return r.Job.Goal.RunID == id && r.Status.HasStopped() })
}

// Load is part of [Store].
func (m *Memory) Load(_ context.Context, id string) (run Run, err error) {
	err = m.with(id, func(r *Remembered) { run = r.Run })
	return run, err
}

// Job is part of [Store].
func (m *Memory) Job(_ context.Context, id string) (job Job, err error) {
	err = m.with(id, func(r *Remembered) { job = r.Job })
	return job, err
}

// Save is part of [Store].
func (m *Memory) Save(_ context.Context, id string, change Change) error {
	return m.with(id, func(r *Remembered) {
		r.Run = change.After
		if change.Outcome != nil {
			r.Outcome = *change.Outcome
		}
	})
}

// Oldest is part of [Store].
func (m *Memory) Oldest(context.Context) (string, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, r := range m.runs {
		if r.Status.isOneOf(Queued, QueuedToPause) {
			return r.Job.Goal.RunID, nil
		}
	}
	return "", nil
}
