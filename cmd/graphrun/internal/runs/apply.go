package runs

import (
	"cmp"
	"slices"
	"time"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

// mostSteering bounds how often one run is steered, since each text is in every later prompt.
const mostSteering = 50

// A Run is what the queue knows of a run. It is stored as JSON.
type Run struct {
	Status Status `json:"status"`
	// Reason says why the run did not pass, or what it asks.
	Reason string `json:"reason,omitempty"`
	// Question is set while the status is Asking, HeldAsking or Parked.
	Question *nodes.Question `json:"question,omitempty"`
	// Steering has all the words that people have added to the goal, in order.
	Steering []string `json:"steering,omitempty"`
	// SteeringKeys has the key of each steering request that had one.
	SteeringKeys []string `json:"steering_keys,omitempty"`
	// Reply is an answer that the run gets when it next waits on that question.
	Reply *Reply `json:"reply,omitempty"`
	// Next and Checkpoint are those of the run's next [Job].
	Next       *agent.Continuation `json:"next,omitempty"`
	Checkpoint time.Time           `json:"checkpoint,omitzero"`
	// Notified is the ID of the open question, once a [Notify] has told of it.
	Notified string `json:"notified,omitempty"`
}

// A Reply is a person's answer to one question.
type Reply struct {
	nodes.Reply
	QuestionID string `json:"question"`
}

func (r *Reply) answers(q *nodes.Question) bool { return r != nil && r.QuestionID == QuestionID(q) }

// QuestionID is the same for a question that is asked again, and "" for none.
func QuestionID(q *nodes.Question) string {
	switch {
	case q == nil:
		return ""
	case q.Kind == nodes.Tell:
		return q.Text
	}
	return string(q.Kind) + " " + q.Key
}

// Commands returns what a worker that has the run must follow.
func (r Run) Commands() Commands {
	return Commands{Pause: r.Status.isOneOf(Pausing, Cancelling, Held, HeldAsking, Ready), Steering: r.Steering}
}

// An Effect is something that must be done because a run has changed.
type Effect string

// The effects of [Apply].
const (
	// StartJob hands the run to the worker.
	StartJob Effect = "start_job"
	// GiveReply hands the run the reply that it waits for.
	GiveReply Effect = "give_reply"
	// Interrupt ends the run's job at once.
	Interrupt Effect = "interrupt"
	// InterruptSoon ends the run's job after a few seconds, in which its call may finish.
	InterruptSoon Effect = "interrupt_soon"
	// Discard has the worker drop whatever it still has of the run.
	Discard Effect = "discard"
	// Notify tells the run's owner that it has ended, or needs a person.
	Notify Effect = "notify"
)

// Apply returns a run as it is after an event, and what must then be done. It does no I/O.
// The error is a [Refusal] of a person's command.
func Apply(run Run, event Event) (Run, []Effect, error) {
	if event.Kind == JobParked && run.isSettled(event.Outcome) {
		return run.goOnFrom(event.Outcome)
	}
	if isRepeated := event.Kind == Steer && slices.Contains(run.SteeringKeys, event.Key); isRepeated {
		return run, nil, nil
	}
	status, fits := transitions[event.Kind][run.Status]
	if event.Kind.isCommand() {
		if err := run.refusalOf(event, fits); err != nil {
			return run, nil, err
		}
	}
	if !fits || event.Kind == Asked && run.Reply.answers(event.Question) {
		return run, nil, nil
	}

	next := run
	next.Status = status
	effects := next.take(run.Status, event)
	switch {
	case status == Cancelled:
		next.Reason, next.Question = "it was cancelled", nil
	case status.isOneOf(Asking, HeldAsking, Parked), status.HasEnded():
	default:
		next.Reason, next.Question, next.Notified = "", nil, ""
	}

	hasJustEnded := status.HasEnded() && status != run.Status
	hasNewQuestion := status.isOneOf(Asking, Parked) && next.Notified != QuestionID(next.Question)
	if hasJustEnded || hasNewQuestion {
		next.Notified, effects = QuestionID(next.Question), append(effects, Notify)
	}
	if hasJustEnded && status == Cancelled {
		effects = append(effects, Discard)
	}
	return next, effects, nil
}

// take notes what an event brings besides a new status. The run has that status already, and was is the one before.
func (r *Run) take(was Status, event Event) []Effect {
	switch event.Kind {
	case Started:
		if was != Ready {
			return []Effect{StartJob}
		}
	case Resume, TakeOver:
		if was.HasEnded() {
			r.Next = &agent.Continuation{}
		} else if was == Parked {
			r.answer(nodes.Reply{Text: "I have taken over the browser. Go on from what the page shows now."})
		}
	case Answer:
		r.answer(event.Reply)
	case Steer:
		r.steer(was, event)
	case Cancel:
		if was.isAtWork() {
			return []Effect{InterruptSoon}
		} else if r.Status == Cancelling {
			return []Effect{Interrupt}
		}
	case Halted:
		if was == Cancelling {
			return []Effect{Interrupt}
		}
	case Asked:
		r.Question, r.Reason = event.Question, event.Question.String()
		r.Reply, r.Next, r.Checkpoint = nil, nil, time.Time{}
	case ReplyTaken:
		// A yes or a no lets the call go on, so it waits until the run is at work. A reply in words makes no call, so it need not wait.
		if r.Reply.answers(event.Question) && (was == Running || r.Reply.Text != "") {
			r.Reply = nil
			return []Effect{GiveReply}
		}
	case HandBack, Withdrawn:
		r.Reply = nil
	case JobPassed, JobFailed, JobEscalated, JobParked:
		r.Reason, r.Question = event.Outcome.Reason, nil
		r.Reply, r.Next, r.Checkpoint = nil, nil, event.Outcome.Checkpoint
		if r.Status == Parked {
			r.Question = event.Outcome.Question
		}
	default:
	}
	return nil
}

// answer keeps the reply to the open question. A run that is stored as parked is resumed with it. Any other run will ask for it.
func (r *Run) answer(reply nodes.Reply) {
	if r.Checkpoint.IsZero() {
		r.Reply = &Reply{Reply: reply, QuestionID: QuestionID(r.Question)}
	} else {
		r.Next = &agent.Continuation{Reply: &reply}
	}
}

// steer withdraws the open question, and a yes that the run has not yet acted on. Neither counts as a no: if the
// run comes to the same call again, it asks again.
func (r *Run) steer(was Status, event Event) {
	r.Steering = append(slices.Clip(r.Steering), event.Text)
	if event.Key != "" {
		r.SteeringKeys = append(slices.Clip(r.SteeringKeys), event.Key)
	}
	isYes := func(reply *nodes.Reply) bool { return reply != nil && reply.Yes && reply.Text == "" }
	if was == Parked || r.Next != nil && isYes(r.Next.Reply) {
		r.Next = &agent.Continuation{Withdraw: true}
	}
	if r.Reply != nil && isYes(&r.Reply.Reply) {
		r.Reply = nil
	}
}

// isSettled reports whether a person answered or steered a run just as it was parking.
func (r Run) isSettled(parked Outcome) bool {
	return r.Reply.answers(parked.Question) || len(r.Steering) > len(parked.Steering)
}

// goOnFrom has a run go on from a question that is settled, so that nobody is asked it again.
func (r Run) goOnFrom(parked Outcome) (Run, []Effect, error) {
	r.Next, r.Checkpoint = &agent.Continuation{Withdraw: true}, parked.Checkpoint
	if r.Reply.answers(parked.Question) && !r.Checkpoint.IsZero() {
		r.Next, r.Reply = &agent.Continuation{Reply: &r.Reply.Reply}, nil
	}
	return Apply(r, Event{Kind: JobReleased, Outcome: parked})
}

// refusalOf returns why a person's command cannot be carried out, or nil. Fits says that the transitions have it.
func (r Run) refusalOf(command Event, fits bool) error {
	q := r.Question
	switch {
	case command.Kind == Answer:
		return r.refusalOfAnswer(command)
	case command.Kind == TakeOver && r.Status == Parked && q.Kind != nodes.Tell:
		return Conflict.Because("the run has closed its browser, and waits for a yes or a no: answer first")
	case command.Kind == Steer && fits && len(r.Steering) >= mostSteering:
		return Conflict.Because("the run has been steered %d times, which is the limit: start a new one", mostSteering)
	case fits:
		return nil
	case r.Status.HasEnded() && (command.Kind == Resume || command.Kind == Steer):
		return Conflict.Because("the run has ended as %s: start a new one", r.Status.InWords())
	case r.Status.HasEnded():
		return Conflict.Because("the run has ended as %s", r.Status.InWords())
	case r.Status == Cancelling:
		return Conflict.Because("the run is being cancelled")
	case q != nil:
		return Conflict.Because("the run stands still, and waits for an answer: %s", q)
	}
	return Conflict.Because("the run is %s, and nobody has its browser", r.Status.InWords())
}

func (r Run) refusalOfAnswer(answer Event) error {
	q := r.Question
	switch {
	case q == nil:
		return Conflict.Because("the run is %s, and waits for no answer", r.Status.InWords())
	case answer.Key != "" && answer.Key != cmp.Or(q.Key, q.Text): // a question in words has no key
		return Conflict.Because("the run has gone on to another question: %s", q)
	case q.Kind == nodes.Tell && answer.Reply.Text == "":
		return Invalid.Because("the run waits for an answer in words: %s", q.Text)
	case q.Kind != nodes.Tell && answer.Reply.Text != "":
		return Invalid.Because("the run waits for a yes or a no, so give approve as true or false: %s", q)
	}
	return nil
}

// endOfJob returns the event that says how a job has ended.
func endOfJob(outcome Outcome) Event {
	event := Event{Kind: JobFailed, Outcome: outcome}
	switch {
	case outcome.IsPaused() && outcome.Question != nil:
		// The run was paused on its way to parking. The question is what is left of it.
		event.Kind, event.Outcome.Reason = JobParked, outcome.Question.String()
	case outcome.IsPaused():
		event.Kind = JobReleased
	case outcome.Status == planner.Passed:
		event.Kind = JobPassed
	case outcome.Status == planner.NeedsHumanReview && outcome.Question != nil:
		event.Kind = JobParked
	case outcome.Status == planner.NeedsHumanReview:
		event.Kind = JobEscalated
	}
	return event
}
