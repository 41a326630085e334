package nodes

import (
	"cmp"
	"encoding/json"
	"errors"
	"regexp"
	"strconv"
	"strings"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/nodes/internal/approval"
	"github.com/graphrun/graphrun/nodes/internal/ledger"
	"github.com/graphrun/graphrun/nodes/internal/program"
	"github.com/graphrun/graphrun/nodes/internal/proof"
	"github.com/graphrun/graphrun/planner"
)

// This file is the one place in which a state that an earlier release has stored becomes today's.
//
// Format 1 kept a task's recipe step and a call's effects only in words. Format 2 had no frames: a running
// loop kept a copy of the run's memory, and the memo itself was that of the item in hand.

// storedFormat is written as today's format, whatever its value.
type storedFormat struct{}

const todaysFormat = 3

func (storedFormat) MarshalJSON() ([]byte, error) { return json.Marshal(todaysFormat) }
func (*storedFormat) UnmarshalJSON([]byte) error  { return nil }

// UnmarshalJSON reads a state of any release.
func (s *State) UnmarshalJSON(data []byte) error {
	type plain State
	if err := json.Unmarshal(data, (*plain)(s)); err != nil {
		return err
	}
	var old struct {
		Notes, Form string
		Shown       []string
		Dropped     bool
		SignedOut   bool `json:"signed_out"`
		Memo        struct {
			Format int
			Today  string
		}
	}
	if err := json.Unmarshal(data, &old); err != nil || old.Memo.Format >= todaysFormat {
		return err
	}
	s.Memo.Notes, s.Memo.WrittenAnswer, s.Memo.PageQuotes, s.Memo.SignedOut = old.Notes, old.Form, old.Shown, old.SignedOut
	if old.Dropped {
		s.Memo.Interruption = program.TakenOver
	}
	if frame := s.frame(); frame.Item != nil {
		s.Current.Frame = frame.Number
		for i := frame.FirstEntry; i < len(s.Ledger); i++ {
			s.Ledger[i].Frame = frame.Number
		}
	}
	if isFormat1 := old.Memo.Today == "" && s.Step > 0; isFormat1 { // later formats set the date with each plan
		s.fromFormat1()
	}
	return nil
}

// UnmarshalJSON reads a memo of any release. The journal of a call has one too.
func (m *Memo) UnmarshalJSON(data []byte) error {
	var stored struct{ Format int }
	if err := errors.Join(json.Unmarshal(data, &m.memo), json.Unmarshal(data, &stored)); err != nil || stored.Format >= todaysFormat {
		return err
	}
	var old memo2
	err := json.Unmarshal(data, &old)
	m.Program = old.program()
	return err
}

// A memo2 has the parts of a memo of format 1 or 2 that are now in frames.
type memo2 struct {
	approval.Memory
	PlanUsage planner.Usage `json:"plan_usage"`
	FirstItem int           `json:"first_item"`
	Proof     struct {
		proof.Record
		Last *struct {
			proof.Action
			Before string `json:"before"` // the text of the page
		} `json:"last"`
	}
	Loop struct {
		program.Loop
		Item    json.RawMessage
		From    int
		Failure *program.Failure
		Before  approval.Memory
		Failed  []executor.Change
	}
}

func (old memo2) program() program.Memory {
	current := program.Frame{Approvals: old.Memory, Proof: old.Proof.Record}
	if last := old.Proof.Last; last != nil {
		last.Action.Before = proof.FingerprintsOf(strings.Split(last.Before, "\n"))
		current.Proof.Last = &last.Action
	}
	memory := program.Memory{Run: current, FirstItem: old.FirstItem, PlanUsage: old.PlanUsage}
	loop := old.Loop.Loop
	if loop.Task.ForEach == "" {
		return memory
	}
	memory.Run.Approvals, memory.Run.Proof.Failed = old.Loop.Before, old.Loop.Failed
	if old.Loop.Item != nil {
		current.Number, current.FirstEntry, current.Item, current.Failure = 1, old.Loop.From, old.Loop.Item, old.Loop.Failure
		loop.Frame = current
	}
	memory.Loops, memory.FramesOpened, memory.Settled = []program.Loop{loop}, 1, old.Loop.From
	return memory
}

func (s *State) fromFormat1() {
	for i := range s.Tasks {
		s.Tasks[i].Origin = cmp.Or(s.Tasks[i].Origin, originIn(s.Tasks[i].Description))
	}
	for i := range s.Extracted {
		s.Extracted[i].Origin = cmp.Or(s.Extracted[i].Origin, originIn(s.Extracted[i].Task))
	}
	entryFromFormat1(&s.Current)
	for i := range s.Ledger {
		entryFromFormat1(&s.Ledger[i])
	}
	s.rekeyQuestion()
}

func entryFromFormat1(entry *Entry) {
	entry.Origin = cmp.Or(entry.Origin, originIn(entry.Description))
	for i := range entry.Calls {
		call := &entry.Calls[i]
		for _, effect := range call.Effects {
			if found := format1Tick.FindStringSubmatch(effect.Text); found != nil && effect.Kind != executor.Navigated {
				call.Checked = new(found[1] == "")
			}
			call.Read = call.Read || executor.TraitsOf(call.Tool).Reads || strings.HasPrefix(effect.Text, "returned ")
		}
	}
}

var (
	format1Tick  = regexp.MustCompile(`^(?:now|already) (un)?checked$`)
	format1Title = regexp.MustCompile(`(?s)^recipe step (\d+) \((.*)\)$`)
)

func originIn(description string) planner.Origin {
	found := format1Title.FindStringSubmatch(description)
	if found == nil {
		return planner.Origin{}
	}
	step, _ := strconv.Atoi(found[1])
	return planner.Origin{Step: step, Title: found[2]}
}

// rekeyQuestion finds the key that the question of a parked run has today, so that one yes is enough.
// If today's question shows more, such as a hidden field, it has another key and is asked once more.
func (s *State) rekeyQuestion() {
	q := s.Question
	if q == nil {
		return
	}
	for _, call := range ledger.Calls(s.Ledger) {
		for _, target := range call.Targets {
			if target.String() == q.Element {
				s.Memo.AnswerKey = approval.Question{Repeats: q.Kind == Repeat, URL: q.URL, Hit: target, Form: q.Form}.Key()
			}
		}
	}
}
