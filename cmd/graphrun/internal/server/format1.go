package server

import (
	"encoding/json"
	"time"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/runs"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

// UnmarshalJSON converts a record of format 1 as it is read. It is written in today's format when it next changes.
func (r *record) UnmarshalJSON(data []byte) error {
	type today record // without this method
	if err := json.Unmarshal(data, (*today)(r)); err != nil || r.Run.Status != "" {
		return err
	}
	var old runOfFormat1
	err := json.Unmarshal(data, &old)
	r.Run = old.converted()
	return err
}

// runOfFormat1 has the fields of a record from which format 1 worked out where a run stands.
type runOfFormat1 struct {
	Status       planner.Status  `json:"status"`
	Reason       string          `json:"reason"`
	Question     *nodes.Question `json:"question"`
	PauseWanted  bool            `json:"pause_wanted"`
	CancelWanted bool            `json:"cancel_wanted"`
	Steering     []string        `json:"steering"`
	Notified     string          `json:"notified"`
	GoOn         *struct {
		Question string       `json:"question"`
		Reply    *nodes.Reply `json:"reply"`
		Since    time.Time    `json:"since"`
	} `json:"go_on"`
}

func (old runOfFormat1) converted() runs.Run {
	run := runs.Run{Status: old.status(), Reason: old.Reason, Question: old.Question, Steering: old.Steering}
	if old.Notified != "" {
		run.Notified = runs.QuestionID(old.Question)
	}
	switch goOn := old.GoOn; {
	case goOn == nil:
	case goOn.Reply != nil && goOn.Since.IsZero():
		run.Reply = &runs.Reply{Reply: *goOn.Reply, QuestionID: goOn.Question}
	default:
		run.Next, run.Checkpoint = &agent.Continuation{Reply: goOn.Reply}, goOn.Since
	}
	return run
}

func (old runOfFormat1) status() runs.Status {
	switch status := runs.Status(old.Status); {
	case old.CancelWanted:
		return runs.Cancelling
	case old.Question != nil && old.PauseWanted:
		return runs.HeldAsking
	case old.Question != nil:
		return runs.Parked
	case old.Status == planner.NeedsHumanReview:
		return runs.Escalated
	case status == runs.Queued && old.PauseWanted:
		return runs.QueuedToPause
	case status == runs.Running && old.PauseWanted:
		return runs.Pausing
	default:
		return status
	}
}
