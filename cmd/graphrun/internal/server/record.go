package server

import (
	"context"
	"database/sql"
	"slices"
	"strings"
	"time"

	"github.com/graphrun/graphrun/agent"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/notice"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/runs"
	"github.com/graphrun/graphrun/internal/conceal"
	"github.com/graphrun/graphrun/internal/database"
	"github.com/graphrun/graphrun/internal/runid"
	"github.com/graphrun/graphrun/nodes"
	"github.com/graphrun/graphrun/planner"
)

// A record is a run's row in the server's tables.
type record struct {
	RunID string `json:"run_id"`
	// Run is where the run stands. Only the queue changes it.
	Run runs.Run `json:"run"`
	// Goal is what the agent is given, and ShownGoal its words with the variables' values and no password.
	Goal      agent.Goal `json:"order"`
	ShownGoal string     `json:"goal"`

	Recipe      string    `json:"recipe,omitempty"`
	Schedule    string    `json:"schedule,omitempty"`
	Screenshots bool      `json:"screenshots,omitempty"`
	Webhook     string    `json:"webhook,omitempty"`
	WebhookOn   string    `json:"webhook_on,omitempty"`
	Passwords   passwords `json:"passwords,omitempty"`
	// HasKeptSignIn is true once the run has been given a kept sign-in, or a person has kept its own.
	HasKeptSignIn bool `json:"has_kept_sign_in,omitempty"`
	// WebhookUsed is true once a message for the webhook has been put into the outbox.
	WebhookUsed bool `json:"webhook_used,omitempty"`
	// WebhookProblem tells a person why the webhook does not arrive. It is empty while all is well.
	WebhookProblem string `json:"webhook_problem,omitempty"`
	// Notify has the addresses that the request gave. They hold passwords, so nothing shows them.
	Notify []notice.Address `json:"notify,omitempty"`
	// DryRunOf is the schedule that the run tries out.
	DryRunOf string `json:"dry_run_of,omitempty"`
	// Refusal says why a schedule could not start the run. It fails with that reason.
	Refusal string `json:"refusal,omitempty"`
	// Follows is the run whose work this one has taken up, and FollowedBy the one that has taken up this one's.
	Follows    string `json:"follows,omitempty"`
	FollowedBy string `json:"followed_by,omitempty"`
	// IsRow says that a file of rows has started the run. That file knows which of its rows are done, so only it starts one again.
	IsRow bool `json:"is_row,omitempty"`
	// Digest is that of the request, by which a repeated Idempotency-Key is checked.
	Digest string `json:"digest"`
	// Position counts the runs in the order of their arrival.
	Position int64     `json:"position"`
	Created  time.Time `json:"created"`
	Updated  time.Time `json:"updated"`
}

// A Summary is a run as a list shows it.
type Summary struct {
	RunID    string          `json:"run_id"`
	Status   planner.Status  `json:"status"`
	Goal     string          `json:"goal" doc:"With its variables' values."`
	Recipe   string          `json:"recipe,omitempty"`
	Schedule string          `json:"schedule,omitempty" doc:"The ID of the schedule that started it."`
	DryRun   bool            `json:"dry_run,omitempty" doc:"It sends no change, so it has not done the work even if it has passed."`
	Reason   string          `json:"reason,omitempty"`
	Question *nodes.Question `json:"question,omitempty"`
	Created  time.Time       `json:"created"`
	Updated  time.Time       `json:"updated"`

	WebhookProblem string `json:"webhook_problem,omitempty" doc:"Why its webhook does not arrive, once that has failed for a minute or is given up."`
}

func (r record) summary() Summary {
	return Summary{
		RunID: r.RunID, Status: r.Run.Status.Public(), Goal: r.ShownGoal, Recipe: r.Recipe, Schedule: r.Schedule, DryRun: r.Goal.DryRun,
		Reason: r.Run.Reason, Question: r.Run.Question, Created: r.Created, Updated: r.Updated,
		WebhookProblem: r.WebhookProblem,
	}
}

