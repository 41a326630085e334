package nodes

import (
	"context"
	"slices"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/nodes/internal/ledger"
)

// endedOnErrorPage reports whether the item in hand has ended on the page with which the site refused its form.
func (r *run) endedOnErrorPage(s *State) bool {
	frame := s.frame()
	if frame.Failure == nil || frame.Failure.Cause.Kind == cause.SignedOut {
		return false
	}
	calls := ledger.Calls(s.Ledger[frame.FirstEntry:])
	if len(calls) == 0 {
		return false
	}
	last := calls[len(calls)-1]
	isRefusal := func(change executor.Change) bool { return change.Ending == executor.Refused && !change.AsksForSignIn() }
	return last.URL != "" && last.URL == r.unsafeAddress && slices.ContainsFunc(last.Changes, isRefusal)
}

// leaveErrorPage opens the loop's own page again, so that one locked record does not fail every item after it.
// It stays if that page needs calls to be put back as it was, since only a dry run may repeat those unasked.
func (r *run) leaveErrorPage(ctx context.Context, s *State) error {
	address, calls := s.wayToLoop()
	if len(calls) > 0 {
		return nil
	}
	outcome, err := r.navigate(ctx, address)
	if fatal(ctx, err) {
		return err
	}
	if err == nil { // otherwise the next item fails, and says what it misses
		s.Memo.Address = outcome.URL
	}
	return nil
}
