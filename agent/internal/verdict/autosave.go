package verdict

import (
	"slices"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/recording"
	"github.com/graphrun/graphrun/nodes"
)

// Autosaves returns the IDs of the changes that a page sent when a field was filled in, with nothing pressed.
func Autosaves(run nodes.State) map[string]bool {
	autosaves := map[string]bool{}
	for id := range fillsBehindChanges(run) {
		autosaves[id] = true
	}
	return autosaves
}

// fillsBehindChanges returns, by the ID of each autosave, the call that set it off.
func fillsBehindChanges(run nodes.State) map[string]nodes.CallRecord {
	fills := map[string]nodes.CallRecord{}
	for _, change := range run.Memo.Program.AllChanges(run.Items) {
		key := change.Key
		if key.Entry < 1 || key.Entry > len(run.Ledger) || key.Call >= len(run.Ledger[key.Entry-1].Calls) {
			continue
		}
		if call := run.Ledger[key.Entry-1].Calls[key.Call]; call.Interaction == executor.Filled {
			fills[key.ID] = call
		}
	}
	return fills
}

// autosavesLeftOut returns the superseded autosaves that speed does not explain, since the replay has also left out the filling in.
func (f Facts) autosavesLeftOut() []recording.Change {
	fills, inRun, inReplay := fillsBehindChanges(f.Run), timesFilled(f.Run), timesFilled(f.Replay)
	isLeftOut := func(target executor.Identity) bool { return inReplay[fieldOf(target)] < inRun[fieldOf(target)] }
	return slices.DeleteFunc(slices.Clone(f.Superseded), func(change recording.Change) bool {
		return !slices.ContainsFunc(fills[change.ID].Targets, isLeftOut)
	})
}

// A field stands for the fields of one name in all rows, since the text of a row may change as it is saved.
type field struct{ role, name string }

func fieldOf(target executor.Identity) field { return field{target.Role, target.Name} }

func timesFilled(s nodes.State) map[field]int {
	times := map[field]int{}
	for _, call := range nodes.Calls(s.Ledger) {
		if call.Interaction != executor.Filled || call.Error != "" || call.WasSo {
			continue
		}
		for _, target := range call.Targets {
			times[fieldOf(target)]++
		}
	}
	return times
}
