package agent

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

// afterPause keeps a paused run's browser open until the run may go on, and resumes it with what a person has said or done.
// It returns [errLeftPaused] if nobody has come.
func (r *runner) afterPause(ctx context.Context, g *graph.Graph[nodes.State]) (nodes.State, error) {
	c := r.Control
	r.showLastPage(ctx)
	c.change(func() { c.idle = true })
	goesOn := c.awaitUnpause(ctx)

	var steering []string
	var handedBack bool
	c.change(func() {
		handedBack = c.handedBack || !goesOn && c.acted
		steering, c.steering, c.handedBack, c.idle = c.steering, nil, false, false
	})
	if ctx.Err() != nil {
		return r.state, &graph.NodeError{Err: ctx.Err()}
	}
	if handedBack {
		if err := r.keepSession(ctx); err != nil && !errors.Is(err, executor.ErrLost) { // the next node finds that out
			return r.state, &graph.NodeError{Err: err}
		}
	}
	state, err := g.Resume(ctx, r.store.forEngine(), r.id, r.engineOptions(ctx, graph.WithUpdate(func(s nodes.State) nodes.State {
		if handedBack {
			s = s.HandedBack(r.goal.Recipe == nil)
		}
		for _, text := range steering {
			s = s.Steered(r.Browser.Secrets.Redact(text))
		}
		return s
	}))...)
	if !goesOn && errors.Is(err, graph.ErrPaused) {
		err = errors.Join(err, errLeftPaused)
	}
	return state, err
}

var errLeftPaused = errors.New("nobody has come")

// showLastPage opens the run's page in a new browser that is paused before it has one, so that a person can work there.
func (r *runner) showLastPage(ctx context.Context) {
	c, address := r.Control, r.state.URL
	if r.nodes.Resumed {
		address = cmp.Or(address, r.state.Memo.Address)
	}
	c.change(func() {
		if !c.paused {
			address = ""
		}
	})
	if address != "" {
		// If that fails, the person sees why, and the run opens it again in any case.
		_, _ = r.nodes.Browser.Do(ctx, executor.Call{Tool: "browser_navigate", Args: map[string]any{"url": address}}, &executor.CallOptions{Gate: r.Policy})
	}
}

// awaitUnpause reports whether the run may go on. Each input of a person's starts the hold anew.
func (c *Control) awaitUnpause(ctx context.Context) bool {
	hold := cmp.Or(c.Hold, 5*time.Minute)
	for left := hold; left > 0 && ctx.Err() == nil; {
		held, cancel := context.WithTimeout(ctx, left)
		goesOn := c.await(held, func() bool { return !c.paused })
		cancel()
		if goesOn {
			return true
		}
		c.change(func() { left = hold - min(hold, time.Since(c.touched)) })
	}
	return false
}

// idly does work that does not use the browser, so that a person may. Steering ends it with [graph.ErrPaused], and so does a hand-back if that is asked for.
func (r *runner) idly(ctx context.Context, endsAtHandBack bool, work func(context.Context) error) error {
	c := r.Control
	if c == nil {
		return work(ctx)
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	go func() {
		if c.await(ctx, func() bool { return len(c.steering) > 0 || c.handedBack && endsAtHandBack }) {
			stop(graph.ErrPaused)
		}
	}()
	c.change(func() { c.idle = true })
	defer c.change(func() { c.idle = false })
	err := work(ctx)
	if err != nil && errors.Is(context.Cause(ctx), graph.ErrPaused) {
		return graph.ErrPaused
	}
	return err
}

// ask puts a question to a person. It keeps a secret that they type in the answer out of the run.
func (r *runner) ask(ctx context.Context, q nodes.Question) (reply nodes.Reply, err error) {
	c := r.Control
	err = r.idly(ctx, true, func(ctx context.Context) (err error) {
		reply, err = r.Approval.Ask(ctx, q)
		setsNothingOff := err == nil && q.Kind == nodes.Tell
		if c != nil && !setsNothingOff && !c.awaitUnpause(ctx) { // since the call goes on at once
			err = cmp.Or(err, context.Cause(ctx), errLeftPaused)
		}
		return err
	})
	reply.Text = r.Browser.Secrets.Redact(reply.Text)
	if c == nil || err == nil && q.Kind == nodes.Tell {
		return reply, err
	}

	// An answer is void if the person has also steered or acted. A model then plans again, and a recipe goes on.
	var isVoid, recipeGoesOn bool
	c.change(func() {
		isVoid = c.handedBack || len(c.steering) > 0
		recipeGoesOn = c.handedBack && len(c.steering) == 0 && r.goal.Recipe != nil
		c.handedBack = c.handedBack && !recipeGoesOn
	})
	switch {
	case recipeGoesOn && q.Kind == nodes.Tell:
		return nodes.Reply{Text: "I have done it in the browser."}, nil
	case recipeGoesOn:
		return nodes.Reply{}, executor.ErrHandedBack
	case isVoid:
		return nodes.Reply{}, graph.ErrPaused
	}
	return reply, err
}

// A droppable is a planner whose plan is given up when a person steps in.
type droppable struct {
	planner.Planner
	runner *runner
}

func (d droppable) Plan(ctx context.Context, request planner.PlanRequest) (plan planner.Plan, usage planner.Usage, err error) {
	d.runner.keepPage(ctx, request.View)
	err = d.runner.idly(ctx, d.runner.goal.Recipe == nil, func(ctx context.Context) (err error) {
		plan, usage, err = d.Planner.Plan(ctx, request)
		return err
	})
	return plan, usage, err
}

// followVerdicts keeps a pause from falling between a press and its checks. The browser may be closed
// during a pause, and the next one would not show the message that the checks look for.
func (r *runner) followVerdicts(node string, next graph.NodeFunc[nodes.State]) graph.NodeFunc[nodes.State] {
	return func(ctx context.Context, s nodes.State) (nodes.State, error) {
		r.awaitsVerdict = false
		s, err := next(ctx, s)
		r.awaitsVerdict = err == nil && node != nodes.Think && s.AwaitsVerdict()
		return s, err
	}
}
