package nodes

import (
	"encoding/json"

	"github.com/graphrun/graphrun/nodes/internal/program"
)

// A Selection limits a run to the work that an earlier run has left. It survives JSON, in a form that is not public.
type Selection struct{ items *program.Selection }

// MarshalJSON lets a selection be stored.
func (s *Selection) MarshalJSON() ([]byte, error) { return json.Marshal(s.items) }

// UnmarshalJSON reads what [Selection.MarshalJSON] has written.
func (s *Selection) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, &s.items) }

// forMachine returns nil for a run that is not limited.
func (s *Selection) forMachine() *program.Selection {
	if s == nil {
		return nil
	}
	return s.items
}

// Remaining returns what an ended run has left to do: the items that it has shown if it was a dry run, and else those that it has not done.
// Before is the selection that this run had itself, or nil.
func (s State) Remaining(before *Selection) (*Selection, error) {
	items, err := s.Memo.Program.Remaining(s.Items, s.Memo.IsDryRun, before.forMachine())
	return &Selection{items}, err
}

// LimitedTo returns a new run's state that asks before it repeats what the earlier runs have sent outside their loops.
// The run's config needs the same selection as its Only.
func (s State) LimitedTo(only *Selection) State {
	s.Memo.Program.Run.Approvals.Uncertain = only.items.Sent
	return s
}
