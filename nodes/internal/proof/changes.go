package proof

import (
	"slices"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/patterns"
)

// hearChange keeps a change that was not accepted. One that was accepted may make good an earlier one.
func (r *Record) hearChange(change executor.Change) {
	r.dropFailed(func(earlier executor.Change) bool {
		return earlier.Key.ID == change.Key.ID || change.Ending == executor.Accepted && r.isMadeGood(earlier, change)
	})
	if change.Ending != executor.Accepted {
		r.Failed = append(r.Failed, change)
	}
}

// isMadeGood reports whether an accepted change does what an earlier one did not.
//
// To add Bob does not make good that Ann could not be added, so the values must be the same. Only a
// model that has been shown the refusal may send the form again with other values, as it does to mend them.
func (r *Record) isMadeGood(earlier, accepted executor.Change) bool {
	if isBehindGateway := earlier.Ending == executor.Unknown && earlier.Status != 0; isBehindGateway && !r.wasTold(earlier) {
		return false // the page has tried again by itself, so the site may have done it twice
	}
	mayDiffer := earlier.Lookup || earlier.Ending == executor.Held || r.wasTold(earlier) || earlier.Key.Values == ""
	return earlier.IsSameForm(accepted) && (mayDiffer || earlier.Key.Values == accepted.Key.Values)
}

func (r *Record) wasTold(change executor.Change) bool { return slices.Contains(r.Told, change.Key.ID) }

// dropFailedFetches forgets what only failed to fetch something, once a model has seen that and taken another way.
func (r *Record) dropFailedFetches() {
	r.dropFailed(func(c executor.Change) bool {
		isFetch := c.Lookup || c.IsLink() && c.Ending != executor.Unknown
		return isFetch && c.Ending != executor.Held && r.wasTold(c) || c.IsLink() && c.Ending == executor.Held
	})
}

// DropChanges forgets the changes with these IDs, which were held and need never be sent.
func (r *Record) DropChanges(ids []string) {
	r.dropFailed(func(c executor.Change) bool { return slices.Contains(ids, c.Key.ID) })
}

func (r *Record) dropFailed(drop func(executor.Change) bool) {
	r.Failed = slices.DeleteFunc(slices.Clone(r.Failed), drop)
}

// Tell notes that a model has been shown the changes that failed, and the page's objections.
func (r *Record) Tell() {
	r.Objections = nil
	r.noteFailedAsTold()
}

func (r *Record) noteFailedAsTold() {
	r.Told = nil
	for _, change := range r.Failed {
		r.Told = append(r.Told, change.Key.ID)
	}
}

// Blocking returns the changes that keep a run from passing.
func (r Record) Blocking(safe patterns.List) []executor.Change {
	return slices.DeleteFunc(slices.Clone(r.Failed), func(change executor.Change) bool { return safe.MatchRequest(change.URL, change.Name) })
}
