package batch

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/graph"
)

// Prepare gives each task of a whole file its run, in the light of what earlier batches have done.
// A task that can neither be run safely nor be taken as done gets an Err.
func (b *Batch) Prepare(ctx context.Context, tasks []Task) error {
	attempts := b.Results.attempts()
	b.describe(ctx, attempts, tasks)
	return b.prepare(ctx, tasks, attempts)
}

// describe gives the attempts that have no fingerprint the goals of their stored runs, unless a task is known to be theirs.
func (b *Batch) describe(ctx context.Context, attempts []attempt, tasks []Task) {
	known := map[string]bool{}
	for _, t := range tasks {
		known[t.firstRunID(b.Results.epoch)] = true
	}
	for i := range attempts {
		a := &attempts[i]
		if a.Task != (Fingerprint{}) || known[a.RunID] {
			continue
		}
		if stored, err := agent.Load(ctx, b.Config, a.RunID); err == nil { // otherwise its result is all that is known
			if a.Vars, a.Given = stored.Goal.Vars, stored.Goal.URL; stored.Goal.Recipe == nil {
				a.Given = stored.Goal.Text + stored.Goal.URL
			}
		}
	}
}

// prepareAlone is [Batch.Prepare] for a task of a file that is followed. The rest of that file is unknown, so
// an attempt counts as gone from it only if its task has not come by, or if this task has taken its line.
func (b *Batch) prepareAlone(ctx context.Context, task Task) (Task, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	isAnother := func(a attempt) bool { return b.cameBy[a.RunID] && a.ID != task.ID && a.Row != task.Line }
	tasks, attempts := []Task{task}, slices.DeleteFunc(b.Results.attempts(), isAnother)
	for i, a := range attempts {
		if a.ID == task.ID {
			b.describe(ctx, attempts[i:i+1], tasks)
		}
	}
	err := b.prepare(ctx, tasks, attempts)
	b.cameBy[tasks[0].Goal.RunID] = true
	return tasks[0], err
}

func (b *Batch) prepare(ctx context.Context, tasks []Task, attempts []attempt) error {
	recognise(tasks, attempts, b.Results.epoch)
	for i := range tasks {
		t := &tasks[i]
		t.Goal.RunID = t.firstRunID(b.Results.epoch)
		switch {
		case t.same != nil && t.same.RunID != "":
			t.Goal.RunID, t.Goal.Retries = t.same.RunID, t.same.Follows
		case t.mends != nil:
			if err := b.follow(ctx, t); err != nil {
				return err
			}
		}
	}
	return nil
}

// follow has a mended task's run ask before it sends what the earlier run has sent. That run must be able to say what this was.
func (b *Batch) follow(ctx context.Context, t *Task) error {
	const wayOut = "look at the site, and give the task a new id to run it"
	earlier := t.mends
	stored, err := agent.Load(ctx, b.Config, earlier.RunID)
	isGone := errors.Is(err, graph.ErrNotFound)
	switch {
	case isGone && earlier.Status == "": // it never began
	case isGone:
		t.Err = fmt.Errorf("it may have been sent by the run %s, which is no longer stored: %s", earlier.RunID, wayOut)
	case err != nil:
		return err
	case stored.Status == "":
		t.Err = fmt.Errorf("it may have been sent by the run %s, which was cut off: %s", earlier.RunID, wayOut)
	default:
		t.Goal.RunID, t.Goal.Retries = "batch-"+digest(t.Goal.RunID, earlier.RunID), earlier.RunID
	}
	return nil
}
