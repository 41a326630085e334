package program

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/conceal"
	"github.com/graphrun/graphrun/internal/expression"
	"github.com/graphrun/graphrun/internal/shape"
	"github.com/graphrun/graphrun/internal/words"
	"github.com/graphrun/graphrun/nodes/internal/ledger"
	"github.com/graphrun/graphrun/planner"
)

// This file holds a run's loops to its [Selection]. An item is known by its once key, or else by its values, and never by its place.

// The reasons of the items that a selection keeps from being worked on.
const (
	doneEarlier    = "an earlier run has done it"
	isGone         = "it is no longer listed"
	isGoneOrOther  = "it is no longer listed with these values"
	hasTwins       = "another item reads the same, and nothing tells them apart: read a field that does, or give the loop a once"
	differsFromDry = "it has changed since the dry run"
)

// A BegunLoop is a loop that a frame has come to.
type BegunLoop struct {
	// Name is its for_each with a number, which counts the frame's loops over that list. So it stays the same if a recipe gets another step.
	Name  string `json:"name"`
	List  string `json:"list"`
	Place int    `json:"place,omitempty"`
}

// nameLoop notes that the frame has come to a loop, and returns the name of that loop.
func (f *Frame) nameLoop(task planner.Task) string {
	number := 1
	for _, begun := range f.Loops {
		if begun.List == task.ForEach && begun.Place == task.Place {
			return begun.Name
		}
		if begun.List == task.ForEach {
			number++
		}
	}
	name := fmt.Sprint(task.ForEach, " #", number)
	f.Loops = append(slices.Clip(f.Loops), BegunLoop{Name: name, List: task.ForEach, Place: task.Place})
	return name
}

func (f *Frame) loopNames() (names []string) {
	for _, begun := range f.Loops {
		names = append(names, begun.Name)
	}
	return names
}

// digestOf sums up the values that an item is listed with. A session's token in an address is none of them.
func (m *Machine) digestOf(item any, added []string) string {
	if record, isRecord := item.(shape.Object); isRecord {
		item = slices.DeleteFunc(slices.Clone(record), func(f shape.Member) bool { return slices.Contains(added, f.Key) || shape.IsEmpty(f.Value) })
	}
	item = shape.Rewrite(shape.Decode(shape.Encode(item)), func(text string) string { return conceal.WithoutSessions(text, m.Job.Tokens) })
	return fmt.Sprintf("%.12x", sha256.Sum256(shape.Encode(item)))
}

// choicesWithin returns the choices for the frame that lies within these loops. It returns false if nothing limits that frame.
func (m *Machine) choicesWithin(loops []Loop) (Choices, bool) {
	if m.Selection == nil {
		return Choices{}, false
	}
	choices := m.Selection.Choices
	for _, loop := range loops {
		if loop.Frame.Choice == 0 {
			return Choices{}, false
		}
		choices = choices.Items[loop.Frame.Choice-1].Within
	}
	return choices, true
}

// A pairing says which of a frame's choices each item of a list is.
type pairing struct {
	choices []Choice
	// numbers has for each item the number of its choice, from 1, or 0 if it has none.
	numbers []int
	// missing has, by their numbers, why the loop's other choices have no item.
	missing map[int]string
}

// pairingOf returns that of the innermost loop, or nil if that loop takes every item.
func (m *Machine) pairingOf(list *list) *pairing {
	if list.isPaired {
		return list.pairing
	}
	list.isPaired = true
	loop := m.Loop()
	choices, isLimited := m.choicesWithin(m.Loops[:len(m.Loops)-1])
	if !isLimited {
		return nil
	}
	inHand := loop.Frame
	loop.Frame = Frame{} // keys are made between two items
	defer func() { loop.Frame = inHand }()
	if m.takesEveryItem(choices) {
		return nil
	}
	keys := make([]string, len(list.items))
	for i := 0; i < len(keys) && loop.Task.Once != ""; i++ {
		keys[i], _ = m.keyOf(list.items[i], loop.Task.Once) // an item with no key is known by its values
	}
	list.pairing = pair(choices.Items, loop.Name, keys, list.values)
	return list.pairing
}

