package program

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/conceal"
	"github.com/graphrun/graphrun/internal/expression"
	"github.com/graphrun/graphrun/internal/jobkey"
	"github.com/graphrun/graphrun/nodes/internal/approval"
	"github.com/graphrun/graphrun/nodes/internal/ledger"
	"github.com/graphrun/graphrun/planner"
)

// This file has the decisions of a loop with a once: which items are taken up, and what their job is to remember of each.

// A Job is the memory of the run's job, as the interpreter asks it.
type Job struct {
	// Name is the job's, and Run is the ID of this run.
	Name, Run string
	// Recall returns what the job knows of a key.
	Recall func(key string) (Known, error)
	// Tokens are those that the run knows to be its session's. They are no part of a key.
	Tokens []string
	// Keys returns how the keys of a loop are made. The label is its list's name in this run, and the other loops are in use beside it.
	Keys func(loop jobkey.Loop, label string, inUse []jobkey.Loop) (jobkey.Keys, error)
	// Rekey moves what the job knows of some items from their old keys to the new ones, by which the old ones are given.
	Rekey func(oldKeys map[string]string) error
	// IsDry says that the run sends nothing, so it leaves no item in doubt.
	IsDry bool
	// Loops are those of the run's recipe that have a once. A model's loop over the same list gets that once too.
	Loops []planner.OnceLoop
}

// Known is what a job knows of a key. Its zero value means that the key is free.
type Known struct {
	jobkey.Record
	// IsInHand says that another run, which is still going, is at work on the item.
	IsInHand bool
}

// A Once is where the item in hand stands with its key.
type Once struct {
	// Key is empty if the item's loop has no once.
	Key string `json:"key"`
	// Claimed says that this run holds the key.
	Claimed bool `json:"claimed,omitempty"`
	// MayHaveActed says that work may have been done which the frame's changes do not show: by an earlier try, a custom tool or a link.
	MayHaveActed bool `json:"may_have_acted,omitempty"`
	// WasCutOff says that the end was never seen of a call that may have sent a change.
	WasCutOff bool `json:"was_cut_off,omitempty"`
	// Found is what the job turned out to know after the item had begun. The item then ends as that says.
	Found *Known `json:"found,omitempty"`
}

// giveKeys readies the once of a loop that is about to begin. If that once has been edited, it returns what it was before.
func (m *Machine) giveKeys(loop *Loop) (earlier []string, _ error) {
	names := fieldsReadIn(m.Loops)
	for _, e := range m.Extracted {
		names = append(names, e.Name)
	}
	list := expression.ListIn(loop.Task.ForEach, names)
	inUse := slices.Clone(m.KeyedLoops)
	for _, written := range m.Job.Loops {
		inUse = append(inUse, asJobKnows(written))
		isRecipes := slices.ContainsFunc(m.Job.Loops, func(l planner.OnceLoop) bool { return l.List == list && l.Once == loop.Task.Once })
		if written.List == list && !IsReplayed(loop.Task) && !isRecipes {
			loop.Task.Once, loop.Task.ItemName = written.Once, cmp.Or(loop.Task.ItemName, written.ItemName)
			loop.Task.Used = written.Used
		}
	}
	if loop.Task.Once == "" {
		return nil, nil
	}
	if len(m.Job.Loops) == 0 { // a model's later plans are not known yet
		for _, name := range names {
			inUse = append(inUse, jobkey.Loop{Source: jobkey.Source{Name: name}})
		}
		for _, later := range planner.OnceLoops(loop.Rest) {
			later.List = expression.ListIn(later.List, names)
			inUse = append(inUse, asJobKnows(later))
		}
	}
	m.Run.Proof.DropChanges(m.Keyless) // this loop decides whether their work is due
	m.UsesJob, m.Keyless = true, nil
	own := asJobKnows(planner.OnceLoop{List: list, Once: loop.Task.Once, Used: loop.Task.Used})
	keys, err := m.Job.Keys(own, list, inUse)
	if !m.HasBegun(own) {
		m.KeyedLoops = append(slices.Clip(m.KeyedLoops), own)
	}
	loop.KeyPrefix = keys.Prefix
	return keys.Earlier, err
}

