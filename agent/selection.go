package agent

import (
	"context"
	"fmt"

	"github.com/graphrun/graphrun/nodes"
)

// selectionPart is the stored part with the items that a run is limited to. It grows with them, so it is in no checkpoint.
const selectionPart = "selection"

// selectItems limits a new run to what the run that its goal names has left to do.
func (r *runner) selectItems(ctx context.Context) error {
	id := r.goal.ItemsOf
	if id == "" {
		return nil
	}
	earlier, err := r.store.load(ctx, id)
	if err != nil {
		return err
	}
	before, err := r.store.selectionOf(ctx, id, earlier.Goal)
	if err != nil {
		return err
	}
	if r.only, err = earlier.state.Remaining(before); err != nil {
		return fmt.Errorf("the items of the run %q cannot be taken up: %w", id, err)
	}
	r.state = r.state.LimitedTo(r.only)
	return nil
}

func (r *runner) storeSelection(ctx context.Context) error {
	if r.only == nil {
		return nil
	}
	return r.store.put(ctx, r.id, selectionPart, r.only)
}

// selectionOf returns nil for a run that is not limited.
func (s *runStore) selectionOf(ctx context.Context, runID string, goal Goal) (only *nodes.Selection, err error) {
	if goal.ItemsOf != "" {
		err = s.get(ctx, runID, selectionPart, &only)
	}
	return only, err
}
