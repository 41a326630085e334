package nodes

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/jobkey"
	"github.com/graphrun/graphrun/nodes/internal/approval"
	"github.com/graphrun/graphrun/nodes/internal/immutable"
	"github.com/graphrun/graphrun/nodes/internal/program"
	"github.com/graphrun/graphrun/planner"
)

// A Job gives a run the memory that it shares with the other runs of its job. A loop's once keeps its keys in the run's store,
// which must be a [graph.Rememberer].
type Job struct {
	// Name is the job's, and Run is the ID under which this run is stored.
	Name, Run string
	// Previous is the value of previous in expressions: a JSON object with the named data of an earlier run.
	Previous json.RawMessage
	// IsGoing reports whether another run is still at work. An item that such a run has begun is skipped,
	// and one that any other run has begun waits for a person. By default no other run is at work.
	IsGoing func(ctx context.Context, run string) bool
	// ReadOnly makes the run read the memory and write nothing.
	ReadOnly bool
	// Loops are the loops with a once of the recipe that the run replays. A model that takes over is held to them.
	Loops []planner.OnceLoop
}

// jobForMachine returns the job as the interpreter asks it, from within the node that is running.
func (r *run) jobForMachine(s *State) program.Job {
	return program.Job{
		Name: r.Job.Name, Run: r.Job.Run, IsDry: r.Job.ReadOnly, Loops: r.Job.Loops, Tokens: s.Memo.Secrets.Tokens,
		Recall: r.recall, Keys: r.keysOf, Rekey: r.rekey,
	}
}

// keysOf returns how the keys of a loop are made, and tells the job of a list or a once that is new to it.
func (r *run) keysOf(loop jobkey.Loop, label string, inUse []jobkey.Loop) (keys jobkey.Keys, err error) {
	if r.Job.Name == "" || r.Job.Run == "" {
		return keys, errors.New("a loop has a once, and the run has no job: set the Name and the Run of the config's Job")
	}
	ctx, known := context.WithoutCancel(r.node), r.state.Memo.Program.Lists
	if known == nil {
		if known, _, err = graph.Recall[jobkey.Lists](ctx, jobkey.ListsSpace, r.Job.Name); err != nil {
			return keys, fmt.Errorf("a loop has a once: %w", err)
		}
	}
	lists, keys := known.With(loop, label, inUse)
	if !reflect.DeepEqual(lists, known) && !r.Job.ReadOnly {
		err = graph.Remember(ctx, jobkey.ListsSpace, r.Job.Name, lists)
	}
	r.state.Memo.Program.Lists = lists
	switch {
	case keys.IsFresh:
		const warning = "a variable of the used recipe %s has a new value, so the job knows none of its %s, and all of them are done"
		r.progress(Progress{Kind: Warned, Text: fmt.Sprintf(warning, loop.File, loop.Name)})
	case len(keys.Earlier) > 0 && !r.state.Memo.Program.HasBegun(loop):
		const warning = "the once of %s has changed from `%s` to `%s`. An item that is listed today stays done if the old expression still gives its key; any other is done again"
		r.progress(Progress{Kind: Warned, Text: fmt.Sprintf(warning, label, keys.Earlier[0], loop.Once)})
	}
	return keys, err
}

// rekey moves records from their old keys to the new ones, by which the old ones are given.
func (r *run) rekey(oldKeys map[string]string) error {
	if r.Job.ReadOnly {
		moved := maps.Collect(maps.All(r.state.Memo.Program.MovedKeys)) // a stream's reader may hold the old one
		for key, old := range oldKeys {
			moved[key], moved[old] = old, ""
		}
		r.state.Memo.Program.MovedKeys = moved
		return nil
	}
	ctx, space := context.WithoutCancel(r.node), jobkey.Space(r.Job.Name)
	for key, old := range oldKeys {
		record, found, err := graph.Recall[jobkey.Record](ctx, space, old)
		if found && err == nil {
			err = graph.Remember(ctx, space, key, record)
		}
		if err == nil {
			err = graph.Forget(ctx, space, old)
		}
		if err != nil {
			return fault{fmt.Errorf("a loop has a once: %w", err)}
		}
	}
	return nil
}

func (r *run) recall(key string) (known program.Known, err error) {
	if old, isMoved := r.state.Memo.Program.MovedKeys[key]; isMoved {
		if key = old; key == "" {
			return known, nil
		}
	}
	ctx, space := context.WithoutCancel(r.node), jobkey.Space(r.Job.Name)
	record, found, err := graph.Recall[jobkey.Record](ctx, space, key)
	isBegunByAnother := found && !record.Done && record.Doubt == "" && record.Run != r.Job.Run
	if isBegunByAnother && r.Job.IsGoing != nil {
		if r.Job.IsGoing(ctx, record.Run) {
			return program.Known{Record: record, IsInHand: true}, nil
		}
		record, _, err = graph.Recall[jobkey.Record](ctx, space, key) // that run may have settled the item just before it ended
	}
	if err != nil {
		return known, fault{fmt.Errorf("a loop has a once: %w", err)}
	}
	return program.Known{Record: record}, nil
}

