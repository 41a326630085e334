package nodes

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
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
	return program.Job{Name: r.Job.Name, Run: r.Job.Run, Recall: r.recall, Prefix: r.keyPrefix, Loops: r.Job.Loops, Tokens: s.Memo.Secrets.Tokens}
}

// keyPrefix returns what the keys of a list begin with, and tells the job of a list that is new to it.
func (r *run) keyPrefix(list string, inUse []string) (_ string, err error) {
	if r.Job.Name == "" || r.Job.Run == "" {
		return "", errors.New("a loop has a once, and the run has no job: set the Name and the Run of the config's Job")
	}
	ctx, known := context.WithoutCancel(r.node), r.state.Memo.Program.Lists
	if known == nil {
		if known, _, err = graph.Recall[jobkey.Lists](ctx, jobkey.ListsSpace, r.Job.Name); err != nil {
			return "", fmt.Errorf("a loop has a once: %w", err)
		}
	}
	lists, prefix := known.With(list, inUse)
	if !slices.Equal(lists, known) && !r.Job.ReadOnly {
		err = graph.Remember(ctx, jobkey.ListsSpace, r.Job.Name, lists)
	}
	r.state.Memo.Program.Lists = lists
	return prefix, err
}

func (r *run) recall(key string) (known program.Known, err error) {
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
