package server

import (
	"context"
	"strings"
	"time"

	"github.com/graphrun/graphrun/cmd/graphrun/internal/runs"
	"github.com/graphrun/graphrun/nodes"
)

// settleTime is how long a pause or a cancel waits to see its effect. It takes effect in any case.
const settleTime = 5 * time.Second

// An Answer replies to a run's question.
type Answer struct {
	Approve *bool
	Text    string
	// Key, if set, is that of the question which the person saw. No other question gets the answer.
	Key string
}

// Answer lets a run that has asked go on.
func (s *Server) Answer(ctx context.Context, id string, answer Answer) (Summary, error) {
	text := s.config.Agent.Browser.Secrets.Redact(strings.TrimSpace(answer.Text))
	if (answer.Approve == nil) == (text == "") {
		return Summary{}, runs.Invalid.Because("give either approve, as true or false, or answer, in words")
	}
	return s.command(ctx, id, runs.Event{Kind: runs.Answer, Key: answer.Key, Reply: nodes.Reply{Yes: text != "" || *answer.Approve, Text: text}})
}

// Steer adds words to a run's goal, and drops its plan. A call that waits for a yes is not made.
// Of several requests with the same key, only the first counts.
func (s *Server) Steer(ctx context.Context, id, text, key string) (Summary, error) {
	text = s.config.Agent.Browser.Secrets.Redact(strings.TrimSpace(text))
	if text == "" {
		return Summary{}, runs.Invalid.Because("text is empty: say what the run should do")
	}
	if _, err := s.record(ctx, id); err == nil && !s.hasModel() {
		return Summary{}, runs.Conflict.Because("steering needs a model, and the server has none: start it with --model")
	}
	return s.command(ctx, id, runs.Event{Kind: runs.Steer, Text: text, Key: key})
}

// Pause stops a run before its next call.
func (s *Server) Pause(ctx context.Context, id string) (Summary, error) {
	return s.commandAndSettle(ctx, id, runs.Pause, runs.Pausing)
}

// Cancel ends a run for good. One that passes before it hears of that stays passed.
func (s *Server) Cancel(ctx context.Context, id string) (Summary, error) {
	return s.commandAndSettle(ctx, id, runs.Cancel, runs.Cancelling)
}

// TakeOver pauses a run in an open browser, so that a person can work there. A run that has none gets a new one.
func (s *Server) TakeOver(ctx context.Context, id string) (Summary, error) {
	if s.config.IsFleet {
		return Summary{}, runs.Conflict.Because("the run's browser is on a worker of the fleet, and cannot be taken over")
	}
	return s.reopen(ctx, id, runs.TakeOver)
}

// Resume lets a paused run go on. A run that has failed tries again from where it stopped.
func (s *Server) Resume(ctx context.Context, id string) (Summary, error) {
	return s.reopen(ctx, id, runs.Resume)
}

func (s *Server) command(ctx context.Context, id string, event runs.Event) (Summary, error) {
	if _, err := s.queue.Apply(ctx, id, event); err != nil {
		return Summary{}, err
	}
	return s.Summary(ctx, id)
}

// commandAndSettle gives a command, and waits a moment for the run to leave the status in which it has yet to obey.
func (s *Server) commandAndSettle(ctx context.Context, id string, kind runs.Kind, obeying runs.Status) (Summary, error) {
	if _, err := s.queue.Apply(ctx, id, runs.Event{Kind: kind}); err != nil {
		return Summary{}, err
	}
	if _, err := s.queue.Await(ctx, id, settleTime, func(status runs.Status) bool { return status != obeying }); err != nil {
		return Summary{}, err
	}
	return s.Summary(ctx, id)
}

// reopen gives a command that may let an ended run go on. That must not make its schedule overlap itself.
func (s *Server) reopen(ctx context.Context, id string, kind runs.Kind) (Summary, error) {
	s.scheduling.Lock()
	defer s.scheduling.Unlock()
	r, err := s.record(ctx, id)
	if err != nil {
		return Summary{}, err
	}
	if r.Refusal != "" {
		return Summary{}, runs.Conflict.Because("this run never began, so it cannot go on: mend its job, and run that")
	}
	if r.FollowedBy != "" {
		return Summary{}, runs.Conflict.Because("the run %s has taken up this run's work: go on there", r.FollowedBy)
	}
	if r.Run.Status.HasEnded() {
		if err := s.checkNoOverlap(ctx, r); err != nil {
			return Summary{}, err
		}
	}
	return s.command(ctx, id, runs.Event{Kind: kind})
}

// checkNoOverlap refuses to set a schedule's run going while another of its runs has not ended.
func (s *Server) checkNoOverlap(ctx context.Context, r record) error {
	if r.Schedule == "" {
		return nil
	}
	open, err := s.openRunsOf(ctx, r.Schedule)
	if len(open) > 0 {
		return runs.Conflict.Because("its schedule's run %s has not ended: wait for that one, or cancel it", open[0])
	}
	return err
}