// takesEveryItem is true for a loop that a failure has kept the earlier run from, and for one that only reads for a later loop.
func (m *Machine) takesEveryItem(choices Choices) bool {
	loop := m.Loop()
	if !slices.Contains(choices.Loops, loop.Name) {
		// If an earlier loop is still missing, this may be that loop under another name.
		return !m.Selection.FromDryRun && !hasLoopsAhead(choices, m.Frame())
	}
	hasDueItems := slices.ContainsFunc(choices.Items, func(c Choice) bool { return c.Loop == loop.Name && c.Need == due })
	isRisky := false
	walk([]planner.Task{loop.Task}, func(task planner.Task) { isRisky = isRisky || task.Risky })
	return !hasDueItems && hasLoop(loop.Rest) && !isRisky && !mayCommit([]planner.Task{loop.Task})
}

// hasLoopsAhead reports whether the earlier run has begun a loop that this frame has yet to come to.
func hasLoopsAhead(choices Choices, frame *Frame) bool {
	return slices.ContainsFunc(choices.Loops, func(name string) bool { return !slices.Contains(frame.loopNames(), name) })
}

// pair finds each choice of a loop among the items with these keys and values.
func pair(choices []Choice, loop string, keys, values []string) *pairing {
	p := &pairing{choices: choices, numbers: make([]int, len(values)), missing: map[int]string{}}
	byKey := map[string][]int{}
	for i, key := range keys {
		byKey[key] = append(byKey[key], i)
	}
	alike := map[string][]int{} // the numbers of the choices that no key has found, by their values
	for i, choice := range choices {
		if choice.Loop != loop {
			continue
		}
		same := byKey[choice.Key]
		if choice.Key == "" || len(same) == 0 {
			alike[choice.Values] = append(alike[choice.Values], i+1)
			continue
		}
		best := max(0, slices.IndexFunc(same, func(item int) bool { return values[item] == choice.Values }))
		p.numbers[same[best]] = i + 1
		byKey[choice.Key] = slices.Delete(same, best, best+1)
	}

	byValues := map[string][]int{}
	for i, digest := range values {
		if p.numbers[i] == 0 {
			byValues[digest] = append(byValues[digest], i)
		}
	}
	for digest, numbers := range alike {
		p.pairAlike(numbers, byValues[digest])
	}
	return p
}

// pairAlike pairs choices and items that all have the same values. Which is which must then make no difference.
func (p *pairing) pairAlike(numbers, items []int) {
	first := p.choices[numbers[0]-1]
	differs := func(number int) bool {
		return p.choices[number-1].Need != first.Need || len(p.choices[number-1].Sent) > 0
	}
	isUnclear := len(items) > len(numbers) || len(numbers) > 1 && slices.ContainsFunc(numbers, differs)
	for i, number := range numbers {
		switch {
		case isUnclear && len(items) > 0:
			p.missing[number] = hasTwins
		case i < len(items):
			p.numbers[items[i]] = number
		case p.choices[number-1].Key != "":
			p.missing[number] = isGone
		default:
			p.missing[number] = isGoneOrOther
		}
	}
}

// choiceAt returns the choice of an item of the innermost loop, with its number. That is 0 if it has none.
func (m *Machine) choiceAt(list *list, index int) (Choice, int) {
	p := m.pairingOf(list)
	if p == nil || p.numbers[index] == 0 {
		return Choice{Need: unwanted}, 0
	}
	return p.choices[p.numbers[index]-1], p.numbers[index]
}

// leftOut returns how an item of the innermost loop ends if the selection keeps it from being worked on. Otherwise the status is "".
func (m *Machine) leftOut(list *list, index int) (_ planner.Status, reason string) {
	if m.pairingOf(list) == nil {
		return "", ""
	}
	choice, _ := m.choiceAt(list, index)
	var difference string
	if choice.WasShown {
		difference = choice.differenceFrom(list, index)
	}
	isNeededAgain := choice.Need == prepared && (choice.WasShown || mayCommit(m.Loop().Rest))
	switch {
	case choice.Need == due && difference != "":
		return planner.NeedsHumanReview, difference
	case choice.Need == due, isNeededAgain && difference == "":
		return "", ""
	case choice.Need == done, choice.Need == prepared && !isNeededAgain:
		return ledger.Skipped, doneEarlier
	case m.wouldRun(list, index):
		return ledger.NotRun, ledger.NotSelected
	}
	return ledger.Skipped, ""
}

