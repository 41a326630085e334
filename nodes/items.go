package nodes

import (
	"bytes"
	"cmp"
	"crypto/sha256"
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
	List    string            `json:"list"`
	Item    json.RawMessage   `json:"item"`   // with the fields that the body has added
	Status  planner.Status    `json:"status"` // that of a run, or Skipped or NotRun
	Reason  string            `json:"reason"`
	Calls   []string          `json:"calls,omitempty"` // each with its outcome
	Changes []executor.Change `json:"changes,omitempty"`
	Memo    ItemMemo          `json:"memo,omitzero"`
}

// The statuses that only an [Item] has.
const (
	Skipped planner.Status = "skipped" // no condition held for it
	NotRun  planner.Status = "not_run" // the loop had stopped
)

// ItemMemo is what the standard nodes remember of an item. Its form is not public.
type ItemMemo struct{ itemMemo }

type itemMemo struct {
	Loop  int                `json:"loop"`
	Key   string             `json:"key"`
	Cause Cause              `json:"cause,omitzero"`
	Step  int                `json:"step,omitempty"` // of the recipe, at which it failed
	Sent  []approval.Attempt `json:"sent,omitempty"` // before it failed
}

func (l *list) line(in loop, item json.RawMessage, status planner.Status, reason string) Item {
	return Item{List: in.Task.ForEach, Item: item, Status: status, Reason: reason, Memo: ItemMemo{itemMemo{Loop: in.Number, Key: l.keys[in.Index]}}}
}

// keysOf returns for each item what it is known by if its list is read again: its address, or else the fields that it was read with.
func keysOf(items []any, added []string) []string {
	keys, seen := make([]string, len(items)), map[string]int{}
	for i, item := range items {
		if record, isRecord := item.(shape.Object); isRecord {
			item = slices.DeleteFunc(slices.Clone(record), func(m shape.Member) bool { return slices.Contains(added, m.Key) })
			if !shape.IsEmpty(record.Get("url")) {
				item = record.Get("url")
			}
		}
		key := fmt.Sprintf("%.8x", sha256.Sum256(shape.Encode(item)))
		seen[key]++
		keys[i] = fmt.Sprint(key, "-", seen[key])
	}
	return keys
}

func (item Item) label() string { return labelOf(item.Item) }

// labelOf returns an item's values on one line.
func labelOf(item json.RawMessage) string {
	record, isRecord := shape.Decode(item).(shape.Object)
	if !isRecord {
		return words.Cut(expression.Text(shape.Decode(item)), 200)
	}
	var texts []string
	for _, m := range record {
		if !shape.IsEmpty(m.Value) {
			texts = append(texts, words.Cut(words.OneLine(expression.Text(m.Value)), 80))
		}
	}
	return words.Cut(strings.Join(texts, " | "), 300)
}

func (item Item) isOpen() bool { return item.Status != planner.Passed && item.Status != Skipped }

// Outcomes returns each item of the current goal's loops once, as it last ended.
func (s State) Outcomes() []Item {
	items := s.settled()
	for i := range items {
		items[i].Memo = ItemMemo{}
	}
	return items
}

// settled lets a later try replace an item's line. To pass an item over does not mend its failure.
func (s *State) settled() []Item {
	var items []Item
	places := map[string]int{}
	for _, item := range s.Items[s.Memo.FirstItem:] {
		key := fmt.Sprint(item.Memo.Loop, item.Memo.Key)
		place, isKnown := places[key]
		switch {
		case !isKnown:
			places[key] = len(items)
			items = append(items, item)
		case item.Status != Skipped && item.Status != NotRun, items[place].Status == NotRun, items[place].Status == Skipped:
			items[place] = item
		}
	}
	return items
}

func (s *State) openItems() []Item {
	return slices.DeleteFunc(s.settled(), func(item Item) bool { return !item.isOpen() })
}

// summary completes a loop's entry.
func summary(entry Entry, items []Item) Entry {
	counts := map[planner.Status]int{}
	var open []Item
	for _, item := range items {
		counts[item.Status]++
		if item.isOpen() {
			open = append(open, item)
		}
		if item.Memo.Step > 0 && !slices.Contains(entry.FailedAt, item.Memo.Step) {
			entry.FailedAt = append(entry.FailedAt, item.Memo.Step)
		}
	}
	entry.Notes = []string{fmt.Sprintf("%d items: %d done, %d skipped, %d not done", len(items), counts[planner.Passed], counts[Skipped], len(open))}
	if len(open) == 0 {
		return entry
	}
	entry.Error, entry.Cause = notDone(open).Error(), cmp.Or(open[0].Memo.Cause, Cause{Kind: cause.ItemsFailed})
	if counts[planner.NeedsHumanReview] == len(open) {
		entry.Otherwise = planner.NeedsHumanReview
	}
	return entry
}

func notDone(open []Item) error {
	const mostNamed = 3
	var reasons []string
	for _, item := range open[:min(len(open), mostNamed)] {
		reasons = append(reasons, fmt.Sprintf("%s: %s", words.Cut(item.label(), 100), item.Reason))
	}
	return cause.ItemsFailed.Wrap(fmt.Errorf("%d of the items of %s were not done. %s", len(open), open[0].List, strings.Join(reasons, "; ")))
}

// addToItem keeps what a loop's body has read as a field of the item in hand.
func (l *loop) addToItem(read Extracted) {
	record, isRecord := shape.Decode(l.Item).(shape.Object)
	if !isRecord {
		record = shape.Object{{Key: "value", Value: shape.Decode(l.Item)}}
	}
	l.Item = shape.Encode(record.With(cmp.Or(read.Name, read.Label, read.Task), shape.Decode(read.Data)))
}

// addFields gives a named list the fields that a loop has added to its items. An item that lacks one gets "".
func (s *State) addFields(name string, list *list, ended []Item) {
	index := s.named(name)
	if index < 0 {
		return
	}
	byKey := map[string]json.RawMessage{}
	for _, item := range ended {
		byKey[item.Memo.Key] = item.Item
	}
	data := s.Extracted[index]
	items, changed := make([]any, len(list.items)), false
	for i, original := range list.items {
		items[i] = shape.Decode(original)
		grown, _ := shape.Decode(byKey[list.keys[i]]).(shape.Object)
		before, _ := items[i].(shape.Object)
		for _, m := range grown {
			if before.Get(m.Key) == nil && !slices.Contains(data.Added, m.Key) {
				data.Added = appended(data.Added, m.Key)
			}
		}
		if grown != nil && !bytes.Equal(original, byKey[list.keys[i]]) {
			items[i], changed = grown, true
		}
	}
	if !changed {
		return
	}
	for i := range items {
		for _, field := range data.Added {
			if record, isRecord := items[i].(shape.Object); isRecord && record.Get(field) == nil {
				items[i] = record.With(field, "")
			}
		}
	}
	data.Data = shape.Encode(withItems(shape.Decode(data.Data), items))
	s.Extracted = slices.Clone(s.Extracted)
	s.Extracted[index] = data
	s.Memo.Proof.Retrieval(index)
}
