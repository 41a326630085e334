package nodes

import (
	"fmt"
	"slices"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/internal/words"
	"github.com/graphrun/graphrun/nodes/internal/ledger"
)

// A DryRun says what a real run would send, for a person to approve.
type DryRun struct {
	// WouldSend has the changes that were held, in order.
	WouldSend []HeldChange `json:"would_send"`
	// Untried names the steps that could not be tried, since they come after a change.
	Untried []string `json:"untried"`
}

// A HeldChange is a change that a dry run has held.
type HeldChange struct {
	// Item has the values of the loop's item on one line, after those of the items around it. It is empty outside a loop.
	Item   string          `json:"item"`
	Change executor.Change `json:"change"`
}

// DryRun returns what the run would have sent. It is nil unless the run is a dry run.
func (s State) DryRun() *DryRun {
	if !s.Memo.IsDryRun {
		return nil
	}
	labels := map[string]string{}
	labelChanges(labels, s.Items, "")
	report := &DryRun{WouldSend: []HeldChange{}, Untried: append([]string{}, s.Memo.Program.DryRun.Untried...)}
	for _, change := range s.Memo.Program.AllChanges(s.Items) {
		if label := labels[change.Key.ID]; change.Ending == executor.Held {
			change.Key = executor.ChangeKey{}
			report.WouldSend = append(report.WouldSend, HeldChange{Item: label, Change: change})
		}
	}
	return report
}

// labelChanges notes, by the ID of each change, the innermost item that asked for it.
func labelChanges(labels map[string]string, items []Item, around string) {
	for _, item := range items {
		label := ledger.Label(item.Item)
		for _, change := range item.Changes {
			labels[change.Key.ID] = around + label
		}
		labelChanges(labels, item.Items, around+words.Cut(label, 40)+" › ")
	}
}

// accountOfPart is the answer of a run that has ended early.
func (s *State) accountOfPart() string {
	if s.hasHeld() {
		return s.caveat()
	}
	return s.withCaveat(s.account())
}

// withCaveat returns an answer after the words which say that the run was a dry run, or that it has left items.
func (s *State) withCaveat(answer string) string {
	if s.Memo.IsDryRun && answer != "" {
		answer = "A real run would answer:\n\n" + answer
	}
	return strings.TrimSpace(s.caveat() + "\n\n" + answer)
}

func (s *State) caveat() string {
	var sentences []string
	if report := s.DryRun(); report != nil {
		sentences = append(sentences, "This was a dry run, so the work has not been done.")
		if held := len(report.WouldSend); held > 0 {
			sentences = append(sentences, fmt.Sprintf("It held %s that a real run would send.", ledger.Counted(held, "request")))
		} else {
			sentences = append(sentences, "It found no change to send.")
		}
		if skipped := slices.DeleteFunc(slices.Clone(s.Outcomes()), func(item Item) bool { return item.Status != Skipped }); len(skipped) > 0 {
			sentences = append(sentences, fmt.Sprintf("It skipped %s.", ledger.Counted(len(skipped), "item")))
		}
		if request := s.Memo.Program.DryRun.HeldOnLoad; request != "" {
			sentences = append(sentences, fmt.Sprintf("It also held %s, which a page sent as it loaded, so that page may have lacked some data.", request))
		}
		if sent := slices.DeleteFunc(s.Changes(), func(c executor.Change) bool { return c.Ending == executor.Held || c.IsDownload() }); len(sent) > 0 {
			sentences = append(sentences, fmt.Sprintf("It did send %s that had been given as safe.", ledger.Counted(len(sent), "request")))
		}
	}
	isUnselected := func(item Item) bool { return item.Reason == ledger.NotSelected }
	if left := s.Left(); slices.ContainsFunc(s.Outcomes(), isUnselected) {
		sentences = append(sentences, fmt.Sprintf("The run was limited to the items of an earlier one, so it left %s alone.", ledger.Counted(left, "other item")))
	} else if left > 0 {
		sentences = append(sentences, fmt.Sprintf("The limit was reached, with %s left.", ledger.Counted(left, "item")))
	}
	if s.Memo.Program.LimitLeftTasks {
		sentences = append(sentences, "The steps after the loop were not run.")
	}
	return strings.Join(sentences, " ")
}