// needsClaim reports whether the item in hand has a key that this run does not hold yet.
func (r *run) needsClaim() bool {
	frame := r.state.Memo.Program.KeyedFrame()
	return frame != nil && !frame.Once.Claimed && !r.Job.ReadOnly
}

// claim takes the key of the item in hand. It is the last thing that happens before that item's first change leaves the browser,
// so a run that stops any earlier leaves the key free.
func (r *run) claim() error {
	frame := r.state.Memo.Program.KeyedFrame()
	for r.needsClaim() {
		if frame.Once.Found != nil {
			return program.ErrKeyTaken
		}
		isOurs, err := graph.Claim(r.node, jobkey.Space(r.Job.Name), frame.Once.Key, jobkey.Record{Run: r.Job.Run})
		if err != nil {
			return fault{err}
		}
		if frame.Once.Claimed = isOurs; isOurs {
			break
		}
		known, err := r.recall(frame.Once.Key)
		if err != nil {
			return err
		}
		if known != (program.Known{}) { // or else the other run has given the key up again
			frame.Once.Found = &known
		}
	}
	return nil
}

// claimForCall claims the key before a call whose work the browser may not see as a change: a custom tool, or a link that needed a yes.
func (r *run) claimForCall(attempt approval.Attempt) error {
	frame := r.state.Memo.Program.KeyedFrame()
	if mayActUnseen := attempt.Hit.Role == "tool" || attempt.Hit.Role == "link" && attempt.Grant != ""; frame == nil || !mayActUnseen {
		return nil
	}
	err := r.claim()
	frame.Once.MayHaveActed = frame.Once.MayHaveActed || err == nil
	return err
}

// remember stores how an item has ended under its key. The record is zero if the key is to be free.
func (r *run) remember(ctx context.Context, once program.Once, record jobkey.Record) (err error) {
	space, isFree := jobkey.Space(r.Job.Name), record == jobkey.Record{}
	switch {
	case r.Job.ReadOnly || once.Key == "" || once.Found != nil:
	case once.Claimed && isFree:
		err = graph.Forget(ctx, space, once.Key)
	case once.Claimed:
		err = graph.Remember(ctx, space, once.Key, record)
	case !isFree:
		_, err = graph.Claim(ctx, space, once.Key, record)
	}
	return err
}

// loopsOfRecipe tells a model that has taken over of the loops that have a once.
func (r *run) loopsOfRecipe() string {
	var texts []string
	for _, loop := range r.Job.Loops {
		list := loop.List
		if loop.ItemName != "" {
			list = loop.ItemName + " in " + list
		}
		texts = append(texts, fmt.Sprintf(`"for_each":%q with "once":%q`, list, loop.Once))
	}
	return fmt.Sprintf("Earlier runs have done some items already. So read the list under its name, and work on its items only in a loop: %s.", strings.Join(texts, ", or "))
}

// checkKeyless refuses a change by which a model that has taken over would do an item's work with no key.
// The job could neither tell whether that item is done already, nor remember it.
func (r *run) checkKeyless(change executor.Change) error {
	s := r.state
	isModels := len(s.Tasks) > 0 && !program.IsReplayed(s.Tasks[0])
	if !isModels || s.Memo.Program.KeyedFrame() != nil || s.Memo.SignInPage != "" && !s.inLoop() {
		return nil
	}
	for _, loop := range r.Job.Loops {
		isGoneThrough := slices.ContainsFunc(s.Items, func(item Item) bool { return item.Key != "" }) && r.machine(s).CheckItems() == nil
		if slices.Contains(loop.Sends, change.Operation) || len(loop.Sends) == 0 && !isGoneThrough {
			s.Memo.Program.Keyless = immutable.Append(s.Memo.Program.Keyless, change.Key.ID)
			return cause.NeedsKey.Wrap(fmt.Errorf("%s was not sent. %s", change.Request(), r.loopsOfRecipe()))
		}
	}
	return nil
}

// warnOfSharedKey tells of a once that does not tell the items of a loop apart, when the outermost loop has ended.
func (r *run) warnOfSharedKey(s *State) {
	if s.inLoop() || !s.Memo.Program.UsesJob {
		return
	}
	if key := program.SharedKey(r.machine(s).Outcomes()); key != "" {
		const warning = "two items have the key %q, so only one of them is done. If both are to be, give once a field that tells them apart"
		r.progress(Progress{Kind: Warned, Text: fmt.Sprintf(warning, key)})
	}
}
