package batch

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/graphrun/graphrun/internal/template"
	"github.com/graphrun/graphrun/planner"
)

// recognise finds out what earlier batches have done for each task. A task is one of four things:
//
//   - the very task of an earlier attempt, whose result or run it takes over;
//   - a mended form of one, which gets a new run that asks before it sends the same again;
//   - refused, since its ID has passed for another task;
//   - new.
//
// The attempts are in the order in which they were made. The epoch is that of the file of results.
func recognise(tasks []Task, attempts []attempt, epoch string) {
	r := recognition{
		epoch: epoch, byID: map[string][]*attempt{}, taken: map[*attempt]bool{},
		followed: map[string]bool{}, reused: map[string]bool{}, plainForms: map[string]string{},
	}
	for i := range slices.Backward(attempts) {
		a := &attempts[i]
		r.attempts, r.byID[a.ID], r.followed[a.Follows] = append(r.attempts, a), append(r.byID[a.ID], a), true
	}
	for i := range tasks {
		if tasks[i].Err == nil {
			r.open = append(r.open, &tasks[i])
		}
	}
	// Each rule sees only the tasks and the attempts that the surer rules before it have left.
	for _, rule := range []func(*Task){r.findByID, r.findByValues, r.refuseReusedID, r.followSameValues} {
		for _, task := range r.open {
			rule(task)
		}
		r.open = slices.DeleteFunc(r.open, (*Task).isRecognised)
		r.attempts = slices.DeleteFunc(r.attempts, func(a *attempt) bool { return r.taken[a] })
	}
	r.followMended()
}

type recognition struct {
	epoch    string
	open     []*Task    // the tasks that no rule has decided on
	attempts []*attempt // those that no task has taken, the latest first
	byID     map[string][]*attempt
	taken    map[*attempt]bool
	followed map[string]bool // the runs that a later one has taken over from
	reused   map[string]bool // the IDs that now name another task than they did

	plainForms map[string]string
}

// plain is [plainForm] with a memory, since each open task is compared with each attempt.
func (r *recognition) plain(cell string) string {
	form, isKnown := r.plainForms[cell]
	if !isKnown {
		form = plainForm(cell)
		r.plainForms[cell] = form
	}
	return form
}

func (t *Task) isRecognised() bool { return t.same != nil || t.mends != nil || t.Err != nil }

// findByID finds a task that has both the ID and the values of an attempt.
func (r *recognition) findByID(t *Task) {
	for _, a := range r.byID[t.ID] {
		if r.isSame(a, t) {
			t.same, r.taken[a] = a, true
			return
		}
		r.reused[t.ID] = true
	}
}

func (r *recognition) isSame(a *attempt, t *Task) bool {
	if a.Task != (Fingerprint{}) {
		return a.Task.isLike(t.fingerprint())
	}
	// With no fingerprint, a made-up ID and the ID of a first run are digests of the task too. Otherwise the values decide.
	return !t.hasID || a.RunID == t.firstRunID(r.epoch) || !a.contradicts(*t)
}

// findByValues finds a task whose ID has changed, as a made-up one does when the recipe's goal is reworded.
// Two IDs that the user gave are two tasks, unless the rows have been numbered anew.
func (r *recognition) findByValues(t *Task) {
	fingerprint := t.fingerprint()
	for _, a := range r.attempts {
		// A result with no fingerprint has only its values to go by, so it never stands for a task with another ID.
		hasFingerprint := a.Task != Fingerprint{}
		isLike := a.Task.isLike(fingerprint) || !hasFingerprint && t.hasID && a.hasValues(t.Goal.Vars, template.Verbatim)
		isUnnamed := !t.hasID || madeUpID.MatchString(a.ID)
		switch {
		case r.taken[a] || !isLike:
			continue
		case isUnnamed && hasFingerprint:
			t.same = a
		case isUnnamed:
			t.mends = a
		case !r.reused[a.ID]:
			continue
		case a.Status == planner.Passed:
			t.Err = mendable{
				problem:   fmt.Sprintf("it has passed under the id %q, which now names another task", a.ID),
				byFlag:    "take it out, or pass another --out to run it again",
				inConsole: "take it out, or choose to run every row again",
			}
		default:
			t.mends = a
		}
		r.taken[a] = true
		return
	}
}

// refuseReusedID deals with an ID that an attempt had for other values. If that attempt passed, nobody can tell
// whether the row is a new one or has only been tidied.
func (r *recognition) refuseReusedID(t *Task) {
	earlier := r.byID[t.ID]
	if len(earlier) == 0 {
		return
	}
	if i := slices.IndexFunc(earlier, func(a *attempt) bool { return a.Status == planner.Passed }); i >= 0 {
		t.Err = mendable{
			problem:   fmt.Sprintf("its id %q has passed for another task, in the run %s", t.ID, earlier[i].RunID),
			byFlag:    "give it a new id, or pass another --out",
			inConsole: "give it a new id, or choose to run every row again",
		}
		return
	}
	t.mends, r.taken[earlier[0]] = earlier[0], true
}

// followSameValues finds a task that would send what an attempt has sent, although its goal or a cell that is only checked has changed,
// or a spreadsheet has written its cells in another way.
func (r *recognition) followSameValues(t *Task) {
	if len(r.attempts) == 0 {
		return
	}
	vars, address := t.sentVars(), t.fingerprint().URL
	for _, a := range r.attempts {
		isAtAddress := a.Task.URL == address || a.Task.URL == ""
		hasOnlyAddress := len(vars) == 0 && t.Goal.Recipe != nil
		mayBeRow := !t.hasID || r.plain(a.ID) == r.plain(t.ID)
		if mayBeRow && !r.taken[a] && !r.followed[a.RunID] && isAtAddress && (hasOnlyAddress || a.hasValues(vars, r.plain)) {
			t.mends, r.taken[a] = a, true
			return
		}
	}
}

// followMended deals with the attempts that did not pass, and whose rows are gone. Such a row has most likely been mended,
// so the new row that is most like it counts as that row, and so does a new row on its line. A wrong guess costs one question.
func (r *recognition) followMended() {
	r.open = slices.DeleteFunc(r.open, func(t *Task) bool { return t.hasID })
	gone := slices.DeleteFunc(r.attempts, func(a *attempt) bool { return a.Status == planner.Passed || r.followed[a.RunID] })
	best := map[*attempt]float64{}
	for _, a := range gone {
		_, best[a] = r.mostLike(a)
	}
	slices.SortStableFunc(gone, func(a, b *attempt) int { return cmp.Compare(best[b], best[a]) })
	for _, a := range gone {
		if t, likeness := r.mostLike(a); likeness >= 0.5 {
			t.mends = a
		}
	}
	for _, a := range gone {
		if i := slices.IndexFunc(r.open, func(t *Task) bool { return t.Line == a.Row && t.mends == nil }); i >= 0 {
			r.open[i].mends = a
		}
	}
}

func (r *recognition) mostLike(a *attempt) (found *Task, best float64) {
	for _, t := range r.open {
		if t.mends != nil {
			continue
		}
		if likeness := a.likeness(*t); likeness > best {
			found, best = t, likeness
		}
	}
	return found, best
}

// firstRunID is the ID of a task's run, unless it takes over that of an earlier attempt.
func (t Task) firstRunID(epoch string) string {
	return "batch-" + digest(epoch, t.ID, t.Goal.Text, t.Goal.URL, t.Goal.Vars)
}