// keyOf evaluates a once for an item of the innermost loop. Within an item that has a key, the key begins with that one.
func (m *Machine) keyOf(item json.RawMessage, once string) (string, error) {
	loops := slices.Clone(m.Loops)
	loop := &loops[len(loops)-1]
	loop.Frame.Item = item
	value, err := m.scopeIn(loops, loop.Task).Eval(once)
	if err != nil {
		return "", fmt.Errorf("it has no key: %w", err)
	}
	text := strings.TrimSpace(expression.Text(value))
	if value == nil || text == "" {
		return "", fmt.Errorf("it has no key, since %s is empty for it: choose a field that every item has, or leave such items out with a when", once)
	}
	key := loop.KeyPrefix + conceal.WithoutSessions(m.Secrets.Redact(text), m.Job.Tokens)
	if outer := m.KeyedFrame(); outer != nil {
		key = outer.Once.Key + "/" + key
	}
	return jobkey.Clean(key), nil
}

// KeyedFrame returns the innermost frame whose item has a key, or nil. A change is made under that key.
func (m *Memory) KeyedFrame() (keyed *Frame) {
	for frame := range m.Frames() {
		if frame.Once.Key != "" {
			keyed = frame
		}
	}
	return keyed
}

// admit decides whether the item at the innermost loop's index is taken up. If it is not, the item is returned as it has ended.
// Earlier is how the same item ended in the loop that this one mends.
func (m *Machine) admit(list *list, earlier ledger.Item) (_ Once, ended *ledger.Item, _ error) {
	loop := m.Loop()
	if loop.Task.Once == "" {
		return Once{}, nil, nil
	}
	item := m.itemOf(list)
	key, err := m.keyOf(list.items[loop.Index], loop.Task.Once)
	if err != nil {
		item.Status = ledger.Skipped
		if m.wouldRun(list, loop.Index) {
			item.Status, item.Reason, item.Memo.Cause = planner.Failed, err.Error(), cause.Cause{Kind: cause.BadCondition}
		}
		return Once{}, &item, nil
	}
	known, err := m.Job.Recall(key)
	if err != nil || known == (Known{}) {
		return Once{Key: key}, nil, err
	}
	// A model may finish what this run has half done. The calls that were sent are then made again only on a person's yes.
	if isOwnTry := known.Run == m.Job.Run && earlier.Key == key; isOwnTry && known.Doubt == failedAfterChange {
		return Once{Key: key, Claimed: true, MayHaveActed: true}, nil, nil
	}
	item = m.Job.passOver(item, key, known)
	return Once{}, &item, nil
}

// The doubts that a job can have about an item. Each completes the words "the run X".
const (
	unanswered        = "got no answer to a change"
	failedAfterChange = "failed after the site may have taken a change"
)

// passOver completes the record of an item whose key is not free.
func (j Job) passOver(item ledger.Item, key string, known Known) ledger.Item {
	item.Status, item.Key, item.Memo.Cause, item.Memo.Step = ledger.Skipped, key, cause.Cause{}, 0
	item.Memo.IsDone, item.Memo.IsElsewhere = known.Done, known.IsInHand
	switch {
	case known.Done && known.Run == "":
		item.Reason = fmt.Sprintf("a person has said that %s is done", key)
	case known.Done && known.Run == j.Run:
		item.Reason = fmt.Sprintf("this run has done %s already", key)
	case known.Done:
		item.Reason = fmt.Sprintf("the run %s has done %s", known.Run, key)
	case known.IsInHand:
		item.Reason = fmt.Sprintf("the run %s is doing %s", known.Run, key)
	default:
		item.Status, item.Memo.Cause, item.InDoubt = planner.NeedsHumanReview, cause.ItemInDoubt.About(j.Name), true
		item.Reason = fmt.Sprintf("whether %q is done is unknown, since %s", key, known.WhyUnknown())
	}
	return item
}

