package service

import (
	"context"
	"errors"
	"time"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/advice"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/fleet"
	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/internal/safely"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

// work takes a run from where it stands to its end, its next question or a long pause.
func (s *Service) work(ctx context.Context, live *liveRun) (result agent.Result, err error) {
	err = safely.Call(func() (err error) {
		result, err = s.goAsFarAsItGoes(ctx, live)
		return err
	})
	if err != nil && result.Status == "" {
		result = emptyResult()
		result.Status, result.Reason, result.Cause = planner.Failed, err.Error(), cause.Of(err)
	}
	return advice.Result(result), err
}

func (s *Service) goAsFarAsItGoes(ctx context.Context, live *liveRun) (agent.Result, error) {
	stored, err := agent.Load(ctx, s.config.Agent, live.id)
	isNew := errors.Is(err, graph.ErrNotFound)
	if err != nil && !isNew {
		return agent.Result{}, err
	}

	order := fleet.Order{Resume: !isNew}
	hasStopped := stored.Status != ""
	r, err := s.change(ctx, live.id, func(r *record) error {
		live.ready, live.told = true, len(stored.Steering)
		if hasStopped && r.GoOn.isFor(stored) {
			r.GoOn = &goOn{Question: r.GoOn.Question, Reply: r.GoOn.Reply, Since: stored.Updated}
			order.Next.Reply, hasStopped = r.GoOn.Reply, false
		}
		return nil
	})
	if err != nil || hasStopped { // then the last server was cut off before it noted the result
		return stored.Result, err
	}

	order.Goal = asGiven(r.Order, s.config.Agent.Browser.Secrets)
	if s.config.Fleet != nil {
		return s.config.Fleet.Do(ctx, s.config.Agent, order)
	}
	return s.carryOut(ctx, live, r, order)
}

// isFor reports whether the run still stands where it was told to go on.
func (g *goOn) isFor(stored agent.Stored) bool {
	return g != nil && g.Question == questionID(stored.Question) && (g.Since.IsZero() || g.Since.Equal(stored.Updated))
}

// carryOut runs an order in a browser of this machine.
func (s *Service) carryOut(ctx context.Context, live *liveRun, r record, order fleet.Order) (agent.Result, error) {
	browser, giveBack, err := s.browsers.Borrow(ctx)
	if err != nil {
		return agent.Result{}, err
	}
	defer giveBack()

	config := s.config.Agent
	config.Browser.Within, config.Control, config.Extend = browser, live.control, live.followNodes
	config.Screenshots = config.Screenshots || r.Screenshots
	config.StorageFile = s.signInFor(r)
	config.OnProgress = func(p nodes.Progress) { s.tell(ctx, live.id, p) }
	if config.Approval.Ask == nil {
		config.Approval.Ask = func(ctx context.Context, q nodes.Question) (nodes.Reply, error) { return s.ask(ctx, live, q) }
	}
	if order.Resume {
		return agent.Resume(ctx, config, live.id, order.Next)
	}
	return agent.Run(ctx, config, order.Goal)
}

// finish notes what a run has come to. It keeps trying while the store fails, since the run would else stay running.
func (s *Service) finish(ctx context.Context, id string, result agent.Result, runErr error) {
	if ctx.Err() != nil && runErr != nil {
		return // the server is stopping, and the next one goes on with the run
	}
	for {
		var r record
		// A run on a worker of the fleet tells of no progress, so its passwords are known only now.
		err := s.notePasswords(context.WithoutCancel(ctx), id, nil, result.Passwords)
		if err == nil {
			r, err = s.change(ctx, id, func(r *record) error {
				delete(s.live, id)
				r.conclude(result, runErr)
				return nil
			})
		}
		if err == nil {
			s.config.Log.Info("run " + id + ": " + string(r.Status))
			return
		}
		s.config.Log.Warn("the result of run " + id + " cannot be stored yet: " + err.Error())
		select {
		case <-ctx.Done():
			return
		case <-time.After(5 * time.Second):
		}
	}
}

const cancelledReason = "it was cancelled"

// conclude gives a run that is no longer live its status.
func (r *record) conclude(result agent.Result, err error) {
	isAnswered := r.GoOn != nil && r.GoOn.Since.IsZero() && r.GoOn.Reply != nil && r.GoOn.Question == questionID(result.Question)
	isSteered := len(r.Steering) > len(result.Steering)
	switch {
	case r.CancelWanted && result.Status != planner.Passed:
		r.end(Cancelled, cancelledReason)
		r.result = &result
	case errors.Is(err, graph.ErrPaused) && r.PauseWanted:
		r.Status, r.Question, r.Reason = Paused, nil, ""
	case errors.Is(err, graph.ErrPaused), isAnswered: // a person came just as it gave up its browser
		r.queue()
	case result.Question != nil && isSteered && err == nil:
		r.Question = result.Question
		r.answer(replyThatSteers(*r.Question, r.Steering[len(r.Steering)-1]))
		r.queue()
	default:
		r.end(result.Status, result.Reason)
		r.result = &result
		if result.Status == planner.NeedsHumanReview {
			r.Question = result.Question
		}
	}
}

func (r *record) end(status planner.Status, reason string) {
	r.Status, r.Reason, r.Question = status, reason, nil
	r.GoOn, r.PauseWanted, r.CancelWanted = nil, false, false
}

func (r *record) queue() {
	r.Status, r.Reason, r.Question, r.Notified = Queued, "", nil, ""
}
