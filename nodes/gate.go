package nodes

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/graphrun/graphrun/executor"
	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/internal/cause"
	"github.com/graphrun/graphrun/nodes/internal/approval"
	"github.com/graphrun/graphrun/nodes/internal/program"
)

var errParked = cause.WaitsForPerson.Wrap(errors.New("it waits for a person"))

// newGate returns the approval of one call.
func (a Approval) newGate(memory *approval.Memory, ask func(context.Context, Question) (Reply, error)) (*approval.Gate, error) {
	policy, err := a.policy()
	if err != nil {
		return nil, err
	}
	return &approval.Gate{
		Policy: policy, Memory: memory, Auto: a.Mode == Auto, Deny: a.Mode == Deny,
		Journal: func(approval.Attempt) error { return nil },
		Ask: func(ctx context.Context, q approval.Question) (bool, error) {
			reply, err := ask(ctx, questionOf(q))
			return reply.Yes, err
		},
	}, nil
}

// openGate makes r.gate that of the task's call at an index. What it lets through is journaled first.
func (r *run) openGate(index int, flagged bool) (err error) {
	if r.gate, err = r.Approval.newGate(&r.state.frame().Approvals, r.ask); err != nil {
		return err
	}
	r.gate.Flagged = flagged
	if r.isDry() && !r.Browser.IsSigningIn() { // the call goes ahead, since the browser holds whatever it sends
		r.gate.Auto, r.gate.Deny = true, false
		r.gate.Ask = func(context.Context, approval.Question) (bool, error) { return true, nil }
	}
	r.gate.Journal = func(attempt approval.Attempt) error {
		if _, err := graph.Once(r.node, attemptKey(index), func(context.Context) (*approval.Attempt, error) { return &attempt, nil }); err != nil {
			return fault{err}
		}
		return r.claimForCall(attempt)
	}
	gate, ask := r.gate, r.gate.Ask
	gate.Ask = func(ctx context.Context, q approval.Question) (bool, error) {
		// If the call has been made with no yes, the question is about a request of its own that the browser holds.
		if gate.Begun != nil && gate.Decision == "" {
			if _, err := graph.Once(r.node, heldKey(index), func(context.Context) (bool, error) { return true, nil }); err != nil {
				return false, fault{err}
			}
		}
		return ask(ctx, q)
	}
	return nil
}

// begunAttempt returns what the call at an index had set off when it was cut off, or nil.
// A request that was still held for a yes has not left the browser, and does not count.
func (r *run) begunAttempt(index int) *approval.Attempt {
	if !r.Resumed {
		if begun := r.gate.Begun; begun != nil && (r.gate.Decision != Parked || begun.Grant != "") {
			return begun
		}
		return nil
	}
	onlyRecall := func(context.Context) (*approval.Attempt, error) { return nil, graph.ErrNotDone }
	begun, _ := graph.Once(r.node, attemptKey(index), onlyRecall)
	letGo, _ := graph.Once(r.node, attemptKey(index), onlyRecall) // a yes to a held request journals the attempt again
	wasHeld, _ := graph.Once(r.node, heldKey(index), func(context.Context) (bool, error) { return false, graph.ErrNotDone })
	if wasHeld && letGo == nil {
		return nil
	}
	return begun
}

// bindGate points the last call's gate at the state's innermost frame, since that call's requests may come late.
func (r *run) bindGate() {
	if r.gate != nil {
		r.gate.Memory = &r.state.frame().Approvals
	}
}

// callOptions returns all that goes to the browser with the task's next call: who must agree to it, and what is planned after it.
func (r *run) callOptions(s *State) *executor.CallOptions {
	task, gate := s.Tasks[0], r.gate
	laterInTask := task.Calls[min(len(s.Current.Calls)+1, len(task.Calls)):]
	return &executor.CallOptions{
		Gate:        behind(r.Policy, r.gate.Call),
		ChangeGate:  latestGate{r},
		SecretGate:  r.approveSecret,
		IsRisky:     func() bool { return gate.Decision != "" && !saysWhatItSends(task) },
		Next:        slices.Concat(laterInTask, callsOf(s.Tasks[1:])),
		NextIsAll:   program.IsReplayed(task) || s.inLoop() || s.Finish != nil,
		InLoop:      s.inLoop(),
		FailsAtRest: !s.isReplaying(),
		Item:        r.row,
		Downloads:   s.Files,
		Withheld:    s.withheldFiles(),
	}
}

// latestGate puts a change to the gate of the latest call. That may be a call which the browser never saw, such as ask_user.
type latestGate struct{ r *run }

func (g latestGate) WantsAll() bool {
	return g.r.gate.WantsAll() || len(g.r.Job.Loops) > 0 && g.r.state.Memo.Program.KeyedFrame() == nil || g.r.needsClaim()
}

func (g latestGate) Change(ctx context.Context, change executor.Change) error {
	if change.Lookup {
		return g.r.gate.Change(ctx, change)
	}
	if err := g.r.checkKeyless(change); err != nil {
		return err
	}
	if err := g.r.gate.Change(ctx, change); err != nil {
		return err
	}
	return g.r.claim()
}

func attemptKey(index int) string { return fmt.Sprint("attempt ", index) }
func heldKey(index int) string    { return fmt.Sprint("held ", index) }

// ask asks whoever is there. If nobody answers, the question stays in the state, and the run parks.
func (r *run) ask(ctx context.Context, q Question) (Reply, error) {
	if r.state.Question == nil && q.Kind == Approve {
		isCovered, offer := r.machine(r.state).Covers(r.state.Current.Place, q.Text)
		if isCovered {
			return Reply{Yes: true}, nil
		}
		q.Items, q.Steps = offer.Items, offer.Steps
	}
	return r.askPerson(ctx, q)
}

// askPerson is ask for a question that a yes to a whole loop does not answer.
func (r *run) askPerson(ctx context.Context, q Question) (Reply, error) {
	if r.isDry() {
		return Reply{}, errAsksNothing
	}
	if r.state.Question != nil {
		return Reply{}, errParked
	}
	if r.Approval.Ask != nil {
		reply, err := r.Approval.Ask(ctx, q)
		if errors.Is(err, graph.ErrPaused) {
			return Reply{}, errDropped
		}
		if errors.Is(err, executor.ErrHandedBack) {
			return Reply{}, err
		}
		if err == nil {
			r.state.Memo.Program.Answer(reply.Yes || q.Kind != Approve)
		}
		if err == nil || ctx.Err() != nil {
			return reply, ctx.Err()
		}
		r.progress(Progress{Kind: Warned, Text: "nobody answered: " + err.Error()})
	}
	r.state.Question = &q
	return Reply{}, errParked
}
