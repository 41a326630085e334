package runs

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/graphrun/graphrun/graph"
	"github.com/graphrun/graphrun/nodes"
)

// errUnanswered parks a run: it gives up its browser, and keeps its question.
var errUnanswered = errors.New("nobody has answered yet")

// Ask opens a run's question, and waits for the reply while the run may keep its browser. It suits [nodes.Approval].
func (q *Queue) Ask(ctx context.Context, id string, question nodes.Question) (nodes.Reply, error) {
	changed, stop := q.Watch(id)
	defer stop()
	run, err := q.Apply(ctx, id, Event{Kind: Asked, Question: &question})
	if err != nil {
		return nodes.Reply{}, err
	}
	if run.Status == Asking && q.holdsTooMany() {
		return nodes.Reply{}, errUnanswered
	}

	for timeUp := time.After(q.config.Hold); ; {
		// The reply is struck out of the store before the run gets it, so that no crash lets it count twice.
		change, err := q.change(ctx, id, Event{Kind: ReplyTaken, Question: &question})
		if err != nil {
			return nodes.Reply{}, err
		}
		if slices.Contains(change.Effects, GiveReply) {
			return change.Before.Reply.Reply, nil
		}
		select {
		case <-changed:
		case <-timeUp:
			return nodes.Reply{}, errUnanswered // if a person is working in the browser, the agent still holds it
		case <-ctx.Done():
			if errors.Is(context.Cause(ctx), graph.ErrPaused) {
				_, _ = q.Apply(ctx, id, Event{Kind: Withdrawn}) // the run's next change mends a failed one
			}
			return nodes.Reply{}, ctx.Err()
		}
	}
}

func (q *Queue) holdsTooMany() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return len(q.active)-q.count(Status.isAtWork) > mostHeld
}
