package service

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

const (
	// settleTime is how long a pause or a cancel waits to see its effect. It takes effect in any case.
	settleTime = 5 * time.Second
	// mostSteering bounds how often one run is steered, since each text is in every later prompt.
	mostSteering = 50
)

// An Answer replies to a run's question.
type Answer struct {
	Approve *bool
	Text    string
	// Key, if set, is that of the question which the person saw. No other question gets the answer.
	Key string
}

// Answer lets a run that has asked go on.
func (s *Service) Answer(ctx context.Context, id string, answer Answer) (Summary, error) {
	text := s.config.Agent.Browser.Secrets.Redact(strings.TrimSpace(answer.Text))
	if (answer.Approve == nil) == (text == "") {
		return Summary{}, Invalid.because("give either approve, as true or false, or answer, in words")
	}
	r, err := s.change(ctx, id, func(r *record) error {
		q := r.Question
		switch {
		case q == nil:
			return Conflict.because("the run is %s, and waits for no answer", r.Status)
		case answer.Key != "" && answer.Key != q.Key:
			return Conflict.because("the run has gone on to another question: %s", q)
		case q.Kind == nodes.Tell && text == "":
			return Invalid.because("the run waits for answer, in words: %s", q.Text)
		case q.Kind != nodes.Tell && text != "":
			return Invalid.because("the run waits for approve, as true or false: %s", q)
		}
		r.answer(nodes.Reply{Yes: text != "" || *answer.Approve, Text: text})
		r.queue()
		return nil
	})
	return r.Summary, err
}

func (r *record) answer(reply nodes.Reply) {
	r.GoOn = &goOn{Question: questionID(r.Question), Reply: &reply}
}

// Steer adds words to a run's goal, and drops its plan. A call that waits for a yes is not made.
func (s *Service) Steer(ctx context.Context, id, text string) (Summary, error) {
	text = s.config.Agent.Browser.Secrets.Redact(strings.TrimSpace(text))
	if text == "" {
		return Summary{}, Invalid.because("text is empty: say what the run should do")
	}
	r, err := s.change(ctx, id, func(r *record) error {
		switch {
		case r.HasEnded():
			return Conflict.because("the run has ended as %s: start a new one", r.Status)
		case !s.hasModel():
			return Conflict.because("steering needs a model, and the server has none: start it with --model")
		case len(r.Steering) >= mostSteering:
			return Conflict.because("the run has been steered %d times, which is the limit: start a new one", mostSteering)
		}
		r.Steering = append(slices.Clone(r.Steering), text)
		if r.Question != nil && s.live[id] == nil {
			r.answer(replyThatSteers(*r.Question, text))
			r.queue()
		}
		r.Question, r.Reason = nil, ""
		return nil
	})
	return r.Summary, err
}

// replyThatSteers gets a parked run going, so that it can be steered.
func replyThatSteers(q nodes.Question, text string) nodes.Reply {
	if q.Kind == nodes.Tell {
		return nodes.Reply{Text: text}
	}
	return nodes.Reply{Yes: false}
}

// Pause stops a run before its next call.
func (s *Service) Pause(ctx context.Context, id string) (Summary, error) {
	_, err := s.change(ctx, id, func(r *record) error {
		switch {
		case r.HasEnded():
			return Conflict.because("the run has ended as %s", r.Status)
		case r.Question != nil && s.live[id] == nil:
			return Conflict.because("the run stands still already, until its question is answered")
		}
		r.Status, r.PauseWanted = Paused, true
		return nil
	})
	if err != nil {
		return Summary{}, err
	}
	r, err := s.await(ctx, id, settleTime, func(r record) bool { return r.Status == Paused || !r.PauseWanted })
	return r.Summary, err
}

// TakeOver pauses a run in an open browser, so that a person can work there. A run that has none gets a new one.
func (s *Service) TakeOver(ctx context.Context, id string) (Summary, error) {
	if s.config.Fleet != nil {
		return Summary{}, Conflict.because("the run's browser is on a worker of the fleet, and cannot be taken over")
	}
	r, err := s.reopen(ctx, id, func(r *record) error {
		r.PauseWanted = true
		switch {
		case s.live[id] != nil:
			return nil
		case r.Status == planner.Passed, r.Status == Cancelled:
			return Conflict.because("the run has ended as %s", r.Status)
		case r.Question != nil && r.Question.Kind != nodes.Tell:
			return Conflict.because("the run has closed its browser, and waits for a yes or a no: answer first")
		case r.Question != nil:
			r.answer(nodes.Reply{Text: "I have taken over the browser. Go on from what the page shows now."})
		case r.HasEnded():
			r.GoOn = &goOn{}
		}
		r.queue()
		return nil
	})
	return r.Summary, err
}

// Resume lets a paused run go on. A run that has failed tries again from where it stopped.
func (s *Service) Resume(ctx context.Context, id string) (Summary, error) {
	r, err := s.reopen(ctx, id, func(r *record) error {
		r.PauseWanted = false
		switch {
		case s.live[id] != nil:
			return nil
		case r.Status == planner.Passed, r.Status == Cancelled:
			return Conflict.because("the run has ended as %s: start a new one", r.Status)
		case r.Question != nil:
			return Conflict.because("the run waits for an answer: %s", r.Question)
		case r.HasEnded():
			r.GoOn = &goOn{}
		}
		r.queue()
		return nil
	})
	return r.Summary, err
}

// Cancel ends a run for good. One that passes before it hears of that stays passed.
func (s *Service) Cancel(ctx context.Context, id string) (Summary, error) {
	_, err := s.change(ctx, id, func(r *record) error {
		switch {
		case r.Status == planner.Passed, r.Status == planner.Failed:
			return Conflict.because("the run has ended as %s", r.Status)
		case s.live[id] != nil:
			r.CancelWanted, r.Question, r.Reason = true, nil, ""
		default:
			r.end(Cancelled, cancelledReason)
		}
		return nil
	})
	if err != nil {
		return Summary{}, err
	}
	r, err := s.await(ctx, id, settleTime, record.HasEnded)
	return r.Summary, err
}