// waitsForPerson reports whether nothing is wrong with an item but that nobody knows if it, or one within it, is done.
func waitsForPerson(item ledger.Item) bool { return item.Memo.Cause.Kind == cause.ItemInDoubt }

// settle returns a frame's item as it ends under its key, and what the job is to remember. A zero record leaves the key free.
func (j Job) settle(f Frame, item ledger.Item, entries []ledger.Entry) (ledger.Item, jobkey.Record) {
	if found := f.Once.Found; found != nil {
		item = j.passOver(item, f.Once.Key, *found)
		if found.Done && found.Run == j.Run && f.Once.Claimed { // the run crashed just after it had told its job
			item.Status, item.Reason = planner.Passed, ""
		}
		return item, jobkey.Record{}
	}
	item.Key = f.Once.Key
	changes := slices.DeleteFunc(inOrder(f.Changes, withoutKeyed(f.Items)), func(c executor.Change) bool { return c.Lookup })
	hasActed := f.Once.MayHaveActed || slices.ContainsFunc(changes, approval.MayHaveTakenEffect)
	// An item that has only been looked at, and that a when has then passed over, may be due on another day.
	isLeftForLater := slices.ContainsFunc(entries, func(e ledger.Entry) bool { return e.ConditionMet != nil && !*e.ConditionMet }) ||
		slices.ContainsFunc(f.Items, func(inner ledger.Item) bool { return inner.Memo.IsElsewhere || ledger.IsOpen(inner) })

	record := jobkey.Record{Run: j.Run}
	switch {
	case item.Status == planner.Passed && (hasActed || !isLeftForLater):
		record.Done, item.Memo.IsDone = true, true
	case !hasActed || j.IsDry:
		return item, jobkey.Record{}
	case slices.ContainsFunc(changes, func(c executor.Change) bool { return c.Ending == executor.Unknown }):
		record.Doubt = unanswered
		why := item.Reason
		item = j.passOver(item, f.Once.Key, Known{Record: record})
		item.Reason += ": " + why
	default:
		record.Doubt, item.InDoubt = failedAfterChange, true
	}
	return item, record
}

// withoutKeyed returns the items with no changes for those that have a key of their own.
func withoutKeyed(items []ledger.Item) []ledger.Item {
	items = slices.Clone(items)
	for i, item := range items {
		if item.Key != "" {
			items[i].Changes = nil
		}
	}
	return items
}

// ErrKeyTaken stops a change whose item another run has taken up since this one began it.
var ErrKeyTaken = errors.New("another run of the job has taken this item up")

// ReviewKey holds the item in hand against its job's memory, when a run goes on in a new browser. It comes before [Memory.Restart].
func (m *Machine) ReviewKey() error {
	frame := m.KeyedFrame()
	if frame == nil || frame.Once.Found != nil {
		return nil
	}
	known, err := m.Job.Recall(frame.Once.Key)
	if err != nil {
		return err
	}
	inner := m.Frame()
	// After a crash, the state does not know of a claim that was made by the last call.
	wasCutOff := !frame.Once.Claimed || frame.Once.WasCutOff
	switch {
	case known == Known{}: // nothing of the item has left the browser, or a person wants it tried again
		frame.Once = Once{Key: frame.Once.Key}
		inner.Approvals.Done, inner.Approvals.Uncertain = nil, m.Run.Approvals.Uncertain
	case known.Done || known.Run != m.Job.Run || wasCutOff:
		frame.Once.Found, m.Tasks = &known, nil
		inner.Failure = &Failure{Error: "the item is not gone on with"}
	}
	return nil
}

// SharedKey returns a key that two of the items have, also in the loops within them, or "".
func SharedKey(items []ledger.Item) string {
	holders := map[string]string{}
	var find func([]ledger.Item, string) string
	find = func(items []ledger.Item, around string) string {
		for _, item := range items {
			key, place := item.Key, fmt.Sprint(around, item.Memo.Loop, item.Memo.Key)
			if holders[key] = cmp.Or(holders[key], place); key != "" && holders[key] != place {
				return key
			}
			if shared := find(item.Items, place); shared != "" {
				return shared
			}
		}
		return ""
	}
	return find(items, "")
}
