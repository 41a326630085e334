package ledger

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/expression"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/words"
	"github.com/graphrun/graphrun/nodes/internal/approval"
	"github.com/graphrun/graphrun/planner"
)

// An Item is how one item of a loop ended.
type Item struct {
	// List is the loop's for_each.
	List string `json:"list"`
	// Item is the item itself, with the fields that the loop's body has read for it.
	Item json.RawMessage `json:"item"`
	// Status is one that a run can have, or [Skipped], [NotRun] or [Held]. Reason says why it did not pass.
	Status planner.Status `json:"status"`
	Reason string         `json:"reason"`
	// Key is the one under which the job remembers the item, if its loop has a once.
	Key string `json:"key,omitempty"`
	// InDoubt says that no run will take this key up again until a person has said whether it is done.
	InDoubt bool `json:"in_doubt,omitempty"`
	// Calls has a line for each call that was made for the item, with its outcome.
	Calls []string `json:"calls,omitempty"`
	// Changes are all that the item asked sites to do, also in the loops within it.
	Changes []executor.Change `json:"changes,omitempty"`
	// Items are those of the loops within it.
	Items []Item `json:"items,omitempty"`
	// Picture is the number of the picture of the page on which it failed, or 0 if it has none.
	Picture int `json:"picture,omitempty"`
	// Memo is the interpreter's own. Its form is not public.
	Memo ItemMemo `json:"memo,omitzero"`
}

// The statuses that only an [Item] has.
const (
	// Skipped means that no condition of the loop's body held for the item, or that its job has done it already.
	Skipped planner.Status = "skipped"
	// NotRun means that the loop was stopped before the item's work was done.
	NotRun planner.Status = "not_run"
	// Held means that a dry run went as far as the item's first change, and held that.
	Held planner.Status = "held"
)

// LimitReached is the reason of an item that was not run, or not to its end, since the run's limit had been reached.
const LimitReached = "the limit was reached"

// NotSelected is the reason of an item that was not run, since the run is limited to the items of an earlier one.
const NotSelected = "it was not among the items that this run is limited to"

// ItemMemo is what it takes to try an item again.
type ItemMemo struct {
	// Loop and Key identify the item. A later try at it has the same ones.
	Loop int    `json:"loop"`
	Key  string `json:"key"`
	// LoopName and Values are what another run knows the item by, and Loops has the names of the loops that were begun within it.
	LoopName string   `json:"loop_name,omitempty"`
	Values   string   `json:"values,omitempty"`
	Loops    []string `json:"loops,omitempty"`
	// Choice is its number among the items that its frame is limited to, from 1.
	Choice int `json:"choice,omitempty"`
	// OnlyPrepared says that it has ticked or filled something in, and sent nothing.
	OnlyPrepared bool `json:"only_prepared,omitempty"`
	// Frame is the number that its entries in the ledger have. It is 0 if the item was never begun.
	Frame int `json:"frame,omitempty"`
	// Cause is that of the item's failure, and Step the step of the recipe at which it failed.
	Cause cause.Cause `json:"cause,omitzero"`
	Step  int         `json:"step,omitempty"`
	// Sent are the calls that may have taken effect before the item failed. Only a person lets them be made again.
	Sent []approval.Attempt `json:"sent,omitempty"`
	// Counted says that the item, or one within it, has counted towards the run's limit.
	Counted bool `json:"counted,omitempty"`
	// AwaitsDialog says that each of its steps has worked, and that all it lacks is an answer to the dialog which they have opened.
	AwaitsDialog bool `json:"awaits_dialog,omitempty"`
	// Waived says that a person changed the goal before the item was done, so the run can pass without it.
	Waived bool `json:"waived,omitempty"`
	// IsDone says that this run or an earlier one has done the item's key, and IsElsewhere that another run was at work on it.
	IsDone      bool `json:"is_done,omitempty"`
	IsElsewhere bool `json:"is_elsewhere,omitempty"`
}

// IsOpen reports whether an item's work has yet to be done by this run.
func IsOpen(item Item) bool {
	return item.Status != planner.Passed && item.Status != Skipped && item.Status != Held && !IsLeft(item)
}

// IsLeft reports whether an item is left for another run, since the limit was reached or it was not selected.
func IsLeft(item Item) bool {
	return item.Status == NotRun && (item.Reason == LimitReached || item.Reason == NotSelected)
}

// CountLeft counts the items that are left. One that was begun counts by the items that are left within it.
func CountLeft(items []Item) (count int) {
	for _, item := range items {
		if IsLeft(item) {
			count += max(1, CountLeft(item.Items))
		}
	}
	return count
}

// Latest returns each item once, as it last ended. To pass an item over in a later loop does not mend its
// failure, unless all that failed was the condition which was to decide on it.
func Latest(all []Item) []Item {
	var items []Item
	wasTried := func(item Item) bool {
		isUndecided := item.Memo.Cause.Kind == cause.BadCondition && len(item.Changes) == 0
		return item.Status != Skipped && item.Status != NotRun && !isUndecided || item.Memo.IsDone || item.Memo.IsElsewhere
	}
	places := map[string]int{}
	for _, item := range all {
		key := fmt.Sprint(item.Memo.Loop, item.Memo.Key)
		place, isKnown := places[key]
		switch {
		case !isKnown:
			places[key] = len(items)
			items = append(items, item)
		case wasTried(item) || !wasTried(items[place]):
			items[place] = item
		}
	}
	return items
}

// NotDone returns the error of a run or a loop that has these open items.
func NotDone(open []Item) error {
	const mostNamed = 3
	var reasons []string
	for _, item := range open[:min(len(open), mostNamed)] {
		reasons = append(reasons, fmt.Sprintf("%s: %s", words.Cut(Label(item.Item), 100), item.Reason))
	}
	return cause.ItemsFailed.Wrap(fmt.Errorf("%d of the items of %s were not done. %s", len(open), open[0].List, strings.Join(reasons, "; ")))
}

// Label returns an item's values on one line. It leaves out a list of records that was read for the item.
func Label(item json.RawMessage) string {
	record, isRecord := shape.Decode(item).(shape.Object)
	if !isRecord {
		return words.Cut(expression.Text(shape.Decode(item)), 200)
	}
	var texts []string
	for _, m := range record {
		if !shape.IsEmpty(m.Value) && !HoldsRecords(m.Value) {
			texts = append(texts, words.Cut(words.OneLine(expression.Text(m.Value)), 80))
		}
	}
	return words.Cut(strings.Join(texts, " | "), 300)
}

// HoldsRecords reports whether a value is a list with records in it.
func HoldsRecords(value any) bool {
	list, _ := value.([]any)
	return slices.ContainsFunc(list, func(item any) bool {
		_, isRecord := item.(shape.Object)
		return isRecord
	})
}
