// Package verdict compares a run with the replay of a recipe against that run's recording.
package verdict

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/recording"
	"github.com/graphrun/graphrun/internal/weburl"
	"github.com/graphrun/graphrun/internal/words"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

// A Verdict has the values of the agent package's type of that name.
type Verdict string

// The verdicts.
const (
	Proven    Verdict = "proven"
	Disproven Verdict = "disproven"
	Unproven  Verdict = "unproven"
)

// Facts are all that a verdict follows from.
type Facts struct {
	// Run and Replay are the last states of the two.
	Run, Replay nodes.State
	// Outcome is what the replay asked of the recording.
	recording.Outcome
	// UndoneInRun and UndoneInReplay have the IDs of the mistakes of each, and of the changes that took them back.
	UndoneInRun, UndoneInReplay map[string]bool
	// TurnedDown has the IDs of the run's changes that the site objected to, and that the run then mended. A replay need not make them.
	TurnedDown map[string]bool
	// StatesData says that the recipe gives the form of its result's data.
	StatesData bool
	// IsSameFile reports whether the file at a path is the one that the run downloaded under a name.
	IsSameFile func(name, path string) bool
}

// Reach returns the verdict, and the reason for any but Proven.
func Reach(f Facts) (_ Verdict, reason string) {
	hasPassed := f.Replay.Status == planner.Passed
	lack := f.Needed
	if !hasPassed && len(f.Lacks) > 0 {
		lack = cmp.Or(lack, f.Lacks[len(f.Lacks)-1])
	}
	if lack != "" {
		lack = strings.TrimSpace(fmt.Sprintf("It needed %s, which the run's recording does not have. %s", lack, f.failure()))
	}
	whenPassed := func(reason string) string {
		if hasPassed {
			return reason
		}
		return ""
	}
	// The first finding counts.
	for _, finding := range []struct {
		verdict Verdict
		reason  string
	}{
		{Unproven, f.gapInRecording()},
		{Disproven, cmp.Or(f.strayChange(), f.changeFromOtherPage())},
		{Disproven, whenPassed(cmp.Or(f.missingChange(), f.mistakeLeftStanding()))},
		{Unproven, lack},
		{Disproven, f.failure()},
		{Disproven, f.otherFile()},
		{Disproven, f.missingData()},
	} {
		if finding.reason != "" {
			return finding.verdict, finding.reason
		}
	}
	return Proven, ""
}

// gapInRecording finds a change of the run's that no replay could make, since its request was not recorded.
func (f Facts) gapInRecording() string {
	for _, change := range f.Unrecorded {
		if !f.UndoneInRun[change.ID] {
			return fmt.Sprintf("The run's recording does not have the request %s.", describe(change.Operation, change.Target))
		}
	}
	done := slices.DeleteFunc(f.Run.Changes(), func(change executor.Change) bool { return !change.IsDone() })
	if len(done) > len(f.Made)+len(f.NotMade)+len(f.Superseded)+len(f.Unrecorded) {
		return "The run was cut off before all of its changes had been recorded."
	}
	return ""
}

func describe(operation, target string) string {
	if target == "" {
		return operation
	}
	return operation + " for " + target
}

// strayChange finds a change of the replay's that the run did not make.
func (f Facts) strayChange() string {
	unmatched := map[string]int{} // by operation, the replay's changes that have yet to be accounted for
	for _, change := range f.Made {
		unmatched[change.Operation]--
	}
	for _, change := range f.Replay.Changes() {
		if change.Lookup || change.Ending == executor.Held {
			continue
		}
		unmatched[change.Operation]++
		i := slices.IndexFunc(f.Unanswered, func(u recording.Unanswered) bool { return weburl.Origin(u.URL)+weburl.Path(u.URL) == change.URL })
		hasNoStatus := change.Status == 0 // as a frame has none
		if change.Status != recording.NotRecorded && (!hasNoStatus || i < 0 || unmatched[change.Operation] <= 0) {
			continue
		}
		sent := fmt.Sprintf("%s sent %s", f.stepOf(change), describe(change.Operation, change.Target))
		switch {
		case i >= 0 && f.Unanswered[i].IsRepeat:
			return sent + " more often than the run did."
		case i >= 0 && f.Unanswered[i].Field != "":
			u := f.Unanswered[i]
			return fmt.Sprintf("%s with %s %q, where the run had %q.", sent, u.Field, words.Cut(u.Sent, longestValue), words.Cut(u.Recorded, longestValue))
		}
		return sent + ", which the run did not."
	}
	return ""
}

