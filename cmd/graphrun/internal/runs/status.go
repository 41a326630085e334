// Package runs owns the life of a run, from the queue to its end.
//
// A run has one [Status], which only [Apply] changes. A [Queue] feeds Apply with what people ask for and what
// workers report, stores each change, and carries out its effects. A [Worker] takes a run as far as it can go without
// a person. The run's progress on the site is not kept here: it is in the agent's own checkpoints.
package runs

import (
	"slices"

	"github.com/graphrun/graphrun/planner"
)

// A Status says where a run stands. It is finer than what clients see, which is [Status.Public].
type Status string

// In these statuses no worker has the run, and it has no browser.
const (
	// Queued is the status of a run that waits for a worker. It may be new, or it may be going on
	// after an answer, a pause or a restart of the server. The oldest one starts first.
	Queued Status = "queued"

	// QueuedToPause is like Queued, but the run will pause as soon as its browser is open. A run gets
	// here when a person takes it over while it has no browser.
	QueuedToPause Status = "queued_to_pause"

	// Paused is the status of a run that was paused before it started, or for so long that it gave up
	// its browser. Nothing happens to it until a person resumes it.
	Paused Status = "paused"

	// Parked is the status of a run that asked a question, and gave up its browser before anyone
	// answered. An answer puts it back in the queue.
	Parked Status = "parked"
)

// In these statuses the run is at work, and counts against the number of workers.
const (
	// Running is the status of a run that is planning or making calls.
	Running Status = "running"

	// Pausing is the status of a run that was told to pause, and is finishing the call that it had begun.
	Pausing Status = "pausing"

	// Cancelling is the status of a run that was told to end. It may finish the call that it had begun,
	// so that the result lists what that call did. If the run passes in that time, it stays passed.
	Cancelling Status = "cancelling"
)

// In these statuses the run keeps its browser open, but makes no call and leaves its worker's place to
// another run. If that lasts too long, it gives up the browser and becomes Paused, Parked or Queued.
const (
	// Held is the status of a run that is paused in its open browser. A person can work in that browser.
	Held Status = "held"

	// Asking is the status of a run that waits for the answer to its question, on the page that the
	// question is about.
	Asking Status = "asking"

	// HeldAsking is the status of a run that is both Held and Asking. An answer does not end the pause.
	// If the person acts in the browser and hands it back, the question is withdrawn.
	HeldAsking Status = "held_asking"

	// Ready is the status of a run that was answered or resumed while every worker was busy. It gets
	// the next free place, ahead of the runs that are Queued.
	Ready Status = "ready"
)

// In these statuses the run has ended.
const (
	// Passed is the status of a run that reached its goal. It is final.
	Passed Status = "passed"

	// Failed is the status of a run that did not reach its goal. A person can have it try again from
	// where it stopped, or take it over.
	Failed Status = "failed"

	// Escalated is the status of a run that needs a person but has no question to ask, as when its
	// sign-in has expired. It can go on in the same ways as one that Failed.
	Escalated Status = "escalated"

	// Cancelled is the status of a run that a person ended. It is final.
	Cancelled Status = "cancelled"
)

// Public returns the status that clients are shown: queued, running, paused, needs_human_review, passed, failed or cancelled.
func (s Status) Public() planner.Status {
	switch s {
	case QueuedToPause, Ready:
		return planner.Status(Queued)
	case Pausing, Cancelling:
		return planner.Status(Running)
	case Held, HeldAsking:
		return planner.Status(Paused)
	case Asking, Parked, Escalated:
		return planner.NeedsHumanReview
	default:
		return planner.Status(s)
	}
}

// InWords returns the public status as a sentence for a person has it.
func (s Status) InWords() string {
	if s.Public() == planner.NeedsHumanReview {
		return "left to a person"
	}
	return string(s.Public())
}

// HasEnded reports whether nothing more happens to the run, unless a person has it try again.
func (s Status) HasEnded() bool { return s.isOneOf(Passed, Failed, Escalated, Cancelled) }

// HasStopped reports whether the run has ended or needs a person. That is what a client waits for.
func (s Status) HasStopped() bool { return s.HasEnded() || s.isOneOf(Asking, Parked) }

func (s Status) isAtWork() bool { return s.isOneOf(Running, Pausing, Cancelling) }

func (s Status) isOneOf(statuses ...Status) bool { return slices.Contains(statuses, s) }
