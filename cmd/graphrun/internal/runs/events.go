package runs

import "github.com/graphrun/graphrun/nodes"

// An Event is something that happens to a run. Its Kind says which of the other fields it uses.
type Event struct {
	Kind     Kind
	Reply    nodes.Reply     // of Answer
	Key      string          // of Answer, where only the question with this key takes the reply; of Steer, where each key counts once
	Text     string          // of Steer
	Question *nodes.Question // of Asked and ReplyTaken
	Outcome  Outcome         // of the events that say how a worker's job has ended
}

// A Kind names a kind of [Event].
type Kind string

// These are a person's commands. One that does not fit the run's status is refused.
const (
	Pause    Kind = "pause"     // Pause stops the run before its next call.
	TakeOver Kind = "take_over" // TakeOver pauses the run in an open browser, and opens one if it has none.
	Resume   Kind = "resume"    // Resume ends a pause, or has a failed run try again.
	HandBack Kind = "hand_back" // HandBack is Resume after the person has acted in the run's browser.
	Answer   Kind = "answer"    // Answer replies to the run's question.
	Steer    Kind = "steer"     // Steer adds words to the goal, and withdraws the run's question.
	Cancel   Kind = "cancel"    // Cancel ends the run for good.
)

// These are reports from the queue and the worker. One that does not fit the run's status has come late, and is ignored.
const (
	Started    Kind = "started"     // Started says that a worker's place is free for the run.
	Halted     Kind = "halted"      // Halted says that a pause has taken effect.
	Asked      Kind = "asked"       // Asked says that the run has a question, and waits in its browser.
	ReplyTaken Kind = "reply_taken" // ReplyTaken says that the waiting run takes its reply, if it may have it yet.
	Withdrawn  Kind = "withdrawn"   // Withdrawn says that the run no longer waits for a reply.
	Restarted  Kind = "restarted"   // Restarted says that the process which had the run is gone.

	JobPassed    Kind = "job_passed"
	JobFailed    Kind = "job_failed"
	JobEscalated Kind = "job_escalated"
	JobParked    Kind = "job_parked"   // JobParked says that the run has closed its browser with a question open.
	JobReleased  Kind = "job_released" // JobReleased says that the run has closed its browser, and can go on in another.
)

func (k Kind) isCommand() bool {
	return k == Pause || k == TakeOver || k == Resume || k == HandBack || k == Answer || k == Steer || k == Cancel
}

// transitions gives, for each kind of event, the statuses that it fits and the status that each of them leads to.
var transitions = map[Kind]map[Status]Status{
	Pause: {
		Queued: Paused, QueuedToPause: Paused, Paused: Paused,
		Running: Pausing, Pausing: Pausing,
		Held: Held, Ready: Held, Asking: HeldAsking, HeldAsking: HeldAsking,
	},
	TakeOver: {
		Queued: QueuedToPause, QueuedToPause: QueuedToPause, Paused: QueuedToPause, Parked: QueuedToPause,
		Running: Pausing, Pausing: Pausing,
		Held: Held, Ready: Held, Asking: HeldAsking, HeldAsking: HeldAsking,
		Failed: QueuedToPause, Escalated: QueuedToPause,
	},
	Resume: {
		Queued: Queued, QueuedToPause: Queued, Paused: Queued,
		Running: Running, Pausing: Running,
		Held: Ready, Ready: Ready, Asking: Asking, HeldAsking: Asking,
		Failed: Queued, Escalated: Queued,
	},
	HandBack: {Pausing: Running, Held: Ready, HeldAsking: Ready, Ready: Ready},
	Answer:   {Parked: Queued, Asking: Ready, HeldAsking: Held},
	Steer: {
		Queued: Queued, QueuedToPause: QueuedToPause, Paused: Paused, Parked: Queued,
		Running: Running, Pausing: Pausing,
		Held: Held, Ready: Ready, Asking: Ready, HeldAsking: Held,
	},
	Cancel: {
		Queued: Cancelled, QueuedToPause: Cancelled, Paused: Cancelled, Parked: Cancelled,
		Running: Cancelling, Pausing: Cancelling, Cancelling: Cancelling,
		Held: Cancelling, Ready: Cancelling, Asking: Cancelling, HeldAsking: Cancelling,
		Escalated: Cancelled, Cancelled: Cancelled,
	},

	Started:    {Queued: Running, QueuedToPause: Pausing, Ready: Running},
	Halted:     {Pausing: Held, Cancelling: Cancelling},
	Asked:      {Running: Asking, Ready: Asking, Asking: Asking, Pausing: HeldAsking, Held: HeldAsking, HeldAsking: HeldAsking},
	ReplyTaken: {Running: Running, Pausing: Pausing, Held: Held, Ready: Ready},
	Withdrawn:  {Running: Running, Pausing: Pausing, Held: Held, Ready: Ready, Asking: Ready, HeldAsking: Held},
	Restarted: {
		Running: Queued, Pausing: QueuedToPause, Cancelling: Cancelled,
		Held: Paused, Ready: Queued, Asking: Parked, HeldAsking: Parked,
	},

	JobPassed:    jobEnds(Passed, Passed),
	JobFailed:    jobEnds(Failed, Cancelled),
	JobEscalated: jobEnds(Escalated, Cancelled),
	JobParked:    jobEnds(Parked, Cancelled),
	JobReleased: {
		Running: Queued, Pausing: Paused, Cancelling: Cancelled,
		Held: Paused, Ready: Queued, Asking: Queued, HeldAsking: Paused,
	},
}

// jobEnds returns the transitions of an event that leads to the same status from wherever a worker has the run.
func jobEnds(next, ifCancelling Status) map[Status]Status {
	return map[Status]Status{Running: next, Pausing: next, Held: next, Ready: next, Asking: next, HeldAsking: next, Cancelling: ifCancelling}
}