// words are what a search finds the run by.
func (r record) words() string {
	_, address := r.shown()
	return searchable(conceal.Line(strings.Join([]string{r.RunID, r.ShownGoal, r.Recipe, address}, "\n"), nil))
}

func (s *Server) record(ctx context.Context, id string) (record, error) {
	if runid.Validate(id) == nil {
		found, err := decodeAll[record](ctx, s, `SELECT record FROM server_runs WHERE id = $1`, id)
		if err != nil {
			return record{}, err
		}
		if len(found) > 0 {
			return found[0], nil
		}
	}
	return record{}, runs.NotFound.Because("there is no run %q", id)
}

func update(ctx context.Context, tx *sql.Tx, r record) error {
	_, err := tx.ExecContext(ctx, `UPDATE server_runs SET status = $2, ended = $3, words = $4, record = $5 WHERE id = $1`,
		r.RunID, string(r.Run.Status.Public()), r.Run.Status.HasEnded(), r.words(), encode(r))
	return err
}

func (s *Server) count(ctx context.Context, status planner.Status) (n int, err error) {
	err = s.db.QueryRowContext(ctx, `SELECT COUNT(*) FROM server_runs WHERE status = $1`, string(status)).Scan(&n)
	return n, err
}

// queueStore is the server's tables as the [runs.Store] of its queue.
type queueStore struct{ *Server }

func (s queueStore) Load(ctx context.Context, id string) (runs.Run, error) {
	r, err := s.record(ctx, id)
	return r.Run, err
}

func (s queueStore) Oldest(ctx context.Context) (string, error) {
	ids, err := database.Column(ctx, s.db, `SELECT id FROM server_runs WHERE status = $1 ORDER BY position LIMIT 1`, string(runs.Queued))
	if len(ids) == 0 {
		return "", err
	}
	return ids[0], nil
}

// Save writes the run, its result, its events, its webhook and its notices in one transaction, so a kill loses none of them.
func (s queueStore) Save(ctx context.Context, id string, change runs.Change) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	r, err := s.record(ctx, id)
	if err != nil {
		return err
	}
	if change.Outcome != nil { // a run on the fleet tells of no progress, so its passwords are known only now
		if err := s.notePasswords(ctx, &r, valuesOf(r.Goal.Vars, change.Outcome.Passwords)); err != nil {
			return err
		}
	}
	r.Run, r.Updated = change.After, time.Now().UTC()

	var result *agent.Result
	if change.Outcome != nil && r.Run.Status.HasStopped() {
		result = &change.Outcome.Result
	}
	laidOut, err := s.pageOf(ctx, r, result)
	if err != nil {
		return err
	}
	var messages []*webhook
	if slices.Contains(change.Effects, runs.Notify) {
		if messages, err = s.messagesFor(ctx, r, result); err != nil {
			return err
		}
		r.WebhookUsed = r.WebhookUsed || r.wantsWebhook()
		defer s.outboxChanged.Send()
	}

	return database.Transact(ctx, s.db, func(tx *sql.Tx) error {
		if err := update(ctx, tx, r); err != nil {
			return err
		}
		if err := saveResult(ctx, tx, r, result); err != nil {
			return err
		}
		if err := savePage(ctx, tx, r, laidOut); err != nil {
			return err
		}
		if err := noteRecordedRun(ctx, tx, r, result); err != nil {
			return err
		}
		for _, event := range eventsOf(change) {
			if err := addEvent(ctx, tx, id, event); err != nil {
				return err
			}
		}
		return addAll(ctx, tx, messages)
	})
}

// saveResult stores a new result, if there is one. A run that goes on loses its last one, which is out of date.
func saveResult(ctx context.Context, tx *sql.Tx, r record, result *agent.Result) (err error) {
	switch {
	case result != nil:
		_, err = tx.ExecContext(ctx, `UPDATE server_runs SET result = $2 WHERE id = $1`, r.RunID, encode(result))
	case !r.Run.Status.HasStopped():
		_, err = tx.ExecContext(ctx, `UPDATE server_runs SET result = '' WHERE id = $1`, r.RunID)
	}
	return err
}