// differenceFrom says how an item differs from what the dry run has shown, or returns "".
func (c Choice) differenceFrom(list *list, index int) string {
	isSame := c.Values == list.values[index]
	record, _ := shape.Decode(list.items[index]).(shape.Object)
	for _, field := range record {
		isInDigest := !slices.Contains(list.added, field.Key)
		if isInDigest && isSame || !isInDigest && shape.IsEmpty(field.Value) {
			continue
		}
		if difference := c.differenceIn(field); difference != "" {
			return difference
		}
	}
	if isSame {
		return ""
	}
	return differsFromDry
}

// differenceIn compares one field. A list of records is left to the loop over it.
func (c Choice) differenceIn(field shape.Member) string {
	shown, _ := shape.Decode(c.Item).(shape.Object)
	before := shown.Get(field.Key)
	if before == nil || ledger.HoldsRecords(before) || ledger.HoldsRecords(field.Value) {
		return ""
	}
	was, is := conceal.WithoutSessions(expression.Text(before), nil), conceal.WithoutSessions(expression.Text(field.Value), nil)
	if was == is {
		return ""
	}
	return fmt.Sprintf("%s: its %s was %q, and is now %q", differsFromDry, field.Key, words.Cut(was, 100), words.Cut(is, 100))
}

// checkRead stops the item in hand if its body has read another value than the dry run did, before it has sent anything.
func (m *Machine) checkRead(field shape.Member) error {
	frame := m.Frame()
	if frame.Choice == 0 || slices.ContainsFunc(frame.Changes, func(c Change) bool { return LeavesMark(c.Change) }) {
		return nil
	}
	choices, _ := m.choicesWithin(m.Loops[:len(m.Loops)-1])
	if choice := choices.Items[frame.Choice-1]; choice.WasShown {
		frame.Difference = choice.differenceIn(field)
	}
	if frame.Difference == "" {
		return nil
	}
	return cause.ItemsFailed.Wrap(errors.New(frame.Difference))
}

// withEarlierFields gives an item that is done the fields that were read for it then, since a later step may use them.
func withEarlierFields(item json.RawMessage, choice Choice) json.RawMessage {
	record, isRecord := shape.Decode(item).(shape.Object)
	earlier, _ := shape.Decode(choice.Item).(shape.Object)
	if !isRecord {
		return item
	}
	for _, field := range earlier {
		if record.Get(field.Key) == nil {
			record = record.With(field.Key, field.Value)
		}
	}
	return shape.Encode(record)
}

// missingItems returns a record for each choice of the innermost loop that was to be worked on, and is not in its list.
func (m *Machine) missingItems(list *list) (items []ledger.Item) {
	p, loop := m.pairingOf(list), m.Loop()
	if p == nil {
		return nil
	}
	wasMet := map[int]bool{} // by the loop that this one mends
	if loop.Mends {
		for _, item := range ofLoop(m.Outcomes(), *loop) {
			wasMet[item.Memo.Choice] = true
		}
	}
	for i, choice := range p.choices {
		reason, isMissing := p.missing[i+1]
		if !isMissing || wasMet[i+1] || choice.Need != due && (choice.Need != prepared || !choice.WasShown) {
			continue
		}
		item := ledger.Item{List: loop.Task.ForEach, Item: choice.Item, Status: planner.NeedsHumanReview, Reason: reason, Key: choice.Key}
		item.Memo = ledger.ItemMemo{Loop: loop.Number, Key: fmt.Sprint("missing-", i), LoopName: loop.Name, Values: choice.Values, Choice: i + 1, Sent: choice.Sent}
		if choice.Need == prepared {
			item.Status = ledger.Skipped
		}
		items = append(items, item)
	}
	return items
}

// hasChoicesAhead reports whether the innermost frame has yet to come to a loop of the selection.
func (m *Machine) hasChoicesAhead() bool {
	choices, _ := m.choicesWithin(m.Loops)
	return hasLoopsAhead(choices, m.Frame())
}

// checkReached keeps a frame from passing if it never came to the loop of an item that is due.
func checkReached(choices Choices, frame *Frame) error {
	begun := frame.loopNames()
	for _, choice := range choices.Items {
		if choice.Need == due && !slices.Contains(begun, choice.Loop) {
			label := words.Cut(ledger.Label(choice.Item), 100)
			return cause.ItemsFailed.Wrap(fmt.Errorf("%s was not done, since the run never came to its loop", label))
		}
	}
	return nil
}
