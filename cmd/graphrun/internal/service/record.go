package service

import (
	"context"
	"database/sql"
	"strings"
	"time"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/internal/conceal"
	"github.com/graphrun/graphrun/internal/database"
	"github.com/graphrun/graphrun/internal/runid"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

// The statuses that a run has on a server, besides those of [planner.Status].
const (
	Queued    planner.Status = "queued"
	Running   planner.Status = "running"
	Paused    planner.Status = "paused"
	Cancelled planner.Status = "cancelled"
)

// A Summary is a run as a list shows it.
type Summary struct {
	RunID    string          `json:"run_id"`
	Status   planner.Status  `json:"status"`
	Goal     string          `json:"goal" doc:"With its variables' values."`
	Recipe   string          `json:"recipe,omitempty"`
	Schedule string          `json:"schedule,omitempty" doc:"The ID of the schedule that started it."`
	Reason   string          `json:"reason,omitempty"`
	Question *nodes.Question `json:"question,omitempty"`
	Created  time.Time       `json:"created"`
	Updated  time.Time       `json:"updated"`
}

// HasEnded reports whether the run will stay as it is. One that needs a person and asks nothing has ended.
func (s Summary) HasEnded() bool {
	return s.Status != Queued && s.Status != Running && s.Status != Paused && s.Question == nil
}

// A record is what the server keeps of a run.
type record struct {
	Summary
	Position    int64      `json:"position"` // in the order of arrival
	Order       agent.Goal `json:"order"`
	Screenshots bool       `json:"screenshots,omitempty"`
	Webhook     string     `json:"webhook,omitempty"`
	Digest      string     `json:"digest"` // of the request
	Passwords   passwords  `json:"passwords,omitempty"`

	// What people want of it.
	PauseWanted  bool     `json:"pause_wanted,omitempty"`
	CancelWanted bool     `json:"cancel_wanted,omitempty"`
	Steering     []string `json:"steering,omitempty"`
	GoOn         *goOn    `json:"go_on,omitempty"`

	// Notified is the end, or the question, that its webhook has last been told of.
	Notified string `json:"notified,omitempty"`

	result *agent.Result // set by a change that brings one
}

// words are what a search finds the run by.
func (r record) words() string {
	_, address := r.shown()
	return searchable(conceal.Line(strings.Join([]string{r.RunID, r.Goal, r.Recipe, address}, "\n"), nil))
}

// A goOn lets a run that waits, or has ended, go on once.
type goOn struct {
	Question string       `json:"question,omitempty"` // the ID of the one that is answered
	Reply    *nodes.Reply `json:"reply,omitempty"`
	// Since is when the run was last stored as this was handed to it. After a crash, a run
	// that has been stored since then has had its answer, and a second question does not get it.
	Since time.Time `json:"since,omitzero"`
}

// questionID is the same for a question that is asked again, and "" for none.
func questionID(q *nodes.Question) string {
	if q == nil {
		return ""
	}
	if q.Kind == nodes.Tell {
		return q.Text
	}
	return string(q.Kind) + " " + q.Key
}

func (s *Service) record(ctx context.Context, id string) (record, error) {
	if runid.Validate(id) == nil {
		found, err := decodeAll[record](ctx, s, `SELECT record FROM server_runs WHERE id = $1`, id)
		if err != nil {
			return record{}, err
		}
		if len(found) > 0 {
			return found[0], nil
		}
	}
	return record{}, NotFound.because("there is no run %q", id)
}

// change applies a change to a run, unless that fails. The run's event and its webhook are stored with it, all or none.
// Then the run itself hears of it, if it is live, and whoever watches.
func (s *Service) change(ctx context.Context, id string, apply func(*record) error) (record, error) {
	ctx = context.WithoutCancel(ctx) // a change that has begun is finished
	s.mu.Lock()
	defer s.mu.Unlock()
	before, err := s.record(ctx, id)
	if err != nil {
		return before, err
	}
	after := before
	if err := apply(&after); err != nil {
		return before, err
	}
	live := s.live[id]
	if live != nil {
		after.Status = live.status(after)
	}
	after.Updated = time.Now().UTC()

	if err := s.save(ctx, before, &after); err != nil {
		return before, err
	}
	s.wakeWatchers(id)
	s.queueChanged.send()
	if live != nil {
		return after, s.passWishesOn(ctx, live, after)
	}
	return after, nil
}

func (s *Service) save(ctx context.Context, before record, after *record) error {
	hook, err := s.webhookFor(ctx, after)
	if err != nil {
		return err
	}
	err = database.Transact(ctx, s.db, func(tx *sql.Tx) error {
		if err := update(ctx, tx, *after); err != nil {
			return err
		}
		for _, event := range eventsBetween(before, *after) {
			if err := addEvent(ctx, tx, after.RunID, event); err != nil {
				return err
			}
		}
		return hook.add(ctx, tx)
	})
	if hook != nil {
		s.outboxChanged.send()
	}
	return err
}

func update(ctx context.Context, tx *sql.Tx, r record) error {
	_, err := tx.ExecContext(ctx, `UPDATE server_runs SET status = $2, ended = $3, words = $4, record = $5 WHERE id = $1`,
		r.RunID, string(r.Status), r.HasEnded(), r.words(), encode(r))
	switch {
	case err != nil:
	case r.result != nil:
		_, err = tx.ExecContext(ctx, `UPDATE server_runs SET result = $2 WHERE id = $1`, r.RunID, encode(r.result))
	case r.Status == Queued: // the last result is out of date
		_, err = tx.ExecContext(ctx, `UPDATE server_runs SET result = '' WHERE id = $1`, r.RunID)
	}
	return err
}

func (s *Service) count(ctx context.Context, status planner.Status) (n int, err error) {
	err = s.db.QueryRowContext(ctx, `SELECT COUNT(*) FROM server_runs WHERE status = $1`, string(status)).Scan(&n)
	return n, err
}
