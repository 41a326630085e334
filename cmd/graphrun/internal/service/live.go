package service

import (
	"cmp"
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/fleet"
	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/internal/conceal"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

// A liveRun is one that a goroutine of this server has in hand.
type liveRun struct {
	id      string
	control *agent.Control
	cancel  context.CancelFunc
	node    atomic.Pointer[string] // of the graph, which is running

	// The service's lock guards these.
	ready  bool // it is known how much of the steering it has heard
	told   int  // that much
	still  bool // a pause has taken effect
	asking bool
}

func (s *Service) newLiveRun(ctx context.Context, id string, cancel context.CancelFunc) *liveRun {
	live := &liveRun{id: id, cancel: cancel}
	noteStill := func() {
		_, _ = s.change(ctx, id, func(r *record) error { // if the store fails, the run is paused all the same
			if s.live[id] != live || !r.PauseWanted {
				return errNoChange
			}
			live.still = true
			return nil
		})
	}
	live.control = &agent.Control{Hold: s.config.Hold, OnStill: func() { go noteStill() }}
	return live
}

func (l *liveRun) status(r record) planner.Status {
	switch {
	case l.still && r.PauseWanted:
		return Paused
	case r.Question != nil:
		return planner.NeedsHumanReview
	}
	return Running
}

func (l *liveRun) followNodes(b *graph.Builder[nodes.State]) {
	b.Use(func(node string, next graph.NodeFunc[nodes.State]) graph.NodeFunc[nodes.State] {
		return func(ctx context.Context, s nodes.State) (nodes.State, error) {
			l.node.Store(&node)
			return next(ctx, s)
		}
	})
}

// passWishesOn brings a live run in line with its record. It needs the lock.
func (s *Service) passWishesOn(ctx context.Context, live *liveRun, r record) error {
	if s.config.Fleet != nil {
		if r.CancelWanted {
			time.AfterFunc(settleTime/2, live.cancel) // a worker that comes later finds the run paused
		}
		return fleet.Wishes{Pause: r.PauseWanted || r.CancelWanted, Steering: r.Steering}.Send(ctx, s.config.Agent.Store, r.RunID)
	}

	if r.CancelWanted {
		live.cancel()
	}
	for ; live.ready && live.told < len(r.Steering); live.told++ {
		live.control.Steer(r.Steering[live.told])
	}
	if r.PauseWanted {
		live.control.Pause()
	} else {
		live.still = false
		live.control.Unpause()
	}
	return nil
}

// errUnanswered parks a run: it gives up its browser, and keeps its question.
var errUnanswered = errors.New("nobody has answered yet")

// ask puts a run's question into the inbox, and waits for the answer while the run may keep its browser.
func (s *Service) ask(ctx context.Context, live *liveRun, q nodes.Question) (nodes.Reply, error) {
	changed, stop := s.Watch(live.id)
	defer stop()
	s.keepQuestionPicture(ctx, live)
	r, err := s.record(ctx, live.id)
	if err != nil {
		return nodes.Reply{}, err
	}
	q = conceal.Rewrite(q, r.Passwords.outOfText(r.Order.Vars))

	reply, mayWait, err := s.openQuestion(ctx, live, q)
	timeUp := time.After(s.config.Hold)
	for err == nil && reply == nil && mayWait {
		select {
		case <-changed:
			reply, err = s.takeReply(ctx, live, q)
		case <-timeUp:
			mayWait = false // if a person is working in the browser, the agent still holds it
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	if reply != nil {
		return *reply, err
	}
	if errors.Is(context.Cause(ctx), graph.ErrPaused) {
		s.withdrawQuestion(ctx, live)
	}
	return nodes.Reply{}, cmp.Or(err, errUnanswered)
}

// openQuestion returns the reply at once if it was given before a restart.
func (s *Service) openQuestion(ctx context.Context, live *liveRun, q nodes.Question) (reply *nodes.Reply, mayWait bool, err error) {
	_, err = s.change(ctx, live.id, func(r *record) error {
		reply, r.GoOn = r.GoOn.replyTo(q), nil
		if reply == nil {
			mayWait = live.still || s.held() < mostHeld
			live.asking, r.Question, r.Reason = true, &q, q.String()
		}
		return nil
	})
	if err != nil {
		return nil, false, err
	}
	return reply, mayWait, nil
}

// takeReply returns the reply, if there is one. It is struck out first, so that no crash lets it count twice.
func (s *Service) takeReply(ctx context.Context, live *liveRun, q nodes.Question) (reply *nodes.Reply, err error) {
	_, err = s.change(ctx, live.id, func(r *record) error {
		reply = r.GoOn.replyTo(q)
		if reply == nil {
			return errNoChange
		}
		live.asking, r.GoOn = false, nil
		return nil
	})
	if err != nil {
		return nil, ignoring(errNoChange, err)
	}
	return reply, nil
}

func (g *goOn) replyTo(q nodes.Question) *nodes.Reply {
	if g == nil || !g.Since.IsZero() || g.Question != questionID(&q) {
		return nil
	}
	return g.Reply
}

// withdrawQuestion takes back a question whose plan a person has dropped.
func (s *Service) withdrawQuestion(ctx context.Context, live *liveRun) {
	_, _ = s.change(ctx, live.id, func(r *record) error { // the run's next change mends a failed one
		live.asking = false
		r.Question, r.Reason, r.Notified, r.GoOn = nil, "", "", nil
		return nil
	})
}

// A View is a live run's browser, and where in the graph it is.
type View struct {
	Control *agent.Control
	Node    string
}

// View returns that of a run, or false if the run is not live on this machine.
func (s *Service) View(id string) (View, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	live := s.live[id]
	if live == nil || s.config.Fleet != nil {
		return View{}, false
	}
	view := View{Control: live.control}
	node := live.node.Load()
	if node != nil {
		view.Node = *node
	}
	return view, true
}
