package nodes

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/internal/shape"
)

// A keptAnswer is what a person has told a custom node.
//
// Suppose a node asks whether Send may be pressed. The yes comes in a new browser, where the form is empty. So the run
// plans again, types again, and comes to the same question about the same task. The node then gets the kept answer.
// Once that task has been tried, the answer is spent, and a second Send needs its own.
type keptAnswer struct {
	// Subject is a digest of the node, its question, the loop's item, and the task in hand with its page and what has been entered.
	Subject string          `json:"subject"`
	Value   json.RawMessage `json:"value"`
	// Tried is how many tasks the run had tried when the node last got the answer. The answer holds for as long as the run is no further.
	Tried int `json:"tried,omitempty"`
	// AwaitsTask says that its task could not run in the new browser. The answer then holds however long the way back is.
	AwaitsTask bool `json:"awaits_task,omitempty"`
	// IsTaken says that the node has got the answer since the last Think. If it asks again meanwhile, it wants another.
	IsTaken bool `json:"taken,omitempty"`
}

// offerAnswersAgain lets the nodes have their kept answers once more, since the run may now go over the same ground.
func (s *State) offerAnswersAgain() {
	s.Memo.Answers = slices.Clone(s.Memo.Answers)
	for i := range s.Memo.Answers {
		s.Memo.Answers[i].IsTaken = false
	}
}

// keepAnswersForParkedTask keeps the answers that were given for the last task from being spent, since that task has only waited for approval.
func (s *State) keepAnswersForParkedTask() {
	last := len(s.Ledger) - 1
	if last < 0 || s.Ledger[last].Error == "" {
		return
	}
	triedBefore := countTried(s.Ledger[:last])
	s.Memo.Answers = slices.Clone(s.Memo.Answers)
	for i, answer := range s.Memo.Answers {
		s.Memo.Answers[i].AwaitsTask = answer.AwaitsTask || answer.Tried == triedBefore
	}
}

// countTried counts the tasks that may have had an effect, and that no restart has undone.
func countTried(entries []Entry) (count int) {
	for _, entry := range entries {
		if !entry.Undone && (entry.Error == "" || len(entry.Calls) > 0) {
			count++
		}
	}
	return count
}

// An answerer keeps and gives the answers of one visit to a custom node, whose branches may ask at once.
type answerer struct {
	node         string
	state        *State
	isNewBrowser bool

	mu   sync.Mutex
	kept []keptAnswer // nil until the node has asked
}

func (r *run) answersFor(node string, s *State) *answerer {
	return &answerer{node: node, state: s, isNewBrowser: r.Resumed}
}

// listen returns the context for the node. A run that has ended keeps no answers, since it goes over no ground again.
func (a *answerer) listen(ctx context.Context) context.Context {
	if a.state.Status != "" {
		return graph.InterceptAsk(ctx, nil)
	}
	return graph.InterceptAsk(ctx, a.answer)
}

func (a *answerer) answer(key string, question, given json.RawMessage) json.RawMessage {
	a.mu.Lock()
	defer a.mu.Unlock()
	s := a.state
	if a.kept == nil {
		a.kept = slices.Clone(s.Memo.Answers)
	}
	answer := keptAnswer{
		Subject: a.subjectOf(key, question), Value: given, Tried: countTried(s.Ledger),
		AwaitsTask: a.isNewBrowser && s.Memo.Stage == ready, IsTaken: true,
	}
	if given != nil {
		a.kept = append(a.kept, answer)
		return given
	}
	for i, kept := range a.kept {
		if kept.Subject == answer.Subject && !kept.IsTaken && (kept.AwaitsTask || answer.Tried <= kept.Tried) {
			answer.Value = kept.Value
			a.kept[i] = answer
			return kept.Value
		}
	}
	return nil
}

// subjectOf leaves out the task's description and its refs, since the same task may have others in a new browser.
func (a *answerer) subjectOf(key string, question json.RawMessage) string {
	s := a.state
	subject := []any{a.node, key, question, s.frame().Number}
	if len(s.Tasks) > 0 {
		task := s.firstTaskInWords()
		subject = append(subject, task.Type, task.Calls, task.Links, task.Expect, s.Memo.Address, s.entered())
	}
	var plain any // in which a stored task and a new one have their keys in the same order
	_ = json.Unmarshal(shape.Encode(subject), &plain)
	return fmt.Sprintf("%.12x", sha256.Sum256(shape.Encode(plain)))
}

// entered returns the fields and values that the run has entered, and that no restart has undone.
// It says nothing of their order or of the tools, since a new plan may fill in the same form in another way.
func (s *State) entered() []string {
	texts := map[string]bool{}
	for _, call := range Calls(s.Ledger) {
		if call.Undone || call.Error != "" || call.Interaction != executor.Filled {
			continue
		}
		for _, field := range call.Targets {
			texts[field.Name] = true
		}
		addValues(texts, shape.Decode(shape.Encode(call.Args)))
	}
	return slices.Sorted(maps.Keys(texts))
}

// addValues collects the values among a call's arguments, without its targets.
func addValues(texts map[string]bool, args any) {
	switch args := args.(type) {
	case shape.Object:
		for _, member := range args {
			if member.Key != "target" {
				addValues(texts, member.Value)
			}
		}
	case []any:
		for _, item := range args {
			addValues(texts, item)
		}
	case nil:
	default:
		texts[fmt.Sprint(args)] = true
	}
}

func (a *answerer) keepIn(s *State) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.kept != nil {
		s.Memo.Answers = a.kept
	}
}
