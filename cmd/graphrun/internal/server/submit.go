package server

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"fmt"
	"time"

	"github.com/graphrun/graphrun/cmd/graphrun/internal/notice"
	"github.com/graphrun/graphrun/cmd/graphrun/internal/runs"
	"github.com/graphrun/graphrun/internal/database"
	"github.com/graphrun/graphrun/internal/runid"
)

// Submit queues a run. If an earlier request had the same key, it returns that one's run.
func (s *Server) Submit(ctx context.Context, request Request, key string) (Summary, error) {
	if key != "" {
		key = "request " + key
	}
	return s.submit(ctx, request.withoutSecrets(s.config.Agent.Browser.Secrets), key, storedSchedule{})
}

func (s *Server) submit(ctx context.Context, request Request, key string, schedule storedSchedule) (Summary, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	storedKey := sql.NullString{String: digest(key), Valid: key != ""}
	earlier, err := decodeAll[record](ctx, s, `SELECT record FROM server_runs WHERE request_key = $1`, storedKey)
	switch {
	case err != nil:
		return Summary{}, err
	case len(earlier) > 0 && earlier[0].Digest != digest(request):
		return Summary{}, runs.Invalid.Because("this Idempotency-Key came with another request, the run %s: use a new key for a new run", earlier[0].RunID)
	case len(earlier) > 0:
		return earlier[0].summary(), nil
	}

	r, err := s.newRecord(ctx, request, schedule)
	if err != nil {
		return Summary{}, err
	}
	if r.Goal.Recording, err = s.needsRecording(ctx, r); err != nil {
		return Summary{}, err
	}
	if schedule.ID == "" { // a schedule cannot try again later, and has one run at most
		if err := s.checkRoom(ctx); err != nil {
			return Summary{}, err
		}
	}
	err = database.Transact(ctx, s.db, func(tx *sql.Tx) error { return insert(ctx, tx, r, storedKey) })
	s.queue.Added()
	return r.summary(), err
}

func (s *Server) checkRoom(ctx context.Context) error {
	queued, err := s.count(ctx, runs.Queued.Public())
	if err == nil && queued >= s.config.MaxQueue {
		return runs.Full.Because("the queue is full, with %d runs: try again later, or raise --max-queue or --workers", queued)
	}
	return err
}

func (s *Server) newRecord(ctx context.Context, request Request, schedule storedSchedule) (record, error) {
	goal, err := s.goalOf(request)
	if err != nil {
		return record{}, err
	}
	goal.RunID = runid.New()
	now := time.Now().UTC()
	r := record{
		RunID: goal.RunID, Run: runs.Run{Status: runs.Queued}, Goal: goal, Recipe: request.Recipe, Schedule: schedule.ID,
		Screenshots: request.Screenshots, Webhook: request.Webhook, WebhookOn: request.WebhookOn, Digest: digest(request), Created: now, Updated: now,
	}
	r.DryRunOf = schedule.dryRunOf
	r.Notify, _ = notice.Parse(request.Notify) // goalOf has checked them
	known, err := s.knownPasswords(ctx, request.Recipe, goal)
	s.addPasswords(&r, schedule.Passwords.with(known...))
	return r, err
}

func insert(ctx context.Context, tx *sql.Tx, r record, key sql.NullString) error {
	if err := tx.QueryRowContext(ctx, `SELECT COALESCE(MAX(position), 0) + 1 FROM server_runs`).Scan(&r.Position); err != nil {
		return err
	}
	_, err := tx.ExecContext(ctx, `INSERT INTO server_runs (position, id, request_key, status, ended, recipe, schedule, words, record, result)
		VALUES ($1, $2, $3, $4, FALSE, $5, $6, $7, $8, '')`, r.Position, r.RunID, key, string(r.Run.Status), r.Recipe, r.Schedule, r.words(), encode(r))
	if err != nil {
		return err
	}
	return addEvent(ctx, tx, r.RunID, statusEvent(r.Run))
}

func digest(value any) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(encode(value)))) }
