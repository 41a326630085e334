package agent

import (
	"context"
	"errors"
	"fmt"

	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/internal/statefile"
)

// This file keeps a run's state file fresh. Other runs and logins use the same file, so a run writes back only what it has changed.

// baselinePart is the part of a stored run that says what it took from the file. The run may end days later, in another process.
const baselinePart = "baseline"

// keepBaseline is called when a browser has just been opened with the file's text.
func (r *runner) keepBaseline(ctx context.Context, file []byte) error {
	loaded, err := r.nodes.Browser.Storage(ctx)
	if err != nil {
		return err
	}
	baseline, err := statefile.NewBaseline(file, loaded)
	if err != nil {
		return fmt.Errorf("%s: %w", r.StorageFile, err)
	}
	return r.store.put(ctx, r.id, baselinePart, baseline)
}

func (r *runner) writeStorageFile(ctx context.Context) error {
	var baseline statefile.Baseline
	if err := r.store.get(ctx, r.id, baselinePart, &baseline); err != nil && !errors.Is(err, graph.ErrNotFound) {
		return err
	}
	if baseline.InFile == nil && r.foundStorageFile {
		// The file was made while the run was parked. If it has been deleted again, the run must not bring it back.
		baseline.InFile = map[string]string{}
	}
	if err := baseline.Refresh(ctx, r.StorageFile, r.storage); err != nil {
		return err
	}
	return r.store.put(ctx, r.id, baselinePart, baseline) // for a follow-up
}
