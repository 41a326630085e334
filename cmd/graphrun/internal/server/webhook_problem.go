package server

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"

	"github.com/graphrun/graphrun/cmd/graphrun/internal/notice"
	"github.com/graphrun/graphrun/internal/database"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

// triesBeforeWarning span about a minute, so a receiver that only restarts alarms nobody.
const triesBeforeWarning = 7

// webhookProblem returns what a person is told of a try that has ended with this error, or "" if there was none.
func webhookProblem(err error, isTriedAgain bool) string {
	switch {
	case err == nil:
		return ""
	case isTriedAgain:
		return fmt.Sprintf("Its webhook has not been delivered: %v. It is tried again for about a day.", err)
	}
	return fmt.Sprintf("Its webhook was not delivered: %v. It is not tried again.", err)
}

// noteWebhookProblem stores a problem with its run, or clears it. When one begins, the run gets an event and people get a notice.
func (s *Server) noteWebhookProblem(ctx context.Context, id, problem string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	found, err := decodeAll[record](ctx, s, `SELECT record FROM server_runs WHERE id = $1`, id)
	if len(found) == 0 || found[0].WebhookProblem == problem { // the run may have been deleted
		return err
	}
	r := found[0]

	var notices []*webhook
	hasJustBegun := r.WebhookProblem == ""
	if hasJustBegun {
		notices = s.addressed(notice.Notice{
			Job:     "the webhook of " + cmp.Or(r.shownJob(), r.Recipe, r.ShownGoal),
			Status:  planner.Failed,
			Details: fmt.Sprintf("The run's status is %s. %s", r.Run.Status.Public(), problem),
			Link:    s.linkTo(r),
		}, id, r.Notify)
	}
	r.WebhookProblem = problem
	defer s.queue.Wake(id)
	return database.Transact(ctx, s.db, func(tx *sql.Tx) error {
		if err := update(ctx, tx, r); err != nil {
			return err
		}
		if hasJustBegun {
			if err := addEvent(ctx, tx, id, Event{Kind: string(nodes.Warned), Text: problem}); err != nil {
				return err
			}
		}
		return addAll(ctx, tx, notices)
	})
}