// changeFromOtherPage finds a change that names no record, and that the replay sent from another page than the run.
// The site then knows the record from its session, so the same request may have changed another one.
func (f Facts) changeFromOtherPage() string {
	inRun := pagesOfChanges(f.Run)
	for op, pages := range pagesOfChanges(f.Replay) {
		for _, page := range pages {
			if len(inRun[op]) > 0 && !slices.Contains(inRun[op], page) {
				return fmt.Sprintf("It sent %s from the page %s, where the run sent it from %s.", op, page, inRun[op][0])
			}
		}
	}
	return ""
}

// pagesOfChanges returns, by operation, the paths of the pages from which a run sent changes that name no record.
func pagesOfChanges(s nodes.State) map[string][]string {
	pages := map[string][]string{}
	for _, entry := range s.Ledger {
		for _, call := range entry.Calls {
			for _, change := range call.Changes {
				if isPageKnown := entry.Step > 0; isPageKnown && change.IsDone() && change.Target == "" { // it is not for what a person did
					pages[change.Operation] = append(pages[change.Operation], weburl.Path(cmp.Or(call.From, call.URL)))
				}
			}
		}
	}
	return pages
}

const longestValue = 100 // bytes

// stepOf returns the subject of a sentence about a change of the replay's.
func (f Facts) stepOf(change executor.Change) string {
	isIt := func(other executor.Change) bool {
		return other.Operation == change.Operation && other.Target == change.Target
	}
	for _, entry := range slices.Backward(f.Replay.Ledger) {
		if slices.ContainsFunc(entry.Calls, func(call nodes.CallRecord) bool { return slices.ContainsFunc(call.Changes, isIt) }) {
			return fmt.Sprintf("Step %d (%s)", entry.Origin.Step, strings.TrimSuffix(entry.Description, fmt.Sprintf(" (step %d)", entry.Origin.Step)))
		}
	}
	return "It"
}

func (f Facts) missingChange() string {
	isOptional := func(change recording.Change) bool { return f.UndoneInRun[change.ID] || f.TurnedDown[change.ID] }
	missing := slices.DeleteFunc(slices.Concat(f.NotMade, f.autosavesLeftOut()), isOptional)
	if len(missing) == 0 {
		return ""
	}
	reason := fmt.Sprintf("It did not send %s, which the run did.", describe(missing[0].Operation, missing[0].Target))
	if len(missing) > 1 {
		reason += fmt.Sprintf(" In all it left out %d of the run's changes.", len(missing))
	}
	return reason
}

// mistakeLeftStanding finds a mistake that the replay has made without its undoing, or an undoing without its mistake.
func (f Facts) mistakeLeftStanding() string {
	isUndone := func(change recording.Change) bool { return f.UndoneInRun[change.ID] }
	made := slices.DeleteFunc(slices.Clone(f.Made), func(change recording.Change) bool { return !isUndone(change) })
	if len(made) == 0 || !slices.ContainsFunc(f.NotMade, isUndone) || len(f.UndoneInReplay) >= len(made) {
		return ""
	}
	last := made[len(made)-1]
	return fmt.Sprintf("It sent %s, which is only one half of a mistake that the run made and took back.", describe(last.Operation, last.Target))
}

func (f Facts) failure() string {
	if f.Replay.Status == planner.Passed {
		return ""
	}
	reason := strings.TrimSuffix(cmp.Or(f.Replay.Reason, "it did not pass"), ".") + "."
	first, size := utf8.DecodeRuneInString(reason)
	return string(unicode.ToUpper(first)) + reason[size:]
}

// otherFile finds a file that only one of the two has downloaded.
func (f Facts) otherFile() string {
	for _, wanted := range f.Run.Downloads {
		name := filepath.Base(wanted)
		if !slices.ContainsFunc(f.Replay.Downloads, func(path string) bool { return f.IsSameFile(name, path) }) {
			return fmt.Sprintf("It did not get the file %s as the run did.", name)
		}
	}
	for _, file := range f.Run.Files {
		if file.SavedAs != "" && !slices.ContainsFunc(f.Replay.Files, func(other executor.Download) bool { return other.SavedAs == file.SavedAs }) {
			return fmt.Sprintf("It did not save a file as %s, as the run did.", file.SavedAs)
		}
	}
	for _, path := range f.Replay.Downloads {
		if !slices.ContainsFunc(f.Run.Downloads, func(wanted string) bool { return f.IsSameFile(filepath.Base(wanted), path) }) {
			return fmt.Sprintf("It got the file %s, which the run did not.", filepath.Base(path))
		}
	}
	return ""
}
