package graph

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"
)

// FormatVersion is the version of the checkpoints that this release writes.
const FormatVersion = 1

// A Checkpoint is a run between two steps. It survives JSON.
type Checkpoint struct {
	Format      int             `json:"format"`
	Run         string          `json:"run"`
	Step        int             `json:"step"`     // how many nodes have finished
	Revision    int             `json:"revision"` // counts the run's writes, from 1
	Fingerprint string          `json:"fingerprint"`
	Time        time.Time       `json:"time"`
	Next        string          `json:"next"` // the node to run, or End
	State       json.RawMessage `json:"state"`
	Questions   []Question      `json:"questions,omitempty"` // that the run is parked on
	Journal     json.RawMessage `json:"journal,omitempty"`   // what Next has done so far; only the engine reads it
}

// A Store keeps checkpoints, and is safe for concurrent use. The storetest
// package tests that one behaves as described here.
type Store interface {
	// Save stores c in place of any checkpoint of the same run and step. It must
	// fail with [ErrConflict] unless c.Revision is one more than that of the run's
	// latest checkpoint, or 1 for a new run.
	Save(ctx context.Context, c Checkpoint) error
	// Latest returns the run's checkpoint with the highest step, or [ErrNotFound].
	Latest(ctx context.Context, run string) (Checkpoint, error)
	// History returns the run's checkpoints by step, or [ErrNotFound].
	History(ctx context.Context, run string) ([]Checkpoint, error)
	// Runs returns the IDs of all runs, sorted by their bytes.
	Runs(ctx context.Context) ([]string, error)
	// Prune removes all but the run's last keep checkpoints; with 0, the run itself.
	Prune(ctx context.Context, run string, keep int) error
}

// Fork starts a new run from a step of another, for [Graph.Resume] to go on with.
// The next node runs afresh in it: its questions are asked and its effects happen again.
func Fork(ctx context.Context, store Store, run string, step int, newRun string) error {
	history, err := store.History(ctx, run)
	if err != nil {
		return fmt.Errorf("fork run %q: %w", run, err)
	}
	i := slices.IndexFunc(history, func(c Checkpoint) bool { return c.Step == step })
	if i < 0 {
		return fmt.Errorf("fork run %q: step %d is %w", run, step, ErrNotFound)
	}
	if err := history[i].readable(); err != nil {
		return err
	}
	j := journal{store: store, checkpoint: Checkpoint{Run: newRun, Fingerprint: history[i].Fingerprint}}
	return j.advance(ctx, step, history[i].Next, history[i].State)
}

func (c Checkpoint) readable() error {
	if c.Format != FormatVersion {
		return fmt.Errorf("run %q is stored in format %d, and this release reads up to %d: upgrade it", c.Run, c.Format, FormatVersion)
	}
	return nil
}
